#include "managed/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static uint32_t *counting_array(size_t ranges)
{
    uint32_t *values = malloc(ranges * RANGE_BYTES);
    for (size_t i = 0; i < ranges * WORDS; i++)
        values[i] = (uint32_t)i;
    return values;
}

TEST(only_what_was_invalidated_is_uploaded_again)
{
    const fixture on = fixture_with_budget(0);
    uint32_t *values = counting_array(8);
    uint32_t seen = 0;
    assert_ok(ferry_mirror(on.device, .host = values, .bytes = 8 * RANGE_BYTES));
    ferry_launch(on.stream, on.mix_in, grid_for(1), ferry_inout(&seen, 1), values + 5 * WORDS, 1);
    assert_int_equal(traffic_of(&on).upload_bytes, 8 * RANGE_BYTES);

    values[5 * WORDS] = 1;
    assert_ok(ferry_invalidate(values + 5 * WORDS, sizeof *values));
    ferry_launch(on.stream, on.mix_in, grid_for(1), ferry_inout(&seen, 1), values + 5 * WORDS, 1);
    assert_int_equal(traffic_of(&on).upload_bytes, 9 * RANGE_BYTES);
    assert_int_equal(seen, 15 * WORDS + 1);
    assert_ok(ferry_close(on.device));
    free(values);
}

static void write_on_both_sides(ferry_device *opened, size_t misalignment)
{
    const fixture on = fixture_on(opened);
    uint32_t *whole = counting_array(4);
    uint32_t *values = whole + misalignment;
    assert_ok(ferry_mirror(on.device, .host = values, .bytes = 3 * RANGE_BYTES));
    ferry_launch(on.stream, on.add, grid_for(3 * WORDS), values, 1, 3 * WORDS);
    assert_ok(ferry_bring_to_host(values, RANGE_BYTES, FERRY_HOST_READS));
    assert_counts_from(values, WORDS, misalignment + 1);

    /* In a page range that the device has written and the host has not fetched. */
    assert_ok(ferry_wait(on.stream));
    values[2 * WORDS] = 0;
    assert_ok(ferry_invalidate(values + 2 * WORDS, sizeof *values));
    ferry_launch(on.stream, on.add, grid_for(3 * WORDS), values, 1, 3 * WORDS);
    assert_ok(ferry_unmirror(values));
    assert_counts_from(values, 2 * WORDS, misalignment + 2);
    assert_int_equal(values[2 * WORDS], 1);
    assert_counts_from(values + 2 * WORDS + 1, WORDS - 1, misalignment + 2 * WORDS + 3);

    assert_refused(on.stream, ferry_launch(on.stream, on.add, grid_for(1), values, 1, 1), FERRY_ERR_INVALID,
                   "ordinary host memory");
    assert_ok(ferry_close(on.device));
    free(whole);
}

TEST(writes_of_both_sides_come_together)
{
    write_on_both_sides(ferry_open_with(.discrete = true), 1);
    write_on_both_sides(ferry_open(NULL), 0);
    write_on_both_sides(ferry_open(NULL), 1);
}

TEST(a_read_only_file_streams_through_a_small_budget)
{
    const fixture on = fixture_with_budget(3);
    uint32_t *values = counting_array(12);
    FILE *file = tmpfile();
    assert_int_equal(fwrite(values, RANGE_BYTES, 12, file), 12);
    fflush(file);
    uint32_t *mapped = mmap(NULL, 12 * RANGE_BYTES, PROT_READ, MAP_PRIVATE, fileno(file), 0);
    assert_ok(ferry_mirror(on.device, .host = mapped, .bytes = 12 * RANGE_BYTES, .read_only = true));
    for (size_t i = 0; i < 12; i++)
        ferry_launch(on.stream, on.mix_in, grid_for(WORDS), ferry_inout(values + i * WORDS, WORDS),
                     ferry_in(mapped + i * WORDS, WORDS), WORDS);
    assert_ok(ferry_wait(on.stream));
    for (size_t i = 0; i < 12 * WORDS; i++)
        assert_int_equal(values[i], 4 * i);

    assert_refused(on.stream, add_to_ranges(&on, mapped, 0, 1), FERRY_ERR_INVALID, "read-only");
    assert_refused(on.stream, ferry_copy(on.stream, mapped, values, 4), FERRY_ERR_INVALID, "read-only");
    assert_ok(ferry_unmirror(mapped));
    assert_ok(ferry_close(on.device));
    munmap(mapped, 12 * RANGE_BYTES);
    fclose(file);
    free(values);
}

TEST(a_wrong_mirror_is_refused)
{
    const fixture on = fixture_with_budget(0);
    char bytes[300] = {0};
    char elsewhere[200];
    assert_ok(ferry_mirror(on.device, .host = bytes + 100, .bytes = 100));
    assert_error(ferry_mirror(on.device, .host = bytes + 150, .bytes = 10), FERRY_ERR_INVALID,
                 "already in the mirrored");
    assert_error(ferry_mirror(on.device, .host = bytes, .bytes = 101), FERRY_ERR_INVALID, "run into the mirrored");
    assert_error(ferry_mirror(on.device, .host = managed_ranges(&on, 1), .bytes = 4), FERRY_ERR_INVALID,
                 "already in the managed");
    assert_error(ferry_mirror(on.device, .host = bytes), FERRY_ERR_INVALID, "0 bytes");
    assert_refused(on.stream, ferry_copy(on.stream, elsewhere, bytes, 200), FERRY_ERR_INVALID, "run into the mirrored");
    assert_error(ferry_free(bytes + 100), FERRY_ERR_INVALID, "ferry_unmirror");
    assert_error(ferry_unmirror(bytes + 101), FERRY_ERR_INVALID, "1 bytes into");
    assert_ok(ferry_unmirror(bytes + 100));
    assert_error(ferry_unmirror(bytes + 100), FERRY_ERR_INVALID, "ordinary host memory");
    assert_ok(ferry_close(on.device));
}

