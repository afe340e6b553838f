/* On a driver that miscounts_overlapping_grids, launches of one kernel with different grids take turns. Any pocl can
 * stand in for those versions, since its kernels reach the host's memory. */
#include "base/numbers.h"
#include "device/device.h"
#include "os/clock.h"
#include "support/testing.h"

typedef struct {
    atomic_uint inside;
    atomic_uint entries;
    atomic_uint met;
} room;

/* One thread stays in the room until it meets another launch's, or has looked `patience` times. */
static const char source[] = "kernel void stay(ulong address, long patience)\n"
                             "{\n"
                             "    global volatile uint *room = (global volatile uint *)address;\n"
                             "    if (get_global_id(0) != get_global_offset(0)) return;\n"
                             "    if (atomic_inc(&room[0]) > 0) room[2] = 1;\n"
                             "    atomic_inc(&room[1]);\n"
                             "    for (long i = 0; i < patience && !room[2]; i++) {}\n"
                             "    atomic_dec(&room[0]);\n"
                             "}\n";

/* Some hundredths of a second, for launches that must not meet; about a minute, for those that must. */
#define BRIEFLY 100000000LL
#define UNTIL_MET 100000000000LL

static hardware miscounting;
static driver_quirks quirks;

typedef struct {
    ferry_device *device;
    ferry_stream *stream;
    ferry_kernel *stay;
} lane;

static ferry_device *open_miscounting(void)
{
    if (!device->quirks->uses_host_memory_in_place || device->info.compute_units < 2)
        skip();
    ferry_device *opened = ferry_open(NULL);
    assert_made(opened);
    quirks = *opened->quirks;
    quirks.miscounts_overlapping_grids = true;
    quirks.forgets_failed_launches = false;
    miscounting = *opened->hardware;
    miscounting.quirks = &quirks;
    opened->driver.hardware = &miscounting;
    return opened;
}

static lane lane_on(ferry_device *opened, const char *options)
{
    const lane made = {opened, ferry_stream_create(opened),
                       ferry_kernel_get(ferry_build_text(opened, source, options), "stay")};
    assert_made(made.stay);
    return made;
}

static void enter(const lane *on, ferry_grid grid, room *into, int64_t patience)
{
    assert_ok(ferry_launch(on->stream, on->stay, grid, (uint64_t)(uintptr_t)into, patience));
}

/* Whether the second launch ran during the first. Another like the second waits behind the first, and must not hide it.
 */
static bool meet(const lane *first, ferry_grid first_grid, const lane *second, ferry_grid second_grid, int64_t patience)
{
    room shared = {0};
    room unused = {0};
    enter(second, second_grid, &unused, 0); /* compiles it */
    assert_ok(ferry_wait(second->stream));
    enter(first, first_grid, &shared, patience);
    if (patience == BRIEFLY)
        enter(first, second_grid, &unused, 0);
    while (shared.entries == 0 && ferry_wait_for(first->stream, 0) == FERRY_PENDING)
        os_sleep(1e-4);
    enter(second, second_grid, &shared, 0);
    assert_ok(ferry_wait(second->stream));
    assert_ok(ferry_wait(first->stream));
    assert_int_equal(shared.entries, 2);
    return shared.met;
}

TEST(only_pocl_4_and_5_miscount)
{
    static const char *const versions[] = {"3.1", "4.0", "5.0+debian", "6.0", "7.1"};
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        assert_int_equal(quirks_of("Portable Computing Language", versions[i], true)->miscounts_overlapping_grids,
                         i == 1 || i == 2);
}

TEST(different_grids_of_one_kernel_take_turns)
{
    const lane a = lane_on(open_miscounting(), NULL);
    const lane b = lane_on(a.device, NULL);
    assert_false(meet(&a, ferry_blocks(1, 8), &b, ferry_blocks(2, 8), BRIEFLY));
    assert_false(meet(&a, ferry_blocks(1, 8), &b, ferry_with_offset(ferry_blocks(1, 8), 8), BRIEFLY));
    assert_ok(ferry_close(a.device));
}

TEST(they_take_turns_on_two_devices_too)
{
    const lane a = lane_on(open_miscounting(), NULL);
    const lane b = lane_on(open_miscounting(), NULL);
    assert_false(meet(&a, ferry_blocks(1, 8), &b, ferry_blocks(2, 8), BRIEFLY));
    assert_ok(ferry_close(a.device));
    assert_ok(ferry_close(b.device));
}

TEST(equal_grids_and_other_builds_still_run_at_once)
{
    const lane a = lane_on(open_miscounting(), NULL);
    const lane b = lane_on(a.device, NULL);
    const lane other_build = lane_on(a.device, "-DOTHER");
    assert_true(meet(&a, ferry_blocks(1, 8), &b, ferry_blocks(1, 8), UNTIL_MET));
    assert_true(meet(&a, ferry_blocks(1, 8), &other_build, ferry_blocks(2, 8), UNTIL_MET));
    assert_ok(ferry_close(a.device));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_pocl_4_and_5_miscount),
        cmocka_unit_test(different_grids_of_one_kernel_take_turns),
        cmocka_unit_test(they_take_turns_on_two_devices_too),
        cmocka_unit_test(equal_grids_and_other_builds_still_run_at_once),
    };
    return RUN_DEVICE_TESTS(tests);
}
