#include "driver/image.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "driver/codes.h"
#include "driver/context.h"

#include <stdio.h>
#include <stdlib.h>

/* A choice of channels, with their count; or of their type, with its bytes. */
typedef struct {
    const char *name;
    cl_uint code;
    size_t size;
} format_part;

static const format_part orders[] = {
    [FERRY_IMAGE_R] = {"R", CL_R, 1},
    [FERRY_IMAGE_RG] = {"RG", CL_RG, 2},
    [FERRY_IMAGE_RGBA] = {"RGBA", CL_RGBA, 4},
    [FERRY_IMAGE_BGRA] = {"BGRA", CL_BGRA, 4},
};

static const format_part types[] = {
    [FERRY_PIXEL_UNORM8] = {"UNORM8", CL_UNORM_INT8, 1}, [FERRY_PIXEL_UNORM16] = {"UNORM16", CL_UNORM_INT16, 2},
    [FERRY_PIXEL_SNORM8] = {"SNORM8", CL_SNORM_INT8, 1}, [FERRY_PIXEL_SNORM16] = {"SNORM16", CL_SNORM_INT16, 2},
    [FERRY_PIXEL_F16] = {"F16", CL_HALF_FLOAT, 2},       [FERRY_PIXEL_F32] = {"F32", CL_FLOAT, 4},
    [FERRY_PIXEL_U8] = {"U8", CL_UNSIGNED_INT8, 1},      [FERRY_PIXEL_U16] = {"U16", CL_UNSIGNED_INT16, 2},
    [FERRY_PIXEL_U32] = {"U32", CL_UNSIGNED_INT32, 4},   [FERRY_PIXEL_I8] = {"I8", CL_SIGNED_INT8, 1},
    [FERRY_PIXEL_I16] = {"I16", CL_SIGNED_INT16, 2},     [FERRY_PIXEL_I32] = {"I32", CL_SIGNED_INT32, 4},
};

static const cl_mem_flags access_flags[] = {
    [FERRY_IMAGE_READ_WRITE] = CL_MEM_READ_WRITE,
    [FERRY_IMAGE_READ_ONLY] = CL_MEM_READ_ONLY,
    [FERRY_IMAGE_WRITE_ONLY] = CL_MEM_WRITE_ONLY,
};

static cl_mem_object_type object_type(const ferry_image_info *shape)
{
    if (shape->dimensions == 1)
        return CL_MEM_OBJECT_IMAGE1D_BUFFER;
    return shape->dimensions == 2 ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D;
}

shape_words image_shape_name(const ferry_image_info *shape)
{
    shape_words name;
    const char *order = orders[shape->channels].name;
    const char *type = types[shape->type].name;
    if (shape->dimensions == 1)
        (void)snprintf(name.text, sizeof name.text, "%zu-pixel %s %s", shape->width, order, type);
    else if (shape->dimensions == 2)
        (void)snprintf(name.text, sizeof name.text, "%zu x %zu %s %s", shape->width, shape->height, order, type);
    else
        (void)snprintf(name.text, sizeof name.text, "%zu x %zu x %zu %s %s", shape->width, shape->height, shape->depth,
                       order, type);
    return name;
}

/* For each choice of channels, a bit for each type. */
typedef struct {
    uint32_t types[COUNT_OF(orders)];
} format_set;

static void add_format(format_set *offered, cl_image_format format)
{
    for (size_t order = FERRY_IMAGE_R; order < COUNT_OF(orders); order++) {
        for (size_t type = FERRY_PIXEL_UNORM8; type < COUNT_OF(types); type++) {
            if (orders[order].code == format.image_channel_order && types[type].code == format.image_channel_data_type)
                offered->types[order] |= (uint32_t)1 << type;
        }
    }
}

