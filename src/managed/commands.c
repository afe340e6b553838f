/* Makes managed memory ready for the commands that use it. The stream calls `announce` when a command is queued, to
 * reserve device memory and protect the host's pages. It calls `prepare` just before the command runs, to migrate the
 * data and report where it is, and `abandon` if the command then does not run. */
#include "base/text.h"
#include "managed/region.h"
#include "memory/memory.h"

#include <ferry/launch.h>

/* The part of one command that concerns one device's regions. */
typedef struct {
    const command *record;
    placement *places; /* NULL until the command is about to run */
    managed_set *set;
    stream_point point;
    bool was_announced;
    /* The spans that the command needs on the device. Overlapping ones are merged, so that arguments which alias on the
     * host alias on the device too. */
    span wanted[FERRY_MAX_ARGUMENTS];
    window *windows[FERRY_MAX_ARGUMENTS]; /* one for each span; valid only within one step */
    size_t wanted_count;
    size_t needed;          /* bytes of the device's budget */
    bool has_room_to_spare; /* if so, a window covers its whole allocation and serves later commands too */
} preparation;

static region *region_in(const command_range *range)
{
    return CONTAINER_OF(range->storage, region, storage);
}

static bool is_in_set(const managed_set *set, const command_range *range)
{
    return range_moves(range) && region_in(range)->set == set;
}

#define EACH_RANGE(range, work)                                                     \
    for (const command_range *(range) = (work)->record->ranges;                     \
         (range) < (work)->record->ranges + (work)->record->range_count; (range)++) \
        if (is_in_set((work)->set, range))

static span pages_of(const command_range *range)
{
    /* An empty allocation has one page range, so that a kernel still gets a pointer. */
    return range->reach == RANGE_UNDECLARED ? span_of_whole(region_in(range))
                                            : span_of(region_in(range), range->offset, range->bytes);
}

/* The page ranges that the command overwrites completely without reading them. */
static span overwritten_by(const command_range *range)
{
    region *owner = region_in(range);
    if (range->access != ACCESS_WRITE || range->reach == RANGE_WITH_GAPS)
        return (span){owner, 0, 0};
    const size_t end = range->offset + range->bytes;
    const span pages = {owner, divide_up(range->offset, owner->page_range_bytes),
                        end == owner->bytes ? owner->page_range_count : end / owner->page_range_bytes};
    return pages.first < pages.end ? pages : (span){owner, 0, 0};
}

static void want(preparation *work, span pages)
{
    for (size_t i = 0; i < work->wanted_count;) {
        const span other = work->wanted[i];
        if (other.owner != pages.owner || other.end <= pages.first || pages.end <= other.first) {
            i++;
            continue;
        }
        pages = (span){pages.owner, smaller(pages.first, other.first), larger(pages.end, other.end)};
        work->wanted[i] = work->wanted[--work->wanted_count];
        i = 0;
    }
    work->wanted[work->wanted_count++] = pages;
}

static bool wants_device(const command *record)
{
    return record->type->wants == WANTS_DEVICE || record->type->wants == PREFETCHES_TO_DEVICE;
}

static void plan(preparation *work, const command *record, managed_set *set, stream_point point,
                 const command_turn *turn)
{
    work->was_announced = !turn || turn->on_worker;
    work->places = turn ? turn->places : NULL;
    work->record = record;
    work->set = set;
    work->point = point;
    work->wanted_count = 0;
    work->has_room_to_spare = false;
    if (wants_device(record)) {
        EACH_RANGE (range, work)
            want(work, pages_of(range));
    }
}

static ferry_status check_fit(preparation *work)
{
    ferry_device *device = work->set->device;
    size_t needed = 0;
    size_t whole = 0;
    size_t largest = 0;
    for (size_t i = 0; i < work->wanted_count; i++) {
        const span pages = work->wanted[i];
        largest = larger(largest, span_bytes(pages));
        whole += pool_capacity_for(pages.owner->bytes);
        needed += region_stays_on_host(pages.owner) ? 0 : pool_capacity_for(span_bytes(pages));
    }
    const ferry_memory_usage usage = memory_measure(device);
    work->needed = needed;
    work->has_room_to_spare = whole <= smaller(usage.available / 2, device->info.largest_allocation);
    if (needed <= usage.available && largest <= device->info.largest_allocation)
        return FERRY_OK;

    const bool is_library = origin_now().kind == ORIGIN_STEP;
    const char *subject = is_library ? origin_now().call : "the launch";
    const char *remedy =
        is_library ? "Call it on smaller parts."
                   : "Declare smaller ranges with ferry_in, ferry_out or ferry_inout, and launch once for each.";
    if (needed <= usage.available)
        return error_set(FERRY_ERR_OUT_OF_MEMORY,
                         "%s needs %s of one managed allocation at once, and a buffer on %s holds at most %s. %s",
                         subject, byte_count(largest).text, device->info.name,
                         byte_count(device->info.largest_allocation).text, remedy);
    return error_set(FERRY_ERR_OUT_OF_MEMORY,
                     "%s needs %s (%zu bytes) of managed memory on the device at once, in whole page ranges, and %s of "
                     "the budget of %s (%zu bytes) is available. %s",
                     subject, byte_count(needed).text, needed, byte_count(usage.available).text,
                     byte_count(usage.budget).text, usage.budget, remedy);
}

