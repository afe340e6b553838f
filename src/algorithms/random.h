/* What the random calls share with their self-test. */
#ifndef FERRY_ALGORITHMS_RANDOM_H
#define FERRY_ALGORITHMS_RANDOM_H

#include <ferry/random_arrays.h>

typedef enum {
    BITS,
    BELOW,
    UNIFORM,
    NORMAL
} distribution;

typedef struct {
    distribution kind;
    ferry_type type;
    void *out;
    size_t count;
    const ferry_random_options *options;
    uint64_t bound;       /* of BELOW */
    double first, second; /* the low and high ends of UNIFORM, or the mean and deviation of NORMAL */
} random_call;

#endif
