/* Work of any chosen cost whose whole result is cheap to check: rounds of a linear congruential generator. */
#ifndef FERRY_BENCH_CHURN_H
#define FERRY_BENCH_CHURN_H

#include "support/report.h"

#define CHURN_FACTOR 1664525U

/* churn(out, in, count, rounds, factor, first, costly_from) */
extern const char churn_source[];

typedef struct {
    ferry_kernel *kernels[FERRY_MAX_MEMBERS];
    uint32_t *in;
    uint32_t *out;
    size_t count;
    unsigned rounds;
    size_t costly_from; /* items from here on take 16 times the rounds */
} churn_job;

ferry_kernel *churn_build(ferry_device *device);
/* For free(), with every page touched. */
uint32_t *churn_array(size_t count);
void churn_fill(uint32_t *items, size_t count);

ferry_status churn_work(const ferry_chunk *chunk, void *user);
/* Stops the benchmark unless `out` is right, then clears it. */
void churn_check(const churn_job *job);

#endif
