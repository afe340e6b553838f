/* What the tests of images share. */
#ifndef FERRY_TESTS_IMAGES_FIXTURE_H
#define FERRY_TESTS_IMAGES_FIXTURE_H

#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

/* Four bytes a pixel, in a format that every device with images has. */
#define WORDS .channels = FERRY_IMAGE_RGBA, .type = FERRY_PIXEL_U8
#define FLOATS .channels = FERRY_IMAGE_RGBA, .type = FERRY_PIXEL_F32

#define SKIPPED 77

static inline bool device_has_images(void)
{
    const ferry_device_info *chosen = NULL;
    return ferry_match_devices(NULL, &chosen, 1) == 0 || chosen->has_images;
}

#define RUN_IMAGE_TESTS(tests) (device_has_images() ? RUN_DEVICE_TESTS(tests) : SKIPPED)

static inline ferry_program *build_kernels(ferry_device *on)
{
    ferry_program *program = ferry_build_file(on, TEST_SOURCES "/images/kernels.cl", NULL);
    assert_made(program);
    return program;
}

static inline ferry_kernel *kernel_named(const char *name)
{
    static ferry_program *program;
    if (!program)
        program = build_kernels(device);
    return ferry_kernel_get(program, name);
}

static inline void assert_holds(ferry_stream *on, const ferry_image *image, const void *expected)
{
    const size_t bytes = ferry_image_describe(image)->bytes;
    void *actual = malloc(bytes);
    assert_ok(ferry_copy_wait(on, actual, image, bytes));
    assert_true(memcmp(actual, expected, bytes) == 0);
    free(actual);
}

#endif
