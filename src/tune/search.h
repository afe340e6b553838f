/* The tuner's search, for users' kernels and the library's algorithms alike. A variant is one choice on each axis. Each
 * variant's output is checked against the default's before it is timed. The search tries the variants nearest to the
 * best so far first, and goes on until it has tried them all or its time is up. */
#ifndef FERRY_TUNE_SEARCH_H
#define FERRY_TUNE_SEARCH_H

#include "base/error.h"
#include "tune/axis.h"
#include "tune/test_data.h"

enum {
    /* One for each parameter, and one for the block size. */
    MAX_AXES = FERRY_MAX_TUNED_PARAMETERS + 1
};

/* A choice on each axis. All zeros is the default. */
typedef struct {
    size_t on[MAX_AXES];
} choices;

/* Replaces the device's clock in tests, so that a search can run on given times. */
typedef double search_clock(const ferry_variant *variant);

typedef struct tuning_search {
    test_data data;
    axis axes[MAX_AXES];
    size_t axis_count;
    /* Describes a variant, and makes it the one that `launch` runs. Returns FERRY_PENDING to skip it. */
    ferry_status (*select)(struct tuning_search *search, const choices *chosen, ferry_variant *variant);
    /* Queues the selected variant on the test data's stream, which keeps any error. */
    void (*launch)(struct tuning_search *search);
    double seconds;
    ferry_tune_progress *progress;
    void *user;
    search_clock *test_clock;
} tuning_search;

/* Refuses a time or a tolerance that is negative or not a number. */
ferry_status search_check_option(const char *name, double value);

ferry_status search_run(tuning_search *search, choices *winner, ferry_tune_result *result);

/* Copies a result to a caller's struct of any release, which may be NULL. */
void search_store_result(const ferry_tune_result *result, ferry_tune_result *to, size_t struct_size);

/* Ends a public call. On success the thread's error is `earlier` again, as rejected variants are no failure. */
ferry_status search_finish_call(ferry_site site, ferry_status status, failure *earlier);

#endif
