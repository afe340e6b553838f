#include "algorithms/tuning.h"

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

ferry_status tuning_replace(ferry_site site, library *state, const char *settings, const char *origin)
{
    const char *cursor = settings ? settings : "";
    size_t most = 1;
    for (const char *comma = strchr(cursor, ','); comma; comma = strchr(comma + 1, ','))
        most++;
    tuning_settings *all = calloc(1, sizeof *all + most * sizeof(setting));
    if (!all)
        return ferry_set_error_at(site, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
    while (*cursor) {
        if (!read_setting(&cursor, &all->settings[all->count++])) {
            free(all);
            return ferry_set_error_at(site, FERRY_ERR_INVALID,
                                      "%s is '%s'. Write it like 'scan.threads=128,scan.vectors=4'.", origin, settings);
        }
    }
    all->replaced = atomic_load(&state->tuning);
    while (!atomic_compare_exchange_weak(&state->tuning, &all->replaced, all)) {
    }
    return FERRY_OK;
}

void tuning_release_all(library *state)
{
    for (tuning_settings *all = state->tuning, *next; all; all = next) {
        next = all->replaced;
        free(all);
    }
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

void tuning_read(job *work, const tunable *table, size_t count, size_t *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = work->family == FERRY_FAMILY_CPU    ? table[i].cpu
                    : work->family == FERRY_FAMILY_FAST ? table[i].fast
                                                        : table[i].portable;
    const tuning_settings *all = atomic_load(&work->library->tuning);
    for (size_t i = 0; i < all->count; i++) {
        const setting *given = &all->settings[i];
        if (strncmp(given->name, table[0].name, strcspn(table[0].name, ".") + 1) == 0)
            apply(work, given, table, count, values);
    }
}
