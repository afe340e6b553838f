#include "support/scratch.h"
#include "support/testing.h"

#include <string.h>

#define SMALL ((size_t)64 << 10)
#define KEY "ferry measurements 1 up to 65536"

TEST(a_device_is_measured_once_and_again_if_the_stored_figures_are_unsound)
{
    ferry_device *own = ferry_open_with(.cache_dir = "cache");
    ferry_measurements first;
    assert_ok(ferry_measure_with(own, &first, .largest_bytes = SMALL));
    assert_false(first.from_cache);
    assert_true(first.pinned_up.sizes[first.pinned_up.count - 1] == SMALL);
    assert_int_equal(first.f64_rate > 0, ferry_device_describe(own)->has_f64);
    ferry_prediction cost;
    assert_ok(ferry_predict(&first, &cost, .upload_bytes = 1e6));
    ferry_memory_usage usage;
    assert_ok(ferry_memory_describe(own, &usage));
    assert_int_equal(usage.in_use + usage.pinned, 0);

    ferry_measurements second;
    assert_ok(ferry_measure_with(own, &second, .largest_bytes = SMALL));
    assert_true(second.from_cache);
    assert_memory_equal(&first.pipeline, &second.pipeline, sizeof first.pipeline);

    double stored[1024] = {0};
    size_t bytes = 0;
    assert_ok(ferry_recall(own, KEY, stored, sizeof stored, &bytes));
    assert_ok(ferry_remember(own, KEY, stored, bytes + 64)); /* as a later release may add to it */
    assert_ok(ferry_measure_with(own, &second, .largest_bytes = SMALL));
    assert_true(second.from_cache);
    assert_ok(ferry_remember(own, KEY, stored, bytes - 8));
    assert_ok(ferry_measure_with(own, &second, .largest_bytes = SMALL));
    assert_false(second.from_cache);

    stored[7] = 1000; /* the points in the first curve */
    assert_ok(ferry_remember(own, KEY, stored, bytes));
    assert_ok(ferry_measure_with(own, &second, .largest_bytes = SMALL));
    assert_false(second.from_cache);
    assert_int_equal(second.pipeline.count, first.pipeline.count);
    assert_ok(ferry_close(own));
}

TEST(the_curve_of_arithmetic_steps_at_the_first_thread_of_a_further_block)
{
    ferry_device *own = ferry_open_with(.cache_dir = "cache");
    ferry_measurements measured;
    assert_ok(ferry_measure_with(own, &measured, .largest_bytes = SMALL));
    const double one_block_each = 64.0 * ferry_device_describe(own)->compute_units;
    size_t point = 0;
    while (point + 1 < measured.arithmetic.count && measured.arithmetic.sizes[point] < 2 * one_block_each)
        point++;
    assert_true(measured.arithmetic.sizes[point] == 2 * one_block_each);
    assert_true(measured.arithmetic.sizes[point + 1] == 2 * one_block_each + 1);
    assert_ok(ferry_close(own));
}

TEST(a_failed_measurement_cannot_be_predicted_from)
{
    ferry_device *own = ferry_open_with(.cache_dir = "off", .memory_limit = SMALL);
    ferry_measurements measured;
    memset(&measured, 0x3F, sizeof measured);
    assert_error(ferry_measure(own, &measured), FERRY_ERR_INVALID, "measure.c:", "64 KiB", "8192 bytes");
    ferry_prediction cost;
    assert_error(ferry_predict(&measured, &cost, .flops = 1), FERRY_ERR_INVALID, "ferry_measure");
    assert_error(ferry_measure(NULL, &measured), FERRY_ERR_INVALID, "the device is NULL");
    assert_ok(ferry_close(own));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_device_is_measured_once_and_again_if_the_stored_figures_are_unsound),
        scratch_test(the_curve_of_arithmetic_steps_at_the_first_thread_of_a_further_block),
        scratch_test(a_failed_measurement_cannot_be_predicted_from),
    };
    return RUN_TESTS(tests);
}
