/* Faults on request, and reports of undefined use. */
#include "icd/driver/backend.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;
strict_faults faults;
strict_counts counts;

static char reports[4096];
/* the process that has uncollected reports, so that a forked child does not fail for them */
static _Atomic pid_t reporter;

bool lock_driver(void)
{
    return pthread_mutex_lock(&driver_lock) == 0;
}

void unlock_driver(const bool *held)
{
    if (*held)
        pthread_mutex_unlock(&driver_lock);
}

bool call_fails(const char *call)
{
    if (faults.only_calls_to && strcmp(call, faults.only_calls_to) != 0)
        return false;
    counts.calls++;
    const bool fails = counts.calls == faults.fail_call || (faults.keep_failing && counts.failed_call);
    if (fails && !counts.failed_call)
        counts.failed_call = call;
    return fails;
}

cl_int report(cl_int code, const char *call, const char *format, ...)
{
    char words[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);

    const size_t length = strlen(reports);
    if (length + 1 < sizeof reports)
        fprintf(stderr, "strict driver: %s: %s\n", call, words);
    snprintf(reports + length, sizeof reports - length, "%s: %s\n", call, words);
    reporter = getpid();
    return code;
}

const char *strict_take_reports(void)
{
    static char taken[sizeof reports];
    LOCK_UNTIL_RETURN;
    memcpy(taken, reports, sizeof taken);
    reports[0] = '\0';
    reporter = 0;
    return taken;
}

__attribute__((destructor)) static void fail_if_reported(void)
{
    if (reporter != getpid())
        return;
    fputs("strict driver: the program fails because of the reports above\n", stderr);
    fflush(NULL);
    _exit(STRICT_EXIT_STATUS);
}

void strict_set_faults(strict_faults wanted)
{
    LOCK_UNTIL_RETURN;
    faults = wanted;
    counts = (strict_counts){
        .device_bytes = counts.device_bytes,
        .pinned_bytes = counts.pinned_bytes,
        .unfinished_commands = counts.unfinished_commands,
    };
}

strict_counts strict_count(void)
{
    LOCK_UNTIL_RETURN;
    strict_counts now = counts;
    objects_count(&now);
    return now;
}

bool strict_uses_memory(const void *host, size_t bytes)
{
    LOCK_UNTIL_RETURN;
    return engine_find_user(host, bytes) != NULL;
}

void strict_lose_devices(void)
{
    LOCK_UNTIL_RETURN;
    contexts_lose();
}

void strict_select(const char *devices)
{
    const int skipped = 77;
    Dl_info self;
    if (!backend_exists() || !dladdr(&faults, &self)) {
        puts("skipped: the strict driver needs pocl");
        exit(skipped);
    }
    char folder[4096];
    /* CUDA's loader needs the final slash. */
    snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(self.dli_fname, '/') + 1 - self.dli_fname), self.dli_fname);
    setenv("OCL_ICD_VENDORS", folder, 1);
    setenv("STRICT_ICD_DEVICES", devices, 1);
    const char *const cleared[] = {"OCL_ICD_FILENAMES", "FERRY_DEVICE",       "FERRY_DISCRETE",
                                   "FERRY_LIMITS",      "FERRY_MEMORY_LIMIT", "FERRY_CHECK"};
    for (size_t i = 0; i < COUNT_OF(cleared); i++)
        unsetenv(cleared[i]);
}

static uint64_t number_in(const char *variable)
{
    const char *value = getenv(variable);
    return value ? strtoull(value, NULL, 10) : 0;
}

__attribute__((constructor)) static void read_environment(void)
{
    faults = (strict_faults){
        .fail_call = number_in("STRICT_ICD_FAIL_CALL"),
        .lose_at_command = number_in("STRICT_ICD_LOSE_AT_COMMAND"),
        .refuse_pinning = number_in("STRICT_ICD_REFUSE_PINNING") != 0,
        .reject_binaries = number_in("STRICT_ICD_REJECT_BINARIES") != 0,
        .driver_version = getenv("STRICT_ICD_DRIVER_VERSION"),
        .miscompile = {getenv("STRICT_ICD_MISCOMPILE_IN"), getenv("STRICT_ICD_MISCOMPILE"),
                       getenv("STRICT_ICD_MISCOMPILE_AS")},
    };
    strict_seed(number_in("STRICT_ICD_SEED"));
}
