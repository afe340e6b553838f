/* The backlog: the commands that cannot go to the driver yet, and the worker thread that runs them in order.
 *
 * A command enters it if it needs the host, as a staged copy or a host function does, if it must wait for another
 * stream, or if the backlog already holds an earlier one. The entry is a copy of the command. The worker starts on
 * first need. */
#include "base/backoff.h"
#include "base/numbers.h"
#include "os/clock.h"
#include "stream/progress.h"
#include "stream/state.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

_Thread_local ferry_stream *worker_of;

backlog_entry *backlog_entry_create(const command *record, size_t prerequisite_count)
{
    const size_t count = record->range_count;
    const size_t arrays =
        count * (sizeof(command_range) + sizeof(placement)) + prerequisite_count * sizeof(stream_point);
    const size_t body_at = round_up(sizeof(backlog_entry) + arrays, alignof(max_align_t));
    backlog_entry *entry = malloc(body_at + record->body_bytes);
    if (!entry)
        return NULL;
    *entry = (backlog_entry){.record = *record, .prerequisites = (void *)(entry + 1)};
    command_range *ranges = (void *)(entry->prerequisites + prerequisite_count);
    for (size_t i = 0; i < count; i++)
        ranges[i] = record->ranges[i];
    entry->record.ranges = ranges;
    entry->places = (void *)(ranges + count);
    if (record->body)
        entry->record.body = memcpy((char *)entry + body_at, record->body, record->body_bytes);
    return entry;
}

static bool is_unbounded(const backlog_entry *entry)
{
    return entry->record.type->holds_back || entry->prerequisite_count > 0;
}

const backlog_entry *backlog_first_unbounded(const ferry_stream *stream)
{
    for (const list_link *link = stream->backlog.first; link && stream->unbounded_count > 0; link = link->next) {
        if (is_unbounded(CONTAINER_OF(link, const backlog_entry, link)))
            return CONTAINER_OF(link, const backlog_entry, link);
    }
    return NULL;
}

/* Needs the lock, and gives it up while it waits. */
static void wait_for_turn(ferry_stream *stream, const backlog_entry *entry)
{
    if (command_waits_for_all(stream, &entry->record))
        progress_wait(stream, stream->issued, OS_NEVER);
    else if (stream->issued - stream->completed >= stream->driver_depth)
        progress_wait(stream, stream->issued - stream->driver_depth + 1, OS_NEVER);

    for (size_t i = 0; i < entry->prerequisite_count; i++) {
        os_unlock(&stream->lock);
        point_wait(entry->prerequisites[i], OS_NEVER);
        os_lock(&stream->lock);
    }
}

static ferry_status run_entry(const command *record, command_turn *turn)
{
    ferry_status status = turn->after ? FERRY_OK : inputs_verify(record, turn);
    const bool runs = status == FERRY_OK && (!turn->after || record->type->runs_after_failure);
    if (runs)
        status = turn_run(record, turn);
    else
        turn_abandon(record, turn);
    /* Some drivers do the work inside the flush. */
    turn_pause(turn);
    if (runs && status == FERRY_OK && !turn->finished && (!turn->needs_no_flush || turn->done))
        status = queue_flush(turn->queue);
    if (record->type->release)
        record->type->release(record);
    return turn_resume(turn, status);
}

static void run_first(ferry_stream *stream)
{
    backlog_entry *entry = CONTAINER_OF(stream->backlog.first, backlog_entry, link);
    wait_for_turn(stream, entry);
    entry->started = true;
    command_turn turn = {
        .stream = stream,
        .device = stream->device,
        .queue = stream->queue,
        .number = entry->number,
        .places = entry->places,
        .is_prepared = entry->is_prepared,
        .on_worker = true,
        .after = stream->device->lost ? stream->device->lost : entry->skipped_for,
    };

    const ferry_status status = run_entry(&entry->record, &turn);

    if (status != FERRY_OK)
        failure_stop_backlog(stream, entry->record.site, entry->thread);
    list_remove(&stream->backlog, &entry->link);
    stream->unbounded_count -= is_unbounded(entry);
    stream->needs_flush = status != FERRY_OK;
    progress_note_issued(stream, &turn);
    os_wake_all(&stream->progressed);
    failure_release(entry->skipped_for);
    free(entry);
}

/* Work tends to come in runs, and waking this thread takes longer than a small copy. */
static void linger(ferry_stream *stream)
{
    backoff waiting = {.deadline = OS_NEVER};
    os_unlock(&stream->lock);
    while (stream->submitted == stream->issued && backoff_spin(&waiting))
        continue;
    os_lock(&stream->lock);
}

static void work(void *argument)
{
    ferry_stream *stream = argument;
    worker_of = stream;
    os_lock(&stream->lock);
    while (stream->backlog.first || !stream->worker_must_stop) {
        if (!stream->backlog.first) {
            os_wait(&stream->has_work, &stream->lock);
            continue;
        }
        run_first(stream);
        if (!stream->backlog.first)
            linger(stream);
    }
    os_unlock(&stream->lock);
}

static ferry_status admit(ferry_stream *stream, const backlog_entry *entry)
{
    if (!stream->has_worker && !os_thread_start(&stream->worker, "ferry-stream", work, stream))
        return error_set(FERRY_ERR_OUT_OF_MEMORY, "the system refused to start a thread for the stream");
    stream->has_worker = true;

    const residency *moving = command_residency(&entry->record);
    if (!moving || entry->is_prepared)
        return FERRY_OK;
    const bool held_back = stream->unbounded_count > 0 || is_unbounded(entry);
    return moving->announce(&entry->record, (stream_point){stream, stream->submitted + 1}, held_back);
}

ferry_status backlog_append(backlog_entry *entry, const command_turn *tried)
{
    if (!entry)
        return error_out_of_host_memory();
    ferry_stream *stream = tried->stream;
    memcpy(entry->places, tried->places, entry->record.range_count * sizeof *entry->places);
    entry->is_prepared = tried->is_prepared;
    const ferry_status status = admit(stream, entry);
    if (status != FERRY_OK) {
        free(entry);
        return status;
    }
    stream->unbounded_count += is_unbounded(entry);
    entry->number = ++stream->submitted;
    entry->thread = failure_thread(stream);
    entry->skipped_for = failure_retain(failure_pending(stream));
    if (entry->record.type->retain)
        entry->record.type->retain(&entry->record);
    if (works_for(stream))
        stream->last_nested = entry->number;
    list_append(&stream->backlog, &entry->link);
    os_wake_one(&stream->has_work);
    return FERRY_OK;
}

void backlog_stop_worker(ferry_stream *stream)
{
    os_lock(&stream->lock);
    const bool running = stream->has_worker;
    stream->worker_must_stop = true;
    os_wake_one(&stream->has_work);
    os_unlock(&stream->lock);
    if (running)
        os_thread_join(&stream->worker);
    stream->has_worker = false;
    stream->worker_must_stop = false;
}
