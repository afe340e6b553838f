/* Radix sort for any GPU, after Onesweep (Adinets and Merrill, arXiv 2206.01784). One launch counts every
 * digit. Each pass then reads and writes the data once: a tile learns its offsets from the tiles before it.
 * Blocks share nothing but atomic words that each carry their own tag, and none depends on another's progress. */
#include <ferry/kernels/sm_90a.h>
#include <ferry/kernels/sort_tile.h>

/* The sort's counters in global memory, which start as zeros. One status word for each digit of each tile of a portion
 * follows it. No parameter has this type, since learning its size would take a second compile. */
typedef struct {
    ulong totals[8][DIGITS];
    ulong digit_starts[2][DIGITS]; /* in the output, for a later portion: a launch reads one row and writes the other */
    ulong varying;
    uint tickets;
    uint unused[253];
} ledger;
_Static_assert(sizeof(ledger) == LEDGER_BYTES, "the host knows the ledger's size");

FERRY_DEFINE_BOTH_(_sum, ulong, FERRY_ADD_, 0, COUNT_)

#define COUNT_COLUMNS 32
#define COUNT_ITEMS (sizeof(KEY) == 8 ? 8 : 16)

/* Column c counts the digits of pass c % sizeof(KEY), and a warp's lanes always use different columns. So no two of
 * them use the same bank, whatever the keys. */
FERRY_INLINE void count_key(local uint *counts, KEY bits)
{
    for (uint turn = 0; turn < sizeof(KEY); turn++) {
        const uint column = thread_index() % COUNT_COLUMNS ^ turn;
        atomic_inc(&counts[digit_at(bits, column % (uint)sizeof(KEY)) * COUNT_COLUMNS + column]);
    }
}

TILE_KERNEL void sort_count(SORT_PARAMETERS, global ulong *book_words)
{
    global ledger *book = (global ledger *)book_words;
    local uint counts[DIGITS * COUNT_COLUMNS];
    KEEP_ROLLED
    for (uint column = 0; column < COUNT_COLUMNS; column++)
        counts[column * THREADS + thread_index()] = 0;
    block_sync();

    const KEY reference = ordered(keys[0], flip);
    KEY varying = 0;
    const POSITION batch = THREADS * COUNT_ITEMS;
    POSITION start = (POSITION)get_group_id(0) * batch;
    KEEP_ROLLED
    for (; start + batch <= n; start += (POSITION)get_num_groups(0) * batch) {
        KEY loaded[COUNT_ITEMS];
        UNROLL
        for (uint i = 0; i < COUNT_ITEMS; i++)
            loaded[i] = (keys + start + thread_index())[i * THREADS];
        UNROLL
        for (uint i = 0; i < COUNT_ITEMS; i++) {
            varying |= ordered(loaded[i], flip) ^ reference;
            count_key(counts, ordered(loaded[i], flip));
        }
    }
    KEEP_ROLLED
    for (POSITION i = start + thread_index(); i < n; i += THREADS) {
        varying |= ordered(keys[i], flip) ^ reference;
        count_key(counts, ordered(keys[i], flip));
    }
    block_sync();

    KEEP_ROLLED
    for (uint turn = 0; turn < sizeof(KEY); turn++) {
        uint count = 0;
        for (uint column = turn; column < COUNT_COLUMNS; column += sizeof(KEY))
            count += counts[thread_index() * COUNT_COLUMNS + (column ^ thread_index() % COUNT_COLUMNS)];
        add_to_wide_counter(&book->totals[(turn ^ thread_index()) % sizeof(KEY)][thread_index()], count);
    }
    varying = block_varying(counts, varying);
    if (thread_index() == 0)
        note_varying(&book->varying, varying);
}

/* A status word is a count of keys over a two-bit tag. A launch that sorts takes every word through two more tags, so
 * the words never need clearing. Their 30 bits, and the memory that they take, are why a pass goes in portions. */
enum {
    STATUS_STALE,
    STATUS_OWN,    /* the tile's own keys */
    STATUS_THROUGH /* those and all before it in the portion */
};

/* The tiles of one launch. */
typedef struct {
    global uint *status;
    uint first_tag;
    global uint *tickets;
    uint first_ticket;
    global ulong *next_digit_starts;
    global const KEY *keys;
    POSITION start, n;
    uint count;
    KEY flip;
    uint pass;
    uint patience;
} chain;

FERRY_INLINE POSITION start_of(const chain *tiles, uint index)
{
    return tiles->start + (POSITION)index * TILE;
}

FERRY_INLINE uint size_of(const chain *tiles, uint index)
{
    return index < tiles->count ? tile_size(start_of(tiles, index), tiles->n) : 0;
}

FERRY_INLINE void publish(const chain *tiles, uint index, uint state, uint count)
{
    ferry_store_relaxed(&tiles->status[index * DIGITS + thread_index()], count << 2 | (tiles->first_tag + state) % 4);
}

