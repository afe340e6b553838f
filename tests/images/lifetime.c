/* Making and releasing images, their memory, and what the listeners hear of them. */
#include "base/numbers.h"
#include "images/fixture.h"
#include "support/gate.h"
#include "support/scratch.h"

#include <stdio.h>

#define SQUARE .width = 2, .height = 2
#define assert_not_created(expected, words, ...) \
    assert_not_made(ferry_image_create(device, __VA_ARGS__), expected, "lifetime.c:", words)

static ferry_memory_usage usage_of(ferry_device *of)
{
    ferry_memory_usage usage;
    assert_ok(ferry_memory_describe(of, &usage));
    return usage;
}

TEST(mistaken_options_are_refused)
{
    char host[16];
    char *memory = ferry_alloc(device, FERRY_MEM_DEVICE, 64);
    void *pinned = ferry_alloc(device, FERRY_MEM_PINNED, 64);
    const size_t *sides = ferry_device_describe(device)->max_image_side;
    assert_not_created(FERRY_ERR_INVALID, "Set .channels", .type = FERRY_PIXEL_U8, SQUARE);
    assert_not_created(FERRY_ERR_INVALID, "Set .type", .channels = FERRY_IMAGE_R, SQUARE);
    assert_not_created(FERRY_ERR_INVALID, "Set .type", .channels = FERRY_IMAGE_R, .type = (ferry_pixel_type)FERRY_F32);
    assert_not_created(FERRY_ERR_INVALID, "access is 7", WORDS, SQUARE, .access = (ferry_image_access)7);
    assert_not_created(FERRY_ERR_INVALID, "no height and no buffer", WORDS, .width = 2, .depth = 2);
    assert_not_created(FERRY_ERR_INVALID, "only a 1D image", WORDS, SQUARE, .buffer = memory);
    assert_not_created(FERRY_ERR_INVALID, "4 past the end", WORDS, .width = 17, .buffer = memory);
    assert_not_created(FERRY_ERR_INVALID, "not the start", WORDS, .width = 2, .buffer = memory + 4);
    assert_not_created(FERRY_ERR_INVALID, "FERRY_MEM_DEVICE", WORDS, .width = 2, .buffer = host);
    assert_not_created(FERRY_ERR_INVALID, "FERRY_MEM_DEVICE", WORDS, .width = 2, .buffer = pinned);
    assert_not_created(FERRY_ERR_LIMIT, "a side for 2D", WORDS, .width = 1, .height = sides[1] + 1);
    assert_not_created(FERRY_ERR_LIMIT, "a side for 3D", WORDS, SQUARE, .depth = SIZE_MAX);
    assert_not_created(FERRY_ERR_UNSUPPORTED, "take FERRY_IMAGE_R", .channels = FERRY_IMAGE_BGRA,
                       .type = FERRY_PIXEL_F32, SQUARE);

    ferry_device *portable = ferry_open_with(.portable_limits = true);
    assert_not_made(ferry_image_create(portable, WORDS, .width = 16385, .height = 1), FERRY_ERR_LIMIT, "portable");
    assert_not_made(ferry_image_create(portable, WORDS, .width = 2, .buffer = memory), FERRY_ERR_INVALID,
                    "another device");
    assert_ok(ferry_close(portable));
    ferry_free(pinned);
    ferry_free(memory);
}

TEST(an_image_is_described_and_freed_once)
{
    ferry_image *image =
        ferry_image_create(device, FLOATS, .width = 4, .height = 3, .depth = 2, .access = FERRY_IMAGE_READ_ONLY);
    const ferry_image_info *info = ferry_image_describe(image);
    assert_made(info);
    assert_true(info->device == device && info->dimensions == 3 && info->width == 4 && info->height == 3 &&
                info->depth == 2 && info->pixel_bytes == 16 && info->bytes == 384);
    assert_error(ferry_free(image), FERRY_ERR_INVALID, "ferry_image_free");
    assert_ok(ferry_image_free(image));
    assert_error(ferry_image_free(image), FERRY_ERR_INVALID, "already freed at", "lifetime.c:");
    assert_not_made(ferry_image_describe(image), FERRY_ERR_INVALID, "already freed");
    assert_ok(ferry_image_free(NULL));

    void *memory = ferry_alloc(device, FERRY_MEM_DEVICE, 384);
    assert_error(ferry_image_free(memory), FERRY_ERR_INVALID, "is not an image");
    assert_ok(ferry_free(memory));
}

