/* Ways to open a device that other parts of Ferry need: in an adopted context, and for a sandbox. */
#ifndef FERRY_RUNTIME_RUNTIME_H
#define FERRY_RUNTIME_RUNTIME_H

#include "device/device.h"

/* `adopted` is NULL if Ferry is to create the context. Returns NULL, with the error set, on failure. */
ferry_device *runtime_open(const ferry_open_options *options, const foreign_context *adopted);

/* A device with the limits and the context of `owner`, but no budget, cache or listener, whatever the environment says.
 * It is not among the open devices, and must be closed first. */
ferry_device *runtime_open_unwatched(ferry_device *owner);
void runtime_close_unwatched(ferry_device *device);

#endif
