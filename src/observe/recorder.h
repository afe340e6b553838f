/* The listener that turns what it hears into observations, for the profile and the trace. */
#ifndef FERRY_OBSERVE_RECORDER_H
#define FERRY_OBSERVE_RECORDER_H

#include "observe/device_clock.h"
#include "observe/profile.h"
#include "observe/trace.h"
#include "observe/vocabulary.h"
#include "stream/listener.h"

typedef struct {
    uint64_t link;
    double at;
} event_time;

typedef struct {
    listener header;
    ferry_device *device;
    trace timeline; /* with no file if there is no trace */
    _Atomic uint64_t era;

    os_mutex lock; /* taken inside a stream's lock, and outside the trace file's */
    profile *totals;
    vocabulary words;
    device_clock clock;
    event_time recent_events[1024]; /* by link; a newer one takes an older one's place */
    struct lane **lanes;            /* by the index of their stream; some are NULL */
    size_t lane_room;
    size_t busy_lanes;
    unsigned lane_count;
    list open_ranges;
    size_t open_range_count;
    size_t bytes_in_use[MEMORY_KINDS];
    double summarised_at;
    bool is_concluded;
} recorder;

extern const listener_type recorder_type;

/* The device's streams are gone. */
void recorder_free_lanes(recorder *watcher);

/* Needs the lock. The figures so far, which it also puts in the trace; NULL if the host is out of memory. */
ferry_profile *recorder_summarise(recorder *watcher);

#endif
