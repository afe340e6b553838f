/* The cost model's predictions beside measured times, on kernels and sizes that calibration does not use.
 * A prediction gets only what a user knows beforehand: bytes, arrays, operations, threads and reuse. */
#include "support/report.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

enum {
    ROUNDS = 7,
    MOST_CASES = 60,
    RESIDENT_REUSE = 20,
    STEPS = 2048, /* multiply-adds on each element in the compute-bound kernel */
    PERIOD = 251  /* of the inputs */
};

/* On a CPU a thread takes eight vectors, and on a GPU four floats: either way, enough to hide the latency. */
static const char source[] =
    "kernel void triad(global V *out, global const V *x, global const V *y, uint n) {\n"
    "    size_t i = get_global_id(0);\n"
    "    if (i < n) out[i] = 2.0f * x[i] + y[i];\n"
    "}\n"
    "kernel void decay(global V *out, global const V *x, uint n) {\n"
    "    size_t i = get_global_id(0);\n"
    "    if (i >= n) return;\n"
    "    V v[EACH];\n"
    "    _Pragma(\"unroll\") for (int j = 0; j < EACH; j++) v[j] = x[i * EACH + j];\n"
    "    _Pragma(\"unroll 32\") for (int step = 0; step < STEPS; step++)\n"
    "        _Pragma(\"unroll\") for (int j = 0; j < EACH; j++) v[j] = v[j] * 0.999f + 0.25f;\n"
    "    _Pragma(\"unroll\") for (int j = 0; j < EACH; j++) out[i * EACH + j] = v[j];\n"
    "}\n";

typedef struct {
    float *out, *x, *y;
} arrays;

typedef struct {
    ferry_device *device;
    ferry_stream *stream;
    ferry_measurements measured;
    ferry_kernel *triad, *decay;
    size_t lanes, vectors_each;
    arrays pageable, pinned, mapped, resident;
    double tolerance;
} bench;

typedef struct {
    const bench *on;
    ferry_strategy strategy;
    bool computes; /* decay, with one input; otherwise triad, with two */
    size_t count;  /* of floats in each array */
    double predicted;
    double samples[ROUNDS];
} trial;

static size_t floats_in_a_thread(const trial *run)
{
    return run->on->lanes * (run->computes ? run->on->vectors_each : 1);
}

static ferry_status launch(const trial *run, ferry_stream *stream, arrays data, size_t count)
{
    const size_t threads = count / floats_in_a_thread(run);
    if (run->computes)
        return ferry_launch(stream, run->on->decay, ferry_at_least(threads), ferry_out(data.out, count),
                            ferry_in(data.x, count), threads);
    return ferry_launch(stream, run->on->triad, ferry_at_least(threads), ferry_out(data.out, count),
                        ferry_in(data.x, count), ferry_in(data.y, count), threads);
}

static ferry_status launch_on_chunk(const ferry_chunk *chunk, void *user)
{
    const trial *run = user;
    const arrays data = {chunk->arrays[0], chunk->arrays[1], run->computes ? NULL : chunk->arrays[2]};
    return launch(run, chunk->stream, data, chunk->count);
}

static arrays host_arrays(const trial *run)
{
    if (run->strategy == FERRY_STRATEGY_PINNED || run->strategy == FERRY_STRATEGY_PIPELINED)
        return run->on->pinned;
    return run->strategy == FERRY_STRATEGY_MAPPED ? run->on->mapped : run->on->pageable;
}

static unsigned reuse_of(const trial *run)
{
    return run->strategy == FERRY_STRATEGY_RESIDENT ? RESIDENT_REUSE : 1;
}

