/* Lists of steps, which share their commands until one is changed. */
#include "base/numbers.h"
#include "graph/graph.h"
#include "launch/recorded_launch.h"

#include <stdlib.h>
#include <string.h>

ferry_status steps_copy(step_list *copy, ferry_graph *graph)
{
    *copy = (step_list){.items = malloc((graph->steps.count + 1) * sizeof *copy->items)};
    if (!copy->items)
        return error_out_of_host_memory();
    os_lock(&graph->lock);
    for (; copy->count < graph->steps.count; copy->count++) {
        const graph_step *step = &graph->steps.items[copy->count];
        copy->items[copy->count] =
            (graph_step){recorded_retain(step->command), step->preset ? recorded_retain(step->preset) : NULL};
    }
    os_unlock(&graph->lock);
    return FERRY_OK;
}

void steps_free(step_list *steps)
{
    for (size_t i = 0; i < steps->count; i++)
        step_replace(&steps->items[i], NULL);
    free(steps->items);
    *steps = (step_list){0};
}

void step_replace(graph_step *step, recorded_command *other)
{
    recorded_release(step->command);
    recorded_release(step->preset);
    *step = (graph_step){.command = other};
}

ferry_status step_unshare(graph_step *step)
{
    recorded_command *own = step->command->references == 1
                                ? recorded_retain(step->command)
                                : recorded_create_like(step->command, &step->command->record);
    if (!own)
        return ferry_last_status();
    step_replace(step, own);
    return FERRY_OK;
}

size_t step_find_parameter(const graph_step *step, const char *name)
{
    const launch_body *launch = launch_body_of(&step->command->record);
    for (size_t i = 0; launch && i < launch->kernel->info.parameter_count; i++) {
        if (strcmp(launch->kernel->info.parameters[i]->name, name) == 0)
            return i;
    }
    return SIZE_MAX;
}

bool step_may_take(const command *record, size_t range)
{
    const command_range *input = &record->ranges[range];
    if (input->is_snapshot || !input->address || !range_is_small_input(input))
        return false;
    /* A snapshot would not see what the command writes to the same memory. */
    for (const command_range *other = record->ranges; other < record->ranges + record->range_count; other++) {
        if (other != input && record->type->kind != COMMAND_COPY &&
            ranges_overlap((uintptr_t)other->address, other->bytes, (uintptr_t)input->address, input->bytes))
            return false;
    }
    return true;
}
