/* An exchange is a set of sends and receives that proceed together, in rounds. Round k downloads chunk k of each send,
 * runs one step, and uploads chunk k of each receive. The step leaves send k and receive k + 1 open in MPI, so they
 * travel while the stream copies. */
#ifndef FERRY_MPI_EXCHANGE_H
#define FERRY_MPI_EXCHANGE_H

#include "staging.h"

/* This rank's end of one message, which has been checked and is not empty. */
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
} endpoint;

typedef struct {
    ferry_site site;
    ferry_cluster *cluster;
    ferry_stream *stream;
    list_link link;        /* among the cluster's */
    atomic_int references; /* the caller, and the stream until its last step */
    size_t rounds;
    size_t steps_taken;
    size_t endpoint_count;
    endpoint endpoints[];
} exchange;

/* Creates an exchange with no endpoints yet, and room for `room` of them. */
exchange *exchange_create(ferry_site site, ferry_cluster *cluster, ferry_stream *stream, size_t room);

/* Queues the exchange, and takes ownership of it. */
void exchange_queue(exchange *transfer);

#endif
