#include "transfer/staging.h"
#include "stream/listener.h"

#include <stdlib.h>

_Static_assert(CHUNK_BYTES *RING_CHUNKS *RING_COUNT + SLAB_BYTES * SLAB_COUNT <= 128 * MIB, "the documented bound");

ferry_status staging_open(ferry_device *device)
{
    struct staging *staging = calloc(1, sizeof *staging);
    if (!staging)
        return error_out_of_host_memory();
    crew_init(&staging->crew, device->settings.copy_threads, device->info.numa_node);
    os_mutex_init(&staging->rings_lock);
    os_condition_init(&staging->ring_returned);
    os_mutex_init(&staging->slabs_lock);
    shuttle_init(&staging->shuttle);
    device->staging = staging;
    return FERRY_OK;
}

ferry_status staging_pin(ferry_device *device, size_t bytes, pinned_pages *pages)
{
    const double start = listeners_clock(device);
    const ferry_status status = pinned_create_or_fall_back(device, bytes, pages);
    listeners_tell(device, .kind = ACTIVITY_PINNING, .start = start, .label = "pin memory for staging", .bytes = bytes);
    if (status == FERRY_OK)
        device->staging->bytes += bytes;
    return status;
}

static void destroy_ring(ferry_device *device, const ring *chunks)
{
    for (size_t i = 0; i < RING_CHUNKS; i++) {
        if (chunks->chunks[i].busy)
            cl.ReleaseEvent(chunks->chunks[i].busy);
        pinned_destroy(device, &chunks->chunks[i].pages);
    }
}

void staging_close(ferry_device *device)
{
    struct staging *staging = device->staging;
    if (!staging)
        return;
    crew_destroy(&staging->crew);
    for (size_t i = 0; i < RING_COUNT; i++)
        destroy_ring(device, &staging->rings[i]);
    for (size_t i = 0; i < staging->slab_count; i++) {
        pinned_destroy(device, &staging->slabs[i].pages);
        free(staging->slabs[i].slots);
    }
    shuttle_destroy(&staging->shuttle);
    os_mutex_destroy(&staging->rings_lock);
    os_condition_destroy(&staging->ring_returned);
    os_mutex_destroy(&staging->slabs_lock);
    free(staging);
}
