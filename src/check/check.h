/* Check mode (FERRY_CHECK), as src/runtime opens and closes it. It is a listener on the device's streams (checker.c)
 * that passes each command to these checks:
 *
 *   races.c           races between streams, and host memory that changes too early
 *   instrument.c      writes outside an argument, or to an input
 *   outputs.c         outputs that a kernel leaves unwritten
 *   written.c         downloads of uninitialised memory
 *   reachable.c       stray writes through pointers stored in memory
 *   invalid_access.c  device pointers that are dereferenced on the host */
#ifndef FERRY_CHECK_CHECK_H
#define FERRY_CHECK_CHECK_H

#include <ferry/base.h>

/* Call check_open before the device has a stream. Each of these does nothing if check mode is off. */
ferry_status check_open(ferry_device *device);
void check_list_leaks(ferry_device *device);
/* Call this after the device's streams and memory have been released. */
void check_close(ferry_device *device);

#endif
