/* What is refused of kernels with warp and block operations. */
#include "base/numbers.h"
#include "base/text.h"
#include "support/testing.h"

#include <string.h>

enum {
    THREADS = 64,
    INSIDE = 50
};

static ferry_program *emulated;
static uint32_t out[THREADS];

static ferry_program *build(const char *options)
{
    return ferry_build_file(device, TEST_SOURCES "/cl/rules.cl", options);
}

static int start(void **state)
{
    (void)state;
    device = ferry_open_with(.check = true);
    stream = ferry_default_stream(device);
    emulated = build(NULL);
    assert_made(emulated);
    return 0;
}

static ferry_status launch(ferry_program *program, const char *name, size_t x, size_t y)
{
    return ferry_launch(stream, ferry_kernel_get(program, name), ferry_with_block(ferry_exactly(x, y), x, y),
                        ferry_inout(out, THREADS), INSIDE);
}

static void assert_each_is(size_t count, uint32_t expected)
{
    assert_ok(ferry_wait(stream));
    for (size_t i = 0; i < count; i++)
        assert_int_equal(out[i], expected);
}

TEST(an_operation_that_some_threads_skip_is_refused_with_its_condition)
{
    static const char *const cases[][2] = {
        {"early_return", "ferry_block_sum depends on 'i >= n'"},
        {"strided_loop", "ferry_block_max depends on 'k < n'"},
        {"through_functions", "ferry_block_sum depends on 'is_inside(i, n)'"},
        {"in_an_operand", "ferry_block_min depends on 'out[i] > 0'"},
        {"after_a_break", "ferry_block_sum depends on 'is_done'"},
        {"by_a_component", "ferry_warp_sum depends on 'place.x < 32'"},
        {"whole_warps", "ferry_warp_sum depends on 'last == 31'"},
        {"second_round", "ferry_block_prefix_sum depends on 'left > 64'"},
        {"first_warp", "ferry_block_sum depends on 'ferry_warp_index() == 0'"},
        {"one_warp_alone", "ferry_warp_sum depends on 'ferry_warp_index() == 0'"},
    };
    /* The second build reads what the first has left in the cache. */
    ferry_program *const programs[] = {emulated, build(NULL)};
    for (size_t p = 0; p < COUNT_OF(programs); p++) {
        for (size_t i = 0; i < COUNT_OF(cases); i++)
            assert_refused(stream, launch(programs[p], cases[i][0], THREADS, 1), FERRY_ERR_CHECK, cases[i][0],
                           cases[i][1], "64 x 1 x 1");
    }
}

TEST(a_condition_counts_only_if_the_block_extends_that_way)
{
    assert_ok(launch(emulated, "one_row", THREADS, 1));
    assert_each_is(THREADS, THREADS);
    assert_refused(stream, launch(emulated, "one_row", THREADS / 2, 2), FERRY_ERR_CHECK, "'get_global_id(1) >= n'");
    assert_ok(launch(emulated, "one_warp_alone", 32, 1));
    assert_each_is(32, 32);
}

TEST(branches_that_leave_no_thread_behind_are_accepted)
{
    assert_ok(launch(emulated, "all_together", THREADS, 1));
    assert_each_is(THREADS, 2 * INSIDE);
}

TEST(warps_that_may_diverge_are_let_do_so)
{
    if (ferry_device_describe(device)->warp_ops != FERRY_WARP_PTX)
        skip();
    ferry_program *native = build(ferry_warp_options(device));
    assert_ok(launch(native, "one_warp_alone", THREADS, 1));
    assert_each_is(32, 32);
    assert_refused(stream, launch(native, "first_warp", THREADS, 1), FERRY_ERR_CHECK, "ferry_block_sum");
}

TEST(a_kernel_without_the_attribute_is_refused_where_that_matters)
{
    assert_ok(launch(emulated, "unmarked", THREADS, 1));
    assert_each_is(THREADS, 32 * INSIDE);
    if (!text_has_word(ferry_device_describe(device)->extensions, "cl_intel_subgroups"))
        return;
    ferry_program *native = build("-DFERRY_WARP_SUB_GROUPS=16");
    assert_refused(stream, launch(native, "unmarked", THREADS, 1), FERRY_ERR_INVALID, "FERRY_WARP_KERNEL");
    assert_ok(launch(native, "all_together", THREADS, 1));
    assert_each_is(THREADS, 2 * INSIDE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_operation_that_some_threads_skip_is_refused_with_its_condition),
        cmocka_unit_test(a_condition_counts_only_if_the_block_extends_that_way),
        cmocka_unit_test(branches_that_leave_no_thread_behind_are_accepted),
        cmocka_unit_test(warps_that_may_diverge_are_let_do_so),
        cmocka_unit_test(a_kernel_without_the_attribute_is_refused_where_that_matters),
    };
    return cmocka_run_group_tests(tests, start, close_test_device) != 0;
}
