/* FERRY_MEM_PINNED and FERRY_MEM_MAPPED: pooled, since pinning takes far longer than the copy that it speeds up. */
#include "memory/host_addresses.h"
#include "memory/kind.h"
#include "memory/zero_copy.h"

#include <stdlib.h>

/* The record stays in the address map while the block is pooled, so that a use after free is caught. */
typedef struct {
    block block;
    pinned_pages pages;
    allocation record;
    pool_name home;
} host_block;

static host_block *host_block_of(const allocation *record)
{
    return CONTAINER_OF(record, host_block, record);
}

static void destroy_pages(ferry_device *device, const host_block *made)
{
    if (made->home == PINNED_POOL)
        pinned_destroy(device, &made->pages);
    else
        zero_copy_destroy(device, &made->pages);
}

static block *create_block(ferry_device *device, size_t capacity, pool_name home)
{
    host_block *made = calloc(1, sizeof *made);
    if (!made) {
        error_out_of_host_memory();
        return NULL;
    }
    made->home = home;
    const ferry_status status = home == PINNED_POOL
                                    ? pinned_create(device, capacity, &made->pages)
                                    : zero_copy_create(device, capacity, home == WRITE_ONLY_POOL, &made->pages);
    if (status == FERRY_OK) {
        made->block.buffer = home == PINNED_POOL ? NULL : made->pages.buffer;
        made->block.host = made->record.base = made->pages.host;
        made->record.resource = &made->block.resource;
        if (host_address_add(&made->record, capacity) == FERRY_OK)
            return &made->block;
        destroy_pages(device, made);
    }
    free(made);
    return NULL;
}

static block *create_pinned(ferry_device *device, size_t capacity)
{
    return create_block(device, capacity, PINNED_POOL);
}

static block *create_mapped(ferry_device *device, size_t capacity)
{
    return create_block(device, capacity, MAPPED_POOL);
}

static block *create_write_only(ferry_device *device, size_t capacity)
{
    return create_block(device, capacity, WRITE_ONLY_POOL);
}

static void destroy_block(ferry_device *device, block *made)
{
    host_block *whole = CONTAINER_OF(made, host_block, block);
    host_address_remove(&whole->record);
    destroy_pages(device, whole);
    free(whole);
}

const block_source pinned_blocks = {.name = "pinned memory", .create = create_pinned, .destroy = destroy_block};
const block_source mapped_blocks = {.name = "mapped memory", .create = create_mapped, .destroy = destroy_block};
const block_source write_only_blocks = {.name = "mapped memory", .create = create_write_only, .destroy = destroy_block};

static allocation *allocate_from(ferry_device *device, pool_name home, size_t bytes, bool one_writer_at_a_time)
{
    /* A spare byte keeps the address one past the end from being someone else's. */
    block *taken = pool_take(&device->memory->pools[home], bytes + (bytes < device->info.largest_allocation), NULL);
    if (!taken)
        return NULL;
    taken->resource.one_writer_at_a_time = one_writer_at_a_time;
    return &CONTAINER_OF(taken, host_block, block)->record;
}

static allocation *allocate_pinned(ferry_device *device, const allocation_request *request)
{
    return allocate_from(device, PINNED_POOL, request->options.bytes, false);
}

static allocation *allocate_mapped(ferry_device *device, const allocation_request *request)
{
    const pool_name home = request->options.host_only_writes ? WRITE_ONLY_POOL : MAPPED_POOL;
    if (device->info.has_zero_copy)
        return allocate_from(device, home, request->options.bytes, !device->quirks->queues_share_buffers);
    /* A stand-in is shipped whole, so launches on two streams must take turns, or undo each other's writes. */
    return allocate_from(device, PINNED_POOL, request->options.bytes, true);
}

static void release(allocation *freed)
{
    host_block *whole = host_block_of(freed);
    pool_return(&freed->device->memory->pools[whole->home], &whole->block);
}

static void locate_pinned(const allocation *owner, size_t offset, command_range *range)
{
    range->host = owner->base + offset;
    range->pinned = true;
}

static void locate_mapped(const allocation *owner, size_t offset, command_range *range)
{
    locate_pinned(owner, offset, range);
    range->buffer = host_block_of(owner)->block.buffer;
    range->offset = range->buffer ? offset : 0;
    range->stands_in_for_shared = !range->buffer;
}

const memory_kind pinned_kind = {.allocate = allocate_pinned, .release = release, .locate = locate_pinned};
const memory_kind mapped_kind = {.allocate = allocate_mapped, .release = release, .locate = locate_mapped};
