/* Whether the host's type of an argument is the kernel's. */
#include "launch/record.h"

#include "base/error.h"
#include "launch/arguments.h"

#include <string.h>

static const char long_long_remedy[] = "In OpenCL C, `long long` has 16 bytes: write `long` or `ulong` for 64 bits.";

static bool is_integer(ferry_type type)
{
    return type >= FERRY_I8 && type <= FERRY_U64;
}

static bool numbers_match(ferry_type given, ferry_type wanted)
{
    if (given == wanted)
        return true;
    if (given == FERRY_F16 || given == FERRY_BF16)
        return wanted == FERRY_I16 || wanted == FERRY_U16;
    return is_integer(given) && (is_integer(wanted) || wanted == FERRY_F16) &&
           ferry_type_size(given) == ferry_type_size(wanted);
}

static bool stands_for_bytes(ferry_type type)
{
    return type == FERRY_UNTYPED || type == FERRY_I8 || type == FERRY_U8;
}

static ferry_status refuse_type(const ferry_arg *arg, const ferry_parameter *parameter)
{
    return error_set(FERRY_ERR_INVALID,
                     "it was given %s data, and the kernel would read that as %s. Make the types agree.",
                     ferry_type_name(arg->type), ferry_type_name(parameter->type));
}

static ferry_status refuse_size(const ferry_arg *arg, size_t given, const ferry_parameter *parameter)
{
    const char *remedy = "Make their members and padding agree.";
    if (parameter->lanes == 3 && 4 * given == 3 * parameter->bytes)
        remedy = "A vector of three takes the room of four: pad the host's, or read packed data with vload3.";
    else if (parameter->type == FERRY_STRUCT && parameter->bytes == 2 * given && given == sizeof(int64_t) &&
             is_integer(arg->type))
        remedy = long_long_remedy;
    return error_set(FERRY_ERR_INVALID, "the host's type has %zu bytes and the kernel's has %zu. %s", given,
                     parameter->bytes, remedy);
}

/* The kernel would read or write the padding of the last one, and more if the data is packed. Other vectors may have a
 * tail of single elements, which a kernel can reach through a cast. */
static ferry_status check_whole_triples(const ferry_arg *arg, const ferry_parameter *parameter)
{
    if (parameter->lanes != 3 || arg->kind == FERRY_ARG_POINTER || argument_bytes(arg) % parameter->bytes == 0)
        return FERRY_OK;
    const char *name = ferry_type_name(parameter->type);
    return error_set(FERRY_ERR_INVALID,
                     "%zu bytes are no whole number of %s3, which takes %zu bytes, as %s4 does. Pad each element, or "
                     "take a `%s *` and use vload3 and vstore3.",
                     argument_bytes(arg), name, parameter->bytes, name, name);
}

/* Of a struct or a row, or of numbers that are to be read as a struct. */
static ferry_status check_element_size(const ferry_arg *arg, const ferry_parameter *parameter)
{
    const bool both_numbers = arg->type != FERRY_STRUCT && parameter->type != FERRY_STRUCT;
    /* A table is sized as a whole, so its elements are known only to divide it. */
    if (arg->kind == FERRY_ARG_VALUE || (both_numbers && parameter->row_bytes == 0)
            ? arg->element_bytes % parameter->bytes == 0
            : arg->element_bytes == parameter->bytes || arg->element_bytes == parameter->row_bytes)
        return FERRY_OK;
    if (parameter->row_bytes == 0)
        return refuse_size(arg, arg->element_bytes, parameter);
    return error_set(FERRY_ERR_INVALID,
                     "the host's rows have %zu bytes and the kernel's have %zu. Make their lengths and types agree.",
                     arg->element_bytes, parameter->row_bytes);
}

__attribute__((noinline)) static ferry_status check_element_type(const ferry_arg *arg, const ferry_parameter *parameter)
{
    const bool is_row = arg->kind != FERRY_ARG_VALUE && arg->type != FERRY_UNTYPED && arg->type != FERRY_STRUCT &&
                        arg->element_bytes > ferry_type_size(arg->type);
    if ((stands_for_bytes(arg->type) && !is_row) || (stands_for_bytes(parameter->type) && parameter->lanes <= 1))
        return FERRY_OK;
    const bool both_numbers = arg->type != FERRY_STRUCT && parameter->type != FERRY_STRUCT;
    if (both_numbers && !stands_for_bytes(arg->type) && !numbers_match(arg->type, parameter->type))
        return refuse_type(arg, parameter);
    return both_numbers && !is_row ? FERRY_OK : check_element_size(arg, parameter);
}

ferry_status types_check_elements(const ferry_arg *arg, const ferry_parameter *parameter)
{
    const bool is_plain =
        arg->type == FERRY_UNTYPED || (arg->type == parameter->type && arg->element_bytes == parameter->bytes);
    if (parameter->bytes == 0 || (is_plain && parameter->lanes != 3))
        return FERRY_OK;
    const ferry_status status = check_element_type(arg, parameter);
    return status == FERRY_OK ? check_whole_triples(arg, parameter) : status;
}

ferry_status types_check_value(const ferry_arg *arg, const ferry_parameter *parameter)
{
    if (parameter->bytes != 0 && argument_bytes(arg) != parameter->bytes)
        return refuse_size(arg, argument_bytes(arg), parameter);
    const bool both_numbers = ferry_type_size(arg->type) > 1 && parameter->type != FERRY_STRUCT;
    if (both_numbers && !numbers_match(arg->type, parameter->type))
        return refuse_type(arg, parameter);
    return FERRY_OK;
}

ferry_status types_refuse_number(const ferry_parameter *parameter)
{
    return error_set(FERRY_ERR_INVALID, "it was given a number. %s",
                     strstr(parameter->declaration, "long long") ? long_long_remedy : "Pass ferry_value(variable).");
}
