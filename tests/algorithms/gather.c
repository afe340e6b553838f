#include "support/arrays.h"
#include "support/gate.h"

#include <stdlib.h>
#include <string.h>

/* `n` different indices below 2n + 1, in no order. */
static void *random_indices(ferry_type type, size_t n)
{
    void *indices = calloc(n + 1, sizeof(uint64_t));
    uint64_t seed = n;
    for (size_t i = 0; i < n; i++) {
        const size_t other = next_random(&seed) % (i + 1);
        sample_set(type, indices, i, sample_at(type, indices, other));
        sample_set(type, indices, other, (long double)(2 * i + next_random(&seed) % 2));
    }
    return indices;
}

/* Gathers on the device, one element into its allocations, and scatters the result into a host array. */
static void check_round_trip(size_t bytes, ferry_type index_type, size_t n)
{
    const size_t bound = 2 * n + 1;
    void *indices = random_indices(index_type, n);
    char *table = random_bytes((bound + 1) * bytes, 1);
    char *gathered = random_bytes((n + 2) * bytes, 2);
    char *scattered = random_bytes(bound * bytes, 3);
    char *expected = random_bytes(bound * bytes, 3);
    char *resident = on_device(table, (bound + 1) * bytes);
    char *dense = on_device(gathered, (n + 2) * bytes);
    for (size_t i = 0; i < n; i++) {
        const size_t index = (size_t)sample_at(index_type, indices, i);
        memcpy(gathered + (1 + i) * bytes, table + (1 + index) * bytes, bytes);
        memcpy(expected + index * bytes, table + (1 + index) * bytes, bytes);
    }
    assert_ok(ferry_gather(stream, .out = dense + bytes, .in = resident + bytes, .element_bytes = bytes,
                           .indices = indices, .index_type = index_type, .count = n, .bound = bound));
    assert_ok(ferry_scatter(stream, .out = scattered, .in = dense + bytes, .element_bytes = bytes, .indices = indices,
                            .index_type = index_type, .count = n, .bound = bound));
    assert_elements(dense, gathered, FERRY_U8, (n + 2) * bytes);
    assert_elements(scattered, expected, FERRY_U8, bound * bytes);
    assert_ok(ferry_free(resident));
    assert_ok(ferry_free(dense));
    void *const all[] = {indices, table, gathered, scattered, expected};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        free(all[i]);
}

/* The fast family runs the portable kernels. */
#define IS_REPEAT(family) ((family) == FERRY_FAMILY_FAST && !testing_all())

TEST(numbers_go_there_and_back_at_every_length)
{
    FOR_EACH_FAMILY (family) {
        if (IS_REPEAT(family))
            continue;
        FOR_EACH_LENGTH (n, 1 << 15)
            check_round_trip(4, FERRY_I32, n);
    }
}

TEST(rows_go_there_and_back)
{
    FOR_EACH_FAMILY (family) {
        if (IS_REPEAT(family))
            continue;
        check_round_trip(6, FERRY_U64, 20001);
        check_round_trip(70002, FERRY_U64, 9);
    }
}

TEST(every_index_type_and_word_size_works)
{
    if (!testing_all())
        skip();
    for (ferry_type type = FERRY_I8; type <= FERRY_U64; type++)
        check_round_trip((size_t)1 << type % 5, type, 60);
}

TEST(an_index_out_of_range_fails_the_next_wait_or_is_skipped)
{
    const float in[] = {10, 20, 30};
    static const int32_t cases[][3] = {{2, 3, 0}, {2, -1, 0}};
    FOR_EACH_FAMILY (family) {
        for (size_t i = 0; i < 2 && !IS_REPEAT(family); i++) {
            float out[3];
            ferry_indexed_options copy =
                *FERRY_OPTIONS(ferry_indexed_options, .out = out, .type = FERRY_F32, .in = in, .indices = cases[i],
                               .index_type = FERRY_I32, .count = 3, .bound = 3);
            (void)ferry_gather_at(FERRY_HERE, stream, &copy);
            assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "gather.c:", "indices[1] is outside 'in'",
                         "3 elements");
            (void)ferry_scatter_at(FERRY_HERE, stream, &copy);
            assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "ferry_scatter", "indices[1] is outside 'out'");

            copy.skip_invalid = true;
            out[0] = out[1] = out[2] = 7;
            assert_ok(ferry_gather_at(FERRY_HERE, stream, &copy));
            assert_elements(out, (const float[]){30, 7, 10}, FERRY_F32, 3);
            out[0] = out[1] = out[2] = 8;
            assert_ok(ferry_scatter_at(FERRY_HERE, stream, &copy));
            assert_elements(out, (const float[]){30, 8, 10}, FERRY_F32, 3);
        }
    }
}

static ferry_status count_call(void *calls)
{
    ++*(int *)calls;
    return FERRY_OK;
}

