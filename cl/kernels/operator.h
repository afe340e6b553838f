/* The operator of a reduction or scan, on values of type ACCUMULATOR. BITS is the unsigned type of that size.
 * OPERATOR_SUM, _MIN and _MAX come with IDENTITY. For OPERATOR_USER, the host defines ferry_combine and ferry_identity.
 */
#ifndef FERRY_KERNELS_OPERATOR_H
#define FERRY_KERNELS_OPERATOR_H

#include <ferry/kernels/runs.h>

typedef ACCUMULATOR accumulator;

#if defined(OPERATOR_USER)
#define IDENTITY ferry_identity()
#elif defined(OPERATOR_MIN)
#define BEATS(b, a) ((b) < (a))
#elif defined(OPERATOR_MAX)
#define BEATS(b, a) ((b) > (a))
#endif

FERRY_INLINE accumulator identity(void)
{
    return IDENTITY;
}

/* `a` comes before `b`. */
FERRY_INLINE accumulator combine(accumulator a, accumulator b)
{
#if defined(OPERATOR_USER)
    return ferry_combine(a, b);
#elif defined(BEATS)
    return BEATS(b, a) ? b : a;
#elif IS_FLOAT
    return a + b;
#else
    return (accumulator)((BITS)a + (BITS)b); /* signed overflow is undefined */
#endif
}

/* Every element passes through this, so that a minimum or maximum never meets a NaN. */
FERRY_INLINE accumulator admit(accumulator value)
{
#if defined(BEATS) && IS_FLOAT
    return value != value ? identity() : value;
#else
    return value;
#endif
}

FERRY_INLINE ulong bits_of(accumulator value)
{
    return JOIN(as_, BITS)(value);
}

FERRY_INLINE accumulator from_bits(ulong bits)
{
    return JOIN(as_, ACCUMULATOR)((BITS)bits);
}

#ifdef FAMILY_FAST

#define WARPS (THREADS / FERRY_WARP_SIZE)
#define LAST_LANE (FERRY_WARP_SIZE - 1)

FERRY_INLINE accumulator value_of_lane(ferry_warp warp, accumulator value, uint lane)
{
    if (sizeof value > sizeof(uint))
        return from_bits(ferry_warp_shuffle64(warp, bits_of(value), lane));
    return from_bits(ferry_warp_shuffle(warp, (uint)bits_of(value), lane));
}

FERRY_INLINE accumulator value_below(ferry_warp warp, accumulator value, uint delta)
{
    if (sizeof value > sizeof(uint))
        return from_bits(ferry_warp_shuffle_up64(warp, bits_of(value), delta));
    return from_bits(ferry_warp_shuffle_up(warp, (uint)bits_of(value), delta));
}

/* Combines the values of this lane and those below it. */
FERRY_INLINE accumulator warp_scan(ferry_warp warp, accumulator value)
{
#if defined(OPERATOR_SUM) && !IS_FLOAT
    if (sizeof value <= sizeof(uint))
        return from_bits(ferry_warp_prefix_sum(warp, (uint)bits_of(value)));
#endif
    UNROLLED
    for (uint delta = 1; delta < FERRY_WARP_SIZE; delta *= 2) {
        const accumulator below = value_below(warp, value, delta);
        value = ferry_warp_lane() >= delta ? combine(below, value) : value;
    }
    return value;
}

#endif

#endif
