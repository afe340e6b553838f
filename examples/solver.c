/* Conjugate gradients for Poisson's equation. The dot products stay on the device, where the next call reads them. One
 * step is recorded in a graph, which fuses its calls, and is replayed until the device finds the residual small. */
#include <ferry.h>

#include <math.h>
#include <stdio.h>

#define SIDE 30
#define N ((size_t)SIDE * SIDE)
#define BYTES (N * sizeof(float))
#define TOLERANCE 1e-5f
#define MAX_STEPS 320

static void dot(ferry_stream *s, float *result, const float *u, const float *v)
{
    ferry_reduce(s, .out = result, .type = FERRY_F32, .count = N, .expression = "u * v",
                 .inputs = {ferry_array("u", u), ferry_array("v", v)});
}

/* out = u + sign (above / below) v */
static void add_scaled(ferry_stream *s, float *out, const float *u, float sign, const float *above, const float *below,
                       const float *v)
{
    ferry_map(s, .out = out, .type = FERRY_F32, .count = N, .expression = "u + sign * above / below * v",
              .inputs = {ferry_array("u", u), ferry_array("v", v), ferry_scalar("sign", sign),
                         ferry_scalar_from("above", above), ferry_scalar_from("below", below)});
}

static void test_residual(ferry_stream *s, uint32_t *go, const float *rr)
{
    ferry_map(s, .out = go, .type = FERRY_U32, .count = 1, .expression = "rr > tolerance * tolerance",
              .inputs = {ferry_scalar_from("rr", rr), ferry_scalar("tolerance", TOLERANCE)});
}

/* Queues the solving of A x = b. All the arrays are on the device. */
static void solve(ferry_stream *s, ferry_kernel *laplacian, float *x, const float *b)
{
    float *r = ferry_scratch(s, BYTES);
    float *p = ferry_scratch(s, BYTES);
    float *q = ferry_scratch(s, BYTES);
    float *rr = ferry_scratch(s, sizeof *rr);
    float *next_rr = ferry_scratch(s, sizeof *next_rr);
    float *pq = ferry_scratch(s, sizeof *pq);
    uint32_t *go = ferry_scratch(s, sizeof *go);
    const float zero = 0;
    ferry_fill(s, x, &zero, sizeof zero, N);
    ferry_copy(s, r, b, BYTES);
    ferry_copy(s, p, b, BYTES);
    dot(s, rr, r, r);
    test_residual(s, go, rr);

    ferry_graph_begin(s);
    ferry_launch(s, laplacian, ferry_at_least(SIDE, SIDE), q, p, SIDE);
    dot(s, pq, p, q);
    add_scaled(s, x, x, 1, rr, pq, p);
    add_scaled(s, r, r, -1, rr, pq, q);
    dot(s, next_rr, r, r);
    add_scaled(s, p, r, 1, next_rr, rr, p);
    ferry_copy(s, rr, next_rr, sizeof *rr);
    test_residual(s, go, rr);
    ferry_graph *step = ferry_graph_end(s);
    if (step)
        fputs(ferry_graph_describe(step)->plan, stdout);
    ferry_replay_while(s, step, go, MAX_STEPS);

    ferry_graph_release(step);
    void *const temporaries[] = {r, p, q, rr, next_rr, pq, go};
    for (size_t i = 0; i < sizeof temporaries / sizeof *temporaries; i++)
        ferry_free(temporaries[i]);
}

int main(void)
{
    static float expected[N];
    static float found[N];
    for (size_t i = 0; i < N; i++)
        expected[i] = (float)(i * i % 17) / 17;

    ferry_device *gpu = ferry_open(NULL);
    ferry_stream *s = ferry_default_stream(gpu);
    ferry_kernel *laplacian = ferry_kernel_get(ferry_build_file(gpu, "solver.cl", NULL), "laplacian");
    float *x = ferry_alloc(gpu, FERRY_MEM_DEVICE, BYTES);
    float *b = ferry_alloc(gpu, FERRY_MEM_DEVICE, BYTES);
    ferry_launch(s, laplacian, ferry_at_least(SIDE, SIDE), b, ferry_in(expected, N), SIDE);
    solve(s, laplacian, x, b);
    ferry_copy(s, found, x, BYTES);
    ferry_free(x);
    ferry_free(b);
    if (ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }

    int wrong = 0;
    for (size_t i = 0; i < N; i++)
        wrong += !(fabsf(found[i] - expected[i]) < 1e-4f);
    printf("solver: %d of %zu unknowns are wrong\n", wrong, N);
    return wrong != 0;
}
