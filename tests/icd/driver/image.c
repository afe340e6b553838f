#include "icd/driver/image.h"

#include "icd/driver/backend.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_FORMATS = 32,
    LARGEST_3D_SIDE = 2048,
    LONGEST_1D = 1 << 27
};

static const struct {
    cl_channel_type type;
    size_t bytes;
} channel_types[] = {
    {CL_UNORM_INT8, 1},    {CL_UNORM_INT16, 2},    {CL_SNORM_INT8, 1},     {CL_SNORM_INT16, 2},
    {CL_UNSIGNED_INT8, 1}, {CL_UNSIGNED_INT16, 2}, {CL_UNSIGNED_INT32, 4}, {CL_SIGNED_INT8, 1},
    {CL_SIGNED_INT16, 2},  {CL_SIGNED_INT32, 4},   {CL_HALF_FLOAT, 2},     {CL_FLOAT, 4},
};

/* None has two channels or a single half, since not every pocl's kernels can read those. */
static cl_uint list_formats(cl_image_format formats[MOST_FORMATS])
{
    cl_uint count = 0;
    for (size_t i = 0; i < COUNT_OF(channel_types); i++) {
        if (channel_types[i].type != CL_HALF_FLOAT)
            formats[count++] = (cl_image_format){CL_R, channel_types[i].type};
        formats[count++] = (cl_image_format){CL_RGBA, channel_types[i].type};
    }
    formats[count++] = (cl_image_format){CL_BGRA, CL_UNORM_INT8};
    return count;
}

/* 0 for a format that is not on the list. */
static size_t pixel_bytes_of(cl_image_format format)
{
    cl_image_format formats[MOST_FORMATS];
    bool is_listed = false;
    for (cl_uint i = list_formats(formats); i-- > 0;)
        is_listed |= memcmp(&formats[i], &format, sizeof format) == 0;
    for (size_t i = 0; is_listed && i < COUNT_OF(channel_types); i++) {
        if (channel_types[i].type == format.image_channel_data_type)
            return channel_types[i].bytes * (format.image_channel_order == CL_R ? 1 : 4);
    }
    return 0;
}

