/* Device memory in a buffer that the application made. */
#ifndef FERRY_MEMORY_ADOPTED_KIND_H
#define FERRY_MEMORY_ADOPTED_KIND_H

#include "memory/allocation.h"

typedef struct foreign_buffer {
    cl_mem buffer;
    size_t bytes;
    cl_mem root; /* the buffer itself, unless it is a sub-buffer */
    size_t origin;
    bool kernels_cannot_read;
    bool kernels_cannot_write;
} foreign_buffer;

/* NULL, with the error set, on failure. */
allocation *adopted_add(ferry_site site, ferry_device *device, const foreign_buffer *given);

/* Lets go of the freed buffers that no command is known to need. */
void adopted_trim(ferry_device *device);
/* Waits for the rest. */
void adopted_close(ferry_device *device);

#endif
