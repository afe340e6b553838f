/* The driver's queues and events. What returns a bool or a cl_int leaves this thread's error alone. */
#ifndef FERRY_DRIVER_QUEUE_H
#define FERRY_DRIVER_QUEUE_H

#include "driver/buffer.h"

/* In order. Only the events of one that `is_timed` tell their time. */
ferry_status queue_create(const driver_context *context, bool is_timed, cl_command_queue *made);
ferry_status queue_retain(cl_command_queue queue);
/* Accepts NULL. */
void queue_release(cl_command_queue queue);

ferry_status queue_flush(cl_command_queue queue);
/* Starts the queued work, by finishing it if the driver will not flush. */
void queue_start(cl_command_queue queue);
/* Returns the driver's code. */
cl_int queue_finish(cl_command_queue queue);

/* An event for all that is in the queue. */
cl_int queue_mark(cl_command_queue queue, cl_event *marker);
/* Makes what the queue is given next follow an event, whose own queue has been flushed. */
ferry_status queue_wait_for(cl_command_queue queue, cl_event event);
/* Makes what `later` is given next follow all that is in `earlier`. */
cl_int queue_chain(cl_command_queue earlier, cl_command_queue later);

/* A new reference; NULL for NULL, or if the driver refuses. */
cl_event event_retain(cl_event event);
/* Releases `*event`, if there is one, and clears it. */
void event_release(cl_event *event);
/* Does not wait. CL_QUEUED if the driver does not answer. */
cl_int event_status(cl_event event);
bool event_is_running_on(cl_event event, cl_command_queue queue);
/* Waits, without burning a processor, for an event whose queue has been flushed. Returns CL_COMPLETE, a positive status
 * at the deadline, or the driver's error. */
cl_int event_await(const driver_context *context, cl_event event, double deadline);

typedef enum {
    EVENT_QUEUED = CL_PROFILING_COMMAND_QUEUED,
    EVENT_STARTED = CL_PROFILING_COMMAND_START,
    EVENT_ENDED = CL_PROFILING_COMMAND_END
} event_moment;

/* By the device's clock. */
cl_int event_read_time(const driver_context *context, cl_event event, event_moment which, uint64_t *nanoseconds);

#endif
