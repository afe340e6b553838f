/* Products of halves, bfloat16s and complex numbers, and those on matrix units. */
#include "support/products.h"

#include "base/numbers.h"

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void tune(size_t units, size_t choice, size_t splits)
{
    char settings[96];
    (void)snprintf(settings, sizeof settings, "gemm.units=%zu,gemm.choice=%zu,gemm.splits=%zu", units, choice, splits);
    assert_ok(ferry_set_tuning(device, settings));
}

static int restore_tuning(void **state)
{
    (void)state;
    return ferry_set_tuning(device, NULL) != FERRY_OK;
}

/* Bits 0 and 1 are the transposes, bit 2 is the type, and bit 3 gives a result of floats. */
static product_case narrow_form(size_t form)
{
    return (product_case){.type = form & 4 ? FERRY_BF16 : FERRY_F16,
                          .c_type = form & 8 ? FERRY_F32 : FERRY_UNTYPED,
                          .transpose_a = form & 1,
                          .transpose_b = form & 2};
}

TEST(narrow_products_match_round_the_edges_of_tiles)
{
    FOR_EACH_FAMILY (family) {
        for (size_t form = 0; has_own_kernels(family) && form < 16; form++) {
            if (!testing_all() && form != 0 && form != 15)
                continue;
            tune(0, family != FERRY_FAMILY_CPU && !testing_all() ? 4 : 0, form == 15 ? 3 : 0);
            check_product_edges(narrow_form(form), form % 3 == 0 && form != 15 ? 4 : 1);
        }
    }
}

TEST(narrow_vectors_and_tiny_matrices_match)
{
    static const size_t shapes[][4] = {{1, 1, 1, 1},    {1, 1, 9000, 1}, {1, 264, 72, 2}, {255, 1, 264, 3},
                                       {8, 1, 9000, 1}, {1, 8, 9000, 1}, {4, 4, 8, 301},  {8, 8, 4104, 2}};
    FOR_EACH_FAMILY (family) {
        for (size_t i = 0; has_own_kernels(family) && i < (testing_all() ? 32 : 1) * COUNT_OF(shapes); i++) {
            const size_t *shape = shapes[i % COUNT_OF(shapes)];
            product_case given = narrow_form(i / COUNT_OF(shapes));
            given.m = shape[0];
            given.n = shape[1];
            given.k = shape[2];
            given.batches = shape[3];
            given.scales = i % 3 == 0;
            given.gap = given.offset = i / COUNT_OF(shapes) / 16;
            check_product_at(FERRY_HERE, given);
        }
    }
}

/* A sum in halves would stay at 2048, and so would one that is rounded after each slice of k. */
TEST(narrow_sums_are_made_in_floats_and_rounded_once)
{
    enum {
        SIDE = 32,
        DEPTH = 4096,
        EVERY = 512
    };
    static ferry_f16 a[SIDE * DEPTH];
    static ferry_f16 b[DEPTH * SIDE];
    ferry_f16 c[SIDE * SIDE];
    for (size_t i = 0; i < COUNT_OF(a); i++) {
        a[i] = ferry_to_f16(i % DEPTH == 0 ? 2048 : i % EVERY == 1 ? 0.5 : 0);
        b[i] = ferry_to_f16(1);
    }
    FOR_EACH_FAMILY (family) {
        if (!has_own_kernels(family))
            continue;
        tune(0, ferry_device_describe(device)->kind < FERRY_CPU || testing_all() ? 0 : 4, 1);
        assert_ok(ferry_matmul(stream, FERRY_F16, c, a, b, SIDE, SIDE, DEPTH));
        assert_ok(ferry_wait(stream));
        for (size_t i = 0; i < COUNT_OF(c); i++)
            assert_true(ferry_from_f16(c[i]) == 2048 + 0.5f * DEPTH / EVERY);
    }
}

