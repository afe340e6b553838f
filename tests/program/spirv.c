/* SPIR-V. The kernels run where the driver takes it, such as on Intel's CPU runtime; the rest runs everywhere. */
#include "device/device.h"
#include "os/files.h"
#include "signature/signature.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

#define PLAIN TEST_SOURCES "/program/spirv/kernels.spv"
#define ANNOTATED TEST_SOURCES "/program/spirv/annotated.spv"
#define QUALIFIERS TEST_SOURCES "/program/spirv/qualifiers.spv"
#define IMAGES TEST_SOURCES "/program/spirv/images.spv"

enum {
    VERSION_WORD = 1,
    PAGE_FLOATS = 1024
};

static os_file_contents read_module(const char *path)
{
    os_file_contents file;
    assert_int_equal(os_read_file(path, 1 << 20, &file), 0);
    return file;
}

static bool driver_takes_spirv(void)
{
    char found[1024] = "";
    if (device->hardware->version >= 210 || strstr(device->hardware->info.extensions, "cl_khr_il_program"))
        cl.GetDeviceInfo(device->hardware->id, CL_DEVICE_IL_VERSION, sizeof found - 1, found, NULL);
    return strstr(found, "SPIR-V") != NULL;
}

static ferry_kernel *kernel_of(const char *path, const char *name)
{
    if (!driver_takes_spirv())
        skip();
    ferry_kernel *kernel = ferry_kernel_get(ferry_build_file(device, path, NULL), name);
    assert_made(kernel);
    return kernel;
}

static signature_list signatures_of(const char *path)
{
    const os_file_contents file = read_module(path);
    spirv_module module;
    signature_list found;
    assert_ok(spirv_module_read(&module, (byte_span){file.bytes, file.count}));
    assert_ok(spirv_read_signatures(&module, &found));
    spirv_module_free(&module);
    free(file.bytes);
    return found;
}

TEST(signatures_agree_with_those_of_the_source)
{
    const ferry_program_info *source =
        ferry_program_describe(ferry_build_file(device, TEST_SOURCES "/program/spirv/kernels.cl", NULL));
    assert_made(source);
    signature_list found = signatures_of(ANNOTATED);
    assert_int_equal(found.count, source->kernel_count);
    for (size_t k = 0; k < found.count; k++) {
        const ferry_kernel_info *expected = ferry_kernel_describe(source->kernels[k]);
        assert_string_equal(found.kernels[k].name, expected->name);
        assert_memory_equal(found.kernels[k].required_block, expected->required_block, sizeof expected->required_block);
        assert_int_equal(found.kernels[k].parameter_count, expected->parameter_count);
        for (size_t i = 0; i < expected->parameter_count; i++) {
            const ferry_parameter *read = &found.kernels[k].parameters[i].described;
            const ferry_parameter *told = expected->parameters[i];
            assert_string_equal(read->declaration, told->declaration);
            assert_true(read->kind == told->kind && read->type == told->type && read->lanes == told->lanes);
            assert_true(read->bytes == told->bytes && read->read_only == told->read_only && !read->either_sign);
        }
    }
    signatures_free(&found);
}

TEST(a_module_alone_tells_the_sign_of_narrow_integers_only)
{
    signature_list found = signatures_of(PLAIN);
    const parameter_signature *all = signatures_find(&found, "numbers")->parameters;
    assert_true(all[2].described.type == FERRY_I32 && all[2].described.either_sign);
    assert_true(all[3].described.type == FERRY_I8 && !all[3].described.either_sign);
    assert_true(all[4].described.type == FERRY_U16 && !all[4].described.either_sign);
    assert_true(signatures_find(&found, "saxpy")->parameters[1].described.read_only);
    signatures_free(&found);
}

TEST(const_is_found_among_other_qualifiers)
{
    signature_list found = signatures_of(QUALIFIERS);
    const parameter_signature *all = signatures_find(&found, "move")->parameters;
    assert_string_equal(all[0].described.declaration, "global float *out");
    assert_string_equal(all[1].described.declaration, "global const float *in");
    assert_true(!all[0].described.read_only && all[1].described.read_only);
    signatures_free(&found);
}

