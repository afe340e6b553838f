/* Thousands of streams on one allocation. */
#include "stream/resource.h"
#include "support/testing.h"

#include <stdlib.h>

enum {
    STREAMS = 1000
};

static int by_address(const void *a, const void *b)
{
    const uintptr_t first = (uintptr_t)(*(ferry_stream *const *)a);
    const uintptr_t second = (uintptr_t)(*(ferry_stream *const *)b);
    return (first > second) - (first < second);
}

static void create_all(ferry_stream **streams)
{
    for (size_t i = 0; i < STREAMS; i++) {
        streams[i] = ferry_stream_create(device);
        assert_made(streams[i]);
    }
    qsort((void *)streams, STREAMS, sizeof(ferry_stream *), by_address);
}

TEST(a_resource_remembers_the_last_use_of_each_stream_and_released_streams_come_back)
{
    static ferry_stream *streams[STREAMS];
    static ferry_stream *again[STREAMS];
    create_all(streams);
    resource used = {0};
    resource heir = {0};
    const uint64_t far = UINT64_C(1) << 40;
    for (size_t i = 0; i < 2UL * STREAMS; i++)
        assert_true(resource_note_use(&used, (stream_point){streams[i % STREAMS], far + i}, i == 5));
    assert_int_equal(resource_list_conflicts(&used, NULL, true, NULL, 0), STREAMS);
    assert_int_equal(resource_list_conflicts(&used, NULL, false, NULL, 0), 1);
    assert_true(resource_follow(&heir, &used));
    for (size_t i = 0; i < STREAMS; i++) {
        assert_int_equal(resource_last_on(&heir, streams[i]), far + STREAMS + i);
        ferry_stream_release(streams[i]);
    }
    resource_forget(&used);
    resource_forget(&heir);

    create_all(again);
    assert_memory_equal(again, streams, sizeof streams);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_resource_remembers_the_last_use_of_each_stream_and_released_streams_come_back),
    };
    return RUN_DEVICE_TESTS(tests);
}
