/* The argument rules of <ferry/arguments.h>. */
#include "launch/arguments.h"

#include "base/text.h"
#include "launch/conversion.h"
#include "launch/record.h"
#include "launch/types.h"
#include "memory/memory.h"
#include "memory/samplers.h"

#include <stdio.h>
#include <string.h>

#define MAX_TABLE_BYTES MIB

ferry_status launch_blame(const launch_command *launch, size_t parameter)
{
    const ferry_kernel_info *kernel = &launch->kernel->info;
    return error_prefix("kernel '%s', argument %zu (%s): ", kernel->name, parameter + 1,
                        kernel->parameters[parameter]->declaration);
}

size_t parameter_alignment(const ferry_parameter *parameter)
{
    return larger(((const parameter_signature *)parameter)->alignment, 1);
}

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

ferry_status argument_locate_value(const ferry_arg *arg, command_range *range)
{
    *range = (command_range){0};
    if (!arg->as.pointer)
        return error_set(FERRY_ERR_INVALID, "the address of its value is NULL");
    if (memory_locate(arg->as.pointer, argument_bytes(arg), ACCESS_READ, range) != FERRY_OK)
        return ferry_last_status();
    if (!range->host)
        return error_set(FERRY_ERR_INVALID, "ferry_value reads the host's memory, and %p is the device's",
                         arg->as.pointer);
    return FERRY_OK;
}

static ferry_status take_bytes(const ferry_arg *arg, const ferry_parameter *parameter, char *value)
{
    if (types_check_value(arg, parameter) != FERRY_OK)
        return FERRY_ERR_INVALID;
    command_range range;
    const ferry_status status = argument_locate_value(arg, &range);
    if (status == FERRY_OK)
        memcpy(value, arg->as.pointer, argument_bytes(arg));
    return status;
}

/* NULL, with the error set, if there is no room. */
static void *reserve_value(launch_command *launch, size_t bytes, binding *bound)
{
    if (bytes > MAX_VALUE_BYTES - launch->value_bytes) {
        error_set(FERRY_ERR_LIMIT, "the arguments passed by value are over the limit of %d bytes. Pass a pointer.",
                  MAX_VALUE_BYTES);
        return NULL;
    }
    *bound = (binding){.kind = BINDING_VALUE, .index = (unsigned)launch->value_bytes, .bytes = bytes};
    launch->value_bytes += round_up(bytes, sizeof(uint64_t));
    return launch_values(launch) + bound->index;
}

static ferry_status bind_value(launch_command *launch, const ferry_arg *arg, const ferry_parameter *parameter,
                               binding *bound)
{
    const bool takes_number = parameter->lanes == 1 && parameter->type >= FERRY_I8 && parameter->type <= FERRY_F64;
    if (is_number(arg) && !takes_number)
        return types_refuse_number(parameter);
    if (arg->kind != FERRY_ARG_VALUE && !is_number(arg))
        return error_set(FERRY_ERR_INVALID, "it was given %s. Pass %s.", kind_name(arg),
                         takes_number ? "a number" : "ferry_value(variable)");

    char *value = reserve_value(launch, is_number(arg) ? parameter->bytes : argument_bytes(arg), bound);
    if (!value)
        return FERRY_ERR_LIMIT;
    return is_number(arg) ? number_convert(arg, parameter, value) : take_bytes(arg, parameter, value);
}

static ferry_status bind_local(launch_command *launch, const ferry_arg *arg, binding *bound)
{
    if (arg->kind != FERRY_ARG_LOCAL)
        return error_set(FERRY_ERR_INVALID, "it was given %s. Pass ferry_local(bytes).", kind_name(arg));
    *bound = (binding){.kind = BINDING_LOCAL, .bytes = larger(argument_bytes(arg), 1)}; /* drivers refuse none */
    launch->local_bytes = capped_sum(launch->local_bytes, bound->bytes);
    return FERRY_OK;
}

