/* The values of the variables that have a grammar: each is refused by name, or gives a setting within its range. */
#include "device/settings.h"
#include "algorithms/tuning.h"
#include "fuzz.h"

/* By putenv, since setenv keeps every value that it has ever been given. */
static void check_variable(const char *name, const char *value)
{
    char *entry = NULL;
    HOLDS(asprintf(&entry, "%s=%s", name, value) > 0 && putenv(entry) == 0);
    device_settings settings;
    if (settings_read(&settings, &(ferry_open_options){0}) == FERRY_OK)
        HOLDS(settings.copy_threads >= 1 && settings.copy_threads <= MAX_COPY_THREADS);
    else
        HOLDS(strstr(ferry_last_error(), name) != NULL);
    settings_free(&settings);
    unsetenv(name);
    free(entry);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *value = string_of(data, size);
    check_variable("FERRY_MEMORY_LIMIT", value);
    check_variable("FERRY_COPY_THREADS", value);

    library state = {0};
    const bool is_read = tuning_replace(FERRY_NOWHERE, &state, value, "FERRY_TUNING") == FERRY_OK;
    HOLDS(is_read == (state.tuning != NULL));
    tuning_release_all(&state);
    free(value);
    return 0;
}
