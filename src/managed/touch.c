/* The host's use of a region: by a fault, or by saying so. */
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
    span cells;
    bool writes;
    bool is_a_fault;
    uint64_t announcements_seen;
    bool was_overtaken; /* by a command that was queued after the wait */
} touch;

/* A fault waits only for what is sure to pass: the thread may be the very one that the rest is waiting for. */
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

static bool is_quiet(cell *item, bool writes)
{
    return resource_list_conflicts(&item->queued, NULL, writes, NULL, 0) == 0;
}

static page_access access_for(bool writes)
{
    return writes ? PAGES_WRITABLE : PAGES_READABLE;
}

/* A fault just past the last one takes twice as much, as far as cells need no wait. */
static span with_read_ahead(const touch *use)
{
    span cells = use->cells;
    region *owner = cells.owner;
    if (!use->is_a_fault || (use->writes && owner->hints.read_mostly))
        return cells;
    const size_t longest = larger(1, LONGEST_READ_AHEAD / owner->cell_bytes);
    size_t length = cells.first > 0 ? 2 * owner->cells[cells.first - 1].read_ahead : 0;
    if (owner->hints.preferred == FERRY_SIDE_HOST)
        length = longest;
    const size_t end = smaller(owner->cell_count, cells.first + smaller(length, longest));
    while (cells.end < end && owner->cells[cells.end].open < access_for(use->writes) &&
           is_quiet(&owner->cells[cells.end], use->writes))
        cells.end++;
    return cells;
}

static ferry_status open_cells(attempt *trial, void *goal)
{
    touch *use = goal;
    EACH_CELL (item, use->cells)
        use->was_overtaken |= item->announcement > use->announcements_seen;
    if (use->was_overtaken)
        return FERRY_OK;

    const span cells = with_read_ahead(use);
    if (attempt_is_blocked(trial, cells, use->writes))
        return FERRY_PENDING;
    ferry_status status = cells_fetch(trial, cells);
    if (status == FERRY_OK)
        status = protection_open(cells, access_for(use->writes));
    if (status != FERRY_OK)
        return status;
    if (use->writes)
        cells_give_to_host(cells);
    /* Blocks that were read ahead will not fault, so their commands count as waited for now. */
    if (cells.end > use->cells.end)
        listeners_shared(trial->set->device, cells.owner->user + span_offset(cells), span_bytes(cells), use->writes);
    if (use->is_a_fault)
        cells.owner->cells[cells.end - 1].read_ahead = cells.end - cells.first;
    return FERRY_OK;
}

static void wait_for_cells(touch *use)
{
    managed_set *set = use->cells.owner->set;
    os_lock(&set->lock);
    use->announcements_seen = set->announcements;
    use->was_overtaken = false;
    os_unlock(&set->lock);
    EACH_CELL (item, use->cells)
        wait_for_commands(&item->queued, use->writes, use->is_a_fault);
    if (use->cells.first < use->cells.end)
        listeners_shared(set->device, use->cells.owner->user + span_offset(use->cells), span_bytes(use->cells),
                         use->writes);
}

