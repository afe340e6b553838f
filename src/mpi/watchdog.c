#include "watchdog.h"

#include "job.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>

enum {
    FINAL_COUNTS_LENGTH = sizeof(final_counts) / sizeof(uint64_t)
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Yields at first, since the rank that it waits for may need this processor. Returns whether it slept. */
static bool back_off(double waited)
{
    const double longest_spin = 2e-3;
    const double longest_sleep = 2e-3;
    if (waited < longest_spin) {
        sched_yield();
        return false;
    }
    const double duration = waited / 128 < longest_sleep ? waited / 128 : longest_sleep;
    nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * duration)}, NULL);
    return true;
}

/* Needs `peers_lock`. */
static void receive_final_counts(ferry_site site, ferry_cluster *cluster)
{
    for (;;) {
        int arrived = 0;
        MPI_Status status;
        job_require_mpi(site, MPI_Iprobe(MPI_ANY_SOURCE, CHANNEL_FINAL_COUNTS, cluster->ranks, &arrived, &status));
        if (!arrived)
            return;
        peer *left = &cluster->peers[status.MPI_SOURCE];
        job_require_mpi(site, MPI_Recv(&left->its_counts, FINAL_COUNTS_LENGTH, MPI_UINT64_T, status.MPI_SOURCE,
                                       CHANNEL_FINAL_COUNTS, cluster->ranks, MPI_STATUS_IGNORE));
        left->has_left = true;
        cluster->departed++;
    }
}

/* Says what the rank left without doing, or returns NULL. It compares counts, since its final counts may overtake a
 * message that is still on its way. */
static const char *missing_operation(const ferry_cluster *cluster, const peer *left)
{
    if (left->receives > left->its_counts.sent)
        return "sending a message that this rank receives";
    if (left->sends > left->its_counts.received)
        return "receiving a message that this rank sends";
    return cluster->reductions_begun > left->its_counts.reductions ? "taking part in this all-reduce" : NULL;
}

static void check_departures(ferry_site site, ferry_cluster *cluster)
{
    pthread_mutex_lock(&cluster->peers_lock);
    receive_final_counts(site, cluster);
    for (int rank = 0; cluster->departed > 0 && rank < cluster->size; rank++) {
        const char *missing = cluster->peers[rank].has_left ? missing_operation(cluster, &cluster->peers[rank]) : NULL;
        if (missing)
            job_refuse(site, "rank %d has left the cluster without %s", rank, missing);
    }
    pthread_mutex_unlock(&cluster->peers_lock);
}

void watchdog_pause(watchdog *waiting)
{
    const double time = now();
    if (waiting->start == 0)
        waiting->start = time;
    if (time - waiting->start > waiting->cluster->timeout)
        job_refuse(waiting->site,
                   "waited %g s for %s. Check that ranks and tags match, and that ranks which send to each other use "
                   "ferry_mpi_exchange. If the other rank is only slow, raise FERRY_MPI_TIMEOUT.",
                   waiting->cluster->timeout, waiting->awaited);
    if (back_off(time - waiting->start))
        check_departures(waiting->site, waiting->cluster);
}

int watchdog_wait(watchdog *waiting, MPI_Request *request, MPI_Status *status)
{
    for (;; watchdog_pause(waiting)) {
        int finished = 0;
        const int code = MPI_Test(request, &finished, status);
        if (finished || code != MPI_SUCCESS)
            return code;
    }
}

void watchdog_leave(ferry_site site, ferry_cluster *cluster)
{
    MPI_Request *requests = job_allocate(site, (size_t)cluster->size, sizeof(MPI_Request));
    for (int rank = 0; rank < cluster->size; rank++) {
        peer *other = &cluster->peers[rank];
        other->our_counts = (final_counts){other->sends, other->receives, cluster->reductions_begun};
        job_require_mpi(site, MPI_Isend(&other->our_counts, FINAL_COUNTS_LENGTH, MPI_UINT64_T, rank,
                                        CHANNEL_FINAL_COUNTS, cluster->ranks, &requests[rank]));
    }
    for (const double start = now(); cluster->departed < cluster->size; back_off(now() - start))
        check_departures(site, cluster);
    job_require_mpi(site, MPI_Waitall(cluster->size, requests, MPI_STATUSES_IGNORE));
    free(requests);
}
