/* Variants are really built, run and compared. Where a test needs a certain variant to be fastest, it supplies the
 * times. */
#include "tune/kernel.h"
#include "launch/grid.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "tune/blocks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    COUNT = 64
};

/* WAY 1 is right, 2 is slightly off, 3 does not compile and 4 writes nothing. With `report`, it shows its variant. */
static const char source[] = "#ifndef WAY\n"
                             "#define WAY 0\n"
                             "#endif\n"
                             "#if WAY == 3\n"
                             "#error no third way\n"
                             "#endif\n"
                             "#warning line seven\n"
                             "kernel void add(global float *out, global const float *in, int report) {\n"
                             "    size_t i = get_global_id(0);\n"
                             "    if (report) out[i] = 1000 * WAY + get_local_size(0);\n"
                             "    else if (WAY != 4) out[i] = (in[i] + 1) * (WAY == 2 ? 1.001f : 1.0f);\n"
                             "}\n";

static float in[COUNT];
static float out[COUNT];
static ferry_kernel *add;
static char trials[2048];

static ferry_status note(const ferry_trial *trial, void *user)
{
    static const char *const verdicts[] = {"timed", "wrong", "not built", "refused"};
    const size_t length = strlen(trials);
    (void)snprintf(trials + length, sizeof trials - length, "[%s/%zu %s %s]", trial->variant.settings,
                   trial->variant.block[0], verdicts[trial->verdict], trial->reason);
    return user ? FERRY_ERR_USER : FERRY_OK;
}

static int start_afresh(void **state)
{
    (void)state;
    trials[0] = '\0';
    for (int i = 0; i < COUNT; i++) {
        in[i] = (float)i;
        out[i] = (float)i + 1;
    }
    return ferry_forget_tuning(ferry_build_text(device, source, NULL)) == FERRY_OK ? 0 : -1;
}

#define ARGS \
    .args = {ferry_out(out, COUNT), ferry_in(in, COUNT), ferry_arg_of(0)}, .progress = note, .limit_seconds = 300
#define tune_on(clock, grid, result, ...) \
    tune_kernel(FERRY_HERE, add, grid, FERRY_OPTIONS(ferry_tune_options, __VA_ARGS__), clock, result)
#define FIXED_BLOCK ferry_with_block(ferry_exactly(COUNT), COUNT)

/* The higher the way the faster, so a wrong one would win; and blocks of 32 are faster. */
static double favouring_wrong_ways(const ferry_variant *variant)
{
    const int way = *variant->settings ? variant->settings[strlen("-DWAY=")] - '0' : 0;
    return (10 - way) * (variant->block[0] == 32 ? 0.5 : 1);
}

static double nearly_even(const ferry_variant *variant)
{
    return *variant->settings ? 0.99 : 1;
}

static int reported_by(ferry_kernel *kernel, ferry_grid grid)
{
    float report[COUNT] = {0};
    assert_ok(ferry_launch(stream, kernel, grid, ferry_out(report, COUNT), ferry_in(in, COUNT), 1));
    assert_ok(ferry_wait(stream));
    return (int)report[0];
}

TEST(variants_that_are_wrong_or_do_not_compile_are_rejected)
{
    ferry_tune_result result;
    assert_ok(ferry_tune(stream, add, FIXED_BLOCK, &result, ARGS, .parameters = {"WAY=2,3,4"}));
    assert_contains(trials, "[/0 timed ]", "[-DWAY=2/0 wrong out[0] is 1.00100005 instead of 1]",
                    "[-DWAY=3/0 not built ", "no third way]", "[-DWAY=4/0 wrong");
    assert_string_equal(result.winner.settings, "");
    assert_true(result.complete && result.tried == 4 && result.rejected == 3);
    assert_true(out[1] == 2);
    assert_ok(ferry_wait(stream));
}

