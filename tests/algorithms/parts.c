/* The library's calls on arrays that are several times the device's budget. */
#include "base/numbers.h"
#include "support/gate.h"
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BUDGET (2 * MIB)
#define COUNT (BUDGET + 12345)

static int open_small_device(void **state)
{
    (void)state;
    device = ferry_open_with(.memory_limit = BUDGET, .discrete = true);
    stream = ferry_default_stream(device);
    return stream ? 0 : -1;
}

static float *random_floats(size_t count)
{
    uint64_t seed = 7;
    float *values = random_bytes(count * sizeof *values, 0);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(next_random(&seed) % 2000001) / 1000 - 1000;
    return values;
}

TEST(a_float_sum_has_the_bits_of_a_resident_one_whatever_is_free)
{
    float *values = random_floats(COUNT);
    float sums[3] = {0};
    ferry_device *roomy = ferry_open(NULL);
    float *resident = ferry_alloc(roomy, FERRY_MEM_DEVICE, COUNT * sizeof *values);
    ferry_copy(ferry_default_stream(roomy), resident, values, COUNT * sizeof *values);
    ferry_sum(ferry_default_stream(roomy), FERRY_F32, &sums[0], resident, COUNT);
    assert_ok(ferry_close(roomy));

    ferry_sum(stream, FERRY_F32, &sums[1], values, COUNT);
    void *obstacle = ferry_alloc(device, FERRY_MEM_DEVICE, BUDGET / 4 * 3);
    ferry_sum(stream, FERRY_F32, &sums[2], values, COUNT);
    assert_ok(ferry_wait(stream));
    ferry_free(obstacle);

    double exact = 0;
    for (size_t i = 0; i < COUNT; i++)
        exact += values[i];
    assert_true(fabs(sums[0] - exact) < 10);
    assert_memory_equal(&sums[1], &sums[0], sizeof *sums);
    assert_memory_equal(&sums[2], &sums[0], sizeof *sums);
    free(values);
}

TEST(a_minimum_is_found_at_its_index_in_the_whole_array)
{
    float *values = random_floats(COUNT);
    values[COUNT - 70000] = values[COUNT - 5] = -5000;
    float least = 0;
    uint64_t index = 0;
    ferry_reduce(stream, .out = &least, .index = &index, .op = FERRY_OP_MIN, .type = FERRY_F32, .in = values,
                 .count = COUNT);
    assert_ok(ferry_wait(stream));
    assert_true(least == -5000);
    assert_int_equal(index, COUNT - 70000);
    free(values);
}

TEST(maps_work_in_place_beside_resident_arrays_and_do_not_wait)
{
    const size_t n = BUDGET / 2 + 3;
    uint32_t *before = random_bytes(n * sizeof *before, 1);
    uint32_t *y = random_bytes(n * sizeof *y, 1);
    uint8_t *bytes = random_bytes(n, 2);
    uint8_t *resident = ferry_alloc(device, FERRY_MEM_DEVICE, n + 1);
    static const uint32_t factor = 3;
    gate barrier = {0};
    gate_hold(&barrier, stream);
    ferry_copy(stream, resident + 1, bytes, n);
    for (int repeat = 0; repeat < 3; repeat++)
        ferry_map(stream, .out = y, .type = FERRY_U32, .count = n, .expression = "a * y + b + (uint)i",
                  .inputs = {ferry_array("y", y), ferry_array("b", resident + 1), ferry_scalar_from("a", &factor)});
    ferry_free(resident);
    gate_open(&barrier);
    assert_ok(ferry_wait(stream));

    size_t wrong = 0;
    for (size_t i = 0; i < n; i++)
        wrong += y[i] != 27 * before[i] + 13 * (bytes[i] + (uint32_t)i);
    assert_int_equal(wrong, 0);
    free(before);
    free(y);
    free(bytes);
}

TEST(a_histogram_counts_every_part_and_accumulates)
{
    const size_t n = 4 * BUDGET + 1;
    uint8_t *samples = random_bytes(n, 1);
    uint32_t counts[256];
    uint32_t expected[256] = {0};
    memset(counts, 1, sizeof counts);
    for (int repeat = 0; repeat < 2; repeat++)
        ferry_histogram(stream, .type = FERRY_U8, .in = samples, .count = n, .counts = counts, .bins = 256,
                        .accumulate = repeat > 0);
    assert_ok(ferry_wait(stream));
    for (size_t i = 0; i < n; i++)
        expected[samples[i]] += 2;
    assert_memory_equal(counts, expected, sizeof counts);
    free(samples);
}

