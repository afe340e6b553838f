/* A barrier across the blocks of a grid, although OpenCL does not promise that they all run at once.
 *
 * So only those that do take part, and they are called the team. Blocks join as they start, until all have or the first
 * times out, and any that comes later leaves at once. A block then never waits for one that has not started, and the
 * launch cannot hang on a device with has_forward_progress. After Sorensen and others, "Portable inter-workgroup
 * barrier synchronisation for GPUs" (OOPSLA 2016). */
#ifndef FERRY_KERNELS_TEAM_H
#define FERRY_KERNELS_TEAM_H

#include <ferry/kernels/arrival.h>

#define SIGNED_UP 0
#define TEAM_SIZE 32
#define ARRIVALS 64
#define DEPARTURES 96
#define CLOSED 0x80000000U
#define PATIENCE 64 /* reads of about half a microsecond each on a GPU */

FERRY_INLINE uint await_at_least(volatile global uint *word, uint least)
{
    for (uint tries = 0;; tries++) {
        const uint seen = ferry_load_acquire(word);
        if (seen >= least)
            return seen;
#ifdef FERRY_WARP_PTX
        /* Seconds have passed, so a stray write has damaged the counters. An error is better than a hung card. */
        if (tries == 1U << 25)
            __asm__ volatile("trap;");
#endif
    }
}

/* This block's rank and the team's size. A block that came too late has a rank past that. */
FERRY_INLINE uint2 sign_up(volatile global uint *counters)
{
    const uint rank = atomic_inc(counters + SIGNED_UP);
    if (rank & CLOSED)
        return (uint2)(rank, 0);
    if (rank == get_num_groups(0) - 1) {
        ferry_store_relaxed(counters + TEAM_SIZE, rank + 1);
        return (uint2)(rank, rank + 1);
    }
    if (rank > 0)
        return (uint2)(rank, await_at_least(counters + TEAM_SIZE, 1));
    uint size = 0;
    for (uint tries = 0; tries < PATIENCE && size == 0; tries++)
        size = ferry_load_relaxed(counters + TEAM_SIZE);
    if (size == 0) {
        size = atomic_or(counters + SIGNED_UP, CLOSED);
        ferry_store_relaxed(counters + TEAM_SIZE, size);
    }
    return (uint2)(0, size);
}

FERRY_INLINE uint2 join_team(volatile global uint *counters, local uint *shared)
{
    if (get_local_id(0) == 0)
        vstore2(sign_up(counters), 0, shared);
    block_barrier();
    return (uint2)(shared[0], shared[1]);
}

/* `arrivals` is how many there are once every member has come here. */
FERRY_INLINE void meet_team(volatile global uint *counters, uint arrivals)
{
    block_barrier();
    if (get_local_id(0) == 0 && arrive(counters + ARRIVALS) + 1 < arrivals)
        await_at_least(counters + ARRIVALS, arrivals);
    block_barrier();
}

/* Every block calls it, member or not, and the last leaves the counters zero. */
FERRY_INLINE void leave_team(volatile global uint *counters)
{
    if (get_local_id(0) != 0 || arrive(counters + DEPARTURES) != get_num_groups(0) - 1)
        return;
    for (uint counter = SIGNED_UP; counter <= DEPARTURES; counter += TEAM_SIZE - SIGNED_UP)
        ferry_store_relaxed(counters + counter, 0);
}

#endif
