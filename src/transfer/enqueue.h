/* One copy, as the driver's own command. */
#ifndef FERRY_TRANSFER_ENQUEUE_H
#define FERRY_TRANSFER_ENQUEUE_H

#include "device/device.h"
#include "transfer/layout.h"

/* At least one end is a buffer of the queue's context. `done` may be NULL. If it fails, nothing of it is in flight. */
ferry_status enqueue_copy(cl_command_queue queue, view to, view from, extent shape, cl_event *done);

/* The same, and starts it. `done` is needed. */
ferry_status enqueue_copy_and_flush(cl_command_queue queue, view to, view from, extent shape, cl_event *done);

/* The same, and waits for it. The queue is the device's. */
ferry_status enqueue_copy_and_wait(ferry_device *device, cl_command_queue queue, view to, view from, extent shape);

#endif
