/* Every kernel of the matrix product against plain C. A tiled variant costs a CPU driver seconds to compile, so the
 * short run keeps to a few, and runs many sizes through each. */
#include "support/products.h"

#include "base/numbers.h"

#include <stdio.h>
#include <stdlib.h>

static size_t count_types(void)
{
    return testing_all() && ferry_device_describe(device)->has_f64 ? 2 : 1;
}

static const ferry_type types[] = {FERRY_F32, FERRY_F64};

static void tune(size_t choice, size_t splits)
{
    char settings[64];
    (void)snprintf(settings, sizeof settings, "gemm.choice=%zu,gemm.splits=%zu", choice, splits);
    assert_ok(ferry_set_tuning(device, settings));
}

static int restore_tuning(void **state)
{
    (void)state;
    return ferry_set_tuning(device, NULL) != FERRY_OK;
}

/* The refusal of a choice past the end of the table says that there are no more. */
static bool has_choice(ferry_type type, size_t choice)
{
    double c[4] = {0};
    tune(choice, 0);
    (void)ferry_gemm(stream, 0, 0, .type = type, .c = c, .m = 2, .n = 2);
    const ferry_status status = ferry_wait(stream);
    if (status != FERRY_OK)
        assert_error(status, FERRY_ERR_INVALID, "gemm.choice", "tiles");
    return status == FERRY_OK;
}

/* Bits 0 and 1 are the transposes, and bit 2 is alignment. */
static void check_form(ferry_type type, size_t choice, size_t form)
{
    const product_case base = {.type = type, .transpose_a = form & 1, .transpose_b = form & 2};
    tune(choice, 1);
    check_product_edges(base, form & 4 ? 4 : 1);
    tune(choice, 3);
    check_product_edges(base, form & 4 ? 4 : 1);
}

TEST(every_gpu_tile_matches_round_its_edges)
{
    const bool compiles_fast = ferry_device_describe(device)->kind < FERRY_CPU;
    FOR_EACH_FAMILY (family) {
        if (family == FERRY_FAMILY_CPU || !has_own_kernels(family))
            continue;
        if (!testing_all()) {
            check_form(FERRY_F32, 1, 4);
            check_form(FERRY_F32, 1, 3);
            continue;
        }
        for (size_t t = 0; t < count_types(); t++) {
            for (size_t choice = 1; has_choice(types[t], choice); choice++) {
                /* Either pair of forms has A and B each in both directions, one aligned and one not. */
                for (size_t form = 0; form < 8; form++) {
                    const size_t pair = choice % 4;
                    if (form == pair || form == 7 - pair || (choice == 1 && (t == 0 || compiles_fast)))
                        check_form(types[t], choice, form);
                }
            }
        }
    }
}

static void check_transposes(product_case base)
{
    for (size_t form = 0; form < 4; form++) {
        base.transpose_a = form & 1;
        base.transpose_b = form & 2;
        check_product_at(FERRY_HERE, base);
    }
}

TEST(the_cpu_kernel_matches_round_its_blocks)
{
    FOR_EACH_FAMILY (family) {
        for (size_t t = 0; family == FERRY_FAMILY_CPU && t < 1U + ferry_device_describe(device)->has_f64; t++) {
            for (size_t form = 0; form < 4; form++)
                check_product_edges((product_case){.type = types[t], .transpose_a = form & 1, .transpose_b = form & 2},
                                    1);
            for (size_t i = 0; i < 3; i++) {
                check_transposes((product_case){.type = types[t], .m = 11 + i, .n = 511 + i, .k = 257 - i});
                check_transposes((product_case){.type = types[t], .m = 47 + i, .n = 33, .k = 511 + i, .scales = true});
                check_transposes((product_case){.type = types[t], .m = 1023 + i, .n = 35, .k = 37, .gap = 1});
            }
            check_transposes((product_case){.type = types[t], .m = 20, .n = 9, .k = 9001, .scales = true});
        }
    }
}

TEST(vectors_and_tiny_matrices_match)
{
    static const size_t shapes[][4] = {
        {1, 1, 1, 1},     {1, 1, 70001, 1}, {1, 300, 1, 2},   {300, 1, 1, 2},   {1, 257, 255, 1},
        {255, 1, 257, 3}, {2049, 1, 67, 1}, {1, 33, 2049, 2}, {3, 1, 40001, 1}, {1, 5, 40001, 1},
        {4, 4, 4, 301},   {3, 7, 2, 50},    {8, 8, 4099, 2},  {2, 2, 50001, 1},
    };
    FOR_EACH_FAMILY (family) {
        for (size_t i = 0; has_own_kernels(family) && i < count_types() * 2 * COUNT_OF(shapes); i++) {
            const size_t *shape = shapes[i / 2 % COUNT_OF(shapes)];
            check_transposes((product_case){.type = types[i / 2 / COUNT_OF(shapes)],
                                            .m = shape[0],
                                            .n = shape[1],
                                            .k = shape[2],
                                            .batches = shape[3],
                                            .column_major = i % 3 == 0,
                                            .scales = i % 2,
                                            .gap = i % 2 * 3,
                                            .offset = i % 4});
        }
    }
}

TEST(planned_shapes_match)
{
    static const size_t shapes[][3] = {{513, 383, 129}, {3001, 7, 65}, {5, 3001, 65}, {33, 35, 20001}};
    FOR_EACH_FAMILY (family) {
        const bool is_wanted = family == FERRY_FAMILY_CPU || (testing_all() && has_own_kernels(family));
        for (size_t i = 0; is_wanted && i < COUNT_OF(shapes); i++)
            check_product(.m = shapes[i][0], .n = shapes[i][1], .k = shapes[i][2], .scales = true, .offset = 1);
    }
}

