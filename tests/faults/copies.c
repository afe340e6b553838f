/* Faults while devices open, memory is allocated, and copies take each route. */
#include "base/numbers.h"
#include "faults/sweep.h"

enum {
    FEW = 1000,
    MANY = 3 * 128 * 1024 /* three pieces of a ring */
};

static ferry_status do_nothing(ferry_device *gpu, ferry_device *unused)
{
    (void)unused;
    return ferry_device_wait(gpu);
}

TEST(opening_and_closing)
{
    sweep((scenario){do_nothing, .first = "discrete"});
    sweep((scenario){do_nothing, "discrete", "discrete:1", .shared_context = true});
}

/* Up to one device, across to another, which may be the same, and down. */
static ferry_status round_trip(ferry_device *first, ferry_device *second, size_t count)
{
    const size_t bytes = count * sizeof(uint32_t);
    ferry_stream *on = ferry_default_stream(first);
    uint32_t *output = output_words(count);
    uint32_t *there = ferry_alloc(first, FERRY_MEM_DEVICE, bytes);
    uint32_t *beyond = ferry_alloc(second ? second : first, FERRY_MEM_DEVICE, bytes);
    ferry_copy(on, there, input_words(), bytes);
    ferry_copy(on, beyond, there, bytes);
    ferry_copy(on, output, beyond, bytes);
    ferry_free(there);
    ferry_free(beyond);
    return expect_multiples(ferry_wait(on), output, count, 1);
}

static ferry_status small_round_trip(ferry_device *first, ferry_device *second)
{
    return round_trip(first, second, FEW);
}

static ferry_status large_round_trip(ferry_device *first, ferry_device *second)
{
    return round_trip(first, second, MANY);
}

static ferry_status migrated_round_trip(ferry_device *first, ferry_device *second)
{
    return round_trip(first, second, MOST_WORDS);
}

TEST(small_copies_of_ordinary_memory)
{
    sweep((scenario){small_round_trip, .first = "discrete"});
}

TEST(large_copies_through_the_ring)
{
    sweep((scenario){large_round_trip, .first = "discrete"});
}

TEST(large_copies_on_a_device_that_shares_memory)
{
    sweep((scenario){large_round_trip, .first = "M1"});
}

TEST(staged_copies_between_devices)
{
    sweep((scenario){small_round_trip, "discrete", .second = "discrete:1"});
}

TEST(direct_copies_between_devices)
{
    sweep((scenario){small_round_trip, "AMD", .second = "AMD:1"});
}

TEST(mapped_copies_between_devices)
{
    sweep((scenario){large_round_trip, "M1", .second = "M1:1"});
}

TEST(migrated_copies_between_devices)
{
    if (!sweeps_take_every_step())
        skip();
    sweep((scenario){migrated_round_trip, "discrete", "discrete:1", .shared_context = true});
}

static ferry_status pinned_round_trip(ferry_device *gpu, ferry_device *unused)
{
    (void)unused;
    const size_t bytes = FEW * sizeof(uint32_t);
    ferry_stream *on = ferry_default_stream(gpu);
    uint32_t *output = output_words(FEW);
    uint32_t *there = ferry_alloc(gpu, FERRY_MEM_DEVICE, bytes);
    uint32_t *up = ferry_alloc(gpu, FERRY_MEM_PINNED, bytes);
    uint32_t *down = ferry_alloc(gpu, FERRY_MEM_PINNED, bytes);
    ferry_copy(on, up, input_words(), bytes);
    ferry_copy(on, there, up, bytes);
    ferry_free(up);
    ferry_copy(on, down, there, bytes);
    ferry_copy(on, output, down, bytes);
    ferry_free(down);
    ferry_free(there);
    const ferry_status status = expect_multiples(ferry_wait(on), output, FEW, 1);
    return first_failure(status, ferry_trim(gpu));
}

TEST(copies_of_pinned_memory)
{
    sweep((scenario){pinned_round_trip, .first = "discrete"});
}

