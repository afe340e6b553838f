/* A repeat of a map or a reduction skips its checks. Each call here is made twice, so that the second is a repeat, and
 * is then made again with one thing changed. */
#include "support/arrays.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    COUNT = 70001,
    THREADS = 3,
    ROUNDS = 400
};

static int32_t *counting(size_t count, int32_t first)
{
    int32_t *numbers = malloc(count * sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = first + (int32_t)i;
    int32_t *resident = on_device(numbers, count * sizeof *numbers);
    free(numbers);
    return resident;
}

static void assert_map(const ferry_map_options *call, int32_t second, int32_t third)
{
    for (int turn = 0; turn < 2; turn++) {
        assert_ok(ferry_fill(stream, call->out, &(int32_t){-1}, sizeof(int32_t), 3));
        assert_ok(ferry_map_at(FERRY_HERE, stream, call));
        assert_elements((int32_t *)call->out + 1, (const int32_t[]){second, third}, FERRY_I32, 2);
    }
}

TEST(a_map_sees_each_change_to_its_call)
{
    int32_t *x = counting(8, 0);
    int32_t *y = counting(8, 100);
    int32_t *out = counting(8, 0);
    char expression[] = "a * x - y";
    char names[][2] = {"x", "y"};
    ferry_map_options call = {.struct_size = sizeof call,
                              .out = out,
                              .type = FERRY_I32,
                              .count = 3,
                              .expression = expression,
                              .inputs = {ferry_array(names[0], x), ferry_array(names[1], y), ferry_scalar("a", 2)}};
    assert_map(&call, -99, -98);
    call.inputs[2] = ferry_scalar("a", 3);
    assert_map(&call, -98, -96);
    expression[6] = '+';
    assert_map(&call, 104, 108);
    names[0][0] = 'y';
    names[1][0] = 'x';
    assert_map(&call, 304, 308);
    call.inputs[0] = ferry_array(names[0], x + 1);
    assert_map(&call, 305, 309);
    call.inputs[0] = ferry_scalar_from(names[0], x + 1);
    assert_map(&call, 304, 307);
    call.inputs[0] = ferry_strided(names[0], x, 2 * sizeof *x);
    assert_map(&call, 305, 310);
    call.inputs[0] = ferry_strided(names[0], x, 3 * sizeof *x);
    assert_map(&call, 306, 312);
    call.out = out + 4;
    assert_map(&call, 306, 312);
    call.count = 2;
    assert_map(&call, 306, -1);
    call.type = FERRY_F32;
    assert_map(&call, 0x43990000, -1);
    assert_ok(ferry_free(x));
    assert_ok(ferry_free(y));
    assert_ok(ferry_free(out));
}

static void assert_reduction(const ferry_reduce_options *call, int32_t expected)
{
    for (int turn = 0; turn < 2; turn++) {
        assert_ok(ferry_fill(stream, call->out, &(int32_t){-1}, sizeof(int32_t), 1));
        assert_ok(ferry_reduce_at(FERRY_HERE, stream, call));
        assert_elements(call->out, &expected, FERRY_I32, 1);
    }
}

TEST(a_reduction_sees_each_change_to_its_call)
{
    int32_t *x = counting(8, 2);
    int32_t *out = counting(1, 0);
    uint64_t *index = on_device(&(uint64_t){0}, sizeof *index);
    char combine[] = "a | b";
    ferry_reduce_options call = {.struct_size = sizeof call, .out = out, .type = FERRY_I32, .in = x, .count = 4};
    assert_reduction(&call, 14);
    call.in = x + 1;
    assert_reduction(&call, 18);
    call.op = FERRY_OP_MAX;
    assert_reduction(&call, 6);
    call.index = index;
    assert_reduction(&call, 6);
    assert_elements(index, &(uint64_t){3}, FERRY_U64, 1);
    call.index = NULL;
    call.op = FERRY_OP_SUM;
    call.combine = combine;
    call.identity = "0";
    assert_reduction(&call, 7);
    combine[2] = '^';
    assert_reduction(&call, 4);
    assert_ok(ferry_free(x));
    assert_ok(ferry_free(out));
    assert_ok(ferry_free(index));
}

TEST(a_repeat_is_refused_as_the_first_call_would_be)
{
    int32_t *x = counting(8, 0);
    int32_t *out = counting(1, 0);
    for (int turn = 0; turn < 2; turn++)
        assert_ok(ferry_sum(stream, FERRY_I32, out, x, 8));
    assert_ok(ferry_set_tuning(device, "reduce.threads=5000"));
    assert_refused(stream, ferry_sum(stream, FERRY_I32, out, x, 8), FERRY_ERR_INVALID, "reduce.threads");
    assert_ok(ferry_set_tuning(device, ""));
    for (int turn = 0; turn < 2; turn++)
        assert_ok(ferry_sum(stream, FERRY_I32, out, x, 8));
    assert_ok(ferry_free(x));
    assert_refused(stream, ferry_sum(stream, FERRY_I32, out, x, 8), FERRY_ERR_INVALID, "ferry_sum: 'in'", "freed");
    assert_ok(ferry_free(out));
}

TEST(a_repeat_reads_the_hosts_array_again)
{
    static int32_t numbers[COUNT];
    for (int32_t round = 1; round < 4; round++) {
        int32_t sum = 0;
        numbers[round] = round;
        assert_ok(ferry_sum(stream, FERRY_I32, &sum, numbers, COUNT));
        assert_ok(ferry_wait(stream));
        assert_int_equal(sum, round * (round + 1) / 2);
    }
}

/* A stream's counters go with it, and the next stream may have its address. */
TEST(a_sum_of_many_blocks_repeats_on_streams_that_come_and_go)
{
    int32_t *x = counting(COUNT, -COUNT / 2);
    int32_t *out = counting(1, 0);
    FOR_EACH_FAMILY (family) {
        for (int round = 0; round < 3; round++) {
            ferry_stream *own = ferry_stream_create(device);
            for (int turn = 0; turn < 2; turn++) {
                assert_ok(ferry_fill(own, out, &(int32_t){-1}, sizeof *out, 1));
                assert_ok(ferry_sum(own, FERRY_I32, out, x + 1, COUNT - 1));
                assert_ok(ferry_wait(own));
                assert_elements(out, &(int32_t){COUNT / 2}, FERRY_I32, 1);
            }
            ferry_stream_release(own);
        }
    }
    assert_ok(ferry_free(x));
    assert_ok(ferry_free(out));
}

/* More different calls than are remembered, so that the threads replace each other's. */
static void *add_many_numbers(void *total)
{
    for (int round = 0; round < ROUNDS; round++) {
        for (int turn = 0; turn < 2; turn++)
            ferry_map(stream, .out = total, .type = FERRY_I32, .in = total, .count = 1, .expression = "x + a",
                      .inputs = {ferry_scalar("a", round)});
    }
    return NULL;
}

TEST(threads_repeat_their_own_calls)
{
    int32_t *totals[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        totals[i] = counting(1, i);
        assert_int_equal(pthread_create(&threads[i], NULL, add_many_numbers, totals[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (int i = 0; i < THREADS; i++) {
        assert_elements(totals[i], &(int32_t){i + ROUNDS * (ROUNDS - 1)}, FERRY_I32, 1);
        assert_ok(ferry_free(totals[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_sees_each_change_to_its_call),
        cmocka_unit_test(a_reduction_sees_each_change_to_its_call),
        cmocka_unit_test(a_repeat_is_refused_as_the_first_call_would_be),
        cmocka_unit_test(a_repeat_reads_the_hosts_array_again),
        cmocka_unit_test(a_sum_of_many_blocks_repeats_on_streams_that_come_and_go),
        cmocka_unit_test(threads_repeat_their_own_calls),
    };
    return RUN_DEVICE_TESTS(tests);
}
