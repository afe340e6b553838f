/* Moving cells between the host and windows. A cell's state changes only after its move has succeeded. */
#include "device/await.h"
#include "driver/queue.h"
#include "managed/region.h"
#include "stream/listener.h"
#include "stream/progress.h"
#include "transfer/ring.h"
#include "transfer/staging.h"

/* The host has written a block this often between launches before that counts as bouncing. */
enum {
    TIMES_BEFORE_BOUNCING = 3
};

/* Some bytes of a run of cells, from one place to another. NULL is the host. */
typedef struct {
    span cells;
    window *to;
    window *from;
    size_t offset;
    size_t bytes;
    bool is_patch;
} move;

static ring_end end_at(const move *step, const window *place)
{
    const region *owner = step->cells.owner;
    const extent shape = extent_of_row(step->bytes);
    if (!place)
        return (ring_end){.place = packed_view(owner->host + step->offset, shape)};
    const size_t offset = step->offset - span_offset(place->cells);
    if (place->block->storage.buffer.host)
        return (ring_end){.place = packed_view(place->block->storage.buffer.host + offset, shape)};
    return (ring_end){
        .place = {.buffer = place->block->storage.buffer.handle, .offset = offset, .pitch = packed_pitches(shape)},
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

static bool window_is_in_use(attempt *trial, window *place)
{
    return place && !trial->set->device->quirks->queues_share_buffers &&
           resource_find_pending(&place->block->storage.resource, NULL, &trial->in_the_way);
}

static bool is_on_the_card(const window *place)
{
    return place && !place->block->storage.buffer.host;
}

static void mark_moving(span cells, bool is_moving)
{
    EACH_CELL (item, cells) {
        item->is_moving = is_moving;
        item->has_fingerprint = false;
    }
}

static void find_returns(span run, activity *moved)
{
    for (size_t i = run.first; i < run.end; i++) {
        const cell *item = &run.owner->cells[i];
        const size_t bytes = span_bytes((span){run.owner, i, i + 1});
        if (item->last_departure == LEFT_BY_EVICTION)
            moved->refetched_bytes += bytes;
        else if (item->times_taken_back >= TIMES_BEFORE_BOUNCING)
            moved->bounced_bytes += bytes;
    }
}

/* The move crossed the bus. */
static void count_move(managed_set *set, const move *step, double start)
{
    const region *owner = step->cells.owner;
    activity moved = {
        .kind = ACTIVITY_MIGRATION,
        .start = start,
        .label = is_on_the_card(step->to) ? "migrate to device" : "migrate to host",
        .site = owner->made_at,
        .address = owner->user + step->offset,
        .bytes = step->bytes,
        .to_device = is_on_the_card(step->to),
    };
    if (moved.to_device && !step->from && !step->is_patch)
        find_returns(step->cells, &moved);
    *(moved.to_device ? &set->traffic.upload_bytes : &set->traffic.download_bytes) += step->bytes;
    set->traffic.refetched_bytes += moved.refetched_bytes;
    set->traffic.bounced_bytes += moved.bounced_bytes;
    if (set->device->listeners)
        listeners_hear_activity(set->device->listeners, &moved);
}

static ferry_status make_move(attempt *trial, const move *step)
{
    if (!trial->may_move || attempt_is_blocked(trial, step->cells, step->to != NULL) ||
        window_is_in_use(trial, step->to) || window_is_in_use(trial, step->from))
        return FERRY_PENDING;
    managed_set *set = trial->set;
    mark_moving(step->cells, true);
    os_unlock(&set->lock);
    const double start = listeners_clock(set->device);
    const ferry_status status = transfer(set, step);
    os_lock(&set->lock);
    mark_moving(step->cells, false);

    if (status == FERRY_OK && is_on_the_card(step->to) != is_on_the_card(step->from))
        count_move(set, step, start);
    return status;
}

static ferry_status move_cells(attempt *trial, span cells, window *to, window *from)
{
    return make_move(trial, &(move){cells, to, from, span_offset(cells), span_bytes(cells), .is_patch = false});
}

/* The cells from `first` that are in the same state as it. */
static span run_from(span cells, size_t first)
{
    const cell *all = cells.owner->cells;
    size_t end = first + 1;
    while (end < cells.end && all[end].home == all[first].home && all[end].on_host == all[first].on_host)
        end++;
    return (span){cells.owner, first, end};
}

ferry_status cells_fetch(attempt *trial, span cells)
{
    ferry_status outcome = FERRY_OK;
    for (span run = {.end = cells.first}; run.end < cells.end;) {
        run = run_from(cells, run.end);
        const cell *model = &cells.owner->cells[run.first];
        if (model->on_host)
            continue;
        const ferry_status status = move_cells(trial, run, NULL, model->home);
        if (status != FERRY_OK)
            return status;
        EACH_CELL (item, run)
            item->on_host = true;
        if (trial->set->device->info.is_checked)
            mirror_verify(run); /* takes the fingerprints that the move cleared */
        outcome = FERRY_PENDING;
    }
    return outcome;
}

static ferry_status send_run(attempt *trial, span run, window *to)
{
    window *from = run.owner->cells[run.first].home;
    if (!trial->may_move)
        return FERRY_PENDING;
    ferry_status status = protection_close(run, PAGES_READABLE);
    if (status == FERRY_OK)
        status = move_cells(trial, run, to, from);
    if (status != FERRY_OK)
        return status;
    EACH_CELL (item, run)
        item->home = to;
    return FERRY_OK;
}

ferry_status cells_send(attempt *trial, span cells, window *to, span overwritten)
{
    ferry_status outcome = FERRY_OK;
    for (span run = {.end = cells.first}; run.end < cells.end;) {
        /* A run lies wholly inside `overwritten` or outside it. */
        const size_t first = run.end;
        const size_t edge = first < overwritten.first ? overwritten.first : overwritten.end;
        run = run_from((span){cells.owner, first, first < edge ? smaller(edge, cells.end) : cells.end}, first);
        const window *home = cells.owner->cells[first].home;
        if (home == to)
            continue;
        if (!home && span_covers(overwritten, run)) {
            if (attempt_is_blocked(trial, run, true))
                return FERRY_PENDING;
            continue;
        }
        const ferry_status status = send_run(trial, run, to);
        if (status != FERRY_OK)
            return status;
        outcome = FERRY_PENDING;
    }
    return outcome;
}

ferry_status cell_patch(attempt *trial, span one, size_t offset, size_t bytes)
{
    return make_move(trial, &(move){one, one.owner->cells[one.first].home, NULL, offset, bytes, .is_patch = true});
}

void cells_give_to_host(span cells)
{
    EACH_CELL (item, cells) {
        if (item->home) {
            item->last_departure = LEFT_FOR_THE_HOST;
            item->times_taken_back += item->times_taken_back < TIMES_BEFORE_BOUNCING;
        }
        item->home = NULL;
        item->on_host = true;
    }
}