TEST(the_fastest_right_variant_reaches_later_builds_and_launches)
{
    ferry_tune_result result;
    assert_ok(tune_on(favouring_wrong_ways, ferry_exactly(COUNT), &result, ARGS, .parameters = {"WAY=1,2"}));
    assert_string_equal(result.winner.settings, "-DWAY=1");
    assert_int_equal(result.winner.block[0], 32);
    assert_int_equal(reported_by(add, ferry_exactly(COUNT)), COUNT);

    ferry_device *first = device;
    assert_int_equal(open_test_device(NULL), 0);
    ferry_program *program = ferry_build_text(device, source, NULL);
    ferry_kernel *tuned = ferry_kernel_get(program, "add");
    assert_string_equal(ferry_program_describe(program)->tuned_options, "-DWAY=1");
    const char *log = ferry_program_describe(program)->log;
    if (strstr(log, "line seven")) /* NVIDIA's driver leaves warnings out */
        assert_contains(log, "<text>:7:");
    assert_int_equal(reported_by(tuned, ferry_exactly(COUNT)), 1032);
    assert_int_equal(reported_by(tuned, FIXED_BLOCK), 1000 + COUNT);
    assert_int_equal(reported_by(tuned, ferry_exactly(48)) % 1000 % 32, 16);
    assert_string_equal(ferry_program_describe(ferry_build_text(device, source, "-DWAY=2"))->tuned_options, "");

    assert_ok(ferry_forget_tuning(program));
    assert_int_equal(reported_by(tuned, FIXED_BLOCK), 1000 + COUNT);
    /* Not by a launch, which on pocl prefers a block that is already compiled. */
    ferry_grid untuned = ferry_exactly(COUNT);
    assert_ok(grid_resolve(&untuned, tuned, false, NULL));
    assert_int_equal(untuned.block[0], COUNT);
    assert_string_equal(ferry_program_describe(ferry_build_text(device, source, NULL))->tuned_options, "");
    assert_ok(ferry_close(device));
    device = first;
    stream = ferry_default_stream(device);
}

TEST(a_block_alone_reaches_the_kernel_at_once_unless_it_is_a_dry_run)
{
    ferry_tune_result result;
    assert_ok(tune_on(favouring_wrong_ways, ferry_exactly(COUNT), &result, ARGS, .dry_run = true));
    assert_int_equal(reported_by(add, ferry_exactly(COUNT)), COUNT);
    assert_ok(tune_on(favouring_wrong_ways, ferry_exactly(COUNT), &result, ARGS));
    assert_int_equal(reported_by(add, ferry_exactly(COUNT)), 32);
    assert_ok(tune_on(nearly_even, ferry_exactly(COUNT), &result, ARGS));
    assert_int_equal(reported_by(add, ferry_exactly(COUNT)), COUNT);
}

TEST(a_tolerance_admits_rounding)
{
    ferry_tune_result result;
    assert_ok(tune_on(favouring_wrong_ways, FIXED_BLOCK, &result, ARGS, .parameters = {"WAY=2,4"}, .tolerance = 2e-3));
    assert_string_equal(result.winner.settings, "-DWAY=2");
}

TEST(a_gain_within_the_noise_changes_nothing)
{
    ferry_tune_result result;
    assert_ok(tune_on(nearly_even, FIXED_BLOCK, &result, ARGS, .parameters = {"WAY=1"}));
    assert_true(result.tried == 2 && result.rejected == 0);
    assert_string_equal(result.winner.settings, "");
}

TEST(arguments_that_overlap_still_do_in_the_copies_and_the_data_is_left_alone)
{
    float *data = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof in);
    assert_ok(ferry_copy(stream, data, in, sizeof in));
    ferry_tune_result result;
    assert_ok(ferry_tune(stream, add, FIXED_BLOCK, &result, .parameters = {"WAY=4"}, .progress = note,
                         .limit_seconds = 300, .args = {ferry_out(data, COUNT), ferry_arg_of(data), ferry_arg_of(0)}));
    assert_contains(trials, "out[0] is 0 instead of 1");
    assert_ok(ferry_copy_wait(stream, out, data, sizeof out));
    assert_memory_equal(out, in, sizeof in);
    assert_ok(ferry_free(data));
}

TEST(the_time_limit_and_the_progress_function_end_a_search)
{
    ferry_tune_result result;
    assert_ok(ferry_tune(stream, add, FIXED_BLOCK, &result, .parameters = {"WAY=1"}, .limit_seconds = 1e-9,
                         .args = {ferry_out(out, COUNT), ferry_in(in, COUNT), ferry_arg_of(0)}));
    assert_true(!result.complete && result.tried == 1);
    assert_error(ferry_tune(stream, add, FIXED_BLOCK, NULL, ARGS, .user = trials), FERRY_ERR_USER, "progress");
}

