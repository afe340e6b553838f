#include "device/await.h"

#include "base/patience.h"
#include "driver/codes.h"
#include "os/clock.h"

/* False if the driver does not answer, which says nothing about the command: it may still be running. */
static bool read_status(cl_event event, cl_int *status)
{
    return cl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *status, status, NULL) == CL_SUCCESS;
}

/* A wait can fail by itself too, for want of memory. Only a driver that keeps refusing is given up. */
static cl_int block_on(cl_event event)
{
    cl_int code = CL_SUCCESS;
    for (unsigned tries = 0; tries < 3; tries++) {
        code = cl.WaitForEvents(1, &event);
        cl_int status = CL_COMPLETE;
        if (code == CL_SUCCESS || (read_status(event, &status) && status < CL_COMPLETE))
            return status;
    }
    return code;
}

cl_int device_await(const ferry_device *device, cl_event event, double deadline)
{
    const bool polls = !device->quirks->wait_sleeps || deadline < OS_NEVER;
    patience waiting = {.deadline = deadline};
    for (cl_int status; polls && read_status(event, &status) && status != CL_COMPLETE;) {
        if (status < CL_COMPLETE || !patience_pause(&waiting))
            return status;
    }
    /* Also after polling, which is no synchronisation point. */
    return block_on(event);
}

ferry_status device_finish_event(ferry_device *device, cl_event *event)
{
    if (!*event)
        return FERRY_OK;
    const cl_int status = device_await(device, *event, OS_NEVER);
    cl.ReleaseEvent(*event);
    *event = NULL;
    return status == CL_COMPLETE ? FERRY_OK : device_lose(device, status);
}

ferry_status device_complete(ferry_device *device, cl_command_queue queue, cl_int code, cl_event *event,
                             const char *action)
{
    if (code != CL_SUCCESS)
        return driver_error(code, action);
    if (cl.Flush(queue) != CL_SUCCESS)
        cl.Finish(queue);
    return device_finish_event(device, event);
}

ferry_status device_probe(ferry_device *device)
{
    if (device->lost)
        return error_raise(device->lost);
    cl_event passed = NULL;
    cl_int code = cl.EnqueueMarkerWithWaitList(device->service_queue, 0, NULL, &passed);
    if (code != CL_SUCCESS || cl.Flush(device->service_queue) != CL_SUCCESS)
        code = cl.Finish(device->service_queue);
    const ferry_status status = device_finish_event(device, &passed);
    return status == FERRY_OK && code != CL_SUCCESS ? device_lose(device, code) : status;
}
