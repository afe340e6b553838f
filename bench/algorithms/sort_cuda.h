/* What the CUB peers of sort and histogram share. */
#ifndef FERRY_BENCH_SORT_CUDA_H
#define FERRY_BENCH_SORT_CUDA_H

#include "algorithms/sort_peers.h"

#include <cuda_runtime.h>

#include <cstring>

#define CUDA_OK(call) bench_require((call) == cudaSuccess, #call " succeeds")

/* Whether CUDA has the card that Ferry opened. */
inline bool choose_device(const char *name)
{
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess)
        return false;
    for (int index = 0; index < count; index++) {
        cudaDeviceProp properties;
        CUDA_OK(cudaGetDeviceProperties(&properties, index));
        if (std::strcmp(properties.name, name) == 0)
            return cudaSetDevice(index) == cudaSuccess;
    }
    return false;
}

template <typename T> struct device_array {
    T *data = nullptr;
    size_t bytes = 0;

    void allocate(size_t count, const void *contents = nullptr)
    {
        bytes = count * sizeof(T);
        CUDA_OK(cudaMalloc(&data, bytes));
        if (contents)
            CUDA_OK(cudaMemcpy(data, contents, bytes, cudaMemcpyHostToDevice));
    }

    ~device_array()
    {
        cudaFree(data);
    }
};

#endif
