/* The inside of a graph, shared by the files of this folder.
 *
 * record.c makes one from a recording, and plan.c turns its commands into steps. replay.c queues those: on the caller's
 * stream if they are few, and otherwise from that stream's worker, on a nested stream. while.c adds the condition. */
#ifndef FERRY_GRAPH_GRAPH_H
#define FERRY_GRAPH_GRAPH_H

#include "base/text.h"
#include "memory/allocation.h"
#include "stream/nesting.h"
#include "stream/recording.h"

#include <ferry/graph.h>

typedef struct {
    recorded_command *command;
    recorded_command *preset; /* a quicker form of it, or NULL */
} graph_step;

/* It has a reference to each command. */
typedef struct {
    graph_step *items;
    size_t count;
} step_list;

/* An allocation that the graph uses, and does not own. */
typedef struct {
    allocation_reference life;
    ferry_site used_at;
    ferry_site allocated_at;
} borrowed_memory;

/* Memory that was ordinary when a call was recorded with it. */
typedef struct {
    const char *address;
    size_t bytes;
    ferry_site used_at;
} host_array;

struct ferry_graph {
    recording recorded;
    list_link link; /* among its device's graphs, or the unused ones */
    atomic_bool is_released;
    atomic_uint references; /* the user's, and one for each replay that a worker has yet to finish */
    ferry_device *device;

    /* These never change after the recording. */
    ferry_graph_info info;
    text plan;
    size_t stream_count; /* 1 if all steps go on one stream */
    borrowed_memory *borrowed;
    size_t borrowed_count;
    host_array *host_arrays;
    size_t host_array_count;
    command_range *claims; /* a range for each allocation, and for each piece of ordinary memory that is written */
    box *claimed_areas;    /* the command_area of each */
    size_t claim_count;
    bool has_host_functions;
    bool has_moving_memory;
    bool has_stand_ins;
    /* If this is not 0, the first step is a kernel that makes up to so many passes itself, and the rest only check it.
     */
    size_t passes_at_once;

    atomic_bool is_ready; /* its self-tests have passed */

    os_mutex lock; /* of the next two; no other lock is taken under it */
    step_list steps;
    failure *refused_number; /* of ferry_graph_set, for the next replay */

    os_mutex order; /* held, before any stream's lock, while a replay is queued */
    milestone last_replay;
    uint32_t *latch; /* for while.c: the condition as it was when the pass began */
};

static inline bool command_is_event(const command *record)
{
    return record->type->kind == COMMAND_RECORD || record->type->kind == COMMAND_AFTER;
}

/* It does nothing on the device and holds nothing back, like the check of a kernel's bad indices. */
static inline bool command_is_idle(const command *record)
{
    return record->type->kind == COMMAND_OTHER && record->range_count == 0 && !record->type->holds_back;
}

/* record.c */
/* Refuses NULL, and a graph that was released. */
ferry_status graph_check(ferry_site site, const ferry_graph *graph);
void graph_retain(ferry_graph *graph);
void graph_drop(ferry_graph *graph);
/* Refuses a graph with an array in a function that has returned. `frame` is that of the public call. */
ferry_status graph_check_stack(const ferry_graph *graph, const void *frame);

/* plan.c: fills in all that never changes, and the steps. The recording is sealed, and still open. */
ferry_status graph_plan(ferry_graph *graph, ferry_site site);

/* fusion.c: replaces the recording's commands by fewer that do the same, with no events if there is one stream. `notes`
 * gets a line for each fused launch. */
ferry_status graph_fuse(ferry_graph *graph, ferry_site site, text *notes);

/* self_test_waits.c: has the stream wait for the self-tests of the graph's kernels, if some were not over when it was
 * recorded. */
ferry_status graph_queue_self_test_waits(ferry_graph *graph, ferry_site site, ferry_stream *stream);

/* steps.c */
ferry_status steps_copy(step_list *copy, ferry_graph *graph);
void steps_free(step_list *steps);
/* Makes the step's command its own, so that it may be changed. */
ferry_status step_unshare(graph_step *step);
/* Takes the reference. */
void step_replace(graph_step *step, recorded_command *other);
/* SIZE_MAX if the step is no launch, or has no such parameter. */
size_t step_find_parameter(const graph_step *step, const char *name);
/* Whether a direct call would take this range's bytes, if they are few and nothing is about to write them. */
bool step_may_take(const command *record, size_t range);

/* One call of ferry_replay or ferry_replay_while. */
typedef struct replay {
    ferry_site site;
    ferry_graph *graph;
    step_list steps;
    size_t passes;
    /* Queues them all, and may wait for the stream. */
    ferry_status (*run)(struct replay *self, ferry_stream *stream);
    command_range condition; /* of ferry_replay_while, like the next two */
    command_range latch;
    bool copies_latch; /* since the first step may write the condition */
    bool is_nested;
} replay;

/* replay.c: checks a call and copies the steps. On failure the stream has failed. */
ferry_status replay_begin(replay *call, ferry_site site, ferry_stream *stream, ferry_graph *graph, const void *frame);
/* Runs it on this thread or hands it to the stream's worker, and frees its steps. */
ferry_status replay_finish(replay *call, ferry_stream *stream, bool is_long);
/* Whether a long replay must stay on the caller's thread. */
bool replay_needs_caller(const replay *call);
/* Queues that many passes, behind the last replay even if they are none. */
ferry_status replay_queue(replay *call, ferry_stream *stream, size_t passes);

#endif
