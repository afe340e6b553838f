/* The pinned memory and threads that a device copies ordinary host memory through, all made on first use. */
#ifndef FERRY_TRANSFER_STAGING_H
#define FERRY_TRANSFER_STAGING_H

#include "base/numbers.h"
#include "stream/command.h"
#include "transfer/copy_threads.h"

/* Rings for large copies and slabs for small ones: 3 x 4 x 8 MiB and 32 x 1 MiB, so at most 128 MiB. */
#define RING_COUNT 3
#define RING_CHUNKS 4
#define CHUNK_BYTES (8 * MIB)
#define SLAB_COUNT 32
#define SLAB_BYTES MIB
#define SLOT_SIZES 11 /* the powers of two up to a slab */

#define MIGRATION_BUFFERS 2
#define MIGRATION_BYTES (8 * MIB)

typedef struct {
    driver_buffer pages;
    cl_event busy; /* the bus's copy from or into it, if one may be under way */
} chunk;

typedef struct {
    chunk chunks[RING_CHUNKS];
    unsigned next;
    bool leased;
} ring;

typedef struct {
    driver_buffer pages;
    struct bounce_slot *slots;
} slab;

struct staging {
    copy_threads threads;
    atomic_size_t bytes;

    os_mutex rings_lock;
    os_condition ring_returned;
    ring rings[RING_COUNT];

    os_mutex migration_lock; /* for the copies that leave this device for another of its context */
    cl_mem migration_buffers[MIGRATION_BUFFERS];

    os_mutex slabs_lock;
    slab slabs[SLAB_COUNT];
    size_t slab_count;
    size_t slabs_of_size[SLOT_SIZES];
    list free_slots[SLOT_SIZES];
};

/* Sets device->staging. */
ferry_status staging_open(ferry_device *device);
/* No copy is under way. Accepts a device that has none. */
void staging_close(ferry_device *device);

/* Pins memory and counts it. */
ferry_status staging_pin(ferry_device *device, size_t bytes, driver_buffer *pages);

/* `device` and `queue` are set for an end that is a buffer. */
typedef struct {
    view place;
    ferry_device *device;
    cl_command_queue queue;
    ring *ring; /* which ring_copy leases for such an end */
} ring_end;

/* ring.c: copies between a buffer and host memory, or between buffers of two devices. Waits for the bus, so the queues
 * must hold nothing that takes long: a ring that waited behind a kernel would hold up other streams.
 * An upload whose `done` is not NULL returns with its last chunks still on their way, and their event there. */
ferry_status ring_copy(ring_end to, ring_end from, extent shape, cl_event *done);

/* bounce.c: returns FERRY_PENDING, having done nothing, if the copy is too large, no slot is free, or the source is
 * still to be written and this is not the worker. */
ferry_status bounce_copy(command_turn *turn, view to, view from, extent shape, bool source_is_snapshot);

/* peer.c: the first does not look at the queues. The second takes that route, under the rules of ring_copy. */
ferry_route peer_route(ring_end to, ring_end from, extent shape);
ferry_status peer_copy(ring_end to, ring_end from, extent shape, cl_event *done);

#endif
