/* What a queued host function may count on: that memory stays, and that no wait of its own hangs. */
#include "support/gate.h"
#include "support/testing.h"

#include <stdlib.h>

static const ferry_memory_kind host_kinds[] = {FERRY_MEM_PINNED, FERRY_MEM_MAPPED, FERRY_MEM_MANAGED};

typedef struct {
    int *memory;
    int seen;
    ferry_stream *other;
    ferry_event *event;
    ferry_status statuses[2];
} visit;

static ferry_status read_memory(void *user)
{
    visit *self = user;
    self->seen = *self->memory;
    return FERRY_OK;
}

static void free_under_a_host_function(ferry_device *owner, ferry_memory_kind kind)
{
    visit reader = {.memory = ferry_alloc(owner, kind, 4096)};
    int *source = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof *source);
    ferry_fill(stream, source, &(int){7}, sizeof(int), 1);
    ferry_copy(stream, reader.memory, source, sizeof *source);
    gate held = {0};
    gate_hold(&held, stream);
    ferry_call(stream, read_memory, &reader);
    assert_ok(ferry_free(reader.memory));
    assert_ok(ferry_trim(owner));

    int *next = ferry_alloc(owner, kind, 4096);
    *next = -1;
    gate_open(&held);
    assert_ok(ferry_wait(stream));
    assert_int_equal(reader.seen, 7);
    assert_ok(ferry_free(next));
    assert_ok(ferry_free(source));
}

TEST(freed_memory_stays_for_a_queued_host_function_of_any_device)
{
    ferry_device *discrete = ferry_open_with(.discrete = true);
    for (size_t i = 0; i < sizeof host_kinds / sizeof *host_kinds; i++) {
        free_under_a_host_function(device, host_kinds[i]);
        free_under_a_host_function(discrete, host_kinds[i]);
    }
    assert_ok(ferry_close(discrete));
}

static ferry_status load(void *user)
{
    const visit *self = user;
    const ferry_status status = ferry_bring_to_host(self->memory, sizeof(int), FERRY_HOST_WRITES);
    *self->memory = 7;
    return status;
}

static ferry_event *follow(ferry_stream *later, ferry_stream *earlier)
{
    ferry_event *done = ferry_record(earlier);
    assert_ok(ferry_after(later, done));
    ferry_event_release(done);
    return ferry_record(later);
}

TEST(bringing_memory_to_the_host_does_not_wait_for_what_follows_on_other_streams)
{
    ferry_stream *second = ferry_stream_create(device);
    ferry_stream *third = ferry_stream_create(device);
    for (size_t i = 1; i < sizeof host_kinds / sizeof *host_kinds; i++) {
        visit loader = {.memory = ferry_alloc(device, host_kinds[i], sizeof(int))};
        gate held = {0};
        gate_hold(&held, stream);
        ferry_call(stream, load, &loader);
        ferry_event_release(follow(second, stream));
        ferry_event_release(follow(third, second));
        ferry_copy(third, &loader.seen, loader.memory, sizeof(int));
        gate_open(&held);
        assert_ok(ferry_wait(third));
        assert_int_equal(loader.seen, 7);
        assert_ok(ferry_wait(stream));
        assert_ok(ferry_free(loader.memory));
    }
    ferry_stream_release(second);
    ferry_stream_release(third);
}

static ferry_status wait_for_other(void *user)
{
    visit *self = user;
    self->statuses[0] = ferry_wait(self->other);
    self->statuses[1] = ferry_event_wait(self->event);
    return FERRY_OK;
}

TEST(a_wait_for_a_stream_that_follows_the_host_function_is_refused)
{
    visit waiter = {.other = ferry_stream_create(device)};
    gate held = {0};
    gate_hold(&held, stream);
    ferry_call(stream, wait_for_other, &waiter);
    waiter.event = follow(waiter.other, stream);
    gate_open(&held);
    assert_ok(ferry_device_wait(device));
    assert_int_equal(waiter.statuses[0], FERRY_ERR_INVALID);
    assert_int_equal(waiter.statuses[1], FERRY_ERR_INVALID);

    /* One that is held back by something else is waited for. */
    gate elsewhere = {0};
    gate_hold(&elsewhere, waiter.other);
    ferry_event_release(waiter.event);
    waiter.event = ferry_record(waiter.other);
    ferry_call(stream, wait_for_other, &waiter);
    assert_int_equal(ferry_wait_for(stream, 0.02), FERRY_PENDING);
    gate_open(&elsewhere);
    assert_ok(ferry_wait(stream));
    assert_ok(waiter.statuses[0]);
    assert_ok(waiter.statuses[1]);
    ferry_event_release(waiter.event);
    ferry_stream_release(waiter.other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(freed_memory_stays_for_a_queued_host_function_of_any_device),
        cmocka_unit_test(bringing_memory_to_the_host_does_not_wait_for_what_follows_on_other_streams),
        cmocka_unit_test(a_wait_for_a_stream_that_follows_the_host_function_is_refused),
    };
    return RUN_DEVICE_TESTS(tests);
}
