/* Parses tuning settings and applies them to an algorithm's table. The tuner's settings on this thread come first, then
 * the user's, then the stored tuning results, then the defaults. */
#include "algorithms/tuning.h"

#include "base/numbers.h"
#include "program/tuning_results.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char name[sizeof(tuned_macro){0}.name];
    size_t value;
} setting;

typedef struct tuning_settings {
    struct tuning_settings *replaced; /* kept, since a call on another thread may be reading it */
    tuning_results values;
    size_t count;
    setting each[]; /* the same, as calls read them */
} tuning_settings;

static bool read_setting(const char **cursor, tuning_results *values)
{
    tuned_macro read;
    size_t value;
    const size_t length = strspn(*cursor, "abcdefghijklmnopqrstuvwxyz0123456789_.");
    if (length >= sizeof read.name || (*cursor)[length] != '=' || !memchr(*cursor, '.', length))
        return false;
    (void)snprintf(read.name, sizeof read.name, "%.*s", (int)length, *cursor);
    *cursor += length + 1;
    if (!text_read_size(cursor, &value) || (**cursor != '\0' && *(*cursor)++ != ','))
        return false;
    (void)snprintf(read.value, sizeof read.value, "%zu", value);
    return tuning_results_set_macro(values, read.name, read.value) == FERRY_OK;
}

/* Adds those of "scan.threads=128,scan.vectors=4". */
static bool read_settings(const char *settings, tuning_results *values)
{
    for (const char *cursor = settings ? settings : ""; *cursor;) {
        if (!read_setting(&cursor, values))
            return false;
    }
    return true;
}