static ferry_status locate_table(const ferry_arg *arg, const ferry_parameter *parameter, command_range *range)
{
    if (!parameter->read_only)
        return error_set(FERRY_ERR_INVALID,
                         "the kernel may write there, and ferry_value brings nothing back. Pass ferry_inout, or make "
                         "the parameter const.");
    if (argument_bytes(arg) > MAX_TABLE_BYTES)
        return error_set(FERRY_ERR_LIMIT, "a table of %s is over ferry_value's limit of %s. Pass ferry_in.",
                         byte_count(argument_bytes(arg)).words, byte_count(MAX_TABLE_BYTES).words);
    const ferry_status status = argument_locate_value(arg, range);
    if (status == FERRY_OK && range->residency)
        return error_set(FERRY_ERR_INVALID,
                         "kernels take this memory as it is. Pass the pointer, without ferry_value.");
    *range = (command_range){.address = arg->as.pointer, .bytes = argument_bytes(arg), .access = ACCESS_READ};
    return status;
}

static ferry_status locate_declared(const ferry_arg *arg, const ferry_parameter *parameter, command_range *range)
{
    if (arg->kind == FERRY_ARG_OUT && parameter->read_only)
        return error_set(FERRY_ERR_INVALID,
                         "the kernel only reads it, so ferry_out would bring back garbage. Pass ferry_in.");
    access_mode access = arg->kind == FERRY_ARG_OUT ? ACCESS_WRITE : ACCESS_READ_WRITE;
    if (arg->kind == FERRY_ARG_IN || parameter->read_only)
        access = ACCESS_READ;
    return memory_locate(arg->as.pointer, argument_bytes(arg), access, range);
}

static ferry_status locate_pointer(const ferry_arg *arg, const ferry_parameter *parameter, command_range *range)
{
    const ferry_status status =
        memory_locate_rest(arg->as.pointer, parameter->read_only ? ACCESS_READ : ACCESS_READ_WRITE, range);
    if (status != FERRY_OK || kernel_can_reach(range) || range->stands_in_for_shared)
        return status;
    return error_set(FERRY_ERR_INVALID,
                     "%p is %s host memory, which the device cannot reach. Pass %s(%s, count), or copy it into device "
                     "memory from ferry_alloc.",
                     arg->as.pointer, range->pinned ? "pinned" : "ordinary",
                     parameter->read_only ? "ferry_in" : "ferry_inout", parameter->name);
}

ferry_status argument_refuse_foreign(const command_range *range)
{
    return error_set(FERRY_ERR_INVALID,
                     "%p belongs to another device, or another ferry_open of this one (%s). Bring it over with "
                     "ferry_copy.",
                     (const void *)range->address, range->device->info.name);
}

static ferry_status check_reachable(const ferry_device *device, const ferry_parameter *parameter,
                                    const command_range *range)
{
    if ((kernel_can_reach(range) || range->stands_in_for_shared) && range->device != device)
        return argument_refuse_foreign(range);
    if (range->kernels_cannot_write && (range->access & ACCESS_WRITE))
        return error_set(FERRY_ERR_INVALID,
                         "the adopted buffer is CL_MEM_READ_ONLY. Make the parameter const, or pass ferry_in.");
    if (range->kernels_cannot_read && (range->access & ACCESS_READ) && (parameter->read_only || !range->undeclared))
        return error_set(
            FERRY_ERR_INVALID,
            "the adopted buffer is CL_MEM_WRITE_ONLY, and the kernel reads it. Make it CL_MEM_READ_WRITE.");
    if (range->offset != 0 && range->offset % parameter_alignment(parameter) != 0)
        return error_set(
            FERRY_ERR_INVALID,
            "it is %zu bytes into its allocation, and the type must be aligned to %zu. Move the pointer, or "
            "take a narrower type and use vload.",
            range->offset, parameter_alignment(parameter));
    if (parameter->kind == FERRY_PARAMETER_CONSTANT && range->bytes > device->info.constant_memory_bytes)
        return error_set(FERRY_ERR_LIMIT,
                         "%zu bytes are over the limit of %zu for constant memory. Make it `global const`.",
                         range->bytes, device->info.constant_memory_bytes);
    return FERRY_OK;
}

