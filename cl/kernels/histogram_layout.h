/* What the host tells the histogram kernels about the bins. Both include this. */
#ifndef FERRY_KERNELS_HISTOGRAM_LAYOUT_H
#define FERRY_KERNELS_HISTOGRAM_LAYOUT_H

#include "layout.h"

/* The values of RULE. */
#define UNIT_BINS 1    /* integers, one value to a bin */
#define INTEGER_BINS 2 /* integers, in bins of equal width */
#define REAL_BINS 3    /* floats, in bins of equal width */
#define EDGE_BINS 4

/* The most bins of bytes that a launch can count with no fill before it. */
#define MOST_SETTLED_BYTE_BINS 256

/* For REAL_BINS, each member starts with a number of the samples' type, and `whole` is the high end. */
typedef struct {
    layout_u64 low;
    layout_u64 width;    /* modulo 2^64 */
    layout_u64 fraction; /* bins / width is whole + fraction / 2^64, rounded up */
    layout_u64 whole;
} bin_range;

#endif
