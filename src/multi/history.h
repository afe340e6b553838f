/* The speeds that a team has measured for its recent jobs, from which it chooses the schedule of the next run. */
#ifndef FERRY_MULTI_HISTORY_H
#define FERRY_MULTI_HISTORY_H

#include "multi/scheduler.h"

enum {
    HISTORY_JOBS = 32
};

/* One work function at about one size. */
typedef struct {
    ferry_work *work;
    size_t count;
    uint64_t last_used;
    unsigned runs;
    share_table speeds; /* in items a second */
    double full_speed;  /* the best speed of the whole team */
    double fast_members_speed;
} job_record;

/* Zero is empty. */
typedef struct {
    job_record jobs[HISTORY_JOBS];
    uint64_t uses;
} job_history;

/* Returns the job's record. An unknown job replaces the least recently used one. */
job_record *history_find(job_history *history, ferry_work *work, size_t count);

/* Chooses the schedule, and which of the members with a weight in `shares` take part. It may replace the weights. */
schedule_kind history_plan(const job_record *job, bool uneven, share_table *shares);

/* `speeds` is zero for the members that did not take part. */
void history_learn(job_record *job, const share_table *speeds, double team_speed);

#endif
