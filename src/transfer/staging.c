#include "transfer/staging.h"
#include "base/log.h"
#include "base/text.h"
#include "driver/queue.h"
#include "stream/listener.h"

#include <stdlib.h>

_Static_assert(CHUNK_BYTES *RING_CHUNKS *RING_COUNT + SLAB_BYTES * SLAB_COUNT <= 128 * MIB, "the documented bound");

ferry_status staging_open(ferry_device *device)
{
    struct staging *staging = calloc(1, sizeof *staging);
    if (!staging)
        return error_out_of_host_memory();
    copy_threads_init(&staging->threads, device->settings.copy_threads, device->info.numa_node);
    os_mutex_init(&staging->rings_lock);
    os_condition_init(&staging->ring_returned);
    os_mutex_init(&staging->slabs_lock);
    os_mutex_init(&staging->migration_lock);
    device->staging = staging;
    return FERRY_OK;
}

/* Speed is all that is lost if the system refuses to pin. */
static ferry_status pin_or_fall_back(ferry_device *device, size_t bytes, driver_buffer *pages)
{
    failure *earlier = error_capture();
    const bool pinned = buffer_create(&device->driver, BUFFER_PINNED, bytes, pages) == FERRY_OK;
    if (!pinned)
        log_line(FERRY_LOG_WARN, "copies fall back to %s of ordinary memory for staging, and will be slower: %s",
                 byte_count(bytes).text, ferry_last_error());
    error_restore(earlier);
    return pinned ? FERRY_OK : buffer_create(&device->driver, BUFFER_PAGES, bytes, pages);
}

ferry_status staging_pin(ferry_device *device, size_t bytes, driver_buffer *pages)
{
    const double start = listeners_clock(device);
    const ferry_status status = pin_or_fall_back(device, bytes, pages);
    listeners_tell(device, .kind = ACTIVITY_PINNING, .start = start, .label = "pin memory for staging", .bytes = bytes);
    if (status == FERRY_OK)
        device->staging->bytes += bytes;
    return status;
}

void staging_close(ferry_device *device)
{
    struct staging *staging = device->staging;
    if (!staging)
        return;
    copy_threads_destroy(&staging->threads);
    for (ring *each = staging->rings; each < staging->rings + RING_COUNT; each++) {
        for (size_t i = 0; i < RING_CHUNKS; i++) {
            event_release(&each->chunks[i].busy);
            buffer_destroy(&device->driver, &each->chunks[i].pages);
        }
    }
    for (size_t i = 0; i < staging->slab_count; i++) {
        buffer_destroy(&device->driver, &staging->slabs[i].pages);
        free(staging->slabs[i].slots);
    }
    for (size_t i = 0; i < MIGRATION_BUFFERS; i++)
        buffer_release(staging->migration_buffers[i]);
    os_mutex_destroy(&staging->migration_lock);
    os_mutex_destroy(&staging->rings_lock);
    os_condition_destroy(&staging->ring_returned);
    os_mutex_destroy(&staging->slabs_lock);
    free(staging);
}
