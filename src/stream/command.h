/* The record that every operation becomes, and the one way onto a stream.
 *
 * A command is a type, which has its `run` function, a body of plain data, and the ranges of memory that it uses.
 * When all earlier commands have been handed to the driver, it is this command's turn: the stream calls `run` with a
 * command_turn, which names the queue and tells where each range is now. That happens on the caller's thread if
 * nothing has to wait, and otherwise on the stream's worker thread. The functions named turn_ are for use inside
 * `run`. */
#ifndef FERRY_STREAM_COMMAND_H
#define FERRY_STREAM_COMMAND_H

#include "base/origin.h"
#include "driver/layout.h"
#include "stream/range.h"

#include <ferry/launch.h>
#include <ferry/program.h>
#include <ferry/route.h>

typedef struct command command;
typedef struct residency residency;

/* A command's turn to run. */
typedef struct {
    ferry_stream *stream;
    ferry_device *device;
    cl_command_queue queue;
    uint64_t number;
    placement *places; /* one for each range */
    bool is_prepared;  /* memory that moves has been placed too */
    bool on_worker;    /* so it may wait */
    failure *after;    /* the stream's failure, for a command that runs regardless */
    bool is_timed;     /* for a listener */

    /* Set by the command. */
    bool is_brief; /* it keeps the device for a fraction of a millisecond at most */
    bool needs_no_flush;
    cl_event done;          /* an event for its last step, handed over to save the marker that a wait would need */
    bool finished;          /* it drained the stream and left nothing in the driver */
    bool done_only_follows; /* `done` is a marker behind the command, so it tells the end alone */
} command_turn;

/* The event argument for a driver call that is the whole command, and has no need of an event itself. */
static inline cl_event *turn_event(command_turn *turn)
{
    return turn->is_timed ? &turn->done : NULL;
}

typedef enum {
    COMMAND_OTHER,
    COMMAND_LAUNCH,
    COMMAND_COPY, /* its ranges are the destination, then the source */
    COMMAND_FILL,
    COMMAND_PREFETCH,
    COMMAND_HOST_FUNCTION,
    COMMAND_RECORD,
    COMMAND_AFTER,
    COMMAND_RAW /* the user's own OpenCL calls; it has a range for each argument, empty if that is no memory */
} command_kind;

/* What a listener is told of a command besides its site and ranges. The pointers last as long as the record. */
typedef struct {
    command_kind kind;
    const char *label; /* of a launch, the kernel's name */
    size_t bytes;
    ferry_route route;   /* of a copy that has been issued */
    bool feeds_download; /* a copy to scratch memory, from where the bytes go to the host */
    const ferry_kernel_info *kernel;
    const ferry_grid *grid;
    stream_point awaited; /* the COMMAND_RECORD that a COMMAND_AFTER follows, which may be another device's */
} command_details;

/* Where a command needs managed memory to be. */
typedef enum {
    WANTS_ANY_COPY,
    WANTS_DEVICE,
    PREFETCHES_TO_DEVICE,
    PREFETCHES_TO_HOST
} wanted_side;

typedef struct {
    /* Hands the command to the driver, or does its work. It always holds the stream's lock, and gives that up only
     * through turn_pause or turn_drain. Where those refuse, it returns FERRY_PENDING, having done nothing, and is run
     * again on the worker. */
    ferry_status (*run)(const command *self, command_turn *turn);
    /* Optional: keep and let go of what the body points to, while it is in the backlog. */
    void (*retain)(const command *self);
    void (*release)(const command *self);
    /* It starts once all earlier commands have finished, and may take any time. A failure skips what waits behind it.
     */
    bool holds_back;
    bool runs_after_failure;
    bool cleans_up; /* so a graph runs it once, after its last replay */
    bool nests;     /* see stream/nesting.h */
    wanted_side wants;
    /* Which bytes of a range with gaps it uses. Needed if that may be ordinary memory. */
    box (*area)(const command *self, size_t range);
    /* For listeners. `describe` is optional, and adds to what the kind, the label and the first range say.
     * It gets no places before the command is issued. */
    command_kind kind;
    const char *label;
    void (*describe)(const command *self, const placement *places, command_details *details);
} command_type;

/* Nothing changes a command once it is made, so it can be submitted again. It lives on its caller's stack, and its
 * ranges and body are copied only if it has to wait: so a body holds no pointer into itself. */
