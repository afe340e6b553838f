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

/* On a CPU, what a tile is to reduce waits in a list. */
#define BEGIN_LIST(value, T, BITS, op, place) RUN_OF(T) list##place[VECTORS];
#define LIST(value, T, BITS, op, place) ((T *)list##place)[i - tile] = as_##T(value);
#define FOLD_LIST(value, T, BITS, op, place)                                          \
    {                                                                                 \
        for (uint at = end - tile; at % RUN != 0; at++)                               \
            ((T *)list##place)[at] = identity##op();                                  \
        RUN_OF(T) so_far = {(JOIN(T, RUN))(identity##op())};                          \
        for (uint vector = 0; vector * RUN < end - tile; vector++)                    \
            so_far.whole = combine_runs##op(so_far.whole, list##place[vector].whole); \
        UNROLLED                                                                      \
        for (uint k = 0; k < RUN; k++)                                                \
            lanes##place[k] = so_far.at[k];                                           \
    }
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
    EACH(FOLDS, BEGIN_FOLD);
    for (uint step = 0; step < OWN(SPAN); step++) {
        const ulong tile = ((ulong)block * OWN(SPAN) + step) * TILE;
        const ulong end = max(tile, min(tile + TILE, OWN(COUNT)));
        EACH(FOLDS, BEGIN_LIST);
        /* The loop of map.cl, so that the compiler makes the same vectors of it. */
#pragma clang loop vectorize(assume_safety) vectorize_width(RUN)
        for (ulong i = tile; i < end; i++) {
            EACH(LOADS, LOAD_ELEMENT);
            EACH(COMPUTES, COMPUTE);
            EACH(STORES, STORE_ELEMENT);
            EACH(FOLDS, LIST);
        }
        EACH(FOLDS, BEGIN_LANES);
        EACH(FOLDS, FOLD_LIST);
        EACH(FOLDS, END_LANES);
    }
    EACH(FOLDS, END_FOLD);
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
