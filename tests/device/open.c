#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ferry_device *open_under(const char *variable, const char *value)
{
    const char *found = getenv(variable);
    char *before = found ? strdup(found) : NULL;
    setenv(variable, value, 1);
    ferry_device *opened = ferry_open(NULL);
    if (before)
        setenv(variable, before, 1);
    else
        unsetenv(variable);
    free(before);
    return opened;
}

TEST(devices_are_listed_best_first_and_open_by_index)
{
    size_t count = 0;
    const ferry_device_info *const *devices = ferry_list_devices(&count);
    assert_made(devices);
    assert_true(count > 0);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(devices[i]->index, i);
        assert_true(i == 0 || devices[i - 1]->kind <= devices[i]->kind);
        assert_true(devices[i]->memory_bytes >= devices[i]->largest_allocation && devices[i]->max_block_threads > 0);
        char selector[32];
        snprintf(selector, sizeof selector, "%zu", i);
        ferry_device *opened = ferry_open(selector);
        assert_made(opened);
        assert_string_equal(ferry_device_describe(opened)->name, devices[i]->name);
        assert_ok(ferry_close(opened));
    }
}

TEST(a_variable_that_cannot_be_read_fails_the_open)
{
    static const char *const wrong[][2] = {
        {"FERRY_DEVICE", "gpu:"},
        {"FERRY_DISCRETE", "maybe"},
        {"FERRY_LIMITS", "small"},
        {"FERRY_LOG", "loud"},
        {"FERRY_COPY_THREADS", "0"},
        {"FERRY_COPY_THREADS", "8x"},
        {"FERRY_MEMORY_LIMIT", "lots"},
        {"FERRY_MEMORY_LIMIT", "-1"},
        {"FERRY_MEMORY_LIMIT", "0"},
        {"FERRY_MEMORY_LIMIT", "64Mx"},
        {"FERRY_MEMORY_LIMIT", "99999999999T"},
    };
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_not_made(open_under(wrong[i][0], wrong[i][1]), FERRY_ERR_INVALID, wrong[i][0], wrong[i][1]);
}

TEST(the_memory_limit_takes_the_usual_spellings)
{
    static const char *const spellings[] = {"64M", "64m", "64MiB", "65536K", "67108864", "64MB", "64000kB"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        ferry_device *opened = open_under("FERRY_MEMORY_LIMIT", spellings[i]);
        ferry_memory_usage usage;
        assert_ok(ferry_memory_describe(opened, &usage));
        assert_int_equal(usage.budget, i < 5 ? 64 << 20 : 64000000);
        assert_ok(ferry_close(opened));
    }
}

TEST(options_show_in_the_description)
{
    ferry_device *opened = ferry_open_with(.discrete = true, .portable_limits = true);
    assert_made(opened);
    const ferry_device_info *info = ferry_device_describe(opened);
    assert_false(info->shares_host_memory);
    assert_true(info->max_block_threads <= 256 && info->local_memory_bytes <= 32768);
    assert_ok(ferry_close(opened));
}

TEST(one_check_at_the_end_shows_why_the_open_failed)
{
    float x[4] = {0};
    ferry_device *gpu = ferry_open("no such card");
    ferry_stream *s = ferry_default_stream(gpu);
    ferry_kernel *kernel = ferry_kernel_get(ferry_build_file(gpu, "saxpy.cl", NULL), "saxpy");
    ferry_launch(s, kernel, ferry_at_least(4), ferry_inout(x, 4), ferry_alloc(gpu, FERRY_MEM_DEVICE, 4));
    assert_error(ferry_close(gpu), FERRY_ERR_NO_DEVICE, "open.c:", "no device matches 'no such card'");
}

TEST(closing_twice_is_refused)
{
    ferry_device *opened = (ferry_open)(NULL);
    ferry_stream *s = (ferry_default_stream)(opened);
    assert_ok((ferry_close)(opened));
    assert_error(ferry_close(opened), FERRY_ERR_INVALID, "already closed");
    assert_error(ferry_wait(s), FERRY_ERR_INVALID, "closed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(devices_are_listed_best_first_and_open_by_index),
        cmocka_unit_test(a_variable_that_cannot_be_read_fails_the_open),
        cmocka_unit_test(the_memory_limit_takes_the_usual_spellings),
        cmocka_unit_test(options_show_in_the_description),
        cmocka_unit_test(one_check_at_the_end_shows_why_the_open_failed),
        cmocka_unit_test(closing_twice_is_refused),
    };
    return RUN_TESTS(tests);
}