static tuning_settings *settings_of(ferry_site site, const tuning_results *values)
{
    tuned_macro macro;
    size_t count = 0;
    for (const char *cursor = values->lines; tuning_results_next_macro(&cursor, &macro);)
        count++;
    tuning_settings *all = calloc(1, sizeof *all + count * sizeof(setting));
    if (!all) {
        ferry_set_error_at(site, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
        return NULL;
    }
    all->values = *values;
    for (const char *cursor = values->lines; tuning_results_next_macro(&cursor, &macro);) {
        memcpy(all->each[all->count].name, macro.name, sizeof macro.name);
        all->count += text_read_size(&(const char *){macro.value}, &all->each[all->count].value);
    }
    return all;
}

static ferry_status parse(ferry_site site, const char *settings, const char *origin, tuning_results *values)
{
    if (read_settings(settings, values))
        return FERRY_OK;
    return ferry_set_error_at(site, FERRY_ERR_INVALID, "%s is '%s'. Write it like 'scan.threads=128,scan.vectors=4'.",
                              origin, settings);
}

static ferry_status publish(ferry_site site, tuning_settings *_Atomic *place, const tuning_results *values)
{
    tuning_settings *all = settings_of(site, values);
    if (!all)
        return ferry_last_status();
    all->replaced = atomic_load(place);
    while (!atomic_compare_exchange_weak(place, &all->replaced, all)) {
    }
    return FERRY_OK;
}

ferry_status tuning_replace(ferry_site site, library *state, const char *settings, const char *origin)
{
    tuning_results values = {""};
    const ferry_status status = parse(site, settings, origin, &values);
    return status == FERRY_OK ? publish(site, &state->tuning, &values) : status;
}

static void release(tuning_settings *all)
{
    for (tuning_settings *next; all; all = next) {
        next = all->replaced;
        free(all);
    }
}

void tuning_release_all(library *state)
{
    release(state->tuning);
    for (size_t family = 0; family < COUNT_OF(state->remembered); family++)
        release(state->remembered[family]);
}

/* `algorithm` may be a parameter's whole name. */
static bool belongs_to(const char *name, const char *algorithm)
{
    for (; *algorithm && *algorithm != '.'; name++, algorithm++) {
        if (*name != *algorithm)
            return false;
    }
    return *name == '.';
}

/* Where 1.0 kept a family's tuning results, as a list. The name also makes their identity in the store. */
static const char *const names[] = {
    [FERRY_FAMILY_CPU] = "ferry library 1 cpu",
    [FERRY_FAMILY_PORTABLE] = "ferry library 1 portable",
    [FERRY_FAMILY_FAST] = "ferry library 1 fast",
};

/* Returns whether they come from that list. */
static bool recall(ferry_device *device, ferry_family family, tuning_results *values)
{
    const digest identity = tuning_results_identity(names[family], "");
    tuning_results_recall(device, &identity, values);
    if (*values->lines)
        return false;
    char list[TUNING_RESULTS_BYTES] = "";
    size_t length = 0;
    ferry_recall_at(FERRY_NOWHERE, device, names[family], list, sizeof list - 1, &length);
    if (!read_settings(list, values))
        *values->lines = '\0';
    return length > 0;
}

void tuning_recall(library *state)
{
    for (ferry_family family = FERRY_FAMILY_CPU; family <= FERRY_FAMILY_FAST; family++) {
        tuning_results values;
        recall(state->device, family, &values);
        if (*values.lines)
            publish(FERRY_NOWHERE, &state->remembered[family], &values);
    }
}

ferry_status tuning_remember(library *state, const char *algorithm, const char *settings)
{
    /* Another process may have tuned another algorithm. If the cache is off, only this one knows. */
    const ferry_family family = state->family;
    const tuning_settings *known = atomic_load(&state->remembered[family]);
    tuning_results old;
    const bool is_migrated = recall(state->device, family, &old);
    if (!*old.lines && known)
        old = known->values;

    tuning_results values = old;
    tuned_macro each;
    for (const char *cursor = old.lines; tuning_results_next_macro(&cursor, &each);) {
        if (belongs_to(each.name, algorithm))
            tuning_results_set_macro(&values, each.name, NULL);
    }
    const digest identity = tuning_results_identity(names[family], "");
    if (parse(FERRY_NOWHERE, settings, "the tuning", &values) != FERRY_OK ||
        publish(FERRY_NOWHERE, &state->remembered[family], &values) != FERRY_OK ||
        tuning_results_remember(state->device, &identity, &values) != FERRY_OK)
        return ferry_last_status();
    return is_migrated ? ferry_remember_at(FERRY_NOWHERE, state->device, names[family], NULL, 0) : FERRY_OK;
}

/* A variant under test may be wrong, so other threads must not run it. */
static _Thread_local tuning_settings *being_tried;

ferry_status tuning_try(const char *settings)
{
    free(being_tried);
    being_tried = NULL;
    tuning_results values = {""};
    if (settings && parse(FERRY_NOWHERE, settings, "the variant", &values) == FERRY_OK)
        being_tried = settings_of(FERRY_NOWHERE, &values);
    return settings && !being_tried ? ferry_last_status() : FERRY_OK;
}

bool tuning_is_being_tried(void)
{
    return being_tried != NULL;
}

/* `count` if there is none. */
static size_t row_of(const char *name, const tunable *table, size_t count)
{
    size_t row = 0;
    while (row < count && strcmp(name, table[row].name) != 0)
        row++;
    return row;
}

static void refuse_unknown(job *work, const char *name, const tunable *table, size_t count)
{
    text known = {0};
    for (size_t i = 0; i < count; i++)
        text_format(&known, "%s%s", i > 0 ? ", " : "", table[i].name);
    job_refuse(work, FERRY_ERR_INVALID, "the tuning sets %s, but the parameters are %s.", name, text_view(&known));
    text_free(&known);
}

/* Returns whether any setting is this algorithm's. */
static bool apply(job *work, const tuning_settings *all, const tunable *table, size_t count, size_t *values)
{
    bool has_any = false;
    for (const setting *given = all->each; given < all->each + all->count; given++) {
        if (!belongs_to(given->name, table[0].name))
            continue;
        has_any = true;
        const size_t row = row_of(given->name, table, count);
        if (row == count)
            refuse_unknown(work, given->name, table, count);
        else if (given->value < table[row].least || given->value > table[row].most)
            job_refuse(work, FERRY_ERR_INVALID, "the tuning sets %s to %zu, but it goes from %zu to %zu.", given->name,
                       given->value, table[row].least, table[row].most);
        else
            values[row] = given->value;
    }
    return has_any;
}

/* Another release may have remembered parameters that this one lacks. A tuning result is good only as a whole. */
static bool all_fit(const tuning_settings *all, const tunable *table, size_t count)
{
    for (const setting *given = all->each; given < all->each + all->count; given++) {
        if (!belongs_to(given->name, table[0].name))
            continue;
        const size_t row = row_of(given->name, table, count);
        if (row == count || given->value < table[row].least || given->value > table[row].most)
            return false;
    }
    return true;
}

void tuning_read(job *work, const tunable *table, size_t count, size_t *values)
{
    const ferry_family family = work->family;
    for (size_t i = 0; i < count; i++)
        values[i] = family == FERRY_FAMILY_CPU    ? table[i].cpu
                    : family == FERRY_FAMILY_FAST ? table[i].fast
                                                  : table[i].portable;
    const tuning_settings *given = being_tried ? being_tried : atomic_load(&work->library->tuning);
    const tuning_settings *remembered = atomic_load(&work->library->remembered[work->family]);
    const bool is_set = given && given->count > 0 && apply(work, given, table, count, values);
    if (!is_set && remembered && !being_tried && all_fit(remembered, table, count))
        apply(work, remembered, table, count, values);
}
