/* The search: variants are checked against the default and timed, nearest to the fastest so far first. Given time, it
 * tries them all. */
#ifndef FERRY_TUNE_CONTEST_H
#define FERRY_TUNE_CONTEST_H

#include "base/error.h"
#include "tune/axis.h"
#include "tune/specimen.h"

enum {
    /* The parameters, and the block. */
    CONTEST_AXES = FERRY_MAX_TUNED_PARAMETERS + 1
};

/* A choice on each axis. All zeros is the default. */
typedef struct {
    size_t on[CONTEST_AXES];
} choices;

/* Stands in for the device's clock, so that a search can be tested on given times. */
typedef double contest_clock(const ferry_variant *variant);

typedef struct contest {
    specimen data;
    axis axes[CONTEST_AXES];
    size_t axis_count;
    /* Describes a variant and makes it the one that `launch` runs. FERRY_PENDING passes over it without a trial. */
    ferry_status (*select)(struct contest *match, const choices *chosen, ferry_variant *variant);
    /* Queues it on the specimen's stream, to which a failure sticks. */
    void (*launch)(struct contest *match);
    double seconds;
    ferry_tune_progress *progress;
    void *user;
    contest_clock *given_clock;
} contest;

/* Refuses a time or a tolerance that is negative or not a number. */
ferry_status contest_check_amount(const char *name, double value);

ferry_status contest_run(contest *match, choices *winner, ferry_tune_result *result);

/* Copies a result to a caller's struct of any release, which may be NULL. */
void contest_hand_over(const ferry_tune_result *result, ferry_tune_result *to, size_t struct_size);

/* Ends a public call. On success the thread's error is `earlier` again, as rejected variants are no failure. */
ferry_status contest_conclude(ferry_site site, ferry_status status, failure *earlier);

#endif
