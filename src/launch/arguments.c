/* The argument rules of <ferry/arguments.h>. */
#include "launch/arguments.h"

#include "base/text.h"
#include "driver/samplers.h"
#include "launch/conversion.h"
#include "launch/record.h"
#include "memory/memory.h"

#include <string.h>

#define MAX_TABLE_BYTES MIB

static bool is_number(const ferry_arg *arg)
{
    return arg->kind == FERRY_ARG_SIGNED || arg->kind == FERRY_ARG_UNSIGNED || arg->kind == FERRY_ARG_REAL;
}

static const char *kind_name(const ferry_arg *arg)
{
    static const char *const names[] = {
        [FERRY_ARG_POINTER] = "a pointer", [FERRY_ARG_IN] = "ferry_in",       [FERRY_ARG_OUT] = "ferry_out",
        [FERRY_ARG_INOUT] = "ferry_inout", [FERRY_ARG_VALUE] = "ferry_value", [FERRY_ARG_LOCAL] = "ferry_local",
        [FERRY_ARG_NULL] = "ferry_null",   [FERRY_ARG_IMAGE] = "an image",    [FERRY_ARG_SAMPLER] = "a sampler",
    };
    if (is_number(arg))
        return "a number";
    return arg->kind > 0 && (size_t)arg->kind < COUNT_OF(names) ? names[arg->kind] : "an unset ferry_arg";
}

static ferry_status locate_value(const ferry_arg *arg, command_range *range)
{
    *range = (command_range){0};
    if (!arg->as.pointer)
        return error_set(FERRY_ERR_INVALID, "the address of its value is NULL");
    if (memory_locate(arg->as.pointer, argument_bytes(arg), ACCESS_READ, range) != FERRY_OK)
        return ferry_last_status();
    if (!range_is_on_host(range))
        return error_set(FERRY_ERR_INVALID, "ferry_value reads the host's memory, and %p is the device's",
                         arg->as.pointer);
    return FERRY_OK;
}

ferry_status argument_copy_value(const ferry_arg *arg, char *value)
{
    command_range range;
    const ferry_status status = locate_value(arg, &range);
    if (status == FERRY_OK)
        memcpy(value, arg->as.pointer, argument_bytes(arg));
    return status;
}

/* NULL, with the error set, if there is no room. */
static inline void *reserve_value(launch_draft *launch, size_t bytes, binding *bound)
{
    if (larger(bytes, 1) > MAX_VALUE_BYTES - launch->value_bytes) {
        error_set(FERRY_ERR_LIMIT, "the arguments passed by value are over the limit of %d bytes. Pass a pointer.",
                  MAX_VALUE_BYTES);
        return NULL;
    }
    *bound = (binding){.kind = BINDING_VALUE, .value = (uint16_t)launch->value_bytes, .bytes = bytes};
    launch->value_bytes += round_up(larger(bytes, 1), sizeof(uint64_t));
    return memset((char *)launch_value(&launch->body, bound), 0, sizeof(uint64_t));
}

static ferry_status bind_value(launch_draft *launch, const ferry_arg *arg, const ferry_parameter *parameter,
                               binding *bound)
{
    const bool takes_number = parameter_takes_number(parameter);
    if (is_number(arg) && !takes_number)
        return types_refuse_number(parameter);
    if (arg->kind != FERRY_ARG_VALUE && !is_number(arg))
        return error_set(FERRY_ERR_INVALID, "it was given %s. Pass %s.", kind_name(arg),
                         takes_number ? "a number" : "ferry_value(variable)");

    char *value = reserve_value(launch, is_number(arg) ? parameter->bytes : argument_bytes(arg), bound);
    if (!value)
        return FERRY_ERR_LIMIT;
    if (is_number(arg))
        return number_convert(arg, parameter, value);
    return types_check_value(arg, parameter) == FERRY_OK ? argument_copy_value(arg, value) : FERRY_ERR_INVALID;
}

static ferry_status bind_local(launch_draft *launch, const ferry_arg *arg, binding *bound)
{
    if (arg->kind != FERRY_ARG_LOCAL)
        return error_set(FERRY_ERR_INVALID, "it was given %s. Pass ferry_local(bytes).", kind_name(arg));
    *bound = (binding){.kind = BINDING_LOCAL, .bytes = larger(argument_bytes(arg), 1)}; /* drivers refuse none */
    launch->body.local_bytes = capped_sum(launch->body.local_bytes, bound->bytes);
    return FERRY_OK;
}

bool argument_needs_no_range(const command_range *range)
{
    return range_has_buffer(range) || (range->storage && range->storage->is_copied_per_launch);
}

