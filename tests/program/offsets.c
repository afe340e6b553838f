#include "program/kernel.h"
#include "signature/alignment.h"
#include "support/testing.h"

#include <pthread.h>

static ferry_program *build_awkward_kernels(void)
{
    return ferry_build_file(device, TEST_SOURCES "/program/offsets.cl", NULL);
}

static bool can_be_rewritten(ferry_kernel *kernel)
{
    kernel_variant *variant = NULL;
    assert_made(kernel);
    assert_ok(kernel_with_offsets(kernel, &variant));
    return variant && variant->takes_offsets;
}

static void check_adds_one(ferry_program *program, const char *name)
{
    int numbers[8] = {0, 10, 20, 30, 40, 50, 60, 70};
    const int expected[8] = {0, 10, 20, 61, 40, 50, 60, 70};
    int *resident = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof numbers);
    assert_ok(ferry_copy(stream, resident, numbers, sizeof numbers));
    assert_ok(ferry_launch(stream, ferry_kernel_get(program, name), ferry_with_block(ferry_exactly(1), 1), resident + 3,
                           (void *)(resident + 6)));
    assert_ok(ferry_copy_wait(stream, numbers, resident, sizeof numbers));
    assert_memory_equal(numbers, expected, sizeof numbers);
    assert_ok(ferry_free(resident));
}

TEST(every_way_to_declare_a_kernel_takes_offsets)
{
    const ferry_program_info *info = ferry_program_describe(build_awkward_kernels());
    assert_made(info);
    assert_int_equal(info->kernel_count, 7);
    for (size_t i = 0; i < info->kernel_count; i++) {
        assert_true(can_be_rewritten(info->kernels[i]));
        check_adds_one(info->kernels[i]->program, info->kernels[i]->info.name);
    }
}

TEST(an_absent_buffer_stays_null)
{
    int *resident = ferry_alloc(device, FERRY_MEM_DEVICE, 2 * sizeof *resident);
    int result = 0;
    assert_ok(ferry_launch(stream, ferry_kernel_get(build_awkward_kernels(), "optional"),
                           ferry_with_block(ferry_exactly(1), 1), resident + 1, ferry_null()));
    assert_ok(ferry_copy_wait(stream, &result, resident + 1, sizeof result));
    assert_int_equal(result, -1);
}

TEST(a_kernel_that_cannot_be_rewritten_spoils_no_other)
{
    static const char source[] =
        "#define ADD(name) kernel void name(global int *out, global int *in) { *out = *in + 1; }\n"
        "#define APPLY(kernel_name) kernel_name(out, in)\n"
        "kernel void made(global int *, global int *);\nADD(made)\n"
        "#if 0\nkernel void shadowed(global int *out, global int *in) {}\n#endif\nADD(shadowed)\n"
        "kernel void applied(global int *out, global int *in) { made(out, in); }\n"
        "kernel void good(global int *out, global int *in) { APPLY(applied); }\n";
    ferry_program *program = ferry_build_text(device, source, NULL);
    ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_USER, "earlier");
    assert_false(can_be_rewritten(ferry_kernel_get(program, "made")));
    assert_false(can_be_rewritten(ferry_kernel_get(program, "applied")));
    assert_false(can_be_rewritten(ferry_kernel_get(program, "shadowed")));
    check_adds_one(program, "good");
    assert_string_equal(ferry_last_error(), "earlier");
}

TEST(parameters_may_have_the_names_of_built_in_functions)
{
    const char *source = "kernel void k(global int *length, global int *min) { *length = *min + 1; }";
    ferry_program *program = ferry_build_text(device, source, NULL);
    check_adds_one(program, "k");
    assert_string_equal(ferry_kernel_get(program, "k")->info.parameters[0]->declaration, "global int *length");
}

static void *ask_for_offsets(void *kernel)
{
    kernel_variant *variant = NULL;
    kernel_with_offsets(kernel, &variant);
    return variant ? variant->handle : NULL;
}

TEST(threads_that_ask_at_once_get_one_variant)
{
    ferry_kernel *kernel = ferry_kernel_get(build_awkward_kernels(), "arrays");
    pthread_t threads[8];
    for (size_t i = 0; i < 8; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, ask_for_offsets, kernel), 0);
    for (size_t i = 0; i < 8; i++) {
        void *handle = NULL;
        assert_int_equal(pthread_join(threads[i], &handle), 0);
        assert_non_null(handle);
        assert_ptr_equal(handle, kernel->with_offsets.handle);
    }
}

#define PASTE "#define CAT(a, b) a##b\n#define VEC WIDE(float)\n#define WIDE(t) CAT(t, 8)\n"

TEST(alignment_is_that_of_the_widest_type_behind_a_pointer)
{
    static const struct {
        const char *code;
        size_t alignment;
    } cases[] = {
        {"f() { *(global float4 *)p = 0; } // float16 *", 16},
        {"f() { float16 v = vload16(0, p); v = (float16)(0); return (double8)(1); }", 16},
        {"f() { *(global float8 const *)p; }", 32},
        {"f() { global double3 *q; }", 32},
        {"typedef long16 wide;", 128},
        {"#define T int16\n", 64},
        {"struct s { int a; float8 b; }; f() { double16 v; }", 32},
        {"f() { LOAD(float16, p); }", 64},
        {"f() { float8 v; *(global __typeof__(v) *)p; }", 32},
        {"struct __attribute__((aligned(256))) s { int a; };", 256},
        {"typedef float v __attribute__((ext_vector_type(8)));", 128},
        {PASTE "f() { VEC v = CAT(vload, 8)(0, p) * 2; }", 16},
        {PASTE "f() { *(global VEC *)p; }", 128},
        {PASTE "typedef VEC v; f() { *(global const v *)p; }", 128},
        {"#define AT(n) *(global float##n *)p\n", 128},
        {"#define FERRY_TESTS_ALIGNMENT_\nf() { *(global float16 *)p; }", 1},
        {"#ifdef FERRY_TESTS_ALIGNMENT_\n#endif\nf() { *(global float16 *)p; } // #define FERRY_TESTS_ALIGNMENT_", 64},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (alignment_assumed_by(cases[i].code) != cases[i].alignment)
            fail_msg("%zu for %s", alignment_assumed_by(cases[i].code), cases[i].code);
    }
}

TEST(a_parameter_s_own_alignment_counts)
{
    ferry_program *program =
        ferry_build_text(device, PASTE "kernel void wide(global VEC *a) {} kernel void narrow(global int *a) {}", NULL);
    assert_made(program);
    assert_int_equal(ferry_kernel_get(program, "wide")->pointer_alignment, 32);
    assert_int_equal(ferry_kernel_get(program, "narrow")->pointer_alignment, 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_declare_a_kernel_takes_offsets),
        cmocka_unit_test(an_absent_buffer_stays_null),
        cmocka_unit_test(a_kernel_that_cannot_be_rewritten_spoils_no_other),
        cmocka_unit_test(parameters_may_have_the_names_of_built_in_functions),
        cmocka_unit_test(threads_that_ask_at_once_get_one_variant),
        cmocka_unit_test(alignment_is_that_of_the_widest_type_behind_a_pointer),
        cmocka_unit_test(a_parameter_s_own_alignment_counts),
    };
    return RUN_DEVICE_TESTS(tests);
}
