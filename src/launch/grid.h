/* From the user's grid to the sizes that the driver takes. */
#ifndef FERRY_LAUNCH_GRID_H
#define FERRY_LAUNCH_GRID_H

#include "program/kernel.h"

#include <ferry/launch.h>

static inline bool grid_is_empty(const ferry_grid *grid)
{
    return grid->threads[0] == 0 || grid->threads[1] == 0 || grid->threads[2] == 0;
}

/* Gives the grid a block, rounds it up if it allows that, and checks both against the kernel's limits. */
ferry_status grid_resolve(ferry_grid *grid, const ferry_kernel *kernel, bool uses_local_memory);
/* The same, but where a new block would compile the kernel again, it may pick one that the kernel has run with. */
ferry_status grid_resolve_for_launch(ferry_grid *grid, ferry_kernel *kernel, bool uses_local_memory);

#endif
