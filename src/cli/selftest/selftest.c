/* ferry selftest. The checks (checks.c) run in a subprocess. This file prints their reports, and restarts the
 * subprocess after a check that crashes or hangs. */
#include "../command.h"
#include "checks.h"
#include "os/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MARGIN = 10
};

typedef struct {
    size_t passed, failed, skipped;
    os_words running; /* the check's name, or "" between two */
    double began;
} score;

static size_t checks_so_far(const score *so_far)
{
    return so_far->passed + so_far->failed + so_far->skipped;
}

static void print_line(const char *label, const char *words)
{
    printf("%-*s", MARGIN, label);
    print_indented(words, MARGIN);
}

static void conclude(score *so_far, size_t *count, const char *verdict, const char *reason)
{
    if (checks_so_far(so_far) == 0)
        putchar('\n');
    ++*count;
    print_line(verdict, format_text("%-20s%5.1f s\n%s", so_far->running.text, os_now() - so_far->began, reason).text);
    so_far->running = (os_words){""};
}

static void on_report(const char *key, const char *value, void *context)
{
    score *so_far = context;
    if (strcmp(key, "begin") == 0) {
        so_far->running = format_text("%s", value);
        so_far->began = os_now();
    } else if (strcmp(key, "passed") == 0) {
        conclude(so_far, &so_far->passed, "ok", "");
    } else if (strcmp(key, "skipped") == 0) {
        conclude(so_far, &so_far->skipped, "skipped", value);
    } else if (strcmp(key, "failed") == 0) {
        conclude(so_far, &so_far->failed, "FAILED", value);
    } else {
        print_line(key, value);
    }
}

/* A check that crashes or hangs its process fails, and a new process continues with the next check. */
static ferry_status supervise(const char *selector, const char *only, double timeout_seconds)
{
    const double began = os_now();
    describe_environment(print_line);
    const os_words device = format_text("--device=%s", selector);
    const os_words filter = format_text("--only=%s", only);
    score so_far = {0};
    subprocess_result result;
    for (;;) {
        const os_words done = format_text("%zu", checks_so_far(&so_far));
        const char *words[] = {"selftest", SUBPROCESS_FLAG, done.text, device.text, filter.text, NULL};
        result = subprocess_run(&(subprocess){
            .arguments = words, .timeout_seconds = timeout_seconds, .on_report = on_report, .context = &so_far});
        if (!*so_far.running.text)
            break;
        conclude(&so_far, &so_far.failed, "FAILED", result.message.text);
    }
    if (checks_so_far(&so_far) > 0)
        printf("\n%zu passed, %zu failed and %zu skipped in %.0f s\n", so_far.passed, so_far.failed, so_far.skipped,
               os_now() - began);
    if (result.end == SUBPROCESS_FAILED)
        return failure(FERRY_ERR_DRIVER, "%s", result.message.text);
    if (result.end == SUBPROCESS_DIED)
        return failure(FERRY_ERR_DRIVER, "the process %s\n'ferry doctor' tries each driver alone.",
                       result.message.text);
    if (checks_so_far(&so_far) == 0)
        return usage_failure("no check for this device has '%s' in its name", only);
    if (so_far.failed > 0)
        return failure(FERRY_ERR_DRIVER, "%zu check%s failed. Please put all of this output into a bug report.",
                       so_far.failed, so_far.failed == 1 ? "" : "s");
    return FERRY_OK;
}

static ferry_status selftest(int argc, char **argv)
{
    const char *selector = NULL;
    const char *only = NULL;
    const char *timeout = NULL;
    const char *done = NULL;
    const command_option options[] = {
        {"device", .value = &selector},
        {"only", .value = &only},
        {"timeout", .value = &timeout},
        {SUBPROCESS_OPTION, .value = &done},
    };
    double timeout_seconds = 120;
    TRY(command_line_read(argc, argv, options, COUNT_OF(options)));
    TRY(subprocess_read_timeout(timeout, &timeout_seconds));
    if (done)
        return subprocess_finish(run_checks(selector, only ? only : "", strtoul(done, NULL, 10)));
    return supervise(selector ? selector : "", only ? only : "", timeout_seconds);
}

const command selftest_command = {
    .name = "selftest",
    .summary = "check every kind of memory and every algorithm on a device",
    .synopsis = "[--device SEL] [--only TEXT] [--timeout TIME]",
    .help = "Runs every kind of memory, and every algorithm in each family of kernels, against results from the\n"
            "host, and prints a report for a bug tracker. A check that crashes or hangs fails, and the rest\n"
            "still run. It exits with 1 if any failed.\n"
            "\n" DEVICE_OPTION_HELP
            "  --only TEXT             run the checks whose names contain this, such as sort or memory/\n"
            "  --timeout TIME          how long one step may take; by default 120s\n",
    .run = selftest,
};
