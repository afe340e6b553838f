/* Waiting for a stream, and for all of a device's. */
#include "base/numbers.h"
#include "os/clock.h"
#include "stream/listener.h"
#include "stream/progress.h"
#include "stream/recording.h"
#include "stream/state.h"
#include "stream/streams.h"

ferry_status deadline_after(ferry_site site, double seconds, double *deadline)
{
    if (!(seconds >= 0))
        return ferry_set_error_at(site, FERRY_ERR_INVALID,
                                  "the time to wait is negative or not a number. Pass 0 to poll.");
    *deadline = seconds == 0 ? OS_AT_ONCE : os_now() + seconds;
    return FERRY_OK;
}

ferry_status stream_refuse_own_wait(ferry_site site)
{
    return ferry_set_error_at(site, FERRY_ERR_INVALID,
                              "a host function cannot wait for its own stream, or for anything else that waits for the "
                              "function. Queue what is left with another ferry_call.");
}

ferry_status stream_check_waiter(ferry_site site, const ferry_stream *stream)
{
    const ferry_status status = stream_check(site, stream);
    return status == FERRY_OK && works_for(stream) ? stream_refuse_own_wait(site) : status;
}

ferry_status streams_check_waiter(ferry_site site, const ferry_device *device)
{
    return worker_of && worker_of->device == device ? stream_refuse_own_wait(site) : FERRY_OK;
}

/* Needs the lock. Covers what the stream's own host functions queue, but not what other threads go on adding. */
static bool drain(ferry_stream *stream, double deadline)
{
    uint64_t reached = stream->submitted;
    for (uint64_t target = reached; stream->completed < target; target = stream->last_nested) {
        if (!progress_wait(stream, target, deadline))
            return false;
    }
    reached = stream->last_nested > reached ? stream->last_nested : reached;
    listeners_synchronised(stream->device, (stream_point){stream, reached});
    queues_note_idle(stream);
    return true;
}

static ferry_status raise_and_release(failure *cause, ferry_site site)
{
    if (!cause)
        return FERRY_OK;
    error_raise(cause);
    failure_release(cause);
    return error_collected(error_locate(site));
}

static ferry_status wait_until(ferry_site site, ferry_stream *stream, double deadline)
{
    if (stream_check_waiter(site, stream) != FERRY_OK)
        return ferry_last_status();
    const double start = listeners_clock(stream->device);
    os_lock(&stream->lock);
    if (recording_of(stream))
        return stream_finish(site, stream, recording_refuse_wait(stream->recording->number, site));
    const bool drained = drain(stream, deadline);
    failure *cause = drained ? failure_collect(stream) : NULL;
    os_unlock(&stream->lock);
    if (deadline != OS_AT_ONCE)
        listeners_tell(stream->device, .kind = ACTIVITY_WAIT, .start = start, .label = "wait for stream", .site = site);
    if (drained)
        return raise_and_release(cause, site);
    return deadline < OS_NEVER ? FERRY_PENDING : stream_refuse_own_wait(site);
}

ferry_status ferry_wait_at(ferry_site site, ferry_stream *stream)
{
    return wait_until(site, stream, OS_NEVER);
}

ferry_status ferry_wait_for_at(ferry_site site, ferry_stream *stream, double seconds)
{
    double deadline = OS_AT_ONCE;
    const ferry_status status = deadline_after(site, seconds, &deadline);
    return status == FERRY_OK ? wait_until(site, stream, deadline) : status;
}

/* Takes both references and returns one. */
static failure *earlier_of(failure *a, failure *b)
{
    const bool keep_a = a && (!b || failure_precedes(a, b));
    failure_release(keep_a ? b : a);
    return keep_a ? a : b;
}

ferry_status ferry_device_wait_at(ferry_site site, ferry_device *device)
{
    if (error_check_handle(site, device, "the device") != FERRY_OK || streams_check_waiter(site, device) != FERRY_OK ||
        recordings_check_waiter(site, device) != FERRY_OK)
        return ferry_last_status();

    const double start = listeners_clock(device);
    failure *earliest = NULL;
    /* A host function may queue work on a stream that this has already passed. */
    for (uint64_t seen = UINT64_MAX; seen != device->streams->queued_by_host_functions;) {
        seen = device->streams->queued_by_host_functions;
        for (ferry_stream *stream = streams_next(device, NULL); stream; stream = streams_next(device, stream)) {
            os_lock(&stream->lock);
            /* The outer stream waits for it, and must find its failure there in order to stop. */
            if (stream->outer) {
                os_unlock(&stream->lock);
                continue;
            }
            const bool drained = drain(stream, OS_NEVER);
            if (!drained)
                stream_refuse_own_wait(site);
            earliest = earlier_of(earliest, drained ? failure_collect(stream) : error_capture());
            os_unlock(&stream->lock);
        }
    }
    listeners_tell(device, .kind = ACTIVITY_WAIT, .start = start, .label = "wait for device", .site = site);
    return raise_and_release(earlier_of(earliest, atomic_exchange(&device->streams->orphaned, NULL)), site);
}

bool streams_drain(ferry_device *device, double deadline)
{
    for (bool found_work = true; found_work;) {
        found_work = false;
        for (ferry_stream *stream = streams_next(device, NULL); stream; stream = streams_next(device, stream)) {
            if (works_for(stream))
                continue;
            found_work = found_work || stream->completed < stream->submitted;
            os_lock(&stream->lock);
            const bool drained = drain(stream, deadline);
            os_unlock(&stream->lock);
            if (!drained)
                return false;
        }
    }
    return true;
}

void streams_wait_for_writes(const ferry_device *device, const void *host, size_t bytes)
{
    for (ferry_stream *stream = streams_next(device, NULL); stream; stream = streams_next(device, stream)) {
        stream_point writer;
        do {
            os_lock(&stream->lock);
            writer = host_writes_find(stream, box_of_row((uintptr_t)host, bytes), WRITER_NAMES_IT);
            os_unlock(&stream->lock);
        } while (writer.stream && point_wait(writer, OS_NEVER) && point_has_passed(writer));
    }
}

ferry_status streams_collect_for_close(ferry_device *device)
{
    failure *earliest = earlier_of(failure_retain(device->lost), failure_retain(device->streams->orphaned));
    for (ferry_stream *stream = streams_next(device, NULL); stream; stream = streams_next(device, stream)) {
        os_lock(&stream->lock);
        earliest = earlier_of(earliest, failure_collect(stream));
        earliest = earlier_of(earliest, failure_retain(stream->failed));
        os_unlock(&stream->lock);
    }
    return raise_and_release(earliest, FERRY_NOWHERE);
}

ferry_status streams_collect_for_exit(ferry_device *device)
{
    return device->streams->loss_was_collected ? FERRY_OK : streams_collect_for_close(device);
}
