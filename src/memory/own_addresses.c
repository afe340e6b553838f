/* The records form a search tree by address, which a hash of the address keeps balanced as a heap: a treap. */
#include "memory/own_addresses.h"

#include "base/numbers.h"

enum {
    BELOW,
    ABOVE
};

static allocation *root;
static atomic_size_t count;
static os_shared_mutex lock = OS_SHARED_MUTEX_INIT;

static uint64_t rank_of(const allocation *record)
{
    const uint64_t mixed = (uintptr_t)record->base * 0x9E3779B97F4A7C15U;
    return (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9U;
}

static int side_for(const allocation *parent, const allocation *record)
{
    return (uintptr_t)record->base > (uintptr_t)parent->base ? ABOVE : BELOW;
}

static allocation *first_within(uintptr_t start, size_t bytes)
{
    allocation *found = NULL;
    for (allocation *each = root; each && !(found && (uintptr_t)found->base <= start);) {
        const bool ends_before = (uintptr_t)each->base + each->span <= start;
        if (!ends_before && (uintptr_t)each->base < capped_sum(start, bytes))
            found = each;
        each = each->sides[ends_before ? ABOVE : BELOW];
    }
    return found;
}

static void insert(allocation *added)
{
    allocation **place = &root;
    while (*place && rank_of(*place) > rank_of(added))
        place = &(*place)->sides[side_for(*place, added)];
    allocation **ends[] = {&added->sides[BELOW], &added->sides[ABOVE]};
    for (allocation *rest = *place; rest;) {
        const int side = side_for(added, rest);
        *ends[side] = rest;
        ends[side] = &rest->sides[!side];
        rest = *ends[side];
    }
    *ends[BELOW] = *ends[ABOVE] = NULL;
    *place = added;
    count++;
}

ferry_status own_address_add(allocation *record, size_t span)
{
    record->span = span;
    os_lock_for_writing(&lock);
    const bool is_free = !first_within((uintptr_t)record->base, span);
    if (is_free)
        insert(record);
    os_unlock_shared(&lock);
    return is_free ? FERRY_OK
                   : error_set(FERRY_ERR_INVALID, "%p overlaps memory that Ferry knows already", (void *)record->base);
}

void own_address_remove(const allocation *record)
{
    os_lock_for_writing(&lock);
    allocation **place = &root;
    while (*place != record)
        place = &(*place)->sides[side_for(*place, record)];
    allocation *rest[] = {record->sides[BELOW], record->sides[ABOVE]};
    while (rest[BELOW] && rest[ABOVE]) {
        const int side = rank_of(rest[ABOVE]) > rank_of(rest[BELOW]) ? ABOVE : BELOW;
        *place = rest[side];
        place = &rest[side]->sides[!side];
        rest[side] = *place;
    }
    *place = rest[BELOW] ? rest[BELOW] : rest[ABOVE];
    count--;
    os_unlock_shared(&lock);
}

allocation *own_address_find(const void *pointer, size_t bytes)
{
    if (count == 0)
        return NULL;
    os_lock_for_reading(&lock);
    allocation *record = first_within((uintptr_t)pointer, bytes);
    os_unlock_shared(&lock);
    return record;
}
