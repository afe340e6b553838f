/* Memory and copies.
 *
 * Every allocation has its own address range, so pointer arithmetic works, and a copy finds its direction and checks
 * its bounds from the pointers alone. A device pointer is only a reserved address: a host access to it crashes, and a
 * kernel cannot follow one that is stored in memory, unless the device was opened with `real_addresses`. */
#ifndef FERRY_MEMORY_H
#define FERRY_MEMORY_H

#include <ferry/base.h>

/* Where memory lives, and who may access it. ferry_alloc takes all but the first and the last. */
typedef enum ferry_memory_kind {
    FERRY_MEM_HOST,    /* ordinary memory: malloc, the stack, a mapped file. Ferry does not allocate it */
    FERRY_MEM_DEVICE,  /* for kernels; the host reads and writes it by copies */
    FERRY_MEM_PINNED,  /* host memory that the copy engine reads and writes directly */
    FERRY_MEM_MAPPED,  /* host memory that kernels access across the bus */
    FERRY_MEM_MANAGED, /* one pointer for both sides; the data moves to whoever uses it: see <ferry/managed.h> */
    FERRY_MEM_MIRRORED /* the program's own memory, after ferry_mirror */
} ferry_memory_kind;

/* Allocates memory with unspecified contents, aligned for any type, for use on any of the device's streams. Zero bytes
 * gives a valid pointer. If the device or the budget cannot hold it, this call fails, not a later use, and the message
 * gives the sizes. It waits for the device only if it needs freed memory that queued work still uses. */
FERRY_API void *ferry_alloc_at(ferry_site site, ferry_device *device, ferry_memory_kind kind, size_t bytes);
#define ferry_alloc(...) ferry_alloc_at(FERRY_HERE, __VA_ARGS__)

typedef struct ferry_alloc_options {
    size_t struct_size;
    ferry_memory_kind kind;
    size_t bytes;
    /* Managed memory: the size of a page range, which migrates as a unit. A power of two from 4 KiB to 1 GiB. The
     * default is 2 MiB, or less with a budget below 128 MiB. */
    size_t block_bytes;
    /* Mapped memory: a hint that the host only writes it. A driver may make that faster, and the host's reads slow. */
    bool host_only_writes;
    /* Keeps this many addresses free on each side, so that ferry_pointer_origin can trace a pointer that was shifted
     * out of the allocation. They take no memory. Four million device allocations may have margins, each within 1 TiB.
     * Managed memory that migrates takes them from the process's addresses, up to 64 TiB in all. Past that it stays on
     * the host, without margins, or fails on a device without `has_zero_copy`. Ignored for other memory, and with real
     * addresses. */
    size_t margin_bytes;
} ferry_alloc_options;

/* ferry_alloc with options:
 *     float *shared = ferry_alloc_with(gpu, .kind = FERRY_MEM_MANAGED, .bytes = n, .block_bytes = 65536); */
FERRY_API void *ferry_alloc_with_at(ferry_site site, ferry_device *device, const ferry_alloc_options *options);
#define ferry_alloc_with(device, ...) \
    ferry_alloc_with_at(FERRY_HERE, device, FERRY_OPTIONS(ferry_alloc_options, __VA_ARGS__))

/* Allocates temporary device memory in stream order, as cudaMallocAsync does. Earlier commands of this stream may still
 * be using it, so another stream must first wait for an event recorded after this call. If it fails, so does the
 * stream. Free it with ferry_free, which may follow as soon as the last use is queued. */
FERRY_API void *ferry_scratch_at(ferry_site site, ferry_stream *stream, size_t bytes);
#define ferry_scratch(...) ferry_scratch_at(FERRY_HERE, __VA_ARGS__)

/* Frees memory and returns at once. Work that is already queued on any stream, host functions included, can still use
 * it. It then goes to a pool for later allocations. NULL is ignored. Fails for a double free, and for a pointer that is
 * not the start of one of Ferry's allocations. */
FERRY_API ferry_status ferry_free_at(ferry_site site, void *pointer);
#define ferry_free(pointer) ferry_free_at(FERRY_HERE, pointer)

/* Returns pooled memory that no queued work uses to the driver. Some drivers wait for the device to do that. */
FERRY_API ferry_status ferry_trim_at(ferry_site site, ferry_device *device);
#define ferry_trim(device) ferry_trim_at(FERRY_HERE, device)

/* The allocation that a pointer is in. */
typedef struct ferry_pointer_info {
    ferry_memory_kind kind;
    ferry_device *device; /* NULL for FERRY_MEM_HOST, which has no base or size either */
    void *base;
    size_t bytes;
} ferry_pointer_info;

