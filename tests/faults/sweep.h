/* Runs a scenario on the strict driver again and again, with one fault a step later each time: a driver call that
 * fails, a device that is lost, a host allocation that fails, and a host that has run out of memory for good.
 *
 * Every run must give the right result or a clear error, and leak nothing. Unless the device was lost, the same work
 * must then succeed on it. FERRY_TEST_ALL=1 takes every step; otherwise long scenarios are sampled. */
#ifndef FERRY_TESTS_FAULTS_SWEEP_H
#define FERRY_TESTS_FAULTS_SWEEP_H

#include "support/testing.h"

#include <stdlib.h>

typedef struct {
    /* Returns the first failure that a user who checks only the waits would see. It must not call malloc. */
    ferry_status (*work)(ferry_device *first, ferry_device *second);
    const char *first;  /* a selector, such as "discrete" */
    const char *second; /* NULL for one device */
    bool shared_context;
    size_t memory_limit;
    enum {
        CACHE_WARM,
        CACHE_EMPTY,
        CACHE_OFF
    } cache;
} scenario;

void sweep(scenario swept);
bool sweeps_take_every_step(void);
/* The program's main: selects the strict driver with every model, and runs the tests. */
#define RUN_SWEEPS(tests) (choose_tests(), cmocka_run_group_tests(tests, sweeps_begin, sweeps_end) != 0)
int sweeps_begin(void **state);
int sweeps_end(void **state);

/* Fails the sweep, from any thread, once this run is over. */
void expect(bool holds, const char *what);

#define UNTOUCHED 0xDEADBEEFU
/* Arrays in the host's ordinary memory: distinct numbers, and words that are all UNTOUCHED again. */
#define MOST_WORDS ((size_t)3 << 20)
const uint32_t *input_words(void);
uint32_t *output_words(size_t count);

/* After success each word is `factor` times its input. After a failure it may instead be untouched, but never stale,
 * unless the device was lost. Returns `status`. */
ferry_status expect_multiples(ferry_status status, const uint32_t *words, size_t count, uint32_t factor);

/* Keeps the earlier failure. */
ferry_status first_failure(ferry_status earlier, ferry_status later);

#endif
