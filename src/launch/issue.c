/* Handing a launch to the driver. */
#include "base/numbers.h"
#include "driver/codes.h"
#include "launch/record.h"
#include "program/program.h"

/* The strictest that any device asks, so that the answer is the same on all. */
#define SUB_BUFFER_ALIGNMENT 4096

static const command_range *range_of(const launch_command *launch, size_t parameter)
{
    const binding *bound = &launch_bindings(launch)[parameter];
    const bool has_range = bound->kind == BINDING_MEMORY || bound->kind == BINDING_TABLE;
    return has_range ? &launch->header.ranges[bound->index] : NULL;
}

static bool suits_a_sub_buffer(const launch_command *launch, const command_range *range)
{
    for (size_t i = 0; i < launch->header.range_count; i++) {
        const command_range *other = &launch->header.ranges[i];
        if (other != range && other->resource == range->resource)
            return false;
    }
    return range->offset % SUB_BUFFER_ALIGNMENT == 0;
}

static ferry_status check_sub_buffers(const launch_command *launch)
{
    for (size_t i = 0; i < launch->kernel->info.parameter_count; i++) {
        const command_range *range = range_of(launch, i);
        if (!range || range->offset == 0 || suits_a_sub_buffer(launch, range))
            continue;
        error_set(FERRY_ERR_UNSUPPORTED,
                  "it points %zu bytes into an allocation, and this kernel's source cannot be rewritten to take that "
                  "(FERRY_LOG=info says why). Pass the base and an index, or a pointer that is a multiple of "
                  "%d bytes in and the only one into its allocation.",
                  range->offset, SUB_BUFFER_ALIGNMENT);
        return launch_blame(launch, i);
    }
    return FERRY_OK;
}

ferry_status launch_choose_variant(const launch_command *launch, kernel_variant **variant)
{
    bool has_offsets = false;
    for (size_t i = 0; i < launch->header.range_count; i++)
        has_offsets |= launch->header.ranges[i].offset != 0;
    *variant = &launch->kernel->plain;
    if (!has_offsets)
        return FERRY_OK;

    kernel_variant *with_offsets = NULL;
    const ferry_status status = kernel_with_offsets(launch->kernel, &with_offsets);
    if (status != FERRY_OK)
        return status;
    if (!with_offsets)
        return check_sub_buffers(launch);
    *variant = with_offsets;
    return FERRY_OK;
}

/* One launch on its way into a variant. */
typedef struct {
    const launch_command *launch;
    const kernel_variant *variant;
    cl_command_queue queue;
    cl_uint next_offset;
    size_t borrowed_count;
    cl_mem borrowed[FERRY_MAX_ARGUMENTS]; /* buffers made for this launch alone; the driver keeps them while it runs */
} handover;

static cl_mem make_sub_buffer(const command_range *range, cl_int *code)
{
    const cl_buffer_region region = {range->origin + range->offset, range->bytes};
    cl_mem whole = range->parent ? range->parent : range->buffer; /* sub-buffers do not nest */
    return cl.CreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, code);
}

static cl_mem wrap_host_memory(const ferry_device *device, char *host, size_t bytes, cl_int *code)
{
    return cl.CreateBuffer(device->context, CL_MEM_USE_HOST_PTR | CL_MEM_READ_WRITE, bytes, host, code);
}

/* In place of a sub-buffer, where buffers lie in host memory. The map serves only to learn the address. */
static cl_mem make_alias(const ferry_device *device, cl_command_queue queue, const command_range *range, cl_int *code)
{
    char *host = cl.EnqueueMapBuffer(queue, range->buffer, CL_FALSE, CL_MAP_READ, range->offset, range->bytes, 0, NULL,
                                     NULL, code);
    if (*code == CL_SUCCESS)
        *code = cl.EnqueueUnmapMemObject(queue, range->buffer, host, 0, NULL, NULL);
    return *code == CL_SUCCESS ? wrap_host_memory(device, host, range->bytes, code) : NULL;
}

static cl_mem borrow_buffer(handover *state, const command_range *range, cl_int *code)
{
    const ferry_device *device = state->launch->kernel->device;
    cl_mem made;
    if (!range->buffer)
        made = wrap_host_memory(device, range->host, range->bytes, code);
    else if (device->quirks->crashes_on_dying_sub_buffers)
        made = make_alias(device, state->queue, range, code);
    else
        made = make_sub_buffer(range, code);
    if (*code == CL_SUCCESS)
        state->borrowed[state->borrowed_count++] = made;
    return made;
}

