#include "base/numbers.h"
#include "pipeline/blend.h"
#include "support/gate.h"

#include <string.h>

#define BUDGET MIB
#define LARGE (4 * BUDGET / sizeof(uint32_t) + 7)

static ferry_program *program;
static uint32_t *in;
static uint32_t *out;

static int set_up(void **state)
{
    (void)state;
    device = ferry_open_with(.memory_limit = BUDGET);
    stream = ferry_default_stream(device);
    program = blend_build(device);
    in = random_items(LARGE, 1);
    out = random_items(LARGE, 2);
    return 0;
}

static int tear_down(void **state)
{
    free(in);
    free(out);
    return close_test_device(state);
}

static void assert_nothing_left(void)
{
    ferry_memory_usage usage;
    assert_ok(ferry_device_wait(device));
    assert_ok(ferry_memory_describe(device, &usage));
    assert_int_equal(usage.in_use + usage.pinned, 0);
}

TEST(every_shape_of_chunk_and_halo_gives_the_whole_result)
{
    uint64_t seed = 3;
    for (int round = 0; round < 120; round++) {
        blend_job job = {.programs = {program}, .halo = next_random(&seed) % 6, .width = 1 + next_random(&seed) % 3};
        const size_t rows = 1 + next_random(&seed) % 40;
        const size_t chunk = 1 + next_random(&seed) % 12;
        const size_t n = rows * job.width;
        out[n] = 77;
        assert_ok(ferry_pipeline(stream, .arrays = {ferry_in(in, n), ferry_out(out, n)}, .count = rows,
                                 .halo = job.halo, .chunk = chunk, .depth = (unsigned)round % 6, .work = blend_work,
                                 .user = &job));
        assert_ok(ferry_wait(stream));
        assert_blended(&job, out, in, rows);
        assert_int_equal(out[n], 77);
        assert_int_equal(job.chunks, divide_up(rows, chunk));
    }
    assert_nothing_left();
}

TEST(arrays_four_times_the_budget_run_without_the_caller_waiting)
{
    blend_job job = {.programs = {program}, .halo = 2, .width = 1};
    uint32_t *pinned = ferry_alloc(device, FERRY_MEM_PINNED, LARGE * sizeof *pinned);
    gate barrier = {0};
    gate_hold(&barrier, stream);
    for (int repeat = 0; repeat < 3; repeat++)
        ferry_pipeline(stream, .arrays = {ferry_in(in, LARGE), ferry_out(pinned, LARGE)}, .halo = 2, .work = blend_work,
                       .user = &job);
    ferry_pipeline(stream, .arrays = {ferry_in(pinned, LARGE), ferry_out(out, LARGE)}, .halo = 2, .work = blend_work,
                   .user = &job);
    ferry_free(pinned);
    gate_open(&barrier);
    assert_ok(ferry_wait(stream));

    uint32_t *once = blend_in_c(&job, in, LARGE);
    assert_blended(&job, out, once, LARGE);
    free(once);
    assert_nothing_left();
}

TEST(an_array_is_updated_in_place)
{
    for (int as_two = 0; as_two <= 1; as_two++) {
        blend_job job = {.programs = {program}, .width = 1, .in_place = !as_two};
        memcpy(out, in, LARGE * sizeof *in);
        if (as_two)
            ferry_pipeline(stream, .arrays = {ferry_in(out, LARGE), ferry_out(out, LARGE)}, .work = blend_work,
                           .user = &job);
        else
            ferry_pipeline(stream, .arrays = {ferry_inout(out, LARGE)}, .work = blend_work, .user = &job);
        assert_ok(ferry_wait(stream));
        assert_blended(&job, out, in, LARGE);
    }
}

static ferry_status accumulate(const ferry_chunk *chunk, void *total)
{
    if (chunk->first % 1000 != 0)
        return FERRY_ERR_USER;
    return ferry_launch(chunk->stream, ferry_kernel_get(program, "fold"), ferry_exactly(1), total, chunk->arrays[0],
                        chunk->count, 3, chunk->first > 0);
}

TEST(chunks_start_at_multiples_and_accumulate_in_order)
{
    uint32_t *total = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof *total);
    uint32_t result = 0;
    ferry_pipeline(stream, .arrays = {ferry_in(in, LARGE)}, .multiple = 1000, .work = accumulate, .user = total);
    assert_ok(ferry_copy_wait(stream, &result, total, sizeof result));
    ferry_free(total);
    uint32_t expected = 0;
    for (size_t i = 0; i < LARGE; i++)
        expected = expected * 3 + in[i];
    assert_int_equal(result, expected);
}

