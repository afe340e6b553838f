/* Reducing a span of the inputs on a CPU: one thread keeps LANES accumulators, which the compiler holds in vectors. */

#include <ferry/kernels/lanes.h>

#define LANES 64
#define REDUCE_BEGIN(space) const int space = 0
typedef int reduce_space;

#if WITH_INDEX

/* One run of candidates, each with the step at which it was found, or -1. */
FERRY_INLINE partial reduce_rounds(const inputs *from, ulong first, uint rounds)
{
    accumulator_run best = {(lanes)(identity())};
    RUN_OF(int) found = {(int16)(-1)};
    for (int step = 0; step < rounds * (LANES / RUN); step++) {
        accumulator_run values;
        run_at(from, first + (ulong)step * RUN, values.at);
        const int16 beats = __builtin_convertvector(BEATS(values.whole, best.whole), int16);
        const int16 ties = __builtin_convertvector(values.whole == best.whole, int16);
        found.whole = beats | (ties & (found.whole < 0)) ? (int16)(step) : found.whole;
        best.whole = combine_lanes(best.whole, values.whole);
    }
    partial total = no_elements();
    for (uint lane = 0; lane < RUN; lane++) {
        if (found.at[lane] >= 0)
            total = merge(total, partial_at(best.at[lane], first + (ulong)found.at[lane] * RUN + lane));
    }
    return total;
}

#else

FERRY_INLINE partial reduce_rounds(const inputs *from, ulong first, uint rounds)
{
    lanes totals[LANES / RUN];
    UNROLLED
    for (uint v = 0; v < LANES / RUN; v++)
        totals[v] = (lanes)(identity());
    for (uint round = 0; round < rounds; round++) {
        UNROLLED
        for (uint v = 0; v < LANES / RUN; v++) {
            accumulator_run values;
            run_at(from, first + (ulong)round * LANES + v * RUN, values.at);
            totals[v] = combine_lanes(totals[v], admit_lanes(values.whole));
        }
    }
    lanes total = combine_lanes(combine_lanes(totals[0], totals[1]), combine_lanes(totals[2], totals[3]));
    total = combine_lanes(total, total.s89abcdef01234567);
    total = combine_lanes(total, total.s45670123cdef89ab);
    return partial_at(combine(combine(total.s0, total.s1), combine(total.s2, total.s3)), 0);
}

#endif

static partial reduce_share(const inputs *from, ulong first, ulong end)
{
    const uint rounds = (end - first) / LANES;
    partial rest = no_elements();
    for (ulong i = first + (ulong)rounds * LANES; i < end; i++)
        rest = merge(rest, one_element(value_at(from, i), i));
    return rounds > 0 ? merge(reduce_rounds(from, first, rounds), rest) : rest;
}

FERRY_INLINE partial reduce_team(reduce_space space, partial mine, uint team_size)
{
    return mine;
}