/* Finds the allocation that a pointer is in, or one past the end of. Fails for NULL and for memory that was freed. */
FERRY_API ferry_status ferry_pointer_describe_at(ferry_site site, const void *pointer, ferry_pointer_info *info,
                                                 size_t struct_size);
#define ferry_pointer_describe(pointer, info) \
    ferry_pointer_describe_at(FERRY_HERE, pointer, info, sizeof(ferry_pointer_info))

/* The start of the live allocation with `margin_bytes` that a pointer is in, or at most half a margin away from.
 * Otherwise NULL, which is no error. */
FERRY_API void *ferry_pointer_origin(const void *pointer);

/* The memory use of one open device, in bytes. */
typedef struct ferry_memory_usage {
    size_t budget;    /* the most device memory that it may hold */
    size_t in_use;    /* device memory in live allocations, and `evictable` */
    size_t evictable; /* the device's copies of managed memory and mirrors, which an allocation can evict */
    size_t available; /* what an allocation could get; other programs may have taken some of it */
    size_t pooled;    /* device memory that was freed and is kept for the next allocation */
    size_t pinned;    /* host memory in live pinned and mapped allocations */
    size_t staging;   /* pinned memory that Ferry holds for staged copies of ordinary memory */
} ferry_memory_usage;

/* Fills in the current memory use. Does not wait for queued work. */
FERRY_API ferry_status ferry_memory_describe_at(ferry_site site, ferry_device *device, ferry_memory_usage *usage,
                                                size_t struct_size);
#define ferry_memory_describe(device, usage) \
    ferry_memory_describe_at(FERRY_HERE, device, usage, sizeof(ferry_memory_usage))

/* Queues a copy of `bytes` between any two kinds of memory, on any devices, and returns at once. Fails if a range
 * leaves its allocation or the ranges overlap.
 *
 * Host memory must stay alive and unchanged until a wait has shown that the copy is done. The exception is a source in
 * ordinary memory of up to 64 KiB, or on this thread's stack: Ferry takes a snapshot of that before the call returns.
 * It takes none if earlier work that the stream waits for may still write the source, as any unfinished host function
 * or ferry_defer may. For a source on the stack, the call first waits up to a second for those functions. */
FERRY_API ferry_status ferry_copy_at(ferry_site site, ferry_stream *stream, void *to, const void *from, size_t bytes);
#define ferry_copy(...) ferry_copy_at(FERRY_HERE, __VA_ARGS__)

/* ferry_copy, then ferry_wait. */
FERRY_API ferry_status ferry_copy_wait_at(ferry_site site, ferry_stream *stream, void *to, const void *from,
                                          size_t bytes);
#define ferry_copy_wait(...) ferry_copy_wait_at(FERRY_HERE, __VA_ARGS__)

/* Sizes and pitches are in bytes. A pitch is the distance from the start of one row, or slice, to the next. */
typedef struct ferry_copy_strided_options {
    size_t struct_size;
    void *to;
    const void *from;
    size_t row_bytes;
    size_t rows;
    size_t slices;         /* left out for a 2D copy, which is one slice. A computed 0 is refused */
    size_t to_row_pitch;   /* 0: the rows follow each other */
    size_t to_slice_pitch; /* 0: `rows` times the row pitch */
    size_t from_row_pitch;
    size_t from_slice_pitch;
} ferry_copy_strided_options;

/* Queues a 2D or 3D copy, under the rules of ferry_copy. The bytes between the rows are left alone.
 *     ferry_copy_strided(s, .to = tile, .from = image + y * width + x, .row_bytes = 64, .rows = 64,
 *                        .from_row_pitch = width); */
FERRY_API ferry_status ferry_copy_strided_at(ferry_site site, ferry_stream *stream,
                                             const ferry_copy_strided_options *copy);
#define ferry_copy_strided(stream, ...)                                                      \
    ferry_copy_strided_at(FERRY_HERE, stream,                                                \
                          FERRY_KEEP_ZERO_(ferry_copy_strided_options, slices, #__VA_ARGS__, \
                                           FERRY_WRITABLE_OPTIONS_(ferry_copy_strided_options, __VA_ARGS__)))

/* The bytes in the largest value that ferry_fill repeats. */
#define FERRY_MAX_FILL_VALUE 128

/* Queues a fill of any kind of memory, at any alignment, with `count` copies of a value of 1 to FERRY_MAX_FILL_VALUE
 * bytes. The value is read before the call returns.
 *     ferry_fill(s, dy, &(float){1}, sizeof(float), n); */
FERRY_API ferry_status ferry_fill_at(ferry_site site, ferry_stream *stream, void *to, const void *value,
                                     size_t value_bytes, size_t count);
#define ferry_fill(...) ferry_fill_at(FERRY_HERE, __VA_ARGS__)

#endif
