/* What a kind of memory does, and a device's memory as the kinds share it. */
#ifndef FERRY_MEMORY_KIND_H
#define FERRY_MEMORY_KIND_H

#include "memory/pool.h"
#include "memory/samplers.h"
#include "stream/command.h"

typedef struct {
    ferry_alloc_options options;
    const ferry_stream *stream; /* see pool_take */
    const void *existing;       /* for a mirror or a 1D image */
    const ferry_image_info *image;
    const struct foreign_buffer *adopted;
    bool read_only;
    ferry_site site; /* set by memory_allocate */
} allocation_request;

struct memory_kind {
    /* A record with its `base` and `resource` set; or NULL, with the error set. */
    allocation *(*allocate)(ferry_device *device, const allocation_request *request);
    /* Queued work may still use the memory. */
    void (*release)(allocation *freed);
    /* Says where the bytes at `offset` are. */
    void (*locate)(const allocation *owner, size_t offset, command_range *range);
    bool is_image; /* so its address is no pointer, and it has no `locate` */
};

/* Points a range at a block, of which `bytes` are in use. */
static inline void block_locate(const block *storage, size_t bytes, size_t offset, command_range *range)
{
    range->buffer = storage->buffer;
    range->offset = offset;
    if (!storage->guarded)
        return;
    range->parent = storage->guarded;
    range->origin = GUARD_BYTES;
    range->guarded_bytes = bytes;
    range->is_guarded = range->copies_take_parent = true;
}

extern const memory_kind device_kind;
extern const memory_kind pinned_kind;
extern const memory_kind mapped_kind;
extern const block_source device_blocks;
extern const block_source pinned_blocks;
extern const block_source mapped_blocks;
extern const block_source write_only_blocks;

typedef enum {
    DEVICE_POOL,
    PINNED_POOL,
    MAPPED_POOL,
    WRITE_ONLY_POOL,
    POOL_COUNT
} pool_name;

struct device_memory {
    pool pools[POOL_COUNT];
    sampler_set samplers;
    /* From the layer above: what serves a request for FERRY_MEM_MANAGED. */
    const memory_kind *(*choose_managed)(const ferry_device *device, size_t bytes);
    /* See `stands_in_for_shared`: keeps two launches from shipping one allocation in between each other. */
    os_mutex stand_in_lock;
    os_spinlock live_lock;
    list live;
    list retired; /* adopted buffers that were freed while commands used them; under the same lock */
};

/* Makes an allocation of any kind. NULL, with the error set, on failure. */
allocation *memory_allocate(ferry_site site, ferry_device *device, const memory_kind *behaviour,
                            const allocation_request *request);
/* False if it was not live: of two threads that free it at once, one is told so. */
bool memory_release(ferry_site site, allocation *record);

#endif
