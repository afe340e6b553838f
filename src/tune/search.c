#include "tune/search.h"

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
    CONFIRMATION_ROUNDS = 3
};

/* Variants are numbered with the first axis as the lowest digit, so the default is 0. */
typedef struct {
    tuning_search *search;
    ferry_tune_result *result;
    size_t size;
    bool *is_visited;
    size_t best;
    /* The search tries the variants that differ from the best on `distance` axes, and has reached number `cursor`. */
    size_t distance;
    size_t cursor;
} search_progress;

ferry_status search_check_option(const char *name, double value)
{
    return value >= 0 ? FERRY_OK : error_set(FERRY_ERR_INVALID, "%s is %g. Give 0 or more.", name, value);
}

void search_store_result(const ferry_tune_result *result, ferry_tune_result *to, size_t struct_size)
{
    if (!to)
        return;
    answer_store(to, struct_size, result, sizeof *result);
}

ferry_status search_finish_call(ferry_site site, ferry_status status, failure *earlier)
{
    if (status == FERRY_OK) {
        error_restore(earlier);
        return FERRY_OK;
    }
    failure_release(earlier);
    return error_locate(site);
}

static choices choices_of(const tuning_search *search, size_t number)
{
    choices chosen = {0};
    for (size_t i = 0; i < search->axis_count; i++) {
        chosen.on[i] = number % (search->axes[i].count + 1);
        number /= search->axes[i].count + 1;
    }
    return chosen;
}

static size_t distance_between(const tuning_search *search, size_t a, size_t b)
{
    const choices first = choices_of(search, a);
    const choices second = choices_of(search, b);
    size_t distance = 0;
    for (size_t i = 0; i < search->axis_count; i++)
        distance += first.on[i] != second.on[i];
    return distance;
}

/* Returns 0 once all variants have been visited. */
static size_t next_variant(search_progress *state)
{
    for (; state->distance <= state->search->axis_count; state->distance++, state->cursor = 0) {
        for (; state->cursor < state->size; state->cursor++) {
            if (!state->is_visited[state->cursor] &&
                distance_between(state->search, state->cursor, state->best) == state->distance)
                return state->cursor;
        }
    }
    return 0;
}

static ferry_status select_variant(tuning_search *search, size_t number, ferry_variant *variant)
{
    const choices chosen = choices_of(search, number);
    *variant = (ferry_variant){0};
    return search->select(search, &chosen, variant);
}

/* Every run starts from the initial data, because a launch on a kernel's own output may do different work, or go out of
 * bounds. */
static void queue_run(tuning_search *search)
{
    test_data_reset(&search->data);
    search->launch(search);
}

static ferry_status check_output(tuning_search *search)
{
    queue_run(search);
    return test_data_compare_output(&search->data);
}

static ferry_status time_one_run(tuning_search *search, double *seconds)
{
    const test_data *data = &search->data;
    test_data_reset(data);
    ferry_event *start = ferry_record_at(data->site, data->stream);
    search->launch(search);
    ferry_event *end = ferry_record_at(data->site, data->stream);
    ferry_status status = ferry_wait_at(data->site, data->stream);
    if (status == FERRY_OK)
        status = ferry_elapsed_at(data->site, start, end, seconds);
    ferry_event_release(start);
    ferry_event_release(end);
    return status;
}

static ferry_status time_variant(tuning_search *search, double to_beat, ferry_variant *variant)
{
    if (search->test_clock) {
        variant->seconds = search->test_clock(variant);
        return FERRY_OK;
    }
    samples runs = {0};
    bool may_be_best = false;
    const double enough = os_now() + SAMPLING_SECONDS;
    do {
        double seconds = 0;
        const ferry_status status = time_one_run(search, &seconds);
        if (status != FERRY_OK)
            return status;
        samples_add(&runs, seconds);
        may_be_best |= seconds / CLEARLY_SLOWER < to_beat;
    } while (runs.count < MOST_RUNS && (may_be_best ? runs.count < FEWEST_RUNS || os_now() < enough : runs.count < 2));
    variant->seconds = samples_median(&runs);
    return FERRY_OK;
}

static ferry_status report_trial(const search_progress *state, ferry_trial trial)
{
    trial.number = state->result->tried;
    const tuning_search *search = state->search;
    if (!search->progress)
        return FERRY_OK;
    const ferry_status status = search->progress(&trial, search->user);
    return status == FERRY_OK ? FERRY_OK : error_set(status, "the progress function ended the tuning");
}

/* Copies the first line of the error. For a build it is the log's first error, without its position, which refers to
 * the assembled source. */
static void first_error_line(char *reason, size_t room)
{
    const char *message = ferry_last_error();
    const char *error = ferry_last_status() == FERRY_ERR_BUILD ? strstr(message, "error") : NULL;
    message = error ? error : message;
    const char *line_end = message + strcspn(message, "\n");
    for (const char *at = message; error && at + 2 < line_end; at++) {
        if (*at >= '0' && *at <= '9' && at[1] == ':' && at[2] == ' ') {
            message = at + 3;
            break;
        }
    }
    (void)snprintf(reason, room, "%.*s", (int)(line_end - message), message);
}

