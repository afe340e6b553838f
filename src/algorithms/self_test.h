/* One run of an algorithm on a known input. It has a stream of its own on the device's sandbox, so it neither waits
 * behind the caller's commands nor counts against the budget. Its first failure sticks, and later steps do nothing:
 *
 *     reference_array in = self_test_array(test, type, count), expected = self_test_array(test, type, count);
 *     ... reference_set(&in, i, ...), reference_set(&expected, i, ...) ...
 *     void *out = self_test_output(test, type, count);
 *     self_test_call(test, FERRY_OPTIONS(ferry_negate_options, .out = out, .in = self_test_upload(test, &in), ...));
 *     self_test_expect(test, "element", out, &expected, 0); */
#ifndef FERRY_ALGORITHMS_SELF_TEST_H
#define FERRY_ALGORITHMS_SELF_TEST_H

#include "algorithms/job.h"
#include "algorithms/reference.h"

#include <math.h>

#define SELF_TEST_NO_LIMIT INFINITY

/* What the host knows of the values of the caller's expression or operator. */
typedef enum {
    EXPRESSION_KNOWN,  /* there is none, or the host knows its values */
    EXPRESSION_TRIED,  /* the device computed them one at a time, and whole tiles must agree */
    EXPRESSION_UNKNOWN /* nothing can be expected of it */
} self_test_expression;

typedef struct self_test {
    self_test_hints hints;
    bool stands_in;   /* the calls are to have a known expression and operator in place of the caller's */
    bool with_tables; /* that expression is to index tables, as the caller's does */
    self_test_expression expression;

    job work;        /* in the sandbox */
    bool is_starved; /* the device has been too busy to run the self-test's commands */
    atomic_bool has_failed;
    struct self_test_memory *memory;
    struct expectation *expectations;
    ferry_event *done;
} self_test;

/* For an algorithm's `self_test`. An array is zeros, or empty after a failure. All memory lasts as long as the
 * self-test. */
reference_array self_test_array(self_test *test, ferry_type type, size_t count);
void *self_test_upload(self_test *test, const reference_array *array);
/* Device memory for an output, filled with a pattern so that a kernel which writes nothing fails. */
void *self_test_output(self_test *test, ferry_type type, size_t count);
/* In a run with stand-ins, replaces the caller's operator with a sum. In any other, returns false if there is such an
 * operator, since the host cannot evaluate it. */
bool self_test_knows_operator(self_test *test, const char **combine, const char **identity);
/* Queues the algorithm, as its public call would. */
void self_test_call(self_test *test, const void *call);
/* Waits for one number. False, with the expression unknown, if it does not come or is not finite. */
bool self_test_fetch(self_test *test, const void *on_device, ferry_type type, reference_number *fetched);
/* `what` is a word for one element. Reals may be off by `tolerance`. */
void self_test_expect(self_test *test, const char *what, const void *on_device, const reference_array *expected,
                      double tolerance);

/* `caller` is the job whose program is under test. */
void self_test_begin(self_test *test, const job *caller, const self_test_hints *hints);
/* After `self_test`. */
void self_test_finish(self_test *test);
/* Forgets what was expected, for another `self_test`. */
void self_test_restart_with_stand_in(self_test *test, bool with_tables);
/* How long the caller should wait. */
double self_test_timeout(const self_test *test);
/* Writes a result of at most TEST_RESULT_BYTES, or is FERRY_PENDING after `seconds`. Safe on several threads at once.
 */
ferry_status self_test_compare(self_test *test, double seconds, char *result);
/* Waits for the self-test's commands. */
void self_test_end(self_test *test);
/* In place of that, once the sandbox has closed. */
void self_test_discard(self_test *test);

#endif
