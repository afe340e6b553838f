/* Handing a launch to the driver.
 *
 * A pointer to the start of a buffer goes as that buffer, and any other as an address. On a driver that takes no
 * addresses, a second build of the kernel takes an offset beside each buffer. If that cannot be made, a sub-buffer
 * serves the few pointers that it can. */
#include "driver/launch.h"
#include "driver/program_kernels.h"
#include "launch/record.h"
#include "program/program.h"
#include "signature/types.h"

#include <string.h>

static bool suits_a_sub_buffer(const command *launch, const command_range *range, size_t offset)
{
    for (size_t i = 0; i < launch->range_count; i++) {
        if (&launch->ranges[i] != range && launch->ranges[i].storage == range->storage)
            return false;
    }
    return offset % PART_ALIGNMENT == 0;
}

static placement place_of(const command *launch, const placement *places, size_t index)
{
    const command_range *range = &launch->ranges[index];
    if (places)
        return places[index];
    return range_moves(range) ? (placement){.offset = range->offset} : range_place(range);
}

/* The first parameter from `first` on whose pointer needs more than a buffer or an address; past the last if none. */
static size_t next_needing_offset(const command *launch, const placement *places, size_t first)
{
    const launch_body *body = launch->body;
    for (; first < body->kernel->info.parameter_count; first++) {
        if (body->bindings[first].kind != BINDING_MEMORY)
            continue;
        const placement place = place_of(launch, places, body->bindings[first].range);
        if (place.offset != 0 &&
            (body->needs_buffers || !address_is_available(&body->kernel->device->driver, place.buffer)))
            break;
    }
    return first;
}

ferry_status launch_choose_variant(const command *launch, const placement *places, kernel_variant **variant)
{
    const launch_body *body = launch->body;
    ferry_kernel *kernel = body->kernel;
    size_t parameter = next_needing_offset(launch, places, 0);
    *variant = NULL;
    if (parameter < kernel->info.parameter_count && kernel_with_offsets(kernel, variant) != FERRY_OK)
        return ferry_last_status();
    if (*variant)
        return FERRY_OK;
    *variant = &kernel->plain;
    for (; parameter < kernel->info.parameter_count; parameter = next_needing_offset(launch, places, parameter + 1)) {
        const size_t index = body->bindings[parameter].range;
        const size_t offset = place_of(launch, places, index).offset;
        if (suits_a_sub_buffer(launch, &launch->ranges[index], offset))
            continue;
        error_set(FERRY_ERR_UNSUPPORTED,
                  "it points %zu bytes into an allocation, and this kernel's source cannot be rewritten to take that "
                  "(is it SPIR-V? FERRY_LOG=info tells of others). Pass the base and an index, or a pointer that is a "
                  "multiple of "
                  "%d bytes in and the only one into its allocation.",
                  offset, PART_ALIGNMENT);
        return launch_prefix_argument(kernel, parameter);
    }
    return FERRY_OK;
}

/* Only an adopted buffer can lack its address by now. */
static ferry_status learn_addresses(const command *launch, const command_turn *turn)
{
    driver_context *context = &turn->device->driver;
    for (const placement *place = turn->places; place < turn->places + launch->range_count; place++) {
        if (place->offset != 0 && address_is_available(context, place->buffer) &&
            address_learn(context, turn->queue, place->buffer) != FERRY_OK)
            return ferry_last_status();
    }
    return FERRY_OK;
}

static inline ferry_status set_pointer(driver_launch *target, unsigned index, placement place, size_t bytes,
                                       unsigned *next_offset)
{
    cl_mem handle = place.buffer ? place.buffer->handle : NULL;
    if (next_offset) {
        const cl_ulong offset = place.offset;
        if (launch_keep_value(target, (*next_offset)++, &offset, sizeof offset, offset) != FERRY_OK)
            return ferry_last_status();
    } else if (place.buffer && place.offset != 0) {
        const uintptr_t address = address_is_available(target->context, place.buffer) ? place.buffer->address : 0;
        return address ? launch_set_address(target, index, address + place.offset)
                       : launch_set_part(target, index, place.buffer, place.offset, bytes);
    } else if (place.host && !handle) {
        return launch_set_address(target, index, (uintptr_t)place.host);
    }
    if (handle && place.buffer->serial == 0)
        return launch_set_value(target, index, (const void *)&handle, sizeof(cl_mem));
    return launch_keep_value(target, index, (const void *)&handle, sizeof(cl_mem), handle ? place.buffer->serial : 0);
}

