#include "observe/recorder.h"

#include "base/numbers.h"
#include "observe/flight.h"
#include "stream/streams.h"

#include <ferry/stream.h>

#include <stdio.h>
#include <stdlib.h>

/* So that the trace of a run that gets killed has a recent profile. */
#define SUMMARY_INTERVAL 2.0

/* One stream. */
typedef struct lane {
    const ferry_stream *stream;
    uint64_t track;
    uint64_t submitted;
    uint64_t completed;
    list in_flight;
    double last_end;
    double last_heard; /* when the host last learnt of progress */
} lane;

/* Pinning is heard of before the transfer that it was part of, on the same thread. */
static _Thread_local double pinning_seconds;

static double take_pinning_seconds(void)
{
    const double taken = pinning_seconds;
    pinning_seconds = 0;
    return taken;
}

ferry_profile *recorder_summarise(recorder *watcher)
{
    watcher->summarised_at = os_now();
    ferry_profile *figures = profile_summarise(watcher->totals, watcher->summarised_at, watcher->device->info.name);
    if (figures && watcher->timeline.file)
        trace_write_profile(&watcher->timeline, watcher->summarised_at, figures);
    return figures;
}

static void publish(recorder *watcher, uint64_t track, const observation *seen)
{
    watcher->is_concluded = false;
    profile_add(watcher->totals, seen);
    if (!watcher->timeline.file)
        return;
    trace_write(&watcher->timeline, track, seen);
    if (seen->end - watcher->summarised_at > SUMMARY_INTERVAL)
        ferry_profile_release(recorder_summarise(watcher));
}

static lane *find_lane(const recorder *watcher, const ferry_stream *stream)
{
    const size_t index = stream_index(stream);
    lane *found = index < watcher->lane_room ? watcher->lanes[index] : NULL;
    return found && found->stream == stream ? found : NULL;
}

static bool make_room(recorder *watcher, size_t index)
{
    const size_t room = 2 * index + 4;
    lane **grown = index < watcher->lane_room ? NULL : (lane **)realloc((void *)watcher->lanes, room * sizeof(lane *));
    if (grown) {
        watcher->lanes = grown;
        while (watcher->lane_room < room)
            grown[watcher->lane_room++] = NULL;
    }
    return index < watcher->lane_room;
}

static void note_progress(recorder *watcher, lane *queue, uint64_t submitted, uint64_t completed)
{
    watcher->busy_lanes -= queue->completed < queue->submitted;
    queue->submitted = submitted;
    queue->completed = completed;
    watcher->busy_lanes += completed < submitted;
}

/* NULL if the host is out of memory. */
static lane *lane_of(recorder *watcher, const ferry_stream *stream)
{
    lane *known = find_lane(watcher, stream);
    if (known)
        return known;
    lane *added = make_room(watcher, stream_index(stream)) ? calloc(1, sizeof *added) : NULL;
    if (!added)
        return NULL;
    added->stream = stream;
    watcher->lanes[stream_index(stream)] = added;
    if (watcher->timeline.file) {
        char name[32] = "default stream";
        if (stream != ferry_default_stream_at(FERRY_NOWHERE, watcher->device))
            (void)snprintf(name, sizeof name, "stream %u", ++watcher->lane_count);
        added->track = trace_add_stream(&watcher->timeline, name);
    }
    return added;
}

void recorder_free_lanes(recorder *watcher)
{
    for (size_t i = 0; i < watcher->lane_room; i++) {
        lane *unused = watcher->lanes[i];
        for (list_link *left; unused && (left = list_take_first(&unused->in_flight)) != NULL;)
            flight_destroy(CONTAINER_OF(left, flight, link));
        free(unused);
    }
    free((void *)watcher->lanes);
}

static void hear_submitted(listener *self, const command *record, stream_point point)
{
    (void)record;
    recorder *watcher = (recorder *)self;
    os_lock(&watcher->lock);
    lane *queue = lane_of(watcher, point.stream);
    if (queue)
        note_progress(watcher, queue, point.number, queue->completed);
    os_unlock(&watcher->lock);
}

static bool may_change_host_data(const observation *seen, const command_turn *turn)
{
    return seen->kind == OBSERVED_HOST_FUNCTION || (seen->kind == OBSERVED_COPY && turn->places[0].host);
}

static void board(recorder *watcher, lane *queue, flight *sent)
{
    observation *seen = &sent->seen;
    seen->name = vocabulary_keep(&watcher->words, seen->name);
    seen->site.file = vocabulary_keep(&watcher->words, seen->site.file);
    if (!queue->in_flight.first)
        flight_follows_drain(sent, queue->last_heard);
    list_append(&queue->in_flight, &sent->link);
}