static ferry_status reject(search_progress *state, const ferry_variant *variant, ferry_status status)
{
    if (status == FERRY_ERR_DEVICE_LOST)
        return error_prefix("the variant '%s' crashed the device: ", variant->settings);
    char reason[256];
    first_error_line(reason, sizeof reason);
    state->result->rejected++;
    const ferry_trial_verdict verdict = status == FERRY_ERR_USER    ? FERRY_TRIAL_WRONG
                                        : status == FERRY_ERR_BUILD ? FERRY_TRIAL_NOT_BUILT
                                                                    : FERRY_TRIAL_REFUSED;
    ferry_trial trial = {.variant = *variant, .verdict = verdict, .reason = reason};
    trial.variant.seconds = 0;
    return report_trial(state, trial);
}

static ferry_status try_default(search_progress *state)
{
    tuning_search *search = state->search;
    ferry_variant *variant = &state->result->winner;
    ferry_status status = select_variant(search, 0, variant);
    if (status != FERRY_OK)
        return status;
    queue_run(search);
    status = test_data_keep_output(&search->data);
    if (status == FERRY_OK)
        status = check_output(search);
    if (status == FERRY_ERR_USER)
        return error_set(FERRY_ERR_INVALID,
                         "two runs of the default differ (%s), so no variant can be checked. Give a tolerance if that "
                         "is rounding; otherwise look for a race.",
                         ferry_last_error());
    if (status == FERRY_OK)
        status = time_variant(search, OS_NEVER, variant);
    if (status != FERRY_OK)
        return status;
    state->is_visited[0] = true;
    state->result->tried = 1;
    state->result->default_seconds = variant->seconds;
    return report_trial(state, (ferry_trial){.variant = *variant, .reason = "", .leads = true});
}

static ferry_status try_variant(search_progress *state, size_t number)
{
    state->is_visited[number] = true;
    ferry_variant variant;
    ferry_status status = select_variant(state->search, number, &variant);
    if (status == FERRY_PENDING)
        return FERRY_OK;
    state->result->tried++;
    if (status == FERRY_OK)
        status = check_output(state->search);
    if (status == FERRY_OK)
        status = time_variant(state->search, state->result->winner.seconds, &variant);
    if (status != FERRY_OK)
        return reject(state, &variant, status);

    const bool leads = variant.seconds < state->result->winner.seconds;
    if (leads) {
        state->result->winner = variant;
        state->best = number;
        state->distance = 1;
        state->cursor = 0;
    }
    return report_trial(state, (ferry_trial){.variant = variant, .reason = "", .leads = leads});
}

/* The fastest of many variants was partly the luckiest, and the default ran first, on a device that was still cold. So
 * the two are timed again, alternately. The best is also checked again, which gives a race more chances to show. */
static ferry_status confirm_best(search_progress *state)
{
    tuning_search *search = state->search;
    ferry_tune_result *result = state->result;
    const size_t numbers[2] = {0, state->best};
    ferry_variant variants[2];
    samples seconds[2] = {{0}};
    for (size_t run = 0; run < (size_t)2 * CONFIRMATION_ROUNDS; run++) {
        const size_t side = run % 2;
        ferry_status status = select_variant(search, numbers[side], &variants[side]);
        if (status == FERRY_OK && side == 1)
            status = check_output(search);
        if (status == FERRY_OK)
            status = time_variant(search, OS_NEVER, &variants[side]);
        if (status != FERRY_OK) {
            state->best = 0;
            result->winner = variants[0];
            return side == 1 ? reject(state, &variants[1], status) : status;
        }
        samples_add(&seconds[side], variants[side].seconds);
    }
    result->default_seconds = variants[0].seconds = samples_median(&seconds[0]);
    variants[1].seconds = samples_median(&seconds[1]);
    const bool is_faster = variants[1].seconds * LEAST_GAIN <= variants[0].seconds;
    state->best = numbers[is_faster];
    result->winner = variants[is_faster];
    return FERRY_OK;
}

ferry_status search_run(tuning_search *search, choices *winner, ferry_tune_result *result)
{
    const double deadline = os_now() + (search->seconds > 0 ? search->seconds : USUAL_SECONDS);
    *result = (ferry_tune_result){0};
    search_progress state = {.search = search, .result = result, .size = 1, .distance = 1};
    for (size_t i = 0; i < search->axis_count; i++)
        state.size *= search->axes[i].count + 1;
    state.is_visited = calloc(state.size, sizeof *state.is_visited);
    if (!state.is_visited)
        return error_out_of_host_memory();

    ferry_status status = try_default(&state);
    size_t number = 0;
    while (status == FERRY_OK && (number = next_variant(&state)) != 0 && os_now() < deadline)
        status = try_variant(&state, number);
    result->complete = status == FERRY_OK && number == 0;
    if (status == FERRY_OK && state.best != 0)
        status = confirm_best(&state);
    *winner = choices_of(search, state.best);
    free(state.is_visited);
    return status;
}
