/* A command as the checks see it: the bytes that it accesses, and its name in a message. */
#ifndef FERRY_CHECK_FOOTPRINT_H
#define FERRY_CHECK_FOOTPRINT_H

#include "driver/layout.h"
#include "stream/listener.h"

/* The bytes that one range of a command is sure to access. */
typedef struct {
    const char *start;
    extent shape;
    pitches pitch;
    bool writes;
} footprint;

/* "kernel 'blur'", or for a command of Ferry's own, what the user called. */
typedef struct {
    char text[120];
} command_words;

footprint footprint_of(const command *record, size_t range);
command_words name_command(const command *record);

static inline bool runs_kernels(const command *record)
{
    return record->type->kind == COMMAND_LAUNCH || record->type->kind == COMMAND_RAW;
}

/* Whether the command may follow pointers stored in memory. The kernel library uses only its arguments. */
static inline bool may_reach_anything(const command *record, const ferry_device *device)
{
    return device->info.has_real_addresses && runs_kernels(record) && record->origin.kind != ORIGIN_STEP;
}

#endif
