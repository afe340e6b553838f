/* What the trace and the profile cost, on and off. Groups: off, on. */
#include "support/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    THREADS = 64,
    ROUNDS = 9,
    /* A launch tests for listeners as it is submitted, as it runs, for its event, and as it completes. */
    TESTS_IN_A_LAUNCH = 4
};

static const char source[] = "kernel void churn(global uint *state, uint steps)\n"
                             "{\n"
                             "    uint x = state[get_global_id(0)];\n"
                             "    for (uint i = 0; i < steps; i++)\n"
                             "        x = (x ^ x >> 7) * 69069 + 1;\n"
                             "    state[get_global_id(0)] = x;\n"
                             "}\n";

typedef struct {
    unsigned steps;
    unsigned launches;
    bool waits_for_each;
} workload;

typedef struct {
    ferry_device *device;
    ferry_kernel *churn;
    uint32_t *state;
    uint32_t result[THREADS];
    const workload *work;
} implementation;

static implementation implementation_on(ferry_device *device, const workload *work)
{
    ferry_kernel *churn = ferry_kernel_get(ferry_build_text(device, source, NULL), "churn");
    uint32_t *state = ferry_alloc(device, FERRY_MEM_DEVICE, THREADS * sizeof *state);
    bench_require(churn && state, "the device is ready");
    return (implementation){.device = device, .churn = churn, .state = state, .work = work};
}

static void clear(void *context)
{
    const implementation *side = context;
    ferry_stream *stream = ferry_default_stream(side->device);
    ferry_fill(stream, side->state, &(uint32_t){0}, sizeof(uint32_t), THREADS);
    bench_ok(ferry_wait(stream));
}

static void run(void *context)
{
    implementation *side = context;
    ferry_stream *stream = ferry_default_stream(side->device);
    for (unsigned i = 0; i < side->work->launches; i++) {
        ferry_launch(stream, side->churn, ferry_blocks(1, THREADS), side->state, side->work->steps);
        if (side->work->waits_for_each)
            bench_ok(ferry_wait(stream));
    }
    bench_ok(ferry_copy_wait(stream, side->result, side->state, sizeof side->result));
}

/* Gives the seconds for each launch. */
static void time_sides(implementation *sides, size_t count, double *seconds)
{
    bench_side timed[3];
    for (size_t i = 0; i < count; i++)
        timed[i] = (bench_side){.run = run, .context = &sides[i], .prepare = clear};
    bench_time(timed, count, ROUNDS, seconds);

    const workload *work = sides[0].work;
    uint32_t expected = 0;
    for (size_t i = 0; i < (size_t)work->launches * work->steps; i++)
        expected = (expected ^ expected >> 7) * 69069 + 1;
    for (size_t i = 0; i < count; i++) {
        bench_require(sides[i].result[THREADS - 1] == expected, "every launch ran");
        seconds[i] /= work->launches;
    }
}

static double time_one_test(void)
{
    static void (*volatile listener)(void);
    const unsigned tests = 10000000;
    const double start = bench_now();
    for (unsigned i = 0; i < tests; i++) {
        if (listener)
            listener();
    }
    return (bench_now() - start) / tests;
}

/* This measures the checks for listeners. No build without them exists to compare with, and they cost far less than the
 * noise of a launch. So they are timed alone, and subtracted. */
static void measure_off(implementation *plain, workload *work)
{
    *work = (workload){.steps = 1, .launches = 2000};
    double seconds = 0;
    time_sides(plain, 1, &seconds);
    bench_report(&(bench_figure){
        .name = "empty launch, nothing listening",
        .seconds = seconds,
        .baseline = "less its tests for listeners",
        .baseline_seconds = seconds - TESTS_IN_A_LAUNCH * time_one_test(),
        .target = 1 / 1.01,
    });
}

static void compare(const char *what, implementation *sides, double target)
{
    static const char *const modes[] = {"off", "profile", "trace"};
    double seconds[3];
    time_sides(sides, 3, seconds);
    for (size_t i = 1; i < 3; i++) {
        char name[80];
        (void)snprintf(name, sizeof name, "%s, %s on", what, modes[i]);
        bench_report(&(bench_figure){.name = name,
                                     .seconds = seconds[i],
                                     .baseline = modes[0],
                                     .baseline_seconds = seconds[0],
                                     .target = target});
    }
}

static unsigned steps_in_a_millisecond(implementation *plain, workload *work)
{
    *work = (workload){.steps = 20000, .launches = 4};
    double seconds = 0;
    time_sides(plain, 1, &seconds);
    return (unsigned)(work->steps * 1e-3 / seconds) + 1;
}

static void measure_on(const implementation *plain, workload *work)
{
    char path[] = "/tmp/ferry-bench-trace-XXXXXX";
    const int descriptor = mkstemp(path);
    bench_require(descriptor >= 0 && close(descriptor) == 0, "a temporary file can be made");
    char selector[24];
    (void)snprintf(selector, sizeof selector, "%zu", ferry_device_describe(plain->device)->index);
    implementation sides[] = {
        *plain,
        implementation_on(ferry_open_with(.selector = selector, .profile = FERRY_PROFILE_QUIET), work),
        implementation_on(ferry_open_with(.selector = selector, .trace = path), work),
    };
    unlink(path);

    const unsigned steps = steps_in_a_millisecond(sides, work);
    *work = (workload){.steps = steps, .launches = bench_is_quick() ? 5 : 50};
    compare("1 ms kernels, queued", sides, 1 / 1.03);
    work->waits_for_each = true;
    compare("1 ms kernels, a wait for each", sides, 1 / 1.03);
    *work = (workload){.steps = 1, .launches = 2000};
    compare("empty launches", sides, 0);
    bench_ok(ferry_close(sides[1].device));
    bench_ok(ferry_close(sides[2].device));
}

int main(int argc, char **argv)
{
    unsetenv("FERRY_TRACE");
    unsetenv("FERRY_PROFILE");
    workload work = {0};
    implementation plain = implementation_on(bench_begin(argc, argv), &work);
    if (bench_wants("off"))
        measure_off(&plain, &work);
    if (bench_wants("on"))
        measure_on(&plain, &work);
    return bench_end(plain.device);
}
