/* The core calls as plain functions, for function pointers and other languages. Their messages have no call site. */
#ifndef FERRY_FUNCTIONS_H
#define FERRY_FUNCTIONS_H

#include <ferry/launch.h>
#include <ferry/memory.h>

/* clang-format off */
FERRY_API ferry_device *(ferry_open)(const char *selector);
FERRY_API ferry_status (ferry_device_wait)(ferry_device *device);
FERRY_API ferry_status (ferry_close)(ferry_device *device);

FERRY_API ferry_stream *(ferry_default_stream)(ferry_device *device);
FERRY_API ferry_stream *(ferry_stream_create)(ferry_device *device);
FERRY_API ferry_status (ferry_wait)(ferry_stream *stream);
FERRY_API ferry_status (ferry_wait_for)(ferry_stream *stream, double seconds);
FERRY_API ferry_status (ferry_call)(ferry_stream *stream, ferry_status (*function)(void *user), void *user);
FERRY_API ferry_event *(ferry_record)(ferry_stream *stream);
FERRY_API ferry_status (ferry_after)(ferry_stream *stream, ferry_event *event);
FERRY_API ferry_status (ferry_event_wait)(ferry_event *event);
FERRY_API ferry_status (ferry_event_wait_for)(ferry_event *event, double seconds);

FERRY_API void *(ferry_alloc)(ferry_device *device, ferry_memory_kind kind, size_t bytes);
FERRY_API ferry_status (ferry_free)(void *pointer);
FERRY_API ferry_status (ferry_copy)(ferry_stream *stream, void *to, const void *from, size_t bytes);
FERRY_API ferry_status (ferry_copy_wait)(ferry_stream *stream, void *to, const void *from, size_t bytes);

FERRY_API ferry_program *(ferry_build_file)(ferry_device *device, const char *path, const char *options);
FERRY_API ferry_program *(ferry_build_text)(ferry_device *device, const char *source, const char *options);
FERRY_API ferry_kernel *(ferry_kernel_get)(ferry_program *program, const char *name);
FERRY_API ferry_status (ferry_launch_args)(ferry_stream *stream, ferry_kernel *kernel, ferry_grid grid,
                                           const ferry_arg *args, size_t count);
/* clang-format on */

#endif
