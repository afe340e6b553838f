#include "support/cuda.h"
#include "toolkit/cases.h"
#include "toolkit/toolkit_cuda.h"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/functional>
#include <cuda/std/bit>

namespace
{

using uint = unsigned;
using ulong = unsigned long;
constexpr uint all_lanes = 0xffffffff;

/* Ferry's reductions reach every thread, and its block operations may follow each other at once. So CUB's get a
 * broadcast, and the barrier that they need before their storage is used again. */
template <class T> struct operations {
    using warp_scan = cub::WarpScan<T>;
    using block_reduce = cub::BlockReduce<T, CASE_THREADS>;
    using block_scan = cub::BlockScan<T, CASE_THREADS, cub::BLOCK_SCAN_WARP_SCANS>;

    static __device__ T warp_shuffle(T value)
    {
        return __shfl_sync(all_lanes, value, 5);
    }
    static __device__ T warp_shuffle_up(T value)
    {
        return __shfl_up_sync(all_lanes, value, 3);
    }
    static __device__ T warp_shuffle_down(T value)
    {
        return __shfl_down_sync(all_lanes, value, 3);
    }
    static __device__ T warp_shuffle_xor(T value)
    {
        return __shfl_xor_sync(all_lanes, value, 3);
    }
    static __device__ T warp_ballot(T value)
    {
        return __ballot_sync(all_lanes, value > 3);
    }
    static __device__ T warp_any(T value)
    {
        return __any_sync(all_lanes, value > 6);
    }
    static __device__ T warp_min(T value)
    {
        return __reduce_min_sync(all_lanes, value);
    }

    /* A butterfly needs no broadcast, so it is faster than CUB's reduction with one. */
    static __device__ T warp_sum(T value)
    {
        if constexpr (std::is_same_v<T, uint>) {
            value = __reduce_add_sync(all_lanes, value);
        } else {
            for (int width = 16; width > 0; width /= 2)
                value += __shfl_xor_sync(all_lanes, value, width);
        }
        return value;
    }

    static __device__ T warp_max(T value)
    {
        for (int width = 16; width > 0; width /= 2)
            value = fmaxf(value, __shfl_xor_sync(all_lanes, value, width));
        return value;
    }

    static __device__ T warp_prefix_sum(T value)
    {
        __shared__ typename warp_scan::TempStorage storage[CASE_THREADS / 32];
        warp_scan(storage[threadIdx.x / 32]).InclusiveSum(value, value);
        return value;
    }

    static __device__ T warp_exclusive_sum(T value)
    {
        __shared__ typename warp_scan::TempStorage storage[CASE_THREADS / 32];
        T before;
        warp_scan(storage[threadIdx.x / 32]).ExclusiveSum(value, before);
        return before;
    }

    static __device__ T broadcast(T value)
    {
        __shared__ T first;
        if (threadIdx.x == 0)
            first = value;
        __syncthreads();
        return first;
    }

    static __device__ T block_sum(T value)
    {
        __shared__ typename block_reduce::TempStorage storage;
        return broadcast(block_reduce(storage).Sum(value));
    }

    static __device__ T block_max(T value)
    {
        __shared__ typename block_reduce::TempStorage storage;
        return broadcast(block_reduce(storage).Reduce(value, cuda::maximum<>{}));
    }

    static __device__ T block_prefix_sum(T value)
    {
        __shared__ typename block_scan::TempStorage storage;
        block_scan(storage).InclusiveSum(value, value);
        __syncthreads();
        return value;
    }

    static __device__ T block_exclusive_sum(T value)
    {
        __shared__ typename block_scan::TempStorage storage;
        T before;
        block_scan(storage).ExclusiveSum(value, before);
        __syncthreads();
        return before;
    }

    static __device__ void add(T *address, T value)
    {
        if constexpr (std::is_integral_v<T>)
            atomicAdd(reinterpret_cast<unsigned long long *>(address), value);
        else
            atomicAdd(address, value);
    }

    /* CUDA has no atomicMin or atomicMax for reals. Their bits as integers do, and are faster than cuda::atomic_ref. */
    using signed_bits = std::conditional_t<sizeof(T) == 4, int, long long>;
    using unsigned_bits = std::make_unsigned_t<signed_bits>;

    static __device__ void min(T *address, T value)
    {
        const auto bits = cuda::std::bit_cast<signed_bits>(value);
        if (std::is_integral_v<T> || bits >= 0)
            atomicMin(reinterpret_cast<signed_bits *>(address), bits);
        else
            atomicMax(reinterpret_cast<unsigned_bits *>(address), static_cast<unsigned_bits>(bits));
    }

    static __device__ void max(T *address, T value)
    {
        const auto bits = cuda::std::bit_cast<signed_bits>(value);
        if (bits >= 0)
            atomicMax(reinterpret_cast<signed_bits *>(address), bits);
        else
            atomicMin(reinterpret_cast<unsigned_bits *>(address), static_cast<unsigned_bits>(bits));
    }
};

template <class T, T operation(T)> __global__ void collective(void *out, const uint8_t *in, uint rounds, uint step)
{
    const uint thread = blockIdx.x * blockDim.x + threadIdx.x;
    T value = in[thread], total = 0;
#pragma unroll 8
    for (uint round = 0; round < rounds; round++, value += T(step))
        total += operation(value);
    static_cast<double *>(out)[thread] = total;
}

template <class T, void update(T *, T)> __global__ void in_global(void *out, const uint8_t *in, uint rounds, uint step)
{
    const uint thread = blockIdx.x * blockDim.x + threadIdx.x;
    T value = in[thread];
#pragma unroll 8
    for (uint round = 0; round < rounds; round++, value += T(step))
        update(static_cast<T *>(out) + BIN_OF(thread, round, GLOBAL_BINS), value - 3);
}

template <class T, void update(T *, T)> __global__ void in_local(void *out, const uint8_t *in, uint rounds, uint step)
{
    __shared__ T bins[LOCAL_BINS];
    for (uint bin = threadIdx.x; bin < LOCAL_BINS; bin += CASE_THREADS)
        bins[bin] = 0;
    __syncthreads();
    const uint thread = blockIdx.x * blockDim.x + threadIdx.x;
    T value = in[thread];
#pragma unroll 8
    for (uint round = 0; round < rounds; round++, value += T(step))
        update(&bins[BIN_OF(thread, round, LOCAL_BINS)], value - 3);
    __syncthreads();
    for (uint bin = threadIdx.x; bin < LOCAL_BINS; bin += CASE_THREADS)
        update(static_cast<T *>(out) + bin, bins[bin]);
}

#define COLLECTIVE(operation, T) collective<T, operations<T>::operation>,
#define ATOMIC(operation, space, T) in_##space<T, operations<T>::operation>,
void (*const kernels[])(void *, const uint8_t *, uint, uint) = {EACH_COLLECTIVE(COLLECTIVE) EACH_ATOMIC(ATOMIC)};

uint8_t *values;
void *results;
size_t thread_count;

} // namespace

bool toolkit_cuda_load(const ferry_device_info *device, const uint8_t *in, size_t threads)
{
    if (!cuda_choose(device))
        return false;
    thread_count = threads;
    cuda_ok(cudaMalloc(&values, threads));
    cuda_ok(cudaMalloc(&results, threads * sizeof(double)));
    cuda_ok(cudaMemcpy(values, in, threads, cudaMemcpyHostToDevice));
    return true;
}

void toolkit_cuda_clear(void)
{
    cuda_ok(cudaMemset(results, 0, thread_count * sizeof(double)));
    cuda_ok(cudaDeviceSynchronize());
}

void toolkit_cuda_run(size_t kernel, unsigned rounds)
{
    kernels[kernel]<<<thread_count / CASE_THREADS, CASE_THREADS>>>(results, values, rounds, 0);
    cuda_ok(cudaGetLastError());
    cuda_ok(cudaStreamSynchronize(nullptr));
}

void toolkit_cuda_read(void *out)
{
    cuda_ok(cudaMemcpy(out, results, thread_count * sizeof(double), cudaMemcpyDeviceToHost));
}

void toolkit_cuda_unload(void)
{
    cuda_ok(cudaFree(values));
    cuda_ok(cudaFree(results));
}
