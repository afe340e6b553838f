#include "algorithms/reference.h"

#include "algorithms/types.h"

#include <inttypes.h>
#include <stdio.h>

uint64_t reference_noise(uint64_t index)
{
    uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93U;
    return bits ^ bits >> 32;
}

void reference_set(const reference_array *array, size_t index, reference_number value)
{
    if (index >= array->count)
        return;
    const size_t bytes = ferry_type_size(array->type);
    if (array->type == FERRY_F32)
        ((float *)array->elements)[index] = (float)value.real;
    else if (array->type == FERRY_F64)
        ((double *)array->elements)[index] = value.real;
    else if (array->type == FERRY_COMPLEX_F32)
        ((ferry_complex_f32 *)array->elements)[index] = (ferry_complex_f32){(float)-value.real, (float)value.real};
    else if (array->type == FERRY_COMPLEX_F64)
        ((ferry_complex_f64 *)array->elements)[index] = (ferry_complex_f64){-value.real, value.real};
    else if (type_is_narrow(array->type))
        ((uint16_t *)array->elements)[index] = type_bits_of_narrow(array->type, value.real);
    else if (bytes == 1)
        ((uint8_t *)array->elements)[index] = (uint8_t)value.whole;
    else if (bytes == 2)
        ((uint16_t *)array->elements)[index] = (uint16_t)value.whole;
    else if (bytes == 4)
        ((uint32_t *)array->elements)[index] = (uint32_t)value.whole;
    else
        ((uint64_t *)array->elements)[index] = value.whole;
}

reference_number reference_get(const reference_array *array, size_t index)
{
    const void *all = array->elements;
    switch (index < array->count ? array->type : FERRY_UNTYPED) {
    case FERRY_I8:
        return reference_of(((const int8_t *)all)[index]);
    case FERRY_U8:
        return reference_of(((const uint8_t *)all)[index]);
    case FERRY_I16:
        return reference_of(((const int16_t *)all)[index]);
    case FERRY_U16:
        return reference_of(((const uint16_t *)all)[index]);
    case FERRY_I32:
        return reference_of(((const int32_t *)all)[index]);
    case FERRY_U32:
        return reference_of(((const uint32_t *)all)[index]);
    case FERRY_I64:
        return reference_of(((const int64_t *)all)[index]);
    case FERRY_U64:
        return (reference_number){((const uint64_t *)all)[index], (double)((const uint64_t *)all)[index]};
    case FERRY_F32:
        return (reference_number){.real = ((const float *)all)[index]};
    case FERRY_F64:
        return (reference_number){.real = ((const double *)all)[index]};
    case FERRY_F16:
    case FERRY_BF16:
        return (reference_number){.real = type_value_of_narrow(array->type, ((const uint16_t *)all)[index])};
    /* Depends on both parts, and gives back the number that reference_set stored. */
    case FERRY_COMPLEX_F32:
        return (reference_number){.real = ((const float *)all)[2 * index] + 2.0 * ((const float *)all)[2 * index + 1]};
    case FERRY_COMPLEX_F64:
        return (reference_number){.real = ((const double *)all)[2 * index] + 2 * ((const double *)all)[2 * index + 1]};
    default:
        return reference_of(0);
    }
}

static bool is_less(ferry_type type, reference_number a, reference_number b)
{
    if (!type_is_integer(type))
        return a.real < b.real;
    return type_is_signed_integer(type) ? (int64_t)a.whole < (int64_t)b.whole : a.whole < b.whole;
}

bool reference_beats(ferry_type type, ferry_operator op, reference_number b, reference_number a)
{
    return op == FERRY_OP_MIN ? is_less(type, b, a) : is_less(type, a, b);
}

reference_number reference_combine(ferry_type type, ferry_operator op, reference_number a, reference_number b)
{
    if (op == FERRY_OP_SUM)
        return (reference_number){a.whole + b.whole, a.real + b.real};
    return reference_beats(type, op, b, a) ? b : a;
}

bool reference_are_near(ferry_type type, reference_number a, reference_number b, double tolerance)
{
    return !type_is_integer(type) ? a.real - b.real <= tolerance && b.real - a.real <= tolerance : a.whole == b.whole;
}

reference_text reference_format(ferry_type type, reference_number value)
{
    reference_text words;
    if (!type_is_integer(type))
        (void)snprintf(words.digits, sizeof words.digits, "%.9g", value.real);
    else if (type_is_signed_integer(type))
        (void)snprintf(words.digits, sizeof words.digits, "%" PRId64, (int64_t)value.whole);
    else
        (void)snprintf(words.digits, sizeof words.digits, "%" PRIu64, value.whole);
    return words;
}