TEST(narrow_results_round_to_even_and_overflow_to_infinity)
{
    static const double before[] = {3, 5, 65504, -0x1p-24, INFINITY, NAN, 0x1.fep127};
    static const double factors[] = {1 + 0x1p-11, 1 + 3 * 0x1p-11, 1 + 0x1p-8, 1.5};
    const ferry_type type = testing_all() ? FERRY_BF16 : FERRY_F16;
    FOR_EACH_FAMILY (family) {
        for (size_t i = 0; has_own_kernels(family) && i < COUNT_OF(factors) * COUNT_OF(before); i++) {
            const double factor = factors[i % COUNT_OF(factors)];
            uint16_t c;
            uint16_t expected;
            number_set(&c, type, 0, before[i / COUNT_OF(factors)]);
            number_set(&expected, type, 0, (float)(factor * creal(number_get(&c, type, 0))));
            assert_ok(ferry_gemm(stream, 0, factor, .type = type, .c = &c, .m = 1, .n = 1));
            assert_ok(ferry_wait(stream));
            assert_true(c == expected ||
                        (isnan(before[i / COUNT_OF(factors)]) && isnan(creal(number_get(&c, type, 0)))));
        }
    }
}

static bool has_tile(size_t units, ferry_type type, size_t choice)
{
    static const double a[64];
    double c[64];
    tune(units, choice, 1);
    (void)ferry_gemm(stream, 1, 0, .type = type, .c = c, .a = a, .b = a, .m = 8, .n = 8, .k = 8);
    const ferry_status status = ferry_wait(stream);
    if (status != FERRY_OK)
        assert_error(status, FERRY_ERR_INVALID, "gemm.choice", "tiles");
    return status == FERRY_OK;
}

/* Each tile gets one form in turn, or with FERRY_TEST_ALL=1 four. The long product takes blocks round their ring. */
static void check_tiles(size_t units, ferry_type type)
{
    size_t choice = 1;
    for (; has_tile(units, type, choice); choice++) {
        for (size_t turn = 0; turn < (testing_all() ? 4 : 1); turn++) {
            product_case base = narrow_form(5 * (choice + turn));
            if (type == FERRY_F64)
                base = (product_case){.type = type, .transpose_a = base.transpose_a, .transpose_b = base.transpose_b};
            tune(units, choice, 1 + choice % 2);
            check_product_edges(base, 8);
            check_product_edges(base, 1);
            base.m = base.n = 24;
            base.k = 840;
            base.batches = 300;
            base.shares_a = true;
            check_product_at(FERRY_HERE, base);
        }
    }
    assert_true(choice > 1);
}

TEST(every_tile_on_matrix_units_matches)
{
    const ferry_device_info *info = ferry_device_describe(device);
    if (!info->has_half_matrix_units || ferry_get_family(device) != FERRY_FAMILY_FAST)
        skip();
    check_tiles(2, FERRY_F16);
    if (info->extended_local_bytes > 0) {
        check_tiles(3, FERRY_F16);
        check_tiles(3, FERRY_F64);
    }
}

TEST(complex_products_match_in_every_form)
{
    static const size_t shapes[][3] = {{5, 7, 9}, {1, 6, 20}, {6, 1, 20}, {3, 2, 0}, {1, 1, 3}, {70, 33, 129}};
    const size_t types = testing_all() && ferry_device_describe(device)->has_f64 ? 2 : 1;
    FOR_EACH_FAMILY (family) {
        const bool is_wanted =
            family == FERRY_FAMILY_CPU || testing_all() || ferry_device_describe(device)->kind < FERRY_CPU;
        for (size_t i = 0; is_wanted && i < types * 16 * COUNT_OF(shapes); i++) {
            const size_t form = i / COUNT_OF(shapes);
            const size_t *shape = shapes[i % COUNT_OF(shapes)];
            check_product(.type = form & 16 ? FERRY_COMPLEX_F64 : FERRY_COMPLEX_F32, .m = shape[0], .n = shape[1],
                          .k = shape[2], .batches = 1 + i % 5 % 2, .transpose_a = form & 1, .transpose_b = form & 2,
                          .conjugate_a = form & 4, .conjugate_b = form & 8, .column_major = i % 7 < 3,
                          .scales = form % 3 > 0, .turns = form % 3 > 1, .gap = i % 5 / 3, .offset = i % 2,
                          .shares_a = i % 11 == 0, .on_host = i % 13 < 4);
        }
    }
}

/* The odd pitch takes a copy on matrix units, and the complex product and the narrow sum take scratch memory anywhere.
 */
