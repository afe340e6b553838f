#include "support/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST = 1 << 20
};

TEST(sums_are_right_at_every_length_and_offset)
{
    FOR_EACH_TYPE (type, FERRY_F32) {
        const size_t most = testing_all() && type == FERRY_U32 ? 16 * MOST : MOST;
        void *in = random_samples(type, most + 2, 1);
        void *prefix = calloc(most + 3, sizeof(double));
        for (size_t i = 0; i <= most; i++)
            sample_add(prefix, type, i + 1, i, in, i);
        void *aligned = on_device(in, (most + 1) * ferry_type_size(type));
        void *shifted = element_at(on_device(in, (most + 2) * ferry_type_size(type)), type, 1);
        assert_ok(ferry_copy(stream, shifted, aligned, (most + 1) * ferry_type_size(type)));
        FOR_EACH_FAMILY (family) {
            FOR_EACH_LENGTH (n, most) {
                uint64_t sums[2] = {1, 1};
                assert_ok(ferry_sum(stream, type, (void *)&sums[0], aligned, n));
                assert_ok((ferry_sum)(stream, type, &sums[1], shifted, n));
                assert_elements(&sums[0], element_at(prefix, type, n), type, 1);
                assert_elements(&sums[1], element_at(prefix, type, n), type, 1);
            }
        }
        free(in);
        free(prefix);
    }
}

TEST(a_float_sum_is_accurate_and_has_the_same_bits_wherever_it_lies)
{
    const size_t n = 20000003; /* added one by one, these would be several percent off */
    float *in = malloc(n * sizeof *in);
    uint64_t seed = 2;
    double exact = 0;
    for (size_t i = 0; i < n; i++) {
        in[i] = 0.1f + (float)(next_random(&seed) % 1000) * 1e-5f;
        exact += in[i];
    }
    float *resident = ferry_alloc(device, FERRY_MEM_DEVICE, (n + 3) * sizeof *in);
    FOR_EACH_FAMILY (family) {
        float first = 0;
        assert_ok(ferry_sum(stream, FERRY_F32, &first, in, n));
        for (size_t skip = 0; skip < 2; skip++) {
            float again = 0;
            assert_ok(ferry_copy(stream, resident + skip, in, n * sizeof *in));
            assert_ok(ferry_sum(stream, FERRY_F32, &again, resident + skip, n));
            assert_elements(&again, &first, FERRY_F32, 1);
        }
        assert_true(fabs(first - exact) <= 256 * 0x1p-24 * exact);
    }
    free(in);
}

TEST(a_dot_product_takes_a_wider_accumulator)
{
    const size_t n = 300001;
    int8_t *x = random_samples(FERRY_I8, n, 3);
    uint16_t *y = random_samples(FERRY_U16, n, 4);
    int64_t expected = 0;
    for (size_t i = 0; i < n; i++)
        expected += (int64_t)x[i] * y[i] * 100;
    FOR_EACH_FAMILY (family) {
        if (family != FERRY_FAMILY_FAST && !testing_all())
            continue;
        int64_t dot = 0;
        assert_ok(ferry_reduce(stream, .out = &dot, .type = FERRY_I64, .count = n, .expression = "x * y * scale",
                               .inputs = {ferry_array("x", x), ferry_array("y", y), ferry_scalar("scale", 100)}));
        assert_elements(&dot, &expected, FERRY_I64, 1);
    }
    free(x);
    free(y);
}

TEST(the_callers_operator_starts_from_its_identity)
{
    const size_t n = 70001;
    uint32_t *in = random_samples(FERRY_U32, n, 5);
    uint32_t expected[2] = {1, 1};
    for (size_t i = 0; i < n; i++)
        expected[1] *= in[i] | 1;
    uint32_t products[2] = {0};
    for (size_t k = 0; k < 2; k++)
        assert_ok(ferry_reduce(stream, .out = &products[k], .type = FERRY_U32, .in = in, .count = k * n,
                               .expression = "x | 1", .combine = "a * b", .identity = "1"));
    assert_elements(products, expected, FERRY_U32, 2);
    free(in);
}

static uint64_t first_extreme(const void *in, ferry_type type, ferry_operator op, size_t first, size_t end)
{
    uint64_t best = FERRY_NO_INDEX;
    for (size_t i = first; i < end; i++) {
        const long double value = sample_at(type, in, i);
        if (best == FERRY_NO_INDEX ? !isnan(value)
            : op == FERRY_OP_MIN   ? value < sample_at(type, in, best)
                                   : value > sample_at(type, in, best))
            best = i;
    }
    return best;
}

