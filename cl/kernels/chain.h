/* How a tile of a scan or selection learns the total of the tiles before it. chain_layout.h has the values of CHAIN.
 *
 * In a single pass, blocks pass totals to each other through a tree of RADIX children to a node. A tile publishes its
 * own total, and that of each node that it is the last of. What comes before it is then, at each level, its node's
 * earlier siblings. Unlike a look-back along one chain, this waits for all levels at once, and combines in an order
 * that timing cannot change. Tiles are handed out by an atomic counter, whose values are called tickets, so a block
 * only ever waits for blocks that have started.
 *
 * OpenCL does not promise that even those go on. So with CHAIN_HELPS, a block that has waited for long drops its tile,
 * takes the late one as far as publishing, and starts again, after "Decoupled Fallback" (Smith, Levien and Owens,
 * SPAA 2025). Both publish the same bits, since both run the same code. Blocks share nothing but atomic words that each
 * say whether they are ready, which is all that OpenCL 1.2 allows. The input must not change during the launch.
 *
 * With CHAIN_NONE no block waits: a first launch leaves each tile's total in `links`, and the host scans those. */
#ifndef FERRY_KERNELS_CHAIN_H
#define FERRY_KERNELS_CHAIN_H

#include <ferry/kernels/chain_layout.h>
#include <ferry/kernels/operator.h>
#include <ferry/warp.h>

#define RADIX FERRY_WARP_SIZE
#define DIGIT_BITS (RADIX == 16 ? 4 : RADIX == 32 ? 5 : 6)
#define NODE_WORDS CHAIN_NODE_WORDS((uint)sizeof(accumulator))
#define PUBLISHED (1U << CHAIN_WORD_BITS)
#define NO_TILE UINT_MAX

FERRY_INLINE uint levels_of_tree(void)
{
    return chain_levels(get_num_groups(0), RADIX);
}

/* Word k of a node is k * RADIX further on, so that a warp's reads of siblings are dense. */
FERRY_INLINE volatile global uint *node_at(global uchar *links, uint level, uint node)
{
    const uint group = chain_nodes_below(level, get_num_groups(0), RADIX) + node - node % RADIX;
    return (volatile global uint *)links + CHAIN_HEAD_WORDS + (ulong)group * NODE_WORDS + node % RADIX;
}

/* A total of any size. The spare words let each of a node's take its bits from two. */
typedef union {
    uint words[NODE_WORDS + 1];
    accumulator whole;
} total_bits;

/* An exchange, where a store would do: on NVIDIA a store takes so much longer to reach the readers that a scan is a
 * fifth slower. */
FERRY_INLINE void publish(global uchar *links, uint level, uint node, accumulator total)
{
    volatile global uint *words = node_at(links, level, node);
    total_bits bits = {{0}};
    bits.whole = total;
    UNROLLED
    for (uint k = 0; k < NODE_WORDS; k++) {
        const uint at = CHAIN_WORD_BITS * k / 32, shift = CHAIN_WORD_BITS * k % 32;
        atomic_xchg(words + k * RADIX, PUBLISHED | (uint)(((ulong)bits.words[at + 1] << 32 | bits.words[at]) >> shift));
    }
}

/* On a CPU, threads that poll with an atomic operation would take the cache line from each other. */
FERRY_INLINE uint read_word(volatile global uint *word)
{
#ifdef FAMILY_CPU
    return ferry_load_relaxed(word);
#else
    return atomic_or(word, 0);
#endif
}

/* False if the node has not come after PATIENCE further reads, which only CHAIN_HELPS counts. */
FERRY_INLINE bool await(global uchar *links, uint level, uint node, accumulator *total)
{
    volatile global uint *words = node_at(links, level, node);
    for (uint tries = 0;; tries++) {
        uint in_all = PUBLISHED;
        total_bits bits = {{0}};
        UNROLLED
        for (uint k = 0; k < NODE_WORDS; k++) {
            const uint word = read_word(words + k * RADIX);
            in_all &= word;
            const ulong placed = (ulong)(word & ~PUBLISHED) << CHAIN_WORD_BITS * k % 32;
            bits.words[CHAIN_WORD_BITS * k / 32] |= (uint)placed;
            bits.words[CHAIN_WORD_BITS * k / 32 + 1] |= (uint)(placed >> 32);
        }
        if (in_all) {
            *total = bits.whole;
            return true;
        }
#if CHAIN == CHAIN_HELPS
        if (tries == PATIENCE)
            return false;
#elif defined(FERRY_WARP_PTX)
        /* Seconds have passed, so a stray write has damaged the tree. An error is better than a hung card. */
        if (tries == 1U << 24)
            __asm__ volatile("trap;");
#endif
    }
}

