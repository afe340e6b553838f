#include "base/numbers.h"
#include "images/fixture.h"
#include "support/gate.h"

/* The same copy, pixel by pixel, between arrays of these widths and heights. */
static void copy_by_hand(const ferry_copy_pixels_options *copy, uint32_t *to, const size_t *to_size,
                         const uint32_t *from, const size_t *from_size)
{
    for (size_t z = 0; z < larger(copy->depth, 1); z++) {
        for (size_t y = 0; y < copy->height; y++) {
            for (size_t x = 0; x < copy->width; x++)
                to[((copy->to_z + z) * to_size[1] + copy->to_y + y) * to_size[0] + copy->to_x + x] =
                    from[((copy->from_z + z) * from_size[1] + copy->from_y + y) * from_size[0] + copy->from_x + x];
        }
    }
}

static void check_round_trip(ferry_stream *on, ferry_image *image, char *between)
{
    const size_t bytes = ferry_image_describe(image)->bytes;
    char *pixels = random_bytes(2 * bytes, bytes);
    char *back = malloc(bytes);
    ferry_copy(on, between, pixels, bytes);
    ferry_copy(on, image, between, bytes);
    assert_holds(on, image, pixels);
    ferry_copy(on, image, pixels + bytes, bytes);
    ferry_copy(on, between, image, bytes);
    assert_ok(ferry_copy_wait(on, back, between, bytes));
    assert_true(memcmp(back, pixels + bytes, bytes) == 0);
    free(back);
    free(pixels);
}

TEST(whole_images_go_to_and_from_every_kind_of_memory_at_any_alignment)
{
    ferry_image *images[] = {
        ferry_image_create(device, FLOATS, .width = 13, .height = 7),
        ferry_image_create(device, WORDS, .width = 9, .height = 5, .depth = 3, .access = FERRY_IMAGE_READ_ONLY),
        ferry_image_create(device, WORDS, .width = 701, .height = 401),
    };
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        assert_made(images[i]);
        for (ferry_memory_kind kind = FERRY_MEM_DEVICE; kind <= FERRY_MEM_MANAGED; kind++) {
            char *memory = ferry_alloc(device, kind, ferry_image_describe(images[i])->bytes + 16);
            check_round_trip(stream, images[i], memory + 3);
            check_round_trip(stream, images[i], memory + 16);
            assert_ok(ferry_free(memory));
        }
        assert_ok(ferry_image_free(images[i]));
    }
}

static size_t below(uint64_t *seed, size_t limit)
{
    return next_random(seed) % limit;
}

static ferry_copy_pixels_options random_region(uint64_t *seed, const size_t *to, const size_t *from)
{
    ferry_copy_pixels_options copy = {.struct_size = sizeof copy};
    copy.width = 1 + below(seed, smaller(to[0], from[0]));
    copy.height = 1 + below(seed, smaller(to[1], from[1]));
    copy.depth = 1 + below(seed, smaller(to[2], from[2]));
    copy.to_x = below(seed, to[0] - copy.width + 1);
    copy.to_y = below(seed, to[1] - copy.height + 1);
    copy.to_z = below(seed, to[2] - copy.depth + 1);
    copy.from_x = below(seed, from[0] - copy.width + 1);
    copy.from_y = below(seed, from[1] - copy.height + 1);
    copy.from_z = below(seed, from[2] - copy.depth + 1);
    return copy;
}

/* An image or memory, and what it should hold. */
typedef struct {
    size_t size[3];
    void *handle;
    bool is_memory;
    uint32_t *model;
} canvas;

static size_t bytes_in(const canvas *each)
{
    return 4 * each->size[0] * each->size[1] * each->size[2];
}

static uint32_t *enter_memory(const canvas *memory, ferry_copy_pixels_options *copy, size_t *x, size_t *y, size_t *z)
{
    copy->row_pitch = 4 * memory->size[0];
    copy->slice_pitch = copy->row_pitch * memory->size[1];
    uint32_t *start = (uint32_t *)memory->handle + (*z * memory->size[1] + *y) * memory->size[0] + *x;
    *x = *y = *z = 0;
    return start;
}

static void copy_at_random(uint64_t *seed, const canvas *to, const canvas *from)
{
    ferry_copy_pixels_options copy = random_region(seed, to->size, from->size);
    copy_by_hand(&copy, to->model, to->size, from->model, from->size);
    copy.to = to->is_memory ? enter_memory(to, &copy, &copy.to_x, &copy.to_y, &copy.to_z) : to->handle;
    copy.from = from->is_memory ? enter_memory(from, &copy, &copy.from_x, &copy.from_y, &copy.from_z) : from->handle;
    assert_ok(ferry_copy_pixels_at(FERRY_HERE, stream, &copy));
}

