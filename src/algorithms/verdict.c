#include "algorithms/verdict.h"

#include "algorithms/algorithm.h"
#include "algorithms/proof.h"
#include "base/error.h"
#include "base/log.h"
#include "base/origin.h"

#include <stdlib.h>
#include <string.h>

/* A proof, and the programs that its result is about. */
typedef struct hearing {
    struct hearing *next;
    library *state;
    program_entry *entry;
    program_entry *stand_in; /* NULL unless one is proved in the entry's place */
    unsigned path;
    proof trial;
} hearing;

static bool is_right(const char *verdict)
{
    return strcmp(verdict, VERDICT_RIGHT) == 0;
}

static ferry_status explain(const library *state, const program_entry *entry, const char *verdict)
{
    return error_set(FERRY_ERR_UNSUPPORTED, "With driver %s of %s, %s %s.", state->info->driver_version,
                     state->info->name, programs_recipe(entry)->file, verdict);
}

/* FERRY_OK once the verdict is in `verdict`, and recorded. Any thread may call it, and any number of times. */
static ferry_status conclude(hearing *self, double seconds, char *verdict)
{
    const ferry_status status = proof_judge(&self->trial, seconds, verdict);
    if (status != FERRY_OK)
        return status;
    if (self->stand_in)
        programs_record(self->state, self->stand_in, self->path, verdict);
    programs_record(self->state, self->entry, self->path, verdict);
    return FERRY_OK;
}

static ferry_status await_verdict(void *user)
{
    hearing *self = user;
    char verdict[VERDICT_BYTES];
    const ferry_status status = conclude(self, PROOF_NO_LIMIT, verdict);
    if (status != FERRY_OK || is_right(verdict))
        return status;
    explain(self->state, self->entry, verdict);
    return error_prefix("the device was too busy to test a kernel before it was queued, so the call was skipped. Make "
                        "it again. ");
}

static hearing *find_adjourned(library *state, const program_entry *entry, unsigned path)
{
    hearing *found = atomic_load(&state->adjourned);
    while (found && (found->entry != entry || found->path != path || found->trial.has_failed))
        found = found->next;
    return found;
}

/* The device still has its commands, and streams may refer to it, so it stays until the device closes. */
static void adjourn(hearing *self)
{
    self->next = atomic_load(&self->state->adjourned);
    while (!atomic_compare_exchange_weak(&self->state->adjourned, &self->next, self)) {
    }
}

/* The caller's expression may be ill at ease with invented numbers, so it can pass a program but never fail one. That
 * takes the same kernel round an expression whose values are known. */
static ferry_status hear(hearing *self, const job *work, char *verdict)
{
    proof *trial = &self->trial;
    work->algorithm->prove(trial, work->options);
    proof_finish(trial);
    if (trial->expression == EXPRESSION_KNOWN)
        return conclude(self, proof_patience(trial), verdict);
    if (trial->expression == EXPRESSION_TRIED && proof_judge(trial, proof_patience(trial), verdict) == FERRY_OK &&
        is_right(verdict))
        return conclude(self, 0, verdict);

    const program_recipe *own = programs_recipe(self->entry);
    self->stand_in = programs_find(self->state, &(program_recipe){own->file, own->options, "", ""});
    if (!self->stand_in)
        return ferry_last_status();
    const char *known = programs_verdict(self->state, self->stand_in, self->path);
    if (known) {
        memcpy(verdict, known, strlen(known) + 1);
        programs_record(self->state, self->entry, self->path, verdict);
        return FERRY_OK;
    }
    proof_restart_with_stand_in(trial);
    work->algorithm->prove(trial, work->options);
    proof_finish(trial);
    return conclude(self, proof_patience(trial), verdict);
}

/* On FERRY_PENDING, `*waiting` is the hearing that has yet to end. */
static ferry_status prove(const job *work, program_entry *entry, const proof_hints *hints, char *verdict,
                          hearing **waiting)
{
    *waiting = find_adjourned(work->library, entry, hints->path);
    if (*waiting)
        return conclude(*waiting, 0, verdict);
    hearing *self = malloc(sizeof *self);
    if (!self)
        return error_out_of_host_memory();
    *self = (hearing){.state = work->library, .entry = entry, .path = hints->path};
    proof_begin(&self->trial, work, hints);
    const ferry_status status = hear(self, work, verdict);
    if (status == FERRY_PENDING || self->trial.is_starved) {
        self->trial.has_failed = status != FERRY_PENDING && status != FERRY_OK;
        adjourn(self);
        *waiting = self;
    } else {
        proof_end(&self->trial);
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

ferry_program *verdict_admit(job *work, program_entry *entry, const proof_hints *hints)
{
    /* A simulator would take minutes over the proofs, and list them in its reports. */
    const char *verdict =
        work->info->kind == FERRY_SIMULATOR ? VERDICT_RIGHT : programs_verdict(work->library, entry, hints->path);
    if (verdict && !is_right(verdict)) {
        explain(work->library, entry, verdict);
        return reject(work, false);
    }
    ferry_program *program = build(work, entry);
    if (verdict || !program)
        return program;

    char found[VERDICT_BYTES] = "";
    hearing *waiting = NULL;
    const ferry_status status = prove(work, entry, hints, found, &waiting);
    if (status == FERRY_PENDING) {
        WITH_ORIGIN (ORIGIN_INTERNAL, work->name)
            work->status = ferry_call_at(work->site, work->stream, await_verdict, waiting);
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

program_entry *verdict_pass_over(job *work)
{
    if (work->rejection_is_new)
        log_line(FERRY_LOG_WARN, "%s takes a slower kernel. %s", work->name, ferry_last_error());
    program_entry *unbuilt = work->unbuilt;
    work->status = FERRY_OK;
    work->is_proved = false;
    work->unbuilt = NULL;
    return unbuilt;
}

/* A full disk fails a build too, so the compiler is blamed only once the other program has a verdict. */
void verdict_blame_passed_over(job *work, program_entry *unbuilt)
{
    if (unbuilt && (job_ok(work) || (work->status == JOB_REJECTED && !work->unbuilt)))
        programs_record_unbuilt(work->library, unbuilt);
}

void verdict_release_all(library *state)
{
    for (hearing *each = state->adjourned, *next; each; each = next) {
        next = each->next;
        proof_abandon(&each->trial);
        free(each);
    }
}
