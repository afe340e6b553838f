/* Converts to and from half and bfloat16. It uses integer arithmetic, so that it needs no libm and does not depend on
 * the rounding mode. */
#include <ferry/numbers.h>

#include <string.h>

enum {
    DOUBLE_FRACTION_BITS = 52,
    DOUBLE_BIAS = 1023,
    F16_FRACTION_BITS = 10,
    BF16_FRACTION_BITS = 7
};

static uint16_t narrow(double value, int fraction_bits)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint64_t sign = bits >> 63 << 15;
    const uint64_t implied_one = UINT64_C(1) << DOUBLE_FRACTION_BITS;
    const uint64_t fraction = bits & (implied_one - 1);
    const uint64_t infinity = 0x7FFFU >> fraction_bits << fraction_bits;
    const int exponent = (int)(bits >> DOUBLE_FRACTION_BITS & 0x7FF) - DOUBLE_BIAS;
    if (exponent > DOUBLE_BIAS && fraction != 0)
        return (uint16_t)(sign | infinity | 1U << (fraction_bits - 1));

    /* Subnormals share the least exponent, and a significand that rounds up carries into the exponent. */
    const int least = 2 - (1 << (14 - fraction_bits));
    const int above_least = exponent > least ? exponent - least : 0;
    const int dropped = DOUBLE_FRACTION_BITS - fraction_bits + least + above_least - exponent;
    if (dropped > DOUBLE_FRACTION_BITS + 1)
        return (uint16_t)sign;
    const uint64_t significand = implied_one | fraction;
    const uint64_t rounded =
        (significand + (UINT64_C(1) << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
    const uint64_t magnitude = ((uint64_t)above_least << fraction_bits) + rounded;
    return (uint16_t)(sign | (magnitude < infinity ? magnitude : infinity));
}

static float float_of_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

ferry_f16 ferry_to_f16(double value)
{
    return (ferry_f16){narrow(value, F16_FRACTION_BITS)};
}

ferry_bf16 ferry_to_bf16(double value)
{
    return (ferry_bf16){narrow(value, BF16_FRACTION_BITS)};
}

float ferry_from_f16(ferry_f16 value)
{
    const uint32_t exponent = value.bits >> F16_FRACTION_BITS & 0x1FU;
    const uint32_t fraction = value.bits & 0x3FFU;
    const float magnitude = exponent == 0
                                ? (float)fraction * 0x1p-24F
                                : float_of_bits((exponent == 0x1F ? 0xFF : exponent + 112) << 23 | fraction << 13);
    return value.bits >> 15 ? -magnitude : magnitude;
}

float ferry_from_bf16(ferry_bf16 value)
{
    return float_of_bits((uint32_t)value.bits << 16);
}
