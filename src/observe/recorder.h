/* The listener that turns a device's commands and activities into observations, for the profile and the trace. */
#ifndef FERRY_OBSERVE_RECORDER_H
#define FERRY_OBSERVE_RECORDER_H

#include "observe/device_clock.h"
#include "observe/profile.h"
#include "observe/string_pool.h"
#include "observe/trace.h"
#include "stream/listener.h"

typedef struct {
    uint64_t link;
    double at;
} event_time;

typedef struct {
    listener header;
    ferry_device *device;
    trace timeline; /* with no file if there is no trace */
    _Atomic uint64_t epoch;

    os_mutex lock; /* taken inside a stream's lock, and outside the trace file's */
    profile *totals;
    string_pool strings;
    device_clock clock;
    event_time recent_events[1024]; /* indexed by link; a newer entry replaces an older one */
    struct stream_state **streams;  /* by the index of their stream; some are NULL */
    size_t stream_capacity;
    size_t busy_streams;
    unsigned named_streams;
    list open_ranges;
    size_t open_range_count;
    size_t bytes_in_use[MEMORY_KINDS];
    double summarised_at;
    bool is_concluded;
} recorder;

extern const listener_type recorder_type;

/* Call this after the device's streams have been released. */
void recorder_free_streams(recorder *own);

/* Returns the figures so far, and also writes them to the trace. Needs the lock. NULL if the host is out of memory. */
ferry_profile *recorder_summarise(recorder *own);

#endif
