/* How one block of a GPU sorts a tile by one digit, in local memory. Both GPU families use it.
 *
 * The block has one thread for each digit, and each thread holds up to ITEMS keys. The threads form rows: a warp, or 16
 * threads without warps. A row takes a contiguous part of the tile, in rounds of one key for each thread.
 *
 *     tile_count    each row counts its digits
 *     tile_scan     the counts become the place of each row's first key with each digit
 *     tile_place    each key goes to that place plus the number of the row's earlier keys with its digit */
#define FERRY_FIXED_BLOCK_ 256
#define FERRY_NO_OPERATORS_

#include <ferry/block.h>
#include <ferry/kernels/alignment.h>
#include <ferry/kernels/sort_keys.h>

#define THREADS DIGITS
#define TILE (THREADS * ITEMS)
#ifdef FAMILY_FAST
#define ROW_THREADS FERRY_WARP_SIZE
#else
#define ROW_THREADS PORTABLE_ROW_THREADS
#endif
#define ROWS (THREADS / ROW_THREADS)

/* See the host's limit_registers. */
#ifdef LIMITS_REGISTERS
#define TILE_KERNEL kernel
#else
#define TILE_KERNEL kernel FERRY_WARP_KERNEL __attribute__((reqd_work_group_size(THREADS, 1, 1)))
#endif

/* A GPU keeps an array in registers only if its loops are unrolled. A CPU's compiler would take minutes over that. */
#define KEEP_ROLLED _Pragma("nounroll")
#if UNROLLED
#define UNROLL _Pragma("unroll")
#define FOR_EACH_ITEM(i, items) UNROLL for (uint i = 0; i < ITEMS; i++) if (i < (items))
#else
#define UNROLL KEEP_ROLLED
#define FOR_EACH_ITEM(i, items) UNROLL for (uint i = 0; i < (items); i++)
#endif

typedef struct {
    POSITION offsets[DIGITS]; /* from a key's place in the tile to its place in the output */
    uint counts[ROWS][DIGITS];
    KEY keys[TILE];
    VALUE values[HAS_VALUES ? TILE : 1];
    uint zero;
} tile;

#define KEY_AND_VALUE_BYTES (sizeof(KEY) + HAS_VALUES * sizeof(VALUE))
_Static_assert(sizeof(tile) + 16 <= TILE_FIXED_BYTES(ROWS, sizeof(POSITION)) + TILE * KEY_AND_VALUE_BYTES,
               "the host leaves room for a tile and a few words");

FERRY_DEFINE_BOTH_(_sum, uint, FERRY_ADD_, 0, COUNT_)

#ifdef FAMILY_FAST
#define ROWS_BEGIN(warp) FERRY_WARP_BEGIN(warp, THREADS)
#else
#define ROWS_BEGIN(warp) const ferry_warp warp = 0
#endif

typedef struct {
    KEY keys[ITEMS];
    VALUE values[HAS_VALUES ? ITEMS : 1];
} held;

FERRY_INLINE uint thread_index(void)
{
    return (uint)get_local_id(0);
}