/* What a tile would have published. It is slow, but with it no block depends on another's progress. */
FERRY_INLINE uint count_for_stalled(const chain *tiles, uint index)
{
    const POSITION start = start_of(tiles, index);
    const uint size = size_of(tiles, index);
    uint count = 0;
    KEEP_ROLLED
    for (uint i = 0; i < size; i++)
        count += digit_of(tiles->keys[start + i], tiles->flip, tiles->pass) == thread_index();
    return count;
}

/* The keys with this thread's digit in the first `left` tiles. WINDOW words are read at once, since tiles start much
 * more often than one read takes. */
FERRY_INLINE uint look_back(const chain *tiles, uint left)
{
    uint sum = 0;
    uint polls = 0;
    while (left > 0) {
        if (polls++ == tiles->patience) {
            sum += count_for_stalled(tiles, --left);
            polls = 0;
            continue;
        }
        uint words[WINDOW];
        UNROLL
        for (uint i = 0; i < WINDOW; i++)
            words[i] = ferry_load_relaxed(&tiles->status[(left > i ? left - 1 - i : 0) * DIGITS + thread_index()]);
        bool goes_on = true;
        UNROLL
        for (uint i = 0; i < WINDOW; i++) {
            const uint state = (words[i] - tiles->first_tag) % 4;
            goes_on = goes_on && left > 0 && state != STATUS_STALE;
            if (goes_on) {
                sum += words[i] >> 2;
                left = state == STATUS_THROUGH ? 0 : left - 1;
                polls = 0;
            }
        }
    }
    return sum;
}

/* One atomic increment a key is much cheaper than finding peers, and it is stable if the hardware serves a row's
 * threads in order. Nothing promises that, so the result is checked: earlier passes have ordered the tile by its lower
 * digits, so it must now be in order up to this one. That check cannot cover values, or keys that are equal with
 * different bits. */
#define MAY_GUESS (!HAS_VALUES && GUESSES)

FERRY_INLINE void tile_place_by_guess(local tile *shared, const held *mine, KEY flip, uint pass)
{
    flip ^= afresh(shared, 0);
    FOR_EACH_ITEM (i, ITEMS)
        shared->keys[atomic_inc(&row_counts(shared)[digit_of(mine->keys[i], flip, pass)])] = mine->keys[i];
}

/* Each thread checks ITEMS neighbours, and the step to them. */
FERRY_INLINE bool is_in_order(local const tile *shared, KEY flip, uint pass)
{
    const KEY sorted_bits = ALL_BITS >> (KEY_BITS - 8 - 8 * pass);
    local const KEY *keys = shared->keys + afresh(shared, thread_index()) * ITEMS;
    KEY previous = ordered(keys[thread_index() > 0 ? -1 : 0], flip) & sorted_bits;
    bool holds = true;
    FOR_EACH_ITEM (i, ITEMS) {
        const KEY bits = ordered(keys[i], flip) & sorted_bits;
        holds &= previous <= bits;
        previous = bits;
    }
    return holds;
}

/* Increments of one counter take turns, so a tile that is mostly one digit is faster with peers. */
FERRY_INLINE bool is_bad_for_guessing(const held *mine, uint count)
{
    bool is_bad = count > TILE / 2;
    FOR_EACH_ITEM (i, FLOATING ? ITEMS : 0)
        is_bad |= has_twins(mine->keys[i]);
    return is_bad;
}

/* What a block's threads tell each other. */
typedef struct {
    uint ticket;
    uint must_not_guess; /* at this tile */
    uint guessed_wrong;  /* ever: then the block guesses no more */
} notes;

/* The tile that lies sorted in local memory, as one digit's thread sees it. */
typedef struct {
    uint index;
    uint count, first;
    bool is_guessed;
} staging;

#define NO_TILE UINT_MAX

FERRY_INLINE void find_offsets(local tile *shared, const chain *tiles, staging staged, POSITION digit_start)
{
    const uint before = look_back(tiles, staged.index);
    publish(tiles, staged.index, STATUS_THROUGH, before + staged.count);
    shared->offsets[thread_index()] = digit_start + before - staged.first;
    if (staged.index == tiles->count - 1)
        tiles->next_digit_starts[afresh(shared, thread_index())] = digit_start + before + staged.count;
}

/* Sorts the counted tile into local memory, and leaves the counters clear for the next. */
FERRY_INLINE staging stage(ferry_warp warp, ferry_block block, local tile *shared, FERRY_SHARED_ notes *noted,
                           const chain *tiles, const held *mine, uint index, uint count, bool takes_ticket)
{
    staging staged = {index, count, tile_scan(block, shared, count), false};
    /* The ticket arrives while the keys are placed. */
    takes_ticket = takes_ticket && thread_index() == 0;
    const uint ticket = takes_ticket ? atomic_inc(tiles->tickets) : 0;
    staged.is_guessed = MAY_GUESS && size_of(tiles, index) == TILE && !noted->must_not_guess && !noted->guessed_wrong;
    if (staged.is_guessed)
        tile_place_by_guess(shared, mine, tiles->flip, tiles->pass);
    else if (MAY_GUESS && !HAS_VALUES &&
             !FEW_REGISTERS) /* seldom, and in full it takes a quarter of the time to compile */
        tile_place_in_batches(warp, shared, mine, tiles->flip, tiles->pass);
    else
        tile_place(warp, shared, mine, ITEMS, tiles->flip, tiles->pass);
    if (takes_ticket)
        noted->ticket = ticket - tiles->first_ticket;
    block_sync();
    if (thread_index() == 0)
        noted->must_not_guess = false;
#ifdef FAMILY_FAST
    local uint *counts = row_counts(shared) + afresh(shared, ferry_warp_lane());
    for (uint i = 0; i < DIGITS / ROW_THREADS; i++)
        counts[i * ROW_THREADS] = 0;
    ferry_warp_sync();
#else
    tile_clear(shared);
    block_sync();
#endif
    return staged;
}

