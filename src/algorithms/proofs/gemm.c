#include "algorithms/gemm_launch.h"
#include "algorithms/proofs/proofs.h"
#include "base/numbers.h"

enum {
    /* Past the largest tile of a GPU, and whole vectors. */
    LONG_SIDE = 132,
    SHORT_SIDE = 8,
    ALPHA = 2,
    BETA = 3
};

typedef struct {
    size_t edge_step, depth_step, pitch;
    const int8_t *numbers;
    const void *on_device;
} factor;

/* An odd pitch keeps the program from loading whole vectors. */
static factor factor_of(proof *trial, ferry_type type, size_t edge, size_t depth, const gemm_factor *like,
                        uint64_t seed)
{
    const size_t columns = like->along_depth ? depth : edge;
    const size_t pitch = columns + !gemm_loads_vectors(like);
    const size_t count = larger(1, (like->along_depth ? edge : depth) * pitch);
    const known_array numbers = proof_array(trial, FERRY_I8, count);
    const known_array elements = proof_array(trial, type, count);
    for (size_t i = 0; i < count; i++) {
        const known_number number = known_of((int64_t)(known_noise(seed + i) % 7) - 3);
        known_set(&numbers, i, number);
        known_set(&elements, i, number);
    }
    return (factor){like->along_depth ? pitch : 1, like->along_depth ? 1 : pitch, pitch, numbers.elements,
                    proof_upload(trial, &elements)};
}

static int64_t dot(const factor *a, size_t row, const factor *b, size_t column, size_t depth)
{
    int64_t sum = 0;
    for (size_t i = 0; i < depth; i++)
        sum += (int64_t)a->numbers[row * a->edge_step + i * a->depth_step] *
               b->numbers[column * b->edge_step + i * b->depth_step];
    return sum;
}

/* gemm_launch gives this product the plan of the caller's. */
void prove_gemm(proof *trial, const void *options)
{
    (void)options;
    const gemm_planned *like = trial->hints.plan;
    const gemm_product *product = like->product;
    const size_t m = like->plan.method == GEMM_DIRECT && product->n > 1 ? SHORT_SIDE : LONG_SIDE;
    const size_t n = product->n == 1 ? 1 : m;
    const size_t k = product->k == 0 ? 0 : trial->hints.span;
    const factor a = factor_of(trial, product->type, m, k, &product->a, 0);
    const factor b = factor_of(trial, product->type, n, k, &product->b, 1U << 30);
    const known_array c = proof_array(trial, product->type, m * n);
    const known_array expected = proof_array(trial, product->type, m * n);
    for (size_t i = 0; i < expected.count; i++) {
        const int64_t before = (int64_t)(i % 5);
        known_set(&c, i, known_of(before));
        known_set(&expected, i, known_of(ALPHA * dot(&a, i / n, &b, i % n, k) + BETA * before));
    }
    void *out = proof_upload(trial, &c);
    proof_call(
        trial,
        &(batched_call){1, ALPHA, BETA,
                        FERRY_OPTIONS(ferry_gemm_options, .type = product->type, .c = out, .a = a.on_device,
                                      .b = b.on_device, .m = m, .n = n, .k = k, .lda = a.pitch, .ldb = b.pitch,
                                      .transpose_a = !product->a.along_depth, .transpose_b = product->b.along_depth)});
    proof_expect(trial, "element", out, &expected, 0);
}
