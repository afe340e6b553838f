/* Kernels and variables on one device. Each kernel is built, and each module's memory made, on first use. */
#ifndef FERRY_CUDA_RUNTIME_MODULES_H
#define FERRY_CUDA_RUNTIME_MODULES_H

#include "context.h"
#include "registry.h"

/* What decides between the builds of one kernel. */
typedef struct {
    size_t threads; /* in a block, which limits the registers of each */
    /* It declares all the shared memory that there is, and takes no CUDA_ARGUMENT_SHARED. */
    bool fills_shared_memory;
} kernel_use;

cudaError_t module_kernel(const context *owner, const registry_entry *entry, kernel_use use, ferry_kernel **kernel);

/* The start of a segment of the entry's module. */
cudaError_t module_segment(const context *owner, const registry_entry *entry, cuda_segment segment, char **start);

#endif
