/* One phase of fused.cl, which includes this inside its kernel. The host defines, each with _ and the phase's number,
 *     WAITS, HAS_ELEMENTS, RUN, BACKWARDS
 *     OVERWRITES             if it stores a number that it has loaded
 *     COUNT, SPAN, BLOCKS    the elements; and how many blocks take how many tiles each
 *     READS(X), PUTS(X)      (value, bits, address) for single numbers
 *     TOTALS(X)              (value, bits, operator, its place in the scratch memory, how many partial results)
 *     SINGLES(X)             (value, bits, how to compute it)
 *     LOADS(X), STORES(X)    (value, bits, array)
 *     COMPUTES(X)            as SINGLES, for element i
 *     FOLDS(X)               (value, type, bits, operator, its place in the scratch memory)
 *     WATCHES(X)             (fault) for each statement that may miss a table
 * and, on a CPU, if an index is `i` plus a constant,
 *     HAS_SHIFTS
 *     SHIFTS(X)              (array, its length, how to fill it) for each expression that has such indices
 *     SHIFTED(X)             as COMPUTES, with those indices untested
 *
 * Which thread takes which element depends on neither the alignment nor the team, and so a sum's bits do not. */
#ifndef OWN
#define OWN(name) JOIN(name##_, PHASE)
#define EACH(list, X) JOIN(list##_, PHASE)(X)

#define READ(value, BITS, address) const BITS value = LOAD_AT(BITS, address, 0);
#define TOTAL(value, BITS, op, place, count) \
    const BITS value = as_##BITS(ferry_block_fold##op(across, share##op(PARTIAL(place, 0), count)));
#define COMPUTE(value, BITS, call) const BITS value = as_##BITS(call);
#define PUT(value, BITS, address) STORE_AT(BITS, address, 0, value);

