#include "support/testing.h"

#include "cli/number.h"
#include "cli/quantity.h"

#include <math.h>

#define assert_reads(input, T, type, expected)                                  \
    do {                                                                        \
        T value;                                                                \
        assert_ok(number_read_vector(input, type, 1, (unsigned char *)&value)); \
        assert_memory_equal(&value, &(T){expected}, sizeof value);              \
    } while (0)

static ferry_status read_one(const char *input, ferry_type type)
{
    return number_read_vector(input, type, 1, (unsigned char[8]){0});
}

TEST(integers_are_read_exactly_in_every_spelling)
{
    assert_reads("010", int32_t, FERRY_I32, 10);
    assert_reads("+0x1F", int32_t, FERRY_I32, 31);
    assert_reads("1e6", uint32_t, FERRY_U32, 1000000);
    assert_reads("2.50e1", uint8_t, FERRY_U8, 25);
    assert_reads("1200e-2", int16_t, FERRY_I16, 12);
    assert_reads("0e99999999999999999999", int8_t, FERRY_I8, 0);
    assert_reads("-0", uint32_t, FERRY_U32, 0);
    assert_reads("2^20+1", uint32_t, FERRY_U32, 1048577);
    assert_reads("9007199254740993.0", int64_t, FERRY_I64, 9007199254740993);
}

TEST(the_ends_of_each_range_are_in_and_their_neighbours_out)
{
    assert_reads("18446744073709551615", uint64_t, FERRY_U64, UINT64_MAX);
    assert_reads("2^64-1", uint64_t, FERRY_U64, UINT64_MAX);
    assert_reads("-2^63", int64_t, FERRY_I64, INT64_MIN);
    assert_reads("-128", int8_t, FERRY_I8, -128);
    assert_error(read_one("18446744073709551616", FERRY_U64), STATUS_USAGE, "0 to 18446744073709551615");
    assert_error(read_one("0x10000000000000000", FERRY_U64), STATUS_USAGE, "out of range");
    assert_error(read_one("2^64", FERRY_U64), STATUS_USAGE, "out of range");
    assert_error(read_one("1e999", FERRY_U64), STATUS_USAGE, "out of range");
    assert_error(read_one("2^63", FERRY_I64), STATUS_USAGE, "out of range");
    assert_error(read_one("-129", FERRY_I8), STATUS_USAGE, "-128 to 127");
    assert_error(read_one("-1", FERRY_U32), STATUS_USAGE, "0 to 4294967295");
}

