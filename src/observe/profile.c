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

static account *account_for(ledger *book, ferry_site key)
{
    size_t index = sampling_mix(sampling_mix(0, (uintptr_t)key.file), (uint64_t)key.line) % COUNT_OF(book->slots);
    for (; book->slots[index]; index = (index + 1) % COUNT_OF(book->slots)) {
        if (book->slots[index]->key.file == key.file && book->slots[index]->key.line == key.line)
            return book->slots[index];
    }
    account *opened = book->count < MAX_ACCOUNTS ? calloc(1, sizeof *opened) : NULL;
    if (!opened)
        return &book->rest;
    opened->key = key;
    book->count++;
    return book->slots[index] = opened;
}

const account *ledger_next(const ledger *book, size_t *cursor)
{
    while (*cursor < COUNT_OF(book->slots)) {
        const account *found = book->slots[(*cursor)++];
        if (found)
            return found;
    }
    return (*cursor)++ == COUNT_OF(book->slots) ? &book->rest : NULL;
}

static void count(tally *sum, size_t bytes, double seconds)
{
    sum->count++;
    sum->bytes = capped_sum(sum->bytes, bytes);
    sum->seconds += seconds;
}

static size_t volume(const size_t sides[3])
{
    return capped_product(capped_product(sides[0], sides[1]), sides[2]);
}

static void occupy(profile *totals, phase of, const observation *seen)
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
    const double on_host = seen->handed_over - seen->issued - seen->pinning_seconds;
    return on_host > observation_seconds(seen) ? on_host : observation_seconds(seen);
}

static void judge_host_data(profile *totals, account *site, const observation *seen)
{
    double wasted = 0;
    const traffic_verdict verdict =
        seen->host.bytes > 0 ? traffic_judge(&totals->history, seen, &wasted) : TRAFFIC_NEEDED;
    if (verdict == TRAFFIC_ROUND_TRIP)
        count(&site->round_trips, seen->host.bytes, wasted);
    else if (verdict == TRAFFIC_REPEATED)
        count(seen->kind == OBSERVED_LAUNCH ? &site->mapped_rereads : &site->repeated_uploads, seen->host.bytes,
              wasted);
}

/* A block is run in whole groups of lanes. It is poor if a quarter of them have no thread, in a grid that could fill
 * them. No device needs a multiple above 64, though some prefer one. */
static void judge_block(account *site, const observation *seen)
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

/* The library fits its grids to the device, and gives a CPU a few long threads: so there the arrays tell. */
static bool is_tiny_launch(const observation *seen)
{
    if (seen->origin != ORIGIN_USER)
        return seen->largest_range <= TINY_LAUNCH_THREADS * sizeof(uint32_t);
    return seen->grid.dimensions > 0 && volume(seen->grid.threads) <= TINY_LAUNCH_THREADS;
}

static void add_launch(profile *totals, const observation *seen)
{
    const double seconds = observation_seconds(seen);
    occupy(totals, PHASE_KERNELS, seen);
    count(&totals->launches, 0, seconds);

    account *kernel = account_for(&totals->kernels, ferry_site_of(seen->name, 0));
    if (kernel->launches.count == 0 || seconds < kernel->shortest_launch)
        kernel->shortest_launch = seconds;
    if (seconds > kernel->longest_launch)
        kernel->longest_launch = seconds;
    count(&kernel->launches, 0, seconds);

    if (seen->origin == ORIGIN_INTERNAL)
        return;
    totals->launches_since_stall++;
    account *site = account_for(&totals->sites, seen->site);
    count(&site->launches, 0, seconds);
    if (is_tiny_launch(seen))
        count(&site->tiny_launches, 0, cost_of_call(seen));
    if (seen->origin == ORIGIN_USER)
        judge_block(site, seen);
    judge_host_data(totals, site, seen);
}

static account *add_transfer(profile *totals, const observation *seen, bool is_upload)
{
    account *site = account_for(&totals->sites, seen->site);
    occupy(totals, is_upload ? PHASE_UPLOAD : PHASE_DOWNLOAD, seen);
    count(is_upload ? &totals->uploads : &totals->downloads, seen->bytes, observation_seconds(seen));
    count(&site->transfers, seen->bytes, observation_seconds(seen));
    site->internal_bytes += seen->origin == ORIGIN_INTERNAL ? seen->bytes : 0;
    return site;
}

static void add_copy(profile *totals, const observation *seen)
{
    account *site = add_transfer(totals, seen, seen->kind == OBSERVED_UPLOAD);
    site->staged_bytes += seen->route == FERRY_ROUTE_STAGED ? seen->bytes : 0;
    if (seen->origin == ORIGIN_USER && seen->bytes < TINY_COPY_BYTES)
        count(&site->tiny_copies, seen->bytes, cost_of_call(seen));
    if (seen->origin != ORIGIN_INTERNAL)
        judge_host_data(totals, site, seen);
}

static void add_migration(profile *totals, const observation *seen)
{
    account *site = add_transfer(totals, seen, seen->to_device);
    count(&site->migrations, seen->bytes, observation_seconds(seen));
    site->bytes_migrated_up += seen->to_device ? seen->bytes : 0;
    site->returns += seen->refetched_bytes + seen->bounced_bytes > 0;
    site->refetched_bytes += seen->refetched_bytes;
    site->bounced_bytes += seen->bounced_bytes;
}

static void add_wait(profile *totals, const observation *seen)
{
    count(&totals->waits, 0, observation_seconds(seen));
    if (!seen->left_idle || seen->origin != ORIGIN_USER || totals->launches_since_stall == 0)
        return;
    totals->stalled_by = account_for(&totals->sites, seen->site);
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
        occupy(totals, PHASE_OTHER, seen);
        break;
    case OBSERVED_BUILD:
        occupy(totals, PHASE_BUILD, seen);
        break;
    case OBSERVED_PINNING:
        occupy(totals, PHASE_PINNING, seen);
        totals->pinning_seconds += observation_seconds(seen);
        break;
    case OBSERVED_WAIT:
        add_wait(totals, seen);
        break;
    default:
        break;
    }
}
