#include "algorithms/gemm_launch.h"
#include "algorithms/self_tests/self_tests.h"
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

static known_matrix make(self_test *test, matrix *array, ferry_type type, matrix_layout layout, operand_use use,
                         uint64_t seed)
{
    const size_t count = larger(1, layout.rows * layout.pitch);
    const reference_array numbers = self_test_array(test, FERRY_I8, count);
    const reference_array elements = self_test_array(test, type, count);
    for (size_t i = 0; i < count; i++) {
        const reference_number number = reference_of((int64_t)(reference_noise(seed << 30 | i) % 7) - 3);
        reference_set(&numbers, i, number);
        reference_set(&elements, i, number);
    }
    *array = matrix_check(&test->work, (matrix_names){"matrix", "pitch", "step"}, self_test_upload(test, &elements),
                          type, layout, use);
    return (known_matrix){layout.pitch, 1, numbers.elements};
}

/* Its rows are the places of the edge. An odd pitch keeps the program from loading whole vectors. */
static known_matrix make_factor(self_test *test, gemm_factor *factor, size_t edge, size_t depth, bool is_aligned,
                                uint64_t seed)
{
    const size_t columns = factor->along_depth ? depth : edge;
    const size_t pitch = columns + !is_aligned;
    const matrix_layout layout = {factor->along_depth ? edge : depth, columns, pitch, 1, 0};
    const known_matrix made = make(test, &factor->array, factor->type, layout, OPERAND_READ, seed);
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
void self_test_of_gemm(self_test *test, const void *options)
{
    (void)options;
    const gemm_planned *like = test->hints.plan;
    const gemm_method method = like->plan.method;
    const bool is_aligned =
        method == GEMM_WARPS || method == GEMM_HOPPER || (method == GEMM_WEIGHTS && like->plan.tile.k > 1);
    gemm_product product = *like->product;
    product.m = method == GEMM_DIRECT && product.n > 1 ? SHORT_SIDE : LONG_SIDE;
    product.n = product.n == 1 ? 1 : method == GEMM_HOPPER ? WIDEST_SIDE : product.m;
    product.k = product.k == 0 ? 0 : test->hints.span;
    product.batches = 1;
    product.alpha = ALPHA;
    product.beta = BETA;
    const known_matrix a = make_factor(test, &product.a, product.m, product.k,
                                       is_aligned || gemm_loads_vectors(like->product, &like->product->a), 0);
    const known_matrix b = make_factor(test, &product.b, product.n, product.k,
                                       is_aligned || gemm_loads_vectors(like->product, &like->product->b), 1);
    const known_matrix c = make(test, &product.c, product.c_type,
                                (matrix_layout){product.m, product.n, product.n, 1, 0}, OPERAND_UPDATE, 2);
    known_matrix scales = {0};
    if (product.scales.type != FERRY_UNTYPED) {
        const size_t groups = divide_up(product.k, 1U << GROUP_BITS);
        product.scales.group_bits = GROUP_BITS;
        scales = make(test, &product.scales.array, product.scales.type,
                      (matrix_layout){product.m, groups, groups, 1, 0}, OPERAND_READ, 3);
    }
    const reference_array expected = self_test_array(test, product.c_type, product.m * product.n);
    for (size_t i = 0; i < expected.count && job_ok(&test->work); i++) {
        const size_t row = i / product.n;
        const size_t column = i % product.n;
        reference_set(
            &expected, i,
            reference_of(ALPHA * dot(&a, &scales, row, &b, column, product.k) + BETA * element(&c, row, column)));
    }
    self_test_call(test, &product);
    self_test_expect(test, "element", product.c.span.given, &expected, 0);
}
