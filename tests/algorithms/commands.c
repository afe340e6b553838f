/* Small calls are one launch each, on state that the stream keeps from one to the next. */
#include "stream/listener.h"

#include "support/arrays.h"
#include "support/gate.h"

#include <pthread.h>
#include <stdlib.h>

/* Several tiles, or blocks, of every family. */
#define COUNT ((size_t)140001)
#define BINS 64

static uint32_t samples[COUNT];

typedef struct {
    ferry_stream *stream;
    uint32_t *in, *sums, *chosen, *counts;
    uint64_t *selected;
} arrays;

static arrays make_arrays(ferry_stream *queue)
{
    ferry_device *owner = ferry_stream_device(queue);
    const arrays made = {queue,
                         ferry_alloc(owner, FERRY_MEM_DEVICE, sizeof samples),
                         ferry_alloc(owner, FERRY_MEM_DEVICE, sizeof samples),
                         ferry_alloc(owner, FERRY_MEM_DEVICE, sizeof samples),
                         ferry_alloc(owner, FERRY_MEM_DEVICE, BINS * sizeof(uint32_t)),
                         ferry_alloc(owner, FERRY_MEM_DEVICE, sizeof(uint64_t))};
    assert_ok(ferry_copy_wait(queue, made.in, samples, sizeof samples));
    return made;
}

static void free_arrays(const arrays *data)
{
    void *const all[] = {data->in, data->sums, data->chosen, data->counts, data->selected};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        assert_ok(ferry_free(all[i]));
}

/* Each `first` gives the tiles other totals, so what an earlier launch has left is never right by chance. */
static void queue_three(const arrays *data, size_t first, size_t count)
{
    const uint32_t *in = data->in + first;
    ferry_prefix_sum(data->stream, FERRY_U32, data->sums, in, count);
    ferry_select(data->stream, .out = data->chosen, .type = FERRY_U32, .in = in, .count = count, .predicate = "x < 20",
                 .selected = data->selected);
    ferry_histogram(data->stream, .type = FERRY_U32, .in = in, .count = count, .counts = data->counts, .bins = BINS);
}

static bool three_are_right(const arrays *data, size_t first, size_t count)
{
    uint32_t *sums = malloc(sizeof samples);
    uint32_t *chosen = malloc(sizeof samples);
    uint32_t counts[BINS];
    uint64_t selected = 0;
    ferry_copy(data->stream, sums, data->sums, count * sizeof *sums);
    ferry_copy(data->stream, counts, data->counts, sizeof counts);
    ferry_copy_wait(data->stream, &selected, data->selected, sizeof selected);
    bool holds =
        selected <= count && ferry_copy_wait(data->stream, chosen, data->chosen, selected * sizeof *chosen) == FERRY_OK;
    uint32_t sum = 0;
    size_t rank = 0;
    for (size_t i = 0; i < count && holds; i++) {
        const uint32_t sample = samples[first + i];
        holds = sums[i] == sum && (sample >= 20 || (rank < selected && chosen[rank++] == sample));
        sum += sample;
        counts[sample]--;
    }
    for (size_t bin = 0; bin < BINS; bin++)
        holds = holds && counts[bin] == 0;
    free(sums);
    free(chosen);
    return holds && rank == selected;
}

typedef struct {
    listener header;
    size_t of_kind[COMMAND_RAW + 1];
} counter;

static void count_command(listener *self, const command *record, stream_point point)
{
    (void)point;
    ((counter *)self)->of_kind[record->type->kind]++;
}

static const listener_type counting = {.submitted = count_command};

TEST(a_small_call_is_one_launch)
{
    const ferry_device_info *info = ferry_device_describe(device);
    if (!info->takes_null_buffers || !info->has_forward_progress || !info->has_zero_copy || info->is_checked)
        skip();
    const arrays data = make_arrays(stream);
    FOR_EACH_FAMILY (family) {
        queue_three(&data, 0, COUNT);
        assert_ok(ferry_wait(stream));
        counter seen = {.header.type = &counting};
        listeners_add(device, &seen.header);
        queue_three(&data, 0, COUNT);
        const ferry_status status = ferry_wait(stream);
        listeners_remove(device, &counting);
        assert_ok(status);
        assert_memory_equal(seen.of_kind, ((const size_t[COMMAND_RAW + 1]){[COMMAND_LAUNCH] = 3}), sizeof seen.of_kind);
        assert_true(three_are_right(&data, 0, COUNT));
    }

    counter seen = {.header.type = &counting};
    listeners_add(device, &seen.header);
    ferry_gather(stream, .out = data.sums, .type = FERRY_U32, .in = data.in, .indices = data.in,
                 .index_type = FERRY_U32, .count = COUNT, .bound = BINS);
    const ferry_status status = ferry_wait(stream);
    listeners_remove(device, &counting);
    assert_ok(status);
    /* The other one is the check of the indices, which gives the driver nothing. */
    assert_memory_equal(seen.of_kind, ((const size_t[COMMAND_RAW + 1]){[COMMAND_LAUNCH] = 1, [COMMAND_OTHER] = 1}),
                        sizeof seen.of_kind);
    free_arrays(&data);
}

static loader_functions real_driver;
static size_t markers;

static cl_int CL_API_CALL count_marker(cl_command_queue queue, cl_uint count, const cl_event *after, cl_event *event)
{
    markers++;
    return real_driver.EnqueueMarkerWithWaitList(queue, count, after, event);
}

static size_t markers_of_wait(ferry_stream *queue, double seconds, ferry_status expected)
{
    real_driver = cl;
    markers = 0;
    cl.EnqueueMarkerWithWaitList = count_marker;
    const ferry_status status = seconds > 0 ? ferry_wait_for(queue, seconds) : ferry_wait(queue);
    cl = real_driver;
    assert_int_equal(status, expected);
    return markers;
}

