/* Operations on the two halves or four bytes of a word, dot products of them, and the three-way minima and maxima. */
#ifndef FERRY_CUDA_SIMD_H
#define FERRY_CUDA_SIMD_H

#include "math_extras.h"

namespace ferry_cuda
{
template <class Lane> FERRY_CUDA_BOTH_ int lane(unsigned word, int index)
{
    return (Lane)(word >> 8 * sizeof(Lane) * index);
}

/* The lanes' results side by side, or with `sums` added up. */
template <class Lane, bool sums = false, class Operation>
FERRY_CUDA_BOTH_ unsigned each_lane(unsigned x, unsigned y, unsigned z, Operation operation)
{
    const int bits = 8 * sizeof(Lane);
    unsigned result = 0;
#pragma unroll
    for (int i = 0; i < 32 / bits; i++) {
        const unsigned own = (unsigned)operation(lane<Lane>(x, i), lane<Lane>(y, i), lane<Lane>(z, i));
        result += sums ? own : (own & ((1u << bits) - 1)) << bits * i;
    }
    return result;
}

template <class Lane> FERRY_CUDA_BOTH_ int saturated(int value)
{
    const int bits = 8 * sizeof(Lane);
    const int least = Lane(-1) < 0 ? -(1 << (bits - 1)) : 0;
    return min(max(value, least), least + (1 << bits) - 1);
}
} // namespace ferry_cuda

/* Templates, so that only those which a program calls cost it any time to compile. */
#define FERRY_CUDA_LANES_(T, name, sums, parameters, words, ...)                  \
    template <class Lane = T> FERRY_CUDA_BOTH_ unsigned name parameters           \
    {                                                                             \
        return ferry_cuda::each_lane<Lane, sums>(words, [](int a, int b, int c) { \
            (void)a, (void)b, (void)c;                                            \
            return __VA_ARGS__;                                                   \
        });                                                                       \
    }
#define FERRY_CUDA_OF_1_(T, name, ...) \
    FERRY_CUDA_LANES_(T, name, false, (unsigned x), FERRY_CUDA_LIST_(x, 0, 0), __VA_ARGS__)
#define FERRY_CUDA_OF_2_(T, name, ...) \
    FERRY_CUDA_LANES_(T, name, false, (unsigned x, unsigned y), FERRY_CUDA_LIST_(x, y, 0), __VA_ARGS__)
#define FERRY_CUDA_OF_3_(T, name, ...) \
    FERRY_CUDA_LANES_(T, name, false, (unsigned x, unsigned y, unsigned z), FERRY_CUDA_LIST_(x, y, z), __VA_ARGS__)

