/* Which transfers moved data that the device had already. */
#ifndef FERRY_OBSERVE_TRAFFIC_H
#define FERRY_OBSERVE_TRAFFIC_H

#include "observe/observation.h"

/* What was last done with one host array. */
typedef struct {
    host_data data;
    observed_kind by;
    double seconds;
} passage;

/* Zero is empty. It forgets the arrays that it has not seen for longest. */
typedef struct {
    passage recent[256][4];
} traffic;

typedef enum {
    TRAFFIC_NEEDED,
    TRAFFIC_REPEATED,   /* an upload, or a launch's read of mapped memory, of what the last one had */
    TRAFFIC_ROUND_TRIP, /* an upload of what was downloaded */
} traffic_verdict;

/* Judges an observation that has host data. `*wasted` is the time that it cost, if it was not needed. */
traffic_verdict traffic_judge(traffic *history, const observation *seen, double *wasted);

#endif
