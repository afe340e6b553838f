/* What the sort's kernels and the host agree on. Both include this, so it is plain C. */
#ifndef FERRY_KERNELS_SORT_LAYOUT_H
#define FERRY_KERNELS_SORT_LAYOUT_H

#define DIGITS 256

/* The most runs that sort_small.cl merges. */
#define MAX_RUNS 16

/* The threads that share a row of counters in sort_tile.h, where there are no warps. */
#define PORTABLE_ROW_THREADS 16

/* A bound on the local memory that a block takes beside its keys and values, but for that of warp and block
 * operations. */
#define TILE_FIXED_BYTES(rows, position_bytes) (DIGITS * ((position_bytes) + 4 * (rows)) + 64)

/* The size of the `ledger` of sort_gpu.cl. */
#define LEDGER_BYTES (21 * 1024UL)

#endif
