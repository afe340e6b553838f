/* Ferry on a GPU that is lost, crowded or limited. */
#include "base/numbers.h"
#include "icd/control.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define assert_lost(status) \
    assert_error(status, FERRY_ERR_DEVICE_LOST, "Strict discrete GPU was lost", "CL_OUT_OF_RESOURCES", "open it again")

static ferry_status status_of(const void *handle)
{
    return handle ? FERRY_OK : ferry_last_status();
}

static ferry_status must_not_run(void *ran)
{
    *(bool *)ran = true;
    return FERRY_OK;
}

static void clean_up(void *ran)
{
    *(bool *)ran = true;
}

TEST(every_call_on_a_lost_device_says_so)
{
    ferry_device *gpu = ferry_open("discrete");
    ferry_stream *on = ferry_default_stream(gpu);
    ferry_stream *idle = ferry_stream_create(gpu);
    int *there = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof *there);
    int value = 1;
    assert_ok(ferry_copy_wait(on, there, &value, sizeof value));

    bool called = false;
    bool cleaned = false;
    strict_pause(true);
    assert_ok(ferry_copy(on, &value, there, sizeof value));
    ferry_event *event = ferry_record(on);
    assert_ok(ferry_call(on, must_not_run, &called));
    assert_ok(ferry_defer(on, clean_up, &cleaned));
    strict_lose_devices();
    strict_pause(false);

    assert_lost(ferry_wait(on));
    assert_false(called);
    assert_true(cleaned);
    assert_lost(ferry_wait(on));
    assert_lost(ferry_event_wait(event));
    assert_lost(ferry_wait_for(idle, 0));
    assert_lost(ferry_copy(idle, there, &value, sizeof value));
    assert_lost(ferry_fill(idle, there, &value, sizeof value, 1));
    assert_lost(ferry_after(idle, event));
    assert_lost(status_of(ferry_alloc(gpu, FERRY_MEM_DEVICE, 4)));
    assert_lost(status_of(ferry_stream_create(gpu)));
    assert_lost(status_of(ferry_build_text(gpu, "kernel void k(int i) {}", NULL)));
    assert_lost(ferry_trim(gpu));
    assert_lost(ferry_device_wait(gpu));
    assert_ok(ferry_free(there));
    assert_lost(ferry_close(gpu));
    assert_int_equal(strict_count().objects, 0);

    gpu = ferry_open("discrete");
    there = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof *there);
    assert_ok(ferry_copy_wait(ferry_default_stream(gpu), there, &value, sizeof value));
    assert_ok(ferry_close(gpu));
}

TEST(an_allocation_on_a_lost_device_does_not_blame_a_lack_of_room)
{
    for (ferry_memory_kind kind = FERRY_MEM_DEVICE; kind <= FERRY_MEM_PINNED; kind++) {
        ferry_device *gpu = ferry_open("discrete");
        strict_lose_devices();
        assert_lost(status_of(ferry_alloc(gpu, kind, 4)));
        assert_lost(ferry_close(gpu));
    }
}

TEST(a_loss_reaches_another_device_through_an_event_but_does_not_stay)
{
    ferry_device *lost = ferry_open("discrete");
    int *there = ferry_alloc(lost, FERRY_MEM_DEVICE, sizeof *there);
    strict_lose_devices();
    ferry_device *sound = ferry_open("AMD");
    ferry_stream *on = ferry_default_stream(sound);
    int value = 7;

    ferry_after(on, ferry_record(ferry_default_stream(lost)));
    assert_lost(ferry_wait(on));
    assert_lost(ferry_copy_wait(on, &value, there, sizeof value));
    assert_int_equal(value, 7);
    assert_ok(ferry_copy_wait(on, ferry_alloc(sound, FERRY_MEM_DEVICE, sizeof value), &value, sizeof value));
    assert_lost(ferry_close(lost));
    assert_ok(ferry_close(sound));
}

TEST(memory_that_other_programs_hold_fails_the_allocation_and_not_a_later_command)
{
    ferry_device *gpu = ferry_open("discrete");
    strict_set_faults((strict_faults){.free_memory = 10 * MIB});
    void *first = ferry_alloc(gpu, FERRY_MEM_DEVICE, 6 * MIB);
    assert_made(first);
    assert_not_made(ferry_alloc(gpu, FERRY_MEM_DEVICE, 8 * MIB), FERRY_ERR_OUT_OF_MEMORY, "8 MiB", "6 MiB in use",
                    "Other programs");
    /* The pool gives way. */
    ferry_free(first);
    assert_ok(ferry_fill(ferry_default_stream(gpu), ferry_alloc(gpu, FERRY_MEM_DEVICE, 8 * MIB), "x", 1, 8 * MIB));
    assert_ok(ferry_close(gpu));
    strict_set_faults((strict_faults){0});
}

