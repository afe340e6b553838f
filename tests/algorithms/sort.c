#include "base/numbers.h"
#include "support/families.h"
#include "support/samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Past what a GPU sorts by merging, and enough for several threads of a CPU. */
#define MANY 131073

typedef enum {
    RANDOM,
    FEW_DIFFERENT,
    ALL_EQUAL,
    RISING,
    FALLING,
    SKEWED,
    SPECIAL_REALS,
    PATTERN_COUNT
} pattern;

typedef struct {
    ferry_type type;
    ferry_type value_type;
    size_t count;
    bool descending;
    pattern keys;
    unsigned fixed_bytes; /* a bit for each byte that is the same in all keys */
    size_t offset;        /* elements before the arrays, which must not change, like one after them */
    ferry_memory_kind kind;
} trial;

static void make_special(ferry_type type, void *keys, size_t i, uint64_t random)
{
    static const double specials[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, -NAN, 1, -1, 1e-45, -1e-45, 5e-324, -5e-324};
    sample_set(type, keys, i, specials[random % COUNT_OF(specials)]);
    if (isnan(sample_at(type, keys, i)))
        ((uint8_t *)keys)[i * ferry_type_size(type)] = (uint8_t)(random >> 32);
}

static void *make_keys(const trial *test, size_t count)
{
    const size_t size = ferry_type_size(test->type);
    uint8_t *keys = random_bytes(count * size, count);
    uint64_t seed = count + test->type;
    for (size_t i = 0; i < count; i++) {
        const uint64_t random = next_random(&seed);
        uint64_t choice = random % 5;
        const uint64_t bits[PATTERN_COUNT] = {
            [RANDOM] = random,     [FEW_DIFFERENT] = next_random(&choice),
            [ALL_EQUAL] = 0xABCDU, [RISING] = i,
            [FALLING] = count - i, [SKEWED] = random & next_random(&seed) & (random >> 7),
        };
        memcpy(keys + i * size, &bits[test->keys], size);
        if (test->keys == SPECIAL_REALS)
            make_special(test->type, keys, i, random);
        for (size_t byte = 0; byte < size; byte++)
            keys[i * size + byte] = test->fixed_bytes >> byte & 1 ? 0x5A : keys[i * size + byte];
    }
    return keys;
}

typedef struct {
    long double key; /* negated for a descending sort */
    size_t index;
} entry;

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left;
    const entry *b = right;
    if (!isnan(a->key) != !isnan(b->key))
        return isnan(a->key) ? 1 : -1;
    if (a->key < b->key || a->key > b->key)
        return a->key < b->key ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

/* Where each element comes from, the untouched ones round the array included. */
static entry *expected_order(const trial *test, const void *keys, size_t total)
{
    entry *order = malloc(total * sizeof *order);
    assert_non_null(order);
    for (size_t i = 0; i < total; i++)
        order[i] = (entry){sample_at(test->type, keys, i) * (test->descending ? -1 : 1), i};
    qsort(order + test->offset, test->count, sizeof *order, compare_entries);
    return order;
}

static uint8_t *place(const trial *test, const void *data, size_t bytes)
{
    uint8_t *memory = test->kind == FERRY_MEM_HOST ? malloc(bytes + 1) : ferry_alloc(device, test->kind, bytes);
    assert_made(memory);
    assert_ok(ferry_copy(stream, memory, data, bytes));
    return memory;
}

static void check_and_free(const trial *test, ferry_type type, void *memory, const uint8_t *before, const entry *order)
{
    const size_t size = ferry_type_size(type);
    const size_t total = test->offset + test->count + 1;
    uint8_t *after = on_host(memory, total * size);
    for (size_t i = 0; i < total; i++) {
        if (memcmp(after + i * size, before + order[i].index * size, size) != 0)
            fail_msg("%s family, %zu %s keys of pattern %d, %s values, %s: element %zu is wrong",
                     ferry_family_name(ferry_get_family(device)), test->count, ferry_type_name(test->type), test->keys,
                     ferry_type_name(test->value_type), test->descending ? "descending" : "ascending", i);
    }
    free(after);
    if (test->kind == FERRY_MEM_HOST)
        free(memory);
    else
        assert_ok(ferry_free(memory));
}

