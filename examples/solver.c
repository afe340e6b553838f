/* Conjugate gradients for Poisson's equation. The dot products stay on the device, where the next call reads them, so
 * the host waits only to ask whether it may stop. */
#include <ferry.h>

#include <math.h>
#include <stdio.h>

#define SIDE 30
#define N ((size_t)SIDE * SIDE)
#define BYTES (N * sizeof(float))
#define TOLERANCE 1e-5f
#define STEPS_PER_WAIT 16
#define MAX_STEPS 320

static void dot(ferry_stream *s, float *result, const float *u, const float *v)
{
    ferry_reduce(s, .out = result, .type = FERRY_F32, .count = N, .expression = "u * v",
                 .inputs = {ferry_array("u", u), ferry_array("v", v)});
}

/* out = u + sign (above / below) v. Steps that are queued beyond an exact answer would divide 0 by 0. */
static void add_scaled(ferry_stream *s, float *out, const float *u, float sign, const float *above, const float *below,
                       const float *v)
{
    ferry_map(s, .out = out, .type = FERRY_F32, .count = N,
              .expression = "below > 0 ? u + sign * above / below * v : u",
              .inputs = {ferry_array("u", u), ferry_array("v", v), ferry_scalar("sign", sign),
                         ferry_scalar_from("above", above), ferry_scalar_from("below", below)});
}

/* Solves A x = b, or says why not. All the arrays are on the device. */
static ferry_status solve(ferry_stream *s, ferry_kernel *laplacian, float *x, const float *b)
{
    float *r = ferry_scratch(s, BYTES);
    float *p = ferry_scratch(s, BYTES);
    float *q = ferry_scratch(s, BYTES);
    float *rr = ferry_scratch(s, sizeof *rr);
    float *old_rr = ferry_scratch(s, sizeof *old_rr);
    float *pq = ferry_scratch(s, sizeof *pq);
    const float zero = 0;
    ferry_fill(s, x, &zero, sizeof zero, N);
    ferry_copy(s, r, b, BYTES);
    ferry_copy(s, p, b, BYTES);
    dot(s, rr, r, r);

    ferry_status status = FERRY_OK;
    float residual = INFINITY;
    for (int step = 1; status == FERRY_OK && !(residual < TOLERANCE * TOLERANCE); step++) {
        ferry_launch(s, laplacian, ferry_at_least(SIDE, SIDE), q, p, SIDE);
        dot(s, pq, p, q);
        add_scaled(s, x, x, 1, rr, pq, p);
        add_scaled(s, r, r, -1, rr, pq, q);
        float *spare = old_rr;
        old_rr = rr;
        rr = spare;
        dot(s, rr, r, r);
        add_scaled(s, p, r, 1, rr, old_rr, p);

        /* A wait takes the stream's failure with it, so its status must not be dropped. */
        if (step % STEPS_PER_WAIT == 0)
            status = ferry_copy_wait(s, &residual, rr, sizeof residual);
        else if (step > MAX_STEPS)
            status = ferry_fail(s, FERRY_ERR_USER, "no answer after %d steps", MAX_STEPS);
    }

    float *const temporaries[] = {r, p, q, rr, old_rr, pq};
    for (size_t i = 0; i < sizeof temporaries / sizeof *temporaries; i++)
        ferry_free(temporaries[i]);
    return status;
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
    const ferry_status solved = solve(s, laplacian, x, b);
    ferry_copy(s, found, x, BYTES);
    ferry_free(x);
    ferry_free(b);
    if (ferry_close(gpu) != FERRY_OK || solved != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }

    int wrong = 0;
    for (size_t i = 0; i < N; i++)
        wrong += !(fabsf(found[i] - expected[i]) < 1e-4f);
    printf("solver: %d of %zu unknowns are wrong\n", wrong, N);
    return wrong != 0;
}
