/* Scans, for the algorithms that are built on them: the host's side of cl/kernels/chain.h. */
#ifndef FERRY_ALGORITHMS_SCAN_H
#define FERRY_ALGORITHMS_SCAN_H

#include "algorithms/operand.h"
#include "algorithms/tile.h"

/* Queues the exclusive prefix sum of an array that kernels can reach, in place. */
void scan_in_place(job *work, const operand *array, ferry_type type);

/* Whether `tiles` blocks of this shape can pass their totals to each other within one launch. */
bool scan_can_chain(const job *work, const tile_shape *tile, size_t tiles);
/* The kernel's `links`: a zeroed tree, or room for each tile's total. Empty for a single tile. */
operand scan_links(job *work, bool is_chained, size_t tiles, size_t total_bytes);

#endif