TEST(products_are_replayed_from_a_graph)
{
    enum {
        SIDE = 65
    };
    static ferry_f16 ones[SIDE * SIDE];
    static ferry_f16 c[SIDE * SIDE];
    for (size_t i = 0; i < COUNT_OF(ones); i++)
        ones[i] = ferry_to_f16(1);
    static ferry_complex_f32 z[3] = {{1, 2}, {3, -1}, {0, 0}};
    static ferry_f16 first_two;
    assert_ok(ferry_graph_begin(stream));
    assert_ok(
        ferry_gemm(stream, 1, 1, .type = FERRY_F16, .c = c, .a = ones, .b = ones, .m = SIDE, .n = SIDE, .k = SIDE));
    assert_ok(ferry_sum(stream, FERRY_F16, &first_two, c, 2));
    assert_ok(ferry_gemm(stream, 1, 0, .type = FERRY_COMPLEX_F32, .c = z + 2, .a = z, .b = z + 1, .m = 1, .n = 1,
                         .k = 1, .beta_im = 2));
    ferry_graph *graph = ferry_graph_end(stream);
    assert_ok(ferry_replay(stream, graph, 3));
    assert_ok(ferry_wait(stream));
    ferry_graph_release(graph);
    for (size_t i = 0; i < COUNT_OF(c); i++)
        assert_true(ferry_from_f16(c[i]) == 3 * SIDE);
    assert_true(ferry_from_f16(first_two) == 6 * SIDE);
    assert_true(number_get(z, FERRY_COMPLEX_F32, 2) == (5 + 5 * I) * (1 + 2 * I - 4));
}

TEST(mistaken_types_are_refused_by_name)
{
    ferry_f16 halves[16] = {0};
    float floats[4] = {0};
#define PRODUCT .c = floats, .a = halves, .b = halves, .m = 2, .n = 2, .k = 1
    assert_refused(stream, ferry_gemm(stream, 1, 0, PRODUCT, .type = FERRY_F16, .c_type = FERRY_BF16),
                   FERRY_ERR_INVALID, "c_type is bfloat16", "FERRY_F16 or FERRY_F32");
    assert_refused(stream, ferry_gemm(stream, 1, 0, PRODUCT, .type = FERRY_F32, .c_type = FERRY_F16), FERRY_ERR_INVALID,
                   "c_type is half", "gives FERRY_F32.");
    assert_refused(stream, ferry_gemm(stream, 1, 0, PRODUCT, .type = FERRY_F16, .beta_im = 1), FERRY_ERR_INVALID,
                   "beta_im", "real");
    assert_refused(stream, ferry_matmul(stream, FERRY_F16, floats, halves, halves, 2, 2, 1), FERRY_ERR_INVALID,
                   "'c' points to float");
    assert_refused(stream, ferry_matmul(stream, FERRY_BF16, halves + 8, halves, halves, 2, 2, 1), FERRY_ERR_INVALID,
                   "'c' points to half");
    /* Two floats reach as far as four halves. */
    assert_refused(stream,
                   ferry_gemm(stream, 1, 0, .type = FERRY_F16, .c_type = FERRY_F32, .c = floats, .a = halves,
                              .b = (char *)floats + 6, .m = 2, .n = 1, .k = 1),
                   FERRY_ERR_INVALID, "'c' and 'b' overlap");
    tune(2, 0, 0);
    FOR_EACH_FAMILY (family) {
        if (family != FERRY_FAMILY_CPU)
            assert_refused(stream, ferry_gemm(stream, 1, 0, PRODUCT, .type = FERRY_F32), FERRY_ERR_UNSUPPORTED,
                           "gemm.units");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(narrow_products_match_round_the_edges_of_tiles, restore_tuning),
        cmocka_unit_test(narrow_vectors_and_tiny_matrices_match),
        cmocka_unit_test_teardown(narrow_sums_are_made_in_floats_and_rounded_once, restore_tuning),
        cmocka_unit_test(narrow_results_round_to_even_and_overflow_to_infinity),
        cmocka_unit_test_teardown(every_tile_on_matrix_units_matches, restore_tuning),
        cmocka_unit_test(complex_products_match_in_every_form),
        cmocka_unit_test(products_are_replayed_from_a_graph),
        cmocka_unit_test_teardown(mistaken_types_are_refused_by_name, restore_tuning),
    };
    return RUN_DEVICE_TESTS(tests);
}
