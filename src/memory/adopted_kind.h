/* Device memory in a buffer that the application made. */
#ifndef FERRY_MEMORY_ADOPTED_KIND_H
#define FERRY_MEMORY_ADOPTED_KIND_H

#include "memory/allocation.h"

/* NULL, with the error set, on failure. */
allocation *adopted_add(ferry_site site, ferry_device *device, const driver_buffer *given);

/* Lets go of the freed buffers that no command is known to need. */
void adopted_trim(ferry_device *device);
/* Waits for the rest. */
void adopted_close(ferry_device *device);

#endif
