/* What gather and scatter share with their self-test. */
#ifndef FERRY_ALGORITHMS_GATHER_H
#define FERRY_ALGORITHMS_GATHER_H

#include <ferry/select.h>

typedef struct {
    const ferry_indexed_options *options;
    bool scatters;
} indexed_call;

/* An element is `width` words, each as wide as its size and the addresses allow. */
typedef struct {
    ferry_type word;
    size_t width;
} element_shape;

#endif
