/* What CUDA adds to C's math library, for the host as well as the device. */
#ifndef FERRY_CUDA_MATH_EXTRAS_H
#define FERRY_CUDA_MATH_EXTRAS_H

#include "math.h"

#include <math.h>

#define FERRY_CUDA_EXTREMES_(Result, A, B, least, most)       \
    FERRY_CUDA_BOTH_ Result least(A a, B b)                   \
    {                                                         \
        return (Result)a < (Result)b ? (Result)a : (Result)b; \
    }                                                         \
    FERRY_CUDA_BOTH_ Result most(A a, B b)                    \
    {                                                         \
        return (Result)a > (Result)b ? (Result)a : (Result)b; \
    }
#define FERRY_CUDA_INTEGER_EXTREMES_(T)                                \
    FERRY_CUDA_EXTREMES_(T, T, T, min, max)                            \
    FERRY_CUDA_EXTREMES_(unsigned T, unsigned T, unsigned T, min, max) \
    FERRY_CUDA_EXTREMES_(unsigned T, T, unsigned T, min, max)          \
    FERRY_CUDA_EXTREMES_(unsigned T, unsigned T, T, min, max)
FERRY_CUDA_INTEGER_EXTREMES_(int)
FERRY_CUDA_INTEGER_EXTREMES_(long)
FERRY_CUDA_INTEGER_EXTREMES_(long long)
FERRY_CUDA_EXTREMES_(unsigned, unsigned, unsigned, umin, umax)
FERRY_CUDA_EXTREMES_(long long, long long, long long, llmin, llmax)
FERRY_CUDA_EXTREMES_(unsigned long long, unsigned long long, unsigned long long, ullmin, ullmax)

#define FERRY_CUDA_REAL_EXTREMES_(Result, A, B, f) \
    FERRY_CUDA_BOTH_ Result min(A a, B b)          \
    {                                              \
        return __builtin_fmin##f(a, b);            \
    }                                              \
    FERRY_CUDA_BOTH_ Result max(A a, B b)          \
    {                                              \
        return __builtin_fmax##f(a, b);            \
    }
FERRY_CUDA_REAL_EXTREMES_(float, float, float, f)
FERRY_CUDA_REAL_EXTREMES_(double, double, double, )
FERRY_CUDA_REAL_EXTREMES_(double, float, double, )
FERRY_CUDA_REAL_EXTREMES_(double, double, float, )

/* C23 has these, and glibc has them from 2.41 and 2.42 on. */
#define FERRY_CUDA_ON_HOST_(name, ...)               \
    static FERRY_CUDA_INLINE_ double name(double x)  \
    {                                                \
        return __VA_ARGS__;                          \
    }                                                \
    static FERRY_CUDA_INLINE_ float name##f(float x) \
    {                                                \
        return (float)name((double)x);               \
    }
#if !defined(__GLIBC__) || __GLIBC_MINOR__ < 41
FERRY_CUDA_ON_HOST_(sinpi,
                    sin(M_PI *(fabs(remainder(x, 2.0)) > 0.5 ? copysign(1.0, remainder(x, 2.0)) - remainder(x, 2.0)
                                                             : remainder(x, 2.0))))
FERRY_CUDA_ON_HOST_(cospi, sin(M_PI *(0.5 - fabs(remainder(x, 2.0)))))
#endif
#if !defined(__GLIBC__) || __GLIBC_MINOR__ < 42
FERRY_CUDA_ON_HOST_(rsqrt, 1 / sqrt(x))
#endif

namespace ferry_cuda
{
/* The x >= 0 for which erf(x) is y and erfc(x) is rest, which is 1 - y: whichever is the smaller is the more exact.
 * Winitzki's approximation is within 0.2%, and each of Halley's steps triples the digits. */
template <class T> FERRY_CUDA_BOTH_ T invert_erf(T y, T rest)
{
    if (!(rest > 0))
        return rest == 0 ? (T)INFINITY : (T)NAN;
    const T logarithm = y < T(0.5) ? log1p(-y * y) : log(rest * (1 + y));
    const T middle = T(4.330747) + logarithm / 2;
    T x = y < T(0.05) ? y * T(0.886226925452758) : sqrt(sqrt(middle * middle - logarithm / T(0.147)) - middle);
    for (int step = 0; step < (sizeof(T) == 4 ? 3 : 4); step++) {
        const T half_slope = exp(x * x / 2);
        const T miss = (y < T(0.5) ? erf(x) - y : rest - erfc(x)) * half_slope * half_slope * T(0.886226925452758);
        x -= miss / (1 + x * miss);
    }
    return x;
}

/* Past the point where erfc would soon underflow, a continued fraction takes over. */
template <class T> FERRY_CUDA_BOTH_ T scaled_erfc(T x)
{
    if (!(x > 8)) {
        const T square = x * x;
        const T rounding = square < 1000 ? fma(x, x, -square) : 0;
        return exp(square) * erfc(x) * (1 + rounding);
    }
    T fraction = x;
    for (int k = 16; k > 0; k--)
        fraction = x + T(0.5) * k / fraction;
    return T(0.5641895835477563) / fraction;
}

template <class T> FERRY_CUDA_BOTH_ T invert_erfc(T y)
{
    return y > 1 ? -invert_erf(y - 1, 2 - y) : invert_erf(1 - y, y);
}
} // namespace ferry_cuda

