/* An algorithm's descriptor: how a call is queued, how its program is self-tested, and what the tuner times. */
#ifndef FERRY_ALGORITHMS_ALGORITHM_H
#define FERRY_ALGORITHMS_ALGORITHM_H

#include "algorithms/tuning.h"

enum {
    WORKLOAD_PARAMETERS = 4
};

typedef enum {
    INPUT_BITS,
    INPUT_INDICES, /* below the count */
    INPUT_FLOATS   /* from 0 to 1 */
} workload_input;

/* Both arrays have elements of 32 bits. */
typedef struct {
    ferry_site site;
    ferry_stream *stream;
    void *out;
    const void *in;
    size_t count;
} workload_call;

/* What ferry_tune_library times, and the values that it tries. */
typedef struct {
    ferry_status (*queue)(const workload_call *call); /* NULL if the algorithm has nothing to tune */
    workload_input input;
    size_t results; /* the elements of `out`; 0 for as many as `in` has */
    /* Only parameters for which any value suits every type and size, since the tuning result is used for all. */
    const char *on_cpu[WORKLOAD_PARAMETERS];
    const char *on_gpu[WORKLOAD_PARAMETERS];
} workload;

struct repeat;
struct self_test;

typedef struct algorithm {
    const char *name;
    /* Checks a call and queues it. It may be run again in another family if its first program is rejected, so it must
     * build that before it queues anything that writes the caller's memory. */
    void (*queue)(job *work, const void *call);
    /* Queues calls on known inputs that take the same program. `options` are the caller's, from job_read_options.
     * NULL if only its steps have programs. */
    void (*self_test)(struct self_test *test, const void *options);
    /* Adds the caller's options, which are not checked yet, to the key of repeat.h. False, or NULL, if a repeat of the
     * call must be queued in full. */
    bool (*identify)(struct repeat *call, const void *options);
    workload tuning;
} algorithm;

/* Queues a call in the first family whose program is right on this device. `name` is the public call's. */
ferry_status algorithm_call(const algorithm *called, ferry_site site, ferry_stream *stream, const char *name,
                            const void *call);
/* Queues `step` as a part of another call. Its first program has a self-test of its own, whose rejection is the job's.
 */
void algorithm_step(job *work, const algorithm *step, const void *call);

#endif
