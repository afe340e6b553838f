/* Radix sort for any GPU, in plain OpenCL 1.2. Each block owns one run of the array. A pass takes two launches: the
 * blocks count their digits, then each adds up the counts before its own and moves its run, tile by tile. */
#include <ferry/kernels/sort_tile.h>

/* The ledger starts as zeros, and the host mirrors its layout:
 *     ulong varying
 *     ulong sums[sizeof(KEY)][groups][DIGITS]   of GROUP_BLOCKS blocks each, which keeps the adding up short
 *     uint counts[blocks][DIGITS] */
#define GROUP_BLOCKS 32

FERRY_INLINE uint group_count(void)
{
    return ((uint)get_num_groups(0) + GROUP_BLOCKS - 1) / GROUP_BLOCKS;
}

/* Each points into the column of this thread's digit. */
FERRY_INLINE global ulong *group_sums(global ulong *ledger, uint pass)
{
    return ledger + 1 + pass * group_count() * DIGITS + thread_index();
}

FERRY_INLINE global uint *block_counts(global ulong *ledger)
{
    return (global uint *)(ledger + 1 + sizeof(KEY) * group_count() * DIGITS) + thread_index();
}

/* Copies of each counter, so that equal digits rarely meet. */
#define COUNT_COLUMNS 16
#define COUNT_ITEMS 16

FERRY_INLINE KEY count_key(local uint *counts, KEY bits, uint pass)
{
    atomic_inc(&counts[digit_at(bits, pass) * COUNT_COLUMNS + thread_index() % COUNT_COLUMNS]);
    return bits;
}

TILE_KERNEL void sort_count(SORT_PARAMETERS, global ulong *ledger, uint pass, POSITION run)
{
    local uint counts[DIGITS * COUNT_COLUMNS];
    /* The first pass finds out what varies. */
    const route way = route_of(pass == 0 ? ALL_BITS : (KEY)ledger[0], pass, HOME, SPARE);
    if (!way.sorts)
        return;
    for (uint column = 0; column < COUNT_COLUMNS; column++)
        counts[column * THREADS + thread_index()] = 0;
    block_sync();

    const POSITION start = (POSITION)get_group_id(0) * run;
    global const KEY *own = way.from.keys + start;
    const uint size = (uint)min(run, n - start);
    const KEY reference = ordered(way.from.keys[0], flip);
    KEY varying = 0;
    uint done = 0;
    for (; done + THREADS * COUNT_ITEMS <= size; done += THREADS * COUNT_ITEMS) {
        KEY loaded[COUNT_ITEMS];
        UNROLL
        for (uint i = 0; i < COUNT_ITEMS; i++)
            loaded[i] = (own + done + thread_index())[i * THREADS];
        UNROLL
        for (uint i = 0; i < COUNT_ITEMS; i++)
            varying |= count_key(counts, ordered(loaded[i], flip), pass) ^ reference;
    }
    for (uint i = done + thread_index(); i < size; i += THREADS)
        varying |= count_key(counts, ordered(own[i], flip), pass) ^ reference;
    block_sync();

    uint count = 0;
    for (uint column = 0; column < COUNT_COLUMNS; column++)
        count += counts[thread_index() * COUNT_COLUMNS + (column + thread_index() / 2) % COUNT_COLUMNS];
    block_counts(ledger)[get_group_id(0) * DIGITS] = count;
    add_to_wide_counter(&group_sums(ledger, pass)[get_group_id(0) / GROUP_BLOCKS * DIGITS], count);
    varying = block_varying(counts, varying);
    if (pass == 0 && thread_index() == 0)
        note_varying(ledger, varying);
}

/* Where this block's first key with this thread's digit belongs. */
FERRY_INLINE POSITION first_target(local tile *shared, global ulong *ledger, uint pass)
{
    const uint own_group = (uint)get_group_id(0) / GROUP_BLOCKS;
    POSITION total = 0;
    POSITION before = 0;
    for (uint group = 0; group < group_count(); group++) {
        const POSITION sum = (POSITION)group_sums(ledger, pass)[group * DIGITS];
        total += sum;
        before += group < own_group ? sum : 0;
    }
    for (uint block = own_group * GROUP_BLOCKS; block < get_group_id(0); block++)
        before += block_counts(ledger)[block * DIGITS];
    return positions_before(shared->offsets, shared->sums, total) + before;
}

TILE_KERNEL void sort_pass(SORT_PARAMETERS, global ulong *ledger, uint pass, POSITION run)
{
    local tile shared;
    const POSITION begin = (POSITION)get_group_id(0) * run;
    const POSITION end = begin + min(run, n - begin);
    const route way = route_of((KEY)ledger[0], pass, HOME, SPARE);
    if (way.copies)
        copy_tiles(way, begin, end, TILE);
    if (!way.sorts)
        return;

    tile_begin(&shared);
    POSITION target = first_target(&shared, ledger, pass);
    held mine;
    tile_load(&mine, way.from, begin, tile_size(begin, end), ITEMS, flip);
    for (POSITION start = begin; start < end; start += TILE) {
        const uint count = tile_count(&shared, &mine, ITEMS, flip, pass);
        shared.offsets[thread_index()] = target - tile_scan(0, &shared, count);
        target += count;
        tile_place(0, &shared, &mine, ITEMS, flip, pass);
        block_sync();

        /* The next tile is on its way in while this one goes out. */
        tile_load(&mine, way.from, start + TILE, tile_size(start + TILE, end), ITEMS, flip);
        tile_clear(&shared);
        tile_store(&shared, way.to, tile_size(start, end), flip, pass);
        block_sync();
    }
}
