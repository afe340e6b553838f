/* Which experiments are run, and how their times become measurements. */
#include "base/numbers.h"
#include "cost/curve.h"
#include "cost/rig.h"

#include <stdio.h>
#include <string.h>

#define SMALLEST_BYTES (4 * KIB)
#define LEAST_LARGEST_BYTES (64 * KIB)
#define USUAL_LARGEST_BYTES (256 * MIB)

/* A curve ends once a run takes this long: by then its rate is steady, and a slow device is not kept for minutes. */
#define LONGEST_RUN_SECONDS 0.03
#define BATCH_SECONDS 5e-4
#define ARITHMETIC_SECONDS 3e-3

enum {
    /* The whole series is run so many times, so that a burst of other work spoils only one sample of each point. */
    PASSES = 3,
    LONGEST_BATCH = 64,
    FEWEST_THREADS = 64,
    THREADS_FOR_EACH_UNIT = 8192
};

static const struct {
    experiment_kind kind;
    size_t offset;
    size_t arrays; /* that share its size */
} byte_curves[] = {
    {EXPERIMENT_PAGEABLE_UP, offsetof(ferry_measurements, pageable_up), 1},
    {EXPERIMENT_PAGEABLE_DOWN, offsetof(ferry_measurements, pageable_down), 1},
    {EXPERIMENT_PINNED_UP, offsetof(ferry_measurements, pinned_up), 1},
    {EXPERIMENT_PINNED_DOWN, offsetof(ferry_measurements, pinned_down), 1},
    {EXPERIMENT_DEVICE_MEMORY, offsetof(ferry_measurements, device_memory), 2},
    {EXPERIMENT_MAPPED_READ, offsetof(ferry_measurements, mapped_read), 1},
    {EXPERIMENT_MAPPED_WRITE, offsetof(ferry_measurements, mapped_write), 1},
    {EXPERIMENT_MAPPED_BOTH, offsetof(ferry_measurements, mapped_both), 2},
    {EXPERIMENT_PIPELINE, offsetof(ferry_measurements, pipeline), 2},
};

static ferry_curve *byte_curve(ferry_measurements *measured, size_t index)
{
    return (ferry_curve *)((char *)measured + byte_curves[index].offset);
}

static void add_point(ferry_curve *curve, size_t size, double seconds)
{
    curve->sizes[curve->count] = (double)size;
    curve->seconds[curve->count++] = seconds;
}

/* Noise can leave a difference of two times at or below zero. */
static double time_beyond(double whole, double part)
{
    return greater(whole - part, whole / 50);
}

/* One of many queued launches, if each is expected to take `guess`. */
static double time_queued(rig *bench, const ferry_measurements *measured, experiment what, double guess)
{
    what.repeats = (size_t)greater(1, lesser(LONGEST_BATCH, BATCH_SECONDS / guess));
    const double waiting = greater(0, measured->round_trip_seconds - measured->launch_seconds);
    return time_beyond(rig_time(bench, what), waiting) / (double)what.repeats;
}

static void measure_launches(rig *bench, ferry_measurements *measured)
{
    const double one = rig_time(bench, (experiment){EXPERIMENT_IDLE, 0, 1});
    const double many = rig_time(bench, (experiment){EXPERIMENT_IDLE, 0, LONGEST_BATCH + 1});
    measured->round_trip_seconds = one;
    measured->launch_seconds = time_beyond(many, one) / LONGEST_BATCH;
}

static double time_bytes(rig *bench, const ferry_measurements *measured, experiment what, double guess)
{
    if (what.kind == EXPERIMENT_PIPELINE)
        return rig_time(bench, what);
    if (what.kind == EXPERIMENT_DEVICE_MEMORY)
        return time_queued(bench, measured, what, guess);
    return time_beyond(rig_time(bench, what), measured->round_trip_seconds);
}

static void measure_byte_curve(rig *bench, ferry_measurements *measured, size_t index, size_t largest)
{
    ferry_curve *curve = byte_curve(measured, index);
    double seconds = measured->launch_seconds;
    for (size_t bytes = SMALLEST_BYTES; bytes <= largest * byte_curves[index].arrays; bytes *= 2) {
        seconds = time_bytes(bench, measured, (experiment){byte_curves[index].kind, bytes, 1}, seconds);
        add_point(curve, bytes, seconds);
        /* Among small sizes, a long run is a hiccup. */
        if (curve->count == FERRY_CURVE_POINTS || (seconds > LONGEST_RUN_SECONDS && bytes >= 64 * MIB))
            break;
    }
}

/* For one operation in each thread. `*rounds` is a first guess, and becomes the number that took long enough. */
static double time_operation(rig *bench, const ferry_measurements *measured, experiment_kind kind, size_t threads,
                             size_t *rounds)
{
    for (;;) {
        const double seconds = rig_time(bench, (experiment){kind, threads, *rounds});
        if (seconds > ARITHMETIC_SECONDS / 2 || *rounds >= MIB)
            return time_beyond(seconds, measured->round_trip_seconds) / ((double)*rounds * rig_operations(bench, kind));
        *rounds = (size_t)((double)*rounds * lesser(ARITHMETIC_SECONDS / seconds, 16));
    }
}

