#include "algorithms/proof.h"

#include "algorithms/algorithm.h"
#include "algorithms/programs.h"
#include "base/error.h"
#include "runtime/sandbox.h"

#include <stdio.h>
#include <stdlib.h>

/* A device that takes longer over a tiny fill is full of the caller's kernels, which may be waiting for the caller. */
#define SECONDS_FOR_A_FILL 1.0
/* Some drivers compile at a kernel's first launch. */
#define SECONDS_FOR_KERNELS 60.0

typedef struct proof_memory {
    struct proof_memory *next;
    void *on_device;
    max_align_t on_host[];
} proof_memory;

typedef struct expectation {
    struct expectation *next;
    const char *what;
    known_array expected, found;
    double tolerance;
} expectation;

static proof_memory *add_memory(proof *trial, size_t host_bytes)
{
    proof_memory *added = job_ok(&trial->work) ? calloc(1, sizeof *added + host_bytes) : NULL;
    if (!added) {
        job_refuse(&trial->work, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
        return NULL;
    }
    added->next = trial->memory;
    return trial->memory = added;
}

known_array proof_array(proof *trial, ferry_type type, size_t count)
{
    proof_memory *added = add_memory(trial, count * ferry_type_size(type));
    return (known_array){type, added ? count : 0, added ? added->on_host : NULL};
}

static void *allocate(proof *trial, size_t bytes)
{
    proof_memory *added = add_memory(trial, 0);
    if (!added)
        return NULL;
    added->on_device = ferry_alloc_at(FERRY_NOWHERE, trial->work.device, FERRY_MEM_DEVICE, bytes);
    if (!added->on_device)
        job_take(&trial->work, ferry_last_status());
    return added->on_device;
}

void *proof_upload(proof *trial, const known_array *array)
{
    const size_t bytes = array->count * ferry_type_size(array->type);
    void *on_device = allocate(trial, bytes);
    job_copy(&trial->work, on_device, array->elements, bytes);
    return on_device;
}

void *proof_room(proof *trial, ferry_type type, size_t count)
{
    /* The pool's memory may hold the right answer of an earlier proof. */
    const uint8_t spoilt = 0xC5;
    const size_t bytes = count * ferry_type_size(type);
    void *on_device = allocate(trial, bytes);
    if (job_ok(&trial->work))
        trial->work.status = ferry_fill_at(FERRY_NOWHERE, trial->work.stream, on_device, &spoilt, 1, bytes);
    return on_device;
}

bool proof_knows_operator(proof *trial, const char **combine, const char **identity)
{
    if (*combine && !trial->stands_in) {
        trial->expression = EXPRESSION_UNKNOWN;
        return false;
    }
    if (*combine) {
        *combine = "a + b";
        *identity = "0";
    }
    return true;
}

void proof_call(proof *trial, const void *call)
{
    if (!job_ok(&trial->work))
        return;
    job work = trial->work;
    work.algorithm->queue(&work, call);
    trial->work.status = job_end(&work);
}

static known_array download(proof *trial, const void *on_device, ferry_type type, size_t count)
{
    const known_array found = proof_array(trial, type, count);
    job_copy(&trial->work, found.elements, on_device, found.count * ferry_type_size(type));
    return found;
}

static bool wait_for_stream(proof *trial, double seconds)
{
    const ferry_status status =
        job_ok(&trial->work) ? ferry_wait_for_at(FERRY_NOWHERE, trial->work.stream, seconds) : trial->work.status;
    if (status == FERRY_PENDING)
        trial->is_starved = true;
    else
        trial->work.status = status;
    return status == FERRY_OK;
}

bool proof_fetch(proof *trial, const void *on_device, ferry_type type, known_number *fetched)
{
    const known_array found = download(trial, on_device, type, 1);
    const bool has_come = wait_for_stream(trial, proof_patience(trial));
    *fetched = has_come ? known_get(&found, 0) : known_of(0);
    if (has_come && isfinite(fetched->real))
        return true;
    trial->expression = EXPRESSION_UNKNOWN;
    return false;
}

void proof_expect(proof *trial, const char *what, const void *on_device, const known_array *expected, double tolerance)
{
    const known_array found = download(trial, on_device, expected->type, expected->count);
    proof_memory *room = add_memory(trial, sizeof(expectation));
    if (!room)
        return;
    expectation *added = (expectation *)room->on_host;
    *added = (expectation){trial->expectations, what, *expected, found, tolerance};
    trial->expectations = added;
}

void proof_begin(proof *trial, const job *caller, const proof_hints *hints)
{
    *trial = (proof){.hints = *hints,
                     .work = {.name = caller->name,
                              .info = caller->info,
                              .library = caller->library,
                              .family = caller->family,
                              .algorithm = caller->algorithm,
                              .is_proved = true,
                              .on_trial = &trial->hints,
                              .sandbox = sandbox_of(caller->library->device)}};
    job *work = &trial->work;
    if (work->sandbox) {
        work->device = sandbox_device(work->sandbox);
        work->stream = ferry_stream_create_at(FERRY_NOWHERE, work->device);
    }
    if (work->stream)
        stream_invalidate_zeros(work->stream);
    else
        work->status = ferry_last_status();
    proof_room(trial, FERRY_U32, 1);
    wait_for_stream(trial, SECONDS_FOR_A_FILL);
}

void proof_finish(proof *trial)
{
    ferry_event_release(trial->done);
    trial->done = job_ok(&trial->work) ? ferry_record_at(FERRY_NOWHERE, trial->work.stream) : NULL;
    if (job_ok(&trial->work) && !trial->done)
        trial->work.status = ferry_last_status();
}

void proof_restart_with_stand_in(proof *trial)
{
    trial->stands_in = true;
    trial->expression = EXPRESSION_KNOWN;
    trial->expectations = NULL;
}

double proof_patience(const proof *trial)
{
    return trial->is_starved ? 0 : SECONDS_FOR_KERNELS;
}

static bool is_met(const expectation *check, char *verdict)
{
    for (size_t i = 0; i < check->expected.count; i++) {
        const known_number expected = known_get(&check->expected, i);
        const known_number found = known_get(&check->found, i);
        if (!known_are_near(check->expected.type, found, expected, check->tolerance)) {
            (void)snprintf(verdict, VERDICT_BYTES, "is miscompiled: for a known input, %s %zu is %s and not %s",
                           check->what, i, known_in_words(check->expected.type, found).digits,
                           known_in_words(check->expected.type, expected).digits);
            return false;
        }
    }
    return true;
}

ferry_status proof_judge(proof *trial, double seconds, char *verdict)
{
    const ferry_status status =
        trial->done ? ferry_event_wait_for_at(FERRY_NOWHERE, trial->done, seconds) : trial->work.status;
    if (status == FERRY_PENDING && seconds > 0)
        trial->is_starved = true;
    else if (status != FERRY_PENDING && status != FERRY_OK)
        trial->has_failed = true;
    if (status != FERRY_OK)
        return status;
    (void)snprintf(verdict, VERDICT_BYTES, VERDICT_RIGHT);
    for (const expectation *check = trial->expectations; check && is_met(check, verdict);)
        check = check->next;
    return FERRY_OK;
}

void proof_end(proof *trial)
{
    failure *earlier = error_capture();
    if (trial->work.stream)
        ferry_wait_at(FERRY_NOWHERE, trial->work.stream);
    for (const proof_memory *each = trial->memory; each; each = each->next)
        ferry_free_at(FERRY_NOWHERE, each->on_device);
    ferry_event_release(trial->done);
    ferry_stream_release(trial->work.stream);
    proof_abandon(trial);
    error_restore(earlier);
}

void proof_abandon(proof *trial)
{
    for (proof_memory *each = trial->memory, *next; each; each = next) {
        next = each->next;
        free(each);
    }
}
