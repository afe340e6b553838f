#include "launch/kernels.h"
#include "os/thread.h"
#include "support/gate.h"

#include <math.h>
#include <string.h>

typedef struct {
    float weight;
    int steps[3];
} rule;

TEST(numbers_are_converted_to_their_parameters)
{
    int64_t out[8];
    ferry_launch(stream, kernel("numbers"), ONE, ferry_out(out, 8), -128, 255L, (char)7, -3.0, (size_t)UINT32_MAX,
                 INT64_MIN, 0x1p63, 0.1);
    assert_ok(ferry_wait(stream));
    const float tenth = 0.1f;
    int32_t bits;
    memcpy(&bits, &tenth, sizeof bits);
    const int64_t expected[] = {-128, 255, 7, -3, UINT32_MAX, INT64_MIN, INT64_MIN, bits};
    assert_memory_equal(out, expected, sizeof out);
}

static ferry_status launch_numbers_with(size_t position, ferry_arg changed)
{
    ferry_arg args[9] = {ferry_null()};
    for (size_t i = 1; i < 9; i++)
        args[i] = i == position ? changed : ferry_arg_of(0);
    return ferry_launch_args(stream, kernel("numbers"), ONE, args, 9);
}

TEST(a_number_that_would_change_is_refused_by_parameter_name)
{
    assert_refused(stream, launch_numbers_with(1, ferry_arg_of(128)), FERRY_ERR_INVALID, "argument 2 (char c)",
                   "-128 to 127");
    assert_refused(stream, launch_numbers_with(4, ferry_arg_of(2.5)), FERRY_ERR_INVALID, "int i", "fraction");
    assert_refused(stream, launch_numbers_with(4, ferry_arg_of(NAN)), FERRY_ERR_INVALID, "int i", "out of range");
    assert_refused(stream, launch_numbers_with(5, ferry_arg_of(-1)), FERRY_ERR_INVALID, "uint u", "-1 is out of range");
    assert_refused(stream, launch_numbers_with(5, ferry_arg_of(1ULL << 32)), FERRY_ERR_INVALID, "uint u", "4294967296");
    assert_refused(stream, launch_numbers_with(6, ferry_arg_of(UINT64_MAX)), FERRY_ERR_INVALID, "long l");
    assert_refused(stream, launch_numbers_with(7, ferry_arg_of(0x1p64)), FERRY_ERR_INVALID, "ulong ul");
    assert_refused(stream, launch_numbers_with(8, ferry_arg_of(1e300)), FERRY_ERR_INVALID, "float f", "out of range");
}

TEST(an_argument_of_the_wrong_kind_is_refused_with_the_right_one)
{
    const float real = 1;
    assert_refused(stream, launch_numbers_with(4, ferry_arg_of(&real)), FERRY_ERR_INVALID, "a pointer",
                   "Pass a number");
    assert_refused(stream, launch_numbers_with(4, ferry_value(real)), FERRY_ERR_INVALID, "float data", "as int");
    assert_refused(stream, launch_numbers_with(4, (ferry_arg){0}), FERRY_ERR_INVALID, "unset");
    assert_refused(stream, ferry_launch(stream, kernel("saxpy"), ONE, 1, 0, ferry_null(), 0), FERRY_ERR_INVALID, "*x",
                   "a number", "ferry_null()");
    assert_refused(stream, ferry_launch(stream, kernel("reverse"), ferry_blocks(1, 1), ferry_null(), ferry_null(), 64),
                   FERRY_ERR_INVALID, "*tile", "ferry_local(bytes)");
}

TEST(a_wrong_count_shows_the_signature)
{
    assert_refused(stream, ferry_launch(stream, kernel("saxpy"), ONE, 1), FERRY_ERR_INVALID,
                   "arguments.c:", "takes 4 arguments", "global const real *x", "given 1");
}

TEST(a_launch_takes_from_none_to_sixty_four_arguments_each_evaluated_once)
{
    int out = 0;
    int *cursor = &out;
    int first = 1;
    assert_ok(ferry_launch(stream, kernel("nothing"), ONE));
    ferry_launch(stream, kernel("sixty_four"), ONE, ferry_out(cursor++, 1), first++, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
                 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38,
                 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63);
    assert_ok(ferry_wait(stream));
    assert_int_equal(out, 13563);
    assert_true(cursor == &out + 1 && first == 2);
}

