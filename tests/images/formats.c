/* What kernels see of each format, shape and sampler. */
#include "base/numbers.h"
#include "images/fixture.h"

#include <math.h>

enum {
    WIDTH = 5,
    HEIGHT = 3,
    PIXELS = WIDTH * HEIGHT
};

typedef union {
    float real;
    uint32_t whole;
} channel;

/* Stores the number `i` of a series, and returns what a kernel should read for it. */
static channel store_channel(ferry_pixel_type type, void *all, size_t i)
{
    const int small = (int)i * 4 - 120;
    switch (type) {
    case FERRY_PIXEL_UNORM8:
        return (channel){.real = (float)(((uint8_t *)all)[i] = (uint8_t)(i * 4)) / 255};
    case FERRY_PIXEL_UNORM16:
        return (channel){.real = (float)(((uint16_t *)all)[i] = (uint16_t)(i * 1001)) / 65535};
    case FERRY_PIXEL_SNORM8:
        return (channel){.real = (float)(((int8_t *)all)[i] = (int8_t)small) / 127};
    case FERRY_PIXEL_SNORM16:
        return (channel){.real = (float)(((int16_t *)all)[i] = (int16_t)(small * 250)) / 32767};
    case FERRY_PIXEL_F16:
        ((uint16_t *)all)[i] = (uint16_t)(0x3C00 + i * 16); /* 1, and steps of 1/64 */
        return (channel){.real = 1 + (float)i / 64};
    case FERRY_PIXEL_F32:
        return (channel){.real = ((float *)all)[i] = (float)small * 1.5F};
    case FERRY_PIXEL_U8:
        return (channel){.whole = ((uint8_t *)all)[i] = (uint8_t)(i * 4)};
    case FERRY_PIXEL_U16:
        return (channel){.whole = ((uint16_t *)all)[i] = (uint16_t)(i * 1001)};
    case FERRY_PIXEL_U32:
        return (channel){.whole = ((uint32_t *)all)[i] = (uint32_t)i * 70000001};
    case FERRY_PIXEL_I8:
        ((int8_t *)all)[i] = (int8_t)small;
        return (channel){.whole = (uint32_t)small};
    case FERRY_PIXEL_I16:
        return (channel){.whole = (uint32_t)(((int16_t *)all)[i] = (int16_t)(small * 250))};
    default:
        return (channel){.whole = (uint32_t)(((int32_t *)all)[i] = small * 10000001)};
    }
}

static void expect_pixels(ferry_image_channels channels, ferry_pixel_type type, void *stored, channel (*seen)[4])
{
    const size_t count = channels >= FERRY_IMAGE_RGBA ? 4 : (size_t)channels;
    for (size_t pixel = 0; pixel < PIXELS; pixel++) {
        seen[pixel][3] = type <= FERRY_PIXEL_F32 ? (channel){.real = 1} : (channel){.whole = 1};
        for (size_t c = 0; c < count; c++)
            seen[pixel][channels == FERRY_IMAGE_BGRA && c < 3 ? 2 - c : c] =
                store_channel(type, stored, pixel * count + c);
    }
}

static void check_format(ferry_image *image, ferry_image_channels channels, ferry_pixel_type type)
{
    static const char *const readers[] = {"read_floats", "read_unsigned", "read_signed"};
    static const char *const writers[] = {"write_floats", "write_unsigned", "write_signed"};
    const size_t family = (size_t)(type >= FERRY_PIXEL_U8) + (type >= FERRY_PIXEL_I8);
    uint32_t stored[PIXELS * 4] = {0};
    const uint32_t blank[PIXELS * 4] = {0};
    channel expected[PIXELS][4] = {0};
    channel seen[PIXELS][4];
    expect_pixels(channels, type, stored, expected);

    const ferry_grid grid = ferry_exactly(WIDTH, HEIGHT);
    const size_t bytes = ferry_image_describe(image)->bytes;
    ferry_copy(stream, image, stored, bytes);
    ferry_launch(stream, kernel_named(readers[family]), grid, ferry_out((void *)seen, sizeof seen), image);
    assert_ok(ferry_wait(stream));
    for (size_t i = 0; i < (size_t)PIXELS * 4; i++) {
        const channel got = seen[i / 4][i % 4];
        const channel wanted = expected[i / 4][i % 4];
        /* pocl 3.1 gives an integer image that has no alpha the wrong one, as docs/memory.md warns. */
        if (family > 0 && channels < FERRY_IMAGE_RGBA && i % 4 == 3)
            continue;
        if (family == 0 ? !(fabsf(got.real - wanted.real) < 1e-6F) : got.whole != wanted.whole)
            fail_msg("channels %d, type %d: value %zu is %#x, not %#x", channels, type, i, got.whole, wanted.whole);
    }

    ferry_copy(stream, image, blank, bytes);
    ferry_launch(stream, kernel_named(writers[family]), grid, image, ferry_in((void *)expected, sizeof expected));
    assert_ok(ferry_copy_wait(stream, seen, image, bytes));
    if (memcmp(seen, stored, bytes) != 0)
        fail_msg("channels %d, type %d: a kernel wrote other bytes", channels, type);
}

