/* Images. A ferry_image is a device address, with a byte of addresses for each byte of its pixels, row after row. So
 * an image is an allocation to the budget, to listeners and to the messages about a use after release. */
#ifndef FERRY_MEMORY_IMAGE_H
#define FERRY_MEMORY_IMAGE_H

#include "driver/image.h"
#include "memory/device_addresses.h"
#include "memory/lookup.h"

typedef struct image_state {
    ferry_image_info info;
    image_handles handles; /* its buffer's; for a 1D image, its buffer's buffer's */
    allocation_reference buffer;
    _Atomic bool is_known_to_allow_updates;
} image_state;

/* Whether the pointer is an image, live or freed. */
static inline bool is_image(const void *pointer)
{
    const allocation *record = device_address_find(pointer);
    return record && record->phase != ALLOCATION_UNUSED && record->behaviour->is_image;
}

/* Fills a range for all its pixels: those of a 1D image are its buffer's bytes. NULL, with the error set, unless it is
 * a live image. */
image_state *image_locate(const void *handle, access_mode access, command_range *range);

/* Such as "the 640 x 480 RGBA UNORM8 image from main.c:12", for a live one. */
allocation_words image_name(const void *handle);

#endif
