/* Gives the host access to managed memory, after a page fault or a call such as ferry_bring_to_host. Each access waits
 * for the conflicting commands, fetches stale page ranges and unprotects them. A write also invalidates the device's
 * copy. Sequential faults read ahead. */
#include "base/log.h"
#include "managed/region.h"
#include "memory/device_addresses.h"
#include "memory/lookup.h"
#include "memory/memory.h"
#include "os/clock.h"
#include "os/faults.h"
#include "stream/listener.h"
#include "stream/progress.h"
#include "stream/streams.h"

#define LONGEST_READ_AHEAD (32 * MIB)

typedef struct {
    span pages;
    bool writes;
    bool is_a_fault;
    uint64_t announcements_seen;
    bool was_overtaken; /* another command was queued on the span after the wait, so the access starts again */
} host_access;

/* A page fault waits only for commands that are sure to finish, because the others may be waiting for the faulting
 * thread. */
static bool wait_for_commands(resource *used, bool writes, bool is_a_fault)
{
    stream_point few[8];
    const size_t count = resource_list_conflicts(used, NULL, writes, few, COUNT_OF(few));
    bool left_none = true;
    for (size_t i = 0; i < smaller(count, COUNT_OF(few)); i++) {
        if (is_a_fault || !point_wait(few[i], OS_NEVER))
            point_wait(point_within_reach(few[i]), OS_NEVER);
        left_none = left_none && point_has_passed(few[i]);
    }
    return count > COUNT_OF(few) && left_none ? wait_for_commands(used, writes, is_a_fault) : left_none;
}

static bool has_no_conflicts(page_range *item, bool writes)
{
    return resource_list_conflicts(&item->queued, NULL, writes, NULL, 0) == 0;
}

static page_access access_for(bool writes)
{
    return writes ? PAGES_WRITABLE : PAGES_READABLE;
}

/* A fault just past the previous one fetches twice as much, but stops at the first range that would need a wait. */
static span with_read_ahead(const host_access *use)
{
    span pages = use->pages;
    region *owner = pages.owner;
    if (!use->is_a_fault || (use->writes && owner->hints.read_mostly))
        return pages;
    const size_t longest = larger(1, LONGEST_READ_AHEAD / owner->page_range_bytes);
    size_t length = pages.first > 0 ? 2 * owner->pages[pages.first - 1].read_ahead : 0;
    if (owner->hints.preferred == FERRY_SIDE_HOST)
        length = longest;
    const size_t end = smaller(owner->page_range_count, pages.first + smaller(length, longest));
    while (pages.end < end && owner->pages[pages.end].allowed < access_for(use->writes) &&
           has_no_conflicts(&owner->pages[pages.end], use->writes))
        pages.end++;
    return pages;
}

static ferry_status fetch_and_unprotect(attempt *current, void *goal)
{
    host_access *use = goal;
    EACH_PAGE_RANGE (item, use->pages)
        use->was_overtaken |= item->announcement > use->announcements_seen;
    if (use->was_overtaken)
        return FERRY_OK;

    const span pages = with_read_ahead(use);
    if (attempt_is_blocked(current, pages, use->writes))
        return FERRY_PENDING;
    ferry_status status = migrate_to_host(current, pages);
    if (status == FERRY_OK)
        status = unprotect_pages(pages, access_for(use->writes));
    if (status != FERRY_OK)
        return status;
    if (use->writes)
        invalidate_device_copies(pages);
    /* Ranges that were read ahead will not fault, so tell the listeners now that the host has waited for them. */
    if (pages.end > use->pages.end)
        listeners_shared(current->set->device, pages.owner->user + span_offset(pages), span_bytes(pages), use->writes);
    if (use->is_a_fault)
        pages.owner->pages[pages.end - 1].read_ahead = pages.end - pages.first;
    return FERRY_OK;
}

