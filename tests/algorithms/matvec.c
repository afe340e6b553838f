#include "support/products.h"

#include "base/numbers.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    ferry_type out, in, weights, scales; /* FERRY_UNTYPED for no scales */
} types;

static void *random_numbers(ferry_type type, size_t count, int least, int most)
{
    static uint64_t seed = 1;
    void *numbers = malloc(count * ferry_type_size(type) + 1);
    assert_non_null(numbers);
    for (size_t i = 0; i < count; i++)
        number_set(numbers, type, i, least + (int)(next_random(&seed) % (uint64_t)(most - least + 1)));
    return numbers;
}

/* Whole numbers make every order of summing exact. The weights are on the device, and the rest is shipped. */
static void check(types of, ferry_matvec_options call)
{
    const size_t pitch = call.ld ? call.ld : call.columns;
    const size_t groups = call.group ? divide_up(call.columns, call.group) : 1;
    void *weights = random_numbers(of.weights, call.rows * pitch, -128, 127);
    void *in = random_numbers(of.in, call.columns, -2, 2);
    void *scales = of.scales ? random_numbers(of.scales, call.rows * groups, -2, 2) : NULL;
    void *out = random_numbers(of.out, call.rows + 1, -9, 9);
    void *expected = random_numbers(of.out, call.rows + 1, 0, 0);
    for (size_t row = 0; row <= call.rows; row++) {
        double sum = call.accumulate || row == call.rows ? creal(number_get(out, of.out, row)) : 0;
        for (size_t i = 0; row < call.rows && i < call.columns; i++)
            sum +=
                creal(number_get(weights, of.weights, row * pitch + i)) * creal(number_get(in, of.in, i)) *
                (scales ? creal(number_get(scales, of.scales, row * groups + (call.group ? i / call.group : 0))) : 1);
        number_set(expected, of.out, row, sum);
        if (!call.accumulate && row < call.rows)
            number_set(out, of.out, row, NAN);
    }
    void *resident = on_device(weights, call.rows * pitch * ferry_type_size(of.weights) + 1);
    assert_ok(ferry_matvec(stream, .out = out, .type = of.out, .in = in, .in_type = of.in, .weights = resident,
                           .weight_type = of.weights, .rows = call.rows, .columns = call.columns, .ld = call.ld,
                           .scales = scales, .scale_type = of.scales, .group = call.group,
                           .accumulate = call.accumulate));
    assert_ok(ferry_wait(stream));
    for (size_t row = 0; row <= call.rows; row++) {
        if (number_get(out, of.out, row) != number_get(expected, of.out, row))
            fail_msg("%s, %zu x %zu of %s: row %zu is %g, not %g", ferry_family_name(ferry_get_family(device)),
                     call.rows, call.columns, ferry_type_name(of.weights), row, creal(number_get(out, of.out, row)),
                     creal(number_get(expected, of.out, row)));
    }
    assert_ok(ferry_free(resident));
    void *const all[] = {weights, in, scales, out, expected};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        free(all[i]);
}

TEST(every_shape_matches)
{
    static const types mixes[] = {
        {FERRY_F32, FERRY_F32, FERRY_I8, FERRY_F16},  {FERRY_BF16, FERRY_F32, FERRY_F16, FERRY_UNTYPED},
        {FERRY_F16, FERRY_F16, FERRY_I8, FERRY_F32},  {FERRY_F32, FERRY_BF16, FERRY_BF16, FERRY_BF16},
        {FERRY_F32, FERRY_F16, FERRY_F32, FERRY_F32}, {FERRY_F32, FERRY_F32, FERRY_F32, FERRY_UNTYPED},
    };
    static const ferry_matvec_options shapes[] = {
        {.rows = 1, .columns = 16},
        {.rows = 37, .columns = 2064, .group = 32, .accumulate = true},
        {.rows = 2051, .columns = 48, .ld = 64, .group = 16},
        {.rows = 3, .columns = 20000, .group = 128},
        {.rows = 130, .columns = 333, .group = 64, .accumulate = true},
        {.rows = 5, .columns = 7, .ld = 9},
        {.rows = 5, .columns = 0},
        {.rows = 5, .columns = 0, .accumulate = true},
        {.rows = 0, .columns = 5},
    };
    FOR_EACH_FAMILY (family) {
        for (size_t i = 0; has_own_kernels(family) && i < (testing_all() ? COUNT_OF(mixes) : 1) * COUNT_OF(shapes);
             i++) {
            const types mix = mixes[i / COUNT_OF(shapes)];
            ferry_matvec_options shape = shapes[i % COUNT_OF(shapes)];
            shape.group = mix.scales ? shape.group : 0;
            check(mix, shape);
        }
    }
}

