/* The one way that host memory reaches kernels, for launches, raw OpenCL calls and libraries alike.
 *
 * The binder leaves a command as it is, and makes a second whose ranges kernels can reach. A host range stays where
 * it is if the device works in the host's memory and the kernel allows that. Otherwise it becomes scratch memory,
 * with an upload before the command and a download after it. Ranges that overlap share one scratch buffer, so that
 * they still alias. */
#ifndef FERRY_LAUNCH_BINDER_H
#define FERRY_LAUNCH_BINDER_H

#include "stream/command.h"

#include <ferry/launch.h>

/* What the code that gets a range needs of it. */
typedef struct {
    size_t argument;           /* its index, for messages */
    size_t alignment;          /* of the pointer's type */
    size_t in_place_alignment; /* of host memory that is used where it is; 0 if only a buffer will do */
    bool may_write;            /* whatever the range's access says */
    bool is_constant;          /* so its buffer must be no larger than constant memory */
} range_needs;

/* A range that is not used where it is. */
typedef struct {
    command_range source; /* for a bare pointer, its whole allocation */
    command_range copy;
    size_t index; /* among the command's ranges */
} bound_range;

typedef struct {
    ferry_stream *stream;
    command bound;
    const range_needs *needs;
    size_t failed_argument; /* the argument that binder_plan failed for */

    command_range ranges[FERRY_MAX_ARGUMENTS];
    bound_range moved[FERRY_MAX_ARGUMENTS]; /* those that share no buffer last, the rest by address */
    size_t moved_count;
    /* At the first range of each buffer: the buffer, and a second if only what changes is to come back. */
    command_range scratch[FERRY_MAX_ARGUMENTS][2];
} binder;

/* Fills in `bound`, and takes the scratch memory. Call binder_finish even if it fails. `plan` need not be zeroed. */
ferry_status binder_plan(binder *plan, ferry_stream *stream, const command *record, const range_needs *needs);
/* Queues the bound command between its copies, or else fails the stream with this thread's error. */
ferry_status binder_finish(binder *plan, ferry_status status);

#endif
