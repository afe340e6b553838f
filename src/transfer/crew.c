#include "transfer/crew.h"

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

cache_policy crew_policy_for(extent shape)
{
    return extent_bytes(shape) > 8 * MIB ? WRITE_PAST_CACHE : WRITE_THROUGH_CACHE;
}

/* Taking a line back from the bus is slow, so up to the length at which a ring has settled in the last-level cache, it
 * is faster not to. */
static cache_policy plain_policy_for_bus(extent shape)
{
    return extent_bytes(shape) >= 256 * KIB && extent_bytes(shape) <= 64 * MIB ? WRITE_PAST_CACHE : WRITE_THROUGH_CACHE;
}

cache_policy crew_policy_for_staging(const crew *team, staged_ends pinned, extent shape)
{
    if (team->demotes && extent_bytes(shape) >= SMALLEST_WORTH_WAKING)
        return pinned == STAGED_BOTH ? DEMOTE_BOTH : pinned == STAGED_TARGET ? DEMOTE_TARGET : DEMOTE_SOURCE;
    return pinned == STAGED_SOURCE ? crew_policy_for(shape) : plain_policy_for_bus(shape);
}

/* From byte `start` to byte `end` of the extent, counted without gaps. */
static void copy_part(const crew_job *work, size_t start, size_t end)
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
static void take_shares(crew *team, crew_job *work)
{
    const size_t total = extent_bytes(work->shape);
    for (size_t start; (start = atomic_fetch_add(&work->next, work->share)) < total;)
        copy_part(work, start, smaller(total, start + work->share));

    if (!work->listed)
        return;
    os_spin_lock(&team->jobs_lock);
    if (work->listed) {
        list_remove(&team->jobs, &work->link);
        team->open_jobs--;
        work->listed = false;
    }
    os_spin_unlock(&team->jobs_lock);
}

static crew_job *join_oldest_job(crew *team)
{
    os_spin_lock(&team->jobs_lock);
    crew_job *work = team->jobs.first ? CONTAINER_OF(team->jobs.first, crew_job, link) : NULL;
    if (work)
        work->helpers_inside++;
    os_spin_unlock(&team->jobs_lock);
    return work;
}

/* The asker wakes one helper, and that one the rest, which keeps the cost off the copy's critical path. */
static void sleep_until_asked(crew *team)
{
    os_lock(&team->sleep_lock);
    team->sleepers++;
    if (team->open_jobs == 0 && !team->must_stop)
        os_wait(&team->wake, &team->sleep_lock);
    const bool others_sleep = --team->sleepers > 0;
    os_unlock(&team->sleep_lock);
    if (others_sleep)
        os_wake_all(&team->wake);
}

static void help(void *argument)
{
    crew *team = argument;
    backoff idle = {.deadline = OS_NEVER};
    while (!team->must_stop) {
        crew_job *work = team->open_jobs > 0 ? join_oldest_job(team) : NULL;
        if (work) {
            take_shares(team, work);
            work->helpers_inside--;
        } else if (backoff_spin(&idle)) {
            continue;
        } else {
            sleep_until_asked(team);
        }
        idle = (backoff){.deadline = OS_NEVER};
    }
}

static void call_helpers(crew *team)
{
    if (team->has_started && team->sleepers == 0)
        return;
    os_lock(&team->sleep_lock);
    while (!team->has_started && team->started < team->wanted &&
           os_thread_start(&team->helpers[team->started], "ferry-copy", help, team)) {
        team->started++;
        os_keep_thread_on_node(&team->helpers[team->started - 1], team->numa_node, team->started);
    }
    team->has_started = true;
    os_unlock(&team->sleep_lock);
    os_wake_one(&team->wake);
}

void crew_start(crew *team, crew_job *job, view to, view from, extent shape, cache_policy policy)
{
    const size_t total = extent_bytes(shape);
    extent_simplify(&shape, &to.pitch, &from.pitch);
    *job = (crew_job){.to = to, .from = from, .shape = shape, .policy = policy, .share = total};
    if (total < SMALLEST_SHARED || team->wanted == 0)
        return;
    const size_t even_share = round_up(total / (2 * ((size_t)team->wanted + 1)), 4 * KIB);
    job->share = smaller(LARGEST_SHARE, larger(SMALLEST_SHARE, even_share));
    job->listed = true;

    os_spin_lock(&team->jobs_lock);
    list_append(&team->jobs, &job->link);
    team->open_jobs++;
    os_spin_unlock(&team->jobs_lock);
    if (total >= SMALLEST_WORTH_WAKING)
        call_helpers(team);
}

void crew_finish(crew *team, crew_job *job)
{
    take_shares(team, job);
    backoff waiting = {.deadline = OS_NEVER};
    while (job->helpers_inside > 0)
        backoff_pause(&waiting);
}

void crew_copy(crew *team, view to, view from, extent shape, cache_policy policy)
{
    crew_job job;
    crew_start(team, &job, to, from, shape, policy);
    crew_finish(team, &job);
}

void crew_init(crew *team, unsigned threads, int numa_node)
{
    team->numa_node = numa_node;
    team->wanted = threads - 1;
    team->demotes = threads >= LEAST_DEMOTING_THREADS && host_copy_can_demote();
    os_mutex_init(&team->sleep_lock);
    os_condition_init(&team->wake);
}

void crew_destroy(crew *team)
{
    os_lock(&team->sleep_lock);
    team->must_stop = true;
    os_wake_all(&team->wake);
    os_unlock(&team->sleep_lock);
    for (unsigned i = 0; i < team->started; i++)
        os_thread_join(&team->helpers[i]);
    os_condition_destroy(&team->wake);
    os_mutex_destroy(&team->sleep_lock);
}
