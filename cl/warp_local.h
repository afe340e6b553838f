/* Part of <ferry/warp.h>: warps emulated in local memory, in plain OpenCL 1.2. Each operation takes two barriers. */

FERRY_INLINE void ferry_warp_sync(void)
{
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Returns the values of this thread's warp, which stay until the next ferry_warp_sync. */
FERRY_INLINE local const uint *ferry_warp_share_(ferry_warp warp, uint value)
{
    warp[get_local_id(0)] = value;
    ferry_warp_sync();
    return warp + ferry_warp_index() * FERRY_WARP_SIZE;
}

FERRY_INLINE uint ferry_warp_shuffle(ferry_warp warp, uint value, uint lane)
{
    const uint result = ferry_warp_share_(warp, value)[lane % FERRY_WARP_SIZE];
    ferry_warp_sync();
    return result;
}

FERRY_INLINE uint ferry_warp_shuffle_up(ferry_warp warp, uint value, uint delta)
{
    const uint lane = ferry_warp_lane();
    return ferry_warp_shuffle(warp, value, lane >= delta ? lane - delta : lane);
}

FERRY_INLINE ferry_warp_mask ferry_warp_lanes_with_(ferry_warp warp, uint value, uint wanted)
{
    local const uint *values = ferry_warp_share_(warp, value);
    ferry_warp_mask lanes = 0;
    for (uint lane = 0; lane < FERRY_WARP_SIZE; lane++)
        lanes |= (ferry_warp_mask)(values[lane] == wanted) << lane;
    ferry_warp_sync();
    return lanes;
}

FERRY_INLINE ferry_warp_mask ferry_warp_ballot(ferry_warp warp, bool holds)
{
    return ferry_warp_lanes_with_(warp, holds, 1);
}

FERRY_INLINE ferry_warp_mask ferry_warp_match(ferry_warp warp, uint value, uint bits)
{
    return ferry_warp_lanes_with_(warp, value, value);
}

FERRY_INLINE uint ferry_warp_sum_through_(ferry_warp warp, uint value, uint last_lane)
{
    local const uint *values = ferry_warp_share_(warp, value);
    uint sum = 0;
    for (uint lane = 0; lane < FERRY_WARP_SIZE; lane++)
        sum += lane <= last_lane ? values[lane] : 0;
    ferry_warp_sync();
    return sum;
}

FERRY_INLINE uint ferry_warp_prefix_sum(ferry_warp warp, uint value)
{
    return ferry_warp_sum_through_(warp, value, ferry_warp_lane());
}

FERRY_INLINE uint ferry_warp_sum(ferry_warp warp, uint value)
{
    return ferry_warp_sum_through_(warp, value, FERRY_WARP_SIZE - 1);
}
