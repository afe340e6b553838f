/* Getting regions ready for a command. */
#include "base/text.h"
#include "managed/region.h"
#include "memory/memory.h"

#include <ferry/launch.h>

/* The part of one command that concerns one device's regions. */
typedef struct {
    const command *record;
    placement *places; /* NULL until its turn */
    managed_set *set;
    stream_point point;
    bool was_announced;
    /* For a command that wants the device: its ranges as runs of cells, joined where they overlap so that they alias.
     */
    span wanted[FERRY_MAX_ARGUMENTS];
    window *windows[FERRY_MAX_ARGUMENTS]; /* for each of those, within a step */
    size_t wanted_count;
    size_t needed;          /* of the budget */
    bool has_room_to_spare; /* so whole allocations get a window, which serves any later range */
} preparation;

static region *region_in(const command_range *range)
{
    return CONTAINER_OF(range->storage, region, storage);
}

static bool concerns(const managed_set *set, const command_range *range)
{
    return range_moves(range) && region_in(range)->set == set;
}

#define EACH_RANGE(range, work)                                                     \
    for (const command_range *(range) = (work)->record->ranges;                     \
         (range) < (work)->record->ranges + (work)->record->range_count; (range)++) \
        if (concerns((work)->set, range))

static span cells_of(const command_range *range)
{
    /* An empty allocation has one cell, so that a kernel gets a pointer. */
    return range->reach == RANGE_UNDECLARED ? span_of_whole(region_in(range))
                                            : span_of(region_in(range), range->offset, range->bytes);
}

/* The cells that the command writes in full without reading. */
static span overwritten_by(const command_range *range)
{
    region *owner = region_in(range);
    if (range->access != ACCESS_WRITE || range->reach == RANGE_WITH_GAPS)
        return (span){owner, 0, 0};
    const size_t end = range->offset + range->bytes;
    const span cells = {owner, divide_up(range->offset, owner->cell_bytes),
                        end == owner->bytes ? owner->cell_count : end / owner->cell_bytes};
    return cells.first < cells.end ? cells : (span){owner, 0, 0};
}

static void want(preparation *work, span cells)
{
    for (size_t i = 0; i < work->wanted_count;) {
        const span other = work->wanted[i];
        if (other.owner != cells.owner || other.end <= cells.first || cells.end <= other.first) {
            i++;
            continue;
        }
        cells = (span){cells.owner, smaller(cells.first, other.first), larger(cells.end, other.end)};
        work->wanted[i] = work->wanted[--work->wanted_count];
        i = 0;
    }
    work->wanted[work->wanted_count++] = cells;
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
            want(work, cells_of(range));
    }
}

static ferry_status check_fit(preparation *work)
{
    ferry_device *device = work->set->device;
    size_t needed = 0;
    size_t whole = 0;
    size_t largest = 0;
    for (size_t i = 0; i < work->wanted_count; i++) {
        const span cells = work->wanted[i];
        largest = larger(largest, span_bytes(cells));
        whole += pool_capacity_for(cells.owner->bytes);
        needed += region_stays_on_host(cells.owner) ? 0 : pool_capacity_for(span_bytes(cells));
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
                         subject, byte_count(largest).words, device->info.name,
                         byte_count(device->info.largest_allocation).words, remedy);
    return error_set(FERRY_ERR_OUT_OF_MEMORY,
                     "%s needs %s (%zu bytes) of managed memory on the device at once, in whole blocks, and %s of "
                     "the budget of %s (%zu bytes) is available. %s",
                     subject, byte_count(needed).words, needed, byte_count(usage.available).words,
                     byte_count(usage.budget).words, usage.budget, remedy);
}

static ferry_status claim_room(preparation *work)
{
    const ferry_status status = check_fit(work);
    if (status != FERRY_OK || pool_reserve(&work->set->device->memory->pools[DEVICE_POOL], work->needed, work->point))
        return status;
    return error_out_of_host_memory();
}

/* So that a touch faults, and waits for the command. */
static ferry_status close_pages(const preparation *work, const command_range *range)
{
    if (work->record->type->wants == PREFETCHES_TO_HOST)
        return FERRY_OK;
    return protection_close(cells_of(range), range_writes(range) ? PAGES_CLOSED : PAGES_READABLE);
}

static ferry_status note_queued(const preparation *work, const command_range *range)
{
    const span cells = cells_of(range);
    EACH_CELL (item, cells) {
        if (!resource_note_use(&item->queued, work->point, range_writes(range)))
            return error_out_of_host_memory();
    }
    return FERRY_OK;
}

/* Pages stay as they are for a command that is held back, since a host function may be using them in a system call. */
static ferry_status announce_to(preparation *work, bool held_back)
{
    ferry_status status = work->record->type->wants == WANTS_DEVICE ? claim_room(work) : FERRY_OK;
    EACH_RANGE (range, work) {
        if (status == FERRY_OK)
            status = note_queued(work, range);
        if (status != FERRY_OK || held_back)
            continue;
        status = close_pages(work, range);
        const span cells = cells_of(range);
        work->set->announcements++;
        EACH_CELL (item, cells)
            item->announcement = work->set->announcements;
    }
    return status;
}

static bool any_moving(span cells)
{
    EACH_CELL (item, cells) {
        if (item->is_moving)
            return true;
    }
    return false;
}

/* The window that is the home of all the cells, or NULL. */
static window *common_home(span cells)
{
    window *home = cells.owner->cells[cells.first].home;
    EACH_CELL (item, cells) {
        if (item->home != home)
            return NULL;
    }
    return home && !home->is_leaving ? home : NULL;
}

