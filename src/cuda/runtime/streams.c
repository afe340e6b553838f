#include "streams.h"

#include "messages.h"

#include <ferry.h>

#include <stdlib.h>
#include <string.h>

struct stream_set {
    struct CUstream_st legacy;
    pthread_mutex_t lock; /* for `others`, and for the order between them and `legacy` */
    list others;
    atomic_size_t blocking_count;
    pthread_mutex_t mail_lock;
    list written; /* of mailboxes */
    atomic_bool has_mail;
};

static atomic_bool has_host_functions;

/* Destructors often use a stream after cudaDeviceReset. So its struct is never freed, and is reused only late. */
static pthread_mutex_t destroyed_lock = PTHREAD_MUTEX_INITIALIZER;
static list destroyed; /* oldest first */
static size_t destroyed_count;

#define EACH_OTHER(stream, set) \
    for (cudaStream_t stream = stream_at((set)->others.first); (stream); (stream) = stream_at((stream)->link.next))

static cudaStream_t stream_at(list_link *link)
{
    return link ? CONTAINER_OF(link, struct CUstream_st, link) : NULL;
}

static void retire(cudaStream_t stream)
{
    stream->is_destroyed = true;
    pthread_mutex_lock(&destroyed_lock);
    list_append(&destroyed, &stream->link);
    destroyed_count++;
    pthread_mutex_unlock(&destroyed_lock);
}

static cudaStream_t new_stream(void)
{
    const size_t held_back = 256;
    pthread_mutex_lock(&destroyed_lock);
    cudaStream_t reused = destroyed_count > held_back ? stream_at(list_take_first(&destroyed)) : NULL;
    destroyed_count -= reused != NULL;
    pthread_mutex_unlock(&destroyed_lock);
    return reused ? memset(reused, 0, sizeof *reused) : calloc(1, sizeof *reused);
}

static cudaError_t check_not_destroyed(cudaStream_t stream)
{
    return stream->is_destroyed
               ? fail(cudaErrorInvalidResourceHandle, "the stream was destroyed, or made before cudaDeviceReset")
               : cudaSuccess;
}

