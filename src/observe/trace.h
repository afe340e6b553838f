/* One device's observations in the Trace Event format. docs/compatibility.md describes the events. */
#ifndef FERRY_OBSERVE_TRACE_H
#define FERRY_OBSERVE_TRACE_H

#include "observe/observation.h"
#include "observe/trace_file.h"

#include <ferry/device.h>
#include <ferry/profile.h>

enum {
    MEMORY_KINDS = FERRY_MEM_MIRRORED + 1,
    /* Pass this as a track to mean the calling thread instead of a stream. */
    THIS_THREAD = 0
};

/* In the format's terms a device is a process, and a stream is one of its threads. */
typedef struct {
    trace_file *file;
    uint64_t process;
} trace;

ferry_status trace_open(trace *timeline, const char *path, const ferry_device_info *device);

/* Returns the track. */
uint64_t trace_add_stream(const trace *timeline, const char *name);
void trace_write(const trace *timeline, uint64_t track, const observation *seen);
void trace_write_memory(const trace *timeline, double at, const size_t bytes[MEMORY_KINDS]);
/* A later profile takes the place of an earlier one. */
void trace_write_profile(const trace *timeline, double at, const ferry_profile *figures);

#endif