TEST(a_window_that_is_being_allocated_does_not_count_against_the_next_launch)
{
    ferry_device *gpu = ferry_open_with(.selector = "discrete", .memory_limit = 64 * KIB);
    ferry_kernel *set =
        ferry_kernel_get(ferry_build_text(gpu, "kernel void set(global int *x) { *x = 5; }", NULL), "set");
    const size_t block = 64 * KIB / sizeof(int);
    int *both = ferry_alloc_with(gpu, .kind = FERRY_MEM_MANAGED, .bytes = 128 * KIB, .block_bytes = 64 * KIB);
    strict_pause(true);
    ferry_launch(ferry_default_stream(gpu), set, ferry_exactly(1), ferry_inout(both, block));
    while (strict_count().unfinished_commands == 0)
        usleep(100);
    ferry_launch(ferry_default_stream(gpu), set, ferry_exactly(1), ferry_inout(both + block, block));
    strict_pause(false);
    assert_ok(ferry_device_wait(gpu));
    assert_ok(ferry_bring_to_host(both, 128 * KIB, FERRY_HOST_READS));
    assert_int_equal(both[0] + both[block], 10);
    assert_ok(ferry_close(gpu));
}

static void check_constant_lookup(ferry_device *gpu, ferry_kernel *look_up, ferry_arg table, int expected)
{
    int found = 0;
    ferry_launch(ferry_default_stream(gpu), look_up, ferry_exactly(1), ferry_out(&found, 1), table);
    assert_ok(ferry_device_wait(gpu));
    assert_int_equal(found, expected);
}

TEST(a_constant_argument_reaches_the_driver_in_a_buffer_within_the_limit)
{
    ferry_device *gpu = ferry_open("discrete");
    ferry_stream *on = ferry_default_stream(gpu);
    ferry_kernel *look_up = ferry_kernel_get(
        ferry_build_text(gpu, "kernel void look_up(global int *out, constant int *table) { *out = table[1]; }", NULL),
        "look_up");
    int *words = random_bytes(MIB, 1);

    int *arena = ferry_alloc(gpu, FERRY_MEM_DEVICE, MIB);
    ferry_copy(on, arena, words, MIB);
    check_constant_lookup(gpu, look_up, ferry_in(arena, 16), words[1]);
    check_constant_lookup(gpu, look_up, ferry_in(arena + 100001, 16), words[100002]);
    assert_refused(on, ferry_launch(on, look_up, ferry_exactly(1), arena, arena + MIB / sizeof *arena - 16),
                   FERRY_ERR_LIMIT, "1048576 bytes", "constant memory", "ferry_in");

    int *managed = ferry_alloc(gpu, FERRY_MEM_MANAGED, MIB);
    ferry_copy(on, managed, words, MIB);
    check_constant_lookup(gpu, look_up, ferry_in(managed + 50000, 16), words[50001]);

    /* The pool would gladly give the larger block again. */
    ferry_free(ferry_alloc(gpu, FERRY_MEM_DEVICE, 66 * KIB));
    int *table = ferry_alloc(gpu, FERRY_MEM_DEVICE, 64 * KIB);
    ferry_copy(on, table, words + 5, 64 * KIB);
    check_constant_lookup(gpu, look_up, ferry_arg_of(table), words[6]);

    /* Overlapping host ranges otherwise share one buffer. */
    const int expected = words[1001];
    ferry_launch(on, look_up, ferry_exactly(1), ferry_inout(words, MIB / sizeof *words), ferry_in(words + 1000, 16));
    assert_ok(ferry_close(gpu));
    assert_int_equal(words[0], expected);
    free(words);
}

TEST(double_on_a_device_without_fp64_says_so)
{
    ferry_device *gpu = ferry_open("M1");
    assert_false(ferry_device_describe(gpu)->has_f64);
    assert_not_made(ferry_build_text(gpu, "kernel void k(global double *x) { *x = 1; }", NULL), FERRY_ERR_UNSUPPORTED,
                    "Apple M1", "fp64");
    assert_ok(ferry_close(gpu));
}

static ferry_status tell_arrival(void *arrived)
{
    *(atomic_bool *)arrived = true;
    return FERRY_OK;
}

/* This driver starts nothing before a flush, so the stream that nobody waits for must have started by itself. */
TEST(a_stream_finishes_behind_an_event_of_one_that_nobody_waits_for)
{
    ferry_device *gpu = ferry_open("discrete");
    ferry_stream *first = ferry_stream_create(gpu);
    ferry_stream *second = ferry_stream_create(gpu);
    int *cells = ferry_alloc(gpu, FERRY_MEM_DEVICE, 2 * sizeof *cells);
    atomic_bool arrived = false;
    ferry_fill(first, cells, &(int){7}, sizeof *cells, 1);
    ferry_after(second, ferry_record(first));
    ferry_copy(second, cells + 1, cells, sizeof *cells);
    assert_ok(ferry_call(second, tell_arrival, &arrived));
    for (unsigned naps = 0; !arrived && naps < 60000; naps++)
        usleep(1000);
    assert_true(arrived);
    int value = 0;
    assert_ok(ferry_copy_wait(second, &value, cells + 1, sizeof value));
    assert_int_equal(value, 7);
    assert_ok(ferry_close(gpu));
}

