/* Kernels and variables on one device. Each kernel is built, and each module's memory made, on first use. */
#ifndef FERRY_CUDA_RUNTIME_MODULES_H
#define FERRY_CUDA_RUNTIME_MODULES_H

#include "context.h"
#include "registry.h"

/* For blocks of `threads`, which decides how many registers each may have. */
cudaError_t module_kernel(const context *owner, const registry_entry *entry, size_t threads, ferry_kernel **kernel);

/* The start of a segment of the entry's module. */
cudaError_t module_segment(const context *owner, const registry_entry *entry, cuda_segment segment, char **start);

#endif
