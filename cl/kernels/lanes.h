/* The operator on a whole run at once, for CPUs. */
#ifndef FERRY_KERNELS_LANES_H
#define FERRY_KERNELS_LANES_H

#include <ferry/kernels/operator.h>

typedef JOIN(ACCUMULATOR, RUN) lanes;
typedef RUN_OF(ACCUMULATOR) accumulator_run;

FERRY_INLINE lanes combine_lanes(lanes a, lanes b)
{
#if defined(OPERATOR_USER)
    accumulator_run left = {a};
    const accumulator_run right = {b};
    UNROLLED
    for (uint k = 0; k < RUN; k++)
        left.at[k] = combine(left.at[k], right.at[k]);
    return left.whole;
#elif defined(BEATS)
    return BEATS(b, a) ? b : a;
#elif IS_FLOAT
    return a + b;
#else
    return JOIN(as_, JOIN(ACCUMULATOR, RUN))(JOIN(as_, JOIN(BITS, RUN))(a) + JOIN(as_, JOIN(BITS, RUN))(b));
#endif
}

FERRY_INLINE lanes admit_lanes(lanes values)
{
#if defined(BEATS) && IS_FLOAT
    return values != values ? (lanes)(identity()) : values;
#else
    return values;
#endif
}

#endif
