#include "driver/queue.h"
#include "os/thread.h"
#include "stream/state.h"
#include "support/gate.h"
#include "support/testing.h"

#include <stdlib.h>

static ferry_status mark(void *flag)
{
    *(bool *)flag = true;
    return FERRY_OK;
}

static void mark_clean_up(void *flag)
{
    mark(flag);
}

static ferry_status fail_with_words(void *unused)
{
    (void)unused;
    return ferry_set_error(FERRY_ERR_IO, "the disk is full");
}

static ferry_status return_pending(void *unused)
{
    (void)unused;
    return FERRY_PENDING;
}

TEST(the_first_failure_sticks_until_a_wait_clears_it)
{
    int *cell = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof *cell);
    int good = 7;
    assert_error(ferry_fail(stream, FERRY_ERR_USER, "first %d", 1), FERRY_ERR_USER, "failure.c:", "first 1");
    assert_error(ferry_fail(stream, FERRY_ERR_IO, "second"), FERRY_ERR_USER, "first 1");
    assert_error(ferry_copy(stream, &good, cell, 0), FERRY_ERR_USER, "first 1");
    assert_refused(stream, ferry_copy(stream, &good, cell, sizeof good), FERRY_ERR_USER, "first 1");
    assert_int_equal(good, 7);
    assert_ok(ferry_wait(stream));
    assert_ok(ferry_free(cell));
}

TEST(a_failed_host_function_skips_what_follows_but_not_a_clean_up)
{
    gate barrier = {0};
    bool ran = false;
    bool cleaned = false;
    gate_hold(&barrier, stream);
    assert_ok(ferry_call(stream, fail_with_words, NULL));
    assert_ok(ferry_call(stream, mark, &ran));
    assert_ok(ferry_defer(stream, mark_clean_up, &cleaned));
    gate_open(&barrier);
    assert_error(ferry_wait(stream), FERRY_ERR_IO, "host function", "the disk is full");
    assert_false(ran);
    assert_true(cleaned);
}

TEST(a_clean_up_is_accepted_by_a_failed_stream)
{
    bool cleaned = false;
    ferry_fail(stream, FERRY_ERR_USER, "broken");
    assert_ok(ferry_defer(stream, mark_clean_up, &cleaned));
    assert_error(ferry_wait(stream), FERRY_ERR_USER, "broken");
    assert_true(cleaned);
}

TEST(a_host_function_cannot_pass_for_a_timeout)
{
    ferry_call(stream, return_pending, NULL);
    assert_error(ferry_wait(stream), FERRY_ERR_USER, "returned FERRY_PENDING");
    assert_refused(stream, ferry_call(stream, NULL, NULL), FERRY_ERR_INVALID, "NULL");
}

TEST(a_refusal_skips_what_a_host_function_holds_back)
{
    gate barrier = {0};
    bool ran = false;
    gate_hold(&barrier, stream);
    assert_ok(ferry_call(stream, mark, &ran));
    ferry_fail(stream, FERRY_ERR_USER, "refused");
    gate_open(&barrier);
    assert_error(ferry_wait(stream), FERRY_ERR_USER, "refused");
    assert_false(ran);
}

TEST(a_refusal_spares_copies_that_only_wait_for_staging)
{
    const size_t bytes = 16 << 20;
    char *sent = random_bytes(bytes, 1);
    char *back = calloc(1, bytes);
    char *middle = ferry_alloc(device, FERRY_MEM_DEVICE, bytes);
    ferry_copy(stream, middle, sent, bytes);
    ferry_copy(stream, back, middle, bytes);
    assert_refused(stream, ferry_fail(stream, FERRY_ERR_USER, "refused"), FERRY_ERR_USER, "refused");
    assert_memory_equal(back, sent, bytes);
    assert_ok(ferry_free(middle));
    free(sent);
    free(back);
}

TEST(an_event_carries_a_failure_to_the_host_and_to_other_streams)
{
    ferry_stream *other = ferry_stream_create(device);
    gate barrier = {0};
    bool ran = false;
    gate_hold(&barrier, stream);
    ferry_call(stream, fail_with_words, NULL);
    ferry_event *event = ferry_record(stream);
    assert_ok(ferry_after(other, event));
    assert_ok(ferry_call(other, mark, &ran));
    gate_open(&barrier);

    assert_error(ferry_wait(other), FERRY_ERR_IO, "the disk is full");
    assert_false(ran);
    assert_error(ferry_wait(stream), FERRY_ERR_IO, "the disk is full");
    assert_error(ferry_event_wait(event), FERRY_ERR_IO, "the disk is full");
    ferry_event_release(event);
    ferry_stream_release(other);
}

static void wait_elsewhere(void *status)
{
    *(ferry_status *)status = ferry_wait(stream);
}

static void fail_and_wait_elsewhere(void *barrier)
{
    ferry_fail(stream, FERRY_ERR_USER, "the neighbour's mistake");
    gate_open(barrier);
    ferry_wait(stream);
}

static void run_on_another_thread(void (*function)(void *), void *argument)
{
    os_thread thread;
    assert_true(os_thread_start(&thread, "test", function, argument));
    os_thread_join(&thread);
}

TEST(a_thread_whose_command_was_skipped_hears_of_it_after_another_cleared_it)
{
    gate barrier = {0};
    bool ran = false;
    gate_hold(&barrier, stream);
    assert_ok(ferry_call(stream, mark, &ran));
    run_on_another_thread(fail_and_wait_elsewhere, &barrier);
    assert_error(ferry_wait(stream), FERRY_ERR_USER, "the neighbour's mistake");
    assert_false(ran);
    assert_ok(ferry_wait(stream));
}

