/* Events, and the commands that do nothing but order others. */
#include "icd/driver/driver.h"

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    LOCK_UNTIL_RETURN;
    const char *call = "clWaitForEvents";
    for (cl_uint i = 0; i < count; i++) {
        if (object_check(call, events[i], EVENT) != CL_SUCCESS)
            return CL_INVALID_EVENT;
        if (events[i]->base.context != events[0]->base.context)
            return report(CL_INVALID_CONTEXT, call, "the events belong to two contexts");
    }
    if (call_fails(call))
        return CL_OUT_OF_RESOURCES;
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        if (engine_wait(events[i]) != CL_COMPLETE)
            code = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    return code;
}

static cl_int get_event_info(cl_event event, cl_event_info name, size_t room, void *value, size_t *bytes)
{
    LOCK_UNTIL_RETURN;
    const info_request asked = info_request_of(room, value, bytes);
    const cl_int code = call_begin("clGetEventInfo", event, EVENT);
    if (code != CL_SUCCESS)
        return code;
    switch (name) {
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        /* How often a program polls depends on timing, so only the poll that sees the end keeps its number. */
        if (event->status > CL_COMPLETE && !faults.only_calls_to)
            counts.calls--;
        engine_want(event);
        return ANSWER(asked, cl_int, event->status);
    case CL_EVENT_COMMAND_QUEUE:
        return ANSWER(asked, cl_command_queue, event->queue);
    case CL_EVENT_CONTEXT:
        return ANSWER(asked, cl_context, event->base.context);
    case CL_EVENT_COMMAND_TYPE:
        return ANSWER(asked, cl_command_type, event->type);
    case CL_EVENT_REFERENCE_COUNT:
        return ANSWER(asked, cl_uint, event->base.references);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info name, size_t room, void *value, size_t *bytes)
{
    LOCK_UNTIL_RETURN;
    const info_request asked = info_request_of(room, value, bytes);
    const cl_int code = call_begin("clGetEventProfilingInfo", event, EVENT);
    if (code != CL_SUCCESS)
        return code;
    if (event->status != CL_COMPLETE || !(event->queue->properties & CL_QUEUE_PROFILING_ENABLE))
        return CL_PROFILING_INFO_NOT_AVAILABLE;

    const cl_ulong epoch = 1000000000000000; /* the device's clock is not the host's */
    switch (name) {
    case CL_PROFILING_COMMAND_QUEUED:
    case CL_PROFILING_COMMAND_SUBMIT:
        return ANSWER(asked, cl_ulong, epoch + event->queued_at);
    case CL_PROFILING_COMMAND_START:
        return ANSWER(asked, cl_ulong, epoch + event->started_at);
    case CL_PROFILING_COMMAND_END:
        return ANSWER(asked, cl_ulong, epoch + event->ended_at);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int enqueue_marker(cl_command_queue queue, cl_uint awaited_count, const cl_event *awaited, cl_event *event)
{
    LOCK_UNTIL_RETURN;
    return command_enqueue(&(request){"clEnqueueMarkerWithWaitList", CL_COMMAND_MARKER, queue,
                                      .awaited_count = awaited_count, .awaited = awaited, .event = event});
}

static cl_int enqueue_barrier(cl_command_queue queue, cl_uint awaited_count, const cl_event *awaited, cl_event *event)
{
    LOCK_UNTIL_RETURN;
    return command_enqueue(&(request){"clEnqueueBarrierWithWaitList", CL_COMMAND_BARRIER, queue,
                                      .awaited_count = awaited_count, .awaited = awaited, .event = event});
}

static cl_int retain_event(cl_event event)
{
    return object_retain("clRetainEvent", event, EVENT);
}

static cl_int release_event(cl_event event)
{
    return object_release("clReleaseEvent", event, EVENT);
}

void event_add_calls(void)
{
    dispatch.clWaitForEvents = wait_for_events;
    dispatch.clGetEventInfo = get_event_info;
    dispatch.clGetEventProfilingInfo = get_profiling_info;
    dispatch.clEnqueueMarkerWithWaitList = enqueue_marker;
    dispatch.clEnqueueBarrierWithWaitList = enqueue_barrier;
    dispatch.clRetainEvent = retain_event;
    dispatch.clReleaseEvent = release_event;
}
