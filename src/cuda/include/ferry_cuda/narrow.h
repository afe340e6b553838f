/* All that half and bfloat16 have in common. cuda_fp16.h and cuda_bf16.h each include it once, having defined:
 *
 *   FERRY_CUDA_T_, FERRY_CUDA_T2_      the type and its pair
 *   FERRY_CUDA_RAW_, FERRY_CUDA_RAW2_  their bits, as plain structs
 *   FERRY_CUDA_FORMAT_                 a struct with `is_bfloat`, and `encode` and `decode` between float and bits
 *   FERRY_CUDA_NAME_(before, after)    the two with the type's word between them: `half` or `bfloat16`
 *
 * Unless the device has the instruction, arithmetic is done in float, which has over twice the bits: so a sum, a
 * product, a quotient and a square root are rounded as if once. */

#ifndef FERRY_CUDA_NARROW_H
#define FERRY_CUDA_NARROW_H

#include "../ferry_device/narrow.h"
#include "../vector_functions.h"

#include <math.h>
#include <string.h>
#include <type_traits>

#define FERRY_CUDA_MEMBER_ __host__ __device__ FERRY_CUDA_INLINE_

namespace ferry_cuda
{
template <class To, class From> FERRY_CUDA_BOTH_ To same_bits(From from)
{
    To to;
    __builtin_memcpy((void *)&to, &from, sizeof to);
    return to;
}

/* Of the two floats round an exact value, the odd one: rounding that to fewer bits is like rounding the value. */
FERRY_CUDA_BOTH_ float to_odd(float nearest, bool is_too_low, bool is_too_high)
{
    const unsigned bits = same_bits<unsigned>(nearest);
    if ((!is_too_low && !is_too_high) || bits & 1)
        return nearest;
    return same_bits<float>(is_too_low == (bits >> 31 == 0) ? bits + 1 : bits - 1);
}

FERRY_CUDA_BOTH_ float to_odd(double exact)
{
    const float nearest = (float)exact;
    return to_odd(nearest, nearest<exact, nearest> exact);
}

/* In integers, since a device may have no doubles. */
template <class Integer> FERRY_CUDA_BOTH_ float integer_to_odd(Integer exact)
{
    const bool is_negative = exact < Integer(1) && exact != 0;
    const unsigned long long size = is_negative ? 0 - (unsigned long long)exact : (unsigned long long)exact;
    const int dropped = size >> 24 ? 40 - __builtin_clzll(size) : 0;
    const unsigned long long low = (1ULL << dropped) - 1;
    const float kept = (float)((size & ~low) | (size & low ? low + 1 : 0));
    return is_negative ? -kept : kept;
}

/* Both factors are narrow, so their product is exact. */
FERRY_CUDA_BOTH_ float fma_to_odd(float x, float y, float z)
{
    const float product = x * y;
    const float sum = fmaf(x, y, z);
    const float lost = fabsf(product) > fabsf(z) ? z - (sum - product) : product - (sum - z);
    return fabsf(sum) < 3e38f && fabsf(product) < 3e38f ? to_odd(sum, lost > 0, lost < 0) : sum;
}

template <class Format> FERRY_CUDA_BOTH_ unsigned short encode_toward(float x, bool upward)
{
    const unsigned short bits = Format::encode(x);
    const float nearest = Format::decode(bits);
    if (!(upward ? nearest < x : nearest > x))
        return bits;
    return (unsigned short)(upward == (bits >> 15 == 0) ? bits + 1 : bits - 1);
}

/* Toward zero, and to the nearest end of the range. A device's plain conversion does that for 32 and 64 bits. */
template <class Integer> FERRY_CUDA_BOTH_ Integer to_integer(float x)
{
    const Integer highest_bit = (Integer)(1ULL << (8 * sizeof(Integer) - 1));
    const Integer least = std::is_signed<Integer>::value ? highest_bit : 0, most = (Integer)~least;
#ifdef __CUDA_ARCH__
    if (sizeof(Integer) >= 4)
        return (Integer)x;
#endif
    if (x != x)
        return sizeof(Integer) == 8 ? highest_bit : 0;
    return x <= (float)least ? least : x >= (float)most ? most : (Integer)x;
}

/* A type only for the integers that are narrower than an int, or only for the others. */
template <class T, bool is_short>
using if_integer =
    typename std::enable_if<std::is_integral<T>::value && !std::is_same<T, bool>::value && (sizeof(T) < 4) == is_short,
                            int>::type;
} // namespace ferry_cuda

