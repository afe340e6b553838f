/* Streams and events.
 *
 * A stream runs its commands in order. Two streams have no order unless ferry_after gives them one, and the default
 * stream is no exception. Queued work starts without a flush or a wait.
 *
 * A call that queues work returns at once, unless the stream has FERRY_QUEUE_DEPTH unfinished commands, or holds over
 * 256 MiB of input snapshots (see ferry_copy), or the call needs temporary device memory that queued work still uses.
 * With an input on the stack, it also waits up to a second for the host functions that are ahead of it.
 *
 * When a command fails or is refused, the stream keeps that as its pending error, until a wait returns and clears it.
 * Meanwhile new commands return the error. A host function, a wait for an event or a long replay that has not started
 * is skipped, and so are the commands that are queued behind an unfinished one.
 * A thread that had a command refused or skipped gets the error from its own next wait, even if another thread's wait
 * has already cleared it. To "fail the stream" is to give it a pending error. */
#ifndef FERRY_STREAM_H
#define FERRY_STREAM_H

#include <ferry/base.h>

/* The number of unfinished commands at which a call that queues one more waits, on every driver. Calls from a host
 * function never wait for this. If the driver's own queue is shorter, Ferry holds the rest until there is room. */
#define FERRY_QUEUE_DEPTH 4096

/* The stream that every device starts with. It is like any other, but releasing it does nothing. */
FERRY_API ferry_stream *ferry_default_stream_at(ferry_site site, ferry_device *device);
#define ferry_default_stream(device) ferry_default_stream_at(FERRY_HERE, device)

/* A new stream, which has no order with any other. Release it, or leave that to ferry_close. */
FERRY_API ferry_stream *ferry_stream_create_at(ferry_site site, ferry_device *device);
#define ferry_stream_create(device) ferry_stream_create_at(FERRY_HERE, device)

/* Releases the stream and returns at once. Queued work still runs, and ferry_device_wait or ferry_close returns its
 * error. NULL is ignored. */
FERRY_API void ferry_stream_release(ferry_stream *stream);

/* Forks a stream: the new one, a branch, starts after all that is queued on `trunk`, and inherits its pending error. A
 * library uses this to overlap work inside one call. End it with ferry_stream_join. */
FERRY_API ferry_stream *ferry_stream_branch_at(ferry_site site, ferry_stream *trunk);
#define ferry_stream_branch(trunk) ferry_stream_branch_at(FERRY_HERE, trunk)

/* Releases a branch and returns at once. Later commands and waits on its trunk follow all of the branch's work, even
 * after an error. The branch's pending error moves to the trunk, and is reported only there. */
FERRY_API ferry_status ferry_stream_join_at(ferry_site site, ferry_stream *branch);
#define ferry_stream_join(branch) ferry_stream_join_at(FERRY_HERE, branch)

/* The device that the stream was made from. */
FERRY_API ferry_device *ferry_stream_device_at(ferry_site site, const ferry_stream *stream);
#define ferry_stream_device(stream) ferry_stream_device_at(FERRY_HERE, stream)

/* Waits for all that was queued before the call, then returns the stream's pending error and clears it. The thread
 * spins for up to a millisecond, then sleeps. */
FERRY_API ferry_status ferry_wait_at(ferry_site site, ferry_stream *stream);
#define ferry_wait(stream) ferry_wait_at(FERRY_HERE, stream)

/* As ferry_wait, but returns FERRY_PENDING once `seconds` have passed. Zero polls. */
FERRY_API ferry_status ferry_wait_for_at(ferry_site site, ferry_stream *stream, double seconds);
#define ferry_wait_for(...) ferry_wait_for_at(FERRY_HERE, __VA_ARGS__)

/* Queues a host function. It runs on one of Ferry's threads after the earlier commands have finished, and later
 * commands wait for it. Any status but FERRY_OK fails the stream, with the message that the function set by
 * ferry_set_error.
 * It may call Ferry, and what it queues on its own stream goes to the back. A wait for its own stream, or for anything
 * else that waits for the function, is refused. */
FERRY_API ferry_status ferry_call_at(ferry_site site, ferry_stream *stream, ferry_status (*function)(void *user),
                                     void *user);
#define ferry_call(...) ferry_call_at(FERRY_HERE, __VA_ARGS__)

/* Queues a clean-up function, which runs in stream order like ferry_call, but even if the stream has failed. If this
 * call fails, nothing was queued and the caller must clean up. */
FERRY_API ferry_status ferry_defer_at(ferry_site site, ferry_stream *stream, void (*clean_up)(void *user), void *user);
#define ferry_defer(...) ferry_defer_at(FERRY_HERE, __VA_ARGS__)

/* Fails the stream and sets this thread's error, from a printf format. Returns `status`, or FERRY_ERR_USER if that is
 * not an error. A stream that already has a pending error keeps it, and that is returned. */
FERRY_API ferry_status ferry_fail_at(ferry_site site, ferry_stream *stream, ferry_status status, const char *format,
                                     ...) FERRY_PRINTF_(4);
#define ferry_fail(...) ferry_fail_at(FERRY_HERE, __VA_ARGS__)

/* The same with a plain string in place of a format, for languages that cannot call variadic functions. */
FERRY_API ferry_status ferry_fail_text_at(ferry_site site, ferry_stream *stream, ferry_status status, const char *text);
#define ferry_fail_text(...) ferry_fail_text_at(FERRY_HERE, __VA_ARGS__)

/* Records an event, which completes when the stream has finished all that is queued now. If the stream has a pending
 * error by then, every thread and stream that waits for the event gets it. Release it, or leave that to ferry_close. */
FERRY_API ferry_event *ferry_record_at(ferry_site site, ferry_stream *stream);
#define ferry_record(stream) ferry_record_at(FERRY_HERE, stream)

/* Makes later commands of `stream` wait for `event`, which may be another device's and may be released at once. */
FERRY_API ferry_status ferry_after_at(ferry_site site, ferry_stream *stream, ferry_event *event);
#define ferry_after(...) ferry_after_at(FERRY_HERE, __VA_ARGS__)

/* Waits for the event and returns its error, if it has one. That stays pending on the event's stream too. */
FERRY_API ferry_status ferry_event_wait_at(ferry_site site, ferry_event *event);
#define ferry_event_wait(event) ferry_event_wait_at(FERRY_HERE, event)

/* As ferry_event_wait, but returns FERRY_PENDING once `seconds` have passed. Zero polls. */
FERRY_API ferry_status ferry_event_wait_for_at(ferry_site site, ferry_event *event, double seconds);
#define ferry_event_wait_for(...) ferry_event_wait_for_at(FERRY_HERE, __VA_ARGS__)

/* Waits for two events of one device and gives the time from `start` to `end` by the device's clock. */
FERRY_API ferry_status ferry_elapsed_at(ferry_site site, ferry_event *start, ferry_event *end, double *seconds);
#define ferry_elapsed(...) ferry_elapsed_at(FERRY_HERE, __VA_ARGS__)

/* Releases the event and returns at once. Streams that wait for it go on waiting. NULL is ignored. */
FERRY_API void ferry_event_release(ferry_event *event);

#endif
