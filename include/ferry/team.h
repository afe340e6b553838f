/* Teams: several devices, of any vendors, on one job. Each device is a member. The work function is the same as a
 * pipeline's, and finds its device's program by `chunk->member`.
 *
 *     ferry_team *team = ferry_team_open(NULL);
 *     ferry_team_build(team, programs, .path = "f.cl");
 *     ferry_team_run(team, .arrays = {ferry_in(x, n), ferry_out(y, n)}, .work = launch_f, .user = programs);
 *
 * Calls on one team run one at a time. The work function may not call the team, but for ferry_team_size and
 * ferry_team_member. */
#ifndef FERRY_TEAM_H
#define FERRY_TEAM_H

#include <ferry/pipeline.h>
#include <ferry/program.h>
#include <ferry/reduce.h>

/* The most devices in a team. */
#define FERRY_MAX_MEMBERS 16

/* Devices that share a job. */
typedef struct ferry_team ferry_team;

/* Opens one device for each of ferry_open's selectors, joined by plus signs: "gpu:0+gpu:1+cpu". NULL or "" means
 * FERRY_DEVICE alone if that is set, and otherwise every device, simulators only if there is nothing else. */
FERRY_API ferry_team *ferry_team_open_at(ferry_site site, const char *selectors);
#define ferry_team_open(selectors) ferry_team_open_at(FERRY_HERE, selectors)

/* A team of devices that stay yours: close them after it. */
FERRY_API ferry_team *ferry_team_adopt_at(ferry_site site, ferry_device *const *devices, size_t count);
#define ferry_team_adopt(...) ferry_team_adopt_at(FERRY_HERE, __VA_ARGS__)

/* Waits, then frees the team, its spread arrays and the devices that it opened. Returns any pending error that no call
 * has returned. NULL fails too, so one check here also covers the open. */
FERRY_API ferry_status ferry_team_close_at(ferry_site site, ferry_team *team);
#define ferry_team_close(team) ferry_team_close_at(FERRY_HERE, team)

/* Owned by the team, and rewritten by the calls that wait. Ferry may add members at the end. */
typedef struct ferry_member {
    ferry_device *device;
    ferry_stream *stream; /* where its work runs: queue here what the work needs first */
    const char *loss;     /* NULL, or why the device was lost. It gets no more work */
    /* In the latest run, or in the steps that the latest wait covered: */
    double share; /* of the items, from 0 to 1 */
    double busy_seconds;
    double waited_seconds; /* for the slowest member; 0 if it was left out */
} ferry_member;

/* The number of members. 0 for NULL. */
FERRY_API size_t ferry_team_size(const ferry_team *team);

/* Members count from 0, in the order of the selectors or devices. Fails for an index past the last. */
FERRY_API const ferry_member *ferry_team_member_at(ferry_site site, const ferry_team *team, size_t index);
#define ferry_team_member(...) ferry_team_member_at(FERRY_HERE, __VA_ARGS__)

/* ferry_build for each member, into `programs`, which has room for them all. If one fails, all are NULL. */
FERRY_API ferry_status ferry_team_build_at(ferry_site site, ferry_team *team, ferry_program **programs,
                                           const ferry_build_options *options);
#define ferry_team_build(team, programs, ...) \
    ferry_team_build_at(FERRY_HERE, team, programs, FERRY_OPTIONS(ferry_build_options, __VA_ARGS__))

typedef struct ferry_team_run_options {
    size_t struct_size;
    /* As in a pipeline, but each member calls the work from a thread of its own. */
    ferry_work *work;
    void *user;
    ferry_arg arrays[FERRY_MAX_ARRAYS];
    size_t count;
    size_t halo;
    size_t multiple;

    bool uneven;          /* items differ in cost: schedule small chunks dynamically */
    const double *shares; /* a weight for each member, in place of its measured speed */
    /* If a device is lost, do its items on the others and succeed. Not possible where an output replaces an input. */
    bool survive_loss;

    /* A reduction: the work leaves one value in each `chunk->result`, which starts as the identity of `op`.
     * `*result` gets those values combined. */
    void *result; /* in host memory */
    ferry_type result_type;
    ferry_operator op;
} ferry_team_run_options;

