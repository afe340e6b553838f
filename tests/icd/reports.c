/* Each report of the strict driver fires, and correct use draws none. */
#include "icd/raw.h"
#include "support/child.h"

static int release_twice(void)
{
    const raw_context gpu = raw_open(0);
    cl.ReleaseMemObject(gpu.buffer);
    cl.ReleaseMemObject(gpu.buffer);
    return 0;
}

/* The first test, since the parent must not have started OpenCL. */
TEST(a_report_that_nobody_takes_fails_the_program)
{
    const child_result result = run_in_child(release_twice);
    assert_int_equal(result.exit_status, STRICT_EXIT_STATUS);
    assert_contains(result.output, "clReleaseMemObject: the buffer was released");
}

TEST(two_queues_on_one_buffer_race_if_one_writes)
{
    raw_context gpu = raw_open(0);
    fill_int(gpu.a, gpu.buffer, 1, NULL);
    read_int(gpu.b, gpu.buffer);
    assert_reported("clEnqueueReadBuffer: it reads a buffer that clEnqueueFillBuffer writes on another queue");
    cl.Finish(gpu.a);

    int value = 0;
    cl.EnqueueReadBuffer(gpu.a, gpu.buffer, CL_FALSE, 1000, sizeof value, &value, 0, NULL, NULL);
    read_int(gpu.b, gpu.buffer);
    assert_silent();
    fill_int(gpu.b, gpu.buffer, 1, NULL);
    assert_reported("it writes a buffer that clEnqueueReadBuffer reads");
    raw_close(&gpu);
}

TEST(a_wait_gives_order_and_polling_does_not)
{
    raw_context gpu = raw_open(0);
    cl_event filled = NULL;
    fill_int(gpu.a, gpu.buffer, 1, &filled);
    cl.Flush(gpu.a);
    assert_int_equal(poll_to_the_end(filled), CL_COMPLETE);
    read_int(gpu.b, gpu.buffer);
    assert_reported("no order between them");
    cl.WaitForEvents(1, &filled);
    assert_int_equal(read_int(gpu.b, gpu.buffer), 1);
    cl.ReleaseEvent(filled);
    raw_close(&gpu);
}

TEST(order_passes_through_a_third_queue)
{
    raw_context gpu = raw_open(0);
    cl_command_queue between = cl.CreateCommandQueue(gpu.context, gpu.id, 0, NULL);
    cl_event filled = NULL;
    cl_event passed = NULL;
    fill_int(gpu.a, gpu.buffer, 1, &filled);
    cl.Flush(gpu.a);
    cl.EnqueueMarkerWithWaitList(between, 1, &filled, &passed);
    cl.ReleaseCommandQueue(between);
    cl.EnqueueBarrierWithWaitList(gpu.b, 1, &passed, NULL);
    assert_int_equal(read_int(gpu.b, gpu.buffer), 1);
    cl.ReleaseEvent(filled);
    cl.ReleaseEvent(passed);
    raw_close(&gpu);
}

TEST(sub_buffers_race_only_where_they_overlap)
{
    raw_context gpu = raw_open(0);
    cl_mem low = sub_buffer(gpu.buffer, 0, 512);
    cl_mem high = sub_buffer(gpu.buffer, 512, 512);
    fill_int(gpu.a, low, 1, NULL);
    fill_int(gpu.b, high, 2, NULL);
    assert_silent();
    fill_int(gpu.b, gpu.buffer, 3, NULL);
    assert_reported("no order between them");
    cl.ReleaseMemObject(low);
    cl.ReleaseMemObject(high);
    raw_close(&gpu);
}

static cl_kernel take_kernel(const raw_context *gpu, const char *name)
{
    cl_program program = raw_program(gpu, NULL);
    cl_kernel kernel = cl.CreateKernel(program, name, NULL);
    cl.ReleaseProgram(program);
    return kernel;
}

