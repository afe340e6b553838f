#include "steps.h"
#include "support/child.h"

#include <string.h>

static size_t in_use(void)
{
    ferry_memory_usage usage;
    assert_ok(ferry_memory_describe(device, &usage));
    return usage.in_use;
}

TEST(every_kind_of_memory_is_replayed_few_times_and_many)
{
    for (ferry_memory_kind kind = FERRY_MEM_DEVICE; kind <= FERRY_MEM_MANAGED; kind++) {
        uint32_t *x = numbers_of(kind, N + 3, 0) + 3;
        assert_ok(ferry_graph_begin(stream));
        assert_ok(queue_add(stream, x, 1));
        ferry_graph *graph = recorded();
        assert_ok(ferry_replay(stream, graph, 2));
        assert_ok(ferry_replay(stream, graph, 1001));
        assert_all(x, 1003);
        if (kind != FERRY_MEM_DEVICE)
            x[0] = 0;
        assert_ok(ferry_replay(stream, graph, 1));
        assert_elements(x, (const uint32_t[]){kind == FERRY_MEM_DEVICE ? 1004 : 1}, FERRY_U32, 1);
        ferry_graph_release(graph);
        assert_ok(ferry_free(x - 3));
    }
}

TEST(a_replay_after_a_free_is_refused_even_if_the_address_is_in_use_again)
{
    for (ferry_memory_kind kind = FERRY_MEM_DEVICE; kind <= FERRY_MEM_MANAGED; kind++) {
        uint32_t *kept = numbers_of(FERRY_MEM_DEVICE, N, 0);
        uint32_t *x = numbers_of(kind, N, 0);
        assert_ok(ferry_graph_begin(stream));
        assert_ok(queue_add(stream, kept, 1));
        assert_ok(queue_add(stream, x, 1));
        ferry_graph *graph = recorded();
        assert_ok(ferry_free(x));
        uint32_t *successor = numbers_of(kind, N, 5);
        assert_refused(stream, ferry_replay(stream, graph, 1), FERRY_ERR_INVALID, "has been freed", "steps.h:");
        assert_refused(stream, ferry_replay_while(stream, graph, successor, 1), FERRY_ERR_INVALID, "has been freed");
        assert_all(successor, 5);
        assert_all(kept, 0);
        ferry_graph_release(graph);
    }
}

TEST(a_queued_replay_keeps_memory_that_is_freed_behind_it)
{
    if (is_checked())
        skip();
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    uint32_t *y = numbers_of(FERRY_MEM_DEVICE, N, 2);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(ferry_launch(stream, kernel_named("add_each"), ferry_exactly(N), x, y));
    ferry_graph *graph = recorded();
    ferry_stream *other = ferry_stream_create(device);
    gate held = {0};
    gate_hold(&held, other);
    assert_ok(ferry_replay(other, graph, 2000));
    ferry_graph_release(graph);
    assert_ok(ferry_free(y));
    assert_ok(ferry_trim(device));
    uint32_t *successor = numbers_of(FERRY_MEM_DEVICE, N, 77);
    gate_open(&held);
    assert_ok(ferry_wait(other));
    assert_all(x, 4000);
    assert_all(successor, 77);
    ferry_stream_release(other);
}

TEST(the_graph_owns_what_is_freed_while_it_is_recorded)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    const size_t before = in_use();
    uint32_t *table = numbers_of(FERRY_MEM_DEVICE, N, 100);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(ferry_launch(stream, kernel_named("add_each"), ferry_exactly(N), x, table));
    assert_ok(ferry_free(table));
    for (uint32_t k = 1; k <= 10; k++) {
        uint32_t *scratch = ferry_scratch(stream, N * sizeof *scratch);
        assert_ok(ferry_fill(stream, scratch, &k, sizeof k, N));
        assert_ok(ferry_launch(stream, kernel_named("add_each"), ferry_exactly(N), x, scratch));
        assert_ok(ferry_free(scratch));
    }
    ferry_graph *graph = recorded();
    assert_int_equal(ferry_graph_describe(graph)->scratch_bytes, sizeof *x * N * 2);
    uint32_t *neighbour = numbers_of(FERRY_MEM_DEVICE, N, 9);
    assert_ok(ferry_replay(stream, graph, 3));
    assert_all(x, 3 * 155);
    assert_all(neighbour, 9);
    assert_ok(ferry_free(neighbour));
    ferry_graph_release(graph);
    assert_int_equal(in_use(), before);
}

