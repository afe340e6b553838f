/* FERRY_CHECK, for src/runtime. */
#ifndef FERRY_CHECK_CHECK_H
#define FERRY_CHECK_CHECK_H

#include <ferry/base.h>

/* Before the device has a stream. Each does nothing for a device that is not checked. */
ferry_status check_open(ferry_device *device);
void check_list_leaks(ferry_device *device);
/* After its streams and memory have gone. */
void check_close(ferry_device *device);

#endif
