/* Some of a device's compute units as a device of their own: OpenCL's sub-devices. */
#ifndef FERRY_DRIVER_PARTITION_H
#define FERRY_DRIVER_PARTITION_H

#include "driver/capabilities.h"

/* `count` units of `whole` from `first` on; a count of 0 takes all that follow. All of them is `whole` itself.
 * The part is kept for the life of the process, like the whole. NULL, with the reason, if it cannot be had. */
const hardware *partition_of(const hardware *whole, unsigned first, unsigned count);

#endif
