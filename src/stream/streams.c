/* Making streams, and taking them back. */
#include "stream/streams.h"

#include "os/clock.h"
#include "os/process.h"
#include "stream/state.h"

#include <stdlib.h>

/* The streams of closed devices. */
static os_mutex unused_lock = OS_MUTEX_INIT;
static list unused_streams;

static ferry_stream *allocate_stream(void)
{
    const size_t first_room = 16;
    ferry_stream *stream = calloc(1, sizeof *stream);
    marker *markers = malloc(FERRY_QUEUE_DEPTH * sizeof *markers);
    pending_error *pending_errors = malloc(first_room * sizeof *pending_errors);
    if (!stream || !markers || !pending_errors) {
        free(stream);
        free(markers);
        free(pending_errors);
        error_out_of_host_memory();
        return NULL;
    }
    os_mutex_init(&stream->lock);
    os_mutex_init(&stream->host_writes.lock);
    os_condition_init(&stream->progressed);
    os_condition_init(&stream->has_work);
    stream->markers = markers;
    stream->pending_errors = pending_errors;
    stream->pending_error_room = first_room;
    return stream;
}

static ferry_stream *take_unused(void)
{
    os_lock(&unused_lock);
    list_link *link = list_take_first(&unused_streams);
    os_unlock(&unused_lock);
    return link ? CONTAINER_OF(link, ferry_stream, link) : allocate_stream();
}

static void put_unused(ferry_stream *stream)
{
    os_lock(&unused_lock);
    list_append(&unused_streams, &stream->link);
    os_unlock(&unused_lock);
}

static ferry_stream *add_stream(ferry_device *device)
{
    ferry_stream *stream = take_unused();
    if (!stream)
        return NULL;
    if (queue_create(&device->driver, false, &stream->plain_queue) != FERRY_OK) {
        put_unused(stream);
        return NULL;
    }
    os_lock(&stream->lock);
    stream->device = device;
    stream->queue = stream->plain_queue;
    stream->memory = (stream_memory){.zeros = NULL};
    stream->driver_depth = device->quirks->queue_depth ? device->quirks->queue_depth : FERRY_QUEUE_DEPTH;
    stream->phase = STREAM_OPEN;
    os_unlock(&stream->lock);

    os_lock(&device->streams->lock);
    list_append(&device->streams->streams, &stream->link);
    stream->index = device->streams->stream_count++;
    os_unlock(&device->streams->lock);
    return stream;
}

ferry_stream *streams_next(const ferry_device *device, const ferry_stream *previous)
{
    os_lock(&device->streams->lock);
    list_link *link = previous ? previous->link.next : device->streams->streams.first;
    os_unlock(&device->streams->lock);
    return link ? CONTAINER_OF(link, ferry_stream, link) : NULL;
}

/* A released stream's failure waits for ferry_device_wait, out of the way of the stream's next user. */
static void orphan_failure(ferry_stream *stream)
{
    failure *finding = atomic_exchange(&stream->finding, NULL);
    failure_release(stream->failed ? finding : NULL);
    stream->failed = stream->failed ? stream->failed : finding;
    failure *none = NULL;
    if (stream->is_joined)
        failure_release(failure_collect(stream));
    stream->is_joined = false;
    stream->trunk = NULL;
    if (stream->failed && !atomic_compare_exchange_strong(&stream->device->streams->orphaned, &none, stream->failed))
        failure_release(stream->failed);
    stream->failed = NULL;
    failure_forget_pending_errors(stream);
}

/* An earlier branch may still be busy, but all that it holds comes before the new one anyway. So a loop of calls that
 * branch needs no more streams than one of them. */
static bool can_branch_again(const ferry_stream *stream, const ferry_stream *trunk)
{
    return trunk && stream->trunk == trunk && stream->is_joined && !stream->failed && stream->pending_error_count == 0;
}

void streams_put_released(ferry_stream *stream)
{
    struct stream_set *set = stream->device->streams;
    recording_leave(stream);
    stream->phase = STREAM_RELEASED;
    os_lock(&set->lock);
    list_append(&set->released, &stream->released_link);
    set->released_count++;
    os_unlock(&set->lock);
}