TEST(random_regions_and_pitches_match_a_model_in_stream_order)
{
    static uint32_t host[12 * 9 * 5];
    ferry_device *other = ferry_open(NULL);
    void *line = ferry_alloc(device, FERRY_MEM_DEVICE, 80);
    const ferry_image_access read = FERRY_IMAGE_READ_ONLY;
    canvas all[] = {
        {{17, 11, 1}, .handle = ferry_image_create(device, WORDS, .width = 17, .height = 11)},
        {{8, 20, 1}, .handle = ferry_image_create(device, WORDS, .width = 8, .height = 20)},
        {{9, 7, 6}, .handle = ferry_image_create(device, WORDS, .width = 9, .height = 7, .depth = 6, .access = read)},
        {{5, 8, 4}, .handle = ferry_image_create(other, WORDS, .width = 5, .height = 8, .depth = 4, .access = read)},
        {{6, 6, 3}, .handle = ferry_image_create(device, WORDS, .width = 6, .height = 6, .depth = 3, .access = read)},
        {{10, 6, 1}, .handle = ferry_image_create(other, WORDS, .width = 10, .height = 6)},
        {{20, 1, 1}, .handle = ferry_image_create(device, WORDS, .width = 20, .buffer = line)},
        {{12, 9, 5}, host, .is_memory = true},
        {{4, 4, 4}, ferry_alloc(device, FERRY_MEM_DEVICE, 256), .is_memory = true},
        {{4, 8, 2}, ferry_alloc(other, FERRY_MEM_DEVICE, 256), .is_memory = true},
        {{8, 4, 2}, ferry_alloc(device, FERRY_MEM_PINNED, 256), .is_memory = true},
        {{8, 4, 2}, ferry_alloc(device, FERRY_MEM_MANAGED, 256), .is_memory = true},
    };
    for (canvas *each = all; each < all + COUNT_OF(all); each++) {
        each->model = random_bytes(bytes_in(each), (uint64_t)(each - all) + 1);
        assert_ok(ferry_copy_wait(stream, each->handle, each->model, bytes_in(each)));
    }
    uint64_t seed = 7;
    for (size_t i = 0; i < 2 * COUNT_OF(all) * COUNT_OF(all); i++) {
        const canvas *to = &all[i % COUNT_OF(all)];
        const canvas *from = &all[i / COUNT_OF(all) % COUNT_OF(all)];
        if (to != from && !(to->is_memory && from->is_memory))
            copy_at_random(&seed, to, from);
    }
    for (canvas *each = all; each < all + COUNT_OF(all); each++) {
        uint32_t actual[COUNT_OF(host)];
        assert_ok(ferry_copy_wait(stream, actual, each->handle, bytes_in(each)));
        assert_memory_equal(actual, each->model, bytes_in(each));
        free(each->model);
        if (each->handle != host)
            assert_ok(each->is_memory ? ferry_free(each->handle) : ferry_image_free(each->handle));
    }
    assert_ok(ferry_free(line));
    assert_ok(ferry_close(other));
}

