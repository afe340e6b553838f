#include "algorithms/gemm_launch.h"
#include "algorithms/proofs/proofs.h"
#include "base/numbers.h"

enum {
    /* Past the largest tile of a GPU, and whole vectors. */
    LONG_SIDE = 136,
    WIDEST_SIDE = 296,
    SHORT_SIDE = 8,
    GROUP_BITS = 4,
    ALPHA = 2,
    BETA = 3
};

/* Small whole numbers, which every type holds, and whose sums are exact in any order. */
typedef struct {
    size_t row_step, column_step;
    const int8_t *numbers;
} known_matrix;

static known_matrix make(proof *trial, matrix *array, ferry_type type, matrix_layout layout, operand_use use,
                         uint64_t seed)
{
    const size_t count = larger(1, layout.rows * layout.pitch);
    const known_array numbers = proof_array(trial, FERRY_I8, count);
    const known_array elements = proof_array(trial, type, count);
    for (size_t i = 0; i < count; i++) {
        const known_number number = known_of((int64_t)(known_noise(seed << 30 | i) % 7) - 3);
        known_set(&numbers, i, number);
        known_set(&elements, i, number);
    }
    *array = matrix_check(&trial->work, (matrix_names){"matrix", "pitch", "step"}, proof_upload(trial, &elements), type,
                          layout, use);
    return (known_matrix){layout.pitch, 1, numbers.elements};
}

/* Its rows are the places of the edge. An odd pitch keeps the program from loading whole vectors. */
static known_matrix make_factor(proof *trial, gemm_factor *factor, size_t edge, size_t depth, bool is_aligned,
                                uint64_t seed)
{
    const size_t columns = factor->along_depth ? depth : edge;
    const size_t pitch = columns + !is_aligned;
    const matrix_layout layout = {factor->along_depth ? edge : depth, columns, pitch, 1, 0};
    const known_matrix made = make(trial, &factor->array, factor->type, layout, OPERAND_READ, seed);
    return factor->along_depth ? made : (known_matrix){1, pitch, made.numbers};
}

static int64_t element(const known_matrix *of, size_t row, size_t column)
{
    return of->numbers[row * of->row_step + column * of->column_step];
}

static int64_t dot(const known_matrix *a, const known_matrix *scales, size_t row, const known_matrix *b, size_t column,
                   size_t depth)
{
    int64_t sum = 0;
    for (size_t i = 0; i < depth; i++)
        sum +=
            element(a, row, i) * element(b, column, i) * (scales->numbers ? element(scales, row, i >> GROUP_BITS) : 1);
    return sum;
}

/* The product has the types, the directions and the plan of the caller's. */
void prove_gemm(proof *trial, const void *options)
{
    (void)options;
    const gemm_planned *like = trial->hints.plan;
    const gemm_method method = like->plan.method;
    const bool is_aligned =
        method == GEMM_WARPS || method == GEMM_HOPPER || (method == GEMM_WEIGHTS && like->plan.tile.k > 1);
    gemm_product product = *like->product;
    product.m = method == GEMM_DIRECT && product.n > 1 ? SHORT_SIDE : LONG_SIDE;
    product.n = product.n == 1 ? 1 : method == GEMM_HOPPER ? WIDEST_SIDE : product.m;
    product.k = product.k == 0 ? 0 : trial->hints.span;
    product.batches = 1;
    product.alpha = ALPHA;
    product.beta = BETA;
    const known_matrix a = make_factor(trial, &product.a, product.m, product.k,
                                       is_aligned || gemm_loads_vectors(like->product, &like->product->a), 0);
    const known_matrix b = make_factor(trial, &product.b, product.n, product.k,
                                       is_aligned || gemm_loads_vectors(like->product, &like->product->b), 1);
    const known_matrix c = make(trial, &product.c, product.c_type,
                                (matrix_layout){product.m, product.n, product.n, 1, 0}, OPERAND_UPDATE, 2);
    known_matrix scales = {0};
    if (product.scales.type != FERRY_UNTYPED) {
        const size_t groups = divide_up(product.k, 1U << GROUP_BITS);
        product.scales.group_bits = GROUP_BITS;
        scales = make(trial, &product.scales.array, product.scales.type,
                      (matrix_layout){product.m, groups, groups, 1, 0}, OPERAND_READ, 3);
    }
    const known_array expected = proof_array(trial, product.c_type, product.m * product.n);
    for (size_t i = 0; i < expected.count && job_ok(&trial->work); i++) {
        const size_t row = i / product.n;
        const size_t column = i % product.n;
        known_set(&expected, i,
                  known_of(ALPHA * dot(&a, &scales, row, &b, column, product.k) + BETA * element(&c, row, column)));
    }
    proof_call(trial, &product);
    proof_expect(trial, "element", product.c.span.given, &expected, 0);
}
