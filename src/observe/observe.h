/* The trace and the profile, as opening and closing see them. Each does nothing for a device that asked for neither. */
#ifndef FERRY_OBSERVE_OBSERVE_H
#define FERRY_OBSERVE_OBSERVE_H

#include <ferry/base.h>

/* Before any other part opens, and after all have closed. */
ferry_status observe_open(ferry_device *device);
void observe_close(ferry_device *device);

/* At close or exit: completes the trace and prints the report, unless nothing has happened since the last time. */
void observe_conclude(ferry_device *device);
/* Fails if the trace could not be written whole. */
ferry_status observe_check(const ferry_device *device);

#endif