static void *create_set(ferry_device *device)
{
    stream_set *set = calloc(1, sizeof *set);
    if (!set) {
        ferry_set_error_at(here(), FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
        return NULL;
    }
    set->legacy.owner = context_if_open(context_ordinal_of(device));
    set->legacy.set = set;
    set->legacy.queue = ferry_default_stream_at(here(), device);
    pthread_mutex_init(&set->lock, NULL);
    pthread_mutex_init(&set->mail_lock, NULL);
    return set;
}

static void free_messages(message_buffer *box)
{
    if (box->on_device)
        ferry_free_at(here(), box->on_device);
    box->on_device = NULL;
}

static void destroy_set(void *state)
{
    stream_set *set = state;
    for (cudaStream_t stream; (stream = stream_at(list_take_first(&set->others))) != NULL;) {
        free_messages(&stream->messages);
        retire(stream);
    }
    free_messages(&set->legacy.messages);
    pthread_mutex_destroy(&set->lock);
    pthread_mutex_destroy(&set->mail_lock);
    free(set);
}

static cudaError_t set_of(const context *owner, stream_set **set)
{
    static const ferry_state_type type = {create_set, destroy_set};
    *set = ferry_device_state_at(here(), owner->device, &type);
    return *set ? cudaSuccess : fail_as(cudaErrorInitializationError);
}

static cudaError_t current_set(stream_set **set)
{
    context *owner = NULL;
    TRY(context_current(&owner));
    return set_of(owner, set);
}

static cudaError_t create_stream(stream_set *set, bool is_blocking, bool is_per_thread, cudaStream_t *made)
{
    cudaStream_t stream = new_stream();
    if (!stream)
        return fail_out_of_memory();
    stream->owner = set->legacy.owner;
    stream->set = set;
    stream->is_blocking = is_blocking;
    stream->is_per_thread = is_per_thread;
    stream->thread = pthread_self();
    stream->queue = ferry_stream_create_at(here(), stream->owner->device);
    if (!stream->queue) {
        retire(stream);
        return fail_as(cudaErrorMemoryAllocation);
    }
    pthread_mutex_lock(&set->lock);
    list_append(&set->others, &stream->link);
    set->blocking_count += is_blocking;
    pthread_mutex_unlock(&set->lock);
    *made = stream;
    return cudaSuccess;
}

cudaError_t stream_resolve(cudaStream_t *stream)
{
    if (*stream && *stream != cudaStreamLegacy && *stream != cudaStreamPerThread) {
        TRY(check_not_destroyed(*stream));
        return context_check((*stream)->owner);
    }
    stream_set *set = NULL;
    TRY(current_set(&set));
    if (*stream != cudaStreamPerThread) {
        *stream = &set->legacy;
        return cudaSuccess;
    }
    pthread_mutex_lock(&set->lock);
    EACH_OTHER(other, set)
    if (other->is_per_thread && pthread_equal(other->thread, pthread_self()))
        *stream = other;
    pthread_mutex_unlock(&set->lock);
    return *stream == cudaStreamPerThread ? create_stream(set, true, true, stream) : cudaSuccess;
}

static void raise_to(_Atomic uint64_t *count, uint64_t least)
{
    for (uint64_t seen = *count; seen < least && !atomic_compare_exchange_weak(count, &seen, least);)
        continue;
}

static ferry_status follow(cudaStream_t later, cudaStream_t earlier)
{
    ferry_event *event = ferry_record_at(here(), earlier->queue);
    const ferry_status status = event ? ferry_after_at(here(), later->queue, event) : ferry_last_status();
    ferry_event_release(event);
    later->holds++;
    return status;
}

static ferry_status lead_default_stream(cudaStream_t stream)
{
    const uint64_t queued = stream->queued;
    if (!stream->is_blocking || stream->settled >= queued)
        return FERRY_OK;
    raise_to(&stream->settled, queued);
    return follow(&stream->set->legacy, stream);
}

static ferry_status follow_default_stream(cudaStream_t stream)
{
    cudaStream_t legacy = &stream->set->legacy;
    const uint64_t queued = legacy->queued;
    if (stream->followed >= queued || legacy->settled >= queued)
        return FERRY_OK;
    stream->followed = queued;
    return follow(stream, legacy);
}

cudaError_t stream_begin_work(cudaStream_t stream)
{
    stream_set *set = stream->set;
    const bool is_legacy = stream == &set->legacy;
    if (is_legacy ? set->blocking_count == 0 : !stream->is_blocking || stream->capture)
        return cudaSuccess;

    ferry_status status = FERRY_OK;
    cudaGraph_t capture = NULL;
    pthread_mutex_lock(&set->lock);
    if (!is_legacy)
        status = follow_default_stream(stream);
    for (list_link *link = set->others.first; is_legacy && link && status == FERRY_OK && !capture; link = link->next) {
        cudaStream_t other = stream_at(link);
        capture = other->is_blocking ? other->capture : NULL;
        if (capture)
            capture->is_invalidated = true;
        else
            status = lead_default_stream(other);
    }
    pthread_mutex_unlock(&set->lock);
    if (capture)
        return fail(cudaErrorStreamCaptureImplicit,
                    "the default stream would have to wait for a stream that is capturing. Make this call before the "
                    "capture, or on that stream.");
    return status == FERRY_OK ? cudaSuccess : stream_end_work(stream, status);
}

cudaError_t stream_end_work(cudaStream_t stream, ferry_status status)
{
    cudaGraph_t capture = stream->capture;
    if (status == FERRY_OK) {
        stream->queued += !capture;
        return cudaSuccess;
    }
    const cudaError_t error = from_ferry(status);
    if (capture) {
        capture->is_invalidated = true;
        return error;
    }
    /* Only a wait clears the failure. If that may have cost earlier work, the program's next wait fails too. */
    const uint64_t holds = stream->holds;
    ferry_wait_at(here(), stream->queue);
    if (stream->holds_passed < holds)
        stream->deferred = error;
    raise_to(&stream->holds_passed, holds);
    return error;
}

cudaError_t stream_pass_turn(cudaStream_t stream)
{
    TRY(stream_begin_work(stream));
    return stream_end_work(stream, FERRY_OK);
}

cudaError_t stream_default_of(const context *owner, cudaStream_t *stream)
{
    stream_set *set = NULL;
    TRY(set_of(owner, &set));
    *stream = &set->legacy;
    return cudaSuccess;
}

cudaError_t stream_follow(cudaStream_t later, cudaStream_t earlier)
{
    TRY(stream_begin_work(earlier));
    TRY(stream_begin_work(later));
    return stream_end_work(later, follow(later, earlier));
}

void stream_note_host_function(cudaStream_t stream)
{
    has_host_functions = true;
    stream->holds++;
}

/* Only a wait shows that Ferry counts a host function as finished: it does so some time after the function returns. */
bool stream_may_follow_host_function(cudaStream_t stream)
{
    return has_host_functions && stream->holds_passed < stream->holds;
}

cudaError_t stream_refuse_if_capturing(cudaStream_t stream, const char *what)
{
    cudaGraph_t capture = stream->capture;
    if (!capture)
        return cudaSuccess;
    capture->is_invalidated = true;
    return fail(cudaErrorStreamCaptureUnsupported, "a program cannot %s while that stream is capturing", what);
}

static void deliver_at_exit(void)
{
    for (int i = 0; i < MAX_DEVICES; i++)
        if (context_if_open(i))
            streams_deliver(context_if_open(i));
}

void message_buffer_begin_writing(message_buffer *box, cudaStream_t writer)
{
    static atomic_bool is_delivered_at_exit;
    if (!atomic_exchange(&is_delivered_at_exit, true))
        (void)atexit(deliver_at_exit);
    pthread_mutex_lock(&writer->set->mail_lock);
    if (!box->writer)
        list_append(&writer->set->written, &box->link);
    box->writer = writer;
    writer->set->has_mail = true;
}

void message_buffer_end_writing(cudaStream_t writer)
{
    pthread_mutex_unlock(&writer->set->mail_lock);
}

cudaError_t streams_deliver(context *owner)
{
    stream_set *set = NULL;
    TRY(set_of(owner, &set));
    if (!set->has_mail)
        return context_check(owner);
    cudaError_t error = cudaSuccess;
    pthread_mutex_lock(&set->mail_lock);
    for (list_link *link = set->written.first; link; link = link->next) {
        message_buffer *box = CONTAINER_OF(link, message_buffer, link);
        ferry_stream *queue = box->writer->queue;
        cudaError_t own = from_ferry(ferry_wait_for_at(here(), queue, 0));
        if (own == cudaErrorNotReady)
            continue;
        if (own == cudaSuccess)
            own = messages_deliver(owner, queue, box->on_device);
        error = error == cudaSuccess ? own : error;
        box->writer = NULL;
        list_remove(&set->written, link);
    }
    set->has_mail = set->written.first != NULL;
    pthread_mutex_unlock(&set->mail_lock);
    return error == cudaSuccess ? context_check(owner) : error;
}

static cudaError_t take_deferred(cudaStream_t stream)
{
    const cudaError_t error = atomic_exchange(&stream->deferred, cudaSuccess);
    return error == cudaSuccess ? cudaSuccess : fail_again(error);
}

static cudaError_t settle(cudaStream_t stream, wait_mode mode)
{
    const uint64_t queued = stream->queued;
    const uint64_t holds = stream->holds;
    TRY(from_ferry(mode == BLOCK ? ferry_wait_at(here(), stream->queue) : ferry_wait_for_at(here(), stream->queue, 0)));
    raise_to(&stream->settled, queued);
    raise_to(&stream->holds_passed, holds);
    TRY(streams_deliver(stream->owner));
    return take_deferred(stream);
}

cudaError_t stream_wait(cudaStream_t stream)
{
    TRY(stream_refuse_if_capturing(stream, "wait for a stream"));
    return settle(stream, BLOCK);
}

static bool has_undelivered_messages(cudaStream_t stream)
{
    bool has_written = false;
    pthread_mutex_lock(&stream->set->mail_lock);
    for (list_link *link = stream->set->written.first; link; link = link->next)
        has_written |= CONTAINER_OF(link, message_buffer, link)->writer == stream;
    pthread_mutex_unlock(&stream->set->mail_lock);
    return has_written;
}

/* Waits until no message buffer has this stream as its writer. */
static cudaError_t deliver_all_from(cudaStream_t stream)
{
    cudaError_t error = cudaSuccess;
    while (has_undelivered_messages(stream)) {
        const cudaError_t waited = from_ferry(ferry_wait_at(here(), stream->queue));
        const cudaError_t delivered = streams_deliver(stream->owner);
        error = waited != cudaSuccess ? waited : delivered;
    }
    return error;
}

cudaError_t message_buffer_close(message_buffer *box)
{
    cudaStream_t writer = box->writer;
    const cudaError_t error = writer ? deliver_all_from(writer) : cudaSuccess;
    free_messages(box);
    return error;
}

cudaGraph_t streams_find_capture(cudaStream_t neighbour, uint64_t number)
{
    cudaGraph_t found = NULL;
    pthread_mutex_lock(&neighbour->set->lock);
    EACH_OTHER(stream, neighbour->set)
    {
        cudaGraph_t capture = stream->capture;
        if (capture && capture->number == number)
            found = capture;
    }
    pthread_mutex_unlock(&neighbour->set->lock);
    return found;
}

cudaError_t stream_join_capture(cudaStream_t stream, cudaGraph_t capture)
{
    if (stream == &stream->set->legacy)
        return fail(cudaErrorStreamCaptureUnsupported, "the default stream cannot capture. Use cudaStreamCreate.");
    /* Neither can be done through a stream that is recording. */
    TRY(deliver_all_from(stream));
    pthread_mutex_lock(&stream->set->lock);
    const ferry_status status = lead_default_stream(stream);
    stream->capture = status == FERRY_OK ? capture : NULL;
    pthread_mutex_unlock(&stream->set->lock);
    return from_ferry(status);
}

void streams_leave_capture(cudaGraph_t capture)
{
    stream_set *set = capture->origin->set;
    pthread_mutex_lock(&set->lock);
    EACH_OTHER(stream, set)
    if (stream->capture == capture)
        stream->capture = NULL;
    pthread_mutex_unlock(&set->lock);
    capture->origin = NULL;
}

cudaError_t streams_wait_for_all(context *owner)
{
    stream_set *set = NULL;
    TRY(set_of(owner, &set));
    const uint64_t queued = set->legacy.queued;
    TRY(from_ferry(ferry_device_wait_at(here(), owner->device)));
    raise_to(&set->legacy.settled, queued);
    TRY(streams_deliver(owner));

    cudaError_t error = take_deferred(&set->legacy);
    pthread_mutex_lock(&set->lock);
    EACH_OTHER(stream, set)
    if (error == cudaSuccess)
        error = take_deferred(stream);
    pthread_mutex_unlock(&set->lock);
    return error;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    stream_set *set = NULL;
    if (!stream)
        return fail_null("the pointer for the stream");
    if (flags > cudaStreamNonBlocking)
        return fail(cudaErrorInvalidValue, "%#x is no flag of a stream", flags);
    TRY(current_set(&set));
    return create_stream(set, flags != cudaStreamNonBlocking, false, stream);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    (void)priority;
    return cudaStreamCreateWithFlags(stream, flags);
}

ferry_stream *ferry_cuda_stream(cudaStream_t stream)
{
    if (stream_resolve(&stream) != cudaSuccess || stream_pass_turn(stream) != cudaSuccess)
        return NULL;
    stream_note_host_function(stream);
    return stream->queue;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags)
{
    if (!flags)
        return fail_null("the pointer for the flags");
    TRY(stream_resolve(&stream));
    *flags = stream->is_blocking || stream == &stream->set->legacy ? cudaStreamDefault : cudaStreamNonBlocking;
    return cudaSuccess;
}

/* Its work goes on, and the default stream still waits for it. Only messages, which are read through it, delay this. */
cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    if (!stream || stream == cudaStreamLegacy || stream == cudaStreamPerThread)
        return fail(cudaErrorInvalidResourceHandle, "a default stream cannot be destroyed");
    TRY(check_not_destroyed(stream));
    TRY(stream_refuse_if_capturing(stream, "destroy a stream"));
    const cudaError_t error = deliver_all_from(stream);
    stream_set *set = stream->set;
    pthread_mutex_lock(&set->lock);
    const ferry_status status = lead_default_stream(stream);
    list_remove(&set->others, &stream->link);
    set->blocking_count -= stream->is_blocking;
    pthread_mutex_unlock(&set->lock);
    if (stream->deferred != cudaSuccess)
        set->legacy.deferred = stream->deferred;
    free_messages(&stream->messages);
    ferry_stream_release(stream->queue);
    retire(stream);
    return error == cudaSuccess ? from_ferry(status) : error;
}

static cudaError_t synchronise(cudaStream_t stream, wait_mode mode)
{
    TRY(stream_resolve(&stream));
    TRY(stream_refuse_if_capturing(stream, "wait for a stream"));
    if (stream == &stream->set->legacy)
        TRY(stream_begin_work(stream));
    return settle(stream, mode);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return synchronise(stream, BLOCK);
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    return synchronise(stream, POLL);
}

cudaError_t cudaDeviceSynchronize(void)
{
    context *owner = NULL;
    TRY(context_current(&owner));
    return streams_wait_for_all(owner);
}

cudaError_t cudaDeviceReset(void)
{
    int ordinal = 0;
    cudaGetDevice(&ordinal);
    context *owner = context_if_open(ordinal);
    const cudaError_t waited = owner && owner->fatal == cudaSuccess ? streams_wait_for_all(owner) : cudaSuccess;
    const cudaError_t closed = context_close();
    return waited != cudaSuccess ? waited : closed;
}

cudaError_t cudaThreadSynchronize(void)
{
    return cudaDeviceSynchronize();
}

cudaError_t cudaThreadExit(void)
{
    return cudaDeviceReset();
}
