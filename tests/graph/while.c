#include "os/clock.h"
#include "os/thread.h"
#include "steps.h"

typedef enum {
    COUNTS_FIRST,
    COUNTS_HALF_WAY,
    COUNTS_LAST,
    PLACES
} counting_place;

/* Each pass adds 11, and takes one from `left`. */
static ferry_graph *record_counting(uint32_t *x, uint32_t *left, counting_place place)
{
    assert_ok(ferry_graph_begin(stream));
    for (counting_place at = COUNTS_FIRST; at < PLACES; at++) {
        if (at == place)
            assert_ok(ferry_launch(stream, kernel_named("count_down"), ferry_exactly(1), ferry_inout(left, 1)));
        if (at != COUNTS_LAST)
            assert_ok(queue_add(stream, x, at == COUNTS_FIRST ? 1 : 10));
    }
    return recorded();
}

static void check_passes(ferry_graph *graph, uint32_t *x, uint32_t *left, uint32_t wanted, size_t at_most)
{
    assert_ok(ferry_fill(stream, x, &(uint32_t){0}, sizeof *x, N));
    assert_ok(ferry_fill(stream, left, &wanted, sizeof wanted, 1));
    assert_ok(ferry_replay_while(stream, graph, left, at_most));
    const uint32_t passes = wanted < at_most ? wanted : (uint32_t)at_most;
    assert_all(x, 11 * passes);
    assert_elements(left, (const uint32_t[]){wanted - passes}, FERRY_U32, 1);
}

TEST(the_loop_stops_on_exactly_the_right_pass)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    uint32_t *left = numbers_of(FERRY_MEM_DEVICE, 4, 0) + 1;
    for (counting_place place = COUNTS_FIRST; place < PLACES; place++) {
        ferry_graph *graph = record_counting(x, left, place);
        for (uint32_t wanted = 0; wanted < 12; wanted++) {
            check_passes(graph, x, left, wanted, SIZE_MAX);
            check_passes(graph, x, left, 6, wanted);
        }
        check_passes(graph, x, left, 777, SIZE_MAX);
        ferry_graph_release(graph);
    }
}

TEST(the_condition_may_be_any_kind_of_memory)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    uint32_t on_stack = 0;
    for (ferry_memory_kind kind = FERRY_MEM_HOST; kind <= FERRY_MEM_MANAGED; kind++) {
        uint32_t *left = kind == FERRY_MEM_HOST ? &on_stack : numbers_of(kind, 1, 0);
        ferry_graph *graph = record_counting(x, left, COUNTS_HALF_WAY);
        check_passes(graph, x, left, 0, 100);
        check_passes(graph, x, left, 9, 100);
        check_passes(graph, x, left, 9, 4);
        ferry_graph_release(graph);
    }
}

TEST(the_call_returns_at_once_and_later_calls_follow_it)
{
    if (is_checked())
        skip();
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    uint32_t *left = numbers_of(FERRY_MEM_DEVICE, 1, 0);
    ferry_graph *graph = record_counting(x, left, COUNTS_LAST);
    gate held = {0};
    gate_hold(&held, stream);
    for (size_t turn = 0; turn < 2; turn++) {
        assert_ok(ferry_fill(stream, left, &(uint32_t){5}, sizeof *left, 1));
        assert_ok(ferry_replay_while(stream, graph, left, 1000000));
        assert_ok(ferry_launch(stream, kernel_named("scale"), ferry_exactly(N), x, 2));
    }
    ferry_graph_release(graph);
    gate_open(&held);
    assert_all(x, 2 * (2 * 55 + 55));
}

TEST(passes_are_queued_ahead_of_the_condition)
{
    ferry_device *watched = ferry_open_with(.profile = FERRY_PROFILE_QUIET);
    ferry_stream *own = ferry_default_stream(watched);
    ferry_program *program = ferry_build_text(watched, "kernel void down(global uint *x) { *x -= 1; }", NULL);
    uint32_t *left = ferry_alloc(watched, FERRY_MEM_DEVICE, sizeof *left);
    assert_ok(ferry_fill(own, left, &(uint32_t){3}, sizeof *left, 1));
    assert_ok(ferry_graph_begin(own));
    assert_ok(ferry_launch(own, ferry_kernel_get(program, "down"), ferry_exactly(1), left));
    assert_ok(ferry_replay_while(own, ferry_graph_end(own), left, 100000));
    uint32_t after = 1;
    assert_ok(ferry_copy_wait(own, &after, left, sizeof after));
    assert_int_equal(after, 0);
    ferry_profile *profile = ferry_profile_take(watched);
    assert_in_range(profile->kernels[0]->launches, is_checked() ? 3 : 4, 40);
    ferry_profile_release(profile);
    assert_ok(ferry_free(left));
    assert_ok(ferry_close(watched));
}