#endif

/* clang-format off */
struct __align__(2) FERRY_CUDA_RAW_ { unsigned short x; };
struct __align__(4) FERRY_CUDA_RAW2_ { unsigned short x, y; };

#define FERRY_CUDA_FROM_(Number, as_float) \
    FERRY_CUDA_MEMBER_ FERRY_CUDA_T_(Number x) : __x(FERRY_CUDA_FORMAT_::encode(as_float)) {}
#define FERRY_CUDA_FROM_INTEGERS_(Number) \
    FERRY_CUDA_FROM_(Number, ferry_cuda::integer_to_odd(x)) FERRY_CUDA_FROM_(unsigned Number, ferry_cuda::integer_to_odd(x))

struct __align__(2) FERRY_CUDA_T_ {
    unsigned short __x;

    FERRY_CUDA_T_() = default;
    FERRY_CUDA_MEMBER_ constexpr FERRY_CUDA_T_(const FERRY_CUDA_RAW_ &raw) : __x(raw.x) {}
    FERRY_CUDA_FROM_(float, x)
    FERRY_CUDA_FROM_(double, ferry_cuda::to_odd(x))
    FERRY_CUDA_FROM_INTEGERS_(int)
    FERRY_CUDA_FROM_INTEGERS_(long)
    FERRY_CUDA_FROM_INTEGERS_(long long)
    FERRY_CUDA_MEMBER_ operator float() const { return FERRY_CUDA_FORMAT_::decode(__x); }
    template <class Integer, ferry_cuda::if_integer<Integer, true> = 0>
    FERRY_CUDA_MEMBER_ operator Integer() const { return ferry_cuda::to_integer<Integer>(*this); }
    /* An implicit one would make a call such as `__half(bfloat)` ambiguous. */
    template <class Integer, ferry_cuda::if_integer<Integer, false> = 0>
    FERRY_CUDA_MEMBER_ explicit operator Integer() const { return ferry_cuda::to_integer<Integer>(*this); }
    FERRY_CUDA_MEMBER_ operator FERRY_CUDA_RAW_() const { return {__x}; }
};

struct __align__(4) FERRY_CUDA_T2_ {
    FERRY_CUDA_T_ x, y;

    FERRY_CUDA_T2_() = default;
    FERRY_CUDA_MEMBER_ constexpr FERRY_CUDA_T2_(const FERRY_CUDA_T_ &low, const FERRY_CUDA_T_ &high) : x(low), y(high) {}
    FERRY_CUDA_MEMBER_ constexpr FERRY_CUDA_T2_(const FERRY_CUDA_RAW2_ &raw)
        : x(FERRY_CUDA_RAW_{raw.x}), y(FERRY_CUDA_RAW_{raw.y}) {}
    FERRY_CUDA_MEMBER_ operator FERRY_CUDA_RAW2_() const { return {x.__x, y.__x}; }
};

#define FERRY_CUDA_MAKE_(Result, declaration, ...) FERRY_CUDA_BOTH_ Result declaration { return __VA_ARGS__; }
#define FERRY_CUDA_ONE_(declaration, ...) FERRY_CUDA_MAKE_(FERRY_CUDA_T_, declaration, FERRY_CUDA_T_(__VA_ARGS__))
#define FERRY_CUDA_TWO_(declaration, ...) FERRY_CUDA_MAKE_(FERRY_CUDA_T2_, declaration, FERRY_CUDA_T2_(__VA_ARGS__))
#define FERRY_CUDA_A_ FERRY_CUDA_T_ a
#define FERRY_CUDA_AB_ FERRY_CUDA_T_ a, FERRY_CUDA_T_ b
#define FERRY_CUDA_A2_ FERRY_CUDA_T2_ a
#define FERRY_CUDA_AB2_ FERRY_CUDA_T2_ a, FERRY_CUDA_T2_ b
#define FERRY_CUDA_TOWARD_(x, upward) FERRY_CUDA_RAW_{ferry_cuda::encode_toward<FERRY_CUDA_FORMAT_>(x, upward)}

/* Conversions */
#define FERRY_CUDA_ROUNDED_(word, Number, as_float) \
    FERRY_CUDA_ONE_(FERRY_CUDA_NAME_(word, _rn)(Number x), as_float) \
    FERRY_CUDA_ONE_(FERRY_CUDA_NAME_(word, _rz)(Number x), FERRY_CUDA_TOWARD_(as_float, as_float < 0)) \
    FERRY_CUDA_ONE_(FERRY_CUDA_NAME_(word, _ru)(Number x), FERRY_CUDA_TOWARD_(as_float, true)) \
    FERRY_CUDA_ONE_(FERRY_CUDA_NAME_(word, _rd)(Number x), FERRY_CUDA_TOWARD_(as_float, false))
