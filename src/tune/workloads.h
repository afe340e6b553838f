/* How each of Ferry's own algorithms is exercised, and the values that are tried for it. */
#ifndef FERRY_TUNE_WORKLOADS_H
#define FERRY_TUNE_WORKLOADS_H

#include <ferry.h>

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

typedef struct {
    const char *algorithm;
    ferry_status (*queue)(const workload_call *call);
    workload_input input;
    size_t results; /* the elements of `out`; 0 for as many as `in` has */
    /* Only parameters for which any value suits every type and size, since the winner is used for all. */
    const char *on_cpu[WORKLOAD_PARAMETERS];
    const char *on_gpu[WORKLOAD_PARAMETERS];
} workload;

/* The last has no name. */
extern const workload workloads[];

#endif
