#include <ferry/warp.h>

kernel FERRY_WARP_KERNEL void use_warp(global uint *words, global ulong *wide)
{
    FERRY_WARP_BEGIN(warp, 256);
    const size_t i = get_global_id(0);
    const uint mine = words[i];
    uint mixed = ferry_warp_shuffle(warp, mine, mine % FERRY_WARP_SIZE) + ferry_warp_shuffle_up(warp, mine, 1);
    mixed += ferry_warp_sum(warp, mine) + ferry_warp_prefix_sum(warp, mine);
    ferry_warp_sync();
    words[i] = mixed;
    wide[i] = ferry_warp_shuffle64(warp, wide[i], 3) + ferry_warp_ballot(warp, mine & 1) + ferry_warp_match(warp, mine, 8);
}
