#include "launch/types.h"

#include "base/error.h"
#include "launch/arguments.h"

static bool is_integer(ferry_type type)
{
    return type >= FERRY_I8 && type <= FERRY_U64;
}

static bool numbers_match(ferry_type given, ferry_type wanted)
{
    if (given == wanted)
        return true;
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

static ferry_status refuse_size(size_t given, const ferry_parameter *parameter)
{
    return error_set(FERRY_ERR_INVALID,
                     "the host's type has %zu bytes and the kernel's has %zu. Make their members and padding agree.",
                     given, parameter->bytes);
}

ferry_status types_check_elements(const ferry_arg *arg, const ferry_parameter *parameter)
{
    if (stands_for_bytes(arg->type) || (stands_for_bytes(parameter->type) && parameter->lanes <= 1) ||
        parameter->bytes == 0)
        return FERRY_OK;
    if (arg->type != FERRY_STRUCT && parameter->type != FERRY_STRUCT)
        return numbers_match(arg->type, parameter->type) ? FERRY_OK : refuse_type(arg, parameter);
    /* A table is sized as a whole, so its elements are known only to divide it. */
    const bool fits = arg->kind == FERRY_ARG_VALUE ? arg->element_bytes % parameter->bytes == 0
                                                   : arg->element_bytes == parameter->bytes;
    return fits ? FERRY_OK : refuse_size(arg->element_bytes, parameter);
}

ferry_status types_check_value(const ferry_arg *arg, const ferry_parameter *parameter)
{
    if (parameter->bytes != 0 && argument_bytes(arg) != parameter->bytes)
        return refuse_size(argument_bytes(arg), parameter);
    const bool both_numbers = ferry_type_size(arg->type) > 1 && parameter->type != FERRY_STRUCT;
    if (both_numbers && !numbers_match(arg->type, parameter->type))
        return refuse_type(arg, parameter);
    return FERRY_OK;
}