static ferry_status list_formats(const driver_context *context, const ferry_image_info *shape, cl_mem_flags flags,
                                 format_set *offered)
{
    *offered = (format_set){0};

    cl_uint count = 0;
    cl_int code = cl.GetSupportedImageFormats(context->handle, flags, object_type(shape), 0, NULL, &count);
    if (code != CL_SUCCESS || count == 0)
        return driver_check(code, "list its image formats");
    cl_image_format *formats = calloc(count, sizeof *formats);
    if (!formats)
        return error_out_of_host_memory();
    code = cl.GetSupportedImageFormats(context->handle, flags, object_type(shape), count, formats, NULL);
    for (cl_uint i = 0; i < count; i++)
        add_format(offered, formats[i]);
    free(formats);
    if (context->hardware->quirks->garbles_one_half_channel)
        offered->types[FERRY_IMAGE_R] &= ~((uint32_t)1 << FERRY_PIXEL_F16);
    return driver_check(code, "list its image formats");
}

static bool has_format(const format_set *offered, size_t order, size_t type)
{
    return offered->types[order] >> type & 1;
}

static void suggest_formats(text *remedy, const ferry_image_info *shape, const format_set *offered)
{
    for (size_t order = FERRY_IMAGE_R; order < COUNT_OF(orders); order++) {
        if (has_format(offered, order, shape->type))
            text_format(remedy, "%s FERRY_IMAGE_%s", remedy->length ? " or" : " With that type, take",
                        orders[order].name);
    }
    text_add(remedy, remedy->length ? "." : " Take another type, or keep the pixels in memory from ferry_alloc.");
}

ferry_status image_check_offered(const driver_context *context, const ferry_image_info *shape)
{
    format_set offered;
    format_set readable;
    if (list_formats(context, shape, access_flags[shape->access], &offered) != FERRY_OK)
        return ferry_last_status();
    if (has_format(&offered, shape->channels, shape->type))
        return FERRY_OK;
    if (list_formats(context, shape, CL_MEM_READ_ONLY, &readable) != FERRY_OK)
        return ferry_last_status();

    text remedy = {0};
    suggest_formats(&remedy, shape, &offered);
    if (has_format(&readable, shape->channels, shape->type))
        text_add(&remedy, " If kernels only read it, set .access = FERRY_IMAGE_READ_ONLY.");
    const ferry_status status =
        error_set(FERRY_ERR_UNSUPPORTED, "%s has no %uD images of %s %s.%s", context->hardware->info.name,
                  shape->dimensions, orders[shape->channels].name, types[shape->type].name, text_view(&remedy));
    text_free(&remedy);
    return status;
}

ferry_status images_check_support(const driver_context *context)
{
    const hardware *device = context->hardware;
    if (device->info.has_images)
        return FERRY_OK;
    return error_set(FERRY_ERR_UNSUPPORTED,
                     "%s has no images or samplers. Where ferry_device_describe gives no `has_images`, keep the pixels "
                     "in memory from ferry_alloc.",
                     device->info.name);
}

static ferry_status check_options(const ferry_image_options *options)
{
    if ((size_t)options->channels >= COUNT_OF(orders) || !orders[options->channels].name)
        return error_set(FERRY_ERR_INVALID, "the image's channels are %d. Set .channels, such as to FERRY_IMAGE_RGBA.",
                         (int)options->channels);
    if ((size_t)options->type >= COUNT_OF(types) || !types[options->type].name)
        return error_set(FERRY_ERR_INVALID, "the image's type is %d. Set .type, such as to FERRY_PIXEL_UNORM8.",
                         (int)options->type);
    if ((size_t)options->access >= COUNT_OF(access_flags))
        return error_set(FERRY_ERR_INVALID, "the image's access is %d. Set it such as to FERRY_IMAGE_READ_ONLY.",
                         (int)options->access);
    if (options->width == 0)
        return error_set(FERRY_ERR_INVALID, "the image's width is 0, and an image needs a pixel. Set .width.");
    if (options->buffer && (options->height || options->depth))
        return error_set(FERRY_ERR_INVALID, "only a 1D image lies in a buffer. Leave out .height and .depth, or leave "
                                            "out .buffer and copy the pixels in.");
    if (!options->buffer && options->height == 0)
        return error_set(FERRY_ERR_INVALID, "the image has no height and no buffer. Set .height, or for a 1D image set "
                                            ".buffer to device memory.");
    return FERRY_OK;
}

