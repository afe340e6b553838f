/* Backoff for waiting threads: spin briefly, because most waits are short, and then sleep. */
#ifndef FERRY_BASE_BACKOFF_H
#define FERRY_BASE_BACKOFF_H

#include <stdbool.h>

/* Set `deadline` to a time of os_now, OS_NEVER or OS_AT_ONCE, and leave the rest zero. */
typedef struct {
    double deadline;
    double start;
} backoff;

/* Spins once. Returns false when the caller should go to sleep instead, or the deadline has passed. */
bool backoff_spin(backoff *waiting);

/* For a condition that can only be polled: spins once, or sleeps briefly. Returns false once the deadline has
 * passed. */
bool backoff_pause(backoff *waiting);

#endif
