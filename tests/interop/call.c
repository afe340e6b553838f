#include "application.h"
#include "support/gate.h"

#include <stdlib.h>
#include <string.h>

enum {
    N = 1024
};

static int *device_ints(ferry_device *on, size_t count)
{
    int *made = ferry_alloc(on, FERRY_MEM_DEVICE, count * sizeof *made);
    assert_made(made);
    return made;
}

static cl_int count_calls(cl_command_queue queue, const ferry_opencl_arg *args, void *user)
{
    (void)queue, (void)args;
    ++*(atomic_int *)user;
    return CL_SUCCESS;
}

static cl_int return_code(cl_command_queue queue, const ferry_opencl_arg *args, void *user)
{
    (void)queue, (void)args;
    if (user)
        ferry_set_error(FERRY_ERR_USER, "%s", (const char *)user);
    return CL_INVALID_VALUE;
}

TEST(calls_and_launches_keep_their_order_while_the_stream_changes_queues)
{
    ferry_kernel *add = build_add(device);
    int *a = device_ints(device, N);
    int *b = device_ints(device, N);
    const int start = 5;
    assert_ok(ferry_opencl_call(stream, raw_fill, NULL, a, ferry_value(start)));
    for (int step = 0; step < 300; step++) {
        assert_ok(ferry_launch(stream, add, ferry_exactly(N), b, a, 1));
        if (step % 50 == 20)
            ferry_event_release(ferry_record(stream));
        assert_ok(ferry_opencl_call(stream, raw_copy, NULL, a, b));
        if (step % 50 == 40)
            assert_ok(ferry_wait(stream));
    }
    int result[N];
    assert_ok(ferry_copy_wait(stream, result, a, sizeof result));
    assert_all(result, N, 305);
    ferry_free(a);
    ferry_free(b);
}

TEST(a_call_behind_a_backlog_keeps_its_values_and_its_freed_memory)
{
    int *a = device_ints(device, N);
    int result[N] = {0};
    atomic_int calls = 0;
    gate held = {0};
    gate_hold(&held, stream);
    int value = 7;
    assert_ok(ferry_opencl_call(stream, raw_fill, NULL, a, ferry_value(value)));
    assert_ok(ferry_opencl_call(stream, raw_copy, NULL, ferry_out(result, N), a));
    assert_ok(ferry_opencl_call(stream, count_calls, &calls));
    value = 8;
    size_t offset = 0;
    cl_mem freed = ferry_opencl_buffer(a, &offset);
    assert_ok(ferry_free(a));
    assert_ok(ferry_trim(device));
    int *next = device_ints(device, N);
    assert_ptr_not_equal(ferry_opencl_buffer(next, &offset), freed);
    assert_int_equal(calls, 0);
    gate_open(&held);
    assert_ok(ferry_wait(stream));
    assert_int_equal(calls, 1);
    assert_all(result, N, value - 1);
    ferry_free(next);
}

TEST(every_kind_of_memory_gets_a_buffer_at_its_offset)
{
    static const ferry_memory_kind kinds[] = {FERRY_MEM_HOST, FERRY_MEM_DEVICE, FERRY_MEM_PINNED, FERRY_MEM_MAPPED,
                                              FERRY_MEM_MANAGED};
    const size_t count = 400000; /* enough to be staged */
    const size_t bytes = count * sizeof(int);
    int *original = random_bytes(bytes, 1);
    int *expected = malloc(bytes);
    int *result = malloc(bytes);
    memcpy(expected, original, bytes);
    memcpy(expected + 3, original + 11, bytes - 11 * sizeof(int));
    for (int discrete = 0; discrete < 2; discrete++) {
        ferry_device *gpu = ferry_open_with(.discrete = discrete);
        ferry_stream *s = ferry_default_stream(gpu);
        for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
            int *from = i == 0 ? malloc(bytes) : ferry_alloc(gpu, kinds[i], bytes);
            int *to = i == 0 ? malloc(bytes) : ferry_alloc(gpu, kinds[i], bytes);
            assert_ok(ferry_copy(s, from, original, bytes));
            assert_ok(ferry_copy(s, to, original, bytes));
            assert_ok(
                ferry_opencl_call(s, raw_copy, NULL, ferry_inout(to + 3, count - 3), ferry_in(from + 11, count - 11)));
            assert_ok(ferry_copy_wait(s, result, to, bytes));
            assert_memory_equal(result, expected, bytes);
            if (i == 0) {
                free(from);
                free(to);
            } else {
                ferry_free(from);
                ferry_free(to);
            }
        }
        assert_ok(ferry_close(gpu));
    }
    free(original);
    free(expected);
    free(result);
}

