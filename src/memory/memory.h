/* Allocations, for the layers above. */
#ifndef FERRY_MEMORY_MEMORY_H
#define FERRY_MEMORY_MEMORY_H

#include "memory/allocation.h"
#include "stream/command.h"

/* Sets device->memory. */
ferry_status memory_open(ferry_device *device);
/* Frees what the user has not, then waits for other devices' work on it. Both accept a device that has no memory. */
void memory_release_all(ferry_site site, ferry_device *device);
void memory_close(ferry_device *device);

ferry_status memory_check_block_bytes(size_t bytes);

/* Fills a command's range for the bytes at `pointer`. Fails if they were freed or leave their allocation. */
ferry_status memory_locate(const void *pointer, size_t bytes, access_mode access, command_range *range);

/* The same for all from `pointer` to the end of its allocation, which for ordinary memory is nothing. */
ferry_status memory_locate_rest(const void *pointer, access_mode access, command_range *range);

/* Device memory for commands that are about to be queued on `stream`. Return it once they have been. */
ferry_status memory_take_scratch(ferry_device *device, ferry_stream *stream, size_t bytes, command_range *range);
void memory_return_scratch(const command_range *range);

/* All but `staging`, which is not this layer's. */
ferry_memory_usage memory_measure(ferry_device *device);

#endif
