#include "device/selector.h"
#include "support/testing.h"

#define DEVICE(kind_, name_, vendor_, platform_)                                                                       \
    &(const ferry_device_info)                                                                                         \
    {                                                                                                                  \
        .kind = (kind_), .name = (name_), .vendor = (vendor_), .platform = (platform_), .opencl_version = "OpenCL 3.0" \
    }

static const ferry_device_info *const machine[] = {
    DEVICE(FERRY_DISCRETE_GPU, "NVIDIA H100", "NVIDIA Corporation", "NVIDIA CUDA"),
    DEVICE(FERRY_DISCRETE_GPU, "gfx1100", "Advanced Micro Devices, Inc.", "AMD Accelerated Parallel Processing"),
    DEVICE(FERRY_INTEGRATED_GPU, "Iris Xe", "Intel(R) Corporation", "Intel(R) OpenCL Graphics"),
    DEVICE(FERRY_CPU, "cpu-haswell", "GenuineIntel", "Portable Computing Language"),
};

static size_t chosen_by(const char *selector)
{
    size_t chosen = 99;
    assert_ok(selector_choose(selector, machine, 4, &chosen));
    return chosen;
}

TEST(kinds_names_and_positions_select)
{
    assert_int_equal(chosen_by(""), 0);
    assert_int_equal(chosen_by("gpu"), 0);
    assert_int_equal(chosen_by("GPU:2"), 2);
    assert_int_equal(chosen_by("cpu"), 3);
    assert_int_equal(chosen_by("1"), 1);
    assert_int_equal(chosen_by("amd"), 1);
    assert_int_equal(chosen_by("iris xe"), 2);
    assert_int_equal(chosen_by("intel:1"), 3);
}

TEST(the_first_choice_that_exists_is_taken)
{
    assert_int_equal(chosen_by("accelerator, gpu:3 ,cpu,gpu"), 3);
}

static void assert_matches(const char *selector, const char *expected)
{
    selection found;
    assert_ok(selector_match(selector, machine, 4, &found));
    char digits[5] = "";
    for (size_t i = 0; i < found.count; i++)
        digits[i] = (char)('0' + found.indices[i]);
    assert_string_equal(digits, expected);
}

TEST(a_choice_without_a_position_matches_every_such_device)
{
    assert_matches("", "01");
    assert_matches("accelerator,gpu,cpu", "012");
    assert_matches("intel", "23");
    assert_matches("gpu:0", "0");
    assert_matches("1", "1");
}

TEST(a_device_that_is_absent_gets_the_list)
{
    size_t chosen;
    assert_error(selector_choose("gpu:3", machine, 4, &chosen), FERRY_ERR_NO_DEVICE, "'gpu:3'", "1: gfx1100",
                 "3: cpu-haswell");
    assert_error(selector_choose("4", machine, 4, &chosen), FERRY_ERR_NO_DEVICE, "'4'");
}

TEST(a_malformed_selector_is_refused_even_after_a_match)
{
    static const char *const malformed[] = {"gpu:", ":1", "gpu:x", "gpu:-1",
                                            "gpu,", ",",  " ",     "gpu:99999999999999999999999"};
    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++) {
        size_t chosen;
        assert_error(selector_choose(malformed[i], machine, 4, &chosen), FERRY_ERR_INVALID, "not a device selector");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kinds_names_and_positions_select),
        cmocka_unit_test(the_first_choice_that_exists_is_taken),
        cmocka_unit_test(a_choice_without_a_position_matches_every_such_device),
        cmocka_unit_test(a_device_that_is_absent_gets_the_list),
        cmocka_unit_test(a_malformed_selector_is_refused_even_after_a_match),
    };
    return RUN_TESTS(tests);
}
