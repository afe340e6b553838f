/* With real addresses, a kernel may write memory that is not among its arguments. So the red zones of the latest device
 * allocations, and the start of the latest freed ones, are filled with a pattern and compared at each wait. */
#ifndef FERRY_CHECK_REACHABLE_H
#define FERRY_CHECK_REACHABLE_H

#include "memory/allocation.h"

/* Zero, with its lock initialised, is empty. */
typedef struct {
    os_mutex lock;
    list watched; /* oldest first */
    size_t count;
    resource launches; /* those that may follow stored pointers */
    bool has_launched; /* one of them may have written since the last comparison */
} reachable_set;

/* Starts to watch a device buffer that has just been allocated, or has just been freed into the pool. */
void reachable_watch(reachable_set *set, const allocation *record);
/* Call this before the buffer is pooled, reused or destroyed. */
void reachable_forget(reachable_set *set, const void *base);

/* Call this before a kernel that may follow stored pointers is queued. */
void reachable_prepare(reachable_set *set, stream_point launch);
/* Call this after a wait for the stream. Any finding becomes the stream's error. */
void reachable_compare(reachable_set *set, ferry_stream *stream);

void reachable_close(reachable_set *set);

#endif
