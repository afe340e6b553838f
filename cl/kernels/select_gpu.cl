/* A stable selection on a GPU: a scan of the predicate. A tile's chosen elements are packed in local memory, so that
 * they leave in dense stores. ELEMENT is defined if input 0 is to be copied. */
#include <ferry/kernels/chain.h>
#include <ferry/kernels/inputs.h>

#ifdef ELEMENT
#define WITH_ELEMENTS 1
#else
#define WITH_ELEMENTS 0
#define ELEMENT uchar
#endif

typedef RUN_OF(ELEMENT) element_run;

/* A bit for each of a thread's elements. */
#if VECTORS * RUN > 32
typedef ulong choices;
#else
typedef uint choices;
#endif

FERRY_INLINE choices choose(element_run *runs, const inputs *from, ulong first, ulong count)
{
    const ulong mine = first + run_place(0);
    choices chosen = 0;
    if (first + TILE <= count && inputs_start_runs(from)) {
        UNROLLED
        for (uint v = 0; v < VECTORS; v++) {
#if WITH_ELEMENTS
            runs[v].whole = LOAD_RUN(ELEMENT, from->in0 + mine + v * RUN_STRIDE);
#endif
            VALUE holds[RUN];
            run_at(from, mine + v * RUN_STRIDE, holds);
            UNROLLED
            for (uint k = 0; k < RUN; k++)
                chosen |= (choices)holds[k] << (v * RUN + k);
        }
        return chosen;
    }
    /* What is past the end repeats the last element, so that no load waits behind a branch. */
    UNROLLED
    for (uint v = 0; v < VECTORS; v++) {
        UNROLLED
        for (uint k = 0; k < RUN; k++) {
            const uint at = run_place(v) + k;
            const uint last = (uint)min(count - first, (ulong)TILE) - 1;
#if WITH_ELEMENTS
            runs[v].at[k] = from->in0[first + min(at, last)];
#endif
            chosen |= (choices)(value_at(from, first + min(at, last)) & (at <= last)) << (v * RUN + k);
        }
    }
    return chosen;
}

FERRY_INLINE void pack(local ELEMENT *packed, const element_run *runs, choices chosen, const accumulator *ranks)
{
    UNROLLED
    for (uint v = 0; v < VECTORS; v++) {
        uint rank = ranks[v];
        UNROLLED
        for (uint k = 0; k < RUN; k++) {
            if (chosen >> (v * RUN + k) & 1)
                packed[rank++] = runs[v].at[k];
        }
    }
}

kernel BLOCK void select_chosen(global uchar *links, uint totals_only, global uchar *out, global ulong *indices,
                                global ulong *selected, ulong count, ulong capacity, INPUT_PARAMETERS)
{
    local ELEMENT packed[WITH_ELEMENTS ? TILE : 1];
    SCAN_BEGIN(space);
    const inputs from = INPUTS_FROM_PARAMETERS;
    CHAIN_BEGIN(way, links);
    choices chosen;
    accumulator ranks[VECTORS];
    uint total;
    do {
        element_run runs[VECTORS];
        chosen = choose(runs, &from, (ulong)way.tile * TILE, count);
        UNROLLED
        for (uint v = 0; v < VECTORS; v++)
            ranks[v] = popcount((uint)(chosen >> v * RUN) & ((1U << RUN) - 1));
        total = scan_runs(&space, ranks);
        if (WITH_ELEMENTS)
            pack(packed, runs, chosen, ranks);
    } while (!chain_is_done(space.warp, &way, total));
    /* pocl 7 miscompiles a return in front of the loop's last barrier. The threads have read what is replaced here. */
    if (CHAIN == CHAIN_NONE)
        barrier(CLK_GLOBAL_MEM_FENCE);
    if (CHAIN == CHAIN_NONE && totals_only) {
        leave_total(links, way.own, total);
        return;
    }
    const ulong first = (ulong)way.own * TILE, before = way.before;
    const uint kept = min((ulong)total, sub_sat(capacity, before));

#if WITH_ELEMENTS
    global ELEMENT *to = (global ELEMENT *)out + before;
    for (uint rank = get_local_id(0); rank < kept; rank += THREADS)
        to[rank] = packed[rank];
#endif
#if WITH_INDICES
    UNROLLED
    for (uint v = 0; v < VECTORS; v++) {
        uint rank = ranks[v];
        UNROLLED
        for (uint k = 0; k < RUN; k++) {
            if (chosen >> (v * RUN + k) & 1 && rank < kept)
                indices[before + rank++] = first + run_place(v) + k;
        }
    }
#endif
    if (selected && first + TILE >= count && get_local_id(0) == 0)
        *selected = before + total;
}