TEST(the_host_sees_managed_and_mapped_memory_that_a_call_wrote)
{
    ferry_device *gpu = ferry_open_with(.discrete = true);
    ferry_stream *s = ferry_default_stream(gpu);
    int *managed = ferry_alloc(gpu, FERRY_MEM_MANAGED, N * sizeof(int));
    int *mapped = ferry_alloc(gpu, FERRY_MEM_MAPPED, N * sizeof(int));
    for (int i = 0; i < N; i++)
        managed[i] = mapped[i] = 1;
    const int value = 2;
    assert_ok(ferry_opencl_call(s, raw_fill, NULL, managed + 10, ferry_value(value)));
    assert_ok(ferry_opencl_call(s, raw_fill, NULL, mapped + 10, ferry_value(value)));
    assert_ok(ferry_wait(s));
    assert_all(managed, 10, 1);
    assert_all(managed + 10, N - 10, 2);
    assert_memory_equal(mapped, managed, N * sizeof(int));
    ferry_free(managed);
    ferry_free(mapped);
    assert_ok(ferry_close(gpu));
}

TEST(ranges_of_every_kind_of_memory_may_overlap)
{
    int *managed = ferry_alloc(device, FERRY_MEM_MANAGED, N * sizeof(int));
    int *mapped = ferry_alloc(device, FERRY_MEM_MAPPED, N * sizeof(int));
    static int host[N];
    for (int i = 0; i < N; i++)
        host[i] = mapped[i] = managed[i] = i < N / 2 ? 1 : 2;
    assert_ok(ferry_opencl_call(stream, raw_copy, NULL, managed, managed + N / 2));
    assert_ok(ferry_wait(stream));
    assert_all(managed, N, 2);
    ferry_opencl_call(stream, raw_copy, NULL, mapped, mapped + N / 2);
    ferry_opencl_call(stream, raw_copy, NULL, ferry_inout(host, N), ferry_in(host + N / 2, N / 2));
    assert_ok(ferry_wait(stream));
    assert_all(mapped, N, 2);
    assert_all(host, N, 2);
    ferry_free(managed);
    ferry_free(mapped);
}

static cl_int keep_arguments(cl_command_queue queue, const ferry_opencl_arg *args, void *user)
{
    (void)queue;
    memcpy(user, args, 5 * sizeof *args);
    const bool is_right = *(const char *)args[0].value == 'x' && *(const double *)args[4].value == 0.5 &&
                          (uintptr_t)args[4].value % _Alignof(max_align_t) == 0;
    return is_right ? CL_SUCCESS : CL_INVALID_ARG_VALUE;
}

TEST(the_function_gets_its_arguments_in_their_places)
{
    int *a = device_ints(device, N);
    const char letter = 'x';
    const double half = 0.5;
    ferry_opencl_arg seen[5];
    assert_ok(ferry_opencl_call(stream, keep_arguments, seen, ferry_value(letter), ferry_null(), a + 24,
                                ferry_in(&half, 0), ferry_value(half)));
    assert_ok(ferry_wait(stream));
    size_t offset = 0;
    assert_ptr_equal(seen[2].buffer, ferry_opencl_buffer(a + 24, &offset));
    assert_int_equal(offset, 96);
    assert_int_equal(seen[2].offset, 96);
    assert_int_equal(seen[2].bytes, 4000);
    assert_true(!seen[0].buffer && !seen[1].buffer && !seen[1].value && !seen[3].buffer && !seen[2].value);
    assert_int_equal(seen[4].bytes, sizeof half);
    ferry_free(a);
}

