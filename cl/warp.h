/* Warp operations for any device: inline PTX, sub-groups, or local memory. Build with ferry_warp_options(device).
 *
 *     kernel FERRY_WARP_KERNEL void ranks(global uint *out, global const uint *in)
 *     {
 *         FERRY_WARP_BEGIN(warp, 256);
 *         out[get_global_id(0)] = ferry_warp_prefix_sum(warp, in[get_global_id(0)]);
 *     }
 *
 * Blocks have one dimension and a multiple of FERRY_WARP_SIZE threads, which is 16, 32 or 64. Every thread of the
 * block must reach each operation, as for a barrier. Where FERRY_WARPS_MAY_DIVERGE is 1, every thread of the warp is
 * enough. */
#ifndef FERRY_CL_WARP_H
#define FERRY_CL_WARP_H

/* The threads in a warp, and whether warps are the device's own (1) or emulated in local memory (0). */
#if defined(FERRY_WARP_PTX)
#define FERRY_WARP_SIZE 32
#define FERRY_WARP_NATIVE 1
#elif defined(FERRY_WARP_SUB_GROUPS)
#define FERRY_WARP_SIZE FERRY_WARP_SUB_GROUPS
#define FERRY_WARP_NATIVE 1
#else
#ifndef FERRY_WARP_SIZE
#define FERRY_WARP_SIZE 32
#endif
#define FERRY_WARP_NATIVE 0
#endif

/* Whether one warp may reach an operation without the others. Sub-groups promise that too, but pocl builds
 * them from barriers across the block. */
#ifdef FERRY_WARP_PTX
#define FERRY_WARPS_MAY_DIVERGE 1
#else
#define FERRY_WARPS_MAY_DIVERGE 0
#endif

/* For functions that use warp operations, which must end up inside their kernel. */
#define FERRY_INLINE static inline __attribute__((always_inline))

/* Stands after `kernel`, and fixes the size of sub-groups where the compiler would choose. */
#if defined(FERRY_WARP_SUB_GROUPS) && defined(cl_intel_subgroups)
#define FERRY_WARP_KERNEL __attribute__((intel_reqd_sub_group_size(FERRY_WARP_SIZE)))
#else
#define FERRY_WARP_KERNEL
#endif

/* One bit for each lane. */
#if FERRY_WARP_SIZE == 64
typedef ulong ferry_warp_mask;
#else
typedef uint ferry_warp_mask;
#endif

/* FERRY_WARP_BEGIN stands at the top of a kernel. Without native warps it takes 4 bytes of local memory a thread. */
typedef local uint *ferry_warp;
#if FERRY_WARP_NATIVE
#define FERRY_WARP_BEGIN(name, block_threads) const ferry_warp name = 0
#else
#define FERRY_WARP_BEGIN(name, block_threads) \
    local uint name##_slots[block_threads];   \
    const ferry_warp name = name##_slots
#endif

/* This thread's place in its warp. */
FERRY_INLINE uint ferry_warp_lane(void)
{
    return (uint)get_local_id(0) % FERRY_WARP_SIZE;
}

/* The warp's place in its block. */
FERRY_INLINE uint ferry_warp_index(void)
{
    return (uint)get_local_id(0) / FERRY_WARP_SIZE;
}

/* The mask of the lanes below this thread's. */
FERRY_INLINE ferry_warp_mask ferry_warp_lanes_below(void)
{
    return ((ferry_warp_mask)1 << ferry_warp_lane()) - 1;
}

/* Each back end defines these, for uint:
 *     ferry_warp_shuffle(warp, value, lane)       that lane's value
 *     ferry_warp_shuffle_up(warp, value, delta)   the value `delta` lanes below, or its own if there is no such lane
 *     ferry_warp_ballot(warp, holds)              the lanes where it holds
 *     ferry_warp_match(warp, value, bits)         the lanes with the same value, which is below 2^bits
 *     ferry_warp_prefix_sum(warp, value)          the sum over this lane and those below
 *     ferry_warp_sum(warp, value)                 the sum over the warp, in every lane
 *     ferry_warp_sync()                           orders the warp's accesses to local memory */
#if defined(FERRY_WARP_PTX)
#include <ferry/warp_ptx.h>
#elif defined(FERRY_WARP_SUB_GROUPS)
#include <ferry/warp_sub_groups.h>
#else
#include <ferry/warp_local.h>
#endif

#if FERRY_WARP_NATIVE
/* The lanes with the same value, at one ballot a bit. That beats PTX's own match, whose time grows with the number of
 * different values. */
