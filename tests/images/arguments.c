#include "images/fixture.h"

#define LAUNCH(name, ...) ferry_launch(stream, kernel_named(name), ferry_exactly(1), __VA_ARGS__)
#define assert_invalid(call, ...) assert_refused(stream, call, FERRY_ERR_INVALID, "arguments.c:", __VA_ARGS__)
#define SQUARE .width = 2, .height = 2

TEST(signatures_tell_images_and_samplers_also_from_the_cache)
{
    for (int build = 0; build < 2; build++) {
        ferry_program *program = build_kernels(device);
        const ferry_parameter *const *invert = ferry_kernel_describe(ferry_kernel_get(program, "invert"))->parameters;
        assert_string_equal(invert[0]->declaration, "write_only image2d_t dst");
        assert_string_equal(invert[1]->declaration, "read_only image2d_t src");
        assert_int_equal(invert[0]->kind, FERRY_PARAMETER_IMAGE);
        assert_int_equal(invert[0]->image_dimensions, 2);
        assert_true(invert[0]->write_only && !invert[0]->read_only && invert[1]->read_only && !invert[1]->write_only);
        assert_int_equal(ferry_kernel_describe(ferry_kernel_get(program, "sample_at"))->parameters[2]->kind,
                         FERRY_PARAMETER_SAMPLER);
        ferry_program_release(program);
    }
}

TEST(the_wrong_kind_of_argument_is_refused)
{
    float host[4];
    ferry_image *image = ferry_image_create(device, FLOATS, SQUARE);
    float *memory = ferry_alloc(device, FERRY_MEM_DEVICE, 64);
    const ferry_arg nearest = ferry_sampler(FERRY_SAMPLE_NEAREST);

    assert_invalid(LAUNCH("read_floats", memory, memory), "argument 2 (read_only image2d_t src)", "given a pointer",
                   "ferry_image_create");
    assert_invalid(LAUNCH("read_floats", memory, ferry_in(host, 4)), "given ferry_in");
    assert_invalid(LAUNCH("read_floats", memory, ferry_null()), "given ferry_null");
    assert_invalid(LAUNCH("read_floats", memory, nearest), "given a sampler");
    assert_invalid(LAUNCH("read_floats", memory, (ferry_image *)memory), "is not an image");
    assert_invalid(LAUNCH("read_floats", image, image), "argument 1 (global float4 *out)", "given an image");
    assert_invalid(LAUNCH("read_floats", (void *)image, image), "argument 1", "is an image");
    assert_invalid(LAUNCH("sample_at", memory, image, 1, 0, 0), "argument 3 (sampler_t how)", "ferry_sampler(");
    assert_invalid(LAUNCH("sample_at", memory, image, nearest, image, 0), "argument 4", "given an image");
    assert_invalid(LAUNCH("sample_at", memory, image, ferry_sampler(FERRY_SAMPLE_REPEAT), 0, 0), "_NORMALIZED");
    assert_invalid(LAUNCH("sample_at", memory, image, ferry_sampler(FERRY_SAMPLE_BORDER | FERRY_SAMPLE_MIRROR), 0, 0),
                   "at most one");
    assert_invalid(LAUNCH("sample_at", memory, image, ferry_sampler(64), 0, 0), "0x40");
    assert_ok(ferry_free(memory));
    assert_ok(ferry_image_free(image));
}

TEST(dimensions_access_and_aliases_are_checked)
{
    void *memory = ferry_alloc(device, FERRY_MEM_DEVICE, 64);
    ferry_image *line = ferry_image_create(device, WORDS, .width = 4, .buffer = memory);
    ferry_image *both = ferry_image_create(device, WORDS, SQUARE);
    ferry_image *input = ferry_image_create(device, WORDS, SQUARE, .access = FERRY_IMAGE_READ_ONLY);
    ferry_image *output = ferry_image_create(device, WORDS, SQUARE, .access = FERRY_IMAGE_WRITE_ONLY);

    assert_invalid(LAUNCH("read_volume", memory, both), "takes a 3D image", "2 x 2 RGBA U8 image from", "is 2D");
    assert_invalid(LAUNCH("invert", both, line), "takes a 2D image", "is 1D");
    assert_invalid(LAUNCH("invert", input, both), "argument 1", "writes it", "FERRY_IMAGE_READ_ONLY");
    assert_invalid(LAUNCH("invert", both, output), "argument 2", "reads it", "FERRY_IMAGE_WRITE_ONLY");
    assert_invalid(LAUNCH("invert", both, both), "argument 1", "argument 2", "second image");
    assert_invalid(LAUNCH("read_line", memory, line), "argument 1 (global uchar4 *out) has the same memory");

    const uint32_t pixels[] = {1, 2, 3, 4};
    const uint32_t inverted[] = {~1U, ~2U, ~3U, ~4U};
    ferry_copy(stream, input, pixels, sizeof pixels);
    ferry_launch(stream, kernel_named("invert"), ferry_exactly(2, 2), output, (const ferry_image *)input);
    assert_holds(stream, output, inverted);
    ferry_image_free(output);
    ferry_image_free(input);
    ferry_image_free(both);
    ferry_image_free(line);
    ferry_free(memory);
}

static const char pixel_kernels[] =
    "#define FETCH(image) read_imagef(image, (int2)0)\n"
    "float4 fetch(int2 unused, read_only image2d_t from) { return FETCH(from); }\n"
    "kernel void by_helper(global float4 *out, read_only image2d_t src) { *out = fetch((int2)(1, 2), src); }\n"
    "kernel void by_choice(global float4 *out, read_only image2d_t src)\n"
    "{ *out = out->x > 0 ? FETCH(src) : convert_float4(read_imageui(src, (int2)0)); }\n"
    "kernel void by_size(global float4 *out, read_only image2d_t src) { *out = get_image_width(src); }\n"
    "kernel void by_sign(global float4 *out, write_only image2d_t dst) { write_imagei(dst, (int2)0, (int4)1); }\n";

