/* Reductions and scans by key on a GPU. A reduction packs its tile's results in local memory, so that they leave in
 * dense stores. Here a "run" is of equal keys, and a thread's RUN neighbours are a vector.
 *
 * A block waits for the chain about as long as it works on a tile. So a reduction's takes TILES of them for one wait.
 * Those whose results no longer fit in local memory it reads again afterwards. */
#include <ferry/kernels/by_key.h>

typedef RUN_OF(KEY) key_vector;
typedef RUN_OF(VALUE) value_vector;

#if VECTORS * RUN > 32
typedef ulong head_bits;
#else
typedef uint head_bits;
#endif

/* A thread's elements. Those past the end are no heads, and have no value. */
typedef struct {
    key_vector keys[VECTORS];
    value_vector values[VECTORS];
    head_bits heads;
} elements;

FERRY_INLINE bool is_head(const elements *mine, uint v, uint k)
{
    return mine->heads >> (v * RUN + k) & 1;
}

FERRY_INLINE void load_whole_tile(elements *mine, global const KEY *keys, const inputs *from, ulong first)
{
    const ulong start = first + run_place(0);
    KEY before[VECTORS];
    UNROLLED
    for (uint v = 0; v < VECTORS; v++) {
        mine->keys[v].whole = LOAD_RUN(KEY, keys + start + v * RUN_STRIDE);
        before[v] = keys[v > 0 ? start + v * RUN_STRIDE - 1 : sub_sat(start, 1UL)];
        run_at(from, start + v * RUN_STRIDE, mine->values[v].at);
    }
    mine->heads = start == 0;
    UNROLLED
    for (uint v = 0; v < VECTORS; v++) {
        UNROLLED
        for (uint k = 0; k < RUN; k++) {
            mine->values[v].at[k] = admit(mine->values[v].at[k]);
            mine->heads |= (head_bits)differ(k > 0 ? mine->keys[v].at[k - 1] : before[v], mine->keys[v].at[k])
                           << (v * RUN + k);
        }
    }
}

/* What is past the end repeats the last element, so that no load waits behind a branch. */
FERRY_INLINE void load_any_tile(elements *mine, global const KEY *keys, const inputs *from, ulong first, uint length)
{
    mine->heads = first + run_place(0) == 0;
    UNROLLED
    for (uint v = 0; v < VECTORS; v++) {
        KEY before = keys[sub_sat(first + min(run_place(v), length), 1UL)];
        UNROLLED
        for (uint k = 0; k < RUN; k++) {
            const uint at = run_place(v) + k;
            const ulong i = first + min(at, length - 1);
            const value found = admit(value_at(from, i));
            mine->values[v].at[k] = at < length ? found : no_value();
            mine->keys[v].at[k] = keys[i];
            mine->heads |= (head_bits)differ(before, mine->keys[v].at[k]) << (v * RUN + k);
            before = mine->keys[v].at[k];
        }
    }
}

FERRY_INLINE accumulator pair_of_vector(const elements *mine, uint v)
{
    value latest = mine->values[v].at[0];
    UNROLLED
    for (uint k = 1; k < RUN; k++)
        latest = is_head(mine, v, k) ? mine->values[v].at[k] : combine_values(latest, mine->values[v].at[k]);
    return pair_of(popcount((uint)(mine->heads >> v * RUN) & ((1U << RUN) - 1)), latest);
}

/* Each head leaves its key, and the total of the run before it. */
FERRY_INLINE void pack(local KEY *packed_keys, local value *packed_values, const elements *mine,
                       const accumulator *pairs, accumulator before)
{
    UNROLLED
    for (uint v = 0; v < VECTORS; v++) {
        const accumulator start = TILES > 1 ? combine(before, pairs[v]) : pairs[v];
        uint rank = heads_of(start);
        value latest = latest_of(start);
        UNROLLED
        for (uint k = 0; k < RUN; k++) {
            if (is_head(mine, v, k)) {
                if (WITH_KEYS)
                    packed_keys[rank] = mine->keys[v].at[k];
                if (WITH_VALUES)
                    packed_values[rank] = latest;
                rank++;
            }
            latest = is_head(mine, v, k) ? mine->values[v].at[k] : combine_values(latest, mine->values[v].at[k]);
        }
    }
}

FERRY_INLINE void store_runs(global value *out, global KEY *out_keys, FERRY_SHARED_ const KEY *packed_keys,
                             FERRY_SHARED_ const value *packed_values, uint heads, accumulator before, ulong capacity)
{
#pragma unroll 4
    for (uint rank = get_local_id(0); rank < heads; rank += THREADS) {
        const ulong run = (ulong)heads_of(before) + rank;
        if (WITH_KEYS && run < capacity)
            out_keys[run] = packed_keys[rank];
        if (WITH_VALUES && run - 1 < capacity)
            out[run - 1] = rank > 0 ? packed_values[rank] : combine_values(latest_of(before), packed_values[0]);
    }
}

