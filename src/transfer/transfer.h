/* Copies and fills as commands, for use between stream_begin and stream_end. */
#ifndef FERRY_TRANSFER_TRANSFER_H
#define FERRY_TRANSFER_TRANSFER_H

#include "driver/layout.h"
#include "stream/command.h"

#include <ferry/route.h>

typedef struct {
    command_range range;
    pitches pitch;
    bool is_awaited; /* the call waits for the copy, so a small source needs no snapshot */
    bool is_image;   /* 2D or 3D: the offset and the pitches are those of its rows laid one after another */
} copy_end;

/* Mapped memory is copied as the host memory that it is. */
static inline view transfer_view(placement place, pitches pitch)
{
    if (place.host || !place.buffer)
        return (view){.host = place.host, .pitch = pitch};
    if (place.buffer->copies_take_parent)
        return (view){.buffer = place.buffer->parent, .offset = place.buffer->origin + place.offset, .pitch = pitch};
    return (view){.buffer = place.buffer->handle, .offset = place.offset, .pitch = pitch};
}

/* The extent is not empty, and the ends do not overlap. */
ferry_status transfer_submit_copy(ferry_site site, ferry_stream *stream, const copy_end *to, const copy_end *from,
                                  extent shape);

/* The same for a plain copy of `from->bytes`. */
ferry_status transfer_submit_row(ferry_site site, ferry_stream *stream, const command_range *to,
                                 const command_range *from);

/* Writes to host memory only those bytes of `after` that differ from `before`. Both are the stream's device's. */
ferry_status transfer_submit_changes(ferry_site site, ferry_stream *stream, const command_range *to,
                                     const command_range *after, const command_range *before);

/* The route that such a copy would take now. Needs no stream. */
ferry_route transfer_route(const copy_end *to, const copy_end *from, extent shape);

/* Sets each byte of memory of the turn's device, as a part of the command that is running. */
ferry_status transfer_enqueue_byte_fill(const command_turn *turn, placement to, size_t bytes, unsigned char value);

/* Whether the command copies one row of bytes, between memories that are no images. */
bool transfer_is_plain_copy(const command *record);
/* Whether the fill writes one value of this size, up to 8 bytes, over and over. `*value` gets its bits. */
bool transfer_fill_repeats(const command *fill, size_t bytes, uint64_t *value);

/* The shape of a copy command, and the pitches of one of its ranges. */
void transfer_layout(const command *copy, size_t range, extent *shape, pitches *pitch);

#endif
