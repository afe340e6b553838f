/* A cluster, as the library's parts share it.
 *
 * Every copy is queued on the user's stream at the call, so Ferry's rules for freeing and ordering hold as for any
 * other. Between the copies stand steps: host functions that hand pinned chunks to MPI and wait for them. */
#ifndef FERRY_MPI_CLUSTER_H
#define FERRY_MPI_CLUSTER_H

#include "../base/list.h"

#include <ferry/mpi.h>

#include <pthread.h>
#include <stdatomic.h>

/* A tag on the wire is the user's times CHANNELS, plus one of these. */
typedef enum {
    CHANNEL_MESSAGES,
    CHANNEL_TO_LOWER_RANK,
    CHANNEL_TO_HIGHER_RANK,
    CHANNEL_FAREWELLS,
    CHANNELS
} channel;

/* What a rank that leaves has done with another, which can then tell whether it waits in vain. */
typedef struct {
    uint64_t sent;
    uint64_t received;
    uint64_t reductions;
} farewell;

typedef struct {
    /* This rank's messages with it that have begun. */
    _Atomic uint64_t sends;
    _Atomic uint64_t receives;
    bool has_left;
    farewell its_farewell;
    farewell our_farewell;
} partner;

/* MPI moves data only inside its calls, so this thread keeps calling while a stream copies between two steps. */
typedef struct {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    unsigned demand;
    bool is_running;
    bool must_stop;
} pump;

struct ferry_cluster {
    MPI_Comm ranks; /* a duplicate, whose errors return */
    int rank;
    int size;
    ferry_device *device;
    size_t chunk_bytes;
    double timeout;
    bool started_mpi;
    int finalize_key;
    bool is_leaving;

    pthread_mutex_t partners_lock;
    partner *partners;
    int departed;

    pthread_mutex_t lanes_lock;
    struct lane *lanes;

    /* Those that have not finished, in the order of their calls. */
    pthread_mutex_t exchanges_lock;
    list exchanges;

    /* MPI matches reductions by their order, which streams must not change. */
    _Atomic uint64_t reductions_queued;
    _Atomic uint64_t reductions_begun;
    _Atomic uint64_t reductions_ended;
    MPI_Op combiners[FERRY_OP_MAX + 1];

    pump pump;
};

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

#endif
