/* Creates and destroys regions, and each device's set of them. The pages of a managed region are mapped twice: the
 * user's view is protected as needed, and Ferry's view is always writable, so a migration never exposes half-copied
 * data. */
#include "managed/region.h"

#include "base/text.h"
#include "driver/queue.h"
#include "managed/backing.h"
#include "managed/managed.h"
#include "memory/device_addresses.h"
#include "memory/own_addresses.h"
#include "os/pages.h"
#include "stream/streams.h"

#include <stdlib.h>

region *region_of(const allocation *record)
{
    const bool moves = record->behaviour == &managed_kind || record->behaviour == &mirror_kind;
    return moves && record->storage && record->storage->residency ? CONTAINER_OF(record->storage, region, storage)
                                                                  : NULL;
}

/* Large enough to use the bus well, and small enough that a few partly used ranges do not fill a tight budget. */
static size_t default_page_range_bytes(const ferry_device *device)
{
    const size_t budget = device->memory->pools[DEVICE_POOL].budget;
    return smaller(2 * MIB, power_of_two_down(larger(4 * KIB, budget / 64)));
}

static region *create_region(ferry_site site, ferry_device *device, size_t bytes, size_t page_range_bytes)
{
    const size_t count = larger(1, divide_up(bytes, page_range_bytes));
    region *made = calloc(1, capped_sum(sizeof *made, capped_product(count, sizeof(page_range))));
    if (!made) {
        error_out_of_host_memory();
        return NULL;
    }
    made->storage.resource.one_writer_at_a_time = !device->quirks->queues_share_buffers;
    made->storage.device = device;
    made->storage.residency = &managed_residency;
    made->set = device->managed;
    made->made_at = site;
    made->bytes = bytes;
    made->page_range_bytes = page_range_bytes;
    made->page_range_count = count;
    for (size_t i = 0; i < count; i++) {
        made->pages[i].on_host = true;
        made->pages[i].allowed = PAGES_WRITABLE;
    }
    return made;
}

static void unmap_user_pages(region *owner)
{
    allocation *record = owner->freed_record;
    owner->freed_record = NULL;
    owner->uses_page_faults = false;
    record->storage = NULL;
    os_unmap_to_reserve(owner->user, owner->mapped_bytes);
    device_address_return(record);
}

/* No command may still use the region. */
static void destroy_region(region *unused)
{
    if (unused->freed_record)
        unmap_user_pages(unused);
    while (unused->windows.first)
        window_drop(CONTAINER_OF(unused->windows.first, window, in_region));
    for (size_t i = 0; i < unused->page_range_count; i++) {
        resource_forget(&unused->pages[i].queued);
        resource_forget(&unused->pages[i].prepared);
    }
    resource_forget(&unused->storage.resource);
    if (unused->mapped_bytes > 0) {
        backing_discard(unused);
        os_unmap(unused->host, unused->mapped_bytes);
        protection_end(unused);
    }
    free(unused);
}

bool regions_reap(managed_set *set)
{
    bool reaped = false;
    for (list_link *link = set->freed.first; link;) {
        region *freed = CONTAINER_OF(link, region, link);
        link = link->next;
        stream_point pending;
        if (resource_find_pending(&freed->storage.resource, NULL, &pending))
            continue;
        list_remove(&set->freed, &freed->link);
        destroy_region(freed);
        reaped = true;
    }
    return reaped;
}

/* An attempt may be evicting one of the region's windows, so the region is destroyed only when none is running. */
static void retire_region(region *freed)
{
    managed_set *set = freed->set;
    list_append(&set->freed, &freed->link);
    if (!set->is_attempting)
        regions_reap(set);
}

static ferry_status map_pages(region *made, char *reserved)
{
    if (made->uses_page_faults && !install_fault_handler())
        return error_set(FERRY_ERR_OUT_OF_MEMORY, "the system refused to start a thread for managed memory");
    const ferry_status status = protection_begin(made);
    if (status != FERRY_OK)
        return status;
    const size_t bytes = round_up(larger(made->bytes, 1), os_page_bytes());
    made->user = reserved;
    made->host = os_dual_map(reserved, bytes);
    if (!made->host) {
        protection_end(made);
        return error_set(FERRY_ERR_OUT_OF_MEMORY, "cannot allocate %s of managed memory: the host has no room for it",
                         byte_count(made->bytes).text);
    }
    made->mapped_bytes = bytes;
    backing_populate(made);
    return FERRY_OK;
}

