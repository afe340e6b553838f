/* Device memory for regions: found, borrowed from the pool, and evicted. */
#include "managed/region.h"

#include <stdlib.h>

bool region_stays_on_host(const region *owner)
{
    return owner->hints.accessed_across_bus && owner->set->device->info.has_zero_copy;
}

static pool *pool_for(const managed_set *set, bool on_host)
{
    return &set->device->memory->pools[on_host ? MAPPED_POOL : DEVICE_POOL];
}

static bool suits(const window *candidate, span cells)
{
    return candidate && !candidate->is_leaving && span_covers(candidate->cells, cells) &&
           (candidate->block->storage.buffer.host != NULL) == region_stays_on_host(cells.owner);
}

static window *first_that_suits(span cells)
{
    window *found = cells.owner->cells[cells.first].home;
    for (list_link *link = cells.owner->windows.last; link && !suits(found, cells); link = link->previous)
        found = CONTAINER_OF(link, window, in_region);
    return suits(found, cells) ? found : NULL;
}

window *window_find(span cells)
{
    window *found = first_that_suits(cells);
    if (found) {
        list *all = &cells.owner->set->windows;
        list_remove(all, &found->by_use);
        list_append(all, &found->by_use);
    }
    return found;
}

void window_drop(window *victim)
{
    region *owner = victim->cells.owner;
    EACH_CELL (item, victim->cells) {
        if (item->home == victim)
            item->home = NULL;
    }
    list_remove(&owner->windows, &victim->in_region);
    list_remove(&owner->set->windows, &victim->by_use);
    pool_take_back(pool_for(owner->set, victim->block->storage.buffer.host != NULL), victim->block);
    free(victim);
}

static ferry_status write_back(attempt *trial, const window *victim)
{
    const cell *all = victim->cells.owner->cells;
    for (span run = {victim->cells.owner, .end = victim->cells.first}; run.end < victim->cells.end;) {
        run.first = run.end++;
        if (all[run.first].home != victim)
            continue;
        while (run.end < victim->cells.end && all[run.end].home == victim)
            run.end++;
        const ferry_status status = cells_fetch(trial, run);
        if (status > FERRY_PENDING || trial->in_the_way.stream)
            return status;
    }
    return FERRY_OK;
}

/* If anything fails, the window stays, with all that only it holds. */
static ferry_status evict(attempt *trial, window *victim)
{
    if (resource_find_pending(&victim->block->storage.resource, NULL, &trial->in_the_way))
        return FERRY_PENDING;
    victim->is_leaving = true;
    const ferry_status status = write_back(trial, victim);
    victim->is_leaving = false;
    if (status != FERRY_OK)
        return status;

    EACH_CELL (item, victim->cells) {
        if (item->home == victim) {
            item->last_departure = LEFT_BY_EVICTION;
            trial->set->traffic.evictions++;
        }
    }
    window_drop(victim);
    return FERRY_PENDING;
}

/* In the order of eviction. */
typedef enum {
    PREFERS_THE_HOST,
    HAS_NO_PREFERENCE,
    PREFERS_THE_DEVICE,
    WANTED_IN_PART,
    SPARED
} standing;

static standing standing_of(const window *candidate, const span *wanted, size_t wanted_count)
{
    standing highest = HAS_NO_PREFERENCE;
    if (candidate->cells.owner->hints.preferred != FERRY_SIDE_EITHER)
        highest = candidate->cells.owner->hints.preferred == FERRY_SIDE_HOST ? PREFERS_THE_HOST : PREFERS_THE_DEVICE;
    for (size_t i = 0; i < wanted_count; i++) {
        if (first_that_suits(wanted[i]) != candidate)
            continue;
        if (span_covers(wanted[i], candidate->cells))
            return SPARED;
        highest = WANTED_IN_PART;
    }
    return highest;
}

static window *choose_victim(const managed_set *set, bool on_host, const span *wanted, size_t wanted_count,
                             standing *lowest)
{
    window *victim = NULL;
    *lowest = SPARED;
    for (list_link *link = set->windows.first; link && *lowest > PREFERS_THE_HOST; link = link->next) {
        window *candidate = CONTAINER_OF(link, window, by_use);
        const standing its = standing_of(candidate, wanted, wanted_count);
        if (its < *lowest && (candidate->block->storage.buffer.host != NULL) == on_host) {
            victim = candidate;
            *lowest = its;
        }
    }
    return victim;
}

static ferry_status add_window(span cells, pool *source, pool_buffer *lent)
{
    window *made = malloc(sizeof *made);
    if (!made) {
        pool_take_back(source, lent);
        return error_out_of_host_memory();
    }
    *made = (window){.cells = cells, .block = lent};
    list_append(&cells.owner->windows, &made->in_region);
    list_append(&cells.owner->set->windows, &made->by_use);
    return FERRY_PENDING;
}

ferry_status window_create(attempt *trial, span cells, const span *wanted, size_t wanted_count, bool *has_room_to_spare)
{
    managed_set *set = trial->set;
    if (!trial->may_move || regions_reap(set))
        return FERRY_PENDING;
    const bool on_host = region_stays_on_host(cells.owner);
    pool *source = pool_for(set, on_host);
    os_unlock(&set->lock);
    pool_buffer *lent = pool_lend(source, span_bytes(cells), &trial->in_the_way);
    os_lock(&set->lock);
    if (lent)
        return add_window(cells, source, lent);
    if (trial->in_the_way.stream)
        return FERRY_PENDING;

    standing lowest;
    window *victim = choose_victim(set, on_host, wanted, wanted_count, &lowest);
    const bool asked_for_more = *has_room_to_spare;
    if (lowest >= WANTED_IN_PART)
        *has_room_to_spare = false;
    if (victim)
        return evict(trial, victim);
    return asked_for_more ? FERRY_PENDING : ferry_last_status();
}

typedef struct {
    bool made_room;
    bool found_none;
} call_in_goal;

static ferry_status give_up_one(attempt *trial, void *goal)
{
    call_in_goal *outcome = goal;
    if (outcome->made_room || regions_reap(trial->set))
        return FERRY_OK;
    standing lowest;
    window *victim = choose_victim(trial->set, false, NULL, 0, &lowest);
    outcome->found_none = !victim;
    const ferry_status status = victim ? evict(trial, victim) : FERRY_OK;
    outcome->made_room = !trial->in_the_way.stream;
    return status;
}

ferry_status windows_call_in(ferry_device *device)
{
    call_in_goal outcome = {0};
    const ferry_status status = attempt_until_done(device->managed, give_up_one, &outcome);
    return outcome.found_none ? FERRY_PENDING : status;
}
