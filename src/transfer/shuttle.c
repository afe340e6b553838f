#include "transfer/shuttle.h"

#include "device/await.h"
#include "driver/copy.h"

void shuttle_init(shuttle *lane)
{
    os_mutex_init(&lane->lock);
}

void shuttle_destroy(shuttle *lane)
{
    for (size_t i = 0; i < SHUTTLE_BUFFERS; i++)
        buffer_release(lane->buffers[i]);
    os_mutex_destroy(&lane->lock);
}

/* Returns with the piece on its way, and `*arrived` as its event. The driver moves the buffer when `to` reads it.
 * It comes back without the last piece, which would otherwise cross the bus a second time. */
static ferry_status send_piece(cl_mem *buffer, ring_end to, ring_end from, piece part, cl_event *arrived)
{
    if (device_finish_event(to.device, arrived) != FERRY_OK ||
        buffer_recall(&from.device->driver, from.queue, SHUTTLE_BYTES, buffer) != FERRY_OK)
        return ferry_last_status();
    const view packed = {.buffer = *buffer, .pitch = packed_pitches(part.shape)};
    cl_event filled = NULL;
    const ferry_status status =
        enqueue_copy_and_flush(from.queue, packed, view_of_piece(from.place, part), part.shape, &filled);
    if (device_finish_event(from.device, &filled) != FERRY_OK || status != FERRY_OK)
        return ferry_last_status();
    return enqueue_copy_and_flush(to.queue, view_of_piece(to.place, part), packed, part.shape, arrived);
}

ferry_status shuttle_copy(shuttle *lane, ring_end to, ring_end from, extent shape)
{
    cl_event arrivals[SHUTTLE_BUFFERS] = {0};
    ferry_status status = FERRY_OK;
    os_lock(&lane->lock);
    for (size_t done = 0, next = 0; done < extent_bytes(shape) && status == FERRY_OK;) {
        const piece part = extent_next_piece(shape, done, SHUTTLE_BYTES);
        status = send_piece(&lane->buffers[next], to, from, part, &arrivals[next]);
        done += extent_bytes(part.shape);
        next = (next + 1) % SHUTTLE_BUFFERS;
    }
    for (size_t i = 0; i < SHUTTLE_BUFFERS; i++) {
        if (device_finish_event(to.device, &arrivals[i]) != FERRY_OK)
            status = FERRY_ERR_DEVICE_LOST;
    }
    os_unlock(&lane->lock);
    return status;
}
