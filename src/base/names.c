/* The names and sizes of the public enumerations. */
#include "base/numbers.h"

#include <ferry/base.h>

const char *ferry_version(void)
{
    return FERRY_VERSION;
}

const char *ferry_status_name(ferry_status status)
{
#define NAME(enumerator) [enumerator] = #enumerator
    static const char *const names[] = {
        NAME(FERRY_OK),
        NAME(FERRY_PENDING),
        NAME(FERRY_ERR_INVALID),
        NAME(FERRY_ERR_NO_DEVICE),
        NAME(FERRY_ERR_BUILD),
        NAME(FERRY_ERR_IO),
        NAME(FERRY_ERR_OUT_OF_MEMORY),
        NAME(FERRY_ERR_LIMIT),
        NAME(FERRY_ERR_UNSUPPORTED),
        NAME(FERRY_ERR_DRIVER),
        NAME(FERRY_ERR_DEVICE_LOST),
        NAME(FERRY_ERR_FORKED),
        NAME(FERRY_ERR_CHECK),
        NAME(FERRY_ERR_USER),
    };
#undef NAME
    return (size_t)status < COUNT_OF(names) ? names[status] : "an unknown status";
}

static const struct {
    const char *name;
    size_t bytes;
} types[] = {
    [FERRY_UNTYPED] = {"void", 0},
    [FERRY_I8] = {"char", 1},
    [FERRY_U8] = {"uchar", 1},
    [FERRY_I16] = {"short", 2},
    [FERRY_U16] = {"ushort", 2},
    [FERRY_I32] = {"int", 4},
    [FERRY_U32] = {"uint", 4},
    [FERRY_I64] = {"long", 8},
    [FERRY_U64] = {"ulong", 8},
    [FERRY_F32] = {"float", 4},
    [FERRY_F64] = {"double", 8},
    [FERRY_F16] = {"half", 2},
    [FERRY_STRUCT] = {"struct", 0},
    [FERRY_BF16] = {"bfloat16", 2},
    [FERRY_COMPLEX_F32] = {"complex float", 8},
    [FERRY_COMPLEX_F64] = {"complex double", 16},
};

size_t ferry_type_size(ferry_type type)
{
    return (size_t)type < COUNT_OF(types) ? types[type].bytes : 0;
}

const char *ferry_type_name(ferry_type type)
{
    return (size_t)type < COUNT_OF(types) && types[type].name ? types[type].name : "an unknown type";
}
