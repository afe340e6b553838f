/* Part of <ferry/warp.h>: inline PTX. FERRY_WARP_PTX is the architecture, such as 90. */

FERRY_INLINE uint ferry_warp_shuffle(ferry_warp warp, uint value, uint lane)
{
    uint result;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(result) : "r"(value), "r"(lane));
    return result;
}

FERRY_INLINE uint ferry_warp_shuffle_up(ferry_warp warp, uint value, uint delta)
{
    uint result;
    __asm__ volatile("shfl.sync.up.b32 %0, %1, %2, 0, 0xffffffff;" : "=r"(result) : "r"(value), "r"(delta));
    return result;
}

FERRY_INLINE ferry_warp_mask ferry_warp_ballot(ferry_warp warp, bool holds)
{
    uint lanes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                     : "=r"(lanes)
                     : "r"((uint)holds));
    return lanes;
}

FERRY_INLINE uint ferry_warp_prefix_sum(ferry_warp warp, uint value)
{
#pragma unroll
    for (uint delta = 1; delta < FERRY_WARP_SIZE; delta *= 2)
        __asm__ volatile("{ .reg .pred p; .reg .u32 below; shfl.sync.up.b32 below|p, %0, %1, 0, 0xffffffff; "
                         "@p add.u32 %0, %0, below; }"
                         : "+r"(value)
                         : "r"(delta));
    return value;
}

FERRY_INLINE uint ferry_warp_sum(ferry_warp warp, uint value)
{
#if FERRY_WARP_PTX >= 80
    __asm__ volatile("redux.sync.add.u32 %0, %0, 0xffffffff;" : "+r"(value));
    return value;
#else
    return ferry_warp_shuffle(warp, ferry_warp_prefix_sum(warp, value), FERRY_WARP_SIZE - 1);
#endif
}

FERRY_INLINE void ferry_warp_sync(void)
{
    __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory");
}