static void wait_for_span(host_access *use)
{
    managed_set *set = use->pages.owner->set;
    os_lock(&set->lock);
    use->announcements_seen = set->announcements;
    use->was_overtaken = false;
    os_unlock(&set->lock);
    EACH_PAGE_RANGE (item, use->pages)
        wait_for_commands(&item->queued, use->writes, use->is_a_fault);
    if (use->pages.first < use->pages.end)
        listeners_shared(set->device, use->pages.owner->user + span_offset(use->pages), span_bytes(use->pages),
                         use->writes);
}

static ferry_status bring_to_host(host_access *use)
{
    ferry_status status;
    do {
        wait_for_span(use);
        status = attempt_until_done(use->pages.owner->set, fetch_and_unprotect, use);
    } while (status == FERRY_OK && use->was_overtaken);
    return status;
}

static region *region_at(const void *address)
{
    const allocation *record = device_address_find(address);
    region *owner = record && record->phase != ALLOCATION_UNUSED ? region_of(record) : NULL;
    return owner && (size_t)((const char *)address - owner->user) < owner->mapped_bytes ? owner : NULL;
}

static bool is_managed(const void *address)
{
    return region_at(address) != NULL;
}

/* A page fault cannot return an error. So the device is marked as lost, which every later call reports, and the program
 * continues. */
static bool lose_device_and_unprotect(span pages)
{
    managed_set *set = pages.owner->set;
    error_set(FERRY_ERR_DEVICE_LOST, "managed memory could not be brought to the host, which has seen stale data: %s",
              ferry_last_error());
    log_line(FERRY_LOG_WARN, "%s", ferry_last_error());
    device_lose_to_error(set->device);
    os_lock(&set->lock);
    const bool unprotected = unprotect_pages(pages, PAGES_WRITABLE) == FERRY_OK;
    os_unlock(&set->lock);
    return unprotected;
}

static bool serve_fault(const void *address, fault_kind kind)
{
    region *owner = region_at(address);
    if (!owner)
        return false;
    const size_t index = (size_t)((const char *)address - owner->user) / owner->page_range_bytes;
    host_access use = {.pages = {owner, index, index + 1}, .is_a_fault = true};

    os_lock(&owner->set->lock);
    owner->set->traffic.faults++;
    use.writes = kind == FAULT_UNKNOWN ? owner->pages[index].allowed != PAGES_NO_ACCESS : kind == FAULT_WRITE;
    os_unlock(&owner->set->lock);

    const unsigned tries = 3;
    for (unsigned i = 0; i < tries; i++) {
        if (bring_to_host(&use) == FERRY_OK)
            return true;
    }
    return lose_device_and_unprotect(use.pages);
}

bool install_fault_handler(void)
{
    static const fault_client client = {.recognises = is_managed, .serve = serve_fault};
    return os_faults_watch(&client);
}

ferry_status shared_range_find(ferry_site site, const void *pointer, size_t bytes, access_mode access,
                               shared_range *found)
{
    *found = (shared_range){0};
    if (error_check_handle(site, pointer, "the pointer") != FERRY_OK ||
        memory_locate(pointer, bytes, access, &found->range) != FERRY_OK)
        return error_locate(site);
    found->record = allocation_find(pointer);
    const ferry_memory_kind kind = found->record ? found->record->kind : FERRY_MEM_HOST;
    if (!found->record || kind < FERRY_MEM_MAPPED)
        return ferry_set_error_at(site, FERRY_ERR_INVALID,
                                  "%p is %s memory. This call is for managed, mapped and mirrored memory.", pointer,
                                  memory_kind_name(kind));
    found->offset = (size_t)((const char *)pointer - found->record->base);
    region *owner = region_of(found->record);
    found->pages = owner ? span_of(owner, found->offset, bytes) : (span){0};
    return FERRY_OK;
}

static ferry_status finish_call(ferry_site site, const shared_range *found, ferry_status status)
{
    return status == FERRY_OK ? device_check(site, found->record->device) : error_locate(site);
}