static void offload(void *context)
{
    const trial *run = context;
    ferry_stream *s = run->on->stream;
    const arrays host = host_arrays(run);
    const arrays device = run->on->resident;
    const size_t count = run->count;
    if (run->strategy == FERRY_STRATEGY_MAPPED) {
        launch(run, s, host, count);
    } else if (run->strategy == FERRY_STRATEGY_PIPELINED) {
        const ferry_arg second = run->computes ? (ferry_arg){0} : ferry_in(host.y, count);
        ferry_pipeline(s, .arrays = {ferry_out(host.out, count), ferry_in(host.x, count), second},
                       .work = launch_on_chunk, .user = context, .multiple = floats_in_a_thread(run));
    } else {
        ferry_copy(s, device.x, host.x, count * sizeof(float));
        if (!run->computes)
            ferry_copy(s, device.y, host.y, count * sizeof(float));
        for (unsigned use = 0; use < reuse_of(run); use++)
            launch(run, s, device, count);
        ferry_copy(s, host.out, device.out, count * sizeof(float));
    }
    bench_ok(ferry_wait(s));
}

/* Every 1,021st result is spoiled before a case and checked after it. */
static void spoil_or_check(const trial *run, bool check)
{
    const double decayed = pow((double)0.999f, STEPS);
    float *out = host_arrays(run).out;
    for (size_t i = 0; i < run->count; i += 1021) {
        const double x = (double)(i % PERIOD);
        const double expected = run->computes ? x * decayed + 0.25 * (1 - decayed) / (1 - (double)0.999f) : 3 * x;
        if (check)
            bench_require(fabs(out[i] - expected) <= 1e-3 * expected, "the result is right");
        else
            out[i] = -1;
    }
}

static double moved_bytes(const trial *run)
{
    return (double)(run->count * sizeof(float)) * (run->computes ? 2 : 3);
}

static double predict(const trial *run)
{
    const double bytes = (double)(run->count * sizeof(float));
    const size_t threads = run->count / floats_in_a_thread(run);
    ferry_prediction predicted;
    bench_ok(ferry_predict(&run->on->measured, &predicted, .strategy = run->strategy, .reuse = reuse_of(run),
                           .upload_bytes = moved_bytes(run) - bytes, .download_bytes = bytes,
                           .upload_arrays = run->computes ? 1 : 2, .threads = (double)threads,
                           .flops = 2.0 * (double)run->count * (run->computes ? STEPS : 1)));
    return predicted.seconds;
}

/* Cases take turns, so that each one's median spans the whole benchmark and not one moment of a noisy machine. */
static void sample(trial *run, size_t round)
{
    const unsigned runs = run->predicted < 1e-3 ? 15 : run->predicted < 5e-3 ? 3 : 1;
    spoil_or_check(run, false);
    if (round == 0 || run->predicted < 0.05) {
        bench_time(&(bench_side){.run = offload, .context = run}, 1, runs, &run->samples[round]);
    } else {
        /* This long a run warms itself up. */
        const double start = bench_now();
        offload(run);
        run->samples[round] = bench_now() - start;
    }
    spoil_or_check(run, true);
}

static bool is_within(const trial *run, double estimate, double seconds)
{
    return fabs(estimate / seconds - 1) <= run->on->tolerance;
}

static void report(trial *runs, size_t count, size_t rounds)
{
    size_t hits = 0;
    size_t steady_samples = 0;
    for (trial *run = runs; run < runs + count; run++) {
        const double seconds = bench_median(run->samples, rounds);
        const bool hit = is_within(run, run->predicted, seconds);
        hits += hit;
        for (size_t round = 0; round < rounds; round++)
            steady_samples += is_within(run, run->samples[round], seconds);
        char name[64];
        char outcome[48];
        (void)snprintf(name, sizeof name, "%s %s %.0f KiB", run->computes ? "compute" : "memory",
                       ferry_strategy_name(run->strategy), moved_bytes(run) / 1024);
        (void)snprintf(outcome, sizeof outcome, "predicted %+.0f%%%s", 100 * (run->predicted / seconds - 1),
                       hit ? "" : " MISS");
        bench_report(&(bench_figure){name, seconds, outcome, run->predicted, .target = 0});
    }
    (void)fprintf(stderr,
                  "%zu of %zu predictions are within %.0f%%; the target is 9 in 10.\n"
                  "Of the measurements themselves, %zu of %zu are that near their own median.\n",
                  hits, count, 100 * runs->on->tolerance, steady_samples, count * rounds);
}

