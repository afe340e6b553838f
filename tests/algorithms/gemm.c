/* What ferry_gemm promises, whichever kernel runs. */
#include "support/gate.h"
#include "support/products.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

TEST(matmul_is_a_macro_and_a_function)
{
    const float a[] = {1, 2, 3, 4, 5, 6};
    const float b[] = {7, 8, 9, 10, 11, 12};
    const float expected[] = {58, 64, 139, 154};
    float by_macro[4];
    float by_function[4];
    assert_ok(ferry_matmul(stream, FERRY_F32, by_macro, a, b, 2, 2, 3));
    assert_ok((ferry_matmul)(stream, FERRY_F32, by_function, a, b, 2, 2, 3));
    assert_ok(ferry_wait(stream));
    assert_memory_equal(by_macro, expected, sizeof expected);
    assert_memory_equal(by_function, expected, sizeof expected);
}

TEST(both_layouts_match_with_every_transpose)
{
    for (size_t form = 0; form < 16; form++)
        check_product(.m = 19, .n = 37, .k = 23, .transpose_a = form & 1, .transpose_b = form & 2,
                      .column_major = form & 4, .gap = form & 8 ? 4 : 0, .scales = form % 3 == 0, .batches = 2);
}

static void check_memory_kinds(void)
{
    for (ferry_memory_kind kind = FERRY_MEM_HOST; kind <= FERRY_MEM_MANAGED; kind++) {
        void *probe = kind == FERRY_MEM_HOST ? NULL : ferry_alloc(device, kind, 1);
        if (kind >= FERRY_MEM_MAPPED && !probe) /* not every driver has these */
            continue;
        assert_ok(ferry_free(probe));
        /* No gaps, gaps that travel with an input, and gaps that do not. */
        for (size_t i = 0; i < 6; i++)
            check_product(.m = 21, .n = 17, .k = 13, .batches = 1 + i % 3, .gap = i / 2 * (i / 2) * 11, .offset = 3,
                          .scales = i % 2, .shares_a = i == 2, .on_host = kind == FERRY_MEM_HOST, .kind = kind);
    }
}

/* Runs `check` again on a device that ships host arrays. */
static void also_on_discrete_device(void (*check)(void))
{
    check();
    ferry_device *const usual = device;
    device = ferry_open_with(.discrete = true);
    stream = ferry_default_stream(device);
    check();
    assert_ok(ferry_close(device));
    device = usual;
    stream = ferry_default_stream(device);
}

TEST(every_kind_of_memory_matches)
{
    also_on_discrete_device(check_memory_kinds);
}

/* Each task writes every second pair of columns, and must not put back what it saw of the other's. */
static void check_streams_side_by_side(void)
{
    enum {
        ROWS = 20000
    };
    static float c[ROWS][4];
    static float a[ROWS][2];
    const float b[] = {1, 0, 0, 1};
    for (int i = 0; i < ROWS; i++) {
        a[i][0] = a[i][1] = (float)i;
        c[i][0] = c[i][1] = c[i][2] = c[i][3] = 1;
    }
    ferry_stream *other = ferry_stream_create(device);
    for (size_t i = 0; i < 16; i++)
        assert_ok(ferry_gemm(i % 2 ? other : stream, 1, 1, .type = FERRY_F32, .c = &c[0][i % 2 * 2], .a = a, .b = b,
                             .m = ROWS, .n = 2, .k = 2, .ldc = 4));
    assert_ok(ferry_device_wait(device));
    ferry_stream_release(other);
    for (int i = 0; i < 4 * ROWS; i++)
        assert_true(c[i / 4][i % 4] == 1 + 8 * a[i / 4][0]);
}

TEST(the_gaps_of_a_host_output_may_be_in_other_use)
{
    also_on_discrete_device(check_streams_side_by_side);
}

