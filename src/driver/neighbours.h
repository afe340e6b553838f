/* Cards that copy straight into each other's memory, across contexts: cl_amd_copy_buffer_p2p. */
#ifndef FERRY_DRIVER_NEIGHBOURS_H
#define FERRY_DRIVER_NEIGHBOURS_H

#include "driver/loader.h"

enum {
    MAX_NEIGHBOURS = 64
};

/* clEnqueueCopyBuffer for buffers of two contexts, one of them the queue's. */
typedef __typeof__(clEnqueueCopyBuffer) *neighbour_copy;

/* Zero for a device that has none. */
typedef struct {
    neighbour_copy enqueue_copy;
    cl_uint count;
    cl_device_id ids[MAX_NEIGHBOURS];
} neighbour_list;

neighbour_list neighbours_read(cl_platform_id platform, cl_device_id id, const char *extensions);

bool neighbours_include(const neighbour_list *neighbours, cl_device_id id);

#endif
