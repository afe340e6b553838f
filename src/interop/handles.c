/* The application's OpenCL objects on their way in, and Ferry's on their way out. */
#include "device/adoption.h"
#include "driver/codes.h"
#include "memory/adopted_kind.h"
#include "memory/lookup.h"
#include "memory/memory.h"
#include "runtime/runtime.h"
#include "stream/adoption.h"

#include <ferry/opencl.h>

ferry_device *ferry_opencl_adopt_context_at(ferry_site site, cl_context context, cl_device_id id,
                                            const ferry_open_options *options)
{
    ferry_open_options full = {0};
    if (error_check_handle(site, context, "the context") != FERRY_OK ||
        (options && ferry_read_options_at(site, &full, sizeof full, options) != FERRY_OK))
        return NULL;
    ferry_device *device = runtime_open(&full, &(foreign_context){context, id});
    if (!device)
        error_locate(site);
    return device;
}

static ferry_status refuse_foreign(const char *what)
{
    return error_set(FERRY_ERR_INVALID,
                     "the %s belongs to another OpenCL context than the device. Open the device with "
                     "ferry_opencl_adopt_context, or make the %s in ferry_opencl_context(device).",
                     what, what);
}

static ferry_status inspect_queue(const ferry_device *device, cl_command_queue queue, bool *is_timed)
{
    cl_context context = NULL;
    cl_device_id id = NULL;
    cl_command_queue_properties properties = 0;
    cl_int code = cl.GetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
    if (code == CL_SUCCESS)
        code = cl.GetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), (void *)&id, NULL);
    if (code == CL_SUCCESS)
        code = cl.GetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    if (code != CL_SUCCESS)
        return driver_error(code, "describe the queue");
    if (context != device->context)
        return refuse_foreign("queue");
    if (id != device->hardware->id)
        return error_set(FERRY_ERR_INVALID,
                         "the queue is for another of the context's devices than %s. Adopt the context once for each.",
                         device->info.name);
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return error_set(FERRY_ERR_INVALID, "the queue runs out of order, and a stream runs in order. Make it without "
                                            "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE.");
    *is_timed = (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
    return FERRY_OK;
}

ferry_stream *ferry_opencl_adopt_queue_at(ferry_site site, ferry_device *device, cl_command_queue queue)
{
    if (device_check(site, device) != FERRY_OK || error_check_handle(site, queue, "the queue") != FERRY_OK)
        return NULL;
    bool is_timed = false;
    ferry_stream *stream =
        inspect_queue(device, queue, &is_timed) == FERRY_OK ? stream_adopt(site, device, queue, is_timed) : NULL;
    if (!stream)
        error_locate(site);
    return stream;
}

ferry_status ferry_opencl_flush_at(ferry_site site, ferry_stream *stream)
{
    return stream_hand_over(site, stream);
}

static ferry_status inspect_buffer(const ferry_device *device, foreign_buffer *found)
{
    cl_context context = NULL;
    cl_mem_object_type type = 0;
    cl_mem_flags flags = 0;
    const struct {
        cl_mem_info name;
        size_t bytes;
        void *answer;
    } questions[] = {
        {CL_MEM_CONTEXT, sizeof(cl_context), (void *)&context},
        {CL_MEM_TYPE, sizeof type, &type},
        {CL_MEM_FLAGS, sizeof flags, &flags},
        {CL_MEM_SIZE, sizeof found->bytes, &found->bytes},
        {CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), (void *)&found->root},
        {CL_MEM_OFFSET, sizeof found->origin, &found->origin},
    };
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
        const cl_int code =
            cl.GetMemObjectInfo(found->buffer, questions[i].name, questions[i].bytes, questions[i].answer, NULL);
        if (code != CL_SUCCESS)
            return driver_error(code, "describe the buffer");
    }
    if (context != device->context)
        return refuse_foreign("buffer");
    if (type != CL_MEM_OBJECT_BUFFER)
        return error_set(FERRY_ERR_INVALID, "the memory object is an image or a pipe, and a pointer can stand only for "
                                            "a buffer. Use it inside ferry_opencl_call.");
    if (flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY))
        return error_set(FERRY_ERR_INVALID,
                         "the buffer restricts the host's access, and ferry_copy must reach all device memory. Make it "
                         "without CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY or CL_MEM_HOST_WRITE_ONLY.");
    if (!found->root)
        found->root = found->buffer;
    found->kernels_cannot_write = (flags & CL_MEM_READ_ONLY) != 0;
    found->kernels_cannot_read = (flags & CL_MEM_WRITE_ONLY) != 0;
    return FERRY_OK;
}

void *ferry_opencl_adopt_buffer_at(ferry_site site, ferry_device *device, cl_mem buffer)
{
    if (device_check(site, device) != FERRY_OK || error_check_handle(site, buffer, "the buffer") != FERRY_OK)
        return NULL;
    foreign_buffer found = {.buffer = buffer};
    const allocation *record = inspect_buffer(device, &found) == FERRY_OK ? adopted_add(site, device, &found) : NULL;
    if (!record)
        error_locate(site);
    return record ? record->base : NULL;
}

cl_context ferry_opencl_context_at(ferry_site site, const ferry_device *device)
{
    return error_check_handle(site, device, "the device") == FERRY_OK ? device->context : NULL;
}

cl_device_id ferry_opencl_device_at(ferry_site site, const ferry_device *device)
{
    return error_check_handle(site, device, "the device") == FERRY_OK ? device->hardware->id : NULL;
}

static ferry_status expose(const void *pointer, command_range *range)
{
    const ferry_status status = memory_locate_rest(pointer, ACCESS_READ, range);
    if (status != FERRY_OK)
        return status;
    allocation *owner = allocation_find(pointer);
    /* Mapped and managed memory have a lasting buffer on some devices only, so they are refused on all. */
    if (!owner || owner->kind != FERRY_MEM_DEVICE)
        return error_set(FERRY_ERR_INVALID,
                         "%p is %s memory, and only device memory stays in one buffer. Pass it to ferry_opencl_call, "
                         "which lends it one.",
                         pointer, memory_kind_name(owner ? owner->kind : FERRY_MEM_HOST));
    owner->is_exposed = true;
    return FERRY_OK;
}

cl_mem ferry_opencl_buffer_at(ferry_site site, const void *pointer, size_t *offset)
{
    if (error_check_handle(site, pointer, "the pointer") != FERRY_OK ||
        error_check_handle(site, offset, "the pointer for the offset") != FERRY_OK)
        return NULL;
    command_range range;
    if (expose(pointer, &range) != FERRY_OK) {
        error_locate(site);
        return NULL;
    }
    *offset = range.offset;
    return range.buffer;
}
