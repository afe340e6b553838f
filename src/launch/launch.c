/* The public launch: checks, then a command. */
#include "base/numbers.h"
#include "base/text.h"
#include "launch/binder.h"
#include "launch/grid.h"
#include "launch/record.h"
#include "stream/listener.h"
#include "stream/streams.h"

static ferry_status refuse_count(const ferry_kernel_info *kernel, size_t count)
{
    text signature = {0};
    for (size_t i = 0; i < kernel->parameter_count; i++)
        text_format(&signature, "%s%s", i > 0 ? ", " : "", kernel->parameters[i]->declaration);
    const ferry_status status =
        error_set(FERRY_ERR_INVALID, "kernel '%s' takes %zu argument%s (%s), and was given %zu", kernel->name,
                  kernel->parameter_count, kernel->parameter_count == 1 ? "" : "s", text_view(&signature), count);
    text_free(&signature);
    return status;
}

static ferry_status check_call(ferry_site site, const ferry_stream *stream, const ferry_kernel *kernel,
                               const ferry_arg *args, size_t count)
{
    if (!kernel || !kernel->device)
        return kernel_check(site, kernel);
    if (kernel->device != stream_device(stream))
        return error_set(FERRY_ERR_INVALID,
                         "kernel '%s' was built for another device, or another ferry_open, than the stream's. Build it "
                         "for each.",
                         kernel->info.name);
    if (kernel->info.parameter_count > FERRY_MAX_ARGUMENTS)
        return error_set(FERRY_ERR_LIMIT,
                         "kernel '%s' has %zu parameters, over the limit of %d. Gather some in a struct.",
                         kernel->info.name, kernel->info.parameter_count, FERRY_MAX_ARGUMENTS);
    if (count != kernel->info.parameter_count)
        return refuse_count(&kernel->info, count);
    return args || count == 0 ? FERRY_OK : error_null(site, "the array of arguments");
}

static ferry_status check_shape(launch_draft *draft)
{
    launch_body *launch = &draft->body;
    const ferry_kernel *kernel = launch->kernel;
    const size_t local_bytes = capped_sum(launch->local_bytes, kernel->info.local_memory_bytes);
    ferry_status status = limits_check(draft, local_bytes);
    if (status == FERRY_OK)
        status = grid_resolve(&launch->grid, kernel, local_bytes > 0, &launch->kernel->blocks);
    if (status == FERRY_OK)
        status = collectives_check(kernel, &launch->grid);
    if (status == FERRY_OK && kernel->signature->traits.keeps_state)
        status = kernel_check_state(kernel, &launch->grid);
    return status == FERRY_OK ? FERRY_OK : error_prefix("kernel '%s': ", kernel->info.name);
}

static ferry_status bind_and_submit(const launch_draft *launch, ferry_stream *stream)
{
    const ferry_kernel *kernel = launch->body.kernel;
    range_needs needs[FERRY_MAX_ARGUMENTS];
    for (size_t i = 0; i < kernel->info.parameter_count; i++) {
        const binding *bound = &launch->body.bindings[i];
        const ferry_parameter *parameter = kernel->info.parameters[i];
        if (bound->kind == BINDING_MEMORY || bound->kind == BINDING_IMAGE)
            needs[bound->range] = (range_needs){
                .argument = i,
                .alignment = kernel_parameter_alignment(kernel, i),
                .in_place_alignment = launch->body.needs_buffers ? 0 : kernel->pointer_alignment,
                .may_write = !parameter->read_only || kernel->signature->traits.may_drop_const,
                .is_constant = parameter->kind == FERRY_PARAMETER_CONSTANT,
            };
    }
    binder plan;
    if (binder_plan(&plan, stream, &launch->record, needs) != FERRY_OK)
        return binder_finish(&plan, launch_prefix_argument(kernel, plan.failed_argument));
    /* Now, so that the call reports a failure, and the stream is not locked while a variant compiles. */
    kernel_variant *variant = NULL;
    return binder_finish(&plan, launch_choose_variant(&plan.bound, NULL, &variant));
}

ferry_status ferry_launch_args_at(ferry_site site, ferry_stream *stream, ferry_kernel *kernel, ferry_grid grid,
                                  const ferry_arg *args, size_t count)
{
    ferry_status status = stream_check(site, stream);
    if (status != FERRY_OK)
        return status;
    if (check_call(site, stream, kernel, args, count) != FERRY_OK)
        return stream_refuse(site, stream);

    launch_draft launch;
    launch.record = (command){.type = &launch_type, .site = site, .ranges = launch.ranges, .body = &launch.body};
    launch.body.kernel = kernel;
    launch.body.grid = grid;
    launch.body.local_bytes = 0;
    launch.body.needs_buffers = false;
    if (launch_take_arguments(&launch, args) != FERRY_OK || check_shape(&launch) != FERRY_OK)
        return stream_refuse(site, stream);
    if (grid_is_empty(&grid))
        return stream_status(site, stream);
    for (listener *each = launch.body.local_bytes > 0 ? kernel->device->listeners : NULL; each; each = each->next) {
        if (each->type->substitute && (status = each->type->substitute(stream, &launch.record, args)) != FERRY_PENDING)
            return status;
    }
    if (launch.body.grid.block[0] == 1 && kernel->device->quirks->repeats_first_thread_of_columns)
        launch.body.kernel = columns_turn(kernel, &launch.body.grid);
    if (!launch.is_plain)
        return bind_and_submit(&launch, stream);
    kernel_variant *variant = NULL;
    if (launch.has_offsets && launch_choose_variant(&launch.record, NULL, &variant) != FERRY_OK)
        return stream_refuse(site, stream);
    return stream_enqueue(stream, &launch.record);
}
