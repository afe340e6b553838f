/* What the peers that call CUDA's libraries from C share. Those written in CUDA have support/cuda.h. */
#ifndef FERRY_BENCH_SUPPORT_CUDA_C_H
#define FERRY_BENCH_SUPPORT_CUDA_C_H

#include "support/report.h"

#include <cuda_runtime_api.h>

/* The runtime and each library have their own type of status, and 0 is success in all of them. */
#define cuda_ok(code) bench_require((code) == 0, "a CUDA call succeeds")

/* Allocates device memory, for cudaFree, and fills it unless `from` is NULL. */
static inline void *cuda_upload(const void *from, size_t bytes)
{
    void *memory = NULL;
    cuda_ok(cudaMalloc(&memory, bytes));
    if (from)
        cuda_ok(cudaMemcpy(memory, from, bytes, cudaMemcpyHostToDevice));
    return memory;
}

#endif
