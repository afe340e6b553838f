#include "os/clock.h"
#include "support/gate.h"
#include "support/testing.h"

#include <math.h>

static ferry_status count_call(void *counter)
{
    ++*(atomic_int *)counter;
    return FERRY_OK;
}

static ferry_status double_it(void *value)
{
    *(int *)value *= 2;
    return FERRY_OK;
}

TEST(a_host_function_runs_between_its_neighbours)
{
    int *cell = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof *cell);
    int value = 0;
    int result = 0;
    ferry_fill(stream, cell, &(int){21}, sizeof(int), 1);
    ferry_copy(stream, &value, cell, sizeof value);
    ferry_call(stream, double_it, &value);
    ferry_copy(stream, cell, &value, sizeof value);
    assert_ok(ferry_copy_wait(stream, &result, cell, sizeof result));
    assert_int_equal(result, 42);
    assert_ok(ferry_free(cell));
}

TEST(a_timed_wait_is_pending_until_the_work_is_done)
{
    gate barrier = {0};
    gate_hold(&barrier, stream);
    ferry_event *event = ferry_record(stream);
    ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_USER, "untouched");
    assert_int_equal(ferry_wait_for(stream, 0), FERRY_PENDING);
    assert_int_equal(ferry_wait_for(stream, 0.01), FERRY_PENDING);
    assert_int_equal(ferry_event_wait_for(event, 0), FERRY_PENDING);
    assert_string_equal(ferry_last_error(), "untouched");
    assert_error(ferry_wait_for(stream, NAN), FERRY_ERR_INVALID, "not a number");
    gate_open(&barrier);
    assert_ok(ferry_event_wait_for(event, INFINITY));
    assert_ok(ferry_wait_for(stream, 0));
    ferry_event_release(event);
}

TEST(polling_alone_sees_work_finish)
{
    int *cell = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof *cell);
    int value = 0;
    ferry_fill(stream, cell, &(int){5}, sizeof(int), 1);
    ferry_copy(stream, &value, cell, sizeof value);
    ferry_status status;
    while ((status = ferry_wait_for(stream, 0)) == FERRY_PENDING)
        os_sleep(1e-4);
    assert_ok(status);
    assert_int_equal(value, 5);
    assert_ok(ferry_free(cell));
}

TEST(two_streams_have_no_order_of_their_own)
{
    ferry_stream *other = ferry_stream_create(device);
    gate barrier = {0};
    atomic_int calls = 0;
    gate_hold(&barrier, stream);
    ferry_call(other, count_call, &calls);
    assert_ok(ferry_wait(other));
    assert_int_equal(calls, 1);
    gate_open(&barrier);
    assert_ok(ferry_wait(stream));
    ferry_stream_release(other);
}

/* `first` downloads into an array that `second` then uploads, and nobody waits on `first`. */
static void relay_through_the_host(ferry_device *second_device, bool gated)
{
    ferry_stream *second = ferry_stream_create(second_device);
    int *source = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof(int));
    int *target = ferry_alloc(second_device, FERRY_MEM_DEVICE, sizeof(int));
    int between = 0;
    int result = 0;
    gate barrier = {0};
    if (gated)
        gate_hold(&barrier, stream);
    ferry_fill(stream, source, &(int){77}, sizeof(int), 1);
    ferry_copy(stream, &between, source, sizeof between);
    ferry_event *downloaded = ferry_record(stream);
    ferry_after(second, downloaded);
    ferry_event_release(downloaded);
    ferry_copy(second, target, &between, sizeof between);
    if (gated)
        assert_int_equal(ferry_wait_for(second, 0.01), FERRY_PENDING);
    gate_open(&barrier);
    assert_ok(ferry_copy_wait(second, &result, target, sizeof result));
    assert_int_equal(result, 77);
    ferry_stream_release(second);
    assert_ok(ferry_free(source));
    assert_ok(ferry_free(target));
}

TEST(an_event_orders_two_streams)
{
    relay_through_the_host(device, false);
    relay_through_the_host(device, true);
}

TEST(an_event_orders_two_devices)
{
    ferry_device *other = ferry_open(NULL);
    relay_through_the_host(other, false);
    relay_through_the_host(other, true);
    assert_ok(ferry_close(other));
}

