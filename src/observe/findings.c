#include "observe/findings.h"

#include "base/format.h"
#include "base/numbers.h"

/* Below these thresholds, a problem costs too little to be worth a reader's time. */
#define NOTABLE_BYTES MIB
enum {
    NOTABLE_STALLS = 32,
    NOTABLE_TINY_CALLS = 256,
    NOTABLE_REPEATS = 3,
    /* With this many launches to each wait, the wait's cost is spread thin. */
    LAUNCHES_IN_A_BATCH = 8
};

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static bool transfer_dominated(const rule_input *input, rule_result *found)
{
    const ferry_profile *all = input->figures;
    const double exposed = all->upload_seconds + all->download_seconds;
    const size_t bytes = capped_sum(all->upload_bytes, all->download_bytes);
    if (!input->transfers_longest || all->launches == 0 || bytes < NOTABLE_BYTES || exposed <= all->kernel_seconds)
        return false;
    const counter here = input->site->transfers;
    if (input->site->internal_bytes > here.bytes / 2)
        return false;
    found->cost = (counter){all->uploads + all->downloads, bytes, exposed};
    text_format(&found->problem,
                "Transfers kept the device waiting for %s, and kernels ran for %s. %s went through here.",
                format_seconds(exposed).text, format_seconds(all->kernel_seconds).text, byte_count(here.bytes).text);
    if (input->site->staged_bytes > here.bytes / 2)
        found->remedy =
            "Keep data on the device between kernels, and do more work for each byte. For what must move, "
            "allocate FERRY_MEM_PINNED, and send it in chunks on two streams so that copies overlap kernels.";
    else
        found->remedy = "Keep data on the device between kernels, and do more work for each byte. Send what must move "
                        "in chunks on two streams, so that copies overlap kernels.";
    return true;
}

static bool wait_in_loop(const rule_input *input, rule_result *found)
{
    const counter stalls = input->site->stalls;
    if (stalls.count < NOTABLE_STALLS || input->site->launches_before_stalls >= stalls.count * LAUNCHES_IN_A_BATCH)
        return false;
    found->cost = stalls;
    text_format(&found->problem, "%zu waits for %zu launches each left the device with nothing queued.", stalls.count,
                input->site->launches_before_stalls);
    found->remedy = "A stream keeps its order by itself, so wait once, after the loop. If the host needs a result, "
                    "fetch it every few rounds, or queue the next round before waiting for an event.";
    return true;
}

static bool repeated_upload(const rule_input *input, rule_result *found)
{
    const counter repeats = input->site->repeated_uploads;
    if (repeats.count < NOTABLE_REPEATS || repeats.bytes < NOTABLE_BYTES)
        return false;
    found->cost = repeats;
    text_format(&found->problem, "%zu uploads (%s) carried data that looks unchanged since its last upload.",
                repeats.count, byte_count(repeats.bytes).text);
    found->remedy = "Copy it once into FERRY_MEM_DEVICE memory and pass that pointer, or keep a copy there with "
                    "ferry_mirror.";
    return true;
}

static bool round_trip(const rule_input *input, rule_result *found)
{
    const counter trips = input->site->round_trips;
    if (trips.bytes < NOTABLE_BYTES)
        return false;
    found->cost = trips;
    text_format(&found->problem, "%zu upload%s (%s) sent back data that had been downloaded, and looks unchanged.",
                trips.count, plural(trips.count), byte_count(trips.bytes).text);
    found->remedy = "Keep it in FERRY_MEM_DEVICE memory from one kernel to the next, and download only the result.";
    return true;
}

static bool tiny_copies(const rule_input *input, rule_result *found)
{
    const counter tiny = input->site->tiny_copies;
    if (tiny.count < NOTABLE_TINY_CALLS)
        return false;
    found->cost = tiny;
    text_format(&found->problem, "%zu copies moved %s each on average, so their time was all overhead.", tiny.count,
                byte_count(tiny.bytes / tiny.count).text);
    found->remedy =
        "Gather them into one copy; ferry_copy_strided takes rows with gaps. Pass a few numbers to a kernel "
        "by value.";
    return true;
}

