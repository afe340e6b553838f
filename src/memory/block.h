/* Making and destroying what a pool holds. */
#ifndef FERRY_MEMORY_BLOCK_H
#define FERRY_MEMORY_BLOCK_H

#include "memory/allocation.h"

/* A buffer of that kind, or an image if there is a `shape`. NULL, with the error set, on failure. */
block *block_create(ferry_device *device, buffer_kind kind, size_t capacity, const ferry_image_info *shape);
/* No queued work uses it. */
void block_destroy(block *unused);

/* The record for allocations that have the buffer's own address. It stays known while the block is pooled, so that a
 * use after free is caught. NULL, with the error set, on failure. */
allocation *block_own_record(block *taken);

static inline block *block_of(const allocation *record)
{
    return CONTAINER_OF(record->storage, block, storage);
}

#endif
