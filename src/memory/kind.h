/* What a kind of memory does, and a device's memory as the kinds share it. */
#ifndef FERRY_MEMORY_KIND_H
#define FERRY_MEMORY_KIND_H

#include "memory/pool.h"
#include "stream/command.h"

typedef struct {
    ferry_alloc_options options;
    const ferry_stream *stream; /* see pool_take */
    const void *existing;       /* for a mirror or a 1D image */
    const ferry_image_info *image;
    const driver_buffer *adopted;
    bool read_only;
    ferry_site site;
} allocation_request;

struct memory_kind {
    /* A record with its `base` and `storage` set; or NULL, with the error set. */
    allocation *(*allocate)(ferry_device *device, const allocation_request *request);
    /* Queued work may still use the memory. */
    void (*release)(allocation *freed);
    bool is_image; /* so its address is no pointer */
};

/* Device, pinned and mapped memory, which a graph can keep when it is freed. */
extern const memory_kind pooled_kind;
extern const memory_kind internal_kind;

typedef enum {
    DEVICE_POOL,
    PINNED_POOL,
    MAPPED_POOL,
    WRITE_ONLY_POOL,
    POOL_COUNT
} pool_name;

struct device_memory {
    pool pools[POOL_COUNT];

    /* From the layer above: what serves a request for FERRY_MEM_MANAGED. */
    const memory_kind *(*choose_managed)(const ferry_device *device, size_t bytes);
    /* See `is_copied_per_launch`: keeps the copies of two launches on one allocation from interleaving. */
    os_mutex launch_copy_lock;
    os_spinlock live_lock;
    list live;
    list internal; /* under the same lock */
    list retired;  /* adopted buffers that were freed while commands used them; under the same lock */
};

/* Makes an allocation of any kind. NULL, with the error set, on failure. */
allocation *memory_allocate(ferry_device *device, const memory_kind *behaviour, const allocation_request *request);
/* Device or mapped memory of Ferry's own that lasts until the close, outside the pools and not reported to listeners.
 * NULL, with the error set, on failure. */
allocation *memory_allocate_internal(ferry_device *device, ferry_memory_kind kind, size_t bytes);
/* False if it was not live: of two threads that free it at once, one is told so. */
bool memory_release(ferry_site site, allocation *record);

/* adopted_kind.c: NULL, with the error set, on failure. */
allocation *adopted_add(ferry_site site, ferry_device *device, const driver_buffer *given);
/* Lets go of the freed buffers that no command is known to need. */
void adopted_trim(ferry_device *device);
/* Waits for the rest. */
void adopted_close(ferry_device *device);

#endif
