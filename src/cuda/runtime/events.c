/* Events, which CUDA lets a program record again and again, and host functions. */
#include "streams.h"

#include <stdlib.h>

/* One record of an event. A waiter keeps it, so that another thread can record the event again meanwhile. */
typedef struct {
    atomic_uint references;
    ferry_event *point;
    context *owner;
    uint64_t generation; /* of the owner: a reset releases `point` */
    uint64_t capture;    /* the number of the capture that it was made in, or 0 */
} event_record;

struct CUevent_st {
    pthread_mutex_t lock;
    event_record *latest; /* NULL before the first record */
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
    pthread_mutex_init(&made->lock, NULL);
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

static bool is_alive(const event_record *record)
{
    return record && context_is_alive(record->owner, record->generation);
}

/* NULL if it was never recorded, or not since a reset. */
static event_record *retain_latest(cudaEvent_t event)
{
    pthread_mutex_lock(&event->lock);
    event_record *latest = is_alive(event->latest) ? event->latest : NULL;
    if (latest)
        latest->references++;
    pthread_mutex_unlock(&event->lock);
    return latest;
}

static void release_record(event_record *record)
{
    if (!record || --record->references > 0)
        return;
    if (is_alive(record))
        ferry_event_release(record->point);
    free(record);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    TRY(check_event(event));
    release_record(event->latest);
    pthread_mutex_destroy(&event->lock);
    free(event);
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    TRY(check_event(event));
    TRY(stream_resolve(&stream));
    TRY(stream_begin_work(stream));
    ferry_event *point = ferry_record_at(here(), stream->queue);
    TRY(stream_end_work(stream, point ? FERRY_OK : ferry_last_status()));
    event_record *made = malloc(sizeof *made);
    if (!made) {
        ferry_event_release(point);
        return fail_out_of_memory();
    }
    cudaGraph_t capture = stream->capture;
    *made = (event_record){.references = 1,
                           .point = point,
                           .owner = stream->owner,
                           .generation = stream->owner->generation,
                           .capture = capture ? capture->number : 0};
    pthread_mutex_lock(&event->lock);
    event_record *earlier = event->latest;
    event->latest = made;
    pthread_mutex_unlock(&event->lock);
    release_record(earlier);
    return cudaSuccess;
}

static cudaError_t refuse_captured(void)
{
    return fail(cudaErrorCapturedEvent, "the event was recorded in a capture, and only orders that capture's streams. "
                                        "Record it after cudaGraphLaunch.");
}

static cudaError_t reach(const event_record *record, wait_mode mode)
{
    if (record->capture)
        return refuse_captured();
    TRY(from_ferry(mode == BLOCK ? ferry_event_wait_at(here(), record->point)
                                 : ferry_event_wait_for_at(here(), record->point, 0)));
    return streams_deliver(record->owner);
}

/* An event that was never recorded has happened. */
static cudaError_t synchronise(cudaEvent_t event, wait_mode mode)
{
    TRY(check_event(event));
    event_record *latest = retain_latest(event);
    const cudaError_t error = latest ? reach(latest, mode) : cudaSuccess;
    release_record(latest);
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

static cudaError_t measure(float *milliseconds, const event_record *start, const event_record *end)
{
    if (!start || !end)
        return fail(cudaErrorInvalidResourceHandle, "an event was never recorded");
    if (start->capture || end->capture)
        return refuse_captured();
    /* This waits where CUDA would answer cudaErrorNotReady. Programs that forget to wait work under CUDA only because
     * of their timing. */
    double seconds = 0;
    TRY(from_ferry(ferry_elapsed_at(here(), start->point, end->point, &seconds)));
    *milliseconds = (float)(seconds * 1e3);
    return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    if (!milliseconds)
        return fail_null("the pointer for the time");
    TRY(check_event(start));
    TRY(check_event(end));
    if (!start->has_time || !end->has_time)
        return fail(cudaErrorInvalidResourceHandle, "an event was made with cudaEventDisableTiming");
    event_record *first = retain_latest(start);
    event_record *last = retain_latest(end);
    const cudaError_t error = measure(milliseconds, first, last);
    release_record(last);
    release_record(first);
    return error;
}

/* A stream that waits for a captured event becomes a part of that capture. */
static cudaError_t follow_record(cudaStream_t stream, const event_record *record)
{
    cudaGraph_t capture = record->capture ? streams_find_capture(stream, record->capture) : NULL;
    if (record->capture && !capture)
        return refuse_captured();
    if (capture && !stream->capture)
        TRY(stream_join_capture(stream, capture));
    TRY(stream_begin_work(stream));
    const ferry_status status = ferry_after_at(here(), stream->queue, record->point);
    stream->holds++;
    return stream_end_work(stream, status);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    (void)flags;
    TRY(check_event(event));
    TRY(stream_resolve(&stream));
    event_record *latest = retain_latest(event);
    const cudaError_t error = latest ? follow_record(stream, latest) : cudaSuccess;
    release_record(latest);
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
