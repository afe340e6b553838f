#include "device/settings.h"

#include "base/error.h"
#include "base/format.h"
#include "base/log.h"
#include "base/numbers.h"
#include "base/text.h"
#include "os/process.h"
#include "os/thread.h"

#include <stdlib.h>
#include <string.h>

static ferry_status read_switch(const char *name, const char *on, const char *off, bool *setting)
{
    const char *value = os_variable(name);
    if (!value || strcmp(value, off) == 0)
        return FERRY_OK;
    if (strcmp(value, on) != 0)
        return error_set(FERRY_ERR_INVALID, "%s is '%s'. Set it to %s or %s.", name, value, on, off);
    *setting = true;
    return FERRY_OK;
}

/* Gives 0 for what cannot be read. */
static size_t parse_bytes(const char *words)
{
    size_t bytes = 0;
    if (!text_read_size(&words, &bytes))
        return 0;
    bytes = capped_product(bytes, bytes_per_unit(words));
    return bytes < SIZE_MAX ? bytes : 0;
}

static ferry_status read_memory_limit(size_t *limit)
{
    const char *value = os_variable("FERRY_MEMORY_LIMIT");
    if (*limit != 0 || !value)
        return FERRY_OK;
    *limit = parse_bytes(value);
    if (*limit == 0)
        return error_set(FERRY_ERR_INVALID,
                         "FERRY_MEMORY_LIMIT is '%s'. Set it to a whole number above zero, such as 500000, 64M or 2G.",
                         value);
    return FERRY_OK;
}

/* Fourteen threads fill a PCIe 5 link from slow memory. An eighth of the processors is left to the program. */
static unsigned default_copy_threads(void)
{
    const unsigned processors = os_processor_count();
    return (unsigned)smaller(14, processors - processors / 8);
}

static ferry_status read_copy_threads(unsigned *threads)
{
    if (*threads > MAX_COPY_THREADS)
        return error_set(FERRY_ERR_INVALID, "copy_threads is %u. Set it to at most %d.", *threads, MAX_COPY_THREADS);
    if (*threads != 0)
        return FERRY_OK;

    const char *value = os_variable("FERRY_COPY_THREADS");
    const char *rest = value;
    size_t count = default_copy_threads();
    if (value && (!text_read_size(&rest, &count) || *rest || count == 0 || count > MAX_COPY_THREADS))
        return error_set(FERRY_ERR_INVALID, "FERRY_COPY_THREADS is '%s'. Set it to a number from 1 to %d.", value,
                         MAX_COPY_THREADS);
    *threads = (unsigned)count;
    return FERRY_OK;
}

static const char *given_or_variable(const char *given, const char *variable)
{
    return given && *given ? given : os_variable(variable);
}

static ferry_status read_observers(device_settings *settings, const ferry_open_options *options)
{
    const char *trace = given_or_variable(options->trace, "FERRY_TRACE");
    settings->trace = trace ? strdup(trace) : NULL;
    if (trace && !settings->trace)
        return error_out_of_host_memory();
    if ((unsigned)options->profile > FERRY_PROFILE_QUIET)
        return error_set(FERRY_ERR_INVALID, "profile is %d. Set it to FERRY_PROFILE_REPORT or FERRY_PROFILE_QUIET.",
                         (int)options->profile);
    bool reports = false;
    const ferry_status status = read_switch("FERRY_PROFILE", "1", "0", &reports);
    settings->profile = reports && options->profile == FERRY_PROFILE_OFF ? FERRY_PROFILE_REPORT : options->profile;
    return status;
}

ferry_status settings_read(device_settings *settings, const ferry_open_options *options)
{
    const char *selector = given_or_variable(options->selector, "FERRY_DEVICE");
    const char *cache_dir = given_or_variable(options->cache_dir, "FERRY_CACHE_DIR");
    *settings = (device_settings){
        .selector = strdup(selector ? selector : ""),
        .selector_from_environment = selector && selector != options->selector,
        .cache_dir = cache_dir ? strdup(cache_dir) : NULL,
        .memory_limit = options->memory_limit,
        .discrete = options->discrete,
        .portable_limits = options->portable_limits,
        .shared_context = options->shared_context,
        .check = options->check,
        .real_addresses = options->real_addresses,
        .explicit_access = options->explicit_access,
        .copy_threads = options->copy_threads,
    };
    if (!settings->selector || (cache_dir && !settings->cache_dir))
        return error_out_of_host_memory();

    const bool readable = log_read_environment() == FERRY_OK &&
                          read_switch("FERRY_DISCRETE", "1", "0", &settings->discrete) == FERRY_OK &&
                          read_switch("FERRY_LIMITS", "portable", "device", &settings->portable_limits) == FERRY_OK &&
                          read_switch("FERRY_EXPLICIT_ACCESS", "1", "0", &settings->explicit_access) == FERRY_OK &&
                          read_switch("FERRY_CHECK", "1", "0", &settings->check) == FERRY_OK &&
                          read_switch("FERRY_REAL_ADDRESSES", "1", "0", &settings->real_addresses) == FERRY_OK &&
                          read_observers(settings, options) == FERRY_OK &&
                          read_memory_limit(&settings->memory_limit) == FERRY_OK &&
                          read_copy_threads(&settings->copy_threads) == FERRY_OK;
    return readable ? FERRY_OK : ferry_last_status();
}

void settings_free(device_settings *settings)
{
    free(settings->selector);
    free(settings->cache_dir);
    free(settings->trace);
}