TEST(only_a_pointer_can_be_declared_ahead)
{
    /* clang-format off */
    const uint32_t words[] = {
        0x07230203, 0x10000, 0, 9, 0,
        3U << 16 | OP_MEMORY_MODEL, 2, 2,
        3U << 16 | OP_TYPE_FORWARD_POINTER, 1, 5,
        4U << 16 | OP_TYPE_ARRAY, 1, 7, 8,
        3U << 16 | OP_TYPE_STRUCT, 2, 1,
    };
    /* clang-format on */
    assert_not_made(ferry_build(device, .binary = words, .binary_bytes = sizeof words), FERRY_ERR_BUILD,
                    "damaged or cut short at byte 48");
}

TEST(a_device_takes_it_or_says_what_to_do)
{
    ferry_program *program = ferry_build_file(device, PLAIN, NULL);
    if (driver_takes_spirv())
        assert_made(program);
    else
        assert_not_made(program, FERRY_ERR_UNSUPPORTED, "spirv.c:", "kernels.spv: it is SPIR-V", "OpenCL C source");
}

static ferry_program *build_changed(size_t word, uint32_t value)
{
    const os_file_contents file = read_module(PLAIN);
    memcpy(file.bytes + word * sizeof value, &value, sizeof value);
    ferry_program *program = ferry_build(device, .binary = file.bytes, .binary_bytes = file.count, .name = "mine");
    free(file.bytes);
    return program;
}

/* The place of the addressing model. */
static size_t addressing_word(void)
{
    const os_file_contents file = read_module(PLAIN);
    const uint32_t start[] = {3U << 16 | OP_MEMORY_MODEL, 2};
    size_t at = 0;
    while (memcmp(file.bytes + at * sizeof *start, start, sizeof start) != 0)
        at++;
    free(file.bytes);
    return at + 1;
}

TEST(a_module_that_is_cut_or_foreign_never_reaches_the_driver)
{
    const os_file_contents file = read_module(PLAIN);
    for (size_t bytes = 4; bytes < file.count; bytes++)
        assert_not_made(ferry_build(device, .binary = file.bytes, .binary_bytes = bytes), FERRY_ERR_BUILD, "SPIR-V");
    free(file.bytes);
    assert_not_made(build_changed(0, 0x03022307), FERRY_ERR_BUILD, "mine: ", "byte order");
    assert_not_made(build_changed(3, UINT32_MAX), FERRY_ERR_LIMIT, "ids");
    assert_not_made(build_changed(addressing_word(), 0), FERRY_ERR_BUILD, "Vulkan");
    assert_not_made(ferry_build_file(device, PLAIN, "-DN=1"), FERRY_ERR_INVALID, "-D and -U");
}

TEST(a_module_for_another_driver_is_refused)
{
    kernel_of(PLAIN, "saxpy");
    assert_not_made(build_changed(VERSION_WORD, 0x10900), FERRY_ERR_UNSUPPORTED, "SPIR-V 1.9", "--spirv-max-version");
    assert_not_made(build_changed(addressing_word(), 1), FERRY_ERR_UNSUPPORTED, "32 bits", "spir64");
}

TEST(kernels_run_and_their_arguments_are_checked)
{
    ferry_kernel *saxpy = kernel_of(PLAIN, "saxpy");
    float x[3] = {1, 2, 3};
    float y[3] = {10, 20, 30};
    double wide[3] = {0};
    assert_ok(ferry_launch(stream, saxpy, ferry_at_least(3), 2, ferry_in(x, 3), ferry_inout(y, 3), 3));
    assert_ok(ferry_launch(stream, kernel_of(PLAIN, "nothing"), ferry_exactly(1)));
    assert_ok(ferry_wait(stream));
    assert_true(y[0] == 12 && y[1] == 24 && y[2] == 36);
    assert_refused(stream, ferry_launch(stream, saxpy, ferry_at_least(3), 2, ferry_in(wide, 3), ferry_inout(y, 3), 3),
                   FERRY_ERR_INVALID, "global const float *x", "double");
    assert_refused(stream, ferry_launch(stream, saxpy, ferry_at_least(3), 2), FERRY_ERR_INVALID, "saxpy", "4");
}

