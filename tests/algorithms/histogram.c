#include "base/numbers.h"
#include "support/arrays.h"
#include "support/families.h"
#include "support/samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Several blocks of any kernel. */
#define MANY 200003

__extension__ typedef unsigned __int128 product;

/* Real samples are multiples of 1/8 here, so that a bin is a matter of whole numbers for them too. */
static size_t expected_bin(const ferry_histogram_options *call, long double sample)
{
    if (call->edges) {
        size_t passed = 0;
        while (passed <= call->bins && sample >= sample_at(call->type, call->edges, passed))
            passed++;
        return passed > 0 ? passed - 1 : call->bins;
    }
    const long double high = call->low == call->high ? (long double)call->bins : call->high;
    if (!(sample >= call->low && sample < high))
        return call->bins;
    const long double scale = sample_is_real(call->type) ? 8 : 1;
    return (size_t)((product)((sample - call->low) * scale) * call->bins / (product)((high - call->low) * scale));
}

/* Runs `call`, whose samples are on the host, on the device: `offset` elements into its allocations. */
static void check_call(const ferry_histogram_options *call, size_t offset)
{
    const ferry_type count_type = call->count_type == FERRY_U64 ? FERRY_U64 : FERRY_U32;
    const size_t size = ferry_type_size(call->type);
    const size_t count_bytes = (offset + call->bins + 1) * ferry_type_size(count_type);
    void *expected = malloc(count_bytes);
    assert_non_null(expected);
    /* A wide count starts just below a carry. */
    for (size_t i = 0; i <= offset + call->bins; i++)
        sample_set(count_type, expected, i, count_type == FERRY_U64 ? UINT32_MAX - 1 : 77);
    char *counts = on_device(expected, count_bytes);
    char *in = ferry_alloc(device, FERRY_MEM_DEVICE, (offset + call->count) * size);
    assert_ok(ferry_copy(stream, in + offset * size, call->in, call->count * size));

    for (size_t i = 0; i < call->bins && !call->accumulate; i++)
        sample_set(count_type, expected, offset + i, 0);
    for (size_t i = 0; i < call->count; i++) {
        const size_t bin = expected_bin(call, sample_at(call->type, call->in, i));
        if (bin < call->bins)
            sample_set(count_type, expected, offset + bin, sample_at(count_type, expected, offset + bin) + 1);
    }
    ferry_histogram_options placed = *call;
    placed.in = in + offset * size;
    placed.counts = counts + offset * ferry_type_size(count_type);
    assert_ok(ferry_histogram_at(FERRY_HERE, stream, &placed));
    void *found = on_host(counts, count_bytes);
    if (memcmp(found, expected, count_bytes) != 0)
        fail_msg("%s family: %zu %s samples in %zu bins from %g to %g", ferry_family_name(ferry_get_family(device)),
                 call->count, ferry_type_name(call->type), call->bins, call->low, call->high);
    assert_ok(ferry_free(in));
    assert_ok(ferry_free(counts));
    free(found);
    free(expected);
}

#define TRY_AT(offset, ...) check_call(FERRY_OPTIONS(ferry_histogram_options, __VA_ARGS__), offset)
#define TRY(...) TRY_AT(0, __VA_ARGS__)

/* From `low` up to `low + width`, with special values among real ones. */
static void *make_samples(ferry_type type, int64_t low, uint64_t width)
{
    static const double specials[] = {NAN, -NAN, INFINITY, -INFINITY, -0.0, 1e30};
    void *samples = random_bytes(MANY * ferry_type_size(type), 0);
    const uint64_t steps = sample_is_real(type) ? 8 : 1;
    uint64_t seed = width;
    for (size_t i = 0; i < MANY; i++) {
        const long double sample = low + (long double)(next_random(&seed) % (width * steps)) / steps;
        sample_set(type, samples, i, steps > 1 && i % 97 == 5 ? specials[i % COUNT_OF(specials)] : sample);
    }
    return samples;
}

