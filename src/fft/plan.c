#include "plan.h"

#include <string.h>

static bool has_room(size_t count, size_t most)
{
    if (count == most)
        ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_LIMIT, "the transform needs too many kernels");
    return count < most;
}

ferry_program *plan_build(ferry_site site, fft_plan *plan, ferry_device *device, const ferry_build_options *options)
{
    ferry_program *program =
        has_room(plan->program_count, PLAN_MAX_PROGRAMS) ? ferry_build_at(site, device, options) : NULL;
    if (!program)
        return NULL;
    plan->programs[plan->program_count++] = program;
    const uint64_t fnv_prime = 0x100000001B3;
    for (const char *character = options->text; *character; character++)
        plan->source_hash = (plan->source_hash ^ (unsigned char)*character) * fnv_prime;
    return program;
}

void *plan_allocate_table(ferry_site site, fft_plan *plan, ferry_device *device, size_t bytes)
{
    void *table =
        has_room(plan->table_count, PLAN_MAX_TABLES) ? ferry_alloc_at(site, device, FERRY_MEM_DEVICE, bytes) : NULL;
    if (table)
        plan->tables[plan->table_count++] = table;
    return table;
}

ferry_status plan_add_step(fft_plan *plan, const fft_step *step)
{
    if (!step->kernel || !has_room(plan->step_count, PLAN_MAX_STEPS))
        return ferry_last_status();
    plan->steps[plan->step_count++] = *step;
    return FERRY_OK;
}

static ferry_status queue_step(ferry_site site, ferry_stream *stream, const fft_plan *plan, const fft_step *step,
                               void *const *arrays)
{
    const bool is_in_place = arrays[step->from] == arrays[step->to];
    /* Scratch memory may be larger than one step needs, and a long real signal's spectrum is written in two steps. */
    const bool writes_all = !is_in_place && step->to == ARRAY_OUT && (!plan->problem.is_real || plan->step_count == 1);
    ferry_arg args[STEP_MAX_ARGUMENTS];
    memcpy(args, step->args, sizeof args);
    args[0] = ferry_arg_memory(is_in_place ? FERRY_ARG_INOUT : FERRY_ARG_IN, arrays[step->from], FERRY_UNTYPED, 1,
                               plan->bytes[step->from]);
    args[1] = ferry_arg_memory(writes_all ? FERRY_ARG_OUT : FERRY_ARG_INOUT, arrays[step->to], FERRY_UNTYPED, 1,
                               plan->bytes[step->to]);
    return ferry_launch_args_at(site, stream, step->kernel, step->grid, args, step->arg_count);
}

ferry_status plan_queue(ferry_site site, ferry_stream *stream, const fft_plan *plan, void *out, const void *in)
{
    void *arrays[ARRAYS] = {[ARRAY_IN] = (void *)in, [ARRAY_OUT] = out};
    ferry_status status = FERRY_OK;
    for (fft_array array = ARRAY_SPECTRUM; array < ARRAYS && status == FERRY_OK; array++) {
        if (plan->bytes[array] == 0)
            continue;
        arrays[array] = ferry_scratch_at(site, stream, plan->bytes[array]);
        if (!arrays[array])
            status = ferry_last_status();
    }
    for (size_t i = 0; i < plan->step_count && status == FERRY_OK; i++)
        status = queue_step(site, stream, plan, &plan->steps[i], arrays);
    for (fft_array array = ARRAY_SPECTRUM; array < ARRAYS; array++)
        (void)ferry_free_at(site, arrays[array]);
    return status;
}

void plan_clear(fft_plan *plan)
{
    while (plan->program_count > 0)
        ferry_program_release(plan->programs[--plan->program_count]);
    while (plan->table_count > 0)
        (void)ferry_free_at(FERRY_NOWHERE, plan->tables[--plan->table_count]);
    *plan = (fft_plan){.problem = plan->problem};
}
