#include "observe/recorder.h"

#include "base/numbers.h"
#include "observe/pending_command.h"
#include "stream/streams.h"

#include <ferry/stream.h>

#include <stdio.h>
#include <stdlib.h>

/* The profile is written to the trace this often, in seconds, so that a run which gets killed leaves a recent one. */
#define SUMMARY_INTERVAL 2.0

/* What the recorder knows of one stream. */
typedef struct stream_state {
    const ferry_stream *stream;
    uint64_t track;
    uint64_t submitted;
    uint64_t completed;
    list in_flight;
    double last_end;
    double last_progress_at; /* when the host last learnt of progress */
} stream_state;

/* Pinning is reported before the transfer that it was part of, on the same thread. */
static _Thread_local double pinning_seconds;

static double take_pinning_seconds(void)
{
    const double taken = pinning_seconds;
    pinning_seconds = 0;
    return taken;
}

ferry_profile *recorder_summarise(recorder *own)
{
    own->summarised_at = os_now();
    ferry_profile *figures = profile_summarise(own->totals, own->summarised_at, own->device->info.name);
    if (figures && own->timeline.file)
        trace_write_profile(&own->timeline, own->summarised_at, figures);
    return figures;
}

static void publish(recorder *own, uint64_t track, const observation *seen)
{
    own->is_concluded = false;
    profile_add(own->totals, seen);
    if (!own->timeline.file)
        return;
    trace_write(&own->timeline, track, seen);
    if (seen->end - own->summarised_at > SUMMARY_INTERVAL)
        ferry_profile_release(recorder_summarise(own));
}

static stream_state *find_stream(const recorder *own, const ferry_stream *stream)
{
    const size_t index = stream_index(stream);
    stream_state *found = index < own->stream_capacity ? own->streams[index] : NULL;
    return found && found->stream == stream ? found : NULL;
}

static bool make_room(recorder *own, size_t index)
{
    const size_t room = 2 * index + 4;
    stream_state **grown = index < own->stream_capacity
                               ? NULL
                               : (stream_state **)realloc((void *)own->streams, room * sizeof(stream_state *));
    if (grown) {
        own->streams = grown;
        while (own->stream_capacity < room)
            grown[own->stream_capacity++] = NULL;
    }
    return index < own->stream_capacity;
}

static void note_progress(recorder *own, stream_state *state, uint64_t submitted, uint64_t completed)
{
    own->busy_streams -= state->completed < state->submitted;
    state->submitted = submitted;
    state->completed = completed;
    own->busy_streams += completed < submitted;
}

/* NULL if the host is out of memory. */
static stream_state *state_of_stream(recorder *own, const ferry_stream *stream)
{
    stream_state *known = find_stream(own, stream);
    if (known)
        return known;
    stream_state *added = make_room(own, stream_index(stream)) ? calloc(1, sizeof *added) : NULL;
    if (!added)
        return NULL;
    added->stream = stream;
    own->streams[stream_index(stream)] = added;
    if (own->timeline.file) {
        char name[32] = "default stream";
        if (stream != ferry_default_stream_at(FERRY_NOWHERE, own->device))
            (void)snprintf(name, sizeof name, "stream %u", ++own->named_streams);
        added->track = trace_add_stream(&own->timeline, name);
    }
    return added;
}

void recorder_free_streams(recorder *own)
{
    for (size_t i = 0; i < own->stream_capacity; i++) {
        stream_state *unused = own->streams[i];
        for (list_link *left; unused && (left = list_take_first(&unused->in_flight)) != NULL;)
            pending_destroy(CONTAINER_OF(left, pending_command, link));
        free(unused);
    }
    free((void *)own->streams);
}

static void on_submitted(listener *self, const command *record, stream_point point)
{
    (void)record;
    recorder *own = (recorder *)self;
    os_lock(&own->lock);
    stream_state *state = state_of_stream(own, point.stream);
    if (state)
        note_progress(own, state, point.number, state->completed);
    os_unlock(&own->lock);
}

static bool may_change_host_data(const observation *seen, const command_turn *turn)
{
    return seen->kind == OBSERVED_HOST_FUNCTION || (seen->kind == OBSERVED_COPY && turn->places[0].host);
}

static void add_pending(recorder *own, stream_state *state, pending_command *pending)
{
    observation *seen = &pending->seen;
    seen->name = string_pool_intern(&own->strings, seen->name);
    seen->site.file = string_pool_intern(&own->strings, seen->site.file);
    if (!state->in_flight.first)
        pending_follows_drain(pending, state->last_progress_at);
    list_append(&state->in_flight, &pending->link);
}

