/* What a kind of memory does, and a device's memory as the kinds share it. */
#ifndef FERRY_MEMORY_KIND_H
#define FERRY_MEMORY_KIND_H

#include "memory/pool.h"
#include "stream/command.h"

typedef struct {
    const char *name; /* such as "pinned" */
    /* A record with its `base` and `block` set; or NULL, with the error set. See pool_take for `stream`. */
    allocation *(*allocate)(ferry_device *device, size_t bytes, const ferry_stream *stream);
    /* Queued work may still use the memory. */
    void (*release)(allocation *freed);
    /* Says where the bytes at `offset` are. */
    void (*locate)(const allocation *owner, size_t offset, command_range *range);
} memory_kind;

extern const memory_kind device_kind;
extern const block_source device_blocks;
extern const memory_kind pinned_kind;
extern const block_source pinned_blocks;

struct device_memory {
    pool device_pool;
    pool pinned_pool;
    os_spinlock live_lock;
    list live;
};

#endif
