/* C's library for the device. Where clang knows a function, it is left to fold constants: pow(x, 2) is then x * x. */
#ifndef FERRY_CUDA_MATH_H
#define FERRY_CUDA_MATH_H

#include "../host_defines.h"

#include <stddef.h>

/* NAMEf and NAME, as what `body` makes of T. */
#define FERRY_CUDA_PAIR_(Result, name, parameters, ...)        \
    FERRY_CUDA_DEVICE_ Result(float) name##f parameters(float) \
    {                                                          \
        return __VA_ARGS__;                                    \
    }                                                          \
    FERRY_CUDA_DEVICE_ Result(double) name parameters(double)  \
    {                                                          \
        return __VA_ARGS__;                                    \
    }
#define FERRY_CUDA_LIST_(...) __VA_ARGS__
#define FERRY_CUDA_SAME_(T) T
#define FERRY_CUDA_INT_(T) int
#define FERRY_CUDA_X_(T) (T x)
#define FERRY_CUDA_XY_(T) (T x, T y)
#define FERRY_CUDA_XN_(T) (T x, int n)

/* Declares OpenCL's built-in function for both types. */
#define FERRY_CUDA_IMPORT_(Result, name, parameters)   \
    namespace __ferry_cl                               \
    {                                                  \
    __device__ Result(float) name parameters(float);   \
    __device__ Result(double) name parameters(double); \
    }
#define FERRY_CUDA_UNARY_(name)                               \
    FERRY_CUDA_IMPORT_(FERRY_CUDA_SAME_, name, FERRY_CUDA_X_) \
    FERRY_CUDA_PAIR_(FERRY_CUDA_SAME_, name, FERRY_CUDA_X_, __ferry_cl::name(x))
#define FERRY_CUDA_BINARY_(name)                               \
    FERRY_CUDA_IMPORT_(FERRY_CUDA_SAME_, name, FERRY_CUDA_XY_) \
    FERRY_CUDA_PAIR_(FERRY_CUDA_SAME_, name, FERRY_CUDA_XY_, __ferry_cl::name(x, y))
#define FERRY_CUDA_KNOWN_(name, parameters, arguments, single) \
    FERRY_CUDA_DEVICE_ float name##f parameters(float)         \
    {                                                          \
        return single arguments;                               \
    }                                                          \
    FERRY_CUDA_DEVICE_ double name parameters(double)          \
    {                                                          \
        return __builtin_##name arguments;                     \
    }
#define FERRY_CUDA_TO_INTEGER_(Integer, name)   \
    FERRY_CUDA_DEVICE_ Integer name##f(float x) \
    {                                           \
        return __builtin_##name##f(x);          \
    }                                           \
    FERRY_CUDA_DEVICE_ Integer name(double x)   \
    {                                           \
        return __builtin_##name(x);             \
    }
#define FERRY_CUDA_EXACT_(name) FERRY_CUDA_KNOWN_(name, FERRY_CUDA_X_, (x), __builtin_##name##f)

/* These have a faster and rougher form, __NAMEf, which --use_fast_math puts in place of NAMEf. */
#ifdef FERRY_CUDA_FAST_MATH
#define FERRY_CUDA_CHOSEN_(name) __##name##f
#else
#define FERRY_CUDA_CHOSEN_(name) __builtin_##name##f
#endif
#define FERRY_CUDA_ROUGH_(name)                   \
    namespace __ferry_cl                          \
    {                                             \
    __device__ float native_##name(float);        \
    }                                             \
    FERRY_CUDA_DEVICE_ float __##name##f(float x) \
    {                                             \
        return __ferry_cl::native_##name(x);      \
    }                                             \
    FERRY_CUDA_KNOWN_(name, FERRY_CUDA_X_, (x), FERRY_CUDA_CHOSEN_(name))

