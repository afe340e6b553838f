/* Copies page ranges between the host and windows, and counts the traffic. Neighbouring ranges in the same state move
 * in one transfer. A range's state changes only after its transfer has succeeded, so a failure loses no data. */
#include "device/await.h"
#include "driver/queue.h"
#include "managed/region.h"
#include "stream/listener.h"
#include "stream/progress.h"
#include "transfer/staging.h"

/* A page range counts as bouncing once the host has written it this many times between launches. */
enum {
    TIMES_BEFORE_BOUNCING = 3
};

/* One transfer of some bytes of a span. A NULL window means the host. */
typedef struct {
    span pages;
    window *to;
    window *from;
    size_t offset;
    size_t bytes;
    bool is_patch;
} move;

static ring_end end_at(const move *step, const window *place)
{
    const region *owner = step->pages.owner;
    const extent shape = extent_of_row(step->bytes);
    if (!place)
        return (ring_end){.place = packed_view(owner->host + step->offset, shape)};
    const size_t offset = step->offset - span_offset(place->pages);
    if (place->memory->storage.buffer.host)
        return (ring_end){.place = packed_view(place->memory->storage.buffer.host + offset, shape)};
    return (ring_end){
        .place = {.buffer = place->memory->storage.buffer.handle, .offset = offset, .pitch = packed_pitches(shape)},
        .device = owner->set->device,
        .queue = owner->set->queue,
    };
}

static ferry_status transfer(managed_set *set, const move *step)
{
    ferry_device *device = set->device;
    if (error_raise(device->lost) != FERRY_OK ||
        (!set->queue && queue_create(&device->driver, false, &set->queue) != FERRY_OK))
        return ferry_last_status();

    const ring_end to = end_at(step, step->to);
    const ring_end from = end_at(step, step->from);
    const extent shape = extent_of_row(step->bytes);
    if (!to.device && !from.device) {
        copy_threads_run(&device->staging->threads, to.place, from.place, shape, copy_policy_for(shape));
        return FERRY_OK;
    }
    if (!to.device || !from.device)
        return ring_copy(to, from, shape, NULL);
    return device_copy(device, set->queue, to.place, from.place, shape);
}

static bool window_is_in_use(attempt *current, window *place)
{
    return place && !current->set->device->quirks->queues_share_buffers &&
           resource_find_pending(&place->memory->storage.resource, NULL, &current->blocked_by);
}

static bool is_in_device_memory(const window *place)
{
    return place && !place->memory->storage.buffer.host;
}

static void mark_moving(span pages, bool is_moving)
{
    EACH_PAGE_RANGE (item, pages) {
        item->is_moving = is_moving;
        item->has_fingerprint = false;
    }
}

static void count_repeated_uploads(span run, activity *moved)
{
    for (size_t i = run.first; i < run.end; i++) {
        const page_range *item = &run.owner->pages[i];
        const size_t bytes = span_bytes((span){run.owner, i, i + 1});
        if (item->last_removal == REMOVED_BY_EVICTION)
            moved->refetched_bytes += bytes;
        else if (item->host_write_count >= TIMES_BEFORE_BOUNCING)
            moved->bounced_bytes += bytes;
    }
}

/* Records a transfer that crossed the bus. */
static void count_move(managed_set *set, const move *step, double start)
{
    const region *owner = step->pages.owner;
    activity moved = {
        .kind = ACTIVITY_MIGRATION,
        .start = start,
        .label = is_in_device_memory(step->to) ? "migrate to device" : "migrate to host",
        .site = owner->made_at,
        .address = owner->user + step->offset,
        .bytes = step->bytes,
        .to_device = is_in_device_memory(step->to),
    };
    if (moved.to_device && !step->from && !step->is_patch)
        count_repeated_uploads(step->pages, &moved);
    *(moved.to_device ? &set->traffic.upload_bytes : &set->traffic.download_bytes) += step->bytes;
    set->traffic.refetched_bytes += moved.refetched_bytes;
    set->traffic.bounced_bytes += moved.bounced_bytes;
    if (set->device->listeners)
        listeners_hear_activity(set->device->listeners, &moved);
}

