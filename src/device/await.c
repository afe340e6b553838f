#include "device/await.h"

#include "driver/queue.h"
#include "os/clock.h"

ferry_status device_finish_event(ferry_device *device, cl_event *event)
{
    if (!*event)
        return FERRY_OK;
    const cl_int status = event_await(&device->driver, *event, OS_NEVER);
    event_release(event);
    return status == CL_COMPLETE ? FERRY_OK : device_lose(device, status);
}

ferry_status device_complete(ferry_device *device, cl_command_queue queue, ferry_status enqueued, cl_event *event)
{
    if (enqueued != FERRY_OK)
        return enqueued;
    queue_start(queue);
    return device_finish_event(device, event);
}

ferry_status device_copy(ferry_device *device, cl_command_queue queue, view to, view from, extent shape)
{
    cl_event done = NULL;
    const ferry_status status = enqueue_copy_and_flush(queue, to, from, shape, &done);
    return device_finish_event(device, &done) == FERRY_OK ? status : FERRY_ERR_DEVICE_LOST;
}

ferry_status device_probe(ferry_device *device)
{
    if (device->lost)
        return error_raise(device->lost);
    cl_event passed = NULL;
    cl_command_queue queue = device->driver.service_queue;
    cl_int code = queue_mark(queue, &passed);
    if (code == CL_SUCCESS)
        queue_start(queue);
    else
        code = queue_finish(queue);
    const ferry_status status = device_finish_event(device, &passed);
    return status == FERRY_OK && code != CL_SUCCESS ? device_lose(device, code) : status;
}
