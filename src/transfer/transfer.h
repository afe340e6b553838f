/* Copies and fills as commands, for use between stream_begin and stream_end. */
#ifndef FERRY_TRANSFER_TRANSFER_H
#define FERRY_TRANSFER_TRANSFER_H

#include "stream/command.h"
#include "transfer/layout.h"

#include <ferry/route.h>

typedef struct {
    command_range range;
    pitches pitch;
} copy_end;

/* Mapped memory is copied as the host memory that it is. */
static inline command_range transfer_end(command_range range, access_mode access)
{
    range.access = access;
    if (range.host) {
        range.buffer = NULL;
        range.offset = 0;
    }
    return range;
}

static inline view transfer_view(const command_range *range, pitches pitch)
{
    if (range->copies_take_parent)
        return (view){.buffer = range->parent, .offset = range->origin + range->offset, .pitch = pitch};
    return (view){.buffer = range->buffer, .offset = range->offset, .host = range->host, .pitch = pitch};
}

/* The extent is not empty, and the ends do not overlap. */
ferry_status transfer_submit_copy(ferry_site site, ferry_stream *stream, const copy_end *to, const copy_end *from,
                                  extent shape);

/* The same for a plain copy of `from->bytes`. */
ferry_status transfer_submit_row(ferry_site site, ferry_stream *stream, const command_range *to,
                                 const command_range *from);

/* The route that such a copy would take now. Needs no stream. */
ferry_route transfer_route(const copy_end *to, const copy_end *from, extent shape);

/* Fills the range, which is not empty, with copies of a value of any size, taken now. */
ferry_status transfer_submit_fill(ferry_site site, ferry_stream *stream, const command_range *to, const void *value,
                                  size_t value_bytes);

/* Sets each byte of a range of the turn's device, as a part of the command that is running. */
ferry_status transfer_enqueue_byte_fill(const command_turn *turn, const command_range *to, unsigned char value);

/* The shape of a copy command, and the pitches of one of its ranges. */
void transfer_layout(const command *copy, size_t range, extent *shape, pitches *pitch);

#endif
