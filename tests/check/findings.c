/* Check mode finds each mistake, and does not report the corrected program. */
#include "support/gate.h"
#include "support/testing.h"

static ferry_stream *other;
static ferry_kernel *set;
static ferry_kernel *get;
static int *cells;

#define ONE ferry_exactly(1)
#define FIRST ferry_site_of("first.c", 1)
#define SECOND ferry_site_of("second.c", 2)

enum {
    CELLS = 100
};

static void start(void)
{
    device = ferry_open_with(.check = true);
    stream = ferry_default_stream(device);
    other = ferry_stream_create(device);
    ferry_program *program = ferry_build_file(device, TEST_SOURCES "/check/kernels.cl", NULL);
    set = ferry_kernel_get(program, "set");
    get = ferry_kernel_get(program, "get");
    cells = ferry_alloc_at(ferry_site_of("made.c", 3), device, FERRY_MEM_DEVICE, CELLS * sizeof *cells);
    assert_made(cells);
}

static void finish(void)
{
    assert_ok(ferry_free(cells));
    assert_ok(ferry_close(device));
}

static void order(ferry_stream *earlier, ferry_stream *later)
{
    ferry_event *event = ferry_record(earlier);
    assert_ok(ferry_after(later, event));
    ferry_event_release(event);
}

TEST(two_streams_that_meet_are_a_race_even_if_the_first_has_long_finished)
{
    start();
    int seen = 0;
    ferry_launch_at(FIRST, stream, set, ONE, cells, 0, 1);
    /* Enough commands that Ferry learns by itself that the launch is done. */
    int *spare = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof *spare);
    for (int i = 0; i < FERRY_QUEUE_DEPTH + 300; i++)
        ferry_fill(stream, spare, &i, sizeof i, 1);
    assert_refused(other, ferry_copy_at(SECOND, other, &seen, cells, sizeof seen), FERRY_ERR_CHECK,
                   "second.c:2: a race: the copy reads", "made.c:3", "kernel 'set' at first.c:1 writes", "ferry_after");
    assert_ok(ferry_free(spare));
    finish();
}

TEST(a_finding_names_the_call_that_was_made_and_not_its_steps)
{
    start();
    static int values[CELLS];
    int total = 0;
    ferry_launch_at(FIRST, stream, set, ONE, ferry_inout(values, CELLS), 0, 1);
    assert_refused(other, ferry_sum_at(SECOND, other, FERRY_I32, &total, values, CELLS), FERRY_ERR_CHECK,
                   "second.c:2: a race: ferry_sum reads", "the launch at first.c:1 writes");
    assert_ok(ferry_wait(stream));

    ferry_map_at(FIRST, stream,
                 FERRY_OPTIONS(ferry_map_options, .out = cells, .type = FERRY_I32, .count = CELLS, .expression = "i"));
    assert_refused(other, ferry_copy(other, values, cells, sizeof values), FERRY_ERR_CHECK,
                   "ferry_map at first.c:1 writes");
    finish();
}

TEST(an_event_a_wait_or_a_chain_of_them_orders_two_streams)
{
    start();
    ferry_stream *third = ferry_stream_create(device);
    ferry_launch(stream, set, ONE, cells, 0, 1);
    order(stream, third);
    order(third, other);
    assert_ok(ferry_launch(other, set, ONE, cells, 0, 2));
    order(other, third);
    assert_ok(ferry_wait(third));
    assert_ok(ferry_launch(stream, set, ONE, cells, 0, 3));
    assert_ok(ferry_event_wait(ferry_record(stream)));
    assert_ok(ferry_launch(other, set, ONE, cells, 0, 4));
    finish();
}

TEST(an_event_does_not_cover_what_was_queued_after_it)
{
    start();
    ferry_event *early = ferry_record(stream);
    ferry_launch(stream, set, ONE, cells, 0, 1);
    ferry_after(other, early);
    assert_ok(ferry_event_wait(early));
    assert_refused(other, ferry_launch(other, set, ONE, cells, 0, 2), FERRY_ERR_CHECK, "a race");
    finish();
}

