/* Faults while images are made, copied and sampled. */
#include "faults/sweep.h"
#include "images/fixture.h"

enum {
    SIDE = 8,
    WORD_COUNT = SIDE * SIDE
};

/* Up to an image, across to one that may be another device's, on to a 1D image, and down. */
static ferry_status pass_through_images(ferry_device *first, ferry_device *second)
{
    const size_t bytes = WORD_COUNT * sizeof(uint32_t);
    ferry_stream *on = ferry_default_stream(first);
    uint32_t *output = output_words(WORD_COUNT);
    ferry_image *there = ferry_image_create(first, WORDS, .width = SIDE, .height = SIDE);
    ferry_image *beyond = ferry_image_create(second ? second : first, WORDS, .width = SIDE, .height = SIDE);
    void *buffer = ferry_alloc(first, FERRY_MEM_DEVICE, bytes);
    ferry_image *line = buffer ? ferry_image_create(first, WORDS, .width = WORD_COUNT, .buffer = buffer) : NULL;
    ferry_copy(on, there, input_words(), bytes);
    ferry_copy(on, beyond, there, bytes);
    ferry_copy(on, buffer, beyond, bytes);
    ferry_copy(on, output, line, bytes);
    ferry_image_free(there);
    ferry_image_free(beyond);
    ferry_image_free(line);
    ferry_free(buffer);
    return expect_multiples(ferry_wait(on), output, WORD_COUNT, 1);
}

static ferry_status sample_an_image(ferry_device *gpu, ferry_device *unused)
{
    (void)unused;
    static const char source[] =
        "kernel void twice(global uint *out, read_only image2d_t src, sampler_t how)\n"
        "{ out[get_global_id(0)] = 2 * read_imageui(src, how, (int2)(get_global_id(0), 0)).x; }";
    ferry_stream *on = ferry_default_stream(gpu);
    uint32_t *output = output_words(WORD_COUNT);
    ferry_program *program = ferry_build_text(gpu, source, NULL);
    ferry_image *image =
        ferry_image_create(gpu, .channels = FERRY_IMAGE_R, .type = FERRY_PIXEL_U32, .width = WORD_COUNT, .height = 1);
    ferry_copy(on, image, input_words(), WORD_COUNT * sizeof(uint32_t));
    ferry_launch(on, ferry_kernel_get(program, "twice"), ferry_exactly(WORD_COUNT), ferry_out(output, WORD_COUNT),
                 image, ferry_sampler(FERRY_SAMPLE_NEAREST));
    ferry_image_free(image);
    ferry_program_release(program);
    return expect_multiples(ferry_wait(on), output, WORD_COUNT, 2);
}

TEST(copies_of_images)
{
    sweep((scenario){pass_through_images, .first = "discrete"});
    sweep((scenario){pass_through_images, "discrete", .second = "discrete:1"});
}

TEST(a_launch_with_an_image_and_a_sampler)
{
    sweep((scenario){sample_an_image, .first = "discrete"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_of_images),
        cmocka_unit_test(a_launch_with_an_image_and_a_sampler),
    };
    return RUN_SWEEPS(tests);
}
