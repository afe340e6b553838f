/* Every kernel of cl/, at sizes that an interpreter can finish: a few blocks, the last of them ragged.
 * .ci/run runs this under Oclgrind, which sees races and overruns inside a kernel. */

#include "roll.h"
#include "support/arrays.h"
#include "support/products.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    COUNT = 4999,
    BINS = 100
};

static const char small_tiles[] =
    "map.vectors=2,gather.vectors=2,reduce.vectors=1,reduce.tiles=1,reduce.blocks=4,"
    "scan.vectors=1,select.vectors=1,histogram.run=1024,"
    "by_key.vectors=1,spmv.vectors=3,spmv.blocks=2,search.vectors=1,sort.items=3,sort.run=512";

static uint32_t in[COUNT], out[COUNT], expected[COUNT];

/* A CPU tile has one thread, so it needs more vectors to reach its unrolled loops. */
static void tune(const char *more)
{
    char settings[512];
    const bool is_cpu = ferry_get_family(device) == FERRY_FAMILY_CPU;
    snprintf(settings, sizeof settings, "%s,%s%s", small_tiles,
             is_cpu ? "map.vectors=64,reduce.vectors=64,scan.vectors=64,select.vectors=64," : "", more);
    assert_ok(ferry_set_tuning(device, settings));
}

static int start(void **state)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT; i++)
        in[i] = (uint32_t)next_random(&seed);
    return open_test_device(state);
}

/* Then spoils `out`, so that the next call must write it again. */
static void assert_out(size_t count)
{
    assert_ok(ferry_wait(stream));
    assert_memory_equal(out, expected, count * sizeof *out);
    memset(out, 0xAB, sizeof out);
}

TEST(map)
{
    for (size_t i = 0; i < COUNT; i++)
        expected[i] = in[i] ^ (uint32_t)i;
    FOR_EACH_FAMILY (family) {
        tune("");
        ferry_map(stream, .out = out, .type = FERRY_U32, .in = in, .count = COUNT, .expression = "x ^ i");
        assert_out(COUNT);
    }
}

TEST(gather_and_scatter)
{
    static uint32_t backwards[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        backwards[i] = (uint32_t)(COUNT - 1 - i);
        expected[i] = in[backwards[i]];
    }
    const ferry_indexed_options copy = {.struct_size = sizeof copy,
                                        .out = out,
                                        .type = FERRY_U32,
                                        .in = in,
                                        .indices = backwards,
                                        .index_type = FERRY_U32,
                                        .count = COUNT,
                                        .bound = COUNT};
    FOR_EACH_FAMILY (family) {
        tune("");
        ferry_gather_at(FERRY_HERE, stream, &copy);
        assert_out(COUNT);
        ferry_scatter_at(FERRY_HERE, stream, &copy);
        assert_out(COUNT);
    }
}

static uint32_t sum_between(size_t first, size_t end)
{
    uint32_t sum = 0;
    for (size_t i = first; i < end; i++)
        sum += in[i];
    return sum;
}

/* More blocks than the last of them would add up by itself. */
static void sum_in_two_launches(void)
{
    const size_t count = 1 << 20;
    uint32_t *ones = ferry_alloc(device, FERRY_MEM_DEVICE, count * sizeof *ones);
    ferry_fill(stream, ones, &(uint32_t){1}, sizeof *ones, count);
    tune("reduce.partials=2");
    ferry_sum(stream, FERRY_U32, out, ones, count);
    assert_ok(ferry_wait(stream));
    assert_int_equal(out[0], count);
    ferry_free(ones);
}

TEST(reduce)
{
    uint64_t least = 0;
    for (size_t i = 0; i < COUNT; i++)
        least = in[i] < in[least] ? i : least;
    FOR_EACH_FAMILY (family) {
        tune("");
        expected[0] = sum_between(0, COUNT);
        ferry_sum(stream, FERRY_U32, out, in, COUNT);
        assert_out(1);
        if (ferry_device_describe(device)->has_forward_progress)
            sum_in_two_launches();

        uint64_t index = FERRY_NO_INDEX;
        expected[0] = in[least];
        ferry_reduce(stream, .out = out, .type = FERRY_U32, .in = in, .count = COUNT, .op = FERRY_OP_MIN,
                     .index = &index);
        assert_out(1);
        assert_int_equal(index, least);
    }
}

TEST(fused)
{
    for (size_t i = 0; i < COUNT; i++)
        expected[i] = in[i] + (i > 0 ? in[i - 1] : 0);
    FOR_EACH_FAMILY (family) {
        tune("");
        uint32_t total = 0;
        ferry_evaluate(stream, .count = COUNT, .inputs = {ferry_array("x", in), ferry_padded("t", in, COUNT)},
                       .outputs = {ferry_to_array(out, "x + t[i - 1]"), ferry_to_sum(&total, "x")});
        assert_out(COUNT);
        assert_int_equal(total, sum_between(0, COUNT));
    }
}

