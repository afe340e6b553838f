#include "managed/fixture.h"

TEST(a_prefetch_moves_page_ranges_ahead_of_their_use)
{
    const fixture on = fixture_with_budget(0);
    uint32_t *values = managed_ranges(&on, 4);
    ferry_prefetch(on.stream, values + WORDS, 2 * RANGE_BYTES, FERRY_SIDE_DEVICE);
    assert_string_equal(residency_of(&on, values, 4), "hbbh");
    add_to_ranges(&on, values, 1, 2);
    assert_int_equal(traffic_of(&on).upload_bytes, 2 * RANGE_BYTES);

    ferry_prefetch(on.stream, values, 4 * RANGE_BYTES, FERRY_SIDE_HOST);
    assert_string_equal(residency_of(&on, values, 4), "hhhh");
    values[WORDS]--;
    assert_counts_from(values, WORDS + 1, 0);
    assert_int_equal(traffic_of(&on).faults, 0);
    assert_ok(ferry_close(on.device));
}

TEST(a_prefetch_that_does_not_fit_does_nothing)
{
    const fixture on = fixture_with_budget(2);
    uint32_t *values = managed_ranges(&on, 4);
    assert_ok(ferry_prefetch(on.stream, values, 4 * RANGE_BYTES, FERRY_SIDE_DEVICE));
    assert_string_equal(residency_of(&on, values, 4), "hhhh");
    assert_ok(ferry_close(on.device));
}

TEST(read_mostly_keeps_the_devices_copy)
{
    const fixture on = fixture_with_budget(0);
    uint32_t *values = managed_ranges(&on, 4);
    assert_ok(ferry_hint(values, .read_mostly = true));
    add_to_ranges(&on, values, 0, 4);
    ferry_prefetch(on.stream, values, 4 * RANGE_BYTES, FERRY_SIDE_HOST);
    assert_string_equal(residency_of(&on, values, 4), "bbbb");
    values[0] = values[WORDS] = 0;
    assert_string_equal(residency_of(&on, values, 4), "hhbb");
    assert_ok(ferry_close(on.device));
}

/* Two arrays fill the budget, the first being the older. Says which of them a third one pushes out. */
static size_t evicted_under(ferry_side first, ferry_side second)
{
    const fixture on = fixture_with_budget(2);
    uint32_t *arrays[] = {managed_ranges(&on, 1), managed_ranges(&on, 1), managed_ranges(&on, 1)};
    assert_ok(ferry_hint(arrays[0], .preferred = first));
    assert_ok(ferry_hint(arrays[1], .preferred = second));
    for (size_t i = 0; i < 3; i++)
        add_to_ranges(&on, arrays[i], 0, 1);
    const size_t evicted = residency_of(&on, arrays[0], 1)[0] == 'h' ? 0 : 1;
    assert_ok(ferry_close(on.device));
    return evicted;
}

TEST(the_preferred_side_orders_evictions)
{
    assert_int_equal(evicted_under(FERRY_SIDE_EITHER, FERRY_SIDE_EITHER), 0);
    assert_int_equal(evicted_under(FERRY_SIDE_DEVICE, FERRY_SIDE_EITHER), 1);
    assert_int_equal(evicted_under(FERRY_SIDE_EITHER, FERRY_SIDE_HOST), 1);
}

TEST(memory_that_is_accessed_across_the_bus_takes_none_of_the_budget)
{
    const fixture on = fixture_with_budget(2);
    uint32_t *values = managed_ranges(&on, 8);
    assert_ok(ferry_hint(values, .accessed_across_bus = true));
    if (ferry_device_describe(on.device)->has_zero_copy) {
        assert_ok(add_to_ranges(&on, values, 0, 8));
        assert_string_equal(residency_of(&on, values, 8), "hhhhhhhh");
        assert_counts_from(values, 8 * WORDS, 1);
        assert_int_equal(traffic_of(&on).upload_bytes, 0);
    } else {
        assert_refused(on.stream, add_to_ranges(&on, values, 0, 8), FERRY_ERR_OUT_OF_MEMORY, "512 KiB");
    }
    assert_ok(ferry_close(on.device));
}

TEST(bad_advice_is_refused)
{
    const fixture on = fixture_with_budget(0);
    uint32_t *values = managed_ranges(&on, 1);
    void *resident = ferry_alloc(on.device, FERRY_MEM_DEVICE, 8);
    assert_error(ferry_hint(resident, .read_mostly = true), FERRY_ERR_INVALID, "is device memory");
    assert_error(ferry_hint(values, .preferred = (ferry_side)7), FERRY_ERR_INVALID, "side is 7");
    assert_error(ferry_bring_to_host(&on, 1, FERRY_HOST_READS), FERRY_ERR_INVALID, "ordinary host memory");
    assert_error(ferry_bring_to_host(values, RANGE_BYTES + 1, FERRY_HOST_READS), FERRY_ERR_INVALID, "past the end");
    assert_error(ferry_bring_to_host(values, 1, (ferry_host_use)0), FERRY_ERR_INVALID, "FERRY_HOST_READS");
    assert_error(ferry_invalidate(values, 1), FERRY_ERR_INVALID, "only a mirror");
    assert_refused(on.stream, ferry_prefetch(on.stream, values, 1, FERRY_SIDE_EITHER), FERRY_ERR_INVALID,
                   "FERRY_SIDE_HOST");
    assert_not_made(ferry_alloc_with(on.device, .kind = FERRY_MEM_MANAGED, .bytes = 1, .block_bytes = 5000),
                    FERRY_ERR_INVALID, "power of two");
    assert_not_made(ferry_alloc(on.device, FERRY_MEM_MANAGED, SIZE_MAX), FERRY_ERR_OUT_OF_MEMORY, "cannot allocate");
    assert_not_made(ferry_alloc(on.device, FERRY_MEM_MANAGED, (size_t)1 << 43), FERRY_ERR_OUT_OF_MEMORY, "8 TiB");
    assert_ok(ferry_close(on.device));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prefetch_moves_page_ranges_ahead_of_their_use),
        cmocka_unit_test(a_prefetch_that_does_not_fit_does_nothing),
        cmocka_unit_test(read_mostly_keeps_the_devices_copy),
        cmocka_unit_test(the_preferred_side_orders_evictions),
        cmocka_unit_test(memory_that_is_accessed_across_the_bus_takes_none_of_the_budget),
        cmocka_unit_test(bad_advice_is_refused),
    };
    return RUN_TESTS(tests);
}