static cl_int set_buffer(handover *state, cl_uint parameter)
{
    const command_range *range = range_of(state->launch, parameter);
    const kernel_variant *variant = state->variant;
    cl_mem buffer = range ? range->buffer : NULL;
    const cl_ulong offset = range ? range->offset : 0;
    cl_int code = CL_SUCCESS;
    if (range && (!buffer || (offset != 0 && !variant->takes_offsets)))
        buffer = range->bytes > 0 ? borrow_buffer(state, range, &code) : NULL;

    if (code == CL_SUCCESS)
        code = cl.SetKernelArg(variant->handle, parameter, sizeof(cl_mem), &buffer);
    if (code == CL_SUCCESS && variant->takes_offsets)
        code = cl.SetKernelArg(variant->handle, state->next_offset++, sizeof offset, &offset);
    return code;
}

static ferry_status set_arguments(handover *state)
{
    const launch_command *launch = state->launch;
    for (cl_uint i = 0; i < launch->kernel->info.parameter_count; i++) {
        const binding *bound = &launch_bindings(launch)[i];
        cl_int code;
        if (bound->kind == BINDING_VALUE)
            code = cl.SetKernelArg(state->variant->handle, i, bound->bytes, launch_values(launch) + bound->index);
        else if (bound->kind == BINDING_LOCAL)
            code = cl.SetKernelArg(state->variant->handle, i, bound->bytes, NULL);
        else
            code = set_buffer(state, i);
        if (driver_check(code, "take it") != FERRY_OK)
            return launch_blame(launch, i);
    }
    return FERRY_OK;
}

static ferry_status explain_refusal(const launch_command *launch, cl_int code)
{
    const size_t *block = launch->grid.block;
    const ferry_kernel *kernel = launch->kernel;
    const bool block_is_suspect = kernel->device->quirks->understates_block_limit &&
                                  (code == CL_OUT_OF_RESOURCES || code == CL_INVALID_WORK_GROUP_SIZE);
    if (block_is_suspect)
        error_set(FERRY_ERR_LIMIT,
                  "a block of %zu x %zu x %zu needs more registers or local memory than the limit on %s (%s). Use a "
                  "smaller block.",
                  block[0], block[1], block[2], kernel->device->info.name, driver_code_name(code));
    else
        driver_error(code, "launch it");
    return error_prefix("kernel '%s': ", kernel->info.name);
}

static ferry_status enqueue(const launch_command *launch, const kernel_variant *variant, command_turn *turn)
{
    const ferry_grid *grid = &launch->grid;
    const bool has_offset = (grid->offset[0] | grid->offset[1] | grid->offset[2]) != 0;
    const cl_int code =
        cl.EnqueueNDRangeKernel(turn->queue, variant->handle, grid->dimensions, has_offset ? grid->offset : NULL,
                                grid->threads, grid->block, 0, NULL, turn_event(turn));
    return code == CL_SUCCESS ? FERRY_OK : explain_refusal(launch, code);
}

static ferry_status run_launch(command *self, command_turn *turn)
{
    const launch_command *launch = (const launch_command *)self;
    kernel_variant *variant = NULL;
    ferry_status status = launch_choose_variant(launch, &variant);
    if (status != FERRY_OK)
        return status;

    handover state; /* not zeroed: `borrowed` is large, and this is the hot path */
    state.launch = launch;
    state.variant = variant;
    state.queue = turn->queue;
    state.next_offset = (cl_uint)launch->kernel->info.parameter_count;
    state.borrowed_count = 0;

    os_lock(&variant->lock);
    status = set_arguments(&state);
    if (status == FERRY_OK)
        status = enqueue(launch, variant, turn);
    os_unlock(&variant->lock);
    for (size_t i = 0; i < state.borrowed_count; i++)
        cl.ReleaseMemObject(state.borrowed[i]);
    return status;
}

static void retain_program(command *self)
{
    program_retain(((launch_command *)self)->kernel->program);
}

static void release_program(command *self)
{
    program_release(((launch_command *)self)->kernel->program);
}

static void describe_launch(const command *self, command_details *details)
{
    const launch_command *launch = (const launch_command *)self;
    details->label = launch->kernel->info.name;
    details->kernel = &launch->kernel->info;
    details->grid = &launch->grid;
}

const command_type launch_type = {
    .run = run_launch,
    .retain = retain_program,
    .release = release_program,
    .wants = WANTS_DEVICE,
    .kind = COMMAND_LAUNCH,
    .describe = describe_launch,
};
