/* The limits on a launch's arguments: Ferry's own, the device's, and the portable ones. */
#include "device/device.h"
#include "support/testing.h"

#include <stdlib.h>

static int result;

static ferry_kernel *kernel_on(ferry_device *on, const char *name)
{
    ferry_kernel *found = ferry_kernel_get(ferry_build_file(on, TEST_SOURCES "/launch/limits.cl", NULL), name);
    assert_made(found);
    return found;
}

static ferry_status launch_and_wait(ferry_device *on, const char *name, const ferry_arg *args, size_t count)
{
    result = 0;
    ferry_launch_args(ferry_default_stream(on), kernel_on(on, name), ferry_exactly(1), args, count);
    return ferry_device_wait(on);
}

/* The result is `count` + 1. */
static ferry_status pass_words(ferry_device *on, const char *name, size_t count)
{
    int words[1025] = {1};
    words[count - 1] = (int)count;
    ferry_arg value = ferry_value(words);
    value.element_bytes = count * sizeof *words;
    return launch_and_wait(on, name, (ferry_arg[]){ferry_out(&result, 1), value}, 2);
}

/* The result is 10. */
static ferry_status pass_tables(ferry_device *on, const char *name, size_t count)
{
    const int table[] = {5};
    ferry_arg args[10] = {ferry_out(&result, 1)};
    for (size_t i = 1; i <= count; i++)
        args[i] = ferry_value(table);
    return launch_and_wait(on, name, args, 1 + count);
}

static void check_least_limits(ferry_device *on, const char *named)
{
    assert_ok(pass_words(on, "ends_of_252", 252));
    assert_int_equal(result, 253);
    assert_error(pass_words(on, "ends_of_253", 253), FERRY_ERR_LIMIT, "'ends_of_253'", "1028 bytes of arguments",
                 "limit of 1024", named);
    assert_ok(pass_tables(on, "eight_tables", 8));
    assert_int_equal(result, 10);
    assert_error(pass_tables(on, "nine_tables", 9), FERRY_ERR_LIMIT, "9 pointers to constant", "limit of 8", named,
                 "global const");
}

TEST(portable_limits_refuse_arguments_that_a_common_gpu_would)
{
    ferry_device *portable = ferry_open_with(.portable_limits = true);
    check_least_limits(portable, "portable");
    assert_ok(ferry_close(portable));
}

TEST(arguments_are_held_to_what_the_driver_reports_unless_it_takes_more)
{
    if (device->quirks->understates_argument_limits) {
        assert_ok(pass_words(device, "ends_of_1024", 1024));
        assert_int_equal(result, 1025);
        assert_ok(pass_tables(device, "nine_tables", 9));
        assert_int_equal(result, 10);
    } else if (device->hardware->max_argument_bytes == 1024 && device->hardware->max_constant_arguments == 8) {
        check_least_limits(device, device->info.name);
    } else {
        skip();
    }
}

TEST(ferrys_own_limits_are_stated_when_they_refuse)
{
    assert_error(pass_words(device, "ends_of_1025", 1025), FERRY_ERR_LIMIT, "argument 2", "4096 bytes");

    ferry_arg args[FERRY_MAX_ARGUMENTS + 1];
    for (size_t i = 0; i <= FERRY_MAX_ARGUMENTS; i++)
        args[i] = ferry_arg_of(0);
    assert_error(launch_and_wait(device, "sixty_five", args, FERRY_MAX_ARGUMENTS + 1), FERRY_ERR_LIMIT, "65 parameters",
                 "limit of 64");

    static const int table[(1 << 18) + 1];
    for (size_t i = 1; i <= 8; i++)
        args[i] = ferry_value(table);
    args[0] = ferry_null();
    assert_error(launch_and_wait(device, "eight_tables", args, 9), FERRY_ERR_LIMIT, "limit of 1 MiB", "ferry_in");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(portable_limits_refuse_arguments_that_a_common_gpu_would),
        cmocka_unit_test(arguments_are_held_to_what_the_driver_reports_unless_it_takes_more),
        cmocka_unit_test(ferrys_own_limits_are_stated_when_they_refuse),
    };
    return RUN_DEVICE_TESTS(tests);
}
