#include "observe/profile.h"

#include "base/numbers.h"
#include "observe/sampling.h"

#include <stdlib.h>

profile *profile_create(double start)
{
    profile *totals = calloc(1, sizeof *totals);
    if (totals)
        totals->start = totals->busy_until = totals->split.settled.until = start;
    return totals;
}

void profile_destroy(profile *totals)
{
    if (!totals)
        return;
    for (size_t i = 0; i < COUNT_OF(totals->sites.slots); i++) {
        free(totals->sites.slots[i]);
        free(totals->kernels.slots[i]);
    }
    free(totals);
}

static site_stats *stats_for(stats_table *table, ferry_site key)
{
    size_t index = sampling_mix(sampling_mix(0, (uintptr_t)key.file), (uint64_t)key.line) % COUNT_OF(table->slots);
    for (; table->slots[index]; index = (index + 1) % COUNT_OF(table->slots)) {
        if (table->slots[index]->key.file == key.file && table->slots[index]->key.line == key.line)
            return table->slots[index];
    }
    site_stats *added = table->count < MAX_SITES ? calloc(1, sizeof *added) : NULL;
    if (!added)
        return &table->rest;
    added->key = key;
    table->count++;
    return table->slots[index] = added;
}

const site_stats *stats_table_next(const stats_table *table, size_t *cursor)
{
    while (*cursor < COUNT_OF(table->slots)) {
        const site_stats *found = table->slots[(*cursor)++];
        if (found)
            return found;
    }
    return (*cursor)++ == COUNT_OF(table->slots) ? &table->rest : NULL;
}

static void count(counter *sum, size_t bytes, double seconds)
{
    sum->count++;
    sum->bytes = capped_sum(sum->bytes, bytes);
    sum->seconds += seconds;
}

static size_t volume(const size_t sides[3])
{
    return capped_product(capped_product(sides[0], sides[1]), sides[2]);
}

static void add_busy_time(profile *totals, phase of, const observation *seen)
{
    breakdown_add(&totals->split, of, seen->start > totals->start ? seen->start : totals->start,
                  seen->end > totals->start ? seen->end : totals->start);
    if (totals->stalled_by && of != PHASE_BUILD && of != PHASE_PINNING && seen->start > totals->busy_until)
        totals->stalled_by->stalls.seconds += seen->start - totals->busy_until;
    totals->stalled_by = NULL;
    totals->busy_until = seen->end > totals->busy_until ? seen->end : totals->busy_until;
}

/* For a tiny command, the host's part or the device's sets the pace, whichever is longer. */
static double cost_of_call(const observation *seen)
{
    const double on_host = seen->issue_ended - seen->issued - seen->pinning_seconds;
    return on_host > observation_seconds(seen) ? on_host : observation_seconds(seen);
}

static void count_redundant_transfer(profile *totals, site_stats *site, const observation *seen)
{
    double wasted = 0;
    const traffic_kind kind = seen->host.bytes > 0 ? traffic_classify(&totals->history, seen, &wasted) : TRAFFIC_NEEDED;
    if (kind == TRAFFIC_ROUND_TRIP)
        count(&site->round_trips, seen->host.bytes, wasted);
    else if (kind == TRAFFIC_REPEATED)
        count(seen->kind == OBSERVED_LAUNCH ? &site->mapped_rereads : &site->repeated_uploads, seen->host.bytes,
              wasted);
}

/* The hardware runs a block in whole warps. A block is poor if a quarter of their lanes have no thread, although the
 * grid is large enough to fill them. No device needs a multiple above 64, though some prefer one. */
static void count_poor_block(site_stats *site, const observation *seen)
{
    const size_t multiple = smaller(larger(seen->block_multiple, 1), 64);
    const size_t threads = volume(seen->grid.block);
    const size_t lanes = round_up(threads, multiple);
    if (volume(seen->grid.threads) < 4 * (size_t)TINY_LAUNCH_THREADS || 4 * threads > 3 * lanes)
        return;
    count(&site->poor_blocks, 0, observation_seconds(seen) * (double)(lanes - threads) / (double)lanes);
    site->poor_kernel = seen->name;
    site->poor_grid = seen->grid;
    site->block_multiple = multiple;
}

/* The kernel library fits its grids to the device, and gives a CPU a few long-running threads. So its launches are
 * judged by the size of their arrays. */
