/* Small inputs are taken at the call, unless queued work may still write them. */
#include "os/clock.h"
#include "support/gate.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

enum {
    SMALL = 16384, /* ints in 64 KiB */
    ROUNDS = 50
};

static ferry_kernel *kernel_named(const char *name)
{
    static const char source[] =
        "kernel void copy(global int *to, global const int *from) { to[get_global_id(0)] = from[get_global_id(0)]; }\n"
        "kernel void scribble(global int *to, global int *from)\n"
        "{ to[get_global_id(0)] = from[get_global_id(0)]; from[get_global_id(0)] = -1; }\n"
        "kernel void cast(global int *to, global const int *from) { scribble(to, (global int *)from); }\n"
        "kernel void distance(global int *to, global const int *a, global const int *b) { *to = (int)(b - a); }\n";
    static ferry_program *program;
    if (!program)
        program = ferry_build_text(device, source, NULL);
    return ferry_kernel_get(program, name);
}

static void count_from(int *values, size_t count, int first)
{
    for (size_t i = 0; i < count; i++)
        values[i] = first + (int)i;
}

static void assert_counts_from(const int *values, size_t count, int first)
{
    for (size_t i = 0; i < count; i++)
        assert_int_equal(values[i], first + (int)i);
}

static int *results(size_t count)
{
    int *memory = ferry_alloc(device, FERRY_MEM_DEVICE, count * sizeof *memory);
    assert_made(memory);
    return memory;
}

static void assert_result(const int *memory, size_t count, int first)
{
    int *seen = malloc(count * sizeof *seen);
    assert_ok(ferry_copy_wait(stream, seen, memory, count * sizeof *seen));
    assert_counts_from(seen, count, first);
    free(seen);
}

/* A copy between two host arrays needs the stream's worker, so what follows it waits in the backlog. */
static void delay(void)
{
    static char ends[2][8 << 20];
    assert_ok(ferry_copy(stream, ends[0], ends[1], sizeof ends[0]));
}

TEST(the_librarys_own_host_functions_hold_no_input_back)
{
    const int order[] = {1, 0};
    const int pair[] = {8, 7};
    int values[4];
    int *gathered = results(2);
    int *out = results(4);
    for (int round = 0; round < ROUNDS; round++) {
        delay();
        assert_ok(ferry_gather(stream, .out = gathered, .type = FERRY_I32, .in = pair, .indices = order,
                               .index_type = FERRY_I32, .count = 2, .bound = 2));
        count_from(values, 4, round);
        assert_ok(ferry_copy(stream, out, values, sizeof values));
        memset(values, 0x42, sizeof values);
        assert_result(out, 4, round);
    }
    assert_result(gathered, 2, 7);
    assert_ok(ferry_free(gathered));
    assert_ok(ferry_free(out));
}

TEST(an_array_may_change_as_soon_as_the_call_returns)
{
    int *values = malloc(SMALL * sizeof *values);
    int *out = results((size_t)ROUNDS * SMALL);
    for (int round = 0; round < ROUNDS; round++) {
        int *to = out + (size_t)round * SMALL;
        if (round == ROUNDS / 2)
            delay();
        count_from(values, SMALL, round * SMALL);
        if (round % 3 == 0)
            ferry_copy(stream, to, values, SMALL * sizeof *values);
        else if (round % 3 == 1)
            ferry_launch(stream, kernel_named("copy"), ferry_exactly(SMALL), to, ferry_in(values, SMALL));
        else
            ferry_map(stream, .out = to, .type = FERRY_I32, .in = values, .count = SMALL, .expression = "x");
        memset(values, 0x42, SMALL * sizeof *values);
    }
    free(values);
    assert_result(out, (size_t)ROUNDS * SMALL, 0);
    assert_ok(ferry_free(out));
}

