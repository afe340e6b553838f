#include "application.h"
#include "os/thread.h"
#include "support/gate.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    N = 1024
};

static void enqueue_fill(cl_command_queue queue, cl_mem buffer, int value, size_t count)
{
    assert_cl(cl.EnqueueFillBuffer(queue, buffer, &value, sizeof value, 0, count * sizeof value, 0, NULL, NULL));
}

TEST(a_program_can_hand_over_everything_and_drop_its_references)
{
    cl_context context = make_context(ferry_opencl_device(device));
    ferry_device *gpu = ferry_opencl_adopt_context(context, NULL);
    assert_made(gpu);
    assert_ptr_equal(ferry_opencl_context(gpu), context);
    assert_ptr_equal(ferry_opencl_device(gpu), ferry_opencl_device(device));
    assert_int_equal(ferry_device_describe(gpu)->index, ferry_device_describe(device)->index);

    int values[N];
    for (int i = 0; i < N; i++)
        values[i] = i;
    cl_command_queue queue = make_queue(gpu, 0);
    cl_mem buffer = make_buffer(context, CL_MEM_READ_WRITE, sizeof values, values);
    ferry_stream *s = ferry_opencl_adopt_queue(gpu, queue);
    int *adopted = ferry_opencl_adopt_buffer(gpu, buffer);
    assert_cl(cl.ReleaseMemObject(buffer));
    assert_cl(cl.ReleaseCommandQueue(queue));
    assert_cl(cl.ReleaseContext(context));

    int sum = 0;
    assert_ok(ferry_launch(s, build_add(gpu), ferry_exactly(N - 3), adopted + 3, adopted + 3, 100));
    assert_ok(ferry_sum(s, FERRY_I32, &sum, adopted, N));
    assert_ok(ferry_copy_wait(s, values, adopted, sizeof values));
    for (int i = 0; i < N; i++)
        assert_int_equal(values[i], i < 3 ? i : i + 100);
    assert_int_equal(sum, N * (N - 1) / 2 + 100 * (N - 3));
    assert_refused(s, ferry_copy(s, values, adopted + 1, sizeof values), FERRY_ERR_INVALID, "past the end");
    ferry_free(adopted);
    assert_ok(ferry_close(gpu));
}

