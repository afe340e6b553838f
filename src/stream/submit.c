/* From a call to the driver: straight from the caller's thread where possible, otherwise through the backlog. */
#include "driver/codes.h"
#include "os/clock.h"
#include "stream/adoption.h"
#include "stream/listener.h"
#include "stream/state.h"

#include <stdlib.h>

ferry_status stream_check(ferry_site site, const ferry_stream *stream)
{
    const ferry_status status = error_check_handle(site, stream, "the stream");
    if (status != FERRY_OK || stream->phase == STREAM_OPEN)
        return status;
    return ferry_set_error_at(site, FERRY_ERR_INVALID, "the stream was released, or its device was closed");
}

ferry_status stream_refuse(ferry_site site, ferry_stream *stream)
{
    os_lock(&stream->lock);
    const ferry_status status = failure_refuse(stream, site);
    os_unlock(&stream->lock);
    return status;
}

ferry_status stream_refuse_within(ferry_site site, ferry_stream *stream)
{
    return failure_refuse(stream, site);
}

void stream_begin(ferry_stream *stream)
{
    os_lock(&stream->lock);
    /* A host function that waited here could be waiting for itself. */
    while (stream->submitted - stream->completed >= FERRY_QUEUE_DEPTH && !worker_of)
        progress_wait(stream, stream->submitted - FERRY_QUEUE_DEPTH + 1, OS_NEVER);
    if (stream->adopted_queue)
        adoption_number_foreign_work(stream);
}

static bool writes(const command_range *range)
{
    return (range->access & ACCESS_WRITE) != 0;
}

static bool note_uses(const command *record, stream_point point)
{
    for (size_t i = 0; i < record->range_count; i++) {
        const command_range *range = &record->ranges[i];
        if (range->resource && !resource_note_use(range->resource, point, writes(range)))
            return false;
    }
    return true;
}

static bool takes_turns(const command_range *range)
{
    return range->resource && range->resource->one_writer_at_a_time;
}

static bool any_takes_turns(const command *record)
{
    for (size_t i = 0; i < record->range_count; i++) {
        if (takes_turns(&record->ranges[i]))
            return true;
    }
    return false;
}

static size_t list_conflicts(const ferry_stream *stream, const command *record, stream_point *conflicts, size_t room)
{
    size_t count = 0;
    for (size_t i = 0; i < record->range_count; i++) {
        const command_range *range = &record->ranges[i];
        const size_t left = count < room ? room - count : 0;
        if (takes_turns(range))
            count +=
                resource_list_conflicts(range->resource, stream, writes(range), left ? conflicts + count : NULL, left);
    }
    return count;
}

/* Notes the command's uses. If it must follow commands of other streams, `*entry` is made for it, and names them. */
static bool claim_resources(const command *record, stream_point point, backlog_entry **entry)
{
    if (!any_takes_turns(record))
        return note_uses(record, point);

    /* One order for the whole process, or two commands on two buffers could each wait for the other. */
    static os_spinlock order;
    os_spin_lock(&order);
    const size_t count = list_conflicts(point.stream, record, NULL, 0);
    *entry = count > 0 ? backlog_entry_create(record, count) : NULL;
    if (*entry)
        (*entry)->prerequisite_count = list_conflicts(point.stream, record, (*entry)->prerequisites, count);
    const bool claimed = (count == 0 || *entry) && note_uses(record, point);
    os_spin_unlock(&order);
    return claimed;
}

const residency *command_residency(const command *record)
{
    for (size_t i = 0; i < record->range_count; i++) {
        if (record->ranges[i].residency)
            return record->ranges[i].residency;
    }
    return NULL;
}

void command_abandon(const command *record, stream_point point)
{
    const residency *moving = record->is_prepared ? command_residency(record) : NULL;
    if (moving)
        moving->abandon(record, point);
}

