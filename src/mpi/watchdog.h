/* Waits for other ranks, with a watchdog: the job ends with a message if the wait times out, or if the awaited rank has
 * left. A long wait sleeps instead of spinning. */
#ifndef FERRY_MPI_WATCHDOG_H
#define FERRY_MPI_WATCHDOG_H

#include "cluster.h"

typedef struct {
    ferry_cluster *cluster;
    ferry_site site;
    const char *awaited; /* such as "a message from rank 2 with tag 0" */
    double start;        /* 0 at first */
} watchdog;

/* Pauses once in a polling loop. Ends the job if a rank that this one still needs has left, or the time is up. */
void watchdog_pause(watchdog *waiting);

/* Waits for the request and returns MPI's code for it. */
int watchdog_wait(watchdog *waiting, MPI_Request *request, MPI_Status *status);

/* Tells every rank that this one has finished, and waits, with no limit, until all have. */
void watchdog_leave(ferry_site site, ferry_cluster *cluster);

#endif
