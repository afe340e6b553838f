/* Builds a program and, on its first use with a driver, runs its self-test. The result is kept in the disk cache. A
 * self-test that the device is too busy to run stays pending, and the caller's stream waits for it in a host
 * function. */
#include "algorithms/tested_program.h"

#include "algorithms/algorithm.h"
#include "algorithms/expression.h"
#include "algorithms/self_test.h"
#include "base/error.h"
#include "base/log.h"
#include "base/origin.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A self-test in progress, and the programs that get its result. */
typedef struct test_run {
    struct test_run *next;
    library *state;
    program_entry *entry;
    program_entry *stand_in; /* NULL unless one is tested in the entry's place */
    unsigned path;
    self_test test;
} test_run;

static bool is_right(const char *result)
{
    return strcmp(result, TEST_PASSED) == 0;
}

static ferry_status explain(const library *state, const program_entry *entry, const char *result)
{
    return error_set(FERRY_ERR_UNSUPPORTED, "With driver %s of %s, %s %s.", state->info->driver_version,
                     state->info->name, programs_recipe(entry)->file, result);
}

/* FERRY_OK once the self-test has ended, and `result` is filled in and stored. Any thread may call it, and any number
 * of times. */
static ferry_status record_result(test_run *self, double seconds, char *result)
{
    const ferry_status status = self_test_compare(&self->test, seconds, result);
    if (status != FERRY_OK)
        return status;
    if (self->stand_in)
        programs_record(self->state, self->stand_in, self->path, result);
    programs_record(self->state, self->entry, self->path, result);
    return FERRY_OK;
}

static ferry_status wait_for_result(void *user)
{
    test_run *self = user;
    char result[TEST_RESULT_BYTES];
    const ferry_status status = record_result(self, SELF_TEST_NO_LIMIT, result);
    if (status != FERRY_OK || is_right(result))
        return status;
    explain(self->state, self->entry, result);
    return error_prefix("the device was too busy to test a kernel before it was queued, so the call was skipped. Make "
                        "it again. ");
}

static test_run *find_pending(library *state, const program_entry *entry, unsigned path)
{
    test_run *found = atomic_load(&state->pending_tests);
    while (found && (found->entry != entry || found->path != path || found->test.has_failed))
        found = found->next;
    return found;
}

/* The device still has its commands, and streams may refer to it, so it stays until the device closes. */
static void keep_pending(test_run *self)
{
    self->next = atomic_load(&self->state->pending_tests);
    while (!atomic_compare_exchange_weak(&self->state->pending_tests, &self->next, self)) {
    }
}

/* One verdict serves all the programs that would be tested alike. The entry is never built, and only holds that. */
static program_entry *find_stand_in(const test_run *self, bool with_tables)
{
    const program_recipe *own = programs_recipe(self->entry);
    char traits[32];
    (void)snprintf(traits, sizeof traits, "%d %" PRIu32, with_tables, self->test.hints.operators);
    return programs_find(self->state, &(program_recipe){own->file, own->options, traits, ""});
}

/* The caller's expression may be undefined for the test's inputs. So a match passes the program, but a mismatch does
 * not fail it: the same kernel is then tested with a stand-in expression, whose values the host knows. */
static ferry_status run_test(test_run *self, const job *work, char *result)
{
    self_test *test = &self->test;
    work->algorithm->self_test(test, work->options);
    self_test_finish(test);
    if (test->expression == EXPRESSION_KNOWN)
        return record_result(self, self_test_timeout(test), result);
    if (test->expression == EXPRESSION_TRIED && self_test_compare(test, self_test_timeout(test), result) == FERRY_OK &&
        is_right(result))
        return record_result(self, 0, result);

    const bool with_tables = strstr(programs_recipe(self->entry)->header, EXPRESSION_INCLUDE_TABLES) != NULL;
    self->stand_in = find_stand_in(self, with_tables);
    if (!self->stand_in)
        return ferry_last_status();
    const char *known = programs_test_result(self->state, self->stand_in, self->path);
    if (known) {
        memcpy(result, known, strlen(known) + 1);
        programs_record(self->state, self->entry, self->path, result);
        return FERRY_OK;
    }
    self_test_restart_with_stand_in(test, with_tables);
    work->algorithm->self_test(test, work->options);
    self_test_finish(test);
    return record_result(self, self_test_timeout(test), result);
}

