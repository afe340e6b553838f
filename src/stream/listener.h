/* The hooks by which the trace, the profile and check mode observe commands, waits, builds and allocations.
 *
 * A device's listeners are fixed while it opens. With none, each report costs one test of `device->listeners`. */
#ifndef FERRY_STREAM_LISTENER_H
#define FERRY_STREAM_LISTENER_H

#include "os/clock.h"
#include "stream/command.h"

typedef enum {
    ACTIVITY_WAIT,      /* a call waited for a stream, an event or the device; a poll is no wait */
    ACTIVITY_BUILD,     /* `label` was compiled, or loaded from the cache */
    ACTIVITY_STAGING,   /* `bytes` went through the pinned chunks */
    ACTIVITY_PINNING,   /* such chunks were made, within the first copy or migration to need them */
    ACTIVITY_MIGRATION, /* managed memory moved; `site` is where it was allocated */
    ACTIVITY_ALLOCATION,
    ACTIVITY_FREE,
    ACTIVITY_POOLED, /* freed device memory that has a real address has entered the pool; the next leaves it */
    ACTIVITY_UNPOOLED
} activity_kind;

/* What a thread has just done that is no command. */
typedef struct {
    activity_kind kind;
    double start; /* from listeners_clock; 0 for what takes no time */
    const char *label;
    ferry_site site;
    const void *address;
    size_t bytes;
    ferry_memory_kind memory; /* of an allocation or a free */
    bool to_device;           /* of a migration, like the next two */
    size_t refetched_bytes;   /* they had been evicted */
    size_t bounced_bytes;     /* the host keeps taking them back */
} activity;

typedef struct listener listener;

/* Every hook is optional. They run on any thread, several at once, and often under a stream's lock: so they must not
 * wait for a stream or take its lock. For one stream, each hook is called for commands in their order. */
typedef struct {
    /* Under no lock, for a launch with local memory: may queue another in its place, or else returns FERRY_PENDING. */
    ferry_status (*substitute)(ferry_stream *stream, const command *launch, const ferry_arg *args);
    /* The command is about to be given this point. To refuse it, set the error and return its status. */
    ferry_status (*vet)(listener *self, const command *record, stream_point point);
    /* No listener refused it. On the submitting thread. */
    void (*submitted)(listener *self, const command *record, stream_point point);
    /* Runs the command, with steps of its own round it. One listener at most has this. */
    ferry_status (*run)(listener *self, const command *record, command_turn *turn);
    /* It has run, or is in the driver, since `start`. Never for a command that was skipped or that failed. */
    void (*issued)(listener *self, const command *record, const command_turn *turn, double start);
    /* All commands up to this one have finished, and their completion handlers have run. Nobody else knows yet. */
    void (*completed)(listener *self, stream_point point);
    /* This thread has waited for the point, or polled it with success: what it does next comes after. */
    void (*synchronised)(listener *self, stream_point point);
    /* The same for the commands that the host had to wait for before it accessed these bytes. */
    void (*shared)(listener *self, const void *start, size_t bytes, bool writes);
    void (*acted)(listener *self, const activity *done);
    /* An issued command that gives the device work is to have either `finished` or a `done` event that tells its time.
     */
    bool times_commands;
} listener_type;

/* The first member of a listener's own struct. */
struct listener {
    const listener_type *type;
    listener *next;
};

/* Before the device has a stream. The listener must outlast the device's streams, programs and memory. */
void listeners_add(ferry_device *device, listener *added);
/* NULL if the device has none of this type. */
listener *listeners_find(const ferry_device *device, const listener_type *type);

/* Takes the listener of this type off the device, and returns it; NULL if there is none. */
listener *listeners_remove(ferry_device *device, const listener_type *type);
void listeners_shared(const ferry_device *device, const void *start, size_t bytes, bool writes);

/* For a hook: has the next wait for the stream return this thread's error, unless it has another to return. */
void stream_report_finding(ferry_stream *stream);

/* For a hook. `places` is NULL, unless the command has been issued. */
command_details command_describe(const command *record, const placement *places);

/* The slow halves of the functions below, and of src/stream's own reports. */
ferry_status listeners_admit(listener *first, const command *record, stream_point point);
ferry_status listeners_run(listener *first, const command *record, command_turn *turn);
void listeners_hear_completed(listener *first, stream_point point);
void listeners_hear_synchronised(listener *first, stream_point point);
void listeners_hear_activity(listener *first, const activity *done);

/* The start of an activity. */
static inline double listeners_clock(const ferry_device *device)
{
    return device->listeners ? os_now() : 0;
}

/* listeners_tell(device, .kind = ACTIVITY_FREE, .address = p): the members are evaluated only if someone listens. */
#define listeners_tell(device, ...) \
    ((device)->listeners ? listeners_hear_activity((device)->listeners, &(activity){__VA_ARGS__}) : (void)0)

/* `device` is that of the point's stream. */
static inline void listeners_synchronised(const ferry_device *device, stream_point point)
{
    if (device->listeners)
        listeners_hear_synchronised(device->listeners, point);
}

#endif
