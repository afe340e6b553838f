#include "steps.h"

#include <string.h>

TEST(recorded_calls_run_only_when_replayed)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 1);
    assert_false(ferry_is_recording(stream));
    assert_ok(ferry_graph_begin(stream));
    assert_true(ferry_is_recording(stream));
    assert_ok(queue_add(stream, x, 1));
    assert_ok(ferry_launch(stream, kernel_named("scale"), ferry_exactly(N), x, 2));
    ferry_graph *graph = recorded();
    assert_all(x, 1);
    assert_ok(ferry_replay(stream, graph, 0));
    assert_all(x, 1);
    assert_ok(ferry_replay(stream, graph, 3));
    assert_all(x, 22);
    const ferry_graph_info *info = ferry_graph_describe(graph);
    assert_int_equal(info->launches, 2);
    assert_contains(info->plan, "1. kernel add", "2. kernel scale", "record.c:");
    ferry_graph_release(graph);
}

TEST(an_empty_graph_does_nothing)
{
    assert_ok(ferry_graph_begin(stream));
    ferry_graph *graph = recorded();
    assert_ok(ferry_replay(stream, graph, SIZE_MAX));
    assert_ok(ferry_wait(stream));
    assert_int_equal(ferry_graph_describe(graph)->launches, 0);
    ferry_graph_release(graph);
    ferry_graph_release(NULL);
}

TEST(a_long_replay_returns_at_once_and_keeps_its_place_in_the_stream)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(queue_add(stream, x, 1));
    ferry_graph *graph = recorded();
    gate held = {0};
    if (!is_checked())
        gate_hold(&held, stream);
    assert_ok(queue_add(stream, x, 5));
    assert_ok(ferry_replay(stream, graph, FERRY_QUEUE_DEPTH + 100));
    ferry_graph_release(graph);
    assert_ok(ferry_launch(stream, kernel_named("scale"), ferry_exactly(N), x, 2));
    gate_open(&held);
    assert_all(x, 2 * (FERRY_QUEUE_DEPTH + 105));
}

TEST(host_arrays_are_read_and_written_at_each_replay)
{
    uint32_t in[N] = {0};
    uint32_t out[N] = {0};
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(ferry_copy(stream, x, in, sizeof in));
    assert_ok(ferry_launch(stream, kernel_named("add_each"), ferry_exactly(N), x, ferry_in(in, N)));
    assert_ok(ferry_launch(stream, kernel_named("add_each"), ferry_exactly(N), ferry_inout(out, N), x));
    ferry_graph *graph = recorded();
    /* As in direct calls, a small input may change as soon as the call has returned. */
    const size_t times[] = {1, 2, 600};
    uint32_t expected = 0;
    for (uint32_t turn = 0; turn < 3; turn++) {
        for (size_t i = 0; i < N; i++)
            in[i] = turn + 1;
        assert_ok(ferry_replay(stream, graph, times[turn]));
        memset(in, 0xFF, sizeof in);
        expected += 2 * (turn + 1) * (uint32_t)times[turn];
    }
    assert_all(out, expected);
    ferry_graph_release(graph);
}

TEST(a_pass_reads_the_host_array_that_the_last_one_wrote)
{
    uint32_t carried[N] = {0};
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(ferry_copy(stream, x, carried, sizeof carried));
    assert_ok(queue_add(stream, x, 3));
    assert_ok(ferry_copy(stream, carried, x, sizeof carried));
    ferry_graph *graph = recorded();
    assert_ok(ferry_replay(stream, graph, 5));
    assert_ok(ferry_replay(stream, graph, 400));
    assert_ok(ferry_replay(stream, graph, 1));
    assert_all(carried, 3 * 406);
    ferry_graph_release(graph);
}

