/* What a build costs: from Ferry's cache and from nothing, against a plain OpenCL build of the same source. */
#include "support/plain.h"

#include <stdio.h>
#include <time.h>

typedef struct {
    ferry_device *device;
    plain_device plain;
    unsigned kernels;
    char source[8192];
    ferry_program *last;
} builds;

/* What makes each source unique must be code, since a driver's own cache ignores comments. */
static void write_source(builds *state, long salt)
{
    size_t length = 0;
    for (unsigned i = 0; i < state->kernels; i++)
        length += (size_t)snprintf(state->source + length, sizeof state->source - length,
                                   "kernel void k%u(global long *y, long a, int n)\n"
                                   "{ int i = get_global_id(0); if (i < n) y[i] = y[i] * a + (%ldL != 0); }\n",
                                   i, salt);
}

static void write_new_source(void *context)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    write_source(context, now.tv_sec * 1000000000L + now.tv_nsec);
}

static void build_with_ferry(void *context)
{
    builds *state = context;
    ferry_program_release(state->last);
    state->last = ferry_build_text(state->device, state->source, NULL);
    bench_require(ferry_kernel_get(state->last, "k0") != NULL, "the program builds");
}

static void build_plainly(void *context)
{
    builds *state = context;
    plain_ok(clReleaseKernel(plain_kernel(&state->plain, state->source, "k0")));
}

static void check_last(const builds *state, bool from_cache)
{
    int64_t y = 6;
    ferry_stream *stream = ferry_default_stream(state->device);
    ferry_launch(stream, ferry_kernel_get(state->last, "k0"), ferry_exactly(1), ferry_inout(&y, 1), 7, 1);
    bench_ok(ferry_wait(stream));
    bench_require(y == 43, "the kernel computes its result");
    bench_require(ferry_program_describe(state->last)->from_cache == from_cache,
                  "only a repeated build comes from the cache, which must be on");
}

static void measure(builds *state, bool is_first)
{
    void (*const prepare)(void *) = is_first ? write_new_source : NULL;
    const bench_side sides[] = {{"Ferry", build_with_ferry, state, prepare}, {"OpenCL", build_plainly, state, prepare}};
    if (!is_first) {
        write_source(state, 1);
        build_with_ferry(state);
    }
    double seconds[2];
    bench_time(sides, 2, bench_is_quick() ? 1 : 5, seconds);
    check_last(state, !is_first);

    char name[64];
    snprintf(name, sizeof name, "%s build, %u kernel%s", is_first ? "first" : "cached", state->kernels,
             state->kernels == 1 ? "" : "s");
    bench_report(&(bench_figure){.name = name,
                                 .seconds = seconds[0],
                                 .baseline = is_first ? "OpenCL, new source" : "OpenCL, source seen before",
                                 .baseline_seconds = seconds[1]});
}

int main(int argc, char **argv)
{
    static builds state;
    state.device = bench_begin(argc, argv);
    state.plain = plain_open(state.device);
    static const unsigned sizes[] = {1, 8, 32};
    for (size_t i = 0; i < (bench_is_quick() ? 1 : sizeof sizes / sizeof *sizes); i++) {
        state.kernels = sizes[i];
        if (bench_wants("cached"))
            measure(&state, false);
        if (bench_wants("first"))
            measure(&state, true);
    }
    plain_close(&state.plain);
    return bench_end(state.device);
}
