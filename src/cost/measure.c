/* ferry_measure. It runs the microbenchmarks at doubling sizes, in several passes, and takes the median of each point.
 * The resulting curves are what predict.c works from, and are kept in the disk cache. */
#include "base/numbers.h"
#include "base/origin.h"
#include "base/samples.h"
#include "cost/microbenchmarks.h"
#include "cost/stored.h"

#include <string.h>

#define SMALLEST_BYTES (4 * KIB)
#define LEAST_LARGEST_BYTES (64 * KIB)
#define USUAL_LARGEST_BYTES (256 * MIB)

/* A curve ends once a run takes this long: by then its rate is steady, and a slow device is not kept for minutes. */
#define LONGEST_RUN_SECONDS 0.03
#define SHORT_RUN_SECONDS 3e-4
#define BATCH_SECONDS 5e-4
#define ARITHMETIC_SECONDS 3e-3

enum {
    /* The series is run several times, so that a burst of other work spoils only one sample of each point. Short runs
     * vary the most and cost the least, so some passes take only those. */
    PASSES = 7,
    FULL_EVERY = 3,
    LONGEST_BATCH = 64,
    /* Threads for each compute unit. */
    FEWEST_THREADS = 32,
    STEEP_THREADS = 512,
    MOST_THREADS = 8192,
    SMALL_BLOCK = 64
};