/* On a CPU, the caller makes such a copy itself if the stream is idle. */
TEST(a_small_upload_keeps_its_place_and_its_pitch)
{
    int *rows = results(12);
    int *seen = results(12);
    for (int is_busy = 0; is_busy < 2; is_busy++) {
        const int values[] = {1, 2, 3, 4};
        assert_ok(ferry_fill(stream, rows, &(int){0}, sizeof(int), 12));
        assert_ok(is_busy ? FERRY_OK : ferry_wait(stream));
        assert_ok(ferry_copy_strided(stream, .to = rows + 5, .from = values, .row_bytes = 2 * sizeof(int), .rows = 2,
                                     .to_row_pitch = 4 * sizeof(int)));
        assert_ok(ferry_launch(stream, kernel_named("copy"), ferry_exactly(12), seen, rows));
        assert_ok(ferry_copy(stream, rows + 5, (const int[]){9}, sizeof(int)));
        int found[12];
        assert_ok(ferry_copy_wait(stream, found, seen, sizeof found));
        assert_memory_equal(found, ((const int[12]){[5] = 1, 2, [9] = 3, 4}), sizeof found);
    }
    assert_ok(ferry_free(rows));
    assert_ok(ferry_free(seen));
}

TEST(an_array_on_the_stack_is_taken_whatever_its_size)
{
    int values[4 * SMALL];
    int *out = results(sizeof values / 2);
    delay();
    count_from(values, 4UL * SMALL, 0);
    ferry_copy(stream, out, values, sizeof values);
    count_from(values, 4UL * SMALL, 4 * SMALL);
    ferry_launch(stream, kernel_named("copy"), ferry_exactly(4 * SMALL), out + 4L * SMALL, ferry_in(values, 4 * SMALL));
    count_from(values, 4UL * SMALL, -7);
    assert_result(out, 8UL * SMALL, 0);
    assert_ok(ferry_free(out));
}

static ferry_status count_from_five(void *values)
{
    count_from(values, 4, 5);
    return FERRY_OK;
}

typedef enum {
    BY_DOWNLOAD,
    BY_KERNEL,
    BY_HOST_FUNCTION,
    WRITER_COUNT
} writer;

TEST(queued_work_that_writes_the_array_still_comes_first_also_through_events)
{
    ferry_stream *chain[] = {ferry_stream_create(device), ferry_stream_create(device), stream};
    int *source = results(4);
    int *out = results(4);
    ferry_copy_wait(stream, source, ((int[]){5, 6, 7, 8}), 4 * sizeof(int));
    for (size_t trial = 0; trial < 3UL * WRITER_COUNT; trial++) {
        int values[4] = {0};
        const size_t first = trial / WRITER_COUNT;
        if (trial % WRITER_COUNT == BY_DOWNLOAD)
            ferry_copy(chain[first], values, source, sizeof values);
        else if (trial % WRITER_COUNT == BY_KERNEL)
            ferry_launch(chain[first], kernel_named("copy"), ferry_exactly(4), ferry_out(values, 4), source);
        else
            ferry_call(chain[first], count_from_five, values);
        for (size_t i = first; i < 2; i++) {
            ferry_event *written = ferry_record(chain[i]);
            ferry_after(chain[i + 1], written);
            ferry_event_release(written);
        }
        ferry_launch(stream, kernel_named("copy"), ferry_exactly(2), out, ferry_in(values, 2));
        ferry_copy(stream, out + 2, values + 2, 2 * sizeof *values);
        assert_result(out, 4, 5);
        assert_ok(ferry_device_wait(device));
    }
    ferry_stream_release(chain[0]);
    ferry_stream_release(chain[1]);
    assert_ok(ferry_free(source));
    assert_ok(ferry_free(out));
}

