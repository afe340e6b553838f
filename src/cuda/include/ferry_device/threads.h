/* Part of <cuda_runtime.h>: a thread's place in the grid, barriers, fences and the clock.
 * The translator gives their meaning to the four variables, and to the functions whose names begin with __ferry_. */
#ifndef FERRY_DEVICE_THREADS_H
#define FERRY_DEVICE_THREADS_H

extern const __device__ uint3 threadIdx;
extern const __device__ uint3 blockIdx;
extern const __device__ dim3 blockDim;
extern const __device__ dim3 gridDim;
static constexpr int warpSize = 32;

extern "C" {
__device__ unsigned __ferry_barrier_count(unsigned holds);
__device__ void __ferry_fence_block();
__device__ void __ferry_fence_device();
__device__ void __ferry_fence_system();
__device__ long long __ferry_clock();
}

/* Clang has __syncthreads itself. */

__device__ inline int __syncthreads_count(int holds)
{
    return (int)__ferry_barrier_count(holds != 0);
}

__device__ inline int __syncthreads_or(int holds)
{
    return __syncthreads_count(holds) != 0;
}

__device__ inline int __syncthreads_and(int holds)
{
    return __syncthreads_count(!holds) == 0;
}

__device__ inline void __threadfence_block()
{
    __ferry_fence_block();
}

__device__ inline void __threadfence()
{
    __ferry_fence_device();
}

__device__ inline void __threadfence_system()
{
    __ferry_fence_system();
}

/* CUDA allows any time from none to twice what is asked. */
__device__ inline void __nanosleep(unsigned)
{
}

/* Cycles on NVIDIA's devices. On others, a count that grows each time that the thread reads it. */
__device__ inline long long clock64()
{
    return __ferry_clock();
}

static __device__ inline long clock()
{
    return (long)__ferry_clock();
}

[[noreturn]] __device__ inline void __trap()
{
    __builtin_trap();
}

#endif
