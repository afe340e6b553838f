/* Counters in global memory that may pass 2^32, on devices whose atomics have 32 bits. */
#ifndef FERRY_CL_COUNTERS_H
#define FERRY_CL_COUNTERS_H

#include <ferry/thread.h>

#ifdef __ENDIAN_LITTLE__
#define LOW_WORD 0
#else
#define LOW_WORD 1
#endif

/* The halves change one after the other, so the counter is whole only once the launch has ended. */
FERRY_INLINE void add_to_wide_counter(global ulong *counter, uint amount)
{
    volatile global uint *halves = (volatile global uint *)counter;
    if (amount != 0 && atomic_add(&halves[LOW_WORD], amount) > UINT_MAX - amount)
        atomic_inc(&halves[1 - LOW_WORD]);
}

#endif
