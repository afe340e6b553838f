/* Chooses a launch's block on a driver that compiles a kernel again for each block, as pocl does.
 *
 * A grid that changes at each launch would otherwise compile again and again. So a kernel keeps to the blocks that
 * it has run with, adds up the time that this is estimated to lose, and takes a new block once that equals a
 * compilation. */
#ifndef FERRY_LAUNCH_BLOCK_REUSE_H
#define FERRY_LAUNCH_BLOCK_REUSE_H

#include "program/kernel.h"

#include <ferry/launch.h>

/* `grid` has the block that suits it best. This may put another in its place. Thread-safe. */
void block_reuse(ferry_grid *grid, block_history *history);

#endif
