#include "base/error.h"
#include "os/thread.h"
#include "support/testing.h"

#include <string.h>

TEST(context_and_site_go_in_front_of_the_cause)
{
    error_set(FERRY_ERR_IO, "no such %s", "file");
    error_prefix("reading: ");
    assert_int_equal(error_locate(ferry_site_of("app.c", 7)), FERRY_ERR_IO);
    error_locate(ferry_site_of("outer.c", 9));
    assert_string_equal(ferry_last_error(), "app.c:7: reading: no such file");
}

TEST(null_handles_keep_the_first_cause_and_do_not_pile_up)
{
    ferry_set_error_at(ferry_site_of("app.c", 1), FERRY_ERR_NO_DEVICE, "no device");
    for (int i = 0; i < 100; i++)
        assert_null(ferry_default_stream_at(ferry_site_of("app.c", 2), NULL));
    assert_int_equal(ferry_wait_at(ferry_site_of("app.c", 3), NULL), FERRY_ERR_NO_DEVICE);
    assert_string_equal(ferry_last_error(), "app.c:1: no device\napp.c:3: after that, the stream is NULL");
}

TEST(a_failure_that_a_wait_has_returned_is_not_blamed_for_a_null)
{
    const ferry_site here = ferry_site_of("app.c", 2);
    ferry_fail(stream, FERRY_ERR_USER, "dealt with");
    assert_error(ferry_wait(stream), FERRY_ERR_USER, "dealt with");
    assert_int_equal(ferry_wait_at(here, NULL), FERRY_ERR_INVALID);
    assert_string_equal(ferry_last_error(), "app.c:2: the stream is NULL");

    ferry_fail(stream, FERRY_ERR_USER, "dealt with");
    assert_error(ferry_wait(stream), FERRY_ERR_USER, "dealt with");
    ferry_sort_at(here, stream, FERRY_U32, NULL, 10);
    assert_int_equal(ferry_wait(stream), FERRY_ERR_INVALID);
    assert_string_equal(ferry_last_error(), "app.c:2: ferry_sort's 'keys' is NULL");
}

TEST(the_cause_of_a_null_stays_while_the_same_null_is_passed)
{
    void *failed = ferry_alloc(device, FERRY_MEM_DEVICE, SIZE_MAX);
    for (int i = 0; i < 2; i++)
        assert_refused(stream, ferry_sort(stream, FERRY_U32, failed, 10), FERRY_ERR_OUT_OF_MEMORY, "cannot allocate",
                       "after that, ferry_sort's 'keys' is NULL");
    assert_int_equal(ferry_wait(NULL), FERRY_ERR_INVALID);
}

TEST(a_refusal_inside_the_library_names_the_users_call)
{
    static uint32_t table[100];
    ferry_device *small = ferry_open_with(.discrete = true, .memory_limit = 1 << 20);
    ferry_stream *on = ferry_default_stream(small);
    assert_ok(ferry_mirror(small, .host = table, .bytes = sizeof table, .read_only = true));
    assert_refused(on, ferry_prefix_sum(on, FERRY_U32, table, table, 100), FERRY_ERR_INVALID,
                   "ferry_prefix_sum: ", "read-only");
    uint32_t *large = ferry_alloc(small, FERRY_MEM_MANAGED, 4 << 20);
    if (large && !ferry_device_describe(small)->has_real_addresses)
        assert_refused(on, ferry_prefix_sum(on, FERRY_U32, large, large, 1 << 20), FERRY_ERR_OUT_OF_MEMORY,
                       "ferry_prefix_sum needs", "smaller parts");
    assert_ok(ferry_close(small));
}

TEST(an_error_may_quote_the_one_before_it)
{
    ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_USER, "100%% %s", "%s%n");
    ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_USER, "outer: %s", ferry_last_error());
    assert_string_equal(ferry_last_error(), "outer: 100% %s%n");
}

static void fail_elsewhere(void *started_clean)
{
    *(bool *)started_clean = strcmp(ferry_last_error(), "") == 0 && ferry_last_status() == FERRY_OK;
    ferry_set_error(FERRY_ERR_USER, "theirs");
}

TEST(each_thread_has_its_own_error)
{
    ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_USER, "mine");
    os_thread thread;
    bool started_clean = false;
    assert_true(os_thread_start(&thread, "test", fail_elsewhere, &started_clean));
    os_thread_join(&thread);
    assert_true(started_clean);
    assert_string_equal(ferry_last_error(), "mine");
}

typedef struct {
    size_t struct_size;
    int64_t first;
} old_options;

typedef struct {
    size_t struct_size;
    int64_t first;
    int64_t second;
} new_options;

TEST(options_of_an_earlier_release_get_defaults)
{
    new_options full = {.second = 9};
    assert_ok(ferry_read_options_at(FERRY_HERE, &full, sizeof full, FERRY_OPTIONS(old_options, .first = 4)));
    assert_int_equal(full.first, 4);
    assert_int_equal(full.second, 0);
}

TEST(options_of_a_later_release_are_refused_only_if_set)
{
    old_options full;
    assert_ok(ferry_read_options_at(FERRY_HERE, &full, sizeof full, FERRY_OPTIONS(new_options, .first = 4)));
    assert_error(ferry_read_options_at(FERRY_HERE, &full, sizeof full, FERRY_OPTIONS(new_options, .second = 1)),
                 FERRY_ERR_UNSUPPORTED, "does not have");
    assert_error(ferry_read_options_at(FERRY_HERE, &full, sizeof full, &(old_options){0}), FERRY_ERR_INVALID,
                 "struct_size");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(context_and_site_go_in_front_of_the_cause),
        cmocka_unit_test(null_handles_keep_the_first_cause_and_do_not_pile_up),
        cmocka_unit_test(a_failure_that_a_wait_has_returned_is_not_blamed_for_a_null),
        cmocka_unit_test(the_cause_of_a_null_stays_while_the_same_null_is_passed),
        cmocka_unit_test(a_refusal_inside_the_library_names_the_users_call),
        cmocka_unit_test(an_error_may_quote_the_one_before_it),
        cmocka_unit_test(each_thread_has_its_own_error),
        cmocka_unit_test(options_of_an_earlier_release_get_defaults),
        cmocka_unit_test(options_of_a_later_release_are_refused_only_if_set),
    };
    return RUN_DEVICE_TESTS(tests);
}
