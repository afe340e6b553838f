/* Messages on their way, in rounds. Round k downloads chunk k of each send, takes one step, and uploads chunk k of each
 * receive. The step leaves send k and receive k + 1 with MPI, so they travel while the stream copies. */
#ifndef FERRY_MPI_EXCHANGE_H
#define FERRY_MPI_EXCHANGE_H

#include "lane.h"

/* One side of a message that has been checked and is not empty. */
typedef struct {
    char *memory;
    size_t row_bytes;
    size_t pitch;
    size_t bytes;
    int rank;
    int wire_tag;
    bool is_send;

    /* The last chunk is always short, if need be empty, so that two sides of unequal size disagree on some chunk. */
    size_t chunks;
    char *slots[SLOTS];
    MPI_Request requests[SLOTS];
} leg;

typedef struct {
    ferry_site site;
    ferry_cluster *cluster;
    ferry_stream *stream;
    list_link link;    /* among the cluster's */
    atomic_int owners; /* the caller, and the stream until its last step */
    size_t rounds;
    size_t steps_taken;
    size_t leg_count;
    leg legs[];
} exchange;

/* With no legs yet, and room for that many. */
exchange *exchange_create(ferry_site site, ferry_cluster *cluster, ferry_stream *stream, size_t room);

/* Queues its legs and takes it over. */
void exchange_queue(exchange *transfer);

#endif
