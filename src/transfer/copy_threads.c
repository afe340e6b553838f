#include "transfer/copy_threads.h"

#include "base/backoff.h"
#include "base/numbers.h"
#include "os/clock.h"
#include "os/numa.h"

/* Below the first, sharing costs more than it saves; below the second, waking a sleeper does. */
#define SMALLEST_SHARED (256 * KIB)
#define SMALLEST_WORTH_WAKING (512 * KIB)
#define SMALLEST_SHARE (32 * KIB)
#define LARGEST_SHARE (256 * KIB)
/* Fewer threads that demote cannot fill a PCIe 5 link, and their own caches hold too little of a ring to slow it. */
#define LEAST_DEMOTING_THREADS 12

cache_policy copy_policy_for(extent shape)
{
    return extent_bytes(shape) > 8 * MIB ? WRITE_PAST_CACHE : WRITE_THROUGH_CACHE;
}

/* Taking a line back from the bus is slow, so up to the length at which a ring has settled in the last-level cache, it
 * is faster not to. */
static cache_policy plain_policy_for_bus(extent shape)
{
    return extent_bytes(shape) >= 256 * KIB && extent_bytes(shape) <= 64 * MIB ? WRITE_PAST_CACHE : WRITE_THROUGH_CACHE;
}

cache_policy copy_policy_for_staging(const copy_threads *threads, staged_ends pinned, extent shape)
{
    if (threads->demotes && extent_bytes(shape) >= SMALLEST_WORTH_WAKING)
        return pinned == STAGED_BOTH ? DEMOTE_BOTH : pinned == STAGED_TARGET ? DEMOTE_TARGET : DEMOTE_SOURCE;
    return pinned == STAGED_SOURCE ? copy_policy_for(shape) : plain_policy_for_bus(shape);
}

/* From byte `start` to byte `end` of the extent, counted without gaps. */
static void copy_part(const copy_job *work, size_t start, size_t end)
{
    piece row = extent_next_piece(work->shape, start, 1);
    while (start < end) {
        const size_t bytes = smaller(work->shape.row_bytes - row.x, end - start);
        host_copy(view_of_piece(work->to, row).host, view_of_piece(work->from, row).host, bytes, work->policy);
        start += bytes;
        row.x = 0;
        if (++row.y == work->shape.rows) {
            row.y = 0;
            row.z++;
        }
    }
    host_copy_publish(work->policy);
}

/* Shares are claimed one at a time, so a thread that is late or slow holds up nobody. */
static void take_shares(copy_threads *threads, copy_job *work)
{
    const size_t total = extent_bytes(work->shape);
    for (size_t start; (start = atomic_fetch_add(&work->next, work->share)) < total;)
        copy_part(work, start, smaller(total, start + work->share));

    if (!work->listed)
        return;
    os_spin_lock(&threads->jobs_lock);
    if (work->listed) {
        list_remove(&threads->jobs, &work->link);
        threads->open_jobs--;
        work->listed = false;
    }
    os_spin_unlock(&threads->jobs_lock);
}

static copy_job *join_oldest_job(copy_threads *threads)
{
    os_spin_lock(&threads->jobs_lock);
    copy_job *work = threads->jobs.first ? CONTAINER_OF(threads->jobs.first, copy_job, link) : NULL;
    if (work)
        work->helpers_inside++;
    os_spin_unlock(&threads->jobs_lock);
    return work;
}

/* The copying thread wakes one helper, and that one the rest, which keeps the cost off the copy's critical path. */
static void sleep_until_asked(copy_threads *threads)
{
    os_lock(&threads->sleep_lock);
    threads->sleepers++;
    if (threads->open_jobs == 0 && !threads->must_stop)
        os_wait(&threads->wake, &threads->sleep_lock);
    const bool others_sleep = --threads->sleepers > 0;
    os_unlock(&threads->sleep_lock);
    if (others_sleep)
        os_wake_all(&threads->wake);
}

static void help(void *argument)
{
    copy_threads *threads = argument;
    backoff idle = {.deadline = OS_NEVER};
    while (!threads->must_stop) {
        copy_job *work = threads->open_jobs > 0 ? join_oldest_job(threads) : NULL;
        if (work) {
            take_shares(threads, work);
            work->helpers_inside--;
        } else if (backoff_spin(&idle)) {
            continue;
        } else {
            sleep_until_asked(threads);
        }
        idle = (backoff){.deadline = OS_NEVER};
    }
}

static void call_helpers(copy_threads *threads)
{
    if (threads->has_started && threads->sleepers == 0)
        return;
    os_lock(&threads->sleep_lock);
    while (!threads->has_started && threads->started < threads->wanted &&
           os_thread_start(&threads->helpers[threads->started], "ferry-copy", help, threads)) {
        threads->started++;
        os_keep_thread_on_node(&threads->helpers[threads->started - 1], threads->numa_node, threads->started);
    }
    threads->has_started = true;
    os_unlock(&threads->sleep_lock);
    os_wake_one(&threads->wake);
}

void copy_threads_start(copy_threads *threads, copy_job *job, view to, view from, extent shape, cache_policy policy)
{
    const size_t total = extent_bytes(shape);
    extent_simplify(&shape, &to.pitch, &from.pitch);
    *job = (copy_job){.to = to, .from = from, .shape = shape, .policy = policy, .share = total};
    if (total < SMALLEST_SHARED || threads->wanted == 0)
        return;
    const size_t even_share = round_up(total / (2 * ((size_t)threads->wanted + 1)), 4 * KIB);
    job->share = smaller(LARGEST_SHARE, larger(SMALLEST_SHARE, even_share));
    job->listed = true;

    os_spin_lock(&threads->jobs_lock);
    list_append(&threads->jobs, &job->link);
    threads->open_jobs++;
    os_spin_unlock(&threads->jobs_lock);
    if (total >= SMALLEST_WORTH_WAKING)
        call_helpers(threads);
}

void copy_threads_finish(copy_threads *threads, copy_job *job)
{
    take_shares(threads, job);
    backoff waiting = {.deadline = OS_NEVER};
    while (job->helpers_inside > 0)
        backoff_pause(&waiting);
}

void copy_threads_run(copy_threads *threads, view to, view from, extent shape, cache_policy policy)
{
    copy_job job;
    copy_threads_start(threads, &job, to, from, shape, policy);
    copy_threads_finish(threads, &job);
}

void copy_threads_init(copy_threads *threads, unsigned count, int numa_node)
{
    threads->numa_node = numa_node;
    threads->wanted = count - 1;
    threads->demotes = count >= LEAST_DEMOTING_THREADS && host_copy_can_demote();
    os_mutex_init(&threads->sleep_lock);
    os_condition_init(&threads->wake);
}

void copy_threads_destroy(copy_threads *threads)
{
    os_lock(&threads->sleep_lock);
    threads->must_stop = true;
    os_wake_all(&threads->wake);
    os_unlock(&threads->sleep_lock);
    for (unsigned i = 0; i < threads->started; i++)
        os_thread_join(&threads->helpers[i]);
    os_condition_destroy(&threads->wake);
    os_mutex_destroy(&threads->sleep_lock);
}