static ferry_status refuse_null(const launch_command *launch, const ferry_parameter *parameter)
{
    char what[256];
    (void)snprintf(what, sizeof what,
                   "the argument '%s' of kernel '%s', which takes ferry_null() for an absent buffer,", parameter->name,
                   launch->kernel->info.name);
    return error_null(launch->header.site, what);
}

static ferry_status bind_memory(launch_command *launch, const ferry_arg *arg, const ferry_parameter *parameter,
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
        return is_empty ? FERRY_OK : refuse_null(launch, parameter);

    command_range *range = &launch->header.ranges[launch->header.range_count];
    ferry_status status = types_check_elements(arg, parameter);
    if (status != FERRY_OK)
        return status;
    if (arg->kind == FERRY_ARG_POINTER)
        status = locate_pointer(arg, parameter, range);
    else if (arg->kind == FERRY_ARG_VALUE)
        status = locate_table(arg, parameter, range);
    else
        status = locate_declared(arg, parameter, range);
    if (status != FERRY_OK || (is_empty && !range->buffer))
        return status;

    bound->kind = arg->kind == FERRY_ARG_VALUE ? BINDING_TABLE : BINDING_MEMORY;
    bound->index = (unsigned)launch->header.range_count++;
    launch->is_plain &= range->offset == 0 && kernel_can_reach(range) && parameter->kind == FERRY_PARAMETER_GLOBAL;
    return check_reachable(launch->kernel->device, parameter, range);
}

/* The driver's handle for an image or a sampler is passed as a value. */
static ferry_status bind_handle(launch_command *launch, const ferry_arg *arg, const ferry_parameter *parameter,
                                binding *bound)
{
    const bool takes_image = parameter->kind == FERRY_PARAMETER_IMAGE;
    if (arg->kind != (takes_image ? FERRY_ARG_IMAGE : FERRY_ARG_SAMPLER))
        return error_set(FERRY_ERR_INVALID, "it was given %s. Pass %s.", kind_name(arg),
                         takes_image ? "a `ferry_image *` from ferry_image_create" : "ferry_sampler(flags)");
    void *value = reserve_value(launch, sizeof(cl_mem), bound);
    if (!value)
        return FERRY_ERR_LIMIT;
    return takes_image ? launch_take_image(launch, arg->as.pointer, parameter, (cl_mem *)value)
                       : sampler_find(launch->kernel->device, arg->as.unsigned_integer, (cl_sampler *)value);
}

static ferry_status bind_one(launch_command *launch, const ferry_arg *arg, const ferry_parameter *parameter,
                             binding *bound)
{
    switch (parameter->kind) {
    case FERRY_PARAMETER_VALUE:
        return bind_value(launch, arg, parameter, bound);
    case FERRY_PARAMETER_LOCAL:
        return bind_local(launch, arg, bound);
    case FERRY_PARAMETER_GLOBAL:
    case FERRY_PARAMETER_CONSTANT:
        return bind_memory(launch, arg, parameter, bound);
    case FERRY_PARAMETER_IMAGE:
    case FERRY_PARAMETER_SAMPLER:
        return bind_handle(launch, arg, parameter, bound);
    case FERRY_PARAMETER_OPAQUE:
        break;
    }
    return error_set(FERRY_ERR_UNSUPPORTED, "Ferry has no argument of this type. It takes image1d_buffer_t, image2d_t, "
                                            "image3d_t and sampler_t, by those names and not through a typedef.");
}

ferry_status launch_bind(launch_command *launch, const ferry_arg *args)
{
    const ferry_kernel_info *kernel = &launch->kernel->info;
    binding *bindings = launch_bindings(launch);
    launch->is_plain = true;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        if (bind_one(launch, &args[i], kernel->parameters[i], &bindings[i]) != FERRY_OK)
            return launch_blame(launch, i);
    }
    launch->header.bytes = (size_t)(launch_values(launch) + launch->value_bytes - (char *)launch);
    return launch->has_images ? launch_check_images(launch) : FERRY_OK;
}