static bool is_tiny_launch(const observation *seen)
{
    if (seen->origin != ORIGIN_USER)
        return seen->largest_range <= TINY_LAUNCH_THREADS * sizeof(uint32_t);
    return seen->grid.dimensions > 0 && volume(seen->grid.threads) <= TINY_LAUNCH_THREADS;
}

static void add_launch(profile *totals, const observation *seen)
{
    const double seconds = observation_seconds(seen);
    add_busy_time(totals, PHASE_KERNELS, seen);
    count(&totals->launches, 0, seconds);

    site_stats *kernel = stats_for(&totals->kernels, ferry_site_of(seen->name, 0));
    if (kernel->launches.count == 0 || seconds < kernel->shortest_launch)
        kernel->shortest_launch = seconds;
    if (seconds > kernel->longest_launch)
        kernel->longest_launch = seconds;
    count(&kernel->launches, 0, seconds);

    if (seen->origin == ORIGIN_INTERNAL)
        return;
    totals->launches_since_stall++;
    site_stats *site = stats_for(&totals->sites, seen->site);
    count(&site->launches, 0, seconds);
    if (is_tiny_launch(seen))
        count(&site->tiny_launches, 0, cost_of_call(seen));
    if (seen->origin == ORIGIN_USER)
        count_poor_block(site, seen);
    count_redundant_transfer(totals, site, seen);
}

static site_stats *add_transfer(profile *totals, const observation *seen, bool is_upload)
{
    site_stats *site = stats_for(&totals->sites, seen->site);
    add_busy_time(totals, is_upload ? PHASE_UPLOAD : PHASE_DOWNLOAD, seen);
    count(is_upload ? &totals->uploads : &totals->downloads, seen->bytes, observation_seconds(seen));
    count(&site->transfers, seen->bytes, observation_seconds(seen));
    site->internal_bytes += seen->origin == ORIGIN_INTERNAL ? seen->bytes : 0;
    return site;
}

static void add_copy(profile *totals, const observation *seen)
{
    site_stats *site = add_transfer(totals, seen, seen->kind == OBSERVED_UPLOAD);
    site->staged_bytes += seen->route == FERRY_ROUTE_STAGED ? seen->bytes : 0;
    if (seen->origin == ORIGIN_USER && seen->bytes < TINY_COPY_BYTES)
        count(&site->tiny_copies, seen->bytes, cost_of_call(seen));
    if (seen->origin != ORIGIN_INTERNAL)
        count_redundant_transfer(totals, site, seen);
}

static void add_migration(profile *totals, const observation *seen)
{
    site_stats *site = add_transfer(totals, seen, seen->to_device);
    count(&site->migrations, seen->bytes, observation_seconds(seen));
    site->bytes_migrated_up += seen->to_device ? seen->bytes : 0;
    site->repeated_migrations += seen->refetched_bytes + seen->bounced_bytes > 0;
    site->refetched_bytes += seen->refetched_bytes;
    site->bounced_bytes += seen->bounced_bytes;
}

static void add_wait(profile *totals, const observation *seen)
{
    count(&totals->waits, 0, observation_seconds(seen));
    if (!seen->left_idle || seen->origin != ORIGIN_USER || totals->launches_since_stall == 0)
        return;
    totals->stalled_by = stats_for(&totals->sites, seen->site);
    totals->stalled_by->stalls.count++;
    totals->stalled_by->launches_before_stalls += totals->launches_since_stall;
    totals->launches_since_stall = 0;
}

void profile_add(profile *totals, const observation *seen)
{
    switch (seen->kind) {
    case OBSERVED_LAUNCH:
        add_launch(totals, seen);
        break;
    case OBSERVED_UPLOAD:
    case OBSERVED_DOWNLOAD:
        add_copy(totals, seen);
        break;
    case OBSERVED_MIGRATION:
        add_migration(totals, seen);
        break;
    case OBSERVED_COPY:
        add_busy_time(totals, PHASE_OTHER, seen);
        break;
    case OBSERVED_BUILD:
        add_busy_time(totals, PHASE_BUILD, seen);
        break;
    case OBSERVED_PINNING:
        add_busy_time(totals, PHASE_PINNING, seen);
        totals->pinning_seconds += observation_seconds(seen);
        break;
    case OBSERVED_WAIT:
        add_wait(totals, seen);
        break;
    default:
        break;
    }
}
