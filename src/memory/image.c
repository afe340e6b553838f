#include "memory/image.h"

#include "base/numbers.h"
#include "driver/image.h"
#include "memory/lookup.h"
#include "memory/memory.h"
#include "memory/pool_buffer.h"

#include <stdio.h>
#include <stdlib.h>

static ferry_status take_pixels(allocation *record, image_state *image)
{
    pool_buffer *taken =
        pool_take(&image->info.device->memory->pools[DEVICE_POOL], image->info.bytes, &image->info, NULL);
    if (!taken)
        return error_prefix("a %s image: ", image_shape_name(&image->info).text);
    record->storage = &taken->storage;
    image->handles.image = taken->storage.buffer.handle;
    return FERRY_OK;
}

static ferry_status view_buffer(allocation *record, image_state *image, const void *buffer)
{
    command_range range;
    if (memory_locate(buffer, image->info.bytes, ACCESS_READ, &range) != FERRY_OK)
        return error_prefix("the image's buffer: ");
    const allocation *owner = allocation_find(buffer);
    if (!owner || owner->behaviour != &pooled_kind || owner->kind != FERRY_MEM_DEVICE || owner->base != buffer)
        return error_set(FERRY_ERR_INVALID,
                         "the image's buffer, %p, is not the start of a FERRY_MEM_DEVICE allocation from ferry_alloc. "
                         "Allocate one, and copy the pixels there.",
                         buffer);
    if (owner->device != image->info.device)
        return error_set(FERRY_ERR_INVALID,
                         "the image's buffer belongs to another device, or another ferry_open of this one (%s). Make "
                         "the image there.",
                         owner->device->info.name);
    image->buffer = allocation_refer(owner);
    return views_take(pool_buffer_of(owner), &image->info, allocation_refer(record), &image->handles);
}

static allocation *allocate(ferry_device *device, const allocation_request *request)
{
    image_state *image = calloc_or_error(sizeof *image);
    if (!image)
        return NULL;
    image->info = *request->image;
    allocation *record = device_address_take(smaller(request->options.bytes, device->info.largest_allocation), 0);
    if (record) {
        record->storage = NULL;
        if ((request->existing ? view_buffer(record, image, request->existing) : take_pixels(record, image)) ==
            FERRY_OK) {
            record->image = image;
            return record;
        }
        device_address_return(record);
    }
    free(image);
    return NULL;
}

static void release(allocation *freed)
{
    if (freed->storage)
        pool_return(pool_buffer_of(freed));
    free(freed->image);
    freed->image = NULL;
    device_address_return(freed);
}

static const memory_kind image_kind = {.allocate = allocate, .release = release, .is_image = true};

static ferry_status read_shape(ferry_device *device, const ferry_image_options *options, ferry_image_info *shape)
{
    if (images_check_support(&device->driver) != FERRY_OK || image_shape_read(options, shape) != FERRY_OK)
        return ferry_last_status();
    shape->device = device;
    const size_t limit = device->info.max_image_side[shape->dimensions - 1];
    if (larger(shape->width, larger(shape->height, shape->depth)) > limit)
        return error_set(
            FERRY_ERR_LIMIT, "a %s image is over the limit of %zu pixels a side for %uD images on %s%s. Work in tiles.",
            image_shape_name(shape).text, limit, shape->dimensions, device->info.name, limits_in_force(device));
    return image_check_offered(&device->driver, shape);
}

ferry_image *ferry_image_create_at(ferry_site site, ferry_device *device, const ferry_image_options *options)
{
    ferry_image_options full;
    if (device_check(site, device) != FERRY_OK || ferry_read_options_at(site, &full, sizeof full, options) != FERRY_OK)
        return NULL;
    ferry_image_info shape;
    const allocation *record = NULL;
    if (read_shape(device, &full, &shape) == FERRY_OK) {
        const allocation_request request = {
            .options = {.kind = FERRY_MEM_DEVICE, .bytes = full.buffer ? 0 : shape.bytes},
            .existing = full.buffer,
            .image = &shape,
            .site = site,
        };
        record = memory_allocate(device, &image_kind, &request);
    }
    if (!record)
        error_locate(site);
    return record ? (ferry_image *)record->base : NULL;
}

/* NULL, with the error set, unless it is a live image. */
static image_state *image_find(const void *handle)
{
    const allocation *record = is_image(handle) ? device_address_find(handle) : NULL;
    if (!record || record->base != handle) {
        error_set(FERRY_ERR_INVALID, "%p is not an image. Pass what ferry_image_create returned.", handle);
        return NULL;
    }
    if (record->phase == ALLOCATION_LIVE)
        return record->image;
    allocation_refuse_freed(record, handle);
    return NULL;
}

ferry_status ferry_image_free_at(ferry_site site, ferry_image *image)
{
    if (!image)
        return FERRY_OK;
    const ferry_status status = error_check_handle(site, image, "the image");
    if (status != FERRY_OK)
        return status;
    if (image_find(image)) {
        allocation *record = device_address_find(image);
        if (memory_release(site, record))
            return FERRY_OK;
        allocation_refuse_freed(record, image);
    }
    error_prefix("cannot free it: ");
    return error_locate(site);
}

const ferry_image_info *ferry_image_describe_at(ferry_site site, const ferry_image *image)
{
    if (error_check_handle(site, image, "the image") != FERRY_OK)
        return NULL;
    const image_state *found = image_find(image);
    if (!found)
        error_locate(site);
    return found ? &found->info : NULL;
}

allocation_words image_name(const void *handle)
{
    const allocation *record = device_address_find(handle);
    char start[128];
    (void)snprintf(start, sizeof start, "the %s image", image_shape_name(&record->image->info).text);
    return words_with_site(start, "from", record->allocated_at);
}

image_state *image_locate(const void *handle, access_mode access, command_range *range)
{
    image_state *image = image_find(handle);
    if (!image)
        return NULL;
    if (image->info.dimensions > 1) {
        *range = (command_range){
            .storage = device_address_find(handle)->storage,
            .address = handle,
            .bytes = image->info.bytes,
            .allocation_bytes = image->info.bytes,
            .access = access,
        };
        return image;
    }
    if (allocation_was_freed(image->buffer)) {
        error_set(FERRY_ERR_INVALID, "the buffer of %s was freed. Keep it for as long as the image is used.",
                  image_name(handle).text);
        return NULL;
    }
    return memory_locate(image->buffer.record->base, image->info.bytes, access, range) == FERRY_OK ? image : NULL;
}
