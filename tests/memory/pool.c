/* How much the pool keeps, and how often it goes to the driver. The strict driver counts the calls. */
#include "icd/control.h"
#include "support/gate.h"
#include "support/testing.h"

#define MIB ((size_t)1 << 20)

static ferry_memory_usage usage(void)
{
    ferry_memory_usage figures;
    assert_ok(ferry_memory_describe(device, &figures));
    return figures;
}

static void allocate_sizes_in_turn(ferry_memory_kind kind, size_t count, size_t most)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < count; i++) {
        void *memory = ferry_alloc(device, kind, 1 + next_random(&seed) % most);
        assert_made(memory);
        assert_ok(ferry_free(memory));
    }
}

TEST(the_pool_holds_at_most_four_times_the_peak)
{
    allocate_sizes_in_turn(FERRY_MEM_DEVICE, 300, 4 * MIB);
    assert_in_range(usage().pooled, 4 * MIB, 16 * MIB);
    const size_t pinned_before = strict_count().pinned_bytes;
    allocate_sizes_in_turn(FERRY_MEM_PINNED, 300, 4 * MIB - 1);
    assert_in_range(strict_count().pinned_bytes - pinned_before, 4 * MIB, 16 * MIB);
}

TEST(a_trim_forgets_the_peak)
{
    assert_ok(ferry_free(ferry_alloc(device, FERRY_MEM_DEVICE, 48 * MIB)));
    assert_ok(ferry_trim(device));
    allocate_sizes_in_turn(FERRY_MEM_DEVICE, 300, 2 * MIB);
    assert_in_range(usage().pooled, 2 * MIB, 8 * MIB);
}

TEST(a_loop_over_many_sizes_settles_and_calls_the_driver_no_more)
{
    for (size_t round = 0; round < 3; round++)
        allocate_sizes_in_turn(FERRY_MEM_DEVICE, 50, 4 * MIB);
    const uint64_t calls = strict_count().calls;
    allocate_sizes_in_turn(FERRY_MEM_DEVICE, 50, 4 * MIB);
    assert_int_equal(strict_count().calls, calls);
}

static void queue_brief_allocations(void)
{
    gate barrier = {0};
    gate_hold(&barrier, stream);
    for (size_t i = 0; i < 20; i++) {
        void *brief = ferry_alloc(device, FERRY_MEM_DEVICE, MIB);
        assert_ok(ferry_fill(stream, brief, "x", 1, 1));
        assert_ok(ferry_free(brief));
    }
    gate_open(&barrier);
    assert_ok(ferry_wait(stream));
}

TEST(what_queued_work_needed_counts_towards_the_peak)
{
    queue_brief_allocations();
    assert_ok(ferry_free(ferry_alloc(device, FERRY_MEM_DEVICE, 2 * MIB)));
    assert_int_equal(usage().pooled, 22 * MIB);
    queue_brief_allocations();
    assert_int_equal(usage().pooled, 22 * MIB);
}

TEST(a_limit_can_be_filled_exactly_after_sizes_have_varied)
{
    assert_ok(ferry_close(device));
    device = ferry_open_with(.memory_limit = 64 * MIB);
    allocate_sizes_in_turn(FERRY_MEM_DEVICE, 100, 2 * MIB);
    assert_made(ferry_alloc(device, FERRY_MEM_DEVICE, 3 * MIB));
    assert_made(ferry_alloc(device, FERRY_MEM_DEVICE, 61 * MIB));
}

#define ON_A_NEW_DEVICE(test) cmocka_unit_test_setup_teardown(test, open_test_device, close_test_device)

int main(void)
{
    strict_select("discrete");
    const struct CMUnitTest tests[] = {
        ON_A_NEW_DEVICE(the_pool_holds_at_most_four_times_the_peak),
        ON_A_NEW_DEVICE(a_trim_forgets_the_peak),
        ON_A_NEW_DEVICE(a_loop_over_many_sizes_settles_and_calls_the_driver_no_more),
        ON_A_NEW_DEVICE(what_queued_work_needed_counts_towards_the_peak),
        ON_A_NEW_DEVICE(a_limit_can_be_filled_exactly_after_sizes_have_varied),
    };
    return RUN_TESTS(tests);
}