TEST(a_failure_sticks_and_spares_the_hosts_data)
{
    int kept[N] = {42};
    atomic_int calls = 0;
    gate held = {0};
    gate_hold(&held, stream);
    assert_ok(ferry_opencl_call(stream, return_code, NULL, ferry_out(kept, N)));
    assert_ok(ferry_opencl_call(stream, count_calls, &calls));
    gate_open(&held);
    assert_error(ferry_wait(stream), FERRY_ERR_DRIVER, "call.c:", "'return_code' returned CL_INVALID_VALUE (-30)");
    assert_int_equal(kept[0], 42);

    ferry_fail(stream, FERRY_ERR_USER, "earlier");
    assert_refused(stream, ferry_opencl_call(stream, count_calls, &calls), FERRY_ERR_USER, "earlier");
    assert_int_equal(calls, 0);

    ferry_opencl_call(stream, return_code, "no plan for 7 points");
    assert_error(ferry_wait(stream), FERRY_ERR_USER, "'return_code' failed", "no plan for 7 points");
}

TEST(managed_memory_survives_a_call_that_fails)
{
    ferry_device *gpu = ferry_open_with(.discrete = true);
    int *managed = ferry_alloc(gpu, FERRY_MEM_MANAGED, N * sizeof(int));
    for (int i = 0; i < N; i++)
        managed[i] = 3;
    ferry_opencl_call(ferry_default_stream(gpu), return_code, NULL, ferry_out(managed, N));
    assert_error(ferry_device_wait(gpu), FERRY_ERR_DRIVER, "return_code");
    assert_all(managed, N, 3);
    ferry_free(managed);
    assert_ok(ferry_close(gpu));
}

TEST(bad_arguments_are_refused_by_their_place)
{
    int host[N] = {0};
    static const char large[5000];
    int *a = device_ints(device, N);
    ferry_device *other = ferry_open(NULL);
    int *foreign = device_ints(other, N);
    assert_refused(stream, ferry_opencl_call(stream, raw_copy, NULL, a, host), FERRY_ERR_INVALID,
                   "'raw_copy', argument 2", "ferry_in");
    assert_refused(stream, ferry_opencl_call(stream, raw_fill, NULL, a, 1), FERRY_ERR_INVALID, "ferry_value");
    assert_refused(stream, ferry_opencl_call(stream, raw_fill, NULL, a, ferry_value(*a)), FERRY_ERR_INVALID,
                   "the device's");
    assert_refused(stream, ferry_opencl_call(stream, raw_fill, NULL, a, ferry_value(large)), FERRY_ERR_LIMIT, "4096");
    assert_refused(stream, ferry_opencl_call(stream, raw_copy, NULL, a, foreign), FERRY_ERR_INVALID, "another device");
    assert_refused(stream, ferry_opencl_call(stream, raw_copy, NULL, ferry_out(a, N + 1)), FERRY_ERR_INVALID,
                   "past the end");

    assert_refused(stream, ferry_opencl_call(stream, NULL, NULL), FERRY_ERR_INVALID, "is NULL");
    assert_refused(stream, ferry_opencl_call(stream, raw_copy, NULL, (int *)NULL), FERRY_ERR_INVALID, "ferry_null()");
    assert_refused(stream, ferry_opencl_call_args(stream, "many", raw_copy, NULL, NULL, 65), FERRY_ERR_LIMIT, "64");
    ferry_free(a);
    assert_refused(stream, ferry_opencl_call(stream, raw_copy, NULL, a), FERRY_ERR_INVALID, "already freed");
    ferry_free(foreign);
    assert_ok(ferry_close(other));
}