/* Row i holds row i of each matrix of the batch, as the heads of an attention layer do. */
static void check_interleaved_batch(void)
{
    float c[2][3][3] = {0};
    float a[2][3][10] = {0};
    const float b[] = {2, 0, 0, 3};
    for (int i = 0; i < 12; i++)
        a[i / 6][i / 2 % 3][i % 2] = (float)i;
    assert_ok(ferry_gemm_batch(stream, 3, 1, 0, .type = FERRY_F32, .c = c, .a = a, .b = b, .m = 2, .n = 2, .k = 2,
                               .lda = 30, .stride_a = 10, .ldc = 9, .stride_c = 3));
    assert_ok(ferry_wait(stream));
    for (int i = 0; i < 6; i++) {
        const float expected[] = {(float)(4 * i), (float)(6 * i + 3), 0};
        assert_memory_equal(c[i / 3][i % 3], expected, sizeof expected);
    }
}

TEST(the_matrices_of_a_batch_may_interleave)
{
    also_on_discrete_device(check_interleaved_batch);
}

TEST(without_a_product_c_is_only_scaled)
{
    FOR_EACH_FAMILY (family) {
        if (!has_own_kernels(family))
            continue;
        float c[] = {1, 2, NAN, 3, 4, NAN};
        const float poison[] = {NAN, NAN, NAN, NAN};
        assert_ok(ferry_gemm(stream, 0, 2, .type = FERRY_F32, .c = c, .a = poison, .m = 2, .n = 2, .k = 2, .ldc = 3));
        assert_ok(ferry_gemm(stream, INFINITY, 3, .type = FERRY_F32, .c = c, .m = 1, .n = 2));
        assert_ok(ferry_gemm(stream, 1, 1, .type = FERRY_F32, .c = c, .m = 2, .n = 2));
        assert_ok(ferry_matmul(stream, FERRY_F32, c + 5, NULL, NULL, 1, 1, 0));
        assert_ok(ferry_wait(stream));
        assert_true(c[0] == 6 && c[1] == 12 && isnan(c[2]) && c[3] == 6 && c[4] == 8 && c[5] == 0);
    }
}

TEST(an_empty_product_does_nothing)
{
    assert_ok(ferry_matmul(stream, FERRY_F32, NULL, NULL, NULL, 0, 5, 5));
    assert_ok(ferry_matmul(stream, FERRY_F32, NULL, NULL, NULL, 5, 0, 5));
    assert_ok(ferry_gemm_batch(stream, 0, 1, 0, .type = FERRY_F32, .m = 5, .n = 5, .k = 5));
    assert_ok(ferry_wait(stream));
}

TEST(an_infinity_stays_in_its_own_row)
{
    enum {
        SIDE = 13
    };
    float a[SIDE * SIDE];
    float b[SIDE * SIDE];
    float c[SIDE * SIDE];
    for (size_t i = 0; i < COUNT_OF(a); i++)
        a[i] = b[i] = 1;
    a[SIDE * SIDE - 1] = INFINITY;
    assert_ok(ferry_matmul(stream, FERRY_F32, c, a, b, SIDE, SIDE, SIDE));
    assert_ok(ferry_wait(stream));
    for (size_t i = 0; i < COUNT_OF(c); i++)
        assert_true(c[i] == (i / SIDE == SIDE - 1 ? INFINITY : SIDE));
}

TEST(a_product_is_queued_without_waiting)
{
    float a[] = {0, 0, 0, 0};
    float c[6] = {0};
    gate barrier = {0};
    gate_hold(&barrier, stream);
    assert_ok(ferry_gemm(stream, 1, 0, .type = FERRY_F32, .c = c, .a = a, .b = a, .m = 2, .n = 2, .k = 2, .ldc = 3));
    a[3] = 5;
    gate_open(&barrier);
    assert_ok(ferry_wait(stream));
    assert_true(c[4] == 25);
}