/* Returns whether the program came from the cache. */
static bool open_build_and_close(const char *selector)
{
    ferry_device *gpu = ferry_open_with(.selector = selector, .cache_dir = "cache");
    ferry_program *program = ferry_build_text(gpu, "kernel void set(global int *x) { *x = 5; }", NULL);
    assert_made(program);
    const bool from_cache = ferry_program_describe(program)->from_cache;
    int value = 0;
    ferry_launch(ferry_default_stream(gpu), ferry_kernel_get(program, "set"), ferry_exactly(1), ferry_out(&value, 1));
    assert_ok(ferry_close(gpu));
    assert_int_equal(value, 5);
    return from_cache;
}

TEST(two_devices_keep_their_own_programs_across_a_close)
{
    assert_false(open_build_and_close("discrete"));
    assert_false(open_build_and_close("AMD"));
    assert_true(open_build_and_close("discrete"));
    assert_true(open_build_and_close("AMD"));
}

TEST(a_private_array_that_the_compiler_moved_is_not_the_kernel_s_local_memory)
{
    /* The tile is as large as what the model moves. pocl 5 does not report it, and the model then reports that. */
    static const char source[] = "#define TILE(name) local int name[1536]\n"
                                 "kernel void pick(global int *out, int at) {\n"
                                 "    int own[] = {3, 1, 4, 1, 5, 9}; out[get_global_id(0)] = own[at]; }\n"
                                 "kernel void share(global int *out) {\n"
                                 "    TILE(t); t[out[0]] = 1; barrier(CLK_LOCAL_MEM_FENCE); out[1] = t[out[2]]; }\n";
    ferry_device *gpu = ferry_open("AMD");
    ferry_stream *on = ferry_default_stream(gpu);
    ferry_program *program = ferry_build_text(gpu, source, NULL);
    int picked[1000] = {0};
    assert_ok(ferry_launch(on, ferry_kernel_get(program, "pick"), ferry_exactly(1000), ferry_out(picked, 1000), 5));
    assert_ok(ferry_wait(on));
    assert_true(picked[0] == 9 && picked[999] == 9);
    assert_int_equal(ferry_kernel_describe(ferry_kernel_get(program, "pick"))->local_memory_bytes, 0);
    assert_int_equal(ferry_kernel_describe(ferry_kernel_get(program, "share"))->local_memory_bytes, 6144);
    assert_ok(ferry_close(gpu));
}

/* A pipeline has two such waits for each chunk, and would stall if each needed its stream to drain. */
TEST(a_wait_for_an_event_is_left_to_the_driver)
{
    ferry_device *gpu = ferry_open("discrete");
    ferry_stream *first = ferry_stream_create(gpu);
    ferry_stream *second = ferry_stream_create(gpu);
    int *x = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof *x);
    int *y = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof *y);
    int *z = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof *z);
    strict_pause(true);
    ferry_fill(first, x, &(int){1}, sizeof *x, 1);
    ferry_fill(second, y, &(int){2}, sizeof *y, 1);
    ferry_event *filled = ferry_record(first);
    const size_t before = strict_count().unfinished_commands;
    ferry_after(second, filled);
    ferry_fill(second, z, &(int){3}, sizeof *z, 1);
    const size_t after = strict_count().unfinished_commands;
    strict_pause(false);
    assert_int_equal(after - before, 2);
    ferry_event_release(filled);
    assert_ok(ferry_close(gpu));
}

int main(void)
{
    strict_select("discrete+amd+m1");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_on_a_lost_device_says_so),
        cmocka_unit_test(an_allocation_on_a_lost_device_does_not_blame_a_lack_of_room),
        cmocka_unit_test(a_loss_reaches_another_device_through_an_event_but_does_not_stay),
        cmocka_unit_test(memory_that_other_programs_hold_fails_the_allocation_and_not_a_later_command),
        cmocka_unit_test(a_constant_argument_reaches_the_driver_in_a_buffer_within_the_limit),
        cmocka_unit_test(a_window_that_is_being_allocated_does_not_count_against_the_next_launch),
        cmocka_unit_test(double_on_a_device_without_fp64_says_so),
        cmocka_unit_test(a_stream_finishes_behind_an_event_of_one_that_nobody_waits_for),
        cmocka_unit_test(a_wait_for_an_event_is_left_to_the_driver),
        cmocka_unit_test(a_private_array_that_the_compiler_moved_is_not_the_kernel_s_local_memory),
        scratch_test(two_devices_keep_their_own_programs_across_a_close),
    };
    return RUN_TESTS(tests);
}
