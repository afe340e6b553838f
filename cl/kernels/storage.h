/* Numbers that are stored in one type and computed with in another. T is a name from ferry_type_name. Nothing here
 * needs cl_khr_fp16.
 *
 *     STORED(T), STORED_BYTES(T)   what lies in memory
 *     WIDEN(T, x), WIDEN_N(T, N, x)    a stored number, or a vector of N, as float or double
 *     NARROW(T, x), NARROW_N(T, N, x)  the other way, to the nearest with ties to even */
#ifndef FERRY_KERNELS_STORAGE_H
#define FERRY_KERNELS_STORAGE_H

#include <ferry/kernels/narrow.h>

#define STORAGE_PASTE_(a, b) a##b
#define STORAGE_PASTE(a, b) STORAGE_PASTE_(a, b)
#define STORAGE_INLINE static inline __attribute__((always_inline))

#define STORED(T) STORAGE_PASTE(STORED_, T)
#define STORED_BYTES(T) STORAGE_PASTE(STORED_BYTES_, T)
#define WIDEN_N(T, N, x) STORAGE_PASTE(WIDEN_, T)(N, x)
#define NARROW_N(T, N, x) STORAGE_PASTE(NARROW_, T)(N, x)
#define WIDEN(T, x) WIDEN_N(T, , x)
#define NARROW(T, x) NARROW_N(T, , x)

#define STORED_double double
#define STORED_BYTES_double 8
#define WIDEN_double(N, x) (x)
#define NARROW_double(N, x) (x)

#define STORED_float float
#define STORED_BYTES_float 4
#define WIDEN_float(N, x) (x)
#define NARROW_float(N, x) (x)

#define STORED_half ushort
#define STORED_BYTES_half 2
#define WIDEN_half(N, x) STORAGE_PASTE(ferry_widen_half, N)(x)
#define NARROW_half(N, x) STORAGE_PASTE(ferry_narrow_half, N)(x)

#define STORED_bfloat16 ushort
#define STORED_BYTES_bfloat16 2
#define WIDEN_bfloat16(N, x) STORAGE_PASTE(ferry_widen_bfloat, N)(x)
#define NARROW_bfloat16(N, x) STORAGE_PASTE(ferry_narrow_bfloat, N)(x)

#define STORED_char char
#define STORED_BYTES_char 1
#define WIDEN_char(N, x) STORAGE_PASTE(widen_char, N)(x)

#define DEFINE_VECTORS(N)                            \
    FERRY_DEFINE_NARROW_(N)                          \
    STORAGE_INLINE float##N widen_char##N(char##N x) \
    {                                                \
        return convert_float##N(x);                  \
    }

DEFINE_VECTORS(2)
DEFINE_VECTORS(4)
DEFINE_VECTORS(8)
DEFINE_VECTORS(16)

/* Makes the bits of 2^23 + 128 + x, since a GPU converts integers at an eighth of the rate at which it adds. */
STORAGE_INLINE float widen_char(char x)
{
    return as_float(0x4B000080u ^ as_uchar(x)) - (0x1p23f + 128);
}

#endif