TEST(values_are_taken_when_they_are_recorded)
{
    uint32_t table[N];
    for (size_t i = 0; i < N; i++)
        table[i] = 4;
    uint32_t value = 10;
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(ferry_fill(stream, x, &value, sizeof value, N));
    assert_ok(ferry_launch(stream, kernel_named("add_each"), ferry_exactly(N), x, ferry_value(table)));
    memset(table, 0, sizeof table);
    value = 0;
    ferry_graph *graph = recorded();
    assert_ok(ferry_replay(stream, graph, 2));
    assert_all(x, 14);
    ferry_graph_release(graph);
}

static ferry_status count_call(void *user)
{
    return ++*(unsigned *)user == 700 ? ferry_set_error(FERRY_ERR_USER, "enough") : FERRY_OK;
}

TEST(a_host_function_runs_in_each_pass_until_it_fails)
{
    unsigned calls = 0;
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(ferry_call(stream, count_call, &calls));
    assert_ok(queue_add(stream, x, 1));
    ferry_graph *graph = recorded();
    assert_ok(ferry_replay(stream, graph, 3));
    assert_all(x, 3);
    assert_int_equal(calls, 3);
    ferry_replay(stream, graph, 100000);
    assert_error(ferry_wait(stream), FERRY_ERR_USER, "enough");
    assert_int_equal(calls, 700);
    assert_all(x, 699);
    ferry_graph_release(graph);
}

static void note_clean_up(void *user)
{
    unsigned *counts = user;
    counts[1] += counts[0];
}

TEST(a_clean_up_runs_once_after_the_last_replay)
{
    unsigned counts[2] = {0};
    assert_ok(ferry_graph_begin(stream));
    assert_ok(ferry_defer(stream, note_clean_up, counts));
    assert_ok(ferry_call(stream, count_call, counts));
    ferry_graph *graph = recorded();
    gate held = {0};
    gate_hold(&held, stream);
    assert_ok(ferry_replay(stream, graph, 4));
    ferry_graph_release(graph);
    gate_open(&held);
    assert_ok(ferry_device_wait(device));
    assert_int_equal(counts[1], 4);
}

TEST(a_number_changes_for_later_replays_alone)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(queue_add(stream, x, 1));
    assert_ok(queue_add(stream, x, 1));
    ferry_graph *graph = recorded();
    gate held = {0};
    if (!is_checked())
        gate_hold(&held, stream);
    assert_ok(ferry_replay(stream, graph, 2));
    assert_ok(ferry_replay(stream, graph, 1000));
    assert_ok(ferry_graph_set(graph, "amount", 10000));
    assert_ok(ferry_replay(stream, graph, 1));
    assert_ok(ferry_graph_set(graph, "add.amount", 100000.0));
    assert_ok(ferry_replay(stream, graph, 1));
    gate_open(&held);
    assert_all(x, 222004);
    ferry_graph_release(graph);
}

TEST(a_number_that_cannot_be_changed_also_stops_the_next_replay)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(queue_add(stream, x, 1));
    assert_ok(ferry_launch(stream, kernel_named("scale"), ferry_exactly(N), x, 2));
    ferry_graph *graph = recorded();
    assert_error(ferry_graph_set(graph, "amount", 3), FERRY_ERR_INVALID, "'amount'", "several", "kernel.amount");
    assert_error(ferry_graph_set(graph, "x", 3), FERRY_ERR_INVALID, "'x'", "kernel add", "not known to be one");
    assert_error(ferry_graph_set(graph, "ad.amount", 3), FERRY_ERR_INVALID, "has none");
    assert_error(ferry_graph_set(graph, "add.amount", -1), FERRY_ERR_INVALID, "-1");
    assert_error(ferry_graph_set(graph, "add.amount", x), FERRY_ERR_INVALID, "only a number");
    assert_refused(stream, ferry_replay(stream, graph, 1), FERRY_ERR_INVALID, "several");
    assert_ok(ferry_graph_set(graph, "add.amount", 2));
    assert_ok(ferry_graph_set(graph, "amount", 3));
    assert_ok(ferry_replay(stream, graph, 1));
    assert_all(x, 9);
    ferry_graph_release(graph);
}

