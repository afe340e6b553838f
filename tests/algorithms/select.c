#include "support/arrays.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST = 1 << 18,
    ROOM = MOST + 4
};

/* An array on both sides, with a byte for each element that the predicate compares with a threshold. */
typedef struct {
    ferry_type type;
    void *in, *resident;
    uint8_t *draws, *resident_draws;
    void *out;
    uint64_t *indices;
} sample;

static sample make_sample(ferry_type type)
{
    sample made = {.type = type, .in = random_samples(type, ROOM, 1), .draws = random_samples(FERRY_U8, ROOM, 2)};
    made.resident = on_device(made.in, ROOM * ferry_type_size(type));
    made.resident_draws = on_device(made.draws, ROOM);
    made.out = on_device(made.in, ROOM * ferry_type_size(type));
    made.indices = ferry_alloc(device, FERRY_MEM_DEVICE, ROOM * sizeof *made.indices);
    return made;
}

static void free_sample(const sample *data)
{
    free(data->in);
    free(data->draws);
}

typedef struct {
    size_t skip, count, capacity;
    int threshold;
    bool in_place;
} trial;

static void check_selection(const sample *data, trial shape)
{
    const ferry_type type = data->type;
    const size_t bytes = ferry_type_size(type);
    void *expected = malloc(shape.count * bytes + 1);
    uint64_t *expected_indices = malloc(shape.count * sizeof(uint64_t) + 1);
    uint64_t chosen = 0;
    for (size_t i = 0; i < shape.count; i++) {
        if (data->draws[i] < shape.threshold) {
            memcpy(element_at(expected, type, chosen), element_at(data->in, type, shape.skip + i), bytes);
            expected_indices[chosen++] = i;
        }
    }
    const size_t room = shape.capacity > 0 ? shape.capacity : shape.count;
    void *out = element_at(data->out, type, shape.skip);
    const void *in = element_at(data->resident, type, shape.skip);
    uint64_t selected = UINT64_MAX;
    assert_ok(ferry_copy(stream, out, in, (shape.count + 1) * bytes));
    assert_ok(ferry_select(
        stream, .out = out, .type = type, .in = shape.in_place ? out : in, .count = shape.count,
        .predicate = "draw < threshold", .selected = &selected, .indices = data->indices, .capacity = room,
        .inputs = {ferry_array("draw", data->resident_draws), ferry_scalar("threshold", shape.threshold)}));
    assert_elements(&selected, &chosen, FERRY_U64, 1);
    assert_elements(out, expected, type, chosen < room ? chosen : room);
    assert_elements(data->indices, expected_indices, FERRY_U64, chosen < room ? chosen : room);
    assert_elements(element_at(out, type, room), element_at(data->in, type, shape.skip + room), type, 1);
    free(expected);
    free(expected_indices);
}

TEST(the_chosen_keep_their_order_at_every_length)
{
    FOR_EACH_TYPE (type, FERRY_F32) {
        const sample data = make_sample(type);
        FOR_EACH_FAMILY (family) {
            FOR_EACH_LENGTH (n, MOST)
                check_selection(&data, (trial){.skip = n % 3 == 2, .count = n, .threshold = 128});
        }
        free_sample(&data);
    }
}

TEST(none_few_most_or_all_may_be_chosen_also_in_place_or_past_the_capacity)
{
    const sample data = make_sample(FERRY_F32);
    static const int thresholds[] = {0, 1, 255, 256};
    FOR_EACH_FAMILY (family) {
        for (size_t i = 0; i < 4; i++) {
            check_selection(&data, (trial){.count = 100003, .threshold = thresholds[i]});
            check_selection(&data, (trial){.skip = 1, .count = 100003, .threshold = thresholds[i], .in_place = true});
            check_selection(&data, (trial){.count = 100003, .threshold = thresholds[i], .capacity = 20001});
            check_selection(&data, (trial){.count = 100003, .threshold = 99, .capacity = 1 + i, .in_place = true});
        }
    }
    free_sample(&data);
}

TEST(the_tile_of_long_arrays_chooses_the_same)
{
    const sample data = make_sample(FERRY_F32);
    assert_ok(ferry_set_tuning(device, "scan.short=0"));
    FOR_EACH_FAMILY (family) {
        if (family == FERRY_FAMILY_PORTABLE || testing_all())
            check_selection(&data, (trial){.count = MOST + 1, .threshold = 77});
    }
    assert_ok(ferry_set_tuning(device, NULL));
    free_sample(&data);
}

