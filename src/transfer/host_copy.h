/* One thread's copy within host memory, and where it leaves the bytes in the caches. */
#ifndef FERRY_TRANSFER_HOST_COPY_H
#define FERRY_TRANSFER_HOST_COPY_H

#include <stdbool.h>
#include <stddef.h>

/* A bus is at half speed on lines that a core holds in its own cache. To demote a line is to hand it to the shared
 * cache, which holds a thread to about 5 GB/s. */
typedef enum {
    WRITE_THROUGH_CACHE,
    WRITE_PAST_CACHE, /* saves reading each line that is about to be overwritten */
    DEMOTE_TARGET,    /* for the bus to read */
    DEMOTE_SOURCE,    /* for the bus to overwrite; the target is written past the cache */
    DEMOTE_BOTH
} cache_policy;

static inline bool cache_policy_demotes(cache_policy policy)
{
    return policy >= DEMOTE_TARGET;
}

/* Whether this processor demotes lines. If not, those policies only copy. */
bool host_copy_can_demote(void);

void host_copy(char *to, const char *from, size_t bytes, cache_policy policy);
/* Must come between a thread's copies and its telling another of them. */
void host_copy_publish(cache_policy policy);

#endif