static bool all_on_host(span cells)
{
    EACH_CELL (item, cells) {
        if (!item->on_host)
            return false;
    }
    return true;
}

/* Where the command finds the range: NULL for the host. A copy takes it where it is, if that is one place. */
static window *place_of(const preparation *work, const command_range *range)
{
    const span cells = cells_of(range);
    for (size_t i = 0; i < work->wanted_count; i++) {
        if (span_covers(work->wanted[i], cells))
            return work->windows[i];
    }
    if (work->record->type->wants == PREFETCHES_TO_HOST)
        return NULL;

    const bool is_read_by_the_host = !range_writes(range) && work->places[0].host;
    return is_read_by_the_host && all_on_host(cells) ? NULL : common_home(cells);
}

static ferry_status find_windows(attempt *trial, preparation *work)
{
    const span *missing = NULL;
    for (size_t i = 0; i < work->wanted_count; i++) {
        work->windows[i] = window_find(work->wanted[i]);
        if (!work->windows[i] && !missing)
            missing = &work->wanted[i];
    }
    if (!missing)
        return FERRY_OK;
    const span cells = work->has_room_to_spare ? span_of_whole(missing->owner) : *missing;
    return window_create(trial, cells, work->wanted, work->wanted_count, &work->has_room_to_spare);
}

static ferry_status note_prepared(const preparation *work, const command_range *range, window *place)
{
    const span cells = cells_of(range);
    bool noted = !place || resource_note_use(&place->block->storage.resource, work->point, range_writes(range));
    EACH_CELL (item, cells)
        noted = noted && resource_note_use(&item->prepared, work->point, range_writes(range));
    return noted ? FERRY_OK : error_out_of_host_memory();
}

/* From here on the state is as it will be once the command has run. */
static void settle(const preparation *work, const command_range *range, window *place)
{
    const span cells = cells_of(range);
    placement *found = &work->places[range - work->record->ranges];
    if (place)
        *found = (placement){.buffer = &place->block->storage.buffer,
                             .offset = range->offset - span_offset(place->cells),
                             .window_bytes = span_bytes(place->cells)};
    else
        *found = (placement){.host = cells.owner->host + range->offset};
    if (!range_writes(range))
        return;
    if (!place) {
        cells_give_to_host(cells);
        return;
    }
    EACH_CELL (item, cells) {
        if (item->home != place)
            item->skipped_upload_for = work->point;
        item->home = place;
        item->on_host = false;
    }
}

static ferry_status commit(const preparation *work, window *const *places)
{
    EACH_RANGE (range, work) {
        ferry_status status = close_pages(work, range);
        if (status == FERRY_OK && work->set->device->info.is_checked && places[range - work->record->ranges])
            status = mirror_verify(cells_of(range));
        if (status == FERRY_OK && !work->was_announced)
            status = note_queued(work, range);
        if (status == FERRY_OK)
            status = note_prepared(work, range, places[range - work->record->ranges]);
        if (status != FERRY_OK)
            return status;
    }
    EACH_RANGE (range, work)
        settle(work, range, places[range - work->record->ranges]);
    return FERRY_OK;
}

static ferry_status take_step(attempt *trial, void *goal)
{
    preparation *work = goal;
    window *places[FERRY_MAX_ARGUMENTS] = {0};
    ferry_status status = find_windows(trial, work);
    EACH_RANGE (range, work) {
        if (status != FERRY_OK)
            return status;
        const span cells = cells_of(range);
        window *place = places[range - work->record->ranges] = place_of(work, range);
        if (any_moving(cells))
            return FERRY_PENDING;
        if (!place)
            status = cells_fetch(trial, cells);
        else if (common_home(cells) != place)
            status = cells_send(trial, cells, place, overwritten_by(range));
    }
    return status == FERRY_OK ? commit(work, places) : status;
}

/* Succeeds if nothing has to move, also while another command's data is moving. */
static ferry_status look(preparation *work)
{
    managed_set *set = work->set;
    os_lock(&set->lock);
    const bool must_keep_off = set->is_attempting && !set->device->quirks->queues_share_buffers;
    const ferry_status status = must_keep_off ? FERRY_PENDING : take_step(&(attempt){.set = set}, work);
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
        status = attempt_until_done(work->set, take_step, work);
    /* A prefetch is a hint, which never changes a result. */
    if (status == FERRY_ERR_OUT_OF_MEMORY && work->record->type->wants == PREFETCHES_TO_DEVICE)
        status = FERRY_OK;
    if (status == FERRY_OK)
        error_restore(earlier);
    else
        failure_release(earlier);
    return status;
}

/* A copy may concern two devices. They are taken in one order, so that two such copies cannot wait for each other. */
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
        status = look(&work);
        if (status == FERRY_PENDING && turn_pause(turn))
            status = turn_resume(turn, move_into_place(&work));
    }
    return status;
}

/* Cells that were not uploaded, because the command was to overwrite them, are still right on the host. */
static void abandon(const command *record, stream_point point)
{
    for (const command_range *range = record->ranges; range < record->ranges + record->range_count; range++) {
        if (!range_moves(range))
            continue;
        const span cells = cells_of(range);
        os_lock(&cells.owner->set->lock);
        EACH_CELL (item, cells) {
            if (item->skipped_upload_for.stream == point.stream && item->skipped_upload_for.number == point.number) {
                item->home = NULL;
                item->on_host = true;
            }
        }
        os_unlock(&cells.owner->set->lock);
    }
}

const residency managed_residency = {.announce = announce, .prepare = prepare, .abandon = abandon};
