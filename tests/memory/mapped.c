#include "managed/fixture.h"

#include <math.h>

static void check_mapped(const fixture *on, bool host_only_writes)
{
    const size_t n = 3 * WORDS;
    uint32_t *values = ferry_alloc_with(on->device, .kind = FERRY_MEM_MAPPED, .bytes = n * sizeof *values,
                                        .host_only_writes = host_only_writes);
    uint32_t *resident = ferry_alloc(on->device, FERRY_MEM_DEVICE, 4 * sizeof *resident);
    assert_made(values);
    for (uint32_t round = 0; round < 3; round++) {
        for (size_t i = 0; i < n; i++)
            values[i] = (uint32_t)i + round;
        ferry_launch(on->stream, on->add, grid_for(n), values, 1, n);
        /* Small copies out of it and back, which must see the kernels' writes and be seen by them. */
        ferry_copy(on->stream, resident, values, 4 * sizeof *values);
        ferry_launch(on->stream, on->add, grid_for(4), ferry_inout(values, 4), 1000, 4);
        ferry_copy(on->stream, values, resident, 4 * sizeof *values);
        ferry_launch(on->stream, on->look_back, grid_for(1), values + n - 1, n - 1);
        assert_ok(ferry_wait(on->stream));
        assert_counts_from(values, n - 1, round + 1);
        assert_int_equal(values[n - 1], round + 1);
    }
    assert_ok(ferry_free(values));
    assert_ok(ferry_free(resident));
}

TEST(both_sides_see_mapped_memory_with_no_copy_written)
{
    const fixture on = fixture_on(device);
    check_mapped(&on, false);
    check_mapped(&on, true);
}

TEST(two_streams_keep_each_others_writes_to_two_halves)
{
    const fixture on = fixture_on(device);
    ferry_stream *other = ferry_stream_create(device);
    uint32_t *values = ferry_alloc(device, FERRY_MEM_MAPPED, 2 * RANGE_BYTES);
    for (size_t i = 0; i < 2 * WORDS; i++)
        values[i] = (uint32_t)i;
    for (int i = 0; i < 20; i++) {
        ferry_launch(stream, on.add, grid_for(WORDS), values, 1, WORDS);
        ferry_launch(other, on.add, grid_for(WORDS), values + WORDS, 1, WORDS);
    }
    assert_ok(ferry_device_wait(device));
    assert_counts_from(values, 2 * WORDS, 20);
    assert_ok(ferry_free(values));
}

/* Some seconds either way: a read takes a nanosecond on a CPU and a microsecond across a bus. */
static ferry_program *build_flags(void)
{
    const ferry_device_info *info = ferry_device_describe(device);
    if (!info->has_flags)
        skip();
    const char *path = TEST_SOURCES "/memory/mapped.cl";
    const bool is_cpu = info->kind == FERRY_CPU;
    ferry_program *program = ferry_build_file(device, path, is_cpu ? "-DPATIENCE=30000000000" : "-DPATIENCE=10000000");
    if (!program)
        program = ferry_build_file(
            device, path, is_cpu ? "-DPATIENCE=30000000000 -cl-std=CL2.0" : "-DPATIENCE=10000000 -cl-std=CL2.0");
    assert_made(program);
    return program;
}

TEST(a_payload_is_never_seen_late_behind_its_flag)
{
    enum {
        PAYLOAD = 64,
        LINE = 32
    };
    /* Where the kernel and this thread may share a processor, a round can take a whole time slice. */
    const uint32_t rounds = ferry_device_describe(device)->kind == FERRY_CPU ? 300 : 100000;
    ferry_kernel *answer = ferry_kernel_get(build_flags(), "answer");
    uint32_t *ping = ferry_alloc(device, FERRY_MEM_MAPPED, (2 * LINE + 2 * PAYLOAD) * sizeof *ping);
    uint32_t *pong = ping + LINE;
    uint32_t *request = pong + LINE;
    uint32_t *reply = request + PAYLOAD;
    uint32_t *stale_on_device = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof(uint32_t));
    *ping = *pong = 0;
    ferry_fill(stream, stale_on_device, &(uint32_t){0}, sizeof(uint32_t), 1);
    assert_ok(ferry_launch(stream, answer, ferry_exactly(1), ping, pong, request, reply, rounds, stale_on_device));

    uint32_t stale = 0;
    for (uint32_t round = 1; round <= rounds; round++) {
        for (uint32_t i = 0; i < PAYLOAD; i++)
            request[i] = round + i;
        assert_ok(ferry_flag_set(ping, round));
        assert_ok(ferry_flag_wait(pong, round, 60));
        for (uint32_t i = 0; i < PAYLOAD; i++)
            stale += reply[i] != 2 * round + i;
    }
    assert_int_equal(stale, 0);
    assert_ok(ferry_copy_wait(stream, &stale, stale_on_device, sizeof stale));
    assert_int_equal(stale, 0);
    assert_ok(ferry_free(ping));
    assert_ok(ferry_free(stale_on_device));
}

TEST(a_wait_for_a_flag_ends_on_both_sides)
{
    ferry_kernel *give_up = ferry_kernel_get(build_flags(), "give_up");
    uint32_t *flag = ferry_alloc(device, FERRY_MEM_MAPPED, sizeof *flag);
    uint32_t saw_it = 7;
    *flag = 0;
    ferry_launch(stream, give_up, ferry_exactly(1), flag, ferry_out(&saw_it, 1));
    assert_ok(ferry_wait(stream));
    assert_int_equal(saw_it, 0);
    assert_int_equal(ferry_flag_wait(flag, 1, 0.002), FERRY_PENDING);
    assert_error(ferry_flag_wait(flag, 1, INFINITY), FERRY_ERR_INVALID, "finite");
    assert_ok(ferry_free(flag));
}

TEST(a_flag_needs_mapped_memory_and_a_device_that_has_them)
{
    uint32_t ordinary = 0;
    uint32_t *flag = ferry_alloc(device, FERRY_MEM_MAPPED, sizeof *flag);
    assert_error(ferry_flag_set(&ordinary, 1), FERRY_ERR_INVALID, "FERRY_MEM_MAPPED");
    assert_error(ferry_flag_set(flag + 1, 1), FERRY_ERR_INVALID, "past the end");
    if (ferry_device_describe(device)->has_flags)
        assert_ok(ferry_flag_set(flag, 1));
    else
        assert_error(ferry_flag_set(flag, 1), FERRY_ERR_UNSUPPORTED, "unsupported");
    assert_ok(ferry_free(flag));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_sides_see_mapped_memory_with_no_copy_written),
        cmocka_unit_test(two_streams_keep_each_others_writes_to_two_halves),
        cmocka_unit_test(a_payload_is_never_seen_late_behind_its_flag),
        cmocka_unit_test(a_wait_for_a_flag_ends_on_both_sides),
        cmocka_unit_test(a_flag_needs_mapped_memory_and_a_device_that_has_them),
    };
    return RUN_DEVICE_TESTS(tests);
}
