/* Kernels with barriers and local arrays that pocl does not manage by itself. */
#include "support/testing.h"

#include <string.h>

enum {
    BLOCKS = 24,
    THREADS = 8
};

typedef void thread_function(uint32_t *out, unsigned all, unsigned thread);

#define WAIT (void)0
#define CASE(name) static void name(uint32_t *out, unsigned all, unsigned thread)
#include "branches.h"

static void assert_agrees(ferry_program *program, const char *name, thread_function *on_host)
{
    uint32_t expected[BLOCKS * THREADS * 2] = {0};
    uint32_t out[BLOCKS * THREADS * 2] = {0};
    for (size_t i = 0; i < (size_t)BLOCKS * THREADS; i++)
        on_host(&expected[2 * i], (unsigned)i / THREADS, (unsigned)i % THREADS);
    ferry_launch(stream, ferry_kernel_get(program, name), ferry_blocks(BLOCKS, THREADS),
                 ferry_inout(out, sizeof out / sizeof *out));
    assert_ok(ferry_wait(stream));
    if (memcmp(out, expected, sizeof out) != 0)
        fail_msg("%s differs from the host", name);
}
#define ASSERT_AGREES(program, name) assert_agrees(program, #name, name)

static ferry_program *build(void)
{
    /* That driver hands kernels to pocl under another name, so Ferry cannot know what they need. */
    if (strstr(ferry_device_describe(device)->name, "Strict"))
        skip();
    ferry_program *program = ferry_build_file(device, TEST_SOURCES "/cl/branches.cl", "-Werror");
    assert_made(program);
    return program;
}

TEST(threads_keep_their_own_branches_after_conditional_barriers)
{
    ferry_program *program = build();
    ASSERT_AGREES(program, return_before_a_barrier);
    ASSERT_AGREES(program, branch_without_a_barrier);
    ASSERT_AGREES(program, return_in_a_branch_without_a_barrier);
    ASSERT_AGREES(program, some_threads_return_after_the_last_barrier);
    ASSERT_AGREES(program, jumps_out_of_loops);
    ASSERT_AGREES(program, cases_of_a_switch);
    ASSERT_AGREES(program, results_of_a_function);
    ferry_program_release(program);
}

TEST(threads_keep_their_own_loop_counters_across_a_barrier)
{
    ferry_program *program = build();
    ASSERT_AGREES(program, counter_of_a_loop);
    ferry_program_release(program);
}

TEST(a_static_function_works_on_the_local_array_of_its_caller)
{
    ferry_program *program = build();
    uint32_t out[BLOCKS * THREADS][4] = {0};
    ferry_launch(stream, ferry_kernel_get(program, "with_helpers"), ferry_blocks(BLOCKS, THREADS),
                 ferry_inout(&out[0][0], sizeof out / sizeof(uint32_t)));
    assert_ok(ferry_wait(stream));
    for (uint32_t i = 0; i < BLOCKS * THREADS; i++) {
        const uint32_t first = i - i % THREADS;
        const uint32_t expected[] = {i, i, first * THREADS + THREADS * (THREADS - 1) / 2, THREADS};
        assert_memory_equal(out[i], expected, sizeof expected);
    }
    ferry_program_release(program);
}

TEST(a_block_of_two_threads_runs_a_loop_with_a_barrier)
{
    ferry_program *program = build();
    const uint32_t in[] = {1, 1, 1, 0, 0, 1, 1, 0};
    uint32_t out[2] = {0};
    ferry_launch(stream, ferry_kernel_get(program, "in_pairs"), ferry_blocks(1, 2), ferry_inout(out, 2),
                 ferry_in(in, 8));
    assert_ok(ferry_wait(stream));
    assert_memory_equal(out, ((uint32_t[]){4 + 2, 2 + 4}), sizeof out);
    ferry_program_release(program);
}

TEST(a_loop_may_follow_a_conditional_barrier)
{
    ferry_program *program = build();
    const int in[THREADS] = {1, 1, 0, 0, 1, 1, 1, 0};
    int out[2 * THREADS] = {0};
    ferry_launch(stream, ferry_kernel_get(program, "search_after_a_barrier"), ferry_blocks(2, THREADS),
                 ferry_inout(out, sizeof out / sizeof *out), ferry_in(in, THREADS));
    assert_ok(ferry_wait(stream));
    assert_memory_equal(out, ((int[]){2, 1, 0, 0, 3, 2, 1, 0, 5, 4, 3, 3, 6, 5, 4, 3}), sizeof out);
    ferry_program_release(program);
}

static void assert_each_thread_runs_once(ferry_kernel *kernel, const size_t block[3])
{
    enum {
        X = 2,
        Y = 4,
        Z = 6
    };
    const size_t sides[] = {X, Y, Z};
    const size_t offset[] = {10, 20, 30};
    uint32_t out[X * Y * Z][4][3] = {0};
    const ferry_grid grid = ferry_with_block(ferry_exactly(X, Y, Z), block[0], block[1], block[2]);
    ferry_launch(stream, kernel, ferry_with_offset(grid, offset[0], offset[1], offset[2]),
                 ferry_inout(&out[0][0][0], sizeof out / sizeof(uint32_t)), 2);
    assert_ok(ferry_wait(stream));
    for (size_t i = 0; i < (size_t)X * Y * Z; i++) {
        const size_t place[] = {i % X, i / X % Y, i / X / Y};
        for (size_t axis = 0; axis < 3; axis++) {
            assert_int_equal(out[i][0][axis], offset[axis] + place[axis]);
            assert_int_equal(out[i][1][axis], 1 + place[axis] % block[axis]);
            assert_int_equal(out[i][2][axis], place[axis] / block[axis]);
            assert_int_equal(out[i][3][axis], 100 * (sides[axis] / block[axis]) + block[axis]);
        }
    }
}

TEST(each_thread_of_a_block_that_is_one_thread_wide_runs_once)
{
    ferry_program *program = build();
    assert_each_thread_runs_once(ferry_kernel_get(program, "columns"), (const size_t[]){1, 4, 2});
    assert_each_thread_runs_once(ferry_kernel_get(program, "columns"), (const size_t[]){1, 1, 3});
    ferry_program_release(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_keep_their_own_branches_after_conditional_barriers),
        cmocka_unit_test(threads_keep_their_own_loop_counters_across_a_barrier),
        cmocka_unit_test(a_static_function_works_on_the_local_array_of_its_caller),
        cmocka_unit_test(a_block_of_two_threads_runs_a_loop_with_a_barrier),
        cmocka_unit_test(a_loop_may_follow_a_conditional_barrier),
        cmocka_unit_test(each_thread_of_a_block_that_is_one_thread_wide_runs_once),
    };
    return RUN_DEVICE_TESTS(tests);
}
