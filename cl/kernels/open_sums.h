/* A scan across a block that starts again wherever a row ends, for spmv_gpu.cl.
 *
 *     OPEN_SUMS_BEGIN(space)
 *     pass_on(space, tail, ends_row, &carried)
 *
 * `tail` is the sum of what follows the thread's last row. The result is what its first row has in earlier threads.
 * `carried` is the same for the whole block, before and after. A barrier must come between two calls. */
#ifndef FERRY_KERNELS_OPEN_SUMS_H
#define FERRY_KERNELS_OPEN_SUMS_H

#include <ferry/kernels/spmv.h>

#include <ferry/block.h>

#if FERRY_WARP_NATIVE

#define WARPS (THREADS / FERRY_WARP_SIZE)

typedef struct {
    number tail;
    uint ends_row;
} warp_sum;

typedef FERRY_SHARED_ warp_sum *open_sums;
#define OPEN_SUMS_BEGIN(space)           \
    local warp_sum space##_slots[WARPS]; \
    const open_sums space = space##_slots

FERRY_INLINE number from_lane_below(number value, uint lanes)
{
#if COMPLEX
    return (number)(ferry_warp_shuffle_up(0, value.x, lanes), ferry_warp_shuffle_up(0, value.y, lanes));
#else
    return ferry_warp_shuffle_up(0, value, lanes);
#endif
}

FERRY_INLINE number pass_on(open_sums space, number tail, bool ends_row, number *carried)
{
    const uint lane = ferry_warp_lane();
    const ferry_warp_mask ends = ferry_warp_ballot(0, ends_row), below = ends & ferry_warp_lanes_below();
    const uint last_end = 8 * sizeof ends - 1 - clz(below | 1);
    const uint reach = ends_row ? 0 : lane - last_end;
    UNROLLED
    for (uint lanes = 1; lanes < FERRY_WARP_SIZE; lanes *= 2) {
        const number other = from_lane_below(tail, lanes);
        tail = lanes <= reach ? other + tail : tail;
    }
    if (lane == FERRY_WARP_SIZE - 1) {
        space[ferry_warp_index()].tail = tail;
        space[ferry_warp_index()].ends_row = ends != 0;
    }
    const number in_warp = from_lane_below(tail, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    number before_warp = 0;
    UNROLLED
    for (uint warp = 0; warp < WARPS; warp++) {
        before_warp = warp == ferry_warp_index() ? *carried : before_warp;
        *carried = space[warp].ends_row ? space[warp].tail : *carried + space[warp].tail;
    }
    return below != 0 ? in_warp : lane > 0 ? before_warp + in_warp : before_warp;
}

#else

/* A sum, and whether a row has ended before it. */
typedef JOIN(REAL, 2) open_sum;

FERRY_INLINE open_sum extend(open_sum a, open_sum b)
{
    return b.y != 0 ? b : (open_sum)(a.x + b.x, a.y);
}

FERRY_DEFINE_BLOCK_OPERATOR(open, open_sum, extend, (open_sum)(0))

typedef ferry_block open_sums;
#define OPEN_SUMS_BEGIN FERRY_BLOCK_BEGIN

FERRY_INLINE REAL pass_real_on(open_sums space, REAL tail, bool ends_row, REAL *carried)
{
    const open_sum start = {*carried, 0};
    open_sum all;
    const open_sum before = ferry_block_exclusive_open(space, (open_sum)(tail, (REAL)ends_row), &all);
    *carried = extend(start, all).x;
    return extend(start, before).x;
}

FERRY_INLINE number pass_on(open_sums space, number tail, bool ends_row, number *carried)
{
#if COMPLEX
    REAL real = carried->x, imaginary = carried->y;
    number before;
    before.x = pass_real_on(space, tail.x, ends_row, &real);
    before.y = pass_real_on(space, tail.y, ends_row, &imaginary);
    *carried = (number)(real, imaginary);
    return before;
#else
    return pass_real_on(space, tail, ends_row, carried);
#endif
}

#endif

#endif