static float *allocate(const bench *on, ferry_memory_kind kind, size_t count)
{
    float *array =
        kind == FERRY_MEM_HOST ? malloc(count * sizeof *array) : ferry_alloc(on->device, kind, count * sizeof *array);
    bench_require(array != NULL, "there is memory for an array");
    if (!array || kind == FERRY_MEM_DEVICE)
        return array;
    for (size_t i = 0; i < PERIOD; i++)
        array[i] = (float)i;
    for (size_t done = PERIOD; done < count; done *= 2)
        memcpy(array + done, array, (done < count - done ? done : count - done) * sizeof *array);
    return array;
}

static arrays allocate_all(const bench *on, ferry_memory_kind kind, size_t count)
{
    return (arrays){allocate(on, kind, count), allocate(on, kind, count), allocate(on, kind, count * 3 / 4)};
}

static void build(bench *on)
{
    const ferry_device_info *info = ferry_device_describe(on->device);
    const bool is_cpu = info->kind == FERRY_CPU;
    on->lanes = is_cpu && info->float_vector_width >= 8 ? info->float_vector_width : 4;
    on->vectors_each = is_cpu ? 8 : 1;
    on->tolerance = is_cpu ? 0.3 : 0.2;
    char options[64];
    (void)snprintf(options, sizeof options, "-DV=float%zu -DEACH=%zu -DSTEPS=%d", on->lanes, on->vectors_each, STEPS);
    ferry_program *program = ferry_build_text(on->device, source, options);
    on->triad = ferry_kernel_get(program, "triad");
    on->decay = ferry_kernel_get(program, "decay");
    bench_require(on->triad && on->decay, "the kernels build");
}

int main(int argc, char **argv)
{
    /* The bytes up and down together. No array's size is a power of two, as all of calibration's are. */
    static const size_t totals[] = {66 * KIB, 600 * KIB, 6 * MIB, 42 * MIB, 216 * MIB, 1020 * MIB};
    bench on = {.device = bench_begin(argc, argv)};
    on.stream = ferry_default_stream(on.device);
    bench_ok(
        ferry_measure_with(on.device, &on.measured, .fresh = true, .largest_bytes = bench_is_quick() ? 4 * MIB : 0));
    build(&on);

    const size_t sizes = bench_is_quick() ? 3 : sizeof totals / sizeof *totals;
    const size_t most = totals[sizes - 1] / 2 / sizeof(float);
    on.pageable = allocate_all(&on, FERRY_MEM_HOST, most);
    on.pinned = allocate_all(&on, FERRY_MEM_PINNED, most);
    on.mapped = allocate_all(&on, FERRY_MEM_MAPPED, most);
    on.resident = allocate_all(&on, FERRY_MEM_DEVICE, most);
    trial runs[MOST_CASES];
    size_t count = 0;
    for (int computes = 0; computes < 2; computes++) {
        for (ferry_strategy way = FERRY_STRATEGY_PAGEABLE; way <= FERRY_STRATEGY_RESIDENT; way++) {
            for (size_t i = 0; i < sizes; i++) {
                runs[count] = (trial){&on, way, computes, .count = totals[i] / (computes ? 2 : 3) / sizeof(float)};
                runs[count].predicted = predict(&runs[count]);
                /* A case that would take seconds is left out, by its prediction and so before it can be a miss. */
                count += runs[count].predicted <= 0.5;
            }
        }
    }
    const size_t rounds = bench_is_quick() ? 1 : ROUNDS;
    for (size_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < count; i++)
            sample(&runs[i], round);
    }
    report(runs, count, rounds);
    free(on.pageable.out);
    free(on.pageable.x);
    free(on.pageable.y);
    return bench_end(on.device);
}
