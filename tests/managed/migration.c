#include "managed/fixture.h"
#include "support/gate.h"

#include <stdlib.h>

TEST(managed_memory_works_as_the_device_comes)
{
    const fixture on = fixture_on(ferry_open(NULL));
    uint32_t *values = managed_ranges(&on, 3);
    ferry_launch(on.stream, on.add, grid_for(3 * WORDS), values, 5, 3 * WORDS);
    ferry_launch(on.stream, on.look_back, grid_for(1), values + 2 * WORDS, 2 * WORDS - 1);
    assert_ok(ferry_bring_to_host(values, 3 * RANGE_BYTES, FERRY_HOST_READS));
    assert_counts_from(values, 2 * WORDS, 5);
    assert_int_equal(values[2 * WORDS], 6);
    const ferry_device_info *info = ferry_device_describe(on.device);
    assert_int_equal(traffic_of(&on).upload_bytes,
                     info->shares_host_memory && info->has_zero_copy ? 0 : 3 * RANGE_BYTES);
    assert_ok(ferry_launch(on.stream, on.add, grid_for(1), ferry_alloc(on.device, FERRY_MEM_MANAGED, 0), 0, 0));
    assert_ok(ferry_close(on.device));
}

TEST(resident_data_does_not_move_and_one_fault_moves_one_page_range)
{
    const fixture on = fixture_with_budget(0);
    uint32_t *values = managed_ranges(&on, 6);
    for (int i = 0; i < 10; i++)
        ferry_launch(on.stream, on.add, grid_for(6 * WORDS), values, 1, 6 * WORDS);
    assert_string_equal(residency_of(&on, values, 6), "dddddd");
    assert_int_equal(traffic_of(&on).upload_bytes, 6 * RANGE_BYTES);

    assert_int_equal(values[WORDS], WORDS + 10);
    values[4 * WORDS] = 0;
    assert_string_equal(residency_of(&on, values, 6), "dbddhd");
    ferry_launch(on.stream, on.add, grid_for(6 * WORDS), values, 1, 6 * WORDS);
    assert_int_equal(traffic_of(&on).download_bytes, 2 * RANGE_BYTES);
    assert_int_equal(traffic_of(&on).upload_bytes, 7 * RANGE_BYTES);
    assert_int_equal(values[4 * WORDS], 1);
    assert_ok(ferry_close(on.device));
}

TEST(a_read_leaves_both_copies_and_ferry_out_uploads_only_its_ragged_ends)
{
    const fixture on = fixture_with_budget(0);
    uint32_t *from = managed_ranges(&on, 2);
    uint32_t *to = managed_ranges(&on, 5);
    ferry_launch(on.stream, on.count_from, grid_for(WORDS), ferry_out(to, WORDS), 0, WORDS);
    assert_int_equal(traffic_of(&on).upload_bytes, 0);
    ferry_launch(on.stream, on.count_from, grid_for(2 * WORDS), ferry_out(to + WORDS + 7, 2 * WORDS), WORDS + 7,
                 2 * WORDS);
    assert_int_equal(traffic_of(&on).upload_bytes, 2 * RANGE_BYTES);
    assert_string_equal(residency_of(&on, to, 5), "ddddh");
    assert_counts_from(to, 5 * WORDS, 0);

    ferry_launch(on.stream, on.mix_in, grid_for(1), ferry_inout(to, 1), from, 1);
    assert_string_equal(residency_of(&on, from, 2), "bb");
    const uint64_t faults = traffic_of(&on).faults;
    assert_counts_from(from, 2 * WORDS, 0);
    assert_int_equal(traffic_of(&on).faults, faults);
    assert_ok(ferry_close(on.device));
}

TEST(a_sequential_reader_faults_far_less_than_once_a_page_range)
{
    const fixture on = fixture_with_budget(0);
    uint32_t *values = managed_ranges(&on, 255);
    add_to_ranges(&on, values, 0, 255);
    assert_ok(ferry_wait(on.stream));
    assert_counts_from(values, 255 * WORDS, 1);
    assert_int_equal(traffic_of(&on).faults, 8);
    assert_ok(ferry_close(on.device));
}

TEST(a_fault_waits_for_the_work_queued_on_its_page_range)
{
    const fixture on = fixture_with_budget(0);
    uint32_t *values = managed_ranges(&on, 40);
    for (uint32_t round = 1; round <= 20; round++) {
        add_to_ranges(&on, values, 0, 40);
        assert_int_equal(values[39 * WORDS], 39 * WORDS + 2 * (size_t)round - 1);
        values[39 * WORDS]++;
    }
    assert_ok(ferry_close(on.device));
}

static ferry_status double_the_first(void *values)
{
    *(uint32_t *)values *= 2;
    return FERRY_OK;
}

