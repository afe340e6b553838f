/* The driver's images: their shapes and formats in Ferry's terms and in its own, and their copies. */
#ifndef FERRY_DRIVER_IMAGE_H
#define FERRY_DRIVER_IMAGE_H

#include "driver/buffer.h"
#include "driver/layout.h"

#include <ferry/image.h>

ferry_status images_check_support(const driver_context *context);

/* Such as "640 x 480 RGBA UNORM8". */
typedef struct {
    char text[96];
} shape_words;
shape_words image_shape_name(const ferry_image_info *shape);

/* Checks that the options make sense, and fills in all but the device. */
ferry_status image_shape_read(const ferry_image_options *options, ferry_image_info *shape);
/* Fails unless the driver has the format. */
ferry_status image_check_offered(const driver_context *context, const ferry_image_info *shape);
/* Whether one driver's image can serve both. */
bool image_shapes_match(const ferry_image_info *a, const ferry_image_info *b);
/* Whether a kernel may take such an image as `read_write`. */
ferry_status image_shape_allows_updates(const driver_context *context, const ferry_image_info *shape, bool *allows);

/* A 2D or 3D image, for buffer_destroy. */
ferry_status image_create(const driver_context *context, const ferry_image_info *shape, driver_buffer *made);

/* Each is for buffer_release. */
typedef struct {
    cl_mem image;
    /* pocl makes no image over a sub-buffer, which a buffer between guards is. There the image gets a buffer of its
     * own, beside the budget, and check mode copies the pixels round each launch. */
    cl_mem shadow;
} image_handles;

/* A 1D image. */
ferry_status image_create_over(const driver_context *context, const ferry_image_info *shape,
                               const driver_buffer *pixels, image_handles *made);

/* In an image, the offset and the pitches are those of its rows laid one after another. In a buffer, rows are packed.
 */
typedef struct {
    view place;
    bool is_image;
} pixel_view;

ferry_status enqueue_pixels(cl_command_queue queue, pixel_view to, pixel_view from, extent shape, size_t pixel_bytes,
                            cl_event *done);

#endif
