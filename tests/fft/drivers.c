/* The FFT on the strict driver: a card with little local memory, and a compiler that makes mistakes. */
#include "icd/control.h"
#include "reference.h"
#include "support/scratch.h"

#include <math.h>

#define UNTOUCHED 7.0F

/* Transforms an impulse of 8 real numbers, whose spectrum is all ones, and closes the device. */
static ferry_status transform_once(const char *cache_dir, strict_faults faults)
{
    const float in[8] = {1};
    float out[10] = {UNTOUCHED};
    ferry_device *gpu = ferry_open_with(.cache_dir = cache_dir);
    strict_set_faults(faults);
    (void)ferry_fft(ferry_default_stream(gpu), FERRY_F32, out, in, 8);
    const ferry_status status = ferry_close(gpu);
    for (size_t i = 0; i < 10 && status == FERRY_OK; i++)
        assert_true(fabsf(out[i] - (i % 2 == 0 ? 1.0F : 0.0F)) < 1e-6F);
    assert_true(status != FERRY_ERR_UNSUPPORTED || out[0] == UNTOUCHED);
    assert_int_equal(strict_count().objects, 0);
    return status;
}

TEST(a_warm_start_compiles_nothing_and_runs_no_self_test)
{
    assert_ok(transform_once("cache", (strict_faults){0}));
    assert_true(strict_count().launches > 1);
    assert_ok(transform_once("cache", (strict_faults){0}));
    assert_int_equal(strict_count().launches, 1);
    assert_int_equal(strict_count().source_builds, 0);
}

TEST(a_wrong_real_transform_gives_way_to_a_complex_one)
{
    assert_ok(transform_once("off", (strict_faults){.miscompile = {"float* inputs", ".y = -", ".y = "}}));
    assert_true(strict_count().miscompiles > 0);
}

TEST(with_no_right_kernels_the_call_is_refused)
{
    assert_error(transform_once("off", (strict_faults){.miscompile = {"VkFFT_main", ".y = -", ".y = "}}),
                 FERRY_ERR_UNSUPPORTED, "drivers.c:", "ferry_fft", "a wrong result for a known input");
}

TEST(a_signal_that_is_too_long_for_local_memory_takes_several_passes)
{
    strict_set_faults((strict_faults){0});
    assert_int_equal(open_test_device(NULL), 0);
    check_both_ways((ferry_fft_options){.type = FERRY_F32, .shape = ferry_shape(20000), .batches = 2}, false);
    assert_int_equal(close_test_device(NULL), 0);
}

int main(void)
{
    strict_select("m1");
    const struct CMUnitTest tests[] = {
        scratch_test(a_warm_start_compiles_nothing_and_runs_no_self_test),
        cmocka_unit_test(a_wrong_real_transform_gives_way_to_a_complex_one),
        cmocka_unit_test(with_no_right_kernels_the_call_is_refused),
        cmocka_unit_test(a_signal_that_is_too_long_for_local_memory_takes_several_passes),
    };
    return RUN_TESTS(tests);
}
