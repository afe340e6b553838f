/* The families of number types. */
#ifndef FERRY_ALGORITHMS_TYPES_H
#define FERRY_ALGORITHMS_TYPES_H

#include <ferry/arguments.h>
#include <ferry/numbers.h>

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

/* Whether it is one floating-point number, of any width. */
static inline bool type_is_floating(ferry_type type)
{
    return type_is_real(type) || type_is_narrow(type);
}

static inline uint64_t type_bits_of_infinity(ferry_type type)
{
    return type == FERRY_F16    ? 0x7C00U
           : type == FERRY_BF16 ? 0x7F80U
           : type == FERRY_F32  ? 0x7F800000U
                                : 0x7FF0000000000000U;
}

/* The type of a complex number's two parts. Any other is its own. */
static inline ferry_type type_of_parts(ferry_type type)
{
    return type == FERRY_COMPLEX_F32 ? FERRY_F32 : type == FERRY_COMPLEX_F64 ? FERRY_F64 : type;
}

/* What kernels compute with where this type is stored. */
static inline ferry_type type_computed(ferry_type type)
{
    return type_is_narrow(type) ? FERRY_F32 : type;
}

/* In OpenCL C, an element as it lies in memory. With a number behind it, it names a run of so many. */
static inline const char *type_name_stored(ferry_type type)
{
    if (type == FERRY_COMPLEX_F64)
        return "ferry_cdouble";
    return ferry_type_name(type_is_narrow(type) ? FERRY_U16 : type_is_complex(type) ? FERRY_U64 : type);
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

/* The same in OpenCL C, up to 16 bytes. */
static inline const char *type_name_of_bits(size_t bytes)
{
    return bytes == 16 ? "uint4" : ferry_type_name(type_of_bits(bytes));
}

static inline uint16_t type_bits_of_narrow(ferry_type type, double value)
{
    return type == FERRY_F16 ? ferry_to_f16(value).bits : ferry_to_bf16(value).bits;
}

static inline float type_value_of_narrow(ferry_type type, uint16_t bits)
{
    return type == FERRY_F16 ? ferry_from_f16((ferry_f16){bits}) : ferry_from_bf16((ferry_bf16){bits});
}

static inline double number_as_real(const ferry_arg *number)
{
    return number->kind == FERRY_ARG_REAL     ? number->as.real
           : number->kind == FERRY_ARG_SIGNED ? (double)number->as.signed_integer
                                              : (double)number->as.unsigned_integer;
}

static inline float type_round_to_narrow(ferry_type type, const ferry_arg *number)
{
    return type_value_of_narrow(type, type_bits_of_narrow(type, number_as_real(number)));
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
