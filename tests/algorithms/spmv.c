#include "support/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    COLUMNS = 120
};

/* On the host. Its numbers are small and whole, so that sums are exact in any order. */
typedef struct {
    ferry_spmv_options call;
    ferry_type real;
    size_t parts;
    void *offsets, *indices, *values, *in;
} matrix;

typedef size_t row_length(size_t row);

static matrix make_matrix(ferry_type type, ferry_type index_type, ferry_type offset_type, size_t rows,
                          row_length *length_of)
{
    matrix a = {.real = type == FERRY_F32 || type == FERRY_COMPLEX_F32 ? FERRY_F32 : FERRY_F64};
    a.parts = type == a.real ? 1 : 2;
    a.offsets = calloc(rows + 1, sizeof(uint64_t));
    size_t count = 0;
    for (size_t row = 0; row < rows; row++)
        sample_set(offset_type, a.offsets, row + 1, (long double)(count += length_of(row)));
    a.indices = calloc(count + 1, sizeof(uint64_t));
    uint64_t seed = rows;
    for (size_t k = 0; k < count; k++)
        sample_set(index_type, a.indices, k, (long double)(next_random(&seed) % COLUMNS));
    a.values = random_samples(a.real, count * a.parts, 1);
    a.in = random_samples(a.real, COLUMNS * a.parts, 2);
    a.call = *FERRY_OPTIONS(ferry_spmv_options, .type = type, .in = a.in, .rows = rows, .columns = COLUMNS,
                            .count = count, .offsets = a.offsets, .indices = a.indices, .values = a.values,
                            .index_type = index_type, .offset_type = offset_type);
    return a;
}

static void free_matrix(const matrix *a)
{
    free(a->offsets);
    free(a->indices);
    free(a->values);
    free(a->in);
}

static void multiply_on_host(const matrix *a, double alpha, double beta, void *out)
{
    for (size_t row = 0, k = 0; row < a->call.rows; row++) {
        long double sums[2] = {0};
        for (; k < (size_t)sample_at(a->call.offset_type, a->offsets, row + 1); k++) {
            const size_t column = (size_t)sample_at(a->call.index_type, a->indices, k);
            for (size_t p = 0; p < a->parts; p++) {
                for (size_t q = 0; q < a->parts; q++)
                    sums[p ^ q] += (p & q ? -1 : 1) * sample_at(a->real, a->values, k * a->parts + p) *
                                   sample_at(a->real, a->in, column * a->parts + q);
            }
        }
        for (size_t p = 0, i = row * a->parts; p < a->parts; p++, i++)
            sample_set(a->real, out, i, alpha * sums[p] + (beta == 0 ? 0 : beta * sample_at(a->real, out, i)));
    }
}

/* The result lies on the device between two reals that must not change, so a complex one is aligned only as C asks. */
static void check_product(matrix a, double alpha, double beta)
{
    const size_t reals = a.call.rows * a.parts + 2;
    void *expected = random_samples(a.real, reals, 3);
    for (size_t i = 1; i + 1 < reals && beta == 0; i++)
        sample_set(a.real, expected, i, NAN);
    void *resident = on_device(expected, reals * ferry_type_size(a.real));
    a.call.out = element_at(resident, a.real, 1);
    assert_ok(ferry_spmv_at(FERRY_HERE, stream, alpha, beta, &a.call));
    multiply_on_host(&a, alpha, beta, element_at(expected, a.real, 1));
    void *found = on_host(resident, reals * ferry_type_size(a.real));
    for (size_t i = 0; i < reals; i++) {
        if (sample_at(a.real, found, i) != sample_at(a.real, expected, i))
            fail_msg("number %zu of %zu is %Lg, not %Lg", i, reals, sample_at(a.real, found, i),
                     sample_at(a.real, expected, i));
    }
    assert_ok(ferry_free(resident));
    free(found);
    free(expected);
    free_matrix(&a);
}

static matrix of_floats(size_t rows, row_length *length_of)
{
    return make_matrix(FERRY_F32, FERRY_I32, FERRY_I32, rows, length_of);
}

static size_t no_entries(size_t row)
{
    return 0 * row;
}

static size_t three_entries(size_t row)
{
    return 3 + 0 * row;
}

static size_t power_law(size_t row)
{
    return 20000 / (1 + row * 7919 % 20011);
}

static size_t two_huge_rows_among_empty_ones(size_t row)
{
    return row == 3 || row == 40000 ? 300001 : 0;
}