static allocation *allocate_managed(ferry_device *device, const allocation_request *request)
{
    const size_t bytes = request->options.bytes;
    /* The system would not refuse such a mapping. It would kill the process later, when it ran out of pages. */
    if (bytes > os_memory_bytes()) {
        error_set(FERRY_ERR_OUT_OF_MEMORY,
                  "cannot allocate %s (%zu bytes) of managed memory: the host holds at most %s", byte_count(bytes).text,
                  bytes, byte_count(os_memory_bytes()).text);
        return NULL;
    }
    const size_t asked = request->options.block_bytes;
    region *made = create_region(request->site, device, bytes,
                                 larger(os_page_bytes(), asked ? asked : default_page_range_bytes(device)));
    if (!made)
        return NULL;
    made->uses_page_faults = !device->settings.explicit_access;
    allocation *record = device_address_take(larger(bytes, os_dual_granularity() - 1), request->options.margin_bytes);
    if (record && map_pages(made, record->base) == FERRY_OK) {
        record->storage = &made->storage;
        return record;
    }
    if (record)
        device_address_return(record);
    free(made);
    return NULL;
}

/* Queued commands use Ferry's view, so the user's view is unmapped at once, unless a queued host function may access
 * it. */
static void release_managed(allocation *freed)
{
    region *owner = region_of(freed);
    managed_set *set = owner->set;
    const bool may_be_accessed = streams_keep_for_queued_work(&owner->storage, true);
    os_lock(&set->lock);
    owner->freed_record = freed;
    if (!may_be_accessed)
        unmap_user_pages(owner);
    retire_region(owner);
    os_unlock(&set->lock);
}

const memory_kind managed_kind = {.allocate = allocate_managed, .release = release_managed};

static allocation *allocate_mirror(ferry_device *device, const allocation_request *request)
{
    const size_t bytes = request->options.bytes;
    const size_t most_ranges = 16384;
    const size_t usual =
        smaller(default_page_range_bytes(device), larger(64 * KIB, power_of_two_up(bytes / most_ranges)));
    region *made = create_region(request->site, device, bytes,
                                 request->options.block_bytes ? request->options.block_bytes : usual);
    if (!made)
        return NULL;
    made->user = made->host = made->mirror_record.base = (char *)request->existing;
    made->mirror_record.storage = &made->storage;
    if (device->info.uses_host_memory_in_place)
        made->storage = (storage){.device = device, .is_copied_per_launch = true};
    if (own_address_add(&made->mirror_record, bytes) == FERRY_OK)
        return &made->mirror_record;
    free(made);
    return NULL;
}

static void release_mirror(allocation *freed)
{
    region *owner = CONTAINER_OF(freed, region, mirror_record);
    managed_set *set = owner->set;
    own_address_remove(freed);
    os_lock(&set->lock);
    retire_region(owner);
    os_unlock(&set->lock);
}

const memory_kind mirror_kind = {.allocate = allocate_mirror, .release = release_mirror};

static const memory_kind *choose_managed(const ferry_device *device, size_t bytes)
{
    const ferry_device_info *info = &device->info;
    /* Memory that migrates would have a different address on each side, which would break stored pointers. */
    if (info->has_real_addresses)
        return &pooled_kind;
    return info->shares_host_memory && info->has_zero_copy && bytes < info->largest_allocation ? &pooled_kind
                                                                                               : &managed_kind;
}

ferry_status managed_open(ferry_device *device)
{
    managed_set *set = calloc(1, sizeof *set);
    if (!set)
        return error_out_of_host_memory();
    set->device = device;
    os_mutex_init(&set->lock);
    os_condition_init(&set->attempt_ended);
    device->managed = set;
    device->memory->choose_managed = choose_managed;
    device->memory->pools[DEVICE_POOL].reclaim = windows_evict_one;
    return FERRY_OK;
}

void managed_close(ferry_device *device)
{
    managed_set *set = device->managed;
    if (!set)
        return;
    /* Another device's stream may still be copying one. */
    for (list_link *link = set->freed.first; link; link = link->next)
        resource_wait(&CONTAINER_OF(link, region, link)->storage.resource);
    regions_reap(set);
    queue_release(set->queue);
    os_condition_destroy(&set->attempt_ended);
    os_mutex_destroy(&set->lock);
    free(set);
}
