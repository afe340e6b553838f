/* Streams and events.
 *
 * One stream runs its commands in order. Two streams have no order without ferry_after. Queued work starts at once,
 * and a call that queues work does not wait for the device unless the stream is FERRY_QUEUE_DEPTH commands behind.
 *
 * A failure sticks to its stream: commands held behind a host function or an event are skipped, and new ones return
 * the failure, until a wait collects it. A thread that had a command refused or skipped sees the failure at its own
 * next wait, even if another thread collected it first. */
#ifndef FERRY_STREAM_H
#define FERRY_STREAM_H

#include <ferry/base.h>

/* The most unfinished commands in one stream. Ferry holds those that the driver's own queue has no room for. */
#define FERRY_QUEUE_DEPTH 4096

/* The stream that every device starts with. It is like any other, but releasing it does nothing. */
FERRY_API ferry_stream *ferry_default_stream_at(ferry_site site, ferry_device *device);
#define ferry_default_stream(device) ferry_default_stream_at(FERRY_HERE, device)

/* A new stream, which has no order with any other. Release it, or leave that to ferry_close. */
FERRY_API ferry_stream *ferry_stream_create_at(ferry_site site, ferry_device *device);
#define ferry_stream_create(device) ferry_stream_create_at(FERRY_HERE, device)

/* Returns at once. Queued work still runs, and its failure goes to ferry_device_wait or ferry_close. */
FERRY_API void ferry_stream_release(ferry_stream *stream);

/* A new stream that starts after all that is queued on `trunk`, and inherits its failure: how a library overlaps work
 * inside one call. End it with ferry_stream_join. */
FERRY_API ferry_stream *ferry_stream_branch_at(ferry_site site, ferry_stream *trunk);
#define ferry_stream_branch(trunk) ferry_stream_branch_at(FERRY_HERE, trunk)

/* Releases a branch and returns at once. Later commands of its trunk, and waits for it, follow all that the branch has
 * queued, even after a failure. The branch's failure becomes the trunk's, and is reported there alone. */
FERRY_API ferry_status ferry_stream_join_at(ferry_site site, ferry_stream *branch);
#define ferry_stream_join(branch) ferry_stream_join_at(FERRY_HERE, branch)

/* The device that the stream was made from. */
FERRY_API ferry_device *ferry_stream_device_at(ferry_site site, const ferry_stream *stream);
#define ferry_stream_device(stream) ferry_stream_device_at(FERRY_HERE, stream)

/* Waits for all that was queued before the call, then returns the stream's first failure and clears it.
 * The thread spins briefly, then sleeps. */
FERRY_API ferry_status ferry_wait_at(ferry_site site, ferry_stream *stream);
#define ferry_wait(stream) ferry_wait_at(FERRY_HERE, stream)

/* As ferry_wait, but returns FERRY_PENDING once `seconds` have passed. Zero polls. */
FERRY_API ferry_status ferry_wait_for_at(ferry_site site, ferry_stream *stream, double seconds);
#define ferry_wait_for(...) ferry_wait_for_at(FERRY_HERE, __VA_ARGS__)

/* Queues host work. `function` runs on a thread of Ferry's after the commands before it have finished, and those after
 * it wait for it. Any status but FERRY_OK fails the stream, with the error that the function left.
 * It may call Ferry, but a wait for its own stream is refused. */
FERRY_API ferry_status ferry_call_at(ferry_site site, ferry_stream *stream, ferry_status (*function)(void *user),
                                     void *user);
#define ferry_call(...) ferry_call_at(FERRY_HERE, __VA_ARGS__)

/* Queues a clean-up, which runs in stream order like ferry_call, but even after a failure.
 * If this returns a failure, nothing was queued and the clean-up is still the caller's job. */
FERRY_API ferry_status ferry_defer_at(ferry_site site, ferry_stream *stream, void (*clean_up)(void *user), void *user);
#define ferry_defer(...) ferry_defer_at(FERRY_HERE, __VA_ARGS__)

/* Fails the stream as a refused command does, sets this thread's error and returns `status`.
 * A stream that has failed already keeps its first failure, and that is returned. */
FERRY_API ferry_status ferry_fail_at(ferry_site site, ferry_stream *stream, ferry_status status, const char *format,
                                     ...) FERRY_PRINTF_(4);
#define ferry_fail(...) ferry_fail_at(FERRY_HERE, __VA_ARGS__)

/* An event that happens when the stream has finished all that is queued now. It carries the stream's failure, if
 * there is one by then, to everyone who waits for it. Release it, or leave that to ferry_close. */
FERRY_API ferry_event *ferry_record_at(ferry_site site, ferry_stream *stream);
#define ferry_record(stream) ferry_record_at(FERRY_HERE, stream)

/* Makes later commands of `stream` wait for `event`, which may be another device's and may be released at once. */
FERRY_API ferry_status ferry_after_at(ferry_site site, ferry_stream *stream, ferry_event *event);
#define ferry_after(...) ferry_after_at(FERRY_HERE, __VA_ARGS__)

/* Waits for the event and returns the failure that it carries. Its stream keeps that failure too. */
FERRY_API ferry_status ferry_event_wait_at(ferry_site site, ferry_event *event);
#define ferry_event_wait(event) ferry_event_wait_at(FERRY_HERE, event)

/* As ferry_event_wait, but returns FERRY_PENDING once `seconds` have passed. Zero polls. */
FERRY_API ferry_status ferry_event_wait_for_at(ferry_site site, ferry_event *event, double seconds);
#define ferry_event_wait_for(...) ferry_event_wait_for_at(FERRY_HERE, __VA_ARGS__)

/* Waits for two events of one device and gives the time from `start` to `end` by the device's clock. */
FERRY_API ferry_status ferry_elapsed_at(ferry_site site, ferry_event *start, ferry_event *end, double *seconds);
#define ferry_elapsed(...) ferry_elapsed_at(FERRY_HERE, __VA_ARGS__)

/* Returns at once. Streams that wait for the event go on waiting. NULL is ignored. */
FERRY_API void ferry_event_release(ferry_event *event);

#endif
