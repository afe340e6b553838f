#include "launch/recorded_launch.h"

#include "driver/launch.h"
#include "driver/program_kernels.h"
#include "launch/record.h"
#include "program/program.h"
#include "signature/rewrite.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    atomic_uint references;
    cl_kernel handle;
    ferry_kernel *kernel;
    ferry_grid grid;
} preset;

static preset *preset_of(const command *self)
{
    return *(preset *const *)self->body;
}

static ferry_status run_preset(const command *self, command_turn *turn)
{
    const preset *launch = preset_of(self);
    turn->needs_no_flush = turn->device->quirks->launches_need_no_flush;
    driver_launch target; /* not zeroed: it is large, and this is the hot path */
    target.context = &turn->device->driver;
    target.queue = turn->queue;
    target.kernel = launch->handle;
    target.code_key = launch->kernel->code_key;
    target.part_count = 0;
    if (launch_enqueue(&target, &launch->grid, NULL) == FERRY_OK)
        return FERRY_OK;
    return error_prefix("kernel '%s': ", launch->kernel->info.name);
}

static void retain_preset(const command *self)
{
    preset_of(self)->references++;
}

static void drop(preset *launch)
{
    if (--launch->references > 0)
        return;
    driver_release_kernel(launch->handle);
    program_release(launch->kernel->program);
    free(launch);
}

static void release_preset(const command *self)
{
    drop(preset_of(self));
}

recorded_command *launch_preset(const recorded_command *launch)
{
    static const command_type type = {.run = run_preset,
                                      .retain = retain_preset,
                                      .release = release_preset,
                                      .wants = WANTS_DEVICE,
                                      .kind = COMMAND_LAUNCH};
    const launch_body *body = launch->record.body;
    const kernel_signature *signature = body->kernel->signature;
    bool is_fixed = !signature->has_dummy_parameter && !signature->traits.keeps_state;
    for (size_t i = 0; i < launch->record.range_count; i++)
        is_fixed &= range_has_buffer(&launch->record.ranges[i]) && !range_moves(&launch->record.ranges[i]);
    preset *made = is_fixed ? malloc(sizeof *made) : NULL;
    if (!made)
        return NULL;
    *made = (preset){.references = 1, .kernel = body->kernel, .grid = body->grid};
    program_retain(body->kernel->program);

    failure *earlier = error_capture();
    command record = launch->record;
    record.type = &type;
    record.body = (const void *)&made;
    record.body_bytes = sizeof(preset *);
    recorded_command *kept =
        launch_set_once(&launch->record, &made->handle) ? recorded_create_like(launch, &record) : NULL;
    drop(made);
    error_restore(earlier);
    return kept;
}

bool launch_can_be_issued(const command *launch)
{
    failure *earlier = error_capture();
    kernel_variant *variant = NULL;
    const bool can = launch_choose_variant(launch, NULL, &variant) == FERRY_OK;
    error_restore(earlier);
    return can;
}

static void add_range(launch_draft *launch, size_t parameter, const command_range *range)
{
    launch->body.bindings[parameter] = (binding){.kind = BINDING_MEMORY, .range = (uint16_t)launch->record.range_count};
    launch->ranges[launch->record.range_count++] = *range;
}

recorded_command *launch_on_condition(const recorded_command *launch, const command_range *condition,
                                      const command_range *latch)
{
    const launch_body *old = launch->record.body;
    const size_t count = old->kernel->info.parameter_count;
    const size_t values_at = offsetof(launch_body, bindings) + count * sizeof(binding);
    const size_t value_bytes = launch->record.body_bytes - values_at;
    ferry_kernel *instrumented = kernel_instrumented(old->kernel, INSTRUMENT_WITH_CONDITION);
    if (!instrumented || !instrumented_takes_block(instrumented, old->kernel, &old->grid) ||
        count + CONDITION_PARAMETERS > FERRY_MAX_ARGUMENTS || value_bytes + sizeof(uint64_t) > MAX_VALUE_BYTES)
        return NULL;

    launch_draft made;
    made.record = launch->record;
    made.record.ranges = memcpy(made.ranges, launch->record.ranges, launch->record.range_count * sizeof *made.ranges);
    made.record.body = memcpy(&made.body, old, values_at);
    made.record.body_bytes += CONDITION_PARAMETERS * sizeof(binding) + sizeof(uint64_t);
    made.body.kernel = instrumented;
    add_range(&made, count + CONDITION_WORD, condition);
    add_range(&made, count + CONDITION_LATCH, latch ? latch : condition);
    const uint32_t latches = latch != NULL;
    made.body.bindings[count + CONDITION_LATCHES] =
        (binding){.kind = BINDING_VALUE, .value = (uint16_t)value_bytes, .bytes = sizeof latches};
    char *values = (char *)launch_value(&made.body, &(binding){0});
    memcpy(values, (const char *)old + values_at, value_bytes);
    memcpy(values + value_bytes, (const uint32_t[]){latches, 0}, sizeof(uint64_t));

    failure *earlier = error_capture();
    made.value_bytes = value_bytes + sizeof(uint64_t);
    made.rare_count = count; /* at most */
    const bool fits = limits_check(&made, made.body.local_bytes + instrumented->info.local_memory_bytes) == FERRY_OK;
    recorded_command *kept =
        fits && launch_can_be_issued(&made.record) ? recorded_create_like(launch, &made.record) : NULL;
    error_restore(earlier);
    return kept;
}

void launch_replace_value(recorded_command *launch, size_t parameter, const void *value)
{
    const launch_body *body = launch->record.body;
    memcpy((char *)launch_value(body, &body->bindings[parameter]), value, body->bindings[parameter].bytes);
}

void launch_replace_range(recorded_command *launch, size_t parameter, const command_range *range)
{
    const launch_body *body = launch->record.body;
    ((command_range *)launch->record.ranges)[body->bindings[parameter].range] = *range;
}
