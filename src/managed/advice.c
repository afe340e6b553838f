/* Advice, prefetches, and the questions that show what they did. */
#include "managed/region.h"
#include "memory/memory.h"

#include <string.h>

ferry_status ferry_advise_at(ferry_site site, const void *pointer, const ferry_advice *advice)
{
    shared_range found;
    ferry_advice full;
    if (shared_range_find(site, pointer, 0, ACCESS_READ, &found) != FERRY_OK ||
        ferry_read_options_at(site, &full, sizeof full, advice) != FERRY_OK)
        return ferry_last_status();
    if ((unsigned)full.preferred > FERRY_DEVICE_SIDE)
        return ferry_set_error_at(site, FERRY_ERR_INVALID,
                                  "the preferred side is %d. Pass FERRY_HOST_SIDE or FERRY_DEVICE_SIDE.",
                                  (int)full.preferred);
    region *owner = found.cells.owner;
    if (owner) {
        os_lock(&owner->set->lock);
        owner->advice = full;
        os_unlock(&owner->set->lock);
    }
    return FERRY_OK;
}

typedef struct {
    command header;
    command_range range;
    span cells;
} prefetch_command;

/* Preparing the command has moved the data. */
static ferry_status run_prefetch(command *self, command_turn *turn)
{
    if (self->type->wants == PREFETCHES_TO_DEVICE)
        return FERRY_OK;
    const ferry_status status = turn_drain(turn);
    if (status != FERRY_OK)
        return status;
    turn->finished = true;
    return touch_ahead(((const prefetch_command *)self)->cells, (stream_point){turn->stream, turn->number});
}

ferry_status ferry_prefetch_at(ferry_site site, ferry_stream *stream, const void *pointer, size_t bytes,
                               ferry_side side)
{
    static const command_type to_host = {
        .run = run_prefetch, .wants = PREFETCHES_TO_HOST, .kind = COMMAND_PREFETCH, .label = "prefetch to host"};
    static const command_type to_device = {
        .run = run_prefetch, .wants = PREFETCHES_TO_DEVICE, .kind = COMMAND_PREFETCH, .label = "prefetch to device"};
    const ferry_status status = stream_check(site, stream);
    if (status != FERRY_OK)
        return status;
    if (side != FERRY_HOST_SIDE && side != FERRY_DEVICE_SIDE) {
        error_set(FERRY_ERR_INVALID, "the side is %d. Pass FERRY_HOST_SIDE or FERRY_DEVICE_SIDE.", (int)side);
        return stream_refuse(site, stream);
    }
    shared_range found = {0};
    if (bytes > 0 && shared_range_find(site, pointer, bytes, ACCESS_READ, &found) != FERRY_OK)
        return stream_refuse(site, stream);
    if (!found.cells.owner)
        return stream_status(site, stream);

    prefetch_command prefetch = {.range = found.range, .cells = found.cells};
    prefetch.header = (command){
        .type = side == FERRY_HOST_SIDE ? &to_host : &to_device,
        .bytes = sizeof prefetch,
        .site = site,
        .ranges = &prefetch.range,
        .range_count = 1,
    };
    return stream_enqueue(stream, &prefetch.header);
}

ferry_status ferry_block_describe_at(ferry_site site, const void *pointer, ferry_block_info *info)
{
    shared_range found;
    if (shared_range_find(site, pointer, 1, ACCESS_READ, &found) != FERRY_OK ||
        error_check_handle(site, info, "the pointer for the answer") != FERRY_OK)
        return ferry_last_status();
    const allocation *record = found.record;
    region *owner = found.cells.owner;
    if (!owner) {
        *info = (ferry_block_info){record->base, record->bytes, true, record->device->info.shares_host_memory};
        return FERRY_OK;
    }
    os_lock(&owner->set->lock);
    const cell *item = &owner->cells[found.cells.first];
    const bool on_device = item->home && !item->home->storage->host;
    *info = (ferry_block_info){owner->user + span_offset(found.cells), span_bytes(found.cells),
                               item->on_host || !on_device, on_device};
    os_unlock(&owner->set->lock);
    return FERRY_OK;
}

ferry_status ferry_traffic_describe_at(ferry_site site, ferry_device *device, ferry_traffic *traffic,
                                       size_t struct_size)
{
    if (error_check_handle(site, device, "the device") != FERRY_OK ||
        error_check_handle(site, traffic, "the pointer for the answer") != FERRY_OK)
        return ferry_last_status();
    os_lock(&device->managed->lock);
    ferry_traffic counted = device->managed->traffic;
    os_unlock(&device->managed->lock);
    if (counted.bytes_refetched + counted.bytes_bounced > 0)
        counted.verdict =
            counted.bytes_refetched >= counted.bytes_bounced ? FERRY_TRAFFIC_CAPACITY : FERRY_TRAFFIC_POLICY;
    memset(traffic, 0, struct_size);
    memcpy(traffic, &counted, smaller(struct_size, sizeof counted));
    return FERRY_OK;
}
