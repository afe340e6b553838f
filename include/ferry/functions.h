/* Calling Ferry from other languages, or through function pointers.
 *
 * Nothing in <ferry.h>, <ferry/opencl.h>, <ferry/fft.h> or <ferry/mpi.h> needs a macro, an inline function or a
 * variadic call. The libraries export a plain function for each:
 *     a call such as ferry_copy           its `_at` form, with a ferry_site first; one of zeros is FERRY_NOWHERE
 *     options such as `.count = n`        a pointer to the zeroed struct, with `struct_size` set to its size
 *     ferry_launch, ferry_opencl_call     ferry_launch_args_at, ferry_opencl_call_args_at
 *     ferry_in, ferry_value, ferry_local  ferry_arg_memory
 *     a number as an argument             ferry_arg_signed, ferry_arg_unsigned, ferry_arg_real
 *     ferry_at_least, ferry_blocks        ferry_grid_of, ferry_grid_of_blocks
 *     ferry_array, ferry_to_sum           ferry_input_of, ferry_output_of
 *     ferry_set_error, ferry_fail         ferry_set_error_text_at, ferry_fail_text_at
 *     FERRY_ZERO, FERRY_MAX_INPUTS        ferry_constant
 * An inline function is exported under its own name. Enumerators keep their values in every release. The last error
 * belongs to a thread, so read it on the thread that made the call.
 *
 * The most common calls, below, are also exported without `_at`. Their messages have no call site. */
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
