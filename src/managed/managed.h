/* Managed memory and mirrors, for src/runtime. */
#ifndef FERRY_MANAGED_MANAGED_H
#define FERRY_MANAGED_MANAGED_H

#include <ferry/managed.h>

/* Sets device->managed, and offers the kind to the device's memory. */
ferry_status managed_open(ferry_device *device);
/* The streams are idle. Brings back what commands wrote to the mirrors that are left. */
ferry_status mirrors_write_back(ferry_site site, ferry_device *device);
/* All allocations have been released. Accepts a device that has no set. */
void managed_close(ferry_device *device);

#endif