FERRY_CUDA_ROUNDED_(__float2, float, x)
FERRY_CUDA_ROUNDED_(__short2, short, (float)x)
FERRY_CUDA_ROUNDED_(__ushort2, unsigned short, (float)x)
FERRY_CUDA_ROUNDED_(__int2, int, ferry_cuda::integer_to_odd(x))
FERRY_CUDA_ROUNDED_(__uint2, unsigned, ferry_cuda::integer_to_odd(x))
FERRY_CUDA_ROUNDED_(__ll2, long long, ferry_cuda::integer_to_odd(x))
FERRY_CUDA_ROUNDED_(__ull2, unsigned long long, ferry_cuda::integer_to_odd(x))
FERRY_CUDA_ONE_(FERRY_CUDA_NAME_(__float2, )(float x), x)
FERRY_CUDA_ONE_(FERRY_CUDA_NAME_(__double2, )(double x), x)
FERRY_CUDA_ONE_(FERRY_CUDA_NAME_(__ushort_as_, )(unsigned short x), FERRY_CUDA_RAW_{x})
FERRY_CUDA_ONE_(FERRY_CUDA_NAME_(__short_as_, )(short x), FERRY_CUDA_RAW_{(unsigned short)x})
FERRY_CUDA_ONE_(FERRY_CUDA_NAME_(__low2, )(FERRY_CUDA_A2_), a.x)
FERRY_CUDA_ONE_(FERRY_CUDA_NAME_(__high2, )(FERRY_CUDA_A2_), a.y)
FERRY_CUDA_MAKE_(float, FERRY_CUDA_NAME_(__, 2float)(FERRY_CUDA_A_), a)
FERRY_CUDA_MAKE_(unsigned short, FERRY_CUDA_NAME_(__, _as_ushort)(FERRY_CUDA_A_), a.__x)
FERRY_CUDA_MAKE_(short, FERRY_CUDA_NAME_(__, _as_short)(FERRY_CUDA_A_), (short)a.__x)
FERRY_CUDA_MAKE_(float2, FERRY_CUDA_NAME_(__, 22float2)(FERRY_CUDA_A2_), make_float2(a.x, a.y))
FERRY_CUDA_MAKE_(float, __low2float(FERRY_CUDA_A2_), a.x)
FERRY_CUDA_MAKE_(float, __high2float(FERRY_CUDA_A2_), a.y)
FERRY_CUDA_TWO_(FERRY_CUDA_NAME_(make_, 2)(FERRY_CUDA_AB_), a, b)
FERRY_CUDA_TWO_(FERRY_CUDA_NAME_(__halves2, 2)(FERRY_CUDA_AB_), a, b)
FERRY_CUDA_TWO_(FERRY_CUDA_NAME_(__float2, 2_rn)(float x), x, x)
FERRY_CUDA_TWO_(FERRY_CUDA_NAME_(__floats2, 2_rn)(float x, float y), x, y)
FERRY_CUDA_TWO_(FERRY_CUDA_NAME_(__float22, 2_rn)(float2 pair), pair.x, pair.y)
FERRY_CUDA_TWO_(FERRY_CUDA_NAME_(__low2, 2)(FERRY_CUDA_A2_), a.x, a.x)
FERRY_CUDA_TWO_(FERRY_CUDA_NAME_(__high2, 2)(FERRY_CUDA_A2_), a.y, a.y)
FERRY_CUDA_TWO_(FERRY_CUDA_NAME_(__lows2, 2)(FERRY_CUDA_AB2_), a.x, b.x)
FERRY_CUDA_TWO_(FERRY_CUDA_NAME_(__highs2, 2)(FERRY_CUDA_AB2_), a.y, b.y)
FERRY_CUDA_TWO_(__lowhigh2highlow(FERRY_CUDA_A2_), a.y, a.x)

/* Arithmetic */
#define FERRY_CUDA_SATURATED_(x) fminf(fmaxf(x, 0), 1)
#define FERRY_CUDA_OF_AB_(name, pair_name, ...) \
    FERRY_CUDA_ONE_(name(FERRY_CUDA_AB_), __VA_ARGS__) \
    FERRY_CUDA_TWO_(pair_name(FERRY_CUDA_AB2_), name(a.x, b.x), name(a.y, b.y))