TEST(a_mirror_that_ends_during_the_recording_is_refused)
{
    enum {
        PAGE = 1 << 16
    };
    char *room = calloc(2, PAGE);
    uint32_t *x = (void *)(room + PAGE - (uintptr_t)room % PAGE);
    assert_ok(ferry_mirror(device, x, PAGE));
    assert_ok(ferry_graph_begin(stream));
    assert_ok(queue_add(stream, x, 1));
    assert_ok(ferry_unmirror(x));
    assert_not_made(ferry_graph_end(stream), FERRY_ERR_INVALID, "freed since");
    free(room);
}

__attribute__((noinline)) static void upload_from_own_frame(uint32_t *x)
{
    uint32_t local[16 * N] = {0};
    assert_ok(ferry_copy(stream, x, local, N * sizeof *x));
}

TEST(an_array_of_a_function_that_has_returned_is_refused)
{
    /* A sanitizer moves such arrays off the stack, and finds the mistake itself. */
    if (SANITIZED)
        skip();
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    assert_ok(ferry_graph_begin(stream));
    upload_from_own_frame(x);
    assert_not_made(ferry_graph_end(stream), FERRY_ERR_INVALID, "memory.c:", "on the stack", "has returned");
}

TEST(library_calls_replay_with_their_scratch_and_their_checks)
{
    const size_t n = 70001;
    uint32_t *keys = malloc(n * sizeof *keys);
    uint32_t *sums = ferry_alloc(device, FERRY_MEM_DEVICE, n * sizeof *sums);
    uint32_t *picked = numbers_of(FERRY_MEM_DEVICE, 1, 0);
    uint32_t index = 0;
    uint32_t total = 0;
    /* Behind the strict driver, pocl takes minutes to compile a GPU's sort with its usual tiles. */
    if (ferry_get_family(device) == FERRY_FAMILY_PORTABLE)
        assert_ok(ferry_set_tuning(device, "sort.items=3,sort.run=512,scan.vectors=1"));
    assert_ok(ferry_graph_begin(stream));
    assert_ok(ferry_sort(stream, FERRY_U32, keys, n));
    assert_ok(ferry_prefix_sum(stream, FERRY_U32, sums, keys, n));
    assert_ok(ferry_sum(stream, FERRY_U32, &total, keys, n));
    assert_ok(ferry_gather(stream, .out = picked, .type = FERRY_U32, .in = sums, .indices = &index,
                           .index_type = FERRY_U32, .count = 1, .bound = n));
    ferry_graph *graph = recorded();
    for (uint32_t turn = 1; turn <= 3; turn++) {
        for (size_t i = 0; i < n; i++)
            keys[i] = turn * (uint32_t)(n - 1 - i);
        index = 1000 * turn;
        assert_ok(ferry_replay(stream, graph, 2));
        assert_elements(picked, (const uint32_t[]){turn * (index * (index - 1) / 2)}, FERRY_U32, 1);
        assert_int_equal(total, (uint32_t)(turn * (n * (n - 1) / 2)));
    }
    index = (uint32_t)n;
    ferry_replay(stream, graph, 1);
    assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "ferry_gather", "indices[0]");
    index = 2;
    assert_ok(ferry_replay(stream, graph, 1));
    assert_elements(picked, (const uint32_t[]){3}, FERRY_U32, 1);
    ferry_graph_release(graph);
    free(keys);
    assert_ok(ferry_set_tuning(device, NULL));
}

