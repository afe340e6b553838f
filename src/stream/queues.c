/* A stream's two driver queues.
 *
 * Only a queue made for profiling can tell an event's time, but on NVIDIA's driver that makes every small copy half as
 * slow again. So a stream moves to such a queue when it records an event, and back when a wait has left it idle. */
#include "driver/codes.h"
#include "stream/state.h"

ferry_status queues_open(ferry_stream *stream, const ferry_device *device)
{
    const ferry_status status = queue_create(&device->driver, false, &stream->plain_queue);
    stream->queue = stream->plain_queue;
    return status;
}

void queues_close(ferry_stream *stream)
{
    adoption_end_if_idle(stream);
    queue_release(stream->plain_queue);
    queue_release(stream->timed_queue);
    stream->queue = stream->plain_queue = stream->timed_queue = NULL;
    stream->needs_flush = false;
}

static ferry_status open_timed(ferry_stream *stream)
{
    return stream->timed_queue ? FERRY_OK : queue_create(&stream->device->driver, true, &stream->timed_queue);
}

/* Only this command runs on the profiling queue. turn_run then orders the adopted queue behind it. */
static ferry_status run_on_timed(command_turn *turn)
{
    ferry_stream *stream = turn->stream;
    if (stream->adopted_queue_is_timed || turn->queue == stream->timed_queue)
        return FERRY_OK;
    ferry_status status = open_timed(stream);
    if (status == FERRY_OK)
        status = driver_check(queue_chain(stream->adopted_queue, stream->timed_queue), "order two queues");
    if (status == FERRY_OK)
        turn->queue = stream->timed_queue;
    return status;
}

static ferry_status move_to_timed(ferry_stream *stream)
{
    if (stream->queue == stream->timed_queue)
        return FERRY_OK;
    ferry_status status = open_timed(stream);
    if (status == FERRY_OK && stream->completed < stream->issued)
        status = driver_check(queue_chain(stream->plain_queue, stream->timed_queue), "order two queues");
    if (status == FERRY_OK)
        stream->queue = stream->timed_queue;
    return status;
}

ferry_status turn_use_timed_queue(command_turn *turn)
{

    const bool is_adopted = turn->stream->adopted_queue != NULL;
    const ferry_status status = is_adopted ? run_on_timed(turn) : move_to_timed(turn->stream);
    if (!is_adopted)
        turn->queue = turn->stream->queue;

    return status;
}

void turn_start_timing(command_turn *turn)
{
    failure *earlier = error_capture();
    turn->is_timed = turn_use_timed_queue(turn) == FERRY_OK;
    error_restore(earlier);
}

void queues_note_idle(ferry_stream *stream)
{
    adoption_end_if_idle(stream);
    if (stream->completed == stream->submitted && !stream->adopted_queue)
        stream->queue = stream->plain_queue;
}
