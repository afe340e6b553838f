/* The kernel library on a driver that miscompiles it. */
#include "base/numbers.h"
#include "icd/control.h"
#include "support/gate.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

#define PORTABLE "#define FAMILY_PORTABLE"
#define UNTOUCHED 7

enum {
    COUNT = 100
};

static const strict_miscompile wrong_sums = {PORTABLE, "#define IDENTITY 0", "#define IDENTITY 1"};

static uint32_t ones[COUNT];

/* The sum of `ones`, or UNTOUCHED. */
static uint32_t sum_on(ferry_stream *on, ferry_status expected)
{
    uint32_t sum = UNTOUCHED;
    assert_int_equal(ferry_sum(on, FERRY_U32, &sum, ones, COUNT), expected);
    assert_int_equal(ferry_wait(on), expected);
    return sum;
}

/* Opens the device, sums once, and returns what the driver saw. */
static strict_counts run_a_sum(const char *cache_dir, strict_miscompile fault)
{
    ferry_device *gpu = ferry_open_with(.cache_dir = cache_dir);
    strict_set_faults((strict_faults){.miscompile = fault});
    assert_int_equal(sum_on(ferry_default_stream(gpu), FERRY_OK), COUNT);
    assert_ok(ferry_close(gpu));
    return strict_count();
}

TEST(another_family_takes_over_and_the_verdict_is_remembered)
{
    ferry_set_error(FERRY_ERR_USER, "the user's own");
    const strict_counts cold = run_a_sum("cache", wrong_sums);
    assert_true(cold.miscompiles > 0);
    const strict_counts warm = run_a_sum("cache", wrong_sums);
    assert_int_equal(warm.miscompiles, 0);
    assert_int_equal(warm.launches, 1);
    assert_contains(ferry_last_error(), "the user's own");
}

TEST(a_self_test_compiles_nothing_and_a_warm_start_has_none)
{
    const strict_counts cold = run_a_sum("cache", (strict_miscompile){0});
    assert_true(cold.launches > 1);
    const strict_counts warm = run_a_sum("cache", (strict_miscompile){0});
    assert_int_equal(warm.launches, 1);
    assert_int_equal(warm.source_builds, 0);
    assert_int_equal(cold.source_builds, warm.binary_builds);
    assert_int_equal(run_a_sum("off", (strict_miscompile){0}).source_builds, cold.source_builds);
}

TEST(a_program_that_does_not_build_is_passed_over)
{
    const strict_miscompile broken = {NULL, PORTABLE, "#error on purpose"};
    assert_true(run_a_sum("cache", broken).miscompiles > 0);
    assert_int_equal(run_a_sum("cache", broken).miscompiles, 0);
}

TEST(a_build_that_fails_in_every_family_is_tried_again)
{
    ferry_device *gpu = ferry_open_with(.cache_dir = "cache");
    strict_set_faults((strict_faults){.miscompile = {NULL, "#define FAMILY_", "#error disk full "}});
    assert_int_equal(sum_on(ferry_default_stream(gpu), FERRY_ERR_BUILD), UNTOUCHED);
    assert_contains(ferry_last_error(), "no family", "disk full");
    strict_set_faults((strict_faults){0});
    assert_int_equal(sum_on(ferry_default_stream(gpu), FERRY_OK), COUNT);
    assert_ok(ferry_close(gpu));
}

TEST(with_no_family_left_the_call_is_refused)
{
    ferry_device *gpu = ferry_open_with(.cache_dir = "off");
    strict_set_faults((strict_faults){.miscompile = {NULL, wrong_sums.right, wrong_sums.wrong}});
    for (int call = 0; call < 2; call++) {
        assert_int_equal(sum_on(ferry_default_stream(gpu), FERRY_ERR_UNSUPPORTED), UNTOUCHED);
        assert_contains(ferry_last_error(), "miscompile.c:", "ferry_sum", "no family", "Update its driver",
                        "Strict discrete GPU", "reduce.cl is miscompiled");
    }
    assert_ok(ferry_close(gpu));
}

static ferry_stream *miscompiling(const char *right, const char *wrong)
{
    strict_set_faults((strict_faults){.miscompile = {NULL, right, wrong}});
    return stream;
}

#define assert_caught(status) assert_refused(stream, status, FERRY_ERR_UNSUPPORTED, "asked for", "is miscompiled")

