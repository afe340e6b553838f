#include "algorithms/self_test.h"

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

typedef struct self_test_memory {
    struct self_test_memory *next;
    void *on_device;
    max_align_t on_host[];
} self_test_memory;

typedef struct expectation {
    struct expectation *next;
    const char *what;
    reference_array expected, found;
    double tolerance;
} expectation;

static self_test_memory *add_memory(self_test *test, size_t host_bytes)
{
    self_test_memory *added = job_ok(&test->work) ? calloc(1, sizeof *added + host_bytes) : NULL;
    if (!added) {
        job_refuse(&test->work, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
        return NULL;
    }
    added->next = test->memory;
    return test->memory = added;
}

reference_array self_test_array(self_test *test, ferry_type type, size_t count)
{
    self_test_memory *added = add_memory(test, count * ferry_type_size(type));
    return (reference_array){type, added ? count : 0, added ? added->on_host : NULL};
}

static void *allocate(self_test *test, size_t bytes)
{
    self_test_memory *added = add_memory(test, 0);
    if (!added)
        return NULL;
    added->on_device = ferry_alloc_at(FERRY_NOWHERE, test->work.device, FERRY_MEM_DEVICE, bytes);
    if (!added->on_device)
        job_take(&test->work, ferry_last_status());
    return added->on_device;
}

void *self_test_upload(self_test *test, const reference_array *array)
{
    const size_t bytes = array->count * ferry_type_size(array->type);
    void *on_device = allocate(test, bytes);
    job_copy(&test->work, on_device, array->elements, bytes);
    return on_device;
}

void *self_test_output(self_test *test, ferry_type type, size_t count)
{
    /* The pool's memory may hold the right answer of an earlier self-test. */
    const uint8_t spoilt = 0xC5;
    const size_t bytes = count * ferry_type_size(type);
    void *on_device = allocate(test, bytes);
    if (job_ok(&test->work))
        test->work.status = ferry_fill_at(FERRY_NOWHERE, test->work.stream, on_device, &spoilt, 1, bytes);
    return on_device;
}

bool self_test_knows_operator(self_test *test, const char **combine, const char **identity)
{
    if (*combine && !test->stands_in) {
        test->expression = EXPRESSION_UNKNOWN;
        return false;
    }
    if (*combine) {
        *combine = "a + b";
        *identity = "0";
    }
    return true;
}

void self_test_call(self_test *test, const void *call)
{
    if (!job_ok(&test->work))
        return;
    job work = test->work;
    work.algorithm->queue(&work, call);
    test->work.status = job_end(&work);
}

static reference_array download(self_test *test, const void *on_device, ferry_type type, size_t count)
{
    const reference_array found = self_test_array(test, type, count);
    job_copy(&test->work, found.elements, on_device, found.count * ferry_type_size(type));
    return found;
}

static bool wait_for_stream(self_test *test, double seconds)
{
    const ferry_status status =
        job_ok(&test->work) ? ferry_wait_for_at(FERRY_NOWHERE, test->work.stream, seconds) : test->work.status;
    if (status == FERRY_PENDING)
        test->is_starved = true;
    else
        test->work.status = status;
    return status == FERRY_OK;
}

bool self_test_fetch(self_test *test, const void *on_device, ferry_type type, reference_number *fetched)
{
    const reference_array found = download(test, on_device, type, 1);
    const bool has_come = wait_for_stream(test, self_test_timeout(test));
    *fetched = has_come ? reference_get(&found, 0) : reference_of(0);
    if (has_come && isfinite(fetched->real))
        return true;
    test->expression = EXPRESSION_UNKNOWN;
    return false;
}

void self_test_expect(self_test *test, const char *what, const void *on_device, const reference_array *expected,
                      double tolerance)
{
    const reference_array found = download(test, on_device, expected->type, expected->count);
    self_test_memory *room = add_memory(test, sizeof(expectation));
    if (!room)
        return;
    expectation *added = (expectation *)room->on_host;
    *added = (expectation){test->expectations, what, *expected, found, tolerance};
    test->expectations = added;
}

void self_test_begin(self_test *test, const job *caller, const self_test_hints *hints)
{
    *test = (self_test){.hints = *hints,
                        .work = {.name = caller->name,
                                 .info = caller->info,
                                 .library = caller->library,
                                 .family = caller->family,
                                 .algorithm = caller->algorithm,
                                 .is_tested = true,
                                 .under_test = &test->hints,
                                 .sandbox = sandbox_of(caller->library->device)}};
    job *work = &test->work;
    if (work->sandbox) {
        work->device = sandbox_device(work->sandbox);
        work->stream = ferry_stream_create_at(FERRY_NOWHERE, work->device);
    }
    if (work->stream)
        stream_invalidate_zeros(work->stream);
    else
        work->status = ferry_last_status();
    self_test_output(test, FERRY_U32, 1);
    wait_for_stream(test, SECONDS_FOR_A_FILL);
}

void self_test_finish(self_test *test)
{
    ferry_event_release(test->done);
    test->done = job_ok(&test->work) ? ferry_record_at(FERRY_NOWHERE, test->work.stream) : NULL;
    if (job_ok(&test->work) && !test->done)
        test->work.status = ferry_last_status();
}

void self_test_restart_with_stand_in(self_test *test, bool with_tables)
{
    test->stands_in = true;
    test->with_tables = with_tables;
    test->expression = EXPRESSION_KNOWN;
    test->expectations = NULL;
}

double self_test_timeout(const self_test *test)
{
    return test->is_starved ? 0 : SECONDS_FOR_KERNELS;
}

static bool is_met(const expectation *check, char *result)
{
    for (size_t i = 0; i < check->expected.count; i++) {
        const reference_number expected = reference_get(&check->expected, i);
        const reference_number found = reference_get(&check->found, i);
        if (!reference_are_near(check->expected.type, found, expected, check->tolerance)) {
            (void)snprintf(result, TEST_RESULT_BYTES, "is miscompiled: for a known input, %s %zu is %s and not %s",
                           check->what, i, reference_format(check->expected.type, found).digits,
                           reference_format(check->expected.type, expected).digits);
            return false;
        }
    }
    return true;
}

ferry_status self_test_compare(self_test *test, double seconds, char *result)
{
    const ferry_status status =
        test->done ? ferry_event_wait_for_at(FERRY_NOWHERE, test->done, seconds) : test->work.status;
    if (status == FERRY_PENDING && seconds > 0)
        test->is_starved = true;
    else if (status != FERRY_PENDING && status != FERRY_OK)
        test->has_failed = true;
    if (status != FERRY_OK)
        return status;
    (void)snprintf(result, TEST_RESULT_BYTES, TEST_PASSED);
    for (const expectation *check = test->expectations; check && is_met(check, result);)
        check = check->next;
    return FERRY_OK;
}

void self_test_end(self_test *test)
{
    failure *earlier = error_capture();
    if (test->work.stream)
        ferry_wait_at(FERRY_NOWHERE, test->work.stream);
    for (const self_test_memory *each = test->memory; each; each = each->next)
        ferry_free_at(FERRY_NOWHERE, each->on_device);
    ferry_event_release(test->done);
    ferry_stream_release(test->work.stream);
    self_test_discard(test);
    error_restore(earlier);
}

void self_test_discard(self_test *test)
{
    for (self_test_memory *each = test->memory, *next; each; each = next) {
        next = each->next;
        free(each);
    }
}
