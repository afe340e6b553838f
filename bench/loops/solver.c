/* One step of conjugate gradients for Poisson's equation on a square, in f32: a 5-point stencil, two dot products and
 * three updates, with every number kept on the device. Groups: small, medium and large. */
#include "loops/solver_cuda.h"
#include "support/report.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char kernels[] =
    "kernel void stencil(global float *q, global const float *p, uint side)\n"
    "{\n"
    "    const uint column = get_global_id(0), row = get_global_id(1);\n"
    "    const size_t i = get_global_id(1) * side + get_global_id(0);\n"
    "    q[i] = 4 * p[i] - (column > 0 ? p[i - 1] : 0) - (column + 1 < side ? p[i + 1] : 0) -\n"
    "           (row > 0 ? p[i - side] : 0) - (row + 1 < side ? p[i + side] : 0);\n"
    "}\n";

typedef enum {
    UNRECORDED,
    WITH_KERNEL,
    WITH_EXPRESSION,
    WITH_CONDITION,
    FERRY_FORMS,
    FORMS = FERRY_FORMS + CUDA_BY_HAND + 1
} form;

static const char *const form_names[FORMS] = {"unrecorded",        "recorded, own stencil", "recorded, expression",
                                              "recorded, while",   "CUDA with cuBLAS",      "CUDA graph",
                                              "CUDA fused by hand"};

static ferry_stream *stream;
static ferry_kernel *stencil;
static unsigned side, cells, steps;
static float *host_b, *host_x, first_squares;
static float *b, *x, *r, *p, *q;
static float *squares[2], *pq;
static uint32_t *go;
static ferry_graph *graphs[FERRY_FORMS];

static void queue_step(form how, const float *rr, float *next)
{
    const ferry_input along = ferry_array("p", p);
    const ferry_input old = ferry_scalar_from("rr", rr);
    const ferry_input dot = ferry_scalar_from("pq", pq);
    if (how >= WITH_EXPRESSION)
        ferry_map(stream, .out = q, .type = FERRY_F32, .count = cells,
                  .expression = "4 * p[i] - ((i & mask) > 0 ? p[i - 1] : 0) - "
                                "((i & mask) < mask ? p[i + 1] : 0) - p[i - side] - p[i + side]",
                  .inputs = {ferry_padded("p", p, cells), ferry_scalar("side", side), ferry_scalar("mask", side - 1)});
    else
        ferry_launch(stream, stencil, ferry_blocks(side / 256, side, 256, 1), q, p, side);
    ferry_reduce(stream, .out = pq, .type = FERRY_F32, .in = q, .count = cells, .expression = "x * p",
                 .inputs = {along});
    ferry_map(stream, .out = x, .type = FERRY_F32, .in = x, .count = cells, .expression = "x + rr / pq * p",
              .inputs = {along, old, dot});
    ferry_map(stream, .out = r, .type = FERRY_F32, .in = r, .count = cells, .expression = "x - rr / pq * q",
              .inputs = {ferry_array("q", q), old, dot});
    ferry_reduce(stream, .out = next, .type = FERRY_F32, .in = r, .count = cells, .expression = "x * x");
    ferry_map(stream, .out = p, .type = FERRY_F32, .in = r, .count = cells, .expression = "x + next / rr * p",
              .inputs = {along, old, ferry_scalar_from("next", next)});
}

static ferry_graph *record(form how)
{
    ferry_graph_begin(stream);
    queue_step(how, squares[0], squares[1]);
    ferry_copy(stream, squares[0], squares[1], sizeof(float));
    if (how == WITH_CONDITION)
        ferry_map(stream, .out = go, .type = FERRY_U32, .in = squares[1], .in_type = FERRY_F32, .count = 1,
                  .expression = "x > 0");
    ferry_graph *graph = ferry_graph_end(stream);
    bench_require(graph != NULL, "the step is recorded");
    return graph;
}

static void restart(void *context)
{
#ifdef HAVE_CUDA
    if (*(const form *)context >= FERRY_FORMS) {
        solver_cuda_restart();
        return;
    }
#endif
    (void)context;
    ferry_fill(stream, x, &(float){0}, sizeof *x, cells);
    ferry_fill(stream, go, &(uint32_t){1}, sizeof *go, 1);
    ferry_copy(stream, r, b, cells * sizeof *b);
    ferry_copy(stream, p, b, cells * sizeof *b);
    bench_ok(ferry_copy_wait(stream, squares[0], &first_squares, sizeof first_squares));
}

static void run(void *context)
{
    const form how = *(const form *)context;
#ifdef HAVE_CUDA
    if (how >= FERRY_FORMS) {
        solver_cuda_run((solver_cuda_form)(how - FERRY_FORMS), steps);
        return;
    }
#endif
    for (unsigned step = 0; step < steps && how == UNRECORDED; step++)
        queue_step(how, squares[step % 2], squares[(step + 1) % 2]);
    if (how == WITH_CONDITION)
        ferry_replay_while(stream, graphs[how], go, steps);
    else if (how != UNRECORDED)
        ferry_replay(stream, graphs[how], steps);
    bench_ok(ferry_wait(stream));
}