TEST(a_kernel_only_reads_its_const_parameter)
{
    raw_context gpu = raw_open(0);
    cl_kernel copy = take_kernel(&gpu, "copy");
    cl_mem target = raw_buffer(&gpu, CL_MEM_READ_WRITE, 4);
    fill_int(gpu.a, gpu.buffer, 9, NULL);
    cl.Finish(gpu.a);
    cl.SetKernelArg(copy, 0, sizeof(cl_mem), (void *)&target);
    cl.SetKernelArg(copy, 1, sizeof(cl_mem), (void *)&gpu.buffer);
    assert_cl(launch_block(gpu.a, copy, 1));
    read_int(gpu.b, gpu.buffer);
    assert_silent();
    read_int(gpu.b, target);
    assert_reported("clEnqueueNDRangeKernel writes");
    assert_int_equal(read_int(gpu.a, target), 9);

    cl.ReleaseMemObject(target);
    assert_int_equal(launch_block(gpu.a, copy, 1), CL_INVALID_MEM_OBJECT);
    assert_reported("the buffer of argument 0 was released");
    cl.ReleaseKernel(copy);
    raw_close(&gpu);
}

TEST(waiting_for_a_queue_that_nobody_flushed_is_reported)
{
    raw_context gpu = raw_open(0);
    cl_event filled = NULL;
    fill_int(gpu.a, gpu.buffer, 1, &filled);
    cl.EnqueueBarrierWithWaitList(gpu.b, 1, &filled, NULL);
    cl.Finish(gpu.b);
    assert_reported("a queue that nobody flushed");
    cl.ReleaseEvent(filled);
    raw_close(&gpu);
}

TEST(misuse_of_mapped_memory_is_reported)
{
    raw_context gpu = raw_open(0);
    cl_mem pinned = raw_buffer(&gpu, CL_MEM_ALLOC_HOST_PTR, 64);
    int *host = cl.EnqueueMapBuffer(gpu.a, pinned, CL_TRUE, CL_MAP_READ, 0, 64, 0, NULL, NULL, NULL);
    read_int(gpu.a, pinned);
    assert_silent();
    fill_int(gpu.a, pinned, 1, NULL);
    assert_reported("it writes a buffer that is mapped");
    assert_int_equal(cl.EnqueueUnmapMemObject(gpu.a, pinned, host + 1, 0, NULL, NULL), CL_INVALID_VALUE);
    assert_reported("not mapped from this buffer");
    cl.Finish(gpu.a);

    cl.EnqueueReadBuffer(gpu.b, gpu.buffer, CL_FALSE, 0, 64, host, 0, NULL, NULL);
    assert_true(strict_uses_memory(host + 15, 4));
    cl.ReleaseMemObject(pinned);
    assert_reported("still mapped", "an unfinished clEnqueueReadBuffer uses the buffer's mapped memory");
    raw_close(&gpu);
}

#define assert_invalid(call, code, words) \
    do {                                  \
        assert_int_equal(call, code);     \
        assert_reported(words);           \
    } while (0)

TEST(objects_do_not_cross_contexts)
{
    raw_context gpu = raw_open(0);
    raw_context other = raw_open(0);
    cl_event filled = NULL;
    fill_int(other.a, other.buffer, 1, &filled);
    assert_invalid(cl.EnqueueBarrierWithWaitList(gpu.a, 1, &filled, NULL), CL_INVALID_CONTEXT, "an event belongs");
    assert_invalid(fill_int(gpu.a, other.buffer, 1, NULL), CL_INVALID_CONTEXT, "a buffer belongs");
    cl_kernel copy = take_kernel(&other, "copy");
    assert_invalid(launch_block(gpu.a, copy, 1), CL_INVALID_CONTEXT, "another context");
    assert_invalid(cl.SetKernelArg(copy, 0, sizeof(cl_mem), (void *)&gpu.buffer), CL_INVALID_MEM_OBJECT, "another");
    cl.ReleaseKernel(copy);
    cl.ReleaseEvent(filled);
    assert_invalid(cl.WaitForEvents(1, &filled), CL_INVALID_EVENT, "the event was released");
    raw_close(&gpu);
    raw_close(&other);
}

static cl_int copy_box(const raw_context *gpu, size_t to_offset, size_t to_row_pitch, size_t slice_pitch)
{
    return cl.EnqueueCopyBufferRect(gpu->a, gpu->buffer, gpu->buffer, (size_t[3]){0}, (size_t[3]){to_offset},
                                    (size_t[3]){8, 4, 2}, 16, slice_pitch, to_row_pitch, slice_pitch, 0, NULL, NULL);
}

