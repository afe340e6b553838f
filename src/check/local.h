/* Launches a variant of a kernel that puts guards after its `local` parameters. See signature/local_guards.c. */
#ifndef FERRY_CHECK_LOCAL_H
#define FERRY_CHECK_LOCAL_H

#include "stream/command.h"

/* The launch's arguments must have passed their checks. Returns FERRY_PENDING, having done nothing, if there is no such
 * variant or no room for the guards. */
ferry_status local_launch_guarded(ferry_stream *stream, const command *launch, const ferry_arg *args);

#endif