#define BEGIN_WATCH(fault) ulong fault##_missed = 0;
#define END_WATCH(fault)     \
    if (fault##_missed != 0) \
        REPORT_FAULT(fault, fault##_missed - 1);

#define LOAD_ELEMENT(value, BITS, array) const BITS value = LOAD_AT(BITS, array, i);
#define STORE_ELEMENT(value, BITS, array) STORE_AT(BITS, array, i, value);

#define TEST_ALIGNMENT(value, BITS, array) is_aligned &= STARTS_RUN((global const BITS *)array);
#define LOAD_WHOLE(value, BITS, array) \
    const RUN_OF(BITS) value##_run = {LOAD_RUN(BITS, (global const BITS *)array + first)};
#define TAKE_LANE(value, BITS, array) const BITS value = value##_run.at[k];
#define BEGIN_STORE(value, BITS, array) RUN_OF(BITS) array##_run;
#define GIVE_LANE(value, BITS, array) array##_run.at[k] = value;
#define STORE_WHOLE(value, BITS, array) STORE_RUN(BITS, (global BITS *)array + first, array##_run.whole);

/* A thread reduces each tile in RUN lanes, and then adds those to its total. */
#define BEGIN_FOLD(value, T, BITS, op, place) T total##place = identity##op();
#define BEGIN_LANES(value, T, BITS, op, place) \
    T lanes##place[RUN];                       \
    UNROLLED                                   \
    for (uint k = 0; k < RUN; k++)             \
        lanes##place[k] = identity##op();
#define FOLD(value, T, BITS, op, place) lanes##place[k] = combine##op(lanes##place[k], as_##T(value));
#define END_LANES(value, T, BITS, op, place)                                             \
    UNROLLED                                                                             \
    for (uint width = RUN / 2; width > 0; width /= 2) {                                  \
        UNROLLED                                                                         \
        for (uint k = 0; k < RUN / 2; k++) {                                             \
            if (k < width)                                                               \
                lanes##place[k] = combine##op(lanes##place[k], lanes##place[k + width]); \
        }                                                                                \
    }                                                                                    \
    total##place = combine##op(total##place, lanes##place[0]);
#define END_FOLD(value, T, BITS, op, place)                    \
    total##place = ferry_block_fold##op(across, total##place); \
    if (get_local_id(0) == 0)                                  \
        STORE_AT(BITS, PARTIAL(place, block), 0, as_##BITS(total##place));

/* On a CPU, each position in a tile has an accumulator, which stays in the L1 cache from tile to tile. No step of the
 * loop then waits for an earlier one, and the order of a sum is not left to the compiler. The block ends by combining
 * the accumulators in pairs. */
#define BEGIN_ACCUMULATORS(value, T, BITS, op, place)         \
    T accumulators##place[TILE] __attribute__((aligned(64))); \
    for (uint k = 0; k < used; k++)                           \
        accumulators##place[k] = identity##op();
#define ACCUMULATE(value, T, BITS, op, place) \
    accumulators##place[k] = combine##op(accumulators##place[k], as_##T(value));
#define END_ACCUMULATORS(value, T, BITS, op, place)                                 \
    for (uint left = used; left > 1; left -= left / 2) {                            \
        const T *upper = accumulators##place + (left - left / 2);                   \
        VECTORISED                                                                  \
        for (size_t k = 0; k < left / 2; k++)                                       \
            accumulators##place[k] = combine##op(accumulators##place[k], upper[k]); \
    }                                                                               \
    STORE_AT(BITS, PARTIAL(place, block), 0, as_##BITS(accumulators##place[0]));

/* See shifts.h. Finding them needs no element's value, but the calls name them all. */
#define DECLARE_SHIFTS(shifts, count, call) ulong shifts[count];
#define NO_VALUE(value, BITS, origin) const BITS value = 0;
#define FIND_SHIFTS(shifts, count, call) is_inside = is_inside && call;
#endif

#if PHASE < PHASES
#define RUN OWN(RUN)

#if OWN(WAITS)
SYNC_BLOCKS();
#endif

EACH_TURN(OWN(BLOCKS))
{
    EACH(WATCHES, BEGIN_WATCH);
    EACH(READS, READ);
    EACH(TOTALS, TOTAL);
    const ulong i = 0;
    EACH(SINGLES, COMPUTE);
#if OWN(OVERWRITES)
    block_barrier();
#endif
    if (turn == 0 && get_local_id(0) == 0) {
        EACH(PUTS, PUT);
    }

    /* A phase that goes backwards starts where the last one ended, on what is still in the cache. */
#if OWN(HAS_ELEMENTS) && defined(FAMILY_CPU)
    const uint block = OWN(BACKWARDS) ? OWN(BLOCKS) - 1 - turn : turn;
    const uint used = clamp(OWN(COUNT), 1UL, (ulong)TILE);
    EACH(FOLDS, BEGIN_ACCUMULATORS);
    for (uint step = 0; step < OWN(SPAN); step++) {
        const ulong tile = ((ulong)block * OWN(SPAN) + step) * TILE;
        const ulong end = max(tile, min(tile + TILE, OWN(COUNT)));
#if OWN(HAS_SHIFTS)
        EACH(SHIFTS, DECLARE_SHIFTS);
        bool is_inside = tile < end;
        {
            const ulong i = tile, elements = end - tile;
            EACH(LOADS, NO_VALUE);
            EACH(COMPUTES, NO_VALUE);
            EACH(SHIFTS, FIND_SHIFTS);
        }
        if (is_inside) {
            VECTORISED
            for (ulong i = tile; i < end; i++) {
                const ulong k = i - tile;
                EACH(LOADS, LOAD_ELEMENT);
                EACH(SHIFTED, COMPUTE);
                EACH(STORES, STORE_ELEMENT);
                EACH(FOLDS, ACCUMULATE);
            }
            continue;
        }
#endif
        /* The loop of map.cl, so that the compiler makes the same vectors of it. */
        VECTORISED
        for (ulong i = tile; i < end; i++) {
            const ulong k = i - tile;
            EACH(LOADS, LOAD_ELEMENT);
            EACH(COMPUTES, COMPUTE);
            EACH(STORES, STORE_ELEMENT);
            EACH(FOLDS, ACCUMULATE);
        }
    }
    EACH(FOLDS, END_ACCUMULATORS);
#elif OWN(HAS_ELEMENTS)
    const uint block = turn;
    bool is_aligned = true;
    EACH(LOADS, TEST_ALIGNMENT);
    EACH(STORES, TEST_ALIGNMENT);
    EACH(FOLDS, BEGIN_FOLD);
    for (uint step = 0; step < OWN(SPAN); step++) {
        const ulong tile = ((ulong)block * OWN(SPAN) + (OWN(BACKWARDS) ? OWN(SPAN) - 1 - step : step)) * TILE;
        EACH(FOLDS, BEGIN_LANES);
        for (uint vector = 0; vector < VECTORS; vector++) {
            const ulong first = tile + (vector * THREADS + get_local_id(0)) * RUN;
            if (is_aligned && first + RUN <= OWN(COUNT)) {
                EACH(LOADS, LOAD_WHOLE);
                EACH(STORES, BEGIN_STORE);
                UNROLLED
                for (uint k = 0; k < RUN; k++) {
                    const ulong i = first + k;
                    EACH(LOADS, TAKE_LANE);
                    EACH(COMPUTES, COMPUTE);
                    EACH(STORES, GIVE_LANE);
                    EACH(FOLDS, FOLD);
                }
                EACH(STORES, STORE_WHOLE);
            } else if (first < OWN(COUNT)) {
                UNROLLED
                for (uint k = 0; k < RUN; k++) {
                    const ulong i = first + k;
                    if (i < OWN(COUNT)) {
                        EACH(LOADS, LOAD_ELEMENT);
                        EACH(COMPUTES, COMPUTE);
                        EACH(STORES, STORE_ELEMENT);
                        EACH(FOLDS, FOLD);
                    }
                }
            }
        }
        EACH(FOLDS, END_LANES);
    }
    EACH(FOLDS, END_FOLD);
#endif
    EACH(WATCHES, END_WATCH);
}

#undef RUN
#endif
#undef PHASE
