/* What the calls by key share with their self-test. */
#ifndef FERRY_ALGORITHMS_BY_KEY_H
#define FERRY_ALGORITHMS_BY_KEY_H

#include "algorithms/inputs.h"

/* Which struct a call's options are. */
typedef enum {
    BY_KEY_REDUCE,
    BY_KEY_SCAN,
    BY_KEY_UNIQUE,
    BY_KEY_LENGTHS,
    BY_KEY_GENERAL /* a by_key_options */
} by_key_form;

typedef struct {
    by_key_form form;
    const void *options;
} by_key_call;

/* What every form becomes. */
typedef struct {
    ferry_reduce_by_key_options reduction;
    bool scans;
    bool inclusive;
    bool counts; /* every value is 1, and the caller knows the arrays by the names of ferry_runs_options */
} by_key_options;

input_options inputs_by_key(const ferry_reduce_by_key_options *call);

#endif
