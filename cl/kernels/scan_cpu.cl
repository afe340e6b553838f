/* A scan of ELEMENT into ACCUMULATOR on a CPU, 16 lanes at a time. A thread reads its tile twice: from memory for the
 * total, then from its cache. */
#include <ferry/kernels/chain.h>
#include <ferry/kernels/initial.h>
#include <ferry/kernels/lanes.h>
#include <ferry/kernels/scan_storage.h>

/* Totals are carried within a stretch and then between stretches, so that rounding errors grow more slowly. */
#define STRETCH (32 * RUN)

FERRY_INLINE lanes load_lanes(global const ELEMENT *in)
{
    return admit_lanes(__builtin_convertvector(FROM_ELEMENT(RUN, LOAD_RUN(ELEMENT, in)), lanes));
}

/* An ordinary store first reads its line from memory, which is a third of all the traffic. */
FERRY_INLINE void store_lanes(global RESULT *out, lanes values, bool bypasses_cache)
{
#ifdef __SSE2__
    if (bypasses_cache) {
        __builtin_nontemporal_store(TO_RESULT(RUN, values), (global JOIN(RESULT, RUN) *)out);
        return;
    }
#endif
    STORE_RUN(RESULT, out, TO_RESULT(RUN, values));
}

FERRY_INLINE void finish_stores(void)
{
#ifdef __SSE2__
    __builtin_ia32_sfence();
#endif
}

FERRY_INLINE lanes shift_one(lanes values)
{
    lanes shifted = values.s00123456789abcde;
    shifted.s0 = identity();
    return shifted;
}

FERRY_INLINE lanes scan_lanes(lanes values)
{
    const lanes none = (lanes)(identity());
    values = combine_lanes(shift_one(values), values);
    values = combine_lanes((lanes)(none.s01, values.s01, values.s2345, values.s6789abcd), values);
    values = combine_lanes((lanes)(none.s0123, values.s0123, values.s456789ab), values);
    return combine_lanes((lanes)(none.lo, values.lo), values);
}

/* `length` is a multiple of RUN. */
FERRY_INLINE accumulator total_of_stretch(global const ELEMENT *in, uint length)
{
    lanes total = (lanes)(identity());
#ifdef OPERATOR_USER
    /* It may not commute. */
    for (uint at = 0; at < length; at += RUN)
        total = combine_lanes(total, scan_lanes(load_lanes(in + at)));
    return total.sf;
#else
    for (uint at = 0; at < length; at += RUN)
        total = combine_lanes(total, load_lanes(in + at));
    return scan_lanes(total).sf;
#endif
}

FERRY_INLINE accumulator scan_stretch(global RESULT *out, global const ELEMENT *in, uint length,
                                      accumulator before, bool inclusive, bool bypasses_cache)
{
    lanes carried = (lanes)(identity());
    for (uint at = 0; at < length; at += RUN) {
        const lanes through = scan_lanes(load_lanes(in + at));
        const lanes in_stretch = combine_lanes(carried, inclusive ? through : shift_one(through));
        store_lanes(out + at, combine_lanes((lanes)(before), in_stretch), bypasses_cache);
        carried = combine_lanes(carried, (lanes)(through.sf));
    }
    return carried.s0;
}

/* Only the last tile can have a ragged end, and nothing needs its total. */
FERRY_INLINE accumulator total_of_tile(global const ELEMENT *in)
{
    accumulator total = identity();
    for (uint at = 0; at < TILE; at += STRETCH)
        total = combine(total, total_of_stretch(in + at, min((uint)STRETCH, TILE - at)));
    return total;
}

FERRY_INLINE void scan_tile(global RESULT *out, global const ELEMENT *in, uint length, accumulator before,
                            bool inclusive, bool is_large)
{
    const bool bypasses_cache = is_large && STARTS_RUN(out) && (global const void *)out != (global const void *)in;
    const uint in_runs = length - length % RUN;
    accumulator carried = identity();
    for (uint at = 0; at < in_runs; at += STRETCH) {
        const uint stretch = min((uint)STRETCH, in_runs - at);
        const accumulator start = combine(before, carried);
        /* Two loops: within one, the compiler would merge both kinds of store into the ordinary kind. */
        carried = combine(carried, bypasses_cache ? scan_stretch(out + at, in + at, stretch, start, inclusive, true)
                                                  : scan_stretch(out + at, in + at, stretch, start, inclusive, false));
    }
    finish_stores();
    for (uint at = in_runs; at < length; at++) {
        const accumulator through = combine(carried, admit(FROM_ELEMENT(, in[at])));
        out[at] = TO_RESULT(, combine(before, inclusive ? through : carried));
        carried = through;
    }
}

kernel BLOCK void scan(global uchar *links, uint totals_only, global RESULT *out, global const ELEMENT *in,
                       ulong count, uint inclusive, uint shares_tree, uint start, ACCUMULATOR initial,
                       global const RESULT *initial_from)
{
    const uint tile = take_ticket(&links);
    const ulong first = (ulong)tile * TILE;
    const bool needs_total = (CHAIN != CHAIN_NONE || totals_only) && first + TILE < count;
    const accumulator total = needs_total ? total_of_tile(in + first) : identity();
    if (CHAIN == CHAIN_NONE && totals_only) {
        leave_total(links, tile, total);
        return;
    }
    const accumulator before = after_initial(total_before(links, tile, total), start, initial, initial_from);
    scan_tile(out + first, in + first, min(count - first, (ulong)TILE), before, inclusive,
              count * sizeof *out > CACHE_BYTES / 2);
}
