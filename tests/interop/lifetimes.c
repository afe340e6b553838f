/* References, counted by the strict driver, which also reports any use of a released object. */
#include "application.h"
#include "icd/control.h"
#include "support/gate.h"

#include <stdlib.h>

enum {
    N = 256
};

static cl_device_id ids[2];

static int find_devices(void **state)
{
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        ferry_device *gpu = ferry_open(i == 0 ? "0" : "1");
        ids[i] = ferry_opencl_device(gpu);
        assert_ok(ferry_close(gpu));
    }
    return 0;
}

static void assert_nothing_left(void)
{
    assert_string_equal(strict_take_reports(), "");
    assert_int_equal(strict_count().objects, 0);
}

TEST(a_close_leaves_the_applications_objects_and_no_others)
{
    cl_context context = make_context(ids[0]);
    ferry_device *gpu = ferry_opencl_adopt_context(context, ids[0]);
    cl_command_queue queue = make_queue(gpu, 0);
    cl_mem buffer = make_buffer(context, CL_MEM_READ_WRITE, N * sizeof(int), NULL);
    ferry_stream *s = ferry_opencl_adopt_queue(gpu, queue);
    const int value = 3;
    assert_ok(ferry_opencl_call(s, raw_fill, NULL, ferry_opencl_adopt_buffer(gpu, buffer), ferry_value(value)));
    assert_made(ferry_record(s));
    assert_ok(ferry_close(gpu));

    assert_int_equal(strict_count().objects, 3);
    int result[N];
    assert_cl(cl.EnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof result, result, 0, NULL, NULL));
    assert_all(result, N, 3);
    assert_cl(cl.ReleaseMemObject(buffer));
    assert_cl(cl.ReleaseCommandQueue(queue));
    assert_cl(cl.ReleaseContext(context));
    assert_nothing_left();
}

TEST(a_freed_buffer_lasts_just_as_long_as_its_work)
{
    ferry_device *gpu = ferry_open(NULL);
    ferry_stream *s = ferry_default_stream(gpu);
    int values[N] = {4};
    const size_t before = strict_count().buffers;
    cl_mem idle = make_buffer(ferry_opencl_context(gpu), CL_MEM_READ_WRITE, sizeof values, values);
    void *pointer = ferry_opencl_adopt_buffer(gpu, idle);
    cl.ReleaseMemObject(idle);
    assert_int_equal(strict_count().buffers, before + 1);
    ferry_free(pointer);
    assert_int_equal(strict_count().buffers, before);

    cl_mem busy = make_buffer(ferry_opencl_context(gpu), CL_MEM_READ_WRITE, sizeof values, values);
    gate held = {0};
    gate_hold(&held, s);
    int results[3] = {0};
    for (size_t i = 0; i < 3; i++) {
        pointer = ferry_opencl_adopt_buffer(gpu, busy);
        assert_ok(ferry_copy(s, &results[i], pointer, sizeof(int)));
        ferry_free(pointer);
    }
    cl.ReleaseMemObject(busy);
    ferry_trim(gpu);
    gate_open(&held);
    assert_ok(ferry_wait(s));
    assert_all(results, 3, 4);
    const size_t with_it = strict_count().buffers;
    ferry_trim(gpu);
    assert_int_equal(strict_count().buffers, with_it - 1);
    assert_ok(ferry_close(gpu));
    assert_nothing_left();
}

TEST(releasing_an_idle_stream_lets_go_of_its_queue)
{
    ferry_device *gpu = ferry_open(NULL);
    cl_command_queue queue = make_queue(gpu, 0);
    ferry_stream *s = ferry_opencl_adopt_queue(gpu, queue);
    cl.ReleaseCommandQueue(queue);
    const size_t with_it = strict_count().queues;
    ferry_stream_release(s);
    assert_int_equal(strict_count().queues, with_it - 1);
    assert_ok(ferry_close(gpu));
    assert_nothing_left();
}

