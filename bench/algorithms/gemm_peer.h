/* Another library's matrix product, with the same numbers in memory of its own. */
#ifndef FERRY_BENCH_GEMM_PEER_H
#define FERRY_BENCH_GEMM_PEER_H

#include "support/report.h"

/* c = a b, row-major, without gaps. */
typedef struct {
    ferry_type type;
    size_t m, n, k, batches;
    bool transpose_a, transpose_b;
} gemm_problem;

static inline size_t gemm_bytes(const gemm_problem *problem, size_t rows, size_t columns)
{
    return problem->batches * rows * columns * ferry_type_size(problem->type);
}

/* A peer holds one problem at a time. */
typedef struct {
    /* Returns its name, or NULL if it cannot run on that device. */
    const char *(*open)(const ferry_device *same_as);
    void (*load)(const gemm_problem *problem, const void *a, const void *b);
    /* Queues the product so many times, then waits. */
    void (*run)(size_t times);
    void (*unload)(void *c);
    void (*close)(void); /* may be NULL */
    /* The ratios that Ferry aims at: for the largest square of floats on a GPU and on a CPU, and for the rest. */
    double headline_target[2], target;
    bool has_every_type; /* and not only floats and doubles */
} gemm_peer;

extern const gemm_peer cublas_peer, clblast_peer, openblas_peer;

#endif
