/* A device's programs. */
#ifndef FERRY_PROGRAM_PROGRAM_H
#define FERRY_PROGRAM_PROGRAM_H

#include "program/cache.h"

#include <ferry/program.h>

/* Sets device->programs. */
ferry_status programs_open(ferry_device *device);
/* Releases the programs that the user has not. No launch is queued by then. Accepts a device that has no set. */
void programs_close(ferry_device *device);

/* Also for whatever else is worth keeping about the device, such as tuning results. */
disk_cache *programs_cache(const ferry_device *device);

/* A launch that waits in a backlog keeps its program, whatever the user releases. */
void program_retain(ferry_program *program);
void program_release(ferry_program *program);

#endif
