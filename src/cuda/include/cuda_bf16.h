/* The upper 16 bits of a float. */
#ifndef FERRY_CUDA_BF16_H
#define FERRY_CUDA_BF16_H

#include "cuda_fp16.h"

#ifdef __cplusplus

namespace ferry_cuda
{
struct bfloat16_format {
    static constexpr bool is_bfloat = true;
    static __host__ __device__ FERRY_CUDA_INLINE_ unsigned short encode(float x)
    {
        const unsigned bits = same_bits<unsigned>(x);
        return x != x ? 0x7FFF : (unsigned short)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
    }
    static __host__ __device__ FERRY_CUDA_INLINE_ float decode(unsigned short bits)
    {
        return same_bits<float>((unsigned)bits << 16);
    }
};
} // namespace ferry_cuda

#define FERRY_CUDA_T_ __nv_bfloat16
#define FERRY_CUDA_T2_ __nv_bfloat162
#define FERRY_CUDA_RAW_ __nv_bfloat16_raw
#define FERRY_CUDA_RAW2_ __nv_bfloat162_raw
#define FERRY_CUDA_FORMAT_ ferry_cuda::bfloat16_format
#define FERRY_CUDA_NAME_(before, after) before##bfloat16##after
#include "ferry_cuda/narrow.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

FERRY_CUDA_BOTH_ __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a)
{
    return __nv_bfloat162(a, a);
}

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3F80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7F)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7F80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7FFF)

#endif

#endif
