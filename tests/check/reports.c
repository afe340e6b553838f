/* The findings that are printed. */
#include "support/child.h"
#include "support/testing.h"

#include <signal.h>
#include <stdlib.h>

static int write_through_a_device_pointer(void)
{
    setenv("FERRY_CHECK", "1", 1);
    volatile int *values = ferry_alloc_at(ferry_site_of("made.c", 3), ferry_open(NULL), FERRY_MEM_DEVICE, 400);
    values[5] = 1;
    return 0;
}

TEST(a_touch_of_a_device_pointer_says_which_and_still_dies)
{
    const child_result child = run_in_child(write_through_a_device_pointer);
    assert_int_equal(child.signal, SIGSEGV);
    assert_contains(child.output, "20 bytes into the device allocation of 400 bytes from made.c:3", "ferry_copy");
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
        cmocka_unit_test(a_touch_of_a_device_pointer_says_which_and_still_dies),
        cmocka_unit_test(allocations_alive_at_close_are_listed_and_no_failure),
    };
    return RUN_TESTS(tests);
}