ferry_status turn_run(command *record, command_turn *turn)
{
    const residency *moving = command_residency(record);
    if (moving && !record->is_prepared) {
        const ferry_status status = moving->prepare(record, turn);
        if (status != FERRY_OK)
            return status;
        record->is_prepared = true;
    }
    listener *listeners = turn->device->listeners;
    const ferry_status status = listeners ? listeners_run(listeners, record, turn) : record->type->run(record, turn);
    if (turn->stream->adopted_queue)
        turn_use_adopted_queue(turn);
    if (status > FERRY_PENDING)
        command_abandon(record, (stream_point){turn->stream, turn->number});
    return status;
}

static bool can_issue_now(ferry_stream *stream)
{
    if (stream->backlog.first)
        return false;
    if (stream->issued - stream->completed >= stream->driver_depth)
        progress_poll(stream);
    return stream->issued - stream->completed < stream->driver_depth;
}

static ferry_status issue_now(ferry_stream *stream, command *record, uint64_t number)
{
    command_turn turn = {
        .stream = stream,
        .device = stream->device,
        .queue = stream->queue,
        .number = number,
        .after = failure_pending(stream),
    };
    const ferry_status status = turn_run(record, &turn);
    if (status != FERRY_PENDING) {
        atomic_store_explicit(&stream->submitted, number, memory_order_release);
        progress_note_issued(stream, &turn);
    }
    return status;
}

/* Takes the place of a command whose number is on record with its resources, but which could not be queued. */
static void give_up_number(ferry_stream *stream, uint64_t number)
{
    stream->submitted = number;
    if (!stream->backlog.first)
        progress_note_issued(stream, &(command_turn){.number = number});
}

ferry_status stream_submit(ferry_stream *stream, command *record)
{
    if (!record->type->runs_after_failure && failure_pending(stream))
        return failure_refuse(stream, record->site);

    if (worker_of)
        stream->device->streams->queued_by_host_functions++;
    const uint64_t number = stream->submitted + 1;
    listener *listeners = stream->device->listeners;
    if (listeners && listeners_admit(listeners, record, (stream_point){stream, number}) != FERRY_OK)
        return failure_refuse(stream, record->site);

    backlog_entry *entry = NULL;
    ferry_status status = FERRY_PENDING;
    if (!claim_resources(record, (stream_point){stream, number}, &entry)) {
        free(entry);
        entry = NULL;
        status = error_out_of_host_memory();
    } else if (!entry && can_issue_now(stream)) {
        status = issue_now(stream, record, number);
    }
    if (status == FERRY_PENDING) {
        status = backlog_append(stream, entry ? entry : backlog_entry_create(record, 0));
        if (status != FERRY_OK)
            command_abandon(record, (stream_point){stream, number});
    }
    if (status == FERRY_OK)
        return FERRY_OK;
    if (stream->submitted < number)
        give_up_number(stream, number);
    return failure_refuse(stream, record->site);
}

static ferry_status flush(ferry_site site, ferry_stream *stream)
{
    const ferry_status status = driver_check(progress_flush(stream), "start the queued work");
    return status == FERRY_OK ? FERRY_OK : failure_refuse(stream, site);
}

ferry_status stream_end(ferry_site site, ferry_stream *stream)
{
    ferry_status status = flush(site, stream);
    if (failure_pending(stream))
        status = failure_refuse(stream, site);
    os_unlock(&stream->lock);
    return status;
}

ferry_status stream_status(ferry_site site, ferry_stream *stream)
{
    os_lock(&stream->lock);
    return stream_end(site, stream);
}

ferry_status stream_finish(ferry_stream *stream, command *record)
{
    const ferry_status status = stream_submit(stream, record);
    const ferry_status flushed = flush(record->site, stream);
    os_unlock(&stream->lock);
    return status != FERRY_OK ? status : flushed;
}

ferry_status stream_enqueue(ferry_stream *stream, command *record)
{
    stream_begin(stream);
    return stream_finish(stream, record);
}
