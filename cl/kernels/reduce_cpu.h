/* Reducing a span of the inputs on a CPU: one thread keeps LANES accumulators, which the compiler holds in vectors. */

#include <ferry/kernels/lanes.h>

#define LANES 64
#define REDUCE_BEGIN(space) const int space = 0
typedef int reduce_space;

#if WITH_INDEX

/* `rounds` is below 2^32, so that a position fits a vector lane. */
FERRY_INLINE partial reduce_rounds(const inputs *from, ulong first, uint rounds)
{
    accumulator best[LANES];
    uint best_round[LANES];
    for (uint lane = 0; lane < LANES; lane++) {
        best[lane] = identity();
        best_round[lane] = UINT_MAX;
    }
    for (uint round = 0; round < rounds; round++) {
        for (uint lane = 0; lane < LANES; lane++) {
            const accumulator value = value_at(from, first + (ulong)round * LANES + lane);
            const bool is_best = BEATS(value, best[lane]) | ((value == best[lane]) & (best_round[lane] == UINT_MAX));
            best[lane] = is_best ? value : best[lane];
            best_round[lane] = is_best ? round : best_round[lane];
        }
    }
    partial total = no_elements();
    for (uint lane = 0; lane < LANES; lane++) {
        if (best_round[lane] != UINT_MAX)
            total = merge(total, partial_at(best[lane], first + (ulong)best_round[lane] * LANES + lane));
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