/* clang-format off */
#define FERRY_CUDA_COMPARISON_(T, name, relation) \
    FERRY_CUDA_OF_2_(T, __vcmp##name, a relation b ? -1 : 0) FERRY_CUDA_OF_2_(T, __vset##name, a relation b)
#define FERRY_CUDA_BY_SIGN_(T, s, n) \
    FERRY_CUDA_OF_2_(T, __vabsdiff##s##n, a > b ? a - b : b - a) \
    FERRY_CUDA_OF_2_(T, __vavg##s##n, (a + b + (a + b >= 0)) >> 1) \
    FERRY_CUDA_OF_2_(T, __vmax##s##n, max(a, b)) FERRY_CUDA_OF_2_(T, __vmin##s##n, min(a, b)) \
    FERRY_CUDA_LANES_(T, __vsad##s##n, true, (unsigned x, unsigned y), FERRY_CUDA_LIST_(x, y, 0), a > b ? a - b : b - a) \
    FERRY_CUDA_COMPARISON_(T, ge##s##n, >=) FERRY_CUDA_COMPARISON_(T, gt##s##n, >) \
    FERRY_CUDA_COMPARISON_(T, le##s##n, <=) FERRY_CUDA_COMPARISON_(T, lt##s##n, <)
#define FERRY_CUDA_BY_WIDTH_(T, n) \
    FERRY_CUDA_BY_SIGN_(signed T, s, n) FERRY_CUDA_BY_SIGN_(unsigned T, u, n) \
    FERRY_CUDA_COMPARISON_(unsigned T, eq##n, ==) FERRY_CUDA_COMPARISON_(unsigned T, ne##n, !=) \
    FERRY_CUDA_OF_1_(signed T, __vabs##n, a < 0 ? -a : a) FERRY_CUDA_OF_1_(signed T, __vneg##n, -a) \
    FERRY_CUDA_OF_1_(signed T, __vabsss##n, ferry_cuda::saturated<Lane>(a < 0 ? -a : a)) \
    FERRY_CUDA_OF_1_(signed T, __vnegss##n, ferry_cuda::saturated<Lane>(-a)) \
    FERRY_CUDA_OF_2_(unsigned T, __vadd##n, a + b) FERRY_CUDA_OF_2_(unsigned T, __vsub##n, a - b) \
    FERRY_CUDA_OF_2_(signed T, __vaddss##n, ferry_cuda::saturated<Lane>(a + b)) \
    FERRY_CUDA_OF_2_(signed T, __vsubss##n, ferry_cuda::saturated<Lane>(a - b)) \
    FERRY_CUDA_OF_2_(unsigned T, __vaddus##n, ferry_cuda::saturated<Lane>(a + b)) \
    FERRY_CUDA_OF_2_(unsigned T, __vsubus##n, ferry_cuda::saturated<Lane>(a - b)) \
    FERRY_CUDA_OF_2_(unsigned T, __vhaddu##n, (a + b) >> 1)
FERRY_CUDA_BY_WIDTH_(short, 2)
FERRY_CUDA_BY_WIDTH_(char, 4)

#define FERRY_CUDA_WHOLE_(T, name, ...) FERRY_CUDA_BOTH_ T name(T a, T b, T c) { return __VA_ARGS__; }
#define FERRY_CUDA_THREE_WAY_(way, wins) \
    FERRY_CUDA_WHOLE_(int, __vi##way##3_s32, way(way(a, b), c)) \
    FERRY_CUDA_WHOLE_(unsigned, __vi##way##3_u32, way(way(a, b), c)) \
    FERRY_CUDA_WHOLE_(int, __vi##way##3_s32_relu, max(way(way(a, b), c), 0)) \
    FERRY_CUDA_WHOLE_(int, __viadd##way##_s32, way((int)((unsigned)a + b), c)) \
    FERRY_CUDA_WHOLE_(unsigned, __viadd##way##_u32, way(a + b, c)) \
    FERRY_CUDA_WHOLE_(int, __viadd##way##_s32_relu, max(__viadd##way##_s32(a, b, c), 0)) \
    FERRY_CUDA_OF_3_(short, __vi##way##3_s16x2, way(way(a, b), c)) \
    FERRY_CUDA_OF_3_(unsigned short, __vi##way##3_u16x2, way(way(a, b), c)) \
    FERRY_CUDA_OF_3_(short, __vi##way##3_s16x2_relu, max(way(way(a, b), c), 0)) \
    FERRY_CUDA_OF_3_(short, __viadd##way##_s16x2, way((int)Lane(a + b), c)) \
    FERRY_CUDA_OF_3_(unsigned short, __viadd##way##_u16x2, way((int)Lane(a + b), c)) \
    FERRY_CUDA_OF_3_(short, __viadd##way##_s16x2_relu, max(way((int)Lane(a + b), c), 0)) \
    FERRY_CUDA_OF_2_(short, __vi##way##_s16x2_relu, max(way(a, b), 0)) \
    FERRY_CUDA_BOTH_ int __vi##way##_s32_relu(int a, int b) { return max(way(a, b), 0); } \
    FERRY_CUDA_BOTH_ int __vib##way##_s32(int a, int b, bool *is_a) { return *is_a = a wins b, way(a, b); } \
    FERRY_CUDA_BOTH_ unsigned __vib##way##_u32(unsigned a, unsigned b, bool *is_a) { return *is_a = a wins b, way(a, b); } \
    FERRY_CUDA_WITH_WINNERS_(__vib##way##_s16x2, short, wins, __v##way##s2) \
    FERRY_CUDA_WITH_WINNERS_(__vib##way##_u16x2, unsigned short, wins, __v##way##u2)
#define FERRY_CUDA_WITH_WINNERS_(name, T, wins, extreme) \
    template <class Lane = T> FERRY_CUDA_BOTH_ unsigned name(unsigned a, unsigned b, bool *high_is_a, bool *low_is_a) \
    { \
        *high_is_a = Lane(a >> 16) wins Lane(b >> 16); \
        *low_is_a = Lane(a) wins Lane(b); \
        return extreme<Lane>(a, b); \
    }
FERRY_CUDA_THREE_WAY_(max, >=)
FERRY_CUDA_THREE_WAY_(min, <=)

#define FERRY_CUDA_DOTS_(T, sign) \
    FERRY_CUDA_DEVICE_ T __dp4a(T x, T y, T sum) \
    { \
        for (int i = 0; i < 4; i++) \
            sum = (T)((unsigned)sum + ferry_cuda::lane<sign char>(x, i) * ferry_cuda::lane<sign char>(y, i)); \
        return sum; \
    } \
    FERRY_CUDA_DEVICE_ T __dp2a_lo(T x, T y, T sum) \
    { \
        for (int i = 0; i < 2; i++) \
            sum = (T)((unsigned)sum + ferry_cuda::lane<sign short>(x, i) * ferry_cuda::lane<sign char>(y, i)); \
        return sum; \
    } \
    FERRY_CUDA_DEVICE_ T __dp2a_hi(T x, T y, T sum) { return __dp2a_lo(x, (T)(y >> 16), sum); }
FERRY_CUDA_DOTS_(int, signed)
FERRY_CUDA_DOTS_(unsigned, unsigned)
/* clang-format on */

#endif