TEST(rows_of_any_length_are_multiplied)
{
    FOR_EACH_FAMILY (family) {
        FOR_EACH_LENGTH (rows, 1 << 14)
            check_product(of_floats(rows, three_entries), 1, 0);
        check_product(of_floats(50000, no_entries), 1, 0);
        check_product(of_floats(30000, power_law), 1, 0);
        check_product(of_floats(4, two_huge_rows_among_empty_ones), 1, 0);
        check_product(of_floats(90000, two_huge_rows_among_empty_ones), 1, 0);
    }
}

TEST(a_row_may_span_more_blocks_than_one_block_joins)
{
    FOR_EACH_FAMILY (family) {
        assert_ok(ferry_set_tuning(device, family == FERRY_FAMILY_CPU
                                               ? "spmv.small_tiles=0,spmv.blocks=4096"
                                               : "spmv.small_tiles=0,spmv.blocks=4096,spmv.threads=64,spmv.vectors=1"));
        check_product(of_floats(40100, two_huge_rows_among_empty_ones), 1, 0);
    }
    assert_ok(ferry_set_tuning(device, ""));
}

TEST(the_product_is_scaled_and_added)
{
    FOR_EACH_FAMILY (family) {
        check_product(of_floats(30000, power_law), -0.5, 3);
        check_product(of_floats(100, no_entries), 2, 1);
    }
}

TEST(other_types_work)
{
    const bool has_f64 = ferry_device_describe(device)->has_f64;
    FOR_EACH_FAMILY (family) {
        if (family == FERRY_FAMILY_FAST && !testing_all())
            continue;
        check_product(
            make_matrix(has_f64 ? FERRY_COMPLEX_F64 : FERRY_COMPLEX_F32, FERRY_U16, FERRY_I64, 30000, power_law), 2,
            -1);
        for (ferry_type type = FERRY_I8; type <= FERRY_U64 && testing_all(); type++) {
            const ferry_type types[] = {FERRY_F32, FERRY_COMPLEX_F32, has_f64 ? FERRY_F64 : FERRY_F32};
            check_product(make_matrix(types[type % 3], type, type, type < FERRY_I16 ? 40 : 9000, three_entries), 1, 0);
        }
    }
}

TEST(a_nan_reaches_only_its_own_rows)
{
    const int32_t offsets[] = {0, 1, 1, 3, 4};
    const int32_t indices[] = {1, 0, 1, 1};
    const float values[] = {2, 1, 1, 3};
    const float in[] = {NAN, 5};
    FOR_EACH_FAMILY (family) {
        float out[4];
        assert_ok(ferry_spmv(stream, .out = out, .type = FERRY_F32, .in = in, .rows = 4, .columns = 2, .count = 4,
                             .offsets = offsets, .indices = indices, .values = values, .index_type = FERRY_I32));
        assert_ok(ferry_wait(stream));
        assert_true(out[0] == 10 && out[1] == 0 && isnan(out[2]) && out[3] == 15);
    }
}

TEST(every_run_gives_the_same_bits)
{
    matrix a = of_floats(30000, power_law);
    for (size_t k = 0; k < a.call.count; k++)
        ((float *)a.values)[k] = 1.0F / (float)(1 + k % 1000);
    float *results = calloc(2 * a.call.rows, sizeof *results);
    FOR_EACH_FAMILY (family) {
        for (size_t run = 0; run < 4; run++) {
            a.call.out = results + (run > 0) * a.call.rows;
            assert_ok(ferry_spmv_at(FERRY_HERE, stream, 1, 0, &a.call));
            assert_elements(a.call.out, results, FERRY_F32, a.call.rows);
        }
    }
    free(results);
    free_matrix(&a);
}

static void check_fault(const matrix *a, void *array, size_t at, int32_t value, const char *message)
{
    int32_t *spoiled = (int32_t *)array + at;
    const int32_t kept = *spoiled;
    *spoiled = value;
    (void)ferry_spmv_at(FERRY_HERE, stream, 1, 0, &a->call);
    assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "spmv.c:", "ferry_spmv", message);
    *spoiled = kept;
}

TEST(a_bad_index_or_offset_fails_the_next_wait)
{
    matrix a = of_floats(20000, three_entries);
    a.call.out = ferry_alloc(device, FERRY_MEM_DEVICE, a.call.rows * sizeof(float));
    FOR_EACH_FAMILY (family) {
        check_fault(&a, a.indices, 0, COLUMNS, "indices[0] is outside the matrix, which has 120 columns");
        check_fault(&a, a.indices, 41234, -1, "indices[41234]");
        check_fault(&a, a.indices, 59999, INT32_MAX, "indices[59999]");
        check_fault(&a, a.offsets, 0, 1, "offsets[0] is out of order");
        check_fault(&a, a.offsets, 5000, 7, "offsets[5000]");
        check_fault(&a, a.offsets, 10000, -1, "offsets[10000]");
        check_fault(&a, a.offsets, 15000, INT32_MAX, "offsets[15000]");
        check_fault(&a, a.offsets, 20000, 59999, "offsets[20000]");
        check_fault(&a, a.offsets, 20000, 60001, "offsets[20000]");
        assert_ok(ferry_spmv_at(FERRY_HERE, stream, 1, 0, &a.call));
        assert_ok(ferry_wait(stream));
    }
    assert_ok(ferry_free(a.call.out));
    free_matrix(&a);
}

