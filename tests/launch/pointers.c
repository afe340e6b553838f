#include "device/device.h"
#include "launch/kernels.h"

#include <stdlib.h>

static void check_shipped_saxpy(float *x, float *y, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        x[i] = (float)(i % 101);
        y[i] = 1;
    }
    y[n] = -1;
    for (int pass = 0; pass < 3; pass++)
        ferry_launch(stream, kernel("saxpy"), ferry_at_least(n), 2, ferry_in(x, n), ferry_inout(y, n), n);
    assert_ok(ferry_wait(stream));
    for (size_t i = 0; i < n; i++)
        assert_true(y[i] == (float)(1 + 6 * (i % 101)));
    assert_true(y[n] == -1);
}

TEST(host_arrays_are_shipped_for_each_launch_in_order)
{
    const size_t most = 1000003;
    float *x = malloc((most + 2) * sizeof *x);
    float *y = malloc((most + 2) * sizeof *y);
    float *pinned = ferry_alloc(device, FERRY_MEM_PINNED, (most + 1) * sizeof *pinned);
    check_shipped_saxpy(x, y, 7);
    check_shipped_saxpy(x, y, most);
    check_shipped_saxpy(x + 1, y + 1, most);
    check_shipped_saxpy(x, pinned, most);
    assert_ok(ferry_free(pinned));
    free(x);
    free(y);
}

/* A kernel keeps the arguments that have not changed, and a new buffer often has the handle of the one before. */
TEST(each_launch_gets_its_own_arguments_whatever_the_last_one_had)
{
    const float ones[] = {1, 1, 1, 1};
    for (int round = 0; round < 4; round++) {
        float *x = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof ones);
        float *y = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof ones);
        float on_host[] = {0, 0, 0, 0};
        float found[4];
        ferry_copy(stream, x, ones, sizeof ones);
        ferry_copy(stream, y, ones, sizeof ones);
        ferry_launch(stream, kernel("saxpy"), ferry_at_least(4), 2, x, y, 4);
        ferry_launch(stream, kernel("saxpy"), ferry_at_least(4), 2, x, y + 2, 2);
        ferry_launch(stream, kernel("saxpy"), ferry_at_least(4), 2, x, y, 1);
        ferry_launch(stream, kernel("saxpy"), ferry_at_least(4), 2, x, ferry_inout(on_host, 4), 1);
        ferry_launch(stream, kernel("saxpy"), ferry_at_least(4), 2, x, ferry_null(), 0);
        ferry_launch(stream, kernel("saxpy"), ferry_at_least(4), -3, x, y, 1);
        ferry_launch(stream, kernel("saxpy"), ferry_at_least(4), 2, x, y, 4);
        assert_ok(ferry_copy_wait(stream, found, y, sizeof found));
        assert_memory_equal(found, ((const float[]){4, 5, 7, 7}), sizeof found);
        assert_memory_equal(on_host, ((const float[]){2, 0, 0, 0}), sizeof on_host);
        assert_ok(ferry_free(round % 2 ? x : y));
        assert_ok(ferry_free(round % 2 ? y : x));
        assert_ok(ferry_trim(device));
    }
}

TEST(nothing_to_ship_and_nothing_to_run_succeed)
{
    float y = 5;
    assert_ok(ferry_launch(stream, kernel("saxpy"), ferry_at_least(0), 2, ferry_in(&y, 1), ferry_out(&y, 1), 1));
    assert_ok(ferry_launch(stream, kernel("saxpy"), ONE, 2, ferry_in((float *)NULL, 0), ferry_inout(&y, 0), 0));
    assert_ok(ferry_wait(stream));
    assert_true(y == 5);
}

TEST(overlapping_host_ranges_alias_on_the_device)
{
    int cells[4] = {1, 2, 3, 4};
    int seen = 0;
    ferry_launch(stream, kernel("write_then_read"), ONE, ferry_inout(cells, 3), ferry_in(cells + 1, 3),
                 ferry_out(&seen, 1));
    assert_ok(ferry_wait(stream));
    assert_int_equal(seen, 99);
    assert_memory_equal(cells, ((int[]){1, 99, 3, 4}), sizeof cells);
}

