/* A stream's two driver queues.
 *
 * Only a queue made for profiling can tell an event's time, but on NVIDIA's driver that makes every small copy half as
 * slow again. So a stream moves to such a queue when it records an event, and back when a wait has left it idle. */
#include "driver/codes.h"
#include "stream/state.h"

void queues_close(ferry_stream *stream)
{
    adoption_end_if_idle(stream);
    queue_release(stream->plain_queue);
    queue_release(stream->timed_queue);
    stream->queue = stream->plain_queue = stream->timed_queue = NULL;
    stream->needs_flush = false;
}

/* On an adopted queue only this command moves. turn_run then orders the adopted queue behind it. */
ferry_status turn_use_timed_queue(command_turn *turn)
{
    ferry_stream *stream = turn->stream;
    if (turn->queue == stream->timed_queue || (stream->adopted_queue && stream->adopted_queue_is_timed))
        return FERRY_OK;
    ferry_status status =
        stream->timed_queue ? FERRY_OK : queue_create(&turn->device->driver, true, &stream->timed_queue);
    if (status == FERRY_OK && (stream->adopted_queue || stream->completed < stream->issued))
        status = driver_check(queue_chain(turn->queue, stream->timed_queue), "order two queues");
    if (status == FERRY_OK)
        turn->queue = stream->timed_queue;
    if (!stream->adopted_queue)
        stream->queue = turn->queue;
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
