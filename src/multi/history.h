/* What a team has learnt about its jobs, and how it runs each next time. It reads no clock. */
#ifndef FERRY_MULTI_HISTORY_H
#define FERRY_MULTI_HISTORY_H

#include "multi/dealer.h"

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
    double full_speed;  /* the best of the whole team, and of the team without its slow members */
    double core_speed;
} job_record;

/* Zero is empty. */
typedef struct {
    job_record jobs[HISTORY_JOBS];
    uint64_t uses;
} job_history;

/* A new record, in place of the stalest, if the job is not known. */
job_record *history_find(job_history *history, ferry_work *work, size_t count);

/* Chooses among the members that have a weight in `shares`, and gives them new ones. */
deal_style history_plan(const job_record *job, bool uneven, share_table *shares);

/* `speeds` is zero for the members that did not take part. */
void history_learn(job_record *job, const share_table *speeds, double team_speed);

#endif
