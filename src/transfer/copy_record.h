/* A copy as a command, for the files of this folder that make one. */
#ifndef FERRY_TRANSFER_COPY_RECORD_H
#define FERRY_TRANSFER_COPY_RECORD_H

#include "transfer/transfer.h"

enum {
    TO,
    FROM,
    ENDS
};

/* The body of every COMMAND_COPY starts with one. */
typedef struct {
    pitches pitch[ENDS];
    extent shape;
} copy_body;

/* Fills in the ranges of a copy between these ends. */
copy_body copy_between(const copy_end *to, const copy_end *from, extent shape, command_range ranges[ENDS]);

/* Fills in the pitches that are 0, and checks the others. The options' names for them start with `prefix`. */
ferry_status copy_complete_pitches(const char *prefix, extent shape, pitches *pitch);

/* Fills in the range of the end at `pointer`, whose pitches are set. */
ferry_status copy_locate_end(ferry_site site, access_mode access, const void *pointer, extent shape, copy_end *end);

/* Checks and queues a copy between two pointers, on a stream that was checked. The ends have only their pitches. */
ferry_status copy_queue(ferry_site site, ferry_stream *stream, void *to, copy_end target, const void *from,
                        copy_end source, extent shape);

/* pixel_route.c: queues a copy that was checked, is not empty, and has a 2D or 3D image at an end. */
ferry_status pixels_queue(ferry_site site, ferry_stream *stream, const copy_end *to, const copy_end *from, extent shape,
                          size_t pixel_bytes);

/* pixel_copy.c: ferry_copy, on a stream that was checked. */
ferry_status pixels_copy_whole(ferry_site site, ferry_stream *stream, void *to, const void *from, size_t bytes);

#endif
