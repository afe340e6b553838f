/* What listeners hear, and what they may refuse. */
#include "stream/listener.h"

#include "base/text.h"
#include "support/testing.h"

#include <string.h>

typedef struct {
    listener header;
    text heard;
    stream_point recorded;
    stream_point awaited;
    stream_point completed;
    stream_point synchronised;
    unsigned timed;
} witness;

static void submitted(listener *self, const command *record, stream_point point)
{
    witness *seen = (witness *)self;
    const command_details details = command_describe(record, NULL);
    text_format(&seen->heard, "%s %zu; ", details.label, details.bytes);
    if (details.kind == COMMAND_RECORD)
        seen->recorded = point;
    if (details.kind == COMMAND_AFTER)
        seen->awaited = details.awaited;
}

static void issued(listener *self, const command *record, const command_turn *turn, double start)
{
    (void)record;
    ((witness *)self)->timed += start > 0 && (turn->done || turn->finished);
}

static void completed(listener *self, stream_point point)
{
    ((witness *)self)->completed = point;
}

static void synchronised(listener *self, stream_point point)
{
    ((witness *)self)->synchronised = point;
}

static void acted(listener *self, const activity *done)
{
    /* Only a device with memory of its own has this step. */
    if (done->kind == ACTIVITY_PINNING)
        return;
    const char *label = done->kind == ACTIVITY_ALLOCATION ? "allocation" : done->label;
    text_format(&((witness *)self)->heard, "%s %zu; ", done->kind == ACTIVITY_FREE ? "free" : label, done->bytes);
}

static ferry_status refuse_fills(listener *self, const command *record, stream_point point)
{
    (void)self;
    (void)point;
    return record->type->kind == COMMAND_FILL ? error_set(FERRY_ERR_INVALID, "no fills") : FERRY_OK;
}

static const listener_type witness_type = {
    .submitted = submitted,
    .issued = issued,
    .completed = completed,
    .synchronised = synchronised,
    .acted = acted,
    .times_commands = true,
};

TEST(a_listener_hears_commands_waits_and_memory_in_order)
{
    witness seen = {.header.type = &witness_type};
    ferry_device *watched = ferry_open(NULL);
    assert_made(watched);
    listeners_add(watched, &seen.header);
    ferry_stream *first = ferry_default_stream(watched);
    ferry_stream *second = ferry_stream_create(watched);

    int *numbers = ferry_alloc(watched, FERRY_MEM_DEVICE, 64);
    int back[8];
    assert_ok(ferry_fill(first, numbers, &(int){7}, sizeof(int), 16));
    assert_ok(ferry_after(second, ferry_record(first)));
    assert_ok(ferry_copy_wait(second, back, numbers, sizeof back));
    assert_int_equal(back[7], 7);
    assert_true(seen.awaited.stream == first && seen.awaited.number == seen.recorded.number);
    assert_true(seen.completed.stream == second && seen.synchronised.stream == second);
    assert_int_equal(seen.synchronised.number, seen.completed.number);
    assert_int_equal(seen.timed, 3);
    assert_ok(ferry_close(watched));
    assert_string_equal(text_view(&seen.heard),
                        "allocation 64; fill 64; event 0; after event 0; copy 32; wait for stream 0; free 64; ");
    text_free(&seen.heard);
}

TEST(a_command_that_one_listener_refuses_is_not_heard_by_another)
{
    static const listener_type strict_type = {.vet = refuse_fills};
    listener strict = {.type = &strict_type};
    witness seen = {.header.type = &witness_type};
    ferry_device *watched = ferry_open(NULL);
    assert_made(watched);
    listeners_add(watched, &strict);
    listeners_add(watched, &seen.header);
    assert_ptr_equal(listeners_find(watched, &strict_type), &strict);

    ferry_stream *only = ferry_default_stream(watched);
    int number = 1;
    assert_refused(only, ferry_fill(only, &number, &(int){2}, sizeof number, 1), FERRY_ERR_INVALID,
                   "listener.c:", "no fills");
    assert_ok(ferry_close(watched));
    assert_int_equal(number, 1);
    assert_null(strstr(text_view(&seen.heard), "fill"));
    text_free(&seen.heard);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_listener_hears_commands_waits_and_memory_in_order),
        cmocka_unit_test(a_command_that_one_listener_refuses_is_not_heard_by_another),
    };
    return RUN_TESTS(tests);
}