static cl_int expect_queue(cl_command_queue queue, const ferry_opencl_arg *args, void *user)
{
    (void)args;
    return queue == user ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

static ferry_status do_nothing(void *user)
{
    (void)user;
    return FERRY_OK;
}

static void take_turns(ferry_device *gpu, cl_command_queue_properties properties)
{
    cl_command_queue queue = make_queue(gpu, properties);
    ferry_stream *s = ferry_opencl_adopt_queue(gpu, queue);
    ferry_kernel *add = build_add(gpu);
    cl_mem first = make_buffer(ferry_opencl_context(gpu), CL_MEM_READ_WRITE, N * sizeof(int), NULL);
    int *a = ferry_opencl_adopt_buffer(gpu, first);
    int *b = ferry_alloc(gpu, FERRY_MEM_DEVICE, N * sizeof(int));
    size_t offset = 0;
    cl_mem second = ferry_opencl_buffer(b, &offset);

    enqueue_fill(queue, first, 10, N);
    ferry_event *start = ferry_record(s);
    for (int step = 0; step < 40; step++) {
        if (step % 4 == 1)
            assert_ok(ferry_call(s, do_nothing, NULL));
        assert_ok(ferry_launch(s, add, ferry_exactly(N), b, a, 1));
        if (step % 4 == 2)
            ferry_event_release(ferry_record(s));
        assert_ok(ferry_opencl_call(s, expect_queue, queue));
        assert_ok(ferry_opencl_flush(s));
        assert_cl(cl.EnqueueCopyBuffer(queue, second, first, 0, 0, N * sizeof(int), 0, NULL, NULL));
    }
    int result[N];
    assert_cl(cl.EnqueueReadBuffer(queue, first, CL_TRUE, 0, sizeof result, result, 0, NULL, NULL));
    assert_all(result, N, 50);
    double seconds = 0;
    assert_ok(ferry_elapsed(start, ferry_record(s), &seconds));
    ferry_free(a);
    ferry_free(b);
    assert_ok(ferry_close(gpu));
    cl.ReleaseMemObject(first);
    cl.ReleaseCommandQueue(queue);
}

TEST(both_sides_take_turns_in_one_queue_with_or_without_timing)
{
    take_turns(ferry_open(NULL), 0);
    take_turns(ferry_open(NULL), CL_QUEUE_PROFILING_ENABLE);
    take_turns(ferry_open_with(.profile = FERRY_PROFILE_QUIET), 0);
}

static ferry_status expect_complete(void *event)
{
    cl_int status = CL_QUEUED;
    cl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status == CL_COMPLETE ? FERRY_OK : ferry_set_error(FERRY_ERR_USER, "it ran too early");
}

TEST(a_host_function_follows_what_the_application_enqueued)
{
    const size_t bytes = 16 << 20;
    cl_command_queue queue = make_queue(device, 0);
    cl_mem buffer = make_buffer(ferry_opencl_context(device), CL_MEM_READ_WRITE, bytes, NULL);
    ferry_stream *s = ferry_opencl_adopt_queue(device, queue);
    cl_event filled = NULL;
    enqueue_fill(queue, buffer, 1, bytes / sizeof(int));
    assert_cl(cl.EnqueueMarkerWithWaitList(queue, 0, NULL, &filled));
    assert_ok(ferry_call(s, expect_complete, filled));
    assert_ok(ferry_wait(s));
    ferry_stream_release(s);
    cl.ReleaseEvent(filled);
    cl.ReleaseMemObject(buffer);
    cl.ReleaseCommandQueue(queue);
}

TEST(a_released_stream_does_not_pass_its_queue_on)
{
    ferry_device *gpu = ferry_open(NULL);
    cl_command_queue queue = make_queue(gpu, 0);
    ferry_stream *s = ferry_opencl_adopt_queue(gpu, queue);
    gate held = {0};
    gate_hold(&held, s);
    assert_ok(ferry_opencl_call(s, expect_queue, queue));
    ferry_event *end = ferry_record(s);
    ferry_stream_release(s);
    gate_open(&held);
    assert_ok(ferry_event_wait(end));
    ferry_stream *next = ferry_stream_create(gpu);
    assert_ptr_equal(next, s);
    ferry_opencl_call(next, expect_queue, queue);
    assert_error(ferry_wait(next), FERRY_ERR_DRIVER, "CL_INVALID_COMMAND_QUEUE");
    assert_error(ferry_opencl_flush(next), FERRY_ERR_INVALID, "ferry_opencl_call");
    assert_ok(ferry_close(gpu));
    cl.ReleaseCommandQueue(queue);
}

TEST(the_applications_commands_may_read_a_download_after_a_flush)
{
    ferry_device *gpu = ferry_open_with(.discrete = true);
    cl_command_queue queue = make_queue(gpu, 0);
    ferry_stream *s = ferry_opencl_adopt_queue(gpu, queue);
    cl_mem buffer = make_buffer(ferry_opencl_context(gpu), CL_MEM_READ_WRITE, N * sizeof(int), NULL);
    int *values = ferry_alloc(gpu, FERRY_MEM_DEVICE, N * sizeof(int));
    int between[N] = {0};
    int result[N];
    assert_ok(ferry_fill(s, values, &(int){7}, sizeof(int), N));
    assert_ok(ferry_copy(s, between, values, sizeof between));
    assert_ok(ferry_opencl_flush(s));
    assert_cl(cl.EnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof between, between, 0, NULL, NULL));
    assert_cl(cl.EnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof result, result, 0, NULL, NULL));
    ferry_free(values);
    assert_ok(ferry_close(gpu));
    cl.ReleaseMemObject(buffer);
    cl.ReleaseCommandQueue(queue);
    assert_all(result, N, 7);
}

