/* A command from its turn until it is heard to have finished, when it becomes an observation. */
#ifndef FERRY_OBSERVE_FLIGHT_H
#define FERRY_OBSERVE_FLIGHT_H

#include "observe/device_clock.h"
#include "observe/observation.h"
#include "stream/listener.h"

typedef struct {
    list_link link;
    uint64_t number;
    stream_point awaited;
    const driver_context *context;
    cl_event done;
    bool done_tells_start;
    cl_ulong started; /* by the device's clock, like the next; 0 if not known */
    cl_ulong ended;
    bool lands_in_live_memory; /* a download whose destination is sure to exist when it is heard to have finished */
    observation seen;          /* until it lands, `start` and `end` are those of its turn */
} flight;

/* Within the `issued` hook. Its name and file are still the record's. NULL if the host is out of memory. */
flight *flight_create(const command *record, const command_turn *turn, double start);
void flight_destroy(flight *unused);

/* All earlier commands of its stream had finished when its turn ended, as the host learnt at `drained_at`. */
void flight_follows_drain(flight *sent, double drained_at);

/* It has finished by `now`. Asks the driver for its times, and aligns the clock with them. */
void flight_read_stamps(flight *landed, device_clock *clock, double now);
/* Completes the observation. The command before it on the stream ended at `previous_end`. */
void flight_land(flight *landed, const device_clock *clock, double previous_end, double now);

#endif
