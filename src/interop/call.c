/* Raw OpenCL calls as a command.
 *
 * The function always runs on the stream's worker. On the caller's thread it would hold the stream's lock while a
 * library compiles, and a `user` on the stack would work until the day that the stream has a backlog. */
#include "driver/codes.h"
#include "launch/arguments.h"
#include "memory/kind.h"
#include "memory/lookup.h"
#include "memory/memory.h"
#include "stream/adoption.h"
#include "stream/streams.h"
#include "transfer/transfer.h"

#include <ferry/opencl.h>

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

/* Followed by a range for each argument, empty if that is no memory, and then by the values. */
typedef struct {
    command header;
    const char *name;
    ferry_opencl_function *function;
    void *user;
    uint16_t value_bytes[FERRY_MAX_ARGUMENTS];
} raw_command;

typedef struct {
    raw_command call;
    char arrays[FERRY_MAX_ARGUMENTS * (sizeof(command_range) + alignof(max_align_t)) + MAX_VALUE_BYTES];
} raw_space;

/* Values are placed by their distance from the record, whose copy in the backlog is aligned for any type. */
static size_t value_after(size_t end)
{
    return round_up(end, alignof(max_align_t));
}

static size_t end_of_ranges(const raw_command *call)
{
    return offsetof(raw_space, arrays) + call->header.range_count * sizeof(command_range);
}

static void unpack(const raw_command *call, ferry_opencl_arg *args)
{
    size_t end = end_of_ranges(call);
    for (size_t i = 0; i < call->header.range_count; i++) {
        const command_range *range = &call->header.ranges[i];
        args[i] = (ferry_opencl_arg){.buffer = range->buffer, .offset = range->offset, .bytes = range->bytes};
        if (call->value_bytes[i] == 0)
            continue;
        args[i].bytes = call->value_bytes[i];
        args[i].value = (const char *)call + value_after(end);
        end = value_after(end) + args[i].bytes;
    }
}

static ferry_status run_raw(command *self, command_turn *turn)
{
    if (!turn->on_worker)
        return FERRY_PENDING;
    const raw_command *call = (const raw_command *)self;
    ferry_opencl_arg args[FERRY_MAX_ARGUMENTS];
    unpack(call, args);

    /* Old code may know its queue by itself, so being traced must not move it to another. */
    turn_use_adopted_queue(turn);
    error_restore(NULL);
    const cl_int code = call->function(turn->queue, args, call->user);
    if (code == CL_SUCCESS) {
        turn_resume_timing(turn);
        return FERRY_OK;
    }
    if (ferry_last_status() > FERRY_PENDING)
        return error_set(ferry_last_status(), "OpenCL call '%s' failed: %s", call->name, ferry_last_error());
    return error_set(driver_status(code), "OpenCL call '%s' returned %s (%d)", call->name, driver_code_name(code),
                     code);
}

static void describe_raw(const command *self, command_details *details)
{
    details->label = ((const raw_command *)self)->name;
    details->bytes = 0;
}

static const command_type raw_type = {
    .run = run_raw, .wants = WANTS_DEVICE, .kind = COMMAND_RAW, .describe = describe_raw};

static bool needs_shipping(const command_range *range)
{
    return range->host && !range->buffer && !range->residency;
}

static ferry_status take_value(raw_command *call, size_t index, const ferry_arg *arg)
{
    const size_t bytes = argument_bytes(arg);
    size_t earlier = 0;
    for (size_t i = 0; i < index; i++)
        earlier += call->value_bytes[i];
    if (bytes > MAX_VALUE_BYTES || earlier + bytes > MAX_VALUE_BYTES)
        return error_set(FERRY_ERR_LIMIT, "the values are over the limit of %d bytes. Reach them through `user`.",
                         MAX_VALUE_BYTES);
    command_range range;
    const ferry_status status = argument_locate_value(arg, &range);
    if (status != FERRY_OK)
        return status;
    const size_t start = value_after(call->header.bytes);
    memcpy((char *)call + start, arg->as.pointer, bytes);
    call->value_bytes[index] = (uint16_t)bytes;
    call->header.bytes = bytes > 0 ? start + bytes : call->header.bytes;
    return FERRY_OK;
}

static ferry_status locate(const ferry_arg *arg, command_range *range)
{
    if (arg->kind != FERRY_ARG_POINTER) {
        const access_mode written = arg->kind == FERRY_ARG_OUT ? ACCESS_WRITE : ACCESS_READ_WRITE;
        return memory_locate(arg->as.pointer, argument_bytes(arg), arg->kind == FERRY_ARG_IN ? ACCESS_READ : written,
                             range);
    }
    const ferry_status status = memory_locate_rest(arg->as.pointer, ACCESS_READ_WRITE, range);
    if (status != FERRY_OK || !needs_shipping(range) || range->stands_in_for_shared)
        return status;
    return error_set(FERRY_ERR_INVALID,
                     "%p is %s host memory, which has no buffer. Pass it with ferry_in, ferry_out or ferry_inout, or "
                     "as `user` if the function reads it on the host.",
                     arg->as.pointer, range->pinned ? "pinned" : "ordinary");
}

/* Mapped memory counts on every device, because some have to ship it. */
static bool may_be_shipped(const command_range *range)
{
    const allocation *owner = range->host ? allocation_find(range->address) : NULL;
    return needs_shipping(range) || (owner && owner->kind == FERRY_MEM_MAPPED);
}

