/* Nested streams, for a graph's replay that is too long to queue at the call.
 *
 * One command stands for the whole replay on the user's stream. When the worker runs it, it queues the graph's steps
 * on a second, nested stream and waits for them. So the caller returns at once, and the driver's queue stays short. */
#ifndef FERRY_STREAM_NESTING_H
#define FERRY_STREAM_NESTING_H

#include "stream/command.h"
#include "stream/host_writes.h"
#include "stream/streams.h"

/* The stream's latest command. */
stream_point stream_latest(ferry_stream *stream);

/* A point that other streams can follow, like an event that costs the driver nothing and carries no failure. */
typedef struct {
    stream_point point;
    earlier_writes writes; /* for its owner to release */
} milestone;

/* Sets it to the stream's latest command. */
void stream_mark(ferry_stream *stream, milestone *reached);

/* Between begin and end: has later commands wait for it, unless they do so anyway. */
ferry_status stream_follow(ferry_site site, ferry_stream *stream, const milestone *earlier);

/* Between begin and end: queues commands that do nothing, but count as using these ranges. Such a claim before and
 * after a command lets it use them on a nested stream. `areas` has the command_area of each, or is NULL if none is
 * ordinary memory. */
ferry_status stream_claim(ferry_site site, ferry_stream *stream, const command_range *ranges, const box *areas,
                          size_t count);

/* For a command that holds its stream back, and has paused its turn: a stream whose commands, and its branches', wait
 * for no other stream and leave no mark on the memory that they use. Their host functions count as the outer
 * stream's own. NULL, with the error set, on failure. */
ferry_stream *stream_nest(ferry_site site, ferry_stream *outer);
/* Waits for it, releases it, and returns its failure. */
ferry_status stream_unnest(ferry_stream *nested);

/* Waits for a point, which the profile does not count as a wait, and raises the failure that its stream has by then. */
ferry_status stream_await(stream_point point);

#endif
