/* The CUDA runtime, as its users call it. Every function waits, and stops the benchmark on a failure. */
#ifndef FERRY_BENCH_CORE_CUDA_PEER_H
#define FERRY_BENCH_CORE_CUDA_PEER_H

#include "support/report.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Makes CUDA use this device. Returns false if CUDA does not have it. */
bool cuda_drives(const ferry_device *device);

/* FERRY_MEM_DEVICE, FERRY_MEM_PINNED or FERRY_MEM_MANAGED. */
void *cuda_alloc(ferry_memory_kind kind, size_t bytes);
void cuda_free(ferry_memory_kind kind, void *pointer);
/* Pins ordinary memory where it is. */
void cuda_pin(void *memory, size_t bytes);
void cuda_unpin(void *memory);
void cuda_copy(void *to, const void *from, size_t bytes);
/* Moves managed memory. */
void cuda_prefetch(const void *memory, size_t bytes, ferry_side side);
void cuda_saxpy(float a, const float *x, float *y, size_t n);
void cuda_increment(unsigned *values, size_t n);

#ifdef __cplusplus
}
#endif

#endif