/* The step of an LU factorisation. */
TEST(blocks_of_one_matrix_are_no_overlap)
{
    const float before[] = {9, 1, 2, 3, 10, 20, 4, 30, 40};
    const float after[] = {9, 1, 2, 3, 7, 14, 4, 26, 32};
    float *x = on_device(before, sizeof before);
    float found[9];
    assert_ok(ferry_gemm(stream, -1, 1, .type = FERRY_F32, .c = x + 4, .a = x + 3, .b = x + 1, .m = 2, .n = 2, .k = 1,
                         .lda = 3, .ldb = 3, .ldc = 3));
    assert_ok(ferry_copy_wait(stream, found, x, sizeof found));
    assert_memory_equal(found, after, sizeof after);
    assert_ok(ferry_free(x));
}

/* Counts the owners of each element. Returns whether one has two. */
static bool claim(unsigned char *owners, size_t start, size_t rows, size_t columns, size_t pitch, size_t batches,
                  size_t stride, bool marks)
{
    bool clashes = false;
    for (size_t i = 0; i < batches * rows * columns; i++) {
        unsigned char *owner = &owners[start + i / columns / rows * stride + i / columns % rows * pitch + i % columns];
        clashes |= *owner != 0;
        *owner |= marks;
    }
    return clashes;
}

TEST(exactly_the_layouts_that_share_an_element_are_refused)
{
    float *memory = ferry_alloc(device, FERRY_MEM_DEVICE, 512 * sizeof *memory);
    assert_ok(ferry_fill(stream, memory, &(float){0}, sizeof(float), 512));
    uint64_t seed = 3;
    size_t refused = 0;
    for (int round = 0; round < 20000; round++) {
        size_t r[10];
        for (size_t i = 0; i < COUNT_OF(r); i++)
            r[i] = next_random(&seed) % (i < 4 ? 3 : 14);
        const size_t m = 1 + r[0];
        const size_t n = 1 + r[1];
        const size_t k = 1 + r[2];
        const size_t count = 1 + r[3];
        const size_t ldc = n + r[4];
        const size_t lda = round % 2 && ldc >= k ? ldc : k + r[5];
        const size_t stride_c = 2 * r[6];
        const size_t stride_a = round % 3 ? r[7] : stride_c;
        unsigned char owners[256] = {0};
        const bool overlaps = claim(owners, r[8], m, n, ldc, count, stride_c, true) ||
                              claim(owners, r[9], m, k, lda, count, stride_a, false);
        const ferry_status status = ferry_gemm_batch(
            stream, count, 1, 0, .type = FERRY_F32, .c = memory + r[8], .a = memory + r[9], .b = memory + 256, .m = m,
            .n = n, .k = k, .lda = lda, .ldc = ldc, .stride_a = stride_a, .stride_c = stride_c);
        refused += overlaps;
        if (overlaps)
            assert_refused(stream, status, FERRY_ERR_INVALID, "'c'", "overlap");
        else
            assert_ok(status);
    }
    assert_in_range(refused, 2000, 18000);
    assert_ok(ferry_wait(stream));
    assert_ok(ferry_free(memory));
}

#define assert_invalid(call, ...) assert_refused(stream, call, FERRY_ERR_INVALID, __VA_ARGS__)