TEST(check_mode_finds_a_race_with_a_call)
{
    ferry_device *gpu = ferry_open_with(.check = true);
    ferry_stream *second = ferry_stream_create(gpu);
    int *a = device_ints(gpu, N);
    int result[N];
    const int value = 1;
    assert_ok(ferry_opencl_call(ferry_default_stream(gpu), raw_fill, NULL, a, ferry_value(value)));
    assert_refused(second, ferry_copy(second, result, a, sizeof result), FERRY_ERR_CHECK, "OpenCL call 'raw_fill'");
    ferry_free(a);
    assert_ok(ferry_close(gpu));
}

static cl_int fill_too_far(cl_command_queue queue, const ferry_opencl_arg *args, void *user)
{
    ferry_opencl_arg longer[] = {args[1], args[0]};
    longer[0].bytes += sizeof(int);
    return raw_fill(queue, longer, user);
}

TEST(check_mode_holds_a_call_to_its_ranges)
{
    ferry_device *gpu = ferry_open_with(.check = true);
    ferry_stream *s = ferry_default_stream(gpu);
    int *a = device_ints(gpu, 10); /* its buffer is longer, so the driver sees no overrun */
    const int one = 1;
    const int two = 2;
    assert_ok(ferry_opencl_call(s, fill_too_far, NULL, ferry_value(one), a));
    assert_error(ferry_wait(s), FERRY_ERR_CHECK, "call.c:", "OpenCL call 'fill_too_far', argument 2:", "past the end");
    assert_ok(ferry_opencl_call(s, raw_fill, NULL, ferry_in(a, 10), ferry_value(two)));
    assert_error(ferry_wait(s), FERRY_ERR_CHECK, "argument 1:", "of a ferry_in range");

    atomic_int calls = 0;
    int result[10] = {0};
    assert_ok(ferry_opencl_call(s, count_calls, &calls, ferry_out(result, 10)));
    assert_ok(ferry_wait(s));
    assert_all(result, 10, -1);
    ferry_free(a);
    assert_ok(ferry_close(gpu));
}

TEST(a_profile_counts_a_call_as_a_kernel)
{
    ferry_device *gpu = ferry_open_with(.profile = FERRY_PROFILE_QUIET);
    int *a = device_ints(gpu, N);
    for (int value = 0; value < 3; value++)
        assert_ok(ferry_opencl_call(ferry_default_stream(gpu), raw_fill, NULL, a, ferry_value(value)));
    assert_ok(ferry_device_wait(gpu));
    ferry_profile *figures = ferry_profile_take(gpu);
    assert_int_equal(figures->kernel_count, 1);
    assert_string_equal(figures->kernels[0]->name, "raw_fill");
    assert_int_equal(figures->kernels[0]->launches, 3);
    ferry_profile_release(figures);
    ferry_free(a);
    assert_ok(ferry_close(gpu));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_and_launches_keep_their_order_while_the_stream_changes_queues),
        cmocka_unit_test(a_call_behind_a_backlog_keeps_its_values_and_its_freed_memory),
        cmocka_unit_test(every_kind_of_memory_gets_a_buffer_at_its_offset),
        cmocka_unit_test(the_host_sees_managed_and_mapped_memory_that_a_call_wrote),
        cmocka_unit_test(ranges_of_every_kind_of_memory_may_overlap),
        cmocka_unit_test(the_function_gets_its_arguments_in_their_places),
        cmocka_unit_test(a_failure_sticks_and_spares_the_hosts_data),
        cmocka_unit_test(managed_memory_survives_a_call_that_fails),
        cmocka_unit_test(bad_arguments_are_refused_by_their_place),
        cmocka_unit_test(check_mode_finds_a_race_with_a_call),
        cmocka_unit_test(check_mode_holds_a_call_to_its_ranges),
        cmocka_unit_test(a_profile_counts_a_call_as_a_kernel),
    };
    return RUN_DEVICE_TESTS(tests);
}