TEST(no_download_is_forgotten_however_many_are_queued)
{
    static int landings[ROUNDS][100];
    int *memory = results(2UL * ROUNDS);
    int own[ROUNDS];
    count_from(own, ROUNDS, 1);
    ferry_copy(stream, memory, own, sizeof own);
    delay();
    for (int i = 0; i < ROUNDS; i++)
        ferry_copy(stream, landings[i * 7 % ROUNDS], memory + i, sizeof(int));
    for (int i = 0; i < ROUNDS; i++)
        ferry_copy(stream, memory + ROUNDS + i, landings[i * 7 % ROUNDS], sizeof(int));
    assert_result(memory + ROUNDS, ROUNDS, 1);

    /* They are no reason to leave another array untaken. */
    delay();
    for (int i = 0; i < ROUNDS; i++)
        ferry_copy(stream, landings[i], memory + i, sizeof(int));
    count_from(own, ROUNDS, 70);
    ferry_copy(stream, memory, own, sizeof own);
    count_from(own, ROUNDS, 0);
    assert_result(memory, ROUNDS, 70);
    assert_ok(ferry_free(memory));
}

typedef struct {
    int in, out;
} job;

enum {
    JOBS = 600 /* so many that a graph of their copies is replayed by the worker */
};

/* Downloads into each `out`: the first half one by one, and the rest as two slices of rows. */
static void download_outs(ferry_stream *queue, job *jobs, const int *source)
{
    for (int i = 0; i < JOBS / 2; i++)
        ferry_copy(queue, &jobs[i * 7 % (JOBS / 2)].out, source + i * 7 % (JOBS / 2), sizeof(int));
    ferry_copy_strided(queue, .to = &jobs[JOBS / 2].out, .from = source + JOBS / 2, .row_bytes = sizeof(int),
                       .rows = JOBS / 4, .slices = 2, .to_row_pitch = sizeof *jobs);
}

static void upload_members(ferry_stream *queue, int *to, const int *first, bool is_strided)
{
    if (is_strided)
        ferry_copy_strided(queue, .to = to, .from = first, .row_bytes = sizeof(int), .rows = JOBS,
                           .from_row_pitch = sizeof(job));
    for (size_t i = 0; i < JOBS && !is_strided; i++)
        ferry_copy(queue, to + i, (const char *)first + i * sizeof(job), sizeof(int));
}

typedef enum {
    ON_THE_STREAM,
    BEHIND_AN_EVENT,
    IN_AN_EARLIER_GRAPH,
    IN_THE_SAME_GRAPH,
    PLACE_COUNT
} download_place;

TEST(an_input_between_pending_downloads_is_taken_and_one_under_them_is_not)
{
    static job jobs[JOBS];
    int values[JOBS];
    int *source = results(JOBS);
    int *ins = results(JOBS);
    int *outs = results(JOBS);
    ferry_stream *other = ferry_stream_create(device);
    count_from(values, JOBS, 1000);
    assert_ok(ferry_copy_wait(stream, source, values, sizeof values));
    for (int trial = 0; trial < 2 * PLACE_COUNT; trial++) {
        const download_place place = (download_place)(trial / 2);
        for (int i = 0; i < JOBS; i++)
            jobs[i] = (job){.in = trial + i};
        ferry_graph *graph = NULL;
        if (place >= IN_AN_EARLIER_GRAPH) {
            ferry_graph_begin(stream);
            download_outs(stream, jobs, source);
            if (place == IN_THE_SAME_GRAPH)
                upload_members(stream, ins, &jobs->in, trial % 2);
            graph = ferry_graph_end(stream);
        }
        delay();
        if (graph)
            assert_ok(ferry_replay(stream, graph, 4));
        else
            download_outs(stream, jobs, source);
        ferry_stream *reader = place == BEHIND_AN_EVENT ? other : stream;
        if (reader == other) {
            ferry_event *downloaded = ferry_record(stream);
            ferry_after(other, downloaded);
            ferry_event_release(downloaded);
        }
        if (place != IN_THE_SAME_GRAPH)
            upload_members(reader, ins, &jobs->in, trial % 2);
        upload_members(reader, outs, &jobs->out, trial % 2);
        for (int i = 0; i < JOBS; i++)
            jobs[i].in = -1;
        assert_ok(ferry_wait(reader));
        assert_result(ins, JOBS, trial);
        assert_result(outs, JOBS, 1000);
        ferry_graph_release(graph);
    }
    ferry_stream_release(other);
    assert_ok(ferry_free(source));
    assert_ok(ferry_free(ins));
    assert_ok(ferry_free(outs));
}

