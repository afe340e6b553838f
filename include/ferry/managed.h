/* One pointer for the host and the device: managed memory, and mirrors of memory that Ferry did not allocate.
 *
 * On a device with its own memory, both migrate in page ranges. Before a command runs, Ferry uploads the stale page
 * ranges of its arguments: of the range given to ferry_in, ferry_out or ferry_inout, or of the whole allocation for a
 * plain pointer. When the budget is full, the least recently used page ranges are evicted to the host. On a device that
 * shares the host's memory nothing migrates.
 *
 * Wait for a command before the host accesses its data. Where managed memory migrates, a host access causes a page
 * fault that does this wait by itself, except for commands that still wait for a host function or an event. */
#ifndef FERRY_MANAGED_H
#define FERRY_MANAGED_H

#include <ferry/memory.h>

/* What the host is about to do with a range. */
typedef enum ferry_host_use {
    FERRY_HOST_READS = 1,
    FERRY_HOST_WRITES /* and may read */
} ferry_host_use;

/* Waits for the queued work on a range of managed, mapped or mirrored memory, and lets the host access it without a
 * page fault until the next command on it is queued. Call it before a system call such as read(), which would fail with
 * EFAULT; before the host accesses what a command may have written to a mirror; and before every access to managed
 * memory on a device that was opened with `explicit_access`.
 * Inside a host function, it does not wait for work that is queued behind that function. */
FERRY_API ferry_status ferry_bring_to_host_at(ferry_site site, const void *pointer, size_t bytes, ferry_host_use use);
#define ferry_bring_to_host(...) ferry_bring_to_host_at(FERRY_HERE, __VA_ARGS__)

/* Where data is wanted. */
typedef enum ferry_side {
    FERRY_SIDE_EITHER,
    FERRY_SIDE_HOST,
    FERRY_SIDE_DEVICE
} ferry_side;

/* Queues a migration of the range to FERRY_SIDE_HOST or FERRY_SIDE_DEVICE, ahead of its use. It does nothing for memory
 * that does not migrate, or for a range that does not fit on the device. */
FERRY_API ferry_status ferry_prefetch_at(ferry_site site, ferry_stream *stream, const void *pointer, size_t bytes,
                                         ferry_side side);
#define ferry_prefetch(...) ferry_prefetch_at(FERRY_HERE, __VA_ARGS__)

typedef struct ferry_hint_options {
    size_t struct_size;
    /* The device: evicted last. The host: evicted first, and a page fault fetches 32 MiB, as in a sequential read. */
    ferry_side preferred;
    /* Both sides keep a copy: a prefetch to the host keeps the device's, and a write invalidates one page range. */
    bool read_mostly;
    /* Kernels access it in host memory, and it takes none of the budget. Ignored without `has_zero_copy`. */
    bool accessed_across_bus;
} ferry_hint_options;

/* Replaces the hints for the whole allocation that `pointer` is in. They never change a result.
 *     ferry_hint(table, .read_mostly = true, .preferred = FERRY_SIDE_DEVICE); */
FERRY_API ferry_status ferry_hint_at(ferry_site site, const void *pointer, const ferry_hint_options *hints);
#define ferry_hint(pointer, ...) ferry_hint_at(FERRY_HERE, pointer, FERRY_OPTIONS(ferry_hint_options, __VA_ARGS__))

/* One page range of managed or mirrored memory: the unit of migration. */
typedef struct ferry_residency_info {
    void *start;
    size_t bytes;
    bool on_host; /* the host's copy is current */
    bool on_device;
} ferry_residency_info;

/* Says where the page range that holds `pointer` is, as of the commands that have started. An allocation that does not
 * migrate counts as one page range. */
FERRY_API ferry_status ferry_residency_describe_at(ferry_site site, const void *pointer, ferry_residency_info *info,
                                                   size_t struct_size);
#define ferry_residency_describe(pointer, info) \
    ferry_residency_describe_at(FERRY_HERE, pointer, info, sizeof(ferry_residency_info))

/* Whether data migrates more often than it has to, and why. */
typedef enum ferry_traffic_verdict {
    FERRY_TRAFFIC_HEALTHY,
    FERRY_TRAFFIC_CAPACITY, /* the working set exceeds the budget: raise that, or work on one part at a time */
    FERRY_TRAFFIC_POLICY    /* pages ping-pong: keep what the host writes apart, or use mapped memory */
} ferry_traffic_verdict;

/* Migration counters for the managed memory and mirrors of one device, since it was opened. */
typedef struct ferry_traffic {
    uint64_t upload_bytes;
    uint64_t download_bytes;
    uint64_t faults;
    uint64_t evictions;            /* in page ranges */
    uint64_t refetched_bytes;      /* of `upload_bytes`: page ranges that had been evicted */
    uint64_t bounced_bytes;        /* of `upload_bytes`: page ranges that the host had written three times or more */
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

/* Makes a mirror: kernels and copies then take plain pointers into this memory of yours. Ferry does not detect host
 * accesses to it. Call ferry_invalidate after the host writes, and ferry_bring_to_host before the host accesses what a
 * command may have written.
 * The memory can be a mirror on one device at a time. It must stay alive until ferry_unmirror or ferry_close, both of
 * which download what commands wrote. This call waits for queued copies and launches that write the memory.
 *     ferry_mirror(gpu, .host = points, .bytes = n * sizeof *points); */
FERRY_API ferry_status ferry_mirror_at(ferry_site site, ferry_device *device, const ferry_mirror_options *options);
#define ferry_mirror(device, ...) ferry_mirror_at(FERRY_HERE, device, FERRY_OPTIONS(ferry_mirror_options, __VA_ARGS__))

/* Declares that the host has written this part of a mirror, so that its page ranges are uploaded again before their
 * next use. Waits for the queued work on them. */
FERRY_API ferry_status ferry_invalidate_at(ferry_site site, const void *pointer, size_t bytes);
#define ferry_invalidate(...) ferry_invalidate_at(FERRY_HERE, __VA_ARGS__)

/* Waits for the queued work on the mirror, downloads what that wrote, and makes it ordinary memory again.
 * If that fails on a device that still works, the mirror stays. */
FERRY_API ferry_status ferry_unmirror_at(ferry_site site, const void *host);
#define ferry_unmirror(host) ferry_unmirror_at(FERRY_HERE, host)

#endif
