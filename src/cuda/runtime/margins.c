#include "margins.h"

#include "base/numbers.h"

#include <stdio.h>

void *allocate_with_margins(const context *owner, ferry_memory_kind kind, size_t bytes)
{
    static atomic_bool has_warned;
    if (owner->info->has_real_addresses || (kind != FERRY_MEM_DEVICE && kind != FERRY_MEM_MANAGED))
        return ferry_alloc_at(here(), owner->device, kind, bytes);
    void *made = ferry_alloc_with_at(
        here(), owner->device,
        FERRY_OPTIONS(ferry_alloc_options, .kind = kind, .bytes = bytes, .margin_bytes = MARGIN_GIB * GIB));
    if (made || ferry_last_status() != FERRY_ERR_OUT_OF_MEMORY)
        return made;
    made = ferry_alloc_at(here(), owner->device, kind, bytes);
    if (made && !atomic_exchange(&has_warned, true))
        fputs("ferry: the process has too few addresses left to keep further allocations far apart. A kernel that is "
              "given a pointer shifted out of one of those, such as `slab - first`, may access the wrong memory. Shift "
              "the index instead, or set FERRY_REAL_ADDRESSES=1.\n",
              stderr);
    return made;
}
