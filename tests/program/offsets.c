#include "device/device.h"
#include "program/kernel.h"
#include "support/testing.h"

#include <pthread.h>
#include <string.h>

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

/* A launch takes this form only on a driver without addresses, so the test gives it the arguments itself. */
static int run_with_offsets(ferry_kernel *kernel, bool has_input)
{
    assert_true(can_be_rewritten(kernel));
    cl_kernel handle = kernel->with_offsets.handle;
    int numbers[8] = {0, 10, 20, 30, 40, 50, 60, 70};
    cl_mem buffer = cl.CreateBuffer(device->driver.handle, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, NULL);
    const cl_mem buffers[] = {buffer, has_input ? buffer : NULL};
    const cl_ulong offsets[] = {3 * sizeof(int), has_input ? 6 * sizeof(int) : 0};
    for (cl_uint i = 0; i < 2; i++) {
        assert_int_equal(cl.SetKernelArg(handle, i, sizeof(cl_mem), (const void *)&buffers[i]), CL_SUCCESS);
        assert_int_equal(cl.SetKernelArg(handle, 2 + i, sizeof *offsets, &offsets[i]), CL_SUCCESS);
    }
    const size_t one = 1;
    cl_command_queue queue = device->driver.service_queue;
    assert_int_equal(cl.EnqueueNDRangeKernel(queue, handle, 1, NULL, &one, &one, 0, NULL, NULL), CL_SUCCESS);
    assert_int_equal(cl.EnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL), 0);
    cl.ReleaseMemObject(buffer);
    for (int i = 0; i < 8; i++)
        assert_true(i == 3 || numbers[i] == 10 * i);
    return numbers[3];
}

TEST(every_way_to_declare_a_kernel_takes_offsets)
{
    const ferry_program_info *info = ferry_program_describe(build_awkward_kernels());
    assert_made(info);
    assert_int_equal(info->kernel_count, 11);
    for (size_t i = 0; i < info->kernel_count; i++)
        assert_int_equal(run_with_offsets(info->kernels[i], true), 61);
}

TEST(an_absent_buffer_stays_null)
{
    assert_int_equal(run_with_offsets(ferry_kernel_get(build_awkward_kernels(), "optional"), false), -1);
}

TEST(source_that_is_in_doubt_is_not_rewritten)
{
    static const char source[] = "#define CAT(a, b) a##b\n#define WIDE(a, b) CAT(a, b)\n"
                                 "kernel void k(global int *out, global const int *in) { *out = WIDE(1, CHAR_BIT); }";
    ferry_kernel *kernel = ferry_kernel_get(ferry_build_text(device, source, NULL), "k");
    ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_USER, "earlier");
    assert_false(can_be_rewritten(kernel));
    assert_string_equal(ferry_last_error(), "earlier");
    assert_int_equal(kernel->pointer_alignment, 128);
    assert_true(kernel->signature->traits.may_drop_const);
}

TEST(variables_that_outlive_a_launch_exist_once)
{
    static const char source[] = "global int issued = 100;\n"
                                 "int count(void) { static global int calls; return ++calls; }\n"
                                 "kernel void skip(void) { issued += 10; }\n"
                                 "kernel void ticket(global int *out) { *out = ++issued + 1000 * count(); }\n";
    const char *least = "global int n; kernel void k(int by) { n += by; }";
    const char *standard = ferry_build_text(device, least, "-cl-std=CL2.0") ? "-cl-std=CL2.0" : "-cl-std=CL3.0";
    if (!ferry_build_text(device, least, standard))
        skip(); /* OpenCL C 1.2 has none */
    ferry_program *program = ferry_build_text(device, source, standard);
    int *slots = ferry_alloc(device, FERRY_MEM_DEVICE, 3 * sizeof *slots);
    ferry_kernel *ticket = ferry_kernel_get(program, "ticket");
    assert_ok(ferry_launch(stream, ticket, ferry_exactly(1), slots + 1));
    assert_ok(ferry_launch(stream, ticket, ferry_exactly(1), slots));
    ferry_kernel *other = ferry_kernel_get(program, "skip");
    /* The strict driver hides which pocl it runs on. */
    const bool is_shared = !device->quirks->copies_program_variables && !strstr(device->info.name, "Strict");
    if (is_shared) {
        assert_ok(ferry_launch(stream, other, ferry_exactly(1)));
    } else if (device->quirks->copies_program_variables) {
        assert_refused(stream, ferry_launch(stream, other, ferry_exactly(1)), FERRY_ERR_UNSUPPORTED, "keeps a copy");
        assert_refused(stream, ferry_launch(stream, ticket, ferry_blocks(1, 2), slots), FERRY_ERR_UNSUPPORTED, "copy");
    }
    assert_ok(ferry_launch(stream, ticket, ferry_exactly(1), slots + 2));
    int tickets[3];
    assert_ok(ferry_copy_wait(stream, tickets, slots, sizeof tickets));
    assert_memory_equal(tickets, ((int[]){2102, 1101, is_shared ? 3113 : 3103}), sizeof tickets);
    assert_error(ferry_tune(stream, ticket, ferry_exactly(1), NULL, .args = {ferry_arg_of(slots)}), FERRY_ERR_INVALID,
                 "program-scope or static variable");
    assert_ok(ferry_free(slots));
}

TEST(parameters_may_have_the_names_of_built_in_functions)
{
    const char *source = "kernel void k(global int *length, global int *min) { *length = *min + 1; }";
    ferry_program *program = ferry_build_text(device, source, NULL);
    assert_int_equal(run_with_offsets(ferry_kernel_get(program, "k"), true), 61);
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

TEST(a_parameter_s_own_alignment_counts)
{
    ferry_program *program =
        ferry_build_text(device, PASTE "kernel void wide(global VEC *a) {} kernel void narrow(global int *a) {}", NULL);
    assert_made(program);
    assert_int_equal(ferry_kernel_get(program, "wide")->pointer_alignment, 32);
    assert_int_equal(ferry_kernel_get(program, "narrow")->pointer_alignment, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_declare_a_kernel_takes_offsets),
        cmocka_unit_test(an_absent_buffer_stays_null),
        cmocka_unit_test(source_that_is_in_doubt_is_not_rewritten),
        cmocka_unit_test(variables_that_outlive_a_launch_exist_once),
        cmocka_unit_test(parameters_may_have_the_names_of_built_in_functions),
        cmocka_unit_test(threads_that_ask_at_once_get_one_variant),
        cmocka_unit_test(a_parameter_s_own_alignment_counts),
    };
    return RUN_DEVICE_TESTS(tests);
}