static ferry_status check_apart(const raw_command *call, size_t index)
{
    const command_range *range = &call->header.ranges[index];
    if (!may_be_shipped(range))
        return FERRY_OK;
    for (const command_range *other = call->header.ranges; other < range; other++) {
        if (other->host && ((other->access | range->access) & ACCESS_WRITE) &&
            ranges_overlap((uintptr_t)other->host, other->bytes, (uintptr_t)range->host, range->bytes))
            return error_set(FERRY_ERR_INVALID,
                             "it overlaps argument %zu in host memory, and one of them is written. Declare ranges that "
                             "are apart, or one ferry_inout for both.",
                             (size_t)(other - call->header.ranges) + 1);
    }
    return FERRY_OK;
}

static ferry_status bind_memory(raw_command *call, size_t index, const ferry_arg *arg, const ferry_device *device)
{
    if (!arg->as.pointer && arg->kind != FERRY_ARG_POINTER && argument_bytes(arg) == 0)
        return FERRY_OK;
    if (!arg->as.pointer) {
        char what[256];
        (void)snprintf(what, sizeof what,
                       "argument %zu of OpenCL call '%.100s', which takes ferry_null() for an absent buffer,",
                       index + 1, call->name);
        return error_null(call->header.site, what);
    }
    command_range *range = &call->header.ranges[index];
    const ferry_status status = locate(arg, range);
    if (status != FERRY_OK)
        return status;
    if ((!needs_shipping(range) || range->stands_in_for_shared) && range->device != device)
        return argument_refuse_foreign(range);
    if (range->bytes == 0)
        *range = (command_range){0};
    return check_apart(call, index);
}

static ferry_status bind_one(raw_command *call, size_t index, const ferry_arg *arg, const ferry_device *device)
{
    call->header.ranges[index] = (command_range){0};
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

static ferry_status blame(const raw_command *call, size_t index)
{
    return error_prefix("OpenCL call '%s', argument %zu: ", call->name, index + 1);
}

static ferry_status bind_all(raw_command *call, const ferry_device *device, const ferry_arg *args, size_t count)
{
    if (!call->function)
        return error_set(FERRY_ERR_INVALID, "the function of the OpenCL call is NULL");
    if (count > FERRY_MAX_ARGUMENTS)
        return error_set(FERRY_ERR_LIMIT, "OpenCL call '%s' has %zu arguments, over the limit of %d", call->name, count,
                         FERRY_MAX_ARGUMENTS);
    if (!args && count > 0)
        return error_null(call->header.site, "the array of arguments");
    call->header.range_count = count;
    call->header.bytes = end_of_ranges(call);
    for (size_t i = 0; i < count; i++) {
        if (bind_one(call, i, &args[i], device) != FERRY_OK)
            return blame(call, i);
    }
    return FERRY_OK;
}

/* Host memory, and the buffer that stands for it during the call. */
typedef struct {
    command_range host;
    command_range copy;
} parcel;

typedef struct {
    parcel parcels[FERRY_MAX_ARGUMENTS];
    size_t count;
    bool holds_stand_ins;
} shipment;

static ferry_status pack(const raw_command *call, ferry_stream *stream, shipment *goods)
{
    for (size_t i = 0; i < call->header.range_count; i++) {
        command_range *range = &call->header.ranges[i];
        if (!needs_shipping(range))
            continue;
        parcel *added = &goods->parcels[goods->count];
        if (memory_take_scratch(stream, range->bytes, &added->copy) != FERRY_OK)
            return blame(call, i);
        goods->count++;
        goods->holds_stand_ins |= range->stands_in_for_shared;
        added->host = *range;
        added->copy.access = range->access;
        *range = added->copy;
    }
    return FERRY_OK;
}

static ferry_status submit(raw_command *call, ferry_stream *stream, const shipment *goods)
{
    const ferry_site site = call->header.site;
    const parcel *end = goods->parcels + goods->count;
    os_mutex *stand_in_lock = &stream_device(stream)->memory->stand_in_lock;
    stream_begin(stream);
    if (goods->holds_stand_ins)
        os_lock(stand_in_lock);
    for (const parcel *item = goods->parcels; item < end; item++) {
        if (item->host.access & ACCESS_READ)
            transfer_submit_row(site, stream, &item->copy, &item->host);
    }
    stream_submit(stream, &call->header);
    for (const parcel *item = goods->parcels; item < end; item++) {
        if (item->host.access & ACCESS_WRITE)
            transfer_submit_row(site, stream, &item->host, &item->copy);
    }
    if (goods->holds_stand_ins)
        os_unlock(stand_in_lock);
    return stream_end(site, stream);
}

ferry_status ferry_opencl_call_args_at(ferry_site site, ferry_stream *stream, const char *name,
                                       ferry_opencl_function *function, void *user, const ferry_arg *args, size_t count)
{
    ferry_status status = stream_check(site, stream);
    if (status != FERRY_OK)
        return status;
    raw_space space; /* like the next, too large to zero */
    space.call = (raw_command){
        .header = {.type = &raw_type, .site = site, .ranges = (void *)space.arrays},
        .name = name ? name : "unnamed",
        .function = function,
        .user = user,
    };
    shipment goods;
    goods.count = 0;
    goods.holds_stand_ins = false;

    const bool is_ready = bind_all(&space.call, stream_device(stream), args, count) == FERRY_OK &&
                          pack(&space.call, stream, &goods) == FERRY_OK;
    status = is_ready ? submit(&space.call, stream, &goods) : stream_refuse(site, stream);
    for (size_t i = 0; i < goods.count; i++)
        memory_return_scratch(&goods.parcels[i].copy);
    return status;
}
