/* <ferry/atomic.h>, beside plain C. */
#include "base/numbers.h"
#include "base/text.h"
#include "support/arrays.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK = 64,
    COUNT = 32 * BLOCK
};

/* With no options, with the device's, and under OpenCL C 3.0, which brings in cl_ext_float_atomics. */
static ferry_program *programs[3];
static size_t program_count;

static bool has_extension(const char *name)
{
    return text_has_word(ferry_device_describe(device)->extensions, name);
}

static int start(void **state)
{
    if (open_test_device(state) != 0)
        return -1;
    const char *const options[] = {"", *ferry_warp_options(device) ? ferry_warp_options(device) : NULL,
                                   has_extension("cl_ext_float_atomics") ? "-cl-std=CL3.0" : NULL};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (options[i])
            assert_made(programs[program_count++] = ferry_build_file(device, TEST_SOURCES "/cl/atomic.cl", options[i]));
    }
    return 0;
}

static void assert_each_ticket_is_drawn_once(const void *tickets, ferry_type type)
{
    void *drawn = on_host(tickets, COUNT * ferry_type_size(type));
    bool seen[COUNT] = {false};
    for (size_t i = 0; i < COUNT; i++) {
        const long double ticket = sample_at(type, drawn, i);
        assert_true(ticket >= 0 && ticket < COUNT && !seen[(size_t)ticket]);
        seen[(size_t)ticket] = true;
    }
    free(drawn);
}

static void check_updates(ferry_program *program, ferry_type type)
{
    const size_t size = ferry_type_size(type);
    void *in = random_samples(type, COUNT, 1);
    void *rough = random_samples(type, COUNT, 2);
    uint64_t seed = 3;
    for (size_t i = 0; sample_is_real(type) && i < COUNT; i++) {
        const int bits = type == FERRY_F32 ? 10 : 40;
        const double value = ldexp((double)(next_random(&seed) >> (63 - bits)), -bits) - 1;
        sample_set(type, in, i, value);
        sample_set(type, rough, i, i % 5 == 1 ? (i % 2 ? NAN : -NAN) : value);
    }
    void *starts = calloc(8, size);
    void *expected = calloc(8, size);
    for (size_t at = 0; at < 8; at += 4) {
        long double least = sample_at(type, rough, 0);
        long double most = least;
        sample_set(type, starts, at + 1, least);
        sample_set(type, starts, at + 2, most);
        for (size_t i = 0; i < COUNT; i++) {
            sample_add(expected, type, at, at, in, i);
            least = fminl(least, sample_at(type, rough, i));
            most = fmaxl(most, sample_at(type, rough, i));
        }
        sample_set(type, expected, at + 1, least);
        sample_set(type, expected, at + 2, most);
        sample_set(type, expected, at + 3, COUNT);
    }

    char name[40];
    snprintf(name, sizeof name, "update_%s", ferry_type_name(type));
    void *arrays[] = {on_device(starts, 8 * size), ferry_alloc(device, FERRY_MEM_DEVICE, COUNT * size),
                      on_device(in, COUNT * size), on_device(rough, COUNT * size), on_device(starts, 8 * size)};
    assert_ok(ferry_launch(stream, ferry_kernel_get(program, name), ferry_blocks(COUNT / BLOCK, BLOCK), arrays[0],
                           arrays[1], arrays[2], arrays[3], arrays[4]));
    assert_elements(arrays[0], expected, type, 8);
    assert_each_ticket_is_drawn_once(arrays[1], type);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        ferry_free(arrays[i]);
    free(in);
    free(rough);
    free(starts);
    free(expected);
}

TEST(no_update_is_lost_in_global_or_local_memory)
{
    static const ferry_type types[] = {FERRY_I32, FERRY_U32, FERRY_F32, FERRY_I64, FERRY_U64, FERRY_F64};
    const size_t count = !has_extension("cl_khr_int64_base_atomics") ? 3
                         : ferry_device_describe(device)->has_f64    ? 6
                                                                     : 5;
    for (size_t p = 0; p < program_count; p++) {
        for (size_t t = 0; t < count; t++)
            check_updates(programs[p], types[t]);
    }
}

