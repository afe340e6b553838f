/* Finds redundant transfers: uploads of data that the device already had. It remembers the last transfer of each host
 * array in a small set-associative cache, and compares sampled hashes. */
#ifndef FERRY_OBSERVE_TRAFFIC_H
#define FERRY_OBSERVE_TRAFFIC_H

#include "observe/observation.h"

/* What was last done with one host array. */
typedef struct {
    host_data data;
    observed_kind by;
    double seconds;
} last_transfer;

/* Zero is empty. The least recently used entry of a set is replaced. */
typedef struct {
    last_transfer recent[256][4];
} traffic;

typedef enum {
    TRAFFIC_NEEDED,
    TRAFFIC_REPEATED,   /* an upload, or a launch's read of mapped memory, of what the last one had */
    TRAFFIC_ROUND_TRIP, /* an upload of what was downloaded */
} traffic_kind;

/* Classifies an observation that has host data. If it was redundant, `*wasted` is the time that it cost. */
traffic_kind traffic_classify(traffic *history, const observation *seen, double *wasted);

#endif
