/* Turns a checked product into launches. */
#ifndef FERRY_ALGORITHMS_GEMM_LAUNCH_H
#define FERRY_ALGORITHMS_GEMM_LAUNCH_H

#include "algorithms/gemm_plan.h"
#include "algorithms/matrix.h"

/* A or B. Its edge is the side that it shares with C. */
typedef struct {
    matrix array;
    bool along_depth; /* its rows in memory run along k, so each is one place of the edge */
} gemm_factor;

/* C = alpha A B + beta C, with C row-major. */
typedef struct {
    ferry_type type;
    size_t m, n, k, batches;
    double alpha, beta;
    gemm_factor a, b;
    matrix c;
} gemm_product;

/* For the proof: the caller's product, and its plan as it is for the depth in the hints. */
typedef struct {
    const gemm_product *product;
    gemm_plan plan;
} gemm_planned;

/* Whether its rows are aligned for the widest loads. */
bool gemm_loads_vectors(const gemm_factor *factor);

/* Plans and compiles, ships the matrices, multiplies, and returns C. With a k of 0 it only scales C. */
void gemm_launch(job *work, gemm_product *product);

#endif
