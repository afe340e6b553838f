/* CUDA's qualifiers. To a compiler that is not compiling CUDA, they mean nothing. */
#ifndef FERRY_CUDA_HOST_DEFINES_H
#define FERRY_CUDA_HOST_DEFINES_H

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __managed__ _Pragma("GCC error \"Ferry has no __managed__ variables. Use cudaMallocManaged.\"")
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __launch_bounds__(...)
#endif

#define __grid_constant__
#define __maxnreg__(count)
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define CUDARTAPI
#define CUDART_CB

/* For the functions of these headers. Without debug information of their own, they count as their caller's line. */
#ifdef __clang__
#define FERRY_CUDA_INLINE_ __inline__ __attribute__((always_inline, nodebug))
#else
#define FERRY_CUDA_INLINE_ __inline__
#endif
#define FERRY_CUDA_DEVICE_ static __device__ FERRY_CUDA_INLINE_
#define FERRY_CUDA_BOTH_ static __host__ __device__ FERRY_CUDA_INLINE_

#endif
