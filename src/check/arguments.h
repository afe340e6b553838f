/* A launch's arguments, as the checks see them. For a raw OpenCL call, its ranges count as its arguments. */
#ifndef FERRY_CHECK_ARGUMENTS_H
#define FERRY_CHECK_ARGUMENTS_H

#include "check/footprint.h"
#include "launch/record.h"

static inline const launch_body *launch_of(const command *record)
{
    return record->type->kind == COMMAND_LAUNCH ? record->body : NULL;
}

static inline size_t argument_count(const command *record)
{
    const launch_body *launch = launch_of(record);
    return launch ? launch->kernel->info.parameter_count : record->range_count;
}

/* NULL unless the argument is device memory that may get written. */
const command_range *writable_range_of(const command *record, size_t parameter);

/* Whether the range is declared with this access, and the kernel cannot reach its bytes through another argument or a
 * stored pointer with a different access. */
bool is_only_used_as(const command *record, const command_range *range, access_mode declared);

/* "kernel 'blur', argument 1 (global float *dst)", or for a command of Ferry's own, what the user called. */
typedef struct {
    char text[256];
} argument_words;

argument_words name_argument(const command *record, size_t parameter);

#endif
