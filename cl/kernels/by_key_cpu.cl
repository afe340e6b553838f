/* Reductions and scans by key on a CPU. A thread reads its tile's keys twice: from memory to count the heads, then
 * from its cache. */
#include <ferry/kernels/by_key.h>

FERRY_INLINE bool is_head(global const KEY *keys, ulong i)
{
    return i == 0 || differ(keys[i - 1], keys[i]);
}

FERRY_INLINE accumulator pair_of_tile(global const KEY *keys, const inputs *from, ulong first, ulong end)
{
    uint heads = is_head(keys, first);
    /* pocl 5 vectorises a loop only when told to. */
#pragma clang loop vectorize(enable) vectorize_width(RUN)
    for (ulong i = first + 1; i < end; i++)
        heads += differ(keys[i - 1], keys[i]);
    ulong i = heads > 0 ? end - 1 : first;
    while (heads > 0 && !is_head(keys, i))
        i--;
    value latest = no_value();
    for (; i < end && WITH_VALUES; i++)
        latest = combine_values(latest, admit(value_at(from, i)));
    return pair_of(heads, latest);
}

kernel BLOCK void by_key(global uchar *links, uint totals_only, global value *out, global KEY *out_keys,
                         global ulong *runs, global const KEY *keys, ulong count, ulong capacity, uint inclusive,
                         INPUT_PARAMETERS)
{
    const uint tile = take_ticket(&links);
    const inputs from = INPUTS_FROM_PARAMETERS;
    const ulong first = (ulong)tile * TILE, end = min(first + TILE, count);
    const bool needs_total = (CHAIN != CHAIN_NONE || totals_only) && end < count;
    const accumulator total = needs_total ? pair_of_tile(keys, &from, first, end) : identity();
    if (CHAIN == CHAIN_NONE && totals_only) {
        leave_total(links, tile, total);
        return;
    }
    const accumulator before = total_before(links, tile, total);
    ulong run = heads_of(before);
    value latest = latest_of(before);
    for (ulong i = first; i < end; i++) {
        if (is_head(keys, i)) {
            if (WITH_KEYS && run < capacity)
                out_keys[run] = keys[i];
            if (WITH_VALUES && !SCANS && run - 1 < capacity)
                out[run - 1] = latest;
            run++;
            latest = no_value();
        }
        const value earlier = latest;
        latest = combine_values(latest, admit(value_at(&from, i)));
        if (SCANS)
            out[i] = inclusive ? latest : earlier;
    }
    if (!SCANS && end == count)
        end_last_run(out, runs, capacity, pair_of(run, latest));
}

#if CHAIN == CHAIN_NONE
kernel BLOCK void scan_pairs(global accumulator *pairs, ulong count)
{
    accumulator carried = identity();
    for (ulong i = 0; i < count; i++) {
        const accumulator next = pairs[i];
        pairs[i] = carried;
        carried = combine(carried, next);
    }
}
#endif