TEST(an_event_outlasts_its_device_for_a_stream_that_waits_on_it)
{
    ferry_device *other = ferry_open(NULL);
    gate barrier = {0};
    gate_hold(&barrier, stream);
    assert_ok(ferry_after(stream, ferry_record(ferry_default_stream(other))));
    assert_ok(ferry_close(other));
    gate_open(&barrier);
    assert_ok(ferry_wait(stream));
}

TEST(a_released_stream_still_runs_its_work)
{
    atomic_int calls = 0;
    for (int i = 0; i < 600; i++) {
        ferry_stream *brief = ferry_stream_create(device);
        assert_ok(ferry_call(brief, count_call, &calls));
        ferry_stream_release(brief);
    }
    assert_ok(ferry_device_wait(device));
    assert_int_equal(calls, 600);
}

TEST(a_released_stream_is_refused_and_the_default_one_stays)
{
    ferry_stream *brief = ferry_stream_create(device);
    assert_ptr_equal(ferry_stream_device(brief), device);
    ferry_stream_release(brief);
    assert_error(ferry_wait(brief), FERRY_ERR_INVALID, "released");
    ferry_stream_release(stream);
    ferry_stream_release(NULL);
    ferry_event_release(NULL);
    assert_ok(ferry_wait(stream));
}

TEST(a_released_event_is_refused_and_stands_for_no_newer_one)
{
    ferry_event *old = ferry_record(stream);
    ferry_event_release(old);
    ferry_event *newer = ferry_record(stream);
    ferry_event_release(old);
    double seconds = 0;
    assert_error(ferry_event_wait(old), FERRY_ERR_INVALID, "the event was released");
    assert_error(ferry_elapsed(old, newer, &seconds), FERRY_ERR_INVALID, "the event was released");
    assert_refused(stream, ferry_after(stream, old), FERRY_ERR_INVALID, "the event was released");
    assert_ok(ferry_event_wait(newer));
    ferry_event_release(newer);

    ferry_device *brief = ferry_open(NULL);
    old = ferry_record(ferry_default_stream(brief));
    assert_ok(ferry_close(brief));
    assert_error(ferry_event_wait_for(old, 0), FERRY_ERR_INVALID, "its device was closed");
    ferry_event_release(old);
}

static ferry_status queue_more_than_the_depth(void *counter)
{
    ferry_status status = FERRY_OK;
    for (int i = 0; i < FERRY_QUEUE_DEPTH + 10 && status == FERRY_OK; i++)
        status = ferry_call(stream, count_call, counter);
    return status;
}

TEST(a_wait_covers_what_a_host_function_queues_past_the_depth_limit)
{
    atomic_int calls = 0;
    ferry_call(stream, queue_more_than_the_depth, &calls);
    assert_ok(ferry_wait(stream));
    assert_int_equal(calls, FERRY_QUEUE_DEPTH + 10);
}

static ferry_status count_late(void *counter)
{
    os_sleep(0.02);
    return count_call(counter);
}

static ferry_status queue_on_the_default_stream_late(void *counter)
{
    os_sleep(0.02);
    return ferry_call(stream, count_late, counter);
}

TEST(a_device_wait_covers_what_a_host_function_queues_on_another_stream)
{
    atomic_int calls = 0;
    ferry_stream *other = ferry_stream_create(device);
    ferry_call(other, queue_on_the_default_stream_late, &calls);
    assert_ok(ferry_device_wait(device));
    assert_int_equal(calls, 1);
    ferry_stream_release(other);
}

TEST(a_caller_is_never_more_than_the_depth_ahead)
{
    atomic_int calls = 0;
    for (int queued = 1; queued <= 3 * FERRY_QUEUE_DEPTH; queued++) {
        ferry_call(stream, count_call, &calls);
        assert_true(queued - calls <= FERRY_QUEUE_DEPTH);
    }
    assert_ok(ferry_wait(stream));
}

