/* Threads that share a copy within host memory, since one thread moves a fifth of what a fast bus carries. */
#ifndef FERRY_TRANSFER_CREW_H
#define FERRY_TRANSFER_CREW_H

#include "base/list.h"
#include "base/numbers.h"
#include "device/settings.h"
#include "os/thread.h"
#include "transfer/layout.h"

typedef struct {
    unsigned wanted; /* helpers, beside the thread that asks */
    unsigned started;
    int numa_node;
    atomic_bool has_started;
    os_thread helpers[MAX_COPY_THREADS];

    os_spinlock jobs_lock;
    list jobs;
    atomic_uint open_jobs;

    os_mutex sleep_lock;
    os_condition wake;
    atomic_uint sleepers;
    atomic_bool must_stop;
} crew;

typedef enum {
    WRITE_THROUGH_CACHE,
    WRITE_PAST_CACHE /* saves reading each line that is about to be overwritten */
} write_policy;

/* For a copy's final destination. A large one would only push the program's own data out of the cache. */
static inline write_policy crew_policy_for(extent shape)
{
    return extent_bytes(shape) > 8 * MIB ? WRITE_PAST_CACHE : WRITE_THROUGH_CACHE;
}

/* For pinned memory that the bus is about to read. Taking a line back from the bus is slow, so up to the length at
 * which a ring has settled in the last-level cache, it is faster not to. */
static inline write_policy crew_policy_for_staging(extent shape)
{
    return extent_bytes(shape) >= 256 * KIB && extent_bytes(shape) <= 64 * MIB ? WRITE_PAST_CACHE : WRITE_THROUGH_CACHE;
}

typedef struct {
    view to;
    view from;
    extent shape;
    write_policy policy;
    size_t share;
    atomic_size_t next;
    atomic_uint helpers_inside;
    bool listed;
    list_link link;
} crew_job;

/* The threads start on first need. */
void crew_init(crew *team, unsigned threads, int numa_node);
void crew_destroy(crew *team);

/* Starts a copy between two host views. The job stays where it is until crew_finish. */
void crew_start(crew *team, crew_job *job, view to, view from, extent shape, write_policy policy);
/* The caller does what the helpers have not, so helpers that are busy or asleep only cost their help. */
void crew_finish(crew *team, crew_job *job);

/* Both at once. */
void crew_copy(crew *team, view to, view from, extent shape, write_policy policy);

#endif
