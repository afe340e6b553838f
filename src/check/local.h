/* Launches a kernel that has `local` parameters as its twin that guards them: see signature/local_guards.h. */
#ifndef FERRY_CHECK_LOCAL_H
#define FERRY_CHECK_LOCAL_H

#include "stream/command.h"

/* For a launch whose arguments have passed their checks. FERRY_PENDING, having done nothing, if there is no twin or no
 * room for the guards. */
ferry_status local_launch_guarded(ferry_stream *stream, const command *launch, const ferry_arg *args);

#endif
