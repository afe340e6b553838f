/* The shapes and formats of images: Ferry's terms, the driver's, and the words for them. */
#ifndef FERRY_MEMORY_IMAGE_FORMAT_H
#define FERRY_MEMORY_IMAGE_FORMAT_H

#include "driver/loader.h"

#include <ferry/image.h>

/* Such as "640 x 480 RGBA UNORM8". */
typedef struct {
    char words[96];
} shape_words;

shape_words image_shape_name(const ferry_image_info *shape);

/* Checks the options, but for `buffer`, against the device's limits and formats. */
ferry_status image_shape_read(ferry_device *device, const ferry_image_options *options, ferry_image_info *shape);

/* Whether one driver's image can serve both. */
bool image_shapes_match(const ferry_image_info *a, const ferry_image_info *b);

/* Whether a kernel may take such an image as `read_write`. */
ferry_status image_shape_allows_updates(const ferry_image_info *shape, bool *allows);

/* clCreateImage. `buffer` is NULL but for a 1D image. */
cl_mem image_shape_create(const ferry_image_info *shape, cl_mem buffer, cl_int *code);

#endif