static void on_issued(listener *self, const command *record, const command_turn *turn, double start)
{
    recorder *own = (recorder *)self;
    pending_command *pending = pending_create(record, turn, start);
    if (!pending)
        return;
    if (may_change_host_data(&pending->seen, turn))
        own->epoch++;
    pending->seen.host.epoch = own->epoch;
    pending->seen.pinning_seconds = take_pinning_seconds();

    os_lock(&own->lock);
    stream_state *state = state_of_stream(own, turn->stream);
    if (state)
        add_pending(own, state, pending);
    else
        pending_destroy(pending);
    os_unlock(&own->lock);
}

static void complete_until(recorder *own, stream_state *state, uint64_t number, double now);

/* A command that waits for an event has no timestamps of its own. But the event has happened, and so has everything
 * before it on its stream. */
static void complete_awaited(recorder *own, pending_command *awaiting, double now)
{
    stream_state *other = find_stream(own, awaiting->awaited.stream);
    if (other)
        complete_until(own, other, awaiting->awaited.number, now);
    const event_time *known = &own->recent_events[awaiting->seen.link % COUNT_OF(own->recent_events)];
    if (known->link == awaiting->seen.link)
        awaiting->seen.end = known->at;
}

static void complete_until(recorder *own, stream_state *state, uint64_t number, double now)
{
    list *waiting = &state->in_flight;
    /* All timestamps are read before any is converted, because the last one bounds the device's clock best. */
    list finished = {0};
    while (waiting->first && CONTAINER_OF(waiting->first, pending_command, link)->number <= number) {
        list_append(&finished, list_take_first(waiting));
        pending_read_timestamps(CONTAINER_OF(finished.last, pending_command, link), &own->clock, now);
    }
    for (list_link *link = finished.first; link;) {
        pending_command *done_command = CONTAINER_OF(link, pending_command, link);
        link = link->next;
        const observation *seen = &done_command->seen;
        if (seen->kind == OBSERVED_AFTER)
            complete_awaited(own, done_command, now);
        pending_complete(done_command, &own->clock, state->last_end, now);
        state->last_end = seen->end;
        if (seen->kind == OBSERVED_EVENT)
            own->recent_events[seen->link % COUNT_OF(own->recent_events)] = (event_time){seen->link, seen->end};
        publish(own, state->track, seen);
        pending_destroy(done_command);
    }
}

static void on_completed(listener *self, stream_point point)
{
    recorder *own = (recorder *)self;
    const double now = os_now();
    os_lock(&own->lock);
    stream_state *state = find_stream(own, point.stream);
    if (state) {
        complete_until(own, state, point.number, now);
        note_progress(own, state, state->submitted, point.number);
        state->last_progress_at = now;
    }
    os_unlock(&own->lock);
}

static void on_synchronised(listener *self, stream_point point)
{
    (void)point;
    ((recorder *)self)->epoch++;
}

static void count_memory(recorder *own, const activity *done)
{
    size_t *in_use = &own->bytes_in_use[done->memory];
    *in_use = done->kind == ACTIVITY_ALLOCATION ? *in_use + done->bytes : *in_use - done->bytes;
    if (own->timeline.file)
        trace_write_memory(&own->timeline, os_now(), own->bytes_in_use);
}

static void observe_activity(recorder *own, const activity *done, double end)
{
    static const observed_kind kinds[] = {
        [ACTIVITY_WAIT] = OBSERVED_WAIT,           [ACTIVITY_BUILD] = OBSERVED_BUILD,
        [ACTIVITY_STAGING] = OBSERVED_STAGING,     [ACTIVITY_PINNING] = OBSERVED_PINNING,
        [ACTIVITY_MIGRATION] = OBSERVED_MIGRATION,
    };
    const observation seen = {
        .kind = kinds[done->kind],
        .name = done->label,
        .site = {string_pool_intern(&own->strings, done->site.file), done->site.line},
        .origin = origin_now().kind,
        .start = done->start,
        .end = end,
        .pinning_seconds = done->kind == ACTIVITY_MIGRATION ? take_pinning_seconds() : 0,
        .bytes = done->bytes,
        .to_device = done->to_device,
        .refetched_bytes = done->refetched_bytes,
        .bounced_bytes = done->bounced_bytes,
        .left_idle = done->kind == ACTIVITY_WAIT && own->busy_streams == 0,
    };
    if (done->kind == ACTIVITY_PINNING)
        pinning_seconds += end - done->start;
    publish(own, THIS_THREAD, &seen);
}

static void on_activity(listener *self, const activity *done)
{
    if (done->kind == ACTIVITY_POOLED || done->kind == ACTIVITY_UNPOOLED)
        return;
    recorder *own = (recorder *)self;
    const double now = os_now();
    os_lock(&own->lock);
    if (done->kind == ACTIVITY_ALLOCATION || done->kind == ACTIVITY_FREE)
        count_memory(own, done);
    else
        observe_activity(own, done, now);
    os_unlock(&own->lock);
}

const listener_type recorder_type = {
    .submitted = on_submitted,
    .issued = on_issued,
    .completed = on_completed,
    .synchronised = on_synchronised,
    .acted = on_activity,
    .times_commands = true,
};
