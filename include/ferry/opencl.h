/* Interoperation with OpenCL code: Ferry adopts your contexts, queues and buffers, and gives you its own.
 *
 * <ferry.h> leaves this header out, since it is the only one that includes OpenCL's. A program that calls OpenCL itself
 * links the loader (-lOpenCL). Ferry retains what it adopts, so you may release your reference at any time. The handles
 * that Ferry returns are borrowed: retain one to keep it longer than its comment says. */
#ifndef FERRY_OPENCL_H
#define FERRY_OPENCL_H

#include <ferry.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

/* Opens the device `id` inside your context, until ferry_close. `id` may be NULL if the context has one device.
 * The options are those of ferry_open_with, but for the ones that choose a device or a context, which are refused.
 * FERRY_DEVICE is ignored. */
FERRY_API ferry_device *ferry_opencl_adopt_context_at(ferry_site site, cl_context context, cl_device_id id,
                                                      const ferry_open_options *options /* or NULL */);
#define ferry_opencl_adopt_context(context, id) ferry_opencl_adopt_context_at(FERRY_HERE, context, id, NULL)
#define ferry_opencl_adopt_context_with(context, id, ...) \
    ferry_opencl_adopt_context_at(FERRY_HERE, context, id, FERRY_OPTIONS(ferry_open_options, __VA_ARGS__))

/* A stream that runs in your queue, which must be an in-order queue on the same context and device.
 * Release it as any other. Ferry's commands follow what you enqueued before them.
 * For yours to follow Ferry's, call ferry_opencl_flush first.
 * A wait for the stream does not cover what you enqueued after its last command. */
FERRY_API ferry_stream *ferry_opencl_adopt_queue_at(ferry_site site, ferry_device *device, cl_command_queue queue);
#define ferry_opencl_adopt_queue(...) ferry_opencl_adopt_queue_at(FERRY_HERE, __VA_ARGS__)

/* Returns once all that is queued on an adopted stream is in its OpenCL queue, or done. That waits for host functions
 * and staged copies, and for kernels only if they come before one of those.
 * Returns the stream's pending error without clearing it. */
FERRY_API ferry_status ferry_opencl_flush_at(ferry_site site, ferry_stream *stream);
#define ferry_opencl_flush(stream) ferry_opencl_flush_at(FERRY_HERE, stream)

/* A FERRY_MEM_DEVICE pointer that stands for your buffer or sub-buffer, with its contents, until ferry_free.
 * The buffer is never pooled, and is outside the budget. Refused: a buffer of another context, one with a CL_MEM_HOST_
 * restriction, an image, and bytes that the device has a pointer to already. */
FERRY_API void *ferry_opencl_adopt_buffer_at(ferry_site site, ferry_device *device, cl_mem buffer);
#define ferry_opencl_adopt_buffer(...) ferry_opencl_adopt_buffer_at(FERRY_HERE, __VA_ARGS__)

/* The device's context, valid until it is closed. NULL on failure. */
FERRY_API cl_context ferry_opencl_context_at(ferry_site site, const ferry_device *device);
#define ferry_opencl_context(device) ferry_opencl_context_at(FERRY_HERE, device)

/* The same for its id. */
FERRY_API cl_device_id ferry_opencl_device_at(ferry_site site, const ferry_device *device);
#define ferry_opencl_device(device) ferry_opencl_device_at(FERRY_HERE, device)

/* The buffer behind a FERRY_MEM_DEVICE pointer, and in `*offset` the bytes from its start to the pointer; NULL on
 * failure. The buffer may be longer than the allocation, and is reused after ferry_free. Ferry does not see what
 * you enqueue on it: order that yourself and finish it before the free, or use ferry_opencl_call. */
FERRY_API cl_mem ferry_opencl_buffer_at(ferry_site site, const void *pointer, size_t *offset);
#define ferry_opencl_buffer(...) ferry_opencl_buffer_at(FERRY_HERE, __VA_ARGS__)

/* An argument of ferry_opencl_call, as its function gets it. Valid until the function returns. */
typedef struct ferry_opencl_arg {
    cl_mem buffer;     /* NULL for a value, for ferry_null() and for no bytes */
    size_t offset;     /* in bytes; it may be above 0 for any memory but the start of a device allocation */
    size_t bytes;      /* of the range or the value; for a plain pointer, up to the end of its allocation */
    const void *value; /* the copy of a ferry_value, aligned as malloc's memory is; otherwise NULL */
} ferry_opencl_arg;

/* Enqueues work on `queue`, and need neither flush nor wait. Anything but CL_SUCCESS fails the stream, with the error
 * that the function left through ferry_set_error, if any. */
typedef cl_int ferry_opencl_function(cl_command_queue queue, const ferry_opencl_arg *args, void *user);

/* Queues raw OpenCL calls as one command, and returns at once. `function` runs on a thread of Ferry's as soon as the
 * earlier commands are in the driver, and not at all after a failure. Later commands, waits and frees follow what it
 * enqueues. `user` must stay alive until then; `name` is for messages and traces, and must last as a site's file does.
 *
 * The arguments name all the memory that the work uses, of any kind, as those of a launch do: pointers, ferry_in,
 * ferry_out, ferry_inout and ferry_null(). ferry_value passes anything else. The function must access that memory
 * through its buffers alone, and must not wait for Ferry's streams. */
FERRY_API ferry_status ferry_opencl_call_args_at(ferry_site site, ferry_stream *stream, const char *name,
                                                 ferry_opencl_function *function, void *user, const ferry_arg *args,
                                                 size_t count);
#define ferry_opencl_call_args(...) ferry_opencl_call_args_at(FERRY_HERE, __VA_ARGS__)

/* ferry_opencl_call(stream, function, user, arguments...) takes 0 to 64 arguments, each evaluated once, and names the
 * command after the function. ferry_opencl_call_at takes a call site first, and a name before the function. */
#define ferry_opencl_call(stream, function, ...) \
    ferry_opencl_call_at(FERRY_HERE, stream, #function, function, __VA_ARGS__)

#ifdef __cplusplus

template <typename... Arguments>
inline ferry_status ferry_opencl_call_at(ferry_site site, ferry_stream *stream, const char *name,
                                         ferry_opencl_function *function, void *user, Arguments... arguments)
{
    const ferry_arg args[] = {ferry_null(), ferry_arg_of(arguments)...};
    return ferry_opencl_call_args_at(site, stream, name, function, user, args + 1, sizeof...(arguments));
}

#else

#define ferry_opencl_call_at(site, stream, name, function, ...)                                         \
    ferry_opencl_call_args_at(site, stream, name, function, FERRY_FIRST_(__VA_ARGS__, 0),               \
                              &(const ferry_arg[]){ferry_null() FERRY_EACH_BUT_FIRST_(__VA_ARGS__)}[1], \
                              FERRY_COUNT_BUT_FIRST_(__VA_ARGS__))

#endif

#endif
