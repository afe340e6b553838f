#include "driver/loader.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

#define ROOM ((size_t)12 << 20)

typedef struct {
    size_t row_bytes, rows, slices;
    size_t to_row, to_slice, from_row, from_slice;
} box;

static const box boxes[] = {
    {5, 7, 1, 9, 63, 16, 112},
    {5, 3, 4, 8, 32, 5, 15},
    {5, 3, 4, 8, 21, 7, 23}, /* slices that are no whole number of rows */
    {6, 4, 3, 6, 30, 6, 24}, /* whole slices, with gaps between them */
    {6, 1, 5, 6, 10, 6, 7},  /* one row in each slice */
    {1000, 3000, 1, 1024, 3072000, 1001, 3003000},
    {700001, 3, 2, 700100, 2200000, 700001, 2100005}, /* rows longer than a piece of the ring */
    {100, 50, 700, 128, 6400, 100, 5100},
};

static void copy_by_loops(char *to, const char *from, const box *shape)
{
    for (size_t z = 0; z < shape->slices; z++) {
        for (size_t y = 0; y < shape->rows; y++)
            memcpy(to + z * shape->to_slice + y * shape->to_row, from + z * shape->from_slice + y * shape->from_row,
                   shape->row_bytes);
    }
}

static void check_boxes(char *to, char *from)
{
    char *source = random_bytes(ROOM, 1);
    char *expected = random_bytes(ROOM, 2);
    char *actual = malloc(ROOM);
    ferry_copy(stream, from, source, ROOM);
    assert_ok(ferry_copy_wait(stream, to, expected, ROOM));
    for (size_t i = 0; i < sizeof boxes / sizeof *boxes; i++) {
        const box *shape = &boxes[i];
        ferry_copy_strided(stream, .to = to + 11 * i, .from = from + 3, .row_bytes = shape->row_bytes,
                           .rows = shape->rows, .slices = shape->slices, .to_row_pitch = shape->to_row,
                           .to_slice_pitch = shape->to_slice, .from_row_pitch = shape->from_row,
                           .from_slice_pitch = shape->from_slice);
        copy_by_loops(expected + 11 * i, source + 3, shape);
        assert_ok(ferry_copy_wait(stream, actual, to, ROOM));
        assert_true(memcmp(actual, expected, ROOM) == 0);
    }
    free(source);
    free(expected);
    free(actual);
}

TEST(boxes_arrive_and_gaps_are_left_alone_between_all_kinds)
{
    ferry_device *other = ferry_open(NULL);
    char *places[2][4];
    for (size_t end = 0; end < 2; end++) {
        places[end][0] = malloc(ROOM);
        places[end][1] = ferry_alloc(device, FERRY_MEM_DEVICE, ROOM);
        places[end][2] = ferry_alloc(device, FERRY_MEM_PINNED, ROOM);
        places[end][3] = ferry_alloc(other, FERRY_MEM_DEVICE, ROOM);
    }
    for (size_t pair = 0; pair < 16; pair++)
        check_boxes(places[0][pair / 4], places[1][pair % 4]);
    for (size_t end = 0; end < 2; end++) {
        free(places[end][0]);
        assert_ok(ferry_free(places[end][1]));
        assert_ok(ferry_free(places[end][2]));
    }
    assert_ok(ferry_close(other));
}

static loader_functions real_driver;

static cl_int refuse_tall_boxes(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                                const size_t *to_origin, const size_t *region, size_t from_row, size_t from_slice,
                                size_t to_row, size_t to_slice, cl_uint wait_count, const cl_event *waits,
                                cl_event *done)
{
    if (region[1] * region[2] > 1000)
        return CL_INVALID_VALUE;
    if (region[0] < 6)
        return CL_MEM_COPY_OVERLAP;
    return real_driver.EnqueueCopyBufferRect(queue, from, to, from_origin, to_origin, region, from_row, from_slice,
                                             to_row, to_slice, wait_count, waits, done);
}

TEST(a_box_that_the_driver_refuses_goes_in_parts)
{
    char *to = ferry_alloc(device, FERRY_MEM_DEVICE, ROOM);
    char *from = ferry_alloc(device, FERRY_MEM_DEVICE, ROOM);
    real_driver = cl;
    cl.EnqueueCopyBufferRect = refuse_tall_boxes;
    check_boxes(to, from);
    cl.EnqueueCopyBufferRect = real_driver.EnqueueCopyBufferRect;
    assert_ok(ferry_free(to));
    assert_ok(ferry_free(from));
}

