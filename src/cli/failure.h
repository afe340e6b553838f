/* The command reports errors as the library does, as a status and ferry_last_error(). main prints them. */
#ifndef FERRY_CLI_FAILURE_H
#define FERRY_CLI_FAILURE_H

#include "base/format.h"
#include "base/numbers.h"

#include <ferry.h>

#include <stdio.h>

/* A line of the command's own source means nothing to its users. */
#undef FERRY_HERE
#define FERRY_HERE FERRY_NOWHERE

/* A mistake on the command line, which exits with 2. The library never returns this status. */
#define STATUS_USAGE FERRY_ERR_USER

#define failure(status, ...) (ferry_set_error(status, __VA_ARGS__), (ferry_status)(status))
#define usage_failure(...) failure(STATUS_USAGE, __VA_ARGS__)
#define memory_failure() failure(FERRY_ERR_OUT_OF_MEMORY, "out of host memory")

/* Puts `context` in front of the error if `status` is a failure, and returns `status`. */
static inline ferry_status failure_within(ferry_status status, const char *context)
{
    if (status != FERRY_OK)
        ferry_set_error(status, "%s: %s", context, ferry_last_error());
    return status;
}

#endif
