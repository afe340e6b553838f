/* A team of three opens of the device under test, each with a small budget. */
#ifndef FERRY_TESTS_MULTI_FIXTURE_H
#define FERRY_TESTS_MULTI_FIXTURE_H

#include "pipeline/blend.h"

enum {
    MEMBERS = 3,
    BUDGET = 1 << 20
};

static ferry_device *devices[MEMBERS];
static ferry_program *programs[MEMBERS];
static ferry_team *team;

static inline int open_team(void **state)
{
    (void)state;
    for (size_t m = 0; m < MEMBERS; m++) {
        devices[m] = ferry_open_with(.memory_limit = BUDGET, .discrete = m == 1);
        programs[m] = blend_build(devices[m]);
    }
    team = ferry_team_adopt(devices, MEMBERS);
    return team ? 0 : -1;
}

/* CMocka reports a failed group teardown but still exits with success. */
static inline int close_team(void **state)
{
    (void)state;
    bool clean = ferry_team_close(team) == FERRY_OK;
    for (size_t m = 0; m < MEMBERS; m++) {
        ferry_memory_usage usage = {0};
        ferry_memory_describe(devices[m], &usage);
        clean &= usage.in_use == 0;
        clean &= ferry_close(devices[m]) == FERRY_OK || ferry_last_status() == FERRY_ERR_DEVICE_LOST;
    }
    if (!clean) {
        print_error("the team left memory or a failure behind: %s\n", ferry_last_error());
        exit(EXIT_FAILURE);
    }
    return 0;
}

#define TEAM_PROGRAMS .programs = {programs[0], programs[1], programs[2]}

#endif