static ferry_status count_call(void *user)
{
    ++*(unsigned *)user;
    return FERRY_OK;
}

TEST(commands_of_every_kind_stop_with_the_loop)
{
    uint32_t *left = numbers_of(FERRY_MEM_DEVICE, 1, 0);
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    for (unsigned kind = 0; kind < 4; kind++) {
        unsigned calls = 0;
        uint32_t values[N];
        for (uint32_t i = 0; i < N; i++)
            values[i] = i;
        assert_ok(ferry_copy(stream, x, values, sizeof values));
        assert_ok(ferry_fill(stream, left, &(uint32_t){3}, sizeof *left, 1));
        assert_ok(ferry_graph_begin(stream));
        assert_ok(ferry_launch(stream, kernel_named("count_down"), ferry_exactly(1), left));
        assert_ok(ferry_launch(stream, kernel_named("rotate"), ferry_blocks(1, N), x, ferry_local(sizeof values)));
        if (kind == 1)
            assert_ok(ferry_call(stream, count_call, &calls));
        if (kind == 2)
            assert_ok(ferry_launch(stream, kernel_named("called"), ferry_exactly(N), x));
        if (kind == 3)
            assert_ok(ferry_launch(stream, kernel_named("add"), ferry_exactly(1), ferry_inout(&calls, 1), 1));
        ferry_graph *graph = recorded();
        assert_ok(ferry_replay_while(stream, graph, left, 50));
        for (uint32_t i = 0; i < N; i++)
            values[i] = (i + 3) % N + (kind == 2 ? 3 : 0);
        assert_elements(x, values, FERRY_U32, N);
        assert_int_equal(calls, kind % 2 ? 3 : 0);
        ferry_graph_release(graph);
    }
}

TEST(a_bad_condition_is_refused)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 1);
    ferry_graph *graph = record_counting(x, x, COUNTS_LAST);
    const void *odd = (const char *)x + 1;
    assert_refused(stream, ferry_replay_while(stream, graph, NULL, 1), FERRY_ERR_INVALID, "condition", "NULL");
    assert_refused(stream, ferry_replay_while(stream, graph, odd, 1), FERRY_ERR_INVALID, "not aligned");
    assert_refused(stream, ferry_replay_while(stream, graph, x + N, 1), FERRY_ERR_INVALID, "condition", "past the end");
    ferry_graph_release(graph);
}

static ferry_status linger(void *user)
{
    (void)user;
    for (const double end = os_now() + 0.05; os_now() < end;)
        os_yield();
    return FERRY_OK;
}

/* In check mode, as with managed memory that moves, the caller's thread looks at the word. */
TEST(the_first_look_at_the_word_follows_a_replay_on_another_stream)
{
    ferry_device *checked = ferry_open_with(.check = true);
    ferry_stream *first = ferry_default_stream(checked);
    ferry_stream *second = ferry_stream_create(checked);
    ferry_kernel *count_down = ferry_kernel_get(
        ferry_build_text(checked, "kernel void count_down(global uint *left) { *left -= 1; }", NULL), "count_down");
    uint32_t *go = ferry_alloc(checked, FERRY_MEM_DEVICE, sizeof *go);
    uint32_t left = 1;
    assert_ok(ferry_copy(first, go, &left, sizeof left));
    assert_ok(ferry_wait(first));
    assert_ok(ferry_graph_begin(first));
    assert_ok(ferry_launch(first, count_down, ferry_exactly(1), go));
    ferry_graph *graph = ferry_graph_end(first);
    assert_ok(ferry_call(first, linger, NULL));
    assert_ok(ferry_replay(first, graph, 1));
    assert_ok(ferry_replay_while(second, graph, go, 3));
    assert_ok(ferry_copy(second, &left, go, sizeof left));
    assert_ok(ferry_wait(second));
    assert_int_equal(left, 0);
    assert_ok(ferry_free(go));
    assert_ok(ferry_close(checked));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_loop_stops_on_exactly_the_right_pass),
        cmocka_unit_test(the_condition_may_be_any_kind_of_memory),
        cmocka_unit_test(the_call_returns_at_once_and_later_calls_follow_it),
        cmocka_unit_test(passes_are_queued_ahead_of_the_condition),
        cmocka_unit_test(commands_of_every_kind_stop_with_the_loop),
        cmocka_unit_test(a_bad_condition_is_refused),
        cmocka_unit_test(the_first_look_at_the_word_follows_a_replay_on_another_stream),
    };
    return RUN_DEVICE_TESTS(tests);
}
