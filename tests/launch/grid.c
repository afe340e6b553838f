#include "launch/grid.h"
#include "device/device.h"
#include "launch/kernels.h"

#include <stdlib.h>
#include <string.h>

/* Every thread inside the box runs once. Returns how many ran outside it. */
static int visit(ferry_grid grid, size_t width, size_t height, size_t depth)
{
    const size_t cells = width * height * depth;
    int *visits = calloc(cells, sizeof *visits);
    int outside = 0;
    ferry_launch(stream, kernel("count_visits"), grid, ferry_inout(visits, cells), width, height, depth,
                 ferry_inout(&outside, 1));
    assert_ok(ferry_wait(stream));
    for (size_t i = 0; i < cells; i++)
        assert_int_equal(visits[i], 1);
    free(visits);
    return outside;
}

TEST(at_least_rounds_up_and_exactly_does_not)
{
    assert_in_range(visit(ferry_at_least(1009), 1009, 1, 1), 1, 255);
    assert_true(visit(ferry_at_least(37, 5, 3), 37, 5, 3) > 0);
    assert_int_equal(visit(ferry_exactly(1009), 1009, 1, 1), 0);
    assert_int_equal(visit(ferry_exactly(30, 14), 30, 14, 1), 0);
    assert_int_equal(visit(ferry_blocks(3, 64), 192, 1, 1), 0);
    assert_int_equal(visit(ferry_grid_of_blocks_xyz(1, 3, 2, 5, 64, 1, 1), 192, 2, 5), 0);
}

/* The axes are constants, as pocl 7.1 cannot load a kernel that asks for the number of blocks along a variable one. */
static ferry_program *build_observer(void)
{
    return ferry_build_text(device,
                            "kernel void observe(global uint *seen) {\n"
                            "    if (get_global_id(0) + get_global_id(1) + get_global_id(2) > 0) return;\n"
                            "    vstore3((uint3)(get_num_groups(0), get_num_groups(1), get_num_groups(2)), 0, seen);\n"
                            "    vstore3((uint3)(get_local_size(0), get_local_size(1), get_local_size(2)), 1, seen);\n"

                            "    seen[6] = get_work_dim();\n"
                            "}\n",
                            NULL);
}

typedef struct {
    unsigned blocks[3], block[3], dimensions;
} shape;

static shape observe(ferry_program *observer, ferry_grid grid)
{
    shape seen = {0};
    ferry_launch(stream, ferry_kernel_get(observer, "observe"), grid, ferry_out((void *)&seen, sizeof seen));
    assert_ok(ferry_wait(stream));
    return seen;
}

TEST(blocks_count_in_two_and_three_dimensions)
{
    ferry_program *observer = build_observer();
    const shape seen[] = {observe(observer, ferry_blocks(3, 5, 8, 2)),
                          observe(observer, ferry_blocks(3, 5, 7, 8, 2, 4))};
    const shape expected[] = {{{3, 5, 1}, {8, 2, 1}, 2}, {{3, 5, 7}, {8, 2, 4}, 3}};
    assert_memory_equal(seen, expected, sizeof seen);
    assert_int_equal(visit(ferry_blocks(3, 5, 7, 8, 2, 4), 24, 10, 28), 0);
    assert_refused(stream, ferry_launch(stream, kernel("nothing"), ferry_blocks(2, -1, 8, 8)), FERRY_ERR_LIMIT,
                   "negative");
    ferry_program_release(observer);
}

/* Launches a new kernel on `first` and on 299 more grids, each longer by one along `axis`. */
static size_t count_blocks_while_growing(ferry_grid first, unsigned axis)
{
    static unsigned distinct[300][3];
    size_t count = 0;
    ferry_program *observer = build_observer();
    for (ferry_grid grid = first; grid.threads[axis] < first.threads[axis] + 300; grid.threads[axis]++) {
        const shape seen = observe(observer, grid);
        for (unsigned i = 0; i < 3; i++) {
            const size_t spare = grid.round_up && i < grid.dimensions ? seen.block[i] - 1 : 0;
            assert_in_range((size_t)seen.blocks[i] * seen.block[i], grid.threads[i], grid.threads[i] + spare);
        }
        size_t known = 0;
        while (known < count && memcmp(distinct[known], seen.block, sizeof seen.block) != 0)
            known++;
        if (known == count)
            memcpy(distinct[count++], seen.block, sizeof seen.block);
    }
    ferry_program_release(observer);
    return count;
}

