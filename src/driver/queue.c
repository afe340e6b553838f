#include "driver/queue.h"

#include "base/backoff.h"
#include "driver/codes.h"
#include "driver/context.h"
#include "os/clock.h"

ferry_status queue_create(const driver_context *context, bool is_timed, cl_command_queue *made)
{
    cl_int code = CL_SUCCESS;
    *made =
        cl.CreateCommandQueue(context->handle, context->hardware->id, is_timed ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
    return driver_check(code, "create a queue");
}

ferry_status queue_retain(cl_command_queue queue)
{
    return driver_check(cl.RetainCommandQueue(queue), "keep the queue");
}

void queue_release(cl_command_queue queue)
{
    if (queue)
        cl.ReleaseCommandQueue(queue);
}

ferry_status queue_flush(cl_command_queue queue)
{
    return driver_check(cl.Flush(queue), "start the queued work");
}

void queue_start(cl_command_queue queue)
{
    if (cl.Flush(queue) != CL_SUCCESS)
        cl.Finish(queue);
}

cl_int queue_finish(cl_command_queue queue)
{
    return cl.Finish(queue);
}

cl_int queue_mark(cl_command_queue queue, cl_event *marker)
{
    cl_event made = NULL;
    const cl_int code = cl.EnqueueMarkerWithWaitList(queue, 0, NULL, &made);
    *marker = code == CL_SUCCESS ? made : NULL;
    return code;
}

ferry_status queue_wait_for(cl_command_queue queue, cl_event event)
{
    return driver_check(cl.EnqueueBarrierWithWaitList(queue, 1, &event, NULL), "wait for an event");
}

cl_int queue_chain(cl_command_queue earlier, cl_command_queue later)
{
    cl_event last = NULL;
    cl_int code = queue_mark(earlier, &last);
    if (code == CL_SUCCESS)
        code = cl.Flush(earlier);
    if (code == CL_SUCCESS)
        code = cl.EnqueueBarrierWithWaitList(later, 1, &last, NULL);
    event_release(&last);
    return code;
}

cl_event event_retain(cl_event event)
{
    return event && cl.RetainEvent(event) == CL_SUCCESS ? event : NULL;
}

void event_release(cl_event *event)
{
    if (*event)
        cl.ReleaseEvent(*event);
    *event = NULL;
}

/* False if the driver does not answer, which says nothing about the command: it may still be running. */
static bool read_status(cl_event event, cl_int *status)
{
    return cl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *status, status, NULL) == CL_SUCCESS;
}

cl_int event_status(cl_event event)
{
    cl_int status = CL_QUEUED;
    return read_status(event, &status) ? status : CL_QUEUED;
}

bool event_is_running_on(cl_event event, cl_command_queue queue)
{
    cl_command_queue own = NULL;
    cl_int status = CL_COMPLETE;
    return cl.GetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), (void *)&own, NULL) == CL_SUCCESS &&
           own == queue && read_status(event, &status) && status > CL_COMPLETE;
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

cl_int event_await(const driver_context *context, cl_event event, double deadline)
{
    const bool polls = !context->hardware->quirks->wait_sleeps || deadline < OS_NEVER;
    backoff waiting = {.deadline = deadline};
    for (cl_int status; polls && read_status(event, &status) && status != CL_COMPLETE;) {
        if (status < CL_COMPLETE || !backoff_pause(&waiting))
            return status;
    }
    /* Also after polling, which is no synchronisation point. */
    return block_on(event);
}

cl_int event_read_time(const driver_context *context, cl_event event, event_moment which, uint64_t *nanoseconds)
{
    cl_ulong time = 0;
    const cl_int code = cl.GetEventProfilingInfo(event, (cl_profiling_info)which, sizeof time, &time, NULL);
    *nanoseconds = context->hardware->quirks->times_are_ticks ? time * 125 / 3 : time;
    return code;
}
