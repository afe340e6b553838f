/* What every test program shares. The device under test is the one that FERRY_DEVICE selects. */
#ifndef FERRY_TESTS_TESTING_H
#define FERRY_TESTS_TESTING_H

#include <ferry.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Opened before a test program's first test and closed after its last, by RUN_DEVICE_TESTS. */
extern ferry_device *device;
extern ferry_stream *stream;
int open_test_device(void **state);
int close_test_device(void **state);
#define RUN_DEVICE_TESTS(tests) \
    (choose_tests(), cmocka_run_group_tests(tests, open_test_device, close_test_device) != 0)
#define RUN_TESTS(tests) (choose_tests(), cmocka_run_group_tests(tests, NULL, NULL) != 0)
/* Keeps only the tests whose names match FERRY_TEST_ONLY, a pattern with * and ?, if that is set. */
void choose_tests(void);

void check_ok(ferry_site site, ferry_status status);
void check_error(ferry_site site, ferry_status status, ferry_status expected, const char *const *parts);
void check_contains(ferry_site site, const char *whole, const char *const *parts);

/* Fails the test with ferry_last_error(). */
#define assert_ok(status) check_ok(FERRY_HERE, status)
#define assert_made(handle) check_ok(FERRY_HERE, (handle) ? FERRY_OK : FERRY_ERR_INVALID)

/* The call fails with `expected`, and its message holds each of the strings that follow. */
#define assert_error(status, expected, ...) \
    check_error(FERRY_HERE, status, expected, (const char *const[]){__VA_ARGS__, NULL})
#define assert_not_made(handle, expected, ...) \
    assert_error((handle) ? FERRY_OK : ferry_last_status(), expected, __VA_ARGS__)
/* The same for a command, whose failure must also reach the next wait on `on`. That clears it. */
#define assert_refused(on, status, expected, ...)            \
    do {                                                     \
        assert_error(status, expected, __VA_ARGS__);         \
        assert_error(ferry_wait(on), expected, __VA_ARGS__); \
    } while (0)
#define assert_contains(whole, ...) check_contains(FERRY_HERE, whole, (const char *const[]){__VA_ARGS__, NULL})

/* The next number of a seeded sequence. */
uint64_t next_random(uint64_t *seed);
/* Seeded random bytes, for free(). */
void *random_bytes(size_t bytes, uint64_t seed);

#endif
