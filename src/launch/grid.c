#include "launch/grid.h"

#include "base/numbers.h"
#include "device/device.h"

#include <string.h>

enum {
    AXES = 3
};

ferry_grid ferry_grid_of(bool round_up, unsigned dimensions, size_t x, size_t y, size_t z)
{
    return (ferry_grid){.threads = {x, y, z}, .dimensions = dimensions, .round_up = round_up};
}

ferry_grid ferry_grid_of_blocks_xyz(unsigned dimensions, size_t blocks_x, size_t blocks_y, size_t blocks_z,
                                    size_t threads_x, size_t threads_y, size_t threads_z)
{
    return (ferry_grid){.threads = {capped_product(blocks_x, threads_x), capped_product(blocks_y, threads_y),
                                    capped_product(blocks_z, threads_z)},
                        .block = {threads_x, threads_y, threads_z},
                        .dimensions = dimensions,
                        .has_block = true};
}

ferry_grid ferry_grid_of_blocks(size_t blocks, size_t threads_each)
{
    return ferry_grid_of_blocks_xyz(1, blocks, 1, 1, threads_each, 1, 1);
}

ferry_grid ferry_grid_with_block(ferry_grid grid, size_t x, size_t y, size_t z)
{
    memcpy(grid.block, (const size_t[]){x, y, z}, sizeof grid.block);
    grid.has_block = true;
    return grid;
}

ferry_grid ferry_grid_with_offset(ferry_grid grid, size_t x, size_t y, size_t z)
{
    memcpy(grid.offset, (const size_t[]){x, y, z}, sizeof grid.offset);
    return grid;
}

static size_t volume(const size_t sides[AXES])
{
    return capped_product(capped_product(sides[0], sides[1]), sides[2]);
}

/* 256 threads suit every GPU, and smaller blocks spread a small grid over more of the device. There are only two
 * sizes because a CPU driver compiles the kernel again for each. */
static size_t preferred_block_threads(const ferry_grid *grid, const ferry_kernel *kernel)
{
    const size_t large = 256;
    const size_t small = 64;
    const bool fills_device = volume(grid->threads) >= 2 * large * kernel->device->info.compute_units;
    return smaller(fills_device ? large : small, kernel->info.max_block_threads);
}

/* The largest divisor up to `most`, and a multiple of `multiple` if any is. */
static size_t best_divisor(size_t threads, size_t most, size_t multiple)
{
    for (size_t side = most / multiple * multiple; side >= multiple; side -= multiple) {
        if (threads % side == 0)
            return side;
    }
    size_t side = smaller(most, threads);
    while (threads % side != 0)
        side--;
    return side;
}

static size_t pick_side(const ferry_grid *grid, const ferry_kernel *kernel, size_t axis, size_t most)
{
    const size_t threads = grid->threads[axis];
    most = smaller(most, kernel->device->info.max_block[axis]);
    if (!grid->round_up)
        return best_divisor(threads, most, axis == 0 ? larger(kernel->info.block_multiple, 1) : 1);
    return grid->dimensions == 1 || threads >= most ? most : smaller(most, power_of_two_up(threads));
}

/* Rows of 32 keep memory accesses whole; the other axes take the rest, and x whatever they cannot use. */
static void pick_block(ferry_grid *grid, const ferry_kernel *kernel)
{
    const size_t budget = preferred_block_threads(grid, kernel);
    size_t *block = grid->block;
    block[1] = block[2] = 1;
    if (grid->dimensions > 1) {
        const size_t row = pick_side(grid, kernel, 0, smaller(budget, 32));
        block[1] = pick_side(grid, kernel, 1, budget / row);
        block[2] = pick_side(grid, kernel, 2, budget / row / block[1]);
    }
    block[0] = pick_side(grid, kernel, 0, budget / block[1] / block[2]);
}

/* A grid of another shape than the one that was tuned may not fill that block, or divide by it. */
static bool take_tuned_block(ferry_grid *grid, const ferry_kernel *kernel)
{
    const tuned_block tuned = atomic_load_explicit(&kernel->tuned, memory_order_relaxed);
    if (tuned_block_field(tuned, AXES) != grid->dimensions)
        return false;
    for (unsigned axis = 0; axis < AXES; axis++) {
        const size_t side = grid->block[axis] = tuned_block_field(tuned, axis);
        if (side > grid->threads[axis] || (!grid->round_up && grid->threads[axis] % side != 0))
            return false;
    }
    return volume(grid->block) <= kernel->info.max_block_threads;
}

