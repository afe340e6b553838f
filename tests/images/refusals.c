/* What only some devices refuse, on the strict driver's models. */
#include "icd/control.h"
#include "images/fixture.h"

static void close_cleanly(ferry_device *gpu)
{
    assert_ok(ferry_close(gpu));
    assert_string_equal(strict_take_reports(), "");
    assert_int_equal(strict_count().objects, 0);
}

TEST(a_device_without_images_says_so_first)
{
    ferry_device *gpu = ferry_open("minimal");
    ferry_stream *on = ferry_default_stream(gpu);
    assert_made(gpu);
    assert_false(ferry_device_describe(gpu)->has_images);
    ferry_kernel *takes_sampler = ferry_kernel_get(ferry_build_text(gpu, "kernel void k(sampler_t s) {}", NULL), "k");
    assert_refused(on, ferry_launch(on, takes_sampler, ferry_exactly(1), ferry_sampler(0)), FERRY_ERR_UNSUPPORTED,
                   "has no images or samplers");

    const uint32_t pixel = 0;
    ferry_image *image = ferry_image_create(gpu, WORDS, .width = 1, .height = 1);
    assert_not_made(image, FERRY_ERR_UNSUPPORTED, "refusals.c:", "has no images", "has_images");
    assert_refused(on, ferry_copy(on, image, &pixel, 4), FERRY_ERR_UNSUPPORTED, "has no images", "destination");
    close_cleanly(gpu);
}

TEST(formats_and_uses_that_the_device_lacks_are_refused)
{
    ferry_device *gpu = ferry_open("discrete");
    ferry_stream *on = ferry_default_stream(gpu);
    assert_not_made(
        ferry_image_create(gpu, .channels = FERRY_IMAGE_RG, .type = FERRY_PIXEL_F32, .width = 1, .height = 1),
        FERRY_ERR_UNSUPPORTED, "no 2D images of RG F32", "take FERRY_IMAGE_R or FERRY_IMAGE_RGBA.");
    assert_not_made(ferry_image_create(gpu, FLOATS, .width = 32768, .height = 32768), FERRY_ERR_OUT_OF_MEMORY,
                    "one allocation");

    ferry_program *program = ferry_build_text(gpu,
                                              "#define W write_only image2d_t\n"
                                              "kernel void nine(W a, W b, W c, W d, W e, W f, W g, W h, W i) {}\n"
                                              "kernel void update(read_write image2d_t a) {}\n",
                                              "-cl-std=CL3.0");
    ferry_arg images[9];
    for (size_t i = 0; i < 9; i++)
        images[i] = ferry_arg_of(ferry_image_create(gpu, WORDS, .width = 1, .height = 1));
    assert_refused(on, ferry_launch_args(on, ferry_kernel_get(program, "nine"), ferry_exactly(1), images, 9),
                   FERRY_ERR_LIMIT, "9 written images are over the limit of 8");
    assert_refused(on, ferry_launch(on, ferry_kernel_get(program, "update"), ferry_exactly(1), images[0]),
                   FERRY_ERR_UNSUPPORTED, "read_write image2d_t a", "cannot both read and write");
    close_cleanly(gpu);
}

TEST(a_loop_of_images_makes_no_more_objects_than_its_first_round)
{
    ferry_device *gpu = ferry_open("discrete");
    void *buffer = ferry_alloc(gpu, FERRY_MEM_DEVICE, 4096);
    size_t objects = 0;
    for (size_t round = 1; round <= 20; round++) {
        assert_ok(ferry_image_free(ferry_image_create(gpu, WORDS, .width = 8, .height = 8)));
        assert_ok(ferry_image_free(ferry_image_create(gpu, WORDS, .width = round, .buffer = buffer)));
        objects = round == 1 ? strict_count().buffers : objects;
        assert_int_equal(strict_count().buffers, objects);
    }
    close_cleanly(gpu);
}

int main(void)
{
    strict_select("discrete+minimal");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_device_without_images_says_so_first),
        cmocka_unit_test(formats_and_uses_that_the_device_lacks_are_refused),
        cmocka_unit_test(a_loop_of_images_makes_no_more_objects_than_its_first_round),
    };
    return RUN_TESTS(tests);
}
