#include "memory/pool_buffer.h"

#include "driver/image.h"
#include "memory/own_addresses.h"

#include <stdlib.h>

static os_mutex spare_lock = OS_MUTEX_INIT;
static list spare_records;

pool_buffer *pool_buffer_create(ferry_device *device, buffer_kind kind, size_t capacity, const ferry_image_info *shape)
{
    pool_buffer *made = calloc_or_error(sizeof *made);
    if (!made)
        return NULL;
    driver_buffer *buffer = &made->storage.buffer;
    if ((shape ? image_create(&device->driver, shape, buffer)
               : buffer_create(&device->driver, kind, capacity, buffer)) != FERRY_OK) {
        free(made);
        return NULL;
    }
    made->storage.device = device;
    made->capacity = capacity;
    if (shape)
        made->shape = *shape;
    /* The driver lays pixels out as it likes, so no two regions are known to be apart. Each checked launch rewrites the
     * guards, which would hide the overrun of a kernel on another stream. */
    made->storage.resource.one_writer_at_a_time =
        shape || kind == BUFFER_GUARDED || (buffer->handle && !device->quirks->queues_share_buffers);
    /* A driver that makes room by moving buffers away may give this one the address of another, and must be caught at
     * it even if this is scratch memory. */
    if (device->driver.addresses.method != ADDRESSES_LEARNT || shape || !buffer->handle || pool_buffer_own_record(made))
        return made;
    pool_buffer_destroy(made);
    return NULL;
}

static void put_spare(allocation *record)
{
    record->phase = ALLOCATION_UNUSED;
    os_lock(&spare_lock);
    list_append(&spare_records, &record->link);
    os_unlock(&spare_lock);
}

void pool_buffer_destroy(pool_buffer *unused)
{
    resource_wait(&unused->storage.resource);
    if (unused->record) {
        own_address_remove(unused->record);
        put_spare(unused->record);
    }
    views_destroy(unused);
    resource_forget(&unused->storage.resource);
    buffer_destroy(&unused->storage.device->driver, &unused->storage.buffer);
    free(unused);
}

/* NULL, with the error set, unless the host and kernels agree on it. */
static char *address_of(driver_context *context, driver_buffer *buffer)
{
    if (!buffer->handle || !context->addresses.are_real)
        return buffer->host;
    if (address_learn(context, context->service_queue, buffer) != FERRY_OK)
        return NULL;
    if (!buffer->host || (uintptr_t)buffer->host == buffer->address)
        return (char *)buffer->address; /* NOLINT(performance-no-int-to-ptr) */
    error_set(FERRY_ERR_UNSUPPORTED,
              "kernels see host memory at other addresses than the host does. Use FERRY_MEM_DEVICE.");
    return NULL;
}

allocation *pool_buffer_own_record(pool_buffer *taken)
{
    if (taken->record)
        return taken->record;
    char *base = address_of(&taken->storage.device->driver, &taken->storage.buffer);
    if (!base)
        return NULL;
    os_lock(&spare_lock);
    list_link *spare = list_take_first(&spare_records);
    os_unlock(&spare_lock);
    allocation *record = spare ? CONTAINER_OF(spare, allocation, link) : calloc_or_error(sizeof *record);
    if (!record)
        return NULL;
    record->base = base;
    if (own_address_add(record, taken->capacity) == FERRY_OK)
        return taken->record = record;
    put_spare(record);
    return NULL;
}