TEST(functions_of_another_pixel_type_are_refused_also_from_the_cache)
{
    ferry_image *words = ferry_image_create(device, WORDS, SQUARE);
    ferry_image *floats = ferry_image_create(device, FLOATS, SQUARE);
    float *out = ferry_alloc(device, FERRY_MEM_DEVICE, 4 * sizeof *out);
    for (int build = 0; build < 2; build++) {
        ferry_program *program = ferry_build_text(device, pixel_kernels, NULL);
        const ferry_grid one = ferry_exactly(1);
        assert_invalid(ferry_launch(stream, ferry_kernel_get(program, "by_helper"), one, out, words), "argument 2",
                       "U8 image", "need read_imageui", "kernel's read_imagef");
        assert_invalid(ferry_launch(stream, ferry_kernel_get(program, "by_sign"), one, out, words),
                       "need write_imageui", "kernel's write_imagei ");
        assert_ok(ferry_launch(stream, ferry_kernel_get(program, "by_helper"), one, out, floats));
        assert_ok(ferry_launch(stream, ferry_kernel_get(program, "by_choice"), one, out, words));
        assert_ok(ferry_launch(stream, ferry_kernel_get(program, "by_size"), one, out, words));
        assert_ok(ferry_wait(stream));
        ferry_program_release(program);
    }
    ferry_free(out);
    ferry_image_free(words);
    ferry_image_free(floats);
}

TEST(an_image_that_is_absent_freed_or_another_devices_is_refused)
{
    ferry_device *other = ferry_open(NULL);
    void *out = ferry_alloc(device, FERRY_MEM_DEVICE, 64);
    ferry_image *foreign = ferry_image_create(other, WORDS, SQUARE);
    assert_invalid(LAUNCH("read_unsigned", out, foreign), "another device", "ferry_copy");
    ferry_image_free(foreign);
    assert_ok(ferry_close(other));

    ferry_image *image = ferry_image_create(device, WORDS, SQUARE);
    assert_ok(ferry_image_free_at(ferry_site_of("early.c", 9), image));
    ferry_image *next = ferry_image_create(device, WORDS, SQUARE);
    assert_invalid(LAUNCH("read_unsigned", out, image), "the image from", "freed at early.c:9");
    ferry_image_free(next);

    void *buffer = ferry_alloc(device, FERRY_MEM_DEVICE, 16);
    ferry_image *line = ferry_image_create(device, WORDS, .width = 4, .buffer = buffer);
    ferry_free(buffer);
    assert_invalid(LAUNCH("read_line", out, line), "the buffer of the 4-pixel RGBA U8 image", "was freed");
    assert_ok(ferry_image_free(line));

    ferry_image *absent = ferry_image_create(device, WORDS, .height = 2);
    assert_invalid(LAUNCH("read_unsigned", out, absent), "width is 0", "the image 'src' of kernel 'read_unsigned'");
    ferry_free(out);
}

TEST(interior_pointers_work_beside_images_and_other_types_are_refused)
{
    ferry_program *program =
        ferry_build_text(device,
                         "typedef image2d_t picture; typedef picture photo; typedef sampler_t lens;\n"
                         "kernel void named(photo src) {} kernel void lensed(lens how) {}\n"
                         "kernel void peek(image2d_t src, global float *out, sampler_t how) { *out = read_imagef(src, "
                         "how, (float2)9).y; }\n"
                         "kernel void layered(read_only image2d_array_t src) {}\n",
                         NULL);
    const float pixel[] = {1, 2, 3, 4};
    float seen = 0;
    ferry_image *image = ferry_image_create(device, FLOATS, .width = 1, .height = 1);
    float *memory = ferry_alloc(device, FERRY_MEM_DEVICE, 64);
    ferry_copy(stream, image, pixel, sizeof pixel);
    ferry_launch(stream, ferry_kernel_get(program, "peek"), ferry_exactly(1), image, memory + 3, ferry_sampler(0));
    assert_ok(ferry_copy_wait(stream, &seen, memory + 3, sizeof seen));
    assert_true(seen == 2);
    assert_refused(stream, ferry_launch(stream, ferry_kernel_get(program, "layered"), ferry_exactly(1), image),
                   FERRY_ERR_UNSUPPORTED, "image2d_array_t src", "image2d_t");
    assert_refused(stream, ferry_launch(stream, ferry_kernel_get(program, "named"), ferry_exactly(1), image),
                   FERRY_ERR_UNSUPPORTED, "typedef");
    assert_refused(stream,
                   ferry_launch(stream, ferry_kernel_get(program, "lensed"), ferry_exactly(1), ferry_sampler(0)),
                   FERRY_ERR_UNSUPPORTED, "typedef");
    ferry_free(memory);
    ferry_image_free(image);
    ferry_program_release(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signatures_tell_images_and_samplers_also_from_the_cache),
        cmocka_unit_test(the_wrong_kind_of_argument_is_refused),
        cmocka_unit_test(dimensions_access_and_aliases_are_checked),
        cmocka_unit_test(functions_of_another_pixel_type_are_refused_also_from_the_cache),
        cmocka_unit_test(an_image_that_is_absent_freed_or_another_devices_is_refused),
        cmocka_unit_test(interior_pointers_work_beside_images_and_other_types_are_refused),
    };
    return RUN_IMAGE_TESTS(tests);
}
