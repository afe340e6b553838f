/* What a pointer from ferry_alloc stands for. */
#ifndef FERRY_MEMORY_ALLOCATION_H
#define FERRY_MEMORY_ALLOCATION_H

#include "base/list.h"
#include "stream/range.h"

#include <ferry/image.h>
#include <ferry/memory.h>

typedef enum {
    ALLOCATION_UNUSED,
    ALLOCATION_LIVE,
    ALLOCATION_FREED
} allocation_phase;

typedef struct pool_buffer pool_buffer;
typedef struct memory_kind memory_kind;

/* The record outlives a free for a while, so that a later use can be told where that was. */
typedef struct allocation {
    _Atomic allocation_phase phase;
    _Atomic uint64_t times_freed;
    ferry_memory_kind kind; /* as the user asked */
    const memory_kind *behaviour;
    bool read_only;
    _Atomic bool is_exposed; /* the application knows the buffer, and may write it unseen */
    char *base;
    size_t bytes;
    size_t margin; /* at least so many addresses on each side lead to this record too */
    ferry_device *device;
    storage *storage;
    ferry_site allocated_at;
    ferry_site freed_at;
    struct image_state *image;     /* of a live image */
    struct written_bytes *written; /* kept by FERRY_CHECK */
    list_link link;                /* among the device's live allocations, or the free addresses */

    /* For own_addresses.c. */
    size_t span;
    struct allocation *sides[2];
} allocation;

/* A reference that can tell whether its allocation has been freed since. Records are reused, but never freed. */
typedef struct {
    const allocation *record;
    uint64_t times_freed;
} allocation_reference;

static inline allocation_reference allocation_refer(const allocation *record)
{
    return (allocation_reference){record, record->times_freed};
}

static inline bool allocation_was_freed(allocation_reference held)
{
    return held.record->times_freed != held.times_freed;
}

/* Memory from the driver, which serves one allocation after another. */
struct pool_buffer {
    storage storage;
    struct pool *owner; /* NULL for an adopted buffer, and for Ferry's own lasting memory */
    bool is_lent;
    allocation *record; /* if allocations have the buffer's own address */
    size_t capacity;
    ferry_image_info shape; /* if the buffer is an image; otherwise zero */
    struct image_view *views;
    list_link by_size; /* while in the pool */
    list_link by_age;  /* the same, or among the retired */
};

#endif
