/* The public calls for hints and prefetches, and those that report where data is and how much has moved. */
#include "base/answer.h"
#include "managed/region.h"
#include "memory/memory.h"

#include <string.h>

ferry_status ferry_hint_at(ferry_site site, const void *pointer, const ferry_hint_options *hints)
{
    shared_range found;
    ferry_hint_options full;
    if (shared_range_find(site, pointer, 0, ACCESS_READ, &found) != FERRY_OK ||
        ferry_read_options_at(site, &full, sizeof full, hints) != FERRY_OK)
        return ferry_last_status();
    if ((unsigned)full.preferred > FERRY_SIDE_DEVICE)
        return ferry_set_error_at(site, FERRY_ERR_INVALID,
                                  "the preferred side is %d. Pass FERRY_SIDE_HOST or FERRY_SIDE_DEVICE.",
                                  (int)full.preferred);
    region *owner = found.pages.owner;
    if (owner) {
        os_lock(&owner->set->lock);
        owner->hints = full;
        os_unlock(&owner->set->lock);
    }
    return FERRY_OK;
}

/* The data has already moved, when the command was prepared. */
static ferry_status run_prefetch(const command *self, command_turn *turn)
{
    if (self->type->wants == PREFETCHES_TO_DEVICE)
        return FERRY_OK;
    const ferry_status status = turn_drain(turn);
    if (status != FERRY_OK)
        return status;
    turn->finished = turn_pause(turn);
    return turn_resume(turn,
                       finish_prefetch_to_host(*(const span *)self->body, (stream_point){turn->stream, turn->number}));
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
    if (side != FERRY_SIDE_HOST && side != FERRY_SIDE_DEVICE) {
        error_set(FERRY_ERR_INVALID, "the side is %d. Pass FERRY_SIDE_HOST or FERRY_SIDE_DEVICE.", (int)side);
        return stream_refuse(site, stream);
    }
    shared_range found = {0};
    if (bytes > 0 && shared_range_find(site, pointer, bytes, ACCESS_READ, &found) != FERRY_OK)
        return stream_refuse(site, stream);
    if (!found.pages.owner)
        return stream_status(site, stream);

    const command_type *type = side == FERRY_SIDE_HOST ? &to_host : &to_device;
    return stream_enqueue(stream, &(command){.type = type,
                                             .site = site,
                                             .ranges = &found.range,
                                             .range_count = 1,
                                             .body = &found.pages,
                                             .body_bytes = sizeof found.pages});
}

static ferry_status describe_residency(ferry_site site, const void *pointer, ferry_residency_info *info)
{
    shared_range found;
    if (shared_range_find(site, pointer, 1, ACCESS_READ, &found) != FERRY_OK)
        return ferry_last_status();
    const allocation *record = found.record;
    region *owner = found.pages.owner;
    if (!owner) {
        *info = (ferry_residency_info){record->base, record->bytes, true, record->device->info.shares_host_memory};
        return FERRY_OK;
    }
    os_lock(&owner->set->lock);
    const page_range *item = &owner->pages[found.pages.first];
    const bool on_device = item->home && !item->home->memory->storage.buffer.host;
    *info = (ferry_residency_info){owner->user + span_offset(found.pages), span_bytes(found.pages),
                                   item->on_host || !on_device, on_device};
    os_unlock(&owner->set->lock);
    return FERRY_OK;
}

ferry_status ferry_residency_describe_at(ferry_site site, const void *pointer, ferry_residency_info *info,
                                         size_t struct_size)
{
    ferry_residency_info full = {0};
    if (describe_residency(site, pointer, &full) != FERRY_OK ||
        error_check_handle(site, info, "the pointer for the answer") != FERRY_OK)
        return ferry_last_status();
    answer_store(info, struct_size, &full, sizeof full);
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
    if (counted.refetched_bytes + counted.bounced_bytes > 0)
        counted.verdict =
            counted.refetched_bytes >= counted.bounced_bytes ? FERRY_TRAFFIC_CAPACITY : FERRY_TRAFFIC_POLICY;
    answer_store(traffic, struct_size, &counted, sizeof counted);
    return FERRY_OK;
}
