/* Part of <ferry/warp.h>: warps emulated in local memory, in plain OpenCL 1.2. */

FERRY_INLINE void ferry_warp_sync(void)
{
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Runs `statement` with `values` pointing to the `value` of each lane of this warp, between two barriers. Warps that
 * the slots have no room for take another turn, so no block is too large. */
#define FERRY_WITH_LANES_(T, statement)                                                                 \
    const uint room = warp->words * 4 / sizeof(T) / FERRY_WARP_SIZE * FERRY_WARP_SIZE;                  \
    uint first = 0;                                                                                     \
    do {                                                                                                \
        const uint place = ferry_thread_index() - first;                                                \
        if (place < room)                                                                               \
            ((local T *)warp->slots)[place] = value;                                                    \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                   \
        if (place < room) {                                                                             \
            FERRY_SHARED_ const T *values = (local const T *)warp->slots + (place - ferry_warp_lane()); \
            statement;                                                                                  \
        }                                                                                               \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                   \
    } while ((first += room) < ferry_thread_count())

FERRY_INLINE uint ferry_warp_read_(ferry_warp warp, uint value, uint lane)
{
    uint result = value;
    FERRY_WITH_LANES_(uint, result = values[lane]);
    return result;
}

FERRY_INLINE ferry_warp_mask ferry_lanes_among_(FERRY_SHARED_ const uint *values, uint wanted)
{
    const uint last = ferry_warp_last_lane();
    ferry_warp_mask lanes = 0;
    FERRY_UNROLL_ON_GPU_
    for (uint lane = 0; lane < FERRY_WARP_SIZE; lane++)
        lanes |= (ferry_warp_mask)((values[min(lane, last)] == wanted) & (lane <= last)) << lane;
    return lanes;
}

FERRY_INLINE ferry_warp_mask ferry_lanes_with_(ferry_warp warp, uint value, uint wanted)
{
    ferry_warp_mask lanes = 0;
    FERRY_WITH_LANES_(uint, lanes = ferry_lanes_among_(values, wanted));
    return lanes;
}

FERRY_INLINE ferry_warp_mask ferry_warp_ballot(ferry_warp warp, bool holds)
{
    return ferry_lanes_with_(warp, holds, 1);
}

FERRY_INLINE ferry_warp_mask ferry_warp_match(ferry_warp warp, uint value, uint bits)
{
    return ferry_lanes_with_(warp, value, value);
}

/* Each lane combines the first `count` values for itself: a tree of shuffles would take five times the barriers. */
#define FERRY_FOLD_(T, combine, identity, count)                                      \
    const uint last = ferry_warp_last_lane();                                         \
    T total = identity;                                                               \
    FERRY_WITH_LANES_(                                                                \
        T, FERRY_UNROLL_ON_GPU_ for (uint lane = 0; lane < FERRY_WARP_SIZE; lane++) { \
            const T next = values[min(lane, last)];                                   \
            total = lane < (count) ? combine(total, next) : total;                    \
        });                                                                           \
    return total

#define FERRY_REDUCE_OWN_(NAME, T, combine, identity) FERRY_FOLD_(T, combine, identity, last + 1)
#define FERRY_PREFIX_OWN_(NAME, T, combine, identity) FERRY_FOLD_(T, combine, identity, ferry_warp_lane() + 1)
#define FERRY_EXCLUSIVE_OWN_(NAME, T, combine, identity) FERRY_FOLD_(T, combine, identity, ferry_warp_lane())