FERRY_INLINE void block_sync(void)
{
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* The same number, but the compiler cannot tell. Otherwise it keeps all that follows from it, for every item, in
 * registers from one step or tile to the next, and half as many blocks fit. */
FERRY_INLINE uint afresh(local const tile *shared, uint number)
{
    return number + *(volatile local const uint *)&shared->zero;
}

/* Where in the tile this thread's first key is. The others follow every ROW_THREADS. */
FERRY_INLINE uint first_item(uint items)
{
    return thread_index() / ROW_THREADS * ROW_THREADS * items + thread_index() % ROW_THREADS;
}

FERRY_INLINE local uint *row_counts(local tile *shared)
{
    return shared->counts[thread_index() / ROW_THREADS];
}

FERRY_INLINE void tile_clear(local tile *shared)
{
    for (uint row = 0; row < ROWS; row++)
        shared->counts[row][thread_index()] = 0;
}

/* A barrier must follow. */
FERRY_INLINE void tile_begin(local tile *shared)
{
    if (thread_index() == 0)
        shared->zero = 0;
    tile_clear(shared);
}

/* Takes `size` elements from `start` on. The rest of the tile is filled with keys that stay at its end. */
FERRY_INLINE void tile_load(held *mine, arrays from, POSITION start, uint size, uint items, KEY flip)
{
    const uint first = first_item(items);
    global const KEY *keys = from.keys + start + first;
    global const VALUE *values = from.values + start + first;
    if (size == TILE) {
        FOR_EACH_ITEM (i, ITEMS)
            mine->keys[i] = keys[i * ROW_THREADS];
        FOR_EACH_ITEM (i, HAS_VALUES ? ITEMS : 0)
            mine->values[i] = values[i * ROW_THREADS];
    } else {
        const int left = (int)size - (int)first;
        FOR_EACH_ITEM (i, items)
            mine->keys[i] = (int)(i * ROW_THREADS) < left ? keys[i * ROW_THREADS] : last_key(flip);
        FOR_EACH_ITEM (i, HAS_VALUES ? items : 0)
            mine->values[i] = (int)(i * ROW_THREADS) < left ? values[i * ROW_THREADS] : 0;
    }
}

/* Returns how many of the tile's keys have this thread's digit. */
FERRY_INLINE uint tile_count(local tile *shared, const held *mine, uint items, KEY flip, uint pass)
{
    local uint *counts = row_counts(shared);
    FOR_EACH_ITEM (i, items)
        atomic_inc(&counts[digit_of(mine->keys[i], flip, pass)]);
    block_sync();
    const uint digit = afresh(shared, thread_index());
    uint count = 0;
    for (uint row = 0; row < ROWS; row++)
        count += shared->counts[row][digit];
    return count;
}

/* Returns the place in the tile of the first key with this thread's digit. */
FERRY_INLINE uint tile_scan(ferry_block block, local tile *shared, uint count)
{
    const uint first = ferry_block_exclusive_sum(block, count);
    const uint digit = afresh(shared, thread_index());
    uint place = first;
    for (uint row = 0; row < ROWS; row++) {
        const uint in_row = shared->counts[row][digit];
        shared->counts[row][digit] = place;
        place += in_row;
    }
    block_sync();
    return first;
}

/* Advances the row's counter for `digit` by one round, and returns this thread's place. */
FERRY_INLINE uint take_place(ferry_warp warp, local uint *counts, uint digit)
{
    local uint *counter = &counts[digit];
#ifdef FAMILY_FAST
    const ferry_warp_mask peers = ferry_warp_match(warp, digit, 8);
    const uint place = *counter + (uint)popcount(peers & ferry_warp_lanes_below());
    ferry_warp_sync();
    if (peers >> ferry_warp_lane() == 1)
        *counter = place + 1;
    ferry_warp_sync();
    return place;
#else
    /* Each thread also adds a bit of its own to the upper half, so what the round added there names its peers. */
    const uint own_bit = 0x10000U << thread_index() % ROW_THREADS;
    const uint before = *(FERRY_SHARED_ uint *)counter;
    block_sync();
    atomic_add(counter, own_bit + 1);
    block_sync();
    return (before & 0xFFFF) + popcount((*counter - before) & (own_bit - 0x10000));
#endif
}

FERRY_INLINE void tile_place(ferry_warp warp, local tile *shared, const held *mine, uint items, KEY flip, uint pass)
{
    flip ^= afresh(shared, 0);
    FOR_EACH_ITEM (i, items) {
        const uint place = take_place(warp, row_counts(shared), digit_of(mine->keys[i], flip, pass));
        shared->keys[place] = mine->keys[i];
        if (HAS_VALUES)
            shared->values[place] = mine->values[i];
    }
}

#define PLACE_BATCH 7

/* The same for a whole tile of keys, a little slower, in a fifth of the code. The keys move up after each batch, since
 * registers take no index that varies. */
FERRY_INLINE void tile_place_in_batches(ferry_warp warp, local tile *shared, const held *mine, KEY flip, uint pass)
{
    flip ^= afresh(shared, 0);
    held left = *mine;
    KEEP_ROLLED
    for (uint done = 0; done < ITEMS; done += PLACE_BATCH) {
        UNROLL
        for (uint i = 0; i < PLACE_BATCH && i < ITEMS; i++) {
            if (ITEMS % PLACE_BATCH == 0 || done + i < ITEMS)
                shared->keys[take_place(warp, row_counts(shared), digit_of(left.keys[i], flip, pass))] = left.keys[i];
        }
        UNROLL
        for (uint i = 0; i + PLACE_BATCH < ITEMS; i++)
            left.keys[i] = left.keys[i + PLACE_BATCH];
    }
}

/* Memory with error correction has to read a sector before it can write part of it. So a sector of SECTOR_KEYS is never
 * split between two stores: groups of 32 threads look at overlapping spans of the tile, and each writes the sectors
 * that begin in its first SPAN_STEP places. */
#define STORE_BATCH (FEW_REGISTERS ? 2 : 5)
#define SPAN_STEP (32 - (SECTOR_KEYS - 1))
#define STORE_STEP (THREADS / 32 * SPAN_STEP)
#define STORE_ROUNDS ((TILE + SECTOR_KEYS - 1 + STORE_STEP - 1) / STORE_STEP)

/* Bit t is set if this thread writes a key whose target is t modulo 32. */
FERRY_INLINE uint own_targets(arrays to)
{
    uint owned = 0;
    for (uint target = 0; target < SECTOR_KEYS; target++) {
        const uint in_sector =
            (target + BYTES_PAST(to.keys, SECTOR_KEYS * sizeof(KEY)) / (uint)sizeof(KEY)) % SECTOR_KEYS;
        owned |= (uint)(thread_index() % 32 - in_sector < SPAN_STEP) << target;
    }
    return owned * (UINT_MAX / ((1U << SECTOR_KEYS) - 1));
}

/* All the reads of STORE_BATCH rounds come before their writes, or each round would wait for the last. */
FERRY_INLINE void store_batch(local const tile *shared, arrays to, int first, int first_round, uint size, bool is_inner,
                              uint owned, KEY flip, uint pass)
{
    KEY keys[STORE_BATCH];
    VALUE values[STORE_BATCH];
    POSITION targets[STORE_BATCH];
    bool exists[STORE_BATCH];
    UNROLL
    for (int i = 0; i < STORE_BATCH; i++) {
        const int step = (first_round + i) * STORE_STEP;
        exists[i] = is_inner || (uint)(first + step) < size;
        keys[i] = exists[i] ? shared->keys[first + step] : 0;
        values[i] = HAS_VALUES && exists[i] ? shared->values[first + step] : 0;
        targets[i] = shared->offsets[digit_of(keys[i], flip, pass)] + first + step;
    }
    UNROLL
    for (int i = 0; i < STORE_BATCH; i++) {
        if (exists[i] && (SECTOR_KEYS == 1 || owned >> (uint)targets[i] % 32 & 1)) {
            to.keys[targets[i]] = keys[i];
            if (HAS_VALUES)
                to.values[targets[i]] = values[i];
        }
    }
}

/* Neighbouring threads write neighbouring keys, which is what the detour through local memory is for. */
FERRY_INLINE void tile_store(local const tile *shared, arrays to, uint size, KEY flip, uint pass)
{
    const int first = (int)afresh(shared, thread_index() / 32 * SPAN_STEP + thread_index() % 32) - (SECTOR_KEYS - 1);
    const uint owned = own_targets(to);
    /* Unrolled, this compiles much longer, and only pairs gain. */
    if (HAS_VALUES && size == TILE) {
        UNROLL
        for (int round = 0; round < STORE_ROUNDS; round += STORE_BATCH) {
            const bool is_inner = round > 0 && (round + STORE_BATCH) * STORE_STEP <= TILE;
            store_batch(shared, to, first, round, TILE, is_inner, owned, flip, pass);
        }
        return;
    }
    /* Only the first and last batches can reach outside the tile. */
    KEEP_ROLLED
    for (int round = 0; first + round * STORE_STEP < (int)size;) {
        store_batch(shared, to, first, round, size, false, owned, flip, pass);
        KEEP_ROLLED
        for (round += STORE_BATCH; !HAS_VALUES && (round + STORE_BATCH) * STORE_STEP <= (int)size; round += STORE_BATCH)
            store_batch(shared, to, first, round, size, true, owned, flip, pass);
    }
}

/* How many of the elements before `end` the tile at `start` has. */
FERRY_INLINE uint tile_size(POSITION start, POSITION end)
{
    return start < end ? (uint)min(end - start, (POSITION)TILE) : 0;
}

#define COPY_BATCH 4

/* The pass that only moves the data to the other arrays. */
FERRY_INLINE void copy_tiles(route way, POSITION start, POSITION end, POSITION step)
{
    for (; start < end; start += step) {
        const uint size = tile_size(start, end);
        KEEP_ROLLED
        for (uint first = thread_index(); first < size; first += COPY_BATCH * THREADS) {
            KEY keys[COPY_BATCH];
            VALUE values[COPY_BATCH];
            UNROLL
            for (uint i = 0; i < COPY_BATCH; i++) {
                const POSITION at = start + min(first + i * THREADS, size - 1);
                keys[i] = way.from.keys[at];
                values[i] = HAS_VALUES ? way.from.values[at] : 0;
            }
            UNROLL
            for (uint i = 0; i < COPY_BATCH; i++) {
                if (first + i * THREADS < size)
                    way.to.keys[start + first + i * THREADS] = keys[i];
                if (HAS_VALUES && first + i * THREADS < size)
                    way.to.values[start + first + i * THREADS] = values[i];
            }
        }
    }
}

/* The `varying` of the whole block, through two words of local memory. */
FERRY_INLINE KEY block_varying(local uint *words, ulong varying)
{
    block_sync();
    if (thread_index() < 2)
        words[thread_index()] = 0;
    block_sync();
    atomic_or(&words[0], (uint)varying);
    if (sizeof(KEY) == 8)
        atomic_or(&words[1], (uint)(varying >> 32));
    block_sync();
    return (KEY)upsample(words[1], words[0]);
}