TEST(readers_halves_and_columns_are_not_accused)
{
    start();
    int seen[2];
    int columns[8];
    assert_ok(ferry_fill(stream, cells, &(int){0}, sizeof(int), CELLS));
    assert_ok(ferry_wait(stream));
    assert_ok(ferry_launch(stream, get, ONE, ferry_out(&seen[0], 1), cells + 99));
    assert_ok(ferry_launch(other, get, ONE, ferry_out(&seen[1], 1), cells + 99));
    assert_ok(ferry_launch(stream, set, ONE, cells + 20, 0, 1));
    assert_ok(ferry_launch(other, set, ONE, cells + 50, 0, 1));
    for (size_t i = 0; i < 2; i++)
        assert_ok(ferry_copy_strided(i ? other : stream, .to = columns + i, .from = cells, .row_bytes = 4, .rows = 4,
                                     .to_row_pitch = 8));
    assert_refused(other, ferry_copy(other, columns + 2, cells, 4), FERRY_ERR_CHECK, "a race", "host memory");
    assert_refused(other, ferry_launch(other, set, ONE, ferry_inout(cells + 10, 11), 0, 1), FERRY_ERR_CHECK, "a race");
    finish();
}

TEST(a_race_between_two_devices_is_found)
{
    start();
    ferry_device *second = ferry_open_with(.check = true);
    int seen = 0;
    ferry_launch(stream, set, ONE, cells, 0, 1);
    ferry_copy(ferry_default_stream(second), &seen, cells, sizeof seen);
    assert_error(ferry_close(second), FERRY_ERR_CHECK, "a race");
    finish();
}

TEST(a_write_just_outside_an_allocation_names_the_kernel)
{
    start();
    int host[5] = {0};
    int *managed = ferry_alloc(device, FERRY_MEM_MANAGED, 3 * sizeof *managed);
    ferry_launch_at(FIRST, stream, set, ONE, cells, CELLS, 1);
    assert_error(ferry_wait(stream), FERRY_ERR_CHECK, "first.c:1: kernel 'set'", "*values", "made.c:3",
                 "0 bytes past the end");
    ferry_launch(stream, set, ONE, cells + 1, -3, 1);
    assert_error(ferry_event_wait(ferry_record(stream)), FERRY_ERR_CHECK, "kernel 'set'", "before the start");
    assert_error(ferry_device_wait(device), FERRY_ERR_CHECK, "before the start");
    ferry_launch(stream, set, ONE, ferry_inout(host, 3), 4, 1);
    assert_error(ferry_wait(stream), FERRY_ERR_CHECK, "the 12 bytes that it was given", "4 bytes past the end");
    ferry_launch(stream, set, ONE, managed, 3, 1);
    assert_error(ferry_wait(stream), FERRY_ERR_CHECK, "managed allocation of 12 bytes", "past the end");

    ferry_launch(stream, set, ONE, cells, 0, 1);
    ferry_launch(stream, set, ONE, cells, CELLS - 1, 1);
    assert_ok(ferry_free(managed));
    finish();
}

TEST(a_launch_that_runs_late_names_its_allocation_and_never_a_later_one)
{
    start();
    gate first = {0};
    gate_hold(&first, stream);
    ferry_launch(stream, set, ONE, cells + 1, CELLS - 1, 1);
    gate_open(&first);
    assert_error(ferry_wait(stream), FERRY_ERR_CHECK, "made.c:3", "0 bytes past the end");

    gate second = {0};
    gate_hold(&second, stream);
    ferry_launch(stream, set, ONE, cells, CELLS, 1);
    assert_ok(ferry_free(cells));
    cells = ferry_alloc(device, FERRY_MEM_DEVICE, CELLS * sizeof *cells);
    gate_open(&second);
    assert_error(ferry_wait(stream), FERRY_ERR_CHECK, "the 400 bytes that it was given", "0 bytes past the end");
    finish();
}

