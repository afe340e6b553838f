#include "driver/loader.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

#define ROOM ((size_t)1 << 18)

static void check_fills(char *to)
{
    static const size_t value_sizes[] = {1, 2, 3, 4, 8, 12, 100, 128};
    static const size_t offsets[] = {0, 1, 128};
    char *expected = random_bytes(ROOM, 1);
    char *actual = malloc(ROOM);
    assert_ok(ferry_copy_wait(stream, to, expected, ROOM));
    for (size_t i = 0; i < 48; i++) {
        const size_t size = value_sizes[i % 8];
        const size_t offset = offsets[i / 8 % 3];
        const size_t count = i < 24 ? 3 : (ROOM - 1000) / size;
        char *value = random_bytes(size, i);
        for (size_t k = 0; k < count; k++)
            memcpy(expected + offset + k * size, value, size);
        ferry_fill(stream, to + offset, value, size, count);
        memset(value, 0, size);
        free(value);
        assert_ok(ferry_copy_wait(stream, actual, to, ROOM));
        assert_true(memcmp(actual, expected, ROOM) == 0);
    }
    free(expected);
    free(actual);
}

TEST(any_value_fills_any_kind_at_any_alignment)
{
    ferry_device *other = ferry_open(NULL);
    char *ordinary = malloc(ROOM);
    check_fills(ordinary);
    free(ordinary);
    char *own[] = {ferry_alloc(device, FERRY_MEM_DEVICE, ROOM), ferry_alloc(device, FERRY_MEM_PINNED, ROOM),
                   ferry_alloc(other, FERRY_MEM_DEVICE, ROOM)};
    for (size_t i = 0; i < 3; i++) {
        check_fills(own[i]);
        assert_ok(ferry_free(own[i]));
    }
    assert_ok(ferry_close(other));
}

static loader_functions real_driver;

static cl_int fill_within_31_bits(cl_command_queue queue, cl_mem buffer, const void *value, size_t value_bytes,
                                  size_t offset, size_t bytes, cl_uint wait_count, const cl_event *waits,
                                  cl_event *done)
{
    if (offset + bytes > INT32_MAX)
        return CL_OUT_OF_RESOURCES;
    return real_driver.EnqueueFillBuffer(queue, buffer, value, value_bytes, offset, bytes, wait_count, waits, done);
}

/* Only the far end of the allocation is touched, so it costs addresses and little memory. */
TEST(neither_a_fill_nor_poison_asks_the_driver_to_fill_past_2_gib)
{
    const size_t far = (size_t)1 << 31;
    if (ferry_device_describe(device)->largest_allocation < far + far / 4)
        skip();
    ferry_device *checked = ferry_open_with(.check = true);
    ferry_stream *on = ferry_default_stream(checked);
    ferry_kernel *set =
        ferry_kernel_get(ferry_build_text(checked, "kernel void set(global char *x) { *x = 1; }", NULL), "set");
    char *bytes = ferry_alloc(checked, FERRY_MEM_DEVICE, far + 4);
    assert_made(bytes);
    char seen[4] = {0};
    real_driver = cl;
    cl.EnqueueFillBuffer = fill_within_31_bits;
    ferry_fill(on, bytes + far, "\7", 1, 4);
    ferry_launch(on, set, ferry_exactly(1), ferry_out(bytes + far, 3));
    const ferry_status status = ferry_copy_wait(on, seen, bytes + far, 4);
    cl.EnqueueFillBuffer = real_driver.EnqueueFillBuffer;
    assert_ok(status);
    assert_memory_equal(seen, "\1\xFF\xFF\7", 4);
    assert_ok(ferry_free(bytes));
    assert_ok(ferry_close(checked));
}

TEST(a_bad_fill_is_refused)
{
    int *cells = ferry_alloc(device, FERRY_MEM_DEVICE, 40);
    const int zero = 0;
    assert_refused(stream, ferry_fill(stream, cells, &zero, sizeof zero, 11), FERRY_ERR_INVALID, "4 past the end");
    assert_refused(stream, ferry_fill(stream, cells, &zero, sizeof zero, SIZE_MAX / 4 + 2), FERRY_ERR_INVALID,
                   "past the end");
    assert_refused(stream, ferry_fill(stream, cells, &zero, 129, 1), FERRY_ERR_INVALID, "129 bytes");
    assert_refused(stream, ferry_fill(stream, cells, NULL, 4, 1), FERRY_ERR_INVALID, "value is NULL");
    assert_refused(stream, ferry_fill(stream, cells, cells, 4, 1), FERRY_ERR_INVALID, "device memory");
    assert_ok(ferry_fill(stream, cells, &zero, sizeof zero, 0));
    assert_ok(ferry_free(cells));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_value_fills_any_kind_at_any_alignment),
        cmocka_unit_test(neither_a_fill_nor_poison_asks_the_driver_to_fill_past_2_gib),
        cmocka_unit_test(a_bad_fill_is_refused),
    };
    return RUN_DEVICE_TESTS(tests);
}
