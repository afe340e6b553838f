/* Arrays, and the texture and surface objects over them. An array is packed rows in device memory, and kernels sample
 * it with the code in ferry_cuda/textures.h: so any device has them, over any memory. */
#include "base/numbers.h"
#include "context.h"
#include "copies.h"

#include <stdlib.h>

struct cudaArray {
    struct ferry_cuda_texture layout;
};

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, enum cudaChannelFormatKind kind)
{
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

static size_t texel_bytes(const struct ferry_cuda_texture *layout)
{
    return (size_t)layout->channels * (size_t)layout->channel_bytes;
}

static cudaError_t read_format(const struct cudaChannelFormatDesc *format, struct ferry_cuda_texture *layout)
{
    const int bits = format->x;
    const int channels = format->y == 0 ? 1 : format->z == 0 ? 2 : 4;
    const bool are_alike =
        format->y == (channels > 1 ? bits : 0) && format->z == (channels > 2 ? bits : 0) && format->w == format->z;
    const bool is_number = bits == 32 || bits == 16 || (bits == 8 && format->f != cudaChannelFormatKindFloat);
    if (!are_alike || !is_number || format->f > cudaChannelFormatKindFloat)
        return fail(cudaErrorInvalidChannelDescriptor,
                    "a texel has 1, 2 or 4 channels of 8, 16 or 32 bits each, not (%d, %d, %d, %d)", format->x,
                    format->y, format->z, format->w);
    *layout = (struct ferry_cuda_texture){.channels = channels, .channel_bytes = bits / 8, .kind = format->f};
    return cudaSuccess;
}

/* A side of 0 is one that the array does not have. */
static cudaError_t set_size(struct cudaExtent extent, struct ferry_cuda_texture *layout)
{
    const size_t sides[] = {extent.width, larger(extent.height, 1), larger(extent.depth, 1)};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        if (sides[i] == 0 || sides[i] > INT_MAX)
            return fail(cudaErrorInvalidValue, "a side must have 1 to %d texels, not %zu", INT_MAX, sides[i]);
        layout->size[i] = (int)sides[i];
    }
    layout->row_pitch = sides[0] * texel_bytes(layout);
    layout->slice_pitch = capped_product(layout->row_pitch, sides[1]);
    return cudaSuccess;
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format, struct cudaExtent extent,
                              unsigned flags)
{
    struct ferry_cuda_texture layout;
    if (!array || !format)
        return fail_null(array ? "the format" : "the pointer for the array");
    if (flags & ~(unsigned)(cudaArrayLayered | cudaArraySurfaceLoadStore))
        return fail(cudaErrorNotSupported, "Ferry has no arrays with the flags %#x", flags);
    TRY(read_format(format, &layout));
    TRY(set_size(extent, &layout));
    TRY(cudaMalloc((void **)&layout.texels, capped_product(layout.slice_pitch, (size_t)layout.size[2])));
    *array = malloc(sizeof **array);
    if (!*array) {
        cudaFree(layout.texels);
        return fail_out_of_memory();
    }
    (*array)->layout = layout;
    return cudaSuccess;
}

cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format, size_t width, size_t height,
                            unsigned flags)
{
    return cudaMalloc3DArray(array, format, make_cudaExtent(width, height, 0), flags);
}

cudaError_t cudaFreeArray(cudaArray_t array)
{
    const cudaError_t error = array ? cudaFree(array->layout.texels) : cudaSuccess;
    free(array);
    return error;
}

/* The x of `corner` and the width of `shape` count bytes. */
static cudaError_t end_in_array(cudaArray_const_t array, struct cudaPos corner, struct cudaExtent shape, copy_end *end)
{
    if (!array)
        return fail_null("the array");
    const struct ferry_cuda_texture *layout = &array->layout;
    if (capped_sum(corner.x, shape.width) > layout->row_pitch ||
        capped_sum(corner.y, shape.height) > (size_t)layout->size[1] ||
        capped_sum(corner.z, shape.depth) > (size_t)layout->size[2])
        return fail(cudaErrorInvalidValue, "the copy leaves the array of %d x %d x %d texels", layout->size[0],
                    layout->size[1], layout->size[2]);
    *end = (copy_end){layout->texels + corner.x + corner.y * layout->row_pitch + corner.z * layout->slice_pitch,
                      layout->row_pitch, layout->slice_pitch};
    return cudaSuccess;
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x_bytes, size_t y, const void *from, size_t from_pitch,
                                size_t row_bytes, size_t rows, enum cudaMemcpyKind kind)
{
    copy_request copy = {.from = {(char *)from, from_pitch, 0}, .shape = {row_bytes, rows, 1}, .kind = kind};
    TRY(end_in_array(to, make_cudaPos(x_bytes, y, 0), copy.shape, &copy.to));
    return copy_box(copy);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t to_pitch, cudaArray_const_t from, size_t x_bytes, size_t y,
                                  size_t row_bytes, size_t rows, enum cudaMemcpyKind kind)
{
    copy_request copy = {.to = {to, to_pitch, 0}, .shape = {row_bytes, rows, 1}, .kind = kind};
    TRY(end_in_array(from, make_cudaPos(x_bytes, y, 0), copy.shape, &copy.from));
    return copy_box(copy);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x_bytes, size_t y, const void *from, size_t bytes,
                              enum cudaMemcpyKind kind)
{
    copy_end first = {0};
    TRY(end_in_array(to, make_cudaPos(x_bytes, y, 0), make_cudaExtent(1, 1, 1), &first));
    return cudaMemcpy(first.start, from, bytes, kind);
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x_bytes, size_t y, size_t bytes,
                                enum cudaMemcpyKind kind)
{
    copy_end first = {0};
    TRY(end_in_array(from, make_cudaPos(x_bytes, y, 0), make_cudaExtent(1, 1, 1), &first));
    return cudaMemcpy(to, first.start, bytes, kind);
}