static ferry_status launch_numbers(ferry_kernel *numbers, int64_t *out, int64_t whole, int64_t count, int small)
{
    return ferry_launch(stream, numbers, ferry_exactly(1), ferry_out(out, 4), whole, count, small, 65535);
}

TEST(an_integer_of_unknown_sign_takes_both_ranges_and_no_more)
{
    ferry_kernel *numbers = kernel_of(PLAIN, "numbers");
    int64_t out[4] = {0};
    assert_ok(launch_numbers(numbers, out, INT32_MIN, UINT32_MAX, -128));
    assert_ok(ferry_wait(stream));
    assert_true(out[0] == INT32_MIN && out[1] == UINT32_MAX && out[2] == -128 && out[3] == 65535);
    assert_refused(stream, launch_numbers(numbers, out, 0, 1LL << 32, 0), FERRY_ERR_INVALID, "out of range");
    assert_refused(stream, launch_numbers(numbers, out, INT32_MIN - 1LL, 0, 0), FERRY_ERR_INVALID, "out of range");
    assert_refused(stream, launch_numbers(numbers, out, 0, 0, 128), FERRY_ERR_INVALID, "out of range for char");
    assert_refused(stream, launch_numbers(kernel_of(ANNOTATED, "numbers"), out, 0, -1, 0), FERRY_ERR_INVALID, "uint");
}

TEST(structs_tables_and_local_memory_arrive)
{
    ferry_kernel *shapes = kernel_of(PLAIN, "shapes");
    struct {
        char tag;
        _Alignas(16) float position[4];
        short history[3];
    } bodies[4] = {0};
    const struct __attribute__((packed)) {
        char tag;
        int id;
    } mark = {'m', 100};
    const float table[16] = {[1] = 1, [5] = 2, [9] = 3, [13] = 4};
    assert_ok(ferry_launch(stream, shapes, ferry_exactly(4), ferry_inout(bodies, 4), ferry_value(mark),
                           ferry_in(table, 16), ferry_local(16)));
    assert_ok(ferry_wait(stream));
    for (int i = 0; i < 4; i++)
        assert_int_equal(bodies[i].history[2], 104 - i);
}

TEST(images_and_samplers_are_described)
{
    signature_list found = signatures_of(IMAGES);
    const parameter_signature *shift = signatures_find(&found, "shift")->parameters;
    const parameter_signature *others = signatures_find(&found, "others")->parameters;
    assert_string_equal(shift[0].described.declaration, "write_only image2d_t to");
    assert_string_equal(shift[2].described.declaration, "sampler_t how");
    assert_string_equal(others[0].described.declaration, "read_only image1d_buffer_t line");
    assert_string_equal(others[1].described.declaration, "read_only image3d_t volume");
    assert_int_equal(others[2].described.kind, FERRY_PARAMETER_OPAQUE);
    signatures_free(&found);
}

