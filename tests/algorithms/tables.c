/* Inputs that an expression indexes, and inputs with a stride. */
#include "support/arrays.h"

#include <stdlib.h>

enum {
    COUNT = 40003,
    WIDTH = 7
};

TEST(an_expression_indexes_its_tables)
{
    int32_t *x = random_samples(FERRY_I32, COUNT, 1);
    uint16_t *column = malloc(COUNT * sizeof *column);
    int8_t *w = random_samples(FERRY_I8, COUNT / WIDTH + 1, 2);
    int64_t *expected = malloc(COUNT * sizeof *expected);
    int64_t *out = malloc(COUNT * sizeof *out);
    for (size_t i = 0; i < COUNT; i++) {
        column[i] = (uint16_t)(i * 31 % COUNT);
        expected[i] =
            (int64_t)(i > 0 ? x[i - 1] : 0) - (i + 1 < COUNT ? x[i + 1] : 0) + (int64_t)w[i / WIDTH] * x[column[i]];
    }
    int32_t *dx = on_device(x, COUNT * sizeof *x);
    FOR_EACH_FAMILY (family) {
        if (family == FERRY_FAMILY_FAST && !testing_all())
            continue;
        assert_ok(ferry_map(stream, .out = out, .type = FERRY_I64, .count = COUNT,
                            .expression = "(long)x[(long)i - 1] - x [i + 1] + (long)w[i / n] * x[column[i]]",
                            .inputs = {ferry_padded("x", dx, COUNT), ferry_table("w", w, COUNT / WIDTH + 1),
                                       ferry_table("column", column, COUNT), ferry_scalar("n", WIDTH)}));
        assert_elements(out, expected, FERRY_I64, COUNT);
    }
    free(x);
    free(column);
    free(w);
    free(expected);
    free(out);
}

static ferry_status sum_shifted(uint32_t *total, const uint32_t *x, size_t length, int shift)
{
    return ferry_reduce(stream, .out = total, .type = FERRY_U32, .count = COUNT,
                        .expression = "i == 0 ? 0 : x[i + shift]",
                        .inputs = {ferry_table("x", x, length), ferry_scalar("shift", shift)});
}

TEST(an_index_outside_a_table_fails_the_wait_only_if_it_is_used)
{
    uint32_t *ones = ferry_alloc(device, FERRY_MEM_DEVICE, COUNT * sizeof *ones);
    assert_ok(ferry_fill(stream, ones, &(uint32_t){1}, sizeof *ones, COUNT));
    uint32_t total = 0;
    sum_shifted(&total, ones, COUNT, 1);
    assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "ferry_reduce: element[40002]",
                 "'x', which has 40003 elements");
    sum_shifted(&total, ones, COUNT, -2);
    assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "element[1] ");
    sum_shifted(&total, NULL, 0, 0);
    assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "which has 0 elements");
    assert_ok(sum_shifted(&total, ones, COUNT, -1));
    assert_elements(&total, (const uint32_t[]){COUNT - 1}, FERRY_U32, 1);
}

typedef struct {
    float position[3];
    uint16_t kind;
    float mass;
} particle;

TEST(a_member_of_each_struct_is_an_input_of_any_call)
{
    particle *all = calloc(COUNT, sizeof *all);
    float total = 0;
    float expected = 0;
    uint64_t heavy = 0;
    uint64_t expected_heavy = 0;
    for (size_t i = 0; i < COUNT; i++) {
        all[i] = (particle){{0, (float)(i % 5), 0}, (uint16_t)(i % 3), (float)(i % 7)};
        expected += all[i].mass * all[i].position[1];
        expected_heavy += all[i].kind == 2 && all[i].mass > 3;
    }
    const particle *there = on_device(all, COUNT * sizeof *all);
    assert_ok(ferry_reduce(stream, .out = &total, .type = FERRY_F32, .count = COUNT, .expression = "m * y",
                           .inputs = {ferry_member("m", there, mass), ferry_member("y", all, position[1])}));
    assert_ok(ferry_select(stream, .type = FERRY_F32, .count = COUNT, .predicate = "kind == 2 && m > 3",
                           .inputs = {ferry_member("kind", there, kind), ferry_member("m", there, mass)},
                           .selected = &heavy));
    assert_elements(&total, &expected, FERRY_F32, 1);
    assert_int_equal(heavy, expected_heavy);
    free(all);
}

TEST(tables_and_strides_stay_whole_when_the_arrays_go_in_parts)
{
    const size_t n = (size_t)3 << 20;
    ferry_device *small = ferry_open_with(.discrete = true, .memory_limit = (size_t)24 << 20);
    uint32_t *out = malloc(n * sizeof *out);
    uint8_t *bytes = random_samples(FERRY_U8, 2 * n, 3);
    const uint32_t table[] = {10, 20, 30};
    for (size_t i = 0; i < n; i++)
        out[i] = (uint32_t)i;
    uint32_t *again = calloc(n, sizeof *again);
    assert_ok(ferry_map(ferry_default_stream(small), .out = again, .type = FERRY_U32, .in = out, .count = n,
                        .expression = "x + t[i % 3] + b",
                        .inputs = {ferry_table("t", table, 3), ferry_strided("b", bytes, 2)}));
    assert_ok(ferry_close(small));
    for (size_t i = 0; i < n; i++)
        out[i] += table[i % 3] + bytes[2 * i];
    assert_elements(again, out, FERRY_U32, n);
    free(out);
    free(again);
    free(bytes);
}

#define assert_map_refused(status, words, text, input)                                                               \
    assert_refused(                                                                                                  \
        stream, ferry_map(stream, .out = y, .type = FERRY_F32, .count = 4, .expression = (text), .inputs = {input}), \
        status, words)

TEST(mistakes_are_refused_by_name)
{
    float y[8] = {0};
    float *t = on_device(y, sizeof y);
    assert_map_refused(FERRY_ERR_INVALID, "without an index", "t + 1", ferry_table("t", t, 8));
    assert_map_refused(FERRY_ERR_INVALID, "without an index", "1[t]", ferry_padded("t", t, 8));
    assert_map_refused(FERRY_ERR_BUILD, "pass it with ferry_table", "t[1]", ferry_array("t", t));
    assert_map_refused(FERRY_ERR_BUILD, "does not compile", "t[0.5f * i]", ferry_table("t", t, 8));
    assert_map_refused(FERRY_ERR_BUILD, "does not compile", "t[i] = 1", ferry_table("t", t, 8));
    assert_map_refused(FERRY_ERR_INVALID, "needs 9 elements", "t[i]", ferry_table("t", t, 9));
    assert_map_refused(FERRY_ERR_INVALID, "overlap", "t[i]", ferry_table("t", y, 4));
    assert_map_refused(FERRY_ERR_INVALID, "overlap", "t", ferry_strided("t", y, 4));
    assert_map_refused(FERRY_ERR_INVALID, "A stride counts bytes", "t", ferry_strided("t", t, 2));
    assert_map_refused(FERRY_ERR_INVALID, "needs 10 elements", "t", ferry_strided("t", t, 12));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_expression_indexes_its_tables),
        cmocka_unit_test(an_index_outside_a_table_fails_the_wait_only_if_it_is_used),
        cmocka_unit_test(a_member_of_each_struct_is_an_input_of_any_call),
        cmocka_unit_test(tables_and_strides_stay_whole_when_the_arrays_go_in_parts),
        cmocka_unit_test(mistakes_are_refused_by_name),
    };
    return RUN_DEVICE_TESTS(tests);
}
