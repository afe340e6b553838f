/* Snapshots of small inputs. A small host array is copied at the call, so that one on the stack need not outlive it.
 *
 * A snapshot must not overtake a queued command that writes the array. So a stream keeps a list of the ordinary
 * memory that its unfinished commands may write, and an event passes that list on to the streams that wait for it. A
 * host function may write anything. Ferry's own (ORIGIN_INTERNAL) are exempt: users cannot know of them, so they
 * write none of their memory. */
#include "base/numbers.h"
#include "stream/progress.h"
#include "stream/state.h"

#include <stdlib.h>
#include <string.h>

/* The same as CUDA's. */
#define LARGEST_SMALL_INPUT (64 * KIB)
/* Enough for any type, since a kernel may use the copy where it is. */
#define INPUT_ALIGNMENT 128

typedef struct {
    list_link link;
    uint64_t number;
    size_t bytes;
    char room[];
} input;

static host_write hull(host_write a, host_write b, stream_point writer)
{
    return (host_write){smaller(a.start, b.start), larger(a.end, b.end), writer};
}

/* `latest` follows every writer in the list. */
static void add_write(host_writes *known, host_write added, stream_point latest)
{
    for (size_t i = known->count; i-- > 0;) {
        const host_write *each = &known->entries[i];
        const bool is_repeated = each->writer.stream == added.writer.stream &&
                                 each->writer.number <= added.writer.number && each->start == added.start &&
                                 each->end == added.end;
        if (is_repeated || point_has_passed(each->writer))
            known->entries[i] = known->entries[--known->count];
    }
    if (known->count < COUNT_OF(known->entries)) {
        known->entries[known->count++] = added;
        return;
    }
    host_write *nearest = known->entries;
    for (host_write *each = known->entries; each < known->entries + known->count; each++) {
        const host_write with_each = hull(*each, added, latest);
        const host_write with_nearest = hull(*nearest, added, latest);
        if (with_each.end - with_each.start < with_nearest.end - with_nearest.start)
            nearest = each;
    }
    *nearest = hull(*nearest, added, latest);
}

void inputs_note_writes(const command *record, stream_point point)
{
    if (record->type->kind == COMMAND_HOST_FUNCTION && origin_now().kind != ORIGIN_INTERNAL)
        add_write(&point.stream->host_writes, (host_write){0, UINTPTR_MAX, point}, point);
    for (size_t i = 0; i < record->range_count; i++) {
        const command_range *range = &record->ranges[i];
        const uintptr_t start = (uintptr_t)range->address;
        if (!range->storage && range_writes(range))
            add_write(&point.stream->host_writes, (host_write){start, start + range->bytes, point}, point);
    }
}

void inputs_follow_writes(const host_writes *earlier, stream_point point)
{
    for (size_t i = 0; i < earlier->count; i++)
        add_write(&point.stream->host_writes, earlier->entries[i], point);
}

bool range_is_small_input(const command_range *range)
{
    return !range->storage && range->access == ACCESS_READ &&
           (range->bytes <= LARGEST_SMALL_INPUT || os_is_on_this_stack(range->address));
}

bool stream_can_snapshot(const ferry_stream *stream, const command_range *range)
{
    if (!range_is_small_input(range) || recording_of(stream))
        return false;
    for (size_t i = 0; i < stream->host_writes.count; i++) {
        const host_write *each = &stream->host_writes.entries[i];
        const bool is_the_caller = each->writer.stream == worker_of && each->writer.number == worker_of->issued + 1;
        if (!is_the_caller && !point_has_passed(each->writer) &&
            ranges_overlap(each->start, each->end - each->start, (uintptr_t)range->address, range->bytes))
            return false;
    }
    return true;
}

ferry_status inputs_snapshot(const command *record, const command_turn *turn)
{
    for (size_t i = 0; i < record->range_count; i++) {
        const command_range *range = &record->ranges[i];
        if (!range->is_snapshot || turn->places[i].host != range->address)
            continue;
        input *copy = malloc(sizeof *copy + INPUT_ALIGNMENT + range->bytes);
        if (!copy)
            return error_out_of_host_memory();
        *copy = (input){.number = turn->number, .bytes = range->bytes};
        char *aligned = copy->room + (INPUT_ALIGNMENT - (uintptr_t)copy->room % INPUT_ALIGNMENT);
        turn->places[i].host = memcpy(aligned, range->address, range->bytes);
        list_append(&turn->stream->inputs, &copy->link);
        turn->stream->input_bytes += range->bytes;
    }
    return FERRY_OK;
}

void inputs_release(ferry_stream *stream, uint64_t number)
{
    while (stream->inputs.first && CONTAINER_OF(stream->inputs.first, input, link)->number <= number) {
        input *oldest = CONTAINER_OF(list_take_first(&stream->inputs), input, link);
        stream->input_bytes -= oldest->bytes;
        free(oldest);
    }
}
