/* IEEE 754's 16-bit numbers. */
#ifndef FERRY_CUDA_FP16_H
#define FERRY_CUDA_FP16_H

#include "host_defines.h"

#ifdef __cplusplus

namespace ferry_cuda
{
struct half_format {
    static constexpr bool is_bfloat = false;
    static __host__ __device__ FERRY_CUDA_INLINE_ unsigned short encode(float x)
    {
        return __builtin_bit_cast(unsigned short, (_Float16)x);
    }
    static __host__ __device__ FERRY_CUDA_INLINE_ float decode(unsigned short bits)
    {
        return (float)__builtin_bit_cast(_Float16, bits);
    }
};
} // namespace ferry_cuda

#define FERRY_CUDA_T_ __half
#define FERRY_CUDA_T2_ __half2
#define FERRY_CUDA_RAW_ __half_raw
#define FERRY_CUDA_RAW2_ __half2_raw
#define FERRY_CUDA_FORMAT_ ferry_cuda::half_format
#define FERRY_CUDA_NAME_(before, after) before##half##after
#include "ferry_cuda/narrow.h"

typedef __half half;
typedef __half2 half2;
typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half nv_half;
typedef __half2 nv_half2;

FERRY_CUDA_BOTH_ __half2 __half2half2(__half a)
{
    return __half2(a, a);
}

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3C00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define CUDART_INF_FP16 __ushort_as_half(0x7C00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7FFF)

#endif

#endif
