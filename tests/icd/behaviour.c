/* The strict driver is as awkward as it claims, and fails when it is told to. */
#include "icd/raw.h"

#include <string.h>
#include <unistd.h>

enum {
    DISCRETE,
    AMD,
    OTHER_AMD,
    M1
};

TEST(nothing_starts_before_a_flush)
{
    raw_context gpu = raw_open(DISCRETE);
    cl_event filled = NULL;
    assert_cl(fill_int(gpu.a, gpu.buffer, 1, &filled));
    for (unsigned polls = 0; polls < 20; polls++) {
        assert_int_equal(status_of(filled), CL_QUEUED);
        usleep(1000);
    }
    assert_cl(cl.Flush(gpu.a));
    while (strict_count().unfinished_commands > 0)
        usleep(100);
    assert_int_equal(status_of(filled), CL_COMPLETE);
    cl.ReleaseEvent(filled);
    raw_close(&gpu);
}

/* Two reads into one int, which the host asks about at once: the one that runs last leaves its value. */
static bool later_command_runs_first(const raw_context *gpu, cl_mem other, uint64_t seed)
{
    int last = 0;
    cl_event reads[2];
    strict_pause(true);
    strict_seed(seed);
    cl.EnqueueReadBuffer(gpu->a, gpu->buffer, CL_FALSE, 0, sizeof last, &last, 0, NULL, &reads[0]);
    cl.EnqueueReadBuffer(gpu->b, other, CL_FALSE, 0, sizeof last, &last, 0, NULL, &reads[1]);
    cl.Flush(gpu->a);
    cl.Flush(gpu->b);
    assert_int_equal(status_of(reads[0]), CL_SUBMITTED);
    assert_int_equal(status_of(reads[1]), CL_SUBMITTED);
    strict_pause(false);
    assert_cl(cl.WaitForEvents(2, reads));
    cl.ReleaseEvent(reads[0]);
    cl.ReleaseEvent(reads[1]);
    return last == 1;
}

TEST(independent_queues_mostly_run_backwards_as_the_seed_decides)
{
    raw_context gpu = raw_open(DISCRETE);
    cl_mem other = raw_buffer(&gpu, CL_MEM_READ_WRITE, sizeof(int));
    fill_int(gpu.a, gpu.buffer, 1, NULL);
    fill_int(gpu.a, other, 2, NULL);
    cl.Finish(gpu.a);
    unsigned backwards = 0;
    unsigned repeated = 0;
    for (uint64_t seed = 0; seed < 64; seed++) {
        const bool first_time = later_command_runs_first(&gpu, other, seed);
        backwards += first_time;
        repeated += later_command_runs_first(&gpu, other, seed) == first_time;
    }
    assert_in_range(backwards, 36, 60);
    /* A command whose thread the system holds up is overtaken. Chance alone would repeat 40. */
    assert_in_range(repeated, 58, 64);
    cl.ReleaseMemObject(other);
    raw_close(&gpu);
}

static int value_written_from(const raw_context *gpu, int *host, size_t bytes)
{
    *host = 1;
    assert_cl(cl.EnqueueWriteBuffer(gpu->a, gpu->buffer, CL_FALSE, 0, bytes, host, 0, NULL, NULL));
    *host = 2;
    return read_int(gpu->a, gpu->buffer);
}

TEST(only_a_small_pageable_write_takes_its_bytes_at_the_call)
{
    raw_context gpu = raw_open(DISCRETE);
    static int pageable[BUFFER_BYTES / sizeof(int)];
    assert_int_equal(value_written_from(&gpu, pageable, 16 * KIB), 1);
    assert_int_equal(value_written_from(&gpu, pageable, 16 * KIB + 1), 2);

    cl_mem pinned = raw_buffer(&gpu, CL_MEM_ALLOC_HOST_PTR, 64);
    int *host = cl.EnqueueMapBuffer(gpu.a, pinned, CL_TRUE, CL_MAP_WRITE, 0, 64, 0, NULL, NULL, NULL);
    assert_int_equal(value_written_from(&gpu, host, 64), 2);
    cl.EnqueueUnmapMemObject(gpu.a, pinned, host, 0, NULL, NULL);
    cl.ReleaseMemObject(pinned);
    raw_close(&gpu);
}