TEST(a_flush_reports_a_failure_and_leaves_it)
{
    cl_command_queue queue = make_queue(device, 0);
    ferry_stream *s = ferry_opencl_adopt_queue(device, queue);
    ferry_opencl_call(s, expect_queue, NULL);
    assert_refused(s, ferry_opencl_flush(s), FERRY_ERR_DRIVER, "expect_queue");
    assert_ok(ferry_opencl_flush(s));
    ferry_stream_release(s);
    cl.ReleaseCommandQueue(queue);
}

TEST(an_adopted_buffer_is_outside_the_pool_and_the_budget)
{
    ferry_device *gpu = ferry_open_with(.memory_limit = 1 << 20, .check = true);
    cl_mem large = make_buffer(ferry_opencl_context(gpu), CL_MEM_READ_WRITE, 2 << 20, NULL);
    int values[N] = {9};
    cl_mem small = make_buffer(ferry_opencl_context(gpu), CL_MEM_READ_WRITE, sizeof values, values);
    assert_ok(ferry_free(ferry_opencl_adopt_buffer(gpu, small)));
    void *outside = ferry_opencl_adopt_buffer(gpu, large);
    assert_made(outside);
    size_t offset = 0;
    int *own = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof values);
    assert_ptr_not_equal(ferry_opencl_buffer(own, &offset), small);

    /* Check mode never saw these bytes written. */
    int *again = ferry_opencl_adopt_buffer(gpu, small);
    int first = 0;
    assert_ok(ferry_copy_wait(ferry_default_stream(gpu), &first, again, sizeof first));
    assert_int_equal(first, 9);
    ferry_free(again);
    ferry_free(own);
    ferry_free(outside);
    assert_ok(ferry_close(gpu));
    cl.ReleaseMemObject(small);
    cl.ReleaseMemObject(large);
}

TEST(the_flags_of_a_buffer_bind_kernels_but_not_copies)
{
    ferry_kernel *add = build_add(device);
    cl_mem input = make_buffer(ferry_opencl_context(device), CL_MEM_READ_ONLY, N * sizeof(int), NULL);
    cl_mem output = make_buffer(ferry_opencl_context(device), CL_MEM_WRITE_ONLY, N * sizeof(int), NULL);
    int *in = ferry_opencl_adopt_buffer(device, input);
    int *out = ferry_opencl_adopt_buffer(device, output);
    int values[N] = {0};
    assert_ok(ferry_copy(stream, in, values, sizeof values));
    assert_ok(ferry_launch(stream, add, ferry_exactly(N), out, in, 4));
    assert_ok(ferry_copy_wait(stream, values, out, sizeof values));
    assert_all(values, N, 4);
    assert_refused(stream, ferry_launch(stream, add, ferry_exactly(N), in, in, 1), FERRY_ERR_INVALID, "argument 1",
                   "CL_MEM_READ_ONLY");
    assert_refused(stream, ferry_launch(stream, add, ferry_exactly(N), out, out, 1), FERRY_ERR_INVALID, "argument 2",
                   "CL_MEM_WRITE_ONLY");
    ferry_free(in);
    ferry_free(out);
    cl.ReleaseMemObject(input);
    cl.ReleaseMemObject(output);
}

TEST(no_byte_gets_two_pointers)
{
    int values[2 * N] = {[N] = 6};
    cl_mem whole = make_buffer(ferry_opencl_context(device), CL_MEM_READ_WRITE, sizeof values, values);
    cl_mem halves[2];
    int *pointers[2];
    for (size_t i = 0; i < 2; i++) {
        const cl_buffer_region region = {i * sizeof values / 2, sizeof values / 2};
        halves[i] = cl.CreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
        pointers[i] = ferry_opencl_adopt_buffer(device, halves[i]);
    }
    assert_ok(ferry_copy_wait(stream, values, pointers[1], sizeof(int)));
    assert_int_equal(values[0], 6);
    assert_not_made(ferry_opencl_adopt_buffer(device, whole), FERRY_ERR_INVALID, "shares its bytes", "4096 bytes from");
    assert_not_made(ferry_opencl_adopt_buffer(device, halves[1]), FERRY_ERR_INVALID, "shares its bytes");
    void *own = ferry_alloc(device, FERRY_MEM_DEVICE, 64);
    size_t offset = 0;
    assert_not_made(ferry_opencl_adopt_buffer(device, ferry_opencl_buffer(own, &offset)), FERRY_ERR_INVALID,
                    "shares its bytes");
    ferry_free(own);
    for (size_t i = 0; i < 2; i++) {
        ferry_free(pointers[i]);
        cl.ReleaseMemObject(halves[i]);
    }
    cl.ReleaseMemObject(whole);
}

