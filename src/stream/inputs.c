/* Snapshots of small inputs. A small host array is copied at the call, so that one on the stack need not outlive it.
 *
 * A snapshot must not overtake a queued command that writes the array, which stream/host_writes.h knows of.
 *
 * A host function may write any array, and nothing tells its writes from the caller's. So for a stack array, which may
 * not last, the call waits for the function. The wait has a limit, since the function may be waiting for the caller.
 * After that, a function with a pointer into the stack is taken for the writer. Behind any other, the snapshot is
 * provisional: the command fails if the array has changed by its turn. */
#include "base/numbers.h"
#include "os/clock.h"
#include "stream/progress.h"
#include "stream/state.h"

#include <stdlib.h>
#include <string.h>

/* The same as CUDA's. */
#define LARGEST_SMALL_INPUT (64 * KIB)
/* Enough for any type, since a kernel may use the copy where it is. */
#define INPUT_ALIGNMENT 128
#define LONGEST_WAIT_SECONDS 1.0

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

static bool is_stack_input(const ferry_stream *stream, const command_range *range)
{
    return range_is_small_input(range) && !range->is_snapshot && !recording_of(stream) &&
           os_is_on_this_stack(range->address);
}

void stream_await_input(ferry_stream *stream, const command_range *range, box area)
{
    if (!is_stack_input(stream, range) || works_for(stream))
        return;
    stream_point function = host_writes_find(stream, area, WRITER_ANY);
    if (!function.stream || host_writes_find(stream, area, WRITER_NAMES_IT).stream)
        return;
    const double deadline = os_now() + LONGEST_WAIT_SECONDS;
    while (function.stream && point_has_passed(stream->overdue)) {
        os_unlock(&stream->lock);
        const bool has_passed = point_wait(function, deadline);
        os_lock(&stream->lock);
        if (!has_passed)
            stream->overdue = function;
        function = host_writes_find(stream, area, WRITER_ANY);
    }
}

bool stream_can_snapshot(ferry_stream *stream, const command *record, size_t range)
{
    const command_range *source = &record->ranges[range];
    /* A host function's own arrays are gone before the stream's next function starts. */
    const writer_kind least_sure = works_for(stream) && is_stack_input(stream, source) ? WRITER_NAMES_IT : WRITER_ANY;
    return range_is_small_input(source) && !recording_of(stream) &&
           !host_writes_find(stream, command_area(record, range), least_sure).stream;
}

void stream_take_input(ferry_stream *stream, const command *record, command_range *range)
{
    const size_t index = (size_t)(range - record->ranges);
    range->is_snapshot |= stream_can_snapshot(stream, record, index);
    range->is_provisional = !point_has_passed(stream->overdue) && is_stack_input(stream, range) &&
                            !host_writes_find(stream, command_area(record, index), WRITER_HAS_STACK).stream;
    range->is_snapshot |= range->is_provisional;
}

static size_t row_offset(box area, size_t row)
{
    return row / area.shape.rows * area.pitch.slice + row % area.shape.rows * area.pitch.row;
}

/* Leaves out the gaps, which queued work may be writing. */
static char *copy_rows(char *to, const char *from, box area)
{
    for (size_t row = 0; row < area.shape.rows * area.shape.slices; row++)
        memcpy(to + row_offset(area, row), from + row_offset(area, row), area.shape.row_bytes);
    return to;
}

static bool rows_differ(const char *a, const char *b, box area)
{
    for (size_t row = 0; row < area.shape.rows * area.shape.slices; row++) {
        if (memcmp(a + row_offset(area, row), b + row_offset(area, row), area.shape.row_bytes) != 0)
            return true;
    }
    return false;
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

ferry_status inputs_verify(const command *record, const command_turn *turn)
{
    for (size_t i = 0; i < record->range_count; i++) {
        const command_range *range = &record->ranges[i];
        if (range->is_provisional && rows_differ(turn->places[i].host, range->address, command_area(record, i)))
            return error_set(FERRY_ERR_INVALID,
                             "the stack array at %p changed or went out of scope while a host function held the "
                             "command back. Keep the input in memory from malloc until a wait, or, if the function "
                             "writes it, give the function the array as its `user`.",
                             (const void *)range->address);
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
