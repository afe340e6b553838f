#include "support/testing.h"

#include <math.h>
#include <string.h>

/* By the format's definition, for a finite number without its sign. The bits of infinity give the next power of two. */
static double value_of(unsigned bits, int fraction_bits)
{
    const int bias = (1 << (14 - fraction_bits)) - 1;
    const int exponent = (int)(bits >> fraction_bits);
    const unsigned fraction = bits % (1U << fraction_bits);
    return exponent == 0 ? ldexp(fraction, 1 - bias - fraction_bits)
                         : ldexp(fraction + (1U << fraction_bits), exponent - bias - fraction_bits);
}

static unsigned to_bits(double value, int fraction_bits)
{
    return fraction_bits == 10 ? ferry_to_f16(value).bits : ferry_to_bf16(value).bits;
}

static double from_bits(unsigned bits, int fraction_bits)
{
    return fraction_bits == 10 ? ferry_from_f16((ferry_f16){(uint16_t)bits})
                               : ferry_from_bf16((ferry_bf16){(uint16_t)bits});
}

static void check_format(int fraction_bits, unsigned infinity)
{
    for (unsigned bits = 0; bits < infinity; bits++) {
        const double value = value_of(bits, fraction_bits);
        const double tie = (value + value_of(bits + 1, fraction_bits)) / 2;
        assert_true(from_bits(bits, fraction_bits) == value && from_bits(bits | 0x8000, fraction_bits) == -value);
        assert_int_equal(to_bits(value, fraction_bits), bits);
        assert_int_equal(to_bits(-value, fraction_bits), bits | 0x8000);
        assert_int_equal(to_bits(nextafter(tie, 0), fraction_bits), bits);
        assert_int_equal(to_bits(tie, fraction_bits), bits + bits % 2);
        assert_int_equal(to_bits(nextafter(tie, INFINITY), fraction_bits), bits + 1);
    }
    assert_int_equal(to_bits(1e300, fraction_bits), infinity);
    assert_int_equal(to_bits(-INFINITY, fraction_bits), infinity | 0x8000);
    assert_int_equal(to_bits(5e-324, fraction_bits), 0);
    assert_true(isinf(from_bits(infinity, fraction_bits)));
    assert_true(isnan(from_bits(to_bits(NAN, fraction_bits), fraction_bits)));
}

static void every_half_converts_and_ties_go_to_even(void **state)
{
    (void)state;
    check_format(10, 0x7C00);
}

static void every_bfloat16_converts_and_ties_go_to_even(void **state)
{
    (void)state;
    check_format(7, 0x7F80);
}

static void pointers_tell_their_types_and_fit_their_storage(void **state)
{
    (void)state;
    assert_int_equal(ferry_type_of((ferry_f16 *)NULL), FERRY_F16);
    assert_int_equal(ferry_type_of((const ferry_bf16 *)NULL), FERRY_BF16);
    assert_int_equal(ferry_type_size(ferry_type_of((ferry_complex_f32 *)NULL)), sizeof(ferry_complex_f32));
    assert_int_equal(ferry_type_size(ferry_type_of((ferry_complex_f64 *)NULL)), sizeof(ferry_complex_f64));
    assert_int_equal(ferry_check_pointee(FERRY_BF16, FERRY_U16, "x"), FERRY_BF16);
    assert_int_equal(ferry_check_pointee(FERRY_COMPLEX_F32, FERRY_F32, "x"), FERRY_COMPLEX_F32);
    assert_int_equal(ferry_check_pointee(FERRY_F64, FERRY_COMPLEX_F64, "x"), FERRY_F64);
    assert_int_equal(ferry_check_pointee(FERRY_COMPLEX_F32, FERRY_F64, "x"), FERRY_REFUSED_TYPE);
    assert_int_equal(ferry_check_pointee(FERRY_F16, FERRY_BF16, "x"), FERRY_REFUSED_TYPE);
    assert_non_null(strstr(ferry_last_error(), "'x' points to bfloat16, but its type is given as FERRY_F16"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_half_converts_and_ties_go_to_even),
        cmocka_unit_test(every_bfloat16_converts_and_ties_go_to_even),
        cmocka_unit_test(pointers_tell_their_types_and_fit_their_storage),
    };
    return RUN_TESTS(tests);
}