static double true_squares(void)
{
    double sum = 0;
    for (unsigned row = 0, i = 0; row < side; row++) {
        for (unsigned column = 0; column < side; column++, i++) {
            const double left = host_b[i] - 4.0 * host_x[i] + (column > 0 ? host_x[i - 1] : 0) +
                                (column + 1 < side ? host_x[i + 1] : 0) + (row > 0 ? host_x[i - side] : 0) +
                                (row + 1 < side ? host_x[i + side] : 0);
            sum += left * left;
        }
    }
    return sum;
}

/* The residual of its x, worked out here, must be the one that the solver has kept. Returns that. */
static double check(form how)
{
    float kept = 0;
    restart(&how);
    run(&how);
#ifdef HAVE_CUDA
    if (how >= FERRY_FORMS)
        kept = solver_cuda_read(host_x);
#endif
    if (how < FERRY_FORMS) {
        ferry_copy(stream, host_x, x, cells * sizeof *x);
        bench_ok(ferry_copy_wait(stream, &kept, squares[0], sizeof kept));
    }
    bench_require(fabs(true_squares() / kept - 1) < 1e-3, "the solver's residual is that of its solution");
    return kept;
}

static void report(const double *seconds, form how, form baseline, double target)
{
    char name[64];
    (void)snprintf(name, sizeof name, "%u^2, %s", side, form_names[how]);
    bench_report(
        &(bench_figure){name, seconds[how] / steps, form_names[baseline], seconds[baseline] / steps, .target = target});
}

static void report_all(const double *seconds, bool has_cuda, bool is_small, bool is_large)
{
    const form calls = FERRY_FORMS + CUDA_CALLS;
    const form graph = FERRY_FORMS + CUDA_GRAPH;
    const form by_hand = FERRY_FORMS + CUDA_BY_HAND;
    if (!has_cuda) {
        for (form how = WITH_KERNEL; how < FERRY_FORMS; how++)
            report(seconds, how, UNRECORDED, how != WITH_KERNEL ? 0 : is_small ? 1.5 : is_large ? 1.2 : 0);
        return;
    }
    report(seconds, UNRECORDED, calls, 0.9);
    report(seconds, WITH_KERNEL, calls, is_small ? 1.4 : 0);
    report(seconds, WITH_KERNEL, graph, is_small ? 0 : 1.05);
    report(seconds, WITH_EXPRESSION, graph, is_small ? 1 : 0);
    report(seconds, WITH_EXPRESSION, by_hand, 0);
    report(seconds, WITH_CONDITION, graph, 0);
}

static void measure(ferry_device *device, unsigned grid_side, bool is_small, bool is_large)
{
    side = grid_side;
    cells = side * side;
    steps = bench_is_quick() ? 4 : is_large ? 20 : 100;
    host_b = malloc(cells * sizeof *host_b);
    host_x = malloc(cells * sizeof *host_x);
    bench_require(host_b && host_x, "there is host memory");
    uint64_t state = 1;
    double sum = 0;
    for (unsigned i = 0; i < cells; i++) {
        host_b[i] = (float)bench_random(&state) * 0x1p-31f - 1;
        sum += host_b[i] * host_b[i];
    }
    first_squares = (float)sum;
    float **const arrays[] = {&b, &x, &r, &p, &q};
    for (size_t i = 0; i < 5; i++)
        *arrays[i] = ferry_alloc(device, FERRY_MEM_DEVICE, cells * sizeof *b);
    bench_ok(ferry_copy_wait(stream, b, host_b, cells * sizeof *b));
    for (form how = WITH_KERNEL; how < FERRY_FORMS; how++)
        graphs[how] = record(how);
    bool has_cuda = false;
#ifdef HAVE_CUDA
    has_cuda = solver_cuda_load(ferry_device_describe(device), host_b, side, first_squares);
#endif

    form forms[FORMS];
    bench_side sides[FORMS];
    double seconds[FORMS] = {0};
    const form count = has_cuda ? FORMS : FERRY_FORMS;
    const double expected = check(UNRECORDED);
    for (form how = UNRECORDED; how < count; how++) {
        forms[how] = how;
        sides[how] = (bench_side){form_names[how], run, &forms[how], restart};
        bench_require(fabs(check(how) / expected - 1) < 1e-3, "every form has come as far as the first");
    }
    bench_time(sides, count, 15, seconds);
    report_all(seconds, has_cuda, is_small, is_large);

#ifdef HAVE_CUDA
    if (has_cuda)
        solver_cuda_unload();
#endif
    for (form how = WITH_KERNEL; how < FERRY_FORMS; how++)
        ferry_graph_release(graphs[how]);
    for (size_t i = 0; i < 5; i++)
        ferry_free(*arrays[i]);
    free(host_b);
    free(host_x);
}

int main(int argc, char **argv)
{
    ferry_device *device = bench_begin(argc, argv);
    stream = ferry_default_stream(device);
    stencil = ferry_kernel_get(ferry_build_text(device, kernels, NULL), "stencil");
    bench_require(stencil != NULL, "the stencil builds");
    float **const numbers[] = {&squares[0], &squares[1], &pq};
    for (size_t i = 0; i < 3; i++)
        *numbers[i] = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof(float));
    go = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof *go);
    if (bench_wants("small"))
        measure(device, 256, true, false);
    if (bench_wants("medium") && !bench_is_quick())
        measure(device, 1024, false, false);
    if (bench_wants("large") && !bench_is_quick())
        measure(device, ferry_device_describe(device)->kind == FERRY_CPU ? 2048 : 4096, false, true);
    return bench_end(device);
}