/* Each variant costs a CPU's driver a second or two, so the GPU families try only some there. */
static bool is_default(ferry_family family)
{
    return testing_all() || ferry_device_describe(device)->kind != FERRY_CPU || family == FERRY_FAMILY_CPU;
}

TEST(bytes_on_the_host_count_themselves)
{
    const uint8_t in[] = {3, 0, 3, 9, 1, 3};
    uint32_t counts[] = {9, 9, 9, 9};
    assert_ok(ferry_histogram(stream, .type = FERRY_U8, .in = in, .count = sizeof in, .counts = counts, .bins = 4));
    assert_ok(ferry_wait(stream));
    assert_memory_equal(counts, ((const uint32_t[]){1, 1, 0, 3}), sizeof counts);
    assert_ok(ferry_histogram(stream, .type = FERRY_U8, .in = in, .count = 2, .counts = counts, .bins = 4,
                              .accumulate = true));
    assert_ok(ferry_wait(stream));
    assert_memory_equal(counts, ((const uint32_t[]){2, 1, 0, 4}), sizeof counts);
}

TEST(arrays_may_be_in_any_memory)
{
    static const float edges[] = {0, 1, 10};
    static const float samples[] = {5, 0.5F, 10, 1, -1};
    for (ferry_memory_kind kind = FERRY_MEM_DEVICE; kind <= FERRY_MEM_MANAGED; kind++) {
        float *memory = ferry_alloc(device, kind, 16 * sizeof *memory);
        uint32_t counts[2];
        ferry_copy(stream, memory + 1, samples, sizeof samples);
        ferry_copy(stream, memory + 7, edges, sizeof edges);
        ferry_histogram(stream, .type = FERRY_F32, .in = memory + 1, .count = COUNT_OF(samples), .counts = memory + 11,
                        .bins = 2, .edges = memory + 7);
        assert_ok(ferry_copy_wait(stream, counts, memory + 11, sizeof counts));
        assert_memory_equal(counts, ((const uint32_t[]){1, 2}), sizeof counts);
        assert_ok(ferry_free(memory));
    }
}

TEST(any_size_at_any_offset_is_counted)
{
    void *in = random_bytes(MANY, 1);
    FOR_EACH_FAMILY (family) {
        for (size_t count = 0; count < 40; count++)
            TRY_AT(count % 17, .type = FERRY_U8, .in = in, .count = count, .bins = 256);
        for (size_t edge = 64; edge < MANY; edge *= 2) {
            for (size_t count = edge - 1; count <= edge + 1; count++)
                TRY(.type = FERRY_U8, .in = in, .count = count, .bins = 256);
        }
        TRY_AT(5, .type = FERRY_U8, .in = in, .count = MANY, .bins = 1000);
    }
    free(in);
}

TEST(counts_accumulate_and_wide_ones_carry)
{
    void *in = make_samples(FERRY_U8, 7, 1);
    FOR_EACH_FAMILY (family) {
        for (size_t count = 0; count <= MANY; count = count * 400 + 1) {
            TRY_AT(1, .type = FERRY_U8, .in = in, .count = count, .bins = 9, .accumulate = true);
            TRY_AT(1, .type = FERRY_U8, .in = in, .count = count, .bins = 9, .count_type = FERRY_U64);
            TRY(.type = FERRY_U8, .in = in, .count = count, .bins = 9, .count_type = FERRY_U64, .accumulate = true);
        }
    }
    free(in);
}

TEST(any_number_of_bins_is_counted)
{
    static const size_t bins[] = {1, 2, 255, 256, 257, 2048, 2049, 8192, 8193, 12000, 12001, 100000};
    FOR_EACH_FAMILY (family) {
        for (size_t i = 0; i < COUNT_OF(bins); i++) {
            void *in = make_samples(FERRY_I32, -3, bins[i] + 6);
            TRY_AT(3, .type = FERRY_I32, .in = in, .count = MANY, .bins = bins[i]);
            TRY(.type = FERRY_I32, .in = in, .count = 100, .bins = bins[i], .low = -2, .high = (double)bins[i] - 2);
            free(in);
        }
    }
}

