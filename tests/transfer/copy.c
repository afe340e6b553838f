#include "os/thread.h"
#include "support/gate.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

#define MIB ((size_t)1 << 20)

/* Either side of each change of route. */
static const size_t sizes[] = {1, 1025, 16384, 131072, 300001, MIB, MIB + 1, 5 * MIB + 3, 41 * MIB + 7};
#define SIZE_COUNT (sizeof sizes / sizeof *sizes)
#define LARGEST (sizes[SIZE_COUNT - 1])

static void check_chain(char *const *stops, size_t count)
{
    char *back = malloc(LARGEST + 2);
    for (size_t s = 0; s < SIZE_COUNT; s++) {
        const size_t bytes = sizes[s];
        char *sent = random_bytes(bytes, s);
        back[0] = back[bytes + 1] = 'G';
        const char *from = sent;
        for (size_t i = 0; i < count; from = stops[i] + i, i++)
            ferry_copy(stream, stops[i] + i, from, bytes);
        assert_ok(ferry_copy_wait(stream, back + 1, from, bytes));
        assert_true(memcmp(back + 1, sent, bytes) == 0);
        assert_true(back[0] == 'G' && back[bytes + 1] == 'G');
        free(sent);
    }
    free(back);
}

static char *room_on(ferry_device *owner, ferry_memory_kind kind)
{
    return ferry_alloc(owner, kind, LARGEST + 16);
}

TEST(bytes_survive_a_chain_through_every_direction_with_no_wait_between)
{
    char *ordinary[] = {malloc(LARGEST + 16), malloc(LARGEST + 16)};
    char *own[] = {room_on(device, FERRY_MEM_DEVICE), room_on(device, FERRY_MEM_DEVICE),
                   room_on(device, FERRY_MEM_PINNED)};
    check_chain((char *[]){own[0], own[1], ordinary[0], own[0], own[2], own[1], ordinary[1], own[2], ordinary[0]}, 9);
    for (size_t i = 0; i < 3; i++)
        assert_ok(ferry_free(own[i]));
    free(ordinary[0]);
    free(ordinary[1]);
}

TEST(bytes_survive_a_chain_through_another_device)
{
    ferry_device *other = ferry_open(NULL);
    char *mine = room_on(device, FERRY_MEM_DEVICE);
    char *theirs[] = {room_on(other, FERRY_MEM_DEVICE), room_on(other, FERRY_MEM_DEVICE),
                      room_on(other, FERRY_MEM_PINNED)};
    check_chain((char *[]){theirs[0], mine, theirs[1], theirs[0], theirs[2], mine, theirs[1]}, 7);
    assert_ok(ferry_free(mine));
    assert_ok(ferry_close(other));
}

TEST(closing_a_device_waits_for_another_devices_copy_from_it)
{
    ferry_device *other = ferry_open(NULL);
    char *sent = random_bytes(LARGEST, 3);
    char *back = calloc(1, LARGEST);
    char *theirs = room_on(other, FERRY_MEM_DEVICE);
    ferry_copy(stream, theirs, sent, LARGEST);
    ferry_copy(stream, back, theirs, LARGEST);
    assert_ok(ferry_close(other));
    assert_ok(ferry_wait(stream));
    assert_true(memcmp(back, sent, LARGEST) == 0);
    free(sent);
    free(back);
}

static ferry_status write_first_byte(void *array)
{
    *(char *)array = 'L';
    return FERRY_OK;
}

TEST(host_memory_is_read_when_the_stream_reaches_the_copy)
{
    char *target = room_on(device, FERRY_MEM_DEVICE);
    char *source = calloc(1, LARGEST);
    for (size_t s = 0; s < SIZE_COUNT; s++) {
        gate barrier = {0};
        char first = 0;
        source[0] = 'E';
        gate_hold(&barrier, stream);
        ferry_call(stream, write_first_byte, source);
        assert_ok(ferry_copy(stream, target, source, sizes[s]));
        gate_open(&barrier);
        assert_ok(ferry_copy_wait(stream, &first, target, 1));
        assert_int_equal(first, 'L');
    }
    assert_ok(ferry_free(target));
    free(source);
}

