#include "stream/recorded.h"

#include "base/array.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

recorded_command *recorded_create(const command *record)
{
    const size_t body_at =
        round_up(sizeof(recorded_command) + record->range_count * sizeof(command_range), alignof(max_align_t));
    size_t bytes = body_at + record->body_bytes;
    for (size_t i = 0; i < record->range_count; i++)
        bytes += record->ranges[i].is_snapshot ? record->ranges[i].bytes : 0;
    recorded_command *kept = calloc_or_error(bytes);
    if (!kept)
        return NULL;
    *kept = (recorded_command){.references = 1, .record = *record};
    command_range *ranges = (void *)(kept + 1);
    char *next = (char *)kept + body_at;
    kept->record.ranges = ranges;
    if (record->body)
        kept->record.body = memcpy(next, record->body, record->body_bytes);
    next += record->body_bytes;
    for (size_t i = 0; i < record->range_count; i++) {
        ranges[i] = record->ranges[i];
        if (ranges[i].is_snapshot) {
            ranges[i].address = memcpy(next, ranges[i].address, ranges[i].bytes);
            next += ranges[i].bytes;
        }
    }
    if (record->type->retain)
        record->type->retain(&kept->record);
    return kept;
}

recorded_command *recorded_create_like(const recorded_command *original, const command *record)
{
    recorded_command *kept = recorded_create(record);
    if (kept) {
        kept->record.origin = original->record.origin;
        kept->stream_index = original->stream_index;
        kept->event = original->event;
    }
    return kept;
}

recorded_command *recorded_retain(recorded_command *kept)
{
    kept->references++;
    return kept;
}

void recorded_release(recorded_command *kept)
{
    if (!kept || --kept->references > 0)
        return;
    if (kept->record.type->release)
        kept->record.type->release(&kept->record);
    free(kept);
}

ferry_status command_list_append(command_list *commands, recorded_command *added)
{
    recorded_command **slot = added ? ARRAY_ADD(commands->items, commands->count) : NULL;
    if (!slot) {
        recorded_release(added);
        return added ? error_out_of_host_memory() : ferry_last_status();
    }
    *slot = added;
    return FERRY_OK;
}

void command_list_cut(command_list *commands, size_t count)
{
    while (commands->count > count)
        recorded_release(commands->items[--commands->count]);
}

void command_list_free(command_list *commands)
{
    command_list_cut(commands, 0);
    free((void *)commands->items);
    *commands = (command_list){0};
}
