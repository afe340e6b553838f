/* What the calls by key are measured beside. */
#ifndef FERRY_BENCH_KEYS_PEER_H
#define FERRY_BENCH_KEYS_PEER_H

#include "support/report.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    KEYS_REDUCE,
    KEYS_SCAN, /* inclusive */
    KEYS_LENGTHS,
    KEYS_UNIQUE,
    KEYS_SEARCH /* for the lower bound of each value */
} keys_call;

/* On the host. Every output has `count` elements of 32 bits, and the values are floats but for a search. */
typedef struct {
    keys_call call;
    size_t count, times;
    const uint32_t *keys;
    const void *values;
} keys_problem;

typedef struct {
    bench_side side; /* its name is NULL if it cannot run */
    void (*finish)(void *context, void *out, uint32_t *out_keys);
} keys_peer;

keys_peer keys_with_cub(const keys_problem *problem, const ferry_device_info *device);

#ifdef __cplusplus
}
#endif

#endif
