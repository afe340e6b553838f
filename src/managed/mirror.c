/* Mirrors: the program's own memory, registered so that the device can keep a copy between launches. Ferry cannot
 * protect those pages, so the program reports its accesses, and check mode compares hashes to find those that it
 * forgot. */
#include "base/fingerprint.h"
#include "managed/managed.h"
#include "managed/region.h"
#include "memory/lookup.h"
#include "memory/memory.h"
#include "stream/progress.h"
#include "stream/streams.h"

ferry_status mirror_verify(span pages)
{
    const region *owner = pages.owner;
    ferry_status status = FERRY_OK;
    for (size_t i = pages.first; i < pages.end && owner->mapped_bytes == 0; i++) {
        const span one = {pages.owner, i, i + 1};
        page_range *item = &pages.owner->pages[i];
        const uint64_t now = fingerprint(owner->host + span_offset(one), span_bytes(one), 0);
        if (item->home && item->has_fingerprint && item->fingerprint != now && status == FERRY_OK)
            status = error_set(
                FERRY_ERR_CHECK,
                "the host changed %s between offsets %zu and %zu, and the device would use its old copy. "
                "Call ferry_invalidate after writing.",
                allocation_name(&owner->mirror_record).text, span_offset(one), span_offset(one) + span_bytes(one));
        item->fingerprint = now;
        item->has_fingerprint = true;
    }
    return status;
}

static ferry_status check_mirror(ferry_site site, const ferry_mirror_options *options)
{
    if (!options->host)
        return error_null(site, "the memory to mirror");
    if (options->bytes == 0)
        return error_set(FERRY_ERR_INVALID, "a mirror of 0 bytes has no address of its own. Set `bytes`.");
    command_range range;
    if (memory_locate(options->host, options->bytes, ACCESS_READ, &range) != FERRY_OK)
        return error_prefix("cannot mirror it: ");
    if (range.storage)
        return error_set(FERRY_ERR_INVALID, "cannot mirror %p: it is already in %s", options->host,
                         allocation_name(allocation_find(options->host)).text);
    return memory_check_block_bytes(options->block_bytes);
}

ferry_status ferry_mirror_at(ferry_site site, ferry_device *device, const ferry_mirror_options *options)
{
    ferry_mirror_options full;
    if (device_check(site, device) != FERRY_OK ||
        ferry_read_options_at(site, &full, sizeof full, options) != FERRY_OK || check_mirror(site, &full) != FERRY_OK)
        return error_locate(site);
    /* Queued writes to this memory do not know of the mirror, so its uploads could overtake them. */
    streams_wait_for_writes(device, full.host, full.bytes);
    const allocation_request request = {
        .options = {.kind = FERRY_MEM_MIRRORED, .bytes = full.bytes, .block_bytes = full.block_bytes},
        .existing = full.host,
        .read_only = full.read_only,
        .site = site,
    };

    return memory_allocate(device, &mirror_kind, &request) ? FERRY_OK : error_locate(site);
}

ferry_status ferry_unmirror_at(ferry_site site, const void *host)
{
    if (!host)
        return FERRY_OK;
    shared_range found;
    ferry_status status = shared_range_find(site, host, 0, ACCESS_READ, &found);
    if (status != FERRY_OK)
        return status;
    allocation *record = found.record;
    if (record->kind != FERRY_MEM_MIRRORED || found.offset != 0)
        return ferry_set_error_at(site, FERRY_ERR_INVALID, "%p is %zu bytes into %s. Pass what ferry_mirror was given.",
                                  host, found.offset, allocation_name(record).text);
    if (!resource_wait(&record->storage->resource))
        return ferry_set_error_at(
            site, FERRY_ERR_INVALID,
            "work that is queued behind this host function still uses the mirror. Call ferry_unmirror later.");
    status = ferry_bring_to_host_at(site, host, record->bytes, FERRY_HOST_READS);
    if (status == FERRY_OK || status == FERRY_ERR_DEVICE_LOST)
        memory_release(site, record);
    return status;
}

ferry_status mirrors_write_back(ferry_site site, ferry_device *device)
{
    ferry_status status = FERRY_OK;
    for (const list_link *link = device->memory->live.first; link && status == FERRY_OK; link = link->next) {
        const allocation *record = CONTAINER_OF(link, const allocation, link);
        if (record->kind == FERRY_MEM_MIRRORED)
            status = ferry_bring_to_host_at(site, record->base, record->bytes, FERRY_HOST_READS);
    }
    return status;
}
