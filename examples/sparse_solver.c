/* Conjugate gradients with a sparse matrix in CSR. One step is recorded as a graph, and the device repeats it until
 * the residual is small. */
#include <ferry.h>

#include <math.h>
#include <stdio.h>

#define SIDE 40
#define N ((size_t)SIDE * SIDE)
#define BYTES (N * sizeof(float))
#define MAX_STEPS 400

static void *upload(ferry_stream *s, const void *from, size_t bytes)
{
    void *memory = ferry_alloc(ferry_stream_device(s), FERRY_MEM_DEVICE, bytes);
    ferry_copy(s, memory, from, bytes);
    return memory;
}

/* Poisson's equation on a square: 4 on the diagonal, and -1 for each neighbour. */
static ferry_spmv_options make_matrix(ferry_stream *s)
{
    static int32_t offsets[N + 1];
    static int32_t indices[5 * N];
    static float values[5 * N];
    size_t count = 0;
    for (int32_t row = 0; row < SIDE * SIDE; row++) {
        const int32_t columns[] = {row - SIDE, row % SIDE > 0 ? row - 1 : -1, row, (row + 1) % SIDE > 0 ? row + 1 : -1,
                                   row + SIDE};
        for (size_t k = 0; k < 5; k++) {
            if (columns[k] < 0 || columns[k] >= SIDE * SIDE)
                continue;
            indices[count] = columns[k];
            values[count++] = columns[k] == row ? 4 : -1;
        }
        offsets[row + 1] = (int32_t)count;
    }
    return *FERRY_OPTIONS(ferry_spmv_options, .type = FERRY_F32, .rows = N, .columns = N, .count = count,
                          .offsets = upload(s, offsets, sizeof offsets), .indices = upload(s, indices, sizeof indices),
                          .values = upload(s, values, sizeof values), .index_type = FERRY_I32);
}

static void multiply(ferry_stream *s, ferry_spmv_options matrix, float *out, const float *in)
{
    matrix.out = out;
    matrix.in = in;
    ferry_spmv_at(FERRY_HERE, s, 1, 0, &matrix);
}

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

int main(void)
{
    static float expected[N];
    static float found[N];
    for (size_t i = 0; i < N; i++)
        expected[i] = (float)(i * i % 17) / 17;

    ferry_device *gpu = ferry_open(NULL);
    ferry_stream *s = ferry_default_stream(gpu);
    const ferry_spmv_options a = make_matrix(s);
    float *x = upload(s, found, BYTES);
    float *r = ferry_scratch(s, BYTES);
    float *p = ferry_scratch(s, BYTES);
    float *q = ferry_scratch(s, BYTES);
    float *rr = ferry_scratch(s, sizeof *rr);
    float *new_rr = ferry_scratch(s, sizeof *new_rr);
    float *pq = ferry_scratch(s, sizeof *pq);
    uint32_t *go = upload(s, &(uint32_t){1}, sizeof *go);
    multiply(s, a, r, expected);
    ferry_copy(s, p, r, BYTES);
    dot(s, rr, r, r);

    ferry_graph_begin(s);
    multiply(s, a, q, p);
    dot(s, pq, p, q);
    add_scaled(s, x, x, 1, rr, pq, p);
    add_scaled(s, r, r, -1, rr, pq, q);
    dot(s, new_rr, r, r);
    add_scaled(s, p, r, 1, new_rr, rr, p);
    ferry_map(s, .out = rr, .type = FERRY_F32, .in = new_rr, .count = 1);
    ferry_map(s, .out = go, .type = FERRY_U32, .in = rr, .in_type = FERRY_F32, .count = 1, .expression = "x > 1e-10f");
    ferry_graph *step = ferry_graph_end(s);
    ferry_replay_while(s, step, go, MAX_STEPS);

    ferry_copy(s, found, x, BYTES);
    ferry_graph_release(step);
    const void *const all[] = {a.offsets, a.indices, a.values, x, r, p, q, rr, new_rr, pq, go};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        ferry_free((void *)all[i]);
    if (ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }
    int wrong = 0;
    for (size_t i = 0; i < N; i++)
        wrong += !(fabsf(found[i] - expected[i]) < 1e-4f);
    printf("sparse solver: %d of %zu unknowns are wrong\n", wrong, N);
    return wrong != 0;
}