static ferry_status try_every_wait(void *refusals)
{
    ferry_event *later = ferry_record(stream);
    int unused = 0;
    const ferry_status statuses[] = {
        ferry_wait(stream),      ferry_wait_for(stream, 1), ferry_device_wait(device),
        ferry_event_wait(later), ferry_close(device),       ferry_copy_wait(stream, &unused, refusals, sizeof unused),
    };
    ferry_event_release(later);
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        *(int *)refusals += statuses[i] == FERRY_ERR_INVALID;
    return FERRY_OK;
}

TEST(a_host_function_cannot_wait_for_itself)
{
    int refusals = 0;
    ferry_call(stream, try_every_wait, &refusals);
    assert_ok(ferry_wait(stream));
    assert_int_equal(refusals, 6);
}

static ferry_status take_a_while(void *took)
{
    const double start = os_now();
    os_sleep(0.02);
    *(double *)took = os_now() - start;
    return FERRY_OK;
}

/* The bounds follow from the order of the steps, however slowly the machine runs; the margin is for two clocks. */
static void check_elapsed_after(ferry_status (*earlier_work)(void *cell))
{
    int *cell = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof *cell);
    double inside = 0;
    double elapsed = 0;
    assert_ok(ferry_wait(stream));
    const double before = os_now();
    assert_ok(earlier_work(cell));
    ferry_event *start = ferry_record(stream);
    ferry_call(stream, take_a_while, &inside);
    ferry_event *end = ferry_record(stream);
    assert_ok(ferry_elapsed(start, end, &elapsed));
    assert_true(elapsed >= 0.9 * inside && elapsed <= 1.1 * (os_now() - before));
    ferry_event_release(start);
    ferry_event_release(end);
    assert_ok(ferry_free(cell));
}

static ferry_status do_nothing(void *cell)
{
    (void)cell;
    return FERRY_OK;
}

static ferry_status fill_here(void *cell)
{
    return ferry_fill(stream, cell, &(int){0}, sizeof(int), 1);
}

static ferry_status fill_on_another_stream(void *cell)
{
    ferry_stream *other = ferry_stream_create(device);
    ferry_fill(other, cell, &(int){0}, sizeof(int), 1);
    ferry_event *filled = ferry_record(other);
    ferry_stream_release(other);
    const ferry_status status = ferry_after(stream, filled);
    ferry_event_release(filled);
    return status;
}

TEST(elapsed_time_lies_between_the_work_inside_and_the_wait_outside)
{
    check_elapsed_after(do_nothing);
    check_elapsed_after(fill_here);
    check_elapsed_after(fill_on_another_stream);
}

TEST(events_of_two_devices_have_no_time_between_them)
{
    double elapsed = 0;
    ferry_device *other = ferry_open(NULL);
    ferry_event *start = ferry_record(stream);
    assert_error(ferry_elapsed(start, ferry_record(ferry_default_stream(other)), &elapsed), FERRY_ERR_INVALID,
                 "two devices");
    assert_ok(ferry_close(other));
    ferry_event_release(start);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_function_runs_between_its_neighbours),
        cmocka_unit_test(a_timed_wait_is_pending_until_the_work_is_done),
        cmocka_unit_test(polling_alone_sees_work_finish),
        cmocka_unit_test(two_streams_have_no_order_of_their_own),
        cmocka_unit_test(an_event_orders_two_streams),
        cmocka_unit_test(an_event_orders_two_devices),
        cmocka_unit_test(an_event_outlasts_its_device_for_a_stream_that_waits_on_it),
        cmocka_unit_test(a_released_stream_still_runs_its_work),
        cmocka_unit_test(a_released_stream_is_refused_and_the_default_one_stays),
        cmocka_unit_test(a_released_event_is_refused_and_stands_for_no_newer_one),
        cmocka_unit_test(a_wait_covers_what_a_host_function_queues_past_the_depth_limit),
        cmocka_unit_test(a_device_wait_covers_what_a_host_function_queues_on_another_stream),
        cmocka_unit_test(a_caller_is_never_more_than_the_depth_ahead),
        cmocka_unit_test(a_host_function_cannot_wait_for_itself),
        cmocka_unit_test(elapsed_time_lies_between_the_work_inside_and_the_wait_outside),
        cmocka_unit_test(events_of_two_devices_have_no_time_between_them),
    };
    return RUN_DEVICE_TESTS(tests);
}