TEST(every_algorithm_notices_and_leaves_the_data_alone)
{
    device = ferry_open_with(.cache_dir = "off");
    stream = ferry_default_stream(device);
    assert_ok(ferry_set_family(device, FERRY_FAMILY_PORTABLE));
    assert_ok(ferry_set_tuning(
        device, "sort.items=1,scan.vectors=1,select.vectors=1,by_key.vectors=1,spmv.vectors=1")); /* quick to compile */
    uint32_t out[COUNT] = {UNTOUCHED, UNTOUCHED - 1};
    float product = UNTOUCHED;
    const float two = 2;
    /* Only whole tiles are wrong, and only the program itself can tell what the expression gives. */
    assert_caught(ferry_map(miscompiling("run##slot.at[k]", "run##slot.at[0]"), .out = out, .type = FERRY_U32,
                            .in = ones, .count = COUNT, .expression = "3 * x"));
    assert_caught(ferry_reduce(miscompiling("return ferry_combine(a, b);", "return a;"), .out = out, .type = FERRY_U32,
                               .in = ones, .count = COUNT, .combine = "a | b", .identity = "0"));
    assert_caught(ferry_reduce(miscompiling("((b) > (a))", "((b) < (a))"), .out = out, .type = FERRY_U32, .in = ones,
                               .count = COUNT, .op = FERRY_OP_MAX, .segments = 2));
    assert_caught(ferry_prefix_sum(miscompiling(wrong_sums.right, wrong_sums.wrong), FERRY_U32, out, ones, COUNT));
    assert_caught(ferry_select(miscompiling("run##slot.at[k]", "run##slot.at[0]"), .out = out, .type = FERRY_U32,
                               .in = ones, .count = COUNT, .predicate = "x > i"));
    assert_caught(ferry_scatter(miscompiling("= moved[v];", "= moved[0];"), .out = out, .type = FERRY_U32, .in = ones,
                                .indices = ones, .index_type = FERRY_U32, .count = 1, .bound = 2));
    assert_caught(ferry_sort(miscompiling("return key ^ flip;", "return key ^ flip ^ 1;"), FERRY_U32, out, 2));
    assert_caught(ferry_histogram(miscompiling("words[bin], count)", "words[bin], 1)"), .type = FERRY_U32, .in = ones,
                                  .count = COUNT, .counts = out, .bins = 2));
    assert_caught(ferry_transpose(miscompiling("= held[turn];", "= held[0];"), .type = FERRY_U32, .out = out,
                                  .in = ones, .rows = 2, .columns = 3));
    assert_caught(
        ferry_matmul(miscompiling("sum += x[i] * y[i];", "sum += x[i];"), FERRY_F32, &product, &two, &two, 1, 1, 1));
    assert_caught(ferry_matvec(miscompiling("]) * dot;", "]) + dot;"), .out = &product, .type = FERRY_F32, .in = &two,
                               .weights = ones, .weight_type = FERRY_I8, .rows = 1, .columns = 1, .scales = &two));
    ferry_complex_f32 z[2] = {{1, 2}, {UNTOUCHED, 0}};
    assert_caught(ferry_matmul(miscompiling("z.yx", "z.xy"), FERRY_COMPLEX_F32, z + 1, z, z, 1, 1, 1));
    assert_caught(ferry_unique(miscompiling("heads_of(a) + heads_of(b)", "heads_of(b)"), .out = out, .type = FERRY_U32,
                               .in = ones, .count = COUNT));
    assert_caught(ferry_search(miscompiling("left - left / 2", "left / 2 + (left == 1)"), .out = out,
                               .index_type = FERRY_U32, .type = FERRY_U32, .in = ones, .count = 1));
    assert_caught(ferry_spmv(miscompiling("before + sums[k] :", "sums[k] :"), .out = &product, .type = FERRY_F32,
                             .rows = 1, .offsets = (const uint32_t[]){0, 0}, .index_type = FERRY_U32));
    assert_caught(ferry_random_bits(miscompiling("ROUNDS_ 10", "ROUNDS_ 9"), FERRY_U32, out, COUNT, .seed = 1));
    assert_true(out[0] == UNTOUCHED && out[1] == UNTOUCHED - 1 && product == UNTOUCHED && z[1].re == UNTOUCHED);
    assert_ok(ferry_close(device));
}