cl_int image_describe_limit(const model *limits, cl_device_info name, info_request asked)
{
    const bool has_images = limits->image_side > 0;
    switch (name) {
    case CL_DEVICE_IMAGE_SUPPORT:
        return ANSWER(asked, cl_bool, has_images);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
        return ANSWER(asked, size_t, limits->image_side);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH:
        return ANSWER(asked, size_t, has_images ? LARGEST_3D_SIDE : 0);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
        return ANSWER(asked, size_t, has_images ? LONGEST_1D : 0);
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
        return ANSWER(asked, cl_uint, has_images ? MOST_WRITTEN_IMAGES : 0);
    case CL_DEVICE_MAX_SAMPLERS:
        return ANSWER(asked, cl_uint, has_images ? 16 : 0);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int begin_with_images(const char *call, cl_context context)
{
    const cl_int code = call_begin(call, context, CONTEXT);
    if (code == CL_SUCCESS && context->device->model->image_side == 0)
        return report(CL_INVALID_OPERATION, call, "the device has no images");
    return code;
}

static cl_int get_formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint room,
                          cl_image_format *listed, cl_uint *count_out)
{
    (void)type;
    LOCK_UNTIL_RETURN;
    const cl_int code = begin_with_images("clGetSupportedImageFormats", context);
    if (code != CL_SUCCESS)
        return code;
    cl_image_format formats[MOST_FORMATS];
    const cl_uint count = flags & CL_MEM_KERNEL_READ_AND_WRITE ? 0 : list_formats(formats);
    if (listed)
        memcpy(listed, formats, smaller(room, count) * sizeof *formats);
    if (count_out)
        *count_out = count;
    return CL_SUCCESS;
}

static cl_int check_shape(const char *call, const model *limits, const image_shape *shape)
{
    size_t largest = LONGEST_1D;
    if (shape->type == CL_MEM_OBJECT_IMAGE2D)
        largest = limits->image_side;
    else if (shape->type == CL_MEM_OBJECT_IMAGE3D)
        largest = LARGEST_3D_SIDE;
    else if (shape->type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return report(CL_INVALID_IMAGE_DESCRIPTOR, call, "the driver has 1D buffer, 2D and 3D images only");
    if (shape->pixel_bytes == 0)
        return report(CL_IMAGE_FORMAT_NOT_SUPPORTED, call, "the device does not list the format");
    for (size_t axis = 0; axis < 3; axis++) {
        if (shape->size[axis] == 0 || shape->size[axis] > largest)
            return report(CL_INVALID_IMAGE_SIZE, call, "a side cannot have %zu pixels", shape->size[axis]);
    }
    return CL_SUCCESS;
}

static cl_int check_storage(const char *call, cl_context context, const cl_image_desc *wanted, size_t bytes)
{
    cl_mem buffer = wanted->buffer;
    if ((wanted->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) != (buffer != NULL))
        return report(CL_INVALID_IMAGE_DESCRIPTOR, call, "a 1D buffer image needs a buffer, and no other has one");
    if (buffer && buffer_check(call, buffer) != CL_SUCCESS)
        return CL_INVALID_IMAGE_DESCRIPTOR;
    if (bytes > (buffer ? buffer->bytes : context->device->model->largest_buffer))
        return report(CL_INVALID_IMAGE_SIZE, call, "%zu bytes do not fit the buffer, or one allocation", bytes);
    return CL_SUCCESS;
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *wanted, void *host, cl_int *code_out)
{
    LOCK_UNTIL_RETURN;
    const char *call = "clCreateImage";
    const cl_mem_object_type type = wanted->image_type;
    const image_shape shape = {
        .type = type,
        .format = *format,
        .pixel_bytes = pixel_bytes_of(*format),
        .size = {wanted->image_width, type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? 1 : wanted->image_height,
                 type == CL_MEM_OBJECT_IMAGE3D ? wanted->image_depth : 1},
    };
    const size_t bytes = shape.pixel_bytes * shape.size[0] * shape.size[1] * shape.size[2];
    cl_int code = begin_with_images(call, context);
    if (code == CL_SUCCESS && (host || wanted->image_row_pitch || wanted->image_slice_pitch))
        code = report(CL_INVALID_HOST_PTR, call, "the driver has no images in the program's memory");
    if (code == CL_SUCCESS)
        code = check_shape(call, context->device->model, &shape);
    if (code == CL_SUCCESS)
        code = check_storage(call, context, wanted, bytes);
    if (code != CL_SUCCESS)
        return deliver(NULL, code, code_out);
    cl_mem image = buffer_create_over(context, wanted->buffer, flags, bytes);
    image->shape = shape;
    return deliver(image, CL_SUCCESS, code_out);
}

cl_mem image_backing(cl_mem image)
{
    if (image->backing)
        return image->backing;
    const image_shape *shape = &image->shape;
    const cl_mem_flags in_place = CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR;
    cl_image_desc wanted = {.image_type = shape->type,
                            .image_width = shape->size[0],
                            .image_height = shape->size[1],
                            .image_depth = shape->size[2]};
    if (shape->type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        wanted.buffer = pocl->clCreateBuffer(pocl_context, in_place, image->bytes, buffer_storage(image), NULL);
    image->backing = pocl->clCreateImage(pocl_context, wanted.buffer ? CL_MEM_READ_WRITE : in_place, &shape->format,
                                         &wanted, wanted.buffer ? NULL : buffer_storage(image), NULL);
    if (wanted.buffer)
        pocl->clReleaseMemObject(wanted.buffer);
    return image->backing;
}

/* One end of a copy. */
typedef struct {
    cl_mem memory;
    const size_t *origin; /* in an image; NULL in a buffer, where the rows follow each other */
    size_t offset;
    size_t row_pitch;
    size_t slice_pitch;
} place;

typedef struct {
    place to;
    place from;
    size_t row_bytes;
    size_t rows;
    size_t slices;
} box_copy;

static char *row_address(const place *end, size_t y, size_t z)
{
    return buffer_storage(end->memory) + end->offset + z * end->slice_pitch + y * end->row_pitch;
}

static cl_int run_box_copy(void *work)
{
    const box_copy *copy = work;
    for (size_t z = 0; z < copy->slices; z++) {
        for (size_t y = 0; y < copy->rows; y++)
            memcpy(row_address(&copy->to, y, z), row_address(&copy->from, y, z), copy->row_bytes);
    }
    return CL_SUCCESS;
}

static cl_int resolve_in_image(const char *call, place *end, const size_t *region)
{
    if (object_check(call, end->memory, BUFFER) != CL_SUCCESS)
        return CL_INVALID_MEM_OBJECT;
    const image_shape *shape = &end->memory->shape;
    if (!shape->type || !end->origin)
        return report(CL_INVALID_MEM_OBJECT, call, "a buffer was given for an image");
    for (size_t axis = 0; axis < 3; axis++) {
        if (region[axis] == 0 || capped_sum(end->origin[axis], region[axis]) > shape->size[axis])
            return report(CL_INVALID_VALUE, call, "the region is empty or leaves the image");
    }
    end->row_pitch = shape->size[0] * shape->pixel_bytes;
    end->slice_pitch = end->row_pitch * shape->size[1];
    end->offset =
        end->origin[0] * shape->pixel_bytes + end->origin[1] * end->row_pitch + end->origin[2] * end->slice_pitch;
    return CL_SUCCESS;
}

static cl_int resolve_in_buffer(const char *call, place *end, const box_copy *copy)
{
    if (buffer_check(call, end->memory) != CL_SUCCESS)
        return CL_INVALID_MEM_OBJECT;
    end->row_pitch = copy->row_bytes;
    end->slice_pitch = copy->row_bytes * copy->rows;
    if (capped_sum(end->offset, end->slice_pitch * copy->slices) > end->memory->bytes)
        return report(CL_INVALID_VALUE, call, "the region leaves the buffer");
    return CL_SUCCESS;
}

static cl_int check_pair(const char *call, const place *to, const place *from, const size_t *region)
{
    if (memcmp(&to->memory->shape.format, &from->memory->shape.format, sizeof(cl_image_format)) != 0)
        return report(CL_IMAGE_FORMAT_MISMATCH, call, "the images have different formats");
    bool overlap = to->memory == from->memory;
    for (size_t axis = 0; axis < 3; axis++)
        overlap &= ranges_overlap(to->origin[axis], region[axis], from->origin[axis], region[axis]);
    return overlap ? report(CL_MEM_COPY_OVERLAP, call, "the two ends overlap") : CL_SUCCESS;
}

static cl_int enqueue_box_copy(request wanted, place to, place from, const size_t *region)
{
    LOCK_UNTIL_RETURN;
    box_copy copy = {to, from, .rows = region[1], .slices = region[2]};
    place *image = to.origin ? &copy.to : &copy.from;
    place *other = to.origin ? &copy.from : &copy.to;
    cl_int code = resolve_in_image(wanted.call, image, region);
    if (code != CL_SUCCESS)
        return code;
    copy.row_bytes = region[0] * image->memory->shape.pixel_bytes;
    code = other->origin ? resolve_in_image(wanted.call, other, region) : resolve_in_buffer(wanted.call, other, &copy);
    if (code == CL_SUCCESS && other->origin)
        code = check_pair(wanted.call, &to, &from, region);
    if (code != CL_SUCCESS)
        return code;
    const buffer_use uses[] = {{to.memory, true}, {from.memory, false}};
    wanted.uses = uses;
    wanted.use_count = COUNT_OF(uses);
    wanted.run = run_box_copy;
    wanted.work = duplicate(&copy, sizeof copy);
    return command_enqueue(&wanted);
}

/* This relies on the names that every enqueue below gives its parameters. */
#define REQUEST(name, kind) \
    ((request){name, kind, queue, .awaited_count = awaited_count, .awaited = awaited, .event = event})

static cl_int copy_image(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                         const size_t *to_origin, const size_t *region, cl_uint awaited_count, const cl_event *awaited,
                         cl_event *event)
{
    return enqueue_box_copy(REQUEST("clEnqueueCopyImage", CL_COMMAND_COPY_IMAGE), (place){to, .origin = to_origin},
                            (place){from, .origin = from_origin}, region);
}

static cl_int copy_to_buffer(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *origin, const size_t *region,
                             size_t offset, cl_uint awaited_count, const cl_event *awaited, cl_event *event)
{
    return enqueue_box_copy(REQUEST("clEnqueueCopyImageToBuffer", CL_COMMAND_COPY_IMAGE_TO_BUFFER),
                            (place){to, .offset = offset}, (place){from, .origin = origin}, region);
}

static cl_int copy_from_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t offset, const size_t *origin,
                               const size_t *region, cl_uint awaited_count, const cl_event *awaited, cl_event *event)
{
    return enqueue_box_copy(REQUEST("clEnqueueCopyBufferToImage", CL_COMMAND_COPY_BUFFER_TO_IMAGE),
                            (place){to, .origin = origin}, (place){from, .offset = offset}, region);
}

static void destroy_sampler(object *self)
{
    cl_sampler sampler = (cl_sampler)self;
    if (sampler->backing)
        pocl->clReleaseSampler(sampler->backing);
}

static cl_sampler create_sampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                                 cl_filter_mode filter, cl_int *code_out)
{
    LOCK_UNTIL_RETURN;
    const char *call = "clCreateSampler";
    cl_int code = begin_with_images(call, context);
    if (code == CL_SUCCESS && !normalized &&
        (addressing == CL_ADDRESS_REPEAT || addressing == CL_ADDRESS_MIRRORED_REPEAT))
        code = report(CL_INVALID_VALUE, call, "a sampler that repeats needs normalized coordinates");
    if (code != CL_SUCCESS)
        return deliver(NULL, code, code_out);
    cl_sampler sampler = object_create(SAMPLER, sizeof *sampler, context, destroy_sampler);
    sampler->normalized = normalized;
    sampler->addressing = addressing;
    sampler->filter = filter;
    return deliver(sampler, CL_SUCCESS, code_out);
}

cl_sampler sampler_backing(cl_sampler sampler)
{
    if (!sampler->backing)
        sampler->backing =
            pocl->clCreateSampler(pocl_context, sampler->normalized, sampler->addressing, sampler->filter, NULL);
    return sampler->backing;
}

static cl_int release_sampler(cl_sampler sampler)
{
    return object_release("clReleaseSampler", sampler, SAMPLER);
}

void image_add_calls(void)
{
    dispatch.clGetSupportedImageFormats = get_formats;
    dispatch.clCreateImage = create_image;
    dispatch.clEnqueueCopyImage = copy_image;
    dispatch.clEnqueueCopyImageToBuffer = copy_to_buffer;
    dispatch.clEnqueueCopyBufferToImage = copy_from_buffer;
    dispatch.clCreateSampler = create_sampler;
    dispatch.clReleaseSampler = release_sampler;
}
