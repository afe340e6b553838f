/* Splits wall time by what the device was doing. Intervals may overlap and arrive in any order, so their starts and
 * ends are kept, sorted and swept. To bound memory, the older half is added to the totals whenever the array fills. */
#ifndef FERRY_OBSERVE_BREAKDOWN_H
#define FERRY_OBSERVE_BREAKDOWN_H

#include <stddef.h>

/* Each moment is counted for the first of these phases that is under way. */
typedef enum {
    PHASE_KERNELS,
    PHASE_PINNING, /* within a transfer, but a cost of starting up like a build */
    PHASE_UPLOAD,
    PHASE_DOWNLOAD,
    PHASE_OTHER,
    PHASE_BUILD,
    PHASE_IDLE,
    PHASE_COUNT
} phase;

typedef struct {
    double until;
    double seconds[PHASE_COUNT];
    double transfer_seconds;
    double overlap_seconds;
    int under_way[PHASE_IDLE]; /* at `until` */
} phase_totals;

typedef struct {
    double at;
    phase of;
    int step; /* 1 at a start, -1 at an end */
} phase_edge;

enum {
    MAX_PHASE_EDGES = 8192
};

/* Initialise it to zero, with `settled.until` set to the start of the profile. */
typedef struct {
    phase_totals settled;
    size_t edge_count;
    phase_edge edges[MAX_PHASE_EDGES];
} breakdown;

void breakdown_add(breakdown *split, phase of, double start, double end);
phase_totals breakdown_until(breakdown *split, double end);

#endif
