/* Waiting for the driver, where a failure loses the device. */
#ifndef FERRY_DEVICE_AWAIT_H
#define FERRY_DEVICE_AWAIT_H

#include "device/device.h"
#include "driver/copy.h"

/* Waits for `*event`, if there is one, then releases and clears it. A failure loses the device. */
ferry_status device_finish_event(ferry_device *device, cl_event *event);

/* Takes the outcome of enqueuing a command with `*event`. Starts the command, and finishes its event. */
ferry_status device_complete(ferry_device *device, cl_command_queue queue, ferry_status enqueued, cl_event *event);

/* enqueue_copy, and waits for it. */
ferry_status device_copy(ferry_device *device, cl_command_queue queue, view to, view from, extent shape);

/* Fails if the device is lost. A driver refuses an allocation with the same codes then as when it has no room. */
ferry_status device_probe(ferry_device *device);

#endif
