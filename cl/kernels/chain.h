/* How a tile of a scan or selection learns the total of the tiles before it.
 *
 * With SINGLE_PASS, blocks pass totals to each other through a tree of RADIX children to a node, in zeroed memory.
 * A tile publishes its own total, and that of each node that it is the last of. What comes before it is then, at each
 * level, its node's earlier siblings. Unlike a look-back along one chain, this waits for all levels at once, and
 * combines in an order that timing cannot change. Tiles are handed out by a counter, so a block only ever waits for
 * blocks that have started.
 *
 * Otherwise no block waits: a first launch leaves each tile's total in `links`, and the host scans those. */
#ifndef FERRY_KERNELS_CHAIN_H
#define FERRY_KERNELS_CHAIN_H

#include <ferry/kernels/operator.h>

#if SINGLE_PASS

#define RADIX FERRY_WARP_SIZE
#define DIGIT_BITS (RADIX == 16 ? 4 : RADIX == 32 ? 5 : 6)
/* The counter has a cache line to itself. */
#define HEAD_WORDS 16
/* A word holds 32 bits of a total and a bit to say so, which needs no ordering between words. */
#define NODE_WORDS ((sizeof(accumulator) + 3) / 4)
#define PUBLISHED ((ulong)1 << 32)

FERRY_INLINE uint levels_of_tree(void)
{
    return (32 - clz((uint)get_num_groups(0) - 1) + DIGIT_BITS - 1) / DIGIT_BITS;
}

FERRY_INLINE volatile global ulong *node_at(global uchar *links, uint level, uint node)
{
    for (uint below = 0, nodes = get_num_groups(0); below < level; below++, nodes /= RADIX)
        node += (nodes + RADIX) / RADIX * RADIX;
    return (volatile global ulong *)links + HEAD_WORDS + (ulong)node * NODE_WORDS;
}

FERRY_INLINE void publish(global uchar *links, uint level, uint node, accumulator total)
{
    volatile global ulong *words = node_at(links, level, node);
    UNROLLED
    for (uint k = 0; k < NODE_WORDS; k++)
        ferry_store_relaxed64(words + k, PUBLISHED | (uint)(bits_of(total) >> 32 * k));
}

FERRY_INLINE accumulator await(global uchar *links, uint level, uint node)
{
    volatile global ulong *words = node_at(links, level, node);
    for (uint tries = 0;; tries++) {
        const ulong low = ferry_load_relaxed64(words);
        const ulong high = NODE_WORDS > 1 ? ferry_load_relaxed64(words + 1) : PUBLISHED;
        if (low & high & PUBLISHED)
            return from_bits(upsample((uint)high, (uint)low));
#ifdef FERRY_WARP_PTX
        /* Seconds have passed, so a stray write has damaged the tree. An error is better than a hung card. */
        if (tries == 1U << 24)
            __asm__ volatile("trap;");
#endif
    }
}

FERRY_INLINE uint take_ticket(global uchar *links)
{
    return get_num_groups(0) > 1 ? atomic_inc((volatile global uint *)links) : 0;
}

#ifdef FAMILY_CPU

FERRY_INLINE accumulator total_before(global uchar *links, uint tile, accumulator total)
{
    accumulator before = identity();
    bool is_last = true;
    for (uint level = 0, node = tile; level < levels_of_tree(); level++, node /= RADIX) {
        if (is_last)
            publish(links, level, node, combine(before, total));
        is_last &= node % RADIX == RADIX - 1;
        accumulator siblings = identity();
        for (uint sibling = node - node % RADIX; sibling < node; sibling++)
            siblings = combine(siblings, await(links, level, sibling));
        before = combine(siblings, before);
    }
    return before;
}

#define CHAIN_BEGIN(tile, links) const uint tile = take_ticket(links)

#else

#define CHAIN_BEGIN(tile, links)             \
    local uint tile##_ticket[1];             \
    if (get_local_id(0) == 0)                \
        *tile##_ticket = take_ticket(links); \
    barrier(CLK_LOCAL_MEM_FENCE);            \
    const uint tile = *tile##_ticket

/* Warp k collects level k, so there are no more levels than warps. */
FERRY_INLINE accumulator total_before(scan_space space, global uchar *links, uint tile, accumulator total)
{
    local accumulator *siblings = space.slots + WARPS;
    const uint levels = levels_of_tree();
    const uint level = ferry_warp_index();
    if (get_local_id(0) == 0 && levels > 0)
        publish(links, 0, tile, total);
    if (!FERRY_WARPS_MAY_DIVERGE || level < levels) {
        const uint node = level < levels ? tile >> level * DIGIT_BITS : 0;
        const uint sibling = node - node % RADIX + ferry_warp_lane();
        const accumulator all = warp_scan(space.warp, sibling < node ? await(links, level, sibling) : identity());
        if (ferry_warp_lane() == LAST_LANE)
            siblings[level] = all;
        /* At once: after the barrier, each node of level 1 would wait for the one before it. */
        if (get_local_id(0) == LAST_LANE && tile % RADIX == RADIX - 1 && levels > 1)
            publish(links, 1, tile / RADIX, combine(all, total));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    accumulator before = identity();
    bool is_last = get_local_id(0) == 0;
    for (uint above = 0, node = tile; above < levels; above++, node /= RADIX) {
        if (is_last && above > 1)
            publish(links, above, node, combine(before, total));
        is_last &= node % RADIX == RADIX - 1;
        before = combine(siblings[above], before);
    }
    return before;
}

#endif

#else

#define CHAIN_BEGIN(tile, links) const uint tile = get_group_id(0)

#ifdef FAMILY_CPU
FERRY_INLINE accumulator total_before(global uchar *links, uint tile, accumulator total)
#else
FERRY_INLINE accumulator total_before(scan_space space, global uchar *links, uint tile, accumulator total)
#endif
{
    return get_num_groups(0) > 1 ? ((global const accumulator *)links)[tile] : identity();
}

#endif

/* A block that waits for others has no loads in flight. So, while its ticket is on the way, it asks the cache for the
 * tile with its own number, which it or a neighbour is about to take. */
FERRY_INLINE void request_tile(global const void *array, uint element_bytes, ulong count)
{
#if SINGLE_PASS && defined(FERRY_WARP_PTX)
    const uint line = 128;
    const ulong first = (ulong)get_group_id(0) * TILE;
    if (first + TILE > count)
        return;
    const ulong start = (ulong)array + first * element_bytes;
    for (uint at = get_local_id(0) * line; at < TILE * element_bytes; at += THREADS * line)
        __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(start + at));
#endif
}

/* All that the first of two launches does with its tile. */
FERRY_INLINE void leave_total(global uchar *links, uint tile, accumulator total)
{
    if (get_local_id(0) == 0)
        ((global accumulator *)links)[tile] = total;
}

#endif
