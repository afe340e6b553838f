/* Windows, the device buffers that hold managed data. They are borrowed from the device's pool. When the pool is full,
 * one is evicted: the least recently used among those of the lowest rank, which the hints decide. */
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

static bool suits(const window *candidate, span pages)
{
    return candidate && !candidate->is_being_evicted && span_covers(candidate->pages, pages) &&
           (candidate->memory->storage.buffer.host != NULL) == region_stays_on_host(pages.owner);
}

static window *first_that_suits(span pages)
{
    window *found = pages.owner->pages[pages.first].home;
    for (list_link *link = pages.owner->windows.last; link && !suits(found, pages); link = link->previous)
        found = CONTAINER_OF(link, window, in_region);
    return suits(found, pages) ? found : NULL;
}

window *window_find(span pages)
{
    window *found = first_that_suits(pages);
    if (found) {
        list *all = &pages.owner->set->windows;
        list_remove(all, &found->by_use);
        list_append(all, &found->by_use);
    }
    return found;
}

void window_drop(window *victim)
{
    region *owner = victim->pages.owner;
    EACH_PAGE_RANGE (item, victim->pages) {
        if (item->home == victim)
            item->home = NULL;
    }
    list_remove(&owner->windows, &victim->in_region);
    list_remove(&owner->set->windows, &victim->by_use);
    pool_return(victim->memory);
    free(victim);
}

static ferry_status write_back(attempt *current, const window *victim)
{
    const page_range *all = victim->pages.owner->pages;
    for (span run = {victim->pages.owner, .end = victim->pages.first}; run.end < victim->pages.end;) {
        run.first = run.end++;
        if (all[run.first].home != victim)
            continue;
        while (run.end < victim->pages.end && all[run.end].home == victim)
            run.end++;
        const ferry_status status = migrate_to_host(current, run);
        if (status > FERRY_PENDING || current->blocked_by.stream)
            return status;
    }
    return FERRY_OK;
}

/* If anything fails the window stays, so data that only it holds is not lost. */
static ferry_status evict(attempt *current, window *victim)
{
    if (resource_find_pending(&victim->memory->storage.resource, NULL, &current->blocked_by))
        return FERRY_PENDING;
    victim->is_being_evicted = true;
    const ferry_status status = write_back(current, victim);
    victim->is_being_evicted = false;
    if (status != FERRY_OK)
        return status;

    EACH_PAGE_RANGE (item, victim->pages) {
        if (item->home == victim) {
            item->last_removal = REMOVED_BY_EVICTION;
            current->set->traffic.evictions++;
        }
    }
    window_drop(victim);
    return FERRY_PENDING;
}

/* Lower ranks are evicted first. */
typedef enum {
    PREFERS_THE_HOST,
    HAS_NO_PREFERENCE,
    PREFERS_THE_DEVICE,
    WANTED_IN_PART,
    SPARED
} eviction_rank;

static eviction_rank rank_of(const window *candidate, const span *wanted, size_t wanted_count)
{
    eviction_rank highest = HAS_NO_PREFERENCE;
    if (candidate->pages.owner->hints.preferred != FERRY_SIDE_EITHER)
        highest = candidate->pages.owner->hints.preferred == FERRY_SIDE_HOST ? PREFERS_THE_HOST : PREFERS_THE_DEVICE;
    for (size_t i = 0; i < wanted_count; i++) {
        if (first_that_suits(wanted[i]) != candidate)
            continue;
        if (span_covers(wanted[i], candidate->pages))
            return SPARED;
        highest = WANTED_IN_PART;
    }
    return highest;
}

static window *choose_victim(const managed_set *set, bool on_host, const span *wanted, size_t wanted_count,
                             eviction_rank *lowest)
{
    window *victim = NULL;
    *lowest = SPARED;
    for (list_link *link = set->windows.first; link && *lowest > PREFERS_THE_HOST; link = link->next) {
        window *candidate = CONTAINER_OF(link, window, by_use);
        const eviction_rank its = rank_of(candidate, wanted, wanted_count);
        if (its < *lowest && (candidate->memory->storage.buffer.host != NULL) == on_host) {
            victim = candidate;
            *lowest = its;
        }
    }
    return victim;
}

static ferry_status add_window(span pages, pool_buffer *buffer)
{
    window *made = malloc(sizeof *made);
    if (!made) {
        pool_return(buffer);
        return error_out_of_host_memory();
    }
    *made = (window){.pages = pages, .memory = buffer};
    list_append(&pages.owner->windows, &made->in_region);
    list_append(&pages.owner->set->windows, &made->by_use);
    return FERRY_PENDING;
}

ferry_status window_create(attempt *current, span pages, const span *wanted, size_t wanted_count,
                           bool *has_room_to_spare)
{
    managed_set *set = current->set;
    if (!current->may_move || regions_reap(set))
        return FERRY_PENDING;
    const bool on_host = region_stays_on_host(pages.owner);
    pool *source = pool_for(set, on_host);
    os_unlock(&set->lock);
    pool_buffer *buffer = pool_lend(source, span_bytes(pages), &current->blocked_by);
    os_lock(&set->lock);
    if (buffer)
        return add_window(pages, buffer);
    if (current->blocked_by.stream)
        return FERRY_PENDING;

    eviction_rank lowest;
    window *victim = choose_victim(set, on_host, wanted, wanted_count, &lowest);
    const bool asked_for_more = *has_room_to_spare;
    if (lowest >= WANTED_IN_PART)
        *has_room_to_spare = false;
    if (victim)
        return evict(current, victim);
    return asked_for_more ? FERRY_PENDING : ferry_last_status();
}

typedef struct {
    bool made_room;
    bool found_none;
} eviction_goal;

static ferry_status evict_one(attempt *current, void *goal)
{
    eviction_goal *outcome = goal;
    if (outcome->made_room || regions_reap(current->set))
        return FERRY_OK;
    eviction_rank lowest;
    window *victim = choose_victim(current->set, false, NULL, 0, &lowest);
    outcome->found_none = !victim;
    const ferry_status status = victim ? evict(current, victim) : FERRY_OK;
    outcome->made_room = !current->blocked_by.stream;
    return status;
}

ferry_status windows_evict_one(ferry_device *device)
{
    eviction_goal outcome = {0};
    const ferry_status status = attempt_until_done(device->managed, evict_one, &outcome);
    return outcome.found_none ? FERRY_PENDING : status;
}
