#include "number.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

/* One item of a list. */
typedef struct token {
    char text[128];
} token;

typedef enum reading {
    READ_WHOLE,
    READ_FRACTION,
    READ_TOO_LARGE,
    READ_NONSENSE
} reading;

static bool starts_hexadecimal(const char *text)
{
    return text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
}

static bool is_all(const char *text, const char *characters)
{
    return *text != '\0' && text[strspn(text, characters)] == '\0';
}

static const char *skip_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

static reading read_digits(const char *text, int base, uint64_t *value)
{
    if (!is_all(text, base == 16 ? DIGITS "abcdefABCDEF" : DIGITS))
        return READ_NONSENSE;
    errno = 0;
    *value = strtoull(text, NULL, base);
    return errno == ERANGE ? READ_TOO_LARGE : READ_WHOLE;
}

/* What follows "2^": K, K+N or K-N. */
static reading read_power_of_two(const char *text, uint64_t *value)
{
    if (!isdigit((unsigned char)*text))
        return READ_NONSENSE;
    char *sign = NULL;
    const unsigned long power = strtoul(text, &sign, 10);
    uint64_t term = 0;
    if (*sign != '\0' && (skip_sign(sign) == sign || read_digits(sign + 1, 10, &term) != READ_WHOLE))
        return READ_NONSENSE;
    if (power == 64 && *sign == '-' && term > 0) {
        *value = 0 - term;
        return READ_WHOLE;
    }
    if (power >= 64)
        return READ_TOO_LARGE;
    const uint64_t base = (uint64_t)1 << power;
    if (*sign == '-')
        return __builtin_sub_overflow(base, term, value) ? READ_NONSENSE : READ_WHOLE;
    return __builtin_add_overflow(base, term, value) ? READ_TOO_LARGE : READ_WHOLE;
}

/* Digit by digit, since a double would change the last digits of a large integer. */
static reading read_decimal(const char *text, uint64_t *value)
{
    const size_t whole_digits = strspn(text, DIGITS);
    const char *fraction = text + whole_digits + (text[whole_digits] == '.');
    const size_t fraction_digits = strspn(fraction, DIGITS);
    const char *end = fraction + fraction_digits;
    const bool has_exponent = (*end == 'e' || *end == 'E') && is_all(skip_sign(end + 1), DIGITS);
    if (whole_digits + fraction_digits == 0 || (*end != '\0' && !has_exponent))
        return READ_NONSENSE;

    /* Any exponent beyond the limit has the same effect on a token's digits. */
    const double limit = 2 * sizeof(token);
    long places = (long)whole_digits + (has_exponent ? (long)fmax(-limit, fmin(strtod(end + 1, NULL), limit)) : 0);
    *value = 0;
    while (text < end || places > 0) {
        const int character = text < end ? *text++ : '0';
        if (character == '.')
            continue;
        if (places-- <= 0) {
            if (character != '0')
                return READ_FRACTION;
        } else if (__builtin_mul_overflow(*value, 10, value) ||
                   __builtin_add_overflow(*value, character - '0', value)) {
            return READ_TOO_LARGE;
        }
    }
    return READ_WHOLE;
}

static reading read_magnitude(const char *text, uint64_t *magnitude)
{
    const char *digits = skip_sign(text);
    if (starts_hexadecimal(digits))
        return read_digits(digits + 2, 16, magnitude);
    if (strncmp(digits, "2^", 2) != 0)
        return read_decimal(digits, magnitude);
    /* The sign of -2^8-1 does not cover its second term. */
    return *text == '-' && strpbrk(digits, "+-") ? READ_NONSENSE : read_power_of_two(digits + 2, magnitude);
}

/* Gives the bits of an integer of `bytes` bytes. */
static ferry_status read_integer(const char *text, size_t bytes, bool is_signed, uint64_t *bits)
{
    const uint64_t highest = UINT64_MAX >> (64 - 8 * bytes + is_signed);
    const uint64_t below_zero = is_signed ? highest + 1 : 0;
    uint64_t magnitude = 0;
    const reading result = read_magnitude(text, &magnitude);
    if (result == READ_NONSENSE || result == READ_FRACTION)
        return usage_failure("'%s' is not a whole number", text);
    if (result == READ_TOO_LARGE || magnitude > (*text == '-' ? below_zero : highest))
        return usage_failure("%s is out of range, which is %s%" PRIu64 " to %" PRIu64, text, is_signed ? "-" : "",
                             below_zero, highest);
    *bits = *text == '-' ? 0 - magnitude : magnitude;
    return FERRY_OK;
}

