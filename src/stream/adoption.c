/* Streams that run in an OpenCL queue which the application made.
 *
 * The application may enqueue there at any time without telling Ferry. So the stream never assumes that the queue is
 * idle: each call first submits an empty command that stands for the application's work. If the queue has no
 * profiling, a timed command runs on a second queue, ordered by a barrier on each side. */
#include "stream/adoption.h"

#include "os/clock.h"
#include "stream/progress.h"
#include "stream/state.h"
#include "stream/streams.h"

ferry_stream *stream_adopt(ferry_site site, ferry_device *device, cl_command_queue queue, bool is_timed)
{
    ferry_stream *stream = ferry_stream_create_at(site, device);
    if (!stream || queue_retain(queue) != FERRY_OK) {
        ferry_stream_release(stream);
        return NULL;
    }
    os_lock(&stream->lock);
    stream->queue = stream->adopted_queue = queue;
    stream->adopted_queue_is_timed = is_timed;
    os_unlock(&stream->lock);
    return stream;
}

void adoption_end_if_idle(ferry_stream *stream)
{
    if (!stream->adopted_queue || stream->phase == STREAM_OPEN || stream->completed < stream->submitted)
        return;
    queue_release(stream->adopted_queue);
    stream->adopted_queue = NULL;
    stream->queue = stream->plain_queue;
}

/* Whatever waits for this number needs a new marker, which lands behind the application's commands. */
void adoption_number_foreign_work(ferry_stream *stream)
{
    static const command_type type = {.run = run_nothing, .runs_after_failure = true, .label = "application's work"};
    stream_submit(stream, &(command){.type = &type});
}

ferry_status stream_hand_over(ferry_site site, ferry_stream *stream)
{
    if (stream_check_waiter(site, stream) != FERRY_OK)
        return ferry_last_status();
    if (!stream->adopted_queue)
        return ferry_set_error_at(site, FERRY_ERR_INVALID,
                                  "the stream is not from ferry_opencl_adopt_queue, so its queue is Ferry's alone. "
                                  "Enqueue on it inside ferry_opencl_call.");
    uint64_t target = stream->submitted;
    for (;;) {
        if (!point_wait_until_issued((stream_point){stream, target}))
            return stream_refuse_own_wait(site);
        os_lock(&stream->lock);
        if (stream->last_nested <= target)
            break;
        target = stream->last_nested;
        os_unlock(&stream->lock);
    }
    /* A small download ends in a completion handler, which the queue's order does not cover. */
    progress_wait(stream, stream->last_host_write, OS_NEVER);
    return stream_end(site, stream);
}

void turn_use_adopted_queue(command_turn *turn)
{
    cl_command_queue adopted = turn->stream->adopted_queue;
    if (!adopted || turn->queue == adopted)
        return;
    if (queue_chain(turn->queue, adopted) != CL_SUCCESS)
        queue_finish(turn->queue);
    turn->queue = adopted;
}

void turn_resume_timing(command_turn *turn)
{
    if (turn->is_timed)
        turn_start_timing(turn);
}
