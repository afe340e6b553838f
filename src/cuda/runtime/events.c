/* Events, which CUDA lets a program record again and again, and host functions. */
#include "streams.h"

#include <stdlib.h>

struct CUevent_st {
    pthread_rwlock_t lock; /* waiters share it, and keep a later record from releasing `latest` */
    ferry_event *latest;   /* NULL before the first record */
    context *owner;
    uint64_t generation; /* of the owner, when it was recorded: a reset releases it */
    uint64_t capture;    /* the number of the capture that it was recorded in, or 0 */
    bool has_time;
};

typedef struct {
    cudaHostFn_t function; /* or else */
    cudaStreamCallback_t callback;
    cudaStream_t handle; /* as the program gave it */
    void *user;
} host_function;

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    context *owner = NULL;
    if (!event)
        return fail_null("the pointer for the event");
    TRY(context_current(&owner));
    cudaEvent_t made = calloc(1, sizeof *made);
    if (!made)
        return fail_out_of_memory();
    pthread_rwlock_init(&made->lock, NULL);
    made->has_time = !(flags & cudaEventDisableTiming);
    *event = made;
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

static cudaError_t check_event(cudaEvent_t event)
{
    return event ? cudaSuccess
                 : fail(cudaErrorInvalidResourceHandle, "the event is NULL. Make it with cudaEventCreate.");
}

static ferry_event *latest_of(cudaEvent_t event)
{
    const bool is_alive =
        event->latest && context_if_open(event->owner->ordinal) && event->owner->generation == event->generation;
    return is_alive ? event->latest : NULL;
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    TRY(check_event(event));
    ferry_event_release(latest_of(event));
    pthread_rwlock_destroy(&event->lock);
    free(event);
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    TRY(check_event(event));
    TRY(stream_resolve(&stream));
    TRY(stream_begin_work(stream));
    ferry_event *recorded = ferry_record_at(here(), stream->queue);
    TRY(stream_end_work(stream, recorded ? FERRY_OK : ferry_last_status()));
    cudaGraph_t capture = stream->capture;
    pthread_rwlock_wrlock(&event->lock);
    ferry_event_release(latest_of(event));
    event->latest = recorded;
    event->owner = stream->owner;
    event->generation = stream->owner->generation;
    event->capture = capture ? capture->number : 0;
    pthread_rwlock_unlock(&event->lock);
    return cudaSuccess;
}

static cudaError_t refuse_captured(void)
{
    return fail(cudaErrorCapturedEvent, "the event was recorded in a capture, and only orders that capture's streams. "
                                        "Record it after cudaGraphLaunch.");
}

/* With the lock held. One that was never recorded has happened. */
static cudaError_t reach(cudaEvent_t event, wait_mode mode)
{
    ferry_event *latest = latest_of(event);
    if (!latest)
        return cudaSuccess;
    if (event->capture)
        return refuse_captured();
    TRY(from_ferry(mode == BLOCK ? ferry_event_wait_at(here(), latest) : ferry_event_wait_for_at(here(), latest, 0)));
    return streams_deliver(event->owner);
}

static cudaError_t synchronise(cudaEvent_t event, wait_mode mode)
{
    TRY(check_event(event));
    pthread_rwlock_rdlock(&event->lock);
    const cudaError_t error = reach(event, mode);
    pthread_rwlock_unlock(&event->lock);
    return error;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return synchronise(event, BLOCK);
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return synchronise(event, POLL);
}

static cudaError_t measure(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    if (!start->has_time || !end->has_time)
        return fail(cudaErrorInvalidResourceHandle, "an event was made with cudaEventDisableTiming");
    if (!latest_of(start) || !latest_of(end))
        return fail(cudaErrorInvalidResourceHandle, "an event was never recorded");
    if (start->capture || end->capture)
        return refuse_captured();
    /* This waits where CUDA would answer cudaErrorNotReady. Programs that forget to wait work under CUDA only because
     * of their timing. */
    double seconds = 0;
    TRY(from_ferry(ferry_elapsed_at(here(), start->latest, end->latest, &seconds)));
    *milliseconds = (float)(seconds * 1e3);
    return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    if (!milliseconds)
        return fail_null("the pointer for the time");
    TRY(check_event(start));
    TRY(check_event(end));
    pthread_rwlock_rdlock(&start->lock);
    pthread_rwlock_rdlock(&end->lock);
    const cudaError_t error = measure(milliseconds, start, end);
    pthread_rwlock_unlock(&end->lock);
    pthread_rwlock_unlock(&start->lock);
    return error;
}

/* A stream that waits for a captured event becomes a part of that capture. */
static cudaError_t follow_event(cudaStream_t stream, cudaEvent_t event)
{
    ferry_event *latest = latest_of(event);
    if (!latest)
        return cudaSuccess;
    cudaGraph_t capture = event->capture ? streams_find_capture(stream, event->capture) : NULL;
    if (event->capture && !capture)
        return refuse_captured();
    if (capture && !stream->capture)
        TRY(stream_join_capture(stream, capture));
    TRY(stream_begin_work(stream));
    const ferry_status status = ferry_after_at(here(), stream->queue, latest);
    stream->holds++;
    return stream_end_work(stream, status);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    (void)flags;
    TRY(check_event(event));
    TRY(stream_resolve(&stream));
    pthread_rwlock_rdlock(&event->lock);
    const cudaError_t error = follow_event(stream, event);
    pthread_rwlock_unlock(&event->lock);
    return error;
}

static ferry_status run_host_function(void *user)
{
    const host_function *call = user;
    if (call->function)
        call->function(call->user);
    else
        call->callback(call->handle, cudaSuccess, call->user);
    return FERRY_OK;
}

static cudaError_t queue_host_function(host_function given)
{
    cudaStream_t stream = given.handle;
    if (!given.function && !given.callback)
        return fail_null("the function");
    TRY(stream_resolve(&stream));
    TRY(stream_begin_work(stream));
    host_function *call = malloc(sizeof *call);
    if (!call)
        return fail_out_of_memory();
    *call = given;
    /* In a capture, the clean-up runs once the graph is released. */
    ferry_status status = ferry_call_at(here(), stream->queue, run_host_function, call);
    if (status == FERRY_OK)
        status = ferry_defer_at(here(), stream->queue, free, call);
    stream_note_host_function(stream);
    const cudaError_t error = stream_end_work(stream, status);
    if (status != FERRY_OK)
        free(call);
    return error;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *user)
{
    return queue_host_function((host_function){.function = function, .handle = stream, .user = user});
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *user, unsigned flags)
{
    (void)flags;
    return queue_host_function((host_function){.callback = callback, .handle = stream, .user = user});
}