TEST(no_number_changes_if_one_of_its_name_cannot)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    const uint32_t pair[] = {1, 1};
    assert_ok(ferry_graph_begin(stream));
    assert_ok(queue_add(stream, x, 1));
    assert_ok(ferry_launch(stream, kernel_named("add_first"), ferry_exactly(N), x, ferry_value(pair)));
    ferry_graph *graph = recorded();
    assert_error(ferry_graph_set(graph, "amount", 3), FERRY_ERR_INVALID, "add_first", "uint2 amount");
    assert_refused(stream, ferry_replay(stream, graph, 1), FERRY_ERR_INVALID, "add_first");
    assert_ok(ferry_replay(stream, graph, 1));
    assert_all(x, 2);
    assert_ok(ferry_graph_set(graph, "add.amount", 3));
    assert_ok(ferry_replay(stream, graph, 1));
    assert_all(x, 6);
    ferry_graph_release(graph);
}

TEST(a_refused_call_spoils_the_graph_and_not_the_stream)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(queue_add(stream, x, 1));
    assert_error(queue_add(stream, x + 1, 1), FERRY_ERR_INVALID, "past the end");
    assert_error(queue_add(stream, x, 1), FERRY_ERR_INVALID, "past the end");
    ferry_graph *graph = ferry_graph_end(stream);
    assert_not_made(graph, FERRY_ERR_INVALID, "past the end");
    assert_refused(stream, ferry_replay(stream, graph, 1), FERRY_ERR_INVALID, "past the end", "the graph");
    assert_ok(queue_add(stream, x, 7));
    assert_all(x, 7);
}

#define assert_spoils(call, expected, ...)                               \
    do {                                                                 \
        assert_ok(ferry_graph_begin(stream));                            \
        assert_error(call, expected, __VA_ARGS__);                       \
        assert_not_made(ferry_graph_end(stream), expected, __VA_ARGS__); \
        assert_ok(ferry_wait(stream));                                   \
    } while (0)

TEST(what_cannot_be_recorded_is_refused)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    uint32_t one;
    ferry_event *outside = ferry_record(stream);
    assert_ok(ferry_graph_begin(stream));
    ferry_event *inside = ferry_record(stream);
    ferry_graph *other = recorded();
    assert_spoils(ferry_wait(stream), FERRY_ERR_INVALID, "a wait cannot be recorded");
    assert_spoils(ferry_wait_for(stream, 0), FERRY_ERR_INVALID, "a wait cannot be recorded");
    assert_spoils(ferry_device_wait(device), FERRY_ERR_INVALID, "a wait cannot be recorded");
    assert_spoils(ferry_copy_wait(stream, &one, x, sizeof one), FERRY_ERR_INVALID, "a wait cannot be recorded");
    assert_spoils(ferry_event_wait(ferry_record(stream)), FERRY_ERR_INVALID, "a wait cannot be recorded");
    assert_spoils(ferry_after(stream, outside), FERRY_ERR_INVALID, "outside the recording");
    assert_spoils(ferry_after(stream, inside), FERRY_ERR_INVALID, "part of a graph");
    assert_spoils(ferry_graph_begin(stream), FERRY_ERR_INVALID, "recording already");
    assert_spoils(ferry_replay(stream, other, 1), FERRY_ERR_UNSUPPORTED, "a replay cannot be recorded");
    assert_refused(stream, ferry_after(stream, inside), FERRY_ERR_INVALID, "part of a graph");
    assert_error(ferry_event_wait(inside), FERRY_ERR_INVALID, "a wait cannot be recorded");
    assert_not_made(ferry_graph_end(stream), FERRY_ERR_INVALID, "not recording");
    ferry_graph_release(other);
}

TEST(a_failure_from_before_the_recording_stays_for_its_wait)
{
    assert_error(ferry_fail(stream, FERRY_ERR_USER, "earlier"), FERRY_ERR_USER, "earlier");
    assert_error(ferry_graph_begin(stream), FERRY_ERR_USER, "earlier");
    assert_not_made(ferry_graph_end(stream), FERRY_ERR_USER, "earlier");
    assert_error(ferry_wait(stream), FERRY_ERR_USER, "earlier");
}

