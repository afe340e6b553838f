/* A copy as a command, for the files of this folder that make one. */
#ifndef FERRY_TRANSFER_COPY_RECORD_H
#define FERRY_TRANSFER_COPY_RECORD_H

#include "transfer/transfer.h"

enum {
    TO,
    FROM,
    ENDS
};

/* Every COMMAND_COPY starts with one. */
typedef struct {
    command header;
    command_range ranges[ENDS];
    pitches pitch[ENDS];
    extent shape;
} copy_command;

/* All but the header. */
copy_command copy_between(const copy_end *to, const copy_end *from, extent shape);

/* Fills in the pitches that are 0, and checks the others. The options' names for them start with `prefix`. */
ferry_status copy_complete_pitches(const char *prefix, extent shape, pitches *pitch);

/* Fills in the range of the end at `pointer`, whose pitches are set. */
ferry_status copy_locate_end(ferry_site site, access_mode access, const void *pointer, extent shape, copy_end *end);

/* Checks and queues a copy between two pointers, on a stream that was checked. */
ferry_status copy_queue(ferry_site site, ferry_stream *stream, void *to, pitches to_pitch, const void *from,
                        pitches from_pitch, extent shape);

#endif