TEST(what_is_no_whole_number_is_refused_for_an_integer)
{
    const char *const texts[] = {"",    "1.5", "1e-1", "1e", "0x",  "0x-1",   "--1",  "12abc",
                                 "nan", ".",   "1 2",  "2^", "2^x", "-2^8-1", "1.2.3"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_error(read_one(texts[i], FERRY_I32), STATUS_USAGE, "not a whole number");
}

TEST(reals_are_rounded_once)
{
    assert_reads("0.1", double, FERRY_F64, 0.1);
    assert_reads("0.1f", float, FERRY_F32, 0.1f);
    assert_reads("-0", float, FERRY_F32, -0.0f);
    assert_reads("0x1f", float, FERRY_F32, 31);
    assert_reads("0x1p-149", float, FERRY_F32, 0x1p-149f);
    assert_reads("-inf", float, FERRY_F32, -INFINITY);
    /* Just over halfway between two floats; as a double, exactly halfway. */
    assert_reads("1.00000005960464477539062500001", float, FERRY_F32, 0x1.000002p0f);
    assert_error(read_one("1e39", FERRY_F32), STATUS_USAGE, "out of range for a float");
    assert_error(read_one("1,5", FERRY_F32), STATUS_USAGE, "decimal mark");
    assert_error(read_one("1.5ff", FERRY_F32), STATUS_USAGE, "not a number");
}

TEST(halves_round_to_the_nearest_even)
{
    assert_reads("1", uint16_t, FERRY_F16, 0x3C00);
    assert_reads("-0.1", uint16_t, FERRY_F16, 0xAE66);
    assert_reads("2049", uint16_t, FERRY_F16, 0x6800);
    assert_reads("2047.9", uint16_t, FERRY_F16, 0x6800);
    assert_reads("65519", uint16_t, FERRY_F16, 0x7BFF);
    assert_reads("0x1p-24", uint16_t, FERRY_F16, 1);
    assert_reads("0", uint16_t, FERRY_F16, 0);
    assert_reads("nan", uint16_t, FERRY_F16, 0x7E00);
    assert_error(read_one("65520", FERRY_F16), STATUS_USAGE, "out of range for a half");
}

TEST(a_vector_takes_every_lane_or_one_for_all)
{
    int16_t lanes[3];
    assert_ok(number_read_vector("1, -2 ,0x3", FERRY_I16, 3, (unsigned char *)lanes));
    assert_memory_equal(lanes, ((int16_t[]){1, -2, 3}), sizeof lanes);
    assert_ok(number_read_vector("7", FERRY_I16, 3, (unsigned char *)lanes));
    assert_memory_equal(lanes, ((int16_t[]){7, 7, 7}), sizeof lanes);
    assert_error(number_read_vector("1,2", FERRY_I16, 3, (unsigned char *)lanes), STATUS_USAGE, "give 3");
    assert_error(number_read_vector("1,2,", FERRY_I16, 3, (unsigned char *)lanes), STATUS_USAGE, "''");
}

TEST(sizes_are_separated_by_commas_or_crosses)
{
    size_t sizes[3];
    size_t count = 0;
    assert_ok(number_read_sizes("0x10x640,1e3", 3, sizes, &count));
    assert_int_equal(count, 3);
    assert_memory_equal(sizes, ((size_t[]){16, 640, 1000}), sizeof sizes);
    assert_error(number_read_sizes("1,2,3,4", 3, sizes, &count), STATUS_USAGE, "more than 3");
    assert_error(number_read_sizes("-1", 3, sizes, &count), STATUS_USAGE, "out of range");
}

TEST(a_fraction_too_fine_for_the_c_library_is_still_refused)
{
    assert_error(read_one("1.00000000000000000000000000000000000001", FERRY_I32), STATUS_USAGE, "no point");
    assert_error(read_one("1e-99999", FERRY_I32), STATUS_USAGE, "not a whole number");
}

TEST(bytes_take_binary_and_decimal_units)
{
    static const struct {
        const char *input;
        double bytes;
    } sizes[] = {{"4096", 4096}, {"64M", 0x1p26},  {"64MiB", 0x1p26},       {"64MB", 64e6}, {"1.5GB", 1.5e9},
                 {"2kB", 2000},  {"2^4K", 0x1p14}, {"1e3T", 0x1p40 * 1000}, {"0x1B", 27}};
    double bytes = 0;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_ok(quantity_read("--up", sizes[i].input, QUANTITY_BYTES, &bytes));
        assert_true(bytes == sizes[i].bytes);
    }
    static const char *const wrong[] = {"", "M", "1Mb", "1Mi", "1X", "-1M", "1,5M", "inf", "2^M"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_error(quantity_read("--up", wrong[i], QUANTITY_BYTES, &bytes), STATUS_USAGE, "--up: cannot read");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_are_read_exactly_in_every_spelling),
        cmocka_unit_test(the_ends_of_each_range_are_in_and_their_neighbours_out),
        cmocka_unit_test(what_is_no_whole_number_is_refused_for_an_integer),
        cmocka_unit_test(reals_are_rounded_once),
        cmocka_unit_test(halves_round_to_the_nearest_even),
        cmocka_unit_test(a_vector_takes_every_lane_or_one_for_all),
        cmocka_unit_test(sizes_are_separated_by_commas_or_crosses),
        cmocka_unit_test(a_fraction_too_fine_for_the_c_library_is_still_refused),
        cmocka_unit_test(bytes_take_binary_and_decimal_units),
    };
    return RUN_TESTS(tests);
}
