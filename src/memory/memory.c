/* Allocating and freeing, for every kind. */
#include "memory/memory.h"

#include "base/numbers.h"
#include "memory/kind.h"
#include "memory/lookup.h"
#include "stream/streams.h"

#include <stdlib.h>

const memory_kind *memory_kind_of(ferry_memory_kind kind)
{
    static const memory_kind *const kinds[] = {[FERRY_MEM_DEVICE] = &device_kind, [FERRY_MEM_PINNED] = &pinned_kind};
    return (size_t)kind < COUNT_OF(kinds) ? kinds[kind] : NULL;
}

ferry_status memory_open(ferry_device *device)
{
    struct device_memory *memory = calloc(1, sizeof *memory);
    if (!memory)
        return error_out_of_host_memory();
    const size_t limit = device->settings.memory_limit;
    const size_t budget = limit ? smaller(limit, device->info.memory_bytes) : device->info.memory_bytes;
    pool_init(&memory->device_pool, device, &device_blocks, budget, budget / 4);
    pool_init(&memory->pinned_pool, device, &pinned_blocks, SIZE_MAX / 2, 256 * MIB);
    device->memory = memory;
    return FERRY_OK;
}

static void *allocate(ferry_site site, ferry_device *device, ferry_memory_kind kind, size_t bytes,
                      const ferry_stream *stream)
{
    allocation *record = memory_kind_of(kind)->allocate(device, bytes, stream);
    if (!record)
        return NULL;
    record->kind = kind;
    record->bytes = bytes;
    record->device = device;
    record->allocated_at = site;
    atomic_store_explicit(&record->phase, ALLOCATION_LIVE, memory_order_release);

    os_spin_lock(&device->memory->live_lock);
    list_append(&device->memory->live, &record->link);
    os_spin_unlock(&device->memory->live_lock);
    return record->base;
}

void *ferry_alloc_at(ferry_site site, ferry_device *device, ferry_memory_kind kind, size_t bytes)
{
    if (device_check(site, device) != FERRY_OK)
        return NULL;
    void *pointer = NULL;
    if (kind == FERRY_MEM_HOST)
        error_set(FERRY_ERR_INVALID,
                  "FERRY_MEM_HOST is ordinary memory. Take it from malloc, or ask for FERRY_MEM_PINNED.");
    else if (!memory_kind_of(kind))
        error_set(FERRY_ERR_INVALID, "%d is not a kind of memory. Pass one such as FERRY_MEM_DEVICE, then the size.",
                  (int)kind);
    else
        pointer = allocate(site, device, kind, bytes, NULL);
    if (!pointer)
        error_locate(site);
    return pointer;
}

void *ferry_scratch_at(ferry_site site, ferry_stream *stream, size_t bytes)
{
    if (stream_check(site, stream) != FERRY_OK)
        return NULL;
    ferry_device *device = stream_device(stream);
    void *pointer =
        device_check(site, device) == FERRY_OK ? allocate(site, device, FERRY_MEM_DEVICE, bytes, stream) : NULL;
    if (!pointer)
        stream_refuse(site, stream);
    return pointer;
}

/* False if it was not live: of two threads that free it at once, one is told so. */
static bool release(ferry_site site, allocation *record)
{
    allocation_phase live = ALLOCATION_LIVE;
    if (!atomic_compare_exchange_strong(&record->phase, &live, ALLOCATION_FREED))
        return false;
    record->freed_at = site;
    struct device_memory *memory = record->device->memory;
    os_spin_lock(&memory->live_lock);
    list_remove(&memory->live, &record->link);
    os_spin_unlock(&memory->live_lock);
    memory_kind_of(record->kind)->release(record);
    return true;
}

ferry_status ferry_free_at(ferry_site site, void *pointer)
{
    if (!pointer)
        return FERRY_OK;
    const ferry_status status = error_check_handle(site, pointer, "the pointer");
    if (status != FERRY_OK)
        return status;

    allocation *record = allocation_find(pointer);
    if (!record || record->phase == ALLOCATION_UNUSED)
        return ferry_set_error_at(site, FERRY_ERR_INVALID,
                                  "cannot free %p: it is not from ferry_alloc. If it is from malloc, call free.",
                                  pointer);
    if (pointer == record->base && release(site, record))
        return FERRY_OK;
    if (record->phase == ALLOCATION_FREED)
        allocation_refuse_freed(record, pointer);
    else
        error_set(FERRY_ERR_INVALID, "%p is %zu bytes into %s. Pass the pointer that ferry_alloc returned.", pointer,
                  (size_t)((char *)pointer - record->base), allocation_name(record).words);
    error_prefix("cannot free it: ");
    return error_locate(site);
}

ferry_status memory_take_scratch(ferry_stream *stream, size_t bytes, command_range *range)
{
    ferry_device *device = stream_device(stream);
    block *taken = pool_take(&device->memory->device_pool, bytes, stream);
    if (!taken)
        return ferry_last_status();
    *range = (command_range){
        .bytes = bytes,
        .access = ACCESS_READ_WRITE,
        .resource = &taken->resource,
        .device = device,
        .buffer = taken->buffer,
    };
    return FERRY_OK;
}

void memory_return_scratch(const command_range *range)
{
    pool_return(&range->device->memory->device_pool, CONTAINER_OF(range->resource, block, resource));
}

ferry_status ferry_trim_at(ferry_site site, ferry_device *device)
{
    const ferry_status status = device_check(site, device);
    if (status != FERRY_OK)
        return status;
    pool_trim(&device->memory->device_pool);
    pool_trim(&device->memory->pinned_pool);
    return FERRY_OK;
}

ferry_memory_usage memory_measure(ferry_device *device)
{
    ferry_memory_usage usage = {.budget = device->memory->device_pool.budget};
    size_t pooled_pinned = 0;
    pool_measure(&device->memory->device_pool, &usage.in_use, &usage.pooled);
    pool_measure(&device->memory->pinned_pool, &usage.pinned, &pooled_pinned);
    usage.available = usage.budget - smaller(usage.in_use, usage.budget);
    return usage;
}

void memory_close(ferry_site site, ferry_device *device)
{
    struct device_memory *memory = device->memory;
    if (!memory)
        return;
    while (memory->live.first)
        release(site, CONTAINER_OF(memory->live.first, allocation, link));
    pool_destroy(&memory->device_pool);
    pool_destroy(&memory->pinned_pool);
    free(memory);
}
