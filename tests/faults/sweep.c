#include "faults/sweep.h"

#include "base/error.h"
#include "base/quarantine.h"
#include "faults/allocator.h"
#include "icd/control.h"
#include "icd/folder.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum {
    NO_FAULT,
    DRIVER_CALL,
    LOST_DEVICE,
    HOST_ALLOCATION,
    HOST_EXHAUSTED,
    FAULT_KINDS
} fault_kind;

static const char *const fault_names[FAULT_KINDS] = {"no fault", "driver call", "loss at command", "host allocation",
                                                     "host exhausted from allocation"};

static char run_name[128];
static _Atomic(const char *) broken;
static char broken_with[1024];
static uint32_t input[MOST_WORDS];
static uint32_t output[MOST_WORDS];
static folder cache;

void expect(bool holds, const char *what)
{
    const char *none = NULL;
    if (!holds && atomic_compare_exchange_strong(&broken, &none, what))
        snprintf(broken_with, sizeof broken_with, "%s", ferry_last_error());
}

const uint32_t *input_words(void)
{
    return input;
}

uint32_t *output_words(size_t count)
{
    for (size_t i = 0; i < count; i++)
        output[i] = UNTOUCHED;
    return output;
}

ferry_status expect_multiples(ferry_status status, const uint32_t *words, size_t count, uint32_t factor)
{
    size_t wrong = 0;
    for (size_t i = 0; i < count && status != FERRY_ERR_DEVICE_LOST; i++)
        wrong += words[i] != input[i] * factor && (status == FERRY_OK || words[i] != UNTOUCHED);
    expect(wrong == 0, status == FERRY_OK ? "success gives the right result" : "a failure delivers no stale data");
    return status;
}

ferry_status first_failure(ferry_status earlier, ferry_status later)
{
    return earlier != FERRY_OK ? earlier : later;
}

static void arm(fault_kind kind, uint64_t step)
{
    strict_seed(step);
    strict_set_faults((strict_faults){
        .fail_call = kind == DRIVER_CALL ? step : 0,
        .lose_at_command = kind == LOST_DEVICE ? step : 0,
    });
    allocator_fail(kind == HOST_ALLOCATION || kind == HOST_EXHAUSTED ? step : 0, kind == HOST_EXHAUSTED);
}

/* What was made to fail, or NULL. */
static const char *fault_met(fault_kind kind, uint64_t step)
{
    const strict_counts counts = strict_count();
    if (kind == LOST_DEVICE)
        return counts.commands >= step ? "a command" : NULL;
    return kind == DRIVER_CALL ? counts.failed_call : allocator_failed_call();
}

static void expect_clear_error(ferry_status status, fault_kind kind)
{
    const char *message = ferry_last_error();
    if (kind == DRIVER_CALL || kind == LOST_DEVICE) {
        expect(strstr(message, "CL_") != NULL, "the message gives the driver's code");
        expect(strstr(message, ".c:") != NULL, "the message gives the call site");
        expect(kind != LOST_DEVICE || status == FERRY_ERR_DEVICE_LOST, "a lost device is called lost");
    } else {
        expect(status == FERRY_ERR_OUT_OF_MEMORY, "the status says that memory ran out");
        expect(*message != '\0', "there is a message");
    }
}

static ferry_device *open_device(const scenario *swept, const char *selector)
{
    return ferry_open_with(.selector = selector, .cache_dir = swept->cache == CACHE_OFF ? "off" : cache.path,
                           .memory_limit = swept->memory_limit, .shared_context = swept->shared_context,
                           .copy_threads = 2);
}

static void expect_recovery(const scenario *swept, ferry_device *first, ferry_device *second, bool is_lost)
{
    ferry_device_wait(first);
    ferry_device_wait(second);
    const ferry_status status = swept->work(first, second);
    expect(status == FERRY_OK || (is_lost && status == FERRY_ERR_DEVICE_LOST),
           "the work succeeds once the fault is over");
}

