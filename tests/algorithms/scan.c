#include "support/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One element more than `in`: from its start the exclusive sums, and from its second element the inclusive ones. */
static void *prefix_sums(const void *in, ferry_type type, size_t n)
{
    void *sums = calloc(n + 1, ferry_type_size(type));
    for (size_t i = 0; i < n; i++)
        sample_add(sums, type, i + 1, i, in, i);
    return sums;
}

static void check_every_length(ferry_type type, size_t most)
{
    const size_t bytes = ferry_type_size(type);
    void *in = random_samples(type, most + 3, 1);
    void *expected = prefix_sums(in, type, most + 1);
    void *resident = on_device(in, (most + 3) * bytes);
    void *out = on_device(in, (most + 3) * bytes);
    void *shifted = element_at(out, type, 1);
    FOR_EACH_LENGTH (n, most) {
        assert_ok(ferry_copy(stream, out, resident, (n + 1) * bytes));
        assert_ok((ferry_prefix_sum)(stream, type, out, resident, n));
        assert_elements(out, expected, type, n);
        assert_elements(element_at(out, type, n), element_at(in, type, n), type, 1);

        assert_ok(ferry_copy(stream, shifted, resident, n * bytes));
        assert_ok(ferry_scan(stream, .out = shifted, .type = type, .in = shifted, .count = n, .inclusive = true));
        assert_elements(shifted, element_at(expected, type, 1), type, n);
    }
    assert_ok(ferry_free(resident));
    assert_ok(ferry_free(out));
    free(in);
    free(expected);
}

TEST(prefix_sums_are_right_at_every_length_and_in_place)
{
    FOR_EACH_TYPE (type, FERRY_F32) {
        FOR_EACH_FAMILY (family)
            check_every_length(type, 1 << 19);
    }
}

/* Its operands do not commute: each packs the map t -> m t + c, on 32 bits, and the result applies a and then b. */
static const char compose[] = "upsample((uint)(a >> 32) * (uint)(b >> 32), (uint)(b >> 32) * (uint)a + (uint)b)";

static void check_composition(size_t n)
{
    uint64_t *maps = random_samples(FERRY_U64, n, 2);
    uint64_t *expected = malloc(n * sizeof *expected);
    uint32_t m = 1;
    uint32_t c = 0;
    for (size_t i = 0; i < n; i++) {
        expected[i] = (uint64_t)m << 32 | c;
        maps[i] |= (uint64_t)1 << 32; /* an odd factor never forgets what came before */
        m *= (uint32_t)(maps[i] >> 32);
        c = (uint32_t)(maps[i] >> 32) * c + (uint32_t)maps[i];
    }
    assert_ok(ferry_scan(stream, .out = maps, .type = FERRY_U64, .in = maps, .count = n, .combine = compose,
                         .identity = "1UL << 32"));
    assert_elements(maps, expected, FERRY_U64, n);
    free(maps);
    free(expected);
}

TEST(the_order_of_operands_holds_through_every_level_of_tiles)
{
    assert_ok(ferry_set_tuning(device, "scan.threads=128,scan.vectors=1"));
    FOR_EACH_FAMILY (family) {
        check_composition(600001);
        if (testing_all())
            check_composition(9000001);
    }
    assert_ok(ferry_set_tuning(device, NULL));
}

TEST(the_tile_of_long_arrays_is_right_at_every_length)
{
    assert_ok(ferry_set_tuning(device, "scan.short=0"));
    FOR_EACH_FAMILY (family) {
        if (family == FERRY_FAMILY_PORTABLE || testing_all())
            check_every_length(FERRY_F32, 1 << 15);
    }
    assert_ok(ferry_set_tuning(device, NULL));
}

