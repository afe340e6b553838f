#include "multi/history.h"

/* A job's runs go through these stages. The first run compiles, so the second measures the speeds again. A slow member
 * can cost more than it adds, by taking processors or memory bandwidth from a faster one, and only a run without it
 * shows that. So runs with and without the slow members then alternate. One run of each pair is slower than it need be,
 * so a second pair follows only if the first was close. Loads change, so the cycle restarts at CYCLE_END. */
enum {
    FIRST_TRIAL = 2,
    SECOND_PAIR = 4,
    FIRST_SETTLED_RUN = 6,
    CYCLE_END = 128
};

#define CLEAR_LEAD 1.1
#define SLOW_FRACTION 0.5
/* In a run this short, starting a second member can cost more than even an equal one saves. */
#define SHORT_RUN_SECONDS 2e-3
#define LEAST_GAIN 1.03

static bool is_near(size_t a, size_t b)
{
    return a / 2 <= b && b / 2 <= a;
}

job_record *history_find(job_history *history, ferry_work *work, size_t count)
{
    job_record *oldest = history->jobs;
    for (job_record *job = history->jobs; job < history->jobs + HISTORY_JOBS; job++) {
        if (job->work == work && is_near(job->count, count)) {
            job->last_used = ++history->uses;
            return job;
        }
        oldest = job->last_used < oldest->last_used ? job : oldest;
    }
    *oldest = (job_record){.work = work, .count = count, .last_used = ++history->uses};
    return oldest;
}

static bool runs_without_slow_members(const job_record *job)
{
    if (job->runs < FIRST_SETTLED_RUN)
        return job->runs >= FIRST_TRIAL && job->runs % 2 == 1;
    return job->full_speed < LEAST_GAIN * job->fast_members_speed;
}

schedule_kind history_plan(const job_record *job, bool uneven, share_table *shares)
{
    share_table known = {0};
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++)
        known.of[m] = shares->of[m] > 0 ? job->speeds.of[m] : 0;
    if (job->runs < FIRST_TRIAL || shares_total(&known) == 0)
        return uneven ? SCHEDULE_UNEVEN : SCHEDULE_ADAPTIVE;

    shares_drop_negligible(&known);
    if (runs_without_slow_members(job))
        shares_drop_below(&known, (double)job->count < SHORT_RUN_SECONDS * job->full_speed ? 1 : SLOW_FRACTION);
    *shares = known;
    return uneven ? SCHEDULE_UNEVEN : SCHEDULE_STATIC;
}

static size_t count_members(const share_table *shares)
{
    size_t count = 0;
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++)
        count += shares->of[m] > 0;
    return count;
}

void history_learn(job_record *job, const share_table *speeds, double team_speed)
{
    const bool was_trial = job->runs < FIRST_SETTLED_RUN && runs_without_slow_members(job);
    const bool was_full = job->runs > 0 && job->runs < FIRST_SETTLED_RUN && !was_trial;
    /* A trial that left no member out is no evidence against the slow ones. */
    if (was_trial && count_members(speeds) < count_members(&job->speeds) && team_speed > job->fast_members_speed)
        job->fast_members_speed = team_speed;
    if (was_full && team_speed > job->full_speed)
        job->full_speed = team_speed;

    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++) {
        if (speeds->of[m] > 0)
            job->speeds.of[m] = job->runs <= FIRST_TRIAL ? speeds->of[m] : (job->speeds.of[m] + speeds->of[m]) / 2;
    }
    const bool is_clear = job->fast_members_speed > CLEAR_LEAD * job->full_speed ||
                          job->full_speed > CLEAR_LEAD * job->fast_members_speed;
    if (++job->runs == SECOND_PAIR && is_clear)
        job->runs = FIRST_SETTLED_RUN;
    if (job->runs == CYCLE_END) {
        job->runs = FIRST_TRIAL - 1;
        job->full_speed = job->fast_members_speed = 0;
    }
}