TEST(a_host_function_accesses_managed_memory_between_two_launches)
{
    const fixture on = fixture_with_budget(0);
    uint32_t *values = managed_ranges(&on, 1);
    for (int i = 0; i < 3; i++) {
        add_to_ranges(&on, values, 0, 1);
        ferry_call(on.stream, double_the_first, values);
    }
    assert_ok(ferry_wait(on.stream));
    assert_int_equal(values[0], 14);
    assert_ok(ferry_close(on.device));
}

TEST(a_launch_that_is_held_back_and_then_skipped_moves_nothing)
{
    const fixture on = fixture_with_budget(0);
    uint32_t *values = managed_ranges(&on, 2);
    gate barrier = {0};
    gate_hold(&barrier, on.stream);
    ferry_launch(on.stream, on.count_from, grid_for(2 * WORDS), ferry_out(values, 2 * WORDS), 9, 2 * WORDS);
    assert_int_equal(values[1], 1);
    ferry_fail(on.stream, FERRY_ERR_USER, "stop");
    gate_open(&barrier);
    assert_error(ferry_wait(on.stream), FERRY_ERR_USER, "stop");
    assert_string_equal(residency_of(&on, values, 2), "hh");
    assert_counts_from(values, 2 * WORDS, 0);
    assert_ok(ferry_close(on.device));
}

TEST(what_was_used_longest_ago_is_evicted_and_comes_back)
{
    const fixture on = fixture_with_budget(4);
    uint32_t *arrays[3];
    for (size_t i = 0; i < 3; i++)
        arrays[i] = managed_ranges(&on, 2);
    static const size_t order[] = {0, 1, 0, 2};
    for (size_t i = 0; i < 4; i++)
        add_to_ranges(&on, arrays[order[i]], 0, 2);
    assert_string_equal(residency_of(&on, arrays[0], 2), "dd");
    assert_string_equal(residency_of(&on, arrays[1], 2), "hh");
    assert_int_equal(traffic_of(&on).evictions, 2);
    assert_int_equal(traffic_of(&on).verdict, FERRY_TRAFFIC_HEALTHY);

    add_to_ranges(&on, arrays[1], 0, 2);
    assert_int_equal(traffic_of(&on).verdict, FERRY_TRAFFIC_CAPACITY);
    assert_counts_from(arrays[1], 2 * WORDS, 2);
    assert_counts_from(arrays[0], 2 * WORDS, 2);
    assert_ok(ferry_close(on.device));
}

TEST(page_ranges_that_bounce_are_a_policy_problem)
{
    const fixture on = fixture_with_budget(0);
    uint32_t *values = managed_ranges(&on, 8);
    for (int i = 0; i < 6; i++) {
        add_to_ranges(&on, values, 0, 8);
        values[0] = 0;
    }
    assert_int_equal(traffic_of(&on).verdict, FERRY_TRAFFIC_POLICY);
    assert_int_equal(traffic_of(&on).bounced_bytes, 3 * RANGE_BYTES);
    assert_ok(ferry_close(on.device));
}

TEST(an_allocation_larger_than_the_budget_works_by_declared_ranges)
{
    const fixture on = fixture_with_budget(6);
    uint32_t *values = managed_ranges(&on, 40);
    const size_t step = 3 * WORDS + 123;
    for (size_t start = 0; start < 40 * WORDS; start += step) {
        const size_t n = start + step < 40 * WORDS ? step : 40 * WORDS - start;
        assert_ok(ferry_launch(on.stream, on.add, grid_for(n), ferry_inout(values + start, n), 1, n));
    }
    assert_refused(on.stream, ferry_launch(on.stream, on.add, grid_for(1), values, 1, 1), FERRY_ERR_OUT_OF_MEMORY,
                   "migration.c:", "2.5 MiB", "384 KiB", "ferry_inout");
    assert_counts_from(values, 40 * WORDS, 1);
    assert_ok(ferry_close(on.device));
}

TEST(managed_data_gives_way_to_a_device_allocation)
{
    const fixture on = fixture_with_budget(4);
    uint32_t *values = managed_ranges(&on, 3);
    add_to_ranges(&on, values, 0, 3);
    ferry_memory_usage usage;
    assert_ok(ferry_wait(on.stream));
    assert_ok(ferry_memory_describe(on.device, &usage));
    assert_true(usage.evictable == 3 * RANGE_BYTES && usage.available == 4 * RANGE_BYTES);

    assert_made(ferry_alloc(on.device, FERRY_MEM_DEVICE, 3 * RANGE_BYTES));
    assert_string_equal(residency_of(&on, values, 3), "hhh");
    assert_refused(on.stream, add_to_ranges(&on, values, 0, 2), FERRY_ERR_OUT_OF_MEMORY, "128 KiB",
                   "64 KiB of the budget");
    assert_counts_from(values, 3 * WORDS, 1);
    assert_ok(ferry_close(on.device));
}

