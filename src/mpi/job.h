/* Ending the whole job, which is the only way to keep other ranks from waiting for one that has failed. */
#ifndef FERRY_MPI_JOB_H
#define FERRY_MPI_JOB_H

#include <ferry/mpi.h>

/* Prints ferry_last_error() with this rank and its host, and aborts. */
_Noreturn void job_end(void);
#define job_refuse(site, ...) (ferry_set_error_at(site, FERRY_ERR_INVALID, __VA_ARGS__), job_end())

/* Each ends the job unless its argument is a success. */
void job_require(ferry_status status);
void job_require_mpi(ferry_site site, int code);
void job_require_cluster(ferry_site site, const ferry_cluster *cluster);

/* Ends the job if the stream has failed. It has then skipped its copies, so its chunks hold nothing to send. */
void job_require_stream(ferry_site site, ferry_stream *stream);

/* Zeroed, and never NULL. */
void *job_allocate(ferry_site site, size_t count, size_t bytes_each);

#endif
