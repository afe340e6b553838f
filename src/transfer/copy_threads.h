/* Threads that share a copy within host memory, since one thread moves a fifth of what a fast bus carries.
 *
 * A copy is cut into shares, which the calling thread and the helpers claim one at a time. Helpers spin briefly
 * after a copy, and then sleep. */
#ifndef FERRY_TRANSFER_COPY_THREADS_H
#define FERRY_TRANSFER_COPY_THREADS_H

#include "base/list.h"
#include "base/numbers.h"
#include "device/settings.h"
#include "driver/layout.h"
#include "os/thread.h"
#include "transfer/host_copy.h"

typedef struct {
    unsigned wanted; /* helpers, beside the thread that asks */
    unsigned started;
    int numa_node;
    bool demotes;
    atomic_bool has_started;
    os_thread helpers[MAX_COPY_THREADS];

    os_spinlock jobs_lock;
    list jobs;
    char apart[64]; /* idle helpers keep reading what follows */
    atomic_uint open_jobs;

    os_mutex sleep_lock;
    os_condition wake;
    atomic_uint sleepers;
    atomic_bool must_stop;
} copy_threads;

/* For a copy's final destination. A large one would only push the program's own data out of the cache. */
cache_policy copy_policy_for(extent shape);

/* Which ends of a copy are pinned memory that the bus also uses. */
typedef enum {
    STAGED_TARGET,
    STAGED_SOURCE,
    STAGED_BOTH
} staged_ends;

cache_policy copy_policy_for_staging(const copy_threads *threads, staged_ends pinned, extent shape);

typedef struct {
    view to;
    view from;
    extent shape;
    cache_policy policy;
    size_t share;
    atomic_size_t next;
    atomic_uint helpers_inside;
    atomic_bool listed;
    list_link link;
} copy_job;

/* The threads start on first need. */
void copy_threads_init(copy_threads *threads, unsigned count, int numa_node);
void copy_threads_destroy(copy_threads *threads);

/* Starts a copy between two host views. The job stays where it is until copy_threads_finish. */
void copy_threads_start(copy_threads *threads, copy_job *job, view to, view from, extent shape, cache_policy policy);
/* The caller does what the helpers have not, so helpers that are busy or asleep only cost their help. */
void copy_threads_finish(copy_threads *threads, copy_job *job);

/* Both at once. */
void copy_threads_run(copy_threads *threads, view to, view from, extent shape, cache_policy policy);

#endif
