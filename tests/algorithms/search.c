#include "support/arrays.h"

#include <math.h>
#include <stdlib.h>

/* As a sort has it: NaNs are last in both directions. */
static bool comes_before(long double a, long double b, bool descending)
{
    return !isnan(a) && (isnan(b) || (descending ? a > b : a < b));
}

static size_t find_by_walking(const ferry_search_options *call, long double key)
{
    for (size_t at = 0; at < call->sorted_count; at++) {
        const long double element = sample_at(call->type, call->sorted, at);
        const bool is_after = comes_before(key, element, call->descending);
        const bool is_equal = !is_after && !comes_before(element, key, call->descending);
        if ((is_after && call->find != FERRY_FIRST_EQUAL) || (is_equal && call->find != FERRY_UPPER_BOUND))
            return at;
    }
    return call->sorted_count;
}

static void check_every_bound(ferry_search_options call)
{
    void *expected = calloc(call.count + 1, sizeof(uint64_t));
    call.struct_size = sizeof call;
    call.out = on_device(expected, (call.count + 1) * sizeof(uint64_t));
    for (call.find = FERRY_LOWER_BOUND; call.find <= FERRY_FIRST_EQUAL; call.find++) {
        assert_ok(ferry_search_at(FERRY_HERE, stream, &call));
        for (size_t i = 0; i < call.count; i++)
            sample_set(call.index_type, expected, i,
                       (long double)find_by_walking(&call, sample_at(call.type, call.in, i)));
        assert_elements(call.out, expected, call.index_type, call.count + 1);
    }
    assert_ok(ferry_free(call.out));
    free(expected);
}

/* Keys repeat and have gaps, and are negative in part if the type allows. */
static void check_search(ferry_type type, ferry_type index_type, size_t sorted_count, size_t count, bool descending)
{
    const int least = type == FERRY_U8 || type == FERRY_U16 || type == FERRY_U32 || type == FERRY_U64 ? 0 : -60;
    void *sorted = calloc(sorted_count + 1, sizeof(uint64_t));
    void *keys = calloc(count + 1, sizeof(uint64_t));
    for (size_t i = 0; i < sorted_count; i++)
        sample_set(type, sorted, descending ? sorted_count - 1 - i : i, least + 3 + 3 * (int)(40 * i / sorted_count));
    uint64_t seed = count;
    for (size_t i = 0; i < count; i++)
        sample_set(type, keys, i, least + (int)(next_random(&seed) % 125));
    check_every_bound((ferry_search_options){.index_type = index_type,
                                             .type = type,
                                             .in = keys,
                                             .count = count,
                                             .sorted = sorted,
                                             .sorted_count = sorted_count,
                                             .descending = descending});
    free(sorted);
    free(keys);
}

TEST(keys_are_found_in_arrays_of_any_length)
{
    FOR_EACH_FAMILY (family) {
        FOR_EACH_LENGTH (n, 1 << 12) {
            check_search(FERRY_I32, FERRY_U32, n, 100, n % 2);
            check_search(FERRY_I32, FERRY_U32, 50, n, n % 2);
        }
    }
}

TEST(every_type_works)
{
    FOR_EACH_TYPE (type, FERRY_U8) {
        const ferry_type index_type = FERRY_I8 + (type + 5) % 8;
        check_search(type, index_type, 127, 3000, false);
        check_search(type, index_type, 127, 3000, true);
    }
}

TEST(reals_are_ordered_as_in_a_sort)
{
    const float rising[] = {-INFINITY, -1, 0.0F, -0.0F, 1e-45F, INFINITY, NAN, -NAN};
    const float falling[] = {INFINITY, 1e-45F, -0.0F, 0.0F, -1, -INFINITY, -NAN, NAN};
    FOR_EACH_FAMILY (family) {
        for (size_t descending = 0; descending < 2 && (family != FERRY_FAMILY_PORTABLE || testing_all()); descending++)
            check_every_bound((ferry_search_options){.index_type = FERRY_I64,
                                                     .type = FERRY_F32,
                                                     .in = rising,
                                                     .count = 8,
                                                     .sorted = descending ? falling : rising,
                                                     .sorted_count = 8,
                                                     .descending = descending});
    }
}

TEST(halves_are_keys_too)
{
    const ferry_f16 sorted[] = {ferry_to_f16(-2), ferry_to_f16(-0.0F), ferry_to_f16(0.5F), ferry_to_f16(NAN)};
    const ferry_f16 keys[] = {ferry_to_f16(0), ferry_to_f16(INFINITY), ferry_to_f16(-3), ferry_to_f16(-1)};
    uint8_t out[4];
    assert_ok(ferry_search(stream, .out = out, .index_type = FERRY_U8, .type = FERRY_F16, .in = keys, .count = 4,
                           .sorted = sorted, .sorted_count = 4));
    assert_elements(out, ((uint8_t[]){1, 3, 0, 1}), FERRY_U8, 4);
}

TEST(positions_may_replace_the_keys)
{
    const int32_t sorted[] = {-5, 2, 2, 9};
    int32_t keys[] = {9, -7, 2, 10, 3};
    assert_ok(ferry_search(stream, .out = keys, .index_type = FERRY_U32, .type = FERRY_I32, .in = keys, .count = 5,
                           .sorted = sorted, .sorted_count = 4));
    assert_elements(keys, ((int32_t[]){3, 0, 1, 4, 3}), FERRY_I32, 5);
}

TEST(mistakes_are_refused)
{
    static int32_t a[300];
    static int32_t b[300];
    static int32_t c[300];
    const ferry_search_options right = {sizeof right, a, FERRY_I32, FERRY_I32, b, 300, c, .sorted_count = 300};
#define assert_wrong(member, value, ...)                                                                     \
    do {                                                                                                     \
        ferry_search_options wrong = right;                                                                  \
        wrong.member = value;                                                                                \
        assert_refused(stream, ferry_search_at(FERRY_HERE, stream, &wrong), FERRY_ERR_INVALID, __VA_ARGS__); \
    } while (0)
    assert_wrong(type, FERRY_UNTYPED, "ferry_search", "'type' is not set");
    assert_wrong(index_type, FERRY_F32, "'index_type' is not an integer type");
    assert_wrong(index_type, FERRY_U8, "a position may be 300, which FERRY_U8 cannot hold");
    assert_wrong(find, 3, "'find' is 3");
    assert_wrong(sorted, NULL, "'sorted'", "NULL");
    assert_wrong(out, c, "'out' and 'sorted' overlap");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_found_in_arrays_of_any_length), cmocka_unit_test(every_type_works),
        cmocka_unit_test(reals_are_ordered_as_in_a_sort),         cmocka_unit_test(halves_are_keys_too),
        cmocka_unit_test(positions_may_replace_the_keys),         cmocka_unit_test(mistakes_are_refused),
    };
    return RUN_DEVICE_TESTS(tests);
}
