/* A copy's route, chosen when its turn comes from where its two ends are by then. */
#include "device/await.h"
#include "driver/copy.h"
#include "stream/progress.h"
#include "stream/streams.h"
#include "transfer/copy_record.h"
#include "transfer/staging.h"

/* The queue that reaches a device's buffers: another device's are reached through its service queue. */
static cl_command_queue queue_for(const ferry_device *device, const command_turn *turn)
{
    cl_command_queue service_queue = device->driver.service_queue;
    return turn && device == turn->device ? turn->queue : service_queue;
}

/* A copy, with its ends where they are now. */
typedef struct {
    ring_end ends[ENDS];
    const command_range *ranges;
    extent shape;
    ferry_device *copier; /* the device that does it by itself if any can; NULL if both ends are host memory */
} placed_copy;

static placed_copy place_copy(const copy_body *body, const command_range *ranges, const placement *places,
                              const command_turn *turn)
{
    placed_copy copy = {.ranges = ranges, .shape = body->shape};
    for (size_t end = ENDS; end-- > 0;) {
        copy.ends[end].place = transfer_view(places[end], body->pitch[end]);
        if (copy.ends[end].place.buffer) {
            copy.copier = copy.ends[end].device = ranges[end].storage->device;
            copy.ends[end].queue = queue_for(copy.copier, turn);
        }
    }
    return copy;
}

/* Whether that device can be trusted to reach both ends by itself, at full speed and in stream order. */
static bool is_direct(const placed_copy *copy)
{
    const ring_end *ends = copy->ends;
    if (ends[TO].device && ends[FROM].device)
        return ends[TO].device == ends[FROM].device;
    const command_range *host = &copy->ranges[ends[TO].device ? FROM : TO];
    return copy->copier->info.uses_host_memory_in_place ||
           (range_is_pinned(host) && range_device(host) == copy->copier);
}

static ferry_route route_of(const placed_copy *copy)
{
    if (!copy->copier)
        return FERRY_ROUTE_HOST;
    if (copy->ends[TO].device && copy->ends[FROM].device)
        return is_direct(copy) ? FERRY_ROUTE_ON_DEVICE : peer_route(copy->ends[TO], copy->ends[FROM], copy->shape);
    return copy->copier->info.shares_host_memory || is_direct(copy) ? FERRY_ROUTE_DIRECT : FERRY_ROUTE_STAGED;
}

copy_body copy_between(const copy_end *to, const copy_end *from, extent shape, command_range ranges[ENDS])
{
    for (size_t end = 0; end < ENDS; end++) {
        ranges[end] = (end == TO ? to : from)->range;
        ranges[end].access = end == TO ? ACCESS_WRITE : ACCESS_READ;
        if (ranges[end].bytes != extent_bytes(shape))
            ranges[end].reach = RANGE_WITH_GAPS;
    }
    return (copy_body){.pitch = {to->pitch, from->pitch}, .shape = shape};
}

/* The stream has drained, and the turn is paused. */
static ferry_status copy_by_host(const placed_copy *copy, command_turn *turn)
{
    const ring_end to = copy->ends[TO];
    const ring_end from = copy->ends[FROM];
    if ((to.device && error_raise(to.device->lost) != FERRY_OK) ||
        (from.device && error_raise(from.device->lost) != FERRY_OK))
        return ferry_last_status();
    cl_event *done = copy->copier && copy->copier == turn->device ? &turn->done : NULL;
    switch (route_of(copy)) {
    case FERRY_ROUTE_HOST:
        copy_threads_run(&stream_device(turn->stream)->staging->threads, to.place, from.place, copy->shape,
                         WRITE_THROUGH_CACHE);
        return FERRY_OK;
    case FERRY_ROUTE_ON_DEVICE:
    case FERRY_ROUTE_DIRECT:
        return device_copy(copy->copier, (to.device ? to : from).queue, to.place, from.place, copy->shape);
    case FERRY_ROUTE_STAGED:
        return ring_copy(to, from, copy->shape, done);
    default:
        return peer_copy(to, from, copy->shape, done);
    }
}

/* A CPU's driver would copy a snapshot on one of its threads, and waking that takes longer than the copy. So on an idle
 * stream the caller writes the buffer itself. Listeners want the driver's events. */
static bool write_snapshot_now(const placed_copy *copy, command_turn *turn)
{
    const placement to = turn->places[TO];
    if (!copy->ranges[FROM].is_snapshot || !turn->device->info.uses_host_memory_in_place || turn->device->listeners ||
        !to.buffer || to.buffer->kind != BUFFER_DEVICE || !to.buffer->address || range_moves(&copy->ranges[TO]) ||
        !point_has_passed((stream_point){turn->stream, turn->number - 1}))
        return false;
    char *target = (char *)to.buffer->address + to.offset;
    const view in_place = {.host = target, .pitch = copy->ends[TO].place.pitch};
    copy_threads_run(&turn->device->staging->threads, in_place, copy->ends[FROM].place, copy->shape,
                     WRITE_THROUGH_CACHE);
    turn->finished = turn->needs_no_flush = true;
    return true;
}

