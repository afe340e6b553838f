/* FERRY_MEM_DEVICE: a pooled buffer behind an address that only stands for it. */
#include "driver/codes.h"
#include "memory/device_addresses.h"
#include "memory/image_format.h"
#include "memory/image_views.h"
#include "memory/kind.h"

#include <stdlib.h>

/* A driver may put off an allocation until its first use, and fail only then. Moving the buffer forces it. */
static cl_int commit(const ferry_device *device, cl_mem buffer)
{
    if (device->hardware->info.shares_host_memory)
        return CL_SUCCESS;
    const cl_int code = cl.EnqueueMigrateMemObjects(device->service_queue, 1, &buffer,
                                                    CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);
    return code == CL_SUCCESS ? cl.Finish(device->service_queue) : code;
}

static void destroy_block(ferry_device *device, block *made)
{
    (void)device;
    views_destroy(made);
    if (made->buffer)
        cl.ReleaseMemObject(made->buffer);
    if (made->guarded)
        cl.ReleaseMemObject(made->guarded);
    free(made);
}

static block *keep_if_made(ferry_device *device, block *made, cl_int code)
{
    if (code == CL_SUCCESS)
        return made;
    destroy_block(device, made);
    error_set(FERRY_ERR_OUT_OF_MEMORY, "the driver has no room (%s). Other programs may be using the device.",
              driver_code_name(code));
    return NULL;
}

static block *create_block(ferry_device *device, size_t capacity)
{
    block *made = calloc(1, sizeof *made);
    if (!made) {
        error_out_of_host_memory();
        return NULL;
    }
    cl_int code = CL_SUCCESS;
    /* Each checked launch rewrites the guard zones, which would hide the overrun of a kernel on another stream. */
    made->resource.one_writer_at_a_time = !device->quirks->queues_share_buffers || device->info.is_checked;
    const size_t guards = device->info.is_checked ? 2 * GUARD_BYTES : 0;
    made->buffer = cl.CreateBuffer(device->context, CL_MEM_READ_WRITE, capacity + guards, NULL, &code);
    if (code == CL_SUCCESS)
        code = commit(device, made->buffer);
    if (code == CL_SUCCESS && guards > 0) {
        const cl_buffer_region inside = {GUARD_BYTES, capacity};
        made->guarded = made->buffer;
        made->buffer = cl.CreateSubBuffer(made->guarded, 0, CL_BUFFER_CREATE_TYPE_REGION, &inside, &code);
    }
    return keep_if_made(device, made, code);
}

static block *create_image_block(const ferry_image_info *shape)
{
    block *made = calloc(1, sizeof *made);
    if (!made) {
        error_out_of_host_memory();
        return NULL;
    }
    cl_int code = CL_SUCCESS;
    made->shape = *shape;
    /* The driver lays the pixels out as it likes, so no two regions are known to be apart. */
    made->resource.one_writer_at_a_time = true;
    made->buffer = image_shape_create(shape, NULL, &code);
    if (code == CL_SUCCESS)
        code = commit(shape->device, made->buffer);
    return keep_if_made(shape->device, made, code);
}

const block_source device_blocks = {
    .name = "device memory", .create = create_block, .create_image = create_image_block, .destroy = destroy_block};

static allocation *allocate(ferry_device *device, const allocation_request *request)
{
    pool *blocks = &device->memory->pools[DEVICE_POOL];
    block *taken = pool_take(blocks, request->options.bytes, request->stream);
    if (!taken)
        return NULL;
    allocation *record = device_address_take(request->options.bytes);
    if (record)
        record->resource = &taken->resource;
    else
        pool_return(blocks, taken);
    return record;
}

static void release(allocation *freed)
{
    pool_return(&freed->device->memory->pools[DEVICE_POOL], CONTAINER_OF(freed->resource, block, resource));
    device_address_return(freed);
}

static void locate(const allocation *owner, size_t offset, command_range *range)
{
    block_locate(CONTAINER_OF(owner->resource, block, resource), owner->bytes, offset, range);
}

const memory_kind device_kind = {.allocate = allocate, .release = release, .locate = locate};
