#include "vigil.h"

#include "job.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>

enum {
    FAREWELL_WORDS = sizeof(farewell) / sizeof(uint64_t)
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Yields at first, since the rank that it waits for may need this processor. Returns whether it slept. */
static bool rest(double waited)
{
    const double longest_spin = 2e-3;
    const double longest_nap = 2e-3;
    if (waited < longest_spin) {
        sched_yield();
        return false;
    }
    const double nap = waited / 128 < longest_nap ? waited / 128 : longest_nap;
    nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * nap)}, NULL);
    return true;
}

/* Needs the partners' lock. */
static void collect_farewells(ferry_site site, ferry_cluster *cluster)
{
    for (;;) {
        int arrived = 0;
        MPI_Status status;
        job_require_mpi(site, MPI_Iprobe(MPI_ANY_SOURCE, CHANNEL_FAREWELLS, cluster->ranks, &arrived, &status));
        if (!arrived)
            return;
        partner *leaver = &cluster->partners[status.MPI_SOURCE];
        job_require_mpi(site, MPI_Recv(&leaver->its_farewell, FAREWELL_WORDS, MPI_UINT64_T, status.MPI_SOURCE,
                                       CHANNEL_FAREWELLS, cluster->ranks, MPI_STATUS_IGNORE));
        leaver->has_left = true;
        cluster->departed++;
    }
}

/* By counts, since a farewell may overtake a message that is still on its way. */
static const char *omission_of(const ferry_cluster *cluster, const partner *leaver)
{
    if (leaver->receives > leaver->its_farewell.sent)
        return "sending a message that this rank receives";
    if (leaver->sends > leaver->its_farewell.received)
        return "receiving a message that this rank sends";
    return cluster->reductions_begun > leaver->its_farewell.reductions ? "taking part in this all-reduce" : NULL;
}

static void check_departures(ferry_site site, ferry_cluster *cluster)
{
    pthread_mutex_lock(&cluster->partners_lock);
    collect_farewells(site, cluster);
    for (int rank = 0; cluster->departed > 0 && rank < cluster->size; rank++) {
        const char *omission = cluster->partners[rank].has_left ? omission_of(cluster, &cluster->partners[rank]) : NULL;
        if (omission)
            job_refuse(site, "rank %d has left the cluster without %s", rank, omission);
    }
    pthread_mutex_unlock(&cluster->partners_lock);
}

void vigil_pause(vigil *waiting)
{
    const double time = now();
    if (waiting->start == 0)
        waiting->start = time;
    if (time - waiting->start > waiting->cluster->timeout)
        job_refuse(waiting->site,
                   "waited %g s for %s. Check that ranks and tags match, and that ranks which send to each other use "
                   "ferry_mpi_exchange. If the other rank is only slow, raise FERRY_MPI_TIMEOUT.",
                   waiting->cluster->timeout, waiting->awaited);
    if (rest(time - waiting->start))
        check_departures(waiting->site, waiting->cluster);
}

int vigil_await(vigil *waiting, MPI_Request *request, MPI_Status *status)
{
    for (;; vigil_pause(waiting)) {
        int finished = 0;
        const int code = MPI_Test(request, &finished, status);
        if (finished || code != MPI_SUCCESS)
            return code;
    }
}

void vigil_take_leave(ferry_site site, ferry_cluster *cluster)
{
    MPI_Request *requests = job_allocate(site, (size_t)cluster->size, sizeof(MPI_Request));
    for (int rank = 0; rank < cluster->size; rank++) {
        partner *other = &cluster->partners[rank];
        other->our_farewell = (farewell){other->sends, other->receives, cluster->reductions_begun};
        job_require_mpi(site, MPI_Isend(&other->our_farewell, FAREWELL_WORDS, MPI_UINT64_T, rank, CHANNEL_FAREWELLS,
                                        cluster->ranks, &requests[rank]));
    }
    for (const double start = now(); cluster->departed < cluster->size; rest(now() - start))
        check_departures(site, cluster);
    job_require_mpi(site, MPI_Waitall(cluster->size, requests, MPI_STATUSES_IGNORE));
    free(requests);
}
