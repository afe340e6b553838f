/* Raw OpenCL calls as a command.
 *
 * The function always runs on the stream's worker. On the caller's thread it would hold the stream's lock while a
 * library compiles, and a `user` on the stack would work until the day that the stream has a backlog. */
#include "driver/codes.h"
#include "launch/arguments.h"
#include "launch/binder.h"
#include "memory/memory.h"
#include "stream/adoption.h"
#include "stream/streams.h"

#include <ferry/opencl.h>

#include <stdalign.h>

/* The command has a range for each argument, empty if that is no memory. Only the values that are there get copied. */
typedef struct {
    const char *name;
    ferry_opencl_function *function;
    void *user;
    uint16_t value_bytes[FERRY_MAX_ARGUMENTS];
    alignas(max_align_t) char values[MAX_VALUE_BYTES + FERRY_MAX_ARGUMENTS * alignof(max_align_t)];
} raw_body;

typedef struct {
    command record;
    size_t value_total;
    raw_body body;
    command_range ranges[FERRY_MAX_ARGUMENTS];
    range_needs needs[FERRY_MAX_ARGUMENTS];
} raw_draft;

static void unpack(const command *self, const placement *places, ferry_opencl_arg *args)
{
    const raw_body *call = self->body;
    const char *value = call->values;
    for (size_t i = 0; i < self->range_count; i++) {
        args[i] = (ferry_opencl_arg){.bytes = call->value_bytes[i], .value = call->value_bytes[i] > 0 ? value : NULL};
        value += round_up(call->value_bytes[i], alignof(max_align_t));
        if (places[i].buffer)
            args[i] = (ferry_opencl_arg){places[i].buffer->handle, places[i].offset, self->ranges[i].bytes, NULL};
    }
}

static ferry_status run_raw(const command *self, command_turn *turn)
{
    if (!turn->on_worker)
        return FERRY_PENDING;
    const raw_body *call = self->body;
    ferry_opencl_arg args[FERRY_MAX_ARGUMENTS];
    unpack(self, turn->places, args);

    /* Old code may know its queue by itself, so being traced must not move it to another. */
    turn_use_adopted_queue(turn);
    error_restore(NULL);
    turn_pause(turn);
    const cl_int code = call->function(turn->queue, args, call->user);
    turn_resume(turn, FERRY_OK);
    if (code == CL_SUCCESS) {
        turn_resume_timing(turn);
        return FERRY_OK;
    }
    if (ferry_last_status() > FERRY_PENDING)
        return error_set(ferry_last_status(), "OpenCL call '%s' failed: %s", call->name, ferry_last_error());
    return error_set(driver_status(code), "OpenCL call '%s' returned %s (%d)", call->name, driver_code_name(code),
                     code);
}

static void describe_raw(const command *self, const placement *places, command_details *details)
{
    (void)places;
    details->label = ((const raw_body *)self->body)->name;
    details->bytes = 0;
}

static const command_type raw_type = {
    .run = run_raw, .wants = WANTS_DEVICE, .kind = COMMAND_RAW, .describe = describe_raw};

static ferry_status take_value(raw_draft *call, size_t index, const ferry_arg *arg)
{
    const size_t bytes = argument_bytes(arg);
    if (bytes > MAX_VALUE_BYTES - call->value_total)
        return error_set(FERRY_ERR_LIMIT, "the values are over the limit of %d bytes. Reach them through `user`.",
                         MAX_VALUE_BYTES);
    if (argument_copy_value(arg, (char *)&call->body + call->record.body_bytes) != FERRY_OK)
        return ferry_last_status();
    call->body.value_bytes[index] = (uint16_t)bytes;
    call->value_total += bytes;
    call->record.body_bytes += round_up(bytes, alignof(max_align_t));
    return FERRY_OK;
}

static ferry_status locate(const ferry_arg *arg, command_range *range)
{
    if (arg->kind != FERRY_ARG_POINTER)
        return argument_locate_range(arg, false, range);
    const ferry_status status = memory_locate_rest(arg->as.pointer, ACCESS_READ_WRITE, range);
    if (status != FERRY_OK || argument_needs_no_range(range))
        return status;
    return error_set(FERRY_ERR_INVALID,
                     "%p is %s host memory, which has no buffer. Pass it with ferry_in, ferry_out or ferry_inout, or "
                     "as `user` if the function reads it on the host.",
                     arg->as.pointer, range_is_pinned(range) ? "pinned" : "ordinary");
}