/* 1 + 2^-20 is lost by any format shorter than float, and 1 + 2^-45 by any shorter than double. */
TEST(no_precision_is_dropped)
{
    enum {
        SIDE = 64
    };
    static float a[SIDE * SIDE];
    static float b[SIDE * SIDE];
    static float c[SIDE * SIDE];
    static double a64[SIDE * SIDE];
    static double b64[SIDE * SIDE];
    static double c64[SIDE * SIDE];
    for (size_t i = 0; i < COUNT_OF(a); i++) {
        a[i] = 1 + (float)i * 0x1p-20f;
        a64[i] = 1 + (double)i * 0x1p-45;
        b64[i] = b[i] = i / SIDE == i % SIDE ? 1 : 0;
    }
    tune(1, 0);
    FOR_EACH_FAMILY (family) {
        if (!has_own_kernels(family))
            continue;
        float *x = on_device(a, sizeof a);
        float *y = on_device(b, sizeof b);
        assert_ok(ferry_matmul(stream, FERRY_F32, c, x, y, SIDE, SIDE, SIDE));
        assert_ok(ferry_wait(stream));
        assert_memory_equal(c, a, sizeof a);
        assert_ok(ferry_free(x));
        assert_ok(ferry_free(y));
        if (!ferry_device_describe(device)->has_f64)
            continue;
        assert_ok(ferry_matmul(stream, FERRY_F64, c64, a64, b64, SIDE, SIDE, SIDE));
        assert_ok(ferry_wait(stream));
        assert_memory_equal(c64, a64, sizeof a64);
    }
}

TEST(a_split_sum_has_the_same_bits_on_every_run)
{
    const size_t k = 300001;
    float *a = malloc(4 * k * sizeof *a);
    float first[4];
    float again[4];
    assert_non_null(a);
    uint64_t seed = 7;
    for (size_t i = 0; i < 4 * k; i++)
        a[i] = (float)(next_random(&seed) % 20001) / 7 - 1400;
    FOR_EACH_FAMILY (family) {
        for (int run = 0; has_own_kernels(family) && run < 5; run++) {
            assert_ok(ferry_matmul(stream, FERRY_F32, run ? again : first, a, a + 2 * k, 2, 2, k));
            assert_ok(ferry_wait(stream));
            assert_true(run == 0 || (again[0] == first[0] && again[1] == first[1] && again[3] == first[3]));
        }
    }
    free(a);
}

/* A, B and C are blocks of one matrix whose last rows start past element 2^32. Little of it is ever touched. */
TEST(elements_past_32_bits_are_reached)
{
    enum {
        SIDE = 20
    };
    const size_t pitch = ((size_t)1 << 32) / (SIDE - 2) / 4 * 4;
    const size_t bytes = (SIDE - 1) * pitch * sizeof(float) + KIB;
    if (!testing_all() || ferry_device_describe(device)->largest_allocation < bytes)
        skip();
    float *all = ferry_alloc(device, FERRY_MEM_DEVICE, bytes);
    assert_made(all);
    float rows[SIDE][3][SIDE];
    float found[SIDE][SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        rows[i / SIDE][0][i % SIDE] = (float)i;
        rows[i / SIDE][1][i % SIDE] = i / SIDE == i % SIDE ? 2 : 0;
        rows[i / SIDE][2][i % SIDE] = -1;
    }
    FOR_EACH_FAMILY (family) {
        for (size_t n = 1; n <= SIDE; n += SIDE - 1) {
            for (size_t i = 0; i < SIDE; i++)
                assert_ok(ferry_copy(stream, all + i * pitch, rows[i], sizeof rows[i]));
            float *c = all + (size_t)2 * SIDE;
            assert_ok(ferry_gemm(stream, 1, 0, .type = FERRY_F32, .c = c, .a = all, .b = all + SIDE, .m = SIDE, .n = n,
                                 .k = SIDE, .lda = pitch, .ldb = pitch, .ldc = pitch));
            for (size_t i = 0; i < SIDE; i++)
                assert_ok(ferry_copy_wait(stream, found[i], c + i * pitch, sizeof found[i]));
            for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
                assert_true(found[i / SIDE][i % SIDE] == (i % SIDE < n ? 2 * (float)i : -1));
        }
    }
    assert_ok(ferry_free(all));
    assert_ok(ferry_trim(device));
}

TEST(a_batch_too_long_for_one_launch_matches)
{
    FOR_EACH_FAMILY (family) {
        if (testing_all() && has_own_kernels(family))
            check_product(.m = 1, .n = 1, .k = 1, .batches = ((size_t)1 << 23) + 5, .shares_a = true);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(every_gpu_tile_matches_round_its_edges, restore_tuning),
        cmocka_unit_test(the_cpu_kernel_matches_round_its_blocks),
        cmocka_unit_test(vectors_and_tiny_matrices_match),
        cmocka_unit_test(planned_shapes_match),
        cmocka_unit_test_teardown(no_precision_is_dropped, restore_tuning),
        cmocka_unit_test(a_split_sum_has_the_same_bits_on_every_run),
        cmocka_unit_test(elements_past_32_bits_are_reached),
        cmocka_unit_test(a_batch_too_long_for_one_launch_matches),
    };
    return RUN_DEVICE_TESTS(tests);
}
