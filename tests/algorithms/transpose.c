#include "support/products.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    ferry_type type; /* FERRY_F32 if not set */
    size_t rows, columns;
    size_t batches; /* 1 if not set */
    size_t gap, offset;
    bool on_host, in_place, shares_input;
} transpose_case;

#define check_transpose(...) check_case((transpose_case){__VA_ARGS__})

/* Compares all of the output's memory, with its gaps and a guard behind it. */
static void check_case(transpose_case given)
{
    const ferry_type type = given.type ? given.type : FERRY_F32;
    const size_t size = ferry_type_size(type);
    const size_t batches = larger(given.batches, 1);
    const size_t start = given.offset;
    const size_t ld_in = given.columns + given.gap;
    const size_t ld_out = given.rows + given.gap;
    const size_t stride_in = given.shares_input ? 0 : given.rows * ld_in + given.gap;
    const size_t stride_out = given.columns * ld_out + given.gap;
    const size_t bytes = (start + batches * larger(given.rows * ld_in + given.gap, stride_out) + 16) * size;
    char *input = random_bytes(bytes, 1);
    char *expected = random_bytes(bytes, given.in_place ? 1 : 2);
    char *out = given.on_host ? on_host(expected, bytes) : on_device(expected, bytes);
    char *in = given.on_host ? input : on_device(input, bytes);
    assert_ok(ferry_transpose_batch(
        stream, batches, .type = type, .out = out + start * size, .in = (given.in_place ? out : in) + start * size,
        .rows = given.rows, .columns = given.columns, .ld_in = given.gap ? ld_in : 0, .ld_out = given.gap ? ld_out : 0,
        .stride_in = stride_in, .stride_out = stride_out));
    for (size_t line = 0; line < batches * given.rows; line++) {
        const size_t batch = line / given.rows;
        const size_t row = line % given.rows;
        for (size_t column = 0; column < given.columns; column++)
            memcpy(expected + (start + batch * stride_out + column * ld_out + row) * size,
                   input + (start + batch * stride_in + row * ld_in + column) * size, size);
    }
    char *found = on_host(out, bytes);
    if (memcmp(found, expected, bytes) != 0)
        fail_msg("%s, %s, %zu x %zu x %zu, gap %zu", ferry_family_name(ferry_get_family(device)), ferry_type_name(type),
                 batches, given.rows, given.columns, given.gap);
    if (given.on_host) {
        free(out);
    } else {
        assert_ok(ferry_free(out));
        assert_ok(ferry_free(in));
    }
    free(found);
    free(expected);
    free(input);
}

/* The fast family transposes with the portable kernels. */
static bool is_distinct(ferry_family family)
{
    return family != FERRY_FAMILY_FAST || getenv("FERRY_FAMILY");
}

static void check_edges(ferry_type type, size_t unit)
{
    static const size_t edges[] = {64, 128, 512};
    for (size_t i = 0; i < 27; i++)
        check_transpose(.type = type, .rows = edges[i / 9] + i % 3 * unit - unit,
                        .columns = edges[(i / 9 + i) % 3] + i / 3 % 3 * unit - unit, .batches = 1 + i % 2,
                        .gap = i % 4 * unit, .offset = i % 5 * unit);
}

TEST(every_size_of_element_matches_round_the_tiles)
{
    FOR_EACH_FAMILY (family) {
        if (!is_distinct(family))
            continue;
        check_edges(FERRY_F32, 1);
        check_edges(FERRY_U8, 4);
        check_edges(FERRY_COMPLEX_F64, 1);
        if (!testing_all())
            continue;
        check_edges(FERRY_I8, 1);
        check_edges(FERRY_U16, 1);
        check_edges(FERRY_BF16, 2);
        check_edges(FERRY_F64, 1);
    }
}

TEST(thin_matrices_match)
{
    static const size_t sides[] = {3, 1, 2, 5, 16, 17};
    FOR_EACH_FAMILY (family) {
        for (size_t i = 0; is_distinct(family) && i < (testing_all() ? COUNT_OF(sides) : 1); i++) {
            check_transpose(.rows = sides[i], .columns = 20001, .gap = i % 2);
            check_transpose(.rows = 20001, .columns = sides[i], .batches = 2, .offset = 1);
        }
        if (is_distinct(family) && testing_all()) {
            check_transpose(.type = FERRY_U8, .rows = 4, .columns = 20004);
            check_transpose(.type = FERRY_U8, .rows = 20004, .columns = 4);
            check_transpose(.type = FERRY_U64, .rows = 20001, .columns = 3);
        }
    }
}

