/* Events: points in a stream that the host and other streams can wait for. */
#include "base/quarantine.h"
#include "driver/codes.h"
#include "os/clock.h"
#include "os/process.h"
#include "stream/listener.h"
#include "stream/progress.h"
#include "stream/state.h"
#include "stream/streams.h"

struct ferry_event {
    atomic_uint references;
    atomic_bool is_released; /* by the user, or by its device's close */
    ferry_device *device;
    stream_point point;
    recorded_event recorded; /* if this is set, it never happens, and the rest means nothing */
    list_link link;
    earlier_writes writes; /* its stream's, when it was recorded */

    /* Set when the stream issues the event, and so to be read only after that. */
    cl_event marker; /* NULL if it carries a failure */
    failure *carried;
    bool follows_host_write; /* the driver passing the marker is not enough: a completion handler has yet to run */
};

static ferry_event *event_of(const command *record)
{
    return *(ferry_event *const *)record->body;
}

static void drop(ferry_event *event)
{
    if (--event->references > 0)
        return;
    event_release(&event->marker);
    failure_release(event->carried);
    earlier_writes_release(&event->writes);
    quarantine_handle(event);
}

static ferry_status event_check(ferry_site site, const ferry_event *event)
{
    return handle_check(site, event, event && event->is_released, "the event");
}

static void retain_event(const command *record)
{
    event_of(record)->references++;
}

static void release_event(const command *record)
{
    drop(event_of(record));
}

static ferry_status enqueue_marker(ferry_event *event, command_turn *turn)
{
    const ferry_status status = turn_use_timed_queue(turn);
    if (status != FERRY_OK)
        return status;
    /* NVIDIA's driver passes the markers of all queues in one order, which halves the speed of a pipeline of three
     * streams. A copy's own event has no such cost. */
    turn->done = turn_take_running_event(turn);
    const cl_int code = turn->done ? CL_SUCCESS : queue_mark(turn->queue, &turn->done);
    event->marker = event_retain(turn->done);
    return driver_check(code == CL_SUCCESS && !event->marker ? CL_OUT_OF_RESOURCES : code, "record an event");
}

static command command_for(const command_type *type, ferry_site site, ferry_event *const *event)
{
    return (command){.type = type, .site = site, .body = (const void *)event, .body_bytes = sizeof(ferry_event *)};
}

static ferry_status run_record(const command *self, command_turn *turn)
{
    ferry_event *event = event_of(self);
    event->follows_host_write = turn->stream->last_host_write > turn->stream->completed;
    event->carried = failure_retain(turn->after);
    if (turn->after || enqueue_marker(event, turn) == FERRY_OK)
        return FERRY_OK;
    const ferry_status status = error_locate(self->site);
    event->carried = error_capture();
    return status;
}

ferry_event *ferry_record_at(ferry_site site, ferry_stream *stream)
{
    static const command_type type = {
        .run = run_record,
        .retain = retain_event,
        .release = release_event,
        .runs_after_failure = true,
        .kind = COMMAND_RECORD,
        .label = "event",
    };
    if (stream_check(site, stream) != FERRY_OK)
        return NULL;
    ferry_event *event = calloc_or_error(sizeof *event);
    if (!event) {
        stream_refuse(site, stream);
        return NULL;
    }
    event->references = 1;
    event->device = stream->device;

    const command record = command_for(&type, site, &event);
    stream_begin(stream);
    event->point = (stream_point){stream, stream->submitted + 1};
    event->writes = host_writes_so_far(stream);
    const ferry_status status =
        recording_of(stream) ? recording_add_event(stream, site, &event->recorded) : stream_submit(stream, &record);
    if (stream_finish(site, stream, status) != FERRY_OK) {
        drop(event);
        return NULL;
    }
    struct stream_set *set = event->device->streams;
    os_lock(&set->lock);
    list_append(&set->events, &event->link);
    os_unlock(&set->lock);
    return event;
}

void ferry_event_release(ferry_event *event)
{
    if (!event || os_is_forked_child() || atomic_exchange(&event->is_released, true))
        return;
    struct stream_set *set = event->device->streams;
    os_lock(&set->lock);
    list_remove(&set->events, &event->link);
    os_unlock(&set->lock);
    drop(event);
}

void events_close(ferry_device *device)
{
    while (device->streams->events.first)
        ferry_event_release(CONTAINER_OF(device->streams->events.first, ferry_event, link));
}

/* The event has passed. Its device may have been closed since, so a loss is read from the stream, which stays. */
static ferry_status raise_carried(const ferry_event *event)
{
    if (event->carried)
        return error_raise(event->carried);
    ferry_stream *stream = event->point.stream;
    os_lock(&stream->lock);
    ferry_status status = FERRY_OK;
    if (stream->device == event->device)
        status = error_raise(stream->device->lost ? stream->device->lost : stream->finding);
    os_unlock(&stream->lock);
    return status;
}