/* It has been taken off the list of the released, and goes back there if it is still busy. */
static bool reopen(ferry_stream *stream, const ferry_stream *trunk, double deadline)
{
    os_lock(&stream->lock);
    bool is_free = can_branch_again(stream, trunk);
    if (!is_free && progress_wait(stream, stream->submitted, deadline) && stream->completed == stream->submitted) {
        is_free = true;
        adoption_end_if_idle(stream);
        orphan_failure(stream);
    }
    if (is_free) {
        stream->is_joined = false;
        stream->phase = STREAM_OPEN;
    } else {
        streams_put_released(stream);
    }
    os_unlock(&stream->lock);
    return is_free;
}

static ferry_stream *reuse_released(struct stream_set *set, const ferry_stream *trunk)
{
    /* Bounds the work that a program can queue by making, filling and releasing one stream after another. */
    const size_t most_released_and_busy = 256;
    for (size_t busy = 0; busy <= most_released_and_busy; busy++) {
        os_lock(&set->lock);
        list_link *oldest = busy < set->released_count ? list_take_first(&set->released) : NULL;
        set->released_count -= oldest != NULL;
        os_unlock(&set->lock);
        if (!oldest)
            break;
        ferry_stream *stream = CONTAINER_OF(oldest, ferry_stream, released_link);
        if (reopen(stream, trunk, busy == most_released_and_busy && !worker_of ? OS_NEVER : OS_AT_ONCE))
            return stream;
    }
    return NULL;
}

ferry_stream *streams_take(ferry_site site, ferry_device *device, const ferry_stream *trunk)
{
    if (device_check(site, device) != FERRY_OK)
        return NULL;
    ferry_stream *stream = reuse_released(device->streams, trunk);
    if (!stream)
        stream = add_stream(device);
    if (stream)
        stream->outer = trunk ? trunk->outer : NULL;
    else
        error_locate(site);
    return stream;
}

ferry_stream *ferry_stream_create_at(ferry_site site, ferry_device *device)
{
    return streams_take(site, device, NULL);
}

void ferry_stream_release(ferry_stream *stream)
{
    if (!stream || os_is_forked_child())
        return;
    os_lock(&stream->lock);
    if (stream->phase == STREAM_OPEN && stream != stream->device->streams->default_stream)
        streams_put_released(stream);
    adoption_end_if_idle(stream);
    os_unlock(&stream->lock);
}

ferry_stream *ferry_default_stream_at(ferry_site site, ferry_device *device)
{
    return error_check_handle(site, device, "the device") == FERRY_OK ? device->streams->default_stream : NULL;
}

bool streams_keep_for_queued_work(storage *freed, bool host_reaches)
{
    struct stream_set *set = freed->device->streams;
    const bool for_kernels =
        set && freed->device->info.has_real_addresses && resource_follow(&freed->resource, &set->kernels);
    return (set && host_reaches && resource_follow(&freed->resource, &host_functions)) || for_kernels;
}

resource *streams_kernels(const ferry_device *device)
{
    return &device->streams->kernels;
}

stream_memory *stream_memory_of(ferry_stream *stream)
{
    return &stream->memory;
}

size_t stream_index(const ferry_stream *stream)
{
    return stream->index;
}

ferry_device *stream_device(const ferry_stream *stream)
{
    return stream->device;
}

ferry_device *ferry_stream_device_at(ferry_site site, const ferry_stream *stream)
{
    return stream_check(site, stream) == FERRY_OK ? stream->device : NULL;
}

ferry_status streams_open(ferry_device *device)
{
    device->streams = calloc(1, sizeof *device->streams);
    if (!device->streams)
        return error_out_of_host_memory();
    os_mutex_init(&device->streams->lock);
    device->streams->default_stream = add_stream(device);
    return device->streams->default_stream ? FERRY_OK : ferry_last_status();
}

static void close_stream(ferry_stream *stream)
{
    backlog_stop_worker(stream);
    os_lock(&stream->lock);
    stream->phase = STREAM_UNUSED;
    /* Another device's worker may not yet have noticed that the event it waits for has happened. */
    while (stream->waiters > 0)
        os_wait(&stream->progressed, &stream->lock);
    orphan_failure(stream);
    queues_close(stream);
    host_writes_close(stream);
    stream->device = NULL;
    os_unlock(&stream->lock);
    put_unused(stream);
}

void streams_close(ferry_device *device)
{
    struct stream_set *set = device->streams;
    if (!set)
        return;
    for (list_link *link; (link = list_take_first(&set->streams)) != NULL;)
        close_stream(CONTAINER_OF(link, ferry_stream, link));
    events_close(device);
    resource_forget(&set->kernels);
    failure_release(set->orphaned);
    os_mutex_destroy(&set->lock);
    free(set);
    device->streams = NULL;
}