static ferry_status claim_room(preparation *work)
{
    const ferry_status status = check_fit(work);
    if (status != FERRY_OK || pool_reserve(&work->set->device->memory->pools[DEVICE_POOL], work->needed, work->point))
        return status;
    return error_out_of_host_memory();
}

/* Protects the pages, so that a conflicting host access faults and waits for the command. */
static ferry_status protect_for_command(const preparation *work, const command_range *range)
{
    if (work->record->type->wants == PREFETCHES_TO_HOST)
        return FERRY_OK;
    return protect_pages(pages_of(range), range_writes(range) ? PAGES_NO_ACCESS : PAGES_READABLE);
}

static ferry_status note_queued(const preparation *work, const command_range *range)
{
    const span pages = pages_of(range);
    EACH_PAGE_RANGE (item, pages) {
        if (!resource_note_use(&item->queued, work->point, range_writes(range)))
            return error_out_of_host_memory();
    }
    return FERRY_OK;
}

/* A command that is held back behind a host function does not protect its pages yet. The function may be passing them
 * to a system call, which would fail instead of faulting. */
static ferry_status announce_to(preparation *work, bool held_back)
{
    ferry_status status = work->record->type->wants == WANTS_DEVICE ? claim_room(work) : FERRY_OK;
    EACH_RANGE (range, work) {
        if (status == FERRY_OK)
            status = note_queued(work, range);
        if (status != FERRY_OK || held_back)
            continue;
        status = protect_for_command(work, range);
        const span pages = pages_of(range);
        work->set->announcements++;
        EACH_PAGE_RANGE (item, pages)
            item->announcement = work->set->announcements;
    }
    return status;
}

static bool any_moving(span pages)
{
    EACH_PAGE_RANGE (item, pages) {
        if (item->is_moving)
            return true;
    }
    return false;
}

/* The window that is the home of the whole span, or NULL. */
static window *common_home(span pages)
{
    window *home = pages.owner->pages[pages.first].home;
    EACH_PAGE_RANGE (item, pages) {
        if (item->home != home)
            return NULL;
    }
    return home && !home->is_being_evicted ? home : NULL;
}

static bool all_on_host(span pages)
{
    EACH_PAGE_RANGE (item, pages) {
        if (!item->on_host)
            return false;
    }
    return true;
}

/* The window in which the command will find the range, or NULL for the host. A copy uses the data where it already is,
 * if all of it is in one place. */
static window *place_of(const preparation *work, const command_range *range)
{
    const span pages = pages_of(range);
    for (size_t i = 0; i < work->wanted_count; i++) {
        if (span_covers(work->wanted[i], pages))
            return work->windows[i];
    }
    if (work->record->type->wants == PREFETCHES_TO_HOST)
        return NULL;

    const bool is_read_by_the_host = !range_writes(range) && work->places[0].host;
    return is_read_by_the_host && all_on_host(pages) ? NULL : common_home(pages);
}

static ferry_status find_windows(attempt *current, preparation *work)
{
    const span *missing = NULL;
    for (size_t i = 0; i < work->wanted_count; i++) {
        work->windows[i] = window_find(work->wanted[i]);
        if (!work->windows[i] && !missing)
            missing = &work->wanted[i];
    }
    if (!missing)
        return FERRY_OK;
    const span pages = work->has_room_to_spare ? span_of_whole(missing->owner) : *missing;
    return window_create(current, pages, work->wanted, work->wanted_count, &work->has_room_to_spare);
}

static ferry_status note_prepared(const preparation *work, const command_range *range, window *place)
{
    const span pages = pages_of(range);
    bool noted = !place || resource_note_use(&place->memory->storage.resource, work->point, range_writes(range));
    EACH_PAGE_RANGE (item, pages)
        noted = noted && resource_note_use(&item->prepared, work->point, range_writes(range));
    return noted ? FERRY_OK : error_out_of_host_memory();
}

/* Sets the state to what it will be once the command has run. */
static void update_state(const preparation *work, const command_range *range, window *place)
{
    const span pages = pages_of(range);
    placement *found = &work->places[range - work->record->ranges];
    if (place)
        *found = (placement){.buffer = &place->memory->storage.buffer,
                             .offset = range->offset - span_offset(place->pages),
                             .window_bytes = span_bytes(place->pages)};
    else
        *found = (placement){.host = pages.owner->host + range->offset};
    if (!range_writes(range))
        return;
    if (!place) {
        invalidate_device_copies(pages);
        return;
    }
    EACH_PAGE_RANGE (item, pages) {
        if (item->home != place)
            item->skipped_upload_for = work->point;
        item->home = place;
        item->on_host = false;
    }
}

