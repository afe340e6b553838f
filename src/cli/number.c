#include "number.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* One item of a list. */
typedef struct token {
    char text[128];
} token;

typedef enum reading {
    READ_WHOLE,
    READ_INEXACT,
    READ_TOO_LARGE,
    READ_NONSENSE
} reading;

static bool starts_hexadecimal(const char *input)
{
    return input[0] == '0' && (input[1] == 'x' || input[1] == 'X');
}

static const char *skip_sign(const char *input)
{
    return input + (*input == '-' || *input == '+');
}

/* Reads 2^K, 2^K+N or 2^K-N. A negative one has no second term, since the sign of -2^8-1 would not cover it. */
static reading read_power_of_two(const char *input, char **end, uint64_t *magnitude)
{
    const char *exponent = skip_sign(input) + strlen("2^");
    if (!isdigit((unsigned char)*exponent))
        return READ_NONSENSE;
    errno = 0;
    const unsigned long power = strtoul(exponent, end, 10);
    const char sign = **end;
    const bool has_term = *input != '-' && (sign == '+' || sign == '-') && isdigit((unsigned char)(*end)[1]);
    const uint64_t term = has_term ? strtoull(*end + 1, end, 10) : 0;
    if (errno == ERANGE || power > 64 || (power == 64 && (sign != '-' || term == 0)))
        return READ_TOO_LARGE;
    if (power == 64) {
        *magnitude = 0 - term;
        return READ_WHOLE;
    }
    const uint64_t base = (uint64_t)1 << power;
    if (sign == '-')
        return __builtin_sub_overflow(base, term, magnitude) ? READ_NONSENSE : READ_WHOLE;
    return __builtin_add_overflow(base, term, magnitude) ? READ_TOO_LARGE : READ_WHOLE;
}

static bool is_power_of_two(const char *input)
{
    return strncmp(skip_sign(input), "2^", 2) == 0;
}

/* Such as 1e6 or 2.50e1. Within LDBL_DIG digits, no fraction rounds to a whole number. */
static reading read_scientific(const char *digits, uint64_t *magnitude)
{
    char *end = NULL;
    errno = 0;
    const long double value = strtold(digits, &end);
    if (*end != '\0' || starts_hexadecimal(digits))
        return READ_NONSENSE;
    if (value >= 0x1p64L)
        return READ_TOO_LARGE;
    if (errno == ERANGE || value != floorl(value))
        return READ_NONSENSE;
    *magnitude = (uint64_t)value;
    return strcspn(digits, "eE") <= LDBL_DIG && value < ldexpl(1, LDBL_MANT_DIG) ? READ_WHOLE : READ_INEXACT;
}

static reading read_magnitude(const char *input, uint64_t *magnitude)
{
    const char *digits = skip_sign(input);
    char *end = NULL;
    /* The C library would take spaces or a second sign here. */
    if (!isdigit((unsigned char)*digits) && *digits != '.')
        return READ_NONSENSE;
    if (is_power_of_two(input)) {
        const reading result = read_power_of_two(input, &end, magnitude);
        return end && *end == '\0' ? result : READ_NONSENSE;
    }
    errno = 0;
    *magnitude = strtoull(digits, &end, starts_hexadecimal(digits) ? 16 : 10);
    if (*end != '\0')
        return read_scientific(digits, magnitude);
    return errno == ERANGE ? READ_TOO_LARGE : READ_WHOLE;
}

/* Gives the bits of an integer of `bytes` bytes. */
static ferry_status read_integer(const char *input, size_t bytes, bool is_signed, uint64_t *bits)
{
    const uint64_t highest = UINT64_MAX >> (64 - 8 * bytes + is_signed);
    const uint64_t below_zero = is_signed ? highest + 1 : 0;
    uint64_t magnitude = 0;
    const reading result = read_magnitude(input, &magnitude);
    if (result == READ_NONSENSE)
        return usage_failure("'%s' is not a whole number", input);
    if (result == READ_INEXACT)
        return usage_failure("%s cannot be read exactly. Write it with no point and no exponent", input);
    if (result == READ_TOO_LARGE || magnitude > (*input == '-' ? below_zero : highest))
        return usage_failure("%s is out of range, which is %s%" PRIu64 " to %" PRIu64, input, is_signed ? "-" : "",
                             below_zero, highest);
    *bits = *input == '-' ? 0 - magnitude : magnitude;
    return FERRY_OK;
}

const char *number_read_real(const char *input, bool single, double *value)
{
    char *end = NULL;
    uint64_t magnitude = 0;
    if (is_power_of_two(input) && read_power_of_two(input, &end, &magnitude) == READ_WHOLE)
        *value = (single ? (float)magnitude : (double)magnitude) * (*input == '-' ? -1 : 1);
    else
        *value = single ? strtof(input, &end) : strtod(input, &end);
    return end;
}

static bool read_real(const char *input, bool single, double *value)
{
    const char *end = number_read_real(input, single, value);
    return end != input && (*end == '\0' || strcasecmp(end, "f") == 0);
}

static ferry_status read_real_bits(const char *input, ferry_type type, uint64_t *bits)
{
    const double half_overflow = 65520;
    double value = 0;
    if (!read_real(input, type == FERRY_F32, &value))
        return usage_failure("'%s' is not a number", input);
    const bool asks_for_infinity = tolower((unsigned char)*skip_sign(input)) == 'i';
    if (!asks_for_infinity && fabs(value) >= (type == FERRY_F16 ? half_overflow : (double)INFINITY))
        return usage_failure("%s is out of range for a %s", input, ferry_type_name(type));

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

static ferry_status read_scalar(const char *input, ferry_type type, unsigned char *to)
{
    const size_t bytes = ferry_type_size(type);
    const bool is_real = type == FERRY_F16 || type == FERRY_F32 || type == FERRY_F64;
    const bool is_signed = type == FERRY_I8 || type == FERRY_I16 || type == FERRY_I32 || type == FERRY_I64;
    uint64_t bits = 0;
    const ferry_status status =
        is_real ? read_real_bits(input, type, &bits) : read_integer(input, bytes, is_signed, &bits);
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

bool number_is_spelled(const char *input)
{
    double value = 0;
    return strlen(input) < sizeof(token) && read_real(input, false, &value);
}

ferry_status number_read_vector(const char *input, ferry_type type, unsigned lanes, unsigned char *to)
{
    size_t given = 1;
    for (const char *at = input; *at; at++)
        given += *at == ',';
    if (given > 1 && lanes == 1)
        return usage_failure("'%s' is not one number. The decimal mark is a point", input);
    if (given > 1 && given != lanes)
        return usage_failure("'%s' is %zu numbers: give %u, or one for all", input, given, lanes);

    const char *rest = input;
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

ferry_status number_read_sizes(const char *input, size_t most, size_t *sizes, size_t *count)
{
    *count = 0;
    for (const char *rest = input; rest;) {
        if (*count == most)
            return usage_failure("'%s' has more than %zu sizes", input, most);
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
