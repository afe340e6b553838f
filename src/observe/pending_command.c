#include "observe/pending_command.h"

#include "base/numbers.h"
#include "driver/queue.h"
#include "observe/sampling.h"

#include <stdlib.h>

/* Trace viewers attach an arrow to the slice that contains its end, so no slice may be empty. */
#define SHORTEST_SLICE 4e-9

static host_data host_data_of(const command_range *range, const placement *place, bool is_readable)
{
    if (range->reach == RANGE_WITH_GAPS || range->bytes < SMALLEST_FINGERPRINTED)
        return (host_data){0};
    return (host_data){range->is_snapshot ? range->address : place->host, range->bytes,
                       is_readable ? sampling_fingerprint(place->host, range->bytes) : 0, 0};
}

static host_data mapped_input_of(const command *record, const command_turn *turn)
{
    const command_range *largest = NULL;
    for (size_t i = 0; i < record->range_count && !turn->device->info.shares_host_memory; i++) {
        const command_range *range = &record->ranges[i];
        if (turn->places[i].buffer && turn->places[i].host && range->access == ACCESS_READ &&
            (!largest || range->bytes > largest->bytes))
            largest = range;
    }
    return largest ? host_data_of(largest, &turn->places[largest - record->ranges], true) : (host_data){0};
}

static void describe_copy(pending_command *pending, const command_range *ranges, const placement *places)
{
    observation *seen = &pending->seen;
    if (!places[0].host && places[1].host) {
        seen->kind = OBSERVED_UPLOAD;
        seen->name = "upload";
        seen->host = host_data_of(&ranges[1], &places[1], true);
    } else if (places[0].host && !places[1].host) {
        seen->kind = OBSERVED_DOWNLOAD;
        seen->name = "download";
        seen->host = host_data_of(&ranges[0], &places[0], false);
        /* Where the driver writes ordinary memory by itself, the program may learn of that, and free it, first. */
        pending->destination_stays_valid = range_is_pinned(&ranges[0]) || seen->route == FERRY_ROUTE_STAGED;
    }
}

/* An id for the arrow from an event. It has 52 bits, because JSON readers store numbers as doubles. */
static uint64_t link_of(stream_point point)
{
    return (sampling_mix(sampling_mix(0, (uintptr_t)point.stream), point.number) >> 12) + 1;
}

static void describe(pending_command *pending, const command *record, const command_turn *turn)
{
    static const observed_kind kinds[] = {
        [COMMAND_OTHER] = OBSERVED_OTHER,    [COMMAND_LAUNCH] = OBSERVED_LAUNCH,
        [COMMAND_COPY] = OBSERVED_COPY,      [COMMAND_FILL] = OBSERVED_COPY,
        [COMMAND_PREFETCH] = OBSERVED_OTHER, [COMMAND_HOST_FUNCTION] = OBSERVED_HOST_FUNCTION,
        [COMMAND_RECORD] = OBSERVED_EVENT,   [COMMAND_AFTER] = OBSERVED_AFTER,
        [COMMAND_RAW] = OBSERVED_LAUNCH,
    };
    const command_details details = command_describe(record, turn->places);
    observation *seen = &pending->seen;
    seen->kind = kinds[details.kind];
    seen->name = details.label;
    seen->bytes = details.bytes;
    seen->route = details.route;
    if (details.kind == COMMAND_LAUNCH) {
        seen->grid = *details.grid;
        for (size_t i = 0; i < record->range_count; i++)
            seen->largest_range = larger(seen->largest_range, record->ranges[i].bytes);
        seen->block_multiple = details.kernel->block_multiple;
        seen->host = mapped_input_of(record, turn);
    } else if (details.kind == COMMAND_COPY) {
        describe_copy(pending, record->ranges, turn->places);
    } else if (details.kind == COMMAND_RECORD) {
        seen->link = link_of((stream_point){turn->stream, turn->number});
    } else if (details.kind == COMMAND_AFTER) {
        pending->awaited = details.awaited;
        seen->link = link_of(details.awaited);
    }
}

pending_command *pending_create(const command *record, const command_turn *turn, double start)
{
    const double now = os_now();
    pending_command *pending = malloc(sizeof *pending);
    if (!pending)
        return NULL;
    *pending = (pending_command){
        .number = turn->number,
        .done = event_retain(turn->done),
        .context = &turn->device->driver,
        .done_has_start_time = !turn->done_only_follows,
        .seen = {.site = record->site,
                 .origin = record->origin.kind,
                 .start = start,
                 .end = now,
                 .issued = start,
                 .issue_ended = now},
    };
    describe(pending, record, turn);
    return pending;
}

void pending_destroy(pending_command *unused)
{
    event_release(&unused->done);
    free(unused);
}

/* A staged copy, or other work that the host does, begins once the stream has drained. Its event covers only its last
 * piece. */
void pending_follows_drain(pending_command *pending, double drained_at)
{
    if (pending->done && pending->seen.route < FERRY_ROUTE_STAGED)
        return;
    pending->seen.start = greater(pending->seen.start, drained_at);
    pending->done_has_start_time = false;
}

/* 0 if the driver does not tell. */
static uint64_t read_timestamp(const pending_command *done_command, event_moment which)
{
    uint64_t stamp = 0;
    return done_command->done && event_read_time(done_command->context, done_command->done, which, &stamp) == CL_SUCCESS
               ? stamp
               : 0;
}

void pending_read_timestamps(pending_command *done_command, device_clock *clock, double now)
{
    const observation *seen = &done_command->seen;
    const cl_ulong queued = read_timestamp(done_command, EVENT_QUEUED);
    done_command->ended = queued ? read_timestamp(done_command, EVENT_ENDED) : 0;
    if (!done_command->ended)
        return;
    done_command->started = done_command->done_has_start_time ? read_timestamp(done_command, EVENT_STARTED) : 0;
    /* A recorded event may reuse the OpenCL event of the command before it, which was queued earlier. */
    if (seen->kind != OBSERVED_EVENT || !clock->is_set)
        device_clock_learn(clock, queued, seen->issued, seen->issue_ended);
    device_clock_learn(clock, done_command->ended, 0, now);
}

static void use_device_times(pending_command *done_command, const device_clock *clock, double now)
{
    observation *seen = &done_command->seen;
    seen->end = lesser(device_clock_to_host(clock, done_command->ended), now);
    if (seen->kind == OBSERVED_EVENT) {
        seen->start = greater(seen->start, seen->end - SHORTEST_SLICE);
    } else if (done_command->started && done_command->started <= done_command->ended) {
        /* The device measured the duration itself, so an error in the clocks' alignment moves the slice but does not
         * resize it. */
        const double length = (double)(done_command->ended - done_command->started) * 1e-9;
        seen->start = greater(seen->start, seen->end - length);
        seen->end = lesser(seen->start + length, now);
        seen->pinning_seconds = 0;
    }
}

void pending_complete(pending_command *done_command, const device_clock *clock, double previous_end, double now)
{
    observation *seen = &done_command->seen;
    seen->start = greater(seen->start, previous_end);
    if (done_command->ended)
        use_device_times(done_command, clock, now);
    seen->end = greater(seen->end, seen->start + SHORTEST_SLICE);
    if (done_command->destination_stays_valid && seen->host.bytes > 0)
        seen->host.fingerprint = sampling_fingerprint(seen->host.address, seen->host.bytes);
}
