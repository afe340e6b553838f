/* Counters by which blocks learn that others have finished a part of their work. Only for a device with
 * has_forward_progress, since OpenCL 1.2 orders no memory between blocks. */
#ifndef FERRY_KERNELS_ARRIVAL_H
#define FERRY_KERNELS_ARRIVAL_H

#include <ferry/atomic.h>

/* Adds one, and returns what was there. Whatever the block wrote before a barrier that precedes this is seen by each
 * block that arrives later, after a barrier that follows. */
FERRY_INLINE uint arrive(volatile global uint *counter)
{
#if defined(FERRY_WARP_PTX) && FERRY_WARP_PTX >= 70
    uint before;
    __asm__ volatile("atom.acq_rel.gpu.global.add.u32 %0, [%1], 1;" : "=r"(before) : "l"((ulong)counter) : "memory");
    return before;
#elif defined(FERRY_ON_HOST_)
    return __atomic_fetch_add(counter, 1, __ATOMIC_ACQ_REL);
#elif defined(FERRY_AGENT_SCOPE_)
    return __hip_atomic_fetch_add(counter, 1, __ATOMIC_ACQ_REL, FERRY_AGENT_SCOPE_);
#else
    ferry_device_fence_();
    const uint before = atomic_inc(counter);
    ferry_device_fence_();
    return before;
#endif
}

/* A thread of the CPU family is a whole block. */
FERRY_INLINE void block_barrier(void)
{
#ifndef FAMILY_CPU
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

/* Every thread of every block calls it once. It is true in the block that comes last, which sees what all others have
 * written, and leaves the counter zero for the next launch. */
FERRY_INLINE bool is_last_to_arrive(volatile global uint *counter, local uint *shared)
{
    block_barrier();
    if (get_local_id(0) == 0) {
        const bool is_last = arrive(counter) == get_num_groups(0) - 1;
        if (is_last)
            ferry_store_relaxed(counter, 0);
        *shared = is_last;
    }
    block_barrier();
    return *shared != 0;
}

#endif
