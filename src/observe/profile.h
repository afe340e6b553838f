/* Running totals of a device's observations, in bounded memory. It knows nothing of drivers or clocks. */
#ifndef FERRY_OBSERVE_PROFILE_H
#define FERRY_OBSERVE_PROFILE_H

#include "observe/breakdown.h"
#include "observe/traffic.h"

#include <ferry/profile.h>

typedef struct {
    size_t count;
    size_t bytes;
    double seconds;
} tally;

/* What the calls at one site did, or the launches of one kernel: then `key` is its name. */
typedef struct {
    ferry_site key;
    tally launches;
    double shortest_launch;
    double longest_launch;

    tally transfers; /* uploads, downloads and migrations */
    size_t staged_bytes;
    size_t internal_bytes;
    tally stalls; /* waits that followed a launch and left the device idle */
    size_t launches_before_stalls;
    tally repeated_uploads;
    tally round_trips;
    tally tiny_copies;
    tally tiny_launches;
    tally mapped_rereads;

    tally poor_blocks;
    const char *poor_kernel; /* the latest with such a block, which the next two describe */
    ferry_grid poor_grid;
    size_t block_multiple;

    tally migrations;
    size_t bytes_migrated_up;
    size_t returns; /* migrations of bytes that were refetched or bounced */
    size_t refetched_bytes;
    size_t bounced_bytes;
} account;

enum {
    MAX_ACCOUNTS = 4096,
    TINY_COPY_BYTES = 4096,
    TINY_LAUNCH_THREADS = 1024
};

typedef struct {
    account *slots[2 * MAX_ACCOUNTS];
    size_t count;
    account rest; /* for keys that find no room */
} ledger;

typedef struct {
    double start;
    breakdown split;
    tally launches;
    tally uploads;
    tally downloads;
    tally waits;
    double pinning_seconds;
    ledger sites;
    ledger kernels;
    traffic history;

    double busy_until;
    size_t launches_since_stall;
    account *stalled_by; /* the device has had nothing to do since that site's wait */
} profile;

/* NULL if the host is out of memory. */
profile *profile_create(double start);
void profile_destroy(profile *totals);
void profile_add(profile *totals, const observation *seen);

/* The account after the place `*cursor`, which starts at 0; NULL after the last. */
const account *ledger_next(const ledger *book, size_t *cursor);

/* summary.c: the figures up to `end`, for ferry_profile_release. NULL if the host is out of memory. */
ferry_profile *profile_summarise(profile *totals, double end, const char *device_name);

#endif