/* The caller's own expression cannot be tried in these. A stand-in that has passed says nothing of other paths. */
TEST(a_stand_in_has_the_tables_and_operators_of_the_call)
{
    device = ferry_open_with(.cache_dir = "off");
    stream = ferry_default_stream(device);
    assert_ok(ferry_set_family(device, FERRY_FAMILY_PORTABLE));
    static const float in[] = {1, 2};
    float sum = 0;
    float index = UNTOUCHED;
    float out = UNTOUCHED;
    assert_ok(ferry_evaluate(miscompiling("(b < a ? b : a)", "(a)"), .count = 2, .inputs = {ferry_array("v", in)},
                             .outputs = {ferry_to_sum(&sum, "v")}));
    assert_ok(ferry_map(stream, .out = &index, .type = FERRY_F32, .count = 1, .expression = "i"));
    assert_ok(ferry_wait(stream));
    assert_caught(
        ferry_evaluate(stream, .count = 2, .inputs = {ferry_array("v", in)}, .outputs = {ferry_to_min(&out, "v")}));
    assert_caught(ferry_evaluate(miscompiling("? table[at] :", "? table[0] :"), .count = 2,
                                 .inputs = {ferry_padded("v", in, 2)}, .outputs = {ferry_to_sum(&out, "v[1 - i]")}));
    assert_caught(ferry_map(stream, .out = &out, .type = FERRY_F32, .count = 1, .expression = "v[1 - i]",
                            .inputs = {ferry_table("v", in, 2)}));
    assert_ok(ferry_close(device));
    assert_true(sum == 3 && index == 0 && out == UNTOUCHED);
}

/* Each has a value for the user's data, but none that a self-test could rely on. */
TEST(an_expression_never_fails_a_good_driver)
{
    ferry_device *gpu = ferry_open_with(.cache_dir = "off");
    ferry_stream *on = ferry_default_stream(gpu);
    strict_set_faults((strict_faults){0});
    static const char *const expressions[] = {"sqrt(1 - x) + 5", "x > 1 ? (float)(size_t)&x : 5"};
    const float one = 1;
    for (size_t i = 0; i < COUNT_OF(expressions); i++) {
        float out = 0;
        assert_ok(ferry_map(on, .out = &out, .type = FERRY_F32, .in = &one, .count = 1, .expression = expressions[i]));
        assert_ok(ferry_wait(on));
        assert_true(out == 5);
    }
    assert_ok(ferry_close(gpu));
}

static ferry_status sum_in_a_host_function(void *own)
{
    static uint32_t sum;
    ferry_stream *other = ferry_stream_create(ferry_stream_device(own));
    ferry_sum(other, FERRY_U32, &sum, ones, COUNT);
    return ferry_wait(other) == FERRY_OK && sum == COUNT ? FERRY_OK : FERRY_ERR_USER;
}

TEST(a_self_test_needs_neither_the_users_stream_nor_the_budget)
{
    strict_set_faults((strict_faults){.miscompile = wrong_sums});
    ferry_device *gpu = ferry_open_with(.cache_dir = "off", .memory_limit = 16 * KIB);
    ferry_stream *on = ferry_default_stream(gpu);
    gate held = {0};
    gate_hold(&held, on);
    uint32_t sum = 0;
    const ferry_status status = ferry_sum(on, FERRY_U32, &sum, ones, COUNT);
    gate_open(&held);
    assert_ok(status);
    assert_ok(ferry_close(gpu));
    assert_int_equal(sum, COUNT);

    gpu = ferry_open_with(.cache_dir = "off");
    assert_ok(ferry_call(ferry_default_stream(gpu), sum_in_a_host_function, ferry_default_stream(gpu)));
    assert_ok(ferry_close(gpu));
}