TEST(one_half_of_a_matrix_copies_onto_the_other)
{
    char matrix[] = "ab..cd..ef..";
    char *cells = ferry_alloc(device, FERRY_MEM_DEVICE, 12);
    ferry_copy(stream, cells, matrix, 12);
    ferry_copy_strided(stream, .to = cells + 2, .from = cells, .row_bytes = 2, .rows = 3, .to_row_pitch = 4,
                       .from_row_pitch = 4);
    assert_ok(ferry_copy_wait(stream, matrix, cells, 12));
    assert_string_equal(matrix, "ababcdcdefef");
    assert_refused(stream,
                   ferry_copy_strided(stream, .to = cells + 3, .from = cells, .row_bytes = 2, .rows = 2,
                                      .to_row_pitch = 4, .from_row_pitch = 4),
                   FERRY_ERR_INVALID, "overlap");
    assert_ok(ferry_free(cells));
}

static void check_box_within(char *cells, size_t room, size_t to, size_t from, const box *shape)
{
    char *expected = random_bytes(room, to);
    char *actual = malloc(room);
    ferry_copy(stream, cells, expected, room);
    ferry_copy_strided(stream, .to = cells + to, .from = cells + from, .row_bytes = shape->row_bytes,
                       .rows = shape->rows, .slices = shape->slices, .to_row_pitch = shape->to_row,
                       .to_slice_pitch = shape->to_slice, .from_row_pitch = shape->from_row,
                       .from_slice_pitch = shape->from_slice);
    assert_ok(ferry_copy_wait(stream, actual, cells, room));
    copy_by_loops(expected + to, expected + from, shape);
    assert_memory_equal(actual, expected, room);
    free(expected);
    free(actual);
}

TEST(boxes_in_one_allocation_may_interleave_and_differ_in_pitch)
{
    const size_t room = 1024;
    char *cells = ferry_alloc(device, FERRY_MEM_DEVICE, room);
    check_box_within(cells, room, 500, 3, &(box){5, 7, 1, 9, 63, 16, 112});
    check_box_within(cells, room, 500, 3, &(box){5, 3, 4, 8, 32, 8, 40});
    check_box_within(cells, room, 4, 0, &(box){4, 6, 1, 8, 48, 16, 96});
    check_box_within(cells, room, 4, 0, &(box){4, 2, 3, 8, 32, 8, 48});
    check_box_within(cells, room, 16, 0, &(box){4, 2, 3, 8, 32, 8, 32});
    assert_ok(ferry_free(cells));
}

TEST(a_bad_box_is_refused)
{
    char host[64];
    char *cells = ferry_alloc(device, FERRY_MEM_DEVICE, 20);
    assert_refused(
        stream, ferry_copy_strided(stream, .to = host, .from = cells, .row_bytes = 8, .rows = 2, .from_row_pitch = 4),
        FERRY_ERR_INVALID, "from_row_pitch is 4");
    assert_refused(stream,
                   ferry_copy_strided(stream, .to = host, .from = cells, .row_bytes = 2, .rows = 2, .slices = 2,
                                      .to_slice_pitch = 3),
                   FERRY_ERR_INVALID, "to_slice_pitch is 3");
    assert_refused(stream,
                   ferry_copy_strided(stream, .to = host, .from = cells + 8, .row_bytes = 8, .rows = 2,
                                      .from_row_pitch = (size_t)-8),
                   FERRY_ERR_INVALID, "from_row_pitch is negative");
    assert_refused(
        stream, ferry_copy_strided(stream, .to = host, .from = cells, .row_bytes = 5, .rows = 3, .from_row_pitch = 8),
        FERRY_ERR_INVALID, "1 past the end");
    assert_refused(stream, ferry_copy_strided(stream, .to = host, .from = cells, .row_bytes = SIZE_MAX / 2, .rows = 4),
                   FERRY_ERR_INVALID, "more than any array");
    assert_ok(ferry_copy_strided(stream, .to = host, .from = cells, .row_bytes = 5, .rows = 0));
    assert_ok(ferry_free(cells));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_arrive_and_gaps_are_left_alone_between_all_kinds),
        cmocka_unit_test(a_box_that_the_driver_refuses_goes_in_parts),
        cmocka_unit_test(one_half_of_a_matrix_copies_onto_the_other),
        cmocka_unit_test(boxes_in_one_allocation_may_interleave_and_differ_in_pitch),
        cmocka_unit_test(a_bad_box_is_refused),
    };
    return RUN_DEVICE_TESTS(tests);
}
