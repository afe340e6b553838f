/* Runs commands as late, and in as awkward an order, as OpenCL allows.
 *
 * Nothing starts before a flush. A flushed command is then held back until the host asks about it, or for a moment, so
 * that the queue which the host waits for overtakes the others. */
#include "icd/driver/driver.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>

#define MILLISECOND ((cl_ulong)1000000)
#define HELD_BACK_FOR (2 * MILLISECOND)
/* Commands run one at a time, so that the seed decides their order, unless one takes this long. */
#define OVERTAKEN_AFTER (20 * MILLISECOND)
/* Another thread may be about to flush. */
#define FLUSH_AWAITED_FOR (2000 * MILLISECOND)
#define NEVER CL_ULONG_MAX

enum {
    THREADS = 4
};

static pthread_cond_t has_work = PTHREAD_COND_INITIALIZER;
static pthread_cond_t progressed = PTHREAD_COND_INITIALIZER;
static list busy_queues;
static bool is_paused;
static bool is_full;
static uint64_t random_state;
static cl_event latest_running;
static cl_ulong watched_until; /* when the idle thread that keeps the time will look again; 0 if there is none */

cl_ulong engine_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (cl_ulong)now.tv_sec * 1000 * MILLISECOND + (cl_ulong)now.tv_nsec;
}

static cl_ulong earlier(cl_ulong a, cl_ulong b)
{
    return a < b ? a : b;
}

static bool one_in(unsigned chances)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (random_state >> 33) % chances == 0;
}

static cl_event command_at(list_link *link)
{
    return CONTAINER_OF(link, struct _cl_event, queue_link);
}

static cl_command_queue queue_at(list_link *link)
{
    return CONTAINER_OF(link, struct _cl_command_queue, busy_link);
}

/* When a queue's first command may start; NEVER while it waits for a flush or for another command. */
static cl_ulong start_time(cl_event first, cl_ulong now)
{
    if (first->status != CL_SUBMITTED)
        return NEVER;
    for (size_t i = 0; i < first->awaited_count; i++) {
        cl_event awaited = first->awaited[i];
        if (awaited->status == CL_QUEUED) {
            if (now < first->due_at + FLUSH_AWAITED_FOR)
                return first->due_at + FLUSH_AWAITED_FOR;
            report(CL_SUCCESS, first->call, "it waits for an event of a queue that nobody flushed, which may hang");
            engine_flush(awaited->queue);
            return now + HELD_BACK_FOR;
        }
        if (awaited->status > CL_COMPLETE)
            return NEVER;
    }
    return first->queue->wanted >= first->at.number ? now : first->due_at;
}

/* Mostly the command that was queued last. With none, says when to look again. */
static cl_event choose(cl_ulong *look_again)
{
    const cl_ulong now = engine_now();
    *look_again = NEVER;
    if (is_paused)
        return NULL;
    if (latest_running && now < latest_running->started_at + OVERTAKEN_AFTER) {
        *look_again = latest_running->started_at + OVERTAKEN_AFTER;
        return NULL;
    }
    cl_event chosen = NULL;
    for (list_link *link = busy_queues.first; link; link = link->next) {
        cl_event first = command_at(queue_at(link)->commands.first);
        if (is_full && (first->type == CL_COMMAND_NDRANGE_KERNEL || first->type == CL_COMMAND_FILL_BUFFER))
            continue;
        const cl_ulong start = start_time(first, now);
        if (start > now)
            *look_again = earlier(*look_again, start);
        else if (!chosen || (first->base.serial > chosen->base.serial) != one_in(4))
            chosen = first;
    }
    return chosen;
}

static cl_int run(cl_event command)
{
    cl_context context = command->base.context;
    context->lost |= ++counts.commands == faults.lose_at_command;
    command->status = CL_RUNNING;
    command->started_at = engine_now();
    if (context->lost || !command->run)
        return context->lost ? CL_OUT_OF_RESOURCES : CL_COMPLETE;

    latest_running = command;
    if (watched_until == 0 || watched_until > command->started_at + OVERTAKEN_AFTER)
        pthread_cond_signal(&has_work);
    pthread_mutex_unlock(&driver_lock);
    const cl_int code = command->run(command->work);
    pthread_mutex_lock(&driver_lock);
    if (latest_running == command)
        latest_running = NULL;
    if (code != CL_SUCCESS) {
        report(code, command->call, "pocl failed to run it, with the code %d", code);
        context->lost = true;
    }
    return context->lost ? CL_OUT_OF_RESOURCES : CL_COMPLETE;
}