/* The kernels that fill it may be waiting for the caller. */
TEST(a_full_device_holds_up_the_stream_and_not_the_caller)
{
    for (int is_wrong = 0; is_wrong < 2; is_wrong++) {
        strict_set_faults((strict_faults){.miscompile = is_wrong ? wrong_sums : (strict_miscompile){0}});
        ferry_device *gpu = ferry_open_with(.cache_dir = "off");
        ferry_stream *on = ferry_default_stream(gpu);
        uint32_t sums[] = {UNTOUCHED, UNTOUCHED};
        strict_occupy(true);
        const ferry_status first = ferry_sum(on, FERRY_U32, &sums[0], ones, COUNT);
        const ferry_status second = ferry_sum(on, FERRY_U32, &sums[1], ones, COUNT);
        strict_occupy(false);
        assert_ok(first);
        assert_ok(second);
        if (is_wrong)
            assert_error(ferry_wait(on), FERRY_ERR_UNSUPPORTED, "Make it again", "is miscompiled");
        assert_ok(ferry_wait(on));
        assert_true(sums[0] == (is_wrong ? UNTOUCHED : COUNT) && sums[1] == sums[0]);
        assert_int_equal(sum_on(on, FERRY_OK), COUNT);
        assert_ok(ferry_close(gpu));
    }
}

TEST(a_graph_that_is_recorded_on_a_full_device_waits_for_its_self_tests_outside_its_passes)
{
    for (int is_wrong = 0; is_wrong < 2; is_wrong++) {
        strict_set_faults((strict_faults){.miscompile = is_wrong ? wrong_sums : (strict_miscompile){0}});
        ferry_device *gpu = ferry_open_with(.cache_dir = "off");
        ferry_stream *on = ferry_default_stream(gpu);
        uint32_t sum = UNTOUCHED;
        strict_occupy(true);
        ferry_graph_begin(on);
        ferry_sum(on, FERRY_U32, &sum, ones, COUNT);
        strict_occupy(false);
        ferry_graph *graph = ferry_graph_end(on);
        assert_made(graph);
        assert_null(strstr(ferry_graph_describe(graph)->plan, "host function"));
        for (int turn = 0; turn < 2; turn++) {
            ferry_replay(on, graph, 2);
            assert_int_equal(ferry_wait(on), is_wrong ? FERRY_ERR_UNSUPPORTED : FERRY_OK);
            assert_int_equal(sum, is_wrong ? UNTOUCHED : COUNT);
        }
        assert_ok(ferry_close(gpu));
    }
}

static ferry_profile *profile_of_a_sum(size_t *pooled)
{
    ferry_device *gpu = ferry_open_with(.cache_dir = "cache", .check = true, .profile = FERRY_PROFILE_QUIET);
    assert_int_equal(sum_on(ferry_default_stream(gpu), FERRY_OK), COUNT);
    ferry_profile *profile = ferry_profile_take(gpu);
    ferry_memory_usage usage;
    assert_ok(ferry_memory_describe(gpu, &usage));
    *pooled = usage.pooled;
    assert_ok(ferry_close(gpu));
    return profile;
}

TEST(a_profile_is_the_same_with_a_self_test_as_without)
{
    strict_set_faults((strict_faults){0});
    size_t pooled[2];
    ferry_profile *cold = profile_of_a_sum(&pooled[0]);
    ferry_profile *warm = profile_of_a_sum(&pooled[1]);
    assert_int_equal(cold->launches, 1);
    assert_int_equal(cold->upload_bytes, sizeof ones);
    assert_int_equal(cold->download_bytes, warm->download_bytes);
    assert_int_equal(pooled[0], pooled[1]);
    ferry_profile_release(cold);
    ferry_profile_release(warm);
}

int main(void)
{
    strict_select("discrete");
    for (size_t i = 0; i < COUNT; i++)
        ones[i] = 1;
    const struct CMUnitTest tests[] = {
        scratch_test(another_family_takes_over_and_the_verdict_is_remembered),
        scratch_test(a_self_test_compiles_nothing_and_a_warm_start_has_none),
        scratch_test(a_program_that_does_not_build_is_passed_over),
        scratch_test(a_build_that_fails_in_every_family_is_tried_again),
        cmocka_unit_test(with_no_family_left_the_call_is_refused),
        cmocka_unit_test(every_algorithm_notices_and_leaves_the_data_alone),
        cmocka_unit_test(a_stand_in_has_the_tables_and_operators_of_the_call),
        cmocka_unit_test(an_expression_never_fails_a_good_driver),
        cmocka_unit_test(a_self_test_needs_neither_the_users_stream_nor_the_budget),
        cmocka_unit_test(a_full_device_holds_up_the_stream_and_not_the_caller),
        cmocka_unit_test(a_graph_that_is_recorded_on_a_full_device_waits_for_its_self_tests_outside_its_passes),
        scratch_test(a_profile_is_the_same_with_a_self_test_as_without),
    };
    return RUN_TESTS(tests);
}
