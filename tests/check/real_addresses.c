/* Check mode where kernels may reach memory that is not among their arguments. */
#include "support/testing.h"

#define ONE ferry_exactly(1)

enum {
    CELLS = 100,
    SKIPPED = 77
};

static ferry_program *program;

static int *allocate_cells(void)
{
    int *cells = ferry_alloc_at(ferry_site_of("made.c", 3), device, FERRY_MEM_DEVICE, CELLS * sizeof *cells);
    assert_made(cells);
    return cells;
}

static void set_through(const int *cells, int index, int value)
{
    const uint64_t table = (uintptr_t)cells;
    assert_ok(ferry_launch(stream, ferry_kernel_get(program, "set_through"), ONE, ferry_in(&table, 1), index, value));
}

TEST(what_a_kernel_may_have_reached_counts_as_written)
{
    int *cells = allocate_cells();
    int seen = 0;
    assert_refused(stream, ferry_copy(stream, &seen, cells + 9, sizeof seen), FERRY_ERR_CHECK, "nothing has written");
    set_through(cells, 9, 42);
    assert_ok(ferry_copy_wait(stream, &seen, cells + 9, sizeof seen));
    assert_int_equal(seen, 42);

    const uint64_t table = (uintptr_t)(cells + 9);
    ferry_launch(stream, ferry_kernel_get(program, "add_through"), ONE, ferry_out(cells + 9, 1), ferry_in(&table, 1));
    assert_ok(ferry_copy_wait(stream, &seen, cells + 9, sizeof seen));
    assert_int_equal(seen, 43);
    assert_ok(ferry_free(cells));
}

TEST(an_overrun_through_a_stored_pointer_is_found_once)
{
    int *cells = allocate_cells();
    set_through(cells, CELLS + 1, 1);
    assert_error(ferry_wait(stream), FERRY_ERR_CHECK, "a kernel wrote outside", "made.c:3", "4 bytes past the end");
    set_through(cells, CELLS - 1, 1);
    assert_ok(ferry_wait(stream));
    set_through(cells, -1, 1);
    assert_error(ferry_wait(stream), FERRY_ERR_CHECK, "before the start");
    assert_ok(ferry_free(cells));
}

TEST(a_stale_pointer_is_found_although_there_have_been_allocations_since)
{
    int *stale = allocate_cells();
    assert_ok(ferry_free_at(ferry_site_of("freed.c", 7), stale));
    int *fresh = allocate_cells();
    assert_refused(stream, ferry_fill(stream, stale, "x", 1, 1), FERRY_ERR_INVALID, "freed at freed.c:7");
    set_through(stale, 3, 1);
    assert_error(ferry_wait(stream), FERRY_ERR_CHECK, "a kernel wrote through a stale pointer", "freed at freed.c:7");
    assert_ok(ferry_free(fresh));
}

TEST(work_that_was_queued_before_a_free_is_not_accused)
{
    int *kept = allocate_cells();
    for (int round = 0; round < 100; round++) {
        int *brief = round % 2 ? allocate_cells() : ferry_scratch(stream, (CELLS - (size_t)round % 8) * sizeof *brief);
        const uint64_t table = (uintptr_t)brief;
        set_through(brief, 0, round);
        ferry_launch(stream, ferry_kernel_get(program, "add_through"), ONE, kept + round, ferry_in(&table, 1));
        assert_ok(ferry_free(brief));
        if (round % 10 == 0)
            assert_ok(ferry_wait(stream));
    }
    int seen[CELLS];
    assert_ok(ferry_copy_wait(stream, seen, kept, sizeof seen));
    for (int round = 0; round < 100; round++)
        assert_int_equal(seen[round], round + 1);
    assert_ok(ferry_free(kept));
}

int main(void)
{
    device = ferry_open_with(.check = true, .real_addresses = true);
    if (!device && ferry_last_status() == FERRY_ERR_UNSUPPORTED)
        return SKIPPED;
    stream = ferry_default_stream(device);
    program = ferry_build_file(device, TEST_SOURCES "/check/kernels.cl", NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_kernel_may_have_reached_counts_as_written),
        cmocka_unit_test(an_overrun_through_a_stored_pointer_is_found_once),
        cmocka_unit_test(a_stale_pointer_is_found_although_there_have_been_allocations_since),
        cmocka_unit_test(work_that_was_queued_before_a_free_is_not_accused),
    };
    return cmocka_run_group_tests(tests, NULL, close_test_device) != 0;
}