/* clang-format off */
FERRY_CUDA_EXACT_(fabs) FERRY_CUDA_EXACT_(sqrt) FERRY_CUDA_EXACT_(floor) FERRY_CUDA_EXACT_(ceil)
FERRY_CUDA_EXACT_(trunc) FERRY_CUDA_EXACT_(round) FERRY_CUDA_EXACT_(rint) FERRY_CUDA_EXACT_(nearbyint)
FERRY_CUDA_EXACT_(exp2)
FERRY_CUDA_ROUGH_(sin) FERRY_CUDA_ROUGH_(cos) FERRY_CUDA_ROUGH_(tan) FERRY_CUDA_ROUGH_(exp) FERRY_CUDA_ROUGH_(exp10)
FERRY_CUDA_ROUGH_(log) FERRY_CUDA_ROUGH_(log2) FERRY_CUDA_ROUGH_(log10)
FERRY_CUDA_UNARY_(acos) FERRY_CUDA_UNARY_(asin) FERRY_CUDA_UNARY_(atan) FERRY_CUDA_UNARY_(acosh)
FERRY_CUDA_UNARY_(asinh) FERRY_CUDA_UNARY_(atanh) FERRY_CUDA_UNARY_(cosh) FERRY_CUDA_UNARY_(sinh)
FERRY_CUDA_UNARY_(tanh) FERRY_CUDA_UNARY_(cbrt) FERRY_CUDA_UNARY_(erf) FERRY_CUDA_UNARY_(erfc) FERRY_CUDA_UNARY_(expm1)
FERRY_CUDA_UNARY_(log1p) FERRY_CUDA_UNARY_(logb) FERRY_CUDA_UNARY_(lgamma) FERRY_CUDA_UNARY_(tgamma)
FERRY_CUDA_UNARY_(rsqrt) FERRY_CUDA_UNARY_(sinpi) FERRY_CUDA_UNARY_(cospi)
FERRY_CUDA_BINARY_(atan2) FERRY_CUDA_BINARY_(fdim) FERRY_CUDA_BINARY_(fmod) FERRY_CUDA_BINARY_(hypot)
FERRY_CUDA_BINARY_(nextafter) FERRY_CUDA_BINARY_(remainder)
FERRY_CUDA_KNOWN_(fmin, FERRY_CUDA_XY_, (x, y), __builtin_fminf)
FERRY_CUDA_KNOWN_(fmax, FERRY_CUDA_XY_, (x, y), __builtin_fmaxf)
FERRY_CUDA_KNOWN_(copysign, FERRY_CUDA_XY_, (x, y), __builtin_copysignf)
FERRY_CUDA_IMPORT_(FERRY_CUDA_SAME_, ldexp, FERRY_CUDA_XN_)
FERRY_CUDA_PAIR_(FERRY_CUDA_SAME_, ldexp, FERRY_CUDA_XN_, __ferry_cl::ldexp(x, n))
FERRY_CUDA_PAIR_(FERRY_CUDA_SAME_, scalbn, FERRY_CUDA_XN_, __ferry_cl::ldexp(x, n))
FERRY_CUDA_IMPORT_(FERRY_CUDA_INT_, ilogb, FERRY_CUDA_X_)
FERRY_CUDA_PAIR_(FERRY_CUDA_INT_, ilogb, FERRY_CUDA_X_, x != x ? -__INT_MAX__ - 1 : __ferry_cl::ilogb(x))
FERRY_CUDA_TO_INTEGER_(long, lrint) FERRY_CUDA_TO_INTEGER_(long long, llrint)
FERRY_CUDA_TO_INTEGER_(long, lround) FERRY_CUDA_TO_INTEGER_(long long, llround)
    /* clang-format on */

    namespace __ferry_cl
{
    __device__ float native_exp2(float);
}

FERRY_CUDA_DEVICE_ float __powf(float x, float y)
{
    return __ferry_cl::native_exp2(y * __ferry_cl::native_log2(x));
}

/* A constant exponent is folded first, as nvcc does, so that a negative number still has a square. */
FERRY_CUDA_DEVICE_ float powf(float x, float y)
{
    return __builtin_constant_p(y) ? __builtin_powf(x, y) : FERRY_CUDA_CHOSEN_(pow)(x, y);
}