/* Each size twice, for both of the stream's trees. A tile has 16 elements on a CPU, and 512 otherwise. */
TEST(a_tree_may_fill_the_streams_memory_or_outgrow_it)
{
    const size_t most_tiles = 1472;
    void *in = random_samples(FERRY_F32, (most_tiles + 1) * 512, 4);
    void *expected = prefix_sums(in, FERRY_F32, (most_tiles + 1) * 512);
    void *out = ferry_alloc(device, FERRY_MEM_DEVICE, (most_tiles + 1) * 512 * sizeof(float));
    assert_ok(ferry_set_tuning(device, "scan.threads=128,scan.vectors=1"));
    FOR_EACH_FAMILY (family) {
        for (size_t round = 0; round < 4; round++) {
            const size_t n = (most_tiles + round % 2) * (family == FERRY_FAMILY_CPU ? 16 : 512);
            assert_ok(ferry_fill(stream, out, &(float){-7}, sizeof(float), n));
            assert_ok(ferry_prefix_sum(stream, FERRY_F32, out, in, n));
            assert_elements(out, expected, FERRY_F32, n);
        }
    }
    assert_ok(ferry_set_tuning(device, NULL));
    assert_ok(ferry_free(out));
    free(in);
    free(expected);
}

TEST(several_passes_give_what_one_does)
{
    assert_ok(ferry_set_tuning(device, "scan.single_pass=0,scan.threads=64,scan.vectors=1"));
    FOR_EACH_FAMILY (family) {
        check_every_length(FERRY_I32, 1 << 17);
    }
    assert_ok(ferry_set_tuning(device, NULL));
}

/* The second half goes on from the last result of the first. */
TEST(a_scan_starts_from_its_initial_value)
{
    const size_t n = 100001;
    uint32_t *in = random_samples(FERRY_U32, 2 * n, 1);
    uint32_t *expected = malloc((2 * n + 1) * sizeof *expected);
    expected[0] = 4000000000;
    for (size_t i = 0; i < 2 * n; i++)
        expected[i + 1] = expected[i] + in[i];
    FOR_EACH_FAMILY (family) {
        uint32_t *out = on_device(in, 2 * n * sizeof *in);
        assert_ok(ferry_scan(stream, .out = out, .type = FERRY_U32, .in = in, .count = n, .inclusive = true,
                             .initial = ferry_initial(4e9)));
        assert_ok(ferry_scan(stream, .out = out + n, .type = FERRY_U32, .in = out + n, .count = n,
                             .initial = ferry_initial_from(out + n - 1)));
        assert_elements(out, expected + 1, FERRY_U32, n);
        assert_elements(out + n, expected + n, FERRY_U32, n);
        assert_ok(ferry_free(out));
    }
    free(in);
    free(expected);
}

TEST(an_initial_value_may_be_a_half)
{
    const ferry_f16 in[] = {ferry_to_f16(1), ferry_to_f16(2)};
    ferry_f16 out[4];
    assert_ok(ferry_scan(stream, .out = out, .type = FERRY_F16, .in = in, .count = 2, .initial = ferry_initial(0.5)));
    assert_ok(ferry_scan(stream, .out = out + 2, .type = FERRY_F16, .in = in, .count = 2, .inclusive = true,
                         .initial = ferry_initial_from(out + 1)));
    assert_ok(ferry_wait(stream));
    assert_true(ferry_from_f16(out[0]) == 0.5F && ferry_from_f16(out[3]) == 4.5F);
}

TEST(a_wrong_initial_value_is_refused)
{
    uint32_t x[4] = {0};
    const float real = 1;
#define scan_from(value) ferry_scan(stream, .out = x, .type = FERRY_U32, .in = x, .count = 4, .initial = (value))
    assert_refused(stream, scan_from(ferry_initial(-1)), FERRY_ERR_INVALID, "'initial' is -1");
    assert_refused(stream, scan_from(ferry_initial_from(&real)), FERRY_ERR_INVALID, "'initial' points to float");
    assert_refused(stream, scan_from(ferry_initial_from(x + 3)), FERRY_ERR_INVALID, "'out' and 'initial' overlap");
    assert_refused(stream, scan_from(ferry_array("x", x)), FERRY_ERR_INVALID, "'initial' is an array");
}

