/* With real addresses, a kernel may write memory that is not among its arguments. So the guards of the latest device
 * allocations, and the start of the latest that were freed, are painted ahead and compared at each wait. */
#ifndef FERRY_CHECK_REACHABLE_H
#define FERRY_CHECK_REACHABLE_H

#include "memory/allocation.h"

/* Zero, with its lock initialised, is empty. */
typedef struct {
    os_mutex lock;
    list watched; /* oldest first */
    size_t count;
    resource launches; /* that may reach anything */
    bool has_launched; /* one of them may have written since the last comparison */
} reachable_set;

/* The record of a block of device memory, which has just been allocated, or has just entered the pool. */
void reachable_watch(reachable_set *set, const allocation *record);
/* Before the block is pooled, reused or destroyed. */
void reachable_forget(reachable_set *set, const void *base);

/* Before a kernel that may reach anything is queued. */
void reachable_prepare(reachable_set *set, stream_point launch);
/* After a wait for the stream, which gets any finding. */
void reachable_compare(reachable_set *set, ferry_stream *stream);

void reachable_close(reachable_set *set);

#endif
