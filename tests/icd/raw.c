#include "icd/raw.h"

#include <unistd.h>

raw_context raw_open(unsigned position)
{
    raw_context made = {0};
    cl_device_id ids[8];
    assert_ok(loader_open());
    assert_cl(cl.GetPlatformIDs(1, &made.platform, NULL));
    assert_cl(cl.GetDeviceIDs(made.platform, CL_DEVICE_TYPE_GPU, COUNT_OF(ids), ids, NULL));
    made.id = ids[position];
    made.context = cl.CreateContext(NULL, 1, &made.id, NULL, NULL, NULL);
    made.a = cl.CreateCommandQueue(made.context, made.id, 0, NULL);
    made.b = cl.CreateCommandQueue(made.context, made.id, CL_QUEUE_PROFILING_ENABLE, NULL);
    made.buffer = raw_buffer(&made, CL_MEM_READ_WRITE, BUFFER_BYTES);
    return made;
}

void raw_close(raw_context *open)
{
    cl.Finish(open->a);
    cl.Finish(open->b);
    cl.ReleaseMemObject(open->buffer);
    cl.ReleaseCommandQueue(open->a);
    cl.ReleaseCommandQueue(open->b);
    cl.ReleaseContext(open->context);
    strict_set_faults((strict_faults){0});
    assert_silent();
}

cl_mem raw_buffer(const raw_context *open, cl_mem_flags flags, size_t bytes)
{
    return cl.CreateBuffer(open->context, flags, bytes, NULL, NULL);
}

cl_mem sub_buffer(cl_mem parent, size_t origin, size_t bytes)
{
    return cl.CreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){origin, bytes}, NULL);
}

cl_int fill_int(cl_command_queue queue, cl_mem buffer, int value, cl_event *event)
{
    return cl.EnqueueFillBuffer(queue, buffer, &value, sizeof value, 0, sizeof value, 0, NULL, event);
}

int read_int(cl_command_queue queue, cl_mem buffer)
{
    int value = 0;
    assert_cl(cl.EnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    return value;
}

cl_int status_of(cl_event event)
{
    cl_int status = CL_QUEUED;
    assert_cl(cl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

cl_int poll_to_the_end(cl_event event)
{
    while (status_of(event) > CL_COMPLETE)
        usleep(100);
    return status_of(event);
}

cl_program raw_program(const raw_context *open, const char *options)
{
    const char *source = "kernel void copy(global int *to, global const int *from) { *to = *from; }\n"
                         "kernel void look_up(constant int *table, local int *tile) { *tile = *table; }\n";
    cl_program program = cl.CreateProgramWithSource(open->context, 1, &source, NULL, NULL);
    assert_cl(cl.BuildProgram(program, 1, &open->id, options, NULL, NULL));
    return program;
}

cl_int launch_block(cl_command_queue queue, cl_kernel kernel, size_t threads)
{
    return cl.EnqueueNDRangeKernel(queue, kernel, 1, NULL, &threads, &threads, 0, NULL, NULL);
}
