/* Part of <cuda_runtime.h>: shuffles, votes and reductions in a warp, which has 32 lanes on every device. */
#ifndef FERRY_DEVICE_WARPS_H
#define FERRY_DEVICE_WARPS_H

extern "C" {
/* `bounds` is the operand of that name in PTX's shfl. */
__device__ unsigned __ferry_shuffle_index(unsigned mask, unsigned word, unsigned lane, unsigned bounds);
__device__ unsigned __ferry_shuffle_up(unsigned mask, unsigned word, unsigned lanes, unsigned bounds);
__device__ unsigned __ferry_shuffle_down(unsigned mask, unsigned word, unsigned lanes, unsigned bounds);
__device__ unsigned __ferry_shuffle_xor(unsigned mask, unsigned word, unsigned bits, unsigned bounds);
__device__ unsigned __ferry_ballot(unsigned mask, unsigned word);
__device__ unsigned __ferry_match(unsigned mask, unsigned word);
__device__ unsigned __ferry_reduce_add(unsigned mask, unsigned word);
__device__ unsigned __ferry_reduce_min(unsigned mask, unsigned word);
__device__ unsigned __ferry_reduce_or(unsigned mask, unsigned word);
__device__ unsigned __ferry_reduce_xor(unsigned mask, unsigned word);
__device__ void __ferry_sync_warp(unsigned mask, unsigned unused);
__device__ unsigned __ferry_active_mask();
}

__device__ inline unsigned __activemask()
{
    return __ferry_active_mask();
}

__device__ inline void __syncwarp(unsigned mask = 0xFFFFFFFF)
{
    __ferry_sync_warp(mask, 0);
}

__device__ inline unsigned __ballot_sync(unsigned mask, int holds)
{
    return __ferry_ballot(mask, (unsigned)holds);
}

__device__ inline int __any_sync(unsigned mask, int holds)
{
    return __ballot_sync(mask, holds) != 0;
}

__device__ inline int __all_sync(unsigned mask, int holds)
{
    return __ballot_sync(mask, !holds) == 0;
}

__device__ inline int __uni_sync(unsigned mask, int holds)
{
    const unsigned lanes = __ballot_sync(mask, holds);
    return __all_sync(mask, holds) || lanes == 0;
}

/* The forms from before CUDA 9, without a mask. */

__device__ inline unsigned __ballot(int holds)
{
    return __ballot_sync(__activemask(), holds);
}

__device__ inline int __any(int holds)
{
    return __any_sync(__activemask(), holds);
}

__device__ inline int __all(int holds)
{
    return __all_sync(__activemask(), holds);
}

/* A value of 8 bytes moves as two words. */
#define FERRY_SHUFFLE_(name, T, Bits, By, primitive, last)                                                     \
    __device__ inline T name##_sync(unsigned mask, T value, By by, int width = warpSize)                       \
    {                                                                                                          \
        const unsigned bounds = (unsigned)(warpSize - width) << 8 | last;                                      \
        const Bits bits = __builtin_bit_cast(Bits, value);                                                     \
        const unsigned long low = primitive(mask, (unsigned)bits, (unsigned)by, bounds);                       \
        const unsigned long high =                                                                             \
            sizeof(T) == 8 ? primitive(mask, (unsigned)((unsigned long)bits >> 32), (unsigned)by, bounds) : 0; \
        return __builtin_bit_cast(T, (Bits)(high << 32 | low));                                                \
    }                                                                                                          \
    __device__ inline T name(T value, By by, int width = warpSize)                                             \
    {                                                                                                          \
        return name##_sync(__activemask(), value, by, width);                                                  \
    }

#define FERRY_WARP_OPERATIONS_(T, Bits)                                                    \
    FERRY_SHUFFLE_(__shfl, T, Bits, int, __ferry_shuffle_index, 31)                        \
    FERRY_SHUFFLE_(__shfl_up, T, Bits, unsigned, __ferry_shuffle_up, 0)                    \
    FERRY_SHUFFLE_(__shfl_down, T, Bits, unsigned, __ferry_shuffle_down, 31)               \
    FERRY_SHUFFLE_(__shfl_xor, T, Bits, int, __ferry_shuffle_xor, 31)                      \
    __device__ inline unsigned __match_any_sync(unsigned mask, T value)                    \
    {                                                                                      \
        const unsigned long bits = __builtin_bit_cast(Bits, value);                        \
        const unsigned same = __ferry_match(mask, (unsigned)bits);                         \
        return sizeof(T) == 8 ? same & __ferry_match(mask, (unsigned)(bits >> 32)) : same; \
    }                                                                                      \
    __device__ inline unsigned __match_all_sync(unsigned mask, T value, int *all_same)     \
    {                                                                                      \
        const unsigned present = __ballot_sync(mask, 1);                                   \
        *all_same = __match_any_sync(mask, value) == present;                              \
        return *all_same ? mask : 0;                                                       \
    }

FERRY_WARP_OPERATIONS_(int, unsigned)
FERRY_WARP_OPERATIONS_(unsigned, unsigned)
FERRY_WARP_OPERATIONS_(float, unsigned)
FERRY_WARP_OPERATIONS_(long, unsigned long)
FERRY_WARP_OPERATIONS_(unsigned long, unsigned long)
FERRY_WARP_OPERATIONS_(long long, unsigned long)
FERRY_WARP_OPERATIONS_(unsigned long long, unsigned long)
FERRY_WARP_OPERATIONS_(double, unsigned long)

/* Flipping bits turns a maximum, or a signed order, into an unsigned minimum, and an AND into an OR. */
#define FERRY_REDUCTION_(name, T, primitive, flipped)                     \
    __device__ inline T name(unsigned mask, T value)                      \
    {                                                                     \
        return (T)(primitive(mask, (unsigned)value ^ flipped) ^ flipped); \
    }

FERRY_REDUCTION_(__reduce_add_sync, unsigned, __ferry_reduce_add, 0u)
FERRY_REDUCTION_(__reduce_add_sync, int, __ferry_reduce_add, 0u)
FERRY_REDUCTION_(__reduce_min_sync, unsigned, __ferry_reduce_min, 0u)
FERRY_REDUCTION_(__reduce_min_sync, int, __ferry_reduce_min, 0x80000000u)
FERRY_REDUCTION_(__reduce_max_sync, unsigned, __ferry_reduce_min, 0xFFFFFFFFu)
FERRY_REDUCTION_(__reduce_max_sync, int, __ferry_reduce_min, 0x7FFFFFFFu)
FERRY_REDUCTION_(__reduce_and_sync, unsigned, __ferry_reduce_or, 0xFFFFFFFFu)
FERRY_REDUCTION_(__reduce_or_sync, unsigned, __ferry_reduce_or, 0u)
FERRY_REDUCTION_(__reduce_xor_sync, unsigned, __ferry_reduce_xor, 0u)

#undef FERRY_SHUFFLE_
#undef FERRY_WARP_OPERATIONS_
#undef FERRY_REDUCTION_

#endif