TEST(copies_are_held_to_the_specification)
{
    raw_context gpu = raw_open(0);
    cl_mem own = gpu.buffer;
    assert_cl(copy_box(&gpu, 8, 16, 128));
    assert_invalid(copy_box(&gpu, 20, 16, 128), CL_MEM_COPY_OVERLAP, "overlap");
    assert_invalid(copy_box(&gpu, 1000, 32, 128), CL_INVALID_VALUE, "different pitches");
    assert_invalid(copy_box(&gpu, 1000, 16, 130), CL_INVALID_VALUE, "not whole rows");
    assert_invalid(copy_box(&gpu, BUFFER_BYTES - 100, 16, 128), CL_INVALID_VALUE, "leaves the buffer");
    assert_invalid(cl.EnqueueCopyBuffer(gpu.a, own, own, 0, 8, 0, 0, NULL, NULL), CL_INVALID_VALUE, "empty");
    assert_invalid(cl.EnqueueFillBuffer(gpu.a, own, "abc", 3, 0, 6, 0, NULL, NULL), CL_INVALID_VALUE, "pattern");
    assert_null(sub_buffer(own, 256, 4));
    assert_reported("not aligned");
    assert_null(raw_buffer(&gpu, CL_MEM_READ_WRITE, GIB + 1));
    assert_reported("cannot have");
    raw_close(&gpu);
}

TEST(launches_are_held_to_the_limits_of_the_model)
{
    raw_context gpu = raw_open(1);
    cl_kernel look_up = take_kernel(&gpu, "look_up");
    cl_mem large = raw_buffer(&gpu, CL_MEM_READ_WRITE, 64 * KIB + 1);
    assert_invalid(launch_block(gpu.a, look_up, 1), CL_INVALID_KERNEL_ARGS, "never set");
    cl.SetKernelArg(look_up, 0, sizeof(cl_mem), (void *)&large);
    cl.SetKernelArg(look_up, 1, 32 * KIB + 1, NULL);
    assert_invalid(launch_block(gpu.a, look_up, 1), CL_OUT_OF_RESOURCES, "constant memory");
    cl.SetKernelArg(look_up, 0, sizeof(cl_mem), (void *)&gpu.buffer);
    assert_invalid(launch_block(gpu.a, look_up, 1), CL_OUT_OF_RESOURCES, "local memory");
    cl.SetKernelArg(look_up, 1, 32 * KIB, NULL);
    assert_invalid(launch_block(gpu.a, look_up, 129), CL_INVALID_WORK_GROUP_SIZE, "over the device's limit");
    assert_invalid(cl.EnqueueNDRangeKernel(gpu.a, look_up, 1, NULL, &(size_t){10}, &(size_t){4}, 0, NULL, NULL),
                   CL_INVALID_WORK_GROUP_SIZE, "do not divide");
    assert_cl(launch_block(gpu.a, look_up, 128));
    cl.ReleaseMemObject(large);
    cl.ReleaseKernel(look_up);
    raw_close(&gpu);
}

int main(void)
{
    strict_select("discrete+minimal");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_report_that_nobody_takes_fails_the_program),
        cmocka_unit_test(two_queues_on_one_buffer_race_if_one_writes),
        cmocka_unit_test(a_wait_gives_order_and_polling_does_not),
        cmocka_unit_test(order_passes_through_a_third_queue),
        cmocka_unit_test(sub_buffers_race_only_where_they_overlap),
        cmocka_unit_test(a_kernel_only_reads_its_const_parameter),
        cmocka_unit_test(waiting_for_a_queue_that_nobody_flushed_is_reported),
        cmocka_unit_test(misuse_of_mapped_memory_is_reported),
        cmocka_unit_test(objects_do_not_cross_contexts),
        cmocka_unit_test(copies_are_held_to_the_specification),
        cmocka_unit_test(launches_are_held_to_the_limits_of_the_model),
    };
    return RUN_TESTS(tests);
}