TEST(offsets_in_no_order_touch_nothing_outside_the_result)
{
    matrix a = of_floats(20000, three_entries);
    const size_t rows = a.call.rows;
    float *memory = calloc(3 * rows, sizeof *memory);
    float *zeros = calloc(rows, sizeof *zeros);
    a.call.out = memory + rows;
    uint64_t seed = 5;
    FOR_EACH_FAMILY (family) {
        for (size_t round = 0; round < 8; round++) {
            for (size_t row = 1; row < rows; row++)
                ((int32_t *)a.offsets)[row] = (int32_t)(next_random(&seed) % (a.call.count << round * 2));
            (void)ferry_spmv_at(FERRY_HERE, stream, 1, 0, &a.call);
            assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "is out of order");
            assert_memory_equal(memory, zeros, rows * sizeof *zeros);
            assert_memory_equal(memory + 2 * rows, zeros, rows * sizeof *zeros);
        }
    }
    free(memory);
    free(zeros);
    free_matrix(&a);
}

TEST(a_graph_replays_the_product_and_its_checks)
{
    matrix a = of_floats(30000, power_law);
    float *expected = calloc(a.call.rows, sizeof *expected);
    int32_t *indices = on_device(a.indices, a.call.count * sizeof *indices);
    a.call.indices = indices;
    a.call.out = on_device(expected, a.call.rows * sizeof *expected);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(ferry_spmv_at(FERRY_HERE, stream, 1, 1, &a.call));
    ferry_graph *graph = ferry_graph_end(stream);
    assert_ok(ferry_replay(stream, graph, 3));
    multiply_on_host(&a, 3, 1, expected);
    assert_elements(a.call.out, expected, FERRY_F32, a.call.rows);

    assert_ok(ferry_copy(stream, indices + 5, &(int32_t){-1}, sizeof *indices));
    (void)ferry_replay(stream, graph, 1);
    assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "indices[5]");
    ferry_graph_release(graph);
    assert_ok(ferry_free(indices));
    assert_ok(ferry_free(a.call.out));
    free(expected);
    free_matrix(&a);
}

TEST(mistakes_are_refused)
{
    matrix a = of_floats(100, three_entries);
    float *out = ferry_alloc(device, FERRY_MEM_DEVICE, 100 * sizeof *out);
    a.call.out = out;
#define assert_wrong(member, value, ...)                                                                         \
    do {                                                                                                         \
        ferry_spmv_options wrong = a.call;                                                                       \
        wrong.member = value;                                                                                    \
        assert_refused(stream, ferry_spmv_at(FERRY_HERE, stream, 1, 0, &wrong), FERRY_ERR_INVALID, __VA_ARGS__); \
    } while (0)
    assert_wrong(type, FERRY_UNTYPED, "'type' is not set");
    assert_wrong(type, FERRY_I32, "'type' is FERRY_I32. Give FERRY_F32");
    assert_wrong(index_type, FERRY_UNTYPED, "'index_type' is not set");
    assert_wrong(offset_type, FERRY_F32, "'offset_type' is not an integer type");
    assert_wrong(offset_type, FERRY_U8, "cannot reach 'count', which is 300");
    assert_wrong(rows, 0, "'rows' is 0");
    assert_wrong(columns, 0, "'columns' is 0");
    assert_wrong(rows, 101, "'out' needs 101 elements");
    assert_wrong(out, a.in, "'out' and 'in' overlap");
    assert_wrong(values, NULL, "'values'", "NULL");
    assert_ok(ferry_free(out));
    free_matrix(&a);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_of_any_length_are_multiplied),
        cmocka_unit_test(a_row_may_span_more_blocks_than_one_block_joins),
        cmocka_unit_test(the_product_is_scaled_and_added),
        cmocka_unit_test(other_types_work),
        cmocka_unit_test(a_nan_reaches_only_its_own_rows),
        cmocka_unit_test(every_run_gives_the_same_bits),
        cmocka_unit_test(a_bad_index_or_offset_fails_the_next_wait),
        cmocka_unit_test(offsets_in_no_order_touch_nothing_outside_the_result),
        cmocka_unit_test(a_graph_replays_the_product_and_its_checks),
        cmocka_unit_test(mistakes_are_refused),
    };
    return RUN_DEVICE_TESTS(tests);
}
