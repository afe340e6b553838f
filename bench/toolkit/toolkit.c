/* The warp, block and atomic operations of users' kernels, beside CUDA's intrinsics and CUB. Groups: warp, block and
 * atomic. Each kernel repeats one operation, so its time is that operation's. Rates count one for each thread. */
#include "support/report.h"
#include "toolkit/cases.h"
#include "toolkit/toolkit_cuda.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *kernel, *operation, *type;
    size_t bins; /* of an atomic operation */
} toolkit_case;

#define BINS_global GLOBAL_BINS
#define BINS_local LOCAL_BINS
#define COLLECTIVE(operation, T) {#operation "_" #T, #operation, #T, 0},
#define ATOMIC(operation, space, T) {"atomic_" #operation "_" #space "_" #T, #operation, #T, BINS_##space},
static const toolkit_case cases[] = {EACH_COLLECTIVE(COLLECTIVE) EACH_ATOMIC(ATOMIC)};

static ferry_stream *stream;
static size_t threads, warp_size;
static uint8_t *in, *device_in;
static void *device_out;
static double *expected, *found;
static bool has_cuda;

typedef struct {
    const toolkit_case *test;
    ferry_kernel *kernel;
    unsigned rounds;
} trial;

static bool has(const char *text, const char *part)
{
    return strstr(text, part) != NULL;
}

static double shuffled(const char *operation, size_t thread)
{
    const size_t lane = thread % warp_size;
    const size_t source = has(operation, "up")     ? lane - 3
                          : has(operation, "down") ? lane + 3
                          : has(operation, "xor")  ? lane ^ 3
                                                   : 5;
    return in[source < warp_size ? thread - lane + source : thread];
}

static double combined(const char *operation, size_t thread)
{
    const size_t size = has(operation, "block") ? CASE_THREADS : warp_size;
    const size_t first = thread - thread % size;
    const size_t end = has(operation, "prefix") ? thread + 1 : has(operation, "exclusive") ? thread : first + size;
    unsigned sum = 0;
    uint8_t least = UINT8_MAX;
    uint8_t most = 0;
    uint64_t ballot = 0;
    for (size_t i = first; i < end; i++) {
        sum += in[i];
        least = in[i] < least ? in[i] : least;
        most = in[i] > most ? in[i] : most;
        ballot |= (uint64_t)(in[i] > 3) << (i - first) % 64;
    }
    if (has(operation, "ballot") || has(operation, "any"))
        return has(operation, "any") ? most > 6 : (uint32_t)ballot;
    return has(operation, "sum") ? sum : has(operation, "min") ? least : most;
}

/* The input repeats after this many threads, which keeps the host's part short. */
enum {
    PERIOD = 37 * CASE_THREADS
};

static void expect_collective(const trial *run)
{
    const char *operation = run->test->operation;
    for (size_t i = 0; i < threads; i++) {
        if (i >= PERIOD)
            expected[i] = expected[i - PERIOD];
        else
            expected[i] = fmod(
                run->rounds * (has(operation, "shuffle") ? shuffled(operation, i) : combined(operation, i)), 0x1p32);
    }
}

/* Threads that are `bins` apart go to the same bins, so their values are combined first. */
static void expect_atomic(const trial *run)
{
    const size_t bins = run->test->bins;
    const bool adds = has(run->test->operation, "add");
    double (*const extreme)(double, double) = has(run->test->operation, "min") ? fmin : fmax;
    double *folded = calloc(bins, sizeof *folded);
    bench_require(folded != NULL, "there is host memory");
    for (size_t i = 0; i < threads; i++)
        folded[i % bins] = adds ? folded[i % bins] + in[i] - 3 : extreme(folded[i % bins], in[i] - 3);
    memset(expected, 0, bins * sizeof *expected);
    for (size_t round = 0; round < run->rounds; round++) {
        for (size_t i = 0; i < bins; i++) {
            double *bin = &expected[BIN_OF(i, round, bins)];
            *bin = adds ? *bin + folded[i] : extreme(*bin, folded[i]);
        }
    }
    free(folded);
}

static double result_at(const toolkit_case *test, size_t i)
{
    if (test->bins == 0 || has(test->type, "double"))
        return found[i];
    float single;
    int64_t whole;
    memcpy(&single, (const char *)found + i * sizeof single, sizeof single);
    memcpy(&whole, &found[i], sizeof whole);
    return has(test->type, "float") ? single : (double)whole;
}