TEST(a_buffer_is_allocated_on_first_use_and_starts_as_garbage)
{
    raw_context gpu = raw_open(DISCRETE);
    strict_set_faults((strict_faults){.free_memory = BUFFER_BYTES});
    cl_mem second = raw_buffer(&gpu, CL_MEM_READ_WRITE, 4);
    assert_int_equal(strict_count().device_bytes, 0);
    assert_int_equal((unsigned)read_int(gpu.a, gpu.buffer), 0xA5A5A5A5);
    assert_int_equal(strict_count().device_bytes, BUFFER_BYTES);
    assert_int_equal(fill_int(gpu.a, second, 1, NULL), CL_MEM_OBJECT_ALLOCATION_FAILURE);
    cl.ReleaseMemObject(second);
    raw_close(&gpu);
    assert_int_equal(strict_count().device_bytes, 0);
}

TEST(host_memory_behind_a_buffer_changes_only_through_a_map)
{
    raw_context gpu = raw_open(M1);
    int host = 1;
    cl_mem buffer = cl.CreateBuffer(gpu.context, CL_MEM_USE_HOST_PTR, sizeof host, &host, NULL);
    assert_int_equal(read_int(gpu.a, buffer), 1);
    fill_int(gpu.a, buffer, 2, NULL);
    cl.Finish(gpu.a);
    assert_int_equal(host, 1);
    assert_ptr_equal(cl.EnqueueMapBuffer(gpu.a, buffer, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL), &host);
    assert_int_equal(host, 2);
    host = 3;
    cl.EnqueueUnmapMemObject(gpu.a, buffer, &host, 0, NULL, NULL);
    assert_int_equal(read_int(gpu.a, buffer), 3);
    cl.ReleaseMemObject(buffer);
    raw_close(&gpu);
}

TEST(live_objects_are_counted)
{
    raw_context gpu = raw_open(DISCRETE);
    cl_program program = raw_program(&gpu, NULL);
    cl_kernel kernels[2];
    assert_cl(cl.CreateKernelsInProgram(program, 2, kernels, NULL));
    cl_event event = NULL;
    fill_int(gpu.a, gpu.buffer, 1, &event);
    fill_int(gpu.a, gpu.buffer, 1, NULL);
    const strict_counts live = strict_count();
    const size_t found[] = {live.contexts, live.queues, live.buffers, live.programs, live.kernels, live.events};
    assert_memory_equal(found, ((const size_t[]){1, 2, 1, 1, 2, 1}), sizeof found);
    cl.ReleaseProgram(program);
    cl.ReleaseKernel(kernels[0]);
    cl.ReleaseKernel(kernels[1]);
    raw_close(&gpu);
    assert_int_equal(strict_count().objects, 1);
    cl.ReleaseEvent(event);
    assert_int_equal(strict_count().objects, 0);
}

TEST(the_chosen_call_fails)
{
    raw_context gpu = raw_open(DISCRETE);
    strict_set_faults((strict_faults){.fail_call = 2});
    assert_cl(fill_int(gpu.a, gpu.buffer, 1, NULL));
    assert_int_equal(fill_int(gpu.a, gpu.buffer, 2, NULL), CL_OUT_OF_RESOURCES);
    assert_int_equal(read_int(gpu.a, gpu.buffer), 1);
    assert_string_equal(strict_count().failed_call, "clEnqueueFillBuffer");

    strict_set_faults((strict_faults){.fail_call = 1, .only_calls_to = "clFlush", .keep_failing = true});
    assert_cl(fill_int(gpu.a, gpu.buffer, 3, NULL));
    assert_int_equal(cl.Flush(gpu.a), CL_OUT_OF_RESOURCES);
    assert_int_equal(cl.Flush(gpu.a), CL_OUT_OF_RESOURCES);
    assert_int_equal(read_int(gpu.a, gpu.buffer), 3);
    raw_close(&gpu);
}

