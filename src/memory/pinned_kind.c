/* FERRY_MEM_PINNED: pooled, since pinning takes far longer than the copy that it speeds up. */
#include "memory/host_addresses.h"
#include "memory/kind.h"
#include "memory/pinned.h"

#include <stdlib.h>

/* The record stays in the address map while the block is pooled, so that a use after free is caught. */
typedef struct {
    block block;
    pinned_pages pages;
    allocation record;
} pinned_block;

static block *create_block(ferry_device *device, size_t capacity)
{
    pinned_block *made = calloc(1, sizeof *made);
    if (!made) {
        error_out_of_host_memory();
        return NULL;
    }
    if (pinned_create(device, capacity, &made->pages) == FERRY_OK) {
        made->record.base = made->pages.host;
        made->record.block = &made->block;
        if (host_address_add(&made->record, capacity) == FERRY_OK)
            return &made->block;
        pinned_destroy(device, &made->pages);
    }
    free(made);
    return NULL;
}

static void destroy_block(ferry_device *device, block *made)
{
    pinned_block *whole = CONTAINER_OF(made, pinned_block, block);
    host_address_remove(&whole->record);
    pinned_destroy(device, &whole->pages);
    free(whole);
}

const block_source pinned_blocks = {.name = "pinned memory", .create = create_block, .destroy = destroy_block};

static allocation *allocate(ferry_device *device, size_t bytes, const ferry_stream *stream)
{
    /* A spare byte keeps the address one past the end from being someone else's. */
    block *taken = pool_take(&device->memory->pinned_pool, bytes + (bytes < device->info.largest_allocation), stream);
    return taken ? &CONTAINER_OF(taken, pinned_block, block)->record : NULL;
}

static void release(allocation *freed)
{
    pool_return(&freed->device->memory->pinned_pool, freed->block);
}

static void locate(const allocation *owner, size_t offset, command_range *range)
{
    range->host = owner->base + offset;
    range->pinned = true;
}

const memory_kind pinned_kind = {.name = "pinned", .allocate = allocate, .release = release, .locate = locate};