static void run_trial(const trial *test)
{
    const size_t total = test->offset + test->count + 1;
    const size_t key_size = ferry_type_size(test->type);
    const size_t value_size = ferry_type_size(test->value_type);
    void *keys = make_keys(test, total);
    void *values = random_bytes(total * value_size, 7);
    entry *order = expected_order(test, keys, total);

    uint8_t *placed_keys = place(test, keys, total * key_size);
    uint8_t *placed_values = value_size ? place(test, values, total * value_size) : NULL;
    assert_ok(ferry_sort_with(stream, .type = test->type, .keys = placed_keys + test->offset * key_size,
                              .count = test->count, .value_type = test->value_type,
                              .values = value_size ? placed_values + test->offset * value_size : NULL,
                              .descending = test->descending));
    check_and_free(test, test->type, placed_keys, keys, order);
    if (value_size)
        check_and_free(test, test->value_type, placed_values, values, order);
    free(order);
    free(values);
    free(keys);
}

#define TRY_IN(memory_kind, ...) run_trial(&(const trial){.kind = (memory_kind), __VA_ARGS__})
#define TRY(...) TRY_IN(FERRY_MEM_DEVICE, __VA_ARGS__)

/* Each variant costs a CPU's driver seconds, so most tests share these two. */
#define KEYS .type = FERRY_U32
#define PAIRS .type = FERRY_F64, .value_type = FERRY_U16

static bool is_default(ferry_family family)
{
    const bool is_cpu = ferry_device_describe(device)->kind == FERRY_CPU;
    return testing_all() || !is_cpu || family == FERRY_FAMILY_CPU;
}

TEST(the_short_form_sorts_a_host_array)
{
    int32_t keys[] = {3, -1, INT32_MAX, 0, INT32_MIN, -1};
    const int32_t sorted[] = {INT32_MIN, -1, -1, 0, 3, INT32_MAX};
    ferry_status (*const function)(ferry_stream *, ferry_type, void *, size_t) = ferry_sort;
    assert_ok(ferry_sort(stream, FERRY_I32, keys, 3));
    assert_ok(ferry_wait(stream));
    assert_memory_equal(keys, ((const int32_t[]){-1, 3, INT32_MAX, 0}), 4 * sizeof *keys);
    assert_ok(function(stream, FERRY_I32, keys, COUNT_OF(keys)));
    assert_ok(ferry_wait(stream));
    assert_memory_equal(keys, sorted, sizeof keys);
}

TEST(nans_come_last_and_zeros_keep_their_order)
{
    double keys[] = {-NAN, 0.0, INFINITY, -0.0, NAN, -INFINITY, 2};
    uint16_t places[] = {0, 1, 2, 3, 4, 5, 6};
    assert_ok(ferry_sort_with(stream, PAIRS, .keys = keys, .values = places, .count = 7));
    assert_ok(ferry_wait(stream));
    assert_memory_equal(places, ((const uint16_t[]){5, 1, 3, 6, 2, 0, 4}), sizeof places);
    assert_ok(ferry_sort_with(stream, PAIRS, .keys = keys, .values = places, .count = 7, .descending = true));
    assert_ok(ferry_wait(stream));
    assert_memory_equal(places, ((const uint16_t[]){2, 6, 1, 3, 5, 0, 4}), sizeof places);
}

/* On any device a tile is 256 keys times at most 35. With these keys it is usually 27 or 35, and a lone run 16. */
static bool may_end_a_tile(size_t items)
{
    return testing_all() || items <= 2 || items % 27 == 0 || items % 35 == 0 || items == 16;
}

TEST(sizes_round_every_tile_boundary_are_sorted)
{
    static const size_t small[] = {0, 1, 2, 3, 15, 16, 17, 31, 32, 33, 57344, 57345, 65535, 65536, 65537, MANY - 1};
    FOR_EACH_FAMILY (family) {
        for (size_t i = 0; i < COUNT_OF(small); i++)
            TRY(KEYS, .count = small[i]);
    }
    for (int merges = 0; merges < 2; merges++) {
        assert_ok(ferry_set_tuning(device, merges ? NULL : "sort.merge=0,sort.run=1000"));
        FOR_EACH_FAMILY (family) {
            for (size_t items = 1; items <= 70; items++) {
                for (size_t count = 256 * items - 1; count <= 256 * items + 1 && may_end_a_tile(items); count++)
                    TRY(KEYS, .count = count, .descending = items % 2 == 0);
            }
        }
    }
}

TEST(keys_of_any_pattern_are_sorted_in_either_direction)
{
    FOR_EACH_FAMILY (family) {
        for (pattern keys = RANDOM; keys < SPECIAL_REALS; keys++) {
            TRY(KEYS, .count = MANY, .keys = keys);
            TRY(.type = FERRY_I32, .count = MANY, .keys = keys, .descending = true);
            TRY(.type = FERRY_I32, .count = 1000, .keys = keys);
            TRY(KEYS, .count = 20000, .keys = keys);
        }
    }
}