/* A wait without a marker cannot sleep or give up. */
TEST(only_a_wait_that_is_sure_to_be_short_goes_without_a_marker)
{
    const ferry_device_info *info = ferry_device_describe(device);
    if (!info->takes_null_buffers || !info->has_zero_copy || info->is_checked)
        skip();
    const driver_quirks *real = device->quirks;
    driver_quirks slow = *real;
    slow.markers_are_slow = true;
    ferry_stream *own = ferry_stream_create(device);
    ferry_stream *other = ferry_stream_create(device);
    ferry_program *program = ferry_build_text(device, "kernel void clear(global char *p) { *p = 0; }", NULL);
    ferry_kernel *users = ferry_kernel_get(program, "clear");
    const arrays data = make_arrays(own);
    void *spare = ferry_alloc(device, FERRY_MEM_DEVICE, 1);
    queue_three(&data, 0, COUNT);
    assert_ok(ferry_device_wait(device));
    device->quirks = &slow;

    queue_three(&data, 0, COUNT - 9);
    const size_t for_library = markers_of_wait(own, 0, FERRY_OK);
    const bool is_right = three_are_right(&data, 0, COUNT - 9);
    ferry_gather(own, .out = data.sums, .type = FERRY_U32, .in = data.in, .indices = data.in, .index_type = FERRY_U32,
                 .count = COUNT, .bound = 1);
    const size_t for_bad_indices = markers_of_wait(own, 0, FERRY_ERR_INVALID);
    queue_three(&data, 0, COUNT);
    const size_t with_a_limit = markers_of_wait(own, 600, FERRY_OK);
    ferry_launch(own, users, ferry_blocks(1, 1), spare);
    queue_three(&data, 0, COUNT);
    const size_t behind_the_user = markers_of_wait(own, 0, FERRY_OK);
    ferry_launch(other, users, ferry_blocks(1, 1), spare);
    queue_three(&data, 0, COUNT);
    const size_t beside_the_user = markers_of_wait(own, 0, FERRY_OK);
    const size_t for_the_user = markers_of_wait(other, 0, FERRY_OK);
    queue_three(&data, 0, COUNT);
    const size_t afterwards = markers_of_wait(own, 0, FERRY_OK);

    device->quirks = real;
    assert_true(is_right);
    assert_int_equal(for_library + for_bad_indices + afterwards, 0);
    assert_true(with_a_limit == 1 && behind_the_user == 1 && beside_the_user == 1 && for_the_user == 1);
    free_arrays(&data);
    assert_ok(ferry_free(spare));
    ferry_program_release(program);
    ferry_stream_release(own);
    ferry_stream_release(other);
}

static void *run_rounds(void *argument)
{
    const arrays *data = argument;
    for (size_t round = 0; round < 5; round++) {
        const size_t first = round * 4096;
        const size_t count = (COUNT - first) / (1 + round % 2);
        queue_three(data, first, count);
        if (!three_are_right(data, first, count))
            return NULL;
    }
    return argument;
}

TEST(threads_and_streams_do_not_disturb_each_others_counters)
{
    ferry_stream *other = ferry_stream_create(device);
    arrays data[] = {make_arrays(stream), make_arrays(stream), make_arrays(other)};
    FOR_EACH_FAMILY (family) {
        /* A simulator takes no launches from two threads. */
        const size_t count = ferry_device_describe(device)->kind == FERRY_SIMULATOR ? 1 : 3;
        pthread_t threads[3];
        for (size_t i = 0; i < count; i++)
            assert_int_equal(pthread_create(&threads[i], NULL, run_rounds, &data[i]), 0);
        size_t right = 0;
        for (size_t i = 0; i < count; i++) {
            void *result = NULL;
            pthread_join(threads[i], &result);
            right += result != NULL;
        }
        assert_int_equal(right, count);
    }
    for (size_t i = 0; i < 3; i++)
        free_arrays(&data[i]);
    ferry_stream_release(other);
}

static ferry_status fail_on_purpose(void *unused)
{
    (void)unused;
    return FERRY_ERR_USER;
}

TEST(the_counters_are_cleared_even_if_the_first_calls_are_skipped)
{
    ferry_stream *fresh[3];
    for (size_t i = 0; i < 3; i++)
        fresh[i] = ferry_stream_create(device);
    const arrays data = make_arrays(fresh[2]);
    ferry_memory_usage before;
    ferry_memory_usage after;
    assert_ok(ferry_memory_describe(device, &before));
    for (size_t round = 0; round < 2; round++) {
        gate held = {0};
        gate_hold(&held, data.stream);
        ferry_call(data.stream, fail_on_purpose, NULL);
        queue_three(&data, 0, COUNT);
        gate_open(&held);
        assert_error(ferry_wait(data.stream), FERRY_ERR_USER, "host function");
        assert_non_null(run_rounds((void *)&data));
    }
    assert_ok(ferry_memory_describe(device, &after));
    assert_int_equal(after.in_use, before.in_use);
    free_arrays(&data);
    for (size_t i = 0; i < 3; i++)
        ferry_stream_release(fresh[i]);
}

int main(void)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT; i++)
        samples[i] = (uint32_t)(next_random(&seed) % BINS);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_call_is_one_launch),
        cmocka_unit_test(only_a_wait_that_is_sure_to_be_short_goes_without_a_marker),
        cmocka_unit_test(threads_and_streams_do_not_disturb_each_others_counters),
        cmocka_unit_test(the_counters_are_cleared_even_if_the_first_calls_are_skipped),
    };
    return RUN_DEVICE_TESTS(tests);
}
