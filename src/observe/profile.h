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
} counter;

/* The totals of one call site. It also serves for the launches of one kernel, and then `key.file` is the kernel's
 * name. */
typedef struct {
    ferry_site key;
    counter launches;
    double shortest_launch;
    double longest_launch;

    counter transfers; /* uploads, downloads and migrations */
    size_t staged_bytes;
    size_t internal_bytes;
    counter stalls; /* waits that followed a launch and left the device idle */
    size_t launches_before_stalls;
    counter repeated_uploads;
    counter round_trips;
    counter tiny_copies;
    counter tiny_launches;
    counter mapped_rereads;

    counter poor_blocks;
    const char *poor_kernel; /* the latest with such a block, which the next two describe */
    ferry_grid poor_grid;
    size_t block_multiple;

    counter migrations;
    size_t bytes_migrated_up;
    size_t repeated_migrations; /* migrations of bytes that were refetched or bounced */
    size_t refetched_bytes;
    size_t bounced_bytes;
} site_stats;

enum {
    MAX_SITES = 4096,
    TINY_COPY_BYTES = 4096,
    TINY_LAUNCH_THREADS = 1024
};

typedef struct {
    site_stats *slots[2 * MAX_SITES];
    size_t count;
    site_stats rest; /* the totals of all keys that did not fit */
} stats_table;

typedef struct {
    double start;
    breakdown split;
    counter launches;
    counter uploads;
    counter downloads;
    counter waits;
    double pinning_seconds;
    stats_table sites;
    stats_table kernels;
    traffic history;

    double busy_until;
    size_t launches_since_stall;
    site_stats *stalled_by; /* the device has had nothing to do since that site's wait */
} profile;

/* NULL if the host is out of memory. */
profile *profile_create(double start);
void profile_destroy(profile *totals);
void profile_add(profile *totals, const observation *seen);

/* Iterates over the table. Start with `*cursor` at 0. Returns NULL after the last entry. */
const site_stats *stats_table_next(const stats_table *table, size_t *cursor);

/* summary.c: the figures up to `end`, for ferry_profile_release. NULL if the host is out of memory. */
ferry_profile *profile_summarise(profile *totals, double end, const char *device_name);

#endif
