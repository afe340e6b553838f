/* The pinned staging memory of a stream. A stream's transfers run one after another, so they all share one buffer,
 * however many are queued. */
#ifndef FERRY_MPI_STAGING_H
#define FERRY_MPI_STAGING_H

#include "cluster.h"

/* While MPI has one of a transfer's slots, the stream copies the other. */
enum {
    SLOTS = 2
};

typedef struct staging_buffer {
    ferry_stream *stream;
    pthread_mutex_t lock;
    char *memory;
    size_t bytes;
    struct staging_buffer *next;
} staging_buffer;

/* What every call that communicates does first: ends the job unless the stream is the cluster's and has not failed. */
void staging_check_stream(ferry_site site, const ferry_cluster *cluster, ferry_stream *stream);

/* Returns the stream's buffer, grown to at least `bytes` and locked. Until staging_release, no other thread can queue a
 * transfer on the stream. */
staging_buffer *staging_acquire(ferry_site site, ferry_cluster *cluster, ferry_stream *stream, size_t bytes);
void staging_release(staging_buffer *opened);

/* Call this after the device has closed, which frees the pinned memory itself. */
void staging_free_all(ferry_cluster *cluster);

#endif