/* A block works on two tiles at once: it looks back for the staged one while the next is being read. By then the tiles
 * before the staged one have long been counted, so it seldom waits. */
FERRY_INLINE void sweep(ferry_warp warp, ferry_block block, local tile *shared, FERRY_SHARED_ notes *noted,
                        const chain *tiles, route way, POSITION digit_start)
{
    staging staged = {NO_TILE, 0, 0, false};
    uint index = noted->ticket;
    uint put_off = NO_TILE;
    while (index < tiles->count || staged.index != NO_TILE) {
        held mine;
        tile_load(&mine, way.from, start_of(tiles, index), size_of(tiles, index), ITEMS, tiles->flip);
        if (staged.index != NO_TILE)
            find_offsets(shared, tiles, staged, digit_start);
        if (staged.is_guessed && !is_in_order(shared, tiles->flip, tiles->pass))
            atomic_or(&noted->guessed_wrong, true);

        const uint count = tile_count(shared, &mine, ITEMS, tiles->flip, tiles->pass);
        if (index < tiles->count)
            publish(tiles, index, STATUS_OWN, count);
        if (MAY_GUESS && is_bad_for_guessing(&mine, count))
            atomic_or(&noted->must_not_guess, true);

        /* After a wrong guess the block takes that tile again, then the one it was reading. Both publish what they
         * did. */
        const uint retry = staged.is_guessed && noted->guessed_wrong ? staged.index : NO_TILE;
        if (retry == NO_TILE)
            tile_store(shared, way.to, size_of(tiles, staged.index), tiles->flip, tiles->pass);
        if (retry == NO_TILE && index >= tiles->count)
            break;
        const bool takes_ticket = retry == NO_TILE && put_off == NO_TILE;
        staged =
            stage(warp, block, shared, noted, tiles, &mine, retry == NO_TILE ? index : NO_TILE, count, takes_ticket);
        const uint next = retry != NO_TILE ? retry : takes_ticket ? noted->ticket : put_off;
        put_off = retry != NO_TILE ? index : NO_TILE;
        index = next;
    }
}

/* Blocks take the tiles of one portion by ticket, so a tile's predecessors have always started. Each block draws one
 * ticket past the end, which is how a launch knows its first. */
TILE_KERNEL void sort_pass(SORT_PARAMETERS, global ulong *book_words, uint pass, uint portion, uint portions,
                           uint portion_tiles, uint patience)
{
    ROWS_BEGIN(warp);
    FERRY_BLOCK_BEGIN(block);
#ifdef FERRY_SM_90A_
    uint address;
    CLAIM_EXTENDED_LOCAL(address, sizeof(tile));
    local tile *const shared = (local tile *)(size_t)address;
#else
    local tile own_tile;
    local tile *const shared = &own_tile;
#endif
    local notes noted;
    global ledger *book = (global ledger *)book_words;
    const route way = route_of((KEY)book->varying, pass, HOME, SPARE);
    const POSITION start = (POSITION)portion * portion_tiles * TILE;
    if (way.copies)
        copy_tiles(way, start + (POSITION)get_group_id(0) * TILE, min(n, start + (POSITION)portion_tiles * TILE),
                   (POSITION)get_num_groups(0) * TILE);
    if (!way.sorts)
        return;

    const uint digit = thread_index();
    const uint launches_before = way.sorts_before * portions + portion;
    const chain tiles = {
        .status = (global uint *)(book + 1),
        .first_tag = 2 * launches_before,
        .tickets = &book->tickets,
        .first_ticket = launches_before * (portion_tiles + (uint)get_num_groups(0)),
        .next_digit_starts = book->digit_starts[(portion + 1) % 2],
        .keys = way.from.keys,
        .start = start,
        .n = n,
        .count = portion_tiles,
        .flip = flip,
        .pass = pass,
        .patience = patience,
    };
    if (thread_index() == 0) {
        noted.ticket = atomic_inc(tiles.tickets) - tiles.first_ticket;
        noted.must_not_guess = noted.guessed_wrong = false;
    }
    tile_begin(shared);
    const POSITION lower_keys = ferry_block_exclusive_sum(block, (POSITION)book->totals[pass][digit]);
    sweep(warp, block, shared, &noted, &tiles, way,
          portion > 0 ? (POSITION)book->digit_starts[portion % 2][digit] : lower_keys);
}