/* A `single` is rounded once, straight from the digits. */
static bool read_real(const char *text, bool single, double *value)
{
    uint64_t magnitude = 0;
    if (read_magnitude(text, &magnitude) == READ_WHOLE) {
        *value = (single ? (float)magnitude : (double)magnitude) * (*text == '-' ? -1 : 1);
        return true;
    }
    char *end = NULL;
    *value = single ? strtof(text, &end) : strtod(text, &end);
    return end != text && (*end == '\0' || strcasecmp(end, "f") == 0);
}

static ferry_status read_real_bits(const char *text, ferry_type type, uint64_t *bits)
{
    const double half_overflow = 65520;
    double value = 0;
    if (!read_real(text, type == FERRY_F32, &value))
        return usage_failure("'%s' is not a number", text);
    const bool asks_for_infinity = tolower((unsigned char)*skip_sign(text)) == 'i';
    if (!asks_for_infinity && fabs(value) >= (type == FERRY_F16 ? half_overflow : (double)INFINITY))
        return usage_failure("%s is out of range for a %s", text, ferry_type_name(type));

    if (type == FERRY_F64) {
        memcpy(bits, &value, sizeof value);
    } else if (type == FERRY_F32) {
        uint32_t narrow = 0;
        memcpy(&narrow, &(float){(float)value}, sizeof narrow);
        *bits = narrow;
    } else {
        *bits = ferry_to_f16(value).bits;
    }
    return FERRY_OK;
}

static ferry_status read_scalar(const char *text, ferry_type type, unsigned char *to)
{
    const size_t bytes = ferry_type_size(type);
    const bool is_real = type == FERRY_F16 || type == FERRY_F32 || type == FERRY_F64;
    const bool is_signed = type == FERRY_I8 || type == FERRY_I16 || type == FERRY_I32 || type == FERRY_I64;
    uint64_t bits = 0;
    const ferry_status status =
        is_real ? read_real_bits(text, type, &bits) : read_integer(text, bytes, is_signed, &bits);
    const size_t low_end = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof bits - bytes : 0;
    memcpy(to, (const unsigned char *)&bits + low_end, bytes);
    return status;
}

/* Takes the text up to a separator, without the spaces round it. `*list` is NULL after the last item. */
static ferry_status take_token(const char **list, const char *separators, token *item)
{
    const char *start = *list + strspn(*list, " ");
    size_t length = starts_hexadecimal(start) ? 2 : 0;
    length += strcspn(start + length, separators);
    *list = start[length] != '\0' ? start + length + 1 : NULL;
    while (length > 0 && start[length - 1] == ' ')
        length--;
    if (length >= sizeof item->text)
        return usage_failure("a number may have at most %zu characters", sizeof item->text - 1);
    memcpy(item->text, start, length);
    item->text[length] = '\0';
    return FERRY_OK;
}

bool number_is_spelled(const char *text)
{
    double value = 0;
    return strlen(text) < sizeof(token) && read_real(text, false, &value);
}

ferry_status number_read_vector(const char *text, ferry_type type, unsigned lanes, unsigned char *to)
{
    size_t given = 1;
    for (const char *at = text; *at; at++)
        given += *at == ',';
    if (given > 1 && lanes == 1)
        return usage_failure("'%s' is not one number. The decimal mark is a point", text);
    if (given > 1 && given != lanes)
        return usage_failure("'%s' is %zu numbers: give %u, or one for all", text, given, lanes);

    const char *rest = text;
    ferry_status status = FERRY_OK;
    token item = {0};
    for (unsigned lane = 0; lane < lanes && status == FERRY_OK; lane++) {
        if (rest)
            status = take_token(&rest, ",", &item);
        if (status == FERRY_OK)
            status = read_scalar(item.text, type, to + lane * ferry_type_size(type));
    }
    return status;
}

ferry_status number_read_sizes(const char *text, size_t most, size_t *sizes, size_t *count)
{
    *count = 0;
    for (const char *rest = text; rest;) {
        if (*count == most)
            return usage_failure("'%s' has more than %zu sizes", text, most);
        token item = {0};
        uint64_t size = 0;
        ferry_status status = take_token(&rest, ",x", &item);
        if (status == FERRY_OK)
            status = read_integer(item.text, sizeof *sizes, false, &size);
        if (status != FERRY_OK)
            return status;
        sizes[(*count)++] = (size_t)size;
    }
    return FERRY_OK;
}
