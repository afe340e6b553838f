/* The choice of kernel, tile and split for one product. */
#ifndef FERRY_ALGORITHMS_GEMM_PLAN_H
#define FERRY_ALGORITHMS_GEMM_PLAN_H

#include "algorithms/job.h"

typedef struct {
    size_t m, n, k, batches;
    size_t element_bytes;
    bool a_along_depth; /* k is the side along which A is contiguous */
    bool is_ragged;     /* neither A nor B can be loaded 16 bytes at a time */
} gemm_size;

typedef enum {
    GEMM_TILED,   /* gemm_tiled.cl */
    GEMM_DIRECT,  /* gemm_direct.cl */
    GEMM_BLOCKED, /* gemm_cpu.cl */
    GEMM_VECTOR   /* gemm_cpu.cl, with n of 1 */
} gemm_method;

typedef struct {
    size_t m, n, k;
    size_t thread_m, thread_n; /* what one thread keeps in registers */
    size_t stages;
    bool transposes_in_registers; /* an aligned operand, even where asynchronous copies could */
} gemm_tile;

typedef struct {
    gemm_method method;
    gemm_tile tile;
    /* With too few tiles to fill the device, k is split. A second kernel adds the parts, always in the same order. */
    size_t splits, split_depth;
    bool async_copy, matrix_units;
} gemm_plan;

enum {
    GEMM_CPU_STRIP = 48,
    GEMM_CPU_VECTOR_RUN = 2048
};

/* The plan is usable only if the job has not failed. `size.k` may be 0. */
gemm_plan gemm_plan_of(job *work, gemm_size size);

/* The elements in one of the CPU's vectors: 2 to 16. */
size_t gemm_cpu_lanes(const job *work, size_t element_bytes);
/* The threads in a block of gemm_direct.cl, and the logarithm of how many of them share one sum of `depth` terms. */
size_t gemm_direct_threads(const job *work);
unsigned gemm_team_bits(const job *work, size_t sums, size_t n, size_t depth, bool along_depth);

#endif
