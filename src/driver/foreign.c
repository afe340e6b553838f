#include "driver/foreign.h"

#include "base/error.h"
#include "driver/codes.h"
#include "driver/context.h"
#include "driver/discovery.h"

#include <stdlib.h>

/* NULL for a whole device. */
static cl_device_id parent_of(cl_device_id id)
{
    cl_device_id parent = NULL;
    const cl_int code = cl.GetDeviceInfo(id, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), (void *)&parent, NULL);
    return code == CL_SUCCESS ? parent : NULL;
}

/* pocl lists the whole device for a context that was made from a part of it. */
static bool is_among(cl_device_id id, const cl_device_id *members, size_t count)
{
    for (; id; id = parent_of(id)) {
        for (size_t i = 0; i < count; i++) {
            if (members[i] == id)
                return true;
        }
    }
    return false;
}

static ferry_status choose_member(const foreign_context *given, cl_device_id *id, size_t *count)
{
    cl_device_id members[MAX_DEVICES];
    size_t bytes = 0;
    const cl_int code = cl.GetContextInfo(given->context, CL_CONTEXT_DEVICES, sizeof members, (void *)members, &bytes);
    if (code != CL_SUCCESS)
        return driver_error(code, "describe the context");
    *count = bytes / sizeof(cl_device_id);
    if (!given->id && *count != 1)
        return error_set(FERRY_ERR_INVALID, "the context has %zu devices. Pass the id of the one to open.", *count);
    *id = given->id ? given->id : members[0];
    if (!is_among(*id, members, *count))
        return error_set(FERRY_ERR_INVALID,
                         "the device is not one of the context's. Pass an id that the context was made with.");
    return FERRY_OK;
}

/* A part has the index of its whole. A card that is listed under another driver has none. */
static size_t index_of(const hardware_list *listed, cl_device_id id)
{
    for (; id; id = parent_of(id)) {
        for (size_t i = 0; i < listed->count; i++) {
            if (listed->devices[i].id == id)
                return i;
        }
    }
    return SIZE_MAX;
}

static ferry_status read_hardware(driver_context *context, const hardware_list *listed, cl_device_id id)
{
    cl_platform_id platform = NULL;
    const cl_int code = cl.GetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform, NULL);
    if (code != CL_SUCCESS)
        return driver_error(code, "describe the device");
    hardware *own = malloc(sizeof *own);
    if (!own)
        return error_out_of_host_memory();
    ferry_status status = hardware_read(own, platform, id);
    if (status == FERRY_OK && (status = driver_check(cl.RetainDevice(id), "keep the device")) != FERRY_OK)
        hardware_free(own);
    if (status != FERRY_OK) {
        free(own);
        return status;
    }
    own->info.index = index_of(listed, id);
    context->hardware = context->adopted_hardware = own;
    return FERRY_OK;
}

ferry_status foreign_context_adopt(driver_context *context, const foreign_context *given, bool *has_other_devices)
{
    const hardware_list *listed = discover_hardware();
    cl_device_id id = NULL;
    size_t members = 0;
    if (!listed || choose_member(given, &id, &members) != FERRY_OK || read_hardware(context, listed, id) != FERRY_OK ||
        driver_check(cl.RetainContext(given->context), "keep the context") != FERRY_OK)
        return ferry_last_status();
    context->handle = given->context;
    *has_other_devices = members > 1;
    return FERRY_OK;
}

static ferry_status refuse_foreign(const char *what)
{
    return error_set(FERRY_ERR_INVALID,
                     "the %s belongs to another OpenCL context than the device. Open the device with "
                     "ferry_opencl_adopt_context, or make the %s in ferry_opencl_context(device).",
                     what, what);
}

ferry_status foreign_queue_inspect(const driver_context *own, cl_command_queue queue, bool *is_timed)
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
    if (context != own->handle)
        return refuse_foreign("queue");
    if (id != own->hardware->id)
        return error_set(FERRY_ERR_INVALID,
                         "the queue is for another of the context's devices than %s. Adopt the context once for each.",
                         own->hardware->info.name);
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return error_set(FERRY_ERR_INVALID, "the queue runs out of order, and a stream runs in order. Make it without "
                                            "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE.");
    *is_timed = (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
    return FERRY_OK;
}

ferry_status foreign_buffer_inspect(const driver_context *own, cl_mem handle, driver_buffer *found)
{
    *found = (driver_buffer){.handle = handle, .kind = BUFFER_FOREIGN};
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
        {CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), (void *)&found->parent},
        {CL_MEM_OFFSET, sizeof found->origin, &found->origin},
    };
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
        const cl_int code =
            cl.GetMemObjectInfo(handle, questions[i].name, questions[i].bytes, questions[i].answer, NULL);
        if (code != CL_SUCCESS)
            return driver_error(code, "describe the buffer");
    }
    if (context != own->handle)
        return refuse_foreign("buffer");
    if (type != CL_MEM_OBJECT_BUFFER)
        return error_set(FERRY_ERR_INVALID, "the memory object is an image or a pipe, and a pointer can stand only for "
                                            "a buffer. Use it inside ferry_opencl_call.");
    if (flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY))
        return error_set(FERRY_ERR_INVALID,
                         "the buffer restricts the host's access, and ferry_copy must reach all device memory. Make it "
                         "without CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY or CL_MEM_HOST_WRITE_ONLY.");
    /* Not everywhere, since other queues may be using the parent's other parts. */
    found->copies_take_parent = found->parent && own->hardware->quirks->crashes_on_boxes_in_sub_buffers;
    found->kernels_cannot_write = (flags & CL_MEM_READ_ONLY) != 0;
    found->kernels_cannot_read = (flags & CL_MEM_WRITE_ONLY) != 0;
    return FERRY_OK;
}

/* A sub-buffer keeps its parent's memory alive, but need not keep the handle valid. */
ferry_status foreign_buffer_retain(const driver_buffer *found)
{
    cl_int code = found->parent ? cl.RetainMemObject(found->parent) : CL_SUCCESS;
    if (code == CL_SUCCESS && (code = cl.RetainMemObject(found->handle)) != CL_SUCCESS)
        buffer_release(found->parent);
    return driver_check(code, "keep the buffer");
}