FERRY_CUDA_DEVICE_ double pow(double x, double y)
{
    return __builtin_pow(x, y);
}

FERRY_CUDA_DEVICE_ void __sincosf(float x, float *sine, float *cosine)
{
    *sine = __sinf(x);
    *cosine = __cosf(x);
}

/* OpenCL's functions write to a local variable, and a program's pointer may lead anywhere. */
#define FERRY_CUDA_WITH_OUTPUTS_(T, f)                         \
    namespace __ferry_cl                                       \
    {                                                          \
    __device__ T frexp(T, int *);                              \
    __device__ T modf(T, T *);                                 \
    __device__ T remquo(T, T, int *);                          \
    }                                                          \
    FERRY_CUDA_DEVICE_ T frexp##f(T x, int *exponent)          \
    {                                                          \
        int own;                                               \
        const T fraction = __ferry_cl::frexp(x, &own);         \
        *exponent = own;                                       \
        return fraction;                                       \
    }                                                          \
    FERRY_CUDA_DEVICE_ T modf##f(T x, T *whole)                \
    {                                                          \
        T own;                                                 \
        const T fraction = __ferry_cl::modf(x, &own);          \
        *whole = own;                                          \
        return fraction;                                       \
    }                                                          \
    FERRY_CUDA_DEVICE_ T remquo##f(T x, T y, int *quotient)    \
    {                                                          \
        int own;                                               \
        const T rest = __ferry_cl::remquo(x, y, &own);         \
        *quotient = own;                                       \
        return rest;                                           \
    }                                                          \
    FERRY_CUDA_DEVICE_ void sincos##f(T x, T *sine, T *cosine) \
    {                                                          \
        *sine = sin##f(x);                                     \
        *cosine = cos##f(x);                                   \
    }                                                          \
    FERRY_CUDA_DEVICE_ T fma##f(T x, T y, T z)                 \
    {                                                          \
        return __builtin_fma##f(x, y, z);                      \
    }                                                          \
    FERRY_CUDA_DEVICE_ T nan##f(const char *)                  \
    {                                                          \
        return __builtin_nan##f("");                           \
    }
FERRY_CUDA_WITH_OUTPUTS_(float, f)
FERRY_CUDA_WITH_OUTPUTS_(double, )

/* The C++ library's other overloads are constexpr, which makes them the device's too. */
FERRY_CUDA_DEVICE_ float frexp(float x, int *exponent)
{
    return frexpf(x, exponent);
}

FERRY_CUDA_DEVICE_ float modf(float x, float *whole)
{
    return modff(x, whole);
}

FERRY_CUDA_DEVICE_ float remquo(float x, float y, int *quotient)
{
    return remquof(x, y, quotient);
}

/* Not by a test of the sign, which a compiler may decide as if a hash such as `seed * 1103515245` never wrapped. */
#define FERRY_CUDA_ABS_(T, name)             \
    FERRY_CUDA_DEVICE_ T name(T x)           \
    {                                        \
        return __builtin_elementwise_abs(x); \
    }
FERRY_CUDA_ABS_(int, abs)
FERRY_CUDA_ABS_(long, abs)
FERRY_CUDA_ABS_(long long, abs)
FERRY_CUDA_ABS_(long, labs)
FERRY_CUDA_ABS_(long long, llabs)

FERRY_CUDA_DEVICE_ void *memcpy(void *to, const void *from, size_t bytes)
{
    return __builtin_memcpy(to, from, bytes);
}

FERRY_CUDA_DEVICE_ void *memset(void *to, int value, size_t bytes)
{
    return __builtin_memset(to, value, bytes);
}

/* Declared for clang's <new>. The translator refuses a kernel that calls them. */
extern "C" __device__ void *malloc(size_t bytes) noexcept;
extern "C" __device__ void free(void *pointer) noexcept;

#endif
