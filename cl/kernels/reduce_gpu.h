/* Reducing a span of the inputs on a GPU: each thread takes its share, then the block combines them. */

/* This thread's share of a span that starts at a multiple of RUN. Both branches combine in the same order, so that the
 * bits of a sum do not depend on where its array lies. */
FERRY_INLINE partial reduce_share(const inputs *from, ulong first, ulong end)
{
    const bool is_aligned = inputs_start_runs(from);
    partial total = no_elements();
    for (; first < end; first += TILE) {
        const ulong mine = first + get_local_id(0) * RUN;
        partial lanes[RUN];
        UNROLLED
        for (uint k = 0; k < RUN; k++)
            lanes[k] = no_elements();
        if (is_aligned && first + TILE <= end) {
            UNROLLED
            for (uint v = 0; v < VECTORS; v++) {
                accumulator values[RUN];
                run_at(from, mine + v * THREADS * RUN, values);
                UNROLLED
                for (uint k = 0; k < RUN; k++)
                    lanes[k] = merge(lanes[k], one_element(values[k], mine + v * THREADS * RUN + k));
            }
        } else {
            const uint left = mine < end ? (uint)min(end - mine, (ulong)TILE) : 0;
            UNROLLED
            for (uint v = 0; v < VECTORS; v++) {
                UNROLLED
                for (uint k = 0; k < RUN; k++) {
                    const uint at = v * THREADS * RUN + k;
                    const partial next = at < left ? one_element(value_at(from, mine + at), mine + at) : no_elements();
                    lanes[k] = merge(lanes[k], next);
                }
            }
        }
        UNROLLED
        for (uint k = 1; k < RUN; k++)
            lanes[0] = merge(lanes[0], lanes[k]);
        total = merge(total, lanes[0]);
    }
    return total;
}

/* reduce_team combines each `team_size` neighbouring threads, a power of two, into the first of them.
 * Every thread of the block calls it, once. */
typedef struct {
    local partial *slots;
    ferry_warp warp;
} reduce_space;

#ifdef FAMILY_FAST

#define REDUCE_BEGIN(space)                                 \
    FERRY_WARP_BEGIN(space##_warp, THREADS);                \
    local partial space##_slots[THREADS / FERRY_WARP_SIZE]; \
    const reduce_space space = {space##_slots, space##_warp}

FERRY_INLINE partial reduce_team(reduce_space space, partial mine, uint team_size)
{
    for (uint width = min(team_size, (uint)FERRY_WARP_SIZE) / 2; width > 0; width /= 2) {
        partial other = partial_at(ferry_warp_shuffle_xor(space.warp, VALUE_OF(mine), width), 0);
#if WITH_INDEX
        INDEX_OF(other) = ferry_warp_shuffle_xor(space.warp, INDEX_OF(mine), width);
#endif
        mine = merge(mine, other);
    }
    if (ferry_warp_lane() == 0)
        space.slots[ferry_warp_index()] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    if ((get_local_id(0) & (team_size - 1)) == 0) {
        for (uint w = 1; w < team_size / FERRY_WARP_SIZE; w++)
            mine = merge(mine, space.slots[ferry_warp_index() + w]);
    }
    return mine;
}

#else

#define REDUCE_BEGIN(space)               \
    local partial space##_slots[THREADS]; \
    const reduce_space space = {space##_slots, 0}

/* Four to one at each step, for half the barriers. */
FERRY_INLINE partial reduce_team(reduce_space space, partial mine, uint team_size)
{
    const uint thread = get_local_id(0);
    const uint member = thread & (team_size - 1);
    for (uint active = team_size; active > 1;) {
        const uint next = max(active / 4, 1U);
        if (member >= next && member < active)
            space.slots[thread] = mine;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (member < next) {
            for (uint step = next; step < active; step += next)
                mine = merge(mine, space.slots[thread + step]);
        }
        active = next;
    }
    return mine;
}

#endif
