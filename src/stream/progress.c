/* How a stream learns which of its commands have finished.
 *
 * Most commands have no event. Instead the stream enqueues a marker every MARKER_INTERVAL commands, and when a wait
 * needs one. A completed marker shows that all earlier commands have finished, since the queue is in order. Their
 * completion handlers then run, and `completed` advances. */
#include "stream/progress.h"

#include "base/backoff.h"
#include "base/numbers.h"
#include "os/clock.h"
#include "stream/listener.h"
#include "stream/state.h"

/* Often enough that freed memory comes back and the depth limit lets go smoothly, seldom enough to cost nothing. */
enum {
    MARKER_INTERVAL = 256
};

static marker *marker_at(const ferry_stream *stream, size_t index)
{
    return &stream->markers[(stream->first_marker + index) % FERRY_QUEUE_DEPTH];
}

static void add_marker(ferry_stream *stream, cl_event event)
{
    *marker_at(stream, stream->marker_count++) = (marker){stream->issued, event};
    stream->last_marked = stream->issued;
}

/* Leaves this thread's error alone. */
static void lose_if_failed(ferry_device *device, cl_int code)
{
    if (code == CL_SUCCESS)
        return;
    failure *earlier = error_capture();
    device_lose(device, code);
    error_restore(earlier);
}

static void note_completed(ferry_stream *stream, uint64_t number)
{
    if (number <= stream->completed)
        return;
    if (stream->device->quirks->forgets_failed_launches)
        lose_if_failed(stream->device, watch_find_failure(&stream->device->driver.launches));
    while (stream->marker_count > 0 && marker_at(stream, 0)->number <= number) {
        event_release(&marker_at(stream, 0)->event);
        stream->marker_count--;
        stream->first_marker = stream->marker_count > 0 ? stream->first_marker + 1 : 0;
    }
    while (stream->completion_handlers.first) {
        completion_handler *work = CONTAINER_OF(stream->completion_handlers.first, completion_handler, link);
        if (work->number > number)
            break;
        list_remove(&stream->completion_handlers, &work->link);
        work->run(work, !stream->device->lost);
    }
    if (stream->device->listeners)
        listeners_hear_completed(stream->device->listeners, (stream_point){stream, number});
    inputs_release(stream, number);
    host_writes_retire(stream, number);
    if (stream->last_lengthy > stream->completed && stream->last_lengthy <= number)
        stream->device->streams->lengthy_count--;
    stream->last_marked = stream->last_marked > number ? stream->last_marked : number;
    atomic_store_explicit(&stream->completed, number, memory_order_release);
}

/* The way to learn of progress when a marker failed, or showed a failure. Nothing may be in flight afterwards, since
 * the caller may go on to free what the commands use. */
static void finish_queue(ferry_stream *stream, cl_int failure_seen)
{
    const cl_int code = queue_finish(stream->queue);
    lose_if_failed(stream->device, failure_seen != CL_SUCCESS ? failure_seen : code);
    stream->needs_flush = false;
    note_completed(stream, stream->issued);
}

static bool enqueue_marker(ferry_stream *stream)
{
    cl_event event = NULL;
    if (queue_mark(stream->queue, &event) != CL_SUCCESS)
        return false;
    add_marker(stream, event);
    stream->needs_flush = true;
    return true;
}

ferry_status progress_flush(ferry_stream *stream)
{
    const ferry_status status = stream->needs_flush ? queue_flush(stream->queue) : FERRY_OK;
    stream->needs_flush = status != FERRY_OK;
    return status;
}

/* For a wait, which has another way if this fails, and so leaves no error behind. */
static bool try_flush(ferry_stream *stream)
{
    if (!stream->needs_flush)
        return true;
    failure *earlier = error_capture();
    const bool flushed = progress_flush(stream) == FERRY_OK;
    error_restore(earlier);
    return flushed;
}

void progress_poll(ferry_stream *stream)
{
    while (stream->marker_count > 0) {
        const marker oldest = *marker_at(stream, 0);
        const cl_int status = event_await(&stream->device->driver, oldest.event, OS_AT_ONCE);
        if (status > CL_COMPLETE)
            return;
        if (status == CL_COMPLETE)
            note_completed(stream, oldest.number);
        else
            finish_queue(stream, status);
    }
}

void progress_note_issued(ferry_stream *stream, const command_turn *turn)
{
    /* Numbers that were given up behind the backlog have no entry, and pass with the entry before them. */
    const list_link *next = stream->backlog.first;
    const uint64_t issued = next ? CONTAINER_OF(next, const backlog_entry, link)->number - 1 : stream->submitted;
    atomic_store_explicit(&stream->issued, issued, memory_order_release);
    if (!turn->on_worker && (!turn->needs_no_flush || turn->done))
        stream->needs_flush = true;
    if (!turn->is_brief && issued > stream->completed) {
        if (stream->last_lengthy <= stream->completed)
            stream->device->streams->lengthy_count++;
        stream->last_lengthy = issued;
    }

    if (turn->done)
        add_marker(stream, turn->done);
    if (turn->finished) {
        note_completed(stream, issued);
    } else if (issued % MARKER_INTERVAL == 0) {
        progress_poll(stream);
        if (stream->last_marked < issued && enqueue_marker(stream) && turn->on_worker)
            try_flush(stream);
    }
}

/* Says what this worker waits for, and returns whether that waits for this worker in turn, through any others. */
static bool block_worker_on(stream_point point)
{
    static os_spinlock lock;
    os_spin_lock(&lock);
    worker_of->blocked_on = point;
    /* A circle that this worker is not part of is broken by one that is, so a long walk may give up. */
    for (unsigned steps = 0; steps < 1000 && point.stream && point.stream != worker_of && !point_is_issued(point);
         steps++)
        point = point.stream->blocked_on;
    os_spin_unlock(&lock);
    return point_is_behind_this_thread(point);
}