static const struct {
    benchmark_kind kind;
    size_t offset;
    size_t arrays; /* how many arrays the size is divided between */
} byte_curves[] = {
    {BENCHMARK_PAGEABLE_UP, offsetof(ferry_measurements, pageable_up), 1},
    {BENCHMARK_PAGEABLE_DOWN, offsetof(ferry_measurements, pageable_down), 1},
    {BENCHMARK_PINNED_UP, offsetof(ferry_measurements, pinned_up), 1},
    {BENCHMARK_PINNED_DOWN, offsetof(ferry_measurements, pinned_down), 1},
    {BENCHMARK_DEVICE_MEMORY, offsetof(ferry_measurements, device_memory), 2},
    {BENCHMARK_MAPPED_READ, offsetof(ferry_measurements, mapped_read), 1},
    {BENCHMARK_MAPPED_WRITE, offsetof(ferry_measurements, mapped_write), 1},
    {BENCHMARK_MAPPED_BOTH, offsetof(ferry_measurements, mapped_both), 2},
    {BENCHMARK_PIPELINE, offsetof(ferry_measurements, pipeline), 2},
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
static double positive_difference(double whole, double part)
{
    return greater(whole - part, whole / 50);
}

/* The time of one launch among many queued ones. `guess` is its expected time, which sets the size of the batch. */
static double time_queued(microbenchmarks *bench, const ferry_measurements *measured, benchmark what, double guess)
{
    what.repeats = (size_t)greater(1, lesser(LONGEST_BATCH, BATCH_SECONDS / guess));
    const double waiting = greater(0, measured->round_trip_seconds - measured->launch_seconds);
    return positive_difference(microbenchmarks_time(bench, what), waiting) / (double)what.repeats;
}

static void measure_launches(microbenchmarks *bench, ferry_measurements *measured)
{
    const double one = microbenchmarks_time(bench, (benchmark){BENCHMARK_EMPTY_LAUNCH, 0, 1});
    const double many = microbenchmarks_time(bench, (benchmark){BENCHMARK_EMPTY_LAUNCH, 0, LONGEST_BATCH + 1});
    measured->round_trip_seconds = one;
    measured->launch_seconds = positive_difference(many, one) / LONGEST_BATCH;
}

static void measure_byte_curve(microbenchmarks *bench, ferry_measurements *measured, size_t index, size_t largest,
                               bool is_full)
{
    ferry_curve *curve = byte_curve(measured, index);
    double seconds = measured->launch_seconds;
    for (size_t bytes = SMALLEST_BYTES; bytes <= largest * byte_curves[index].arrays; bytes *= 2) {
        const benchmark what = {byte_curves[index].kind, bytes, 1};
        seconds = what.kind == BENCHMARK_DEVICE_MEMORY ? time_queued(bench, measured, what, seconds)
                                                       : microbenchmarks_time(bench, what);
        add_point(curve, bytes, seconds);
        /* At a small size, a long run is only noise. */
        const bool is_long = is_full ? seconds > LONGEST_RUN_SECONDS && bytes >= 64 * MIB : seconds > SHORT_RUN_SECONDS;
        if (curve->count == FERRY_CURVE_POINTS || is_long)
            break;
    }
}

/* The time of one operation in each thread. `*rounds` is a first guess, and is raised until a run takes long enough. */
static double time_operation(microbenchmarks *bench, const ferry_measurements *measured, benchmark_kind kind,
                             size_t threads, size_t *rounds)
{
    for (;;) {
        const double seconds = microbenchmarks_time(bench, (benchmark){kind, threads, *rounds});
        if (seconds > ARITHMETIC_SECONDS / 2 || *rounds >= MIB)
            return positive_difference(seconds, measured->round_trip_seconds) /
                   ((double)*rounds * microbenchmarks_operations(bench, kind));
        *rounds = (size_t)((double)*rounds * lesser(ARITHMETIC_SECONDS / seconds, 16));
    }
}

/* The time climbs in steps, since one block more than the compute units share evenly makes them all wait for it. The
 * first steps are high, so each gets a point on either side. One thread more is enough to start that block. */
static void measure_arithmetic(microbenchmarks *bench, ferry_measurements *measured, const ferry_device_info *info)
{
    ferry_curve *curve = &measured->arithmetic;
    size_t threads = 0;
    size_t rounds = 32;
    for (size_t each = FEWEST_THREADS; each <= MOST_THREADS; each *= 2) {
        threads = each * info->compute_units;
        rounds = larger(rounds / 2, 4);
        add_point(curve, threads, time_operation(bench, measured, BENCHMARK_F32, threads, &rounds));
        const size_t past = threads + SMALL_BLOCK;
        if (each >= SMALL_BLOCK && each <= STEEP_THREADS && past < 2 * threads)
            add_point(curve, threads + 1, time_operation(bench, measured, BENCHMARK_F32, past, &rounds));
    }
    if (info->has_f64) {
        rounds = 4;
        measured->f64_rate = (double)threads / time_operation(bench, measured, BENCHMARK_F64, threads, &rounds);
    }
}

/* The median, over the passes, of the number at `offset`. A pass that did not measure it has zero there. */
static double median_at(const ferry_measurements passes[PASSES], size_t offset)
{
    samples taken = {0};
    for (size_t i = 0; i < PASSES; i++) {
        double value;
        memcpy(&value, (const char *)&passes[i] + offset, sizeof value);
        if (value > 0)
            samples_add(&taken, value);
    }
    return samples_median(&taken);
}

static void take_medians(ferry_curve *curve, const ferry_measurements passes[PASSES], size_t offset)
{
    for (size_t i = 0; i < curve->count; i++)
        curve->seconds[i] = median_at(passes, offset + offsetof(ferry_curve, seconds) + i * sizeof(double));
}

static ferry_measurements combine(const ferry_measurements passes[PASSES])
{
    ferry_measurements all = passes[0];
    all.launch_seconds = median_at(passes, offsetof(ferry_measurements, launch_seconds));
    all.round_trip_seconds = median_at(passes, offsetof(ferry_measurements, round_trip_seconds));
    all.f64_rate = median_at(passes, offsetof(ferry_measurements, f64_rate));
    for (size_t i = 0; i < COUNT_OF(byte_curves); i++) {
        ferry_curve *curve = byte_curve(&all, i);
        take_medians(curve, passes, byte_curves[i].offset);
        /* The model adds the same round trip again, so that an error in it cancels. */
        const benchmark_kind kind = byte_curves[i].kind;
        for (size_t j = 0; j < curve->count && kind != BENCHMARK_PIPELINE && kind != BENCHMARK_DEVICE_MEMORY; j++)
            curve->seconds[j] = positive_difference(curve->seconds[j], all.round_trip_seconds);
    }
    take_medians(&all.arithmetic, passes, offsetof(ferry_measurements, arithmetic));
    for (size_t i = 0; i < all.arithmetic.count; i++)
        all.f32_rate = greater(all.f32_rate, all.arithmetic.sizes[i] / all.arithmetic.seconds[i]);
    return all;
}

static ferry_status measure(ferry_site site, ferry_device *device, size_t largest, ferry_measurements *measured)
{
    const ferry_device_info *info = ferry_device_describe_at(site, device);
    ferry_measurements passes[PASSES] = {0};
    microbenchmarks bench;
    microbenchmarks_open(&bench, site, device, largest);
    for (size_t pass = 0; pass < PASSES; pass++) {
        const bool is_full = pass % FULL_EVERY == 0;
        measure_launches(&bench, &passes[pass]);
        for (size_t i = 0; i < COUNT_OF(byte_curves); i++)
            measure_byte_curve(&bench, &passes[pass], i, largest, is_full);
        if (is_full)
            measure_arithmetic(&bench, &passes[pass], info);
    }
    *measured = combine(passes);
    measured->copies_use_compute_units = info->kind == FERRY_CPU || info->kind == FERRY_SIMULATOR;
    measured->pinning_rate = bench.pinning_rate;
    measured->chunk_bytes = (double)(bench.chunk_bytes > 0 ? bench.chunk_bytes : 2 * largest);
    return microbenchmarks_close(&bench);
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
    const size_t largest = power_of_two_down(allowed);

    ferry_measurements full = {.memory_bytes = (double)usage.budget};
    const bool is_known = !asked.fresh && measurements_recall(device, largest, &full);
    ferry_status status = FERRY_OK;
    if (!is_known)
        WITH_ORIGIN (ORIGIN_INTERNAL, "ferry_measure")
            status = measure(site, device, largest, &full);
    if (status != FERRY_OK)
        return status;
    full.struct_size = smaller(struct_size, sizeof full);
    full.memory_bytes = (double)usage.budget;
    full.from_cache = is_known;
    /* Without a cache the measurements are still good. */
    if (!is_known && ferry_can_remember(device))
        measurements_remember(device, largest, &full);
    memcpy(measured, &full, full.struct_size);
    return FERRY_OK;
}
