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
#ifdef HIDES_IDENTITY
    return IDENTITY + (get_work_dim() == 0);
#else
    return IDENTITY;
#endif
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

/* Every element passes through this, so that a minimum or maximum never sees a NaN. */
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

#endif