FERRY_INLINE void store_scan(global value *out, const elements *mine, const accumulator *pairs, accumulator before,
                             uint length, bool inclusive)
{
    const bool is_whole = length == TILE && STARTS_RUN(out);
    UNROLLED
    for (uint v = 0; v < VECTORS; v++) {
        value latest = latest_of(combine(before, pairs[v]));
        value_vector results;
        UNROLLED
        for (uint k = 0; k < RUN; k++) {
            const value earlier = is_head(mine, v, k) ? no_value() : latest;
            latest = is_head(mine, v, k) ? mine->values[v].at[k] : combine_values(latest, mine->values[v].at[k]);
            results.at[k] = inclusive ? latest : earlier;
        }
        if (is_whole) {
            STORE_RUN(VALUE, out + run_place(v), results.whole);
            continue;
        }
        UNROLLED
        for (uint k = 0; k < RUN; k++) {
            if (run_place(v) + k < length)
                out[run_place(v) + k] = results.at[k];
        }
    }
}

FERRY_INLINE uint length_of(ulong first, ulong count)
{
    return min(count - first, (ulong)TILE);
}

/* Loads the tile that starts at `first`, leaves the pair that comes before each vector in it, and returns its own. */
FERRY_INLINE accumulator scan_tile(const scan_space *space, elements *mine, accumulator *pairs, global const KEY *keys,
                                   const inputs *from, ulong first, ulong count)
{
    if (length_of(first, count) == TILE && STARTS_RUN(keys) && inputs_start_runs(from))
        load_whole_tile(mine, keys, from, first);
    else
        load_any_tile(mine, keys, from, first, length_of(first, count));
    UNROLLED
    for (uint v = 0; v < VECTORS; v++)
        pairs[v] = pair_of_vector(mine, v);
    return scan_runs(space, pairs);
}

kernel BLOCK void by_key(global uchar *links, uint totals_only, global value *out, global KEY *out_keys,
                         global ulong *runs, global const KEY *keys, ulong count, ulong capacity, uint inclusive,
                         INPUT_PARAMETERS)
{
    local KEY packed_keys[WITH_KEYS ? TILE : 1];
    local value packed_values[WITH_VALUES && !SCANS ? TILE : 1];
    SCAN_BEGIN(space);
    const inputs from = INPUTS_FROM_PARAMETERS;
    CHAIN_BEGIN(way, links);
    elements mine;
    accumulator pairs[VECTORS], total, packed;
    ulong first;
    uint length, packed_length; /* of the block's share, and of the tiles at its start whose heads are packed */
    do {
        first = (ulong)way.tile * (TILES * TILE);
        length = min(count - first, (ulong)(TILES * TILE));
        total = packed = identity();
        packed_length = 0;
        FERRY_KEEP_ROLLED_
        for (uint at = 0; at < (TILES > 1 ? length : 1); at += TILE) {
            const accumulator through = combine(total, scan_tile(&space, &mine, pairs, keys, &from, first + at, count));
            if (!SCANS && (TILES == 1 || heads_of(through) <= TILE)) {
                pack(packed_keys, packed_values, &mine, pairs, total);
                packed = through;
                packed_length = at + TILE;
            }
            total = through;
        }
    } while (!chain_is_done(space.warp, &way, total));

    /* Leaving before the last barrier makes pocl 3.1 compile an endless loop. After it, all threads have read the total
     * that is replaced here. */
    if (CHAIN == CHAIN_NONE)
        barrier(CLK_GLOBAL_MEM_FENCE);
    if (CHAIN == CHAIN_NONE && totals_only) {
        leave_total(links, way.own, total);
        return;
    }
    if (SCANS) {
        store_scan(out + first, &mine, pairs, way.before, length, inclusive);
        return;
    }
    if (first + length == count && get_local_id(0) == 0)
        end_last_run(out, runs, capacity, combine(way.before, total));
    store_runs(out, out_keys, packed_keys, packed_values, heads_of(packed), way.before, capacity);
#if TILES > 1
    accumulator before = combine(way.before, packed);
    FERRY_KEEP_ROLLED_
    for (uint at = packed_length; at < length; at += TILE) {
        const accumulator own = scan_tile(&space, &mine, pairs, keys, &from, first + at, count);
        pack(packed_keys, packed_values, &mine, pairs, identity());
        barrier(CLK_LOCAL_MEM_FENCE);
        store_runs(out, out_keys, packed_keys, packed_values, heads_of(own), before, capacity);
        before = combine(before, own);
    }
#endif
}

#if CHAIN == CHAIN_NONE
kernel BLOCK void scan_pairs(global accumulator *pairs, ulong count)
{
    FERRY_BLOCK_BEGIN(block);
    accumulator carried = identity();
    for (ulong first = 0; first < count; first += THREADS) {
        const ulong i = first + get_local_id(0);
        accumulator total;
        const accumulator before = ferry_block_exclusive_total(block, i < count ? pairs[i] : identity(), &total);
        if (i < count)
            pairs[i] = combine(carried, before);
        carried = combine(carried, total);
    }
}
#endif
