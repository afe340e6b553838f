#include "support/gate.h"
#include "support/testing.h"

static ferry_status refuse(void *unused)
{
    (void)unused;
    return ferry_set_error(FERRY_ERR_USER, "no further");
}

static ferry_status double_it(void *number)
{
    *(int *)number *= 2;
    return FERRY_OK;
}

static ferry_status add_one(void *number)
{
    ++*(int *)number;
    return FERRY_OK;
}

TEST(a_branch_runs_between_the_commands_of_its_trunk)
{
    int number = 1;
    gate barrier = {0};
    gate_hold(&barrier, stream);
    assert_ok(ferry_call(stream, double_it, &number));
    ferry_stream *branch = ferry_stream_branch(stream);
    assert_ok(ferry_call(branch, add_one, &number));
    assert_ok(ferry_stream_join(branch));
    assert_ok(ferry_call(stream, double_it, &number));
    gate_open(&barrier);
    assert_ok(ferry_wait(stream));
    assert_int_equal(number, 6);
}

TEST(a_failure_on_either_side_is_reported_once)
{
    for (int on_trunk = 0; on_trunk <= 1; on_trunk++) {
        int number = 1;
        if (on_trunk)
            ferry_call(stream, refuse, NULL);
        ferry_stream *branch = ferry_stream_branch(stream);
        if (!on_trunk)
            ferry_call(branch, refuse, NULL);
        ferry_call(branch, add_one, &number);
        assert_ok(ferry_stream_join(branch));
        assert_error(ferry_wait(stream), FERRY_ERR_USER, "no further");
        assert_ok(ferry_device_wait(device));
        assert_int_equal(number, 1);
    }
}

TEST(a_failed_trunk_still_waits_for_its_branch)
{
    gate barrier = {0};
    ferry_stream *branch = ferry_stream_branch(stream);
    gate_hold(&barrier, branch);
    ferry_fail(stream, FERRY_ERR_USER, "no further");
    assert_ok(ferry_stream_join(branch));
    const ferry_status early = ferry_wait_for(stream, 0.02);
    gate_open(&barrier);
    assert_int_equal(early, FERRY_PENDING);
    assert_error(ferry_wait(stream), FERRY_ERR_USER, "no further");
}

TEST(the_trunk_reuses_a_joined_branch_and_its_scratch_memory_without_waiting)
{
    gate barrier = {0};
    gate_hold(&barrier, stream);
    ferry_stream *branches[2];
    for (size_t i = 0; i < 2; i++) {
        int *memory = ferry_scratch(stream, 123456);
        branches[i] = ferry_stream_branch(stream);
        ferry_fill(branches[i], memory, &(int){1}, sizeof(int), 100);
        ferry_stream_join(branches[i]);
        ferry_free(memory);
    }
    ferry_memory_usage usage;
    ferry_memory_describe(device, &usage);
    gate_open(&barrier);
    assert_ok(ferry_wait(stream));
    assert_ptr_equal(branches[0], branches[1]);
    assert_in_range(usage.pooled, 123456, 200000);
}

TEST(only_a_branch_can_be_joined)
{
    assert_error(ferry_stream_join(stream), FERRY_ERR_INVALID, "not from ferry_stream_branch");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_branch_runs_between_the_commands_of_its_trunk),
        cmocka_unit_test(a_failure_on_either_side_is_reported_once),
        cmocka_unit_test(a_failed_trunk_still_waits_for_its_branch),
        cmocka_unit_test(the_trunk_reuses_a_joined_branch_and_its_scratch_memory_without_waiting),
        cmocka_unit_test(only_a_branch_can_be_joined),
    };
    return RUN_DEVICE_TESTS(tests);
}