static void measure_arithmetic(rig *bench, ferry_measurements *measured, const ferry_device_info *info)
{
    const size_t most = (size_t)info->compute_units * THREADS_FOR_EACH_UNIT;
    ferry_curve *curve = &measured->arithmetic;
    size_t threads = FEWEST_THREADS / 2;
    size_t rounds = 32;
    while (2 * threads <= most && curve->count < FERRY_CURVE_POINTS) {
        threads *= 2;
        rounds = larger(rounds / 2, 4);
        add_point(curve, threads, time_operation(bench, measured, EXPERIMENT_F32, threads, &rounds));
    }
    if (info->has_fp64) {
        rounds = 4;
        measured->f64_rate = (double)threads / time_operation(bench, measured, EXPERIMENT_F64, threads, &rounds);
    }
}

static double median(double a, double b, double c)
{
    return greater(lesser(a, b), lesser(greater(a, b), c));
}

static void keep_median(ferry_curve *first, const ferry_curve *second, const ferry_curve *third)
{
    first->count = smaller(first->count, smaller(second->count, third->count));
    for (size_t i = 0; i < first->count; i++)
        first->seconds[i] = median(first->seconds[i], second->seconds[i], third->seconds[i]);
}

static ferry_measurements combine(ferry_measurements passes[PASSES])
{
    ferry_measurements all = passes[0];
    all.launch_seconds = median(all.launch_seconds, passes[1].launch_seconds, passes[2].launch_seconds);
    all.round_trip_seconds = median(all.round_trip_seconds, passes[1].round_trip_seconds, passes[2].round_trip_seconds);
    all.f64_rate = median(all.f64_rate, passes[1].f64_rate, passes[2].f64_rate);
    for (size_t i = 0; i < COUNT_OF(byte_curves); i++)
        keep_median(byte_curve(&all, i), byte_curve(&passes[1], i), byte_curve(&passes[2], i));
    keep_median(&all.arithmetic, &passes[1].arithmetic, &passes[2].arithmetic);
    for (size_t i = 0; i < all.arithmetic.count; i++)
        all.f32_rate = greater(all.f32_rate, all.arithmetic.sizes[i] / all.arithmetic.seconds[i]);
    return all;
}

static ferry_status measure(ferry_site site, ferry_device *device, size_t largest, ferry_measurements *measured)
{
    const ferry_device_info *info = ferry_device_describe_at(site, device);
    ferry_measurements passes[PASSES] = {0};
    rig bench;
    rig_open(&bench, site, device, largest);
    for (ferry_measurements *pass = passes; pass < passes + PASSES; pass++) {
        measure_launches(&bench, pass);
        for (size_t i = 0; i < COUNT_OF(byte_curves); i++)
            measure_byte_curve(&bench, pass, i, largest);
        measure_arithmetic(&bench, pass, info);
    }
    *measured = combine(passes);
    measured->copies_use_compute_units = info->kind == FERRY_CPU || info->kind == FERRY_SIMULATOR;
    measured->pinning_rate = bench.pinning_rate;
    measured->chunk_bytes = (double)(bench.chunk_bytes > 0 ? bench.chunk_bytes : 2 * largest);
    return rig_close(&bench);
}

static bool recall(ferry_device *device, const char *key, ferry_measurements *measured)
{
    size_t bytes = 0;
    return ferry_recall_at(FERRY_NOWHERE, device, key, measured, sizeof *measured, &bytes) == FERRY_OK &&
           bytes == sizeof *measured && !measurements_find_fault(measured);
}

ferry_status ferry_measure_at(ferry_site site, ferry_device *device, ferry_measurements *measured, size_t struct_size,
                              const ferry_measure_options *options)
{
    if (!measured)
        return ferry_set_error_at(site, FERRY_ERR_INVALID, "the pointer for the measurements is NULL");
    memset(measured, 0, struct_size);
    ferry_measure_options asked;
    ferry_memory_usage usage;
    if (ferry_memory_describe_at(site, device, &usage, sizeof usage) != FERRY_OK ||
        ferry_read_options_at(site, &asked, sizeof asked, options) != FERRY_OK)
        return ferry_last_status();
    const size_t room = smaller(usage.budget / 8, ferry_device_describe_at(site, device)->largest_allocation / 2);
    const size_t allowed = smaller(asked.largest_bytes > 0 ? asked.largest_bytes : USUAL_LARGEST_BYTES, room);
    if (allowed < LEAST_LARGEST_BYTES)
        return ferry_set_error_at(site, FERRY_ERR_INVALID,
                                  "measuring needs arrays of 64 KiB, and .largest_bytes and an eighth of the memory "
                                  "budget allow %zu bytes.",
                                  allowed);
    const size_t largest = (size_t)1 << log2_down(allowed);

    char key[64];
    (void)snprintf(key, sizeof key, "ferry measurements up to %zu", largest);
    ferry_measurements full;
    const bool is_known = !asked.fresh && recall(device, key, &full);
    if (!is_known && measure(site, device, largest, &full) != FERRY_OK)
        return ferry_last_status();
    full.struct_size = smaller(struct_size, sizeof full);
    full.memory_bytes = (double)usage.budget;
    full.from_cache = is_known;
    /* Without a cache the measurements are still good. */
    if (!is_known && ferry_can_remember(device))
        ferry_remember_at(site, device, key, &full, sizeof full);
    memcpy(measured, &full, full.struct_size);
    return FERRY_OK;
}
