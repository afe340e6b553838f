/* Turns a checked product into launches. */
#ifndef FERRY_ALGORITHMS_GEMM_LAUNCH_H
#define FERRY_ALGORITHMS_GEMM_LAUNCH_H

#include "algorithms/gemm_plan.h"
#include "algorithms/matrix.h"

/* A or B. Its edge is the side that it shares with C. */
typedef struct {
    matrix array;
    ferry_type type;
    bool along_depth; /* its rows in memory run along k, so each is one place of the edge */
    bool is_conjugate;
} gemm_factor;

/* A factor for each 2^group_bits columns of each row of A, in a product with one column. */
typedef struct {
    matrix array;
    ferry_type type; /* FERRY_UNTYPED if there are none */
    unsigned group_bits;
} gemm_scales;

/* C = alpha A B + beta C, with C row-major. Unless n is 1, A and B have one type. */
typedef struct {
    ferry_type type; /* of the sums */
    size_t m, n, k, batches;
    double alpha, beta, alpha_im, beta_im;
    gemm_factor a, b;
    gemm_scales scales;
    matrix c;
    ferry_type c_type;
} gemm_product;

/* For the self-test: the caller's product, and its plan as it is for the depth in the hints. */
typedef struct {
    const gemm_product *product;
    gemm_plan plan;
} gemm_planned;

/* Whether its rows are aligned for the tiled kernel's widest loads. */
bool gemm_loads_vectors(const gemm_product *product, const gemm_factor *factor);

/* Takes one row of C as one column of its transpose. Its layout stays as it is. */
void gemm_turn_round(gemm_product *product);

/* Plans and compiles, ships the matrices, multiplies, and returns C. With a k of 0 it only scales C. */
void gemm_launch(job *work, const gemm_product *product);

#endif
