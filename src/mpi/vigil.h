/* Waiting for other ranks: without burning a processor, and never for ever. */
#ifndef FERRY_MPI_VIGIL_H
#define FERRY_MPI_VIGIL_H

#include "cluster.h"

typedef struct {
    ferry_cluster *cluster;
    ferry_site site;
    const char *awaited; /* such as "a message from rank 2 with tag 0" */
    double start;        /* 0 at first */
} vigil;

/* One turn of a wait. Ends the job if a rank has left that this one still needs, or the time is up. */
void vigil_pause(vigil *waiting);

/* Waits for the request and returns MPI's code for it. */
int vigil_await(vigil *waiting, MPI_Request *request, MPI_Status *status);

/* Tells every rank that this one has finished, and waits, with no limit, until all have. */
void vigil_take_leave(ferry_site site, ferry_cluster *cluster);

#endif