TEST(every_type_is_counted_in_even_bins)
{
    FOR_EACH_FAMILY (family) {
        for (ferry_type type = FERRY_I8; type <= FERRY_F64; type++) {
            const bool is_chosen = type == FERRY_F32 || (type <= FERRY_I16 && is_default(family));
            if (!(is_chosen || testing_all()) || (type == FERRY_F64 && !ferry_device_describe(device)->has_f64))
                continue;
            const int low = type % 2 == 1 || sample_is_real(type) ? -100 : 0;
            void *in = make_samples(type, low, 220);
            TRY_AT(1, .type = type, .in = in, .count = MANY, .bins = 7, .low = low + 3, .high = low + 199);
            TRY(.type = type, .in = in, .count = MANY, .bins = 49, .low = low, .high = low + 147);
            TRY(.type = type, .in = in, .count = 999, .bins = 1000, .low = low, .high = low + 300);
            free(in);
        }
    }
}

TEST(bins_of_64_bit_integers_are_exact)
{
    enum {
        BINS = 7
    };
    static const double ranges[][2] = {{-0x1p63, 0x1p63}, {-0x1p63, 0x1p63 - 1024}, {-5, 0x1p40}, {0, 0x1p32}};
    FOR_EACH_FAMILY (family) {
        for (size_t r = 0; r < COUNT_OF(ranges) && is_default(family); r++) {
            const long double low = ranges[r][0];
            int64_t in[5 * BINS + 2] = {INT64_MIN, INT64_MAX};
            for (size_t i = 2; i < COUNT_OF(in); i++) {
                const product edge = (product)(ranges[r][1] - low) * (i % BINS) / BINS;
                in[i] = (int64_t)((uint64_t)(int64_t)low + (uint64_t)edge + i % 5 - 2);
            }
            for (size_t i = 0; i < COUNT_OF(in); i++)
                TRY(.type = FERRY_I64, .in = &in[i], .count = 1, .bins = BINS, .low = ranges[r][0],
                    .high = ranges[r][1]);
        }
    }
}

TEST(edges_give_bins_of_any_width)
{
    static const float edges[] = {-INFINITY, -50, -0.125F, 0, 0, 1, 2.5F, 90};
    void *in = make_samples(FERRY_F32, -100, 200);
    FOR_EACH_FAMILY (family) {
        for (size_t bins = 1; bins < COUNT_OF(edges); bins++)
            TRY(.type = FERRY_F32, .in = in, .count = MANY, .bins = bins, .edges = edges);
    }
    free(in);
}

TEST(a_count_passes_2_to_the_32)
{
    const size_t count = ((size_t)1 << 32) + 12345;
    const ferry_device_info *info = ferry_device_describe(device);
    if (!testing_all() || info->largest_allocation < count)
        skip();
    uint8_t *in = ferry_alloc(device, FERRY_MEM_DEVICE, count);
    assert_ok(ferry_fill(stream, in, &(uint8_t){1}, 1, count - 5));
    assert_ok(ferry_fill(stream, in + count - 5, &(uint8_t){2}, 1, 5));
    FOR_EACH_FAMILY (family) {
        if (info->kind == FERRY_CPU && family != FERRY_FAMILY_CPU)
            continue;
        uint64_t counts[3];
        assert_ok(ferry_histogram(stream, .type = FERRY_U8, .in = in, .count = count, .counts = counts, .bins = 3,
                                  .count_type = FERRY_U64));
        assert_ok(ferry_wait(stream));
        assert_memory_equal(counts, ((const uint64_t[]){0, count - 5, 5}), sizeof counts);
    }
    assert_ok(ferry_free(in));
}

static void check_refused(const ferry_histogram_options *call, const char *words)
{
    assert_refused(stream, ferry_histogram_at(FERRY_HERE, stream, call), FERRY_ERR_INVALID, "ferry_histogram:", words);
}

