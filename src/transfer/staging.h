/* The pinned memory and threads that a device copies ordinary host memory through, all made on first use. */
#ifndef FERRY_TRANSFER_STAGING_H
#define FERRY_TRANSFER_STAGING_H

#include "base/numbers.h"
#include "driver/buffer.h"
#include "transfer/copy_threads.h"
#include "transfer/peer_migration.h"

/* Rings for large copies and slabs for small ones: 3 x 4 x 8 MiB and 32 x 1 MiB, so at most 128 MiB. */
#define RING_COUNT 3
#define RING_CHUNKS 4
#define CHUNK_BYTES (8 * MIB)
#define SLAB_COUNT 32
#define SLAB_BYTES MIB
#define SLOT_SIZES 11 /* the powers of two up to a slab */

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

    migration_buffers migration;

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

#endif