static ferry_status make_move(attempt *current, const move *step)
{
    if (!current->may_move || attempt_is_blocked(current, step->pages, step->to != NULL) ||
        window_is_in_use(current, step->to) || window_is_in_use(current, step->from))
        return FERRY_PENDING;
    managed_set *set = current->set;
    mark_moving(step->pages, true);
    os_unlock(&set->lock);
    const double start = listeners_clock(set->device);
    const ferry_status status = transfer(set, step);
    os_lock(&set->lock);
    mark_moving(step->pages, false);

    if (status == FERRY_OK && is_in_device_memory(step->to) != is_in_device_memory(step->from))
        count_move(set, step, start);
    return status;
}

static ferry_status move_span(attempt *current, span pages, window *to, window *from)
{
    return make_move(current, &(move){pages, to, from, span_offset(pages), span_bytes(pages), .is_patch = false});
}

/* The run of page ranges, starting at `first`, that are all in the same state. */
static span run_from(span pages, size_t first)
{
    const page_range *all = pages.owner->pages;
    size_t end = first + 1;
    while (end < pages.end && all[end].home == all[first].home && all[end].on_host == all[first].on_host)
        end++;
    return (span){pages.owner, first, end};
}

ferry_status migrate_to_host(attempt *current, span pages)
{
    ferry_status outcome = FERRY_OK;
    for (span run = {.end = pages.first}; run.end < pages.end;) {
        run = run_from(pages, run.end);
        const page_range *model = &pages.owner->pages[run.first];
        if (model->on_host)
            continue;
        const ferry_status status = move_span(current, run, NULL, model->home);
        if (status != FERRY_OK)
            return status;
        EACH_PAGE_RANGE (item, run)
            item->on_host = true;
        if (current->set->device->info.is_checked)
            mirror_verify(run); /* takes the fingerprints that the move cleared */
        outcome = FERRY_PENDING;
    }
    return outcome;
}

static ferry_status send_run(attempt *current, span run, window *to)
{
    window *from = run.owner->pages[run.first].home;
    if (!current->may_move)
        return FERRY_PENDING;
    ferry_status status = protect_pages(run, PAGES_READABLE);
    if (status == FERRY_OK)
        status = move_span(current, run, to, from);
    if (status != FERRY_OK)
        return status;
    EACH_PAGE_RANGE (item, run)
        item->home = to;
    return FERRY_OK;
}

ferry_status migrate_to_window(attempt *current, span pages, window *to, span overwritten)
{
    ferry_status outcome = FERRY_OK;
    for (span run = {.end = pages.first}; run.end < pages.end;) {
        /* A run lies wholly inside `overwritten` or outside it. */
        const size_t first = run.end;
        const size_t edge = first < overwritten.first ? overwritten.first : overwritten.end;
        run = run_from((span){pages.owner, first, first < edge ? smaller(edge, pages.end) : pages.end}, first);
        const window *home = pages.owner->pages[first].home;
        if (home == to)
            continue;
        if (!home && span_covers(overwritten, run)) {
            if (attempt_is_blocked(current, run, true))
                return FERRY_PENDING;
            continue;
        }
        const ferry_status status = send_run(current, run, to);
        if (status != FERRY_OK)
            return status;
        outcome = FERRY_PENDING;
    }
    return outcome;
}

ferry_status upload_partial_range(attempt *current, span one, size_t offset, size_t bytes)
{
    return make_move(current, &(move){one, one.owner->pages[one.first].home, NULL, offset, bytes, .is_patch = true});
}

void invalidate_device_copies(span pages)
{
    EACH_PAGE_RANGE (item, pages) {
        if (item->home) {
            item->last_removal = REMOVED_BY_HOST_WRITE;
            item->host_write_count += item->host_write_count < TIMES_BEFORE_BOUNCING;
        }
        item->home = NULL;
        item->on_host = true;
    }
}
