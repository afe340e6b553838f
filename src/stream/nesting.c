#include "stream/nesting.h"

#include "base/numbers.h"
#include "os/clock.h"
#include "stream/listener.h"
#include "stream/progress.h"
#include "stream/state.h"
#include "stream/streams.h"

stream_point stream_latest(ferry_stream *stream)
{
    return (stream_point){stream, stream->submitted};
}

void stream_mark(ferry_stream *stream, milestone *reached)
{
    os_lock(&stream->lock);
    reached->point = stream_latest(stream);
    earlier_writes_release(&reached->writes);
    reached->writes = host_writes_so_far(stream);
    os_unlock(&stream->lock);
}

static ferry_status run_follow(const command *self, command_turn *turn)
{
    const stream_point *point = self->body;
    if (point_has_passed(*point))
        return FERRY_OK;
    if (!turn_pause(turn))
        return FERRY_PENDING;
    point_wait(*point, OS_NEVER);
    return turn_resume(turn, FERRY_OK);
}

static void describe_follow(const command *self, const placement *places, command_details *details)
{
    (void)places;
    details->awaited = *(const stream_point *)self->body;
}

ferry_status stream_follow(ferry_site site, ferry_stream *stream, const milestone *earlier)
{
    static const command_type type = {.run = run_follow,
                                      .holds_back = true,
                                      .runs_after_failure = true,
                                      .kind = COMMAND_AFTER,
                                      .label = "after the graph's last replay",
                                      .describe = describe_follow};
    const stream_point point = earlier->point;
    /* Check mode counts only the order that it is told of, whatever has happened to finish. */
    if (!point.stream || point.stream == stream || (point_has_passed(point) && !stream->device->info.is_checked))
        return FERRY_OK;
    const ferry_status status =
        stream_submit(stream, &(command){.type = &type, .site = site, .body = &point, .body_bytes = sizeof point});
    return host_writes_follow(stream, &earlier->writes) == FERRY_OK ? status : stream_refuse_within(site, stream);
}

static box claimed_area(const command *self, size_t range)
{
    return ((const box *)self->body)[range];
}

ferry_status stream_claim(ferry_site site, ferry_stream *stream, const command_range *ranges, const box *areas,
                          size_t count)
{
    static const command_type type = {
        .run = run_nothing, .runs_after_failure = true, .area = claimed_area, .label = "the graph's memory"};
    ferry_status status = FERRY_OK;
    for (size_t first = 0; first < count && status == FERRY_OK; first += FERRY_MAX_ARGUMENTS) {
        const size_t taken = smaller(count - first, FERRY_MAX_ARGUMENTS);
        status = stream_submit(stream, &(command){.type = &type,
                                                  .site = site,
                                                  .ranges = ranges + first,
                                                  .range_count = taken,
                                                  .body = areas ? areas + first : NULL,
                                                  .body_bytes = areas ? taken * sizeof *areas : 0});
    }
    return status;
}

ferry_stream *stream_nest(ferry_site site, ferry_stream *outer)
{
    ferry_stream *nested = streams_take(site, outer->device, NULL);
    if (nested)
        nested->outer = outer;
    return nested;
}

ferry_status stream_await(stream_point point)
{
    os_lock(&point.stream->lock);
    const bool passed = progress_wait(point.stream, point.number, OS_NEVER);
    const ferry_status status =
        passed ? error_raise(failure_pending(point.stream)) : stream_refuse_own_wait(FERRY_NOWHERE);
    os_unlock(&point.stream->lock);
    if (passed)
        listeners_synchronised(point.stream->device, point);
    return status;
}

ferry_status stream_unnest(ferry_stream *nested)
{
    os_lock(&nested->lock);
    progress_wait(nested, nested->submitted, OS_NEVER);
    queues_note_idle(nested);
    failure *cause = failure_collect(nested);
    streams_put_released(nested);
    os_unlock(&nested->lock);
    const ferry_status status = error_raise(cause);
    failure_release(cause);
    return status;
}
