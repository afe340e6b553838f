#include "memory/host_addresses.h"

#include "base/error.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uintptr_t start;
    uintptr_t end;
    allocation *record;
} span_entry;

/* Sorted. An insertion moves the tail, which costs far less than pinning or mapping the memory did. */
static span_entry *spans;
static atomic_size_t span_count;
static size_t span_room;
static os_shared_mutex lock = OS_SHARED_MUTEX_INIT;

static size_t first_ending_after(uintptr_t address)
{
    size_t low = 0;
    size_t high = span_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (spans[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static bool make_room(void)
{
    if (span_count < span_room)
        return true;
    span_entry *grown = realloc(spans, (2 * span_room + 16) * sizeof *grown);
    if (!grown)
        return false;
    spans = grown;
    span_room = 2 * span_room + 16;
    return true;
}

static ferry_status insert(span_entry added)
{
    const size_t index = first_ending_after(added.start);
    if (index < span_count && spans[index].start < added.end)
        return error_set(FERRY_ERR_INVALID, "%p overlaps memory that Ferry knows already", (void *)added.record->base);
    if (!make_room())
        return error_out_of_host_memory();
    memmove(&spans[index + 1], &spans[index], (span_count - index) * sizeof *spans);
    spans[index] = added;
    span_count++;
    return FERRY_OK;
}

ferry_status host_address_add(allocation *record, size_t span)
{
    const uintptr_t start = (uintptr_t)record->base;
    os_lock_for_writing(&lock);
    const ferry_status status = insert((span_entry){start, start + span, record});
    os_unlock_shared(&lock);
    return status;
}

void host_address_remove(const allocation *record)
{
    os_lock_for_writing(&lock);
    const size_t index = first_ending_after((uintptr_t)record->base);
    span_count--;
    memmove(&spans[index], &spans[index + 1], (span_count - index) * sizeof *spans);
    os_unlock_shared(&lock);
}

allocation *host_address_find(const void *pointer, size_t bytes)
{
    if (span_count == 0)
        return NULL;
    const uintptr_t start = (uintptr_t)pointer;
    os_lock_for_reading(&lock);
    const size_t index = first_ending_after(start);
    allocation *record =
        index < span_count && spans[index].start < capped_sum(start, bytes) ? spans[index].record : NULL;
    os_unlock_shared(&lock);
    return record;
}
