#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

ferry_device *device;
ferry_stream *stream;

static int report(ferry_status status)
{
    if (status != FERRY_OK)
        print_error("%s\n", ferry_last_error());
    return status == FERRY_OK ? 0 : -1;
}

void choose_tests(void)
{
    cmocka_set_test_filter(getenv("FERRY_TEST_ONLY"));
}

int open_test_device(void **state)
{
    (void)state;
    device = ferry_open(NULL);
    stream = ferry_default_stream(device);
    return report(stream ? FERRY_OK : ferry_last_status());
}

int close_test_device(void **state)
{
    (void)state;
    /* CMocka reports a failed group teardown but still exits with success. */
    if (report(ferry_close(device)) != 0)
        exit(EXIT_FAILURE);
    return 0;
}

void check_ok(ferry_site site, ferry_status status)
{
    if (report(status) != 0)
        _fail(site.file, site.line);
}

void check_contains(ferry_site site, const char *whole, const char *const *parts)
{
    for (; *parts; parts++) {
        if (!strstr(whole, *parts)) {
            print_error("'%s' is missing from: %s\n", *parts, whole);
            _fail(site.file, site.line);
        }
    }
}

void check_error(ferry_site site, ferry_status status, ferry_status expected, const char *const *parts)
{
    if (status != expected) {
        print_error("%s instead of %s. The last error: %s\n", ferry_status_name(status), ferry_status_name(expected),
                    ferry_last_error());
        _fail(site.file, site.line);
    }
    check_contains(site, ferry_last_error(), parts);
}

/* SplitMix64 */
uint64_t next_random(uint64_t *seed)
{
    uint64_t mixed = *seed += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31);
}

void *random_bytes(size_t bytes, uint64_t seed)
{
    const size_t count = bytes / sizeof(uint64_t) + 1;
    uint64_t *words = malloc(count * sizeof *words);
    if (!words)
        abort();
    for (size_t i = 0; i < count; i++)
        words[i] = next_random(&seed);
    return words;
}
