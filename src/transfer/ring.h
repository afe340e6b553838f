/* Large staged copies. The copy threads fill or empty one chunk of a ring of pinned memory while the bus moves the
 * others, so that a copy of ordinary memory runs at nearly the speed of one of pinned memory. */
#ifndef FERRY_TRANSFER_RING_H
#define FERRY_TRANSFER_RING_H

#include "device/device.h"
#include "driver/layout.h"

/* `device` and `queue` are set for an end that is a buffer. */
typedef struct {
    view place;
    ferry_device *device;
    cl_command_queue queue;
} ring_end;

/* Copies between a buffer and host memory, or between buffers of two devices. Waits for the bus, so the queues must
 * hold nothing that takes long: a ring that waited behind a kernel would hold up other streams.
 * An upload whose `done` is not NULL returns with its last chunks still on their way, and their event there. */
ferry_status ring_copy(ring_end to, ring_end from, extent shape, cl_event *done);

#endif
