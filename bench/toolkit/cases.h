/* What bench-toolkit times. toolkit.cl, toolkit.c and toolkit_cuda.cu all include this. */
#ifndef FERRY_BENCH_TOOLKIT_CASES_H
#define FERRY_BENCH_TOOLKIT_CASES_H

#define CASE_THREADS 256
/* Atomic operations spread over this many elements, in global memory or in each block's local memory. */
#define GLOBAL_BINS 65536
#define LOCAL_BINS 1024

/* X(operation, type). Each thread applies the operation to its value again and again, and adds up the results. */
#define EACH_COLLECTIVE(X)       \
    X(warp_shuffle, float)       \
    X(warp_shuffle_up, double)   \
    X(warp_shuffle_down, float)  \
    X(warp_shuffle_xor, float)   \
    X(warp_ballot, uint)         \
    X(warp_any, uint)            \
    X(warp_sum, uint)            \
    X(warp_sum, float)           \
    X(warp_sum, double)          \
    X(warp_min, int)             \
    X(warp_max, float)           \
    X(warp_prefix_sum, uint)     \
    X(warp_prefix_sum, float)    \
    X(warp_exclusive_sum, uint)  \
    X(warp_exclusive_sum, ulong) \
    X(block_sum, uint)           \
    X(block_sum, float)          \
    X(block_sum, double)         \
    X(block_max, float)          \
    X(block_prefix_sum, float)   \
    X(block_exclusive_sum, uint) \
    X(block_exclusive_sum, ulong)

/* X(operation, space, type) */
#define EACH_ATOMIC(X)     \
    X(add, global, float)  \
    X(add, global, double) \
    X(add, global, ulong)  \
    X(min, global, float)  \
    X(max, global, double) \
    X(min, global, long)   \
    X(add, local, float)   \
    X(add, local, double)  \
    X(max, local, float)

#define BIN_OF(thread, round, bins) (((thread) + 97 * (round)) % (bins))

#endif
