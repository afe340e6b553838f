/* The functions of <ferry/functions.h>. */
#include <ferry.h>

/* clang-format off */
ferry_device *(ferry_open)(const char *selector)
{
    return ferry_open_at(FERRY_NOWHERE, selector);
}

ferry_status (ferry_device_wait)(ferry_device *device)
{
    return ferry_device_wait_at(FERRY_NOWHERE, device);
}

ferry_status (ferry_close)(ferry_device *device)
{
    return ferry_close_at(FERRY_NOWHERE, device);
}

ferry_stream *(ferry_default_stream)(ferry_device *device)
{
    return ferry_default_stream_at(FERRY_NOWHERE, device);
}

ferry_stream *(ferry_stream_create)(ferry_device *device)
{
    return ferry_stream_create_at(FERRY_NOWHERE, device);
}

ferry_status (ferry_wait)(ferry_stream *stream)
{
    return ferry_wait_at(FERRY_NOWHERE, stream);
}

ferry_status (ferry_wait_for)(ferry_stream *stream, double seconds)
{
    return ferry_wait_for_at(FERRY_NOWHERE, stream, seconds);
}

ferry_status (ferry_call)(ferry_stream *stream, ferry_status (*function)(void *user), void *user)
{
    return ferry_call_at(FERRY_NOWHERE, stream, function, user);
}

ferry_event *(ferry_record)(ferry_stream *stream)
{
    return ferry_record_at(FERRY_NOWHERE, stream);
}

ferry_status (ferry_after)(ferry_stream *stream, ferry_event *event)
{
    return ferry_after_at(FERRY_NOWHERE, stream, event);
}

ferry_status (ferry_event_wait)(ferry_event *event)
{
    return ferry_event_wait_at(FERRY_NOWHERE, event);
}

ferry_status (ferry_event_wait_for)(ferry_event *event, double seconds)
{
    return ferry_event_wait_for_at(FERRY_NOWHERE, event, seconds);
}

void *(ferry_alloc)(ferry_device *device, ferry_memory_kind kind, size_t bytes)
{
    return ferry_alloc_at(FERRY_NOWHERE, device, kind, bytes);
}

ferry_status (ferry_free)(void *pointer)
{
    return ferry_free_at(FERRY_NOWHERE, pointer);
}

ferry_status (ferry_copy)(ferry_stream *stream, void *to, const void *from, size_t bytes)
{
    return ferry_copy_at(FERRY_NOWHERE, stream, to, from, bytes);
}

ferry_status (ferry_copy_wait)(ferry_stream *stream, void *to, const void *from, size_t bytes)
{
    return ferry_copy_wait_at(FERRY_NOWHERE, stream, to, from, bytes);
}

ferry_program *(ferry_build_file)(ferry_device *device, const char *path, const char *options)
{
    return ferry_build_file_at(FERRY_NOWHERE, device, path, options);
}

ferry_program *(ferry_build_text)(ferry_device *device, const char *source, const char *options)
{
    return ferry_build_text_at(FERRY_NOWHERE, device, source, options);
}

ferry_kernel *(ferry_kernel_get)(ferry_program *program, const char *name)
{
    return ferry_kernel_get_at(FERRY_NOWHERE, program, name);
}

ferry_status (ferry_launch_args)(ferry_stream *stream, ferry_kernel *kernel, ferry_grid grid,
                                 const ferry_arg *args, size_t count)
{
    return ferry_launch_args_at(FERRY_NOWHERE, stream, kernel, grid, args, count);
}
/* clang-format on */
