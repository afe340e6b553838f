/* Chooses a launch's block on a driver that compiles a kernel again for each block, as pocl does.
 *
 * A grid that changes at each launch would otherwise compile again and again. So a kernel keeps to the blocks that
 * it has run with, adds up the time that this is estimated to lose, and takes a new block once that equals a
 * compilation. */
#include "launch/grid.h"

#include "base/numbers.h"

/* Rough times on a CPU, in that of one light thread: about a nanosecond. */
enum {
    BLOCK_COST = 8,
    COMPILATION_COST = 1 << 25
};

static size_t threads_of(tuned_block block)
{
    return tuned_block_field(block, 0) * tuned_block_field(block, 1) * tuned_block_field(block, 2);
}

/* SIZE_MAX if the block does not divide an exact grid, or reaches into a dimension that the grid lacks. */
static size_t cost_of(const ferry_grid *grid, tuned_block block)
{
    size_t blocks = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        const size_t side = tuned_block_field(block, axis);
        if (grid->threads[axis] % side != 0 && (!grid->round_up || axis >= grid->dimensions))
            return SIZE_MAX;
        blocks = capped_product(blocks, divide_up(grid->threads[axis], side));
    }
    return capped_product(blocks, threads_of(block) + BLOCK_COST);
}

/* Losses add up for each best block apart, since compiling pays only for one that keeps coming back. */
static bool has_earned_compilation(block_history *history, tuned_block best, size_t loss)
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    atomic_uint *total = &history->losses[(best * golden_ratio >> 32) % COUNT_OF(history->losses)];
    const unsigned added = (unsigned)smaller(loss, COMPILATION_COST);
    if (atomic_fetch_add_explicit(total, added, memory_order_relaxed) + added < COMPILATION_COST)
        return false;
    atomic_store_explicit(total, 0, memory_order_relaxed);
    return true;
}

static void remember(block_history *history, tuned_block block)
{
    const unsigned turn = atomic_fetch_add_explicit(&history->count, 1, memory_order_relaxed);
    atomic_store_explicit(&history->used[turn % COUNT_OF(history->used)], block, memory_order_relaxed);
}

void block_reuse(ferry_grid *grid, block_history *history)
{
    const tuned_block best = tuned_block_of(1, grid->block);
    /* One thread divides every grid, so it is the only block that exact grids of changing sizes need. */
    tuned_block spare = tuned_block_of(1, (const size_t[]){1, 1, 1});
    size_t least = grid->round_up ? SIZE_MAX : cost_of(grid, spare);
    size_t known = 0;
    for (; known < COUNT_OF(history->used); known++) {
        const tuned_block used = atomic_load_explicit(&history->used[known], memory_order_relaxed);
        if (used == best)
            return;
        if (used == 0)
            break;
        /* A larger block could leave cores idle. */
        const size_t cost = threads_of(used) <= threads_of(best) ? cost_of(grid, used) : SIZE_MAX;
        if (cost < least) {
            least = cost;
            spare = used;
        }
    }
    /* The costs are too rough to stall a steady loop for less than a quarter. */
    const size_t tolerable = capped_product(cost_of(grid, best), 5) / 4;
    if (known == 0 || least == SIZE_MAX ||
        (least > tolerable && has_earned_compilation(history, best, least - tolerable))) {
        remember(history, best);
        return;
    }
    for (unsigned axis = 0; axis < 3; axis++)
        grid->block[axis] = tuned_block_field(spare, axis);
}
