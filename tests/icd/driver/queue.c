/* Contexts and their in-order queues. */
#include "icd/driver/driver.h"

#include <stdlib.h>

static cl_context create_context(const cl_context_properties *properties, cl_uint device_count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *user, cl_int *code)
{
    (void)properties, (void)notify, (void)user;
    LOCK_UNTIL_RETURN;
    for (cl_uint i = 1; i < device_count; i++) {
        if (devices[i]->platform != devices[0]->platform)
            return deliver(NULL, CL_INVALID_DEVICE, code);
    }
    if (call_fails("clCreateContext"))
        return deliver(NULL, CL_OUT_OF_RESOURCES, code);
    cl_context context = object_create(CONTEXT, sizeof *context, NULL, NULL);
    context->devices = devices_from(device_count, devices);
    context->device = devices[0];
    return deliver(context, CL_SUCCESS, code);
}

static cl_int get_context_info(cl_context context, cl_context_info name, size_t room, void *value, size_t *bytes)
{
    LOCK_UNTIL_RETURN;
    const info_request asked = info_request_of(room, value, bytes);
    const cl_int code = call_begin("clGetContextInfo", context, CONTEXT);
    if (code != CL_SUCCESS)
        return code;
    switch (name) {
    case CL_CONTEXT_NUM_DEVICES:
        return ANSWER(asked, cl_uint, context->devices.count);
    case CL_CONTEXT_DEVICES:
        return answer(asked, (const void *)context->devices.ids, context->devices.count * sizeof(cl_device_id));
    case CL_CONTEXT_REFERENCE_COUNT:
        return ANSWER(asked, cl_uint, context->base.references);
    default:
        return CL_INVALID_VALUE;
    }
}

static void destroy_queue(object *self)
{
    free(((cl_command_queue)self)->follows.moments);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                     cl_int *code_out)
{
    LOCK_UNTIL_RETURN;
    const char *call = "clCreateCommandQueue";
    cl_int code = call_begin(call, context, CONTEXT);
    if (code == CL_SUCCESS && !devices_include(&context->devices, 1, &device))
        code = report(CL_INVALID_DEVICE, call, "the device is not the context's");
    if (code == CL_SUCCESS && (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        code = CL_INVALID_QUEUE_PROPERTIES;
    if (code != CL_SUCCESS)
        return deliver(NULL, code, code_out);
    cl_command_queue queue = object_create(QUEUE, sizeof *queue, context, destroy_queue);
    queue->device = device;
    queue->properties = properties;
    queue->line = timeline_create();
    return deliver(queue, CL_SUCCESS, code_out);
}

static cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info name, size_t room, void *value,
                             size_t *bytes)
{
    LOCK_UNTIL_RETURN;
    const info_request asked = info_request_of(room, value, bytes);
    const cl_int code = call_begin("clGetCommandQueueInfo", queue, QUEUE);
    if (code != CL_SUCCESS)
        return code;
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return ANSWER(asked, cl_context, queue->base.context);
    case CL_QUEUE_DEVICE:
        return ANSWER(asked, cl_device_id, queue->device);
    case CL_QUEUE_PROPERTIES:
        return ANSWER(asked, cl_command_queue_properties, queue->properties);
    case CL_QUEUE_REFERENCE_COUNT:
        return ANSWER(asked, cl_uint, queue->base.references);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int flush(cl_command_queue queue)
{
    LOCK_UNTIL_RETURN;
    const cl_int code = call_begin("clFlush", queue, QUEUE);
    if (code == CL_SUCCESS)
        engine_flush(queue);
    return code;
}

static cl_int finish(cl_command_queue queue)
{
    LOCK_UNTIL_RETURN;
    const cl_int code = object_check("clFinish", queue, QUEUE);
    if (code != CL_SUCCESS)
        return code;
    cl_context context = queue->base.context;
    context->lost |= call_fails("clFinish");
    if (queue->commands.last)
        engine_wait(CONTAINER_OF(queue->commands.last, struct _cl_event, queue_link));
    else
        order_synchronise((timeline_point){queue->line, queue->enqueued}, queue->follows);
    return context->lost ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static cl_int retain_context(cl_context context)
{
    return object_retain("clRetainContext", context, CONTEXT);
}

static cl_int release_context(cl_context context)
{
    return object_release("clReleaseContext", context, CONTEXT);
}

static cl_int retain_queue(cl_command_queue queue)
{
    return object_retain("clRetainCommandQueue", queue, QUEUE);
}

static cl_int release_queue(cl_command_queue queue)
{
    return object_release("clReleaseCommandQueue", queue, QUEUE);
}

void queue_add_calls(void)
{
    dispatch.clCreateContext = create_context;
    dispatch.clGetContextInfo = get_context_info;
    dispatch.clRetainContext = retain_context;
    dispatch.clReleaseContext = release_context;
    dispatch.clCreateCommandQueue = create_queue;
    dispatch.clGetCommandQueueInfo = get_queue_info;
    dispatch.clRetainCommandQueue = retain_queue;
    dispatch.clReleaseCommandQueue = release_queue;
    dispatch.clFlush = flush;
    dispatch.clFinish = finish;
}
