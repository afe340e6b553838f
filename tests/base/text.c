#include "base/text.h"
#include "support/testing.h"

#include <string.h>

TEST(text_grows_and_stays_terminated)
{
    text string = {0};
    assert_string_equal(text_view(&string), "");
    for (int i = 0; i < 1000; i++)
        text_format(&string, "%03d", i);
    assert_int_equal(string.length, 3000);
    assert_string_equal(text_view(&string) + 2994, "998999");
    text_free(&string);
}

TEST(a_word_is_not_found_inside_another)
{
    assert_true(text_has_word("cl_khr_fp16  cl_khr_fp64", "cl_khr_fp64"));
    assert_false(text_has_word("cl_khr_subgroups_extra", "cl_khr_subgroups"));
}

TEST(a_size_that_overflows_is_not_read)
{
    const char *digits = "99999999999999999999";
    size_t value = 0;
    assert_false(text_read_size(&digits, &value));
    digits = "42x";
    assert_true(text_read_size(&digits, &value));
    assert_int_equal(value, 42);
    assert_string_equal(digits, "x");
}

TEST(bytes_are_put_in_binary_units)
{
    assert_string_equal(byte_count(0).text, "0 bytes");
    assert_string_equal(byte_count(1023).text, "1023 bytes");
    assert_string_equal(byte_count(64 << 20).text, "64 MiB");
    assert_string_equal(byte_count(1536).text, "1.5 KiB");
    assert_string_equal(byte_count(SIZE_MAX).text, "15.9 EiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_grows_and_stays_terminated),
        cmocka_unit_test(a_word_is_not_found_inside_another),
        cmocka_unit_test(a_size_that_overflows_is_not_read),
        cmocka_unit_test(bytes_are_put_in_binary_units),
    };
    return RUN_TESTS(tests);
}
