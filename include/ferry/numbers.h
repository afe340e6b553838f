/* The host's types for the numbers that C has no portable name for: half, bfloat16 and complex. */
#ifndef FERRY_NUMBERS_H
#define FERRY_NUMBERS_H

#include <ferry/base.h>

#ifdef __cplusplus
#define FERRY_ALIGNED_(bytes) alignas(bytes)
#else
#define FERRY_ALIGNED_(bytes) _Alignas(bytes)
#endif

/* FERRY_F16: IEEE 754 binary16, with 11 significant bits, up to 65504. A kernel takes it as `half` or `ushort`. */
typedef struct ferry_f16 {
    uint16_t bits;
} ferry_f16;

/* FERRY_BF16: the upper half of a float, so its range with 8 significant bits. A kernel takes it as `ushort`. */
typedef struct ferry_bf16 {
    uint16_t bits;
} ferry_bf16;

/* FERRY_COMPLEX_F32, with the layout of `float _Complex`, `std::complex<float>` and a kernel's `float2`. It must be
 * aligned to its size. The kernel library takes pointers to the first two as this type, and copies an array of them
 * that is aligned only as a float is. */
typedef struct ferry_complex_f32 {
    FERRY_ALIGNED_(8) float re;
    float im;
} ferry_complex_f32;

/* FERRY_COMPLEX_F64: the same for doubles. */
typedef struct ferry_complex_f64 {
    FERRY_ALIGNED_(16) double re;
    double im;
} ferry_complex_f64;

/* The nearest value, with ties to even. What is too large becomes an infinity, and a NaN stays one. */
FERRY_API ferry_f16 ferry_to_f16(double value);
FERRY_API ferry_bf16 ferry_to_bf16(double value);

/* The same value as a float, which is exact. */
FERRY_API float ferry_from_f16(ferry_f16 value);
FERRY_API float ferry_from_bf16(ferry_bf16 value);

#endif