static ferry_status bind_memory(raw_draft *call, size_t index, const ferry_arg *arg, const ferry_device *device)
{
    if (!arg->as.pointer && arg->kind != FERRY_ARG_POINTER && argument_bytes(arg) == 0)
        return FERRY_OK;
    if (!arg->as.pointer)
        return error_null(call->record.site,
                          "argument %zu of OpenCL call '%.100s', which takes ferry_null() for an absent buffer,",
                          index + 1, call->body.name);
    command_range *range = &call->ranges[index];
    if (locate(arg, range) != FERRY_OK || argument_check_device(device, range) != FERRY_OK)
        return ferry_last_status();
    if (range->bytes == 0)
        *range = (command_range){0};
    return FERRY_OK;
}

static ferry_status bind_one(raw_draft *call, size_t index, const ferry_arg *arg, const ferry_device *device)
{
    call->ranges[index] = (command_range){0};
    call->needs[index] = (range_needs){.argument = index, .alignment = 1};
    call->body.value_bytes[index] = 0;
    switch (arg->kind) {
    case FERRY_ARG_NULL:
        return FERRY_OK;
    case FERRY_ARG_VALUE:
        return take_value(call, index, arg);
    case FERRY_ARG_POINTER:
    case FERRY_ARG_IN:
    case FERRY_ARG_OUT:
    case FERRY_ARG_INOUT:
        return bind_memory(call, index, arg, device);
    case FERRY_ARG_IMAGE:
    case FERRY_ARG_SAMPLER:
        return error_set(FERRY_ERR_INVALID, "it is an image or a sampler, which only a launch takes. Copy the pixels "
                                            "into device memory, and pass that.");
    default:
        return error_set(FERRY_ERR_INVALID, "it is neither memory nor a value. Pass a number as "
                                            "ferry_value(variable), since no signature tells its type.");
    }
}

static ferry_status prefix_argument(const raw_draft *call, size_t index)
{
    return error_prefix("OpenCL call '%s', argument %zu: ", call->body.name, index + 1);
}

static ferry_status bind_all(raw_draft *call, const ferry_device *device, const ferry_arg *args, size_t count)
{
    if (!call->body.function)
        return error_set(FERRY_ERR_INVALID, "the function of the OpenCL call is NULL");
    if (count > FERRY_MAX_ARGUMENTS)
        return error_set(FERRY_ERR_LIMIT, "OpenCL call '%s' has %zu arguments, over the limit of %d", call->body.name,
                         count, FERRY_MAX_ARGUMENTS);
    if (!args && count > 0)
        return error_null(call->record.site, "the array of arguments");
    call->record.range_count = count;
    call->record.body_bytes = offsetof(raw_body, values);
    call->value_total = 0;
    for (size_t i = 0; i < count; i++) {
        if (bind_one(call, i, &args[i], device) != FERRY_OK)
            return prefix_argument(call, i);
    }
    return FERRY_OK;
}

ferry_status ferry_opencl_call_args_at(ferry_site site, ferry_stream *stream, const char *name,
                                       ferry_opencl_function *function, void *user, const ferry_arg *args, size_t count)
{
    if (stream_check(site, stream) != FERRY_OK)
        return ferry_last_status();
    raw_draft call; /* like the binder, too large to zero */
    call.record = (command){.type = &raw_type, .site = site, .ranges = call.ranges, .body = &call.body};
    call.body.name = name ? name : "unnamed";
    call.body.function = function;
    call.body.user = user;
    if (bind_all(&call, stream_device(stream), args, count) != FERRY_OK)
        return stream_refuse(site, stream);
    binder plan;
    const bool is_bound = binder_plan(&plan, stream, &call.record, call.needs) == FERRY_OK;
    return binder_finish(&plan, is_bound ? FERRY_OK : prefix_argument(&call, plan.failed_argument));
}
