/* Host memory that a device's copy engine can reach. */
#ifndef FERRY_MEMORY_PINNED_H
#define FERRY_MEMORY_PINNED_H

#include "device/device.h"

typedef struct {
    char *host;
    size_t bytes;
    cl_mem buffer; /* what holds the pages; NULL if they are ordinary ones */
} pinned_pages;

ferry_status pinned_create(ferry_device *device, size_t bytes, pinned_pages *pages);

/* Takes a buffer in host memory, whose creation ended in `code`, and maps it for good. `pages->bytes` is set. */
ferry_status pinned_map(ferry_device *device, cl_mem buffer, cl_int code, cl_map_flags use, pinned_pages *pages);

/* For Ferry's own use, where speed is all that is lost: takes ordinary pages if the system refuses to pin. */
ferry_status pinned_create_or_fall_back(ferry_device *device, size_t bytes, pinned_pages *pages);

/* Accepts zeros. */
void pinned_destroy(ferry_device *device, const pinned_pages *pages);

#endif
