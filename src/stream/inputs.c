/* Snapshots of small inputs. A small host array is copied at the call, so that one on the stack need not outlive it.
 *
 * A snapshot must not overtake a queued command that writes the array, which stream/host_writes.h knows of. */
#include "base/numbers.h"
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

bool range_is_small_input(const command_range *range)
{
    return !range->storage && range->access == ACCESS_READ &&
           (range->bytes <= LARGEST_SMALL_INPUT || os_is_on_this_stack(range->address));
}

bool stream_can_snapshot(ferry_stream *stream, const command *record, size_t range)
{
    return range_is_small_input(&record->ranges[range]) && !recording_of(stream) &&
           !host_writes_find(stream, command_area(record, range), true).stream;
}

/* Leaves out the gaps, which queued work may be writing. */
static char *copy_rows(char *to, const char *from, box area)
{
    for (size_t z = 0; z < area.shape.slices; z++) {
        for (size_t y = 0; y < area.shape.rows; y++) {
            const size_t offset = z * area.pitch.slice + y * area.pitch.row;
            memcpy(to + offset, from + offset, area.shape.row_bytes);
        }
    }
    return to;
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
        turn->places[i].host = copy_rows(aligned, range->address, command_area(record, i));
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
