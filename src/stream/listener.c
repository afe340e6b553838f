#include "stream/listener.h"

#include "stream/state.h"

void listeners_add(ferry_device *device, listener *added)
{
    added->next = device->listeners;
    device->listeners = added;
}

listener *listeners_find(const ferry_device *device, const listener_type *type)
{
    listener *found = device->listeners;
    while (found && found->type != type)
        found = found->next;
    return found;
}

listener *listeners_remove(ferry_device *device, const listener_type *type)
{
    listener **place = &device->listeners;
    while (*place && (*place)->type != type)
        place = &(*place)->next;
    listener *found = *place;
    if (found)
        *place = found->next;
    return found;
}

void listeners_shared(const ferry_device *device, const void *start, size_t bytes, bool writes)
{
    for (listener *each = device->listeners; each; each = each->next) {
        if (each->type->shared)
            each->type->shared(each, start, bytes, writes);
    }
}

command_details command_describe(const command *record, const placement *places)
{
    command_details details = {.kind = record->type->kind, .label = record->type->label};
    if (record->range_count > 0 && details.kind != COMMAND_LAUNCH)
        details.bytes = record->ranges[0].bytes;
    if (record->type->describe)
        record->type->describe(record, places, &details);
    if (!details.label)
        details.label = "command";
    return details;
}

ferry_status listeners_admit(listener *first, const command *record, stream_point point)
{
    for (listener *each = first; each; each = each->next) {
        const ferry_status status = each->type->vet ? each->type->vet(each, record, point) : FERRY_OK;
        if (status != FERRY_OK)
            return status;
    }
    for (listener *each = first; each; each = each->next) {
        if (each->type->submitted)
            each->type->submitted(each, record, point);
    }
    return FERRY_OK;
}

static bool any_times_commands(const listener *first)
{
    while (first && !first->type->times_commands)
        first = first->next;
    return first != NULL;
}

/* Markers can slow other streams, so only work that has no event of its own gets one. */
static void end_timing(const command *record, command_turn *turn)
{
    if (record->type->kind == COMMAND_AFTER || record->type->kind == COMMAND_PREFETCH)
        return;
    if (!turn->done && !turn->finished)
        turn->done_only_follows = queue_mark(turn->queue, &turn->done) == CL_SUCCESS;
}

ferry_status listeners_run(listener *first, const command *record, command_turn *turn)
{
    if (any_times_commands(first) && !turn->after)
        turn_start_timing(turn);
    const double start = os_now();
    listener *runner = first;
    while (runner && !runner->type->run)
        runner = runner->next;
    const ferry_status status = runner ? runner->type->run(runner, record, turn) : record->type->run(record, turn);
    if (status != FERRY_OK)
        return status;
    if (turn->is_timed)
        end_timing(record, turn);
    for (listener *each = first; each; each = each->next) {
        if (each->type->issued)
            each->type->issued(each, record, turn, start);
    }
    return FERRY_OK;
}

void listeners_hear_completed(listener *first, stream_point point)
{
    for (listener *each = first; each; each = each->next) {
        if (each->type->completed)
            each->type->completed(each, point);
    }
}

void listeners_hear_synchronised(listener *first, stream_point point)
{
    for (listener *each = first; each; each = each->next) {
        if (each->type->synchronised)
            each->type->synchronised(each, point);
    }
}

void listeners_hear_activity(listener *first, const activity *done)
{
    if (origin_now().kind == ORIGIN_UNSEEN)
        return;
    for (listener *each = first; each; each = each->next) {
        if (each->type->acted)
            each->type->acted(each, done);
    }
}
