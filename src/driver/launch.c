#include "driver/launch.h"

#include "base/error.h"
#include "driver/codes.h"
#include "driver/context.h"
#include "driver/overlap.h"
#include "driver/queue.h"

#include <stdlib.h>

static void forget(const driver_launch *launch, unsigned index)
{
    if (index < COUNT_OF(launch->held->words))
        launch->held->known &= ~((uint64_t)1 << index);
}

ferry_status launch_set_value(const driver_launch *launch, unsigned index, const void *value, size_t bytes)
{
    forget(launch, index);
    return driver_check(cl.SetKernelArg(launch->kernel, index, bytes, value), "take it");
}

ferry_status launch_set_address(const driver_launch *launch, unsigned index, uintptr_t address)
{
    forget(launch, index);
    return driver_check(address_set_argument(launch->context, launch->kernel, index, address), "take it");
}

ferry_status launch_set_part(driver_launch *launch, unsigned index, const driver_buffer *whole, size_t offset,
                             size_t bytes)
{
    const cl_buffer_region region = {whole->origin + offset, bytes};
    cl_mem root = whole->parent ? whole->parent : whole->handle; /* sub-buffers do not nest */
    cl_int code = CL_SUCCESS;
    cl_mem part = bytes > 0 ? cl.CreateSubBuffer(root, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code) : NULL;
    if (code != CL_SUCCESS)
        return driver_error(code, "take it");
    launch->parts[launch->part_count++] = part;
    return launch_set_value(launch, index, (const void *)&part, sizeof(cl_mem));
}

static cl_int enqueue_watched(const driver_launch *launch, const ferry_grid *grid, cl_event *done)
{
    watched_launch *watched = malloc(sizeof *watched);
    if (!watched)
        return CL_OUT_OF_HOST_MEMORY;
    *watched = (watched_launch){.queue = launch->queue};
    const cl_int code = launch_enqueue_plainly(launch, grid, &watched->event);
    if (code != CL_SUCCESS) {
        free(watched);
        return code;
    }
    if (done)
        *done = event_retain(watched->event);
    watch_add(&launch->context->launches, watched);
    return CL_SUCCESS;
}

ferry_status launch_enqueue(const driver_launch *launch, const ferry_grid *grid, cl_event *done)
{
    const hardware *device = launch->context->hardware;
    cl_int code = addresses_declare_reachable(launch->context, launch->kernel);
    if (code == CL_SUCCESS)
        code = device->quirks->forgets_failed_launches       ? enqueue_watched(launch, grid, done)
               : device->quirks->miscounts_overlapping_grids ? overlap_enqueue(launch, grid, done)
                                                             : launch_enqueue_plainly(launch, grid, done);
    if (device->quirks->understates_block_limit && (code == CL_OUT_OF_RESOURCES || code == CL_INVALID_WORK_GROUP_SIZE))
        return error_set(FERRY_ERR_LIMIT,
                         "a block of %zu x %zu x %zu needs more registers or local memory than the limit on %s (%s). "
                         "Use a smaller block.",
                         grid->block[0], grid->block[1], grid->block[2], device->info.name, driver_code_name(code));
    return driver_check(code, "launch it");
}

void launch_end(const driver_launch *launch)
{
    for (size_t i = 0; i < launch->part_count; i++)
        buffer_release(launch->parts[i]);
}
