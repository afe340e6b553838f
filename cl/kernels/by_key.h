/* What both kernels by key share. They scan a pair: the runs that have begun, and the total of the latest one so far.
 * An element that begins a run is its head.
 *
 *     VALUE, and operator.h's macros    the values and their operator
 *     RANK                              uint, or ulong if there may be so many runs
 *     IS_WIDE                           either has 64 bits
 *     SCANS                             `out` gets an element for each key, and not one for each run
 *     WITH_VALUES, WITH_KEYS            whether `out` and `out_keys` are wanted */
#ifndef FERRY_KERNELS_BY_KEY_H
#define FERRY_KERNELS_BY_KEY_H

/* chain.h knows one operator by these names, and that is to be the pairs'. */
#define accumulator value
#define combine combine_values
#define identity no_value
#include <ferry/kernels/operator.h>
#undef accumulator
#undef combine
#undef identity
#undef OPERATOR_SUM

#if IS_WIDE
typedef uint4 accumulator;
#define PART_OF(number) as_uint2((ulong)(number))
#define NUMBER_OF(part) as_ulong(part)
#else
typedef uint2 accumulator;
#define PART_OF(number) (uint)(number)
#define NUMBER_OF(part) (part)
#endif

FERRY_INLINE accumulator pair_of(RANK heads, value latest)
{
    return (accumulator)(PART_OF(heads), PART_OF(bits_of(latest)));
}

FERRY_INLINE RANK heads_of(accumulator pair)
{
    return NUMBER_OF(pair.lo);
}

FERRY_INLINE value latest_of(accumulator pair)
{
    return from_bits(NUMBER_OF(pair.hi));
}

FERRY_INLINE accumulator identity(void)
{
    return pair_of(0, no_value());
}

FERRY_INLINE accumulator combine(accumulator a, accumulator b)
{
    const value latest = heads_of(b) > 0 ? latest_of(b) : combine_values(latest_of(a), latest_of(b));
    return pair_of(heads_of(a) + heads_of(b), WITH_VALUES ? latest : no_value());
}

#include <ferry/kernels/chain.h>
#include <ferry/kernels/inputs.h>
#include <ferry/kernels/key_order.h>

FERRY_INLINE bool differ(KEY a, KEY b)
{
    return ordered(a, 0) != ordered(b, 0);
}

/* `through` is the pair of the whole array. No later head ends its last run. */
FERRY_INLINE void end_last_run(global value *out, global ulong *runs, ulong capacity, accumulator through)
{
    if (WITH_VALUES && heads_of(through) <= capacity)
        out[heads_of(through) - 1] = latest_of(through);
    if (runs)
        *runs = heads_of(through);
}

#endif