/* The counter's top bit says which of the stream's two trees is next. */
#define SECOND_TREE (1U << 31)

/* Two launches that share a tree cannot have it in the stream's memory, since another may come between them. */
FERRY_INLINE bool tree_lies_in_stream(bool is_shared)
{
    return !is_shared && chain_lies_in_stream(get_num_groups(0), RADIX, NODE_WORDS);
}

FERRY_INLINE bool needs_tickets(void)
{
    return CHAIN != CHAIN_NONE && get_num_groups(0) > 1;
}

/* For one thread of a block. The block that takes the last ticket resets the counter for the next launch. */
FERRY_INLINE uint draw_ticket(global uchar *links, bool in_stream)
{
    volatile global uint *counter = (volatile global uint *)links + (in_stream ? CHAIN_STREAM_FIRST_WORD : 0);
    const uint ticket = atomic_inc(counter);
    if (ticket % SECOND_TREE == get_num_groups(0) - 1)
        atomic_xchg(counter, in_stream ? ~ticket & SECOND_TREE : 0);
    return ticket;
}

/* For all its threads. Points `links` to this launch's tree, and returns the block's tile. */
FERRY_INLINE uint redeem_ticket(global uchar **links, uint ticket, bool in_stream)
{
    const uint last = get_num_groups(0) - 1, turn = ticket % SECOND_TREE, tree = ticket / SECOND_TREE;
    if (in_stream) {
        global uint *head = (global uint *)*links + CHAIN_STREAM_FIRST_WORD;
        global uint4 *other = (global uint4 *)(head + CHAIN_HEAD_WORDS + (1 - tree) * CHAIN_STREAM_TREE_WORDS);
        if (turn == last) {
            for (uint i = get_local_id(0); i < CHAIN_STREAM_TREE_WORDS / 4; i += get_local_size(0))
                other[i] = 0;
        }
        *links = (global uchar *)(head + tree * CHAIN_STREAM_TREE_WORDS);
    }
#if CHAIN == CHAIN_HELPS && BACKWARDS
    return last - turn;
#else
    return turn;
#endif
}

/* All that the first of CHAIN_NONE's launches does with its tile. */
FERRY_INLINE void leave_total(global uchar *links, uint tile, accumulator total)
{
    if (get_local_id(0) == 0)
        ((global accumulator *)links)[tile] = total;
}

FERRY_INLINE accumulator total_left_before(global uchar *links, uint tile)
{
    return get_num_groups(0) > 1 ? ((global const accumulator *)links)[tile] : identity();
}

#ifdef FAMILY_CPU

/* Returns the block's tile, and points `links` to where total_before needs it. */
FERRY_INLINE uint take_ticket(global uchar **links)
{
    const bool in_stream = tree_lies_in_stream(false);
    return needs_tickets() ? redeem_ticket(links, draw_ticket(*links, in_stream), in_stream) : get_group_id(0);
}

FERRY_INLINE accumulator total_before(global uchar *links, uint tile, accumulator total)
{
    if (CHAIN == CHAIN_NONE)
        return total_left_before(links, tile);
    accumulator before = identity();
    bool is_last = true;
    for (uint level = 0, node = tile; level < levels_of_tree(); level++, node /= RADIX) {
        if (is_last)
            publish(links, level, node, combine(before, total));
        is_last &= node % RADIX == RADIX - 1;
        accumulator siblings = identity();
        for (uint sibling = node - node % RADIX; sibling < node; sibling++) {
            accumulator next;
            await(links, level, sibling, &next);
            siblings = combine(siblings, next);
        }
        before = combine(siblings, before);
    }
    return before;
}