/* Few blocks run at once, and those have the last tiles. So they do the work of all the others, or never end. */
TEST(blocks_that_start_in_the_worst_order_end_with_the_same_bits)
{
    const size_t n = ferry_device_describe(device)->kind == FERRY_CPU ? 540001 : 9000001;
    float *in = malloc(n * sizeof *in);
    float *in_order = malloc(n * sizeof *in);
    float *backwards = malloc(n * sizeof *in);
    uint64_t seed = 3;
    for (size_t i = 0; i < n; i++)
        in[i] = (float)(next_random(&seed) % 1000) * 1e-3f;
    FOR_EACH_FAMILY (family) {
        if (family == FERRY_FAMILY_CPU)
            continue;
        assert_ok(ferry_set_tuning(device, "scan.threads=128,scan.vectors=1"));
        assert_ok(ferry_prefix_sum(stream, FERRY_F32, in_order, in, n));
        assert_ok(ferry_set_tuning(device, "scan.threads=128,scan.vectors=1,scan.backwards=1,scan.patience=0"));
        assert_ok(ferry_prefix_sum(stream, FERRY_F32, backwards, in, n));
        assert_elements(backwards, in_order, FERRY_F32, n);
        memcpy(backwards, in, n * sizeof *in);
        assert_ok(ferry_prefix_sum(stream, FERRY_F32, backwards, backwards, n));
        assert_elements(backwards, in_order, FERRY_F32, n);
    }
    assert_ok(ferry_set_tuning(device, NULL));
    free(in);
    free(in_order);
    free(backwards);
}

TEST(a_float_prefix_sum_is_accurate_and_has_the_same_bits_on_every_run)
{
    const size_t n = testing_all() ? 20000003 : 3000003;
    float *in = malloc(n * sizeof *in);
    float *first = malloc(n * sizeof *in);
    uint64_t seed = 3;
    for (size_t i = 0; i < n; i++)
        in[i] = 0.1f + (float)(next_random(&seed) % 1000) * 1e-5f;
    const float *resident = on_device(in, n * sizeof *in);
    float *out = ferry_alloc(device, FERRY_MEM_DEVICE, (n + 2) * sizeof *out);
    FOR_EACH_FAMILY (family) {
        assert_ok(ferry_prefix_sum(stream, FERRY_F32, first, in, n));
        for (size_t skip = 0; skip < 3; skip++) {
            assert_ok(ferry_prefix_sum(stream, FERRY_F32, out + skip, resident, n));
            assert_elements(out + skip, first, FERRY_F32, n);
        }
        double exact = 0;
        size_t too_far = 0;
        for (size_t i = 0; i < n; i++) {
            too_far += !(fabs(first[i] - exact) <= 256 * 0x1p-24 * exact);
            exact += in[i];
        }
        assert_int_equal(too_far, 0);
    }
    free(in);
    free(first);
}

TEST(narrow_flags_become_wide_offsets)
{
    const size_t n = 100003;
    int8_t *in = random_samples(FERRY_I8, n, 4);
    int32_t *out = malloc(n * sizeof *out);
    int32_t *expected = calloc(n + 1, sizeof *out);
    for (size_t i = 0; i < n; i++)
        expected[i + 1] = expected[i] + in[i];
    FOR_EACH_FAMILY (family) {
        if (family != FERRY_FAMILY_CPU && !testing_all())
            continue;
        assert_ok(ferry_scan(stream, .out = out, .type = FERRY_I32, .in = in, .in_type = FERRY_I8, .count = n));
        assert_elements(out, expected, FERRY_I32, n);
    }
    free(in);
    free(out);
    free(expected);
}

TEST(a_running_maximum_skips_nans)
{
    const size_t n = 70001;
    float *in = random_samples(FERRY_F32, n, 5);
    float *out = malloc(n * sizeof *out);
    float *expected = malloc(n * sizeof *out);
    float most = -INFINITY;
    for (size_t i = 0; i < n; i++) {
        in[i] = i % 3 == 0 ? NAN : in[i] * (float)i - 1e6f;
        expected[i] = most = fmaxf(most, in[i]);
    }
    FOR_EACH_FAMILY (family) {
        if (family != FERRY_FAMILY_CPU && !testing_all())
            continue;
        assert_ok(ferry_scan(stream, .out = out, .type = FERRY_F32, .in = in, .count = n, .op = FERRY_OP_MAX,
                             .inclusive = true));
        assert_elements(out, expected, FERRY_F32, n);
    }
    free(in);
    free(out);
    free(expected);
}

