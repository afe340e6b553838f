/* Whether a caller's pointer fits the type that a call names. */
#include "algorithms/types.h"

#include <ferry/algorithms.h>

static bool is_number(ferry_type type)
{
    return ferry_type_size(type) > 0;
}

static bool fits(ferry_type pointee, ferry_type type)
{
    if (pointee == FERRY_POINTERS_)
        return type_is_integer(type) && ferry_type_size(type) == sizeof(void *);
    if (!is_number(pointee) || ferry_type_size(pointee) == 1)
        return true;
    if (type_is_integer(pointee))
        return ferry_type_size(pointee) == ferry_type_size(type) && (type_is_integer(type) || type_is_narrow(type));
    return type_of_parts(pointee) == type_of_parts(type);
}

const char *type_constant(ferry_type type)
{
    static const char *const names[] = {[FERRY_I8] = "FERRY_I8",
                                        [FERRY_U8] = "FERRY_U8",
                                        [FERRY_I16] = "FERRY_I16",
                                        [FERRY_U16] = "FERRY_U16",
                                        [FERRY_I32] = "FERRY_I32",
                                        [FERRY_U32] = "FERRY_U32",
                                        [FERRY_I64] = "FERRY_I64",
                                        [FERRY_U64] = "FERRY_U64",
                                        [FERRY_F32] = "FERRY_F32",
                                        [FERRY_F64] = "FERRY_F64",
                                        [FERRY_F16] = "FERRY_F16",
                                        [FERRY_BF16] = "FERRY_BF16",
                                        [FERRY_COMPLEX_F32] = "FERRY_COMPLEX_F32",
                                        [FERRY_COMPLEX_F64] = "FERRY_COMPLEX_F64"};
    return names[type];
}

ferry_type ferry_check_pointee(ferry_type type, ferry_type pointee, const char *name)
{
    if (pointee == type || !is_number(type) || fits(pointee, type))
        return type;
    if (pointee == FERRY_POINTERS_)
        ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_INVALID,
                           "'%s' points to a pointer, but its type is given as %s. Pass the pointer, not its address.",
                           name, type_constant(type));
    else
        ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_INVALID,
                           "'%s' points to %s, but its type is given as %s. Give %s or, to take its bytes as %s, cast "
                           "it to void *.",
                           name, ferry_type_name(pointee), type_constant(type), type_constant(pointee),
                           ferry_type_name(type));
    return FERRY_REFUSED_TYPE;
}
