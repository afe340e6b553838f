/* A device's streams, taken together. */
#ifndef FERRY_STREAM_STREAMS_H
#define FERRY_STREAM_STREAMS_H

#include "stream/range.h"
#include <ferry/stream.h>

/* Sets device->streams, with the default stream. */
ferry_status streams_open(ferry_device *device);

/* Waits until every stream is idle, however much their host functions queue meanwhile. False at the deadline.
 * A host function's own stream is left out. */
bool streams_drain(ferry_device *device, double deadline);

/* Waits for the queued copies and launches that may write this ordinary memory. */
void streams_wait_for_writes(const ferry_device *device, const void *host, size_t bytes);

/* Raises the earliest failure that no wait has collected. The streams are idle. */
ferry_status streams_collect_for_close(ferry_device *device);

/* The same at exit, where a loss that a wait has returned is no news. */
ferry_status streams_collect_for_exit(ferry_device *device);
/* The streams are idle. Accepts a device that has no set. */
void streams_close(ferry_device *device);

/* Refuses a wait for the whole device by one of its own host functions. */
ferry_status streams_check_waiter(ferry_site site, const ferry_device *device);
/* The same for one stream. */
ferry_status stream_check_waiter(ferry_site site, const ferry_stream *stream);

/* Sets the error for a wait that turned out to be such a one. */
ferry_status stream_refuse_own_wait(ferry_site site);

/* Has memory that is being freed outlast the queued work that may reach it without having named it: host functions,
 * and kernels that hold real addresses. Returns whether there is any. Does nothing once the streams are closed. */
bool streams_keep_for_queued_work(storage *freed, bool host_reaches);

/* On a device with real addresses, all its kernels, since any may reach any memory. Otherwise it has no uses. */
resource *streams_kernels(const ferry_device *device);

/* What memory/stream_memory.h keeps for a stream. Zero for one that is new to its device. */
typedef struct {
    struct allocation *_Atomic zeros;
    atomic_bool is_cleared;
    os_spinlock lock;
    struct error_word *idle_words;
} stream_memory;

stream_memory *stream_memory_of(ferry_stream *stream);

/* A device's streams are numbered from 0, with no gaps. */
size_t stream_index(const ferry_stream *stream);
/* Unchecked. */
ferry_device *stream_device(const ferry_stream *stream);

/* Turns a user's timeout into a deadline. */
ferry_status deadline_after(ferry_site site, double seconds, double *deadline);

#endif