TEST(mistakes_are_refused_and_leave_the_stream_usable)
{
    const ferry_grid grid = FIXED_BLOCK;
    assert_error(ferry_tune(stream, add, grid, NULL, ARGS, .parameters = {"WYA=1"}), FERRY_ERR_INVALID,
                 "kernel.c:", "never mentions WYA");
    assert_error(ferry_tune(stream, add, grid, NULL, ARGS, .parameters = {"WAY=1\n#error"}), FERRY_ERR_INVALID,
                 "TILE=");
    assert_error(ferry_tune(stream, add, grid, NULL, ARGS, .parameters = {"WAY=1,"}), FERRY_ERR_INVALID, "TILE=");
    assert_error(ferry_tune(stream, add, grid, NULL, ARGS, .parameters = {"WAY=1", "WAY=2"}), FERRY_ERR_INVALID,
                 "twice");
    assert_error(ferry_tune(stream, add, grid, NULL, ARGS, .tolerance = -1), FERRY_ERR_INVALID, ".tolerance");
    assert_error(ferry_tune(stream, add, ferry_exactly(0), NULL, ARGS), FERRY_ERR_INVALID, "no threads");
    assert_error(ferry_tune(stream, NULL, grid, NULL, ARGS), FERRY_ERR_INVALID, "the kernel");
    assert_error(ferry_tune(stream, add, grid, NULL, .args = {ferry_out(out, COUNT)}), FERRY_ERR_INVALID, "takes 3");
    assert_error(
        ferry_tune(stream, add, grid, NULL, .args = {ferry_out(out, COUNT), ferry_arg_of(&in[0]), ferry_arg_of(0)}),
        FERRY_ERR_INVALID, "ordinary host memory");
    ferry_kernel *set = ferry_kernel_get(ferry_build_text(device, source, "-DWAY=2"), "add");
    assert_error(ferry_tune(stream, set, grid, NULL, ARGS, .parameters = {"WAY=1"}), FERRY_ERR_INVALID, "WAY is set");
    assert_ok(ferry_wait(stream));
}

TEST(the_blocks_that_are_tried_fit_the_grid_and_the_device)
{
    const ferry_device_info small = {.max_block_threads = 256, .max_block = {256, 256, 2}};
    const ferry_grid grids[] = {ferry_exactly(1000), ferry_at_least(3, 5000), ferry_exactly(60, 50, 40)};
    for (const ferry_grid *grid = grids; grid < grids + 3; grid++) {
        block_list list;
        blocks_for(grid, &small, &list);
        assert_true(list.count >= 4);
        for (size_t i = 0; i < list.count; i++) {
            const size_t *sides = list.sides[i];
            assert_true(sides[0] * sides[1] * sides[2] <= 256 && sides[2] <= 2);
            for (size_t side = 0; side < 3; side++)
                assert_true(grid->round_up ? sides[side] <= grid->threads[side]
                                           : grid->threads[side] % sides[side] == 0);
        }
    }
}

/* Tuning results are stored, so these tests have a cache of their own. */
static int open_with_own_cache(void **state)
{
    if (enter_scratch(state) != 0 || setenv("FERRY_CACHE_DIR", "cache", 1) != 0 || open_test_device(state) != 0)
        return -1;
    add = ferry_kernel_get(ferry_build_text(device, source, NULL), "add");
    return add ? 0 : -1;
}

static int close_and_clear(void **state)
{
    return close_test_device(state) + leave_scratch(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(variants_that_are_wrong_or_do_not_compile_are_rejected, start_afresh),
        cmocka_unit_test_setup(the_fastest_right_variant_reaches_later_builds_and_launches, start_afresh),
        cmocka_unit_test_setup(a_block_alone_reaches_the_kernel_at_once_unless_it_is_a_dry_run, start_afresh),
        cmocka_unit_test_setup(a_tolerance_admits_rounding, start_afresh),
        cmocka_unit_test_setup(a_gain_within_the_noise_changes_nothing, start_afresh),
        cmocka_unit_test_setup(arguments_that_overlap_still_do_in_the_copies_and_the_data_is_left_alone, start_afresh),
        cmocka_unit_test_setup(the_time_limit_and_the_progress_function_end_a_search, start_afresh),
        cmocka_unit_test_setup(mistakes_are_refused_and_leave_the_stream_usable, start_afresh),
        cmocka_unit_test_setup(the_blocks_that_are_tried_fit_the_grid_and_the_device, start_afresh),
    };
    return cmocka_run_group_tests(tests, open_with_own_cache, close_and_clear) != 0;
}