#else

#include <ferry/kernels/tile_scan.h>

/* Warp k collects level k, so there are no more levels than warps. */
typedef struct {
    accumulator siblings[WARPS];
    uint late_tiles[WARPS]; /* for each step of look_back */
    uint ticket;
} chain_notes;

/* A block's state in the look-back. It works on `tile`, until chain_is_done. */
typedef struct {
    global uchar *links;
    FERRY_SHARED_ chain_notes *noted;
    uint own, tile;
    accumulator before;
} chain;

FERRY_INLINE chain begin_chain(FERRY_SHARED_ chain_notes *noted, global uchar *links, bool is_shared)
{
    uint own = get_group_id(0);
#if CHAIN != CHAIN_NONE
    const bool in_stream = tree_lies_in_stream(is_shared);
    if (get_local_id(0) == 0 && needs_tickets())
        noted->ticket = draw_ticket(links, in_stream);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (needs_tickets())
        own = redeem_ticket(&links, noted->ticket, in_stream);
#endif
    return (chain){links, noted, own, own, identity()};
}

/* `is_shared` if the host has asked for a tree that two launches share. */
#define CHAIN_BEGIN_SHARED(way, links, is_shared) \
    local chain_notes way##_notes;                \
    chain way = begin_chain(&way##_notes, links, is_shared)
#define CHAIN_BEGIN(way, links) CHAIN_BEGIN_SHARED(way, links, false)

/* Notes the total of the earlier siblings at each level from `first` to `end`, or the first tile that is late. */
FERRY_INLINE void collect_siblings(ferry_warp warp, const chain *way, uint first, uint end)
{
    const uint level = ferry_warp_index();
    const bool collects = level >= first && level < end;
    if (!FERRY_WARPS_MAY_DIVERGE || collects) {
        const uint node = collects ? way->tile >> level * DIGIT_BITS : 0;
        const uint sibling = node - node % RADIX + ferry_warp_lane();
        accumulator found = identity();
        if (sibling < node && !await(way->links, level, sibling, &found))
            atomic_min(&way->noted->late_tiles[first], ((sibling + 1) << level * DIGIT_BITS) - 1);
        const accumulator all = ferry_warp_total(warp, found);
        if (collects && ferry_warp_lane() == 0)
            way->noted->siblings[level] = all;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Sets `before` and returns NO_TILE, or returns the tile that is late. The last tile of a node publishes it before it
 * looks at the level above: otherwise each node would wait for the one before it. */
FERRY_INLINE uint look_back(ferry_warp warp, chain *way, accumulator total)
{
    const uint levels = levels_of_tree();
    if (CHAIN == CHAIN_HELPS) {
        if (get_local_id(0) < WARPS)
            way->noted->late_tiles[get_local_id(0)] = NO_TILE;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    way->before = identity();
    uint first = 0, late = NO_TILE;
    do {
        const uint node = way->tile >> first * DIGIT_BITS;
        if (get_local_id(0) == 0 && levels > 0)
            publish(way->links, first, node, first > 0 ? combine(way->before, total) : total);
        const uint end = node % RADIX == RADIX - 1 ? first + 1 : levels;
        collect_siblings(warp, way, first, end);
        if (CHAIN == CHAIN_HELPS)
            late = way->noted->late_tiles[first];
        for (; first < end; first++)
            way->before = combine(way->noted->siblings[first], way->before);
    } while (first < levels && late == NO_TILE);
    return late;
}

/* Takes the total of `tile`. True once that is the block's own, and `before` is known. It is a barrier. */
FERRY_INLINE bool chain_is_done(ferry_warp warp, chain *way, accumulator total)
{
#if CHAIN == CHAIN_NONE
    way->before = total_left_before(way->links, way->tile);
    barrier(CLK_LOCAL_MEM_FENCE);
    return true;
#elif CHAIN == CHAIN_WAITS
    look_back(warp, way, total);
    return true;
#else
    const uint late = look_back(warp, way, total);
    const bool is_done = late == NO_TILE && way->tile == way->own;
    way->tile = min(late, way->own);
    return is_done;
#endif
}

#endif

#endif