TEST(signs_zeros_and_infinities_are_in_order)
{
    static const float ascending[] = {-INFINITY, -2.5F, -0.75F, -0.0F, 0.0F, 0.75F, 2.5F};
    enum {
        KINDS = COUNT_OF(ascending),
        PAIRS = KINDS * KINDS
    };
    float before[3 * PAIRS];
    float expected[3 * PAIRS];
    float values[PAIRS];
    for (size_t i = 0; i < PAIRS; i++) {
        before[3 * i] = before[3 * i + 1] = before[3 * i + 2] = ascending[i / KINDS];
        values[i] = ascending[i % KINDS];
        expected[3 * i] = before[3 * i] + values[i];
        expected[3 * i + 1] = ascending[smaller(i / KINDS, i % KINDS)];
        expected[3 * i + 2] = ascending[larger(i / KINDS, i % KINDS)];
    }
    for (size_t p = 0; p < program_count; p++) {
        float after[3 * PAIRS];
        float returned[3 * PAIRS];
        memcpy(after, before, sizeof after);
        assert_ok(ferry_launch(stream, ferry_kernel_get(programs[p], "pairs"), ferry_exactly(PAIRS),
                               ferry_inout(after, 3 * PAIRS), ferry_out(returned, 3 * PAIRS), ferry_in(values, PAIRS)));
        assert_elements(after, expected, FERRY_F32, COUNT_OF(after));
        assert_elements(returned, before, FERRY_F32, COUNT_OF(returned));
    }
}

TEST(an_acquire_sees_what_came_before_the_release)
{
    for (size_t p = 0; p < program_count; p++) {
        uint32_t wrong = 0;
        uint32_t flags[BLOCK] = {0};
        uint32_t words[BLOCK] = {0};
        ferry_launch(stream, ferry_kernel_get(programs[p], "pass_on"), ferry_blocks(BLOCK, 1), ferry_inout(&wrong, 1),
                     ferry_inout(flags, BLOCK), ferry_inout(words, BLOCK));
        assert_ok(ferry_wait(stream));
        assert_int_equal(wrong, 0);
        assert_int_equal(words[BLOCK - 1], BLOCK - 1 + 7);
    }
}

TEST(a_device_without_wide_atomics_refuses_them_in_a_sentence)
{
    assert_not_made(ferry_build_text(device,
                                     "#undef cl_khr_int64_base_atomics\n"
                                     "#include <ferry/atomic.h>\n"
                                     "kernel void k(global long *x) { ferry_atomic_add(x, 1); }\n",
                                     NULL),
                    FERRY_ERR_BUILD, "no atomic operations on 64 bits");
}

TEST(the_address_of_another_type_is_refused)
{
    assert_not_made(ferry_build_text(device,
                                     "#include <ferry/atomic.h>\n"
                                     "kernel void k(global short *x) { ferry_atomic_add(x, -1); }\n",
                                     NULL),
                    FERRY_ERR_BUILD, "the address of an int, uint");
    assert_not_made(ferry_build_text(device,
                                     "#include <ferry/atomic.h>\n"
                                     "kernel void k(local half *x) { ferry_atomic_max(x, 1.0f); }\n",
                                     NULL),
                    FERRY_ERR_BUILD, "the address of an int, uint");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_update_is_lost_in_global_or_local_memory),
        cmocka_unit_test(signs_zeros_and_infinities_are_in_order),
        cmocka_unit_test(an_acquire_sees_what_came_before_the_release),
        cmocka_unit_test(a_device_without_wide_atomics_refuses_them_in_a_sentence),
        cmocka_unit_test(the_address_of_another_type_is_refused),
    };
    return cmocka_run_group_tests(tests, start, close_test_device) != 0;
}
