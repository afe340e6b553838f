/* The constants and parameter names that the host and fused.cl share. */
#ifndef FERRY_KERNELS_FUSED_LAYOUT_H
#define FERRY_KERNELS_FUSED_LAYOUT_H

#define FUSED_MOST_PHASES 8

/* How the blocks synchronise between phases. */
#define SYNC_NEVER 0
#define SYNC_IN_BLOCK 1 /* there is only one */
#define SYNC_AT_END 2   /* the block that ends last runs the last phase */
#define SYNC_IN_GRID 3  /* those that run at the same time share the work, and wait for each other */
typedef int fused_sync;

/* The counters of SYNC_IN_GRID, each in a cache line of its own. */
#define FUSED_COUNTER_WORDS 128

#ifndef __OPENCL_VERSION__
/* The parameters that a graph changes between replays. A ferry_scalar named `a` is ferry_scalarN_a in every kernel.
 * One of 16 bits travels as a float, so a letter before N says how a new value is to be rounded. */
#define SCALAR_PREFIX "ferry_scalar"
#define SCALAR_F16 "h"
#define SCALAR_BF16 "b"
#define FUSED_PASSES "passes"
#define FUSED_CONDITION "condition"
#define FUSED_HAS_CONDITION "has_condition"
#endif

#endif
