/* Times one member's steps with events on its device, without ever making the host wait. */
#ifndef FERRY_MULTI_STEP_TIMER_H
#define FERRY_MULTI_STEP_TIMER_H

#include "base/list.h"

#include <ferry.h>

typedef struct {
    double rows;
    double busy; /* seconds in the member's own work */
    double span; /* the same with its waits for its neighbours */
} step_totals;

/* Initialise it to zero. */
typedef struct {
    list steps;                /* the steps that are not yet known to have finished, oldest first */
    ferry_event *previous_end; /* NULL after a wait */
    bool is_warm;              /* the first step after a move may compile, so it does not count for the balance */
    step_totals since_wait;
    step_totals since_move;
} step_timer;

/* Takes ownership of both events, which may be NULL after a failure. */
void step_timer_add(step_timer *timer, ferry_event *start, ferry_event *end, size_t rows);

/* Counts all remaining steps. Their stream must have been waited for. */
void step_timer_finish(step_timer *timer);

#endif
