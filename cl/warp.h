/* Warp operations for any device: inline PTX, sub-groups, or local memory. Build with ferry_warp_options(device).
 *
 *     kernel FERRY_WARP_KERNEL void ranks(global uint *out, global const uint *in)
 *     {
 *         FERRY_WARP_BEGIN(warp, 256);
 *         out[get_global_id(0)] = ferry_warp_prefix_sum(warp, in[get_global_id(0)]);
 *     }
 *
 * A warp is FERRY_WARP_SIZE threads in the order of ferry_thread_index, which is 16, 32 or 64 of them. A block may have
 * any shape and size, so its last warp may be short. Every thread of the block must reach each operation, as for a
 * barrier, and check mode refuses a kernel that may not. Where FERRY_WARPS_MAY_DIVERGE is 1, every thread of the warp
 * is enough. */
#ifndef FERRY_CL_WARP_H
#define FERRY_CL_WARP_H

#include <ferry/atomic.h>
#include <ferry/thread.h>

/* On CPUs only the library's blocks, which are one row of whole warps, can use sub-groups. Intel's runtime ends one
 * where a row ends, and pocl counts the missing lanes of a short one. */
#if defined(FERRY_WARP_ON_CPU_) && !defined(FERRY_FIXED_BLOCK_)
#undef FERRY_WARP_SUB_GROUPS
#endif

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

#if FERRY_WARP_SIZE != 16 && FERRY_WARP_SIZE != 32 && FERRY_WARP_SIZE != 64
#error "FERRY_WARP_SIZE must be 16, 32 or 64."
#endif

/* Whether one warp may reach an operation without the others. Sub-groups promise that too, but pocl builds
 * them from barriers across the block. */
#ifdef FERRY_WARP_PTX
#define FERRY_WARPS_MAY_DIVERGE 1
#else
#define FERRY_WARPS_MAY_DIVERGE 0
#endif

/* Stands after `kernel`, and fixes the size of sub-groups where the compiler would choose. */
#if defined(FERRY_WARP_SUB_GROUPS) && defined(cl_intel_subgroups)
#define FERRY_WARP_KERNEL __attribute__((intel_reqd_sub_group_size(FERRY_WARP_SIZE)))
#define FERRY_WARP_NEEDS_ATTRIBUTE_ 1
#else
#define FERRY_WARP_KERNEL
#define FERRY_WARP_NEEDS_ATTRIBUTE_ 0
#endif

/* The host reads these, to refuse a launch that breaks the rules. */
enum {
    ferry_warp_width_ = FERRY_WARP_SIZE,
    ferry_warps_may_diverge_ = FERRY_WARPS_MAY_DIVERGE,
    ferry_warp_needs_attribute_ = FERRY_WARP_NEEDS_ATTRIBUTE_
};

/* One bit for each lane. */
#if FERRY_WARP_SIZE == 64
typedef ulong ferry_warp_mask;
#else
typedef uint ferry_warp_mask;
#endif

#define FERRY_MOST_BYTES_ 16
typedef struct {
    local uint *slots;
    uint words;
} ferry_warp_space_;

/* FERRY_WARP_BEGIN stands at the top of a kernel. Emulated warps take 4 bytes of local memory for each of
 * `block_threads`, or of four warps if that is more. In a larger block they take turns, which is only slower. */
typedef const ferry_warp_space_ *ferry_warp;
#if !FERRY_WARP_NATIVE
#define FERRY_WARP_BEGIN(name, block_threads)                                                     \
    local uint4 name##_slots[FERRY_WARP_SIZE / 4 * FERRY_WARP_ROOM_(block_threads)];              \
    const ferry_warp_space_ name##_space = {(local uint *)name##_slots, sizeof name##_slots / 4}; \
    const ferry_warp name = &name##_space
#define FERRY_WARP_ROOM_(threads) ((threads) > 4 * FERRY_WARP_SIZE ? ((threads)-1) / FERRY_WARP_SIZE + 1 : 4)
#else
#define FERRY_WARP_BEGIN(name, block_threads) const ferry_warp name = 0
#endif

/* This thread's place in its warp. */
FERRY_INLINE uint ferry_warp_lane(void)
{
    return ferry_thread_index() % FERRY_WARP_SIZE;
}