/* Only Ferry holds on to the sub-buffer. */
static int *adopt_part(cl_mem whole, size_t first, size_t count)
{
    const cl_buffer_region region = {first * sizeof(int), count * sizeof(int)};
    cl_mem part = cl.CreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    int *adopted = ferry_opencl_adopt_buffer(device, part);
    assert_made(adopted);
    cl.ReleaseMemObject(part);
    return adopted;
}

/* The second half of a new buffer whose values count from 0. Only Ferry holds on to either. */
static int *adopt_second_half(size_t half)
{
    int *values = malloc(2 * half * sizeof *values);
    for (size_t i = 0; i < 2 * half; i++)
        values[i] = (int)i;
    cl_mem whole = make_buffer(ferry_opencl_context(device), CL_MEM_READ_WRITE, 2 * half * sizeof *values, values);
    int *adopted = adopt_part(whole, half, half);
    cl.ReleaseMemObject(whole);
    free(values);
    return adopted;
}

TEST(a_strided_copy_goes_between_sub_buffers)
{
    int *from = adopt_second_half(N);
    int *to = adopt_second_half(N);
    int result[6];
    assert_ok(ferry_copy_strided(stream, .to = to, .from = from + 100, .row_bytes = sizeof(int), .rows = 3,
                                 .to_row_pitch = 2 * sizeof(int), .from_row_pitch = 10 * sizeof(int)));
    assert_ok(ferry_copy_wait(stream, result, to, sizeof result));
    const int expected[] = {N + 100, N + 1, N + 110, N + 3, N + 120, N + 5};
    assert_memory_equal(result, expected, sizeof expected);
    ferry_free(from);
    ferry_free(to);
}

TEST(rows_and_fills_from_the_host_land_where_a_sub_buffer_lies)
{
    int *values = adopt_second_half(N);
    const int column[] = {-1, -2, -3};
    int result[4];
    assert_ok(ferry_fill(stream, values + 2, &(int){-9}, sizeof(int), 1));
    assert_ok(ferry_copy_strided(stream, .to = values + 4, .from = column, .row_bytes = sizeof(int), .rows = 3,
                                 .to_row_pitch = 2 * sizeof(int)));
    assert_ok(ferry_copy_strided(stream, .to = result, .from = values, .row_bytes = sizeof(int), .rows = 4,
                                 .from_row_pitch = 2 * sizeof(int)));
    assert_ok(ferry_wait(stream));
    const int expected[] = {N, -9, -1, -2};
    assert_memory_equal(result, expected, sizeof expected);
    ferry_free(values);
}

TEST(pixels_go_to_and_from_a_sub_buffer)
{
    if (!ferry_device_describe(device)->has_images)
        skip();
    int *values = adopt_second_half(N);
    ferry_image *image =
        ferry_image_create(device, .channels = FERRY_IMAGE_RGBA, .type = FERRY_PIXEL_U8, .width = 2, .height = 2);
    int result[5];
    assert_ok(ferry_copy(stream, image, values + 100, 4 * sizeof(int)));
    assert_ok(ferry_copy(stream, values + 1, image, 4 * sizeof(int)));
    assert_ok(ferry_copy_wait(stream, result, values, sizeof result));
    const int expected[] = {N, N + 100, N + 101, N + 102, N + 103};
    assert_memory_equal(result, expected, sizeof expected);

    assert_not_made(
        ferry_image_create(device, .channels = FERRY_IMAGE_RGBA, .type = FERRY_PIXEL_U8, .width = 2, .buffer = values),
        FERRY_ERR_INVALID, "from ferry_alloc");
    assert_refused(stream, ferry_opencl_call(stream, raw_copy, NULL, values, image), FERRY_ERR_INVALID, "argument 2",
                   "only a launch");
    ferry_image_free(image);
    ferry_free(values);
}

