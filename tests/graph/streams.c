#include "os/thread.h"
#include "steps.h"

#include <string.h>

static void hand_over(ferry_stream *from, ferry_stream *to)
{
    ferry_event *event = ferry_record(from);
    assert_ok(ferry_after(to, event));
    ferry_event_release(event);
}

TEST(a_stream_joins_by_an_event_and_leaves_at_the_end)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    uint32_t *y = numbers_of(FERRY_MEM_DEVICE, N, 0);
    ferry_stream *side = ferry_stream_create(device);
    assert_ok(ferry_graph_begin(stream));
    hand_over(stream, side);
    assert_true(ferry_is_recording(side));
    assert_not_made(ferry_graph_end(side), FERRY_ERR_INVALID, "only joined");
    assert_ok(queue_add(side, y, 2));
    assert_ok(queue_add(stream, x, 1));
    hand_over(side, stream);
    assert_ok(ferry_launch(stream, kernel_named("add_each"), ferry_exactly(N), x, y));
    hand_over(stream, side);
    assert_ok(queue_add(side, y, 1));
    ferry_graph *graph = recorded();
    assert_false(ferry_is_recording(side));
    ferry_stream_release(side);
    assert_ok(ferry_replay(stream, graph, 3));
    assert_all(x, 3 + 2 + 5 + 8);
    assert_all(y, 9);
    ferry_graph_release(graph);
}

typedef struct {
    atomic_uint given;
    atomic_uint taken;
} rendezvous;

static ferry_status give(void *user)
{
    ((rendezvous *)user)->given++;
    return FERRY_OK;
}

static ferry_status take(void *user)
{
    rendezvous *place = user;
    while (place->given == place->taken)
        os_yield();
    place->taken++;
    return FERRY_OK;
}

TEST(host_functions_of_two_streams_still_run_side_by_side)
{
    rendezvous place = {0};
    assert_ok(ferry_graph_begin(stream));
    ferry_stream *branch = ferry_stream_branch(stream);
    assert_ok(ferry_call(stream, take, &place));
    assert_ok(ferry_call(branch, give, &place));
    assert_ok(ferry_stream_join(branch));
    ferry_graph *graph = recorded();
    assert_contains(ferry_graph_describe(graph)->plan, "stream 1: host function", "stream 2: host function");
    assert_ok(ferry_replay(stream, graph, 2));
    assert_ok(ferry_replay(stream, graph, 200));
    assert_ok(ferry_wait(stream));
    assert_int_equal(place.taken, 202);
    ferry_graph_release(graph);
}

static ferry_status add_to_chunk(const ferry_chunk *chunk, void *user)
{
    (void)user;
    return ferry_launch(chunk->stream, kernel_named("add"), ferry_exactly(chunk->count), chunk->arrays[0], 3);
}

TEST(a_pipeline_is_recorded_with_its_streams)
{
    const size_t n = (size_t)5 << 18;
    uint32_t *x = calloc(n, sizeof *x);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(ferry_pipeline(stream, .arrays = {ferry_inout(x, n)}, .work = add_to_chunk, .chunk = 1 << 18));
    ferry_graph *graph = recorded();
    assert_ok(ferry_replay(stream, graph, 3));
    assert_ok(ferry_wait(stream));
    for (size_t i = 0; i < n; i++)
        assert_int_equal(x[i], 9);
    ferry_graph_release(graph);
    free(x);
}

TEST(a_replay_on_another_stream_follows_the_last)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(queue_add(stream, x, 1));
    ferry_graph *graph = recorded();
    ferry_stream *other = ferry_stream_create(device);
    gate held = {0};
    gate_hold(&held, other);
    assert_ok(ferry_replay(other, graph, 1));
    assert_ok(ferry_replay(stream, graph, 1));
    assert_int_equal(ferry_wait_for(stream, 0.05), FERRY_PENDING);
    gate_open(&held);
    assert_all(x, 2);
    ferry_stream_release(other);
    ferry_graph_release(graph);
}

static void replay_on_own_stream(void *graph)
{
    ferry_stream *own = ferry_stream_create(device);
    for (size_t turn = 0; turn < 50; turn++)
        ferry_replay(own, graph, turn == 25 ? 600 : 1);
    ferry_stream_release(own);
}

