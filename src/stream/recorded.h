/* A command that is kept, so that it can be submitted any number of times. */
#ifndef FERRY_STREAM_RECORDED_H
#define FERRY_STREAM_RECORDED_H

#include "stream/command.h"

/* Counted. Only the holder of the one reference may change it. Its ranges, its body and the snapshots of its inputs
 * follow it. */
typedef struct {
    atomic_uint references;
    command record;        /* with its origin */
    unsigned stream_index; /* which of the recording's streams it was queued on, from 0 */
    size_t event;          /* of a COMMAND_RECORD or a COMMAND_AFTER: its number among the recording's events */
    uint64_t thread;
    bool has_note; /* a planner made it, and says from what */
} recorded_command;

/* NULL, with the error set, if the host is out of memory. */
recorded_command *recorded_create(const command *record);
/* The same, with all else that `original` says. */
recorded_command *recorded_create_like(const recorded_command *original, const command *record);
recorded_command *recorded_retain(recorded_command *kept);
/* Accepts NULL. */
void recorded_release(recorded_command *kept);

/* Zero is empty. It has a reference to each. */
typedef struct {
    recorded_command **items;
    size_t count;
} command_list;

/* Takes the reference, also when it fails. Fails for NULL, whose error has been set. */
ferry_status command_list_append(command_list *commands, recorded_command *added);
void command_list_cut(command_list *commands, size_t count);
void command_list_free(command_list *commands);

#endif