TEST(mistakes_are_refused_by_name)
{
    uint32_t memory[8] = {1, 2, 3, 4, 5, 6, 7, 8};
#define REFUSED(words, ...) \
    check_refused(FERRY_OPTIONS(ferry_histogram_options, .in = memory, .counts = memory + 4, __VA_ARGS__), words)
    REFUSED("type is not set", .bins = 4);
    REFUSED("'bins' is 0", .type = FERRY_U32);
    REFUSED("'bins' is", .type = FERRY_U32, .bins = SIZE_MAX);
    REFUSED("count_type is float", .type = FERRY_U32, .bins = 4, .count_type = FERRY_F32);
    REFUSED("Set count_type to FERRY_U64", .type = FERRY_U8, .bins = 4, .count = (size_t)1 << 32);
    REFUSED("need 'low' and 'high'", .type = FERRY_F32, .bins = 4);
    REFUSED("'low' must be below 'high'", .type = FERRY_U32, .bins = 4, .low = 2, .high = 2);
    REFUSED("'low' must be below 'high'", .type = FERRY_F32, .bins = 4, .high = NAN);
    REFUSED("whole numbers", .type = FERRY_U32, .bins = 4, .high = 2.5);
    REFUSED("0 to 2^64", .type = FERRY_U64, .bins = 4, .low = -1, .high = 1);
    REFUSED("-2^63 to 2^63", .type = FERRY_I32, .bins = 4, .high = INFINITY);
    REFUSED("too narrow or too wide", .type = FERRY_F32, .bins = 4, .high = INFINITY);
    REFUSED("too narrow or too wide", .type = FERRY_F32, .bins = 4, .low = 1, .high = 1 + 1e-12);
    REFUSED("both a range and edges", .type = FERRY_U32, .bins = 2, .high = 9, .edges = memory);
    REFUSED("'counts' and 'in' overlap", .type = FERRY_U32, .bins = 4, .count = 5);
    REFUSED("'counts' and 'edges' overlap", .type = FERRY_U32, .bins = 4, .edges = memory);
    assert_memory_equal(memory, ((const uint32_t[]){1, 2, 3, 4, 5, 6, 7, 8}), sizeof memory);
}

/* An argument chooses tests by name, with * as a wildcard. */
TEST(edges_that_fall_and_counts_that_wrap_fail_the_next_wait)
{
    const float samples[] = {1, 1};
    const float falling[] = {0, 2, 1, 3};
    const float level[] = {0, 1, 1, 3};
    FOR_EACH_FAMILY (family) {
        uint32_t counts[3];
        ferry_histogram(stream, .type = FERRY_F32, .in = samples, .count = 2, .counts = counts, .bins = 3,
                        .edges = falling);
        assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "histogram.c:", "edges[1]", "ascending");
        counts[2] = UINT32_MAX - 2;
        for (int call = 0; call < 2; call++) {
            ferry_histogram(stream, .type = FERRY_F32, .in = samples, .count = 2, .counts = counts, .bins = 3,
                            .edges = level, .accumulate = true);
            if (call == 0)
                assert_elements(&counts[2], &(uint32_t){UINT32_MAX}, FERRY_U32, 1);
        }
        assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "counts[2]", "FERRY_U64");
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_on_the_host_count_themselves),
        cmocka_unit_test(arrays_may_be_in_any_memory),
        cmocka_unit_test(any_size_at_any_offset_is_counted),
        cmocka_unit_test(counts_accumulate_and_wide_ones_carry),
        cmocka_unit_test(edges_that_fall_and_counts_that_wrap_fail_the_next_wait),
        cmocka_unit_test(any_number_of_bins_is_counted),
        cmocka_unit_test(every_type_is_counted_in_even_bins),
        cmocka_unit_test(bins_of_64_bit_integers_are_exact),
        cmocka_unit_test(edges_give_bins_of_any_width),
        cmocka_unit_test(a_count_passes_2_to_the_32),
        cmocka_unit_test(mistakes_are_refused_by_name),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return RUN_DEVICE_TESTS(tests);
}