TEST(overlapping_host_ranges_are_aligned_for_their_types_or_refused)
{
    _Alignas(128) float cells[8] = {0};
    void *inside = cells + 2;
    ferry_launch(stream, kernel("typed"), ONE, ferry_inout(cells + 1, 4), ferry_null(), ferry_null(),
                 ferry_inout(inside, 1));
    assert_ok(ferry_wait(stream));
    assert_true(cells[0] == 0 && cells[1] == 1 && cells[4] == 1 && cells[5] == 0);
    assert_refused(stream,
                   ferry_launch(stream, kernel("typed"), ONE, ferry_inout(cells + 1, 4), ferry_null(), ferry_null(),
                                ferry_inout(cells, 2)),
                   FERRY_ERR_INVALID, "*vectors", "4 bytes into", "aligned to 16");
}

TEST(two_pointers_into_one_allocation_alias)
{
    int *arena = ferry_alloc(device, FERRY_MEM_DEVICE, 8 * sizeof *arena);
    int cells[8];
    ferry_fill(stream, arena, &(int){0}, sizeof(int), 8);
    ferry_launch(stream, kernel("write_then_read"), ONE, arena + 3, arena + 4, ferry_out(arena + 7, 1));
    assert_ok(ferry_copy_wait(stream, cells, arena, sizeof cells));
    assert_memory_equal(cells, ((int[]){0, 0, 0, 0, 99, 0, 0, 99}), sizeof cells);
    assert_ok(ferry_free(arena));
}

TEST(interior_pointers_work_with_local_memory)
{
    int cells[140];
    for (int i = 0; i < 140; i++)
        cells[i] = i;
    int *arena = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof cells);
    ferry_copy(stream, arena, cells, sizeof cells);
    ferry_launch(stream, kernel("reverse"), ferry_blocks(2, 32), arena + 3, arena + 71, ferry_local(32 * sizeof(int)));
    assert_ok(ferry_copy_wait(stream, cells, arena, sizeof cells));
    for (int i = 0; i < 64; i++)
        assert_int_equal(cells[71 + i], 1000 + 3 + i / 32 * 32 + 31 - i % 32);
    assert_true(cells[70] == 70 && cells[135] == 135);
    assert_ok(ferry_free(arena));
}

TEST(a_pointer_that_is_misaligned_for_its_vector_is_refused)
{
    float *cells = ferry_alloc(device, FERRY_MEM_DEVICE, 64);
    assert_refused(stream,
                   ferry_launch(stream, kernel("typed"), ONE, cells + 1, ferry_null(), ferry_null(), ferry_null()),
                   FERRY_ERR_INVALID, "4 bytes into", "aligned to 16");
    assert_ok(ferry_free(cells));
}

/* Ferry cannot know what is pasted from one of the compiler's own macros, so it does not rewrite this. */
static ferry_kernel *adder_without_offsets(void)
{
    static const char source[] = "#define CAT(a, b) a##b\n#define JOIN(a, b) CAT(a, b)\n"
                                 "kernel void add(global int *to, global const int *from)\n"
                                 "{ to[0] += from[0] * JOIN(1, CHAR_BIT) / 18; }";
    return ferry_kernel_get(ferry_build_text(device, source, NULL), "add");
}

