/* A run is RUN neighbouring elements, which one thread moves with one access. A GPU thread takes VECTORS runs at a
 * time, so that as many loads are in flight. */
#ifndef FERRY_KERNELS_RUNS_H
#define FERRY_KERNELS_RUNS_H

#define FERRY_FIXED_BLOCK_ THREADS
#define FERRY_NO_OPERATORS_

#include <ferry/kernels/alignment.h>
#include <ferry/warp.h>

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define UNROLLED _Pragma("unroll")

/* For a CPU's loop in which no element depends on another, even in place. */
#define VECTORISED _Pragma("clang loop vectorize(assume_safety) vectorize_width(RUN)")

#define TILE (THREADS * VECTORS * RUN)
#ifdef FAMILY_CPU
#define BLOCK __attribute__((reqd_work_group_size(1, 1, 1)))
#else
#define BLOCK FERRY_WARP_KERNEL __attribute__((reqd_work_group_size(THREADS, 1, 1)))
#endif

#define RUN_OF(T)           \
    union {                 \
        JOIN(T, RUN) whole; \
        T at[RUN];          \
    }

/* A CPU takes a run at any address; vload would too, but pocl's reads it in pieces. A GPU needs it aligned. */
#ifdef FAMILY_CPU
#define LOAD_RUN(T, address) ((global const struct __attribute__((packed)) { JOIN(T, RUN) whole; } *)(address))->whole
#define STORE_RUN(T, address, run) \
    (((global struct __attribute__((packed)) { JOIN(T, RUN) whole; } *)(address))->whole = (run))
#else
#define LOAD_RUN(T, address) (*(global const JOIN(T, RUN) *)(address))
#define STORE_RUN(T, address, run) (*(global JOIN(T, RUN) *)(address) = (run))
#endif
#define STARTS_RUN(address) IS_ALIGNED_TO(address, RUN * sizeof *(address))

#endif