TEST(a_running_minimum_of_bytes_starts_from_the_highest)
{
    enum {
        COUNT = 70001
    };
    static int8_t in[COUNT];
    static int8_t out[COUNT];
    static int8_t expected[COUNT + 1] = {INT8_MAX};
    for (int i = 0; i < COUNT; i++) {
        in[i] = (int8_t)(120 - i / 300 + i % 7);
        expected[i + 1] = (int8_t)(in[i] < expected[i] ? in[i] : expected[i]);
    }
    assert_ok(ferry_scan(stream, .out = out, .type = FERRY_I8, .in = in, .count = COUNT, .op = FERRY_OP_MIN));
    assert_elements(out, expected, FERRY_I8, COUNT);
}

TEST(mistakes_are_refused_and_change_nothing)
{
    int32_t data[4] = {1, 2, 3, 4};
    assert_refused(stream, ferry_prefix_sum(stream, FERRY_I32, data + 1, data, 3), FERRY_ERR_INVALID,
                   "scan.c:", "ferry_prefix_sum", "overlap in part");
    assert_refused(stream,
                   ferry_scan(stream, .out = data, .type = FERRY_I32, .in = data, .in_type = FERRY_U8, .count = 4),
                   FERRY_ERR_INVALID, "overlap in part");
    assert_refused(
        stream,
        ferry_scan(stream, .out = data, .type = FERRY_I32, .in = data, .count = 4, .combine = "a + c", .identity = "0"),
        FERRY_ERR_BUILD, "\"a + c\"", "int b", "'c'");
    assert_elements(data, (const int32_t[]){1, 2, 3, 4}, FERRY_I32, 4);
}

TEST(the_length_passes_32_bits)
{
    const size_t n = ((size_t)1 << 32) + 70001;
    uint8_t *data = huge_allocation(n);
    if (!data)
        skip();
    uint8_t expected[80000];
    const size_t first = n - sizeof expected;
    for (size_t i = first; i < n; i++)
        expected[i - first] = (uint8_t)(3 * i + 5);
    FOR_EACH_FAMILY (family) {
        assert_ok(ferry_fill(stream, data, &(uint8_t){3}, 1, n));
        assert_ok(ferry_fill(stream, data, &(uint8_t){8}, 1, 1));
        assert_ok(ferry_prefix_sum(stream, FERRY_U8, data, data, n));
        assert_elements(data + first, expected, FERRY_U8, sizeof expected);
    }
    assert_ok(ferry_free(data));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prefix_sums_are_right_at_every_length_and_in_place),
        cmocka_unit_test(the_order_of_operands_holds_through_every_level_of_tiles),
        cmocka_unit_test(the_tile_of_long_arrays_is_right_at_every_length),
        cmocka_unit_test(a_tree_may_fill_the_streams_memory_or_outgrow_it),
        cmocka_unit_test(several_passes_give_what_one_does),
        cmocka_unit_test(a_scan_starts_from_its_initial_value),
        cmocka_unit_test(an_initial_value_may_be_a_half),
        cmocka_unit_test(a_wrong_initial_value_is_refused),
        cmocka_unit_test(blocks_that_start_in_the_worst_order_end_with_the_same_bits),
        cmocka_unit_test(a_float_prefix_sum_is_accurate_and_has_the_same_bits_on_every_run),
        cmocka_unit_test(narrow_flags_become_wide_offsets),
        cmocka_unit_test(a_running_maximum_skips_nans),
        cmocka_unit_test(a_running_minimum_of_bytes_starts_from_the_highest),
        cmocka_unit_test(mistakes_are_refused_and_change_nothing),
        cmocka_unit_test(the_length_passes_32_bits),
    };
    return RUN_DEVICE_TESTS(tests);
}
