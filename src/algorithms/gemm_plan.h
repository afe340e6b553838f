/* The choice of kernel, tile and split for one product. */
#ifndef FERRY_ALGORITHMS_GEMM_PLAN_H
#define FERRY_ALGORITHMS_GEMM_PLAN_H

#include "algorithms/job.h"

typedef struct {
    size_t m, n, k, batches;
    size_t element_bytes; /* of a sum */
    bool is_narrow;       /* something is stored in another type than the sums', or scaled */
    bool a_along_depth;   /* k is the side along which A is contiguous */
    bool is_ragged;       /* the tiled kernel can load neither A nor B in vectors */
    bool needs_packing;   /* for the matrix units */
    bool avoids_hopper;
    size_t run; /* the weights that GEMM_WEIGHTS can load at once */
} gemm_size;

typedef enum {
    GEMM_TILED,   /* gemm_tiled.cl */
    GEMM_WARPS,   /* gemm_warps.cl */
    GEMM_HOPPER,  /* gemm_hopper.cl */
    GEMM_WEIGHTS, /* gemm_weights.cl: its tile is a task's rows by a run, and its stages are the loads in flight */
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
    unsigned team_bits;            /* of GEMM_WEIGHTS */
    bool async_copy, matrix_units; /* in GEMM_TILED */
    bool wants_whole_sectors;      /* rows that start within a sector of memory are worth a copy */
    bool is_forced;                /* the tuning names the method, so there is no fallback */
} gemm_plan;

enum {
    GEMM_CPU_STRIP = 48,
    GEMM_CPU_VECTOR_RUN = 2048
};

/* The plan is usable only if the job has not failed. `size.k` may be 0. */
gemm_plan gemm_plan_of(job *work, gemm_size size);

size_t gemm_count_tiles(gemm_size size, size_t tile_m, size_t tile_n);
/* Refuses a gemm.choice past the end of a table. */
bool gemm_check_choice(job *work, size_t choice, size_t rows);

/* The elements in one of the CPU's vectors: 2 to 16. */
size_t gemm_cpu_lanes(const job *work, size_t element_bytes);
/* The threads in a block of gemm_direct.cl, and the logarithm of how many of them share one sum of `depth` terms. */
size_t gemm_direct_threads(const job *work);
/* The block of GEMM_WEIGHTS. */
size_t gemm_weights_threads(const job *work, bool a_along_depth);
unsigned gemm_team_bits(const job *work, size_t sums, size_t n, size_t depth, bool along_depth);

#endif