static ferry_status run_copy(const command *self, command_turn *turn)
{
    const placed_copy copy = place_copy(self->body, self->ranges, turn->places, turn);
    const view to = copy.ends[TO].place;
    const view from = copy.ends[FROM].place;
    const bool involves_host = !to.buffer || !from.buffer;
    /* A wait tends to follow a copy to or from the host, and its own event is the quickest thing to wait for. */
    const bool is_own = copy.copier && copy.copier == turn->device;
    if (is_own && write_snapshot_now(&copy, turn))
        return FERRY_OK;
    if (is_own && is_direct(&copy))
        return enqueue_copy(turn->queue, to, from, copy.shape, involves_host ? &turn->done : turn_event(turn));
    ferry_status status = FERRY_PENDING;
    if (is_own && involves_host)
        status = bounce_copy(turn, to, from, copy.shape, self->ranges[FROM].is_snapshot);
    if (status != FERRY_PENDING || (status = turn_drain(turn)) != FERRY_OK)
        return status;
    turn_pause(turn);
    status = copy_by_host(&copy, turn);
    turn->finished = !turn->done;
    return turn_resume(turn, status);
}

static void describe_copy(const command *self, const placement *places, command_details *details)
{
    const copy_body *body = self->body;
    details->bytes = extent_bytes(body->shape);
    if (places) {
        const placed_copy copy = place_copy(body, self->ranges, places, NULL);
        details->route = route_of(&copy);
    }
}

static box copied_area(const command *self, size_t range)
{
    const copy_body *body = self->body;
    return (box){(uintptr_t)self->ranges[range].address, body->shape, body->pitch[range]};
}

static const command_type copy_type = {
    .run = run_copy, .area = copied_area, .kind = COMMAND_COPY, .label = "copy", .describe = describe_copy};

bool transfer_is_plain_copy(const command *record)
{
    const copy_body *body = record->body;
    return record->type == &copy_type && body->shape.row_bytes == extent_bytes(body->shape);
}

ferry_status transfer_submit_copy(ferry_site site, ferry_stream *stream, const copy_end *to, const copy_end *from,
                                  extent shape)
{
    command_range ranges[ENDS];
    const copy_body body = copy_between(to, from, shape, ranges);
    const command record = {.type = &copy_type,
                            .site = site,
                            .ranges = ranges,
                            .range_count = ENDS,
                            .body = &body,
                            .body_bytes = sizeof body};
    if (!from->is_awaited)
        stream_take_input(stream, &record, &ranges[FROM]);
    return stream_submit(stream, &record);
}

ferry_status transfer_submit_row(ferry_site site, ferry_stream *stream, const command_range *to,
                                 const command_range *from)
{
    const extent shape = extent_of_row(from->bytes);
    const pitches pitch = packed_pitches(shape);
    return transfer_submit_copy(site, stream, &(copy_end){.range = *to, .pitch = pitch},
                                &(copy_end){.range = *from, .pitch = pitch}, shape);
}

void transfer_layout(const command *copy, size_t range, extent *shape, pitches *pitch)
{
    const copy_body *body = copy->body;
    *shape = body->shape;
    *pitch = body->pitch[range];
}

ferry_route transfer_route(const copy_end *to, const copy_end *from, extent shape)
{
    command_range ranges[ENDS];
    const copy_body body = copy_between(to, from, shape, ranges);
    const placed_copy copy =
        place_copy(&body, ranges, (const placement[]){range_place(&to->range), range_place(&from->range)}, NULL);
    return route_of(&copy);
}

const char *ferry_route_name(ferry_route route)
{
    static const char *const names[] = {
        [FERRY_ROUTE_NONE] = "none",
        [FERRY_ROUTE_HOST] = "host",
        [FERRY_ROUTE_ON_DEVICE] = "on-device",
        [FERRY_ROUTE_DIRECT] = "direct",
        [FERRY_ROUTE_STAGED] = "staged",
        [FERRY_ROUTE_PEER_MAPPED] = "peer-mapped",
        [FERRY_ROUTE_PEER_DIRECT] = "peer-direct",
        [FERRY_ROUTE_PEER_MIGRATED] = "peer-migrated",
        [FERRY_ROUTE_PEER_STAGED] = "peer-staged",
    };
    return (size_t)route < COUNT_OF(names) ? names[route] : "an unknown route";
}