ferry_status ferry_bring_to_host_at(ferry_site site, const void *pointer, size_t bytes, ferry_host_use use)
{
    if (use != FERRY_HOST_READS && use != FERRY_HOST_WRITES)
        return ferry_set_error_at(site, FERRY_ERR_INVALID, "the use is %d. Pass FERRY_HOST_READS or FERRY_HOST_WRITES.",
                                  (int)use);
    const bool writes = use == FERRY_HOST_WRITES;
    shared_range found;
    ferry_status status = shared_range_find(site, pointer, bytes, writes ? ACCESS_WRITE : ACCESS_READ, &found);
    if (status != FERRY_OK || bytes == 0)
        return status;
    if (found.pages.owner) {
        status = bring_to_host(&(host_access){.pages = found.pages, .writes = writes});
    } else {
        wait_for_commands(&found.record->storage->resource, writes, false);
        if (found.record->kind != FERRY_MEM_MIRRORED)
            wait_for_commands(streams_kernels(found.record->device), writes, false);
        listeners_shared(found.record->device, found.record->base, found.record->bytes, writes);
    }
    return finish_call(site, &found, status);
}

typedef struct {
    span pages;
    size_t start;
    size_t end;
} invalidation;

/* If the host wrote only part of a range that is valid only on the device, those bytes are uploaded over the device's
 * copy. */
static ferry_status invalidate_span(attempt *current, void *goal)
{
    invalidation *written = goal;
    for (; written->pages.first < written->pages.end; written->pages.first++) {
        const span one = {written->pages.owner, written->pages.first, written->pages.first + 1};
        if (attempt_is_blocked(current, one, true))
            return FERRY_PENDING;
        const size_t start = larger(written->start, span_offset(one));
        const size_t end = smaller(written->end, span_offset(one) + span_bytes(one));
        if (one.owner->pages[one.first].on_host || end - start == span_bytes(one)) {
            invalidate_device_copies(one);
            continue;
        }
        const ferry_status status = upload_partial_range(current, one, start, end - start);
        if (status != FERRY_OK)
            return status;
    }
    return FERRY_OK;
}

ferry_status ferry_invalidate_at(ferry_site site, const void *pointer, size_t bytes)
{
    shared_range found;
    ferry_status status = shared_range_find(site, pointer, bytes, ACCESS_READ, &found);
    if (status != FERRY_OK)
        return status;
    if (found.record->kind != FERRY_MEM_MIRRORED)
        return ferry_set_error_at(site, FERRY_ERR_INVALID, "%p is %s memory, and only a mirror needs invalidating",
                                  pointer, memory_kind_name(found.record->kind));
    if (found.pages.owner) {
        wait_for_span(&(host_access){.pages = found.pages, .writes = true});
        status = attempt_until_done(found.pages.owner->set, invalidate_span,
                                    &(invalidation){found.pages, found.offset, found.offset + bytes});
    }
    return finish_call(site, &found, status);
}

typedef struct {
    span pages;
    stream_point prefetch;
} prefetch_goal;

static bool is_last_command(page_range *item, stream_point point)
{
    return resource_last_on(&item->queued, point.stream) == point.number && item->on_host &&
           resource_list_conflicts(&item->queued, point.stream, true, NULL, 0) == 0;
}

static ferry_status unprotect_idle_ranges(attempt *current, void *goal)
{
    (void)current;
    const prefetch_goal *given = goal;
    region *owner = given->pages.owner;
    /* Without page faults there is nothing to unprotect. */
    if (!owner->uses_page_faults)
        return FERRY_OK;
    const bool keeps_copy = owner->hints.read_mostly;
    for (span run = {owner, .end = given->pages.first}; run.end < given->pages.end; run.end++) {
        run.first = run.end;
        while (run.end < given->pages.end && is_last_command(&owner->pages[run.end], given->prefetch))
            run.end++;
        const ferry_status status = unprotect_pages(run, access_for(!keeps_copy));
        if (status != FERRY_OK)
            return status;
        if (!keeps_copy)
            invalidate_device_copies(run);
    }
    return FERRY_OK;
}

ferry_status finish_prefetch_to_host(span pages, stream_point prefetch)
{
    return attempt_until_done(pages.owner->set, unprotect_idle_ranges, &(prefetch_goal){pages, prefetch});
}