TEST(a_write_past_the_end_of_local_memory_names_the_parameter)
{
    start();
    ferry_kernel *reverse =
        ferry_kernel_get(ferry_build_file(device, TEST_SOURCES "/check/kernels.cl", NULL), "reverse");
    const ferry_grid block = ferry_blocks(1, 4);
    int values[] = {0, 1, 2, 3, 4};
    ferry_launch(stream, reverse, block, ferry_inout(values + 1, 4), ferry_local(7), ferry_local(16), 7);
    assert_ok(ferry_wait(stream));
    assert_memory_equal(values, ((int[]){0, 4, 3, 2, 1}), sizeof values);

    ferry_launch_at(FIRST, stream, reverse, block, cells + 1, ferry_local(7), ferry_local(16), 10);
    assert_error(ferry_wait(stream), FERRY_ERR_CHECK, "first.c:1: kernel 'reverse', argument 2 (local char *spare)",
                 "its 7 bytes of local memory, 2 bytes past the end");
    ferry_launch(stream, reverse, block, ferry_inout(values, 4), ferry_local(7), ferry_local(4), 0);
    assert_error(ferry_wait(stream), FERRY_ERR_CHECK, "argument 3 (local int *tile)", "its 4 bytes", "0 bytes past");

    /* With no room for guards it runs without. */
    const size_t all = ferry_device_describe(device)->local_memory_bytes;
    ferry_launch(stream, reverse, block, ferry_inout(values, 4), ferry_local(all - 256), ferry_local(16), 0);
    assert_ok(ferry_wait(stream));
    finish();
}

TEST(a_download_of_what_nothing_wrote_is_refused)
{
    start();
    int host[CELLS] = {7};
    int *copy = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof host);
    ferry_copy(stream, copy, cells, sizeof host);
    assert_refused(stream, ferry_copy(stream, host, copy, sizeof host), FERRY_ERR_CHECK,
                   "400 bytes that nothing has written");
    ferry_copy(stream, cells, host, 40);
    ferry_fill(stream, cells + 20, host, sizeof *host, 80);
    assert_refused(stream, ferry_copy(stream, host, cells, sizeof host), FERRY_ERR_CHECK, "40 bytes", "offset 40",
                   "made.c:3");
    assert_int_equal(host[0], 7);

    ferry_launch(stream, set, ONE, ferry_out(cells + 10, 10), 0, 1);
    assert_ok(ferry_copy_wait(stream, host, cells, sizeof host));
    assert_ok(ferry_free(copy));
    finish();
}

TEST(a_write_to_a_ferry_in_range_is_found_and_ferry_out_starts_poisoned)
{
    start();
    int host[3] = {1, 2, 3};
    ferry_launch(stream, set, ONE, ferry_in(host, 3), 2, 9);
    assert_error(ferry_wait(stream), FERRY_ERR_CHECK, "kernel 'set'", "byte 8 of a ferry_in range", "ferry_inout");
    ferry_launch(stream, set, ONE, ferry_out(host, 3), 1, 9);
    assert_ok(ferry_wait(stream));
    assert_memory_equal(host, ((int[]){-1, 9, -1}), sizeof host);
    ferry_launch(stream, get, ONE, ferry_out(host + 1, 1), ferry_in(host + 1, 1));
    assert_ok(ferry_wait(stream));
    assert_int_equal(host[1], 9);
    finish();
}

TEST(host_memory_that_changes_before_a_wait_is_found)
{
    start();
    static int host[16385]; /* one more than is taken at the call */
    int *large = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof host);
    ferry_copy(stream, cells, host, CELLS * sizeof *host);
    host[57]++;
    assert_ok(ferry_wait(stream));

    ferry_copy_at(FIRST, stream, large, host, sizeof host);
    host[57]++;
    assert_error(ferry_wait_at(SECOND, stream), FERRY_ERR_CHECK, "second.c:2", "65540 bytes of host memory",
                 "the copy at first.c:1");
    ferry_launch(stream, get, ONE, cells, ferry_in(host, 16385));
    host[0]++;
    assert_ok(ferry_free(large));
    assert_ok(ferry_free(cells));
    assert_error(ferry_close(device), FERRY_ERR_CHECK, "host memory", "changed");
}

static ferry_status overwrite(void *host)
{
    ++*(int *)host;
    return FERRY_OK;
}

TEST(host_memory_that_the_stream_itself_changes_is_not_accused)
{
    start();
    int host = 0;
    for (int i = 0; i < 3; i++) {
        ferry_copy(stream, cells, &host, sizeof host);
        ferry_launch(stream, set, ONE, ferry_inout(&host, 1), 0, 10L * i);
        ferry_call(stream, overwrite, &host);
    }
    assert_ok(ferry_wait(stream));
    ferry_copy(stream, cells, &host, sizeof host);
    ferry_call(stream, overwrite, &host);
    assert_ok(ferry_wait(stream));
    assert_int_equal(host, 22);
    finish();
}

