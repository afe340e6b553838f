/* The device's limits on a launch's arguments as a whole. */
#ifndef FERRY_LAUNCH_LIMITS_H
#define FERRY_LAUNCH_LIMITS_H

#include "launch/record.h"

/* The arguments are bound. `local_bytes` covers them and the kernel's own variables. */
ferry_status limits_check(const launch_draft *draft, size_t local_bytes);

/* For the end of a message. */
static inline const char *limits_in_force(const ferry_device *device)
{
    return device->settings.portable_limits ? " under portable limits" : "";
}

#endif
