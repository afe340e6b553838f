/* Whether a caller's pointer fits the type that a call names. */
#include "algorithms/types.h"

#include <ferry/algorithms.h>

static bool is_number(ferry_type type)
{
    return type >= FERRY_I8 && type <= FERRY_F64;
}

static bool fits(ferry_type pointee, ferry_type type)
{
    if (pointee == FERRY_POINTERS_)
        return !type_is_real(type) && ferry_type_size(type) == sizeof(void *);
    if (!is_number(pointee) || ferry_type_size(pointee) == 1)
        return true;
    return ferry_type_size(pointee) == ferry_type_size(type) && type_is_real(pointee) == type_is_real(type);
}

static const char *constant_of(ferry_type type)
{
    static const char *const names[] = {
        [FERRY_I8] = "FERRY_I8",   [FERRY_U8] = "FERRY_U8",   [FERRY_I16] = "FERRY_I16", [FERRY_U16] = "FERRY_U16",
        [FERRY_I32] = "FERRY_I32", [FERRY_U32] = "FERRY_U32", [FERRY_I64] = "FERRY_I64", [FERRY_U64] = "FERRY_U64",
        [FERRY_F32] = "FERRY_F32", [FERRY_F64] = "FERRY_F64"};
    return names[type];
}

ferry_type ferry_check_pointee(ferry_type type, ferry_type pointee, const char *name)
{
    if (pointee == type || !is_number(type) || fits(pointee, type))
        return type;
    if (pointee == FERRY_POINTERS_)
        ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_INVALID,
                           "'%s' points to a pointer, but its type is given as %s. Pass the pointer, not its address.",
                           name, constant_of(type));
    else
        ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_INVALID,
                           "'%s' points to %s, but its type is given as %s. Give %s or, to take its bytes as %s, cast "
                           "it to void *.",
                           name, ferry_type_name(pointee), constant_of(type), constant_of(pointee),
                           ferry_type_name(type));
    return FERRY_REFUSED_TYPE;
}
