/* From a call to the driver: straight from the caller's thread where possible, otherwise through the backlog. */
#include "base/numbers.h"
#include "base/quarantine.h"
#include "os/clock.h"
#include "stream/adoption.h"
#include "stream/listener.h"
#include "stream/state.h"

#include <stdlib.h>

resource host_functions;

ferry_status stream_check(ferry_site site, const ferry_stream *stream)
{
    return handle_check(site, stream, stream && stream->phase != STREAM_OPEN, "the stream");
}

ferry_status stream_refuse(ferry_site site, ferry_stream *stream)
{
    os_lock(&stream->lock);
    const ferry_status status = stream_refuse_within(site, stream);
    os_unlock(&stream->lock);
    return status;
}

void stream_begin(ferry_stream *stream)
{
    os_lock(&stream->lock);
    if (recording_of(stream))
        return;
    /* A host function that waited here could be waiting for itself. */
    while (stream->submitted - stream->completed >= FERRY_QUEUE_DEPTH && !worker_of)
        progress_wait(stream, stream->submitted - FERRY_QUEUE_DEPTH + 1, OS_NEVER);
    const size_t most_input_bytes = 256 * MIB;
    if (stream->input_bytes > most_input_bytes && stream->unbounded_count == 0 && !worker_of)
        progress_wait(stream, stream->submitted, OS_NEVER);
    if (stream->adopted_queue)
        adoption_number_foreign_work(stream);
}

static bool note_uses(const command *record, stream_point point)
{
    if (point.stream->outer)
        return true;
    for (size_t i = 0; i < record->range_count; i++) {
        const command_range *range = &record->ranges[i];
        if (range->storage && !resource_note_use(&range->storage->resource, point, range_writes(range)))
            return false;
    }
    /* These may reach memory that they do not name. */
    const command_kind kind = record->type->kind;
    const ferry_device *device = point.stream->device;
    if (device->info.has_real_addresses && (kind == COMMAND_LAUNCH || kind == COMMAND_RAW || record->type->nests) &&
        !resource_note_use(&device->streams->kernels, point, true))
        return false;
    return kind != COMMAND_HOST_FUNCTION || resource_note_use(&host_functions, point, true);
}

static bool is_serialised(const command_range *range)
{
    return range->storage && range->storage->resource.one_writer_at_a_time;
}

static size_t list_conflicts(const ferry_stream *stream, const command *record, stream_point *conflicts, size_t room)
{
    size_t count = 0;
    for (size_t i = 0; i < record->range_count; i++) {
        const command_range *range = &record->ranges[i];
        const size_t left = count < room ? room - count : 0;
        if (is_serialised(range))
            count += resource_list_conflicts(&range->storage->resource, stream, range_writes(range),
                                             left ? conflicts + count : NULL, left);
    }
    return count;
}

/* Notes the command's uses. If it must follow commands of other streams, `*entry` is made for it, and names them. */
static bool claim_resources(const command *record, stream_point point, backlog_entry **entry)
{
    /* One order for the whole process, or two commands on two buffers could each wait for the other. */
    static os_mutex order = OS_MUTEX_INIT;
    os_lock(&order);
    const size_t count = list_conflicts(point.stream, record, NULL, 0);
    *entry = count > 0 ? backlog_entry_create(record, count) : NULL;
    if (*entry)
        (*entry)->prerequisite_count =
            smaller(count, list_conflicts(point.stream, record, (*entry)->prerequisites, count));
    const bool claimed = (count == 0 || *entry) && note_uses(record, point);
    os_unlock(&order);
    return claimed;
}

const residency *command_residency(const command *record)
{
    for (size_t i = 0; i < record->range_count; i++) {
        if (range_moves(&record->ranges[i]))
            return record->ranges[i].storage->residency;
    }
    return NULL;
}

void turn_abandon(const command *record, const command_turn *turn)
{
    if (turn->is_prepared)
        command_residency(record)->abandon(record, (stream_point){turn->stream, turn->number});
}

ferry_status run_nothing(const command *self, command_turn *turn)
{
    (void)self;
    (void)turn;
    return FERRY_OK;
}

bool turn_pause(const command_turn *turn)
{
    if (turn->on_worker)
        os_unlock(&turn->stream->lock);
    return turn->on_worker;
}

ferry_status turn_resume(const command_turn *turn, ferry_status status)
{
    os_lock(&turn->stream->lock);
    return status;
}

ferry_status turn_run(const command *record, command_turn *turn)
{
    const residency *moving = command_residency(record);
    if (moving && !turn->is_prepared) {
        const ferry_status status = moving->prepare(record, turn);
        if (status != FERRY_OK)
            return status;
        turn->is_prepared = true;
    }
    listener *listeners = turn->device->listeners;
    const ferry_status status = listeners ? listeners_run(listeners, record, turn) : record->type->run(record, turn);
    if (turn->stream->adopted_queue)
        turn_use_adopted_queue(turn);
    if (status > FERRY_PENDING)
        turn_abandon(record, turn);
    return status;
}

