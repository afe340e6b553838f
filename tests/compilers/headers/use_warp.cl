#include <ferry/warp.h>

kernel FERRY_WARP_KERNEL void use_warp(global uint *words, global ulong *wide)
{
    FERRY_WARP_BEGIN(warp, 256);
    const size_t i = get_global_id(0);
    const uint mine = words[i];
    uint mixed = ferry_warp_shuffle(warp, mine, mine % FERRY_WARP_SIZE) + ferry_warp_shuffle_up(warp, mine, 1);
    mixed += ferry_warp_sum(warp, mine) + ferry_warp_prefix_sum(warp, mine);
    const float real = as_float(mine);
    mixed +=
        as_uint(ferry_warp_max(warp, real) + ferry_warp_exclusive_sum(warp, ferry_warp_shuffle_xor(warp, real, 1)));
    mixed +=
        ferry_warp_all(warp, mine > 1) + (uint)ferry_warp_prefix_min(warp, ferry_warp_shuffle_down(warp, wide[i], 2));
#ifdef cl_khr_fp64
    mixed += (uint)ferry_warp_sum(warp, (double)real);
#endif
    ferry_warp_sync();
    words[i] = mixed;
    wide[i] =
        ferry_warp_shuffle64(warp, wide[i], 3) + ferry_warp_ballot(warp, mine & 1) + ferry_warp_match(warp, mine, 8);
}
