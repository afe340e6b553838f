/* Blocks that are one thread wide, on pocl before 7. It runs a block's first thread ahead of the others to see which
 * barrier comes next, and leaves that thread out of its loop along x alone. Such a block has no loop along x, so the
 * thread runs twice. It is therefore launched with its first longer side as x, in a build that sees the axes swapped.
 */
#include "launch/grid.h"

static void swap_with_x(size_t sides[3], size_t axis)
{
    const size_t x = sides[0];
    sides[0] = sides[axis];
    sides[axis] = x;
}

ferry_kernel *columns_turn(ferry_kernel *kernel, ferry_grid *grid)
{
    if (grid->block[1] * grid->block[2] <= 1 || !kernel->signature->traits.may_have_barriers)
        return kernel;
    const size_t axis = grid->block[1] > 1 ? 1 : 2;
    ferry_kernel *turned = kernel_instrumented(kernel, axis == 1 ? INSTRUMENT_WITH_Y_AS_X : INSTRUMENT_WITH_Z_AS_X);
    if (!turned || turned->device != kernel->device)
        return kernel;
    swap_with_x(grid->threads, axis);
    swap_with_x(grid->block, axis);
    swap_with_x(grid->offset, axis);
    return turned;
}