static int compare_integers(const void *left, const void *right)
{
    const int32_t a = *(const int32_t *)left;
    const int32_t b = *(const int32_t *)right;
    return (a > b) - (a < b);
}

TEST(a_sort_does_not_wait_and_matches_qsort)
{
    const size_t n = BUDGET / 2 + 11;
    int32_t *keys = random_bytes(n * sizeof *keys, 1);
    int32_t *expected = random_bytes(n * sizeof *keys, 1);
    keys[5] = expected[5] = keys[n - 1] = expected[n - 1] = INT32_MAX;
    gate barrier = {0};
    gate_hold(&barrier, stream);
    ferry_sort(stream, FERRY_I32, keys, n);
    gate_open(&barrier);
    assert_ok(ferry_wait(stream));
    qsort(expected, n, sizeof *expected, compare_integers);
    assert_true(memcmp(keys, expected, n * sizeof *keys) == 0);
    free(keys);
    free(expected);
}

static bool may_follow(float earlier, float later, bool keeps_order, bool descending)
{
    if (isnan(earlier) || isnan(later))
        return isnan(later) && (!isnan(earlier) || keeps_order);
    return earlier == later ? keeps_order : (earlier > later) == descending;
}

TEST(a_sort_of_pairs_is_stable_across_runs_with_nans_last)
{
    const size_t n = BUDGET / 4 + 1;
    const float kinds[] = {NAN, -NAN, INFINITY, -INFINITY, 0.0f, -0.0f, 1.5f, -1.5f, 1e-30f, -7};
    float *before = random_bytes(n * sizeof *before, 0);
    uint32_t *places = random_bytes(n * sizeof *places, 0);
    float *keys = ferry_alloc(device, FERRY_MEM_PINNED, n * sizeof *keys);
    for (int descending = 0; descending <= 1; descending++) {
        uint64_t seed = 1;
        for (size_t i = 0; i < n; i++) {
            keys[i] = before[i] = kinds[next_random(&seed) % COUNT_OF(kinds)];
            places[i] = (uint32_t)i;
        }
        ferry_sort_with(stream, .type = FERRY_F32, .keys = keys, .count = n, .value_type = FERRY_U32, .values = places,
                        .descending = descending);
        assert_ok(ferry_wait(stream));
        size_t wrong = 0;
        for (size_t i = 0; i < n; i++) {
            wrong += places[i] >= n || memcmp((char *)&keys[i], (char *)&before[places[i]], sizeof *keys) != 0;
            wrong += i > 0 && !may_follow(keys[i - 1], keys[i], places[i - 1] < places[i], descending);
        }
        assert_int_equal(wrong, 0);
    }
    ferry_free(keys);
    free(before);
    free(places);
}

TEST(a_sort_behind_a_failure_leaves_the_keys_alone)
{
    int32_t *keys = random_bytes(BUDGET, 1);
    int32_t *before = random_bytes(BUDGET, 1);
    ferry_fail(stream, FERRY_ERR_USER, "no further");
    assert_refused(stream, ferry_sort(stream, FERRY_I32, keys, BUDGET / sizeof *keys), FERRY_ERR_USER, "no further");
    assert_true(memcmp(keys, before, BUDGET) == 0);
    free(keys);
    free(before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_float_sum_has_the_bits_of_a_resident_one_whatever_is_free),
        cmocka_unit_test(a_minimum_is_found_at_its_index_in_the_whole_array),
        cmocka_unit_test(maps_work_in_place_beside_resident_arrays_and_do_not_wait),
        cmocka_unit_test(a_histogram_counts_every_part_and_accumulates),
        cmocka_unit_test(a_sort_does_not_wait_and_matches_qsort),
        cmocka_unit_test(a_sort_of_pairs_is_stable_across_runs_with_nans_last),
        cmocka_unit_test(a_sort_behind_a_failure_leaves_the_keys_alone),
    };
    return cmocka_run_group_tests(tests, open_small_device, close_test_device) != 0;
}