static bool driver_can_wait_for(const ferry_event *event, const command_turn *turn)
{
    return event->device == turn->device && event->point.stream->issued >= event->point.number && event->marker &&
           !event->follows_host_write;
}

static ferry_status run_after(const command *self, command_turn *turn)
{
    const ferry_event *event = event_of(self);
    if (event->device == turn->device && turn_pause(turn)) {
        point_wait_until_issued(event->point);
        turn_resume(turn, FERRY_OK);
    }

    if (driver_can_wait_for(event, turn)) {
        if (event->point.stream == turn->stream || point_has_passed(event->point))
            return FERRY_OK;
        return queue_wait_for(turn->queue, event->marker);
    }
    if (!turn_pause(turn))
        return FERRY_PENDING;
    point_wait(event->point, OS_NEVER);
    return turn_resume(turn, raise_carried(event));
}

static void describe_after(const command *self, const placement *places, command_details *details)
{
    (void)places;
    details->awaited = event_of(self)->point;
}

ferry_status event_enqueue_after(ferry_site site, ferry_stream *stream, ferry_event *event, bool is_join)
{
#define AFTER_COMMAND                                                                                              \
    .run = run_after, .retain = retain_event, .release = release_event, .holds_back = true, .kind = COMMAND_AFTER, \
    .describe = describe_after
    static const command_type plain = {AFTER_COMMAND, .label = "after event"};
    static const command_type join = {AFTER_COMMAND, .label = "join", .runs_after_failure = true};
    const command after = command_for(is_join ? &join : &plain, site, &event);
    stream_begin(stream);
    if (event->recorded.recording || recording_of(stream))
        return stream_finish(site, stream, recording_add_wait(stream, site, event->recorded));
    ferry_status status = stream_submit(stream, &after);
    if (host_writes_follow(stream, &event->writes) != FERRY_OK)
        status = stream_refuse_within(site, stream);
    return stream_finish(site, stream, status);
}

ferry_status ferry_after_at(ferry_site site, ferry_stream *stream, ferry_event *event)
{
    if (stream_check(site, stream) != FERRY_OK)
        return ferry_last_status();
    if (event_check(site, event) != FERRY_OK)
        return stream_refuse(site, stream);
    return event_enqueue_after(site, stream, event, false);
}

static ferry_status wait_until(ferry_site site, const ferry_event *event, double deadline)
{
    if (event_check(site, event) != FERRY_OK)
        return ferry_last_status();
    if (event->recorded.recording)
        return recording_refuse_wait(event->recorded.recording, site);
    if (point_is_behind_this_thread(event->point))
        return stream_check_waiter(site, event->point.stream);
    const double start = listeners_clock(event->device);
    const bool passed = point_wait(event->point, deadline);
    if (deadline != OS_AT_ONCE)
        listeners_tell(event->device, .kind = ACTIVITY_WAIT, .start = start, .label = "wait for event", .site = site);
    if (!passed)
        return deadline < OS_NEVER ? FERRY_PENDING : stream_refuse_own_wait(site);
    listeners_synchronised(event->device, event->point);
    return raise_carried(event) == FERRY_OK ? FERRY_OK : error_collected(error_locate(site));
}

ferry_status ferry_event_wait_at(ferry_site site, ferry_event *event)
{
    return wait_until(site, event, OS_NEVER);
}

ferry_status ferry_event_wait_for_at(ferry_site site, ferry_event *event, double seconds)
{
    double deadline = OS_AT_ONCE;
    const ferry_status status = deadline_after(site, seconds, &deadline);
    return status == FERRY_OK ? wait_until(site, event, deadline) : status;
}

ferry_status ferry_elapsed_at(ferry_site site, ferry_event *start, ferry_event *end, double *seconds)
{
    if (error_check_handle(site, seconds, "the pointer for the time") != FERRY_OK ||
        wait_until(site, start, OS_NEVER) != FERRY_OK || wait_until(site, end, OS_NEVER) != FERRY_OK)
        return ferry_last_status();
    if (start->device != end->device)
        return ferry_set_error_at(site, FERRY_ERR_INVALID,
                                  "the events belong to two devices, whose clocks differ. Record both on one device.");

    uint64_t from = 0;
    uint64_t to = 0;
    cl_int code = event_read_time(&start->device->driver, start->marker, EVENT_ENDED, &from);
    if (code == CL_SUCCESS)
        code = event_read_time(&end->device->driver, end->marker, EVENT_ENDED, &to);
    if (driver_check(code, "tell an event's time") != FERRY_OK)
        return error_locate(site);
    *seconds = (double)(int64_t)(to - from) * 1e-9;
    return FERRY_OK;
}
