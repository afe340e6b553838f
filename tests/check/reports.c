/* The findings that are printed. */
#include "check/poison.h"
#include "support/child.h"
#include "support/testing.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define SKIPPED 77

static int write_through_a_device_pointer(void)
{
    setenv("FERRY_CHECK", "1", 1);
    volatile int *values = ferry_alloc_at(ferry_site_of("made.c", 3), ferry_open(NULL), FERRY_MEM_DEVICE, 400);
    values[5] = 1;
    return 0;
}

TEST(a_host_access_to_a_device_pointer_says_which_and_still_dies)
{
    const child_result child = run_in_child(write_through_a_device_pointer);
    assert_int_equal(child.signal, SIGSEGV);
    assert_contains(child.output, "20 bytes into the device allocation of 400 bytes from made.c:3", "ferry_copy");
}

static ferry_program *open_checked(void)
{
    device = ferry_open_with(.check = true);
    stream = ferry_default_stream(device);
    return ferry_build_file(device, TEST_SOURCES "/check/kernels.cl", NULL);
}

static int follow_a_stored_pointer(void)
{
    ferry_program *program = open_checked();
    const ferry_device_info *info = ferry_device_describe(device);
    if (info->kind != FERRY_CPU || info->has_real_addresses)
        return SKIPPED;
    int *values = ferry_alloc_at(ferry_site_of("made.c", 3), device, FERRY_MEM_DEVICE, 400);
    const uint64_t table = (uintptr_t)values;
    ferry_launch(stream, ferry_kernel_get(program, "set"), ferry_exactly(1), values, 0, 1);
    ferry_launch_at(ferry_site_of("used.c", 4), stream, ferry_kernel_get(program, "set_through"), ferry_exactly(1),
                    ferry_in(&table, 1), 5, 1);
    ferry_launch(stream, ferry_kernel_get(program, "set"), ferry_exactly(1), values, 0, 1);
    return (int)ferry_wait(stream);
}

TEST(a_kernel_that_follows_a_stored_pointer_is_named)
{
#ifdef _WIN32
    skip(); /* under Wine, kernels run on the host system's threads, whose faults no Windows handler sees */
#endif
    const child_result child = run_in_child(follow_a_stored_pointer);
    if (child.exit_status == SKIPPED)
        skip();
    assert_int_equal(child.signal, SIGSEGV);
    assert_contains(child.output, "check: kernel 'set_through' at used.c:4 wrote", "20 bytes into", "made.c:3",
                    ".real_addresses");
}

static int leave_outputs_unwritten(void)
{
    ferry_kernel *set_some = ferry_kernel_get(open_checked(), "set_some");
    int values[100] = {0};
    for (int round = 0; round < 3; round++)
        ferry_launch_at(ferry_site_of("short.c", 1), stream, set_some, ferry_exactly(99), ferry_out(values, 100), 1, 7);
    assert_ok(ferry_wait(stream));
    assert_true(values[98] == 7 && values[99] == -1);
    ferry_launch_at(ferry_site_of("gaps.c", 2), stream, set_some, ferry_exactly(100), ferry_out(values, 100), 2, 8);
    assert_ok(ferry_wait(stream));
    assert_true(values[0] == 8 && values[1] == -1);
    return (int)ferry_close(device);
}

TEST(an_output_that_is_left_partly_unwritten_is_listed_once)
{
    const child_result child = run_in_child(leave_outputs_unwritten);
    assert_int_equal(child.exit_status, 0);
    assert_contains(child.output, "short.c:1: kernel 'set_some', argument 1 (global int *values)",
                    "it left 4 of the 400 bytes of a ferry_out range unwritten, from byte 396", "gaps.c:2",
                    "left 200 of the 400", "ferry_inout");
    assert_null(strstr(strstr(child.output, "short.c") + 1, "short.c"));
}

static int write_outputs_whole(void)
{
    ferry_program *program = open_checked();
    static uint64_t values[100];
    ferry_launch(stream, ferry_kernel_get(program, "set_some"), ferry_exactly(200), ferry_out((void *)values, 800), 1,
                 -1);
    ferry_launch(stream, ferry_kernel_get(program, "set_members"), ferry_exactly(50), ferry_out((void *)values, 800));
    static uint64_t chosen[100];
    uint64_t count = 0;
    ferry_select(stream, .out = chosen, .type = FERRY_U64, .in = values, .count = 100, .predicate = "i < 3",
                 .selected = &count);
    return (int)ferry_close(device);
}

TEST(minus_one_padding_and_the_librarys_outputs_are_not_listed)
{
    const child_result child = run_in_child(write_outputs_whole);
    assert_string_equal(child.output, "");
    assert_int_equal(child.exit_status, 0);
}

TEST(random_bits_that_hit_on_the_poison_are_left_alone)
{
    const uint32_t poison = poison_choose();
    uint32_t words[] = {poison_choose(), poison, 3, poison, poison, 5};
    const unwritten_part left = poison_collect(words, sizeof words, sizeof *words, poison);
    assert_true(left.first == 12 && left.bytes == 8);
    assert_true(words[1] == poison && words[3] == UINT32_MAX && words[4] == UINT32_MAX && words[5] == 5);
}

static int leave_allocations(void)
{
    ferry_device *checked = ferry_open_with(.check = true);
    ferry_free(ferry_alloc_at(ferry_site_of("tidy.c", 1), checked, FERRY_MEM_DEVICE, 8));
    for (int line = 1; line <= 23; line++)
        ferry_alloc_at(ferry_site_of("untidy.c", line), checked, line == 1 ? FERRY_MEM_PINNED : FERRY_MEM_DEVICE, 8);
    return (int)ferry_close(checked);
}

TEST(allocations_alive_at_close_are_listed_and_no_failure)
{
    const child_result child = run_in_child(leave_allocations);
    assert_int_equal(child.exit_status, 0);
    assert_contains(child.output, "still alive at close: the pinned allocation of 8 bytes from untidy.c:1\n",
                    "untidy.c:20\n", "and 3 more");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_access_to_a_device_pointer_says_which_and_still_dies),
        cmocka_unit_test(a_kernel_that_follows_a_stored_pointer_is_named),
        cmocka_unit_test(an_output_that_is_left_partly_unwritten_is_listed_once),
        cmocka_unit_test(minus_one_padding_and_the_librarys_outputs_are_not_listed),
        cmocka_unit_test(random_bits_that_hit_on_the_poison_are_left_alone),
        cmocka_unit_test(allocations_alive_at_close_are_listed_and_no_failure),
    };
    return RUN_TESTS(tests);
}