/* The warp's place in its block. */
FERRY_INLINE uint ferry_warp_index(void)
{
    return ferry_thread_index() / FERRY_WARP_SIZE;
}

/* The highest lane of this warp: FERRY_WARP_SIZE - 1, unless the warp is short. */
FERRY_INLINE uint ferry_warp_last_lane(void)
{
    const uint last = ferry_thread_count() - 1;
    return last % FERRY_WARP_SIZE == FERRY_WARP_SIZE - 1 || ferry_warp_index() < last / FERRY_WARP_SIZE
               ? FERRY_WARP_SIZE - 1
               : last % FERRY_WARP_SIZE;
}

/* The mask of the lanes below this thread's. */
FERRY_INLINE ferry_warp_mask ferry_warp_lanes_below(void)
{
    return ((ferry_warp_mask)1 << ferry_warp_lane()) - 1;
}

/* Replaces `variable`, a word at a time. */
#define FERRY_MOVE_(T, variable, shuffle, warp, lanes)             \
    do {                                                           \
        union {                                                    \
            uint words[(sizeof(T) + 3) / 4];                       \
            T whole;                                               \
        } parts = {{0}};                                           \
        parts.whole = variable;                                    \
        FERRY_UNROLL_                                              \
        for (uint k = 0; k < (sizeof(T) + 3) / 4; k++)             \
            parts.words[k] = shuffle(warp, parts.words[k], lanes); \
        variable = parts.whole;                                    \
    } while (0)

/* Votes, and the warp's barrier:
 *     ferry_warp_ballot(warp, holds)        the mask of the lanes where it holds
 *     ferry_warp_any(warp, holds)           whether it holds in any lane
 *     ferry_warp_all(warp, holds)           whether it holds in every lane
 *     ferry_warp_match(warp, value, bits)   the mask of the lanes with the same uint, which is below 2^bits
 *     ferry_warp_sync()                     orders the warp's accesses to local memory */
#if defined(FERRY_WARP_PTX)
#include <ferry/warp_ptx.h>
#elif defined(FERRY_WARP_SUB_GROUPS)
#include <ferry/warp_sub_groups.h>
#else
#include <ferry/warp_local.h>
#endif

/* Shuffles take and return any number type. Each gives the thread its own value if there is no such lane.
 *     ferry_warp_shuffle(warp, value, lane)         the value of that lane, modulo FERRY_WARP_SIZE
 *     ferry_warp_shuffle_up(warp, value, delta)     the value `delta` lanes below
 *     ferry_warp_shuffle_down(warp, value, delta)   the value `delta` lanes above
 *     ferry_warp_shuffle_xor(warp, value, mask)     the value of the lane whose number differs by `mask` */

/* Reductions and scans take any number type. Each has a `_min` and a `_max` beside its `_sum`.
 *     ferry_warp_sum(warp, value)             over the warp, with the same bits in every lane
 *     ferry_warp_prefix_sum(warp, value)      over this lane and those below
 *     ferry_warp_exclusive_sum(warp, value)   over the lanes below
 * Integer sums wrap, and those of char and short are ints, as in C. Minima and maxima pass over NaNs. The result of no
 * values is 0, or the type's highest or lowest value, which may be an infinity. */
#include <ferry/warp_operations.h>

/* Defines the warp's reduction and two scans, with NAME in place of `sum`, for an operator of your own on a
 * number or a vector of up to 16 bytes. `combine(a, b)` is associative, and `a` comes from the lower lanes. */
#define FERRY_DEFINE_WARP_OPERATOR(NAME, T, combine, identity) \
    FERRY_DEFINE_OWN_(FERRY_DEFINE_WARP_, _##NAME, T, combine, identity)

/* ferry_warp_shuffle of a value that is first made a ulong. */
FERRY_INLINE ulong ferry_warp_shuffle64(ferry_warp warp, ulong value, uint lane)
{
    return ferry_warp_shuffle(warp, value, lane);
}

/* ferry_warp_shuffle_up of a value that is first made a ulong. */
FERRY_INLINE ulong ferry_warp_shuffle_up64(ferry_warp warp, ulong value, uint delta)
{
    return ferry_warp_shuffle_up(warp, value, delta);
}

#endif
