#include "device/await.h"

#include "base/patience.h"
#include "os/clock.h"

static cl_int status_of(cl_event event)
{
    cl_int status = CL_QUEUED;
    const cl_int code = cl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return code == CL_SUCCESS ? status : code;
}

cl_int device_await(const ferry_device *device, cl_event event, double deadline)
{
    if (!device->quirks->wait_sleeps || deadline < OS_NEVER) {
        patience waiting = {.deadline = deadline};
        cl_int status = status_of(event);
        while (status > CL_COMPLETE && patience_pause(&waiting))
            status = status_of(event);
        if (status != CL_COMPLETE)
            return status;
    }
    /* Also after polling, which is no synchronisation point. */
    const cl_int code = cl.WaitForEvents(1, &event);
    const cl_int status = code == CL_SUCCESS ? CL_COMPLETE : status_of(event);
    return status <= CL_COMPLETE ? status : code;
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