TEST(equal_keys_keep_the_order_of_their_values)
{
    FOR_EACH_FAMILY (family) {
        for (pattern keys = is_default(family) ? RANDOM : SKEWED; keys < PATTERN_COUNT; keys++)
            TRY(PAIRS, .count = MANY, .keys = keys, .descending = keys % 2 == 1);
        TRY(PAIRS, .count = MANY, .keys = SPECIAL_REALS, .descending = true);
        /* The GPU families share the code for short arrays. */
        if (is_default(family) || family == FERRY_FAMILY_FAST) {
            TRY(PAIRS, .count = 700, .keys = SPECIAL_REALS);
            TRY(PAIRS, .count = 9000, .keys = SPECIAL_REALS, .offset = 1);
        }
    }
}

TEST(bytes_that_never_vary_may_be_any_of_them)
{
    FOR_EACH_FAMILY (family) {
        for (unsigned fixed = 1; fixed < 16; fixed++) {
            if (is_default(family) || fixed % 3 == 1)
                TRY(KEYS, .count = MANY, .fixed_bytes = fixed);
            TRY(KEYS, .count = 500, .fixed_bytes = fixed);
        }
        TRY(PAIRS, .count = MANY, .fixed_bytes = 0xEF);
    }
}

TEST(every_type_is_sorted)
{
    FOR_EACH_FAMILY (family) {
        /* The tests of pairs have doubles. */
        const ferry_type last = testing_all() ? FERRY_F64 : FERRY_F32;
        for (ferry_type type = FERRY_I8; type <= last && is_default(family); type++) {
            const pattern hard = sample_is_real(type) ? SPECIAL_REALS : FEW_DIFFERENT;
            TRY(.type = type, .count = MANY, .offset = 1);
            TRY(.type = type, .count = MANY, .keys = hard, .descending = true);
            if (testing_all()) {
                TRY(.type = type, .count = 777, .keys = hard);
                TRY(.type = type, .count = 7777, .descending = true);
            }
        }
    }
}

/* Random bits hold NaNs and infinities of both formats, which differ in nothing else. */
TEST(narrow_keys_are_sorted_by_value)
{
    FOR_EACH_FAMILY (family) {
        for (size_t i = 0; (is_default(family) || testing_all()) && i < 4; i++) {
            const ferry_type type = i % 2 ? FERRY_BF16 : FERRY_F16;
            run_trial(&(trial){
                .type = type, .value_type = FERRY_COMPLEX_F32, .count = i < 2 ? 3001 : MANY, .descending = i % 3 > 0});
        }
    }
}

TEST(keys_of_every_width_carry_values_of_every_width)
{
    static const ferry_type pairs[][2] = {{FERRY_I8, FERRY_F64},
                                          {FERRY_U16, FERRY_U8},
                                          {FERRY_U32, FERRY_U32},
                                          {FERRY_F32, FERRY_I16},
                                          {FERRY_I64, FERRY_U64}};
    if (!testing_all())
        skip();
    FOR_EACH_FAMILY (family) {
        for (size_t i = 0; i < COUNT_OF(pairs); i++) {
            TRY(.type = pairs[i][0], .value_type = pairs[i][1], .count = MANY, .keys = SKEWED, .offset = 3);
            TRY(.type = pairs[i][0], .value_type = pairs[i][1], .count = 1001, .keys = FEW_DIFFERENT);
        }
    }
}

TEST(arrays_may_be_in_any_memory_at_any_offset)
{
    for (ferry_memory_kind kind = FERRY_MEM_HOST; kind <= FERRY_MEM_MANAGED; kind++)
        TRY_IN(kind, PAIRS, .count = MANY, .offset = 3);
    FOR_EACH_FAMILY (family) {
        TRY(PAIRS, .count = MANY, .offset = 3);
        TRY(KEYS, .count = 100, .offset = 5);
    }
}

TEST(a_long_array_takes_many_blocks_and_tiles_for_each)
{
    FOR_EACH_FAMILY (family) {
        assert_ok(ferry_set_tuning(device, "sort.blocks=1"));
        TRY(KEYS, .count = testing_all() ? 3000001 : 200001);
        assert_ok(ferry_set_tuning(device, "sort.blocks=64"));
        TRY(KEYS, .count = 600001);
    }
    assert_ok(ferry_set_tuning(device, NULL));
}

