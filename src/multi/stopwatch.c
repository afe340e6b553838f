#include "multi/stopwatch.h"

#include "base/error.h"

#include <stdlib.h>

typedef struct {
    list_link link;
    ferry_event *start;
    ferry_event *end;
    size_t rows;
} lap;

static void add_to(step_totals *totals, step_totals step)
{
    totals->rows += step.rows;
    totals->busy += step.busy;
    totals->span += step.span;
}

/* A step that failed has no time. Its stream reports the failure. */
static void count_lap(step_stopwatch *watch, lap *done)
{
    step_totals step = {.rows = (double)done->rows};
    if (ferry_elapsed_at(FERRY_NOWHERE, done->start, done->end, &step.busy) == FERRY_OK &&
        ferry_elapsed_at(FERRY_NOWHERE, watch->previous_end ? watch->previous_end : done->start, done->end,
                         &step.span) == FERRY_OK) {
        add_to(&watch->since_wait, step);
        if (watch->is_warm)
            add_to(&watch->since_move, step);
        watch->is_warm = true;
    }
    ferry_event_release(watch->previous_end);
    ferry_event_release(done->start);
    watch->previous_end = done->end;
    free(done);
}

static void count_laps(step_stopwatch *watch, bool all)
{
    failure *earlier = error_capture();
    while (watch->laps.first) {
        if (!all &&
            ferry_event_wait_for_at(FERRY_NOWHERE, CONTAINER_OF(watch->laps.first, lap, link)->end, 0) == FERRY_PENDING)
            break;
        count_lap(watch, CONTAINER_OF(list_take_first(&watch->laps), lap, link));
    }
    error_restore(earlier);
}

void stopwatch_add(step_stopwatch *watch, ferry_event *start, ferry_event *end, size_t rows)
{
    count_laps(watch, false);
    lap *added = start && end ? malloc(sizeof *added) : NULL;
    if (!added) {
        ferry_event_release(start);
        ferry_event_release(end);
        return;
    }
    *added = (lap){.start = start, .end = end, .rows = rows};
    list_append(&watch->laps, &added->link);
}

void stopwatch_settle(step_stopwatch *watch)
{
    count_laps(watch, true);
    ferry_event_release(watch->previous_end);
    watch->previous_end = NULL;
}
