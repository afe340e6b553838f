/* The inside of a team. */
#ifndef FERRY_MULTI_TEAM_H
#define FERRY_MULTI_TEAM_H

#include "base/error.h"
#include "multi/history.h"
#include "multi/stopwatch.h"
#include "os/thread.h"

typedef struct {
    ferry_member shown;
    ferry_stream *halo_stream; /* brings in its neighbours' edges */
    char *loss;                /* what `shown.loss` points to, if there was memory for it */
    step_stopwatch watch;
} team_member;

struct ferry_team {
    os_mutex lock;
    size_t size;
    team_member members[FERRY_MAX_MEMBERS];
    bool owns_devices;
    failure *failed; /* of a step, until a wait collects it */
    job_history history;
    list spreads;
    share_table bands; /* how they are split */
};

/* The team whose call this thread is in, or works for. */
extern _Thread_local const ferry_team *team_of_thread;

/* Every call that uses a team's members stands between these two. team_leave adds the site to a failure. */
ferry_status team_enter(ferry_site site, ferry_team *team);
ferry_status team_leave(ferry_site site, ferry_team *team, ferry_status status);

/* members.c. Errors have no site unless the call takes one. */

/* Puts the member's number and name in front of this thread's error. */
ferry_status member_blame(ferry_site site, const ferry_team *team, size_t member);
/* For a member whose stream has just been waited for. True if its device is lost, and that is news: then the
 * error says why. */
bool member_note_loss(team_member *member);

/* Reads the user's weights, or with NULL gives 1 to each. Lost members get none. Fails if nobody is left. */
ferry_status members_weigh(const ferry_team *team, const double *weights, share_table *shares);
/* For a first split, before anything has been measured. */
share_table members_guess_speeds(const ferry_team *team);

/* Fills in what ferry_team_member shows. */
void members_report(ferry_team *team, const share_table *items, const share_table *busy_seconds);

/* ferry_team_wait. */
ferry_status members_wait(ferry_site site, ferry_team *team);

#endif