TEST(a_replay_is_refused_while_its_host_array_is_mirrored)
{
    enum {
        PAGE = 1 << 16
    };
    char *room = calloc(2, PAGE);
    uint32_t *x = (void *)(room + PAGE - (uintptr_t)room % PAGE);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(ferry_launch(stream, kernel_named("add"), ferry_exactly(N), ferry_inout(x, N), 1));
    ferry_graph *graph = recorded();
    assert_ok(ferry_mirror(device, x, PAGE));
    assert_refused(stream, ferry_replay(stream, graph, 1), FERRY_ERR_INVALID, "memory.c:", "now in the mirrored");
    assert_ok(ferry_unmirror(x));
    assert_ok(ferry_replay(stream, graph, 2));
    assert_ok(ferry_wait(stream));
    assert_all(x, 2);
    ferry_graph_release(graph);
    free(room);
}

TEST(a_recording_owns_freed_memory_that_another_has_used_meanwhile)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    uint32_t *table = numbers_of(FERRY_MEM_DEVICE, N, 5);
    ferry_stream *other = ferry_stream_create(device);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(ferry_launch(stream, kernel_named("add_each"), ferry_exactly(N), x, table));
    assert_ok(ferry_graph_begin(other));
    assert_ok(queue_add(other, table, 1));
    ferry_graph_release(ferry_graph_end(other));
    assert_ok(ferry_free(table));
    ferry_graph *graph = recorded();
    assert_ok(ferry_replay(stream, graph, 2));
    assert_all(x, 10);
    ferry_stream_release(other);
    ferry_graph_release(graph);
}

TEST(a_second_free_of_what_a_graph_owns_is_refused)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    const size_t before = in_use();
    uint32_t *table = numbers_of(FERRY_MEM_DEVICE, N, 100);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(ferry_launch(stream, kernel_named("add_each"), ferry_exactly(N), x, table));
    assert_ok(ferry_free(table));
    assert_error(ferry_free(table), FERRY_ERR_INVALID, "already freed at", "memory.c:");
    ferry_graph *graph = recorded();
    assert_error(ferry_free(table), FERRY_ERR_INVALID, "already freed at");
    assert_ok(ferry_replay(stream, graph, 2));
    assert_all(x, 200);
    ferry_graph_release(graph);
    assert_error(ferry_free(table), FERRY_ERR_INVALID, "already freed");
    assert_int_equal(in_use(), before);
}

TEST(scratch_that_a_recording_gives_out_again_is_freed_once_more)
{
    const size_t before = in_use();
    for (int outlives_graph = 0; outlives_graph < 2; outlives_graph++) {
        assert_ok(ferry_graph_begin(stream));
        uint32_t *first = ferry_scratch(stream, N * sizeof *first);
        assert_ok(ferry_fill(stream, first, &(uint32_t){1}, sizeof *first, N));
        assert_ok(ferry_free(first));
        uint32_t *second = ferry_scratch(stream, N * sizeof *second);
        assert_ptr_equal(second, first);
        assert_ok(ferry_fill(stream, second, &(uint32_t){2}, sizeof *second, N));
        ferry_graph *graph = recorded();
        assert_ok(ferry_replay(stream, graph, 1));
        if (outlives_graph)
            ferry_graph_release(graph);
        assert_all(second, 2);
        assert_ok(ferry_free(second));
        assert_error(ferry_free(second), FERRY_ERR_INVALID, "already freed");
        if (!outlives_graph)
            ferry_graph_release(graph);
        assert_int_equal(in_use(), before);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_memory_is_replayed_few_times_and_many),
        cmocka_unit_test(a_replay_after_a_free_is_refused_even_if_the_address_is_in_use_again),
        cmocka_unit_test(a_queued_replay_keeps_memory_that_is_freed_behind_it),
        cmocka_unit_test(the_graph_owns_what_is_freed_while_it_is_recorded),
        cmocka_unit_test(a_mirror_that_ends_during_the_recording_is_refused),
        cmocka_unit_test(an_array_of_a_function_that_has_returned_is_refused),
        cmocka_unit_test(library_calls_replay_with_their_scratch_and_their_checks),
        cmocka_unit_test(a_replay_is_refused_while_its_host_array_is_mirrored),
        cmocka_unit_test(a_recording_owns_freed_memory_that_another_has_used_meanwhile),
        cmocka_unit_test(a_second_free_of_what_a_graph_owns_is_refused),
        cmocka_unit_test(scratch_that_a_recording_gives_out_again_is_freed_once_more),
    };
    return RUN_DEVICE_TESTS(tests);
}