static void check_extreme(const void *in, ferry_type type, ferry_operator op, size_t n)
{
    const uint64_t expected = first_extreme(in, type, op, 0, n);
    uint64_t value = 0;
    uint64_t index = 0;
    assert_ok(ferry_reduce(stream, .out = &value, .index = &index, .type = type, .in = in, .count = n, .op = op));
    assert_elements(&index, &expected, FERRY_U64, 1);
    assert_elements(&value, element_at(in, type, expected), type, 1);
    if (!testing_all() || ferry_get_family(device) != (ferry_family)(FERRY_FAMILY_CPU + type % 3))
        return;
    value = 0;
    assert_ok(ferry_reduce(stream, .out = &value, .type = type, .in = in, .count = n, .op = op));
    assert_elements(&value, element_at(in, type, expected), type, 1);
}

TEST(the_first_extreme_wins)
{
    const size_t most = 1 << 16;
    FOR_EACH_TYPE (type, FERRY_F32) {
        const ferry_operator op = type % 4 < 2 ? FERRY_OP_MIN : FERRY_OP_MAX;
        void *in = random_samples(type, most + 1, 6);
        for (size_t i = 1; type >= FERRY_F32 && i <= most; i++)
            sample_set(type, in, i, i % 7 == 0 ? NAN : sample_at(type, in, i) * (long double)(1 + (i >> 8)));
        FOR_EACH_FAMILY (family) {
            FOR_EACH_LENGTH (n, most) {
                if (n > 0)
                    check_extreme(in, type, op, n);
            }
        }
        free(in);
    }
}

TEST(the_minimum_of_nans_is_nowhere_but_that_of_infinities_is_somewhere)
{
    float in[200];
    FOR_EACH_FAMILY (family) {
        for (size_t i = 0; i < 200; i++)
            in[i] = i < 100 ? NAN : INFINITY;
        float least[3] = {0};
        uint64_t at[4] = {0};
        for (size_t k = 0; k < 3; k++)
            assert_ok(ferry_reduce(stream, .out = &least[k], .index = &at[k], .type = FERRY_F32, .in = in,
                                   .count = 100 * k, .op = FERRY_OP_MIN));
        assert_ok(ferry_reduce(stream, .index = &at[3], .type = FERRY_F32, .in = in, .count = 101, .op = FERRY_OP_MIN));
        assert_elements(least, (const float[]){INFINITY, INFINITY, INFINITY}, FERRY_F32, 3);
        assert_elements(at, (const uint64_t[]){FERRY_NO_INDEX, FERRY_NO_INDEX, 100, 100}, FERRY_U64, 4);
    }
}

static ferry_status sum_segments(uint32_t *out, const uint32_t *in, size_t n, const int32_t *offsets, size_t segments)
{
    return ferry_reduce(stream, .out = out, .type = FERRY_U32, .in = in, .count = n, .segments = segments,
                        .offsets = offsets, .offset_type = FERRY_I32);
}

/* Lengths are below `usual`, but one segment in `rarity` may take a quarter of the array. Returns their number. */
static size_t random_offsets(int32_t *offsets, size_t usual, size_t rarity, uint64_t seed)
{
    size_t segments = 0;
    for (size_t at = 5; at < MOST && segments < MOST; segments++) {
        offsets[segments] = (int32_t)at;
        const size_t limit = next_random(&seed) % rarity == 0 ? MOST / 4 : usual;
        at += next_random(&seed) % limit;
    }
    return segments - 1;
}

TEST(segments_may_be_empty_tiny_or_huge)
{
    uint32_t *in = random_samples(FERRY_U32, MOST, 7);
    const uint32_t *resident = on_device(in, MOST * sizeof *in);
    int32_t *offsets = malloc(MOST * sizeof *offsets);
    uint32_t *sums = malloc(MOST * sizeof *sums);
    uint32_t *expected = malloc(MOST * sizeof *sums);
    static const size_t shapes[][2] = {{3, 100000}, {40, 5000}, {300, 1000}, {1500, 200}, {9000, 50}, {1, 1}};
    for (size_t shape = 0; shape < sizeof shapes / sizeof *shapes; shape++) {
        const size_t segments = random_offsets(offsets, shapes[shape][0], shapes[shape][1], shape);
        for (size_t k = 0; k < segments; k++) {
            expected[k] = 0;
            for (int32_t i = offsets[k]; i < offsets[k + 1]; i++)
                expected[k] += in[i];
        }
        FOR_EACH_FAMILY (family) {
            memset(sums, 0xff, segments * sizeof *sums);
            assert_ok(sum_segments(sums, resident, MOST, offsets, segments));
            assert_elements(sums, expected, FERRY_U32, segments);
        }
    }
    free(in);
    free(offsets);
    free(sums);
    free(expected);
}