static bool is_required_by_opencl(ferry_image_channels channels, ferry_pixel_type type)
{
    if (channels == FERRY_IMAGE_BGRA)
        return type == FERRY_PIXEL_UNORM8;
    return channels == FERRY_IMAGE_RGBA && type != FERRY_PIXEL_SNORM8 && type != FERRY_PIXEL_SNORM16;
}

TEST(every_format_is_read_and_written_rightly_or_refused)
{
    for (ferry_image_channels channels = FERRY_IMAGE_R; channels <= FERRY_IMAGE_BGRA; channels++) {
        for (ferry_pixel_type type = FERRY_PIXEL_UNORM8; type <= FERRY_PIXEL_I32; type++) {
            ferry_image *image =
                ferry_image_create(device, .channels = channels, .type = type, .width = WIDTH, .height = HEIGHT);
            if (image || is_required_by_opencl(channels, type)) {
                assert_made(image);
                check_format(image, channels, type);
            } else {
                assert_not_made(image, FERRY_ERR_UNSUPPORTED, "has no 2D images of");
            }
            assert_ok(ferry_image_free(image));
        }
    }
}

TEST(a_kernel_reads_a_3d_image)
{
    uint32_t seen[7 * 5 * 3];
    uint32_t *pixels = random_bytes(sizeof seen, 1);
    ferry_image *volume =
        ferry_image_create(device, WORDS, .width = 7, .height = 5, .depth = 3, .access = FERRY_IMAGE_READ_ONLY);
    ferry_copy(stream, volume, pixels, sizeof seen);
    ferry_launch(stream, kernel_named("read_volume"), ferry_exactly(7, 5, 3), ferry_out((void *)seen, sizeof seen),
                 volume);
    assert_ok(ferry_wait(stream));
    assert_memory_equal(seen, pixels, sizeof seen);
    assert_ok(ferry_image_free(volume));
    free(pixels);
}

TEST(a_1d_image_is_its_buffer)
{
    uint32_t seen[100];
    uint32_t *pixels = random_bytes(2 * sizeof seen, 2);
    uint32_t *buffer = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof seen + 40);
    ferry_image *line = ferry_image_create(device, WORDS, .width = 100, .buffer = buffer);
    ferry_copy(stream, buffer, pixels, sizeof seen);
    ferry_launch(stream, kernel_named("read_line"), ferry_exactly(100), ferry_out((void *)seen, sizeof seen), line);
    assert_ok(ferry_wait(stream));
    assert_memory_equal(seen, pixels, sizeof seen);

    ferry_launch(stream, kernel_named("write_line"), ferry_exactly(100), line,
                 ferry_in((void *)(pixels + 100), sizeof seen));
    assert_ok(ferry_image_free(line));
    assert_ok(ferry_copy_wait(stream, seen, buffer, sizeof seen));
    assert_memory_equal(seen, pixels + 100, sizeof seen);
    assert_ok(ferry_free(buffer));
    free(pixels);
}

TEST(samplers_filter_and_treat_edges_as_their_flags_say)
{
    static const float pixels[2][4][4] = {{{10}, {20}, {30}, {40}}, {{50}, {60}, {70}, {80}}};
    static const struct {
        unsigned flags;
        float x, y, red;
    } cases[] = {
        {FERRY_SAMPLE_NEAREST, 1.75F, 0.5F, 20},
        {FERRY_SAMPLE_NEAREST, 9, -3, 40},
        {FERRY_SAMPLE_BORDER, 9, 0.5F, 0},
        {FERRY_SAMPLE_LINEAR, 1.75F, 0.5F, 22.5F},
        {FERRY_SAMPLE_LINEAR, 1, 1, 35},
        {FERRY_SAMPLE_LINEAR | FERRY_SAMPLE_BORDER, 4, 0.5F, 20},
        {FERRY_SAMPLE_NORMALIZED, 0.625F, 0.75F, 70},
        {FERRY_SAMPLE_NORMALIZED | FERRY_SAMPLE_LINEAR, 0.5F, 0.25F, 25},
        {FERRY_SAMPLE_NORMALIZED | FERRY_SAMPLE_REPEAT, 1.375F, 0.25F, 20},
        {FERRY_SAMPLE_NORMALIZED | FERRY_SAMPLE_MIRROR, 1.375F, 0.25F, 30},
    };
    float seen[COUNT_OF(cases)][4];
    ferry_image *image = ferry_image_create(device, FLOATS, .width = 4, .height = 2);
    ferry_copy(stream, image, pixels, sizeof pixels);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ferry_launch(stream, kernel_named("sample_at"), ferry_exactly(1), ferry_out(seen[i], 4), image,
                     ferry_sampler(cases[i].flags), cases[i].x, cases[i].y);
    assert_ok(ferry_wait(stream));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (!(fabsf(seen[i][0] - cases[i].red) < 0.01F))
            fail_msg("case %zu gives %g, not %g", i, (double)seen[i][0], (double)cases[i].red);
    }
    assert_ok(ferry_image_free(image));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_is_read_and_written_rightly_or_refused),
        cmocka_unit_test(a_kernel_reads_a_3d_image),
        cmocka_unit_test(a_1d_image_is_its_buffer),
        cmocka_unit_test(samplers_filter_and_treat_edges_as_their_flags_say),
    };
    return RUN_IMAGE_TESTS(tests);
}
