#include "tune/contest.h"

#include "base/answer.h"
#include "base/error.h"
#include "base/samples.h"
#include "os/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_SECONDS 10.0
/* A variant is run until this time has passed, or it is clearly behind. */
#define SAMPLING_SECONDS 0.05
#define CLEARLY_SLOWER 2.0
/* A smaller gain is likely to be noise, and not worth a change. */
#define LEAST_GAIN 1.02

enum {
    FEWEST_RUNS = 3,
    MOST_RUNS = 9,
    REMATCH_ROUNDS = 3
};

/* Variants are numbered with the first axis as the lowest digit, so the default is 0. */
typedef struct {
    contest *match;
    ferry_tune_result *result;
    size_t size;
    bool *is_visited;
    size_t leader;
    /* Where the walk outwards from the leader has got to. */
    size_t distance;
    size_t cursor;
} search;

ferry_status contest_check_amount(const char *name, double value)
{
    return value >= 0 ? FERRY_OK : error_set(FERRY_ERR_INVALID, "%s is %g. Give 0 or more.", name, value);
}

void contest_hand_over(const ferry_tune_result *result, ferry_tune_result *to, size_t struct_size)
{
    if (!to)
        return;
    answer_store(to, struct_size, result, sizeof *result);
}

ferry_status contest_conclude(ferry_site site, ferry_status status, failure *earlier)
{
    if (status == FERRY_OK) {
        error_restore(earlier);
        return FERRY_OK;
    }
    failure_release(earlier);
    return error_locate(site);
}

static choices choices_of(const contest *match, size_t number)
{
    choices chosen = {0};
    for (size_t i = 0; i < match->axis_count; i++) {
        chosen.on[i] = number % (match->axes[i].count + 1);
        number /= match->axes[i].count + 1;
    }
    return chosen;
}

static size_t distance_between(const contest *match, size_t a, size_t b)
{
    const choices first = choices_of(match, a);
    const choices second = choices_of(match, b);
    size_t distance = 0;
    for (size_t i = 0; i < match->axis_count; i++)
        distance += first.on[i] != second.on[i];
    return distance;
}

/* 0 once all have been visited. */
static size_t next_variant(search *walk)
{
    for (; walk->distance <= walk->match->axis_count; walk->distance++, walk->cursor = 0) {
        for (; walk->cursor < walk->size; walk->cursor++) {
            if (!walk->is_visited[walk->cursor] &&
                distance_between(walk->match, walk->cursor, walk->leader) == walk->distance)
                return walk->cursor;
        }
    }
    return 0;
}

static ferry_status select_variant(contest *match, size_t number, ferry_variant *variant)
{
    const choices chosen = choices_of(match, number);
    *variant = (ferry_variant){0};
    return match->select(match, &chosen, variant);
}

/* Every run starts from the first data: a second launch on a kernel's own output may do other work, or overrun. */
static void queue_run(contest *match)
{
    specimen_reset(&match->data);
    match->launch(match);
}

static ferry_status check_output(contest *match)
{
    queue_run(match);
    return specimen_compare_output(&match->data);
}

static ferry_status time_one_run(contest *match, double *seconds)
{
    const specimen *data = &match->data;
    specimen_reset(data);
    ferry_event *start = ferry_record_at(data->site, data->stream);
    match->launch(match);
    ferry_event *end = ferry_record_at(data->site, data->stream);
    ferry_status status = ferry_wait_at(data->site, data->stream);
    if (status == FERRY_OK)
        status = ferry_elapsed_at(data->site, start, end, seconds);
    ferry_event_release(start);
    ferry_event_release(end);
    return status;
}

static ferry_status time_variant(contest *match, double to_beat, ferry_variant *variant)
{
    if (match->given_clock) {
        variant->seconds = match->given_clock(variant);
        return FERRY_OK;
    }
    samples runs = {0};
    bool has_a_chance = false;
    const double enough = os_now() + SAMPLING_SECONDS;
    do {
        double seconds = 0;
        const ferry_status status = time_one_run(match, &seconds);
        if (status != FERRY_OK)
            return status;
        samples_add(&runs, seconds);
        has_a_chance |= seconds / CLEARLY_SLOWER < to_beat;
    } while (runs.count < MOST_RUNS && (has_a_chance ? runs.count < FEWEST_RUNS || os_now() < enough : runs.count < 2));
    variant->seconds = samples_median(&runs);
    return FERRY_OK;
}

static ferry_status tell(const search *walk, ferry_trial trial)
{
    trial.number = walk->result->tried;
    const contest *match = walk->match;
    if (!match->progress)
        return FERRY_OK;
    const ferry_status status = match->progress(&trial, match->user);
    return status == FERRY_OK ? FERRY_OK : error_set(status, "the progress function ended the tuning");
}

/* Of a compiler's log, the first error without its place, which is a line of the assembled source. */
static void first_complaint(char *reason, size_t room)
{
    const char *words = ferry_last_error();
    const char *error = ferry_last_status() == FERRY_ERR_BUILD ? strstr(words, "error") : NULL;
    words = error ? error : words;
    const char *line_end = words + strcspn(words, "\n");
    for (const char *at = words; error && at + 2 < line_end; at++) {
        if (*at >= '0' && *at <= '9' && at[1] == ':' && at[2] == ' ') {
            words = at + 3;
            break;
        }
    }
    (void)snprintf(reason, room, "%.*s", (int)(line_end - words), words);
}