TEST(pairs_are_sorted_in_extended_local_memory)
{
    if (ferry_device_describe(device)->extended_local_bytes == 0)
        skip();
    assert_ok(ferry_set_tuning(device, "sort.extended_from=0"));
    for (pattern keys = RANDOM; keys < PATTERN_COUNT; keys++)
        run_trial(&(trial){
            .type = FERRY_F32, .value_type = FERRY_U32, .count = MANY + keys, .descending = keys % 2, .keys = keys});
    assert_ok(ferry_set_tuning(device, NULL));
}

TEST(portions_and_stalled_tiles_change_nothing)
{
    static const char *const settings[] = {"sort.portion=1", "sort.portion=30000", "sort.patience=0",
                                           "sort.portion=30000,sort.patience=1"};
    FOR_EACH_FAMILY (family) {
        for (size_t i = 0; i < COUNT_OF(settings) && family != FERRY_FAMILY_CPU; i++) {
            assert_ok(ferry_set_tuning(device, settings[i]));
            TRY(KEYS, .count = MANY);
            TRY(KEYS, .count = MANY, .fixed_bytes = 2);
        }
    }
    assert_ok(ferry_set_tuning(device, NULL));
}

TEST(wide_positions_change_nothing)
{
    if (!testing_all())
        skip();
    assert_ok(ferry_set_tuning(device, "sort.wide=1,sort.portion=30000"));
    FOR_EACH_FAMILY (family)
        TRY(KEYS, .count = MANY);
    assert_ok(ferry_set_tuning(device, NULL));
}

/* One short period of bytes repeats, so the sorted array is known without a second one. */
TEST(an_array_past_2_to_the_32_is_sorted)
{
    static const uint8_t period[] = {200, 7, 90, 7, 255};
    static const uint8_t sorted[] = {7, 7, 90, 200, 255};
    const size_t periods = ((size_t)1 << 32) / sizeof period + 100000;
    const size_t count = periods * sizeof period;
    const ferry_device_info *info = ferry_device_describe(device);
    if (!testing_all() || info->largest_allocation < count || info->memory_bytes < 3 * count)
        skip();

    uint8_t *keys = ferry_alloc(device, FERRY_MEM_DEVICE, count);
    FOR_EACH_FAMILY (family) {
        if (info->kind == FERRY_CPU && family != FERRY_FAMILY_CPU)
            continue;
        assert_ok(ferry_fill(stream, keys, period, sizeof period, periods));
        assert_ok(ferry_sort(stream, FERRY_U8, keys, count));
        for (size_t i = 0; i < sizeof period; i++) {
            uint64_t counts[256];
            assert_ok(ferry_histogram(stream, .type = FERRY_U8, .in = keys + i * periods, .count = periods,
                                      .counts = counts, .bins = 256, .count_type = FERRY_U64));
            assert_ok(ferry_wait(stream));
            assert_int_equal(counts[sorted[i]], periods);
        }
    }
    assert_ok(ferry_free(keys));
    assert_ok(ferry_trim(device));
}

/* The budget has room for the keys, one copy and a tenth; then for less than the copy. */
TEST(a_sort_needs_one_copy_and_a_tenth_and_loses_nothing_without_it)
{
    const size_t bytes = 8 * MIB;
    ferry_device *tight = ferry_open_with(.memory_limit = 2 * bytes + bytes / 10);
    ferry_stream *own = ferry_default_stream(tight);
    uint32_t *keys = ferry_alloc(tight, FERRY_MEM_DEVICE, bytes);
    uint32_t *before = random_bytes(bytes, 1);
    uint32_t *after = malloc(bytes);
    assert_non_null(after);

    assert_ok(ferry_copy(own, keys, before, bytes));
    void *obstacle = ferry_alloc(tight, FERRY_MEM_DEVICE, bytes / 2);
    assert_refused(own, ferry_sort(own, FERRY_U32, keys, bytes / 4), FERRY_ERR_OUT_OF_MEMORY, "sort.c");
    assert_ok(ferry_copy_wait(own, after, keys, bytes));
    assert_memory_equal(after, before, bytes);

    assert_ok(ferry_free(obstacle));
    assert_ok(ferry_sort(own, FERRY_U32, keys, bytes / 4));
    assert_ok(ferry_copy_wait(own, after, keys, bytes));
    for (size_t i = 1; i < bytes / 4; i++)
        assert_true(after[i - 1] <= after[i]);
    assert_ok(ferry_close(tight));
    free(after);
    free(before);
}