TEST(each_device_of_a_context_is_adopted_by_its_id)
{
    cl_context both = cl.CreateContext(NULL, 2, ids, NULL, NULL, NULL);
    cl_context single = make_context(ids[0]);
    assert_not_made(ferry_opencl_adopt_context(both, NULL), FERRY_ERR_INVALID, "has 2 devices");
    assert_not_made(ferry_opencl_adopt_context(single, ids[1]), FERRY_ERR_INVALID, "not one of the context's");
    ferry_device *first = ferry_opencl_adopt_context(both, ids[0]);
    ferry_device *second = ferry_opencl_adopt_context(both, ids[1]);
    cl_command_queue queue = make_queue(second, 0);
    assert_not_made(ferry_opencl_adopt_queue(first, queue), FERRY_ERR_INVALID, "another of the context's devices");

    const size_t bytes = 9 << 20;
    char *original = random_bytes(bytes, 2);
    char *result = malloc(bytes);
    void *here = ferry_alloc(first, FERRY_MEM_DEVICE, bytes);
    void *there = ferry_alloc(second, FERRY_MEM_DEVICE, bytes);
    ferry_stream *s = ferry_opencl_adopt_queue(second, queue);
    assert_ok(ferry_copy(s, here, original, bytes));
    assert_ok(ferry_copy(s, there, here, bytes));
    assert_ok(ferry_copy_wait(s, result, there, bytes));
    assert_memory_equal(result, original, bytes);
    free(original);
    free(result);
    assert_ok(ferry_close(first));
    assert_ok(ferry_close(second));
    cl.ReleaseCommandQueue(queue);
    cl.ReleaseContext(both);
    cl.ReleaseContext(single);
    assert_nothing_left();
}

TEST(adopting_a_context_that_ferry_shares_keeps_its_count)
{
    ferry_device *shared = ferry_open_with(.selector = "0", .shared_context = true);
    assert_ok(ferry_close(ferry_opencl_adopt_context(ferry_opencl_context(shared), ids[1])));
    ferry_device *next = ferry_open_with(.selector = "1", .shared_context = true);
    assert_ptr_equal(ferry_opencl_context(next), ferry_opencl_context(shared));
    assert_ok(ferry_close(shared));
    assert_ok(ferry_close(next));
    assert_nothing_left();
}

TEST(any_driver_call_may_fail_without_a_leak_or_a_wrong_result)
{
    bool has_failed = true;
    for (uint64_t call = 1; has_failed; call++) {
        cl_context context = make_context(ids[0]);
        cl_command_queue queue = cl.CreateCommandQueue(context, ids[0], 0, NULL);
        cl_mem buffer = make_buffer(context, CL_MEM_READ_WRITE, N * sizeof(int), NULL);
        int result[N] = {0};
        const int value = 8;

        strict_set_faults((strict_faults){.fail_call = call});
        ferry_device *gpu = ferry_opencl_adopt_context(context, NULL);
        ferry_stream *s = ferry_opencl_adopt_queue(gpu, queue);
        int *adopted = ferry_opencl_adopt_buffer(gpu, buffer);
        ferry_opencl_call(s, raw_fill, NULL, adopted, ferry_value(value));
        ferry_event_release(ferry_record(s));
        ferry_opencl_call(s, raw_copy, NULL, ferry_out(result, N), adopted);
        const bool has_run = ferry_wait(s) == FERRY_OK;
        ferry_close(gpu);
        has_failed = strict_count().failed_call != NULL;
        strict_set_faults((strict_faults){0});

        assert_true(has_run || has_failed);
        if (has_run)
            assert_all(result, N, value);
        cl.ReleaseMemObject(buffer);
        cl.ReleaseCommandQueue(queue);
        cl.ReleaseContext(context);
        assert_nothing_left();
    }
}

int main(void)
{
    strict_select("discrete+discrete");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_close_leaves_the_applications_objects_and_no_others),
        cmocka_unit_test(a_freed_buffer_lasts_just_as_long_as_its_work),
        cmocka_unit_test(releasing_an_idle_stream_lets_go_of_its_queue),
        cmocka_unit_test(each_device_of_a_context_is_adopted_by_its_id),
        cmocka_unit_test(adopting_a_context_that_ferry_shares_keeps_its_count),
        cmocka_unit_test(any_driver_call_may_fail_without_a_leak_or_a_wrong_result),
    };
    return cmocka_run_group_tests(tests, find_devices, NULL) != 0;
}