TEST(images_and_samplers_arrive)
{
    if (!ferry_device_describe(device)->has_images)
        skip();
    ferry_kernel *shift = kernel_of(IMAGES, "shift");
    ferry_image *from =
        ferry_image_create(device, .channels = FERRY_IMAGE_RGBA, .type = FERRY_PIXEL_F32, .width = 2, .height = 1);
    ferry_image *to =
        ferry_image_create(device, .channels = FERRY_IMAGE_RGBA, .type = FERRY_PIXEL_F32, .width = 2, .height = 1);
    float pixels[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    const float expected[8] = {5, 6, 7, 8};
    assert_ok(ferry_copy(stream, from, pixels, sizeof pixels));
    assert_ok(ferry_launch(stream, shift, ferry_exactly(2), to, from, ferry_sampler(FERRY_SAMPLE_BORDER)));
    assert_ok(ferry_copy_wait(stream, pixels, to, sizeof pixels));
    assert_memory_equal(pixels, expected, sizeof pixels);
    assert_refused(stream, ferry_launch(stream, shift, ferry_exactly(2), to, from, 0), FERRY_ERR_INVALID,
                   "sampler_t how");
    assert_ok(ferry_image_free(from));
    assert_ok(ferry_image_free(to));
}

TEST(a_pointer_into_an_allocation_is_an_address_or_must_be_aligned_and_alone)
{
    ferry_kernel *saxpy = kernel_of(PLAIN, "saxpy");
    float *all = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof *all * 2 * PAGE_FLOATS);
    float *inside = all + PAGE_FLOATS;
    float x = 5;
    float y = 1;
    assert_ok(ferry_copy(stream, inside, &y, sizeof y));
    assert_ok(ferry_launch(stream, saxpy, ferry_exactly(1), 2, ferry_in(&x, 1), inside, 1));
    assert_ok(ferry_copy_wait(stream, &y, inside, sizeof y));
    assert_true(y == 11);
    if (address_is_available(&device->driver, NULL)) {
        assert_ok(ferry_copy(stream, all + 3, &x, sizeof x));
        assert_ok(ferry_launch(stream, saxpy, ferry_exactly(1), 2, inside, all + 3, 1));
        assert_ok(ferry_copy_wait(stream, &y, all + 3, sizeof y));
        assert_true(y == 27);
    } else {
        assert_refused(stream, ferry_launch(stream, saxpy, ferry_exactly(1), 2, ferry_in(&x, 1), all + 4, 1),
                       FERRY_ERR_UNSUPPORTED, "SPIR-V", "4096");
        assert_refused(stream, ferry_launch(stream, saxpy, ferry_exactly(1), 2, all, inside, 1), FERRY_ERR_UNSUPPORTED,
                       "only one");
    }
    assert_ok(ferry_free(all));
}

TEST(a_bundled_module_is_cached_and_its_blocks_can_be_tuned)
{
    kernel_of(PLAIN, "saxpy");
    ferry_device *own = ferry_open_with(.cache_dir = "cache");
    ferry_bundle *packed = ferry_bundle_create(PLAIN, NULL);
    assert_made(packed);
    assert_false(ferry_program_describe(ferry_build_file(own, PLAIN, NULL))->from_cache);
    ferry_program *again = ferry_build(own, .binary = packed->binary, .binary_bytes = packed->binary_bytes);
    ferry_bundle_release(packed);
    assert_made(again);
    assert_true(ferry_program_describe(again)->from_cache);
    ferry_kernel *saxpy = ferry_kernel_get(again, "saxpy");
    assert_true(ferry_kernel_describe(saxpy)->parameters[3]->either_sign);

    static float x[PAGE_FLOATS];
    static float y[PAGE_FLOATS];
    ferry_tune_result result;
    assert_ok(ferry_tune(
        ferry_default_stream(own), saxpy, ferry_at_least(PAGE_FLOATS), &result, .limit_seconds = 60,
        .args = {ferry_arg_of(2), ferry_in(x, PAGE_FLOATS), ferry_inout(y, PAGE_FLOATS), ferry_arg_of(PAGE_FLOATS)}));
    assert_true(result.tried > 1 && result.rejected == 0);
    assert_ok(ferry_close(own));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signatures_agree_with_those_of_the_source),
        cmocka_unit_test(a_module_alone_tells_the_sign_of_narrow_integers_only),
        cmocka_unit_test(const_is_found_among_other_qualifiers),
        cmocka_unit_test(only_a_pointer_can_be_declared_ahead),
        cmocka_unit_test(a_device_takes_it_or_says_what_to_do),
        cmocka_unit_test(a_module_that_is_cut_or_foreign_never_reaches_the_driver),
        cmocka_unit_test(a_module_for_another_driver_is_refused),
        cmocka_unit_test(kernels_run_and_their_arguments_are_checked),
        cmocka_unit_test(an_integer_of_unknown_sign_takes_both_ranges_and_no_more),
        cmocka_unit_test(structs_tables_and_local_memory_arrive),
        cmocka_unit_test(images_and_samplers_are_described),
        cmocka_unit_test(images_and_samplers_arrive),
        cmocka_unit_test(a_pointer_into_an_allocation_is_an_address_or_must_be_aligned_and_alone),
        scratch_test(a_bundled_module_is_cached_and_its_blocks_can_be_tuned),
    };
    return RUN_DEVICE_TESTS(tests);
}
