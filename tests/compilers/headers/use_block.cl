#include <ferry/block.h>

#define FOLLOW(first, second) ((float2)((first).x * (second).x, (first).y * (second).x + (second).y))
FERRY_DEFINE_BLOCK_OPERATOR(follow, float2, FOLLOW, (float2)(1, 0))

kernel FERRY_WARP_KERNEL void use_block(global float2 *pairs, global ulong *wide)
{
    FERRY_BLOCK_BEGIN(block);
    const size_t i = get_global_id(0);
    ulong total;
    wide[i] = ferry_block_exclusive_sum(block, wide[i], &total) + ferry_block_prefix_min(block, (short)wide[i]);
    pairs[i] = ferry_block_prefix_follow(block, pairs[i]) / ferry_block_max(block, pairs[i].x) + (float)total;
}
