#include "support/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST = 1 << 17,
    ROOM = MOST + 16
};

static ferry_status saxpy(float *out, float a, const float *x, const float *y, size_t n)
{
    return ferry_map(stream, .out = out, .type = FERRY_F32, .count = n, .expression = "a * x + y",
                     .inputs = {ferry_array("x", x), ferry_array("y", y), ferry_scalar("a", a)});
}

TEST(every_length_and_offset_writes_its_elements_and_no_others)
{
    float *x = random_samples(FERRY_F32, ROOM, 1);
    float *y = random_samples(FERRY_F32, ROOM, 2);
    float *expected = malloc(ROOM * sizeof *expected);
    float *dx = on_device(x, ROOM * sizeof *x);
    float *dy = on_device(y, ROOM * sizeof *y);
    float *out = on_device(y, ROOM * sizeof *y);
    FOR_EACH_FAMILY (family) {
        FOR_EACH_LENGTH (n, MOST) {
            for (size_t skip = 0; skip < 2; skip++) {
                memcpy(expected, y, (n + 8) * sizeof *y);
                for (size_t i = 0; i < n; i++)
                    expected[3 * skip + i] = 3 * x[skip + i] + y[i];
                assert_ok(ferry_copy(stream, out, dy, (n + 8) * sizeof *y));
                assert_ok(saxpy(out + 3 * skip, 3, dx + skip, dy, n));
                assert_elements(out, expected, FERRY_F32, n + 8);
            }
        }
    }
    free(x);
    free(y);
    free(expected);
}

TEST(any_kind_of_memory_works_in_place)
{
    const size_t n = 5001;
    float *x = random_samples(FERRY_F32, n + 1, 3);
    float *expected = malloc((n + 1) * sizeof *x);
    expected[0] = x[0];
    for (size_t i = 1; i <= n; i++)
        expected[i] = 2 * x[i] + x[i];
    for (ferry_memory_kind kind = FERRY_MEM_HOST; kind <= FERRY_MEM_MANAGED; kind++) {
        const size_t bytes = (n + 1) * sizeof *x;
        float *y = kind == FERRY_MEM_HOST ? malloc(bytes) : ferry_alloc(device, kind, bytes);
        if (!y && ferry_last_status() == FERRY_ERR_UNSUPPORTED)
            continue;
        assert_ok(ferry_copy(stream, y, x, bytes));
        assert_ok(saxpy(y + 1, 2, y + 1, y + 1, n));
        assert_elements(y, expected, FERRY_F32, n + 1);
        if (kind == FERRY_MEM_HOST)
            free(y);
    }
    free(x);
    free(expected);
}

TEST(inputs_may_overlap_each_other)
{
    const float x[] = {1, 4, 9, 16, 25};
    float differences[4];
    assert_ok(saxpy(differences, -1, x, x + 1, 4));
    assert_elements(differences, (const float[]){3, 5, 7, 9}, FERRY_F32, 4);
}

TEST(eight_inputs_keep_their_own_types)
{
    const size_t n = 40000;
    int8_t *small = random_samples(FERRY_I8, n, 4);
    uint16_t *medium = random_samples(FERRY_U16, n, 5);
    int64_t *out = malloc(n * sizeof *out);
    int64_t *expected = malloc(n * sizeof *out);
    const int32_t *resident = on_device((const int32_t[]){0, -7}, 2 * sizeof *resident);
    for (size_t i = 0; i < n; i++)
        expected[i] = small[i] * medium[i] - 7 - 128 + INT64_MIN / 2 + 255 + 1 + 4 + (int64_t)i;
    FOR_EACH_FAMILY (family) {
        if (family == FERRY_FAMILY_FAST && !testing_all())
            continue;
        assert_ok(ferry_map(stream, .out = out, .type = FERRY_I64, .in = small, .in_type = FERRY_I8, .count = n,
                            .expression = "x * T + r + a + b\n + c + (d == 0.1f) + (long)sqrt(e) + (long)i",
                            .inputs = {ferry_array("T", medium), ferry_scalar_from("r", resident + 1),
                                       ferry_scalar_of("a", FERRY_I8, -128), ferry_scalar("b", INT64_MIN / 2),
                                       ferry_scalar_of("c", FERRY_U8, 255.0), ferry_scalar_of("d", FERRY_F32, 0.1),
                                       ferry_scalar_of("e", FERRY_F32, 17)}));
        assert_elements(out, expected, FERRY_I64, n);
    }
    free(small);
    free(medium);
    free(out);
    free(expected);
}

