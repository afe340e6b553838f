/* What the macros learn from a call's text: the types of its pointers, and the zeros that were computed. */
#include "support/arrays.h"

#define assert_doubles_refused(status, name)                                                                     \
    assert_refused(stream, status, FERRY_ERR_INVALID, "macros.c:", ("'" name "' points to double"), "FERRY_F64", \
                   "void *")

TEST(a_pointer_of_another_type_is_refused_by_name)
{
    double wrong[2][2] = {{4, 3}, {2, 1}};
    double *flat = wrong[0];
    float x[4] = {0};
    float y[4] = {0};
    assert_doubles_refused(ferry_sort(stream, FERRY_F32, flat, 4), "keys");
    assert_doubles_refused(ferry_sort(stream, FERRY_U64, flat, 4), "keys");
    assert_doubles_refused(ferry_sum(stream, FERRY_F32, flat, x, 4), "result");
    assert_doubles_refused(ferry_sum(stream, FERRY_F32, y, (const double *)flat, 4), "in");
    assert_doubles_refused(ferry_prefix_sum(stream, FERRY_F32, flat, x, 4), "out");
    assert_doubles_refused(ferry_prefix_sum(stream, FERRY_F32, y, flat + 1, 2), "in");
    assert_doubles_refused(ferry_matmul(stream, FERRY_F32, wrong, x, x, 2, 2, 2), "c");
    assert_doubles_refused(ferry_matmul(stream, FERRY_F32, y, wrong, x, 2, 2, 2), "a");
    assert_doubles_refused(ferry_matmul(stream, FERRY_F32, y, x, wrong, 2, 2, 2), "b");
    assert_doubles_refused(ferry_random_bits(stream, FERRY_U32, flat, 4, .seed = 1), "out");
    assert_doubles_refused(ferry_random_below(stream, FERRY_U32, flat, 4, 9, .seed = 1), "out");
    assert_doubles_refused(ferry_random_uniform(stream, FERRY_F32, flat, 4, 0, 1, .seed = 1), "out");
    assert_doubles_refused(ferry_random_normal(stream, FERRY_F32, flat, 4, 0, 1, .seed = 1), "out");
    assert_doubles_refused(ferry_map(stream, .out = y, .type = FERRY_F32, .count = 4, .expression = "u",
                                     .inputs = {ferry_array_of("u", FERRY_F32, flat)}),
                           "u");
    assert_doubles_refused(ferry_map(stream, .out = y, .type = FERRY_F32, .count = 4, .expression = "u",
                                     .inputs = {ferry_scalar_from_of("u", FERRY_F32, flat)}),
                           "u");
    assert_memory_equal(wrong, ((const double[]){4, 3, 2, 1}), sizeof wrong);

    float *result = y;
    assert_refused(stream, ferry_sum(stream, FERRY_F32, &result, x, 4), FERRY_ERR_INVALID, "points to a pointer");
}

TEST(untyped_pointers_and_the_other_signedness_fit)
{
    struct {
        uint32_t first, second;
    } pair = {1, 2};
    const int32_t numbers[] = {3, 4};
    uint32_t sums[5];
    assert_ok(ferry_sum(stream, FERRY_U32, &sums[0], &pair, 2));
    assert_ok(ferry_sum(stream, FERRY_U32, &sums[1], numbers, 2));
    assert_ok(ferry_sum(stream, FERRY_U32, (char *)&sums[2], (const void *)numbers, 1));
    assert_ok(ferry_sum(stream, ferry_type_of(sums), &sums[3], NULL, 0));
    assert_ok(ferry_sum(stream, FERRY_U32, &sums[4], (const uint32_t[]){1, 2, 3, 4, 5}, 5));
    assert_ok(ferry_wait(stream));
    assert_elements(sums, (const uint32_t[]){3, 7, 3, 0, 15}, FERRY_U32, 5);
}

TEST(each_argument_is_evaluated_once)
{
    const uint32_t numbers[] = {3, 4};
    uint32_t sum;
    int calls[5] = {0};
    assert_ok(ferry_sum((calls[0]++, stream), (calls[1]++, FERRY_U32), (calls[2]++, &sum), &numbers[calls[3]++],
                        (calls[4]++, 2)));
    assert_elements(&sum, &(uint32_t){7}, FERRY_U32, 1);
    const ferry_input input = ferry_array_of("u", (calls[0]++, FERRY_U32), &numbers[calls[1]++]);
    assert_ptr_equal(input.value.as.pointer, numbers + 1);
    assert_memory_equal(calls, ((const int[]){2, 2, 1, 1, 1}), sizeof calls);
}