TEST(regions_of_one_image_are_copied_unless_they_overlap)
{
    uint32_t pixels[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
    const uint32_t expected[2][4] = {{1, 2, 1, 2}, {5, 6, 5, 6}};
    ferry_image *image = ferry_image_create(device, WORDS, .width = 4, .height = 2);
    ferry_copy(stream, image, pixels, sizeof pixels);
    ferry_copy_pixels(stream, .to = image, .from = image, .width = 2, .height = 2, .to_x = 2);
    assert_holds(stream, image, expected);
    assert_refused(stream, ferry_copy_pixels(stream, .to = image, .from = image, .width = 2, .height = 2, .to_x = 1),
                   FERRY_ERR_INVALID, "overlap", "4 x 2 RGBA U8 image");
    assert_ok(ferry_image_free(image));
}

TEST(host_memory_is_read_and_written_when_the_stream_gets_there)
{
    static const uint32_t first[4] = {1, 2, 3, 4};
    uint32_t relay[4] = {0};
    ferry_image *a = ferry_image_create(device, WORDS, .width = 2, .height = 2);
    ferry_image *b = ferry_image_create(device, WORDS, .width = 2, .height = 2);
    for (int held = 0; held < 2; held++) {
        gate barrier = {0};
        memset(relay, 0, sizeof relay);
        assert_ok(ferry_copy_wait(stream, b, relay, sizeof relay));
        if (held)
            gate_hold(&barrier, stream);
        ferry_copy(stream, a, first, sizeof first);
        ferry_copy(stream, relay, a, sizeof relay);
        ferry_copy(stream, b, relay, sizeof relay);
        assert_true(!held || relay[0] == 0);
        gate_open(&barrier);
        assert_holds(stream, b, first);
    }
    assert_ok(ferry_image_free(a));
    assert_ok(ferry_image_free(b));
}

TEST(an_image_that_nearly_fills_the_budget_is_copied_in_bands)
{
    ferry_device *tight = ferry_open_with(.memory_limit = MIB);
    ferry_stream *on = ferry_default_stream(tight);
    /* A band holds some slices of the first, some rows of the second, and part of a row of the third. */
    const ferry_image_options shapes[] = {
        {sizeof *shapes, WORDS, .width = 51, .height = 50, .depth = 90, .access = FERRY_IMAGE_READ_ONLY},
        {sizeof *shapes, WORDS, .width = 501, .height = 460},
        {sizeof *shapes, FLOATS, .width = 8191, .height = 7},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        ferry_image *image = ferry_image_create_at(FERRY_HERE, tight, &shapes[i]);
        void *more = ferry_alloc(tight, FERRY_MEM_DEVICE, 8 * KIB);
        char *between = malloc(MIB);
        assert_made(image);
        check_round_trip(on, image, between);
        free(between);
        assert_ok(ferry_free(more));
        assert_ok(ferry_image_free(image));
    }
    ferry_image *full = ferry_image_create(tight, WORDS, .width = 512, .height = 512);
    const uint32_t pixel = 0;
    assert_refused(on, ferry_copy_pixels(on, .to = full, .from = &pixel, .width = 1, .height = 1),
                   FERRY_ERR_OUT_OF_MEMORY, "for its pixels to pass through", "memory limit");
    assert_ok(ferry_image_free(full));
    assert_ok(ferry_close(tight));
}

#define assert_invalid(call, ...) assert_refused(stream, call, FERRY_ERR_INVALID, "copies.c:", __VA_ARGS__)
#define PIXELS(...) ferry_copy_pixels(stream, __VA_ARGS__)

TEST(mistaken_copies_are_refused_and_change_nothing)
{
    uint32_t host[64] = {9};
    ferry_image *image = ferry_image_create(device, WORDS, .width = 8, .height = 4);
    ferry_image *turned = ferry_image_create(device, WORDS, .width = 4, .height = 8);
    ferry_image *floats = ferry_image_create(device, FLOATS, .width = 8, .height = 4);
    char *small = ferry_alloc(device, FERRY_MEM_DEVICE, 100);
    assert_ok(ferry_copy_wait(stream, image, host, 128));

    assert_invalid(ferry_copy(stream, image, host, 96), "96 bytes", "8 x 4 RGBA U8 image", "128, at 4 a pixel");
    assert_invalid(ferry_copy(stream, image, small, 128), "source", "28 past the end");
    assert_invalid(ferry_copy(stream, image, turned, 128), "another size");
    assert_invalid(ferry_copy(stream, floats, image, 128), "another format");
    assert_invalid(ferry_copy(stream, (char *)image + 4, host, 4), "is not an image");
    assert_invalid(ferry_copy(stream, image, NULL, 128), "source");
    assert_invalid(ferry_copy_strided(stream, .to = image, .from = host, .row_bytes = 4, .rows = 2),
                   "ferry_copy_pixels");
    assert_invalid(ferry_fill(stream, image, host, 4, 32), "is an image");
    assert_invalid(PIXELS(.to = small, .from = host, .width = 1, .height = 1), "neither end");
    assert_invalid(PIXELS(.to = image, .from = host, .width = 8, .height = 1, .to_x = 1), "(1, 0, 0) leave");
    assert_invalid(PIXELS(.to = host, .from = image, .width = 1, .height = 1, .depth = 2), "1 x 1 x 2 pixels");
    assert_invalid(PIXELS(.to = host, .from = image, .width = 2, .height = 2, .from_y = SIZE_MAX), "leave");
    assert_invalid(PIXELS(.to = host, .from = image, .width = 1, .height = 1, .to_x = 1), "to_x", "Move the pointer");
    assert_invalid(PIXELS(.to = host, .from = image, .width = 8, .height = 2, .row_pitch = 8), "row_pitch is 8");
    assert_invalid(PIXELS(.to = host, .from = image, .width = 8, .height = 2, .row_pitch = (size_t)-32), "negative");
    assert_invalid(PIXELS(.to = turned, .from = image, .width = 1, .height = 1, .row_pitch = 32), "no pitches");
    assert_ok(PIXELS(.to = image, .from = host + 1, .width = 0, .height = 4));
    assert_ok(PIXELS(.to = image, .from = host + 1, .width = 8, .height = 0));
    assert_holds(stream, image, host);

    /* After a refusal, a download leaves good data alone. */
    uint32_t kept[32] = {5};
    ferry_copy(stream, image, host, 1);
    assert_error(ferry_copy_wait(stream, kept, image, sizeof kept), FERRY_ERR_INVALID, "1 bytes");
    assert_int_equal(kept[0], 5);
    assert_ok(ferry_free(small));
    assert_ok(ferry_image_free(floats));
    assert_ok(ferry_image_free(turned));
    assert_ok(ferry_image_free(image));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_images_go_to_and_from_every_kind_of_memory_at_any_alignment),
        cmocka_unit_test(random_regions_and_pitches_match_a_model_in_stream_order),
        cmocka_unit_test(regions_of_one_image_are_copied_unless_they_overlap),
        cmocka_unit_test(host_memory_is_read_and_written_when_the_stream_gets_there),
        cmocka_unit_test(an_image_that_nearly_fills_the_budget_is_copied_in_bands),
        cmocka_unit_test(mistaken_copies_are_refused_and_change_nothing),
    };
    return RUN_IMAGE_TESTS(tests);
}
