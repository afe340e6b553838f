#include "multi/step_timer.h"

#include "base/error.h"

#include <stdlib.h>

typedef struct {
    list_link link;
    ferry_event *start;
    ferry_event *end;
    size_t rows;
} timed_step;

static void add_to(step_totals *totals, step_totals step)
{
    totals->rows += step.rows;
    totals->busy += step.busy;
    totals->span += step.span;
}

/* A step that failed has no time. Its stream reports the failure. */
static void count_step(step_timer *timer, timed_step *done)
{
    step_totals step = {.rows = (double)done->rows};
    if (ferry_elapsed_at(FERRY_NOWHERE, done->start, done->end, &step.busy) == FERRY_OK &&
        ferry_elapsed_at(FERRY_NOWHERE, timer->previous_end ? timer->previous_end : done->start, done->end,
                         &step.span) == FERRY_OK) {
        add_to(&timer->since_wait, step);
        if (timer->is_warm)
            add_to(&timer->since_move, step);
        timer->is_warm = true;
    }
    ferry_event_release(timer->previous_end);
    ferry_event_release(done->start);
    timer->previous_end = done->end;
    free(done);
}

static void count_steps(step_timer *timer, bool all)
{
    failure *earlier = error_capture();
    while (timer->steps.first) {
        if (!all && ferry_event_wait_for_at(FERRY_NOWHERE, CONTAINER_OF(timer->steps.first, timed_step, link)->end,
                                            0) == FERRY_PENDING)
            break;
        count_step(timer, CONTAINER_OF(list_take_first(&timer->steps), timed_step, link));
    }
    error_restore(earlier);
}

void step_timer_add(step_timer *timer, ferry_event *start, ferry_event *end, size_t rows)
{
    count_steps(timer, false);
    timed_step *added = start && end ? malloc(sizeof *added) : NULL;
    if (!added) {
        ferry_event_release(start);
        ferry_event_release(end);
        return;
    }
    *added = (timed_step){.start = start, .end = end, .rows = rows};
    list_append(&timer->steps, &added->link);
}

void step_timer_finish(step_timer *timer)
{
    count_steps(timer, true);
    ferry_event_release(timer->previous_end);
    timer->previous_end = NULL;
}
