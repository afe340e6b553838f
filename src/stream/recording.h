/* Streams whose commands go into a list for a graph, and not to the driver. CUDA calls this stream capture.
 *
 * A recording is open from recording_open to recording_close. Another stream joins it by waiting for one of its
 * events. It is sealed when the user ends it: no more streams join, but the planner may still replace commands.
 * While it is open it keeps what its commands need, which is memory that the user frees, and clean-ups. One lock,
 * below every stream's, guards all recordings. */
#ifndef FERRY_STREAM_RECORDING_H
#define FERRY_STREAM_RECORDING_H

#include "stream/recorded.h"

/* Memory that was freed, and that the recording owns in its place. */
typedef struct {
    list_link link;
    storage *storage;
    void *pointer; /* of an allocation; NULL for the scratch memory of memory/memory.h */
    size_t bytes;
    bool is_idle; /* later commands may have it as scratch memory again */
} kept_memory;

/* What a library says of the commands that one call has queued, for a planner that may replace them. */
typedef struct {
    list_link link;
    size_t first;
    size_t end;
    max_align_t words[];
} call_description;

/* Streams past these share the last, and then all are replayed in the order of their calls. */
enum {
    RECORDING_STREAMS = 16
};

typedef struct recording {
    list_link link; /* among the open ones */
    uint64_t number;
    ferry_site site;
    ferry_stream *origin;
    uint64_t thread;    /* that began it */
    bool is_sealed;     /* its streams have left, and no other may join */
    bool has_no_origin; /* that stream was released, so any other may end it */
    failure *failed;

    command_list commands;
    size_t stream_count;
    size_t streams_apart; /* the streams that have joined, but for branches that are back in the origin */
    size_t event_count;
    list descriptions; /* in the order of their commands */
    list kept;
    /* Ferry's own host functions, which wait for a kernel's self-test, and need only pass once */
    command_list self_test_waits;
    command_list clean_ups;
    const char *deepest_array; /* of those on the stack of `thread` */
    ferry_site deepest_use;
    void *_Atomic zeros[RECORDING_STREAMS]; /* see memory/stream_memory.h */
} recording;

/* `begun` is zero. Fails if the stream is recording already, which also makes that recording fail. */
ferry_status recording_open(recording *begun, ferry_site site, ferry_stream *stream);
/* The recording that was opened on this stream, sealed; or NULL, with the error set. */
recording *recording_seal(ferry_site site, ferry_stream *stream);
/* The same for one whose stream may have been released. */
void recording_abandon(recording *open);
/* Lets a planner's stream record into a sealed recording, as this index. NULL makes it an ordinary stream again. */
void recording_borrow(recording *sealed, ferry_stream *stream, unsigned index);
/* What it holds is the caller's from now on. */
void recording_close(recording *sealed);

/* Refuses a wait for the whole device by a thread that has a recording open on it. */
ferry_status recordings_check_waiter(ferry_site site, const ferry_device *device);

/* If an open recording uses the memory, takes it over and returns true. */
bool recording_keep(storage *freed, void *pointer, size_t bytes);
/* Whether the memory was freed, and lives on only because a graph has taken it over. */
bool recording_owns(const storage *memory);
/* For memory that a closed recording has kept, before it is really freed. False if it must not be, since ferry_scratch
 * gave it out again and the caller still has it. */
bool recording_let_go(const kept_memory *kept);
/* Notes that the memory is scratch memory of the stream's recording, if it has one. */
void recording_note_scratch(const ferry_stream *stream, storage *taken);
/* Memory of exactly this size that the stream's recording has kept, and that its next commands may use; or NULL. */
const kept_memory *recording_reuse(const ferry_stream *stream, bool has_pointer, size_t bytes);
/* Where the recording stream keeps its counters. */
void *_Atomic *recording_zeros(const ferry_stream *stream);

/* For a call on a recording stream: where its commands will start, and, once they are queued, what they mean.
 * A description may be dropped, which only costs speed. */
size_t recording_mark(const ferry_stream *stream);
void recording_describe(const ferry_stream *stream, size_t mark, const void *words, size_t bytes);

#endif
