#include "support/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST = 1 << 16
};

static ferry_status rotate(float *x, float *y, size_t n, float *dot, int32_t *least, float *most)
{
    return ferry_evaluate(
        stream, .count = n, .inputs = {ferry_array("x", x), ferry_array("y", y), ferry_scalar("a", 2.0f)},
        .outputs = {ferry_to_array(x, "x + a * y"), ferry_to_sum(dot, "x * y"), ferry_to_array(y, "y - x"),
                    ferry_to_min(least, "(int)x - (int)i"), ferry_to_max(most, "i == 5 ? NAN : y")});
}

static void check_rotation(float *dx, float *dy, const float *x, const float *y, size_t n)
{
    float *expected = calloc(2 * (n + 1), sizeof *expected);
    float dot = 0;
    float most = -INFINITY;
    float found_dot = 1;
    float found_most = 1;
    int32_t least = INT32_MAX;
    int32_t found_least = 1;
    for (size_t i = 0; i <= n; i++) {
        expected[i] = i < n ? x[i] + 2 * y[i] : x[i];
        expected[n + 1 + i] = i < n ? y[i] - x[i] : y[i];
    }
    for (size_t i = 0; i < n; i++) {
        dot += x[i] * y[i];
        least = (int32_t)x[i] - (int32_t)i < least ? (int32_t)x[i] - (int32_t)i : least;
        most = i != 5 && y[i] > most ? y[i] : most;
    }
    assert_ok(ferry_copy(stream, dx, x, (n + 1) * sizeof *x));
    assert_ok(ferry_copy(stream, dy, y, (n + 1) * sizeof *y));
    assert_ok(rotate(dx, dy, n, &found_dot, &found_least, &found_most));
    assert_elements(dx, expected, FERRY_F32, n + 1);
    assert_elements(dy, expected + n + 1, FERRY_F32, n + 1);
    assert_true(found_dot == dot && found_most == most);
    assert_int_equal(found_least, least);
    free(expected);
}

TEST(every_output_sees_the_inputs_as_they_were)
{
    float *x = random_samples(FERRY_F32, MOST + 2, 1);
    float *y = random_samples(FERRY_F32, MOST + 2, 2);
    float *dx = ferry_alloc(device, FERRY_MEM_DEVICE, (MOST + 3) * sizeof *x);
    float *dy = ferry_alloc(device, FERRY_MEM_DEVICE, (MOST + 3) * sizeof *x);
    float *host = malloc((MOST + 3) * sizeof *x);
    FOR_EACH_FAMILY (family) {
        if (family == FERRY_FAMILY_FAST && ferry_device_describe(device)->kind == FERRY_CPU && !testing_all())
            continue;
        FOR_EACH_LENGTH (n, MOST)
            check_rotation(n % 2 ? dx + 1 : dx, n % 3 ? dy : host + 1, x, y, n);
    }
    free(x);
    free(y);
    free(host);
}

TEST(a_long_sum_keeps_its_bound_and_its_bits_wherever_it_lies)
{
    const size_t n = ((size_t)1 << 23) + 5;
    float *x = ferry_alloc(device, FERRY_MEM_DEVICE, (n + 1) * sizeof *x);
    assert_ok(ferry_fill(stream, x, &(float){0.1f}, sizeof *x, n + 1));
    float sums[2] = {0};
    float peak = 0;
    for (size_t skip = 0; skip < 2; skip++)
        assert_ok(ferry_evaluate(stream, .count = n, .inputs = {ferry_array("x", x + skip)},
                                 .outputs = {ferry_to_sum(&sums[skip], "x"), ferry_to_max(&peak, "x")}));
    assert_elements(&sums[1], &sums[0], FERRY_F32, 1);
    assert_true(fabs(sums[0] / ((double)n * 0.1f) - 1) <= 256 * 0x1p-24);
    assert_true(peak == 0.1f);
    assert_ok(ferry_free(x));
}

TEST(a_call_that_differs_only_in_which_arrays_coincide_gets_its_own_kernel)
{
    for (unsigned pattern = 0; pattern < 3; pattern++) {
        uint32_t arrays[4][2] = {{1, 1}, {2, 2}, {3, 3}, {0, 0}};
        uint32_t *a = arrays[0];
        uint32_t *b = arrays[pattern == 0 ? 0 : 1];
        uint32_t *c = arrays[pattern == 2 ? 2 : 1];
        uint32_t *out = pattern == 2 ? c : arrays[3];
        const uint32_t expected = 100 * *a + 10 * *b + *c;
        assert_ok(ferry_evaluate(stream, .count = 2,
                                 .inputs = {ferry_array("a", a), ferry_array("b", b), ferry_array("c", c)},
                                 .outputs = {ferry_to_array(out, "100 * a + 10 * b + c")}));
        assert_elements(out + 1, &expected, FERRY_U32, 1);
    }
}

#define assert_evaluation_refused(status, words, ...)                                                                \
    assert_refused(stream, ferry_evaluate(stream, .count = 4, .inputs = {ferry_array("x", x)}, __VA_ARGS__), status, \
                   "ferry_evaluate", words)

TEST(mistakes_are_refused_by_name)
{
    float x[8] = {0};
    float y[8];
    void *untyped = y;
    assert_evaluation_refused(FERRY_ERR_INVALID, "no outputs", .outputs = {{0}});
    assert_evaluation_refused(FERRY_ERR_INVALID, "overlap in part", .outputs = {ferry_to_array(x + 1, "x")});
    assert_evaluation_refused(FERRY_ERR_INVALID, "overlap", .outputs = {ferry_to_sum(x + 3, "x")});
    assert_evaluation_refused(FERRY_ERR_INVALID, "'outputs[0]' and 'outputs[1]' overlap",
                              .outputs = {ferry_to_array(y, "x"), ferry_to_min(y + 2, "x")});
    assert_evaluation_refused(FERRY_ERR_INVALID, "no number type", .outputs = {ferry_to_array(untyped, "x")});
    assert_evaluation_refused(FERRY_ERR_INVALID, "not set", .outputs = {ferry_to_array(y, NULL)});
    assert_evaluation_refused(FERRY_ERR_INVALID, "no statement", .outputs = {ferry_to_array(y, "x; x")});
    assert_evaluation_refused(FERRY_ERR_INVALID, "no known kind", .outputs = {{.pointer = y}});
    assert_evaluation_refused(FERRY_ERR_BUILD, "\"x + missing\"", .outputs = {ferry_to_array(y, "x + missing")});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_output_sees_the_inputs_as_they_were),
        cmocka_unit_test(a_long_sum_keeps_its_bound_and_its_bits_wherever_it_lies),
        cmocka_unit_test(a_call_that_differs_only_in_which_arrays_coincide_gets_its_own_kernel),
        cmocka_unit_test(mistakes_are_refused_by_name),
    };
    return RUN_DEVICE_TESTS(tests);
}