typedef struct {
    gate barrier;
    bool ran;
} nested;

static ferry_status queue_a_mark(void *user)
{
    nested *work = user;
    const ferry_status status = ferry_call(stream, mark, &work->ran);
    work->barrier.reached = true;
    while (!work->barrier.open)
        os_yield();
    return status;
}

TEST(a_thread_hears_that_a_command_of_its_host_function_was_skipped)
{
    nested work = {0};
    assert_ok(ferry_call(stream, queue_a_mark, &work));
    while (!work.barrier.reached)
        os_yield();
    run_on_another_thread(fail_and_wait_elsewhere, &work.barrier);
    assert_error(ferry_wait(stream), FERRY_ERR_USER, "the neighbour's mistake");
    assert_false(work.ran);
}

TEST(a_neighbours_wait_does_not_let_a_refused_thread_go_on)
{
    bool ran = false;
    ferry_status neighbours = FERRY_OK;
    ferry_fail(stream, FERRY_ERR_USER, "my mistake");
    run_on_another_thread(wait_elsewhere, &neighbours);
    assert_int_equal(neighbours, FERRY_ERR_USER);
    run_on_another_thread(wait_elsewhere, &neighbours);
    assert_int_equal(neighbours, FERRY_OK);
    assert_refused(stream, ferry_call(stream, mark, &ran), FERRY_ERR_USER, "my mistake");
    assert_false(ran);
}

TEST(a_released_streams_failure_goes_to_the_device_and_not_to_its_next_user)
{
    ferry_stream *brief = ferry_stream_create(device);
    ferry_fail(brief, FERRY_ERR_USER, "orphan");
    ferry_stream_release(brief);
    ferry_stream *fresh[4];
    for (size_t i = 0; i < 4; i++)
        assert_ok(ferry_wait(fresh[i] = ferry_stream_create(device)));
    assert_error(ferry_device_wait(device), FERRY_ERR_USER, "orphan");
    assert_ok(ferry_device_wait(device));
    for (size_t i = 0; i < 4; i++)
        ferry_stream_release(fresh[i]);
}

TEST(close_returns_the_earliest_failure_that_nobody_collected)
{
    ferry_device *own = ferry_open(NULL);
    ferry_fail(ferry_stream_create(own), FERRY_ERR_IO, "earlier");
    ferry_fail(ferry_default_stream(own), FERRY_ERR_USER, "later");
    assert_error(ferry_close(own), FERRY_ERR_IO, "earlier");
}

/* pocl 7.1 takes this launch, and then fails to load its kernel. The copy is queued only after that. */
static void read_after_a_launch_that_may_fail(bool on_another_stream)
{
    ferry_device *own = ferry_open(NULL);
    ferry_stream *launcher = ferry_default_stream(own);
    ferry_stream *reader = on_another_stream ? ferry_stream_create(own) : launcher;
    ferry_program *program =
        ferry_build_text(own,
                         "kernel void count(global uint *x) {\n"
                         "    for (int i = 0; i < 3; i++) x[i] = get_group_id(i) + get_local_id(i) + 1;\n"
                         "}\n",
                         NULL);
    unsigned *ones = ferry_alloc(own, FERRY_MEM_DEVICE, 3 * sizeof *ones);
    unsigned seen = 0;
    ferry_copy(launcher, ones, &seen, sizeof seen);
    assert_ok(ferry_wait(launcher));

    assert_ok(ferry_launch(launcher, ferry_kernel_get(program, "count"), ferry_blocks(1, 1), ones));
    queue_finish(launcher->queue);
    if (on_another_stream) {
        ferry_event *launched = ferry_record(launcher);
        ferry_after(reader, launched);
        ferry_event_release(launched);
    }
    ferry_copy(reader, &seen, ones, sizeof seen);
    const ferry_status status = ferry_wait(reader);
    if (seen != 1)
        assert_error(status, FERRY_ERR_DEVICE_LOST, "was lost");
    else
        assert_ok(status);
    assert_int_equal(ferry_close(own), status);
}

TEST(a_launch_that_failed_in_the_driver_long_ago_is_reported)
{
    read_after_a_launch_that_may_fail(false);
    read_after_a_launch_that_may_fail(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_failure_sticks_until_a_wait_clears_it),
        cmocka_unit_test(a_failed_host_function_skips_what_follows_but_not_a_clean_up),
        cmocka_unit_test(a_clean_up_is_accepted_by_a_failed_stream),
        cmocka_unit_test(a_host_function_cannot_pass_for_a_timeout),
        cmocka_unit_test(a_refusal_skips_what_a_host_function_holds_back),
        cmocka_unit_test(a_refusal_spares_copies_that_only_wait_for_staging),
        cmocka_unit_test(an_event_carries_a_failure_to_the_host_and_to_other_streams),
        cmocka_unit_test(a_thread_whose_command_was_skipped_hears_of_it_after_another_cleared_it),
        cmocka_unit_test(a_thread_hears_that_a_command_of_its_host_function_was_skipped),
        cmocka_unit_test(a_neighbours_wait_does_not_let_a_refused_thread_go_on),
        cmocka_unit_test(a_released_streams_failure_goes_to_the_device_and_not_to_its_next_user),
        cmocka_unit_test(close_returns_the_earliest_failure_that_nobody_collected),
        cmocka_unit_test(a_launch_that_failed_in_the_driver_long_ago_is_reported),
    };
    return RUN_DEVICE_TESTS(tests);
}