TEST(the_default_expression_converts)
{
    const size_t n = 40001;
    uint8_t *in = random_samples(FERRY_U8, n, 6);
    void *out = malloc(n * sizeof(double));
    void *expected = malloc(n * sizeof(double));
    FOR_EACH_TYPE (type, FERRY_I16) {
        for (size_t i = 0; i < n; i++)
            sample_set(type, expected, i, type == FERRY_I8 ? (int8_t)in[i] : in[i]);
        assert_ok(ferry_map(stream, .out = out, .type = type, .in = in, .in_type = FERRY_U8, .count = n));
        assert_elements(out, expected, type, n);
    }
    free(in);
    free(out);
    free(expected);
}

static float four[4];

static ferry_status map_four(const char *expression, ferry_input input)
{
    return ferry_map(stream, .out = four, .type = FERRY_F32, .in = four, .count = 4, .expression = expression,
                     .inputs = {input});
}

TEST(text_that_is_not_one_expression_is_refused)
{
    static const char *const cases[][2] = {
        {"x); } kernel void k() { (0", "';' at column 3"},
        {"x) + (x", "unmatched ')' at column 2"},
        {"(x + (1)", "unmatched '(' at column 1"},
        {"(x]", "unmatched ']'"},
        {"({ x })", "'{'"},
        {"(<% x %>)", "'<%'"},
        {"x // more", "'//'"},
        {"x /* more", "'/*'"},
        {"x\n#include <stdio.h>", "'#'"},
        {"x\n%:define y", "'%:'"},
        {"x\n?\?=define y", "'?\?'"},
        {"x \\", "'\\'"},
        {"printf(\"%s\")", "'\"'"},
        {"_Pragma(x) x", "'_Pragma'"},
        {"x * 0,5", "',' at column 6"},
        {"x \xc3\x97 2", "byte 0xc3"},
        {" \n", "is empty"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(stream, map_four(cases[i][0], (ferry_input){0}), FERRY_ERR_INVALID, "map.c:", "ferry_map",
                       cases[i][1]);
    char deep[300] = {0};
    memset(deep, '(', sizeof deep - 1);
    assert_refused(stream, map_four(deep, (ferry_input){0}), FERRY_ERR_LIMIT, "nests");
}

TEST(an_expression_that_does_not_compile_is_quoted_with_its_names)
{
    four[0] = 5;
    assert_refused(stream, map_four("x + zeta", ferry_scalar("a", 1)), FERRY_ERR_BUILD, "\"x + zeta\"", "float x",
                   "int a", "ulong i", "'zeta'");
    assert_true(four[0] == 5);
}

TEST(any_identifier_may_name_an_input)
{
    /* Macros of the kernels and of OpenCL C, keywords, built-in functions, generated names and the index. */
    float out[2];
    assert_ok(ferry_map(
        stream, .out = out, .type = FERRY_F32, .count = 1,
        .expression = "THREADS + M_PI + global + float4 + step(0.f, step) * step + ferry_expression + i + f * 1.f",
        .inputs = {ferry_scalar("THREADS", 1), ferry_scalar("M_PI", 2), ferry_scalar("global", 4),
                   ferry_scalar("float4", 8), ferry_scalar("step", 16.0F), ferry_scalar("ferry_expression", 32),
                   ferry_scalar("i", 64), ferry_scalar("f", 128)}));
    assert_elements(out, &(float){255}, FERRY_F32, 1);
}

TEST(an_expression_sees_nothing_of_the_kernel_round_it)
{
    static const char *const hidden[] = {"ferry_var_x", "FERRY_WARP_SIZE", "VECTORS"};
    for (size_t i = 0; i < sizeof hidden / sizeof *hidden; i++)
        assert_refused(stream, map_four(hidden[i], (ferry_input){0}), FERRY_ERR_BUILD, hidden[i]);
    float sum;
    assert_refused(stream,
                   ferry_reduce(stream, .out = &sum, .type = FERRY_F32, .in = four, .count = 4, .combine = "a + b",
                                .identity = "FAMILY_CPU + IS_FLOAT"),
                   FERRY_ERR_BUILD, "'FAMILY_CPU'", "'IS_FLOAT'");
    assert_refused(stream, map_four("x + get_global_id(0)", (ferry_input){0}), FERRY_ERR_INVALID, "'get_global_id'",
                   "'i'");
}

TEST(inputs_of_one_name_and_type_may_be_of_different_kinds)
{
    const float pair[] = {1, 2};
    float out[2];
    const ferry_input kinds[] = {ferry_array("k", pair), ferry_scalar_from("k", pair), ferry_scalar("k", 5.0F)};
    const float expected[][2] = {{1, 2}, {1, 1}, {5, 5}};
    for (size_t i = 0; i < 3; i++) {
        ferry_map(stream, .out = out, .type = FERRY_F32, .count = 2, .expression = "k", .inputs = {kinds[i]});
        assert_elements(out, expected[i], FERRY_F32, 2);
    }
}

TEST(bad_inputs_are_refused_by_name)
{
    const struct {
        ferry_input input;
        const char *complaint;
    } cases[] = {
        {ferry_scalar("a) + (b", 1), "C identifier"},
        {ferry_scalar("2a", 1), "C identifier"},
        {ferry_scalar(NULL, 1), "C identifier"},
        {ferry_scalar("x", 1), "two inputs"},
        {ferry_scalar("a", four), "'a' is not a number"},
        {ferry_scalar_of("a", FERRY_U8, 256), "not a value of type uchar"},
        {ferry_scalar_of("a", FERRY_I8, -129), "not a value of type char"},
        {ferry_scalar_of("a", FERRY_U64, -1), "not a value of type ulong"},
        {ferry_scalar_of("a", FERRY_I64, UINT64_MAX), "not a value of type long"},
        {ferry_scalar_of("a", FERRY_I32, 0.5), "not a value of type int"},
        {ferry_scalar_of("a", FERRY_I32, NAN), "not a value of type int"},
        {ferry_scalar_of("a", FERRY_F32, 1e39), "too large for a float"},
        {ferry_array("a", (void *)four), "ferry_array_of"},
        {ferry_array("a", (float *)NULL), "'a' is NULL"},
        {ferry_array("a", (uint8_t *)four), "overlap"},
        {ferry_scalar_from("a", four), "overlap"},
        {ferry_array_of("a", FERRY_I32, (char *)four + 1), "not aligned"},
        {ferry_array("a", (float *)ferry_alloc(device, FERRY_MEM_DEVICE, 12)), "allocation ends after 3"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(stream, map_four("x", cases[i].input), FERRY_ERR_INVALID, cases[i].complaint);
    assert_refused(stream, ferry_map(stream, .out = four, .in = four, .count = 4), FERRY_ERR_INVALID,
                   "'type' is not set");
    assert_refused(stream, ferry_map(stream, .out = four, .type = FERRY_F32, .count = 4, .expression = "2 * x"),
                   FERRY_ERR_INVALID, "'in' is NULL");
    assert_refused(stream, ferry_map(stream, .out = four, .type = FERRY_F32, .in = four + 1, .count = 3),
                   FERRY_ERR_INVALID, "'out' and 'in' overlap");
}

TEST(the_index_passes_32_bits)
{
    const size_t n = ((size_t)1 << 32) + 70001;
    uint8_t *out = huge_allocation(n);
    if (!out)
        skip();
    uint8_t expected[80000];
    const size_t first = n - sizeof expected;
    for (size_t i = first; i < n; i++)
        expected[i - first] = (uint8_t)(i + 7 * (i >> 32));
    FOR_EACH_FAMILY (family) {
        assert_ok(ferry_fill(stream, out + first, &(uint8_t){0}, 1, sizeof expected));
        assert_ok(ferry_map(stream, .out = out, .type = FERRY_U8, .count = n, .expression = "i + 7 * (i >> 32)"));
        assert_elements(out + first, expected, FERRY_U8, sizeof expected);
    }
    assert_ok(ferry_free(out));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_length_and_offset_writes_its_elements_and_no_others),
        cmocka_unit_test(any_kind_of_memory_works_in_place),
        cmocka_unit_test(inputs_may_overlap_each_other),
        cmocka_unit_test(eight_inputs_keep_their_own_types),
        cmocka_unit_test(the_default_expression_converts),
        cmocka_unit_test(text_that_is_not_one_expression_is_refused),
        cmocka_unit_test(an_expression_that_does_not_compile_is_quoted_with_its_names),
        cmocka_unit_test(any_identifier_may_name_an_input),
        cmocka_unit_test(an_expression_sees_nothing_of_the_kernel_round_it),
        cmocka_unit_test(inputs_of_one_name_and_type_may_be_of_different_kinds),
        cmocka_unit_test(bad_inputs_are_refused_by_name),
        cmocka_unit_test(the_index_passes_32_bits),
    };
    return RUN_DEVICE_TESTS(tests);
}