/* On FERRY_PENDING, `*waiting` is the run that has yet to end. */
static ferry_status test_program(const job *work, program_entry *entry, const self_test_hints *hints, char *result,
                                 test_run **waiting)
{
    *waiting = find_pending(work->library, entry, hints->path);
    if (*waiting)
        return record_result(*waiting, 0, result);
    test_run *self = malloc(sizeof *self);
    if (!self)
        return error_out_of_host_memory();
    *self = (test_run){.state = work->library, .entry = entry, .path = hints->path};
    self_test_begin(&self->test, work, hints);
    const ferry_status status = run_test(self, work, result);
    if (status == FERRY_PENDING || self->test.is_starved) {
        self->test.has_failed = status != FERRY_PENDING && status != FERRY_OK;
        keep_pending(self);
        *waiting = self;
    } else {
        self_test_end(&self->test);
        free(self);
    }
    return status;
}

static ferry_program *reject(job *work, bool is_new)
{
    work->status = JOB_REJECTED;
    work->rejection_is_new = is_new;
    return NULL;
}

/* The error is that of a build that failed. */
static ferry_program *reject_unbuilt(job *work, program_entry *entry)
{
    work->unbuilt = entry;
    error_prefix("With driver %s of %s, ", work->info->driver_version, work->info->name);
    return reject(work, true);
}

static ferry_program *build(job *work, program_entry *entry)
{
    ferry_program *program = programs_build(work, entry);
    if (program || ferry_last_status() != FERRY_ERR_BUILD)
        return program;
    failure *cause = error_capture();
    if (*programs_recipe(entry)->header && programs_check_header(work, entry) != FERRY_OK) {
        failure_release(cause);
        return NULL;
    }
    error_restore(cause);
    return reject_unbuilt(work, entry);
}

ferry_program *tested_program_build(job *work, program_entry *entry, const self_test_hints *hints)
{
    /* A simulator would take minutes over the self-tests, and list them in its reports. */
    const char *result =
        work->info->kind == FERRY_SIMULATOR ? TEST_PASSED : programs_test_result(work->library, entry, hints->path);
    if (result && !is_right(result)) {
        explain(work->library, entry, result);
        return reject(work, false);
    }
    ferry_program *program = build(work, entry);
    if (result || !program)
        return program;

    char found[TEST_RESULT_BYTES] = "";
    test_run *waiting = NULL;
    const ferry_status status = test_program(work, entry, hints, found, &waiting);
    if (status == FERRY_PENDING) {
        work->repeat = NULL;
        WITH_ORIGIN (ORIGIN_INTERNAL, work->name)
            work->status = ferry_call_at(work->site, work->stream, wait_for_result, waiting);
        return job_ok(work) ? program : NULL;
    }
    if (status == FERRY_ERR_BUILD)
        return reject_unbuilt(work, entry);
    if (status != FERRY_OK) {
        job_refuse(work, status, "testing its kernels on a known input: %s", ferry_last_error());
        return NULL;
    }
    if (is_right(found))
        return program;
    explain(work->library, entry, found);
    return reject(work, true);
}

program_entry *tested_program_fall_back(job *work)
{
    if (work->rejection_is_new)
        log_line(FERRY_LOG_WARN, "%s takes a slower kernel. %s", work->name, ferry_last_error());
    program_entry *unbuilt = work->unbuilt;
    work->status = FERRY_OK;
    work->is_tested = false;
    work->unbuilt = NULL;
    return unbuilt;
}

/* A full disk fails a build too, so the failure is stored only once the other program has been built. */
void tested_program_end_fallback(job *work, program_entry *unbuilt)
{
    if (unbuilt && (job_ok(work) || (work->status == JOB_REJECTED && !work->unbuilt)))
        programs_record_unbuilt(work->library, unbuilt);
}

void tested_program_release_all(library *state)
{
    for (test_run *each = state->pending_tests, *next; each; each = next) {
        next = each->next;
        self_test_discard(&each->test);
        free(each);
    }
}
