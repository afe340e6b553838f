#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

#define MIB ((size_t)1 << 20)
#define LARGE (19 * MIB + 5)

typedef struct {
    ferry_device *device;
    ferry_stream *stream;
    char *memory;
} peer;

static peer peer_on(ferry_device *opened)
{
    const peer made = {opened, ferry_default_stream(opened), ferry_alloc(opened, FERRY_MEM_DEVICE, 2 * LARGE)};
    assert_made(made.memory);
    return made;
}

static void close_both(peer a, peer b)
{
    assert_ok(ferry_close(a.device));
    assert_ok(ferry_close(b.device));
}

/* Copies to an odd address, on each side's stream and on a third device's, and looks at the bytes round it too. */
static void check_copy(peer to, peer from, size_t bytes, ferry_route route)
{
    assert_string_equal(ferry_route_name(ferry_copy_route(to.memory + 1, from.memory + 3, bytes)),
                        ferry_route_name(route));
    ferry_stream *const streams[] = {to.stream, from.stream, stream};
    char *back = malloc(bytes + 2);
    for (size_t i = 0; i < 3; i++) {
        char *sent = random_bytes(bytes, bytes + i);
        ferry_fill(streams[i], to.memory, "G", 1, bytes + 2);
        ferry_copy(streams[i], from.memory + 3, sent, bytes);
        ferry_copy(streams[i], to.memory + 1, from.memory + 3, bytes);
        assert_ok(ferry_copy_wait(streams[i], back, to.memory, bytes + 2));
        assert_true(memcmp(back + 1, sent, bytes) == 0);
        assert_true(back[0] == 'G' && back[bytes + 1] == 'G');
        free(sent);
    }
    free(back);
}

/* Packed rows go to rows with gaps, which must stay as they were. */
static void check_strided_copy(peer to, peer from, ferry_route route)
{
    const size_t row = 1001;
    const size_t pitch = 1500;
    const size_t rows = 12000;
    const ferry_copy_strided_options *copy =
        FERRY_OPTIONS(ferry_copy_strided_options, .to = to.memory, .from = from.memory, .row_bytes = row, .rows = rows,
                      .to_row_pitch = pitch);
    assert_string_equal(ferry_route_name(ferry_copy_strided_route_at(FERRY_HERE, copy)), ferry_route_name(route));
    char *sent = random_bytes(row * rows, 7);
    char *expected = random_bytes(pitch * rows, 8);
    char *back = malloc(pitch * rows);
    ferry_copy(to.stream, from.memory, sent, row * rows);
    ferry_copy(to.stream, to.memory, expected, pitch * rows);
    ferry_copy_strided_at(FERRY_HERE, to.stream, copy);
    assert_ok(ferry_copy_wait(to.stream, back, to.memory, pitch * rows));
    for (size_t y = 0; y < rows; y++)
        memcpy(expected + y * pitch, sent + y * row, row);
    assert_true(memcmp(back, expected, pitch * rows) == 0);
    free(sent);
    free(expected);
    free(back);
}

static peer open_cpu(void)
{
    ferry_device *cpu = ferry_open("cpu");
    if (cpu && ferry_device_describe(cpu)->shares_host_memory)
        return peer_on(cpu);
    if (cpu)
        assert_ok(ferry_close(cpu));
    skip();
    return (peer){0};
}

TEST(two_devices_with_memory_of_their_own_stage_through_both)
{
    const peer a = peer_on(ferry_open_with(.discrete = true));
    const peer b = peer_on(ferry_open_with(.discrete = true));
    check_copy(a, b, 1, FERRY_ROUTE_PEER_STAGED);
    check_copy(a, b, LARGE, FERRY_ROUTE_PEER_STAGED);
    check_strided_copy(a, b, FERRY_ROUTE_PEER_STAGED);
    close_both(a, b);
}

TEST(a_device_in_host_memory_is_mapped_and_stages_nothing)
{
    const peer cpu = open_cpu();
    const peer card = peer_on(ferry_open_with(.discrete = true));
    ferry_memory_usage usage;
    ferry_copy(card.stream, card.memory, cpu.memory, LARGE);
    assert_ok(ferry_copy_wait(card.stream, cpu.memory, card.memory, LARGE));
    assert_ok(ferry_memory_describe(cpu.device, &usage));
    assert_int_equal(usage.staging, 0);

    check_copy(cpu, card, LARGE, FERRY_ROUTE_PEER_MAPPED);
    check_copy(card, cpu, LARGE, FERRY_ROUTE_PEER_MAPPED);
    check_copy(card, cpu, 100, FERRY_ROUTE_PEER_STAGED);
    check_strided_copy(card, cpu, FERRY_ROUTE_PEER_MAPPED);
    check_strided_copy(cpu, card, FERRY_ROUTE_PEER_STAGED);
    close_both(cpu, card);
}

