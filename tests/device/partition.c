#include "device/device.h"
#include "support/testing.h"

#include <limits.h>

/* The units of the best CPU. Skips the test if there are too few to split. */
static unsigned cpu_units(void)
{
    ferry_device *cpu = ferry_open("cpu");
    if (!cpu)
        skip();
    const unsigned units = ferry_device_describe(cpu)->compute_units;
    assert_ok(ferry_close(cpu));
    if (units < 2)
        skip();
    return units;
}

static unsigned units_by_driver(const ferry_device *part)
{
    cl_uint units = 0;
    assert_int_equal(cl.GetDeviceInfo(part->hardware->id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL), 0);
    return units;
}

static void assert_runs_a_kernel(ferry_device *part)
{
    enum {
        COUNT = 1000
    };
    int squares[COUNT] = {0};
    ferry_program *program =
        ferry_build_text(part, "kernel void square(global int *y) { int i = get_global_id(0); y[i] = i * i; }", NULL);
    ferry_stream *queue = ferry_default_stream(part);
    ferry_launch(queue, ferry_kernel_get(program, "square"), ferry_exactly(COUNT), ferry_out(squares, COUNT));
    assert_ok(ferry_wait(queue));
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(squares[i], i * i);
}

TEST(a_cpu_splits_into_parts_that_run_kernels)
{
    const unsigned units = cpu_units();
    ferry_device *head = ferry_open_with(.selector = "cpu", .compute_units = 1);
    ferry_device *rest = ferry_open_with(.selector = "cpu", .first_compute_unit = 1);
    assert_made(head);
    assert_made(rest);
    assert_int_equal(units_by_driver(head), 1);
    assert_int_equal(units_by_driver(rest), units - 1);
    assert_int_equal(ferry_device_describe(rest)->compute_units, units - 1);
    assert_int_equal(ferry_device_describe(rest)->first_compute_unit, 1);
    assert_runs_a_kernel(head);
    assert_runs_a_kernel(rest);
    assert_ok(ferry_close(head));
    assert_ok(ferry_close(rest));
}

TEST(a_part_opens_again_after_it_was_closed)
{
    cpu_units();
    for (int round = 0; round < 2; round++) {
        ferry_device *part = ferry_open_with(.selector = "cpu", .first_compute_unit = 1, .compute_units = 1);
        assert_runs_a_kernel(part);
        assert_ok(ferry_close(part));
    }
}

TEST(units_that_the_device_lacks_are_refused)
{
    const unsigned units = cpu_units();
    assert_not_made(ferry_open_with(.selector = "cpu", .first_compute_unit = units), FERRY_ERR_INVALID,
                    "has only the units 0 to");
    assert_not_made(ferry_open_with(.selector = "cpu", .first_compute_unit = 1, .compute_units = units),
                    FERRY_ERR_INVALID, "first_compute_unit is 1");
    assert_not_made(ferry_open_with(.selector = "cpu", .first_compute_unit = 1, .compute_units = UINT_MAX),
                    FERRY_ERR_INVALID, "has only the units");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cpu_splits_into_parts_that_run_kernels),
        cmocka_unit_test(a_part_opens_again_after_it_was_closed),
        cmocka_unit_test(units_that_the_device_lacks_are_refused),
    };
    return RUN_TESTS(tests);
}