TEST(the_value_of_any_pointer_is_that_pointer)
{
    struct point {
        float x, y;
    } points[2];
    struct hidden *hidden = (struct hidden *)points;
    const struct point *volatile decayed = points;
    void *untyped = points;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): this is the mistake under test */
    const ferry_arg pointers[] = {ferry_value(hidden), ferry_value(decayed), ferry_value(untyped)};
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(pointers[i].kind, FERRY_ARG_POINTER);
        assert_ptr_equal(pointers[i].as.pointer, points);
    }
    /* Each is as large as a pointer. */
    const float pair[2] = {0};
    const ferry_arg values[] = {ferry_value(points[0]), ferry_value(pair), ferry_value((struct point){1, 2})};
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(values[i].kind, FERRY_ARG_VALUE);
}

TEST(a_selection_with_no_room_left_only_counts)
{
    const uint32_t in[] = {1, 2, 3};
    uint32_t out[] = {7, 7, 7};
    uint64_t indices[] = {7, 7, 7};
    uint64_t selected = 0;
    const struct {
        size_t capacity;
    } full = {0};
    assert_ok(ferry_select(stream, .out = out, .type = FERRY_U32, .in = in, .count = 3, .predicate = "max(x, 0u) > 1",
                           .indices = indices, .capacity = full.capacity, .selected = &selected));
    assert_elements(&selected, &(uint64_t){2}, FERRY_U64, 1);
    assert_true(out[0] == 7 && indices[0] == 7);

    /* The word alone, as in another member's value, is no capacity. A plain 0 is the default. */
    assert_ok(ferry_select(stream, .out = out, .type = FERRY_U32, .in = in, .count = 3 + full.capacity,
                           .predicate = "max(x, 0u) > 1"));
    assert_elements(out, (const uint32_t[]){2, 3}, FERRY_U32, 2);
    assert_ok(ferry_select(stream, .out = out, .type = FERRY_U32, .in = in + 2, .count = 1, .capacity = 0,
                           .predicate = "max(x, 0u) > 1"));
    assert_elements(out, &(uint32_t){3}, FERRY_U32, 1);
    assert_ok(ferry_select(stream, .out = out, .type = FERRY_U32, .in = in + 1, .count = 1, .capacity = 0U,
                           .predicate = "max(x, 0u) > 1"));
    assert_elements(out, &(uint32_t){2}, FERRY_U32, 1);
}

TEST(only_a_members_own_initialiser_counts)
{
    static const struct {
        const char *written;
        size_t expected;
    } cases[] = {
        {".n = m", FERRY_ZERO},
        {".a = f(1, 2), . n=0 * m,", FERRY_ZERO},
        {".a = ',', .b = \"\\\"(\", .n = 0x0", FERRY_ZERO},
        {".n = 0", 0},
        {".n = 0 , .a = 1", 0},
        {".name = m, .a = b.n", 0},
        {".a = {.b = 1, .n = m}", 0},
        {".a = \", .n = m\"", 0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        size_t value = 0;
        ferry_keep_zero(&value, 0, "n", cases[i].written);
        assert_int_equal(value, cases[i].expected);
    }
}

static ferry_status fail_if_called(const ferry_chunk *chunk, void *user)
{
    (void)user;
    return ferry_set_error(FERRY_ERR_USER, "a chunk of %zu items", chunk->count);
}

TEST(other_computed_zeros_write_nothing)
{
    const size_t none = 0;
    const uint32_t in[] = {1, 2, 3};
    uint32_t out = 7;
    assert_ok(ferry_reduce(stream, .out = &out, .type = FERRY_U32, .in = in, .count = none, .segments = none));
    assert_refused(stream, ferry_reduce(stream, .out = &out, .type = FERRY_U32, .in = in, .count = 3, .segments = none),
                   FERRY_ERR_INVALID, "do not make 0 segments");
    assert_refused(stream,
                   ferry_copy_strided(stream, .to = &out, .from = in, .row_bytes = 4, .rows = 1, .slices = none),
                   FERRY_ERR_INVALID, ".slices was computed as 0");
    assert_ok(ferry_pipeline(stream, .work = fail_if_called, .arrays = {ferry_in(in, 3)}, .count = none));
    ferry_image *image =
        ferry_image_create(device, .channels = FERRY_IMAGE_RGBA, .type = FERRY_PIXEL_F32, .width = 1, .height = 1);
    if (image) {
        assert_refused(stream,
                       ferry_copy_pixels(stream, .to = &out, .from = image, .width = 1, .height = 1, .depth = none),
                       FERRY_ERR_INVALID, ".depth was computed as 0");
        assert_ok(ferry_image_free(image));
    }
    assert_elements(&out, &(uint32_t){7}, FERRY_U32, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pointer_of_another_type_is_refused_by_name),
        cmocka_unit_test(untyped_pointers_and_the_other_signedness_fit),
        cmocka_unit_test(each_argument_is_evaluated_once),
        cmocka_unit_test(the_value_of_any_pointer_is_that_pointer),
        cmocka_unit_test(a_selection_with_no_room_left_only_counts),
        cmocka_unit_test(only_a_members_own_initialiser_counts),
        cmocka_unit_test(other_computed_zeros_write_nothing),
    };
    return RUN_DEVICE_TESTS(tests);
}