static ferry_status commit(const preparation *work, window *const *places)
{
    EACH_RANGE (range, work) {
        ferry_status status = protect_for_command(work, range);
        if (status == FERRY_OK && work->set->device->info.is_checked && places[range - work->record->ranges])
            status = mirror_verify(pages_of(range));
        if (status == FERRY_OK && !work->was_announced)
            status = note_queued(work, range);
        if (status == FERRY_OK)
            status = note_prepared(work, range, places[range - work->record->ranges]);
        if (status != FERRY_OK)
            return status;
    }
    EACH_RANGE (range, work)
        update_state(work, range, places[range - work->record->ranges]);
    return FERRY_OK;
}

static ferry_status prepare_step(attempt *current, void *goal)
{
    preparation *work = goal;
    window *places[FERRY_MAX_ARGUMENTS] = {0};
    ferry_status status = find_windows(current, work);
    EACH_RANGE (range, work) {
        if (status != FERRY_OK)
            return status;
        const span pages = pages_of(range);
        window *place = places[range - work->record->ranges] = place_of(work, range);
        if (any_moving(pages))
            return FERRY_PENDING;
        if (!place)
            status = migrate_to_host(current, pages);
        else if (common_home(pages) != place)
            status = migrate_to_window(current, pages, place, overwritten_by(range));
    }
    return status == FERRY_OK ? commit(work, places) : status;
}

/* The fast path. It succeeds if nothing has to move, even while another command's data is moving. */
static ferry_status prepare_without_moving(preparation *work)
{
    managed_set *set = work->set;
    os_lock(&set->lock);
    const bool must_wait = set->is_attempting && !set->device->quirks->queues_share_buffers;
    const ferry_status status = must_wait ? FERRY_PENDING : prepare_step(&(attempt){.set = set}, work);
    os_unlock(&set->lock);
    return status;
}

static ferry_status move_into_place(preparation *work)
{
    failure *earlier = error_capture();
    os_lock(&work->set->lock);
    ferry_status status = check_fit(work);
    os_unlock(&work->set->lock);
    if (status == FERRY_OK)
        status = attempt_until_done(work->set, prepare_step, work);
    /* A prefetch is a hint, which never changes a result. */
    if (status == FERRY_ERR_OUT_OF_MEMORY && work->record->type->wants == PREFETCHES_TO_DEVICE)
        status = FERRY_OK;
    if (status == FERRY_OK)
        error_restore(earlier);
    else
        failure_release(earlier);
    return status;
}

/* A copy may use the memory of two devices. They are visited in order of address, so that two such copies cannot
 * deadlock. */
static managed_set *set_after(const command *record, const managed_set *previous)
{
    managed_set *next = NULL;
    for (size_t i = 0; i < record->range_count; i++) {
        managed_set *set = range_moves(&record->ranges[i]) ? region_in(&record->ranges[i])->set : NULL;
        if ((uintptr_t)set > (uintptr_t)previous && (!next || (uintptr_t)set < (uintptr_t)next))
            next = set;
    }
    return next;
}

static ferry_status announce(const command *record, stream_point point, bool held_back)
{
    ferry_status status = FERRY_OK;
    for (managed_set *set = set_after(record, NULL); set && status == FERRY_OK; set = set_after(record, set)) {
        preparation work;
        plan(&work, record, set, point, NULL);
        os_lock(&set->lock);
        status = announce_to(&work, held_back);
        os_unlock(&set->lock);
    }
    return status;
}

static ferry_status prepare(const command *record, command_turn *turn)
{
    managed_set *set = set_after(record, NULL);
    if (!turn->on_worker && (set_after(record, set) || record->type->wants == PREFETCHES_TO_HOST))
        return FERRY_PENDING;
    ferry_status status = FERRY_OK;
    for (; set && status == FERRY_OK; set = set_after(record, set)) {
        preparation work;
        plan(&work, record, set, (stream_point){turn->stream, turn->number}, turn);
        status = prepare_without_moving(&work);
        if (status == FERRY_PENDING && turn_pause(turn))
            status = turn_resume(turn, move_into_place(&work));
    }
    return status;
}

/* Page ranges that were not uploaded, because the command was to overwrite them, are still valid on the host. */
static void abandon(const command *record, stream_point point)
{
    for (const command_range *range = record->ranges; range < record->ranges + record->range_count; range++) {
        if (!range_moves(range))
            continue;
        const span pages = pages_of(range);
        os_lock(&pages.owner->set->lock);
        EACH_PAGE_RANGE (item, pages) {
            if (item->skipped_upload_for.stream == point.stream && item->skipped_upload_for.number == point.number) {
                item->home = NULL;
                item->on_host = true;
            }
        }
        os_unlock(&pages.owner->set->lock);
    }
}

const residency managed_residency = {.announce = announce, .prepare = prepare, .abandon = abandon};