TEST(several_passes_choose_what_one_does)
{
    const sample data = make_sample(FERRY_I16);
    assert_ok(ferry_set_tuning(device, "select.single_pass=0,scan.single_pass=0"));
    FOR_EACH_FAMILY (family) {
        if (family != FERRY_FAMILY_FAST || testing_all())
            check_selection(&data, (trial){.count = MOST + 1, .threshold = 77});
    }
    assert_ok(ferry_set_tuning(device, NULL));
    free_sample(&data);
}

TEST(blocks_that_start_in_the_worst_order_choose_the_same)
{
    const sample data = make_sample(FERRY_F32);
    assert_ok(ferry_set_tuning(device, "select.threads=128,select.vectors=1,scan.backwards=1,scan.patience=0"));
    FOR_EACH_FAMILY (family) {
        if (family == FERRY_FAMILY_PORTABLE || testing_all())
            check_selection(&data, (trial){.count = MOST + 1, .threshold = 77});
    }
    assert_ok(ferry_set_tuning(device, NULL));
    free_sample(&data);
}

TEST(host_arrays_are_shipped)
{
    int32_t data[] = {5, -1, 0, 7, -3, 2};
    int32_t out[6];
    uint64_t counts[2];
    assert_ok(ferry_select(stream, .out = out, .type = FERRY_I32, .in = data, .count = 6, .predicate = "x > 0",
                           .selected = &counts[0]));
    assert_ok(ferry_select(stream, .out = data, .type = FERRY_I32, .in = data, .count = 6, .predicate = "x > 0",
                           .selected = &counts[1]));
    assert_elements(counts, (const uint64_t[]){3, 3}, FERRY_U64, 2);
    assert_elements(out, (const int32_t[]){5, 7, 2}, FERRY_I32, 3);
    assert_elements(data, out, FERRY_I32, 3);
}

TEST(mistakes_are_refused)
{
    uint64_t data[8] = {0};
#define REFUSED(complaint, ...)                                                                                 \
    assert_refused(stream, ferry_select(stream, .type = FERRY_U64, .count = 4, __VA_ARGS__), FERRY_ERR_INVALID, \
                   "ferry_select", complaint)
    REFUSED("the predicate is not set", .in = data, .out = data);
    REFUSED("at least one", .in = data, .predicate = "x");
    REFUSED("'in' is NULL", .out = data, .predicate = "i % 2");
    REFUSED("'out' and 'in' overlap", .in = data, .out = data + 1, .predicate = "x");
    REFUSED("'indices' and 'in' overlap", .in = data, .indices = data, .predicate = "x");
    REFUSED("'out' and 'selected' overlap", .in = data, .out = data + 4, .selected = data + 7, .predicate = "x");
}

TEST(counts_and_indices_pass_32_bits)
{
    if (!testing_all())
        skip();
    const uint64_t edge = (uint64_t)1 << 32;
    FOR_EACH_FAMILY (family) {
        if (family == FERRY_FAMILY_FAST && ferry_device_describe(device)->warp_ops == FERRY_WARP_NONE)
            continue; /* emulated warps would take minutes */
        uint64_t found[4] = {0};
        for (uint64_t from = edge + 5, round = 0; round < 2; round++, from = 3) {
            assert_ok(ferry_select(stream, .count = edge + 70001, .predicate = "i >= from", .indices = found,
                                   .capacity = 3, .selected = &found[3], .inputs = {ferry_scalar("from", from)}));
            assert_elements(found, (const uint64_t[]){from, from + 1, from + 2, edge + 70001 - from}, FERRY_U64, 4);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_chosen_keep_their_order_at_every_length),
        cmocka_unit_test(none_few_most_or_all_may_be_chosen_also_in_place_or_past_the_capacity),
        cmocka_unit_test(the_tile_of_long_arrays_chooses_the_same),
        cmocka_unit_test(several_passes_choose_what_one_does),
        cmocka_unit_test(blocks_that_start_in_the_worst_order_choose_the_same),
        cmocka_unit_test(host_arrays_are_shipped),
        cmocka_unit_test(mistakes_are_refused),
        cmocka_unit_test(counts_and_indices_pass_32_bits),
    };
    return RUN_DEVICE_TESTS(tests);
}
