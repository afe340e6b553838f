#include "algorithms/tuning.h"

#include "base/numbers.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    char name[48];
    size_t value;
} setting;

typedef struct tuning_settings {
    struct tuning_settings *replaced; /* kept, since a call on another thread may be reading it */
    size_t count;
    setting settings[];
} tuning_settings;

static bool read_setting(const char **cursor, setting *read)
{
    const size_t length = strspn(*cursor, "abcdefghijklmnopqrstuvwxyz0123456789_.");
    if (length >= sizeof read->name || (*cursor)[length] != '=' || !memchr(*cursor, '.', length))
        return false;
    memcpy(read->name, *cursor, length);
    read->name[length] = '\0';
    *cursor += length + 1;
    return text_read_size(cursor, &read->value) && (**cursor == '\0' || *(*cursor)++ == ',');
}

static tuning_settings *parse(ferry_site site, const char *settings, const char *origin)
{
    const char *cursor = settings ? settings : "";
    size_t most = 1;
    for (const char *comma = strchr(cursor, ','); comma; comma = strchr(comma + 1, ','))
        most++;
    tuning_settings *all = calloc(1, sizeof *all + most * sizeof(setting));
    if (!all) {
        ferry_set_error_at(site, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
        return NULL;
    }
    while (*cursor) {
        if (!read_setting(&cursor, &all->settings[all->count++])) {
            free(all);
            ferry_set_error_at(site, FERRY_ERR_INVALID, "%s is '%s'. Write it like 'scan.threads=128,scan.vectors=4'.",
                               origin, settings);
            return NULL;
        }
    }
    return all;
}

static ferry_status publish(tuning_settings *_Atomic *place, tuning_settings *all)
{
    if (!all)
        return ferry_last_status();
    all->replaced = atomic_load(place);
    while (!atomic_compare_exchange_weak(place, &all->replaced, all)) {
    }
    return FERRY_OK;
}

ferry_status tuning_replace(ferry_site site, library *state, const char *settings, const char *origin)
{
    return publish(&state->tuning, parse(site, settings, origin));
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
static bool belongs_to(const setting *given, const char *algorithm)
{
    const size_t length = strcspn(algorithm, ".");
    return strncmp(given->name, algorithm, length) == 0 && given->name[length] == '.';
}

/* The number is the format's version. */
static const char *const remembered_keys[] = {
    [FERRY_FAMILY_CPU] = "ferry library 1 cpu",
    [FERRY_FAMILY_PORTABLE] = "ferry library 1 portable",
    [FERRY_FAMILY_FAST] = "ferry library 1 fast",
};

static void recall_family(library *state, ferry_device *device, ferry_family family)
{
    char settings[2048] = "";
    size_t length = 0;
    ferry_recall_at(FERRY_NOWHERE, device, remembered_keys[family], settings, sizeof settings - 1, &length);
    if (*settings)
        publish(&state->remembered[family], parse(FERRY_NOWHERE, settings, "the remembered tuning"));
}

void tuning_recall(library *state, ferry_device *device)
{
    for (ferry_family family = FERRY_FAMILY_CPU; family <= FERRY_FAMILY_FAST; family++)
        recall_family(state, device, family);
}

ferry_status tuning_remember(library *state, ferry_device *device, const char *algorithm, const char *settings)
{
    const ferry_family family = state->family;
    recall_family(state, device, family); /* another process may have tuned another algorithm */
    const tuning_settings *old = atomic_load(&state->remembered[family]);
    text all = {0};
    for (size_t i = 0; old && i < old->count; i++) {
        if (!belongs_to(&old->settings[i], algorithm))
            text_format(&all, "%s=%zu,", old->settings[i].name, old->settings[i].value);
    }
    text_add(&all, settings);
    ferry_status status =
        all.failed ? ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory")
                   : publish(&state->remembered[family], parse(FERRY_NOWHERE, text_view(&all), "the tuning"));
    if (status == FERRY_OK)
        status = ferry_remember_at(FERRY_NOWHERE, device, remembered_keys[family], text_view(&all), all.length);
    text_free(&all);
    return status;
}

/* A variant on trial may be wrong, so other threads must not run it. */
static _Thread_local tuning_settings *on_trial;

ferry_status tuning_try(const char *settings)
{
    free(on_trial);
    on_trial = settings ? parse(FERRY_NOWHERE, settings, "the variant") : NULL;
    return settings && !on_trial ? ferry_last_status() : FERRY_OK;
}

static void apply(job *work, const setting *given, const tunable *table, size_t count, size_t *values)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(given->name, table[i].name) != 0)
            continue;
        if (given->value < table[i].least || given->value > table[i].most)
            job_refuse(work, FERRY_ERR_INVALID, "the tuning sets %s to %zu, but it goes from %zu to %zu.", given->name,
                       given->value, table[i].least, table[i].most);
        else
            values[i] = given->value;
        return;
    }
    text names = {0};
    for (size_t i = 0; i < count; i++)
        text_format(&names, "%s%s", i > 0 ? ", " : "", table[i].name);
    job_refuse(work, FERRY_ERR_INVALID, "the tuning sets %s, but the parameters are %s.", given->name,
               text_view(&names));
    text_free(&names);
}

/* Returns whether any setting is this algorithm's. */
static bool apply_all(job *work, const tuning_settings *all, const tunable *table, size_t count, size_t *values)
{
    bool has_any = false;
    for (size_t i = 0; all && i < all->count; i++) {
        if (belongs_to(&all->settings[i], table[0].name)) {
            apply(work, &all->settings[i], table, count, values);
            has_any = true;
        }
    }
    return has_any;
}

/* Another release may have remembered parameters that this one lacks. A winner is good only as a whole. */
static bool all_fit(const tuning_settings *all, const tunable *table, size_t count)
{
    for (size_t i = 0; all && i < all->count; i++) {
        const setting *given = &all->settings[i];
        bool fits = !belongs_to(given, table[0].name);
        for (size_t k = 0; k < count && !fits; k++)
            fits = strcmp(given->name, table[k].name) == 0 && given->value >= table[k].least &&
                   given->value <= table[k].most;
        if (!fits)
            return false;
    }
    return true;
}

void tuning_read(job *work, const tunable *table, size_t count, size_t *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = work->family == FERRY_FAMILY_CPU    ? table[i].cpu
                    : work->family == FERRY_FAMILY_FAST ? table[i].fast
                                                        : table[i].portable;
    const tuning_settings *given = on_trial ? on_trial : atomic_load(&work->library->tuning);
    const tuning_settings *remembered = atomic_load(&work->library->remembered[work->family]);
    if (!apply_all(work, given, table, count, values) && !on_trial && all_fit(remembered, table, count))
        apply_all(work, remembered, table, count, values);
}