static ferry_status choose_block(ferry_grid *grid, const ferry_kernel *kernel, bool uses_local_memory,
                                 block_history *history)
{
    const size_t *required = kernel->info.required_block;
    if (required[0] != 0) {
        if (grid->has_block && memcmp(grid->block, required, sizeof grid->block) != 0)
            return error_set(FERRY_ERR_INVALID,
                             "the block is %zu x %zu x %zu, but its reqd_work_group_size is %zu x %zu x %zu. Leave the "
                             "block out.",
                             grid->block[0], grid->block[1], grid->block[2], required[0], required[1], required[2]);
        memcpy(grid->block, required, sizeof grid->block);
    } else if (!grid->has_block) {
        if (uses_local_memory)
            return error_set(FERRY_ERR_INVALID,
                             "it uses local memory, so a guessed block could break its tiles. Give one with "
                             "ferry_with_block, or declare reqd_work_group_size.");
        if (take_tuned_block(grid, kernel))
            return FERRY_OK;
        pick_block(grid, kernel);
        if (history && kernel->device->quirks->compiles_for_each_block)
            block_reuse(grid, history);
    }
    return FERRY_OK;
}

static ferry_status check_block(const size_t block[AXES], const ferry_kernel *kernel)
{
    const ferry_device_info *device = &kernel->device->info;
    if (volume(block) == 0)
        return error_set(FERRY_ERR_INVALID, "a block of %zu x %zu x %zu has no threads", block[0], block[1], block[2]);
    if (volume(block) > kernel->info.max_block_threads)
        return error_set(FERRY_ERR_LIMIT,
                         "a block of %zu x %zu x %zu is over its limit of %zu threads on %s%s. Use a smaller block.",
                         block[0], block[1], block[2], kernel->info.max_block_threads, device->name,
                         limits_in_force(kernel->device));
    for (size_t axis = 0; axis < AXES; axis++) {
        if (block[axis] > device->max_block[axis])
            return error_set(FERRY_ERR_LIMIT, "a block of %zu threads along %c is over the limit of %zu on %s%s",
                             block[axis], "xyz"[axis], device -> max_block[axis], device -> name,
                             limits_in_force(kernel->device));
    }
    return FERRY_OK;
}

static ferry_status fit_to_blocks(ferry_grid *grid, const ferry_kernel *kernel)
{
    const size_t most_blocks = INT32_MAX; /* drivers count them in 32 bits */
    const size_t largest_id = kernel->device->hardware->address_bits < 64 ? UINT32_MAX : SIZE_MAX / 2;
    size_t blocks[AXES] = {1, 1, 1};
    for (unsigned axis = 0; axis < AXES; axis++) {
        const size_t threads = grid->threads[axis];
        const size_t side = grid->block[axis];
        if (threads == 1 && side == 1 && grid->offset[axis] == 0)
            continue;
        blocks[axis] = divide_up(threads, side);
        grid->threads[axis] = capped_product(blocks[axis], side);
        if (capped_sum(grid->threads[axis], grid->offset[axis]) > largest_id)
            return error_set(FERRY_ERR_LIMIT,
                             "%zu threads from %zu along %c are more than the device can number. Is a size negative?",
                             threads, grid->offset[axis], "xyz"[axis]);
        if (grid->threads[axis] != threads && !grid->round_up)
            return error_set(FERRY_ERR_INVALID,
                             "exactly %zu threads along %c do not make whole blocks of %zu. Use ferry_at_least and "
                             "check the bounds in the kernel, or choose a block that divides them.",
                             threads, "xyz"[axis], side);
        grid->dimensions = (unsigned)larger(grid->dimensions, axis + 1);
    }
    if (volume(blocks) > most_blocks)
        return error_set(FERRY_ERR_LIMIT,
                         "%zu x %zu x %zu blocks are over the limit of %zu in one launch. Give each thread more work.",
                         blocks[0], blocks[1], blocks[2], most_blocks);
    return FERRY_OK;
}

/* A grid that was filled in by hand may be empty only because its unused sizes were left at 0. */
static ferry_status check_empty(const ferry_grid *grid)
{
    size_t axis = 0;
    while (grid->threads[axis] != 0)
        axis++;
    if (axis < grid->dimensions)
        return FERRY_OK;
    return error_set(FERRY_ERR_INVALID, "the %uD grid has 0 threads along %c. Give an unused dimension a size of 1.",
                     grid->dimensions, "xyz"[axis]);
}

ferry_status grid_resolve(ferry_grid *grid, const ferry_kernel *kernel, bool uses_local_memory, block_history *history)
{
    if (grid->dimensions < 1 || grid->dimensions > AXES)
        return error_set(FERRY_ERR_INVALID, "the grid has %u dimensions. Make it with ferry_at_least or ferry_exactly.",
                         grid->dimensions);
    if (grid_is_empty(grid))
        return check_empty(grid);
    ferry_status status = choose_block(grid, kernel, uses_local_memory, history);
    if (status == FERRY_OK)
        status = check_block(grid->block, kernel);
    return status == FERRY_OK ? fit_to_blocks(grid, kernel) : status;
}