TEST(segments)
{
    /* Many short ones, so that the last is long enough to be summed in spans. */
    uint32_t offsets[101] = {[100] = COUNT};
    for (size_t i = 0; i < 100; i++)
        offsets[i] = (uint32_t)(i / 2);
    offsets[99] = offsets[98];
    for (size_t i = 0; i < 100; i++)
        expected[i] = sum_between(offsets[i], offsets[i + 1]);
    FOR_EACH_FAMILY (family) {
        tune("");
        ferry_reduce(stream, .out = out, .type = FERRY_U32, .in = in, .count = COUNT, .segments = 100,
                     .offsets = offsets, .offset_type = FERRY_U32);
        assert_out(100);
    }
}

TEST(scan)
{
    expected[0] = 0;
    for (size_t i = 1; i < COUNT; i++)
        expected[i] = expected[i - 1] + in[i - 1];
    FOR_EACH_FAMILY (family) {
        tune("");
        ferry_prefix_sum(stream, FERRY_U32, out, in, COUNT);
        assert_out(COUNT);
    }
}

TEST(selection)
{
    size_t odd = 0;
    for (size_t i = 0; i < COUNT; i++) {
        if (in[i] & 1)
            expected[odd++] = in[i];
    }
    FOR_EACH_FAMILY (family) {
        tune("");
        uint64_t selected = 0;
        ferry_select(stream, .out = out, .type = FERRY_U32, .in = in, .count = COUNT, .predicate = "x & 1",
                     .selected = &selected);
        assert_out(odd);
        assert_int_equal(selected, odd);
    }
}

TEST(runs_of_keys)
{
    static uint32_t keys[COUNT];
    memset(expected, 0, sizeof expected);
    for (size_t i = 1; i < COUNT; i++)
        keys[i] = keys[i - 1] + (in[i] % 8 == 0);
    for (size_t i = 0; i < COUNT; i++)
        expected[keys[i]] += in[i];
    FOR_EACH_FAMILY (family) {
        if (family == FERRY_FAMILY_FAST)
            continue;
        tune(family == FERRY_FAMILY_CPU ? "by_key.single_pass=0" : "");
        ferry_reduce_by_key(stream, .out = out, .type = FERRY_U32, .in = in, .count = COUNT, .keys = keys,
                            .key_type = FERRY_U32);
        assert_out(keys[COUNT - 1] + 1);
    }
}

TEST(search)
{
    const uint32_t sorted[] = {1U << 30, 2U << 30, 3U << 30};
    for (size_t i = 0; i < COUNT; i++)
        expected[i] = in[i] >> 30;
    tune("");
    ferry_search(stream, .out = out, .index_type = FERRY_U32, .type = FERRY_U32, .in = in, .count = COUNT,
                 .sorted = sorted, .sorted_count = 3, .find = FERRY_UPPER_BOUND);
    assert_out(COUNT);
}

/* Rows get longer, and the last has most of the entries. */
TEST(sparse_product)
{
    enum {
        ROWS = 60
    };
    static uint32_t offsets[ROWS + 1];
    static uint32_t indices[COUNT];
    static float values[COUNT];
    static float sums[ROWS];
    const float x[] = {1, 2, 3};
    for (uint32_t row = 0, k = 0; row < ROWS; offsets[++row] = k) {
        for (; k < (row == ROWS - 1 ? COUNT : row * row / 4); k++) {
            indices[k] = in[k] % 3;
            values[k] = (float)(k % 5);
            sums[row] += values[k] * x[indices[k]];
        }
    }
    memcpy(expected, sums, sizeof sums);
    FOR_EACH_FAMILY (family) {
        if (family == FERRY_FAMILY_FAST)
            continue;
        tune("spmv.small_tiles=0");
        ferry_spmv(stream, .out = out, .type = FERRY_F32, .in = x, .rows = ROWS, .columns = 3, .count = COUNT,
                   .offsets = offsets, .indices = indices, .values = values, .index_type = FERRY_U32);
        assert_out(ROWS);
    }
}

TEST(histogram)
{
    memset(expected, 0, sizeof expected);
    const uint8_t *bytes = (const uint8_t *)in;
    for (size_t i = 0; i < COUNT; i++)
        expected[bytes[i]]++;
    FOR_EACH_FAMILY (family) {
        tune("");
        ferry_histogram(stream, .type = FERRY_U8, .in = bytes, .count = COUNT, .counts = out, .bins = BINS);
        assert_out(BINS);
    }
}

/* Each value is its key's first place, so the order must be that of (key, value). */
static void check_sort(size_t count)
{
    static uint16_t keys[COUNT];
    for (size_t i = 0; i < count; i++) {
        keys[i] = (uint16_t)in[i];
        out[i] = (uint32_t)i;
    }
    ferry_sort_with(stream, .type = FERRY_U16, .keys = keys, .count = count, .value_type = FERRY_U32, .values = out);
    assert_ok(ferry_wait(stream));
    for (size_t i = 0; i < count; i++) {
        assert_true(out[i] < count && keys[i] == (uint16_t)in[out[i]]);
        assert_true(i == 0 || keys[i - 1] < keys[i] || (keys[i - 1] == keys[i] && out[i - 1] < out[i]));
    }
}