TEST(values_and_tables_are_taken_at_the_call)
{
    static const rule rules[2] = {{0}, {.weight = 100}};
    rule by_value = {.weight = 2, .steps = {0, 0, 5}};
    float vector[4] = {0, 0, 0, 1000};
    int table[3] = {0, 0, 10000};
    float out = 0;
    gate barrier = {0};
    gate_hold(&barrier, stream);
    assert_ok(ferry_launch(stream, kernel("apply"), ONE, ferry_out(&out, 1), ferry_value(by_value), ferry_in(rules, 2),
                           ferry_value(vector), ferry_value(table)));
    by_value.weight = vector[3] = 0;
    table[2] = 0;
    gate_open(&barrier);
    assert_ok(ferry_wait(stream));
    assert_true(out == 11110);
}

TEST(a_struct_of_another_size_is_refused)
{
    const struct {
        double weight;
        int steps[3];
    } wide[2] = {0};
    const rule right = {0};
    const float vector[4] = {0};
    assert_refused(stream,
                   ferry_launch(stream, kernel("apply"), ONE, ferry_null(), ferry_value(wide[0]), ferry_null(),
                                ferry_value(vector), ferry_null()),
                   FERRY_ERR_INVALID, "rule by_value", "24 bytes", "16");
    assert_refused(stream,
                   ferry_launch(stream, kernel("apply"), ONE, ferry_null(), ferry_value(right), ferry_in(wide, 2),
                                ferry_value(vector), ferry_null()),
                   FERRY_ERR_INVALID, "*by_pointer", "24 bytes", "16");
    assert_refused(stream,
                   ferry_launch(stream, kernel("apply"), ONE, ferry_value(vector), ferry_value(right), ferry_null(),
                                1.0f, ferry_null()),
                   FERRY_ERR_INVALID, "*out", "brings nothing back");
}

TEST(pointers_fit_vectors_the_other_signedness_halves_and_bytes)
{
    float vector[4] = {1, 2, 3, 4};
    int integer = -1;
    uint16_t half = 0;
    double zero = 0;
    ferry_launch(stream, kernel("typed"), ONE, ferry_inout(vector, 4), ferry_inout(&integer, 1), ferry_out(&half, 1),
                 ferry_inout(&zero, 1));
    ferry_launch(stream, kernel("typed"), ONE, ferry_inout((void *)vector, sizeof vector), ferry_null(), ferry_null(),
                 ferry_null());
    assert_ok(ferry_wait(stream));
    assert_true(vector[0] == 3 && vector[3] == 6 && integer == 0 && half == 0x3C00 && zero != 0);
}

TEST(a_pointer_to_another_type_is_refused_through_a_typedef)
{
    double *wide = ferry_alloc(device, FERRY_MEM_DEVICE, 64);
    int *whole = (int *)wide;
    assert_refused(stream, ferry_launch(stream, kernel("saxpy"), ONE, 1, wide, ferry_null(), 0), FERRY_ERR_INVALID,
                   "real *x", "double data", "as float");
    assert_refused(stream, ferry_launch(stream, kernel("saxpy"), ONE, 1, ferry_in(whole, 1), ferry_null(), 0),
                   FERRY_ERR_INVALID, "int data");
    assert_ok(ferry_free(wide));
}

TEST(a_decayed_table_and_a_volatile_pointer_do_not_slip_through)
{
    const float table[4] = {0};
    const float *decayed = table;
    volatile int whole = 0;
    assert_refused(stream, ferry_launch(stream, kernel("saxpy"), ONE, 1, ferry_value(decayed), ferry_null(), 0),
                   FERRY_ERR_INVALID, "ferry_in(x, count)");
    assert_refused(stream, ferry_launch(stream, kernel("saxpy"), ONE, 1, ferry_in(&whole, 1), ferry_null(), 0),
                   FERRY_ERR_INVALID, "int data");
}

