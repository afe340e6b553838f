/* Images: pixels on the device, which kernels read through the texture unit with conversion, filtering and edges.
 *
 *     ferry_image *photo = ferry_image_create(gpu, .channels = FERRY_IMAGE_RGBA, .type = FERRY_PIXEL_UNORM8,
 *                                             .width = width, .height = height);
 *     ferry_copy(s, photo, pixels, width * height * 4);
 *     ferry_launch(s, shrink, grid, small, photo, ferry_sampler(FERRY_SAMPLE_LINEAR));
 *
 * ferry_copy takes a whole image at either end. Its rows have no gaps in memory, and `bytes` must be the image's size.
 */
#ifndef FERRY_IMAGE_H
#define FERRY_IMAGE_H

#include <ferry/arguments.h>

/* The channels of a pixel, in their order in memory. A kernel always sees red, green, blue and alpha. */
typedef enum ferry_image_channels {
    FERRY_IMAGE_R = 1,
    FERRY_IMAGE_RG,
    FERRY_IMAGE_RGBA,
    FERRY_IMAGE_BGRA
} ferry_image_channels;

/* How one channel is stored, which decides the functions that a kernel must read and write it with. */
typedef enum ferry_pixel_type {
    FERRY_PIXEL_UNORM8 = 16, /* read_imagef: the unsigned integer's range stands for 0 to 1 */
    FERRY_PIXEL_UNORM16,
    FERRY_PIXEL_SNORM8, /* read_imagef: the signed integer's range stands for -1 to 1 */
    FERRY_PIXEL_SNORM16,
    FERRY_PIXEL_F16, /* read_imagef */
    FERRY_PIXEL_F32,
    FERRY_PIXEL_U8, /* read_imageui */
    FERRY_PIXEL_U16,
    FERRY_PIXEL_U32,
    FERRY_PIXEL_I8, /* read_imagei */
    FERRY_PIXEL_I16,
    FERRY_PIXEL_I32
} ferry_pixel_type;

/* What kernels may do with an image. Copies may always do both. */
typedef enum ferry_image_access {
    FERRY_IMAGE_READ_WRITE,
    FERRY_IMAGE_READ_ONLY,
    FERRY_IMAGE_WRITE_ONLY
} ferry_image_access;

/* Sizes are in pixels. */
typedef struct ferry_image_options {
    size_t struct_size;
    ferry_image_channels channels;
    ferry_pixel_type type;
    size_t width;
    size_t height; /* makes it an image2d_t */
    size_t depth;  /* makes it an image3d_t */
    /* In place of a height: makes it an image1d_buffer_t, whose pixels are this memory itself. It is the start of a
     * FERRY_MEM_DEVICE allocation, which stays the caller's. Once that is freed, the image can only be freed. */
    void *buffer;
    ferry_image_access access;
} ferry_image_options;

/* Creates an image of at least one pixel, with unspecified contents. It counts against the budget of device memory, and
 * the call waits only when ferry_alloc would. Fails with FERRY_ERR_UNSUPPORTED if the device has no images or lacks the
 * format, and with FERRY_ERR_LIMIT if a side exceeds `max_image_side`. */
FERRY_API ferry_image *ferry_image_create_at(ferry_site site, ferry_device *device, const ferry_image_options *options);
#define ferry_image_create(device, ...) \
    ferry_image_create_at(FERRY_HERE, device, FERRY_OPTIONS(ferry_image_options, __VA_ARGS__))

/* Frees the image and returns at once. Work that is already queued, on any stream, can still use it. Fails for a double
 * free. */
FERRY_API ferry_status ferry_image_free_at(ferry_site site, ferry_image *image);
#define ferry_image_free(image) ferry_image_free_at(FERRY_HERE, image)

/* Owned by the image. Ferry may add members at the end. */
typedef struct ferry_image_info {
    ferry_device *device;
    ferry_image_channels channels;
    ferry_pixel_type type;
    ferry_image_access access;
    unsigned dimensions;
    size_t width;
    size_t height; /* 1 if it has none, like `depth` */
    size_t depth;
    size_t pixel_bytes;
    size_t bytes; /* of all its pixels */
} ferry_image_info;

/* The image's format and size. Valid until the image is freed, after which this call returns NULL. */
FERRY_API const ferry_image_info *ferry_image_describe_at(ferry_site site, const ferry_image *image);
#define ferry_image_describe(image) ferry_image_describe_at(FERRY_HERE, image)

/* One end is an image. The other is an image of the same format, or memory of any kind, on any device. */
typedef struct ferry_copy_pixels_options {
    size_t struct_size;
    void *to;
    const void *from;
    size_t width;            /* of the region, in pixels */
    size_t height;           /* may be left out if an end is a 1D image */
    size_t depth;            /* left out for a 2D copy, which is one slice. A computed 0 is refused */
    size_t to_x, to_y, to_z; /* where the region starts in an image; in memory it starts at the pointer */
    size_t from_x, from_y, from_z;
    size_t row_pitch;   /* of the end that is memory, in bytes. 0: the rows follow each other */
    size_t slice_pitch; /* 0: `height` times the row pitch */
} ferry_copy_pixels_options;

/* Queues a copy of a region, under the rules of ferry_copy. Pixels outside it and bytes between rows are left alone.
 * Fails if the region leaves an image.
 *     ferry_copy_pixels(s, .to = tile, .from = photo, .width = 64, .height = 64, .from_x = 10, .from_y = 20); */
FERRY_API ferry_status ferry_copy_pixels_at(ferry_site site, ferry_stream *stream,
                                            const ferry_copy_pixels_options *copy);
#define ferry_copy_pixels(stream, ...)                                                    \
    ferry_copy_pixels_at(FERRY_HERE, stream,                                              \
                         FERRY_KEEP_ZERO_(ferry_copy_pixels_options, depth, #__VA_ARGS__, \
                                          FERRY_WRITABLE_OPTIONS_(ferry_copy_pixels_options, __VA_ARGS__)))

/* How a sampler reads. The default is the nearest pixel, with coordinates in pixels that are clamped to the edge. */
typedef enum ferry_sample_flag {
    FERRY_SAMPLE_NEAREST = 0,
    FERRY_SAMPLE_LINEAR = 1,     /* interpolate; for read_imagef with float coordinates only */
    FERRY_SAMPLE_NORMALIZED = 2, /* coordinates run from 0 to 1 */
    /* At most one of these says what lies beyond the edge. The last two need FERRY_SAMPLE_NORMALIZED. */
    FERRY_SAMPLE_BORDER = 4, /* zeros, but an alpha of 1 in an image that has none */
    FERRY_SAMPLE_REPEAT = 8,
    FERRY_SAMPLE_MIRROR = 16
} ferry_sample_flag;

/* The argument for a sampler_t, from ferry_sample_flag values joined by |. It is a plain value: it serves any device,
 * and is not released. */
FERRY_API_INLINE_ ferry_arg ferry_sampler(unsigned flags)
{
    ferry_arg arg = {FERRY_ARG_SAMPLER, FERRY_UNTYPED, 0, 0, {0}};
    arg.as.unsigned_integer = flags;
    return arg;
}

#endif