TEST(each_row_has_its_own_argmax)
{
    const size_t n = 1 << 17;
    int16_t *in = random_samples(FERRY_I16, n, 8);
    uint64_t *at = malloc(n * sizeof *at);
    uint64_t *expected = malloc(n * sizeof *at);
    FOR_EACH_FAMILY (family) {
        if (family != FERRY_FAMILY_PORTABLE && !testing_all())
            continue;
        FOR_EACH_LENGTH (width, n / 2) {
            const size_t rows = n / (width + 1);
            for (size_t row = 0; row < rows; row++)
                expected[row] = first_extreme(in, FERRY_I16, FERRY_OP_MAX, row * width, (row + 1) * width);
            assert_ok(ferry_reduce(stream, .index = at, .type = FERRY_I16, .in = in, .count = rows * width,
                                   .op = FERRY_OP_MAX, .segments = rows));
            assert_elements(at, expected, FERRY_U64, rows);
        }
    }
    free(in);
    free(at);
    free(expected);
}

TEST(bad_offsets_fail_the_next_wait)
{
    const uint32_t in[10] = {0};
    static const int32_t cases[][4] = {{0, 6, 4, 10}, {0, 0, 11, 11}, {0, 4, -1, -1}};
    uint32_t sums[3];
    FOR_EACH_FAMILY (family) {
        for (size_t i = 0; i < 3; i++) {
            (void)sum_segments(sums, in, 10, cases[i], i == 0 ? 3 : 2);
            assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "reduce.c:", "offsets[1]", "10 elements");
        }
    }
    assert_ok(sum_segments(NULL, in, 10, NULL, 0));
}

TEST(contradictory_options_are_refused)
{
    int32_t in[4] = {0};
    int32_t out[4];
    uint64_t index;
#define REFUSED(complaint, ...)                                                                        \
    assert_refused(stream, ferry_reduce(stream, .type = FERRY_I32, .in = in, .count = 4, __VA_ARGS__), \
                   FERRY_ERR_INVALID, "ferry_reduce", complaint)
    REFUSED("'out' is NULL", .out = NULL);
    REFUSED("overlap", .out = in + 3);
    REFUSED("'index' needs", .out = out, .index = &index);
    REFUSED("not a ferry_operator", .out = out, .op = (ferry_operator)9);
    REFUSED("go together", .out = out, .combine = "a * b");
    REFUSED("one operator", .out = out, .op = FERRY_OP_MAX, .combine = "a * b", .identity = "1");
    REFUSED("the identity \"1;\"", .out = out, .combine = "a * b", .identity = "1;");
    REFUSED("equal length", .out = out, .segments = 3);
    REFUSED("'offset_type' is not set", .out = out, .segments = 3, .offsets = in);
    REFUSED("'offsets' is NULL", .out = out, .segments = 3, .offset_type = FERRY_I32);
    assert_refused(stream, ferry_sum(stream, FERRY_STRUCT, out, in, 4), FERRY_ERR_INVALID, "ferry_sum", "FERRY_I8");
    assert_refused(stream, ferry_sum(stream, FERRY_I32, out, in, SIZE_MAX / 2), FERRY_ERR_INVALID, "that large");
}

TEST(counts_and_indices_pass_32_bits)
{
    if (!testing_all())
        skip();
    const uint64_t n = ((uint64_t)1 << 32) + 70001;
    FOR_EACH_FAMILY (family) {
        uint64_t found[2] = {0};
        assert_ok(ferry_reduce(stream, .out = &found[0], .type = FERRY_U64, .count = n, .expression = "i"));
        assert_ok(ferry_reduce(stream, .index = &found[1], .type = FERRY_U32, .count = n, .expression = "i >> 16",
                               .op = FERRY_OP_MAX));
        assert_elements(found, (const uint64_t[]){(n - 1) / 2 * n, (n - 1) >> 16 << 16}, FERRY_U64, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_are_right_at_every_length_and_offset),
        cmocka_unit_test(a_float_sum_is_accurate_and_has_the_same_bits_wherever_it_lies),
        cmocka_unit_test(a_dot_product_takes_a_wider_accumulator),
        cmocka_unit_test(the_callers_operator_starts_from_its_identity),
        cmocka_unit_test(the_first_extreme_wins),
        cmocka_unit_test(the_minimum_of_nans_is_nowhere_but_that_of_infinities_is_somewhere),
        cmocka_unit_test(segments_may_be_empty_tiny_or_huge),
        cmocka_unit_test(each_row_has_its_own_argmax),
        cmocka_unit_test(bad_offsets_fail_the_next_wait),
        cmocka_unit_test(contradictory_options_are_refused),
        cmocka_unit_test(counts_and_indices_pass_32_bits),
    };
    return RUN_DEVICE_TESTS(tests);
}