TEST(memory_that_the_kernel_cannot_reach_is_refused_saying_which)
{
    ferry_device *other = ferry_open(NULL);
    float ordinary[4];
    float *pinned = ferry_alloc(device, FERRY_MEM_PINNED, 16);
    float *theirs = ferry_alloc(other, FERRY_MEM_DEVICE, 16);
    float *mine = ferry_alloc(device, FERRY_MEM_DEVICE, 16);
    ferry_kernel *saxpy = kernel("saxpy");
    assert_refused(stream, ferry_launch(stream, saxpy, ONE, 1, ordinary, mine, 0), FERRY_ERR_INVALID,
                   "ordinary host memory", "ferry_in(x, count)");
    assert_refused(stream, ferry_launch(stream, saxpy, ONE, 1, mine, pinned, 0), FERRY_ERR_INVALID, "pinned",
                   "ferry_inout(y, count)");
    assert_refused(stream, ferry_launch(stream, saxpy, ONE, 1, theirs, mine, 0), FERRY_ERR_INVALID, "another device");
    assert_refused(stream, ferry_launch(stream, saxpy, ONE, 1, ferry_in(mine, 5), mine, 0), FERRY_ERR_INVALID,
                   "4 past the end");
    assert_refused(stream, ferry_launch(stream, saxpy, ONE, 1, ferry_out(ordinary, 4), mine, 0), FERRY_ERR_INVALID,
                   "only reads");
    assert_ok(ferry_free(mine));
    assert_refused(stream, ferry_launch(stream, saxpy, ONE, 1, mine, ferry_null(), 0), FERRY_ERR_INVALID, "*x",
                   "freed");
    ferry_launch(ferry_default_stream(other), saxpy, ONE, 1, theirs, theirs, 0);
    assert_error(ferry_close(other), FERRY_ERR_INVALID, "built for another device");
    assert_ok(ferry_free(pinned));
}

TEST(a_failed_allocation_is_quoted_when_its_null_reaches_a_launch)
{
    float *missing = ferry_alloc(device, FERRY_MEM_DEVICE, SIZE_MAX / 2);
    assert_refused(stream, ferry_launch(stream, kernel("saxpy"), ONE, 1, missing, missing, 0), FERRY_ERR_OUT_OF_MEMORY,
                   "cannot allocate", "'x' of kernel 'saxpy'", "is NULL");
}

TEST(a_queued_launch_keeps_its_released_program)
{
    ferry_program *program = ferry_build_file(device, KERNELS_PATH, NULL);
    uint32_t count = 1;
    gate barrier = {0};
    gate_hold(&barrier, stream);
    ferry_launch(stream, ferry_kernel_get(program, "typed"), ONE, ferry_null(), ferry_inout(&count, 1), ferry_null(),
                 ferry_null());
    ferry_program_release(program);
    gate_open(&barrier);
    assert_ok(ferry_wait(stream));
    assert_int_equal(count, 2);
}

enum {
    THREADS = 8,
    ROUNDS = 200
};

typedef struct {
    ferry_kernel *saxpy;
    float factor;
    float sum;
    bool shares_stream;
} launcher;

static void launch_many(void *argument)
{
    launcher *self = argument;
    ferry_stream *s = self->shares_stream ? stream : ferry_stream_create(device);
    const float one = 1;
    for (int i = 0; i < ROUNDS; i++)
        ferry_launch(s, self->saxpy, ONE, self->factor, ferry_in(&one, 1), ferry_inout(&self->sum, 1), 1);
    ferry_wait(s);
    ferry_stream_release(s);
}

TEST(eight_threads_launch_one_kernel_each_with_its_own_arguments)
{
    os_thread threads[THREADS];
    launcher launchers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        launchers[i] = (launcher){.saxpy = kernel("saxpy"), .factor = (float)i + 1, .shares_stream = i % 2};
        assert_true(os_thread_start(&threads[i], "test", launch_many, &launchers[i]));
    }
    for (int i = 0; i < THREADS; i++)
        os_thread_join(&threads[i]);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal((int)launchers[i].sum, (i + 1) * ROUNDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_converted_to_their_parameters),
        cmocka_unit_test(a_number_that_would_change_is_refused_by_parameter_name),
        cmocka_unit_test(an_argument_of_the_wrong_kind_is_refused_with_the_right_one),
        cmocka_unit_test(a_wrong_count_shows_the_signature),
        cmocka_unit_test(a_launch_takes_from_none_to_sixty_four_arguments_each_evaluated_once),
        cmocka_unit_test(values_and_tables_are_taken_at_the_call),
        cmocka_unit_test(a_struct_of_another_size_is_refused),
        cmocka_unit_test(pointers_fit_vectors_the_other_signedness_halves_and_bytes),
        cmocka_unit_test(a_pointer_to_another_type_is_refused_through_a_typedef),
        cmocka_unit_test(a_decayed_table_and_a_volatile_pointer_do_not_slip_through),
        cmocka_unit_test(memory_that_the_kernel_cannot_reach_is_refused_saying_which),
        cmocka_unit_test(a_failed_allocation_is_quoted_when_its_null_reaches_a_launch),
        cmocka_unit_test(a_queued_launch_keeps_its_released_program),
        cmocka_unit_test(eight_threads_launch_one_kernel_each_with_its_own_arguments),
    };
    return RUN_DEVICE_TESTS(tests);
}
