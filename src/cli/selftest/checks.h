/* The checks of `ferry selftest`. Each compares the device's result with one that the host works out. */
#ifndef FERRY_CLI_SELFTEST_CHECKS_H
#define FERRY_CLI_SELFTEST_CHECKS_H

#include "../print.h"
#include "../subprocess.h"

/* A device, and three host arrays of `count` elements, which is no multiple of any block. */
typedef struct fixture {
    ferry_device *device;
    ferry_stream *stream;
    const ferry_device_info *info;
    bool is_gpu; /* or an accelerator */
    size_t count;
    const uint32_t *in; /* random bits */
    uint32_t *out;      /* poisoned before each check */
    uint32_t *expected;
    const char *skipped; /* set by a check that the device lacks something for, to the reason */
} fixture;

typedef struct check {
    const char *name;
    ferry_status (*run)(fixture *test);
} check;

/* Each list ends with a check that has no name. The second is run for each family of kernels. */
extern const check memory_checks[], algorithm_checks[];

/* Waits, and compares the first elements of `out` and `expected`. Then poisons `out`, so that it must be written anew.
 */
ferry_status check_compare(fixture *test, const char *what, size_t count);

ferry_status check_skip(fixture *test, const char *reason);

#define TRY(call)                          \
    do {                                   \
        const ferry_status tried = (call); \
        if (tried != FERRY_OK)             \
            return tried;                  \
    } while (0)

/* For the subprocess: reports the device, then runs the checks whose names contain `only`, but for the first
 * `already_run`. */
ferry_status run_checks(const char *selector, const char *only, size_t already_run);

#endif