static ferry_status reject(search *walk, const ferry_variant *variant, ferry_status status)
{
    if (status == FERRY_ERR_DEVICE_LOST)
        return error_prefix("the variant '%s' brought the device down: ", variant->settings);
    char reason[256];
    first_complaint(reason, sizeof reason);
    walk->result->rejected++;
    const ferry_trial_verdict verdict = status == FERRY_ERR_USER    ? FERRY_TRIAL_WRONG
                                        : status == FERRY_ERR_BUILD ? FERRY_TRIAL_NOT_BUILT
                                                                    : FERRY_TRIAL_REFUSED;
    ferry_trial trial = {.variant = *variant, .verdict = verdict, .reason = reason};
    trial.variant.seconds = 0;
    return tell(walk, trial);
}

static ferry_status try_default(search *walk)
{
    contest *match = walk->match;
    ferry_variant *variant = &walk->result->winner;
    ferry_status status = select_variant(match, 0, variant);
    if (status != FERRY_OK)
        return status;
    queue_run(match);
    status = specimen_keep_output(&match->data);
    if (status == FERRY_OK)
        status = check_output(match);
    if (status == FERRY_ERR_USER)
        return error_set(FERRY_ERR_INVALID,
                         "two runs of the default differ (%s), so no variant can be checked. Give a tolerance if that "
                         "is rounding; otherwise look for a race.",
                         ferry_last_error());
    if (status == FERRY_OK)
        status = time_variant(match, OS_NEVER, variant);
    if (status != FERRY_OK)
        return status;
    walk->is_visited[0] = true;
    walk->result->tried = 1;
    walk->result->default_seconds = variant->seconds;
    return tell(walk, (ferry_trial){.variant = *variant, .reason = "", .leads = true});
}

static ferry_status try_variant(search *walk, size_t number)
{
    walk->is_visited[number] = true;
    ferry_variant variant;
    ferry_status status = select_variant(walk->match, number, &variant);
    if (status == FERRY_PENDING)
        return FERRY_OK;
    walk->result->tried++;
    if (status == FERRY_OK)
        status = check_output(walk->match);
    if (status == FERRY_OK)
        status = time_variant(walk->match, walk->result->winner.seconds, &variant);
    if (status != FERRY_OK)
        return reject(walk, &variant, status);

    const bool leads = variant.seconds < walk->result->winner.seconds;
    if (leads) {
        walk->result->winner = variant;
        walk->leader = number;
        walk->distance = 1;
        walk->cursor = 0;
    }
    return tell(walk, (ferry_trial){.variant = variant, .reason = "", .leads = leads});
}

/* The fastest of many was partly the luckiest, and the default ran first, on a device that was still cold. So the two
 * run again in turns, and the leader is checked again, which gives a race more chances to show. */
static ferry_status hold_rematch(search *walk)
{
    contest *match = walk->match;
    ferry_tune_result *result = walk->result;
    const size_t numbers[2] = {0, walk->leader};
    ferry_variant variants[2];
    samples seconds[2] = {{0}};
    for (size_t turn = 0; turn < (size_t)2 * REMATCH_ROUNDS; turn++) {
        const size_t side = turn % 2;
        ferry_status status = select_variant(match, numbers[side], &variants[side]);
        if (status == FERRY_OK && side == 1)
            status = check_output(match);
        if (status == FERRY_OK)
            status = time_variant(match, OS_NEVER, &variants[side]);
        if (status != FERRY_OK) {
            walk->leader = 0;
            result->winner = variants[0];
            return side == 1 ? reject(walk, &variants[1], status) : status;
        }
        samples_add(&seconds[side], variants[side].seconds);
    }
    result->default_seconds = variants[0].seconds = samples_median(&seconds[0]);
    variants[1].seconds = samples_median(&seconds[1]);
    const bool holds = variants[1].seconds * LEAST_GAIN <= variants[0].seconds;
    walk->leader = numbers[holds];
    result->winner = variants[holds];
    return FERRY_OK;
}

ferry_status contest_run(contest *match, choices *winner, ferry_tune_result *result)
{
    const double deadline = os_now() + (match->seconds > 0 ? match->seconds : USUAL_SECONDS);
    *result = (ferry_tune_result){0};
    search walk = {.match = match, .result = result, .size = 1, .distance = 1};
    for (size_t i = 0; i < match->axis_count; i++)
        walk.size *= match->axes[i].count + 1;
    walk.is_visited = calloc(walk.size, sizeof *walk.is_visited);
    if (!walk.is_visited)
        return error_out_of_host_memory();

    ferry_status status = try_default(&walk);
    size_t number = 0;
    while (status == FERRY_OK && (number = next_variant(&walk)) != 0 && os_now() < deadline)
        status = try_variant(&walk, number);
    result->complete = status == FERRY_OK && number == 0;
    if (status == FERRY_OK && walk.leader != 0)
        status = hold_rematch(&walk);
    *winner = choices_of(match, walk.leader);
    free(walk.is_visited);
    return status;
}