TEST(a_kernel_that_cannot_be_rewritten_takes_the_inside_of_a_sub_buffer)
{
    static const char source[] = "#define MAKE(name) kernel void name(global int *a) { a[0] = -a[1]; }\nMAKE(negate)";
    ferry_kernel *negate = ferry_kernel_get(ferry_build_text(device, source, NULL), "negate");
    int *values = adopt_second_half(2 * (size_t)N);
    int result = 0;
    assert_ok(ferry_launch(stream, negate, ferry_exactly(1), values + N));
    assert_ok(ferry_copy_wait(stream, &result, values + N, sizeof result));
    assert_int_equal(result, -(3 * N + 1));
    ferry_free(values);
}

typedef struct {
    ferry_stream *stream;
    const int *part;
    atomic_bool stop;
    int last_read;
} part_reader;

static void read_until_stopped(void *argument)
{
    part_reader *reader = argument;
    ferry_status status;
    do
        status = ferry_copy_wait(reader->stream, &reader->last_read, reader->part, sizeof reader->last_read);
    while (status == FERRY_OK && !reader->stop);
}

TEST(one_sub_buffer_may_be_freed_while_another_thread_copies_its_sibling)
{
    int values[2 * N] = {[0] = 7, [N] = 9};
    cl_mem whole = make_buffer(ferry_opencl_context(device), CL_MEM_READ_WRITE, sizeof values, values);
    int *kept = adopt_part(whole, 0, N);
    part_reader reader = {.stream = ferry_stream_create(device), .part = kept};
    os_thread thread;
    assert_true(os_thread_start(&thread, "test", read_until_stopped, &reader));
    int sum = 0;
    const int rounds = 3000;
    for (int round = 0; round < rounds; round++) {
        int *sibling = adopt_part(whole, N, N);
        int value = 0;
        ferry_copy_wait(stream, &value, sibling, sizeof value);
        ferry_free(sibling);
        sum += value;
    }
    reader.stop = true;
    os_thread_join(&thread);
    assert_ok(ferry_wait(stream));
    assert_ok(ferry_wait(reader.stream));
    assert_int_equal(sum, 9 * rounds);
    assert_int_equal(reader.last_read, 7);
    ferry_stream_release(reader.stream);
    ferry_free(kept);
    cl.ReleaseMemObject(whole);
}

TEST(what_cannot_be_adopted_is_refused_with_the_remedy)
{
    ferry_device *other = ferry_open(NULL);
    cl_command_queue queue = make_queue(other, 0);
    cl_mem foreign = make_buffer(ferry_opencl_context(other), CL_MEM_READ_WRITE, 64, NULL);
    cl_mem hidden = make_buffer(ferry_opencl_context(device), CL_MEM_HOST_NO_ACCESS, 64, NULL);
    assert_not_made(ferry_opencl_adopt_queue(device, queue), FERRY_ERR_INVALID,
                    "adoption.c:", "another OpenCL context");
    assert_not_made(ferry_opencl_adopt_buffer(device, foreign), FERRY_ERR_INVALID, "ferry_opencl_adopt_context");
    assert_not_made(ferry_opencl_adopt_buffer(device, hidden), FERRY_ERR_INVALID, "CL_MEM_HOST_NO_ACCESS");
    assert_not_made(ferry_opencl_adopt_context_with(ferry_opencl_context(other), NULL, .selector = "gpu"),
                    FERRY_ERR_INVALID, "Leave out selector");
    assert_not_made(ferry_opencl_adopt_context(NULL, NULL), FERRY_ERR_INVALID, "the context");
    assert_not_made(ferry_opencl_adopt_queue(device, NULL), FERRY_ERR_INVALID, "the queue");
    assert_not_made(ferry_opencl_adopt_buffer(device, NULL), FERRY_ERR_INVALID, "the buffer");
    assert_not_made(ferry_opencl_context(NULL), FERRY_ERR_INVALID, "the device");
    cl.ReleaseMemObject(hidden);
    cl.ReleaseMemObject(foreign);
    cl.ReleaseCommandQueue(queue);
    assert_ok(ferry_close(other));
}