static void hear_issued(listener *self, const command *record, const command_turn *turn, double start)
{
    recorder *watcher = (recorder *)self;
    flight *sent = flight_create(record, turn, start);
    if (!sent)
        return;
    if (may_change_host_data(&sent->seen, turn))
        watcher->era++;
    sent->seen.host.era = watcher->era;
    sent->seen.pinning_seconds = take_pinning_seconds();

    os_lock(&watcher->lock);
    lane *queue = lane_of(watcher, turn->stream);
    if (queue)
        board(watcher, queue, sent);
    else
        flight_destroy(sent);
    os_unlock(&watcher->lock);
}

static void land_until(recorder *watcher, lane *queue, uint64_t number, double now);

/* A command that awaits an event has no time of its own. But the event has happened, and so has all before it. */
static void land_awaited(recorder *watcher, flight *awaiting, double now)
{
    lane *other = find_lane(watcher, awaiting->awaited.stream);
    if (other)
        land_until(watcher, other, awaiting->awaited.number, now);
    const event_time *known = &watcher->recent_events[awaiting->seen.link % COUNT_OF(watcher->recent_events)];
    if (known->link == awaiting->seen.link)
        awaiting->seen.end = known->at;
}

static void land_until(recorder *watcher, lane *queue, uint64_t number, double now)
{
    list *flights = &queue->in_flight;
    /* All are read before any is placed, as the last bounds the device's clock best. */
    list finished = {0};
    while (flights->first && CONTAINER_OF(flights->first, flight, link)->number <= number) {
        list_append(&finished, list_take_first(flights));
        flight_read_stamps(CONTAINER_OF(finished.last, flight, link), &watcher->clock, now);
    }
    for (list_link *link = finished.first; link;) {
        flight *landed = CONTAINER_OF(link, flight, link);
        link = link->next;
        const observation *seen = &landed->seen;
        if (seen->kind == OBSERVED_AFTER)
            land_awaited(watcher, landed, now);
        flight_land(landed, &watcher->clock, queue->last_end, now);
        queue->last_end = seen->end;
        if (seen->kind == OBSERVED_EVENT)
            watcher->recent_events[seen->link % COUNT_OF(watcher->recent_events)] = (event_time){seen->link, seen->end};
        publish(watcher, queue->track, seen);
        flight_destroy(landed);
    }
}

static void hear_completed(listener *self, stream_point point)
{
    recorder *watcher = (recorder *)self;
    const double now = os_now();
    os_lock(&watcher->lock);
    lane *queue = find_lane(watcher, point.stream);
    if (queue) {
        land_until(watcher, queue, point.number, now);
        note_progress(watcher, queue, queue->submitted, point.number);
        queue->last_heard = now;
    }
    os_unlock(&watcher->lock);
}

static void hear_synchronised(listener *self, stream_point point)
{
    (void)point;
    ((recorder *)self)->era++;
}

static void count_memory(recorder *watcher, const activity *done)
{
    size_t *in_use = &watcher->bytes_in_use[done->memory];
    *in_use = done->kind == ACTIVITY_ALLOCATION ? *in_use + done->bytes : *in_use - done->bytes;
    if (watcher->timeline.file)
        trace_write_memory(&watcher->timeline, os_now(), watcher->bytes_in_use);
}

static void observe_activity(recorder *watcher, const activity *done, double end)
{
    static const observed_kind kinds[] = {
        [ACTIVITY_WAIT] = OBSERVED_WAIT,           [ACTIVITY_BUILD] = OBSERVED_BUILD,
        [ACTIVITY_STAGING] = OBSERVED_STAGING,     [ACTIVITY_PINNING] = OBSERVED_PINNING,
        [ACTIVITY_MIGRATION] = OBSERVED_MIGRATION,
    };
    const observation seen = {
        .kind = kinds[done->kind],
        .name = done->label,
        .site = {vocabulary_keep(&watcher->words, done->site.file), done->site.line},
        .origin = origin_now().kind,
        .start = done->start,
        .end = end,
        .pinning_seconds = done->kind == ACTIVITY_MIGRATION ? take_pinning_seconds() : 0,
        .bytes = done->bytes,
        .to_device = done->to_device,
        .refetched_bytes = done->refetched_bytes,
        .bounced_bytes = done->bounced_bytes,
        .left_idle = done->kind == ACTIVITY_WAIT && watcher->busy_lanes == 0,
    };
    if (done->kind == ACTIVITY_PINNING)
        pinning_seconds += end - done->start;
    publish(watcher, THIS_THREAD, &seen);
}

static void hear_activity(listener *self, const activity *done)
{
    if (done->kind == ACTIVITY_POOLED || done->kind == ACTIVITY_UNPOOLED)
        return;
    recorder *watcher = (recorder *)self;
    const double now = os_now();
    os_lock(&watcher->lock);
    if (done->kind == ACTIVITY_ALLOCATION || done->kind == ACTIVITY_FREE)
        count_memory(watcher, done);
    else
        observe_activity(watcher, done, now);
    os_unlock(&watcher->lock);
}

const listener_type recorder_type = {
    .submitted = hear_submitted,
    .issued = hear_issued,
    .completed = hear_completed,
    .synchronised = hear_synchronised,
    .acted = hear_activity,
    .times_commands = true,
};