/* More calls are in flight than one page has words for, and only the one in the middle is wrong. */
TEST(a_bad_index_stops_later_host_functions_and_reaches_events)
{
    int32_t *table = on_device((const int32_t[]){0, 1, 2}, 12);
    int32_t *bad = on_device((const int32_t[]){0, 1, 3}, 12);
    int32_t *out = ferry_alloc(device, FERRY_MEM_DEVICE, 12);
    ferry_stream *other = ferry_stream_create(device);
    for (int round = 0; round < 3; round++) {
        int calls = 0;
        gate held = {0};
        gate_hold(&held, stream);
        for (int i = 0; i < (round == 0 ? 300 : 3); i++)
            ferry_gather(stream, .out = out, .in = table, .indices = i == 1 && round < 2 ? bad : table, .count = 3,
                         .type = FERRY_I32, .index_type = FERRY_I32, .bound = 3);
        if (round == 0)
            ferry_call(stream, count_call, &calls);
        ferry_event *done = ferry_record(stream);
        ferry_after(other, done);
        gate_open(&held);
        if (round < 2) {
            assert_error(ferry_event_wait(done), FERRY_ERR_INVALID, "indices[2] is outside 'in'");
            assert_error(ferry_wait(other), FERRY_ERR_INVALID, "indices[2] is outside 'in'");
            assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "indices[2] is outside 'in'");
        }
        assert_ok(ferry_device_wait(device));
        assert_int_equal(calls, 0);
        ferry_event_release(done);
    }

    /* With no backlog, the event is the first to need the result of the check. */
    ferry_gather(stream, .out = out, .in = table, .indices = bad, .count = 3, .type = FERRY_I32,
                 .index_type = FERRY_I32, .bound = 3);
    ferry_event *done = ferry_record(stream);
    assert_error(ferry_event_wait(done), FERRY_ERR_INVALID, "indices[2] is outside 'in'");
    assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "indices[2] is outside 'in'");
    ferry_event_release(done);
    ferry_stream_release(other);
    assert_ok(ferry_free(table));
    assert_ok(ferry_free(bad));
    assert_ok(ferry_free(out));
}

TEST(a_row_that_is_scattered_to_a_repeated_index_stays_whole)
{
    enum {
        ROWS = 20000,
        WIDTH = 301
    };
    static uint8_t rows[ROWS][WIDTH];
    static uint8_t places[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        memset(rows[i], (int)(i % 250), WIDTH);
        places[i] = (uint8_t)(i % 2);
    }
    FOR_EACH_FAMILY (family) {
        uint8_t out[2][WIDTH];
        assert_ok(ferry_scatter(stream, .out = out, .element_bytes = WIDTH, .in = rows, .indices = places,
                                .index_type = FERRY_U8, .count = ROWS, .bound = 2));
        assert_ok(ferry_wait(stream));
        for (size_t place = 0; place < 2; place++) {
            assert_int_equal(out[place][0] % 2, place);
            assert_memory_equal(out[place], rows[out[place][0]], WIDTH);
        }
    }
}

TEST(mistakes_are_refused)
{
    int32_t data[12] = {0};
#define REFUSED(complaint, ...)                                                                            \
    assert_refused(stream, ferry_gather(stream, .in = data, .indices = data + 4, .count = 4, __VA_ARGS__), \
                   FERRY_ERR_INVALID, "ferry_gather", complaint)
    REFUSED("'type' is not set", .out = data + 8, .index_type = FERRY_I32, .bound = 4);
    REFUSED("Give one", .out = data + 8, .type = FERRY_I32, .element_bytes = 4, .index_type = FERRY_I32, .bound = 4);
    REFUSED("not an integer type", .out = data + 8, .type = FERRY_I32, .index_type = FERRY_F32, .bound = 4);
    REFUSED("'bound' is 0", .out = data + 8, .type = FERRY_I32, .index_type = FERRY_I32);
    REFUSED("'out' and 'in' overlap", .out = data, .type = FERRY_I32, .index_type = FERRY_I32, .bound = 4);
    REFUSED("'out' and 'indices' overlap", .out = data + 5, .type = FERRY_I32, .index_type = FERRY_I32, .bound = 4);
}

TEST(indices_pass_32_bits)
{
    const size_t n = ((size_t)1 << 32) + 9;
    uint8_t *table = huge_allocation(n);
    if (!table)
        skip();
    const uint64_t indices[] = {n - 1, 8};
    FOR_EACH_FAMILY (family) {
        const uint8_t values[] = {(uint8_t)family, 77};
        uint8_t back[2] = {0};
        assert_ok(ferry_scatter(stream, .out = table, .type = FERRY_U8, .in = values, .indices = indices,
                                .index_type = FERRY_U64, .count = 2, .bound = n));
        assert_ok(ferry_gather(stream, .out = back, .type = FERRY_U8, .in = table, .indices = indices,
                               .index_type = FERRY_U64, .count = 2, .bound = n));
        assert_elements(table + n - 1, values, FERRY_U8, 1);
        assert_elements(back, values, FERRY_U8, 2);
    }
    assert_ok(ferry_free(table));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_go_there_and_back_at_every_length),
        cmocka_unit_test(rows_go_there_and_back),
        cmocka_unit_test(every_index_type_and_word_size_works),
        cmocka_unit_test(an_index_out_of_range_fails_the_next_wait_or_is_skipped),
        cmocka_unit_test(a_bad_index_stops_later_host_functions_and_reaches_events),
        cmocka_unit_test(a_row_that_is_scattered_to_a_repeated_index_stays_whole),
        cmocka_unit_test(mistakes_are_refused),
        cmocka_unit_test(indices_pass_32_bits),
    };
    return RUN_DEVICE_TESTS(tests);
}