TEST(two_devices_in_host_memory_are_both_mapped)
{
    const peer a = open_cpu();
    const peer b = open_cpu();
    check_copy(a, b, LARGE, FERRY_ROUTE_PEER_MAPPED);
    check_strided_copy(a, b, FERRY_ROUTE_PEER_MAPPED);
    close_both(a, b);
}

TEST(a_shared_context_lets_the_driver_move_large_copies)
{
    const peer a = peer_on(ferry_open_with(.discrete = true, .shared_context = true));
    const peer b = peer_on(ferry_open_with(.discrete = true, .shared_context = true));
    check_copy(a, b, LARGE, FERRY_ROUTE_PEER_MIGRATED);
    check_copy(b, a, 4 * MIB, FERRY_ROUTE_PEER_MIGRATED);
    check_copy(b, a, 100, FERRY_ROUTE_PEER_STAGED);
    check_strided_copy(a, b, FERRY_ROUTE_PEER_MIGRATED);

    assert_ok(ferry_close(a.device));
    const peer again = peer_on(ferry_open_with(.discrete = true, .shared_context = true));
    check_copy(again, b, LARGE, FERRY_ROUTE_PEER_MIGRATED);
    close_both(again, b);
}

TEST(copies_that_cross_each_other_finish)
{
    for (int shared = 0; shared < 2; shared++) {
        const peer a = peer_on(ferry_open_with(.discrete = true, .shared_context = shared));
        const peer b = peer_on(ferry_open_with(.discrete = true, .shared_context = shared));
        ferry_fill(a.stream, a.memory, "a", 1, LARGE);
        ferry_fill(b.stream, b.memory, "b", 1, LARGE);
        for (int round = 0; round < 4; round++) {
            ferry_copy(a.stream, b.memory + LARGE, a.memory, LARGE);
            ferry_copy(b.stream, a.memory + LARGE, b.memory, LARGE);
        }
        char ends[3] = "";
        assert_ok(ferry_copy_wait(a.stream, &ends[0], b.memory + 2 * LARGE - 1, 1));
        assert_ok(ferry_copy_wait(b.stream, &ends[1], a.memory + 2 * LARGE - 1, 1));
        assert_string_equal(ends, "ab");
        close_both(a, b);
    }
}

TEST(the_query_names_the_routes_of_one_device)
{
    static char ordinary[64];
    const peer card = peer_on(ferry_open_with(.discrete = true));
    const char *pinned = ferry_alloc(card.device, FERRY_MEM_PINNED, 64);
    assert_int_equal(ferry_copy_route(ordinary, pinned, 64), FERRY_ROUTE_HOST);
    assert_int_equal(ferry_copy_route(card.memory, pinned, 64), FERRY_ROUTE_DIRECT);
    assert_int_equal(ferry_copy_route(ordinary, card.memory, 64), FERRY_ROUTE_STAGED);
    assert_int_equal(ferry_copy_route(ordinary, card.memory, 0), FERRY_ROUTE_STAGED);
    assert_int_equal(ferry_copy_route(card.memory, card.memory + 64, 64), FERRY_ROUTE_ON_DEVICE);

    assert_not_made(ferry_copy_route(card.memory, pinned, 65), FERRY_ERR_INVALID, "peer.c:", "the copy's source");
    assert_not_made(ferry_copy_route(NULL, pinned, 1), FERRY_ERR_INVALID, "the copy's destination");
    assert_not_made(
        ferry_copy_strided_route(.to = ordinary, .from = pinned, .row_bytes = 8, .rows = 2, .to_row_pitch = 4),
        FERRY_ERR_INVALID, "to_row_pitch");
    assert_ok(ferry_close(card.device));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_devices_with_memory_of_their_own_stage_through_both),
        cmocka_unit_test(a_device_in_host_memory_is_mapped_and_stages_nothing),
        cmocka_unit_test(two_devices_in_host_memory_are_both_mapped),
        cmocka_unit_test(a_shared_context_lets_the_driver_move_large_copies),
        cmocka_unit_test(copies_that_cross_each_other_finish),
        cmocka_unit_test(the_query_names_the_routes_of_one_device),
    };
    return RUN_DEVICE_TESTS(tests);
}