TEST(queued_work_keeps_images_that_were_freed)
{
    const uint32_t pixels[] = {1, 2, 3, 4};
    const uint32_t zeros[4] = {0};
    static const uint32_t inverted[] = {~1U, ~2U, ~3U, ~4U};
    uint32_t seen[2][4];
    ferry_stream *other = ferry_stream_create(device);
    void *buffer = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof pixels);
    ferry_image *images[] = {ferry_image_create(device, WORDS, SQUARE), ferry_image_create(device, WORDS, SQUARE),
                             ferry_image_create(device, WORDS, .width = 4, .buffer = buffer)};
    assert_ok(ferry_copy_wait(stream, images[0], pixels, sizeof pixels));

    gate barrier = {0};
    gate_hold(&barrier, stream);
    ferry_launch(stream, kernel_named("invert"), ferry_exactly(2, 2), images[1], images[0]);
    ferry_copy(stream, seen[0], images[1], sizeof pixels);
    ferry_copy_pixels(stream, .to = images[2], .from = inverted, .width = 4);
    ferry_launch(stream, kernel_named("read_line"), ferry_exactly(4), ferry_out((void *)seen[1], 16), images[2]);
    for (size_t i = 0; i < COUNT_OF(images); i++)
        assert_ok(ferry_image_free(images[i]));
    assert_ok(ferry_image_free(ferry_image_create(device, FLOATS, .width = 1, .buffer = buffer)));
    assert_ok(ferry_free(buffer));
    assert_ok(ferry_trim(device));

    for (size_t i = 0; i < COUNT_OF(images); i++) {
        images[i] = ferry_image_create(device, WORDS, SQUARE);
        assert_ok(ferry_copy_wait(other, images[i], zeros, sizeof zeros));
    }
    gate_open(&barrier);
    assert_ok(ferry_wait(stream));
    assert_memory_equal(seen[0], inverted, sizeof inverted);
    assert_memory_equal(seen[1], inverted, sizeof inverted);
    for (size_t i = 0; i < COUNT_OF(images); i++)
        assert_ok(ferry_image_free(images[i]));
    ferry_stream_release(other);
}

TEST(images_and_memory_share_the_budget_and_give_way_to_each_other)
{
    ferry_device *tight = ferry_open_with(.memory_limit = MIB);
    ferry_image *image = ferry_image_create(tight, WORDS, .width = 512, .height = 384);
    assert_int_equal(usage_of(tight).in_use, 768 * KIB);
    assert_not_made(ferry_alloc(tight, FERRY_MEM_DEVICE, 512 * KIB), FERRY_ERR_OUT_OF_MEMORY, "memory limit");
    assert_not_made(ferry_image_create(tight, WORDS, .width = 512, .height = 256), FERRY_ERR_OUT_OF_MEMORY,
                    "512 x 256 RGBA U8 image", "memory limit");
    assert_ok(ferry_image_free(image));
    assert_int_equal(usage_of(tight).in_use, 0);
    assert_int_equal(usage_of(tight).pooled, 768 * KIB);

    /* Of the same bytes, so the pool must tell them apart. */
    ferry_stream *on = ferry_default_stream(tight);
    char *pixels = random_bytes(768 * KIB, 3);
    void *memory = ferry_alloc(tight, FERRY_MEM_DEVICE, 768 * KIB);
    assert_ok(ferry_copy_wait(on, memory, pixels, 768 * KIB));
    assert_ok(ferry_image_free(ferry_image_create(tight, WORDS, .width = 1000, .buffer = memory)));
    assert_int_equal(usage_of(tight).in_use, 768 * KIB);
    assert_ok(ferry_free(memory));
    for (size_t width = 384; width <= 512; width += 128) {
        image = ferry_image_create(tight, WORDS, .width = width, .height = 896 - width);
        ferry_copy(on, image, pixels, 768 * KIB);
        assert_holds(on, image, pixels);
        assert_ok(ferry_image_free(image));
    }
    free(pixels);
    assert_ok(ferry_close(tight));
}

