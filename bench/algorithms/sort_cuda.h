/* What the CUB peers of sort and histogram share. */
#ifndef FERRY_BENCH_SORT_CUDA_H
#define FERRY_BENCH_SORT_CUDA_H

#include "algorithms/sort_peers.h"
#include "support/cuda.h"

template <typename T> struct device_array {
    T *data = nullptr;
    size_t bytes = 0;

    void allocate(size_t count, const void *contents = nullptr)
    {
        bytes = count * sizeof(T);
        cuda_ok(cudaMalloc(&data, bytes));
        if (contents)
            cuda_ok(cudaMemcpy(data, contents, bytes, cudaMemcpyHostToDevice));
    }

    ~device_array()
    {
        cudaFree(data);
    }
};

#endif
