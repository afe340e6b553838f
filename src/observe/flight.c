#include "observe/flight.h"

#include "base/numbers.h"
#include "driver/queue.h"
#include "observe/sampling.h"

#include <stdlib.h>

/* A viewer binds an arrow to the slice around its end, so no slice is empty. */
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

static void describe_copy(flight *sent, const command_range *ranges, const placement *places)
{
    observation *seen = &sent->seen;
    if (!places[0].host && places[1].host) {
        seen->kind = OBSERVED_UPLOAD;
        seen->name = "upload";
        seen->host = host_data_of(&ranges[1], &places[1], true);
    } else if (places[0].host && !places[1].host) {
        seen->kind = OBSERVED_DOWNLOAD;
        seen->name = "download";
        seen->host = host_data_of(&ranges[0], &places[0], false);
        /* Where the driver writes ordinary memory by itself, the program may learn of that, and free it, first. */
        sent->lands_in_live_memory = range_is_pinned(&ranges[0]) || seen->route == FERRY_ROUTE_STAGED;
    }
}

/* Fits a double, as which JSON's readers take it. */
static uint64_t link_of(stream_point point)
{
    return (sampling_mix(sampling_mix(0, (uintptr_t)point.stream), point.number) >> 12) + 1;
}

static void describe(flight *sent, const command *record, const command_turn *turn)
{
    static const observed_kind kinds[] = {
        [COMMAND_OTHER] = OBSERVED_OTHER,    [COMMAND_LAUNCH] = OBSERVED_LAUNCH,
        [COMMAND_COPY] = OBSERVED_COPY,      [COMMAND_FILL] = OBSERVED_COPY,
        [COMMAND_PREFETCH] = OBSERVED_OTHER, [COMMAND_HOST_FUNCTION] = OBSERVED_HOST_FUNCTION,
        [COMMAND_RECORD] = OBSERVED_EVENT,   [COMMAND_AFTER] = OBSERVED_AFTER,
        [COMMAND_RAW] = OBSERVED_LAUNCH,
    };
    const command_details details = command_describe(record, turn->places);
    observation *seen = &sent->seen;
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
        describe_copy(sent, record->ranges, turn->places);
    } else if (details.kind == COMMAND_RECORD) {
        seen->link = link_of((stream_point){turn->stream, turn->number});
    } else if (details.kind == COMMAND_AFTER) {
        sent->awaited = details.awaited;
        seen->link = link_of(details.awaited);
    }
}

flight *flight_create(const command *record, const command_turn *turn, double start)
{
    const double now = os_now();
    flight *sent = malloc(sizeof *sent);
    if (!sent)
        return NULL;
    *sent = (flight){
        .number = turn->number,
        .done = event_retain(turn->done),
        .context = &turn->device->driver,
        .done_tells_start = !turn->done_only_follows,
        .seen = {.site = record->site,
                 .origin = record->origin.kind,
                 .start = start,
                 .end = now,
                 .issued = start,
                 .handed_over = now},
    };
    describe(sent, record, turn);
    return sent;
}

void flight_destroy(flight *unused)
{
    event_release(&unused->done);
    free(unused);
}

/* Work that the host leads begins once the stream has drained, and its event covers only the last piece. */
void flight_follows_drain(flight *sent, double drained_at)
{
    if (sent->done && sent->seen.route < FERRY_ROUTE_STAGED)
        return;
    sent->seen.start = greater(sent->seen.start, drained_at);
    sent->done_tells_start = false;
}

/* 0 if the driver does not tell. */
static uint64_t read_stamp(const flight *landed, event_moment which)
{
    uint64_t stamp = 0;
    return landed->done && event_read_time(landed->context, landed->done, which, &stamp) == CL_SUCCESS ? stamp : 0;
}

void flight_read_stamps(flight *landed, device_clock *clock, double now)
{
    const observation *seen = &landed->seen;
    const cl_ulong queued = read_stamp(landed, EVENT_QUEUED);
    landed->ended = queued ? read_stamp(landed, EVENT_ENDED) : 0;
    if (!landed->ended)
        return;
    landed->started = landed->done_tells_start ? read_stamp(landed, EVENT_STARTED) : 0;
    /* An event may be that of the command before it, queued in another turn. */
    if (seen->kind != OBSERVED_EVENT || !clock->is_set)
        device_clock_learn(clock, queued, seen->issued, seen->handed_over);
    device_clock_learn(clock, landed->ended, 0, now);
}

static void use_device_times(flight *landed, const device_clock *clock, double now)
{
    observation *seen = &landed->seen;
    seen->end = lesser(device_clock_to_host(clock, landed->ended), now);
    if (seen->kind == OBSERVED_EVENT) {
        seen->start = greater(seen->start, seen->end - SHORTEST_SLICE);
    } else if (landed->started && landed->started <= landed->ended) {
        /* The length is the device's own measure, so an error in the alignment moves the slice and keeps that. */
        const double length = (double)(landed->ended - landed->started) * 1e-9;
        seen->start = greater(seen->start, seen->end - length);
        seen->end = lesser(seen->start + length, now);
        seen->pinning_seconds = 0;
    }
}

void flight_land(flight *landed, const device_clock *clock, double previous_end, double now)
{
    observation *seen = &landed->seen;
    seen->start = greater(seen->start, previous_end);
    if (landed->ended)
        use_device_times(landed, clock, now);
    seen->end = greater(seen->end, seen->start + SHORTEST_SLICE);
    if (landed->lands_in_live_memory && seen->host.bytes > 0)
        seen->host.fingerprint = sampling_fingerprint(seen->host.address, seen->host.bytes);
}
