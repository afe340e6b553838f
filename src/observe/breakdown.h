/* Wall time split by what the device was doing, from intervals that overlap and come in any order, in fixed memory. */
#ifndef FERRY_OBSERVE_BREAKDOWN_H
#define FERRY_OBSERVE_BREAKDOWN_H

#include <stddef.h>

/* A moment goes to the first of these that is under way. */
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

/* Zero, with `settled.until` set to the start of time. When the edges run out, the older half is added up. */
typedef struct {
    phase_totals settled;
    size_t edge_count;
    phase_edge edges[MAX_PHASE_EDGES];
} breakdown;

void breakdown_add(breakdown *split, phase of, double start, double end);
phase_totals breakdown_until(breakdown *split, double end);

#endif
