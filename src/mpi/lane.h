/* A stream's pinned chunks. Its transfers run one after another, so all use the same, however many are queued. */
#ifndef FERRY_MPI_LANE_H
#define FERRY_MPI_LANE_H

#include "cluster.h"

/* While MPI has one of a transfer's slots, the stream copies the other. */
enum {
    SLOTS = 2
};

typedef struct lane {
    ferry_stream *stream;
    pthread_mutex_t lock;
    char *memory;
    size_t bytes;
    struct lane *next;
} lane;

/* What every call that communicates does first: ends the job unless the stream is the cluster's and has not failed. */
void lane_check(ferry_site site, const ferry_cluster *cluster, ferry_stream *stream);

/* The stream's lane, with at least `bytes`. Until lane_close, no other thread's transfer gets onto the stream. */
lane *lane_open(ferry_site site, ferry_cluster *cluster, ferry_stream *stream, size_t bytes);
void lane_close(lane *opened);

/* After the device has closed, which frees their memory. */
void lanes_free(ferry_cluster *cluster);

#endif