static void require_expected(const toolkit_case *test, const char *what)
{
    for (size_t i = 0; i < (test->bins > 0 ? test->bins : threads); i++)
        bench_require(result_at(test, i) == expected[i], what);
}

static void run_ferry(void *context)
{
    const trial *run = context;
    ferry_launch(stream, run->kernel, ferry_blocks(threads / CASE_THREADS, CASE_THREADS), device_out, device_in,
                 run->rounds, 0);
    bench_ok(ferry_wait(stream));
}

/* This also pays for the GPU's change of context, before the clock starts. */
static void clear_ferry(void *context)
{
    (void)context;
    ferry_fill(stream, device_out, &(double){0}, sizeof(double), threads);
    bench_ok(ferry_wait(stream));
}

#ifdef HAVE_CUDA
static void run_cuda(void *context)
{
    const trial *run = context;
    toolkit_cuda_run((size_t)(run->test - cases), run->rounds);
}

static void clear_cuda(void *context)
{
    (void)context;
    toolkit_cuda_clear();
}
#endif

static void measure(ferry_program *program, const toolkit_case *test, bool is_small)
{
    const unsigned rounds = is_small ? 4 : test->bins == GLOBAL_BINS ? 256 : 2048;
    trial run = {test, ferry_kernel_get(program, test->kernel), rounds};
    bench_side sides[2] = {{"Ferry", run_ferry, &run, clear_ferry}};
#ifdef HAVE_CUDA
    sides[1] = (bench_side){"CUDA", run_cuda, &run, clear_cuda};
#endif
    double seconds[2] = {0};
    bench_time(sides, 1 + has_cuda, 9, seconds);

    (test->bins > 0 ? expect_atomic : expect_collective)(&run);
    bench_ok(ferry_copy_wait(stream, found, device_out, threads * sizeof *found));
    require_expected(test, "Ferry's result is that of plain C");
#ifdef HAVE_CUDA
    if (has_cuda) {
        toolkit_cuda_read(found);
        require_expected(test, "CUDA's result is that of plain C");
    }
#endif
    bench_report(&(bench_figure){test->kernel, seconds[0], has_cuda ? "CUDA" : NULL, seconds[1],
                                 (double)threads * rounds, "G/s", has_cuda ? 0.9 : 0});
}

static size_t ask_warp_size(ferry_program *program)
{
    uint32_t size = 0;
    ferry_launch(stream, ferry_kernel_get(program, "warp_size"), ferry_exactly(1), ferry_out(&size, 1));
    bench_ok(ferry_wait(stream));
    return size;
}

int main(int argc, char **argv)
{
    ferry_device *device = bench_begin(argc, argv);
    const ferry_device_info *info = ferry_device_describe(device);
    stream = ferry_default_stream(device);
    const bool is_small = bench_is_quick() || info->kind == FERRY_CPU;
    const size_t filling = (size_t)info->compute_units * 32 * CASE_THREADS;
    threads = is_small || filling < GLOBAL_BINS ? GLOBAL_BINS : filling;
    in = malloc(threads);
    expected = malloc(threads * sizeof *expected);
    found = malloc(threads * sizeof *found);
    bench_require(in && expected && found, "there is host memory");
    uint64_t state = 1;
    for (size_t i = 0; i < threads; i++)
        in[i] = i < PERIOD ? (uint8_t)(bench_random(&state) >> 29) : in[i - PERIOD];
    device_in = ferry_alloc(device, FERRY_MEM_DEVICE, threads);
    device_out = ferry_alloc(device, FERRY_MEM_DEVICE, threads * sizeof *found);
    bench_ok(ferry_copy_wait(stream, device_in, in, threads));
    ferry_program *program = ferry_build_file(device, KERNELS, ferry_warp_options(device));
    bench_require(program != NULL, "the kernels build");
    warp_size = ask_warp_size(program);
#ifdef HAVE_CUDA
    has_cuda = toolkit_cuda_load(info, in, threads);
#endif

    for (const toolkit_case *test = cases; test < cases + sizeof cases / sizeof *cases; test++) {
        if (bench_wants(test->bins > 0 ? "atomic" : has(test->operation, "block") ? "block" : "warp"))
            measure(program, test, is_small);
    }

#ifdef HAVE_CUDA
    if (has_cuda)
        toolkit_cuda_unload();
#endif
    free(in);
    free(expected);
    free(found);
    return bench_end(device);
}
