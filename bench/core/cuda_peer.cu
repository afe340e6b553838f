#include "core/cuda_peer.h"

#include "support/cuda.h"

static constexpr unsigned block = 256;

bool cuda_drives(const ferry_device *device)
{
    return cuda_choose(ferry_device_describe(device));
}

void *cuda_alloc(ferry_memory_kind kind, size_t bytes)
{
    void *pointer = nullptr;
    if (kind == FERRY_MEM_MANAGED)
        cuda_ok(cudaMallocManaged(&pointer, bytes));
    else
        cuda_ok(kind == FERRY_MEM_PINNED ? cudaMallocHost(&pointer, bytes) : cudaMalloc(&pointer, bytes));
    return pointer;
}

void cuda_free(ferry_memory_kind kind, void *pointer)
{
    cuda_ok(kind == FERRY_MEM_PINNED ? cudaFreeHost(pointer) : cudaFree(pointer));
}

void cuda_pin(void *memory, size_t bytes)
{
    cuda_ok(cudaHostRegister(memory, bytes, cudaHostRegisterDefault));
}

void cuda_unpin(void *memory)
{
    cuda_ok(cudaHostUnregister(memory));
}

void cuda_copy(void *to, const void *from, size_t bytes)
{
    cuda_ok(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    cuda_ok(cudaDeviceSynchronize());
}

void cuda_prefetch(const void *memory, size_t bytes, ferry_side side)
{
    cudaMemLocation place = {side == FERRY_SIDE_HOST ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, 0};
    if (side == FERRY_SIDE_DEVICE)
        cuda_ok(cudaGetDevice(&place.id));
    cuda_ok(cudaMemPrefetchAsync(memory, bytes, place, 0));
    cuda_ok(cudaDeviceSynchronize());
}

static __global__ void saxpy(float a, const float *x, float *y, size_t n)
{
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}

void cuda_saxpy(float a, const float *x, float *y, size_t n)
{
    saxpy<<<(n + block - 1) / block, block>>>(a, x, y, n);
    cuda_ok(cudaDeviceSynchronize());
}

static __global__ void increment(unsigned *values, size_t n)
{
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n)
        values[i]++;
}

void cuda_increment(unsigned *values, size_t n)
{
    increment<<<(n + block - 1) / block, block>>>(values, n);
    cuda_ok(cudaDeviceSynchronize());
}
