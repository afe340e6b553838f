/* What the sparse product is measured beside. */
#ifndef FERRY_BENCH_SPARSE_PEER_H
#define FERRY_BENCH_SPARSE_PEER_H

#include "support/report.h"

/* On the host. */
typedef struct {
    ferry_type type;
    size_t rows, count; /* the matrix is square */
    int32_t *offsets, *indices;
    void *values, *in;
} sparse_problem;

typedef struct {
    const char *(*open)(const ferry_device *same_as); /* its name, or NULL if it cannot run there */
    void (*load)(const sparse_problem *problem);
    void (*run)(size_t times); /* and waits */
    void (*unload)(void *out);
} sparse_peer;

extern const sparse_peer cusparse_peer, loop_peer;

#endif