/* Splits the items among the members, runs a pipeline on each, and waits. The team measures each member's speed for
 * each work function and size, adapts the split from run to run, and leaves out a member that does not make it faster.
 * Set `shares` if floating-point results must be the same on every run.
 * An error names the member, and leaves the outputs unspecified. */
FERRY_API ferry_status ferry_team_run_at(ferry_site site, ferry_team *team, const ferry_team_run_options *options);
#define ferry_team_run(team, ...)                                                   \
    ferry_team_run_at(FERRY_HERE, team,                                             \
                      FERRY_KEEP_ZERO_(ferry_team_run_options, count, #__VA_ARGS__, \
                                       FERRY_WRITABLE_OPTIONS_(ferry_team_run_options, __VA_ARGS__)))

/* A distributed array, whose rows stay on the members' devices. Each holds one band: a contiguous range of rows. A team
 * splits arrays with the same number of rows alike. */
typedef struct ferry_spread ferry_spread;

typedef struct ferry_spread_options {
    size_t struct_size;
    size_t rows;
    size_t row_bytes;
    size_t halo; /* the rows on each side of a band of which its member keeps a copy */
} ferry_spread_options;

/* Creates a spread array, whose contents are unspecified until ferry_spread_write or a step writes them. */
FERRY_API ferry_spread *ferry_spread_create_at(ferry_site site, ferry_team *team, const ferry_spread_options *options);
#define ferry_spread_create(team, ...) \
    ferry_spread_create_at(FERRY_HERE, team, FERRY_OPTIONS(ferry_spread_options, __VA_ARGS__))

/* Frees it and returns at once. Steps that are already queued can still use it. NULL is ignored. */
FERRY_API void ferry_spread_release(ferry_spread *spread);

/* Each does a ferry_team_wait, then copies the whole array from or to any kind of memory, and waits for that. */
FERRY_API ferry_status ferry_spread_write_at(ferry_site site, ferry_spread *spread, const void *from);
#define ferry_spread_write(...) ferry_spread_write_at(FERRY_HERE, __VA_ARGS__)
FERRY_API ferry_status ferry_spread_read_at(ferry_site site, ferry_spread *spread, void *to);
#define ferry_spread_read(...) ferry_spread_read_at(FERRY_HERE, __VA_ARGS__)

typedef struct ferry_team_step_options {
    size_t struct_size;
    ferry_work *work; /* called on this thread. An item is a row, and `chunk->arrays` holds `in`, then `out` */
    void *user;
    ferry_spread *in[FERRY_MAX_ARRAYS];  /* only read, with their halo, which is the same for all */
    ferry_spread *out[FERRY_MAX_ARRAYS]; /* written, or updated in place */

    /* A reduction, as in ferry_team_run. With one, the call ends with a ferry_team_wait. */
    void *result;
    ferry_type result_type;
    ferry_operator op;
} ferry_team_step_options;

/* Queues the work over all rows and returns at once. Each member computes the edges of its band first, and they are
 * copied to its neighbours' halos while it computes the rest. A member waits only for its neighbours.
 * An error stays pending on the team, which refuses further steps until a wait has returned it. */
FERRY_API ferry_status ferry_team_step_at(ferry_site site, ferry_team *team, const ferry_team_step_options *options);
#define ferry_team_step(team, ...) \
    ferry_team_step_at(FERRY_HERE, team, FERRY_OPTIONS(ferry_team_step_options, __VA_ARGS__))

/* Waits for every member, then returns the pending error and clears it. After an error, what the steps wrote is
 * unspecified. */
FERRY_API ferry_status ferry_team_wait_at(ferry_site site, ferry_team *team);
#define ferry_team_wait(team) ferry_team_wait_at(FERRY_HERE, team)

/* Waits, then moves the rows of all the team's spread arrays, now and for later ones: by `shares`, a weight for each
 * member, or with NULL by the speeds in the steps since the last move. It needs room for the old bands and the new.
 * A lost member's rows go to the others, and an array that had any must be written before it is read again. */
FERRY_API ferry_status ferry_team_rebalance_at(ferry_site site, ferry_team *team, const double *shares);
#define ferry_team_rebalance(...) ferry_team_rebalance_at(FERRY_HERE, __VA_ARGS__)

#endif
