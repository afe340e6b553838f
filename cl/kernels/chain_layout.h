/* The memory through which the tiles of chain.h pass their totals. Kernels and the host both include this, so it is
 * plain C.
 *
 * It is 32-bit words that start as zeros: the counter of tickets, then the nodes of each level of the tree.
 *
 * A small tree needs no fill, since it lies in the stream's own memory, from CHAIN_STREAM_FIRST_WORD on. There the
 * counter is followed by room for two. Launches take those in turn, and each wipes the one that it does not use. */
#ifndef FERRY_KERNELS_CHAIN_LAYOUT_H
#define FERRY_KERNELS_CHAIN_LAYOUT_H

/* How a tile learns the total of those before it: the values of CHAIN. */
#define CHAIN_NONE 0  /* from an earlier launch */
#define CHAIN_WAITS 1 /* it waits for them, which needs forward progress */
#define CHAIN_HELPS 2 /* it waits for a while, then does a late tile's work itself */

/* What comes before a scan's first tile. */
#define SCAN_FROM_NOTHING 0
#define SCAN_FROM_NUMBER 1
#define SCAN_FROM_MEMORY 2

/* The counter has a cache line to itself. */
#define CHAIN_HEAD_WORDS 32

#define CHAIN_STREAM_FIRST_WORD 8192
#define CHAIN_STREAM_TREE_WORDS 4096
#define CHAIN_STREAM_WORDS (CHAIN_STREAM_FIRST_WORD + CHAIN_HEAD_WORDS + 2 * CHAIN_STREAM_TREE_WORDS)

/* A word holds 31 bits of a total and a bit to say so, which needs no ordering between words. */
#define CHAIN_WORD_BITS 31
#define CHAIN_NODE_WORDS(total_bytes) ((8 * (total_bytes) + CHAIN_WORD_BITS - 1) / CHAIN_WORD_BITS)

static inline unsigned chain_levels(unsigned tiles, unsigned radix)
{
    unsigned levels = 0;
    for (unsigned last = tiles - 1; last > 0; last /= radix)
        levels++;
    return levels;
}

/* Each level is a whole number of groups of siblings. */
static inline unsigned chain_nodes_below(unsigned level, unsigned tiles, unsigned radix)
{
    unsigned nodes = 0;
    for (unsigned below = 0, width = tiles; below < level; below++, width /= radix)
        nodes += (width + radix) / radix * radix;
    return nodes;
}

static inline int chain_lies_in_stream(unsigned tiles, unsigned radix, unsigned node_words)
{
    /* The levels above the first, and their rounding, take less than a quarter. */
    return tiles <= CHAIN_STREAM_TREE_WORDS * 3 / 4 / node_words - 2 * radix;
}

#endif
