/* A cache of the driver's buffers, within a budget, so that ferry_alloc and ferry_free seldom call the driver.
 *
 * A freed buffer goes into a bin for its size, even while queued commands use it. A request takes one that is idle,
 * or is busy only on the stream that asks. Failing that, the pool releases its oldest idle buffers if it holds too
 * much, and makes a new one. Managed memory borrows buffers from the same budget, and gives them back when an
 * allocation needs the room. */
#ifndef FERRY_MEMORY_POOL_H
#define FERRY_MEMORY_POOL_H

#include "memory/allocation.h"

enum {
    POOL_BINS_PER_DOUBLING = 8,
    POOL_BINS = 65 * POOL_BINS_PER_DOUBLING
};

typedef struct pool {
    os_mutex lock;
    ferry_device *device;
    buffer_kind kind;
    size_t budget;   /* for `in_use` and `pooled` together */
    size_t keep;     /* before a new buffer is made, idle ones are released down to this, or to three times `peak` */
    size_t peak;     /* the most that allocations and queued work have needed at once, since the last trim */
    bool sizes_vary; /* idle buffers have piled up, so requests are rounded to fewer sizes */
    size_t in_use;
    size_t lent; /* of `in_use` */
    size_t pooled;
    /* Optional: has the borrower give back a lent buffer, waiting if need be. FERRY_PENDING if it has none. */
    ferry_status (*reclaim)(ferry_device *device);
    /* The most that one queued command has yet to borrow, and the commands that have. */
    size_t reserved;
    resource reserved_for;
    list by_age;
    list bins[POOL_BINS];
} pool;

void pool_init(pool *self, ferry_device *device, buffer_kind kind, size_t budget, size_t keep);
/* Waits for the work that uses pooled buffers. */
void pool_destroy(pool *self);

/* A buffer that no queued work uses, but perhaps that of `stream` if that is not NULL. Given a `shape`, it is an
 * image, out of the same budget. */
pool_buffer *pool_take(pool *self, size_t bytes, const ferry_image_info *shape, const ferry_stream *stream);
/* For one that was taken or lent. Makes no driver call. */
void pool_return(pool_buffer *freed);

/* An idle buffer, for a borrower that gives it back on demand. Never waits or reclaims. On failure, `*in_the_way` is a
 * command in the driver whose end would free memory, if there is one. */
pool_buffer *pool_lend(pool *self, size_t bytes, stream_point *in_the_way);
/* The command at `point` will borrow this much in its turn, so a later request that would take the room waits for it.
 */
bool pool_reserve(pool *self, size_t bytes, stream_point point);
/* What a request takes of the budget, at least. */
size_t pool_capacity_for(size_t bytes);

/* Releases the idle buffers. */
void pool_trim(pool *self);

ferry_memory_usage pool_measure(pool *self);

#endif