typedef struct {
    blend_job job; /* first, so that blend_work can take the whole */
    size_t available;
    size_t produced;
    size_t consumed;
    size_t done;
    size_t cancel_after;
    uint64_t seed;
} flow;

static ferry_status produce(void *items, size_t *count, void *user)
{
    flow *data = user;
    *count = smaller(smaller(*count, 1 + next_random(&data->seed) % 5000), data->available - data->produced);
    memcpy(items, in + data->produced, *count * sizeof *in);
    data->produced += *count;
    return FERRY_OK;
}

static ferry_status consume(const void *items, size_t first, size_t count, void *user)
{
    flow *data = user;
    if (first != data->consumed)
        return FERRY_ERR_USER;
    memcpy(out + first, items, count * sizeof *out);
    data->consumed += count;
    return FERRY_OK;
}

static ferry_status note_progress(size_t done, void *user)
{
    flow *data = user;
    if (done <= data->done)
        return FERRY_ERR_INVALID;
    data->done = done;
    return data->cancel_after && done > data->cancel_after ? ferry_set_error(FERRY_ERR_USER, "enough") : FERRY_OK;
}

static void check_flow(size_t count, size_t halo, size_t chunk, unsigned depth)
{
    flow data = {.job = {.programs = {program}, .halo = halo, .width = 1}, .available = count};
    assert_ok(ferry_pipeline(stream, .produce = produce, .produced_bytes = sizeof *in, .consume = consume,
                             .consumed_bytes = sizeof *out, .progress = note_progress, .halo = halo, .chunk = chunk,
                             .depth = depth, .work = blend_work, .user = &data));
    assert_int_equal(data.consumed, count);
    assert_int_equal(data.done, count);
    assert_blended(&data.job, out, in, count);
}

TEST(a_producer_of_unknown_length_feeds_a_consumer)
{
    for (size_t count = 0; count <= 13; count++) {
        for (size_t halo = 0; halo <= 6; halo += 3)
            check_flow(count, halo, 4, 1 + (unsigned)count % 3);
    }
    check_flow(LARGE, 2, 0, 0);
    assert_nothing_left();
}

TEST(a_count_stops_a_producer_that_has_more)
{
    flow data = {.job = {.programs = {program}, .halo = 1, .width = 1}, .available = LARGE};
    ferry_pipeline(stream, .produce = produce, .produced_bytes = sizeof *in, .arrays = {ferry_out(out, 100)}, .halo = 1,
                   .chunk = 30, .work = blend_work, .user = &data);
    assert_ok(ferry_wait(stream));
    assert_int_equal(data.produced, 100);
    assert_blended(&data.job, out, in, 100);
}

TEST(cancelling_keeps_what_was_done_and_stops_the_rest)
{
    flow data = {.job = {.programs = {program}, .width = 1}, .cancel_after = LARGE / 4};
    memset(out, 0, LARGE * sizeof *out);
    assert_refused(stream,
                   ferry_pipeline(stream, .arrays = {ferry_in(in, LARGE), ferry_out(out, LARGE)},
                                  .progress = note_progress, .work = blend_work, .user = &data),
                   FERRY_ERR_USER, "enough");
    assert_in_range(data.done, LARGE / 4, LARGE / 2);
    assert_blended(&data.job, out, in, data.done);
    assert_int_equal(sum_in_c(out + LARGE / 2, LARGE / 2), 0);
    assert_nothing_left();
}

static ferry_status fail_silently(const ferry_chunk *chunk, void *user)
{
    (void)user;
    return chunk->first > 0 ? FERRY_ERR_IO : FERRY_OK;
}

static ferry_status launch_wrongly(const ferry_chunk *chunk, void *user)
{
    (void)user;
    ferry_launch(chunk->stream, ferry_kernel_get(program, "blend"), ferry_exactly(1));
    return FERRY_OK;
}

TEST(a_failure_of_the_work_is_reported_once_and_downloads_nothing)
{
    assert_refused(stream, ferry_pipeline(stream, .arrays = {ferry_in(in, LARGE)}, .work = fail_silently), FERRY_ERR_IO,
                   "pipeline.c:", ".work returned FERRY_ERR_IO");
    memcpy(out, in, LARGE * sizeof *in);
    ferry_pipeline(stream, .arrays = {ferry_inout(out, LARGE)}, .work = launch_wrongly);
    assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "blend");
    assert_true(memcmp(out, in, LARGE * sizeof *in) == 0);
    assert_nothing_left();
}

