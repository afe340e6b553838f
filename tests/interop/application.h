/* The part of a program that speaks OpenCL by itself. It borrows Ferry's table of the loader's functions. */
#ifndef FERRY_TESTS_INTEROP_APPLICATION_H
#define FERRY_TESTS_INTEROP_APPLICATION_H

#include "driver/loader.h"
#include "support/testing.h"

#include <ferry/opencl.h>

#define assert_cl(code) assert_int_equal(code, CL_SUCCESS)

static inline cl_context make_context(cl_device_id id)
{
    cl_int code = CL_SUCCESS;
    cl_context context = cl.CreateContext(NULL, 1, &id, NULL, NULL, &code);
    assert_cl(code);
    return context;
}

static inline cl_command_queue make_queue(const ferry_device *on, cl_command_queue_properties properties)
{
    cl_int code = CL_SUCCESS;
    cl_command_queue queue =
        cl.CreateCommandQueue(ferry_opencl_context(on), ferry_opencl_device(on), properties, &code);
    assert_cl(code);
    return queue;
}

static inline cl_mem make_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *contents)
{
    cl_int code = CL_SUCCESS;
    cl_mem buffer = cl.CreateBuffer(context, flags | (contents ? CL_MEM_COPY_HOST_PTR : 0), bytes, contents, &code);
    assert_cl(code);
    return buffer;
}

/* For ferry_opencl_call, like the next: the destination, then the source. */
static inline cl_int raw_copy(cl_command_queue queue, const ferry_opencl_arg *args, void *user)
{
    (void)user;
    return cl.EnqueueCopyBuffer(queue, args[1].buffer, args[0].buffer, args[1].offset, args[0].offset, args[1].bytes, 0,
                                NULL, NULL);
}

/* The destination, then the value. */
static inline cl_int raw_fill(cl_command_queue queue, const ferry_opencl_arg *args, void *user)
{
    (void)user;
    return cl.EnqueueFillBuffer(queue, args[0].buffer, args[1].value, args[1].bytes, args[0].offset, args[0].bytes, 0,
                                NULL, NULL);
}

/* add(out, in, amount) */
static inline ferry_kernel *build_add(ferry_device *on)
{
    static const char source[] = "kernel void add(global int *out, global const int *in, int amount)"
                                 "{ out[get_global_id(0)] = in[get_global_id(0)] + amount; }";
    ferry_kernel *add = ferry_kernel_get(ferry_build_text(on, source, NULL), "add");
    assert_made(add);
    return add;
}

static inline void assert_all(const int *values, size_t count, int expected)
{
    for (size_t i = 0; i < count; i++)
        assert_int_equal(values[i], expected);
}

#endif
