/* Which block a launch takes on a driver that compiles a kernel again for each block that it is given. */
#ifndef FERRY_LAUNCH_BLOCK_REUSE_H
#define FERRY_LAUNCH_BLOCK_REUSE_H

#include "program/kernel.h"

#include <ferry/launch.h>

/* `grid` has the block that suits it best. If the kernel has not run with that one, this puts a block that it has run
 * with in its place, until doing so has lost about as much time as a compilation takes. Thread-safe. */
void block_reuse(ferry_grid *grid, block_history *history);

#endif
