/* The families of number types. */
#ifndef FERRY_ALGORITHMS_TYPES_H
#define FERRY_ALGORITHMS_TYPES_H

#include <ferry/base.h>

#include <stdint.h>
#include <string.h>

static inline bool type_is_real(ferry_type type)
{
    return type == FERRY_F32 || type == FERRY_F64;
}

/* The 16-bit formats, which kernels store as `ushort` and compute with as `float`. */
static inline bool type_is_narrow(ferry_type type)
{
    return type == FERRY_F16 || type == FERRY_BF16;
}

static inline bool type_is_complex(ferry_type type)
{
    return type == FERRY_COMPLEX_F32 || type == FERRY_COMPLEX_F64;
}

static inline bool type_is_integer(ferry_type type)
{
    return type >= FERRY_I8 && type <= FERRY_U64;
}

/* The type of a complex number's two parts. Any other is its own. */
static inline ferry_type type_of_parts(ferry_type type)
{
    return type == FERRY_COMPLEX_F32 ? FERRY_F32 : type == FERRY_COMPLEX_F64 ? FERRY_F64 : type;
}

/* The enumerator's own name, such as "FERRY_F32", of a type that has a size. */
const char *type_constant(ferry_type type);

/* One of the ten that every version of OpenCL C computes with. */
static inline bool type_is_plain(ferry_type type)
{
    return type >= FERRY_I8 && type <= FERRY_F64;
}

static inline bool type_is_signed_integer(ferry_type type)
{
    return type == FERRY_I8 || type == FERRY_I16 || type == FERRY_I32 || type == FERRY_I64;
}

static inline uint64_t type_greatest_integer(ferry_type type)
{
    return UINT64_MAX >> (64 - 8 * ferry_type_size(type) + type_is_signed_integer(type));
}

/* What moves an element of 1, 2, 4 or 8 bytes without reading it as a number. */
static inline ferry_type type_of_bits(size_t bytes)
{
    return bytes == 1 ? FERRY_U8 : bytes == 2 ? FERRY_U16 : bytes == 4 ? FERRY_U32 : FERRY_U64;
}

/* `value` rounded to the real type `type`, as the device stores it. */
static inline uint64_t type_bits_of_real(ferry_type type, double value)
{
    const float single = (float)value;
    uint64_t bits = 0;
    if (type == FERRY_F32)
        memcpy(&bits, &single, sizeof single);
    else
        memcpy(&bits, &value, sizeof value);
    return bits;
}

#endif
