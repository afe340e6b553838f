/* A device's programs. */
#ifndef FERRY_PROGRAM_PROGRAM_H
#define FERRY_PROGRAM_PROGRAM_H

#include "cache/cache.h"
#include "program/tuning_results.h"

#include <ferry/program.h>

/* Sets device->programs. */
ferry_status programs_open(ferry_device *device);
/* Releases the programs that the user has not. No launch is queued by then. Accepts a device that has no set. */
void programs_close(ferry_device *device);

/* Also for whatever else is worth keeping about the device, such as tuning results. */
disk_cache *programs_cache(const ferry_device *device);

/* What a build of the same source would make if these macros were its tuning results. No kernel has a tuned block.
 * If it does not compile, the error is the driver's own log. */
ferry_program *program_vary(const ferry_program *base, const tuning_results *chosen);

/* Fails, and says why, unless a tuned value for the macro `name` would take effect as a -D option does. */
ferry_status program_check_tunable(const ferry_program *program, const char *name);

/* Refuses NULL and a released program. */
ferry_status program_check(ferry_site site, const ferry_program *program);

/* A launch that waits in a backlog keeps its program, whatever the user releases. */
void program_retain(ferry_program *program);
void program_release(ferry_program *program);

#endif