TEST(sort)
{
    /* The sort refuses such a device. */
    if (ferry_device_describe(device)->max_block_threads < 256)
        skip();
    FOR_EACH_FAMILY (family) {
        tune("sort.merge=1000");
        check_sort(301);
        check_sort(701);
        check_sort(1701);
    }
}

TEST(matrix_products)
{
    FOR_EACH_FAMILY (family) {
        if (!has_own_kernels(family))
            continue;
        tune("gemm.splits=1");
        check_product(.m = 35, .n = 1, .k = 70);
        check_product(.type = FERRY_F16, .m = 35, .n = 1, .k = 72);
        check_product(.type = FERRY_COMPLEX_F32, .m = 3, .n = 2, .k = 5);
        check_product(.m = 35, .n = 37, .k = 19, .scales = true);
        /* That was the tile of small products. Those of large ones have shallower panels. */
        tune("gemm.splits=2,gemm.tile_k=8");
        check_product(.m = 17, .n = 18, .k = 70, .transpose_a = true, .transpose_b = true, .gap = 1);
    }
}

static void check_transpose(size_t batches, size_t rows, size_t columns)
{
    const size_t each = rows * columns;
    for (size_t i = 0; i < batches * each; i++)
        expected[i] = in[i / each * each + i % rows * columns + i % each / rows];
    ferry_transpose_batch(stream, batches, .type = FERRY_U32, .out = out, .in = in, .rows = rows, .columns = columns,
                          .stride_in = each, .stride_out = each);
    assert_out(batches * each);
}

TEST(transposition)
{
    FOR_EACH_FAMILY (family) {
        check_transpose(1, 67, 71);
        check_transpose(9, 3, 5);
    }
}

/* tests/algorithms/random.c has the values. Here, a call that starts in the middle must agree with a whole one. */
TEST(random_numbers)
{
    FOR_EACH_FAMILY (family) {
        ferry_random_normal(stream, FERRY_F32, (void *)out, 1004, 0.0, 1.0, .seed = 7);
        assert_ok(ferry_wait(stream));
        memcpy(expected, out + 3, 1001 * sizeof *out);
        ferry_random_normal(stream, FERRY_F32, (void *)out, 1001, 0.0, 1.0, .seed = 7, .first = 3);
        assert_out(1001);
    }
}

/* Launched from here, since ferry_measure would repeat them for hours in an interpreter. */
TEST(measurements)
{
    const bool has_f64 = ferry_device_describe(device)->has_f64;
    ferry_program *program = ferry_build(device, .text = "#include <ferry/kernels/measure.cl>\n", .name = "measure.cl",
                                         .options = has_f64 ? "-DLANES=4 -DF32_CHAIN=float -DF64_CHAIN=double"
                                                            : "-DLANES=4 -DF32_CHAIN=float");
    const ferry_grid grid = ferry_at_least(101);
    const float values[404] = {1, 2, 3, [403] = -1};
    float moved[404];
    float sink = 1;
    ferry_launch(stream, ferry_kernel_get(program, "move"), grid, ferry_out(moved, 404), ferry_in(values, 404), 101);
    ferry_launch(stream, ferry_kernel_get(program, "inspect"), grid, ferry_inout(&sink, 1), ferry_in(values, 404), 101);

    /* Nothing is stored unless the eight chains add up to -1, and with a factor of 0 each ends as the term. */
    float singles[3] = {0, -0.125F, 0};
    double doubles[3] = {0, -0.125, 0};
    ferry_launch(stream, ferry_kernel_get(program, "multiply_add_f32"), ferry_exactly(1), ferry_inout(singles, 3), 2);
    if (has_f64)
        ferry_launch(stream, ferry_kernel_get(program, "multiply_add_f64"), ferry_exactly(1), ferry_inout(doubles, 3),
                     2);
    assert_ok(ferry_wait(stream));
    assert_memory_equal(moved, values, sizeof moved);
    assert_true(sink == 0 && singles[2] == -1 && (!has_f64 || doubles[2] == -1));
    ferry_program_release(program);
}

TEST(no_kernel_was_left_out)
{
    if (ferry_set_family(device, FERRY_FAMILY_CPU) != FERRY_OK)
        skip();
    assert_int_equal(roll_report_absent(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(map),
        cmocka_unit_test(gather_and_scatter),
        cmocka_unit_test(reduce),
        cmocka_unit_test(fused),
        cmocka_unit_test(segments),
        cmocka_unit_test(scan),
        cmocka_unit_test(selection),
        cmocka_unit_test(runs_of_keys),
        cmocka_unit_test(search),
        cmocka_unit_test(sparse_product),
        cmocka_unit_test(histogram),
        cmocka_unit_test(sort),
        cmocka_unit_test(matrix_products),
        cmocka_unit_test(transposition),
        cmocka_unit_test(random_numbers),
        cmocka_unit_test(measurements),
        cmocka_unit_test(no_kernel_was_left_out),
    };
    choose_tests();
    return cmocka_run_group_tests(tests, start, close_test_device) != 0;
}
