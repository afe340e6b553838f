/* One pointer on both sides: managed memory, and mirrors of memory that Ferry did not allocate.
 *
 * On a device with memory of its own, both move in blocks. A command brings over the stale blocks of what it was given:
 * the range of ferry_in, ferry_out or ferry_inout, or else the whole allocation. Under pressure, what was used longest
 * ago goes back to the host. On a device that shares the host's memory nothing moves.
 *
 * Wait for a command before the host touches its data. Where blocks move, a touch of managed memory faults and does
 * that waiting by itself, except for work that a host function or an event still holds back. */
#ifndef FERRY_MANAGED_H
#define FERRY_MANAGED_H

#include <ferry/memory.h>

/* What the host is about to do with a range. */
typedef enum ferry_host_use {
    FERRY_HOST_READS = 1,
    FERRY_HOST_WRITES /* and may read */
} ferry_host_use;

/* Waits for the queued work on a range of managed, mapped or mirrored memory, and makes it ordinary memory until the
 * next command on it is queued. System calls such as read() need this, since they do not fault; so does every touch of
 * a mirror, or of managed memory on a device that was opened with `explicit_access`. Inside a host function, it does
 * not wait for what is queued behind that. */
FERRY_API ferry_status ferry_bring_to_host_at(ferry_site site, const void *pointer, size_t bytes, ferry_host_use use);
#define ferry_bring_to_host(...) ferry_bring_to_host_at(FERRY_HERE, __VA_ARGS__)

/* Where data is wanted. */
typedef enum ferry_side {
    FERRY_SIDE_EITHER,
    FERRY_SIDE_HOST,
    FERRY_SIDE_DEVICE
} ferry_side;

/* Queues a move of the range to one side, ahead of its use. It does nothing for memory that does not move, or for a
 * range that does not fit. */
FERRY_API ferry_status ferry_prefetch_at(ferry_site site, ferry_stream *stream, const void *pointer, size_t bytes,
                                         ferry_side side);
#define ferry_prefetch(...) ferry_prefetch_at(FERRY_HERE, __VA_ARGS__)

typedef struct ferry_hint_options {
    size_t struct_size;
    /* The device: evicted last. The host: evicted first, and a touch fetches as much as a sequential reader's would. */
    ferry_side preferred;
    /* Both sides keep a copy: a prefetch to the host leaves the device's, and a write gives up only its own block. */
    bool read_mostly;
    /* Kernels reach it in host memory, across the bus, and it takes none of the budget. Needs `has_zero_copy`. */
    bool accessed_across_bus;
} ferry_hint_options;

/* Replaces the hints for the whole allocation that `pointer` is in. They never change a result.
 *     ferry_hint(table, .read_mostly = true, .preferred = FERRY_SIDE_DEVICE); */
FERRY_API ferry_status ferry_hint_at(ferry_site site, const void *pointer, const ferry_hint_options *hints);
#define ferry_hint(pointer, ...) ferry_hint_at(FERRY_HERE, pointer, FERRY_OPTIONS(ferry_hint_options, __VA_ARGS__))

/* One block of managed or mirrored memory: the unit that moves. */
typedef struct ferry_residency_info {
    void *start;
    size_t bytes;
    bool on_host; /* the host's copy is current */
    bool on_device;
} ferry_residency_info;

/* Says where the block round `pointer` is, as of the commands that have started. Memory that does not move is one
 * block. */
FERRY_API ferry_status ferry_residency_describe_at(ferry_site site, const void *pointer, ferry_residency_info *info,
                                                   size_t struct_size);
#define ferry_residency_describe(pointer, info) \
    ferry_residency_describe_at(FERRY_HERE, pointer, info, sizeof(ferry_residency_info))

/* Whether data moves more often than it has to, and why. */
typedef enum ferry_traffic_verdict {
    FERRY_TRAFFIC_HEALTHY,
    FERRY_TRAFFIC_CAPACITY, /* the working set exceeds the budget: raise that, or work on one part at a time */
    FERRY_TRAFFIC_POLICY    /* blocks bounce between the sides: keep the host's data apart, or use mapped memory */
} ferry_traffic_verdict;

/* For the managed memory and mirrors of one device, since it was opened. */
typedef struct ferry_traffic {
    uint64_t upload_bytes;
    uint64_t download_bytes;
    uint64_t faults;
    uint64_t evictions;            /* in blocks */
    uint64_t refetched_bytes;      /* of `upload_bytes`: blocks that had been evicted */
    uint64_t bounced_bytes;        /* of `upload_bytes`: blocks that the host had written for the third time or more */
    ferry_traffic_verdict verdict; /* by the larger of those two */
} ferry_traffic;

/* Fills in the counts so far. Does not wait for queued work. */
FERRY_API ferry_status ferry_traffic_describe_at(ferry_site site, ferry_device *device, ferry_traffic *traffic,
                                                 size_t struct_size);
#define ferry_traffic_describe(device, traffic) \
    ferry_traffic_describe_at(FERRY_HERE, device, traffic, sizeof(ferry_traffic))

typedef struct ferry_mirror_options {
    size_t struct_size;
    const void *host;
    size_t bytes;
    bool read_only;     /* such as a file mapped without write access: a command that would write it is refused */
    size_t block_bytes; /* as for ferry_alloc_with; the default is 64 KiB, or more for over 1 GiB */
} ferry_mirror_options;

/* Lets kernels and copies take pointers into memory of yours as they are. Ferry does not watch it: call
 * ferry_invalidate after the host writes, and ferry_bring_to_host before it touches what a command may have written.
 * The memory must stay alive until ferry_unmirror or ferry_close; both bring back what commands wrote.
 * Waits for queued copies and launches that write the memory.
 *     ferry_mirror(gpu, .host = points, .bytes = n * sizeof *points); */
FERRY_API ferry_status ferry_mirror_at(ferry_site site, ferry_device *device, const ferry_mirror_options *options);
#define ferry_mirror(device, ...) ferry_mirror_at(FERRY_HERE, device, FERRY_OPTIONS(ferry_mirror_options, __VA_ARGS__))

/* Says that the host has written this part of a mirror, so that its blocks are uploaded again before their next use.
 * Waits for the queued work on them. */
FERRY_API ferry_status ferry_invalidate_at(ferry_site site, const void *pointer, size_t bytes);
#define ferry_invalidate(...) ferry_invalidate_at(FERRY_HERE, __VA_ARGS__)

/* Waits for the queued work on the mirror, brings back what that wrote, and makes it ordinary memory again.
 * If that fails on a device that still works, the mirror stays. */
FERRY_API ferry_status ferry_unmirror_at(ferry_site site, const void *host);
#define ferry_unmirror(host) ferry_unmirror_at(FERRY_HERE, host)

#endif