TEST(the_types_default_to_that_of_the_result)
{
    const ferry_f16 weights[] = {ferry_to_f16(1), ferry_to_f16(2), ferry_to_f16(3), ferry_to_f16(4)};
    const ferry_f16 in[] = {ferry_to_f16(0.5), ferry_to_f16(-1)};
    const float scales[] = {2, 0.25f};
    ferry_f16 out[2];
    assert_ok(ferry_matvec(stream, .out = out, .type = FERRY_F16, .in = in, .weights = weights, .rows = 2, .columns = 2,
                           .scales = scales));
    assert_ok(ferry_wait(stream));
    assert_true(ferry_from_f16(out[0]) == -3 && ferry_from_f16(out[1]) == -0.625f);
}

#define assert_invalid(call, ...) assert_refused(stream, call, FERRY_ERR_INVALID, __VA_ARGS__)

TEST(mistakes_are_refused_by_name_and_change_nothing)
{
    const int8_t weights[64] = {0};
    const float in[32] = {0};
    float out[2] = {7, 7};
    float *few = on_device(in, 3 * sizeof *in);
#define CALL .out = out, .in = in, .weights = weights, .rows = 2, .columns = 32
#define BYTES CALL, .type = FERRY_F32, .weight_type = FERRY_I8
    assert_invalid(ferry_matvec(stream, CALL), "matvec.c:", "ferry_matvec", "'type' is not set");
    assert_invalid(ferry_matvec(stream, CALL, .type = FERRY_F64), "'type' is double", "FERRY_F32");
    assert_invalid(ferry_matvec(stream, CALL, .type = FERRY_F32, .weight_type = FERRY_U8), "'weight_type' is uchar",
                   "FERRY_I8");
    assert_invalid(ferry_matvec(stream, BYTES), "'scales' is NULL", "FERRY_I8");
    assert_invalid(ferry_matvec(stream, CALL, .type = FERRY_F32, .weight_type = FERRY_F16, .group = 16),
                   "'scales' is NULL", "'group'");
    assert_invalid(ferry_matvec(stream, BYTES, .scales = in, .group = 24), "'group' is 24", "power of two");
    assert_invalid(ferry_matvec(stream, BYTES, .scales = in, .group = 8), "'group' is 8");
    assert_invalid(ferry_matvec(stream, BYTES, .scales = in, .scale_type = FERRY_I8), "'scale_type' is char");
    assert_invalid(ferry_matvec(stream, BYTES, .scales = few, .group = 16), "'scales' needs 4", "ends after 3");
    assert_invalid(ferry_matvec(stream, BYTES, .scales = in, .ld = 31), "ld is 31", "'weights' has 32");
    assert_invalid(ferry_matvec(stream, BYTES, .scales = out), "'out' and 'scales' overlap");
    assert_true(out[0] == 7 && out[1] == 7);
    assert_ok(ferry_free(few));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_matches),
        cmocka_unit_test(the_types_default_to_that_of_the_result),
        cmocka_unit_test(mistakes_are_refused_by_name_and_change_nothing),
    };
    return RUN_DEVICE_TESTS(tests);
}
