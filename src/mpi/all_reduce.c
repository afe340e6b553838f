/* All-reduce, in rounds: MPI combines chunk k while the stream uploads chunk k - 1 and downloads chunk k + 1. */
#include "job.h"
#include "operators.h"
#include "progress_thread.h"
#include "staging.h"
#include "watchdog.h"

#include <stdlib.h>

typedef struct {
    ferry_site site;
    ferry_cluster *cluster;
    ferry_stream *stream;
    ferry_type type;
    ferry_operator op;
    size_t bytes;
    size_t chunks;
    char *memory;
    uint64_t place_in_order;
    size_t steps_taken;
    MPI_Request requests[SLOTS];
} reduction;

static char *slot_of(const reduction *work, size_t chunk)
{
    return work->memory + chunk % SLOTS * work->cluster->chunk_bytes;
}

static size_t chunk_size(const reduction *work, size_t chunk)
{
    return smaller(work->cluster->chunk_bytes, work->bytes - chunk * work->cluster->chunk_bytes);
}

static void complete(const reduction *work, MPI_Request *request)
{
    watchdog waiting = {.cluster = work->cluster, .site = work->site, .awaited = "the other ranks of an all-reduce"};
    job_require_mpi(work->site, watchdog_wait(&waiting, request, MPI_STATUS_IGNORE));
}

/* Checks that all ranks give the same count, type and operator, since MPI would otherwise hang or return nonsense. The
 * maximum of a value equals its minimum only if all ranks agree. */
static void check_agreement(reduction *work)
{
    const int64_t count = (int64_t)(work->bytes / ferry_type_size(work->type));
    const int64_t kind = (int64_t)work->type * (FERRY_OP_MAX + 1) + work->op;
    int64_t greatest[] = {count, -count, kind, -kind};
    job_require_mpi(work->site, MPI_Iallreduce(MPI_IN_PLACE, greatest, 4, MPI_INT64_T, MPI_MAX, work->cluster->ranks,
                                               &work->requests[0]));
    complete(work, &work->requests[0]);
    if (greatest[0] != -greatest[1])
        job_refuse(work->site, "the ranks of an all-reduce give counts from %lld to %lld. All must give the same.",
                   (long long)-greatest[1], (long long)greatest[0]);
    if (greatest[2] != -greatest[3])
        job_refuse(work->site, "the ranks of an all-reduce give different types or operators. All must give the same.");
}

static void begin(reduction *work)
{
    watchdog waiting = {
        .cluster = work->cluster, .site = work->site, .awaited = "an earlier all-reduce on another stream"};
    while (work->cluster->reductions_ended != work->place_in_order)
        watchdog_pause(&waiting);
    work->cluster->reductions_begun++;
    check_agreement(work);
}

static void take_step(void *argument)
{
    reduction *work = argument;
    ferry_cluster *cluster = work->cluster;
    const size_t chunk = work->steps_taken++;
    job_require_stream(work->site, work->stream);
    if (chunk == 0)
        begin(work);
    else
        progress_thread_release(cluster);

    const mpi_operation how = mpi_operation_of(cluster, work->type, work->op);
    const int count = (int)(chunk_size(work, chunk) / ferry_type_size(work->type));
    job_require_mpi(work->site, MPI_Iallreduce(MPI_IN_PLACE, slot_of(work, chunk), count, how.type, how.op,
                                               cluster->ranks, &work->requests[chunk % SLOTS]));
    if (chunk > 0)
        complete(work, &work->requests[(chunk - 1) % SLOTS]);
    if (chunk + 1 < work->chunks) {
        progress_thread_acquire(cluster);
        return;
    }
    complete(work, &work->requests[chunk % SLOTS]);
    cluster->reductions_ended++;
    free(work);
}

static void upload(const reduction *plan, char *out, size_t chunk)
{
    job_require(ferry_copy_at(plan->site, plan->stream, out + chunk * plan->cluster->chunk_bytes, slot_of(plan, chunk),
                              chunk_size(plan, chunk)));
}

/* The steps get a copy of the plan, which the last of them frees. */
static void queue_rounds(const reduction *plan, char *out, const char *in)
{
    reduction *work = job_allocate(plan->site, 1, sizeof *work);
    *work = *plan;
    for (size_t chunk = 0; chunk < plan->chunks; chunk++) {
        job_require(ferry_copy_at(plan->site, plan->stream, slot_of(plan, chunk),
                                  in + chunk * plan->cluster->chunk_bytes, chunk_size(plan, chunk)));
        job_require(ferry_defer_at(plan->site, plan->stream, take_step, work));
        if (chunk > 0)
            upload(plan, out, chunk - 1);
    }
    upload(plan, out, plan->chunks - 1); /* NOLINT(clang-analyzer-unix.Malloc): there is always a step */
}

static size_t checked_bytes(ferry_site site, ferry_type type, ferry_operator op, size_t count)
{
    if (type == FERRY_REFUSED_TYPE)
        job_refuse(site, "%s", ferry_last_error());
    if (type < FERRY_I8 || type > FERRY_F64)
        job_refuse(site, "an all-reduce takes the types from FERRY_I8 to FERRY_F64");
    if ((unsigned)op > FERRY_OP_MAX)
        job_refuse(site, "an all-reduce takes FERRY_OP_SUM, FERRY_OP_MIN or FERRY_OP_MAX");
    if (count > PTRDIFF_MAX / ferry_type_size(type))
        job_refuse(site, "the all-reduce's %zu elements are more than any memory holds", count);
    return count * ferry_type_size(type);
}

void ferry_mpi_all_reduce_at(ferry_site site, ferry_cluster *cluster, ferry_stream *stream, ferry_type type,
                             ferry_operator op, void *out, const void *in, size_t count)
{
    staging_check_stream(site, cluster, stream);
    const size_t bytes = checked_bytes(site, type, op, count);
    if (bytes == 0)
        return;
    if (ferry_copy_route_at(site, out, in, bytes) == FERRY_ROUTE_NONE)
        job_end();
    if (out != in && (uintptr_t)out < (uintptr_t)in + bytes && (uintptr_t)in < (uintptr_t)out + bytes)
        job_refuse(site, "the all-reduce's output overlaps its input. Make them the same, or apart.");

    staging_buffer *own = staging_acquire(site, cluster, stream, smaller(bytes, SLOTS * cluster->chunk_bytes));
    const reduction plan = {
        .site = site,
        .cluster = cluster,
        .stream = stream,
        .type = type,
        .op = op,
        .bytes = bytes,
        .chunks = (bytes - 1) / cluster->chunk_bytes + 1,
        .memory = own->memory,
        .place_in_order = cluster->reductions_queued++,
    };
    queue_rounds(&plan, out, in);
    staging_release(own);
}
