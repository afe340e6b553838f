/* Other forms of a launch that has been checked and bound, for one that is issued again and again. */
#ifndef FERRY_LAUNCH_RECORDED_LAUNCH_H
#define FERRY_LAUNCH_RECORDED_LAUNCH_H

#include "launch/record.h"
#include "stream/recorded.h"

/* NULL if the command is no launch. */
static inline const launch_body *launch_body_of(const command *record)
{
    return record->type == &launch_type ? record->body : NULL;
}

/* The same launch on a kernel object of its own, whose arguments are set once. It is not for listeners.
 * NULL, with no error set, if its arguments may change from one issue to the next. */
recorded_command *launch_preset(const recorded_command *launch);

/* The same launch of the kernel as condition_add instruments it. `latch` is NULL unless it is to set that.
 * NULL, with no error set, if there is none. */
recorded_command *launch_on_condition(const recorded_command *launch, const command_range *condition,
                                      const command_range *latch);

/* For the holder of the only reference. The value has the parameter's size, and the range is the same kind of memory.
 */
void launch_replace_value(recorded_command *launch, size_t parameter, const void *value);
void launch_replace_range(recorded_command *launch, size_t parameter, const command_range *range);
/* Whether the driver can be given its pointers, by a second build if need be. Sets no error. */
bool launch_can_be_issued(const command *launch);

#endif
