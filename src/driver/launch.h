/* One launch on its way into the driver. Only one thread at a time may do this with a kernel. */
#ifndef FERRY_DRIVER_LAUNCH_H
#define FERRY_DRIVER_LAUNCH_H

#include "base/numbers.h"
#include "driver/buffer.h"

#include <ferry/launch.h>

/* The arguments that a kernel still has from its last launch, and that need not be set again. Zero is none. */
typedef struct {
    uint64_t known; /* a bit for each word */
    uint64_t words[64];
} held_arguments;

/* Set the first five, and zero the count. */
typedef struct {
    driver_context *context;
    cl_command_queue queue;
    cl_kernel kernel;
    uint64_t code_key; /* equal for kernels of one name and source, which may share their machine code */
    held_arguments *held;
    size_t part_count;
    cl_mem parts[FERRY_MAX_ARGUMENTS]; /* sub-buffers for this launch alone; the driver keeps them while it runs */
} driver_launch;

/* Also for the handle of a buffer, an image or a sampler. With no value, it is local memory. */
ferry_status launch_set_value(const driver_launch *launch, unsigned index, const void *value, size_t bytes);
/* The same, unless the kernel has it already. `identity` tells it from all else that this parameter can be given. */
static inline ferry_status launch_keep_value(const driver_launch *launch, unsigned index, const void *value,
                                             size_t bytes, uint64_t identity)
{
    held_arguments *held = launch->held;
    if (index >= COUNT_OF(held->words))
        return launch_set_value(launch, index, value, bytes);
    if (held->known >> index & 1 && held->words[index] == identity)
        return FERRY_OK;
    const ferry_status status = launch_set_value(launch, index, value, bytes);
    held->known |= (uint64_t)(status == FERRY_OK) << index;
    held->words[index] = identity;
    return status;
}

/* See addresses.h. */
ferry_status launch_set_address(const driver_launch *launch, unsigned index, uintptr_t address);
/* A part of a buffer, whose offset is a multiple of PART_ALIGNMENT. */
ferry_status launch_set_part(driver_launch *launch, unsigned index, const driver_buffer *whole, size_t offset,
                             size_t bytes);
/* The strictest that any device asks, so that the answer is the same on all. */
#define PART_ALIGNMENT 4096

static inline bool launch_has_offset(const ferry_grid *grid)
{
    return (grid->offset[0] | grid->offset[1] | grid->offset[2]) != 0;
}

/* For this folder: the driver's call, with none of its quirks mended. */
static inline cl_int launch_enqueue_plainly(const driver_launch *launch, const ferry_grid *grid, cl_event *done)
{
    return cl.EnqueueNDRangeKernel(launch->queue, launch->kernel, grid->dimensions,
                                   launch_has_offset(grid) ? grid->offset : NULL, grid->threads, grid->block, 0, NULL,
                                   done);
}

/* The grid has its block. `done` may be NULL. */
ferry_status launch_enqueue(const driver_launch *launch, const ferry_grid *grid, cl_event *done);
/* Whether or not it was enqueued. */
void launch_end(const driver_launch *launch);

#endif