TEST(threads_may_share_a_graph)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(queue_add(stream, x, 1));
    assert_ok(queue_add(stream, x, 1));
    ferry_graph *graph = recorded();
    os_thread threads[3];
    for (size_t i = 0; i < 3; i++)
        assert_true(os_thread_start(&threads[i], "replay", replay_on_own_stream, graph));
    for (size_t turn = 0; turn < 100; turn++)
        assert_ok(ferry_graph_set(graph, "amount", 1));
    for (size_t i = 0; i < 3; i++)
        os_thread_join(&threads[i]);
    assert_ok(ferry_device_wait(device));
    assert_all(x, 3 * 2 * 649);
    ferry_graph_release(graph);
}

TEST(check_mode_finds_a_race_between_recorded_streams)
{
    ferry_device *checked = ferry_open_with(.check = true);
    ferry_stream *trunk = ferry_default_stream(checked);
    uint32_t *x = ferry_alloc(checked, FERRY_MEM_DEVICE, sizeof *x);
    assert_ok(ferry_graph_begin(trunk));
    ferry_stream *branch = ferry_stream_branch(trunk);
    assert_ok(ferry_fill(trunk, x, "a", 1, 3));
    assert_ok(ferry_fill(branch, x, "b", 1, 3));
    assert_ok(ferry_stream_join(branch));
    ferry_graph *graph = ferry_graph_end(trunk);
    assert_refused(trunk, ferry_replay(trunk, graph, 1), FERRY_ERR_CHECK, "streams.c:");
    assert_ok(ferry_free(x));
    assert_ok(ferry_close(checked));
}

TEST(the_profile_counts_the_launches_of_every_pass)
{
    ferry_device *watched = ferry_open_with(.profile = FERRY_PROFILE_QUIET);
    ferry_stream *own = ferry_default_stream(watched);
    ferry_kernel *touch =
        ferry_kernel_get(ferry_build_text(watched, "kernel void touch(global int *x) { *x = 1; }", NULL), "touch");
    int *x = ferry_alloc(watched, FERRY_MEM_DEVICE, sizeof *x);
    assert_ok(ferry_graph_begin(own));
    assert_ok(ferry_launch(own, touch, ferry_exactly(1), x));
    ferry_graph *graph = ferry_graph_end(own);
    assert_ok(ferry_replay(own, graph, 5));
    assert_ok(ferry_replay(own, graph, 1100));
    assert_ok(ferry_wait(own));
    ferry_profile *profile = ferry_profile_take(watched);
    assert_made(profile);
    assert_int_equal(profile->kernel_count, 1);
    assert_int_equal(profile->kernels[0]->launches, 1105);
    ferry_profile_release(profile);
    assert_ok(ferry_free(x));
    assert_ok(ferry_close(watched));
}

TEST(a_replay_on_another_stream_reads_the_host_array_that_the_last_wrote)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    uint32_t on_host[N] = {0};
    assert_ok(ferry_graph_begin(stream));
    assert_ok(ferry_copy(stream, x, on_host, sizeof on_host));
    assert_ok(queue_add(stream, x, 1));
    assert_ok(ferry_copy(stream, on_host, x, sizeof on_host));
    ferry_graph *graph = recorded();
    ferry_stream *other = ferry_stream_create(device);
    gate held = {0};
    gate_hold(&held, other);
    assert_ok(ferry_replay(other, graph, 1));
    assert_ok(ferry_replay(stream, graph, 1));
    gate_open(&held);
    assert_all(x, 2);
    ferry_stream_release(other);
    ferry_graph_release(graph);
}

TEST(a_recording_whose_first_stream_was_released_ends_on_another)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    ferry_stream *first = ferry_stream_create(device);
    assert_ok(ferry_graph_begin(first));
    assert_ok(queue_add(first, x, 1));
    hand_over(first, stream);
    ferry_stream_release(first);
    assert_ok(queue_add(stream, x, 2));
    ferry_graph *graph = recorded();
    assert_ok(ferry_replay(stream, graph, 2));
    assert_all(x, 6);
    ferry_graph_release(graph);
}

static ferry_graph *record_pipelines(uint32_t *x, size_t n, size_t count)
{
    assert_ok(ferry_graph_begin(stream));
    for (size_t i = 0; i < count; i++)
        assert_ok(ferry_pipeline(stream, .arrays = {ferry_inout(x, n)}, .work = add_to_chunk, .chunk = n / 4));
    return recorded();
}

