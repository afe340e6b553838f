/* What the sparse product shares with its self-test. */
#ifndef FERRY_ALGORITHMS_SPMV_H
#define FERRY_ALGORITHMS_SPMV_H

#include <ferry/sparse.h>

/* So few that each has several tiles. */
#define SPMV_SELF_TEST_BLOCKS 4

typedef struct {
    const ferry_spmv_options *options;
    double alpha, beta;
} spmv_call;

#endif