static ferry_status locate_table(const ferry_arg *arg, const ferry_parameter *parameter, command_range *range)
{
    if (!parameter->read_only)
        return error_set(FERRY_ERR_INVALID,
                         "the kernel may write there, and ferry_value brings nothing back. Pass ferry_inout, or make "
                         "the parameter const.");
    if (argument_bytes(arg) > MAX_TABLE_BYTES)
        return error_set(FERRY_ERR_LIMIT, "a table of %s is over ferry_value's limit of %s. Pass ferry_in.",
                         byte_count(argument_bytes(arg)).text, byte_count(MAX_TABLE_BYTES).text);
    const ferry_status status = locate_value(arg, range);
    if (status == FERRY_OK && range_moves(range))
        return error_set(FERRY_ERR_INVALID,
                         "kernels take this memory as it is. Pass the pointer, without ferry_value.");
    *range = (command_range){
        .address = arg->as.pointer, .bytes = argument_bytes(arg), .access = ACCESS_READ, .is_snapshot = true};
    return status;
}

ferry_status argument_locate_range(const ferry_arg *arg, bool is_only_read, command_range *range)
{
    const access_mode written = arg->kind == FERRY_ARG_OUT ? ACCESS_WRITE : ACCESS_READ_WRITE;
    return memory_locate(arg->as.pointer, argument_bytes(arg),
                         arg->kind == FERRY_ARG_IN || is_only_read ? ACCESS_READ : written, range);
}

static ferry_status locate_declared(const ferry_arg *arg, const ferry_parameter *parameter, command_range *range)
{
    if (arg->kind == FERRY_ARG_OUT && parameter->read_only)
        return error_set(FERRY_ERR_INVALID,
                         "the kernel only reads it, so ferry_out would bring back garbage. Pass ferry_in.");
    return argument_locate_range(arg, parameter->read_only, range);
}

static ferry_status locate_pointer(const ferry_arg *arg, const ferry_parameter *parameter, command_range *range)
{
    const ferry_status status =
        memory_locate_rest(arg->as.pointer, parameter->read_only ? ACCESS_READ : ACCESS_READ_WRITE, range);
    if (status != FERRY_OK || argument_needs_no_range(range))
        return status;
    return error_set(FERRY_ERR_INVALID,
                     "%p is %s host memory, which the device cannot reach. Pass %s(%s, count), or copy it into device "
                     "memory from ferry_alloc.",
                     arg->as.pointer, range_is_pinned(range) ? "pinned" : "ordinary",
                     parameter->read_only ? "ferry_in" : "ferry_inout", parameter->name);
}

ferry_status argument_check_device(const ferry_device *device, const command_range *range)
{
    if (!argument_needs_no_range(range) || range->storage->device == device)
        return FERRY_OK;
    return error_set(FERRY_ERR_INVALID,
                     "%p belongs to another device, or another ferry_open of this one (%s). Bring it over with "
                     "ferry_copy.",
                     (const void *)range->address, range->storage->device->info.name);
}

static ferry_status check_reachable(const ferry_kernel *kernel, size_t index, const command_range *range)
{
    const ferry_device *device = kernel->device;
    const ferry_parameter *parameter = kernel->info.parameters[index];
    if (argument_check_device(device, range) != FERRY_OK)
        return FERRY_ERR_INVALID;
    const driver_buffer *buffer = range_has_buffer(range) ? &range->storage->buffer : NULL;
    if (buffer && buffer->kernels_cannot_write && range_writes(range))
        return error_set(FERRY_ERR_INVALID,
                         "the adopted buffer is CL_MEM_READ_ONLY. Make the parameter const, or pass ferry_in.");
    if (buffer && buffer->kernels_cannot_read && (range->access & ACCESS_READ) &&
        (parameter->read_only || range->reach != RANGE_UNDECLARED))
        return error_set(
            FERRY_ERR_INVALID,
            "the adopted buffer is CL_MEM_WRITE_ONLY, and the kernel reads it. Make it CL_MEM_READ_WRITE.");
    if (buffer && range->offset != 0 && range->offset % kernel_parameter_alignment(kernel, index) != 0)
        return error_set(
            FERRY_ERR_INVALID,
            "it is %zu bytes into its allocation, and the type must be aligned to %zu. Move the pointer, or "
            "take a narrower type and use vload.",
            range->offset, kernel_parameter_alignment(kernel, index));
    if (parameter->kind != FERRY_PARAMETER_CONSTANT)
        return FERRY_OK;
    /* A card's driver counts a bare pointer's whole buffer. */
    const size_t bytes = range->bytes + (device->info.uses_host_memory_in_place ? 0 : range_lead(range));
    if (bytes <= device->info.constant_memory_bytes)
        return FERRY_OK;
    return error_set(FERRY_ERR_LIMIT,
                     "%zu bytes are over the limit of %zu for constant memory. Make it `global const`, or pass only a "
                     "part with ferry_in.",
                     bytes, device->info.constant_memory_bytes);
}