static ferry_status bring_to_host(touch *use)
{
    ferry_status status;
    do {
        wait_for_cells(use);
        status = attempt_until_done(use->cells.owner->set, open_cells, use);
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

/* A touch cannot be given an error. So the device is lost, which every later call reports, and the program goes on. */
static bool open_regardless(span cells)
{
    managed_set *set = cells.owner->set;
    error_set(FERRY_ERR_DEVICE_LOST, "managed memory could not be brought to the host, which has seen stale data: %s",
              ferry_last_error());
    log_line(FERRY_LOG_WARN, "%s", ferry_last_error());
    device_lose_to_error(set->device);
    os_lock(&set->lock);
    const bool opened = protection_open(cells, PAGES_WRITABLE) == FERRY_OK;
    os_unlock(&set->lock);
    return opened;
}

static bool serve_fault(const void *address, fault_kind kind)
{
    region *owner = region_at(address);
    if (!owner)
        return false;
    const size_t index = (size_t)((const char *)address - owner->user) / owner->cell_bytes;
    touch use = {.cells = {owner, index, index + 1}, .is_a_fault = true};

    os_lock(&owner->set->lock);
    owner->set->traffic.faults++;
    use.writes = kind == FAULT_UNKNOWN ? owner->cells[index].open != PAGES_CLOSED : kind == FAULT_WRITE;
    os_unlock(&owner->set->lock);

    const unsigned tries = 3;
    for (unsigned i = 0; i < tries; i++) {
        if (bring_to_host(&use) == FERRY_OK)
            return true;
    }
    return open_regardless(use.cells);
}

bool touches_watch(void)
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
    found->cells = owner ? span_of(owner, found->offset, bytes) : (span){0};
    return FERRY_OK;
}

static ferry_status conclude(ferry_site site, const shared_range *found, ferry_status status)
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
    if (found.cells.owner) {
        status = bring_to_host(&(touch){.cells = found.cells, .writes = writes});
    } else {
        wait_for_commands(&found.record->storage->resource, writes, false);
        if (found.record->kind != FERRY_MEM_MIRRORED)
            wait_for_commands(streams_kernels(found.record->device), writes, false);
        listeners_shared(found.record->device, found.record->base, found.record->bytes, writes);
    }
    return conclude(site, &found, status);
}

typedef struct {
    span cells;
    size_t start;
    size_t end;
} rewrite;

/* A cell of which the device has written the rest keeps its copy there, and gets the host's bytes laid over it. */
static ferry_status invalidate_cells(attempt *trial, void *goal)
{
    rewrite *written = goal;
    for (; written->cells.first < written->cells.end; written->cells.first++) {
        const span one = {written->cells.owner, written->cells.first, written->cells.first + 1};
        if (attempt_is_blocked(trial, one, true))
            return FERRY_PENDING;
        const size_t start = larger(written->start, span_offset(one));
        const size_t end = smaller(written->end, span_offset(one) + span_bytes(one));
        if (one.owner->cells[one.first].on_host || end - start == span_bytes(one)) {
            cells_give_to_host(one);
            continue;
        }
        const ferry_status status = cell_patch(trial, one, start, end - start);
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
    if (found.cells.owner) {
        wait_for_cells(&(touch){.cells = found.cells, .writes = true});
        status = attempt_until_done(found.cells.owner->set, invalidate_cells,
                                    &(rewrite){found.cells, found.offset, found.offset + bytes});
    }
    return conclude(site, &found, status);
}

typedef struct {
    span cells;
    stream_point prefetch;
} handover;

static bool is_last_command(cell *item, stream_point point)
{
    return resource_last_on(&item->queued, point.stream) == point.number && item->on_host &&
           resource_list_conflicts(&item->queued, point.stream, true, NULL, 0) == 0;
}

static ferry_status open_unclaimed(attempt *trial, void *goal)
{
    (void)trial;
    const handover *given = goal;
    region *owner = given->cells.owner;
    /* Nothing would tell Ferry of a write to pages that it does not watch, and nothing needs opening there. */
    if (!owner->is_watched)
        return FERRY_OK;
    const bool keeps_copy = owner->hints.read_mostly;
    for (span run = {owner, .end = given->cells.first}; run.end < given->cells.end; run.end++) {
        run.first = run.end;
        while (run.end < given->cells.end && is_last_command(&owner->cells[run.end], given->prefetch))
            run.end++;
        const ferry_status status = protection_open(run, access_for(!keeps_copy));
        if (status != FERRY_OK)
            return status;
        if (!keeps_copy)
            cells_give_to_host(run);
    }
    return FERRY_OK;
}

ferry_status touch_ahead(span cells, stream_point prefetch)
{
    return attempt_until_done(cells.owner->set, open_unclaimed, &(handover){cells, prefetch});
}
