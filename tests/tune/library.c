#include "algorithms/catalogue.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "tune/axis.h"

#include <stdio.h>

enum {
    COUNT = 4096
};

static ferry_device *open_with_own_cache(void)
{
    ferry_device *own = ferry_open_with(.cache_dir = "cache");
    assert_made(own);
    return own;
}

static size_t value_of(ferry_device *own, const char *name)
{
    const tunable table[] = {{name, 1, 1, 1, .most = 99}, {"any.other", .most = 99}};
    job work;
    assert_true(library_begin_job(&work, FERRY_HERE, ferry_default_stream(own), "test"));
    size_t values[2];
    tuning_read(&work, table, 2, values);
    assert_ok(job_end(&work));
    return values[0];
}

TEST(remembered_values_apply_unless_the_user_sets_any_for_that_algorithm)
{
    ferry_device *own = open_with_own_cache();
    library *attached = library_of(FERRY_HERE, own);
    assert_ok(tuning_remember(attached, "any", "any.size=5"));
    assert_ok(tuning_remember(attached, "scan", "scan.size=6"));
    assert_ok(tuning_remember(attached, "any", "any.size=7"));
    assert_int_equal(value_of(own, "any.size"), 7);
    assert_ok(ferry_close(own));

    own = open_with_own_cache();
    assert_int_equal(value_of(own, "any.size"), 7);
    assert_ok(ferry_set_tuning(own, "any.other=2"));
    assert_int_equal(value_of(own, "any.size"), 1);
    assert_int_equal(value_of(own, "scan.size"), 6);
    const ferry_family family = ferry_get_family(own);
    assert_ok(ferry_set_family(own, family == FERRY_FAMILY_FAST ? FERRY_FAMILY_PORTABLE : FERRY_FAMILY_FAST));
    assert_int_equal(value_of(own, "scan.size"), 1);
    assert_ok(ferry_set_family(own, family));
    assert_ok(ferry_tune_library(own, NULL, .algorithm = "scan", .forget = true));
    assert_int_equal(value_of(own, "scan.size"), 1);
    assert_ok(ferry_close(own));
}

TEST(what_another_release_remembered_is_passed_over_if_it_does_not_fit)
{
    ferry_device *own = open_with_own_cache();
    library *attached = library_of(FERRY_HERE, own);
    assert_ok(tuning_remember(attached, "any", "any.size=5,any.newer=1"));
    assert_int_equal(value_of(own, "any.size"), 1);
    assert_ok(tuning_remember(attached, "any", "any.size=5,any.other=100"));
    assert_int_equal(value_of(own, "any.size"), 1);
    assert_ok(tuning_remember(attached, "any", "any.size=5,newer.size=100"));
    assert_int_equal(value_of(own, "any.size"), 5);
    assert_ok(ferry_close(own));
}

/* An algorithm refuses a value that is out of range before it compiles, and the message shows that it has the name. */
static void check_name(const workload *work, const workload_call *call, const char *words)
{
    axis parameter;
    char setting[96];
    assert_ok(axis_read(&parameter, words));
    (void)snprintf(setting, sizeof setting, "%s=99999999999", parameter.name);
    assert_ok(ferry_set_tuning(ferry_stream_device(call->stream), setting));
    assert_refused(call->stream, work->queue(call), FERRY_ERR_INVALID, parameter.name, "it goes from");
}

TEST(every_parameter_that_is_searched_exists)
{
    ferry_device *own = ferry_open(NULL);
    uint32_t *arrays = ferry_alloc(own, FERRY_MEM_DEVICE, sizeof *arrays * 2 * COUNT);
    const workload_call call = {FERRY_HERE, ferry_default_stream(own), arrays, arrays + COUNT, COUNT};
    for (const algorithm *const *each = tunable_algorithms; *each; each++) {
        const workload *work = &(*each)->tuning;
        for (size_t i = 0; i < WORKLOAD_PARAMETERS; i++) {
            if (work->on_cpu[i])
                check_name(work, &call, work->on_cpu[i]);
            if (work->on_gpu[i])
                check_name(work, &call, work->on_gpu[i]);
        }
    }
    assert_ok(ferry_close(own));
}

TEST(a_search_checks_every_variant_and_leaves_no_trial_in_force)
{
    ferry_device *own = ferry_open(NULL);
    assert_ok(ferry_set_tuning(own, "any.size=3"));
    ferry_tune_result result;
    assert_ok(
        ferry_tune_library(own, &result, .algorithm = "gather", .count = COUNT, .limit_seconds = 300, .dry_run = true));
    assert_true(result.complete && result.tried > 1 && result.rejected == 0);
    assert_int_equal(value_of(own, "any.size"), 3);
    assert_error(ferry_tune_library(own, NULL, .algorithm = "scna"), FERRY_ERR_INVALID, "library.c:", "'scna'", "scan");
    assert_error(ferry_tune_library(own, NULL, .algorithm = "scan", .count = 5), FERRY_ERR_INVALID, "4096");
    assert_ok(ferry_close(own));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(remembered_values_apply_unless_the_user_sets_any_for_that_algorithm),
        scratch_test(what_another_release_remembered_is_passed_over_if_it_does_not_fit),
        scratch_test(every_parameter_that_is_searched_exists),
        scratch_test(a_search_checks_every_variant_and_leaves_no_trial_in_force),
    };
    return RUN_TESTS(tests);
}