static ferry_status wait_for_release(void *is_released)
{
    while (!*(_Atomic bool *)is_released) {
    }
    return FERRY_OK;
}

TEST(a_sort_does_not_wait_for_its_stream)
{
    uint32_t *keys = random_bytes(MANY * sizeof *keys, 2);
    _Atomic bool is_released = false;
    assert_ok(ferry_call(stream, wait_for_release, (void *)&is_released));
    const ferry_status status = ferry_sort(stream, FERRY_U32, keys, MANY);
    is_released = true;
    assert_ok(status);
    assert_ok(ferry_wait(stream));
    for (size_t i = 1; i < MANY; i++)
        assert_true(keys[i - 1] <= keys[i]);
    free(keys);
}

TEST(mistakes_are_refused_by_name)
{
    uint32_t *keys = ferry_alloc(device, FERRY_MEM_DEVICE, 100 * sizeof *keys);
    assert_refused(stream, ferry_sort(stream, FERRY_COMPLEX_F32, (void *)keys, 2), FERRY_ERR_INVALID, "no order");
    assert_refused(stream,
                   ferry_sort_with(stream, .type = FERRY_U8, .keys = keys, .count = 1, .value_type = FERRY_COMPLEX_F64),
                   FERRY_ERR_INVALID, "at most 8 bytes");
    assert_refused(stream, ferry_sort(stream, FERRY_STRUCT, keys, 10), FERRY_ERR_INVALID, "sort.c",
                   "ferry_sort:", "type");
    assert_refused(stream, ferry_sort(stream, FERRY_U32, NULL, 10), FERRY_ERR_INVALID, "'keys' is NULL");
    assert_refused(stream, ferry_sort(stream, FERRY_U32, keys + 1, 100), FERRY_ERR_INVALID, "'keys'", "ends after 99");
    assert_refused(stream, ferry_sort(stream, FERRY_U64, (void *)(keys + 1), 10), FERRY_ERR_INVALID, "'keys'",
                   "aligned");
    assert_refused(stream, ferry_sort_with(stream, KEYS, .keys = keys, .count = 50, .values = keys + 50),
                   FERRY_ERR_INVALID, "value_type is not set");
    assert_refused(stream, ferry_sort_with(stream, KEYS, .keys = keys, .count = 50, .value_type = FERRY_U32),
                   FERRY_ERR_INVALID, "'values' is NULL");
    assert_refused(
        stream, ferry_sort_with(stream, KEYS, .keys = keys, .count = 50, .value_type = FERRY_U32, .values = keys + 49),
        FERRY_ERR_INVALID, "'keys' and 'values' overlap");
    assert_error(ferry_sort(NULL, FERRY_U32, keys, 10), FERRY_ERR_INVALID, "NULL");
    assert_ok(ferry_sort(stream, FERRY_U32, NULL, 0));
    assert_ok(ferry_free(keys));
}

/* An argument chooses tests by name, with * as a wildcard. */
int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_short_form_sorts_a_host_array),
        cmocka_unit_test(nans_come_last_and_zeros_keep_their_order),
        cmocka_unit_test(sizes_round_every_tile_boundary_are_sorted),
        cmocka_unit_test(keys_of_any_pattern_are_sorted_in_either_direction),
        cmocka_unit_test(equal_keys_keep_the_order_of_their_values),
        cmocka_unit_test(bytes_that_never_vary_may_be_any_of_them),
        cmocka_unit_test(every_type_is_sorted),
        cmocka_unit_test(narrow_keys_are_sorted_by_value),
        cmocka_unit_test(keys_of_every_width_carry_values_of_every_width),
        cmocka_unit_test(arrays_may_be_in_any_memory_at_any_offset),
        cmocka_unit_test(a_long_array_takes_many_blocks_and_tiles_for_each),
        cmocka_unit_test(pairs_are_sorted_in_extended_local_memory),
        cmocka_unit_test(portions_and_stalled_tiles_change_nothing),
        cmocka_unit_test(wide_positions_change_nothing),
        cmocka_unit_test(an_array_past_2_to_the_32_is_sorted),
        cmocka_unit_test(a_sort_needs_one_copy_and_a_tenth_and_loses_nothing_without_it),
        cmocka_unit_test(a_sort_does_not_wait_for_its_stream),
        cmocka_unit_test(mistakes_are_refused_by_name),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return RUN_DEVICE_TESTS(tests);
}
