#include "stream/progress.h"

#include "base/numbers.h"
#include "base/patience.h"
#include "device/await.h"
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

static void note_completed(ferry_stream *stream, uint64_t number)
{
    if (number <= stream->completed)
        return;
    while (stream->marker_count > 0 && marker_at(stream, 0)->number <= number) {
        cl.ReleaseEvent(marker_at(stream, 0)->event);
        stream->marker_count--;
        stream->first_marker = stream->marker_count > 0 ? stream->first_marker + 1 : 0;
    }
    while (stream->epilogues.first) {
        epilogue *work = CONTAINER_OF(stream->epilogues.first, epilogue, link);
        if (work->number > number)
            break;
        list_remove(&stream->epilogues, &work->link);
        work->run(work, !stream->device->lost);
    }
    if (stream->device->listeners)
        listeners_hear_completed(stream->device->listeners, (stream_point){stream, number});
    stream->last_marked = stream->last_marked > number ? stream->last_marked : number;
    atomic_store_explicit(&stream->completed, number, memory_order_release);
}

/* The way to learn of progress when a marker failed, or showed a failure. Nothing may be in flight afterwards, since
 * the caller may go on to free what the commands use. */
static void finish_queue(ferry_stream *stream, cl_int failure_seen)
{
    const cl_int code = cl.Finish(stream->queue);
    if (failure_seen != CL_SUCCESS || code != CL_SUCCESS) {
        failure *earlier = error_capture();
        device_lose(stream->device, failure_seen != CL_SUCCESS ? failure_seen : code);
        error_restore(earlier);
    }
    stream->needs_flush = false;
    note_completed(stream, stream->issued);
}

static bool enqueue_marker(ferry_stream *stream)
{
    cl_event event = NULL;
    if (cl.EnqueueMarkerWithWaitList(stream->queue, 0, NULL, &event) != CL_SUCCESS)
        return false;
    add_marker(stream, event);
    stream->needs_flush = true;
    return true;
}

cl_int progress_flush(ferry_stream *stream)
{
    if (!stream->needs_flush)
        return CL_SUCCESS;
    const cl_int code = cl.Flush(stream->queue);
    stream->needs_flush = code != CL_SUCCESS;
    return code;
}

void progress_poll(ferry_stream *stream)
{
    while (stream->marker_count > 0) {
        const marker oldest = *marker_at(stream, 0);
        const cl_int status = device_await(stream->device, oldest.event, OS_AT_ONCE);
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
    if (!turn->on_worker)
        stream->needs_flush = true;

    if (turn->done)
        add_marker(stream, turn->done);
    if (turn->finished) {
        note_completed(stream, issued);
    } else if (issued % MARKER_INTERVAL == 0) {
        progress_poll(stream);
        if (stream->last_marked < issued && enqueue_marker(stream) && turn->on_worker)
            progress_flush(stream);
    }
}

static bool wait_until_issued(ferry_stream *stream, uint64_t number, double deadline)
{
    if (stream->issued < number) {
        patience waiting = {.deadline = deadline};
        os_unlock(&stream->lock);
        while (stream->issued < number && patience_spin(&waiting))
            continue;
        os_lock(&stream->lock);
    }
    while (stream->issued < number) {
        if (!os_wait_until(&stream->progressed, &stream->lock, deadline))
            return false;
    }
    return true;
}

/* The earliest marker that covers a command in the driver, flushed; NULL if the driver refuses one. */
static const marker *marker_covering(ferry_stream *stream, uint64_t number)
{
    if ((stream->last_marked < number && !enqueue_marker(stream)) || progress_flush(stream) != CL_SUCCESS)
        return NULL;
    size_t index = stream->marker_count - 1;
    while (index > 0 && marker_at(stream, index - 1)->number >= number)
        index--;
    return marker_at(stream, index);
}

bool progress_wait(ferry_stream *stream, uint64_t number, double deadline)
{
    if (!wait_until_issued(stream, number, deadline))
        return false;
    if (stream->completed >= number)
        return true;

    const marker *covering = stream->device->lost ? NULL : marker_covering(stream, number);
    if (!covering || cl.RetainEvent(covering->event) != CL_SUCCESS) {
        finish_queue(stream, CL_SUCCESS);
        return true;
    }

    const marker awaited = *covering;
    stream->waiters++;
    os_unlock(&stream->lock);
    const cl_int status = device_await(stream->device, awaited.event, deadline);
    cl.ReleaseEvent(awaited.event);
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

void point_wait_until_issued(stream_point point)
{
    os_lock(&point.stream->lock);
    wait_until_issued(point.stream, point.number, OS_NEVER);
    os_unlock(&point.stream->lock);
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

static bool is_running_on(cl_event event, cl_command_queue queue)
{
    cl_command_queue own = NULL;
    cl_int status = CL_COMPLETE;
    return cl.GetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &own, NULL) == CL_SUCCESS &&
           own == queue &&
           cl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL) == CL_SUCCESS &&
           status > CL_COMPLETE;
}

cl_event turn_take_running_event(const command_turn *turn)
{
    const ferry_stream *stream = turn->stream;
    turn_lock(turn);
    const marker *last = stream->marker_count > 0 ? marker_at(stream, stream->marker_count - 1) : NULL;
    const bool suits = last && last->number + 1 == turn->number && is_running_on(last->event, turn->queue) &&
                       cl.RetainEvent(last->event) == CL_SUCCESS;
    cl_event taken = suits ? last->event : NULL;
    turn_unlock(turn);
    return taken;
}

void turn_add_epilogue(const command_turn *turn, epilogue *work)
{
    work->number = turn->number;
    turn_lock(turn);
    list_append(&turn->stream->epilogues, &work->link);
    if (work->writes)
        turn->stream->last_host_write = turn->number;
    turn_unlock(turn);
}

bool turn_follows_write_to(const command_turn *turn, const char *host, size_t bytes)
{
    const ferry_stream *stream = turn->stream;
    bool found = false;
    turn_lock(turn);
    for (const list_link *link = stream->epilogues.first; link && !found; link = link->next) {
        const epilogue *work = CONTAINER_OF(link, const epilogue, link);
        if (work->number > stream->last_host_write)
            break;
        found = ranges_overlap((uintptr_t)work->writes, work->written_bytes, (uintptr_t)host, bytes);
    }
    turn_unlock(turn);
    return found;
}

ferry_status turn_drain(const command_turn *turn)
{
    point_wait((stream_point){turn->stream, turn->number - 1}, OS_NEVER);
    return error_raise(turn->device->lost);
}
