/* Each thread takes its own branches after a conditional barrier, which pocl does not manage by itself. */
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

TEST(threads_keep_their_own_branches_after_conditional_barriers)
{
    /* That driver hands kernels to pocl under another name, so Ferry cannot know what they need. */
    if (strstr(ferry_device_describe(device)->name, "Strict"))
        skip();
    ferry_program *program = ferry_build_file(device, TEST_SOURCES "/cl/branches.cl", "-Werror");
    assert_made(program);
    ASSERT_AGREES(program, return_before_a_barrier);
    ASSERT_AGREES(program, branch_without_a_barrier);
    ASSERT_AGREES(program, some_threads_return_after_the_last_barrier);
    ASSERT_AGREES(program, jumps_out_of_loops);
    ASSERT_AGREES(program, cases_of_a_switch);
    ASSERT_AGREES(program, results_of_a_function);
    ferry_program_release(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_keep_their_own_branches_after_conditional_barriers),
    };
    return RUN_DEVICE_TESTS(tests);
}