static ferry_status set_value(const driver_launch *target, unsigned index, const launch_body *body)
{
    const binding *bound = &body->bindings[index];
    const char *value = bound->kind == BINDING_LOCAL ? NULL : launch_value(body, bound);
    uint64_t word;
    if (bound->kind != BINDING_VALUE || bound->bytes > sizeof word)
        return launch_set_value(target, index, value, bound->bytes);
    memcpy(&word, value, sizeof word);
    return launch_keep_value(target, index, value, bound->bytes, word);
}

static ferry_status set_arguments(const command *launch, const placement *places, const kernel_variant *variant,
                                  driver_launch *target)
{
    const launch_body *body = launch->body;
    const unsigned count = (unsigned)body->kernel->info.parameter_count;
    unsigned next = count;
    unsigned *next_offset = variant->takes_offsets ? &next : NULL;
    for (unsigned i = 0; i < count; i++) {
        const binding *bound = &body->bindings[i];
        ferry_status status;
        if (bound->kind == BINDING_MEMORY)
            status = set_pointer(target, i, places[bound->range], launch->ranges[bound->range].bytes, next_offset);
        else if (bound->kind == BINDING_NULL)
            status = set_pointer(target, i, (placement){0}, 0, next_offset);
        else
            status = set_value(target, i, body);
        if (status != FERRY_OK)
            return launch_prefix_argument(body->kernel, i);
    }
    return FERRY_OK;
}

/* Only the library's kernels are known to take no longer than their data needs. They all test their alignment, which
 * is quicker to ask than the origin. */
static bool is_brief(const command *launch)
{
    const ferry_kernel *kernel = ((const launch_body *)launch->body)->kernel;
    if (kernel->pointer_alignment != TESTED_ALIGNMENT || origin_now().kind != ORIGIN_STEP)
        return false;
    size_t bytes = 0;
    for (size_t i = 0; i < launch->range_count; i++)
        bytes += launch->ranges[i].bytes;
    return bytes <= 32 * MIB;
}

static ferry_status run_launch(const command *self, command_turn *turn)
{
    const launch_body *body = self->body;
    kernel_variant *variant = &body->kernel->plain;
    size_t offsets = 0;
    for (size_t i = 0; i < self->range_count; i++)
        offsets |= turn->places[i].offset;
    ferry_status status = offsets != 0 ? launch_choose_variant(self, turn->places, &variant) : FERRY_OK;
    if (status == FERRY_OK && offsets != 0 && !variant->takes_offsets && !body->needs_buffers)
        status = learn_addresses(self, turn);
    if (status != FERRY_OK)
        return status;

    turn->is_brief = is_brief(self);
    turn->needs_no_flush = turn->device->quirks->launches_need_no_flush;
    driver_launch target; /* not zeroed: it is large, and this is the hot path */
    target.context = &turn->device->driver;
    target.queue = turn->queue;
    target.kernel = variant->handle;
    target.code_key = body->kernel->code_key;
    target.held = &variant->held;
    target.part_count = 0;
    os_lock(&variant->lock);
    status = set_arguments(self, turn->places, variant, &target);
    if (status == FERRY_OK && launch_enqueue(&target, &body->grid, turn_event(turn)) != FERRY_OK)
        status = error_prefix("kernel '%s': ", body->kernel->info.name);
    os_unlock(&variant->lock);
    if (target.part_count > 0)
        launch_end(&target);
    return status;
}

bool launch_set_once(const command *launch, cl_kernel *handle)
{
    ferry_kernel *kernel = ((const launch_body *)launch->body)->kernel;
    placement places[FERRY_MAX_ARGUMENTS];
    for (size_t i = 0; i < launch->range_count; i++)
        places[i] = range_place(&launch->ranges[i]);
    kernel_variant *variant = NULL;
    if (launch_choose_variant(launch, places, &variant) != FERRY_OK ||
        driver_copy_kernel(variant->handle, kernel->info.name, handle) != FERRY_OK)
        return false;
    driver_launch target = {.context = &kernel->device->driver, .kernel = *handle, .held = &(held_arguments){0}};
    const bool is_set = set_arguments(launch, places, variant, &target) == FERRY_OK && target.part_count == 0;
    launch_end(&target);
    return is_set;
}

static void retain_program(const command *self)
{
    program_retain(((const launch_body *)self->body)->kernel->program);
}

static void release_program(const command *self)
{
    program_release(((const launch_body *)self->body)->kernel->program);
}

static void describe_launch(const command *self, const placement *places, command_details *details)
{
    (void)places;
    const launch_body *launch = self->body;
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