static bool tiny_launches(const rule_input *input, rule_result *found)
{
    /* A reduction ends each large launch with a small one, from the same call. */
    const counter tiny = input->site->tiny_launches;
    if (tiny.count < NOTABLE_TINY_CALLS || 10 * tiny.count < 9 * input->site->launches.count)
        return false;
    found->cost = tiny;
    text_format(&found->problem, "%zu launches had work for at most %d threads each, too few to fill a GPU.",
                tiny.count, TINY_LAUNCH_THREADS);
    found->remedy = "Cover many items with one launch, by making the loop a dimension of the grid, or move the loop "
                    "into the kernel.";
    return true;
}

static bool poor_block(const rule_input *input, rule_result *found)
{
    const site_stats *site = input->site;
    if (site->poor_blocks.count == 0)
        return false;
    const size_t *block = site->poor_grid.block;
    found->cost = site->poor_blocks;
    text_format(&found->problem,
                "Kernel '%s' ran in blocks of %zu x %zu x %zu, on a device that runs %zu threads in lockstep.",
                site->poor_kernel, block[0], block[1], block[2], site->block_multiple);
    if (site->poor_grid.has_block || site->poor_grid.round_up)
        found->remedy = "Use a block of 64 to 256 threads that is a multiple of 64, or leave the choice to Ferry.";
    else
        found->remedy = "An exact grid allows only blocks that divide it. Use ferry_at_least, and check the bounds in "
                        "the kernel.";
    return true;
}

static bool thrashing(const rule_input *input, rule_result *found)
{
    const site_stats *site = input->site;
    const size_t again = site->refetched_bytes + site->bounced_bytes;
    if (site->repeated_migrations < NOTABLE_REPEATS || again < NOTABLE_BYTES)
        return false;
    const bool by_eviction = site->refetched_bytes >= site->bounced_bytes;
    found->cost = (counter){site->repeated_migrations, again,
                            site->migrations.seconds * (double)again / (double)larger(site->bytes_migrated_up, again)};
    text_format(
        &found->problem, "%s of the managed memory allocated here went back to the device, in %zu moves, after %s.",
        byte_count(again).text, site->repeated_migrations, by_eviction ? "being evicted" : "the host wrote to it");
    if (by_eviction)
        found->remedy = "The working set is larger than the device's memory. Finish all the work on one part before "
                        "the next, declaring each part with ferry_in or ferry_inout.";
    else
        found->remedy = "Make the host's changes in a kernel or with ferry_copy, or keep what the host writes in an "
                        "allocation of its own.";
    return true;
}

static bool mapped_reread(const rule_input *input, rule_result *found)
{
    const counter rereads = input->site->mapped_rereads;
    if (rereads.count < NOTABLE_REPEATS || rereads.bytes < NOTABLE_BYTES)
        return false;
    found->cost = rereads;
    text_format(
        &found->problem,
        "%zu launches read mapped memory (up to %s in all) that looks unchanged since the last, across the bus.",
        rereads.count, byte_count(rereads.bytes).text);
    found->remedy = "Mapped memory suits data that is read once. Copy this into FERRY_MEM_DEVICE memory, or allocate "
                    "it as FERRY_MEM_MANAGED.";
    return true;
}

static const struct {
    const char *name;
    bool (*applies)(const rule_input *input, rule_result *found);
} rules[FINDING_KINDS] = {
    [FERRY_FINDING_TRANSFER_DOMINATED] = {"transfer-dominated", transfer_dominated},
    [FERRY_FINDING_WAIT_IN_LOOP] = {"wait-in-loop", wait_in_loop},
    [FERRY_FINDING_REPEATED_UPLOAD] = {"repeated-upload", repeated_upload},
    [FERRY_FINDING_ROUND_TRIP] = {"round-trip", round_trip},
    [FERRY_FINDING_TINY_COPIES] = {"tiny-copies", tiny_copies},
    [FERRY_FINDING_TINY_LAUNCHES] = {"tiny-launches", tiny_launches},
    [FERRY_FINDING_POOR_BLOCK] = {"poor-block", poor_block},
    [FERRY_FINDING_THRASHING] = {"thrashing", thrashing},
    [FERRY_FINDING_MAPPED_REREAD] = {"mapped-reread", mapped_reread},
};

bool findings_apply_rule(ferry_finding_kind kind, const rule_input *input, rule_result *found)
{
    return rules[kind].applies(input, found);
}

const char *ferry_finding_kind_name(ferry_finding_kind kind)
{
    return (size_t)kind < COUNT_OF(rules) ? rules[kind].name : "an unknown finding";
}