TEST(mistakes_are_refused_by_name_and_change_nothing)
{
    float c[6] = {7};
    float a[6] = {0};
    float *small = ferry_alloc(device, FERRY_MEM_DEVICE, 5 * sizeof *small);
#define PRODUCT .type = FERRY_F32, .c = c, .a = a, .b = a, .m = 2, .n = 2, .k = 3
    assert_invalid(ferry_matmul(stream, FERRY_I32, NULL, NULL, NULL, 2, 2, 3), "gemm.c:", "ferry_matmul", "int",
                   "FERRY_F32");
    assert_invalid(ferry_gemm(stream, 1, 0, .c = c), "type is not set");
    assert_invalid(ferry_gemm(stream, 1, 0, PRODUCT, .lda = 2), "lda is 2", "'a' has 3");
    assert_invalid(ferry_gemm(stream, 1, 0, PRODUCT, .layout = FERRY_COLUMN_MAJOR, .ldb = 2), "ldb is 2", "'b' has 3");
    assert_invalid(ferry_gemm(stream, 1, 0, PRODUCT, .layout = (ferry_layout)101), "layout is 101");
    assert_invalid(ferry_gemm(stream, 1, 0, PRODUCT, .ldc = SIZE_MAX), "'c'", "no memory is that large");
    assert_invalid(ferry_gemm(stream, 1, 0, PRODUCT, .lda = (size_t)-3), "lda is -3", "cannot be negative");
    assert_invalid(ferry_gemm(stream, 1e300, 0, PRODUCT), "alpha", "FERRY_F32");
    assert_invalid(ferry_gemm_batch(stream, 2, 1, 0, PRODUCT), "ferry_gemm_batch", "stride_c is 0", "at 4");
    assert_invalid(ferry_matmul(stream, FERRY_F32, c, a, NULL, 2, 2, 3), "'b' is NULL");
    assert_invalid(ferry_matmul(stream, FERRY_F32, c, small, a, 2, 2, 3), "'a' needs 6", "ends after 5");
    assert_invalid(ferry_matmul(stream, FERRY_F32, c, a, c, 2, 2, 2), "'c' and 'b' overlap");
    assert_int_not_equal(ferry_matmul(NULL, FERRY_F32, c, a, a, 2, 2, 3), FERRY_OK);
    assert_true(c[0] == 7);
    assert_ok(ferry_free(small));
}

TEST(doubles_work_or_are_refused_as_unsupported)
{
    double c = 0;
    const double a = 3;
    const ferry_status status = ferry_matmul(stream, FERRY_F64, &c, &a, &a, 1, 1, 1);
    if (!ferry_device_describe(device)->has_f64) {
        assert_refused(stream, status, FERRY_ERR_UNSUPPORTED, "no double precision");
        return;
    }
    assert_ok(ferry_wait(stream));
    assert_true(c == 9);
}

TEST(a_tuned_tile_that_cannot_work_is_refused)
{
    float c[4];
    const float a[4] = {0};
    assert_ok(ferry_set_family(device, FERRY_FAMILY_PORTABLE));
    assert_ok(ferry_set_tuning(device, "gemm.tile_m=48"));
    assert_invalid(ferry_matmul(stream, FERRY_F32, c, a, a, 2, 2, 2), "tiles of 48 x", "powers of two");
    assert_ok(ferry_set_tuning(device, NULL));
    assert_ok(ferry_set_family(device, FERRY_FAMILY_AUTO));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matmul_is_a_macro_and_a_function),
        cmocka_unit_test(both_layouts_match_with_every_transpose),
        cmocka_unit_test(every_kind_of_memory_matches),
        cmocka_unit_test(the_gaps_of_a_host_output_may_be_in_other_use),
        cmocka_unit_test(the_matrices_of_a_batch_may_interleave),
        cmocka_unit_test(an_empty_product_does_nothing),
        cmocka_unit_test(an_infinity_stays_in_its_own_row),
        cmocka_unit_test(a_product_is_queued_without_waiting),
        cmocka_unit_test(blocks_of_one_matrix_are_no_overlap),
        cmocka_unit_test(exactly_the_layouts_that_share_an_element_are_refused),
        cmocka_unit_test(mistakes_are_refused_by_name_and_change_nothing),
        cmocka_unit_test(doubles_work_or_are_refused_as_unsupported),
        cmocka_unit_test(without_a_product_c_is_only_scaled),
        cmocka_unit_test(a_tuned_tile_that_cannot_work_is_refused),
    };
    return RUN_DEVICE_TESTS(tests);
}
