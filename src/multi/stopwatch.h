/* How long one member's steps take, by its device's clock, without ever making the host wait. */
#ifndef FERRY_MULTI_STOPWATCH_H
#define FERRY_MULTI_STOPWATCH_H

#include "base/list.h"

#include <ferry.h>

typedef struct {
    double rows;
    double busy; /* seconds in the member's own work */
    double span; /* the same with its waits for its neighbours */
} step_totals;

/* Zero is ready. */
typedef struct {
    list laps;                 /* the steps that are not yet known to have finished, oldest first */
    ferry_event *previous_end; /* NULL after a wait */
    bool is_warm;              /* the first step after a move may compile, so it does not count for the balance */
    step_totals since_wait;
    step_totals since_move;
} step_stopwatch;

/* Takes both events, which may be NULL after a failure. */
void stopwatch_add(step_stopwatch *watch, ferry_event *start, ferry_event *end, size_t rows);

/* Counts all the steps, whose stream has been waited for. */
void stopwatch_settle(step_stopwatch *watch);

#endif
