#include "job.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static bool mpi_is_running(void)
{
    int started = 0;
    int finalised = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&finalised);
    return started && !finalised;
}

void job_end(void)
{
    /* This is never unlocked. A second thread that fails would only report a consequence of the first error. */
    static pthread_mutex_t ending = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&ending);
    fflush(stdout);
    if (mpi_is_running()) {
        int rank = 0;
        int length = 0;
        char host[MPI_MAX_PROCESSOR_NAME] = "";
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Get_processor_name(host, &length);
        fprintf(stderr, "ferry: rank %d on %s ends the job: %s\n", rank, host, ferry_last_error());
        fflush(stderr);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    } else {
        fprintf(stderr, "ferry: %s\n", ferry_last_error());
    }
    exit(EXIT_FAILURE);
}

void job_require(ferry_status status)
{
    if (status != FERRY_OK)
        job_end();
}

void job_require_mpi(ferry_site site, int code)
{
    if (code == MPI_SUCCESS)
        return;
    char reason[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(code, reason, &length);
    job_refuse(site, "MPI failed: %s", reason);
}

void job_require_cluster(ferry_site site, const ferry_cluster *cluster)
{
    if (cluster)
        return;
    if (ferry_last_status() == FERRY_OK)
        job_refuse(site, "the cluster is NULL");
    job_end();
}

void job_require_stream(ferry_site site, ferry_stream *stream)
{
    /* An empty copy queues nothing and returns the stream's failure. */
    job_require(ferry_copy_at(site, stream, NULL, NULL, 0));
}

void *job_allocate(ferry_site site, size_t count, size_t bytes_each)
{
    void *memory = calloc(count, bytes_each);
    if (!memory)
        job_refuse(site, "out of host memory");
    return memory;
}

void ferry_mpi_require_at(ferry_site site, ferry_status status)
{
    if (status == FERRY_OK || status == FERRY_PENDING)
        return;
    if (ferry_last_status() != status)
        ferry_set_error_at(site, status, "%s", ferry_status_name(status));
    job_end();
}
