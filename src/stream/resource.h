/* Something that commands use, such as a buffer, and that must outlast them.
 *
 * It remembers its last command on each stream, so it is idle once each of those streams has completed that command,
 * and freeing it takes no driver call. Two streams fit in the struct itself, and more go into a hash table. */
#ifndef FERRY_STREAM_RESOURCE_H
#define FERRY_STREAM_RESOURCE_H

#include "os/thread.h"

#include <ferry/base.h>

/* A command, by its number on its stream. Stays meaningful for the life of the process, as streams are never freed. */
typedef struct {
    ferry_stream *stream;
    uint64_t number;
} stream_point;

typedef struct {
    stream_point last;
    uint64_t last_write;
} resource_use;

enum {
    INLINE_USES = 2
};

/* Zero is a resource that nothing has used. */
typedef struct {
    os_spinlock lock;
    /* The driver cannot have two queues on it at once if one writes, so Ferry orders their commands. */
    bool one_writer_at_a_time;
    unsigned spilled_count; /* the places in a hash table by stream, at most half of them taken */
    unsigned spilled_taken;
    resource_use *spilled;
    resource_use uses[INLINE_USES];
} resource;

/* False if the host is out of memory. */
bool resource_note_use(resource *used, stream_point point, bool writes);

/* Notes every unfinished use of `other` as a write to `used`; without the memory for that, waits for them.
 * Returns whether there were any. */
bool resource_follow(resource *used, resource *other);

/* Finds a command, on any stream but `ignored`, that uses the resource and is not known to have finished. */
bool resource_find_pending(resource *used, const ferry_stream *ignored, stream_point *pending);

/* The unfinished commands of other streams that a new use must follow. Stores up to `room`; returns how many exist. */
size_t resource_list_conflicts(resource *used, const ferry_stream *user, bool writes, stream_point *conflicts,
                               size_t room);

/* Its latest command on the stream, or 0. */
uint64_t resource_last_on(resource *used, const ferry_stream *stream);

/* Waits for all its commands. False if one of them is waiting for this very thread. */
bool resource_wait(resource *used);

/* Frees its records. */
void resource_forget(resource *used);

#endif