static ferry_status upload_own_array(void *out)
{
    int values[4];
    count_from(values, 4, 9);
    const ferry_status status = ferry_copy(stream, out, values, sizeof values);
    count_from(values, 4, 0);
    return status;
}

TEST(a_host_function_may_pass_an_array_of_its_own)
{
    int *out = results(4);
    static gate start;
    static int other[4];
    gate_hold(&start, stream);
    ferry_call(stream, upload_own_array, out);
    ferry_call(stream, count_from_five, other);
    gate_open(&start);
    assert_ok(ferry_wait(stream));
    assert_result(out, 4, 9);
    assert_ok(ferry_free(out));
}

static void dawdle(void *unused)
{
    (void)unused;
    os_sleep(0.01);
}

static ferry_status dawdle_then_count(void *pointer)
{
    dawdle(NULL);
    return count_from_five(*(int **)pointer);
}

TEST(a_stack_array_is_safe_behind_a_host_function)
{
    ferry_stream *other = ferry_stream_create(device);
    int *out = results(4);
    int values[4];
    for (int trial = 0; trial < 6; trial++) {
        ferry_stream *held = trial % 2 ? other : stream;
        assert_ok(ferry_defer(held, dawdle, NULL));
        ferry_event *done = ferry_record(held);
        ferry_after(stream, done);
        ferry_event_release(done);
        count_from(values, 4, trial);
        if (trial / 2 == 0)
            ferry_copy(stream, out, values, sizeof values);
        else if (trial / 2 == 1)
            ferry_launch(stream, kernel_named("copy"), ferry_exactly(4), out, ferry_in(values, 4));
        else
            ferry_map(stream, .out = out, .type = FERRY_I32, .in = values, .count = 4, .expression = "x");
        memset(values, 0x42, sizeof values);
        assert_result(out, 4, trial);
    }

    /* The function may still be the one to fill it, by whatever way it has the address. */
    int **way = malloc(sizeof *way);
    *way = values;
    ferry_call(stream, dawdle_then_count, (void *)way);
    ferry_copy(stream, out, values, sizeof values);
    assert_result(out, 4, 5);
    free((void *)way);
    ferry_stream_release(other);
    assert_ok(ferry_free(out));
}

TEST(behind_a_host_function_that_waits_for_the_caller_a_changed_stack_array_is_refused)
{
    static gate closed;
    int *out = results(8);
    int kept[4];
    int changed[4];
    count_from(kept, 4, 1);
    count_from(changed, 4, 9);
    gate_hold(&closed, stream);
    assert_ok(ferry_copy(stream, out, kept, sizeof kept));
    assert_ok(ferry_launch(stream, kernel_named("copy"), ferry_exactly(4), out + 4, ferry_in(changed, 4)));
    changed[3] = 0;
    gate_open(&closed);
    assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "the stack array", "changed");
    assert_result(out, 4, 1);
    assert_ok(ferry_free(out));
}

TEST(a_host_function_with_a_pointer_to_the_stack_may_write_there_however_late)
{
    static gate closed;
    int *out = results(4);
    int filled[4] = {0};
    gate_hold(&closed, stream);
    ferry_call(stream, count_from_five, filled);
    assert_ok(ferry_copy(stream, out, filled, sizeof filled));
    gate_open(&closed);
    assert_result(out, 4, 5);
    assert_ok(ferry_free(out));
}

TEST(small_inputs_that_overlap_still_alias)
{
    _Alignas(128) const int values[64] = {0};
    int distance = 0;
    ferry_launch(stream, kernel_named("distance"), ferry_exactly(1), ferry_out(&distance, 1), ferry_in(values, 64),
                 ferry_in(values + 32, 8));
    assert_ok(ferry_wait(stream));
    assert_int_equal(distance, 32);
}

