/* The device's functions on bits and integers, and its loads and stores with a hint for the cache. */
#ifndef FERRY_CUDA_INTRINSICS_H
#define FERRY_CUDA_INTRINSICS_H

#include "math.h"

namespace __ferry_cl
{
__device__ int mul_hi(int, int);
__device__ unsigned mul_hi(unsigned, unsigned);
__device__ long mul_hi(long, long);
__device__ unsigned long mul_hi(unsigned long, unsigned long);
__device__ float native_divide(float, float);
} // namespace __ferry_cl

#define FERRY_CUDA_IS_(declaration, ...) \
    FERRY_CUDA_DEVICE_ declaration       \
    {                                    \
        return __VA_ARGS__;              \
    }

/* clang-format off */
FERRY_CUDA_IS_(float __int_as_float(int x), __builtin_bit_cast(float, x))
FERRY_CUDA_IS_(float __uint_as_float(unsigned x), __builtin_bit_cast(float, x))
FERRY_CUDA_IS_(int __float_as_int(float x), __builtin_bit_cast(int, x))
FERRY_CUDA_IS_(unsigned __float_as_uint(float x), __builtin_bit_cast(unsigned, x))
FERRY_CUDA_IS_(double __longlong_as_double(long long x), __builtin_bit_cast(double, x))
FERRY_CUDA_IS_(long long __double_as_longlong(double x), __builtin_bit_cast(long long, x))
FERRY_CUDA_IS_(int __double2hiint(double x), (int)(__double_as_longlong(x) >> 32))
FERRY_CUDA_IS_(int __double2loint(double x), (int)__double_as_longlong(x))
FERRY_CUDA_IS_(double __hiloint2double(int high, int low),
               __builtin_bit_cast(double, (unsigned long)(unsigned)high << 32 | (unsigned)low))

FERRY_CUDA_IS_(int __popc(unsigned x), __builtin_popcount(x))
FERRY_CUDA_IS_(int __popcll(unsigned long long x), __builtin_popcountll(x))
FERRY_CUDA_IS_(int __clz(int x), __builtin_clzg((unsigned)x, 32))
FERRY_CUDA_IS_(int __clzll(long long x), __builtin_clzg((unsigned long long)x, 64))
FERRY_CUDA_IS_(int __ffs(int x), __builtin_ffs(x))
FERRY_CUDA_IS_(int __ffsll(long long x), __builtin_ffsll(x))
FERRY_CUDA_IS_(unsigned __brev(unsigned x), __builtin_bitreverse32(x))
FERRY_CUDA_IS_(unsigned long long __brevll(unsigned long long x), __builtin_bitreverse64(x))

FERRY_CUDA_IS_(int __mulhi(int x, int y), __ferry_cl::mul_hi(x, y))
FERRY_CUDA_IS_(unsigned __umulhi(unsigned x, unsigned y), __ferry_cl::mul_hi(x, y))
FERRY_CUDA_IS_(long long __mul64hi(long long x, long long y), __ferry_cl::mul_hi((long)x, (long)y))
FERRY_CUDA_IS_(unsigned long long __umul64hi(unsigned long long x, unsigned long long y),
               __ferry_cl::mul_hi((unsigned long)x, (unsigned long)y))
/* OpenCL's mul24 leaves wider operands to the driver, and CUDA's cuts them. */
FERRY_CUDA_IS_(int __mul24(int x, int y),
               (int)((unsigned)((int)((unsigned)x << 8) >> 8) * (unsigned)((int)((unsigned)y << 8) >> 8)))
FERRY_CUDA_IS_(unsigned __umul24(unsigned x, unsigned y), (x & 0xFFFFFF) * (y & 0xFFFFFF))
FERRY_CUDA_IS_(int __hadd(int x, int y), (x & y) + ((x ^ y) >> 1))
FERRY_CUDA_IS_(int __rhadd(int x, int y), (x | y) - ((x ^ y) >> 1))
FERRY_CUDA_IS_(unsigned __uhadd(unsigned x, unsigned y), (x & y) + ((x ^ y) >> 1))
FERRY_CUDA_IS_(unsigned __urhadd(unsigned x, unsigned y), (x | y) - ((x ^ y) >> 1))
FERRY_CUDA_IS_(unsigned __sad(int x, int y, unsigned z), z + (x > y ? (unsigned)x - y : (unsigned)y - x))
FERRY_CUDA_IS_(unsigned __usad(unsigned x, unsigned y, unsigned z), z + (x > y ? x - y : y - x))

