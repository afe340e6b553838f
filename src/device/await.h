/* Waiting for the driver without burning a processor. */
#ifndef FERRY_DEVICE_AWAIT_H
#define FERRY_DEVICE_AWAIT_H

#include "device/device.h"

/* Waits for an event whose queue has been flushed. Returns CL_COMPLETE, a positive status at the deadline, or the
 * driver's error, which the caller passes to device_lose. */
cl_int device_await(const ferry_device *device, cl_event event, double deadline);

/* Waits for `*event`, if there is one, then releases and clears it. A failure loses the device. */
ferry_status device_finish_event(ferry_device *device, cl_event *event);

/* Starts a command that was enqueued with `code` and `*event`, and finishes its event. `action` is for driver_error. */
ferry_status device_complete(ferry_device *device, cl_command_queue queue, cl_int code, cl_event *event,
                             const char *action);

/* Fails if the device is lost. A driver refuses an allocation with the same codes then as when it has no room. */
ferry_status device_probe(ferry_device *device);

#endif
