/* Copies between the buffers of two devices. */
#include "device/await.h"
#include "driver/copy.h"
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
    /* The driver moves a whole migration buffer, however little is in it. */
    if (to.device->driver.handle == from.device->driver.handle && extent_bytes(shape) >= MIGRATION_BYTES / 2)
        return FERRY_ROUTE_PEER_MIGRATED;
    return FERRY_ROUTE_PEER_STAGED;
}

/* `*reached` becomes the end as host memory, or stays the end itself where that is not worth it. */
static ferry_status map(ring_end end, extent shape, bool reads, ring_end *reached)
{
    if (!is_worth_mapping(end, shape))
        return FERRY_OK;
    cl_event mapped = NULL;
    char *host = NULL;
    const ferry_status status = enqueue_map(end.queue, end.place, extent_bytes(shape), reads, &host, &mapped);
    if (status == FERRY_OK)
        *reached = (ring_end){.place = packed_view(host, shape)};
    return device_complete(end.device, end.queue, status, &mapped);
}

/* Returns `status`, unless this fails. */
static ferry_status unmap(ring_end end, ring_end reached, ferry_status status)
{
    if (reached.device)
        return status;
    cl_event unmapped = NULL;
    const ferry_status outcome = device_complete(
        end.device, end.queue, enqueue_unmap(end.queue, end.place, reached.place.host, &unmapped), &unmapped);
    return outcome == FERRY_OK ? status : outcome;
}

static ferry_status copy_mapped(ring_end to, ring_end from, extent shape)
{
    ring_end target = to;
    ring_end source = from;
    ferry_status status = map(from, shape, true, &source);
    if (status == FERRY_OK)
        status = map(to, shape, false, &target);
    if (status == FERRY_OK && (target.device || source.device))
        status = ring_copy(target, source, shape, NULL);
    else if (status == FERRY_OK)
        copy_threads_run(&to.device->staging->threads, target.place, source.place, shape, copy_policy_for(shape));
    return unmap(from, source, unmap(to, target, status));
}

/* The source's engine does it, since a bus carries writes faster than reads. */
static ferry_status copy_card_to_card(ring_end to, ring_end from, extent shape)
{
    cl_event copied = NULL;
    const ferry_status status =
        enqueue_copy_to_neighbour(&from.device->driver, from.queue, to.place, from.place, extent_bytes(shape), &copied);
    return device_complete(from.device, from.queue, status, &copied);
}

/* Returns with the piece on its way, and `*arrived` as its event. The driver moves the buffer when `to` reads it.
 * It comes back without the last piece, which would otherwise cross the bus a second time. */
static ferry_status send_piece(cl_mem *buffer, ring_end to, ring_end from, piece part, cl_event *arrived)
{
    if (device_finish_event(to.device, arrived) != FERRY_OK ||
        buffer_recall(&from.device->driver, from.queue, MIGRATION_BYTES, buffer) != FERRY_OK)
        return ferry_last_status();
    const view packed = {.buffer = *buffer, .pitch = packed_pitches(part.shape)};
    cl_event filled = NULL;
    const ferry_status status =
        enqueue_copy_and_flush(from.queue, packed, view_of_piece(from.place, part), part.shape, &filled);
    if (device_finish_event(from.device, &filled) != FERRY_OK || status != FERRY_OK)
        return ferry_last_status();
    return enqueue_copy_and_flush(to.queue, view_of_piece(to.place, part), packed, part.shape, arrived);
}

/* Between two devices of one context, through buffers that the driver moves from one to the other. The user's own
 * buffers cannot be given to the other device's queue: the driver would move a whole allocation for any part of it,
 * away from kernels that are using the rest. */
static ferry_status copy_by_migration(ring_end to, ring_end from, extent shape)
{
    struct staging *via = from.device->staging;
    cl_event arrivals[MIGRATION_BUFFERS] = {0};
    ferry_status status = FERRY_OK;
    os_lock(&via->migration_lock);
    for (size_t done = 0, next = 0; done < extent_bytes(shape) && status == FERRY_OK;) {
        const piece part = extent_next_piece(shape, done, MIGRATION_BYTES);
        status = send_piece(&via->migration_buffers[next], to, from, part, &arrivals[next]);
        done += extent_bytes(part.shape);
        next = (next + 1) % MIGRATION_BUFFERS;
    }
    for (size_t i = 0; i < MIGRATION_BUFFERS; i++) {
        if (device_finish_event(to.device, &arrivals[i]) != FERRY_OK)
            status = FERRY_ERR_DEVICE_LOST;
    }
    os_unlock(&via->migration_lock);
    return status;
}

ferry_status peer_copy(ring_end to, ring_end from, extent shape, cl_event *done)
{
    switch (peer_route(to, from, shape)) {
    case FERRY_ROUTE_PEER_MAPPED:
        return copy_mapped(to, from, shape);
    case FERRY_ROUTE_PEER_DIRECT:
        return copy_card_to_card(to, from, shape);
    case FERRY_ROUTE_PEER_MIGRATED:
        return copy_by_migration(to, from, shape);
    default:
        return ring_copy(to, from, shape, done);
    }
}
