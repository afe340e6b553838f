/* Programs pass kernels pointers that are shifted out of their allocation, such as `slab - first`. Without real
 * addresses a kernel needs to be told which allocation is meant, so each lies far from the others. */
#ifndef FERRY_CUDA_RUNTIME_MARGINS_H
#define FERRY_CUDA_RUNTIME_MARGINS_H

#include "base/numbers.h"
#include "context.h"

#include <ferry/memory.h>

/* As ferry_alloc. A pointer may then be shifted by half a margin. */
static inline void *allocate_with_margins(const context *owner, ferry_memory_kind kind, size_t bytes)
{
    return ferry_alloc_with_at(
        here(), owner->device,
        FERRY_OPTIONS(ferry_alloc_options, .kind = kind, .bytes = bytes, .margin_bytes = 16 * GIB));
}

#endif
