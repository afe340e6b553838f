#include "transfer/peer.h"

#include "device/await.h"
#include "transfer/staging.h"

/* Below this, the two trips to the driver that a mapping takes cost more than the copy that it saves. */
#define SMALLEST_MAPPED MIB

static bool is_packed(ring_end end, extent shape)
{
    return extent_span(shape, end.place.pitch) == extent_bytes(shape);
}

/* A mapping would take in the gaps between rows, which other streams may be writing. */
static bool is_worth_mapping(ring_end end, extent shape)
{
    return end.device->info.shares_host_memory && is_packed(end, shape) && extent_bytes(shape) >= SMALLEST_MAPPED;
}

static bool are_neighbours(const hardware *a, const hardware *b)
{
    return neighbours_include(&a->neighbours, b->id) && neighbours_include(&b->neighbours, a->id);
}

ferry_route peer_route(ring_end to, ring_end from, extent shape)
{
    if (is_worth_mapping(to, shape) || is_worth_mapping(from, shape))
        return FERRY_ROUTE_PEER_MAPPED;
    /* The extension knows no rows, and wants each card in a context of its own. */
    if (are_neighbours(to.device->hardware, from.device->hardware) && is_packed(to, shape) && is_packed(from, shape) &&
        !to.device->settings.shared_context && !from.device->settings.shared_context)
        return FERRY_ROUTE_PEER_DIRECT;
    /* The driver moves a whole shuttle buffer, however little is in it. */
    if (to.device->context == from.device->context && extent_bytes(shape) >= SHUTTLE_BYTES / 2)
        return FERRY_ROUTE_PEER_MIGRATED;
    return FERRY_ROUTE_PEER_STAGED;
}

/* `*reached` becomes the end as host memory, or stays the end itself where that is not worth it. */
static ferry_status map(ring_end end, extent shape, cl_map_flags use, ring_end *reached)
{
    if (!is_worth_mapping(end, shape))
        return FERRY_OK;
    cl_int code = CL_SUCCESS;
    cl_event mapped = NULL;
    char *host = cl.EnqueueMapBuffer(end.queue, end.place.buffer, CL_FALSE, use, end.place.offset, extent_bytes(shape),
                                     0, NULL, &mapped, &code);
    if (code == CL_SUCCESS)
        *reached = (ring_end){.place = packed_view(host, shape)};
    return device_complete(end.device, end.queue, code, &mapped, "map the memory for a copy");
}

/* Returns `status`, unless this fails. */
static ferry_status unmap(ring_end end, ring_end reached, ferry_status status)
{
    if (reached.device)
        return status;
    cl_event unmapped = NULL;
    const cl_int code = cl.EnqueueUnmapMemObject(end.queue, end.place.buffer, reached.place.host, 0, NULL, &unmapped);
    const ferry_status outcome =
        device_complete(end.device, end.queue, code, &unmapped, "unmap the memory after a copy");
    return outcome == FERRY_OK ? status : outcome;
}

static ferry_status copy_mapped(ring_end to, ring_end from, extent shape)
{
    ring_end target = to;
    ring_end source = from;
    ferry_status status = map(from, shape, CL_MAP_READ, &source);
    if (status == FERRY_OK)
        status = map(to, shape, CL_MAP_WRITE_INVALIDATE_REGION, &target);
    if (status == FERRY_OK && (target.device || source.device))
        status = ring_copy(target, source, shape, NULL);
    else if (status == FERRY_OK)
        crew_copy(&to.device->staging->crew, target.place, source.place, shape, crew_policy_for(shape));
    return unmap(from, source, unmap(to, target, status));
}

/* The source's engine does it, since a bus carries writes faster than reads. */
static ferry_status copy_card_to_card(ring_end to, ring_end from, extent shape)
{
    cl_event copied = NULL;
    const cl_int code = from.device->hardware->neighbours.enqueue_copy(from.queue, from.place.buffer, to.place.buffer,
                                                                       from.place.offset, to.place.offset,
                                                                       extent_bytes(shape), 0, NULL, &copied);
    return device_complete(from.device, from.queue, code, &copied, "queue the copy between the two devices");
}

ferry_status peer_copy(ring_end to, ring_end from, extent shape, cl_event *done)
{
    switch (peer_route(to, from, shape)) {
    case FERRY_ROUTE_PEER_MAPPED:
        return copy_mapped(to, from, shape);
    case FERRY_ROUTE_PEER_DIRECT:
        return copy_card_to_card(to, from, shape);
    case FERRY_ROUTE_PEER_MIGRATED:
        return shuttle_copy(&from.device->staging->shuttle, to, from, shape);
    default:
        return ring_copy(to, from, shape, done);
    }
}
