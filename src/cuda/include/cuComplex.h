/* Complex numbers as pairs, for C as well as C++. */
#ifndef FERRY_CUDA_COMPLEX_H
#define FERRY_CUDA_COMPLEX_H

#include "vector_functions.h"

#include <math.h>

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

/* clang-format off */
#define FERRY_CUDA_COMPLEX_(C, T, f) \
    FERRY_CUDA_BOTH_ C make_##C(T real, T imaginary) { return make_##T##2(real, imaginary); } \
    FERRY_CUDA_BOTH_ T cuCreal##f(C a) { return a.x; } \
    FERRY_CUDA_BOTH_ T cuCimag##f(C a) { return a.y; } \
    FERRY_CUDA_BOTH_ T cuCabs##f(C a) { return hypot##f(a.x, a.y); } \
    FERRY_CUDA_BOTH_ C cuConj##f(C a) { return make_##C(a.x, -a.y); } \
    FERRY_CUDA_BOTH_ C cuCadd##f(C a, C b) { return make_##C(a.x + b.x, a.y + b.y); } \
    FERRY_CUDA_BOTH_ C cuCsub##f(C a, C b) { return make_##C(a.x - b.x, a.y - b.y); } \
    FERRY_CUDA_BOTH_ C cuCmul##f(C a, C b) { return make_##C(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); } \
    FERRY_CUDA_BOTH_ C cuCfma##f(C a, C b, C c) { return cuCadd##f(cuCmul##f(a, b), c); } \
    /* By Smith's method, in which no square overflows. */ \
    FERRY_CUDA_BOTH_ C cuCdiv##f(C a, C b) \
    { \
        if (fabs##f(b.x) < fabs##f(b.y)) { \
            a = make_##C(a.y, -a.x); \
            b = make_##C(b.y, -b.x); \
        } \
        const T ratio = b.y / b.x; \
        const T size = b.x + b.y * ratio; \
        return make_##C((a.x + a.y * ratio) / size, (a.y - a.x * ratio) / size); \
    }
FERRY_CUDA_COMPLEX_(cuFloatComplex, float, f)
FERRY_CUDA_COMPLEX_(cuDoubleComplex, double, )

FERRY_CUDA_BOTH_ cuComplex make_cuComplex(float real, float imaginary) { return make_float2(real, imaginary); }
FERRY_CUDA_BOTH_ cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return make_double2(a.x, a.y); }
FERRY_CUDA_BOTH_ cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return make_float2((float)a.x, (float)a.y); }
/* clang-format on */

#endif
