/* OpenCL objects that the application made. */
#ifndef FERRY_DRIVER_FOREIGN_H
#define FERRY_DRIVER_FOREIGN_H

#include "driver/buffer.h"

typedef struct {
    cl_context context;
    cl_device_id id; /* NULL for its only one */
} foreign_context;

/* Sets the context's hardware and handle, for context_open. */
ferry_status foreign_context_adopt(driver_context *context, const foreign_context *given, bool *has_other_devices);
/* Fails unless a stream of the context's device can run in it. */
ferry_status foreign_queue_inspect(const driver_context *own, cl_command_queue queue, bool *is_timed);
/* Fails unless a pointer can stand for it. Takes no reference. */
ferry_status foreign_buffer_inspect(const driver_context *own, cl_mem handle, driver_buffer *found);
/* Takes the references that buffer_destroy gives back. */
ferry_status foreign_buffer_retain(const driver_buffer *found);

#endif