struct command {
    const command_type *type;
    ferry_site site;
    const command_range *ranges; /* at most FERRY_MAX_ARGUMENTS */
    size_t range_count;
    const void *body; /* the struct of its kind */
    size_t body_bytes;
    call_origin origin; /* only in the copy that listeners get */
};

/* The bytes that a command uses of one of its ranges of ordinary memory. */
static inline box command_area(const command *record, size_t range)
{
    const command_range *whole = &record->ranges[range];
    return whole->reach == RANGE_WITH_GAPS && record->type->area ? record->type->area(record, range)
                                                                 : box_of_row((uintptr_t)whole->address, whole->bytes);
}

/* The hooks of memory that migrates between host and device, which src/managed implements. */
struct residency {
    /* The command is about to enter the backlog, perhaps `held_back` for any time. Must not wait; may refuse it. */
    ferry_status (*announce)(const command *record, stream_point point, bool held_back);
    /* Brings the bytes where the command wants them, and fills in its places. Runs as `run` does. */
    ferry_status (*prepare)(const command *record, command_turn *turn);
    /* The command was prepared, and has not run. */
    void (*abandon)(const command *record, stream_point point);
};

/* What a public call on a stream does first. */
ferry_status stream_check(ferry_site site, const ferry_stream *stream);

/* Fails the stream with this thread's error, for a command that cannot be queued. Returns its first failure. */
ERROR_PATH ferry_status stream_refuse(ferry_site site, ferry_stream *stream);

/* Commands submitted between these two are adjacent on the stream. A failure of any is the stream's, and makes the
 * rest return it; stream_end returns it too. */
void stream_begin(ferry_stream *stream);
ferry_status stream_submit(ferry_stream *stream, const command *record);
ferry_status stream_refuse_within(ferry_site site, ferry_stream *stream);
ferry_status stream_end(ferry_site site, ferry_stream *stream);

/* What a command with nothing to do returns: the stream's failure, if it has one. */
ferry_status stream_status(ferry_site site, ferry_stream *stream);

/* Begin, submit and end, for one command. Returns whether that command was accepted. */
ferry_status stream_enqueue(ferry_stream *stream, const command *record);

/* Whether it is ordinary memory that is only read, and is small or on this thread's stack. */
bool range_is_small_input(const command_range *range);
/* Between begin and the first submit: if it is an input on this thread's stack, waits for the host functions that
 * would keep it from a snapshot. Gives up the stream's lock meanwhile. */
void stream_await_input(ferry_stream *stream, const command_range *range, box area);
/* Between begin and end: whether that range is a small input, and no queued work may still write it. */
bool stream_can_snapshot(ferry_stream *stream, const command *record, size_t range);
/* Between begin and end: marks one of the command's ranges for a snapshot, if it can have one. */
void stream_take_input(ferry_stream *stream, const command *record, command_range *range);

/* Host work that is due once a command has finished, done by whichever thread first learns that it has. */
typedef struct completion_handler completion_handler;
struct completion_handler {
    /* Runs under the stream's lock. `succeeded` is false if the device was lost. */
    void (*run)(completion_handler *self, bool succeeded);
    /* The host memory that it writes, if any. */
    const char *writes;
    size_t written_bytes;
    uint64_t number;
    list_link link;
};

void turn_on_completion(const command_turn *turn, completion_handler *work);

/* A completion handler that may fail the stream. Commands that are in the driver by then still run, but no host
 * function or event overtakes it. */
typedef struct late_check late_check;
struct late_check {
    /* Runs once, under the stream's lock, and may free `self`. To fail, it sets the error. */
    ferry_status (*run)(late_check *self);
    ferry_site site;
    ferry_stream *stream;
    uint64_t thread;
    completion_handler handler;
};

void turn_add_late_check(const command_turn *turn, late_check *check);

/* Whether an earlier command's completion handler has yet to write some of this host memory. */
bool turn_follows_write_to(const command_turn *turn, const char *host, size_t bytes);

/* Waits for all earlier commands; FERRY_PENDING off the worker. Fails if the device was lost. */
ferry_status turn_drain(const command_turn *turn);
/* Gives up the stream's lock until turn_resume, for a wait or for the user's code. False off the worker. */
bool turn_pause(const command_turn *turn);
/* Returns `status`. */
ferry_status turn_resume(const command_turn *turn, ferry_status status);

#endif