#define FERRY_CUDA_OF_A_(name, pair_name, ...) \
    FERRY_CUDA_ONE_(name(FERRY_CUDA_A_), __VA_ARGS__) FERRY_CUDA_TWO_(pair_name(FERRY_CUDA_A2_), name(a.x), name(a.y))
#define FERRY_CUDA_OF_ABC_(name, pair_name, ...) \
    FERRY_CUDA_ONE_(name(FERRY_CUDA_AB_, FERRY_CUDA_T_ c), __VA_ARGS__) \
    FERRY_CUDA_TWO_(pair_name(FERRY_CUDA_AB2_, FERRY_CUDA_T2_ c), name(a.x, b.x, c.x), name(a.y, b.y, c.y))
#define FERRY_CUDA_NATIVE_(call, otherwise) FERRY_DEVICE_NARROW_(FERRY_CUDA_FORMAT_::is_bfloat, call, otherwise)
#define FERRY_CUDA_OPERATOR_(T, sign, name) \
    FERRY_CUDA_MAKE_(T, operator sign(const T &a, const T &b), name(a, b)) \
    FERRY_CUDA_MAKE_(T &, operator sign##=(T &a, const T &b), a = name(a, b))
#define FERRY_CUDA_OPERATION_(name, sign) \
    FERRY_CUDA_ONE_(name(FERRY_CUDA_AB_), FERRY_CUDA_NATIVE_(name(a, b), FERRY_CUDA_T_((float)a sign (float)b))) \
    FERRY_CUDA_TWO_(name##2(FERRY_CUDA_AB2_), \
                    FERRY_CUDA_NATIVE_(name(a, b), FERRY_CUDA_T2_((float)a.x sign (float)b.x, (float)a.y sign (float)b.y))) \
    FERRY_CUDA_OF_AB_(name##_rn, name##2_rn, name(a, b)) \
    FERRY_CUDA_OF_AB_(name##_sat, name##2_sat, FERRY_CUDA_SATURATED_(name(a, b))) \
    FERRY_CUDA_OPERATOR_(FERRY_CUDA_T_, sign, name) FERRY_CUDA_OPERATOR_(FERRY_CUDA_T2_, sign, name##2)
FERRY_CUDA_OPERATION_(__hadd, +)
FERRY_CUDA_OPERATION_(__hsub, -)
FERRY_CUDA_OPERATION_(__hmul, *)
FERRY_CUDA_OF_AB_(__hdiv, __h2div, (float)a / (float)b)
FERRY_CUDA_OPERATOR_(FERRY_CUDA_T_, /, __hdiv)
FERRY_CUDA_OPERATOR_(FERRY_CUDA_T2_, /, __h2div)
FERRY_CUDA_OF_AB_(__hmax, __hmax2, fmaxf(a, b))
FERRY_CUDA_OF_AB_(__hmin, __hmin2, fminf(a, b))
FERRY_CUDA_OF_AB_(__hmax_nan, __hmax2_nan, (float)a != (float)a || (float)a > (float)b ? a : b)
FERRY_CUDA_OF_AB_(__hmin_nan, __hmin2_nan, (float)a != (float)a || (float)a < (float)b ? a : b)
FERRY_CUDA_ONE_(__hfma(FERRY_CUDA_AB_, FERRY_CUDA_T_ c),
                FERRY_CUDA_NATIVE_(__hfma(a, b, c), FERRY_CUDA_T_(ferry_cuda::fma_to_odd(a, b, c))))
FERRY_CUDA_TWO_(__hfma2(FERRY_CUDA_AB2_, FERRY_CUDA_T2_ c),
                FERRY_CUDA_NATIVE_(__hfma(a, b, c), FERRY_CUDA_T2_(ferry_cuda::fma_to_odd(a.x, b.x, c.x),
                                                                   ferry_cuda::fma_to_odd(a.y, b.y, c.y))))
FERRY_CUDA_OF_ABC_(__hfma_sat, __hfma2_sat, FERRY_CUDA_SATURATED_(__hfma(a, b, c)))
FERRY_CUDA_OF_ABC_(__hfma_relu, __hfma2_relu, __hmax_nan(__hfma(a, b, c), FERRY_CUDA_RAW_{0}))
FERRY_CUDA_OF_A_(__hneg, __hneg2, FERRY_CUDA_RAW_{(unsigned short)(a.__x ^ 0x8000)})
FERRY_CUDA_OF_A_(__habs, __habs2, FERRY_CUDA_RAW_{(unsigned short)(a.__x & 0x7FFF)})
FERRY_CUDA_OF_A_(hrcp, h2rcp, 1 / (float)a)
FERRY_CUDA_OF_A_(hrsqrt, h2rsqrt, 1 / sqrtf(a))
FERRY_CUDA_OF_A_(hexp10, h2exp10, powf(10, a))
FERRY_CUDA_OF_A_(htanh_approx, h2tanh_approx, tanhf(a))
#define FERRY_CUDA_AS_FLOAT_(name) FERRY_CUDA_OF_A_(h##name, h2##name, name##f(a))
FERRY_CUDA_AS_FLOAT_(sqrt) FERRY_CUDA_AS_FLOAT_(exp) FERRY_CUDA_AS_FLOAT_(exp2) FERRY_CUDA_AS_FLOAT_(log)
FERRY_CUDA_AS_FLOAT_(log2) FERRY_CUDA_AS_FLOAT_(log10) FERRY_CUDA_AS_FLOAT_(sin) FERRY_CUDA_AS_FLOAT_(cos)
FERRY_CUDA_AS_FLOAT_(tanh) FERRY_CUDA_AS_FLOAT_(ceil) FERRY_CUDA_AS_FLOAT_(floor) FERRY_CUDA_AS_FLOAT_(rint)
FERRY_CUDA_AS_FLOAT_(trunc)
FERRY_CUDA_ONE_(operator+(const FERRY_CUDA_T_ &a), a)
FERRY_CUDA_ONE_(operator-(const FERRY_CUDA_T_ &a), __hneg(a))
FERRY_CUDA_TWO_(operator+(const FERRY_CUDA_T2_ &a), a)
FERRY_CUDA_TWO_(operator-(const FERRY_CUDA_T2_ &a), __hneg2(a))
#define FERRY_CUDA_STEP_(sign, by) \
    FERRY_CUDA_MAKE_(FERRY_CUDA_T_ &, operator sign(FERRY_CUDA_T_ &a), a += FERRY_CUDA_T_(by)) \
    FERRY_CUDA_BOTH_ FERRY_CUDA_T_ operator sign(FERRY_CUDA_T_ &a, int) { const FERRY_CUDA_T_ old = a; sign a; return old; }
FERRY_CUDA_STEP_(++, 1.0f)
FERRY_CUDA_STEP_(--, -1.0f)

/* Comparisons. A name that ends in `u` is true for a NaN too. */
#define FERRY_CUDA_TEST_(name, ...) \
    FERRY_CUDA_MAKE_(bool, __h##name(FERRY_CUDA_AB_), __VA_ARGS__) \
    FERRY_CUDA_MAKE_(bool, __hb##name##2(FERRY_CUDA_AB2_), __h##name(a.x, b.x) && __h##name(a.y, b.y)) \
    FERRY_CUDA_MAKE_(unsigned, __h##name##2_mask(FERRY_CUDA_AB2_), \
                     (__h##name(a.x, b.x) ? 0xFFFFu : 0) | (__h##name(a.y, b.y) ? 0xFFFF0000u : 0)) \
    FERRY_CUDA_TWO_(__h##name##2(FERRY_CUDA_AB2_), (float)__h##name(a.x, b.x), (float)__h##name(a.y, b.y))
#define FERRY_CUDA_RELATION_(name, sign, meant) \
    FERRY_CUDA_TEST_(name, (float)a sign (float)b && !__builtin_isunordered((float)a, (float)b)) \
    FERRY_CUDA_TEST_(name##u, (float)a sign (float)b || __builtin_isunordered((float)a, (float)b)) \
    FERRY_CUDA_MAKE_(bool, operator sign(const FERRY_CUDA_T_ &a, const FERRY_CUDA_T_ &b), __h##meant(a, b)) \
    FERRY_CUDA_MAKE_(bool, operator sign(const FERRY_CUDA_T2_ &a, const FERRY_CUDA_T2_ &b), __hb##meant##2(a, b))
FERRY_CUDA_RELATION_(eq, ==, eq) FERRY_CUDA_RELATION_(ne, !=, neu) FERRY_CUDA_RELATION_(lt, <, lt)
FERRY_CUDA_RELATION_(le, <=, le) FERRY_CUDA_RELATION_(gt, >, gt) FERRY_CUDA_RELATION_(ge, >=, ge)
FERRY_CUDA_MAKE_(bool, __hisnan(FERRY_CUDA_A_), a != a)
FERRY_CUDA_MAKE_(int, __hisinf(FERRY_CUDA_A_), __builtin_isinf((float)a) ? (a.__x >> 15 ? -1 : 1) : 0)
FERRY_CUDA_TWO_(__hisnan2(FERRY_CUDA_A2_), (float)__hisnan(a.x), (float)__hisnan(a.y))

#ifdef __CUDA__
#define FERRY_CUDA_TO_INTEGERS_(mode) \
    FERRY_CUDA_IS_(int FERRY_CUDA_NAME_(__, 2int_##mode)(FERRY_CUDA_A_), __float2int_##mode(a)) \
    FERRY_CUDA_IS_(unsigned FERRY_CUDA_NAME_(__, 2uint_##mode)(FERRY_CUDA_A_), __float2uint_##mode(a)) \
    FERRY_CUDA_IS_(long long FERRY_CUDA_NAME_(__, 2ll_##mode)(FERRY_CUDA_A_), __float2ll_##mode(a)) \
    FERRY_CUDA_IS_(unsigned long long FERRY_CUDA_NAME_(__, 2ull_##mode)(FERRY_CUDA_A_), __float2ull_##mode(a)) \
    FERRY_CUDA_IS_(short FERRY_CUDA_NAME_(__, 2short_##mode)(FERRY_CUDA_A_), \
                   (short)ferry_cuda::saturated<short>(__float2int_##mode(a))) \
    FERRY_CUDA_IS_(unsigned short FERRY_CUDA_NAME_(__, 2ushort_##mode)(FERRY_CUDA_A_), \
                   (unsigned short)ferry_cuda::saturated<unsigned short>(__float2int_##mode(a)))
FERRY_CUDA_TO_INTEGERS_(rn) FERRY_CUDA_TO_INTEGERS_(rz) FERRY_CUDA_TO_INTEGERS_(ru) FERRY_CUDA_TO_INTEGERS_(rd)

#define FERRY_CUDA_SHUFFLE_OF_(name, Lane) \
    FERRY_CUDA_DEVICE_ FERRY_CUDA_T_ name(unsigned mask, FERRY_CUDA_A_, Lane lane, int width = 32) \
    { \
        return FERRY_CUDA_RAW_{(unsigned short)name(mask, (unsigned)a.__x, lane, width)}; \
    } \
    FERRY_CUDA_DEVICE_ FERRY_CUDA_T2_ name(unsigned mask, FERRY_CUDA_A2_, Lane lane, int width = 32) \
    { \
        return ferry_cuda::same_bits<FERRY_CUDA_T2_>(name(mask, ferry_cuda::same_bits<unsigned>(a), lane, width)); \
    }
FERRY_CUDA_SHUFFLE_OF_(__shfl_sync, int) FERRY_CUDA_SHUFFLE_OF_(__shfl_xor_sync, int)
FERRY_CUDA_SHUFFLE_OF_(__shfl_up_sync, unsigned) FERRY_CUDA_SHUFFLE_OF_(__shfl_down_sync, unsigned)

#define FERRY_CUDA_ATOMIC_ADD_(T, Bits) \
    FERRY_CUDA_DEVICE_ T __ferry_add_by_swapping(T *address, T value) \
    { \
        Bits seen = 0, assumed; \
        do { \
            assumed = seen; \
            seen = atomicCAS((Bits *)address, assumed, ferry_cuda::same_bits<Bits>(ferry_cuda::same_bits<T>(seen) + value)); \
        } while (seen != assumed); \
        return ferry_cuda::same_bits<T>(seen); \
    } \
    FERRY_CUDA_DEVICE_ T atomicAdd(T *address, T value) \
    { \
        return FERRY_CUDA_NATIVE_(atomicAdd(address, value), __ferry_add_by_swapping(address, value)); \
    }
FERRY_CUDA_ATOMIC_ADD_(FERRY_CUDA_T_, unsigned short)
FERRY_CUDA_ATOMIC_ADD_(FERRY_CUDA_T2_, unsigned)
#endif
/* clang-format on */

#undef FERRY_CUDA_T_
#undef FERRY_CUDA_T2_
#undef FERRY_CUDA_RAW_
#undef FERRY_CUDA_RAW2_
#undef FERRY_CUDA_FORMAT_
#undef FERRY_CUDA_NAME_
