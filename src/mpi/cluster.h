/* The state of a cluster, shared by the files of this library.
 *
 * MPI cannot read device memory, so messages pass through pinned host memory in chunks. Every copy is queued on the
 * user's stream at the call, so Ferry's usual rules for ordering and freeing apply. Between the copies the stream runs
 * steps: host functions that hand chunks to MPI and wait for them. */
#ifndef FERRY_MPI_CLUSTER_H
#define FERRY_MPI_CLUSTER_H

#include "../base/list.h"
#include "../base/numbers.h"

#include <ferry/mpi.h>

#include <pthread.h>
#include <stdatomic.h>

/* A tag on the wire is the user's times CHANNELS, plus one of these. */
typedef enum {
    CHANNEL_MESSAGES,
    CHANNEL_TO_LOWER_RANK,
    CHANNEL_TO_HIGHER_RANK,
    CHANNEL_FINAL_COUNTS,
    CHANNELS
} channel;

/* A rank that leaves sends these to every other rank, which can then tell whether it is waiting for something that will
 * never come. */
typedef struct {
    uint64_t sent;
    uint64_t received;
    uint64_t reductions;
} final_counts;

typedef struct {
    /* The messages to and from that rank that this one has started. */
    _Atomic uint64_t sends;
    _Atomic uint64_t receives;
    bool has_left;
    final_counts its_counts;
    final_counts our_counts;
} peer;

/* MPI moves data only inside its own calls, so this thread polls it while a stream copies between two steps. */
typedef struct {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    unsigned users;
    bool is_running;
    bool must_stop;
} progress_thread;

struct ferry_cluster {
    MPI_Comm ranks; /* a duplicate of the user's, set to return errors */
    int rank;
    int size;
    ferry_device *device;
    size_t chunk_bytes;
    double timeout;
    bool started_mpi;
    int finalize_key;
    bool is_leaving;

    pthread_mutex_t peers_lock;
    peer *peers;
    int departed;

    pthread_mutex_t staging_lock;
    struct staging_buffer *staging_buffers;

    /* The unfinished exchanges, in the order of their calls. */
    pthread_mutex_t exchanges_lock;
    list exchanges;

    /* MPI matches reductions by their order, which streams must not change. */
    _Atomic uint64_t reductions_queued;
    _Atomic uint64_t reductions_begun;
    _Atomic uint64_t reductions_ended;
    MPI_Op operators[FERRY_OP_MAX + 1];

    progress_thread progress;
};

#endif