static ferry_status bind_memory(launch_draft *launch, const ferry_arg *arg, const ferry_parameter *parameter,
                                binding *bound)
{
    *bound = (binding){.kind = BINDING_NULL};
    if (arg->kind == FERRY_ARG_NULL)
        return FERRY_OK;
    if (arg->kind < FERRY_ARG_POINTER || arg->kind > FERRY_ARG_VALUE)
        return error_set(FERRY_ERR_INVALID,
                         "it was given %s. Pass a pointer from ferry_alloc, ferry_in, ferry_out, ferry_inout or "
                         "ferry_null().",
                         kind_name(arg));
    const bool is_empty = arg->kind != FERRY_ARG_POINTER && argument_bytes(arg) == 0;
    if (!arg->as.pointer)
        return is_empty ? FERRY_OK
                        : error_null(launch->record.site,
                                     "the argument '%s' of kernel '%s', which takes ferry_null() for an absent buffer,",
                                     parameter->name, launch->body.kernel->info.name);

    command_range *range = &launch->ranges[launch->record.range_count];
    ferry_status status = types_check_elements(arg, parameter);
    if (status != FERRY_OK)
        return status;
    if (arg->kind == FERRY_ARG_POINTER)
        status = locate_pointer(arg, parameter, range);
    else if (arg->kind == FERRY_ARG_VALUE)
        status = locate_table(arg, parameter, range);
    else
        status = locate_declared(arg, parameter, range);
    if (status != FERRY_OK || (is_empty && (!range_has_buffer(range) || range_moves(range))))
        return status;

    *bound = (binding){.kind = BINDING_MEMORY, .range = (uint16_t)launch->record.range_count++};
    launch->is_plain &= range_has_buffer(range) && parameter->kind == FERRY_PARAMETER_GLOBAL;
    launch->has_offsets |= range->offset != 0;
    return check_reachable(launch->body.kernel, (size_t)(bound - launch->body.bindings), range);
}

/* The driver's handle for an image or a sampler is passed as a value. */
static ferry_status bind_handle(launch_draft *launch, const ferry_arg *arg, const ferry_parameter *parameter,
                                binding *bound)
{
    const bool takes_image = parameter->kind == FERRY_PARAMETER_IMAGE;
    if (arg->kind != (takes_image ? FERRY_ARG_IMAGE : FERRY_ARG_SAMPLER))
        return error_set(FERRY_ERR_INVALID, "it was given %s. Pass %s.", kind_name(arg),
                         takes_image ? "a `ferry_image *` from ferry_image_create" : "ferry_sampler(flags)");
    void *value = reserve_value(launch, takes_image ? sizeof(image_handles) : sizeof(cl_sampler), bound);
    if (!value)
        return FERRY_ERR_LIMIT;
    if (!takes_image)
        return sampler_find(&launch->body.kernel->device->driver, arg->as.unsigned_integer, (cl_sampler *)value);
    launch->has_images = true;
    bound->kind = BINDING_IMAGE;
    bound->bytes = sizeof(cl_mem);
    bound->range = (uint16_t)launch->record.range_count++;
    return launch_take_image(launch, arg->as.pointer, parameter, &launch->ranges[bound->range], value);
}

static ferry_status bind_one(launch_draft *launch, const ferry_arg *arg, const ferry_parameter *parameter,
                             binding *bound)
{
    switch (parameter->kind) {
    case FERRY_PARAMETER_VALUE:
        return bind_value(launch, arg, parameter, bound);
    case FERRY_PARAMETER_LOCAL:
        return bind_local(launch, arg, bound);
    case FERRY_PARAMETER_GLOBAL:
    case FERRY_PARAMETER_CONSTANT:
        launch->rare_count += parameter->kind == FERRY_PARAMETER_CONSTANT;
        return bind_memory(launch, arg, parameter, bound);
    case FERRY_PARAMETER_IMAGE:
    case FERRY_PARAMETER_SAMPLER:
        launch->rare_count++;
        return bind_handle(launch, arg, parameter, bound);
    case FERRY_PARAMETER_OPAQUE:
        break;
    }
    return error_set(FERRY_ERR_UNSUPPORTED, "Ferry has no argument of this type. It takes image1d_buffer_t, image2d_t, "
                                            "image3d_t and sampler_t, by those names and not through a typedef.");
}

ferry_status launch_take_arguments(launch_draft *launch, const ferry_arg *args)
{
    const ferry_kernel_info *kernel = &launch->body.kernel->info;
    binding *bindings = launch->body.bindings;
    launch->value_bytes = launch->rare_count = 0;
    launch->has_images = launch->has_offsets = false;
    launch->is_plain = true;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        if (bind_one(launch, &args[i], kernel->parameters[i], &bindings[i]) != FERRY_OK)
            return launch_prefix_argument(launch->body.kernel, i);
    }
    launch->record.body_bytes =
        offsetof(launch_body, bindings) + kernel->parameter_count * sizeof(binding) + launch->value_bytes;
    return launch->has_images ? launch_check_images(launch) : FERRY_OK;
}