/* NAMEf, and NAME for doubles: which is then what NAME of floats computes in, as in CUDA. */
#define FERRY_CUDA_EXTRA_PAIR_(Result, name, parameters, ...)              \
    FERRY_CUDA_EXTRA_FOR_(float, Result, name##f, parameters, __VA_ARGS__) \
    FERRY_CUDA_EXTRA_FOR_(double, Result, name, parameters, __VA_ARGS__)
/* The same, and NAME for floats too. */
#define FERRY_CUDA_EXTRA_(Result, name, parameters, ...)          \
    FERRY_CUDA_EXTRA_PAIR_(Result, name, parameters, __VA_ARGS__) \
    FERRY_CUDA_EXTRA_FOR_(float, Result, name, parameters, __VA_ARGS__)
#define FERRY_CUDA_EXTRA_FOR_(Real, Result, name, parameters, ...) \
    FERRY_CUDA_BOTH_ Result(Real)                                  \
    name parameters(Real)                                          \
    {                                                              \
        typedef Real T __attribute__((unused));                    \
        return __VA_ARGS__;                                        \
    }
#define FERRY_CUDA_VOID_(T) void
#define FERRY_CUDA_XYZ_(T) (T x, T y, T z)
#define FERRY_CUDA_XYZW_(T) (T x, T y, T z, T w)
#define FERRY_CUDA_X_OUTPUTS_(T) (T x, T * sine, T * cosine)

FERRY_CUDA_EXTRA_FOR_(float, FERRY_CUDA_SAME_, rsqrt, FERRY_CUDA_X_, rsqrtf(x))
FERRY_CUDA_EXTRA_FOR_(float, FERRY_CUDA_SAME_, sinpi, FERRY_CUDA_X_, sinpif(x))
FERRY_CUDA_EXTRA_FOR_(float, FERRY_CUDA_SAME_, cospi, FERRY_CUDA_X_, cospif(x))
FERRY_CUDA_EXTRA_FOR_(float, FERRY_CUDA_SAME_, exp10, FERRY_CUDA_X_, exp10f(x))
FERRY_CUDA_EXTRA_FOR_(float, FERRY_CUDA_VOID_, sincos, FERRY_CUDA_X_OUTPUTS_, sincosf(x, sine, cosine))
FERRY_CUDA_EXTRA_(FERRY_CUDA_VOID_, sincospi, FERRY_CUDA_X_OUTPUTS_, (void)(*sine = sinpi(x), *cosine = cospi(x)))
FERRY_CUDA_EXTRA_(FERRY_CUDA_SAME_, rcbrt, FERRY_CUDA_X_, 1 / cbrt(x))
FERRY_CUDA_EXTRA_PAIR_(FERRY_CUDA_SAME_, rhypot, FERRY_CUDA_XY_, 1 / hypot(x, y))
FERRY_CUDA_EXTRA_PAIR_(FERRY_CUDA_SAME_, norm3d, FERRY_CUDA_XYZ_, hypot(hypot(x, y), z))
FERRY_CUDA_EXTRA_PAIR_(FERRY_CUDA_SAME_, rnorm3d, FERRY_CUDA_XYZ_, 1 / hypot(hypot(x, y), z))
FERRY_CUDA_EXTRA_PAIR_(FERRY_CUDA_SAME_, norm4d, FERRY_CUDA_XYZW_, hypot(hypot(x, y), hypot(z, w)))
FERRY_CUDA_EXTRA_PAIR_(FERRY_CUDA_SAME_, rnorm4d, FERRY_CUDA_XYZW_, 1 / hypot(hypot(x, y), hypot(z, w)))
FERRY_CUDA_EXTRA_PAIR_(FERRY_CUDA_SAME_, fdivide, FERRY_CUDA_XY_, x / y)
FERRY_CUDA_EXTRA_(FERRY_CUDA_SAME_, erfinv, FERRY_CUDA_X_, copysign(ferry_cuda::invert_erf(fabs(x), 1 - fabs(x)), x))
FERRY_CUDA_EXTRA_(FERRY_CUDA_SAME_, erfcinv, FERRY_CUDA_X_, ferry_cuda::invert_erfc(x))
FERRY_CUDA_EXTRA_(FERRY_CUDA_SAME_, erfcx, FERRY_CUDA_X_, ferry_cuda::scaled_erfc(x))
FERRY_CUDA_EXTRA_(FERRY_CUDA_SAME_, normcdf, FERRY_CUDA_X_, erfc(x *T(-0.7071067811865476)) / 2)
FERRY_CUDA_EXTRA_(FERRY_CUDA_SAME_, normcdfinv, FERRY_CUDA_X_, T(-1.4142135623730951) * erfcinv(2 * x))

#endif