static void retire(cl_event command, cl_int status)
{
    cl_command_queue queue = command->queue;
    list_remove(&queue->commands, &command->queue_link);
    if (!queue->commands.first)
        list_remove(&busy_queues, &queue->busy_link);
    command_finish(command, status);
    pthread_cond_broadcast(&progressed);
}

static void idle_until(cl_ulong time)
{
    if (time == NEVER) {
        pthread_cond_wait(&has_work, &driver_lock);
        return;
    }
    const struct timespec until = {(time_t)(time / (1000 * MILLISECOND)), (long)(time % (1000 * MILLISECOND))};
    watched_until = time;
    pthread_cond_clockwait(&has_work, &driver_lock, CLOCK_MONOTONIC, &until);
    watched_until = 0;
}

static void *work(void *unused)
{
    pthread_mutex_lock(&driver_lock);
    for (;;) {
        cl_ulong look_again = NEVER;
        cl_event next = choose(&look_again);
        if (next)
            retire(next, run(next));
        else
            idle_until(look_again);
    }
    return unused;
}

/* They leave the program's signals to its own threads. */
static void start_threads(void)
{
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    for (unsigned i = 0; i < THREADS; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, work, NULL) != 0)
            abort();
        pthread_detach(thread);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void engine_add(cl_event command)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_threads);
    if (!command->queue->commands.first)
        list_append(&busy_queues, &command->queue->busy_link);
    list_append(&command->queue->commands, &command->queue_link);
}

void engine_flush(cl_command_queue queue)
{
    const cl_ulong due = engine_now() + HELD_BACK_FOR;
    for (list_link *link = queue->commands.last; link && command_at(link)->status == CL_QUEUED; link = link->previous) {
        command_at(link)->status = CL_SUBMITTED;
        command_at(link)->due_at = due;
    }
    if (queue->flushed < queue->enqueued && (watched_until == 0 || watched_until > due))
        pthread_cond_signal(&has_work);
    queue->flushed = queue->enqueued;
}

void engine_want(cl_event command)
{
    cl_command_queue queue = command->queue;
    const uint64_t before = queue->wanted;
    if (command->status <= CL_COMPLETE || before >= command->at.number)
        return;
    queue->wanted = command->at.number;
    for (list_link *link = &command->queue_link; link && command_at(link)->at.number > before; link = link->previous) {
        for (size_t i = 0; i < command_at(link)->awaited_count; i++)
            engine_want(command_at(link)->awaited[i]);
    }
    pthread_cond_signal(&has_work);
}

cl_int engine_wait(cl_event command)
{
    object_hold(&command->base);
    if (command->status == CL_QUEUED)
        engine_flush(command->queue);
    engine_want(command);
    while (command->status > CL_COMPLETE)
        pthread_cond_wait(&progressed, &driver_lock);
    order_synchronise(command->at, command->follows);
    const cl_int status = command->status;
    object_drop(&command->base);
    return status;
}

const char *engine_find_user(const char *host, size_t bytes)
{
    for (list_link *queue = busy_queues.first; queue; queue = queue->next) {
        for (list_link *link = queue_at(queue)->commands.first; link; link = link->next) {
            cl_event command = command_at(link);
            if (ranges_overlap((uintptr_t)command->host, command->host_bytes, (uintptr_t)host, bytes))
                return command->call;
        }
    }
    return NULL;
}

void strict_pause(bool paused)
{
    LOCK_UNTIL_RETURN;
    is_paused = paused;
    pthread_cond_signal(&has_work);
}

void strict_occupy(bool occupied)
{
    LOCK_UNTIL_RETURN;
    is_full = occupied;
    pthread_cond_signal(&has_work);
}

void strict_seed(uint64_t seed)
{
    LOCK_UNTIL_RETURN;
    random_state = seed * 0x9E3779B97F4A7C15U;
}
