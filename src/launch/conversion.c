#include "launch/conversion.h"

#include "base/error.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Any whole number that an argument can hold. */
typedef struct {
    bool negative;
    uint64_t magnitude;
} whole_number;

static ferry_status convert_to_real(const ferry_arg *number, ferry_type type, void *converted)
{
    double wide = number->as.real;
    float narrow;
    /* An integer goes straight to float, since rounding twice can give another value. */
    if (number->kind == FERRY_ARG_SIGNED) {
        wide = (double)number->as.signed_integer;
        narrow = (float)number->as.signed_integer;
    } else if (number->kind == FERRY_ARG_UNSIGNED) {
        wide = (double)number->as.unsigned_integer;
        narrow = (float)number->as.unsigned_integer;
    } else {
        narrow = (float)wide;
    }
    if (type == FERRY_F64) {
        memcpy(converted, &wide, sizeof wide);
        return FERRY_OK;
    }
    if (isinf(narrow) && !isinf(wide))
        return error_set(FERRY_ERR_INVALID, "%g is out of range for float, which ends at %g", wide, (double)FLT_MAX);
    memcpy(converted, &narrow, sizeof narrow);
    return FERRY_OK;
}

static ferry_status read_whole(const ferry_arg *number, ferry_type type, whole_number *whole)
{
    if (number->kind != FERRY_ARG_REAL) {
        whole->negative = number->kind == FERRY_ARG_SIGNED && number->as.signed_integer < 0;
        whole->magnitude = whole->negative ? 0 - number->as.unsigned_integer : number->as.unsigned_integer;
        return FERRY_OK;
    }
    const double real = number->as.real;
    const double size = real < 0 ? -real : real;
    if (!(size < 0x1p64))
        return error_set(FERRY_ERR_INVALID, "%g is out of range for %s", real, ferry_type_name(type));
    *whole = (whole_number){.negative = real < 0, .magnitude = (uint64_t)size};
    if ((double)whole->magnitude != size)
        return error_set(FERRY_ERR_INVALID, "%.15g is a fraction, and %s takes whole numbers. Round it first.", real,
                         ferry_type_name(type));
    return FERRY_OK;
}

static void store(uint64_t bits, size_t bytes, void *converted)
{
    if (bytes == sizeof(uint64_t))
        memcpy(converted, &bits, sizeof bits);
    else if (bytes == sizeof(uint32_t))
        memcpy(converted, &(uint32_t){(uint32_t)bits}, sizeof(uint32_t));
    else if (bytes == sizeof(uint16_t))
        memcpy(converted, &(uint16_t){(uint16_t)bits}, sizeof(uint16_t));
    else
        memcpy(converted, &(uint8_t){(uint8_t)bits}, sizeof(uint8_t));
}

ferry_status number_convert(const ferry_arg *number, const ferry_parameter *parameter, void *converted)
{
    const ferry_type type = parameter->type;
    if (type == FERRY_F32 || type == FERRY_F64)
        return convert_to_real(number, type, converted);

    whole_number whole = {0};
    const ferry_status status = read_whole(number, type, &whole);
    if (status != FERRY_OK)
        return status;
    const size_t bytes = parameter->bytes;
    const bool is_signed = type == FERRY_I8 || type == FERRY_I16 || type == FERRY_I32 || type == FERRY_I64;
    const uint64_t all_ones = UINT64_MAX >> (64 - 8 * bytes);
    const uint64_t highest = is_signed && !parameter->either_sign ? all_ones / 2 : all_ones;
    const uint64_t lowest_magnitude = is_signed ? all_ones / 2 + 1 : 0;
    if (whole.magnitude > (whole.negative ? lowest_magnitude : highest))
        return error_set(FERRY_ERR_INVALID,
                         "%s%" PRIu64 " is out of range for %s, which holds %s%" PRIu64 " to %" PRIu64,
                         whole.negative ? "-" : "", whole.magnitude, ferry_type_name(type), is_signed ? "-" : "",
                         lowest_magnitude, highest);
    store(whole.negative ? 0 - whole.magnitude : whole.magnitude, bytes, converted);
    return FERRY_OK;
}
