/* Each case runs in a child, forked while this process has not yet started OpenCL. */
#include "launch/kernels.h"
#include "support/child.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static int use_everything_after_a_fork(void)
{
    int value = 0;
    ferry_stream_release(stream);
    const bool refused = !ferry_open(NULL) && !ferry_alloc(device, FERRY_MEM_DEVICE, 4) &&
                         !ferry_build_text(device, "", NULL) && !ferry_record(stream) &&
                         ferry_copy(stream, &value, &device, 4) == FERRY_ERR_FORKED &&
                         ferry_wait(stream) == FERRY_ERR_FORKED && ferry_close(device) == FERRY_ERR_FORKED;
    puts(ferry_last_error());
    return !refused;
}

static int open_then_fork(void)
{
    open_test_device(NULL);
    const child_result child = run_in_child(use_everything_after_a_fork);
    fputs(child.output, stdout);
    return child.exit_status + close_test_device(NULL);
}

TEST(a_forked_child_is_refused_and_its_parent_goes_on)
{
    const child_result child = run_in_child(open_then_fork);
    assert_int_equal(child.exit_status, 0);
    assert_contains(child.output, "forked", "exec");
}

static ferry_status print_count(void *count)
{
    printf("counted %u\n", *(unsigned *)count);
    return FERRY_OK;
}

static int leave_without_closing(void)
{
    static unsigned count;
    open_test_device(NULL);
    for (int i = 0; i < 50; i++)
        ferry_launch(stream, kernel("typed"), ONE, ferry_null(), ferry_inout(&count, 1), ferry_null(), ferry_null());
    return (int)ferry_call(stream, print_count, &count);
}

TEST(queued_work_is_drained_at_exit)
{
    const child_result child = run_in_child(leave_without_closing);
    assert_int_equal(child.exit_status, 0);
    assert_contains(child.output, "counted 50");
}

static int fail_and_leave(void)
{
    open_test_device(NULL);
    ferry_fail(stream, FERRY_ERR_USER, "the first");
    ferry_wait(stream);
    ferry_stream *released = ferry_stream_create(device);
    ferry_fail(released, FERRY_ERR_USER, "the second");
    ferry_stream_release(released);
    return 0;
}

TEST(a_failure_that_nobody_collected_is_printed_at_exit)
{
    const child_result child = run_in_child(fail_and_leave);
    assert_int_equal(child.exit_status, 0);
    assert_contains(child.output, "no wait has collected", "process.c", "the second");
    assert_null(strstr(child.output, "the first"));
}

static void close_late(void)
{
    printf("%s\n", ferry_status_name(ferry_close(device)));
}

static int close_from_an_exit_handler(void)
{
    open_test_device(NULL);
    return atexit(close_late) + (int)ferry_launch(stream, kernel("nothing"), ONE);
}

TEST(a_device_can_be_closed_from_an_exit_handler)
{
    const child_result child = run_in_child(close_from_an_exit_handler);
    assert_int_equal(child.exit_status, 0);
    assert_contains(child.output, "FERRY_OK");
}

static int dereference_a_device_pointer(void)
{
    open_test_device(NULL);
    const volatile char *pointer = ferry_alloc(device, FERRY_MEM_DEVICE, 64);
    return *pointer;
}

TEST(dereferencing_a_device_pointer_faults)
{
    assert_int_equal(run_in_child(dereference_a_device_pointer).signal, SIGSEGV);
}

static int log_an_open(void)
{
    ferry_set_log_level(FERRY_LOG_OFF);
    ferry_close(ferry_open(NULL));
    fputs("quiet until here\n", stderr);
    ferry_set_log_level(FERRY_LOG_INFO);
    return (int)ferry_close(ferry_open(NULL));
}

TEST(the_library_prints_only_when_asked)
{
    const child_result child = run_in_child(log_an_open);
    assert_memory_equal(child.output, "quiet until here\nferry: info: opened", 36);
}

static long peak_kib(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void queue_launches_and_events(int count)
{
    for (int i = 0; i < count; i++) {
        ferry_launch(stream, kernel("nothing"), ONE);
        ferry_event_release(ferry_record(stream));
    }
}

/* The first run reaches the depth limit. Keeping anything for each command of the second would show. */
static int queue_without_waiting(void)
{
    open_test_device(NULL);
    queue_launches_and_events(20000);
    const long before = peak_kib();
    queue_launches_and_events(200000);
    printf("grew by %ld KiB\n", peak_kib() - before);
    return peak_kib() - before > 8192 || close_test_device(NULL);
}

TEST(memory_stays_flat_without_a_wait)
{
    if (SANITIZED)
        skip(); /* a sanitizer holds on to freed memory */
    const child_result child = run_in_child(queue_without_waiting);
    print_message("%s", child.output);
    assert_int_equal(child.exit_status, 0);
}

static long sleeps_so_far(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

/* A thread that spins never gives up its processor of its own accord. */
static int wait_for_a_long_kernel(void)
{
    open_test_device(NULL);
    ferry_kernel *slow = ferry_kernel_get(ferry_build_text(device,
                                                           "kernel void slow(global float *x) { float v = *x; for (int "
                                                           "i = 0; i < 30000000; i++) v = v * 0.5f + 1; *x = v; }",
                                                           NULL),
                                          "slow");
    float *x = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof *x);
    ferry_fill(stream, x, &(float){0}, sizeof(float), 1);
    ferry_launch(stream, slow, ONE, x);
    const long before = sleeps_so_far();
    const bool was_running = ferry_wait_for(stream, 0) == FERRY_PENDING;
    const bool slept = ferry_wait(stream) == FERRY_OK && sleeps_so_far() > before;
    return (was_running && !slept) || close_test_device(NULL);
}

TEST(a_waiting_thread_sleeps)
{
    assert_int_equal(run_in_child(wait_for_a_long_kernel).exit_status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_forked_child_is_refused_and_its_parent_goes_on),
        cmocka_unit_test(queued_work_is_drained_at_exit),
        cmocka_unit_test(a_failure_that_nobody_collected_is_printed_at_exit),
        cmocka_unit_test(a_device_can_be_closed_from_an_exit_handler),
        cmocka_unit_test(dereferencing_a_device_pointer_faults),
        cmocka_unit_test(the_library_prints_only_when_asked),
        cmocka_unit_test(memory_stays_flat_without_a_wait),
        cmocka_unit_test(a_waiting_thread_sleeps),
    };
    return RUN_TESTS(tests);
}
