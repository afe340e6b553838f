/* How a failure sticks to a stream, and which threads see it.
 *
 * The stream keeps its first failure until any thread waits. Besides that, each thread whose command was refused or
 * skipped has a pending error, which fails its further commands until that thread itself waits. Otherwise another
 * thread's wait would clear the failure, and this one could download the results of a kernel that never ran. */
#include "stream/listener.h"
#include "stream/state.h"

#include <stdlib.h>

static pending_error *pending_error_of(const ferry_stream *stream, uint64_t thread)
{
    for (size_t i = 0; i < stream->pending_error_count; i++) {
        if (stream->pending_errors[i].thread == thread)
            return &stream->pending_errors[i];
    }
    return NULL;
}

uint64_t failure_thread(const ferry_stream *stream)
{
    if (!worker_of)
        return os_thread_id();
    const list_link *running = worker_of == stream ? stream->backlog.first : NULL;
    return running ? CONTAINER_OF(running, const backlog_entry, link)->thread : 0;
}

static pending_error *own_pending_error(const ferry_stream *stream)
{
    return stream->pending_error_count > 0 ? pending_error_of(stream, failure_thread(stream)) : NULL;
}

static void remove_pending_error(ferry_stream *stream, pending_error *removed)
{
    failure_release(removed->cause);
    *removed = stream->pending_errors[--stream->pending_error_count];
}

static void add_pending_error(ferry_stream *stream, uint64_t thread, failure *cause)
{
    if (thread == 0 || pending_error_of(stream, thread))
        return;
    if (stream->pending_error_count == stream->pending_error_room) {
        const size_t room = 2 * stream->pending_error_room + 1;
        pending_error *grown = realloc(stream->pending_errors, room * sizeof *grown);
        if (grown) {
            stream->pending_errors = grown;
            stream->pending_error_room = room;
        } else {
            /* The oldest, whose thread has most likely ended. */
            remove_pending_error(stream, &stream->pending_errors[0]);
        }
    }
    stream->pending_errors[stream->pending_error_count++] = (pending_error){thread, failure_retain(cause)};
}

failure *failure_pending(const ferry_stream *stream)
{
    if (stream->device->lost)
        return stream->device->lost;
    const pending_error *own = own_pending_error(stream);
    return own ? own->cause : stream->failed;
}

static void skip_from(ferry_stream *stream, list_link *first)
{
    for (list_link *link = first; link; link = link->next) {
        backlog_entry *entry = CONTAINER_OF(link, backlog_entry, link);
        if (entry->started || entry->skipped_for)
            continue;
        entry->skipped_for = failure_retain(stream->failed);
        if (!entry->record.type->runs_after_failure)
            add_pending_error(stream, entry->thread, stream->failed);
    }
}

/* Commands that only wait for staging count as handed to the driver, as they would be on a device that needs none. */
static list_link *first_held_back(const ferry_stream *stream)
{
    list_link *link = stream->backlog.first;
    while (link && !CONTAINER_OF(link, backlog_entry, link)->record.type->holds_back)
        link = link->next;
    return link;
}

ferry_status stream_refuse_within(ferry_site site, ferry_stream *stream)
{
    if (recording_of(stream))
        return recording_refuse(stream, site);
    if (!failure_pending(stream)) {
        error_locate(site);
        stream->failed = error_capture();
        skip_from(stream, first_held_back(stream));
    }
    failure *cause = failure_pending(stream);
    add_pending_error(stream, failure_thread(stream), cause);
    return error_raise(cause);
}

void failure_stop_backlog(ferry_stream *stream, ferry_site site, uint64_t thread)
{
    if (!stream->failed) {
        error_locate(site);
        stream->failed = error_capture();
    }
    add_pending_error(stream, thread, stream->failed);
    skip_from(stream, stream->backlog.first);
}

/* The thread that runs this may be in any call, whose own error must stay. */
static void run_late_check(completion_handler *self, bool succeeded)
{
    late_check *check = CONTAINER_OF(self, late_check, handler);
    const late_check made = *check;
    failure *earlier = error_capture();
    if (check->run(check) != FERRY_OK && succeeded)
        failure_stop_backlog(made.stream, made.site, made.thread);
    error_restore(earlier);
}

void turn_add_late_check(const command_turn *turn, late_check *check)
{
    check->stream = turn->stream;
    check->thread = failure_thread(turn->stream);
    check->handler = (completion_handler){.run = run_late_check};
    turn_on_completion(turn, &check->handler);
    turn->stream->last_late_check = turn->number;
}

failure *failure_collect(ferry_stream *stream)
{
    if (stream->is_joined) {
        failure_release(stream->failed);
        stream->failed = NULL;
        failure_forget_pending_errors(stream);
    }
    failure *cause = failure_retain(failure_pending(stream));
    if (stream->device->lost)
        stream->device->streams->loss_was_collected = true;
    pending_error *own = own_pending_error(stream);
    /* A failure that came after this thread's pending error stays, for the next wait. */
    if (stream->failed == cause || stream->device->lost) {
        failure_release(stream->failed);
        stream->failed = NULL;
    }
    if (own)
        remove_pending_error(stream, own);
    if (!stream->finding)
        return cause;
    failure *finding = atomic_exchange(&stream->finding, NULL);
    failure_release(cause ? finding : NULL);
    return cause ? cause : finding;
}

void stream_report_finding(ferry_stream *stream)
{
    failure *finding = error_capture();
    failure *none = NULL;
    if (!atomic_compare_exchange_strong(&stream->finding, &none, finding))
        failure_release(finding);
}

void failure_forget_pending_errors(ferry_stream *stream)
{
    while (stream->pending_error_count > 0)
        remove_pending_error(stream, &stream->pending_errors[0]);
}

ferry_status ferry_fail_at(ferry_site site, ferry_stream *stream, ferry_status status, const char *format, ...)
{
    if (stream_check(site, stream) != FERRY_OK)
        return ferry_last_status();
    va_list arguments;
    va_start(arguments, format);
    error_set_list(status > FERRY_PENDING ? status : FERRY_ERR_USER, format ? format : "failed", arguments);
    va_end(arguments);
    return stream_refuse(site, stream);
}