/* Slices that are not whole rows go one by one, and two pitches in one buffer go through scratch memory. */
static ferry_status strided_round_trip(ferry_device *gpu, ferry_device *unused)
{
    (void)unused;
    ferry_stream *on = ferry_default_stream(gpu);
    uint32_t *output = output_words(FEW);
    char *there = ferry_alloc(gpu, FERRY_MEM_DEVICE, 32 * KIB);
    char *beyond = there ? there + 16 * KIB : NULL;
#define BOX .row_bytes = 100, .rows = 10, .slices = 4
    ferry_copy_strided(on, .to = there, .from = input_words(), BOX, .to_row_pitch = 128, .to_slice_pitch = 1300);
    ferry_copy_strided(on, .to = beyond, .from = there, BOX, .to_row_pitch = 200, .from_row_pitch = 128,
                       .from_slice_pitch = 1300);
    ferry_copy_strided(on, .to = output, .from = beyond, BOX, .from_row_pitch = 200);
#undef BOX
    ferry_free(there);
    return expect_multiples(ferry_wait(on), output, FEW, 1);
}

TEST(strided_copies)
{
    sweep((scenario){strided_round_trip, .first = "discrete"});
}

static ferry_status fill_both_devices(ferry_device *first, ferry_device *second)
{
    const size_t count = 6000;
    const uint32_t three[3] = {7, 7, 7};
    ferry_stream *on = ferry_default_stream(first);
    uint32_t *output = output_words(3 * count);
    for (size_t i = 0; i < 3; i++) {
        uint32_t *there = ferry_alloc(i == 2 ? second : first, FERRY_MEM_DEVICE, count * sizeof *there);
        const size_t width = i == 0 ? 1 : 3;
        ferry_fill(on, there, three, width * sizeof *three, count / width);
        ferry_copy(on, output + i * count, there, count * sizeof *there);
        ferry_free(there);
        if (!there)
            break;
    }
    const ferry_status status = ferry_wait(on);
    for (size_t i = 0; i < 3 * count && status != FERRY_ERR_DEVICE_LOST; i++)
        expect(output[i] == 7 || (status != FERRY_OK && output[i] == UNTOUCHED), "a fill gives its value or nothing");
    return status;
}

TEST(fills)
{
    sweep((scenario){fill_both_devices, "discrete", .second = "discrete:1"});
}

/* Each allocation has to wait for the last one's copies, and release its buffer. */
static ferry_status outgrow_the_pool(ferry_device *gpu, ferry_device *unused)
{
    (void)unused;
    ferry_stream *on = ferry_default_stream(gpu);
    uint32_t *output = output_words(FEW);
    for (size_t bytes = 600 * KIB; bytes <= 1000 * KIB; bytes += 200 * KIB) {
        uint32_t *there = ferry_alloc(gpu, FERRY_MEM_DEVICE, bytes);
        ferry_copy(on, there, input_words(), FEW * sizeof *there);
        ferry_copy(on, output, there, FEW * sizeof *there);
        ferry_free(there);
    }
    return expect_multiples(ferry_wait(on), output, FEW, 1);
}

TEST(allocations_under_a_tight_budget)
{
    sweep((scenario){outgrow_the_pool, "discrete", .memory_limit = MIB});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opening_and_closing),
        cmocka_unit_test(small_copies_of_ordinary_memory),
        cmocka_unit_test(large_copies_through_the_ring),
        cmocka_unit_test(large_copies_on_a_device_that_shares_memory),
        cmocka_unit_test(staged_copies_between_devices),
        cmocka_unit_test(direct_copies_between_devices),
        cmocka_unit_test(mapped_copies_between_devices),
        cmocka_unit_test(migrated_copies_between_devices),
        cmocka_unit_test(copies_of_pinned_memory),
        cmocka_unit_test(strided_copies),
        cmocka_unit_test(fills),
        cmocka_unit_test(allocations_under_a_tight_budget),
    };
    return RUN_SWEEPS(tests);
}
