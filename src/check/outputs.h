/* Poisons a launch's ferry_out ranges, and warns of those that its kernel leaves partly unwritten. */
#ifndef FERRY_CHECK_OUTPUTS_H
#define FERRY_CHECK_OUTPUTS_H

#include "stream/command.h"

#include <ferry/launch.h>

typedef struct {
    size_t count;
    struct output {
        size_t parameter;
        void *copy; /* on the host */
        uint32_t poison;
    } each[FERRY_MAX_ARGUMENTS];
} output_set;

/* Whether the two below must run on the worker, since they wait for the kernel. */
bool outputs_need_a_wait(const command *record);

/* Call this before the kernel, and call outputs_finish even if it fails. */
ferry_status outputs_poison(output_set *outputs, const command *record, const command_turn *turn);
/* Call this after the kernel. `status` is the launch's status so far. */
ferry_status outputs_finish(const output_set *outputs, const command *record, command_turn *turn, ferry_status status);

#endif
