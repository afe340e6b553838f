/* A copy's route, chosen when its turn comes from where its two ends are by then. */
#include "transfer/bounce.h"
#include "transfer/copy_record.h"
#include "transfer/enqueue.h"
#include "transfer/peer.h"
#include "transfer/ring.h"
#include "transfer/staging.h"

static view view_of(const copy_command *copy, size_t end)
{
    return transfer_view(&copy->ranges[end], copy->pitch[end]);
}

/* Whether `device` can be trusted to move this memory by itself, at full speed and in stream order. */
static bool is_direct(const command_range *range, const ferry_device *device)
{
    if (range->buffer)
        return range->device == device;
    if (range->pinned && range->device == device)
        return true;
    return device->info.uses_host_memory_in_place;
}

/* The queue that reaches a device's buffers: another device's are reached through its service queue. */
static cl_command_queue queue_for(const ferry_device *device, const command_turn *turn)
{
    return turn && device == turn->device ? turn->queue : device->service_queue;
}

static ring_end ring_end_of(const copy_command *copy, size_t end, const command_turn *turn)
{
    const command_range *range = &copy->ranges[end];
    if (!range->buffer)
        return (ring_end){.place = view_of(copy, end)};
    return (ring_end){.place = view_of(copy, end), .device = range->device, .queue = queue_for(range->device, turn)};
}

/* The device that does the copy by itself if any can; NULL if both ends are host memory. */
static ferry_device *mover_of(const copy_command *copy)
{
    if (copy->ranges[TO].buffer)
        return copy->ranges[TO].device;
    return copy->ranges[FROM].buffer ? copy->ranges[FROM].device : NULL;
}

static ferry_route route_of(const copy_command *copy)
{
    const command_range *to = &copy->ranges[TO];
    const command_range *from = &copy->ranges[FROM];
    const ferry_device *mover = mover_of(copy);
    if (!mover)
        return FERRY_ROUTE_HOST;
    if (to->buffer && from->buffer)
        return to->device == from->device
                   ? FERRY_ROUTE_ON_DEVICE
                   : peer_route(ring_end_of(copy, TO, NULL), ring_end_of(copy, FROM, NULL), copy->shape);
    const bool reaches = mover->info.shares_host_memory || (is_direct(to, mover) && is_direct(from, mover));
    return reaches ? FERRY_ROUTE_DIRECT : FERRY_ROUTE_STAGED;
}

copy_command copy_between(const copy_end *to, const copy_end *from, extent shape)
{
    copy_command copy = {.ranges = {to->range, from->range}, .pitch = {to->pitch, from->pitch}, .shape = shape};
    for (size_t end = 0; end < ENDS; end++) {
        command_range *range = &copy.ranges[end];
        *range = transfer_end(*range, end == TO ? ACCESS_WRITE : ACCESS_READ);
        range->has_gaps = range->bytes != extent_bytes(shape);
    }
    return copy;
}

static ferry_status check_devices(const copy_command *copy)
{
    for (size_t end = 0; end < ENDS; end++) {
        if (copy->ranges[end].buffer && copy->ranges[end].device->lost)
            return error_raise(copy->ranges[end].device->lost);
    }
    return FERRY_OK;
}

static ferry_status run_on_worker(const copy_command *copy, ferry_device *mover, command_turn *turn)
{
    if (turn_drain(turn) != FERRY_OK || check_devices(copy) != FERRY_OK)
        return ferry_last_status();
    const ring_end to = ring_end_of(copy, TO, turn);
    const ring_end from = ring_end_of(copy, FROM, turn);
    cl_event *done = mover == turn->device ? &turn->done : NULL;

    ferry_status status = FERRY_OK;
    switch (route_of(copy)) {
    case FERRY_ROUTE_HOST:
        crew_copy(&turn->device->staging->crew, to.place, from.place, copy->shape, WRITE_THROUGH_CACHE);
        break;
    case FERRY_ROUTE_ON_DEVICE:
    case FERRY_ROUTE_DIRECT:
        status = enqueue_copy_and_wait(mover, queue_for(mover, turn), to.place, from.place, copy->shape);
        break;
    case FERRY_ROUTE_STAGED:
        status = ring_copy(to, from, copy->shape, done);
        break;
    default:
        status = peer_copy(to, from, copy->shape, done);
    }
    turn->finished = !turn->done;
    return status;
}

static ferry_status run_copy(command *self, command_turn *turn)
{
    const copy_command *copy = (const copy_command *)self;
    const command_range *to = &copy->ranges[TO];
    const command_range *from = &copy->ranges[FROM];
    ferry_device *mover = mover_of(copy);
    const bool involves_host = !to->buffer || !from->buffer;

    if (mover == turn->device) {
        /* A wait tends to follow a copy to or from the host, and its own event is the quickest thing to wait for. */
        if (is_direct(to, mover) && is_direct(from, mover))
            return enqueue_copy(turn->queue, view_of(copy, TO), view_of(copy, FROM), copy->shape,
                                involves_host ? &turn->done : turn_event(turn));
        const ferry_status status =
            involves_host ? bounce_copy(turn, view_of(copy, TO), view_of(copy, FROM), copy->shape) : FERRY_PENDING;
        if (status != FERRY_PENDING)
            return status;
    }
    return turn->on_worker ? run_on_worker(copy, mover, turn) : FERRY_PENDING;
}

static void describe_copy(const command *self, command_details *details)
{
    const copy_command *copy = (const copy_command *)self;
    details->bytes = extent_bytes(copy->shape);
    details->route = route_of(copy);
}

ferry_status transfer_submit_copy(ferry_site site, ferry_stream *stream, const copy_end *to, const copy_end *from,
                                  extent shape)
{
    static const command_type type = {
        .run = run_copy, .kind = COMMAND_COPY, .label = "copy", .describe = describe_copy};
    copy_command copy = copy_between(to, from, shape);
    copy.header =
        (command){.type = &type, .bytes = sizeof copy, .site = site, .ranges = copy.ranges, .range_count = ENDS};
    return stream_submit(stream, &copy.header);
}

ferry_status transfer_submit_row(ferry_site site, ferry_stream *stream, const command_range *to,
                                 const command_range *from)
{
    const extent shape = extent_of_row(from->bytes);
    const pitches pitch = packed_pitches(shape);
    return transfer_submit_copy(site, stream, &(copy_end){*to, pitch}, &(copy_end){*from, pitch}, shape);
}

void transfer_layout(const command *copy, size_t range, extent *shape, pitches *pitch)
{
    *shape = ((const copy_command *)copy)->shape;
    *pitch = ((const copy_command *)copy)->pitch[range];
}

ferry_route transfer_route(const copy_end *to, const copy_end *from, extent shape)
{
    const copy_command copy = copy_between(to, from, shape);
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
