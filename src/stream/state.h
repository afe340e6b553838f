/* The inside of a stream, shared by the files of this folder alone.
 *
 * Commands are numbered from 1, and completed <= issued <= submitted. Those above `issued` are in the backlog, and
 * those between `completed` and `issued` are in the driver. A stream's memory is reused but never freed, and its
 * numbers never restart, so a stream_point can be looked at safely whatever has been released since. */
#ifndef FERRY_STREAM_STATE_H
#define FERRY_STREAM_STATE_H

#include "driver/queue.h"
#include "stream/command.h"
#include "stream/host_writes.h"
#include "stream/streams.h"

#include <ferry/stream.h>

typedef enum {
    STREAM_UNUSED, /* belongs to no device */
    STREAM_OPEN,
    STREAM_RELEASED /* by the user; the device gives it out again once it is idle */
} stream_phase;

/* An event of the driver's that shows that all commands up to `number` have finished. */
typedef struct {
    uint64_t number;
    cl_event event;
} marker;

/* A failure that one thread has yet to see. */
typedef struct {
    uint64_t thread;
    failure *cause;
} pending_error;

/* A command in the backlog. Its arrays and its body follow. */
typedef struct {
    list_link link;
    uint64_t number;
    uint64_t thread;
    failure *skipped_for;
    bool started;
    size_t prerequisite_count;
    stream_point *prerequisites;
    command record;
    placement *places;
    bool is_prepared;
} backlog_entry;

struct ferry_stream {
    os_mutex lock;
    _Atomic stream_phase phase;
    ferry_device *device;
    _Atomic size_t index;
    cl_command_queue queue; /* the one of the next three that is in use */
    cl_command_queue plain_queue;
    cl_command_queue timed_queue;   /* made on first need */
    cl_command_queue adopted_queue; /* the application's, if any; changes only while the stream is idle */
    bool adopted_queue_is_timed;
    size_t driver_depth;
    bool needs_flush;

    _Atomic uint64_t submitted;
    _Atomic uint64_t issued;
    _Atomic uint64_t completed;
    os_condition progressed; /* `issued` rose, or `waiters` fell to zero */
    unsigned waiters;        /* threads that use `device` without the lock */

    marker *markers; /* a ring, oldest first, with room for one for each command in the driver */
    size_t first_marker;
    size_t marker_count;
    uint64_t last_marked;
    uint64_t last_lengthy; /* the latest command in the driver that may take any time */

    list completion_handlers;
    uint64_t last_late_check;
    uint64_t last_host_write; /* the latest command whose completion handler writes the user's memory */

    host_writes host_writes;
    list inputs; /* snapshots of small inputs, oldest first */
    size_t input_bytes;
    stream_point overdue; /* the latest host function that a call with a stack array gave up waiting for */

    stream_memory memory;

    list backlog;
    size_t unbounded_count; /* see backlog_first_unbounded */
    uint64_t last_nested;   /* the latest command that the stream's own host functions queued */
    os_thread worker;
    os_condition has_work;
    bool has_worker;
    bool worker_must_stop;
    bool runs_host_function; /* for the worker alone */
    stream_point blocked_on; /* what the worker waits for, with no deadline, to be issued; see progress.c */

    failure *failed;
    _Atomic(failure *) finding; /* of a listener; it stops no command */
    pending_error *pending_errors;
    size_t pending_error_count;
    size_t pending_error_room;

    struct recording *_Atomic recording; /* changes under the recordings' lock too */
    unsigned recorded_as;                /* its index among that recording's streams */
    ferry_stream *_Atomic outer;         /* NULL unless it is nested in that one; see stream/nesting.h */

    ferry_stream *_Atomic trunk; /* NULL unless this is a branch */
    _Atomic uint64_t joined;     /* commands up to this one come before whatever the trunk is given next */
    bool is_joined;              /* released by a join, so the trunk reports its failure */

    list_link link;
    list_link released_link;
};

/* The stream whose worker this thread is, or NULL. */
extern _Thread_local ferry_stream *worker_of;

/* Whether this thread runs one of the stream's commands, itself or on a nested stream. */
static inline bool works_for(const ferry_stream *stream)
{
    return worker_of && (worker_of == stream || worker_of->outer == stream);
}

/* What the stream's own host functions queue is a part of earlier work, and so is never recorded. */
static inline struct recording *recording_of(const ferry_stream *stream)
{
    struct recording *open = atomic_load_explicit(&stream->recording, memory_order_acquire);
    return open && !works_for(stream) ? open : NULL;
}

/* Unless it says otherwise, each function below needs the stream's lock. */

/* submit.c: runs a command whose turn has come. */
ferry_status turn_run(const command *record, command_turn *turn);
/* submit.c: the `run` of a command that only takes a number. */
ferry_status run_nothing(const command *self, command_turn *turn);

/* Whether the command must not start before the stream has drained. An event carries the failures before it. */
static inline bool command_waits_for_all(const ferry_stream *stream, const command *record)
{
    return record->type->holds_back ||
           (record->type->kind == COMMAND_RECORD && stream->last_late_check > stream->completed);
}

/* submit.c: NULL if none of the command's memory moves. */
const residency *command_residency(const command *record);
/* submit.c: the command will not run. */
void turn_abandon(const command *record, const command_turn *turn);