FERRY_INLINE ferry_warp_mask ferry_warp_match(ferry_warp warp, uint value, uint bits)
{
    ferry_warp_mask same = ~(ferry_warp_mask)0 >> (8 * sizeof same - FERRY_WARP_SIZE);
#pragma unroll
    for (uint bit = 0; bit < bits; bit++) {
#ifdef FERRY_WARP_PTX
        /* Left to itself the compiler takes six instructions a bit. This takes three. */
        __asm__ volatile("{ .reg .pred p; .reg .b32 t; and.b32 t, %1, %2; setp.ne.u32 p, t, 0; "
                         "vote.sync.ballot.b32 t, p, 0xffffffff; @!p not.b32 t, t; and.b32 %0, %0, t; }"
                         : "+r"(same)
                         : "r"(value), "r"(1U << bit));
#else
        const bool is_set = (value & 1U << bit) != 0;
        const ferry_warp_mask set = ferry_warp_ballot(warp, is_set);
        same &= is_set ? set : ~set;
#endif
    }
    return same;
}
#endif

/* ferry_warp_shuffle for 64 bits. */
FERRY_INLINE ulong ferry_warp_shuffle64(ferry_warp warp, ulong value, uint lane)
{
    const uint low = ferry_warp_shuffle(warp, (uint)value, lane);
    return upsample(ferry_warp_shuffle(warp, (uint)(value >> 32), lane), low);
}

/* ferry_warp_shuffle_up for 64 bits. */
FERRY_INLINE ulong ferry_warp_shuffle_up64(ferry_warp warp, ulong value, uint delta)
{
    const uint low = ferry_warp_shuffle_up(warp, (uint)value, delta);
    return upsample(ferry_warp_shuffle_up(warp, (uint)(value >> 32), delta), low);
}

/* Words that blocks pass to each other during one launch, never torn and never from a stale cache. A block may wait
 * for one only on a device with has_forward_progress, and only for a block that is known to have started.
 * What a thread stored with these before a release, another loads with these after the acquire that sees it. */
#if defined(FERRY_WARP_PTX) && FERRY_WARP_PTX >= 70

#define FERRY_DEFINE_ACCESS_(load, store, T, load_order, store_order, bits, constraint)                           \
    FERRY_INLINE T load(volatile global T *word)                                                                  \
    {                                                                                                             \
        T value;                                                                                                  \
        __asm__ volatile("ld." load_order ".gpu.global." bits " %0, [%1];"                                        \
                         : "=" constraint(value)                                                                  \
                         : "l"((ulong)word)                                                                       \
                         : "memory");                                                                             \
        return value;                                                                                             \
    }                                                                                                             \
    FERRY_INLINE void store(volatile global T *word, T value)                                                     \
    {                                                                                                             \
        __asm__ volatile("st." store_order ".gpu.global." bits " [%0], %1;" ::"l"((ulong)word), constraint(value) \
                         : "memory");                                                                             \
    }
FERRY_DEFINE_ACCESS_(ferry_load_acquire, ferry_store_release, uint, "acquire", "release", "u32", "r")
FERRY_DEFINE_ACCESS_(ferry_load_relaxed, ferry_store_relaxed, uint, "relaxed", "relaxed", "u32", "r")
FERRY_DEFINE_ACCESS_(ferry_load_relaxed64, ferry_store_relaxed64, ulong, "relaxed", "relaxed", "u64", "l")

#else

FERRY_INLINE void ferry_device_fence_(void)
{
#if defined(FERRY_WARP_PTX)
    __asm__ volatile("membar.gl;" ::: "memory");
#else
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

/* Loads a word, in no order with other accesses. In OpenCL 1.2 only an atomic operation may meet another block's. */
FERRY_INLINE uint ferry_load_relaxed(volatile global uint *word)
{
    return atomic_or(word, 0);
}

/* The store that goes with ferry_load_relaxed. */
FERRY_INLINE void ferry_store_relaxed(volatile global uint *word, uint value)
{
    atomic_xchg(word, value);
}

/* The same for 64 bits. OpenCL 1.2 has no such atomics, so this and its store rest on the hardware: use them only where
 * has_forward_progress is set. */
FERRY_INLINE ulong ferry_load_relaxed64(volatile global ulong *word)
{
    return *word;
}

/* The store that goes with ferry_load_relaxed64. */
FERRY_INLINE void ferry_store_relaxed64(volatile global ulong *word, ulong value)
{
    *word = value;
}

/* As ferry_load_relaxed, and this thread's later loads stay after it. */
FERRY_INLINE uint ferry_load_acquire(volatile global uint *word)
{
    const uint value = atomic_or(word, 0);
    ferry_device_fence_();
    return value;
}

/* As ferry_store_relaxed, and this thread's earlier stores stay before it. */
FERRY_INLINE void ferry_store_release(volatile global uint *word, uint value)
{
    ferry_device_fence_();
    atomic_xchg(word, value);
}

#endif

#endif
