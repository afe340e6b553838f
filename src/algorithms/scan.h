/* Scans, for the algorithms that are built on them: the host's side of cl/kernels/chain.h. */
#ifndef FERRY_ALGORITHMS_SCAN_H
#define FERRY_ALGORITHMS_SCAN_H

#include "../../cl/kernels/chain_layout.h"
#include "algorithms/operand.h"
#include "algorithms/tile.h"

/* Queues the exclusive prefix sum of an array that kernels can reach, in place. */
void scan_in_place(job *work, const operand *array, ferry_type type);

/* How the tiles of one launch learn the totals before them. */
typedef struct {
    unsigned kind; /* CHAIN_NONE, CHAIN_WAITS or CHAIN_HELPS */
    size_t tiles;
} scan_chain;

/* A short array leaves most of a GPU idle, so it is done when its slowest thread is. This gives each thread less. */
void scan_shorten_tile(job *work, tile_shape *tile, size_t count);
/* Chooses the kind of chain for `count` elements in tiles of this shape, and gives `source` its definitions. */
scan_chain scan_define_chain(job *work, variant *source, const tile_shape *tile, size_t count, bool wants_single_pass);
/* The kernel's `links`: a zeroed tree for one launch, or room for each tile's total. Empty for a single tile. */
operand scan_links(job *work, const scan_chain *chain, size_t total_bytes);

#endif