/* submit.c: stream_end, for one command that was `submitted`. Returns whether that command was accepted. */
ferry_status stream_finish(ferry_site site, ferry_stream *stream, ferry_status submitted);
/* submit.c: all that are queued, on any device. */
extern resource host_functions;

/* inputs.c: copies each range that is_snapshot, and points its place at the copy. */
ferry_status inputs_snapshot(const command *record, const command_turn *turn);
/* inputs.c: fails if a snapshot that is_provisional no longer equals its array. */
ferry_status inputs_verify(const command *record, const command_turn *turn);
/* inputs.c: frees the copies of the commands up to this one. */
void inputs_release(ferry_stream *stream, uint64_t number);

/* call.c: for a COMMAND_HOST_FUNCTION, on the thread that queues it. */
writer_kind call_writer_kind(const command *record);

/* An event of a recording. Zero is an ordinary event. */
typedef struct {
    uint64_t recording;
    size_t index;
} recorded_event;

/* recording.c: what stream_submit, stream_refuse_within and stream_end do for a stream that is recording. */
ferry_status recording_add(const ferry_stream *stream, const command *record);
ferry_status recording_refuse(const ferry_stream *stream, ferry_site site);
ferry_status recording_status(const ferry_stream *stream);
ferry_status recording_add_event(const ferry_stream *stream, ferry_site site, recorded_event *added);
/* recording.c: for any stream, which thereby joins the event's recording. */
ferry_status recording_add_wait(ferry_stream *stream, ferry_site site, recorded_event awaited);
void recording_leave(ferry_stream *stream);
/* recording.c, with or without the lock: fails the recording of that number, if it is open. */
ferry_status recording_refuse_wait(uint64_t number, ferry_site site);

/* backlog.c */
backlog_entry *backlog_entry_create(const command *record, size_t prerequisite_count);
/* The first entry that may wait for the user's code or for another stream, and so for any time; NULL if there is none.
 */
const backlog_entry *backlog_first_unbounded(const ferry_stream *stream);
/* Takes the entry, also when it fails. `tried` is the turn that the command has had, or could not have. */
ferry_status backlog_append(backlog_entry *entry, const command_turn *tried);
/* Without the lock. */
void backlog_stop_worker(ferry_stream *stream);

/* adoption.c: gives a released stream its own queue back. */
void adoption_end_if_idle(ferry_stream *stream);
/* adoption.c: submits a command that stands for whatever the application has enqueued. */
void adoption_number_foreign_work(ferry_stream *stream);

/* queues.c */
void queues_close(ferry_stream *stream);
void queues_note_idle(ferry_stream *stream);
/* Within a turn: moves the stream, and the turn, to a queue whose events tell their time. */
ferry_status turn_use_timed_queue(command_turn *turn);
/* The same for a listener. Being watched must not fail a command, so without such a queue it only goes untimed. */
void turn_start_timing(command_turn *turn);

/* progress.c */
void progress_note_issued(ferry_stream *stream, const command_turn *turn);
ferry_status progress_flush(ferry_stream *stream);
/* A new reference to the event of the command before this one, if it has one on this
 * turn's queue and has not finished. It then ends just when a marker would. Otherwise NULL. */
cl_event turn_take_running_event(const command_turn *turn);
/* Looks whether the driver has passed any marker. */
void progress_poll(ferry_stream *stream);
/* Gives up the lock while it waits. False at the deadline. */
bool progress_wait(ferry_stream *stream, uint64_t number, double deadline);

/* failure.c */
/* The thread that is to see a failure of this thread's commands. On its own stream, a host function acts for the thread
 * that queued it; on another it acts for nobody, 0, since it has no next wait there. */
uint64_t failure_thread(const ferry_stream *stream);
/* What this thread's next command would fail with, or NULL. */
failure *failure_pending(const ferry_stream *stream);
/* stream_refuse_within for a command of `thread` that has failed since its call: the whole backlog is skipped. */
void failure_stop_backlog(ferry_stream *stream, ferry_site site, uint64_t thread);
/* Takes what a wait by this thread returns. */
failure *failure_collect(ferry_stream *stream);
void failure_forget_pending_errors(ferry_stream *stream);

/* streams.c: lets the device give the stream out again. */
void streams_put_released(ferry_stream *stream);
/* streams.c, without the lock: ferry_stream_create. A branch of `trunk`, unless that is NULL, may still be busy. */
ferry_stream *streams_take(ferry_site site, ferry_device *device, const ferry_stream *trunk);
/* streams.c, without the lock: the device's first stream if `previous` is NULL, and NULL after its last. */
ferry_stream *streams_next(const ferry_device *device, const ferry_stream *previous);

/* event.c, without the lock: ferry_after. A join holds even on a stream that has failed. */
ferry_status event_enqueue_after(ferry_site site, ferry_stream *stream, ferry_event *event, bool is_join);

/* event.c: releases the events that the user has not. */
void events_close(ferry_device *device);

/* A device's streams and events. */
struct stream_set {
    os_mutex lock;
    ferry_stream *default_stream;
    list streams; /* only grows, until the device closes */
    size_t stream_count;
    list released;
    size_t released_count;
    list events;
    resource kernels;            /* all of them, on a device with real addresses */
    atomic_size_t lengthy_count; /* of the streams that are not known to have passed their `last_lengthy` */
    atomic_bool loss_was_collected;
    _Atomic uint64_t queued_by_host_functions;
    _Atomic(failure *) orphaned; /* the first failure of a released stream that has been given out again */
};

#endif