/* The host counts in the first word while kernels, given a bare pointer, count in eight others. */
static void count_beside_kernels(ferry_device *opened, uint32_t *values)
{
    static const char source[] = "kernel void count(global void *p) { *(global uint8 *)p += 1; }";
    ferry_kernel *count = ferry_kernel_get(ferry_build_text(opened, source, NULL), "count");
    ferry_stream *queue = ferry_default_stream(opened);
    volatile uint32_t *own = values;
    uint32_t expected = values[0];
    const uint32_t before = values[WORDS + 7];
    for (int i = 0; i < 20; i++) {
        assert_ok(ferry_launch(queue, count, ferry_exactly(1), values + WORDS));
        do
            assert_int_equal((*own)++, expected++);
        while (ferry_wait_for(queue, 0) == FERRY_PENDING);
    }
    assert_int_equal(values[0], expected);
    assert_int_equal(values[WORDS + 7], before + 20);
}

TEST(a_launch_on_memory_that_does_not_move_keeps_what_others_write_meanwhile)
{
    ferry_device *opened = ferry_open(NULL);
    uint32_t *mapped = ferry_alloc(opened, FERRY_MEM_MAPPED, 2 * RANGE_BYTES);
    memset(mapped, 0, 2 * RANGE_BYTES);
    count_beside_kernels(opened, mapped);
    assert_ok(ferry_free(mapped));

    /* Only one of the eight starts is aligned for the kernel's vectors. At the others it gets a copy. */
    uint32_t *whole = counting_array(3);
    for (size_t start = 0; start < 8 && ferry_device_describe(opened)->uses_host_memory_in_place; start++) {
        assert_ok(ferry_mirror(opened, .host = whole + start, .bytes = 2 * RANGE_BYTES));
        count_beside_kernels(opened, whole + start);
        assert_ok(ferry_unmirror(whole + start));
    }
    assert_ok(ferry_close(opened));
    free(whole);
}

TEST(a_pointer_at_an_odd_offset_into_a_mirror_needs_no_copy_in_shared_memory)
{
    const fixture on = fixture_on(ferry_open(NULL));
    uint32_t *values = counting_array(4);
    assert_ok(ferry_mirror(on.device, .host = values, .bytes = 4 * RANGE_BYTES));
    ferry_launch(on.stream, on.add, grid_for(2), values + 1001, 5, 2);
    assert_ok(ferry_unmirror(values));
    assert_memory_equal(values + 1000, ((uint32_t[]){1000, 1006, 1007, 1003}), 4 * sizeof *values);
    ferry_memory_usage usage;
    assert_ok(ferry_memory_describe(on.device, &usage));
    assert_int_equal(usage.pooled == 0, ferry_device_describe(on.device)->uses_host_memory_in_place);
    assert_ok(ferry_close(on.device));
    free(values);
}

TEST(a_new_mirror_has_what_a_queued_download_brings)
{
    const fixture on = fixture_with_budget(0);
    uint32_t *values = counting_array(1);
    uint32_t *source = ferry_alloc(on.device, FERRY_MEM_DEVICE, RANGE_BYTES);
    ferry_fill(on.stream, source, &(uint32_t){40}, sizeof *source, WORDS);
    ferry_copy(on.stream, values, source, RANGE_BYTES);
    assert_ok(ferry_mirror(on.device, .host = values, .bytes = RANGE_BYTES));
    ferry_launch(on.stream, on.add, grid_for(WORDS), values, 2, WORDS);
    assert_ok(ferry_unmirror(values));
    assert_true(values[0] == 42 && values[WORDS - 1] == 42);
    assert_ok(ferry_close(on.device));
    free(values);
}

TEST(closing_the_device_brings_a_mirror_back)
{
    const fixture on = fixture_with_budget(0);
    uint32_t *values = counting_array(2);
    assert_ok(ferry_mirror(on.device, .host = values, .bytes = 2 * RANGE_BYTES));
    ferry_launch(on.stream, on.add, grid_for(2 * WORDS), values, 2, 2 * WORDS);
    assert_ok(ferry_close(on.device));
    assert_true(values[0] == 2 && values[2 * WORDS - 1] == 2 * WORDS + 1);
    free(values);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_was_invalidated_is_uploaded_again),
        cmocka_unit_test(writes_of_both_sides_come_together),
        cmocka_unit_test(a_read_only_file_streams_through_a_small_budget),
        cmocka_unit_test(a_wrong_mirror_is_refused),
        cmocka_unit_test(closing_the_device_brings_a_mirror_back),
        cmocka_unit_test(a_new_mirror_has_what_a_queued_download_brings),
        cmocka_unit_test(a_launch_on_memory_that_does_not_move_keeps_what_others_write_meanwhile),
        cmocka_unit_test(a_pointer_at_an_odd_offset_into_a_mirror_needs_no_copy_in_shared_memory),
    };
    return RUN_TESTS(tests);
}
