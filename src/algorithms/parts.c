/* Decides whether a call's host arrays go to the device in parts, and if so runs the call on each chunk of a
 * pipeline. */
#include "algorithms/parts.h"

#include "base/numbers.h"
#include "base/origin.h"

/* From these sizes on, a pipeline has enough chunks to gain by overlapping them. */
#define LARGE_PINNED (64 * MIB)
#define LARGE_ORDINARY (512 * MIB)
/* Below this, asking for the free memory would cost a call more than parts could ever help it. */
#define SMALL (64 * KIB)

enum {
    MAX_ARRAYS = FERRY_MAX_INPUTS + 1,
    RESIDENT = MAX_ARRAYS /* in place of a lane */
};

typedef struct {
    job *work;
    const part_plan *plan;
    operand wholes[MAX_ARRAYS];
    size_t lanes[MAX_ARRAYS]; /* where the pipeline has each array */
} part_run;

size_t parts_room(job *work)
{
    ferry_memory_usage usage = {0};
    if (job_ok(work))
        job_take(work, ferry_memory_describe_at(work->site, work->device, &usage, sizeof usage));
    return usage.available;
}

ferry_memory_kind parts_kind_of(const operand *array)
{
    ferry_pointer_info place = {.kind = FERRY_MEM_DEVICE};
    if (array->count > 0)
        ferry_pointer_describe_at(FERRY_NOWHERE, array->given, &place, sizeof place);
    return place.kind;
}

static bool needs_room(ferry_memory_kind kind)
{
    return kind != FERRY_MEM_DEVICE && kind != FERRY_MEM_MAPPED;
}

/* The first of the plan's arrays that is the same as this one. */
static size_t first_alias(const part_plan *plan, size_t index)
{
    size_t alias = 0;
    while (alias < index && !operand_is_same(plan->arrays[alias], plan->arrays[index]))
        alias++;
    return alias;
}

bool parts_are_needed(job *work, const part_plan *plan)
{
    if (!job_ok(work) || plan->count < SMALL / sizeof(uint64_t))
        return false;
    size_t travelling = 0;
    size_t shipped = 0;
    size_t large = LARGE_PINNED;
    for (size_t i = 0; i < plan->array_count; i++) {
        const operand *array = plan->arrays[i];
        const ferry_memory_kind kind = parts_kind_of(array);
        const size_t bytes = array->count * array->element_bytes;
        if (!needs_room(kind) || first_alias(plan, i) < i)
            continue;
        if (bytes > work->info->largest_allocation)
            return true;
        travelling = capped_sum(travelling, bytes);
        shipped = capped_sum(shipped, array->is_shipped ? bytes : 0);
        large = kind == FERRY_MEM_HOST ? LARGE_ORDINARY : large;
    }
    /* An eighth is left for the algorithm's own scratch memory. */
    return shipped >= large || (travelling > 0 && travelling > parts_room(work) / 8 * 7);
}

static ferry_status queue_part(const ferry_chunk *chunk, void *user)
{
    const part_run *self = user;
    job *work = self->work;
    for (size_t i = 0; i < self->plan->array_count; i++) {
        operand *part = self->plan->arrays[i];
        *part = operand_part(&self->wholes[i], chunk->first, chunk->count);
        if (self->lanes[i] != RESIDENT)
            part->address = part->given = chunk->arrays[self->lanes[i]];
        part->is_shipped = operand_is_misaligned(part);
    }
    const size_t kept = work->scratch_count;
    self->plan->queue(self->plan->context, chunk->first, chunk->count);
    job_free_scratch(work, kept);
    return work->status;
}

static void assign_lanes(part_run *self, ferry_arg *lanes)
{
    static const ferry_arg_kind kinds[] = {
        [OPERAND_READ] = FERRY_ARG_IN, [OPERAND_WRITE] = FERRY_ARG_OUT, [OPERAND_UPDATE] = FERRY_ARG_INOUT};
    size_t lane_count = 0;
    for (size_t i = 0; i < self->plan->array_count; i++) {
        const operand *array = self->plan->arrays[i];
        const size_t alias = first_alias(self->plan, i);
        self->wholes[i] = *array;
        if (!needs_room(parts_kind_of(array))) {
            self->lanes[i] = RESIDENT;
        } else if (alias < i) {
            self->lanes[i] = self->lanes[alias];
            if (lanes[self->lanes[i]].kind != kinds[array->use])
                lanes[self->lanes[i]].kind = FERRY_ARG_INOUT;
        } else {
            self->lanes[i] = lane_count;
            lanes[lane_count++] =
                ferry_arg_memory(kinds[array->use], array->given, FERRY_UNTYPED, array->element_bytes, array->count);
        }
    }
}

void parts_queue(job *work, const part_plan *plan)
{
    if (!parts_are_needed(work, plan)) {
        plan->queue(plan->context, 0, plan->count);
        return;
    }
    part_run self = {.work = work, .plan = plan};
    ferry_pipeline_options options = {
        .struct_size = sizeof options, .work = queue_part, .user = &self, .multiple = plan->multiple};
    assign_lanes(&self, options.arrays);
    WITH_ORIGIN (ORIGIN_STEP, work->name)
        job_take(work, ferry_pipeline_at(work->site, work->stream, &options));
    for (size_t i = 0; i < plan->array_count; i++)
        *plan->arrays[i] = self.wholes[i];
}
