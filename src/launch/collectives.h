/* Refuses a launch that breaks the rules of <ferry/warp.h> and <ferry/block.h>. */
#ifndef FERRY_LAUNCH_COLLECTIVES_H
#define FERRY_LAUNCH_COLLECTIVES_H

#include "program/kernel.h"

#include <ferry/launch.h>

/* `grid` has been resolved. */
ferry_status collectives_check(const ferry_kernel *kernel, const ferry_grid *grid);

#endif
