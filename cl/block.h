/* Reductions and scans across a block of any shape and size. Build with ferry_warp_options(device).
 *
 *     kernel FERRY_WARP_KERNEL void shares(global float *x)
 *     {
 *         FERRY_BLOCK_BEGIN(block);
 *         const float mine = x[get_global_id(0)];
 *         x[get_global_id(0)] = mine / ferry_block_sum(block, mine);
 *     }
 *
 * Every thread of the block must reach each operation, as for a barrier. Each is a barrier for local memory, and one
 * may follow another at once. Threads are in the order of ferry_thread_index. */
#ifndef FERRY_CL_BLOCK_H
#define FERRY_CL_BLOCK_H

#include <ferry/warp.h>

/* FERRY_BLOCK_BEGIN stands at the top of a kernel. On a GPU it takes at most 2,304 bytes of local memory. */
typedef local uint4 *ferry_block;
#define FERRY_BLOCK_BEGIN(name)                        \
    local uint4 name##_slots[FERRY_BLOCK_BYTES_ / 16]; \
    const ferry_block name = name##_slots

/* These take any number type, and treat it as those of <ferry/warp.h> do. Each has a `_min` and a `_max` beside its
 * `_sum`. A scan may be given the address of a private variable of its result's type, for the whole block's total.
 *     ferry_block_sum(block, value)                       over the block, with the same bits in every thread
 *     ferry_block_prefix_sum(block, value[, &total])      over this thread and those before it
 *     ferry_block_exclusive_sum(block, value[, &total])   over the threads before it */
#if !FERRY_WARP_NATIVE
#include <ferry/block_rows.h>
#else
#include <ferry/block_warps.h>
#endif

#define FERRY_WITHOUT_TOTAL_(function, T)                    \
    FERRY_OVERLOADED_ T function(ferry_block block, T value) \
    {                                                        \
        T total;                                             \
        return function(block, value, &total);               \
    }
#define FERRY_DEFINE_BLOCK_(NAME, T, combine, identity, KIND) \
    FERRY_DEFINE_BLOCK_SCANS_(NAME, T, combine, identity)     \
    FERRY_WITHOUT_TOTAL_(ferry_block_prefix##NAME, T)         \
    FERRY_WITHOUT_TOTAL_(ferry_block_exclusive##NAME, T)

/* A compiler prefers a pointer to void to one of the wrong type, about which it would only warn. */
#define FERRY_REFUSE_TOTAL_(function, T, Total)          \
    T function(ferry_block block, T value, Total *total) \
        __attribute__((overloadable, unavailable("the total must have the type of the result")));
#define FERRY_REFUSE_TOTALS_(NAME, T, Total)                \
    FERRY_REFUSE_TOTAL_(ferry_block_prefix##NAME, T, Total) \
    FERRY_REFUSE_TOTAL_(ferry_block_exclusive##NAME, T, Total)
#define FERRY_REFUSE_ALL_TOTALS_(T)     \
    FERRY_REFUSE_TOTALS_(_sum, T, void) \
    FERRY_REFUSE_TOTALS_(_min, T, void) \
    FERRY_REFUSE_TOTALS_(_max, T, void)

#define FERRY_DEFINE_BOTH_(NAME, T, combine, identity, KIND) \
    FERRY_DEFINE_WARP_(NAME, T, combine, identity, KIND)     \
    FERRY_DEFINE_BLOCK_(NAME, T, combine, identity, KIND)    \
    FERRY_REFUSE_TOTALS_(NAME, T, void)

#ifndef FERRY_NO_OPERATORS_
FERRY_EACH_OPERATOR_(FERRY_DEFINE_BLOCK_)
/* Without these, the total would choose the operation's type, and each value would be cut to that. A sum of ints may
 * have any total that loses nothing: it wraps alike with a sign and without. */
FERRY_REFUSE_TOTALS_(_sum, int, float)
FERRY_REFUSE_TOTALS_(_min, int, void)
FERRY_REFUSE_TOTALS_(_max, int, void)
FERRY_REFUSE_TOTALS_(_min, uint, void)
FERRY_REFUSE_TOTALS_(_max, uint, void)
FERRY_REFUSE_ALL_TOTALS_(long)
FERRY_REFUSE_ALL_TOTALS_(ulong)
FERRY_REFUSE_ALL_TOTALS_(float)
#if FERRY_HAS_DOUBLE_
FERRY_REFUSE_ALL_TOTALS_(double)
#endif
#ifdef cl_khr_fp16
FERRY_REFUSE_TOTALS_(_sum, int, half)
FERRY_REFUSE_ALL_TOTALS_(half)
#endif
#endif

/* As FERRY_DEFINE_WARP_OPERATOR, and defines the block's reduction and two scans too. */
#define FERRY_DEFINE_BLOCK_OPERATOR(NAME, T, combine, identity) \
    FERRY_DEFINE_OWN_(FERRY_DEFINE_BOTH_, _##NAME, T, combine, identity)

#endif