static ferry_status do_nothing(void *unused)
{
    (void)unused;
    return FERRY_OK;
}

TEST(a_later_launch_does_not_take_the_room_of_a_queued_one)
{
    const fixture on = fixture_with_budget(4);
    uint32_t *values = managed_ranges(&on, 3);
    uint32_t *ordinary = calloc(2, RANGE_BYTES);
    for (int round = 0; round < 20; round++) {
        if (round % 2)
            ferry_call(on.stream, do_nothing, NULL);
        add_to_ranges(&on, values, 0, 3);
        add_to_ranges(&on, ordinary, 0, 2);
        assert_ok(ferry_wait(on.stream));
    }
    assert_counts_from(values, 3 * WORDS, 20);
    assert_int_equal(ordinary[0], 20);
    free(ordinary);
    assert_ok(ferry_close(on.device));
}

TEST(a_copy_takes_managed_memory_where_it_is)
{
    const fixture on = fixture_with_budget(0);
    uint32_t *values = managed_ranges(&on, 2);
    uint32_t *back = malloc(2 * RANGE_BYTES);
    add_to_ranges(&on, values, 0, 2);
    ferry_fill(on.stream, values, &(uint32_t){1}, sizeof *values, 1);
    assert_ok(ferry_copy_wait(on.stream, back, values, 2 * RANGE_BYTES));
    assert_counts_from(back, 2 * WORDS, 1);
    assert_string_equal(residency_of(&on, values, 2), "dd");
    free(back);
    assert_ok(ferry_close(on.device));
}

TEST(a_copy_joins_the_managed_memory_of_two_devices)
{
    const fixture first = fixture_with_budget(0);
    const fixture second = fixture_with_budget(0);
    uint32_t *from = managed_ranges(&first, 2);
    uint32_t *to = managed_ranges(&second, 2);
    add_to_ranges(&first, from, 0, 2);
    add_to_ranges(&second, to, 0, 1);
    assert_ok(ferry_wait(second.stream));
    assert_ok(ferry_copy_wait(first.stream, to, from, 2 * RANGE_BYTES));
    add_to_ranges(&second, to, 0, 2);
    assert_counts_from(to, 2 * WORDS, 2);
    assert_refused(second.stream, add_to_ranges(&second, from, 0, 1), FERRY_ERR_INVALID, "another device");
    assert_ok(ferry_close(first.device));
    assert_ok(ferry_close(second.device));
}

TEST(freed_memory_serves_its_queued_work_and_then_gives_up_its_room)
{
    const fixture on = fixture_with_budget(4);
    uint32_t *to = managed_ranges(&on, 1);
    gate barrier = {0};
    gate_hold(&barrier, on.stream);
    for (int i = 0; i < 5; i++) {
        uint32_t *from = managed_ranges(&on, 3);
        ferry_launch(on.stream, on.mix_in, grid_for(2), to, from, 2);
        assert_ok(ferry_free(from));
    }
    gate_open(&barrier);
    assert_int_equal(traffic_of(&on).download_bytes, 0);
    assert_int_equal(to[1], 364);
    assert_ok(ferry_close(on.device));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(managed_memory_works_as_the_device_comes),
        cmocka_unit_test(resident_data_does_not_move_and_one_fault_moves_one_page_range),
        cmocka_unit_test(a_read_leaves_both_copies_and_ferry_out_uploads_only_its_ragged_ends),
        cmocka_unit_test(a_sequential_reader_faults_far_less_than_once_a_page_range),
        cmocka_unit_test(a_fault_waits_for_the_work_queued_on_its_page_range),
        cmocka_unit_test(a_host_function_accesses_managed_memory_between_two_launches),
        cmocka_unit_test(a_launch_that_is_held_back_and_then_skipped_moves_nothing),
        cmocka_unit_test(what_was_used_longest_ago_is_evicted_and_comes_back),
        cmocka_unit_test(page_ranges_that_bounce_are_a_policy_problem),
        cmocka_unit_test(an_allocation_larger_than_the_budget_works_by_declared_ranges),
        cmocka_unit_test(managed_data_gives_way_to_a_device_allocation),
        cmocka_unit_test(a_later_launch_does_not_take_the_room_of_a_queued_one),
        cmocka_unit_test(a_copy_takes_managed_memory_where_it_is),
        cmocka_unit_test(a_copy_joins_the_managed_memory_of_two_devices),
        cmocka_unit_test(freed_memory_serves_its_queued_work_and_then_gives_up_its_room),
    };
    return RUN_TESTS(tests);
}
