/* The scan of one tile by one GPU block. Each thread holds VECTORS runs, placed so that the block's accesses are dense.
 *
 *     run_place(v)                  where this thread's run v starts in the tile; each is RUN_STRIDE after the last
 *     scan_runs(&space, totals)     turns each run's total into that of all the runs before it; returns the tile's */
#ifndef FERRY_KERNELS_TILE_SCAN_H
#define FERRY_KERNELS_TILE_SCAN_H

#include <ferry/kernels/operator.h>

#include <ferry/block.h>

/* A sum gets the device's own reductions and scans. */
#ifdef OPERATOR_SUM
FERRY_DEFINE_BOTH_(_sum, accumulator, combine, identity(), NUMBER_)
#define ferry_warp_total ferry_warp_sum
#define ferry_block_exclusive_total ferry_block_exclusive_sum
#else
FERRY_DEFINE_BLOCK_OPERATOR(total, accumulator, combine, identity())
#endif

#define WARPS (THREADS / FERRY_WARP_SIZE)

typedef struct {
    ferry_warp warp;
    ferry_block block;
    local accumulator *slots;
} scan_space;

/* The runs' totals pass through local memory, so that each thread can scan VECTORS neighbours. A spare slot after
 * every 32 keeps that stride off a single bank. */
#define PADDED(slot) ((slot) + (slot) / 32)
#define SCAN_BEGIN(space)                                       \
    FERRY_WARP_BEGIN(space##_warp, THREADS);                    \
    FERRY_BLOCK_BEGIN(space##_block);                           \
    local accumulator space##_slots[PADDED(VECTORS * THREADS)]; \
    const scan_space space = {space##_warp, space##_block, space##_slots}

#define RUN_STRIDE (THREADS * RUN)

FERRY_INLINE uint run_place(uint v)
{
    return (uint)get_local_id(0) * RUN + v * RUN_STRIDE;
}

FERRY_INLINE accumulator scan_runs(const scan_space *space, accumulator *totals)
{
    const uint thread = get_local_id(0);
    FERRY_SHARED_ accumulator *slots = space->slots;
    UNROLLED
    for (uint v = 0; v < VECTORS; v++)
        slots[PADDED(v * THREADS + thread)] = totals[v];
    barrier(CLK_LOCAL_MEM_FENCE);

    accumulator mine = identity();
    UNROLLED
    for (uint k = 0; k < VECTORS; k++) {
        totals[k] = mine;
        mine = combine(mine, slots[PADDED(thread * VECTORS + k)]);
    }
    accumulator total;
    const accumulator before = ferry_block_exclusive_total(space->block, mine, &total);
    UNROLLED
    for (uint k = 0; k < VECTORS; k++)
        slots[PADDED(thread * VECTORS + k)] = combine(before, totals[k]);
    barrier(CLK_LOCAL_MEM_FENCE);

    UNROLLED
    for (uint v = 0; v < VECTORS; v++)
        totals[v] = slots[PADDED(v * THREADS + thread)];
    return total;
}

#endif
