/* Inputs that an expression indexes, and inputs with a stride. */
#include "support/arrays.h"

#include <stdlib.h>
#include <string.h>

enum {
    COUNT = 40003,
    WIDTH = 7
};

/* Each call of abs takes a value from two branches, which Intel's CPU compiler needs help with. */
TEST(an_expression_indexes_its_tables)
{
    int32_t *x = random_samples(FERRY_I32, COUNT, 1);
    uint16_t *column = malloc(COUNT * sizeof *column);
    int8_t *w = random_samples(FERRY_I8, COUNT / WIDTH + 1, 2);
    int64_t *expected = malloc(COUNT * sizeof *expected);
    int64_t *out = malloc(COUNT * sizeof *out);
    for (size_t i = 0; i < COUNT; i++) {
        column[i] = (uint16_t)(i * 31 % COUNT);
        expected[i] = (int64_t)(i > 0 ? x[i - 1] : 0) - (i + 1 < COUNT ? x[i + 1] : 0) +
                      (i % 3 > 0 ? abs(w[i / WIDTH]) : 5) + (int64_t)abs(w[i / WIDTH]) * x[column[i]];
    }
    int32_t *dx = on_device(x, COUNT * sizeof *x);
    FOR_EACH_FAMILY (family) {
        if (family == FERRY_FAMILY_FAST && !testing_all())
            continue;
        assert_ok(ferry_map(stream, .out = out, .type = FERRY_I64, .count = COUNT,
                            .expression = "(long)x[(long)i - 1] - x [i + 1] + (long)abs(w[i / n]) * x[column[i]] + "
                                          "abs(i % 3 > 0 ? w[i / n] : 5)",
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

/* A self-test has only invented numbers to give such an index. */
TEST(runs_are_counted_beside_an_expression_with_a_table)
{
    static const int32_t keys[] = {4, 4, 9};
    uint64_t runs = 0;
    assert_ok(ferry_reduce_by_key(stream, .type = FERRY_I32, .count = 3, .keys = keys, .key_type = FERRY_I32,
                                  .runs = &runs, .expression = "t[2 - i]", .inputs = {ferry_table("t", keys, 3)}));
    assert_ok(ferry_wait(stream));
    assert_int_equal(runs, 2);
}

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
    assert_ok(ferry_map(
        ferry_default_stream(small), .out = again, .type = FERRY_U32, .in = out, .count = n,
        .expression = "x + t[i % 3] + b + u[i - 5]",
        .inputs = {ferry_table("t", table, 3), ferry_strided("b", bytes, 2), ferry_padded("u", bytes + 1, n - 7)}));
    assert_ok(ferry_close(small));
    for (size_t i = 0; i < n; i++)
        out[i] += table[i % 3] + bytes[2 * i] + (i >= 5 && i - 5 < n - 7 ? bytes[i - 4] : 0);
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
    assert_map_refused(FERRY_ERR_INVALID, "is -4 bytes, and a stride cannot be negative", "t",
                       ferry_strided("t", t + 7, -4));
    assert_map_refused(FERRY_ERR_INVALID, "needs 10 elements", "t", ferry_strided("t", t, 12));
}

/* A CPU tests an index that is i plus a constant once for many elements. The first three are such, and the rest only
 * look like it. */
static const char look_alikes[] =
    "t[i + a] + 3 * t[2 * (a - 1) + i - a] + 5 * t[i - -7] + 7 * t[far - i] + 11 * t[2 * + i] + 13 * t[i + i] + "
    "17 * t[far - + i] + 19 * t[i + 1 >> 1] + 23 * t[i + step] + 29 * t[2 * (i + 1)] + 31 * t[i * 2] + "
    "(none != 0 ? t[i + 8 / none] : 0)";

static uint32_t padded(const uint32_t *table, size_t length, uint64_t at)
{
    return at < length ? table[at] : 0;
}

TEST(a_shifted_index_is_right_at_every_distance_from_the_ends_of_its_table)
{
    const size_t length = COUNT - 5000;
    const uint64_t far = length - 1;
    uint32_t *t = random_samples(FERRY_U32, COUNT, 4);
    uint8_t *step = random_samples(FERRY_U8, COUNT, 5);
    uint32_t *expected = malloc(COUNT * sizeof *expected);
    uint32_t *out = malloc(COUNT * sizeof *out);
    /* Its neighbours are not zero, so a load outside it would show. */
    const uint32_t *table = (const uint32_t *)on_device(t, COUNT * sizeof *t) + 2500;
    /* With some, a tile of 1,024 ends on the table's last element or starts on its first. Others miss that by one. */
    const int64_t shifts[] = {0, 1, -1, -1022, -1023, 187, 188, 100000, -100000, INT64_MAX / 2};
    for (size_t k = 0; k < sizeof shifts / sizeof *shifts; k++) {
        const uint64_t a = (uint64_t)shifts[k];
        for (uint64_t i = 0; i < COUNT; i++) {
            const uint64_t at[] = {i + a,   i + a - 2,   i + 7,       far - i,     2 * i, 2 * i,
                                   far - i, (i + 1) / 2, i + step[i], 2 * (i + 1), 2 * i};
            const uint32_t weights[] = {1, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31};
            expected[i] = 0;
            for (size_t term = 0; term < sizeof at / sizeof *at; term++)
                expected[i] += weights[term] * padded(t + 2500, length, at[term]);
        }
#define INPUTS                                                                                                         \
    ferry_padded("t", table, length), ferry_scalar("a", shifts[k]), ferry_scalar("far", far), ferry_scalar("none", 0), \
        ferry_array("step", step)
        assert_ok(ferry_map(stream, .out = out, .type = FERRY_U32, .count = COUNT, .expression = look_alikes,
                            .inputs = {INPUTS}));
        assert_elements(out, expected, FERRY_U32, COUNT);
        memset(out, 0, COUNT * sizeof *out);
        assert_ok(
            ferry_evaluate(stream, .count = COUNT, .inputs = {INPUTS}, .outputs = {ferry_to_array(out, look_alikes)}));
        assert_elements(out, expected, FERRY_U32, COUNT);
    }
    free(t);
    free(step);
    free(expected);
    free(out);
}

TEST(a_shifted_index_outside_a_table_fails_the_wait)
{
    const size_t count = 4096;
    uint32_t *x = ferry_alloc(device, FERRY_MEM_DEVICE, (count + 1) * sizeof *x);
    uint32_t *y = ferry_alloc(device, FERRY_MEM_DEVICE, count * sizeof *y);
    assert_ok(ferry_fill(stream, x, &(uint32_t){1}, sizeof *x, count + 1));
    /* The second index is not a shifted one, and misses for one element in the middle. */
    static const char words[] = "x[i + 1] + x[i == bad ? 9999 : 0]";
    const struct {
        size_t length, bad;
        const char *message;
    } cases[] = {{count, count, "element[4095] "}, {count + 1, 2000, "element[2000] "}};
    for (size_t k = 0; k < 2; k++) {
        const ferry_input table = ferry_table("x", x, cases[k].length);
        const ferry_input bad = ferry_scalar("bad", cases[k].bad);
        ferry_map(stream, .out = y, .type = FERRY_U32, .count = count, .expression = words, .inputs = {table, bad});
        assert_error(ferry_wait(stream), FERRY_ERR_INVALID, cases[k].message);
        ferry_evaluate(stream, .count = count, .inputs = {table, bad}, .outputs = {ferry_to_sum(y, words)});
        assert_error(ferry_wait(stream), FERRY_ERR_INVALID, cases[k].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_expression_indexes_its_tables),
        cmocka_unit_test(an_index_outside_a_table_fails_the_wait_only_if_it_is_used),
        cmocka_unit_test(runs_are_counted_beside_an_expression_with_a_table),
        cmocka_unit_test(a_member_of_each_struct_is_an_input_of_any_call),
        cmocka_unit_test(tables_and_strides_stay_whole_when_the_arrays_go_in_parts),
        cmocka_unit_test(mistakes_are_refused_by_name),
        cmocka_unit_test(a_shifted_index_is_right_at_every_distance_from_the_ends_of_its_table),
        cmocka_unit_test(a_shifted_index_outside_a_table_fails_the_wait),
    };
    return RUN_DEVICE_TESTS(tests);
}
