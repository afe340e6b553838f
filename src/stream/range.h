/* The memory that a command uses: what it asks for, and where that is when it is issued. */
#ifndef FERRY_STREAM_RANGE_H
#define FERRY_STREAM_RANGE_H

#include "device/device.h"
#include "stream/resource.h"

typedef enum {
    ACCESS_READ = 1,
    ACCESS_WRITE = 2,
    ACCESS_READ_WRITE = ACCESS_READ | ACCESS_WRITE
} access_mode;

/* What an allocation's bytes lie in. It outlasts the allocation for as long as commands use it. */
typedef struct {
    resource resource;
    ferry_device *device;
    driver_buffer buffer;              /* zero if the bytes move, or are the program's own */
    const struct residency *residency; /* if they move */
    bool is_copied_per_launch;         /* a mirror or mapped memory that the device cannot reach */

    /* For stream/recording.h: the latest recordings that used it and that took it as scratch memory. */
    _Atomic uint64_t recorded_in;
    uint64_t taken_in;
    unsigned used_by_streams; /* a bit for each stream of that recording that has had it since */
    bool is_kept;             /* it was freed, and a graph owns it */
    bool is_reused;           /* the graph has given it out again, and it has not been freed since */
} storage;

typedef enum {
    RANGE_EXACT,
    RANGE_WITH_GAPS, /* only some of the bytes are accessed */
    RANGE_UNDECLARED /* a bare pointer: `bytes` runs to the allocation's end, and a kernel may reach back to its start
                      */
} range_reach;

/* Bytes that a command reads or writes. */
typedef struct {
    storage *storage;    /* NULL for ordinary host memory */
    const char *address; /* as the user knows them; NULL for Ferry's own scratch memory */
    size_t offset;       /* into the allocation */
    size_t bytes;
    size_t allocation_bytes;
    access_mode access;
    range_reach reach;
    bool is_snapshot;    /* ordinary memory that is copied when the command is submitted */
    bool is_provisional; /* a snapshot that was taken ahead of a host function: see stream/inputs.c */
} command_range;

/* Where a range is: in a buffer, in host memory, or both if the two are one. */
typedef struct {
    driver_buffer *buffer;
    size_t offset;
    char *host;
    size_t window_bytes; /* of memory that moves: how much of its allocation the buffer holds */
} placement;

static inline ferry_device *range_device(const command_range *range)
{
    return range->storage ? range->storage->device : NULL;
}

static inline bool range_writes(const command_range *range)
{
    return (range->access & ACCESS_WRITE) != 0;
}

/* How far back from its address a kernel may reach. */
static inline size_t range_lead(const command_range *range)
{
    return range->reach == RANGE_UNDECLARED ? range->offset : 0;
}

static inline bool range_moves(const command_range *range)
{
    return range->storage && range->storage->residency;
}

static inline bool range_is_pinned(const command_range *range)
{
    return range->storage && range->storage->buffer.host;
}

/* Whether kernels find it in a buffer, now or once it has moved. */
static inline bool range_has_buffer(const command_range *range)
{
    return range->storage && (range->storage->buffer.handle || range->storage->residency);
}

/* Whether the host may access it. */
static inline bool range_is_on_host(const command_range *range)
{
    return !range->storage || !range->storage->buffer.handle || range->storage->buffer.host;
}

/* Memory that moves is on the host, until its residency says otherwise. */
static inline placement range_place(const command_range *range)
{
    char *host = range_is_on_host(range) ? (char *)range->address : NULL;
    if (range->storage && range->storage->buffer.handle)
        return (placement){.buffer = &range->storage->buffer, .offset = range->offset, .host = host};
    return (placement){.host = host};
}

/* So many of its bytes, from `skipped` on. */
static inline command_range range_part(command_range range, size_t skipped, size_t bytes)
{
    range.address = range.address ? range.address + skipped : NULL;
    range.offset += range.storage ? skipped : 0;
    range.bytes = bytes;
    return range;
}

#endif
