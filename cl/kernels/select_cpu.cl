/* A stable selection on a CPU. A thread evaluates the predicate for its tile in vectors, then copies from its cache
 * without a branch on the predicate. ELEMENT is defined if input 0 is to be copied. */
#include <ferry/kernels/chain.h>
#include <ferry/kernels/inputs.h>

FERRY_INLINE uint choose(uchar *chosen, const inputs *from, ulong first, uint length)
{
    uint total = 0;
    /* pocl 5 vectorises a loop only when told to. */
#pragma clang loop vectorize(enable) vectorize_width(RUN)
    for (ulong at = 0; at < length; at++) {
        chosen[at] = value_at(from, first + at);
        total += chosen[at];
    }
    return total;
}

/* Stores element i, which the next one overwrites unless it was chosen. */
FERRY_INLINE void offer(global uchar *out, global ulong *indices, ulong rank, const inputs *from, ulong i)
{
#ifdef ELEMENT
    ((global ELEMENT *)out)[rank] = from->in0[i];
#endif
#if WITH_INDICES
    indices[rank] = i;
#endif
}

#if defined(__AVX512F__) && defined(ELEMENT) && !WITH_INDICES
#define PACKS_RUNS

/* Stores a whole run, the chosen first, and returns their number. */
FERRY_INLINE uint pack_run(global int *out, global const int *in, const uchar *chosen)
{
    const ushort mask = __builtin_ia32_pmovmskb128(-as_char16(*(const uchar16 *)chosen));
    const int16 run = LOAD_RUN(int, in);
    STORE_RUN(int, out, __builtin_ia32_compresssi512_mask(run, run, mask));
    return __builtin_popcount(mask);
}
#endif

kernel BLOCK void select_chosen(global uchar *links, uint totals_only, global uchar *out, global ulong *indices,
                                global ulong *selected, ulong count, ulong capacity, INPUT_PARAMETERS)
{
    const uint tile = take_ticket(&links);
    const inputs from = INPUTS_FROM_PARAMETERS;
    const ulong first = (ulong)tile * TILE;
    uchar chosen[TILE] __attribute__((aligned(RUN)));
    const uint total = choose(chosen, &from, first, min(count - first, (ulong)TILE));
    if (CHAIN == CHAIN_NONE && totals_only) {
        leave_total(links, tile, total);
        return;
    }
    const ulong before = total_before(links, tile, total);
    const ulong end = min(before + total, capacity);

    ulong at = 0;
    ulong rank = before;
    while (rank + RUN <= end) {
#ifdef PACKS_RUNS
        if (sizeof(ELEMENT) == sizeof(int)) {
            rank += pack_run((global int *)out + rank, (global const int *)from.in0 + first + at, chosen + at);
            at += RUN;
            continue;
        }
#endif
        UNROLLED
        for (uint k = 0; k < RUN; k++) {
            offer(out, indices, rank, &from, first + at);
            rank += chosen[at++];
        }
    }
    while (rank < end) {
        offer(out, indices, rank, &from, first + at);
        rank += chosen[at++];
    }
    if (selected && first + TILE >= count)
        *selected = before + total;
}
