#include <ferry/atomic.h>

/* `results` has a sum, a minimum, a maximum and a counter, then the same four by way of each block's local memory.
 * Every thread leaves in `tickets` what the counter held. */
#define UPDATES(T)                                                                                          \
    kernel void update_##T(global T *results, global T *tickets, global const T *in, global const T *rough, \
                           global const T *starts)                                                          \
    {                                                                                                       \
        local T shared[4];                                                                                  \
        const size_t i = get_global_id(0);                                                                  \
        if (get_local_id(0) < 4)                                                                            \
            shared[get_local_id(0)] = starts[get_local_id(0)];                                              \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                       \
        ferry_atomic_add(&results[0], in[i]);                                                               \
        ferry_atomic_min(&results[1], rough[i]);                                                            \
        ferry_atomic_max(&results[2], rough[i]);                                                            \
        tickets[i] = ferry_atomic_add(&results[3], 1);                                                      \
        ferry_atomic_add(&shared[0], in[i]);                                                                \
        ferry_atomic_min(&shared[1], rough[i]);                                                             \
        ferry_atomic_max(&shared[2], rough[i]);                                                             \
        ferry_atomic_add(&shared[3], 1);                                                                    \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                       \
        if (get_local_id(0) == 0) {                                                                         \
            ferry_atomic_add(&results[4], shared[0]);                                                       \
            ferry_atomic_min(&results[5], shared[1]);                                                       \
            ferry_atomic_max(&results[6], shared[2]);                                                       \
            ferry_atomic_add(&results[7], shared[3]);                                                       \
        }                                                                                                   \
    }

UPDATES(int)
UPDATES(uint)
UPDATES(float)
#if FERRY_HAS_ATOMICS_64
UPDATES(long)
UPDATES(ulong)
#ifdef cl_khr_fp64
UPDATES(double)
#endif
#endif

/* Each thread applies the three operations to a float of its own, and keeps what they return. */
kernel void pairs(global float *after, global float *returned, global const float *values)
{
    const size_t i = get_global_id(0);
    returned[3 * i] = ferry_atomic_add(&after[3 * i], values[i]);
    returned[3 * i + 1] = ferry_atomic_min(&after[3 * i + 1], values[i]);
    returned[3 * i + 2] = ferry_atomic_max(&after[3 * i + 2], values[i]);
}

/* No block waits: each adds up what the blocks before it have released so far, and counts those that were wrong. */
kernel void pass_on(global uint *wrong, global uint *flags, global uint *words)
{
    const uint block = get_group_id(0);
    ferry_store_relaxed(&words[block], block + 7);
    ferry_store_release(&flags[block], 1);
    for (uint other = 0; other <= block; other++) {
        if (ferry_load_acquire(&flags[other]) ? ferry_load_relaxed(&words[other]) != other + 7 : other == block)
            atomic_inc(wrong);
    }
}
