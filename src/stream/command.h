/* The one record that every operation becomes, and the one way onto a stream. */
#ifndef FERRY_STREAM_COMMAND_H
#define FERRY_STREAM_COMMAND_H

#include "base/origin.h"
#include "device/device.h"
#include "stream/resource.h"

#include <ferry/launch.h>
#include <ferry/program.h>
#include <ferry/route.h>

typedef enum {
    ACCESS_READ = 1,
    ACCESS_WRITE = 2,
    ACCESS_READ_WRITE = ACCESS_READ | ACCESS_WRITE
} access_mode;

typedef struct command command;
typedef struct residency residency;

/* Bytes that a command reads or writes. */
typedef struct {
    const char *address; /* as the user knows them */
    size_t bytes;
    size_t lead;
    access_mode access;
    /* No range was declared, so `bytes` runs to the end of the allocation, and a kernel may reach `lead` bytes back. */
    bool undeclared;
    bool has_gaps;        /* only some of the bytes are touched */
    resource *resource;   /* NULL for ordinary host memory, like `device` */
    ferry_device *device; /* the owner of the allocation */

    /* Where they are: in a buffer, in host memory, or both if the two are one. */
    cl_mem buffer;
    size_t offset;
    cl_mem parent; /* if `buffer` is a sub-buffer: the one that holds it, from `origin` on */
    size_t origin;
    size_t guarded_bytes; /* from the start of `buffer` to where the second guard begins */
    cl_mem shadow;        /* on a checked device: the buffer that a 1D image of these bytes really lies in */
    char *host;
    bool is_guarded;          /* on a checked device: `parent` holds it between two guards */
    bool copies_take_parent;  /* see the quirk crashes_on_boxes_in_sub_buffers */
    bool kernels_cannot_read; /* by the flags of an adopted buffer, like the next */
    bool kernels_cannot_write;
    bool pinned;
    bool stands_in_for_shared;  /* host memory that kernels take as if it were mapped, by having it shipped */
    const residency *residency; /* they move, and this says where they are when the command's turn comes */
} command_range;

/* A command's turn to run. */
typedef struct {
    ferry_stream *stream;
    ferry_device *device;
    cl_command_queue queue;
    uint64_t number;
    bool on_worker; /* so it may wait */
    failure *after; /* the stream's failure, for a command that runs regardless */
    bool is_timed;  /* for a listener */

    /* Set by the command. */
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
    ferry_route route;   /* of a copy; for memory that moves, known only once the copy has been issued */
    bool feeds_download; /* a copy to scratch memory, from where the bytes go to the host */
    const ferry_kernel_info *kernel;
    const ferry_grid *grid;
    stream_point awaited; /* the COMMAND_RECORD that a COMMAND_AFTER follows, which may be another device's */
} command_details;

/* Where a command wants memory that moves. */
typedef enum {
    WANTS_ANY_COPY,
    WANTS_DEVICE,
    PREFETCHES_TO_DEVICE,
    PREFETCHES_TO_HOST
} placement;

typedef struct {
    /* Hands the command to the driver, or does its work. Off the worker it may return FERRY_PENDING, having done
     * nothing, to be run again on the worker. */
    ferry_status (*run)(command *self, command_turn *turn);
    /* Optional: keep and let go of what the record points to, while it is in the backlog. */
    void (*retain)(command *self);
    void (*release)(command *self);
    /* It starts once the stream has drained, and may take any time: so a failure skips what waits behind it. */
    bool holds_back;
    bool runs_after_failure;
    placement wants;
    /* For listeners. `describe` is optional, and adds to what the kind, the label and the first range say. */
    command_kind kind;
    const char *label;
    void (*describe)(const command *self, command_details *details);
} command_type;

/* The first member of each kind's own record. A record lives on its caller's stack and is copied, byte for byte, only
 * if it has to wait: so it holds no pointer into itself but `ranges`. */
struct command {
    const command_type *type;
    size_t bytes;
    ferry_site site;
    call_origin origin; /* set only for listeners */
    command_range *ranges;
    size_t range_count;
    bool is_prepared;
};

/* What memory that moves does for the commands that use it. */
struct residency {
    /* The command is about to enter the backlog, perhaps `held_back` for any time. Must not wait; may refuse it. */
    ferry_status (*announce)(const command *record, stream_point point, bool held_back);
    /* Brings the bytes where the command wants them, and fills in its ranges. Returns as `run` does. */
    ferry_status (*prepare)(command *record, const command_turn *turn);
    /* The command was prepared, and has not run. */
    void (*abandon)(const command *record, stream_point point);
};

/* What a public call on a stream does first. */
ferry_status stream_check(ferry_site site, const ferry_stream *stream);

/* Fails the stream with this thread's error, for a command that cannot be queued. Returns its first failure. */
ferry_status stream_refuse(ferry_site site, ferry_stream *stream);

/* Commands submitted between these two are adjacent on the stream. A failure of any is the stream's, and makes the
 * rest return it; stream_end returns it too. */
void stream_begin(ferry_stream *stream);
ferry_status stream_submit(ferry_stream *stream, command *record);
ferry_status stream_refuse_within(ferry_site site, ferry_stream *stream);
ferry_status stream_end(ferry_site site, ferry_stream *stream);

/* What a command with nothing to do returns: the stream's failure, if it has one. */
ferry_status stream_status(ferry_site site, ferry_stream *stream);

/* Begin, submit and end, for one command. Returns whether that command was accepted. */
ferry_status stream_enqueue(ferry_stream *stream, command *record);

/* Host work that is due once a command has finished, done by whichever thread first learns that it has. */
typedef struct epilogue epilogue;
struct epilogue {
    /* Runs under the stream's lock. `succeeded` is false if the device was lost. */
    void (*run)(epilogue *self, bool succeeded);
    /* The host memory that it writes, if any. */
    const char *writes;
    size_t written_bytes;
    uint64_t number;
    list_link link;
};

void turn_add_epilogue(const command_turn *turn, epilogue *work);

/* Whether an earlier command's epilogue has yet to write some of this host memory. */
bool turn_follows_write_to(const command_turn *turn, const char *host, size_t bytes);

/* On the worker: waits for all earlier commands. Fails if the device was lost. */
ferry_status turn_drain(const command_turn *turn);

#endif