static bool can_issue_now(ferry_stream *stream, const command *record)
{
    /* A wait for an event holds work back only if the driver cannot do it, and it then asks for the worker itself. */
    if (stream->backlog.first || (command_waits_for_all(stream, record) && record->type->kind != COMMAND_AFTER))
        return false;
    if (stream->issued - stream->completed >= stream->driver_depth)
        progress_poll(stream);
    return stream->issued - stream->completed < stream->driver_depth;
}

static ferry_status issue_now(const command *record, command_turn *turn)
{
    turn->after = failure_pending(turn->stream);
    const ferry_status status = turn_run(record, turn);
    if (status != FERRY_PENDING) {
        atomic_store_explicit(&turn->stream->submitted, turn->number, memory_order_release);
        progress_note_issued(turn->stream, turn);
    }
    return status;
}

static ferry_status issue_or_queue(ferry_stream *stream, const command *record, uint64_t number)
{
    placement places[FERRY_MAX_ARGUMENTS];
    bool any_is_serialised = false;
    bool any_is_ordinary = false;
    for (size_t i = 0; i < record->range_count; i++) {
        places[i] = range_place(&record->ranges[i]);
        any_is_serialised |= is_serialised(&record->ranges[i]);
        any_is_ordinary |= !record->ranges[i].storage;
    }
    command_turn turn = {
        .stream = stream, .device = stream->device, .queue = stream->queue, .number = number, .places = places};
    const stream_point point = {stream, number};
    backlog_entry *entry = NULL;
    const bool may_write_host = any_is_ordinary || record->type->kind == COMMAND_HOST_FUNCTION;
    const bool claimed =
        (!may_write_host || host_writes_note(record, point)) &&
        (any_is_serialised && !stream->outer ? claim_resources(record, point, &entry) : note_uses(record, point));
    ferry_status status = claimed ? FERRY_PENDING : error_out_of_host_memory();

    /* A driver that works in the host's memory reads it when the command runs. Any other has had it by the time that
     * `run` returns, so an input needs a copy only to wait in the backlog. */
    if (claimed && any_is_ordinary && turn.device->info.uses_host_memory_in_place &&
        inputs_snapshot(record, &turn) != FERRY_OK)
        status = FERRY_ERR_OUT_OF_MEMORY;
    if (status == FERRY_PENDING && !entry && can_issue_now(stream, record))
        status = issue_now(record, &turn);
    if (status == FERRY_PENDING && inputs_snapshot(record, &turn) == FERRY_OK)
        status = backlog_append(entry ? entry : backlog_entry_create(record, 0), &turn);
    else
        free(entry);

    if (status != FERRY_OK && stream->submitted < number)
        turn_abandon(record, &turn);
    return status;
}

/* Takes the place of a command whose number is on record with its resources, but which could not be queued. */
static void give_up_number(ferry_stream *stream, uint64_t number)
{
    stream->submitted = number;
    if (!stream->backlog.first)
        progress_note_issued(stream, &(command_turn){.number = number});
}

ferry_status stream_submit(ferry_stream *stream, const command *record)
{
    if (recording_of(stream))
        return recording_add(stream, record);
    if (!record->type->runs_after_failure && failure_pending(stream))
        return stream_refuse_within(record->site, stream);

    if (worker_of)
        stream->device->streams->queued_by_host_functions++;
    const uint64_t number = stream->submitted + 1;
    listener *listeners = stream->device->listeners;
    command with_origin;
    if (listeners) {
        with_origin = *record;
        with_origin.origin = origin_now();
        record = &with_origin;
        if (listeners_admit(listeners, record, (stream_point){stream, number}) != FERRY_OK)
            return stream_refuse_within(record->site, stream);
    }

    if (issue_or_queue(stream, record, number) == FERRY_OK)
        return FERRY_OK;
    if (stream->submitted < number)
        give_up_number(stream, number);
    return stream_refuse_within(record->site, stream);
}

static ferry_status flush(ferry_site site, ferry_stream *stream)
{
    return progress_flush(stream) == FERRY_OK ? FERRY_OK : stream_refuse_within(site, stream);
}

ferry_status stream_end(ferry_site site, ferry_stream *stream)
{
    ferry_status status = flush(site, stream);
    if (recording_of(stream))
        status = recording_status(stream);
    else if (failure_pending(stream))
        status = stream_refuse_within(site, stream);
    os_unlock(&stream->lock);
    return status;
}

ferry_status stream_status(ferry_site site, ferry_stream *stream)
{
    os_lock(&stream->lock);
    return stream_end(site, stream);
}

ferry_status stream_finish(ferry_site site, ferry_stream *stream, ferry_status submitted)
{
    const ferry_status flushed = flush(site, stream);
    os_unlock(&stream->lock);
    return submitted != FERRY_OK ? submitted : flushed;
}

ferry_status stream_enqueue(ferry_stream *stream, const command *record)
{
    stream_begin(stream);
    return stream_finish(record->site, stream, stream_submit(stream, record));
}
