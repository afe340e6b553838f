/* One finished piece of work, on the host's clock: what the recorder makes, and the trace and the profile read. */
#ifndef FERRY_OBSERVE_OBSERVATION_H
#define FERRY_OBSERVE_OBSERVATION_H

#include "base/origin.h"

#include <ferry/launch.h>
#include <ferry/route.h>

typedef enum {
    /* On a stream. */
    OBSERVED_LAUNCH,
    OBSERVED_UPLOAD,
    OBSERVED_DOWNLOAD,
    OBSERVED_COPY, /* any other, or a fill */
    OBSERVED_HOST_FUNCTION,
    OBSERVED_EVENT,
    OBSERVED_AFTER,
    OBSERVED_OTHER,
    /* On a thread. */
    OBSERVED_MIGRATION,
    OBSERVED_STAGING,
    OBSERVED_PINNING,
    OBSERVED_BUILD,
    OBSERVED_WAIT,
    OBSERVED_RANGE
} observed_kind;

/* The host memory that a transfer moved, or the largest range of mapped memory that a launch only read. */
typedef struct {
    const char *address;
    size_t bytes;         /* 0 if there is none that is worth following */
    uint64_t fingerprint; /* 0 if its contents are not known */
    uint64_t epoch;       /* two commands have the same epoch if the host had no chance to access the data in between */
} host_data;

typedef struct {
    observed_kind kind;
    /* A command's name, and any site's file, are compared by address and last as long as the profile. */
    const char *name;
    ferry_site site;
    origin_kind origin;
    double start;
    double end;
    double issued; /* the host spent from here to `issue_ended` on issuing the command */
    double issue_ended;
    double pinning_seconds; /* the part of a transfer that went on making staging memory */

    size_t bytes;
    ferry_route route;
    host_data host;
    ferry_grid grid; /* of no dimensions for the user's own OpenCL calls, which count as a launch */
    size_t block_multiple;
    size_t largest_range; /* of a launch, in bytes */
    uint64_t link;        /* the same for an event and the commands that await it */

    bool to_device; /* of a migration, like the next two */
    size_t refetched_bytes;
    size_t bounced_bytes;
    bool left_idle; /* a wait ended with nothing queued on the device */
} observation;

/* Its duration without the one-time cost of pinning, which is what it would take if repeated. */
static inline double observation_seconds(const observation *seen)
{
    const double seconds = seen->end - seen->start - seen->pinning_seconds;
    return seconds > 0 ? seconds : 0;
}

#endif
