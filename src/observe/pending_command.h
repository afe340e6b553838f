/* A command that has been issued to the driver and is not yet known to have finished. Once it is, the device's
 * timestamps complete its observation. */
#ifndef FERRY_OBSERVE_PENDING_COMMAND_H
#define FERRY_OBSERVE_PENDING_COMMAND_H

#include "observe/device_clock.h"
#include "observe/observation.h"
#include "stream/listener.h"

typedef struct {
    list_link link;
    uint64_t number;
    stream_point awaited;
    const driver_context *context;
    cl_event done;
    bool done_has_start_time;
    cl_ulong started; /* by the device's clock, like the next; 0 if not known */
    cl_ulong ended;
    bool destination_stays_valid; /* a download whose destination is sure to exist when its completion is reported */
    observation seen;             /* until it completes, `start` and `end` cover the host's work to issue it */
} pending_command;

/* Call this in the listener's `issued` hook. The name and file still point into `record`. NULL if the host is out of
 * memory. */
pending_command *pending_create(const command *record, const command_turn *turn, double start);
void pending_destroy(pending_command *unused);

/* Notes that all earlier commands of its stream had finished by `drained_at`, before this one was fully issued. */
void pending_follows_drain(pending_command *pending, double drained_at);

/* For a command that has finished by `now`: reads its timestamps from the driver, and aligns the clock with them. */
void pending_read_timestamps(pending_command *done_command, device_clock *clock, double now);
/* Completes the observation. The command before it on the stream ended at `previous_end`. */
void pending_complete(pending_command *done_command, const device_clock *clock, double previous_end, double now);

#endif