TEST(pipelines_that_follow_each_other_share_their_scratch_memory)
{
    const size_t n = (size_t)1 << 20;
    uint32_t *x = calloc(n, sizeof *x);
    ferry_graph *one = record_pipelines(x, n, 1);
    ferry_graph *three = record_pipelines(x, n, 3);
    assert_int_equal(ferry_graph_describe(three)->scratch_bytes, ferry_graph_describe(one)->scratch_bytes);
    assert_ok(ferry_replay(stream, three, 2));
    assert_ok(ferry_wait(stream));
    for (size_t i = 0; i < n; i++)
        assert_int_equal(x[i], 18);
    ferry_graph_release(one);
    ferry_graph_release(three);
    free(x);
}

typedef struct {
    uint32_t *x;
    atomic_bool may_start;
    atomic_uint calls;
    ferry_status timed_wait;
} host_task;

static ferry_status queue_once_on_own_stream(void *user)
{
    host_task *own = user;
    while (!own->may_start)
        os_yield();
    ferry_status status = FERRY_OK;
    if (own->calls == 0) {
        own->timed_wait = ferry_wait_for(stream, 0);
        status = queue_add(stream, own->x, 1);
    }
    own->calls++;
    return status;
}

TEST(a_host_function_of_a_long_replay_has_the_stream_for_its_own)
{
    host_task own = {.x = numbers_of(FERRY_MEM_DEVICE, N, 0)};
    assert_ok(ferry_graph_begin(stream));
    assert_ok(ferry_call(stream, queue_once_on_own_stream, &own));
    ferry_graph *graph = recorded();
    assert_ok(ferry_replay(stream, graph, 1500));
    assert_ok(ferry_graph_begin(stream));
    own.may_start = true;
    while (own.calls == 0)
        os_yield();
    ferry_graph *next = recorded();
    assert_all(own.x, 1);
    assert_int_equal(ferry_graph_describe(next)->recorded_launches, 0);
    assert_int_equal(own.timed_wait, FERRY_ERR_INVALID);
    ferry_graph_release(graph);
    ferry_graph_release(next);
}

static void add_through_scratch(ferry_stream *on, uint32_t *x, uint32_t amount)
{
    uint32_t *scratch = ferry_scratch(on, N * sizeof *scratch);
    assert_ok(ferry_fill(on, scratch, &amount, sizeof amount, N));
    assert_ok(ferry_launch(on, kernel_named("add_each"), ferry_exactly(N), x, scratch));
    assert_ok(ferry_free(scratch));
}

TEST(streams_that_run_side_by_side_each_reuse_their_own_scratch_memory)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    uint32_t *y = numbers_of(FERRY_MEM_DEVICE, N, 0);
    assert_ok(ferry_graph_begin(stream));
    ferry_stream *branch = ferry_stream_branch(stream);
    for (uint32_t k = 1; k <= 4; k++) {
        add_through_scratch(stream, x, k);
        add_through_scratch(branch, y, 10 * k);
    }
    assert_ok(ferry_stream_join(branch));
    ferry_graph *graph = recorded();
    assert_int_equal(ferry_graph_describe(graph)->scratch_bytes, sizeof *x * N * 2);
    assert_ok(ferry_replay(stream, graph, 2));
    assert_all(x, 20);
    assert_all(y, 200);
    ferry_graph_release(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_joins_by_an_event_and_leaves_at_the_end),
        cmocka_unit_test(host_functions_of_two_streams_still_run_side_by_side),
        cmocka_unit_test(a_pipeline_is_recorded_with_its_streams),
        cmocka_unit_test(a_replay_on_another_stream_follows_the_last),
        cmocka_unit_test(threads_may_share_a_graph),
        cmocka_unit_test(check_mode_finds_a_race_between_recorded_streams),
        cmocka_unit_test(the_profile_counts_the_launches_of_every_pass),
        cmocka_unit_test(a_replay_on_another_stream_reads_the_host_array_that_the_last_wrote),
        cmocka_unit_test(a_recording_whose_first_stream_was_released_ends_on_another),
        cmocka_unit_test(pipelines_that_follow_each_other_share_their_scratch_memory),
        cmocka_unit_test(a_host_function_of_a_long_replay_has_the_stream_for_its_own),
        cmocka_unit_test(streams_that_run_side_by_side_each_reuse_their_own_scratch_memory),
    };
    return RUN_DEVICE_TESTS(tests);
}