static ferry_status refuse(void *unused)
{
    (void)unused;
    return ferry_set_error(FERRY_ERR_IO, "no input");
}

TEST(an_earlier_failure_skips_the_whole_pipeline)
{
    blend_job job = {.programs = {program}, .width = 1, .in_place = true};
    memcpy(out, in, LARGE * sizeof *in);
    gate barrier = {0};
    gate_hold(&barrier, stream);
    ferry_call(stream, refuse, NULL);
    ferry_pipeline(stream, .arrays = {ferry_inout(out, LARGE)}, .work = blend_work, .user = &job);
    gate_open(&barrier);
    assert_error(ferry_wait(stream), FERRY_ERR_IO, "no input");
    assert_true(memcmp(out, in, LARGE * sizeof *in) == 0);
    assert_nothing_left();
}

#define assert_invalid(words, ...) \
    assert_refused(stream, ferry_pipeline(stream, __VA_ARGS__), FERRY_ERR_INVALID, "pipeline.c:", words)

TEST(mistakes_are_refused_before_any_work)
{
    blend_job job = {0};
    uint32_t *pinned = ferry_alloc(device, FERRY_MEM_PINNED, 40);
    assert_invalid(".work is not set", .arrays = {ferry_in(in, 10)});
    assert_invalid("array 1: its 11 elements", .arrays = {ferry_in(in, 10), ferry_out(out, 11)}, .work = blend_work);
    assert_invalid("array 1: it is not from ferry_in", .arrays = {ferry_in(in, 9), ferry_local(4)}, .work = blend_work);
    assert_invalid("allocation ends after 40", .arrays = {ferry_in(pinned, 11)}, .work = blend_work);
    assert_invalid("0 and 1 overlap", .arrays = {ferry_in(in, 10), ferry_out(in + 1, 10)}, .work = blend_work);
    assert_invalid("halo", .arrays = {ferry_in(in, 10), ferry_out(in, 10)}, .halo = 1, .work = blend_work);
    assert_invalid("no array is only read", .arrays = {ferry_inout(out, 10)}, .halo = 1, .work = blend_work);
    assert_invalid(".produced_bytes", .produce = produce, .work = blend_work);
    assert_invalid(".multiple", .arrays = {ferry_in(in, 10)}, .chunk = 2, .multiple = 4, .work = blend_work);
    assert_invalid("NULL", .arrays = {ferry_in((uint32_t *)NULL, 10)}, .work = blend_work);
    assert_refused(stream, ferry_pipeline(stream, .arrays = {ferry_in(in, 10)}, .depth = 17, .work = blend_work),
                   FERRY_ERR_LIMIT, ".depth");
    assert_refused(stream, ferry_pipeline(stream, .arrays = {ferry_in(in, LARGE)}, .count = 1, .work = blend_work),
                   FERRY_ERR_OUT_OF_MEMORY, "smallest chunk", "is free");
    assert_ok(ferry_pipeline(stream, .arrays = {ferry_in(in, 0)}, .work = blend_work, .user = &job));
    assert_int_equal(job.chunks, 0);
    ferry_free(pinned);
    assert_nothing_left();
}

TEST(items_of_most_of_the_budget_go_one_at_a_time)
{
    blend_job job = {.programs = {program}, .width = BUDGET / 3 / sizeof *in};
    ferry_pipeline(stream, .arrays = {ferry_in(in, 3 * job.width), ferry_out(out, 3 * job.width)}, .count = 3,
                   .work = blend_work, .user = &job);
    assert_ok(ferry_wait(stream));
    assert_blended(&job, out, in, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_of_chunk_and_halo_gives_the_whole_result),
        cmocka_unit_test(arrays_four_times_the_budget_run_without_the_caller_waiting),
        cmocka_unit_test(an_array_is_updated_in_place),
        cmocka_unit_test(chunks_start_at_multiples_and_accumulate_in_order),
        cmocka_unit_test(a_producer_of_unknown_length_feeds_a_consumer),
        cmocka_unit_test(a_count_stops_a_producer_that_has_more),
        cmocka_unit_test(cancelling_keeps_what_was_done_and_stops_the_rest),
        cmocka_unit_test(a_failure_of_the_work_is_reported_once_and_downloads_nothing),
        cmocka_unit_test(an_earlier_failure_skips_the_whole_pipeline),
        cmocka_unit_test(mistakes_are_refused_before_any_work),
        cmocka_unit_test(items_of_most_of_the_budget_go_one_at_a_time),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down) != 0;
}
