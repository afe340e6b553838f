/* Programs pass kernels pointers that are shifted out of their allocation, such as `slab - first`. Without real
 * addresses a kernel needs to be told which allocation is meant, so each lies far from the others. */
#ifndef FERRY_CUDA_RUNTIME_MARGINS_H
#define FERRY_CUDA_RUNTIME_MARGINS_H

#include "context.h"

#include <ferry/memory.h>

/* A pointer may be shifted by half of this. */
#define MARGIN_GIB 16

/* As ferry_alloc, with margins if they are needed and the process has the addresses. */
void *allocate_with_margins(const context *owner, ferry_memory_kind kind, size_t bytes);

#endif
