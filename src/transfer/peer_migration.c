#include "transfer/peer_migration.h"

#include "device/await.h"
#include "driver/copy.h"

void migration_buffers_init(migration_buffers *via)
{
    os_mutex_init(&via->lock);
}

void migration_buffers_destroy(migration_buffers *via)
{
    for (size_t i = 0; i < MIGRATION_BUFFERS; i++)
        buffer_release(via->buffers[i]);
    os_mutex_destroy(&via->lock);
}

/* Returns with the piece on its way, and `*arrived` as its event. The driver moves the buffer when `to` reads it.
 * It comes back without the last piece, which would otherwise cross the bus a second time. */
static ferry_status send_piece(cl_mem *buffer, ring_end to, ring_end from, piece part, cl_event *arrived)
{
    if (device_finish_event(to.device, arrived) != FERRY_OK ||
        buffer_recall(&from.device->driver, from.queue, MIGRATION_BYTES, buffer) != FERRY_OK)
        return ferry_last_status();
    const view packed = {.buffer = *buffer, .pitch = packed_pitches(part.shape)};
    cl_event filled = NULL;
    const ferry_status status =
        enqueue_copy_and_flush(from.queue, packed, view_of_piece(from.place, part), part.shape, &filled);
    if (device_finish_event(from.device, &filled) != FERRY_OK || status != FERRY_OK)
        return ferry_last_status();
    return enqueue_copy_and_flush(to.queue, view_of_piece(to.place, part), packed, part.shape, arrived);
}

ferry_status peer_copy_by_migration(migration_buffers *via, ring_end to, ring_end from, extent shape)
{
    cl_event arrivals[MIGRATION_BUFFERS] = {0};
    ferry_status status = FERRY_OK;
    os_lock(&via->lock);
    for (size_t done = 0, next = 0; done < extent_bytes(shape) && status == FERRY_OK;) {
        const piece part = extent_next_piece(shape, done, MIGRATION_BYTES);
        status = send_piece(&via->buffers[next], to, from, part, &arrivals[next]);
        done += extent_bytes(part.shape);
        next = (next + 1) % MIGRATION_BUFFERS;
    }
    for (size_t i = 0; i < MIGRATION_BUFFERS; i++) {
        if (device_finish_event(to.device, &arrivals[i]) != FERRY_OK)
            status = FERRY_ERR_DEVICE_LOST;
    }
    os_unlock(&via->lock);
    return status;
}
