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
typedef struct memory_kind memory_kind;

/* The record outlives a free for a while, so that a later use can be told where that was. */
typedef struct {
    _Atomic allocation_phase phase;
    ferry_memory_kind kind; /* as the user asked */
    const memory_kind *behaviour;
    bool read_only;
    char *base;
    size_t bytes;
    ferry_device *device;
    resource *resource;
    ferry_site allocated_at;
    ferry_site freed_at;
    struct written_bytes *written; /* kept by FERRY_CHECK */
    list_link link;                /* among the device's live allocations, or the free addresses */
} allocation;

/* Memory from the driver, which serves one allocation after another. */
struct block {
    resource resource;
    cl_mem buffer;  /* NULL if kernels cannot reach it */
    char *host;     /* NULL if the host cannot */
    cl_mem guarded; /* see command_range */
    size_t capacity;
    list_link by_size; /* while in the pool */
    list_link by_age;
};

#endif
