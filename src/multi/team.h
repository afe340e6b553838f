/* The internals of a team, which shares work between several devices, its members.
 *
 * A team works in two ways. A run (run.c) divides the items of host arrays among the members, and streams each part
 * through a pipeline. A step (step.c) works on spread arrays, whose rows stay on the members' devices, and exchanges
 * their halos. */
#ifndef FERRY_MULTI_TEAM_H
#define FERRY_MULTI_TEAM_H

#include "base/error.h"
#include "multi/history.h"
#include "multi/step_timer.h"
#include "os/thread.h"

typedef struct {
    ferry_member info;
    ferry_stream *halo_stream; /* copies in its neighbours' edge rows */
    char *loss;                /* what `info.loss` points to, if there was memory for it */
    step_timer timer;
} team_member;

struct ferry_team {
    os_mutex lock;
    size_t size;
    team_member members[FERRY_MAX_MEMBERS];
    bool owns_devices;
    failure *failed; /* of a step, until a wait collects it */
    job_history history;
    list spreads;
    share_table bands; /* how the spread arrays are split between the members */
};

/* The team whose call this thread is in, or works for. */
extern _Thread_local const ferry_team *team_of_thread;

/* Every public call on a team's members runs between these two, which take and release its lock. team_leave adds the
 * call site to an error. */
ferry_status team_enter(ferry_site site, ferry_team *team);
ferry_status team_leave(ferry_site site, ferry_team *team, ferry_status status);

/* members.c. Errors have no site unless the call takes one. */

/* Puts the member's number and name in front of this thread's error. */
ferry_status member_prefix_error(ferry_site site, const ferry_team *team, size_t member);
/* Call this after a wait for the member's stream. Returns true, with the error set, if its device has newly been
 * lost. */
bool member_note_loss(team_member *member);

/* Reads the user's weights, or gives each member 1 if they are NULL. Lost members get 0. Fails if all are 0. */
ferry_status members_read_weights(const ferry_team *team, const double *weights, share_table *shares);
/* For a first split, before anything has been measured. */
share_table members_guess_speeds(const ferry_team *team);

/* Fills in what ferry_team_member shows. */
void members_report(ferry_team *team, const share_table *items, const share_table *busy_seconds);

/* Implements ferry_team_wait. */
ferry_status members_wait(ferry_site site, ferry_team *team);

#endif