TEST(a_growing_grid_takes_few_blocks_where_each_is_compiled)
{
    if (!device->quirks->compiles_for_each_block)
        skip();
    assert_in_range(count_blocks_while_growing(ferry_exactly(1), 0), 1, 2);
    assert_in_range(count_blocks_while_growing(ferry_exactly(20000), 0), 1, 2);
    assert_in_range(count_blocks_while_growing(ferry_exactly(12, 1), 1), 1, 2);
    assert_in_range(count_blocks_while_growing(ferry_at_least(900), 0), 1, 2);
    assert_in_range(count_blocks_while_growing(ferry_at_least(1, 12), 0), 1, 2);
    assert_in_range(count_blocks_while_growing(ferry_at_least(64, 1, 6), 1), 1, 2);
}

TEST(a_grid_that_keeps_coming_gets_its_own_block)
{
    ferry_program *observer = build_observer();
    ferry_kernel *subject = ferry_kernel_get(observer, "observe");
    const ferry_grid steady[] = {ferry_exactly(1), ferry_exactly(1001, 1001), ferry_exactly(501, 501),
                                 ferry_at_least(999, 999)};
    for (int round = 0; round < 40; round++) {
        for (size_t i = 0; i < sizeof steady / sizeof *steady; i++) {
            ferry_grid taken = steady[i];
            ferry_grid best = steady[i];
            assert_ok(grid_resolve(&taken, subject, false, &subject->blocks));
            assert_ok(grid_resolve(&best, subject, false, NULL));
            if (round == 39 && !best.round_up)
                assert_memory_equal(taken.block, best.block, sizeof best.block);
            if (round == 39 && best.round_up)
                assert_true(taken.block[0] * taken.block[1] >= 64);
        }
    }
    ferry_program_release(observer);
}

TEST(an_offset_moves_the_ids)
{
    int visits[4] = {0};
    int outside = 0;
    ferry_launch(stream, kernel("count_visits"), ferry_with_offset(ferry_with_block(ferry_exactly(2), 1), 0, 1),
                 ferry_inout(visits, 4), 2, 2, 1, ferry_inout(&outside, 1));
    assert_ok(ferry_wait(stream));
    assert_memory_equal(visits, ((int[]){0, 0, 1, 1}), sizeof visits);
}

static void assert_block(ferry_grid grid, size_t x, size_t y, size_t z)
{
    assert_ok(grid_resolve(&grid, kernel("saxpy"), false, NULL));
    assert_memory_equal(grid.block, ((size_t[]){x, y, z}), sizeof grid.block);
}

TEST(the_default_block_suits_the_shape)
{
    /* These shapes are those of 256 threads. */
    if (ferry_device_describe(device)->max_block_threads < 256)
        skip();
    assert_block(ferry_at_least(10000019), 256, 1, 1);
    assert_block(ferry_at_least(100), 64, 1, 1);
    assert_block(ferry_at_least(4001, 4001), 32, 8, 1);
    assert_block(ferry_at_least(1000003, 2), 128, 2, 1);
    assert_block(ferry_at_least(3, 1000003), 4, 64, 1);
    assert_block(ferry_exactly(192 * 10007), 192, 1, 1);
}

TEST(a_required_block_is_honoured)
{
    unsigned block = 0;
    ferry_launch(stream, kernel("fixed_block"), ferry_at_least(5), ferry_out(&block, 1));
    assert_ok(ferry_wait(stream));
    assert_int_equal(block, 82);
    assert_refused(stream, ferry_launch(stream, kernel("fixed_block"), ferry_blocks(1, 16), ferry_null()),
                   FERRY_ERR_INVALID, "8 x 2 x 1");
}

TEST(local_memory_needs_an_explicit_block)
{
    assert_refused(
        stream,
        ferry_launch(stream, kernel("reverse"), ferry_at_least(64), ferry_null(), ferry_null(), ferry_local(256)),
        FERRY_ERR_INVALID, "kernel 'reverse'", "local memory", "ferry_with_block");
}

/* pocl 7.1, left to itself, reads `before` again after the barriers. */
TEST(a_value_from_local_memory_is_kept_across_barriers)
{
    ferry_program *program = ferry_build_text(device,
                                              "kernel void count(global uint *gains, uint slot) {\n"
                                              "    local uint counters[64];\n"
                                              "    local uint *counter = counters + get_local_id(0) / 64 + slot;\n"
                                              "    counters[get_local_id(0)] = 5;\n"
                                              "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                                              "    const uint before = *counter;\n"
                                              "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                                              "    atomic_add(counter, 2);\n"
                                              "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                                              "    gains[get_local_id(0)] = *counter - before;\n"
                                              "}\n",
                                              NULL);
    unsigned gains[64] = {0};
    ferry_launch(stream, ferry_kernel_get(program, "count"), ferry_blocks(1, 64), ferry_out(gains, 64), 3);
    assert_ok(ferry_wait(stream));
    for (size_t i = 0; i < 64; i++)
        assert_int_equal(gains[i], 128);
    ferry_program_release(program);
}

