/* The scan of one tile by one GPU block. Each thread holds VECTORS runs, placed so that its warp's accesses are dense.
 *
 *     run_place(v)                  where this thread's run v starts in the tile; each is RUN_STRIDE after the last
 *     scan_runs(space, totals)      turns each run's total into that of all the runs before it; returns the tile's */
#ifndef FERRY_KERNELS_TILE_SCAN_H
#define FERRY_KERNELS_TILE_SCAN_H

#include <ferry/kernels/operator.h>

typedef struct {
    local accumulator *slots;
    ferry_warp warp;
} scan_space;

#ifdef FAMILY_FAST

/* The second half of the slots is for chain.h. */
#define SCAN_BEGIN(space)                       \
    FERRY_WARP_BEGIN(space##_warp, THREADS);    \
    local accumulator space##_slots[2 * WARPS]; \
    const scan_space space = {space##_slots, space##_warp}

#define RUN_STRIDE (FERRY_WARP_SIZE * RUN)

FERRY_INLINE uint run_place(uint v)
{
    return (ferry_warp_index() * VECTORS * FERRY_WARP_SIZE + ferry_warp_lane()) * RUN + v * RUN_STRIDE;
}

FERRY_INLINE accumulator scan_runs(scan_space space, accumulator *totals)
{
    accumulator in_warp = identity();
    UNROLLED
    for (uint v = 0; v < VECTORS; v++) {
        const accumulator through = warp_scan(space.warp, totals[v]);
        const accumulator before = value_below(space.warp, through, 1);
        totals[v] = ferry_warp_lane() > 0 ? combine(in_warp, before) : in_warp;
        in_warp = combine(in_warp, value_of_lane(space.warp, through, LAST_LANE));
    }
    if (ferry_warp_lane() == 0)
        space.slots[ferry_warp_index()] = in_warp;
    barrier(CLK_LOCAL_MEM_FENCE);

    accumulator before_warp = identity();
    accumulator total = identity();
    UNROLLED
    for (uint w = 0; w < WARPS; w++) {
        before_warp = w == ferry_warp_index() ? total : before_warp;
        total = combine(total, space.slots[w]);
    }
    UNROLLED
    for (uint v = 0; v < VECTORS; v++)
        totals[v] = combine(before_warp, totals[v]);
    return total;
}

#else

/* The runs' totals are scanned VECTORS to a thread, and the threads' totals ROW to a thread.
 * A spare slot after every 32 keeps both strides off a single bank. */
#define ROW 16
#define ROWS (THREADS / ROW)
#define PADDED(slot) ((slot) + (slot) / 32)
#define SCAN_BEGIN(space)                                                                \
    local accumulator space##_slots[PADDED(VECTORS * THREADS) + PADDED(THREADS) + ROWS]; \
    const scan_space space = {space##_slots, 0}

#define RUN_STRIDE (THREADS * RUN)

FERRY_INLINE uint run_place(uint v)
{
    return (uint)get_local_id(0) * RUN + v * RUN_STRIDE;
}

FERRY_INLINE accumulator scan_slots(local accumulator *slots, uint first, uint count)
{
    accumulator total = identity();
    UNROLLED
    for (uint k = 0; k < count; k++) {
        const accumulator next = slots[PADDED(first + k)];
        slots[PADDED(first + k)] = total;
        total = combine(total, next);
    }
    return total;
}

FERRY_INLINE accumulator scan_runs(scan_space space, accumulator *totals)
{
    const uint thread = get_local_id(0);
    local accumulator *runs = space.slots;
    local accumulator *threads = runs + PADDED(VECTORS * THREADS);
    local accumulator *rows = threads + PADDED(THREADS);
    UNROLLED
    for (uint v = 0; v < VECTORS; v++)
        runs[PADDED(v * THREADS + thread)] = totals[v];
    barrier(CLK_LOCAL_MEM_FENCE);
    threads[PADDED(thread)] = scan_slots(runs, thread * VECTORS, VECTORS);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (thread < ROWS)
        rows[thread] = scan_slots(threads, thread * ROW, ROW);
    barrier(CLK_LOCAL_MEM_FENCE);

    accumulator before_row = identity();
    accumulator total = identity();
    UNROLLED
    for (uint row = 0; row < ROWS; row++) {
        before_row = row == thread / ROW ? total : before_row;
        total = combine(total, rows[row]);
    }
    threads[PADDED(thread)] = combine(before_row, threads[PADDED(thread)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (uint v = 0; v < VECTORS; v++) {
        const uint run = v * THREADS + thread;
        totals[v] = combine(threads[PADDED(run / VECTORS)], runs[PADDED(run)]);
    }
    return total;
}

#endif

#endif