TEST(a_kernel_that_cannot_be_rewritten_takes_any_pointer_or_else_only_a_lone_aligned_one)
{
    int *arena = ferry_alloc(device, FERRY_MEM_DEVICE, 2048 * sizeof *arena);
    const int five = 5;
    int sum = 0;
    ferry_kernel *add = adder_without_offsets();
    ferry_fill(stream, arena, &(int){1}, sizeof(int), 2048);
    ferry_launch(stream, add, ferry_blocks(1, 1), arena + 1024, ferry_in(&five, 1));
    assert_ok(ferry_copy_wait(stream, &sum, arena + 1024, sizeof sum));
    assert_int_equal(sum, 6);
    if (address_is_available(&device->driver, NULL)) {
        ferry_launch(stream, add, ferry_blocks(1, 1), arena + 3, ferry_in(&five, 1));
        ferry_launch(stream, add, ferry_blocks(1, 1), arena + 1024, arena + 3);
        assert_ok(ferry_copy_wait(stream, &sum, arena + 1024, sizeof sum));
        assert_int_equal(sum, 12);
    } else {
        assert_refused(stream, ferry_launch(stream, add, ferry_blocks(1, 1), arena + 3, ferry_in(&five, 1)),
                       FERRY_ERR_UNSUPPORTED, "*to", "rewritten");
        assert_refused(stream, ferry_launch(stream, add, ferry_blocks(1, 1), arena + 1024, arena),
                       FERRY_ERR_UNSUPPORTED, "only one");
    }
    assert_ok(ferry_free(arena));
}

/* Many rounds, since what a launch borrows is destroyed on the driver's thread, at about the time of the copy. */
TEST(copies_may_follow_launches_that_borrow_the_inside_of_an_allocation)
{
    const size_t parts = 16;
    const size_t part = 1024;
    int *arena = ferry_alloc(device, FERRY_MEM_DEVICE, parts * part * sizeof *arena);
    int *one = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof *one);
    ferry_kernel *add = adder_without_offsets();
    ferry_fill(stream, arena, &(int){0}, sizeof(int), parts * part);
    ferry_fill(stream, one, &(int){1}, sizeof(int), 1);
    for (size_t round = 0; round < 500 * parts; round++) {
        int *inside = arena + round % parts * part;
        int sum = 0;
        ferry_launch(stream, add, ferry_blocks(1, 1), inside, one);
        assert_ok(ferry_copy_wait(stream, &sum, inside, sizeof sum));
        assert_int_equal(sum, round / parts + 1);
    }
    assert_ok(ferry_free(one));
    assert_ok(ferry_free(arena));
}

TEST(a_launch_whose_host_arrays_do_not_fit_is_refused_and_changes_nothing)
{
    ferry_device *own = ferry_open_with(.discrete = true, .memory_limit = 4096);
    static float x[1000];
    static float y[1000] = {7};
    ferry_kernel *saxpy = ferry_kernel_get(ferry_build_file(own, KERNELS_PATH, NULL), "saxpy");
    ferry_launch(ferry_default_stream(own), saxpy, ONE, 2, ferry_in(x, 1000), ferry_out(y, 1000), 1000);
    ferry_memory_usage usage;
    assert_ok(ferry_memory_describe(own, &usage));
    assert_int_equal(usage.in_use, 0);
    assert_error(ferry_close(own), FERRY_ERR_OUT_OF_MEMORY, "kernel 'saxpy'", "4000 bytes");
    assert_true(y[0] == 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(host_arrays_are_shipped_for_each_launch_in_order),
        cmocka_unit_test(each_launch_gets_its_own_arguments_whatever_the_last_one_had),
        cmocka_unit_test(nothing_to_ship_and_nothing_to_run_succeed),
        cmocka_unit_test(overlapping_host_ranges_alias_on_the_device),
        cmocka_unit_test(overlapping_host_ranges_are_aligned_for_their_types_or_refused),
        cmocka_unit_test(two_pointers_into_one_allocation_alias),
        cmocka_unit_test(interior_pointers_work_with_local_memory),
        cmocka_unit_test(a_pointer_that_is_misaligned_for_its_vector_is_refused),
        cmocka_unit_test(a_kernel_that_cannot_be_rewritten_takes_any_pointer_or_else_only_a_lone_aligned_one),
        cmocka_unit_test(copies_may_follow_launches_that_borrow_the_inside_of_an_allocation),
        cmocka_unit_test(a_launch_whose_host_arrays_do_not_fit_is_refused_and_changes_nothing),
    };
    return RUN_DEVICE_TESTS(tests);
}