TEST(a_kernel_that_writes_its_input_leaves_the_array_alone)
{
    if (ferry_device_describe(device)->is_checked)
        skip(); /* it refuses the write */
    static _Alignas(128) int values[4 * SMALL];
    int *out = results(4UL * SMALL);
    count_from(values, 4UL * SMALL, 3);
    for (size_t trial = 0; trial < 8; trial++) {
        const size_t count = trial & 1 ? 4 * SMALL : 8;
        if (trial == 4)
            assert_ok(ferry_mirror(device, .host = values, .bytes = sizeof values));
        ferry_launch(stream, kernel_named(trial & 2 ? "cast" : "scribble"), ferry_exactly(count), out,
                     ferry_in(values, count));
        assert_result(out, count, 3);
        if (trial >= 4)
            assert_ok(ferry_invalidate(values, sizeof values));
        assert_counts_from(values, 4UL * SMALL, 3);
    }
    assert_ok(ferry_unmirror(values));
    assert_ok(ferry_free(out));
}

TEST(a_bound_array_serves_several_launches_and_comes_back_once)
{
    int values[8];
    int copied[8] = {0};
    count_from(values, 8, 20);
    int *in = ferry_bind(stream, ferry_in(values, 8));
    int *out = ferry_bind(stream, ferry_out(copied, 8));
    assert_int_equal(out == copied, ferry_device_describe(device)->uses_host_memory_in_place);
    for (int half = 0; half < 8; half += 4)
        ferry_launch(stream, kernel_named("copy"), ferry_exactly(4), ferry_out(out + half, 4), ferry_in(in + half, 4));
    int *unrelated = results(8);
    assert_refused(stream, ferry_unbind(stream, out == copied ? unrelated : copied, ferry_out(copied, 8)),
                   FERRY_ERR_INVALID, "not what ferry_bind returned");
    assert_ok(ferry_free(unrelated));
    assert_ok(ferry_unbind(stream, in, ferry_in(values, 8)));
    assert_ok(ferry_unbind(stream, out, ferry_out(copied, 8)));
    assert_ok(ferry_wait(stream));
    assert_counts_from(copied, 8, 20);

    ferry_memory_usage usage;
    assert_ok(ferry_memory_describe(device, &usage));
    assert_int_equal(usage.in_use, 0);
    assert_not_made(ferry_bind(stream, ferry_null()), FERRY_ERR_INVALID, "only a range");
    assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "only a range");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_librarys_own_host_functions_hold_no_input_back),
        cmocka_unit_test(an_array_may_change_as_soon_as_the_call_returns),
        cmocka_unit_test(a_small_upload_keeps_its_place_and_its_pitch),
        cmocka_unit_test(an_array_on_the_stack_is_taken_whatever_its_size),
        cmocka_unit_test(queued_work_that_writes_the_array_still_comes_first_also_through_events),
        cmocka_unit_test(no_download_is_forgotten_however_many_are_queued),
        cmocka_unit_test(an_input_between_pending_downloads_is_taken_and_one_under_them_is_not),
        cmocka_unit_test(a_host_function_may_pass_an_array_of_its_own),
        cmocka_unit_test(a_stack_array_is_safe_behind_a_host_function),
        cmocka_unit_test(behind_a_host_function_that_waits_for_the_caller_a_changed_stack_array_is_refused),
        cmocka_unit_test(a_host_function_with_a_pointer_to_the_stack_may_write_there_however_late),
        cmocka_unit_test(small_inputs_that_overlap_still_alias),
        cmocka_unit_test(a_kernel_that_writes_its_input_leaves_the_array_alone),
        cmocka_unit_test(a_bound_array_serves_several_launches_and_comes_back_once),
    };
    return RUN_DEVICE_TESTS(tests);
}