TEST(a_lost_device_ends_its_commands_with_an_error)
{
    raw_context gpu = raw_open(DISCRETE);
    strict_set_faults((strict_faults){.lose_at_command = 2});
    cl_event events[3];
    for (size_t i = 0; i < 3; i++)
        assert_cl(fill_int(gpu.a, gpu.buffer, 1, &events[i]));
    assert_int_equal(cl.WaitForEvents(3, events), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(status_of(events[i]), i == 0 ? CL_COMPLETE : CL_OUT_OF_RESOURCES);
        cl.ReleaseEvent(events[i]);
    }
    assert_int_equal(cl.Finish(gpu.b), CL_OUT_OF_RESOURCES);
    raw_close(&gpu);
}

static bool has_argument_info(cl_program program)
{
    cl_kernel kernel = cl.CreateKernel(program, "copy", NULL);
    char name[8] = "";
    cl.GetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
    cl.ReleaseKernel(kernel);
    cl.ReleaseProgram(program);
    return strcmp(name, "to") == 0;
}

static cl_program load(const raw_context *gpu, const unsigned char *binary, size_t bytes)
{
    return cl.CreateProgramWithBinary(gpu->context, 1, &gpu->id, &bytes, &binary, NULL, NULL);
}

TEST(a_binary_has_no_argument_info_and_suits_only_its_own_driver)
{
    raw_context gpu = raw_open(DISCRETE);
    cl_program program = raw_program(&gpu, "-cl-kernel-arg-info");
    unsigned char binary[1024];
    size_t bytes = 0;
    assert_cl(cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL));
    assert_in_range(bytes, 1, sizeof binary);
    assert_cl(cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(void *), (void *)&(void *){binary}, NULL));
    assert_true(has_argument_info(program));
    assert_false(has_argument_info(raw_program(&gpu, NULL)));
    program = load(&gpu, binary, bytes);
    assert_cl(cl.BuildProgram(program, 0, NULL, NULL, NULL, NULL));
    assert_false(has_argument_info(program));

    assert_null(load(&gpu, binary, bytes - 1));
    strict_set_faults((strict_faults){.driver_version = "2.0"});
    assert_null(load(&gpu, binary, bytes));
    strict_set_faults((strict_faults){.reject_binaries = true});
    assert_null(load(&gpu, binary, bytes));
    raw_close(&gpu);
}

TEST(amd_cards_copy_between_their_contexts)
{
    raw_context from = raw_open(AMD);
    raw_context to = raw_open(OTHER_AMD);
    raw_context stranger = raw_open(DISCRETE);
    __typeof__(cl.EnqueueCopyBuffer) copy = NULL;
    *(void **)&copy = cl.GetExtensionFunctionAddressForPlatform(from.platform, "clEnqueueCopyBufferP2PAMD");
    fill_int(from.a, from.buffer, 5, NULL);
    assert_cl(copy(from.a, from.buffer, to.buffer, 0, 0, sizeof(int), 0, NULL, NULL));
    cl.Finish(from.a);
    assert_int_equal(read_int(to.a, to.buffer), 5);
    assert_int_equal(strict_count().peer_copies, 1);
    assert_int_equal(copy(from.a, from.buffer, stranger.buffer, 0, 0, 4, 0, NULL, NULL), CL_INVALID_CONTEXT);
    assert_reported("not each other's peers");
    raw_close(&from);
    raw_close(&to);
    raw_close(&stranger);
}

int main(void)
{
    strict_select("discrete+amd+amd+m1");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_starts_before_a_flush),
        cmocka_unit_test(independent_queues_mostly_run_backwards_as_the_seed_decides),
        cmocka_unit_test(only_a_small_pageable_write_takes_its_bytes_at_the_call),
        cmocka_unit_test(a_buffer_is_allocated_on_first_use_and_starts_as_garbage),
        cmocka_unit_test(host_memory_behind_a_buffer_changes_only_through_a_map),
        cmocka_unit_test(live_objects_are_counted),
        cmocka_unit_test(the_chosen_call_fails),
        cmocka_unit_test(a_lost_device_ends_its_commands_with_an_error),
        cmocka_unit_test(a_binary_has_no_argument_info_and_suits_only_its_own_driver),
        cmocka_unit_test(amd_cards_copy_between_their_contexts),
    };
    return RUN_TESTS(tests);
}