TEST(check_mode_finds_races_and_unwritten_pixels)
{
    ferry_device *checked = ferry_open_with(.check = true);
    ferry_stream *one = ferry_default_stream(checked);
    ferry_stream *two = ferry_stream_create(checked);
    ferry_kernel *invert = ferry_kernel_get(build_kernels(checked), "invert");
    ferry_image *a = ferry_image_create(checked, WORDS, SQUARE);
    ferry_image *b = ferry_image_create(checked, WORDS, SQUARE);
    uint32_t pixels[] = {1, 2, 3, 4};
    uint32_t seen[4];
    assert_refused(one, ferry_copy(one, seen, a, 16), FERRY_ERR_CHECK, "nothing has written", "the image from");

    assert_ok(ferry_copy_pixels(one, .to = a, .from = pixels, .width = 1, .height = 2));
    assert_ok(ferry_copy_pixels(two, .to = a, .from = pixels + 2, .width = 1, .height = 2, .to_x = 1));
    assert_refused(two, ferry_launch(two, invert, ferry_exactly(2, 2), b, a), FERRY_ERR_CHECK, "a race",
                   "kernel 'invert' reads", "the image from", "image copy");
    assert_ok(ferry_wait(one));
    assert_ok(ferry_launch(two, invert, ferry_exactly(2, 2), b, a));
    assert_refused(one, ferry_copy(one, seen, b, 16), FERRY_ERR_CHECK, "a race", "kernel 'invert'");
    assert_holds(two, b, (const uint32_t[]){~1U, ~3U, ~2U, ~4U});

    assert_ok(ferry_copy(one, a, pixels, 16));
    pixels[0]++;
    assert_holds(one, a, (const uint32_t[]){1, 2, 3, 4}); /* so few pixels are taken at the call */
    ferry_image_free(a);
    ferry_image_free(b);
    assert_ok(ferry_close(checked));
}

TEST(a_trace_shows_the_copies_of_images)
{
    uint32_t pixels[] = {1, 2, 3, 4};
    ferry_device *traced = ferry_open_with(.trace = "trace.json");
    ferry_stream *on = ferry_default_stream(traced);
    ferry_image *image = ferry_image_create(traced, WORDS, SQUARE);
    ferry_copy(on, image, pixels, sizeof pixels);
    ferry_copy(on, pixels, image, sizeof pixels);
    ferry_image_free(image);
    assert_ok(ferry_close(traced));

    static char events[1 << 16];
    FILE *file = fopen("trace.json", "rb");
    assert_non_null(file);
    assert_true(fread(events, 1, sizeof events - 1, file) > 0);
    assert_int_equal(fclose(file), 0);
    assert_contains(events, "\"upload\"", "\"image copy\"", "\"download\"", "lifetime.c");
}

TEST(the_tuner_does_not_write_a_users_image)
{
    ferry_image *a = ferry_image_create(device, WORDS, SQUARE);
    ferry_image *b = ferry_image_create(device, WORDS, SQUARE);
    assert_error(ferry_tune(stream, kernel_named("invert"), ferry_exactly(2, 2), NULL,
                            .args = {ferry_arg_of(a), ferry_arg_of(b)}, .dry_run = true),
                 FERRY_ERR_UNSUPPORTED, "writes the image 'dst'");
    ferry_image_free(a);
    ferry_image_free(b);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistaken_options_are_refused),
        cmocka_unit_test(an_image_is_described_and_freed_once),
        cmocka_unit_test(queued_work_keeps_images_that_were_freed),
        cmocka_unit_test(images_and_memory_share_the_budget_and_give_way_to_each_other),
        cmocka_unit_test(check_mode_finds_races_and_unwritten_pixels),
        scratch_test(a_trace_shows_the_copies_of_images),
        cmocka_unit_test(the_tuner_does_not_write_a_users_image),
    };
    return RUN_IMAGE_TESTS(tests);
}
