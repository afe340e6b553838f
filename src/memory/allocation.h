/* What a pointer from ferry_alloc stands for. */
#ifndef FERRY_MEMORY_ALLOCATION_H
#define FERRY_MEMORY_ALLOCATION_H

#include "base/list.h"
#include "driver/loader.h"
#include "stream/resource.h"

#include <ferry/memory.h>

typedef enum {
    ALLOCATION_UNUSED,
    ALLOCATION_LIVE,
    ALLOCATION_FREED
} allocation_phase;

typedef struct block block;

/* The record outlives a free for a while, so that a later use can be told where that was. */
typedef struct {
    _Atomic allocation_phase phase;
    ferry_memory_kind kind;
    char *base;
    size_t bytes;
    ferry_device *device;
    block *block;
    ferry_site allocated_at;
    ferry_site freed_at;
    list_link link; /* among the device's live allocations, or the free addresses */
} allocation;

/* Memory from the driver, which serves one allocation after another. */
struct block {
    resource resource;
    cl_mem buffer;
    size_t capacity;
    list_link by_size; /* while in the pool */
    list_link by_age;
};

#endif
