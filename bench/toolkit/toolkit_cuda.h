/* The kernels of toolkit.cl, written with CUDA's intrinsics and CUB. Each call returns once its work has finished. */
#ifndef FERRY_BENCH_TOOLKIT_CUDA_H
#define FERRY_BENCH_TOOLKIT_CUDA_H

#include <ferry.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Puts one byte for each thread on the same hardware as `device`. False if CUDA cannot use that. */
bool toolkit_cuda_load(const ferry_device_info *device, const uint8_t *in, size_t threads);
/* Zeroes the output, which has eight bytes for each thread. */
void toolkit_cuda_clear(void);
/* Kernels are numbered in the order of cases.h. */
void toolkit_cuda_run(size_t kernel, unsigned rounds);
void toolkit_cuda_read(void *out);
void toolkit_cuda_unload(void);

#ifdef __cplusplus
}
#endif

#endif