TEST(a_mirror_that_changes_without_invalidation_is_found)
{
    start();
    int table[4] = {1};
    int seen = 0;
    assert_ok(
        ferry_mirror_at(FIRST, device, FERRY_OPTIONS(ferry_mirror_options, .host = table, .bytes = sizeof table)));
    for (int round = 0; round < 2; round++) {
        table[0]++;
        assert_ok(ferry_invalidate(table, sizeof *table));
        ferry_launch(stream, get, ONE, ferry_out(&seen, 1), table);
        assert_ok(ferry_wait(stream));
    }
    table[0]++;
    ferry_launch_at(SECOND, stream, get, ONE, ferry_out(&seen, 1), table);
    assert_error(ferry_wait(stream), FERRY_ERR_CHECK, "second.c:2", "first.c:1", "ferry_invalidate");
    assert_ok(ferry_unmirror(table));
    finish();
}

TEST(a_mirror_that_changes_after_a_fetch_is_found)
{
    start();
    int table[4] = {0};
    assert_ok(ferry_mirror(device, .host = table, .bytes = sizeof table));
    ferry_launch(stream, set, ONE, table, 0, 1);
    assert_ok(ferry_bring_to_host(table, sizeof table, FERRY_HOST_READS));
    table[1] = 50;
    ferry_launch(stream, set, ONE, table, 0, 2);
    assert_error(ferry_wait(stream), FERRY_ERR_CHECK, "ferry_invalidate");
    assert_ok(ferry_unmirror(table));
    finish();
}

TEST(a_host_access_orders_only_what_it_waits_for)
{
    start();
    const size_t far = 1 << 16;
    int *managed =
        ferry_alloc_with(device, .kind = FERRY_MEM_MANAGED, .bytes = 2 * far * sizeof *managed, .block_bytes = far);
    ferry_launch(stream, set, ONE, ferry_inout(managed, 1), 0, 1);
    ferry_launch(stream, set, ONE, ferry_inout(managed + far, 1), 0, 1);
    assert_int_equal(*managed, 1);
    assert_refused(other, ferry_launch(other, set, ONE, ferry_inout(managed + far, 1), 0, 2), FERRY_ERR_CHECK,
                   "a race");
    assert_ok(ferry_free(managed));
    finish();
}

TEST(a_host_access_to_managed_memory_counts_as_a_wait)
{
    start();
    int *managed = ferry_alloc(device, FERRY_MEM_MANAGED, sizeof *managed);
    ferry_launch(stream, set, ONE, managed, 0, 1);
    assert_int_equal(*managed, 1);
    assert_ok(ferry_launch(other, set, ONE, managed, 0, 2));
    assert_ok(ferry_free(managed));
    finish();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_streams_that_meet_are_a_race_even_if_the_first_has_long_finished),
        cmocka_unit_test(a_finding_names_the_call_that_was_made_and_not_its_steps),
        cmocka_unit_test(an_event_a_wait_or_a_chain_of_them_orders_two_streams),
        cmocka_unit_test(an_event_does_not_cover_what_was_queued_after_it),
        cmocka_unit_test(readers_halves_and_columns_are_not_accused),
        cmocka_unit_test(a_race_between_two_devices_is_found),
        cmocka_unit_test(a_write_just_outside_an_allocation_names_the_kernel),
        cmocka_unit_test(a_launch_that_runs_late_names_its_allocation_and_never_a_later_one),
        cmocka_unit_test(a_write_past_the_end_of_local_memory_names_the_parameter),
        cmocka_unit_test(a_download_of_what_nothing_wrote_is_refused),
        cmocka_unit_test(a_write_to_a_ferry_in_range_is_found_and_ferry_out_starts_poisoned),
        cmocka_unit_test(host_memory_that_changes_before_a_wait_is_found),
        cmocka_unit_test(host_memory_that_the_stream_itself_changes_is_not_accused),
        cmocka_unit_test(a_mirror_that_changes_without_invalidation_is_found),
        cmocka_unit_test(a_mirror_that_changes_after_a_fetch_is_found),
        cmocka_unit_test(a_host_access_orders_only_what_it_waits_for),
        cmocka_unit_test(a_host_access_to_managed_memory_counts_as_a_wait),
    };
    return RUN_TESTS(tests);
}
