/* From the user's grid to the sizes that the driver takes. */
#ifndef FERRY_LAUNCH_GRID_H
#define FERRY_LAUNCH_GRID_H

#include "program/kernel.h"

#include <ferry/launch.h>

static inline bool grid_is_empty(const ferry_grid *grid)
{
    return grid->threads[0] == 0 || grid->threads[1] == 0 || grid->threads[2] == 0;
}

/* Gives the grid a block, rounds it up if it allows that, and checks both against the kernel's limits. Given the
 * kernel's `history`, it may pick a block that the kernel has run with, where a new one would compile it again. */
ferry_status grid_resolve(ferry_grid *grid, const ferry_kernel *kernel, bool uses_local_memory, block_history *history);

/* block_reuse.c: `grid` has the block that suits it best. This may put another in its place. Thread-safe. */
void block_reuse(ferry_grid *grid, block_history *history);

/* columns.c: for a resolved grid whose blocks are one thread wide. Returns the kernel to launch with the changed grid.
 */
ferry_kernel *columns_turn(ferry_kernel *kernel, ferry_grid *grid);

/* collectives.c: for a grid that has been resolved. */
ferry_status collectives_check(const ferry_kernel *kernel, const ferry_grid *grid);

#endif