TEST(another_device_refuses_the_graph_and_a_close_reports_an_open_recording)
{
    assert_ok(ferry_graph_begin(stream));
    ferry_graph *graph = recorded();
    ferry_device *second = ferry_open(NULL);
    ferry_stream *theirs = ferry_default_stream(second);
    assert_refused(theirs, ferry_replay(theirs, graph, 1), FERRY_ERR_INVALID, "another device");
    assert_ok(ferry_graph_begin(theirs));
    assert_ok(ferry_fill(theirs, ferry_scratch(theirs, 4), "abc", 4, 1));
    assert_error(ferry_close(second), FERRY_ERR_INVALID, "never ran");
}

static ferry_graph *record_adding(uint32_t *x, uint32_t amount)
{
    assert_ok(ferry_graph_begin(stream));
    assert_ok(queue_add(stream, x, amount));
    return recorded();
}

TEST(a_released_graph_is_refused)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    /* Enough that the memory of the first graphs is used again. */
    for (int round = 0; round < 100; round++) {
        ferry_graph *graph = record_adding(x, 1);
        assert_ok(ferry_replay(stream, graph, round == 0 ? 1001 : 1));
        ferry_graph_release(graph);
        ferry_graph *next = record_adding(x, 2);
        assert_not_made(ferry_graph_describe(graph), FERRY_ERR_INVALID, "the graph was released");
        assert_ok(ferry_wait(stream));
        assert_refused(stream, ferry_replay(stream, graph, 1), FERRY_ERR_INVALID, "the graph was released");
        assert_refused(stream, ferry_replay_while(stream, graph, x, 1), FERRY_ERR_INVALID, "the graph was released");
        assert_error(ferry_graph_set(graph, "amount", 5), FERRY_ERR_INVALID, "the graph was released");
        ferry_graph_release(graph);
        assert_ok(ferry_replay(stream, next, 1));
        ferry_graph_release(next);
    }
    assert_all(x, 1000 + 3 * 100);

    ferry_device *other = ferry_open(NULL);
    assert_ok(ferry_graph_begin(ferry_default_stream(other)));
    ferry_graph *orphan = ferry_graph_end(ferry_default_stream(other));
    assert_ok(ferry_close(other));
    assert_not_made(ferry_graph_describe(orphan), FERRY_ERR_INVALID, "its device was closed");
    ferry_graph_release(orphan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recorded_calls_run_only_when_replayed),
        cmocka_unit_test(an_empty_graph_does_nothing),
        cmocka_unit_test(a_long_replay_returns_at_once_and_keeps_its_place_in_the_stream),
        cmocka_unit_test(host_arrays_are_read_and_written_at_each_replay),
        cmocka_unit_test(a_pass_reads_the_host_array_that_the_last_one_wrote),
        cmocka_unit_test(values_are_taken_when_they_are_recorded),
        cmocka_unit_test(a_host_function_runs_in_each_pass_until_it_fails),
        cmocka_unit_test(a_clean_up_runs_once_after_the_last_replay),
        cmocka_unit_test(a_number_changes_for_later_replays_alone),
        cmocka_unit_test(a_number_that_cannot_be_changed_also_stops_the_next_replay),
        cmocka_unit_test(no_number_changes_if_one_of_its_name_cannot),
        cmocka_unit_test(a_refused_call_spoils_the_graph_and_not_the_stream),
        cmocka_unit_test(what_cannot_be_recorded_is_refused),
        cmocka_unit_test(a_failure_from_before_the_recording_stays_for_its_wait),
        cmocka_unit_test(another_device_refuses_the_graph_and_a_close_reports_an_open_recording),
        cmocka_unit_test(a_released_graph_is_refused),
    };
    return RUN_DEVICE_TESTS(tests);
}