/* pocl 7.1, left to itself, counts twice between the loops. */
TEST(what_stands_between_two_loops_runs_once)
{
    ferry_program *program =
        ferry_build_text(device,
                         "kernel void count(global int *counts, global const char *text, int n) {\n"
                         "    if (n > 2) for (int i = 0; text[i]; i++) atomic_inc(counts + i);\n"
                         "    atomic_inc(counts + 3);\n"
                         "    if (n > 1) for (int i = 0; text[i]; i++) atomic_inc(counts + 4 + i);\n"
                         "    atomic_inc(counts + 7);\n"
                         "}\n",
                         NULL);
    int counts[8] = {0};
    const char letters[] = "abc";
    ferry_launch(stream, ferry_kernel_get(program, "count"), ferry_blocks(1, 1), ferry_inout(counts, 8),
                 ferry_in(letters, sizeof letters), 3);
    assert_ok(ferry_wait(stream));
    for (size_t i = 0; i < 8; i++)
        assert_int_equal(counts[i], 1);
    ferry_program_release(program);
}

TEST(a_bad_grid_is_refused)
{
    ferry_kernel *nothing = kernel("nothing");
    assert_refused(stream, ferry_launch(stream, nothing, ferry_with_block(ferry_exactly(100), 64)), FERRY_ERR_INVALID,
                   "100 threads", "ferry_at_least");
    assert_refused(stream, ferry_launch(stream, nothing, ferry_with_block(ferry_at_least(8), 0)), FERRY_ERR_INVALID,
                   "no threads");
    assert_refused(stream, ferry_launch(stream, nothing, ferry_blocks(1, 1 << 20)), FERRY_ERR_LIMIT, "1048576",
                   "limit of");
    assert_refused(stream, ferry_launch(stream, nothing, ferry_at_least(-1)), FERRY_ERR_LIMIT, "negative");
    assert_refused(stream, ferry_launch(stream, nothing, ferry_at_least(1 << 30, 1 << 30)), FERRY_ERR_LIMIT, "blocks");
    assert_refused(stream, ferry_launch(stream, nothing, (ferry_grid){0}), FERRY_ERR_INVALID, "0 dimensions");
    assert_refused(stream, ferry_launch(stream, nothing, ferry_grid_of(true, 1, 8, 0, 0)), FERRY_ERR_INVALID,
                   "0 threads along y");
    assert_ok(ferry_launch(stream, nothing, ferry_at_least(8, 0)));
}

TEST(portable_limits_refuse_what_a_common_gpu_would)
{
    ferry_device *own = ferry_open_with(.portable_limits = true);
    ferry_stream *s = ferry_default_stream(own);
    ferry_program *program = ferry_build_file(own, KERNELS_PATH, NULL);
    const float sixteen_bytes[4] = {0};
    const struct {
        int members[4];
    } rule = {{0}};
    int *table = ferry_alloc(own, FERRY_MEM_DEVICE, 65540);
    assert_refused(s, ferry_launch(s, ferry_kernel_get(program, "nothing"), ferry_blocks(1, 512)), FERRY_ERR_LIMIT,
                   ferry_device_describe(device)->max_block_threads < 256 ? "over its limit" : "256 threads",
                   "portable");
    assert_refused(s,
                   ferry_launch(s, ferry_kernel_get(program, "reverse"), ferry_blocks(1, 8), ferry_null(), ferry_null(),
                                ferry_local(32769)),
                   FERRY_ERR_LIMIT, "limit of 32768");
    assert_refused(s,
                   ferry_launch(s, ferry_kernel_get(program, "apply"), ONE, ferry_null(), ferry_value(rule),
                                ferry_null(), ferry_value(sixteen_bytes), table),
                   FERRY_ERR_LIMIT, "*table", "65536");
    assert_ok(ferry_close(own));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_least_rounds_up_and_exactly_does_not),
        cmocka_unit_test(blocks_count_in_two_and_three_dimensions),
        cmocka_unit_test(a_growing_grid_takes_few_blocks_where_each_is_compiled),
        cmocka_unit_test(a_grid_that_keeps_coming_gets_its_own_block),
        cmocka_unit_test(an_offset_moves_the_ids),
        cmocka_unit_test(the_default_block_suits_the_shape),
        cmocka_unit_test(a_required_block_is_honoured),
        cmocka_unit_test(local_memory_needs_an_explicit_block),
        cmocka_unit_test(a_value_from_local_memory_is_kept_across_barriers),
        cmocka_unit_test(what_stands_between_two_loops_runs_once),
        cmocka_unit_test(a_bad_grid_is_refused),
        cmocka_unit_test(portable_limits_refuse_what_a_common_gpu_would),
    };
    return RUN_DEVICE_TESTS(tests);
}
