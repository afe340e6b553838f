#include "driver/quirks.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <glob.h>
#include <stdlib.h>

static size_t recall(const ferry_open_options *how, char *value, size_t room)
{
    ferry_device *own = ferry_open_with_at(FERRY_HERE, how);
    size_t bytes = 99;
    assert_ok(ferry_recall(own, "test value", value, room, &bytes));
    assert_ok(ferry_close(own));
    return bytes;
}
#define OPENED(...) FERRY_OPTIONS(ferry_open_options, .cache_dir = __VA_ARGS__)

static void remember(const char *value, size_t bytes)
{
    ferry_device *own = ferry_open_with(.cache_dir = "cache");
    assert_ok(ferry_remember(own, "test value", value, bytes));
    assert_ok(ferry_close(own));
}

TEST(a_value_outlives_its_device_until_it_is_forgotten)
{
    char value[8] = "-";
    assert_int_equal(recall(OPENED("cache"), value, sizeof value), 0);
    remember("first", 6);
    remember("second", 7);
    assert_int_equal(recall(OPENED("cache"), value, 6), 7);
    assert_string_equal(value, "-");
    assert_int_equal(recall(OPENED("cache"), value, sizeof value), 7);
    assert_string_equal(value, "second");
    remember(NULL, 0);
    assert_int_equal(recall(OPENED("cache"), NULL, 0), 0);
}

TEST(a_damaged_value_is_absent)
{
    remember("value", 6);
    glob_t entries;
    assert_int_equal(glob("cache/*.ferry", 0, NULL, &entries), 0);
    write_text(entries.gl_pathv[0], "rubbish");
    globfree(&entries);
    assert_int_equal(recall(OPENED("cache"), NULL, 0), 0);
}

TEST(a_value_that_cannot_be_kept_is_an_error)
{
    write_text("file", "");
    ferry_device *off = ferry_open_with(.cache_dir = "off");
    ferry_device *blocked = ferry_open_with(.cache_dir = "file/cache");
    assert_false(ferry_can_remember(off) || ferry_can_remember(blocked) || ferry_can_remember(NULL));
    assert_error(ferry_remember(off, "key", "x", 1), FERRY_ERR_IO, "remember.c:", "the cache is off");
    assert_error(ferry_remember(blocked, "key", "x", 1), FERRY_ERR_IO, "file/cache cannot be written");
    assert_error(ferry_remember(off, NULL, "x", 1), FERRY_ERR_IO, "the key is NULL");
    assert_ok(ferry_close(off));
    assert_ok(ferry_close(blocked));
}

static void check_counts(size_t programs, size_t values)
{
    ferry_cache_info *info = ferry_cache_survey("cache");
    assert_non_null(info);
    assert_int_equal(info->program_count, programs);
    assert_int_equal(info->value_count, values);
    ferry_cache_info_release(info);
}

TEST(clearing_removes_only_the_kind_of_entry_that_is_named)
{
    remember("value", 6);
    assert_ok(ferry_cache_clear(.cache_dir = "cache", .programs = true));
    check_counts(0, 1);
    assert_int_equal(recall(OPENED("cache"), NULL, 0), 6);
    assert_ok(ferry_cache_clear(.cache_dir = "cache", .values = true));
    check_counts(0, 0);
}

TEST(a_value_survives_the_variables_that_ferry_sets_but_not_the_users)
{
    const driver_quirks every_pocl = {
        .repeats_code_between_loops = true, .needs_continuations = true, .replicates_small_blocks = true};
    remember("value", 6);
    assert_true(quirks_set_compiler(&every_pocl));
    assert_string_equal(getenv("POCL_WORK_GROUP_METHOD"), "cbs");
    assert_int_equal(recall(OPENED("cache"), NULL, 0), 6);
    unsetenv("FERRY_SET_POCL_METHOD");
    assert_int_equal(recall(OPENED("cache"), NULL, 0), 0);
    unsetenv("POCL_WORK_GROUP_METHOD");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_value_outlives_its_device_until_it_is_forgotten),
        scratch_test(a_damaged_value_is_absent),
        scratch_test(a_value_that_cannot_be_kept_is_an_error),
        scratch_test(clearing_removes_only_the_kind_of_entry_that_is_named),
        scratch_test(a_value_survives_the_variables_that_ferry_sets_but_not_the_users),
    };
    return RUN_TESTS(tests);
}
