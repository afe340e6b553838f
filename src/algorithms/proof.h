/* One run of an algorithm on a known input. It has a stream of its own on the device's sandbox, so it neither waits
 * behind the caller's commands nor counts against the budget. Its first failure sticks, and later steps do nothing:
 *
 *     known_array in = proof_array(trial, type, count), expected = proof_array(trial, type, count);
 *     ... known_set(&in, i, ...), known_set(&expected, i, ...) ...
 *     void *out = proof_room(trial, type, count);
 *     proof_call(trial, FERRY_OPTIONS(ferry_negate_options, .out = out, .in = proof_upload(trial, &in), ...));
 *     proof_expect(trial, "element", out, &expected, 0); */
#ifndef FERRY_ALGORITHMS_PROOF_H
#define FERRY_ALGORITHMS_PROOF_H

#include "algorithms/job.h"
#include "algorithms/known.h"

#include <math.h>

#define PROOF_NO_LIMIT INFINITY

/* What became of the caller's expression or operator. */
typedef enum {
    EXPRESSION_KNOWN,  /* there is none, or the host knows its values */
    EXPRESSION_TRIED,  /* the program gave its values one at a time, and must agree with those */
    EXPRESSION_UNKNOWN /* nothing can be expected of it */
} proof_expression;

typedef struct proof {
    proof_hints hints;
    bool stands_in; /* the calls are to have a known expression and operator in place of the caller's */
    proof_expression expression;

    job work;        /* in the sandbox */
    bool is_starved; /* the device has not got round to the proof's commands */
    atomic_bool has_failed;
    struct proof_memory *memory;
    struct expectation *expectations;
    ferry_event *done;
} proof;

/* For an algorithm's `prove`. An array is zeros, or empty after a failure. All memory lasts as long as the proof. */
known_array proof_array(proof *trial, ferry_type type, size_t count);
void *proof_upload(proof *trial, const known_array *array);
/* Device memory that holds no right answer. */
void *proof_room(proof *trial, ferry_type type, size_t count);
/* Puts a sum in place of the caller's operator if it is to have a stand-in. False if nothing can be expected of it. */
bool proof_knows_operator(proof *trial, const char **combine, const char **identity);
/* Queues the algorithm, as its public call would. */
void proof_call(proof *trial, const void *call);
/* Waits for one number. False, with the expression unknown, if it does not come or is not finite. */
bool proof_fetch(proof *trial, const void *on_device, ferry_type type, known_number *fetched);
/* `what` is a word for one element. Reals may be off by `tolerance`. */
void proof_expect(proof *trial, const char *what, const void *on_device, const known_array *expected, double tolerance);

/* `caller` is the job whose program is on trial. */
void proof_begin(proof *trial, const job *caller, const proof_hints *hints);
/* After `prove`. */
void proof_finish(proof *trial);
/* Forgets what was expected, for another `prove`. */
void proof_restart_with_stand_in(proof *trial);
/* How long the caller should wait. */
double proof_patience(const proof *trial);
/* Writes a verdict of at most VERDICT_BYTES, or is FERRY_PENDING after `seconds`. Safe on several threads at once. */
ferry_status proof_judge(proof *trial, double seconds, char *verdict);
/* Waits for the proof's commands. */
void proof_end(proof *trial);
/* In place of that, once the sandbox has closed. */
void proof_abandon(proof *trial);

#endif
