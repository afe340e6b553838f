/* How every wait in Ferry passes its time: it spins briefly, then sleeps. */
#ifndef FERRY_BASE_PATIENCE_H
#define FERRY_BASE_PATIENCE_H

#include <stdbool.h>

/* Set `deadline` to a time of os_now, OS_NEVER or OS_AT_ONCE, and leave the rest zero. */
typedef struct {
    double deadline;
    double start;
} patience;

/* Spins once. False when it is time to sleep, or the deadline has passed. */
bool patience_spin(patience *waiting);

/* For what can only be polled: spins once, or naps. False when the deadline has passed. */
bool patience_pause(patience *waiting);

#endif
