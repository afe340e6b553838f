/* Copies, fills and mappings, as the driver's own commands. `done` may be NULL unless a comment says otherwise. */
#ifndef FERRY_DRIVER_COPY_H
#define FERRY_DRIVER_COPY_H

#include "driver/buffer.h"
#include "driver/layout.h"

/* At least one end is a buffer of the queue's context. If it fails, nothing of it is in flight. */
ferry_status enqueue_copy(cl_command_queue queue, view to, view from, extent shape, cl_event *done);
/* The same, and starts it. `done` is needed. */
ferry_status enqueue_copy_and_flush(cl_command_queue queue, view to, view from, extent shape, cl_event *done);
/* Between two cards that are neighbours. The context and the queue are the source's. */
ferry_status enqueue_copy_to_neighbour(const driver_context *context, cl_command_queue queue, view to, view from,
                                       size_t bytes, cl_event *done);

/* Whether the driver's own fill takes this. */
bool fill_is_direct(view to, size_t bytes, size_t value_bytes);
ferry_status enqueue_fill(const driver_context *context, cl_command_queue queue, view to, size_t bytes,
                          const char *value, size_t value_bytes, cl_event *done);
/* Any other fill: writes the seed, which must last until the queue has passed it, and doubles that with copies. */
ferry_status enqueue_fill_from_seed(cl_command_queue queue, view to, size_t bytes, const char *seed, size_t seed_bytes);

/* For the host to read, or else to overwrite in full. */
ferry_status enqueue_map(cl_command_queue queue, view mapped, size_t bytes, bool reads, char **host, cl_event *done);
ferry_status enqueue_unmap(cl_command_queue queue, view mapped, char *host, cl_event *done);

#endif
