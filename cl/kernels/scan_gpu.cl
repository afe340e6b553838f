/* A scan of ELEMENT into ACCUMULATOR on a GPU. A tile stays in registers from its load to its store. */
#include <ferry/kernels/chain.h>
#include <ferry/kernels/initial.h>
#include <ferry/kernels/scan_storage.h>

typedef RUN_OF(ACCUMULATOR) accumulator_run;

FERRY_INLINE void load_tile(accumulator_run *runs, global const ELEMENT *in, uint length)
{
    if (length == TILE && STARTS_RUN(in)) {
        UNROLLED
        for (uint v = 0; v < VECTORS; v++) {
            const RUN_OF(ELEMENT) loaded = {LOAD_RUN(ELEMENT, in + run_place(v))};
            UNROLLED
            for (uint k = 0; k < RUN; k++)
                runs[v].at[k] = admit(FROM_ELEMENT(, loaded.at[k]));
        }
        return;
    }
    global const ELEMENT *mine = in + run_place(0);
    const int left = (int)length - (int)run_place(0);
    UNROLLED
    for (uint v = 0; v < VECTORS; v++) {
        UNROLLED
        for (uint k = 0; k < RUN; k++) {
            const int at = v * RUN_STRIDE + k;
            runs[v].at[k] = at < left ? admit(FROM_ELEMENT(, mine[at])) : identity();
        }
    }
}

FERRY_INLINE void store_tile(global RESULT *out, const accumulator_run *runs, uint length)
{
    global RESULT *mine = out + run_place(0);
    if (length == TILE && STARTS_RUN(out)) {
        UNROLLED
        for (uint v = 0; v < VECTORS; v++)
            STORE_RUN(RESULT, mine + v * RUN_STRIDE, TO_RESULT(RUN, runs[v].whole));
        return;
    }
    const int left = (int)length - (int)run_place(0);
    UNROLLED
    for (uint v = 0; v < VECTORS; v++) {
        UNROLLED
        for (uint k = 0; k < RUN; k++) {
            const int at = v * RUN_STRIDE + k;
            if (at < left)
                mine[at] = TO_RESULT(, runs[v].at[k]);
        }
    }
}

/* Scans the tile as if nothing came before it, and returns its total. */
FERRY_INLINE accumulator scan_tile(const scan_space *space, accumulator_run *runs, bool inclusive)
{
    accumulator totals[VECTORS];
    UNROLLED
    for (uint v = 0; v < VECTORS; v++) {
        totals[v] = runs[v].at[0];
        UNROLLED
        for (uint k = 1; k < RUN; k++)
            totals[v] = combine(totals[v], runs[v].at[k]);
    }
    const accumulator total = scan_runs(space, totals);
    UNROLLED
    for (uint v = 0; v < VECTORS; v++) {
        UNROLLED
        for (uint k = 0; k < RUN; k++) {
            const accumulator through = combine(totals[v], runs[v].at[k]);
            runs[v].at[k] = inclusive ? through : totals[v];
            totals[v] = through;
        }
    }
    return total;
}

FERRY_INLINE uint length_of(uint tile, ulong count)
{
    return min(count - (ulong)tile * TILE, (ulong)TILE);
}

kernel BLOCK void scan(global uchar *links, uint totals_only, global RESULT *out, global const ELEMENT *in,
                       ulong count, uint inclusive, uint shares_tree, uint start, ACCUMULATOR initial,
                       global const RESULT *initial_from)
{
    SCAN_BEGIN(space);
    CHAIN_BEGIN_SHARED(way, links, shares_tree);
    accumulator_run runs[VECTORS];
    accumulator total;
    do {
        load_tile(runs, in + (ulong)way.tile * TILE, length_of(way.tile, count));
        total = scan_tile(&space, runs, inclusive);
    } while (!chain_is_done(space.warp, &way, total));
    /* pocl 7 miscompiles a return in front of the loop's last barrier. The threads have read what is replaced here. */
    if (CHAIN == CHAIN_NONE)
        barrier(CLK_GLOBAL_MEM_FENCE);
    if (CHAIN == CHAIN_NONE && totals_only) {
        leave_total(links, way.own, total);
        return;
    }
    if (CHAIN == CHAIN_HELPS && totals_only)
        return;

    const accumulator before = after_initial(way.before, start, initial, initial_from);
    UNROLLED
    for (uint v = 0; v < VECTORS; v++) {
        UNROLLED
        for (uint k = 0; k < RUN; k++)
            runs[v].at[k] = combine(before, runs[v].at[k]);
    }
    store_tile(out + (ulong)way.own * TILE, runs, length_of(way.own, count));
}
