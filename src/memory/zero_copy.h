/* Host memory that kernels reach where it is. */
#ifndef FERRY_MEMORY_ZERO_COPY_H
#define FERRY_MEMORY_ZERO_COPY_H

#include "memory/pinned.h"

/* For a device that `has_zero_copy`. Kernels take `pages->buffer`. */
ferry_status zero_copy_create(ferry_device *device, size_t bytes, bool host_only_writes, pinned_pages *pages);
void zero_copy_destroy(ferry_device *device, const pinned_pages *pages);

#endif
