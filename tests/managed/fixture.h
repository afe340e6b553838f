/* Each test of managed memory has a device of its own, on which page ranges really migrate, so that the device's
 * counters show only that test's traffic. */
#ifndef FERRY_TESTS_MANAGED_FIXTURE_H
#define FERRY_TESTS_MANAGED_FIXTURE_H

#include "support/testing.h"

#define RANGE_BYTES ((size_t)65536)
#define WORDS (RANGE_BYTES / sizeof(uint32_t)) /* in a page range */

typedef struct {
    ferry_device *device;
    ferry_stream *stream;
    ferry_kernel *add, *count_from, *mix_in, *look_back;
} fixture;

static inline fixture fixture_on(ferry_device *opened)
{
    ferry_program *program = ferry_build_file(opened, TEST_SOURCES "/managed/kernels.cl", NULL);
    assert_made(program);
    return (fixture){opened,
                     ferry_default_stream(opened),
                     ferry_kernel_get(program, "add"),
                     ferry_kernel_get(program, "count_from"),
                     ferry_kernel_get(program, "mix_in"),
                     ferry_kernel_get(program, "look_back")};
}

/* A budget of 0 is the whole device. */
static inline fixture fixture_with_budget(size_t ranges)
{
    return fixture_on(ferry_open_with(.discrete = true, .memory_limit = ranges * RANGE_BYTES));
}

/* Each word holds its index. */
static inline uint32_t *managed_ranges(const fixture *on, size_t ranges)
{
    uint32_t *values = ferry_alloc_with(on->device, .kind = FERRY_MEM_MANAGED, .bytes = ranges * RANGE_BYTES,
                                        .block_bytes = RANGE_BYTES);
    assert_made(values);
    for (size_t i = 0; i < ranges * WORDS; i++)
        values[i] = (uint32_t)i;
    return values;
}

/* Always in blocks of 64 threads, so that a CPU driver compiles each kernel once. */
static inline ferry_grid grid_for(size_t n)
{
    return ferry_with_block(ferry_at_least(n), 64);
}

static inline ferry_status add_to_ranges(const fixture *on, uint32_t *values, size_t first, size_t count)
{
    return ferry_launch(on->stream, on->add, grid_for(count * WORDS),
                        ferry_inout(values + first * WORDS, count * WORDS), 1, count * WORDS);
}

static inline void assert_counts_from(const uint32_t *values, size_t n, size_t first)
{
    size_t right = 0;
    while (right < n && values[right] == first + right)
        right++;
    assert_int_equal(right, n);
}

static inline ferry_traffic traffic_of(const fixture *on)
{
    ferry_traffic traffic;
    assert_ok(ferry_wait(on->stream));
    assert_ok(ferry_traffic_describe(on->device, &traffic));
    return traffic;
}

/* A letter for each page range: h for the host, d for the device, b for both. */
static inline const char *residency_of(const fixture *on, const uint32_t *values, size_t ranges)
{
    static char letters[64];
    assert_ok(ferry_wait(on->stream));
    for (size_t i = 0; i < ranges; i++) {
        ferry_residency_info info;
        assert_ok(ferry_residency_describe(values + i * WORDS + 1, &info));
        assert_true(info.start == values + i * WORDS && info.bytes == RANGE_BYTES);
        letters[i] = "?hdb"[info.on_host + 2 * info.on_device];
    }
    letters[ranges] = '\0';
    return letters;
}

#endif