#define FERRY_CUDA_JOINED_ ((unsigned long)high << 32 | low)
#define FERRY_CUDA_SHIFT_(name) unsigned name(unsigned low, unsigned high, unsigned shift)
FERRY_CUDA_IS_(FERRY_CUDA_SHIFT_(__funnelshift_l), (unsigned)(FERRY_CUDA_JOINED_ << (shift & 31) >> 32))
FERRY_CUDA_IS_(FERRY_CUDA_SHIFT_(__funnelshift_r), (unsigned)(FERRY_CUDA_JOINED_ >> (shift & 31)))
FERRY_CUDA_IS_(FERRY_CUDA_SHIFT_(__funnelshift_lc), shift < 32 ? __funnelshift_l(low, high, shift) : low)
FERRY_CUDA_IS_(FERRY_CUDA_SHIFT_(__funnelshift_rc), shift < 32 ? __funnelshift_r(low, high, shift) : high)

#define FERRY_CUDA_CLASSES_(T, f) \
    FERRY_CUDA_IS_(int __isnan##f(T x), __builtin_isnan(x)) FERRY_CUDA_IS_(int __isinf##f(T x), __builtin_isinf(x)) \
    FERRY_CUDA_IS_(int __finite##f(T x), __builtin_isfinite(x)) FERRY_CUDA_IS_(int __signbit##f(T x), __builtin_signbit(x))
FERRY_CUDA_CLASSES_(float, f)
FERRY_CUDA_CLASSES_(double, )

FERRY_CUDA_IS_(float __saturatef(float x), __builtin_fminf(__builtin_fmaxf(x, 0), 1))
FERRY_CUDA_IS_(float __fdividef(float x, float y), __ferry_cl::native_divide(x, y))
FERRY_CUDA_IS_(float __tanhf(float x), tanhf(x))
/* clang-format on */

FERRY_CUDA_DEVICE_ unsigned __byte_perm(unsigned low, unsigned high, unsigned selector)
{
    unsigned chosen = 0;
#pragma unroll
    for (int i = 0; i < 4; i++)
        chosen |= (unsigned)(FERRY_CUDA_JOINED_ >> 8 * (selector >> 4 * i & 7) & 0xFF) << 8 * i;
    return chosen;
}

/* The position of the offset'th set bit from `base` on, upwards or downwards. */
FERRY_CUDA_DEVICE_ unsigned __fns(unsigned mask, unsigned base, int offset)
{
    if (offset == 0)
        return mask >> base & 1 ? base : ~0u;
    for (const int step = offset > 0 ? 1 : -1; base < 32; base += step)
        if (mask >> base & 1 && (offset -= step) == 0)
            return base;
    return ~0u;
}

#define FERRY_CUDA_LOAD_(name)                                  \
    template <class T> FERRY_CUDA_DEVICE_ T name(const T *from) \
    {                                                           \
        return *from;                                           \
    }
FERRY_CUDA_LOAD_(__ldg)
FERRY_CUDA_LOAD_(__ldca)
FERRY_CUDA_LOAD_(__ldcs)
FERRY_CUDA_LOAD_(__ldlu)

namespace ferry_cuda
{
template <class T> struct identity {
    typedef T type;
};

template <size_t alignment> struct word {
    typedef unsigned long type;
};
template <> struct word<4> : identity<unsigned> {
};
template <> struct word<2> : identity<unsigned short> {
};
template <> struct word<1> : identity<unsigned char> {
};
} // namespace ferry_cuda

/* Programs use these two to see what other blocks write, so they must go to memory each time. */
template <class T> FERRY_CUDA_DEVICE_ T __ldcv(const T *from)
{
    typedef typename ferry_cuda::word<alignof(T)>::type word;
    struct {
        word each[sizeof(T) / sizeof(word)];
    } words;
#pragma unroll
    for (size_t i = 0; i < sizeof(T) / sizeof(word); i++)
        words.each[i] = ((const volatile word *)from)[i];
    return __builtin_bit_cast(T, words);
}

template <class T> FERRY_CUDA_DEVICE_ T __ldcg(const T *from)
{
    return __ldcv(from);
}

#define FERRY_CUDA_STORE_(name)                                                                          \
    template <class T> FERRY_CUDA_DEVICE_ void name(T *to, typename ferry_cuda::identity<T>::type value) \
    {                                                                                                    \
        *to = value;                                                                                     \
    }
FERRY_CUDA_STORE_(__stwb)
FERRY_CUDA_STORE_(__stcg)
FERRY_CUDA_STORE_(__stcs)
FERRY_CUDA_STORE_(__stwt)

#endif
