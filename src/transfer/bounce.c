/* Small copies between ordinary host memory and the stream's device, through a pinned slot and with no worker.
 *
 * They do not go to the driver as they are, because a driver may take a small write's bytes at the call, out of stream
 * order, and may block the caller once a few are queued. */
#include "driver/copy.h"
#include "transfer/staging.h"

#include <stdlib.h>

#define SMALLEST_SLOT (SLAB_BYTES >> (SLOT_SIZES - 1))

typedef struct bounce_slot {
    completion_handler handler;
    struct staging *staging;
    char *host;
    size_t size_index;
    view destination; /* of a download */
    extent shape;
    list_link link;
} bounce_slot;

/* A slab keeps its slot size for good, so no size may take so many that another would find none. */
static void add_slab(ferry_device *device, size_t size_index)
{
    struct staging *staging = device->staging;
    size_t sizes_without = 0;
    for (size_t i = 0; i < SLOT_SIZES; i++)
        sizes_without += i != size_index && staging->slabs_of_size[i] == 0;
    if (staging->slab_count + sizes_without >= SLAB_COUNT)
        return;

    const size_t slot_bytes = SMALLEST_SLOT << size_index;
    slab *added = &staging->slabs[staging->slab_count];
    added->slots = calloc(SLAB_BYTES / slot_bytes, sizeof *added->slots);
    failure *earlier = error_capture();
    const bool made = added->slots && staging_pin(device, SLAB_BYTES, &added->pages) == FERRY_OK;
    error_restore(earlier);
    if (!made) {
        free(added->slots);
        return;
    }
    for (size_t i = 0; i < SLAB_BYTES / slot_bytes; i++) {
        bounce_slot *slot = &added->slots[i];
        *slot = (bounce_slot){.staging = staging, .host = added->pages.host + i * slot_bytes, .size_index = size_index};
        list_append(&staging->free_slots[size_index], &slot->link);
    }
    staging->slab_count++;
    staging->slabs_of_size[size_index]++;
}

static bounce_slot *take_slot(ferry_device *device, size_t bytes)
{
    struct staging *staging = device->staging;
    const size_t size_index = log2_up(divide_up(bytes, SMALLEST_SLOT));
    list *slots = &staging->free_slots[size_index];
    os_lock(&staging->slabs_lock);
    if (!slots->last)
        add_slab(device, size_index);
    list_link *newest = slots->last;
    if (newest)
        list_remove(slots, newest);
    os_unlock(&staging->slabs_lock);
    return newest ? CONTAINER_OF(newest, bounce_slot, link) : NULL;
}

static void return_slot(bounce_slot *slot)
{
    os_lock(&slot->staging->slabs_lock);
    list_append(&slot->staging->free_slots[slot->size_index], &slot->link);
    os_unlock(&slot->staging->slabs_lock);
}

static void finish(completion_handler *self, bool succeeded)
{
    bounce_slot *slot = CONTAINER_OF(self, bounce_slot, handler);
    copy_threads *threads = &slot->staging->threads;
    if (succeeded && self->writes)
        copy_threads_run(threads, slot->destination, packed_view(slot->host, slot->shape), slot->shape,
                         copy_policy_for_staging(threads, STAGED_SOURCE, slot->shape));
    return_slot(slot);
}

/* An upload takes its bytes now. That keeps stream order since the host itself makes every write to ordinary memory:
 * on the worker, which has finished by now, or in a completion handler. */
static ferry_status wait_for_source(const command_turn *turn, view from, extent shape)
{
    if (!turn_follows_write_to(turn, from.host, extent_span(shape, from.pitch)))
        return FERRY_OK;
    return turn_drain(turn);
}

ferry_status bounce_copy(command_turn *turn, view to, view from, extent shape, bool source_is_snapshot)
{
    if (extent_bytes(shape) > SLAB_BYTES)
        return FERRY_PENDING;
    const bool uploads = to.buffer != NULL;
    ferry_status status = uploads && !source_is_snapshot ? wait_for_source(turn, from, shape) : FERRY_OK;
    if (status != FERRY_OK)
        return status;
    bounce_slot *slot = take_slot(turn->device, extent_bytes(shape));
    if (!slot)
        return FERRY_PENDING;

    const view packed = packed_view(slot->host, shape);
    slot->handler = (completion_handler){.run = finish};
    if (uploads) {
        copy_threads *threads = &slot->staging->threads;
        copy_threads_run(threads, packed, from, shape, copy_policy_for_staging(threads, STAGED_TARGET, shape));
    } else {
        slot->destination = to;
        slot->shape = shape;
        slot->handler.writes = to.host;
        slot->handler.written_bytes = extent_span(shape, to.pitch);
    }
    status = enqueue_copy(turn->queue, uploads ? to : packed, uploads ? packed : from, shape, &turn->done);
    if (status == FERRY_OK)
        turn_on_completion(turn, &slot->handler);
    else
        return_slot(slot);
    return status;
}
