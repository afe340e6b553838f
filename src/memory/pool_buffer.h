/* Making and destroying what a pool holds. */
#ifndef FERRY_MEMORY_POOL_BUFFER_H
#define FERRY_MEMORY_POOL_BUFFER_H

#include "driver/image.h"
#include "memory/allocation.h"

/* A buffer of that kind, or an image if there is a `shape`. NULL, with the error set, on failure. */
pool_buffer *pool_buffer_create(ferry_device *device, buffer_kind kind, size_t capacity, const ferry_image_info *shape);
/* Waits for the queued work that uses it. */
void pool_buffer_destroy(pool_buffer *unused);

/* The record for allocations that have the buffer's own address. It stays known while the buffer is pooled, so that a
 * use after free is caught. NULL, with the error set, on failure. */
allocation *pool_buffer_own_record(pool_buffer *taken);

static inline pool_buffer *pool_buffer_of(const allocation *record)
{
    return CONTAINER_OF(record->storage, pool_buffer, storage);
}

/* image_views.c: a 1D image of this shape, which lasts as long as both the buffer and `user` do. */
ferry_status views_take(pool_buffer *viewed, const ferry_image_info *shape, allocation_reference user,
                        image_handles *handles);
/* No queued work uses the buffer. */
void views_destroy(pool_buffer *viewed);

#endif