TEST(a_queue_that_runs_out_of_order_is_refused)
{
    cl_command_queue queue = cl.CreateCommandQueue(ferry_opencl_context(device), ferry_opencl_device(device),
                                                   CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    if (!queue)
        skip();
    assert_not_made(ferry_opencl_adopt_queue(device, queue), FERRY_ERR_INVALID, "out of order");
    cl.ReleaseCommandQueue(queue);
}

TEST(only_live_device_memory_shows_its_buffer)
{
    size_t offset = 0;
    assert_not_made(ferry_opencl_buffer(&offset, &offset), FERRY_ERR_INVALID, "ordinary host", "ferry_opencl_call");
    for (ferry_memory_kind kind = FERRY_MEM_PINNED; kind <= FERRY_MEM_MANAGED; kind++) {
        void *memory = ferry_alloc(device, kind, 64);
        assert_not_made(ferry_opencl_buffer(memory, &offset), FERRY_ERR_INVALID, "only device memory");
        ferry_free(memory);
    }
    void *freed = ferry_alloc(device, FERRY_MEM_DEVICE, 64);
    ferry_free(freed);
    assert_not_made(ferry_opencl_buffer(freed, &offset), FERRY_ERR_INVALID, "already freed");
}

TEST(a_context_on_part_of_a_device_can_be_adopted)
{
    ferry_device *part = ferry_device_describe(device)->compute_units > 1 ? ferry_open_with(.compute_units = 1) : NULL;
    if (!part)
        skip();
    ferry_device *gpu = ferry_opencl_adopt_context(ferry_opencl_context(part), ferry_opencl_device(part));
    assert_made(gpu);
    assert_ok(ferry_close(part));
    assert_int_equal(ferry_device_describe(gpu)->compute_units, 1);
    assert_int_equal(ferry_device_describe(gpu)->index, ferry_device_describe(device)->index);
    int values[N] = {0};
    ferry_launch(ferry_default_stream(gpu), build_add(gpu), ferry_exactly(N), ferry_out(values, N), ferry_in(values, N),
                 2);
    assert_ok(ferry_close(gpu));
    assert_all(values, N, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_program_can_hand_over_everything_and_drop_its_references),
        cmocka_unit_test(both_sides_take_turns_in_one_queue_with_or_without_timing),
        cmocka_unit_test(a_host_function_follows_what_the_application_enqueued),
        cmocka_unit_test(a_released_stream_does_not_pass_its_queue_on),
        cmocka_unit_test(the_applications_commands_may_read_a_download_after_a_flush),
        cmocka_unit_test(a_flush_reports_a_failure_and_leaves_it),
        cmocka_unit_test(an_adopted_buffer_is_outside_the_pool_and_the_budget),
        cmocka_unit_test(the_flags_of_a_buffer_bind_kernels_but_not_copies),
        cmocka_unit_test(no_byte_gets_two_pointers),
        cmocka_unit_test(a_kernel_that_cannot_be_rewritten_takes_the_inside_of_a_sub_buffer),
        cmocka_unit_test(a_strided_copy_goes_between_sub_buffers),
        cmocka_unit_test(rows_and_fills_from_the_host_land_where_a_sub_buffer_lies),
        cmocka_unit_test(pixels_go_to_and_from_a_sub_buffer),
        cmocka_unit_test(one_sub_buffer_may_be_freed_while_another_thread_copies_its_sibling),
        cmocka_unit_test(what_cannot_be_adopted_is_refused_with_the_remedy),
        cmocka_unit_test(a_queue_that_runs_out_of_order_is_refused),
        cmocka_unit_test(only_live_device_memory_shows_its_buffer),
        cmocka_unit_test(a_context_on_part_of_a_device_can_be_adopted),
    };
    return RUN_DEVICE_TESTS(tests);
}