/* Returns what was made to fail, or NULL if the scenario ended first. */
static const char *run_once(const scenario *swept, fault_kind kind, uint64_t step)
{
    snprintf(run_name, sizeof run_name, "%s %llu\n", fault_names[kind], (unsigned long long)step);
    if (swept->cache == CACHE_EMPTY)
        folder_empty(&cache);
    alarm(120);
    arm(kind, step);
    ferry_device *first = open_device(swept, swept->first);
    ferry_device *second = first && swept->second ? open_device(swept, swept->second) : NULL;
    const bool opened = first && (second || !swept->second);
    const ferry_status status = opened ? swept->work(first, second) : ferry_last_status();

    const char *met = fault_met(kind, step);
    expect(!strict_uses_memory(input, sizeof input) && !strict_uses_memory(output, sizeof output),
           "after a wait, the driver has let go of the program's memory");
    const bool is_lost = met && (kind == LOST_DEVICE || strcmp(met, "clFinish") == 0);
    expect(status != FERRY_ERR_DEVICE_LOST || is_lost, "a device that works is not called lost");
    expect(status == FERRY_OK || met, "only a fault makes it fail");
    if (status != FERRY_OK)
        expect_clear_error(status, kind);
    if (met)
        arm(NO_FAULT, step);
    if (met && opened)
        expect_recovery(swept, first, second, is_lost);
    ferry_close(first);
    ferry_close(second);
    met = met ? met : fault_met(kind, step);
    arm(NO_FAULT, 0);

    const strict_counts left = strict_count();
    expect(left.objects == 0, "closing releases every driver object");
    expect(left.unfinished_commands == 0, "closing leaves nothing running");
    expect(*strict_take_reports() == '\0', "the driver has nothing to report");
    error_restore(NULL);
    alarm(0);
    return met;
}

/* What Ferry keeps for the life of the process may grow once. A leak grows every time. */
static const char *run_and_count(const scenario *swept, fault_kind kind, uint64_t step)
{
    /* The first runs also fill the quarantine of freed addresses, which takes an arena for each large allocation. */
    const unsigned tries = kind == NO_FAULT ? 40 : 4;
    for (unsigned i = 1;; i++) {
        const size_t before = allocator_held();
        const char *met = run_once(swept, kind, step);
        expect(allocator_held() <= before || i < tries, "no host memory leaks");
        if (allocator_held() <= before || broken)
            return met;
    }
}

bool sweeps_take_every_step(void)
{
    const char *all = getenv("FERRY_TEST_ALL");
    return all && strcmp(all, "1") == 0;
}

static unsigned sweep_kind(const scenario *swept, fault_kind kind, unsigned *failures)
{
    unsigned runs = 0;
    for (uint64_t step = 1;; step += sweeps_take_every_step() ? 1 : 1 + runs / 4) {
        const char *met = run_and_count(swept, kind, step);
        if (broken) {
            print_error("%s %llu (%s) breaks the rule that %s. The last error: %s\n", fault_names[kind],
                        (unsigned long long)step, met ? met : "not reached", broken, broken_with);
            broken = NULL;
            ++*failures;
        }
        if (!met)
            return runs;
        runs++;
    }
}

static void name_the_run(int number)
{
    if (write(STDERR_FILENO, run_name, strlen(run_name)) >= 0)
        signal(number, SIG_DFL);
    raise(number);
}

void sweep(scenario swept)
{
    signal(SIGALRM, name_the_run);
    signal(SIGABRT, name_the_run);
    unsigned failures = 0;
    unsigned runs[FAULT_KINDS] = {0};
    for (fault_kind kind = NO_FAULT; kind < FAULT_KINDS; kind++)
        runs[kind] = sweep_kind(&swept, kind, &failures);
    print_message("failed %u driver calls, %u commands and %u host allocations\n", runs[DRIVER_CALL], runs[LOST_DEVICE],
                  runs[HOST_ALLOCATION]);
    assert_int_equal(failures, 0);
    assert_true(runs[DRIVER_CALL] > 0 && runs[HOST_ALLOCATION] > 0);
}

int sweeps_begin(void **state)
{
    (void)state;
    strict_select("amd+amd+discrete+discrete+m1+m1");
    for (size_t i = 0; i < MOST_WORDS; i++)
        input[i] = (uint32_t)i * 2654435761U + 1;
    /* From here on, each released handle takes the place of another. */
    for (size_t i = 0; i < QUARANTINED_HANDLES; i++)
        quarantine_handle(malloc(1));
    cache = folder_create();
    size_t count = 0;
    return ferry_list_devices(&count) ? 0 : -1;
}

int sweeps_end(void **state)
{
    (void)state;
    folder_remove(&cache);
    return 0;
}
