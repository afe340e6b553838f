/* Kernels that keep the rules of <ferry/warp.h> and <ferry/block.h>, and kernels that break them. */
#include <ferry/block.h>

#define KERNEL(name)                                             \
    kernel FERRY_WARP_KERNEL void name(global uint *out, uint n) \
    {                                                            \
        FERRY_WARP_BEGIN(warp, 64);                              \
        FERRY_BLOCK_BEGIN(block);                                \
        uint i = get_global_id(0);
#define END }

static bool is_inside(uint index, uint n)
{
    if (index >= n)
        return false;
    return true;
}

FERRY_INLINE uint total_of(ferry_block block, uint value)
{
    return ferry_block_sum(block, value);
}

KERNEL(early_return)
if (i >= n)
    return;
out[i] = ferry_block_sum(block, i);
END

    KERNEL(strided_loop) for (uint k = i; k < n; k += get_global_size(0)) out[k] = ferry_block_max(block, k);
END

    KERNEL(through_functions) if (is_inside(i, n)) out[i] = total_of(block, i);
END

    KERNEL(in_an_operand) out[i] = out[i] > 0 ? ferry_block_min(block, i) : 0;
END

KERNEL(after_a_break)
    for (uint k = 0; k < n; k++)
{
    out[i] += ferry_block_sum(block, k);
    bool is_done = false;
    if (out[i] > 9)
        is_done = true;
    if (is_done)
        break;
}
END

KERNEL(by_a_component)
uint2 place = 0;
place.x = i;
place.y = 1;
if (place.x < 32)
    out[i] = ferry_warp_sum(warp, 1U);
END

KERNEL(whole_warps)
const uint last = ferry_warp_last_lane();
if (last == 31)
    out[i] = ferry_warp_sum(warp, 1U);
END

KERNEL(second_round)
uint left = n;
do
    left -= ferry_block_prefix_sum(block, 1U);
while (left > 64);
END

    KERNEL(first_warp) if (ferry_warp_index() == 0) out[i] = ferry_block_sum(block, 1U);
END

    KERNEL(one_warp_alone) if (ferry_warp_index() == 0) out[i] = ferry_warp_sum(warp, 1U);
END

    KERNEL(one_row) if (get_global_id(1) >= n) return;
out[i] = ferry_block_sum(block, 1U);
END

    typedef struct {
    uint thread, n;
} mixed;

static mixed mix_of(uint thread, uint n)
{
    const mixed both = {thread, n};
    return both;
}

static uint first_of(uint first, uint second)
{
    return first;
}

/* Every thread writes 2 n. */
KERNEL(all_together)
local uint rounds;
const uint thread = i;
if (thread == 0)
    rounds = 2;
barrier(CLK_LOCAL_MEM_FENCE);
uint total = 0;
for (i = 0; i < first_of(rounds, first_of(thread, 0)); i++) {
    total += total_of(block, is_inside(thread, n));
    if (thread % 2 == 0)
        continue;
    switch (thread) {
    case 1:
        break;
    default:
        out[thread] = 7;
    }
}
mixed both;
both = mix_of(thread, n);
out[thread] = both.n > 0 ? ferry_block_max(block, total) : 0;
if (total > 0 && is_inside(0, n) && (!FERRY_WARPS_MAY_DIVERGE || ferry_warp_index() == 0))
    total = ferry_warp_max(warp, total);
if (thread < 64)
    out[thread] = total;
END

    kernel void
    unmarked(global uint *out, uint n)
{
    FERRY_WARP_BEGIN(warp, 64);
    out[get_global_id(0)] = ferry_warp_sum(warp, n);
}