ferry_status image_shape_read(const ferry_image_options *options, ferry_image_info *shape)
{
    if (check_options(options) != FERRY_OK)
        return FERRY_ERR_INVALID;
    *shape = (ferry_image_info){
        .channels = options->channels,
        .type = options->type,
        .access = options->access,
        .dimensions = 1U + (options->height > 0) + (options->depth > 0),
        .width = options->width,
        .height = larger(options->height, 1),
        .depth = larger(options->depth, 1),
        .pixel_bytes = orders[options->channels].size * types[options->type].size,
    };
    shape->bytes =
        capped_product(capped_product(shape->pixel_bytes, shape->width), capped_product(shape->height, shape->depth));

    return FERRY_OK;
}

bool image_shapes_match(const ferry_image_info *a, const ferry_image_info *b)
{
    return a->channels == b->channels && a->type == b->type && a->access == b->access &&
           a->dimensions == b->dimensions && a->width == b->width && a->height == b->height && a->depth == b->depth;
}

ferry_status image_shape_allows_updates(const driver_context *context, const ferry_image_info *shape, bool *allows)
{
    format_set offered = {0};
    const bool has_the_query = context->hardware->version >= 200;
    const ferry_status status =
        has_the_query ? list_formats(context, shape, CL_MEM_KERNEL_READ_AND_WRITE, &offered) : FERRY_OK;
    *allows = has_format(&offered, shape->channels, shape->type);
    return status;
}

static cl_mem create(const driver_context *context, const ferry_image_info *shape, cl_mem buffer, cl_int *code)
{
    const cl_image_format format = {orders[shape->channels].code, types[shape->type].code};
    cl_image_desc layout = {
        .image_type = object_type(shape),
        .image_width = shape->width,
        .image_height = shape->dimensions >= 2 ? shape->height : 0,
        .image_depth = shape->dimensions == 3 ? shape->depth : 0,
    };
    layout.buffer = buffer;
    const cl_mem_flags flags = access_flags[shape->access] | (buffer ? 0 : buffer_allocation_flags(context));
    return cl.CreateImage(context->handle, flags, &format, &layout, NULL, code);
}

ferry_status image_create(const driver_context *context, const ferry_image_info *shape, driver_buffer *made)
{
    cl_int code = CL_SUCCESS;
    cl_mem image = create(context, shape, NULL, &code);
    const ferry_status status = buffer_commit(context, image, code);
    if (status == FERRY_OK)
        *made = (driver_buffer){.handle = image, .bytes = shape->bytes, .kind = BUFFER_DEVICE};
    else
        buffer_release(image);
    return status;
}

ferry_status image_create_over(const driver_context *context, const ferry_image_info *shape,
                               const driver_buffer *pixels, image_handles *made)
{
    cl_int code = CL_SUCCESS;
    *made = (image_handles){0};
    if (pixels->parent)
        made->shadow = buffer_create_handle(context, shape->bytes, &code);
    if (code == CL_SUCCESS)
        made->image = create(context, shape, made->shadow ? made->shadow : pixels->handle, &code);
    if (code != CL_SUCCESS)
        buffer_release(made->shadow);
    return driver_check(code, "make the image");
}

ferry_status enqueue_pixels(cl_command_queue queue, pixel_view to, pixel_view from, extent shape, size_t pixel_bytes,
                            cl_event *done)
{
    size_t origins[2][3];
    for (size_t i = 0; i < 2; i++) {
        const view *end = i == 0 ? &to.place : &from.place;
        origins[i][0] = end->offset % end->pitch.row / pixel_bytes;
        origins[i][1] = end->offset % end->pitch.slice / end->pitch.row;
        origins[i][2] = end->offset / end->pitch.slice;
    }
    const size_t region[] = {shape.row_bytes / pixel_bytes, shape.rows, shape.slices};
    cl_mem target = to.place.buffer;
    cl_mem source = from.place.buffer;
    cl_int code;
    if (!from.is_image)
        code = cl.EnqueueCopyBufferToImage(queue, source, target, from.place.offset, origins[0], region, 0, NULL, done);
    else if (!to.is_image)
        code = cl.EnqueueCopyImageToBuffer(queue, source, target, origins[1], region, to.place.offset, 0, NULL, done);
    else
        code = cl.EnqueueCopyImage(queue, source, target, origins[1], origins[0], region, 0, NULL, done);
    return driver_check(code, "copy the pixels");
}
