/* Time, in seconds. */
#ifndef FERRY_OS_CLOCK_H
#define FERRY_OS_CLOCK_H

#include <float.h>

/* A deadline that does not come, and one that has always passed. */
#define OS_NEVER DBL_MAX
#define OS_AT_ONCE 0.0

/* A clock that never steps back. */
double os_now(void);

/* A signal may cut it short. */
void os_sleep(double seconds);

#endif