static bool wait_until_issued(ferry_stream *stream, uint64_t number, double deadline)
{
    if (stream->issued >= number)
        return true;
    backoff waiting = {.deadline = deadline};
    os_unlock(&stream->lock);
    while (stream->issued < number && worker_of != stream && backoff_spin(&waiting))
        continue;
    os_lock(&stream->lock);

    const bool blocks_worker = worker_of && deadline == OS_NEVER;
    for (bool goes_on = true; goes_on && stream->issued < number;) {
        const bool is_circle = blocks_worker && block_worker_on((stream_point){stream, number});
        /* Another worker may close the circle later, so a host function looks again. */
        const bool can_give_up = blocks_worker && worker_of->runs_host_function;
        if (is_circle && can_give_up)
            break;
        goes_on =
            os_wait_until(&stream->progressed, &stream->lock, can_give_up ? os_now() + 1e-3 : deadline) || can_give_up;
    }
    if (blocks_worker)
        block_worker_on((stream_point){0});
    return stream->issued >= number;
}

/* The earliest marker that covers a command in the driver, flushed; NULL if the driver refuses one. */
static const marker *marker_covering(ferry_stream *stream, uint64_t number)
{
    if ((stream->last_marked < number && !enqueue_marker(stream)) || !try_flush(stream))
        return NULL;
    size_t index = stream->marker_count - 1;
    while (index > 0 && marker_at(stream, index - 1)->number >= number)
        index--;
    return marker_at(stream, index);
}

/* Finishing the queue spins, which is as good as polling only if the end is sure to be near. Another stream's kernel
 * could keep the device from a brief one. */
static bool is_quicker_to_finish(const ferry_stream *stream, uint64_t number, double deadline)
{
    const uint64_t most_commands = 16;
    return stream->device->quirks->markers_are_slow && deadline == OS_NEVER && stream->last_marked < number &&
           stream->issued - stream->completed <= most_commands && stream->device->streams->lengthy_count == 0;
}

bool progress_wait(ferry_stream *stream, uint64_t number, double deadline)
{
    if (!wait_until_issued(stream, number, deadline))
        return false;
    if (stream->completed >= number)
        return true;

    const bool finishes = stream->device->lost || is_quicker_to_finish(stream, number, deadline);
    const marker *covering = finishes ? NULL : marker_covering(stream, number);
    if (!covering || !event_retain(covering->event)) {
        finish_queue(stream, CL_SUCCESS);
        return true;
    }

    marker awaited = *covering;
    stream->waiters++;
    os_unlock(&stream->lock);
    const cl_int status = event_await(&stream->device->driver, awaited.event, deadline);
    event_release(&awaited.event);
    os_lock(&stream->lock);

    if (status == CL_COMPLETE)
        note_completed(stream, awaited.number);
    else if (status < CL_COMPLETE)
        finish_queue(stream, status);
    if (--stream->waiters == 0 && stream->phase == STREAM_UNUSED)
        os_wake_all(&stream->progressed);
    return stream->completed >= number;
}

bool point_has_passed(stream_point point)
{
    return !point.stream || atomic_load_explicit(&point.stream->completed, memory_order_acquire) >= point.number;
}

bool point_wait(stream_point point, double deadline)
{
    if (point_has_passed(point))
        return true;
    os_lock(&point.stream->lock);
    const bool passed = progress_wait(point.stream, point.number, deadline);
    os_unlock(&point.stream->lock);
    return passed;
}

bool point_wait_until_issued(stream_point point)
{
    os_lock(&point.stream->lock);
    const bool is_issued = wait_until_issued(point.stream, point.number, OS_NEVER);
    os_unlock(&point.stream->lock);
    return is_issued;
}

stream_point point_within_reach(stream_point point)
{
    os_lock(&point.stream->lock);
    const backlog_entry *first = backlog_first_unbounded(point.stream);
    if (first && first->number <= point.number)
        point.number = first->number - 1;
    os_unlock(&point.stream->lock);
    return point;
}

bool point_is_issued(stream_point point)
{
    return point.stream->issued >= point.number;
}

bool point_is_behind_this_thread(stream_point point)
{
    return worker_of && worker_of == point.stream && point.number > worker_of->issued;
}

cl_event turn_take_running_event(const command_turn *turn)
{
    const ferry_stream *stream = turn->stream;
    const marker *last = stream->marker_count > 0 ? marker_at(stream, stream->marker_count - 1) : NULL;
    const bool suits = last && last->number + 1 == turn->number && event_is_running_on(last->event, turn->queue);
    return suits ? event_retain(last->event) : NULL;
}

void turn_on_completion(const command_turn *turn, completion_handler *work)
{
    work->number = turn->number;
    list_append(&turn->stream->completion_handlers, &work->link);
    if (work->writes)
        turn->stream->last_host_write = turn->number;
}

bool turn_follows_write_to(const command_turn *turn, const char *host, size_t bytes)
{
    const ferry_stream *stream = turn->stream;
    bool found = false;
    for (const list_link *link = stream->completion_handlers.first; link && !found; link = link->next) {
        const completion_handler *work = CONTAINER_OF(link, const completion_handler, link);
        if (work->number > stream->last_host_write)
            break;
        found = ranges_overlap((uintptr_t)work->writes, work->written_bytes, (uintptr_t)host, bytes);
    }
    return found;
}

ferry_status turn_drain(const command_turn *turn)
{
    if (!turn->on_worker)
        return FERRY_PENDING;
    progress_wait(turn->stream, turn->number - 1, OS_NEVER);
    return error_raise(turn->device->lost);
}