TEST(more_small_copies_than_there_are_slots_all_arrive)
{
    enum {
        COUNT = 64
    };
    char *sent = random_bytes(COUNT * MIB, 4);
    char *back = malloc(COUNT * MIB);
    char *middle = ferry_alloc(device, FERRY_MEM_DEVICE, MIB);
    for (size_t i = 0; i < COUNT; i++) {
        ferry_copy(stream, middle, sent + i * MIB, MIB);
        ferry_copy(stream, back + i * MIB, middle, MIB);
    }
    assert_ok(ferry_wait(stream));
    assert_true(memcmp(back, sent, COUNT * MIB) == 0);
    assert_ok(ferry_free(middle));
    free(sent);
    free(back);
}

typedef struct {
    ferry_device *owner;
    uint64_t seed;
    bool intact;
} round_trip;

static void make_round_trip(void *argument)
{
    round_trip *trip = argument;
    const size_t bytes = 20 * MIB + trip->seed;
    ferry_stream *own = ferry_stream_create(trip->owner);
    char *sent = random_bytes(bytes, trip->seed);
    char *back = malloc(bytes);
    char *middle = ferry_alloc(trip->owner, FERRY_MEM_DEVICE, bytes);
    ferry_copy(own, middle, sent, bytes);
    trip->intact = ferry_copy_wait(own, back, middle, bytes) == FERRY_OK && memcmp(back, sent, bytes) == 0;
    free(sent);
    free(back);
}

TEST(staging_is_made_on_first_use_and_stays_bounded_under_many_streams)
{
    enum {
        THREADS = 8
    };
    ferry_device *own = ferry_open_with(.discrete = true, .copy_threads = 4);
    ferry_memory_usage usage;
    assert_ok(ferry_memory_describe(own, &usage));
    assert_int_equal(usage.staging, 0);

    os_thread threads[THREADS];
    round_trip trips[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        trips[i] = (round_trip){.owner = own, .seed = i};
        assert_true(os_thread_start(&threads[i], "test", make_round_trip, &trips[i]));
    }
    for (size_t i = 0; i < THREADS; i++)
        os_thread_join(&threads[i]);
    for (size_t i = 0; i < THREADS; i++)
        assert_true(trips[i].intact);
    assert_ok(ferry_memory_describe(own, &usage));
    assert_in_range(usage.staging, 1, 128 * MIB);
    assert_ok(ferry_close(own));
}

TEST(a_bad_copy_is_refused_and_changes_nothing)
{
    char host[200] = "kept";
    char *cells = ferry_alloc(device, FERRY_MEM_DEVICE, 100);
    assert_refused(stream, ferry_copy(stream, host, cells + 10, 91), FERRY_ERR_INVALID, "copy.c:", "source",
                   "91 bytes at offset 10 run 1 past the end", "100 bytes");
    assert_refused(stream, ferry_copy(stream, cells, host, 101), FERRY_ERR_INVALID, "destination", "past the end");
    assert_refused(stream, ferry_copy(stream, cells, cells + 10, 11), FERRY_ERR_INVALID, "overlap");
    assert_refused(stream, ferry_copy(stream, host, host + 1, 2), FERRY_ERR_INVALID, "overlap");
    assert_refused(stream, ferry_copy(stream, host, cells, (size_t)-4), FERRY_ERR_INVALID, "negative");
    assert_error(ferry_copy_wait(stream, host, NULL, 4), FERRY_ERR_INVALID, "source is NULL");
    assert_string_equal(host, "kept");
    assert_ok(ferry_copy_wait(stream, NULL, NULL, 0));
    assert_ok(ferry_free(cells));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_survive_a_chain_through_every_direction_with_no_wait_between),
        cmocka_unit_test(bytes_survive_a_chain_through_another_device),
        cmocka_unit_test(closing_a_device_waits_for_another_devices_copy_from_it),
        cmocka_unit_test(host_memory_is_read_when_the_stream_reaches_the_copy),
        cmocka_unit_test(more_small_copies_than_there_are_slots_all_arrive),
        cmocka_unit_test(staging_is_made_on_first_use_and_stays_bounded_under_many_streams),
        cmocka_unit_test(a_bad_copy_is_refused_and_changes_nothing),
    };
    return RUN_DEVICE_TESTS(tests);
}
