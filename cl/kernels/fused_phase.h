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

#define READ(value, BITS, address) const BITS value = LOAD_AT(BITS, address, 0);
#define TOTAL(value, BITS, operator, place, count) \
    const BITS value = as_##BITS(ferry_block_fold##operator(across, share##operator(PARTIAL(place, 0), count)));
#define COMPUTE(value, BITS, call) const BITS value = as_##BITS(call);
#define PUT(value, BITS, address) STORE_AT(BITS, address, 0, value);

#define BEGIN_WATCH(fault) ulong fault##_missed = 0;
#define END_WATCH(fault)     \
    if (fault##_missed != 0) \
        REPORT_FAULT(fault, fault##_missed - 1);

#define IS_LOAD_ALIGNED(value, BITS, array) STARTS_RUN((global const BITS *)array) &&
#define LOAD_WHOLE(value, BITS, array) \
    const RUN_OF(BITS) value##_run = {LOAD_RUN(BITS, (global const BITS *)array + first)};
#define TAKE_LANE(value, BITS, array) const BITS value = value##_run.at[k];
#define LOAD_ELEMENT(value, BITS, array) const BITS value = LOAD_AT(BITS, array, i);
#define BEGIN_STORE(value, BITS, array) RUN_OF(BITS) array##_run;
#define GIVE_LANE(value, BITS, array) array##_run.at[k] = value;
#define STORE_WHOLE(value, BITS, array) STORE_RUN(BITS, (global BITS *)array + first, array##_run.whole);
#define STORE_ELEMENT(value, BITS, array) STORE_AT(BITS, array, i, value);

#define BEGIN_FOLD(value, T, BITS, operator, place) T total##place = identity##operator();
#define BEGIN_LANES(value, T, BITS, operator, place) \
    T lanes##place[RUN];                             \
    UNROLLED                                         \
    for (uint k = 0; k < RUN; k++)                   \
        lanes##place[k] = identity##operator();
#define FOLD(value, T, BITS, operator, place) lanes##place[k] = combine##operator(lanes##place[k], as_##T(value));
/* On a CPU only the array's end is ragged, wherever it lies, so there that is a plain loop, which compiles sooner. */
#ifdef FAMILY_CPU
#define RAGGED_RUN _Pragma("nounroll")
#define FOLD_ONE(value, T, BITS, operator, place) lanes##place[0] = combine##operator(lanes##place[0], as_##T(value));
#else
#define RAGGED_RUN UNROLLED
#define FOLD_ONE FOLD
#endif
#define END_LANES(value, T, BITS, operator, place)                                             \
    UNROLLED                                                                                   \
    for (uint width = RUN / 2; width > 0; width /= 2) {                                        \
        UNROLLED                                                                               \
        for (uint k = 0; k < RUN / 2; k++) {                                                   \
            if (k < width)                                                                     \
                lanes##place[k] = combine##operator(lanes##place[k], lanes##place[k + width]); \
        }                                                                                      \
    }                                                                                          \
    total##place = combine##operator(total##place, lanes##place[0]);
#define END_FOLD(value, T, BITS, operator, place)                    \
    total##place = ferry_block_fold##operator(across, total##place); \
    if (get_local_id(0) == 0)                                        \
        STORE_AT(BITS, PARTIAL(place, block), 0, as_##BITS(total##place));
#endif

#if PHASE < PHASES
#define RUN OWN(RUN)

#if OWN(WAITS)
MEET();
#endif

#if MEETING == MEET_IN_GRID
for (uint turn = team.x; turn < OWN(BLOCKS); turn += team.y) {
#elif MEETING == MEET_IN_BLOCK || PHASES == 1
{
    const uint turn = team.x;
#else
if (team.x < OWN(BLOCKS)) {
    const uint turn = team.x;
#endif
    OWN(WATCHES)(BEGIN_WATCH) OWN(READS)(READ) OWN(TOTALS)(TOTAL) const ulong i = 0;
    OWN(SINGLES)
    (COMPUTE)
#if OWN(OVERWRITES)
        block_barrier();
#endif
    if (turn == 0 && get_local_id(0) == 0) {
        OWN(PUTS)(PUT)
    }

#if OWN(HAS_ELEMENTS)
    /* Every other phase starts where the last one ended, on what is still in the cache. */
#ifdef FAMILY_CPU
    const uint block = OWN(BACKWARDS) ? OWN(BLOCKS) - 1 - turn : turn;
    const bool descends = false, is_aligned = true;
#else
    const uint block = turn;
    const bool descends = OWN(BACKWARDS), is_aligned = OWN(LOADS)(IS_LOAD_ALIGNED) OWN(STORES)(IS_LOAD_ALIGNED) true;
#endif
    OWN(FOLDS)(BEGIN_FOLD) for (uint step = 0; step < OWN(SPAN); step++)
    {
        const ulong tile = ((ulong)block * OWN(SPAN) + (descends ? OWN(SPAN) - 1 - step : step)) * TILE;
        OWN(FOLDS)(BEGIN_LANES) for (uint vector = 0; vector < VECTORS; vector++)
        {
            const ulong first = tile + (vector * THREADS + get_local_id(0)) * RUN;
            if (is_aligned && first + RUN <= OWN(COUNT)) {
                OWN(LOADS)(LOAD_WHOLE) OWN(STORES)(BEGIN_STORE) UNROLLED for (uint k = 0; k < RUN; k++)
                {
                    const ulong i = first + k;
                    OWN(LOADS)(TAKE_LANE) OWN(COMPUTES)(COMPUTE) OWN(STORES)(GIVE_LANE) OWN(FOLDS)(FOLD)
                }
                OWN(STORES)(STORE_WHOLE)
            } else if (first < OWN(COUNT)) {
                RAGGED_RUN
                for (uint k = 0; k < RUN; k++) {
                    const ulong i = first + k;
                    if (i < OWN(COUNT)) {
                        OWN(LOADS)(LOAD_ELEMENT) OWN(COMPUTES)(COMPUTE) OWN(STORES)(STORE_ELEMENT) OWN(FOLDS)(FOLD_ONE)
                    }
                }
            }
        }
        OWN(FOLDS)(END_LANES)
    }
    OWN(FOLDS)
    (END_FOLD)
#endif
        OWN(WATCHES)(END_WATCH)
}

#undef RUN
#endif
#undef PHASE