TEST(batches_of_small_matrices_match)
{
    FOR_EACH_FAMILY (family) {
        if (!is_distinct(family))
            continue;
        check_transpose(.rows = 1, .columns = 1);
        check_transpose(.rows = 3, .columns = 3, .batches = 1001, .gap = 1);
        check_transpose(.rows = 32, .columns = 64, .batches = 9, .offset = 1);
        check_transpose(.rows = 17, .columns = 19, .batches = 8, .shares_input = true);
    }
}

TEST(a_matrix_larger_than_the_cache_matches)
{
    check_transpose(.rows = 1040, .columns = 2051);
    check_transpose(.rows = 1131, .columns = 2048, .gap = 7, .offset = 1);
    check_transpose(.type = FERRY_U8, .rows = 2201, .columns = 2052);
}

static void check_host_and_in_place(void)
{
    for (size_t i = 0; i < 12; i++)
        check_transpose(.rows = 70, .columns = 90, .batches = 2, .on_host = i & 1, .in_place = i & 2,
                        .gap = i / 4 * (i / 4) * 30, .offset = 1);
}

TEST(host_arrays_and_work_in_place_match)
{
    check_host_and_in_place();
    ferry_device *const usual = device;
    device = ferry_open_with(.discrete = true);
    stream = ferry_default_stream(device);
    check_host_and_in_place();
    assert_ok(ferry_close(device));
    device = usual;
    stream = ferry_default_stream(device);
}

/* The last rows of both matrices start past element 2^32. Little of the memory is ever touched. */
TEST(elements_past_32_bits_are_reached)
{
    enum {
        SIDE = 68
    };
    const size_t pitch = ((size_t)1 << 32) / (SIDE - 2) / 4 * 4;
    const size_t bytes = SIDE * pitch;
    if (!testing_all() || ferry_device_describe(device)->largest_allocation < bytes)
        skip();
    char *all = ferry_alloc(device, FERRY_MEM_DEVICE, bytes);
    char found[SIDE];
    assert_made(all);
    FOR_EACH_FAMILY (family) {
        char *input = random_bytes((size_t)SIDE * SIDE, family);
        for (size_t i = 0; i < SIDE; i++)
            assert_ok(ferry_copy(stream, all + i * pitch, input + i * SIDE, SIDE));
        assert_ok(ferry_transpose(stream, .type = FERRY_U8, .out = all + SIDE, .in = all, .rows = SIDE, .columns = SIDE,
                                  .ld_in = pitch, .ld_out = pitch));
        for (size_t i = 0; i < SIDE; i++) {
            assert_ok(ferry_copy_wait(stream, found, all + i * pitch + SIDE, SIDE));
            for (size_t j = 0; j < SIDE; j++)
                assert_int_equal(found[j], input[j * SIDE + i]);
        }
        free(input);
    }
    assert_ok(ferry_free(all));
    assert_ok(ferry_trim(device));
}

#define assert_invalid(call, ...) assert_refused(stream, call, FERRY_ERR_INVALID, __VA_ARGS__)

TEST(mistakes_are_refused_by_name)
{
    int x[16] = {0};
#define MATRIX .type = FERRY_I32, .in = x, .rows = 2, .columns = 3
    assert_invalid(ferry_transpose(stream, .in = x), "transpose.c:", "ferry_transpose", "type is not set");
    assert_invalid(ferry_transpose(stream, MATRIX), "'out' is NULL");
    assert_invalid(ferry_transpose(stream, MATRIX, .out = x + 5), "'out' and 'in' overlap");
    assert_invalid(ferry_transpose(stream, MATRIX, .out = x + 8, .ld_in = 2), "ld_in is 2", "'in' has 3");
    assert_invalid(ferry_transpose_batch(stream, 2, MATRIX, .out = x + 6, .stride_out = 4), "stride_out is 4", "at 6");
    assert_ok(ferry_transpose(stream, .type = FERRY_F64, .rows = 0, .columns = 3));
    assert_ok(ferry_transpose_batch(stream, 0, MATRIX));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_of_element_matches_round_the_tiles),
        cmocka_unit_test(thin_matrices_match),
        cmocka_unit_test(batches_of_small_matrices_match),
        cmocka_unit_test(a_matrix_larger_than_the_cache_matches),
        cmocka_unit_test(host_arrays_and_work_in_place_match),
        cmocka_unit_test(elements_past_32_bits_are_reached),
        cmocka_unit_test(mistakes_are_refused_by_name),
    };
    return RUN_DEVICE_TESTS(tests);
}
