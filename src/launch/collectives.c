/* Refuses a launch that breaks the rules of <ferry/warp.h> and <ferry/block.h>. */
#include "device/device.h"
#include "launch/grid.h"

/* A condition on a thread's index may still agree across each block, so only check mode refuses one. */
static ferry_status check_divergence(const collective_use *use, const size_t block[3])
{
    for (size_t way = 0; way < THREAD_DIFFERENCES; way++) {
        const bool differs =
            way == DIFFERS_BETWEEN_WARPS ? block[0] * block[1] * block[2] > use->warp_size : block[way] > 1;
        if (differs && *use->divergences[way])
            return error_set(FERRY_ERR_CHECK,
                             "whether a thread reaches %s, which may differ within a block of %zu x %zu x %zu. Every "
                             "thread must reach it: let the idle ones pass a value that changes nothing, such as 0.",
                             use->divergences[way], block[0], block[1], block[2]);
    }
    return FERRY_OK;
}

ferry_status collectives_check(const ferry_kernel *kernel, const ferry_grid *grid)
{
    const collective_use *use = &kernel->signature->collectives;
    if (use->lacks_attribute)
        return error_set(FERRY_ERR_INVALID, "it uses warp or block operations, and this device's compiler could choose "
                                            "another width for its warps. Write FERRY_WARP_KERNEL after `kernel`.");
    return kernel->device->settings.check && !grid_is_empty(grid) ? check_divergence(use, grid->block) : FERRY_OK;
}