static cudaError_t end_of_box(cudaArray_const_t array, struct cudaPitchedPtr memory, struct cudaPos corner,
                              struct cudaExtent shape, copy_end *end)
{
    if (!array == !memory.ptr)
        return fail(cudaErrorInvalidValue, "each end of the copy must have either an array or a pointer");
    if (array) {
        corner.x = capped_product(corner.x, texel_bytes(&array->layout));
        return end_in_array(array, corner, shape, end);
    }
    const size_t slice_pitch = memory.pitch * memory.ysize;
    *end = (copy_end){(char *)memory.ptr + corner.x + corner.y * memory.pitch + corner.z * slice_pitch, memory.pitch,
                      slice_pitch};
    return cudaSuccess;
}

static cudaError_t copy_3d(const struct cudaMemcpy3DParms *given, cudaStream_t stream, bool is_async)
{
    if (!given)
        return fail_null("the description of the copy");
    copy_request copy = {.shape = given->extent, .kind = given->kind, .stream = stream, .is_async = is_async};
    cudaArray_const_t array = given->srcArray ? given->srcArray : given->dstArray;
    if (array)
        copy.shape.width = capped_product(copy.shape.width, texel_bytes(&array->layout));
    TRY(end_of_box(given->dstArray, given->dstPtr, given->dstPos, copy.shape, &copy.to));
    TRY(end_of_box(given->srcArray, given->srcPtr, given->srcPos, copy.shape, &copy.from));
    return copy_box(copy);
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy)
{
    return copy_3d(copy, NULL, false);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream)
{
    return copy_3d(copy, stream, true);
}

static cudaError_t read_resource(const struct cudaResourceDesc *resource, struct ferry_cuda_texture *layout)
{
    switch (resource->resType) {
    case cudaResourceTypeArray:
        if (!resource->res.array.array)
            return fail_null("the array");
        *layout = resource->res.array.array->layout;
        return cudaSuccess;
    case cudaResourceTypeLinear:
        TRY(read_format(&resource->res.linear.desc, layout));
        layout->texels = resource->res.linear.devPtr;
        return set_size(make_cudaExtent(resource->res.linear.sizeInBytes / texel_bytes(layout), 0, 0), layout);
    case cudaResourceTypePitch2D:
        TRY(read_format(&resource->res.pitch2D.desc, layout));
        TRY(set_size(make_cudaExtent(resource->res.pitch2D.width, resource->res.pitch2D.height, 0), layout));
        layout->texels = resource->res.pitch2D.devPtr;
        layout->row_pitch = resource->res.pitch2D.pitchInBytes;
        return cudaSuccess;
    }
    return fail(cudaErrorNotSupported, "a resource must be an array, linear memory or pitched memory");
}

static cudaError_t create_object(unsigned long long *object, const struct cudaResourceDesc *resource,
                                 struct cudaTextureDesc sampling)
{
    struct ferry_cuda_texture layout;
    if (!object || !resource)
        return fail_null(object ? "the resource" : "the pointer for the object");
    TRY(read_resource(resource, &layout));
    if (!layout.texels)
        return fail_null("the resource's memory");
    const bool is_integer = layout.kind != cudaChannelFormatKindFloat;
    const bool is_scaled = sampling.readMode == cudaReadModeNormalizedFloat;
    if (is_integer && is_scaled && layout.channel_bytes > 2)
        return fail(cudaErrorInvalidNormSetting, "32-bit integers cannot be read as normalized");
    if (is_integer && !is_scaled && sampling.filterMode == cudaFilterModeLinear &&
        resource->resType != cudaResourceTypeLinear)
        return fail(cudaErrorInvalidFilterSetting, "integers cannot be filtered. Read them as normalized.");
    if (sampling.sRGB)
        return fail(cudaErrorNotSupported, "Ferry does not convert from sRGB. Do that in the kernel.");
    layout.sampling = sampling;

    void *on_device = NULL;
    TRY(cudaMalloc(&on_device, sizeof layout));
    const cudaError_t error = cudaMemcpy(on_device, &layout, sizeof layout, cudaMemcpyHostToDevice);
    if (error == cudaSuccess)
        *object = (uintptr_t)on_device;
    else
        cudaFree(on_device);
    return error;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *sampling, const struct cudaResourceViewDesc *view)
{
    if (view)
        return fail(cudaErrorNotSupported, "Ferry has no views of resources. Pass NULL.");
    return sampling ? create_object(texture, resource, *sampling) : fail_null("the description of the texture");
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface, const struct cudaResourceDesc *resource)
{
    return create_object(surface, resource, (struct cudaTextureDesc){0});
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture)
{
    return cudaFree((void *)(uintptr_t)texture);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface)
{
    return cudaDestroyTextureObject(surface);
}
