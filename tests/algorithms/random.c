#include "support/families.h"
#include "support/philox.h"

#include "base/numbers.h"

#include <stdlib.h>

static const philox_sequence usual = {0x0123456789ABCDEF, 0xFEDCBA9876543210};

/* From the file kat_vectors of Random123, by the generator's authors: counter, key, result. */
static const uint32_t published[3][10] = {
    {0, 0, 0, 0, 0, 0, 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
    {~0U, ~0U, ~0U, ~0U, ~0U, ~0U, 0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
    {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0, 0xd16cfe09, 0x94fdcceb, 0x5001e420,
     0x24126ea1},
};

static const char user_source[] =
    "#include <ferry/random.h>\n"
    "kernel void known(global uint *out, global const uint *in) {\n"
    "    vstore4(ferry_philox(vload4(0, in), vload2(2, in)), 0, out);\n"
    "}\n"
    "kernel void draw(global ulong *integers, global float *reals, ulong seed, ulong sequence) {\n"
    "    ferry_generator g = ferry_generator_of(seed, sequence);\n"
    "    integers[0] = ferry_next_uint(&g);\n"
    "    reals[0] = ferry_next_uniform(&g);\n"
    "    integers[1] = ferry_next_ulong(&g);\n"
    "    reals[1] = ferry_next_normal(&g);\n"
    "    integers[2] = ferry_next_below(&g, 1000);\n"
    "    g = ferry_generator_at(seed, sequence, 1UL << 40);\n"
    "    integers[3] = ferry_next_uint(&g);\n"
    "}\n"
    "#ifdef cl_khr_fp64\n"
    "kernel void draw_f64(global double *reals, ulong seed, ulong sequence) {\n"
    "    ferry_generator g = ferry_generator_of(seed, sequence);\n"
    "    reals[0] = ferry_next_normal_f64(&g);\n"
    "    reals[1] = ferry_next_uniform_f64(&g);\n"
    "}\n"
    "#endif\n"
    "kernel void extremes(global float *reals, uint ones) {\n"
    "    vstore4(ferry_normal4_of((uint4)(~ones, ~ones, ones, ones)), 0, reals);\n"
    "    vstore4(ferry_uniform4_of((uint4)(~ones, ~ones, ones, ones)), 1, reals);\n"
    "}\n";

static ferry_kernel *user_kernel(const char *name)
{
    static ferry_program *program;
    if (!program)
        program = ferry_build_text(device, user_source, "-Werror");
    return ferry_kernel_get(program, name);
}

static uint64_t joined(const uint32_t *words)
{
    return words[0] | (uint64_t)words[1] << 32;
}

TEST(the_published_vectors_hold_for_kernels_and_for_the_reference)
{
    for (size_t i = 0; i < COUNT_OF(published); i++) {
        const uint32_t *vector = published[i];
        uint32_t found[4];
        philox_block((philox_sequence){joined(vector + 4), joined(vector + 2)}, joined(vector), found);
        assert_memory_equal(found, vector + 6, sizeof found);
        memset(found, 0, sizeof found);
        assert_ok(
            ferry_launch(stream, user_kernel("known"), ferry_exactly(1), ferry_out(found, 4), ferry_in(vector, 6)));
        assert_ok(ferry_wait(stream));
        assert_memory_equal(found, vector + 6, sizeof found);
    }
}

TEST(a_generator_in_a_kernel_walks_its_sequence)
{
    uint64_t integers[4] = {0};
    float reals[2] = {0};
    assert_ok(ferry_launch(stream, user_kernel("draw"), ferry_exactly(1), ferry_out(integers, 4), ferry_out(reals, 2),
                           usual.seed, usual.sequence));
    assert_ok(ferry_wait(stream));
    assert_int_equal(integers[0], philox_bits(usual, 4, 0));
    assert_true(reals[0] == philox_fraction(usual, 4, 1));
    assert_int_equal(integers[1], philox_bits(usual, 8, 1));
    assert_true(fabs(reals[1] - philox_normal(usual, 4, 4)) < 1e-5);
    assert_int_equal(integers[2], philox_below(usual, 1000, 3));
    assert_int_equal(integers[3], philox_bits(usual, 4, 1ULL << 42));
    if (!ferry_device_describe(device)->has_f64)
        return;
    double doubles[2] = {0};
    assert_ok(ferry_launch(stream, user_kernel("draw_f64"), ferry_exactly(1), ferry_out(doubles, 2), usual.seed,
                           usual.sequence));
    assert_ok(ferry_wait(stream));
    assert_true(fabs(doubles[0] - philox_normal(usual, 8, 0)) < 1e-13);
    assert_true(doubles[1] == philox_fraction(usual, 8, 2));
}

TEST(the_extreme_bits_give_finite_numbers_in_range)
{
    float reals[8] = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    assert_ok(ferry_launch(stream, user_kernel("extremes"), ferry_exactly(1), ferry_out(reals, 8), UINT32_MAX));
    assert_ok(ferry_wait(stream));
    assert_true(fabs(reals[0] - sqrt(66 * log(2))) < 1e-5 && reals[1] == 0);
    assert_true(fabsf(reals[2]) < 1e-3 && fabsf(reals[3]) < 1e-3);
    assert_true(reals[4] == 0 && reals[7] == 1 - 0x1p-24f);
}

typedef enum {
    BITS,
    BELOW,
    UNIFORM,
    NORMAL
} distribution;

static uint64_t bound_of(ferry_type type)
{
    return (UINT64_MAX >> (65 - 8 * ferry_type_size(type))) - 5;
}

static ferry_status generate(distribution kind, ferry_type type, void *out, size_t n, uint64_t first)
{
#define PLACE .seed = usual.seed, .sequence = usual.sequence, .first = first
    switch (kind) {
    case BITS:
        return ferry_random_bits(stream, type, out, n, PLACE);
    case BELOW:
        return ferry_random_below(stream, type, out, n, bound_of(type), PLACE);
    case UNIFORM:
        return ferry_random_uniform(stream, type, out, n, -1.25, 2.5, PLACE);
    default:
        return ferry_random_normal(stream, type, out, n, 1, 0.5, PLACE);
    }
}

static bool is_right(distribution kind, size_t size, const char *found, uint64_t bound, uint64_t place)
{
    union {
        uint64_t bits;
        float single;
        double whole;
    } value = {0};
    memcpy(&value, found, size);
    const double real = size == 4 ? value.single : value.whole;
    if (kind == BITS)
        return value.bits == philox_bits(usual, size, place);
    if (kind == BELOW)
        return value.bits == philox_below(usual, bound, place);
    if (kind == NORMAL)
        return fabs(real - (1 + 0.5 * philox_normal(usual, size, place))) < (size == 4 ? 1e-5 : 1e-13);
    /* fraction * 3.75 - 1.25, rounded once. In integers, since MinGW's fma rounds twice. */
    const int64_t exact = (int64_t)(philox_fraction(usual, size, place) * 0x1p53) * 15 - 5 * ((int64_t)1 << 53);
    return real == (size == 4 ? (float)exact : (double)exact) * 0x1p-55;
}

static void check_array(distribution kind, ferry_type type, size_t n, size_t offset, uint64_t first)
{
    const size_t size = ferry_type_size(type);
    const size_t start = offset * size;
    const size_t end = start + n * size;
    const size_t bytes = end + 256;
    char *before = random_bytes(bytes, n);
    char *memory = on_device(before, bytes);
    assert_ok(generate(kind, type, memory + start, n, first));
    char *found = on_host(memory, bytes);
    assert_memory_equal(found, before, start);
    assert_memory_equal(found + end, before + end, bytes - end);
    for (size_t i = 0; i < n; i++) {
        if (!is_right(kind, size, found + start + i * size, bound_of(type), first + i))
            fail_msg("%s, distribution %d of %s: element %zu of %zu", ferry_family_name(ferry_get_family(device)), kind,
                     ferry_type_name(type), i, n);
    }
    free(before);
    free(found);
    assert_ok(ferry_free(memory));
}

static void check_lengths(distribution kind, ferry_type type)
{
    static const size_t lengths[] = {1, 3, 16, 63, 64, 65, 1023, 1024, 1025, 65537, 270001};
    /* The last two carry into the counter's second word, and end with the sequence. */
    const uint64_t carry = (16 / (kind == BELOW ? 8 : ferry_type_size(type)) << 32) - 21;
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        check_array(kind, type, lengths[i], i % 3, i % 4 * 5);
    check_array(kind, type, 300, 0, carry);
    check_array(kind, type, 300, 0, UINT64_MAX - 299);
}

TEST(arrays_match_the_reference_at_any_length_offset_and_place)
{
    FOR_EACH_FAMILY (family) {
        /* The fast family has the portable kernel. */
        if (family == FERRY_FAMILY_FAST && !getenv("FERRY_FAMILY"))
            continue;
        check_lengths(BITS, FERRY_U8);
        check_lengths(BELOW, FERRY_I32);
        check_lengths(UNIFORM, FERRY_F32);
        check_lengths(NORMAL, FERRY_F32);
        for (ferry_type type = FERRY_I8; testing_all() && type <= FERRY_U64; type++) {
            check_lengths(BITS, type);
            check_lengths(BELOW, type);
        }
        if (testing_all() && ferry_device_describe(device)->has_f64) {
            check_lengths(UNIFORM, FERRY_F64);
            check_lengths(NORMAL, FERRY_F64);
        }
    }
}

/* The reference shares the kernels' formulas, so this checks the formulas: each limit is five standard errors. */
TEST(normal_numbers_in_a_host_array_have_the_right_moments)
{
    const size_t n = MIB;
    float *x = malloc(n * sizeof *x);
    assert_ok(ferry_random_normal(stream, FERRY_F32, x, n, 0, 1, .seed = 1));
    assert_ok(ferry_wait(stream));
    double mean = 0;
    double square = 0;
    double fourth = 0;
    double neighbours = 0;
    double tail = 0;
    for (size_t i = 0; i < n; i++) {
        mean += x[i];
        square += pow(x[i], 2);
        fourth += pow(x[i], 4);
        neighbours += x[i] * x[(i + 1) % n];
        tail += fabsf(x[i]) > 3;
    }
    const double count = (double)n;
    const double error = 5 * sqrt(count);
    assert_true(fabs(mean) < error && fabs(neighbours) < error);
    assert_true(fabs(square - count) < error * sqrt(2) && fabs(fourth - 3 * count) < error * sqrt(96));
    assert_true(fabs(tail - 0.0026998 * count) < error * sqrt(0.0026998));
    free(x);
}

TEST(a_uniform_number_never_rounds_up_to_the_top)
{
    static const float lows[] = {0x1p23f, -0x1p24f, -0x1p-120f};
    static const float highs[] = {0x1p23f + 2, -0x1p24f + 2, 0};
    float x[1000];
    for (size_t range = 0; range < COUNT_OF(lows); range++) {
        assert_ok(ferry_random_uniform(stream, FERRY_F32, x, COUNT_OF(x), lows[range], highs[range], .seed = 2));
        assert_ok(ferry_wait(stream));
        for (size_t i = 0; i < COUNT_OF(x); i++)
            assert_true(x[i] >= lows[range] && x[i] < highs[range]);
    }
}

TEST(narrow_and_complex_numbers_are_those_of_floats)
{
    enum {
        COUNT = 1001
    };
    static float floats[2 * COUNT];
    static ferry_f16 halves[COUNT + 1];
    static ferry_complex_f32 pairs[COUNT];
    FOR_EACH_FAMILY (family) {
        if (family == FERRY_FAMILY_FAST && !testing_all())
            continue;
        assert_ok(ferry_random_uniform(stream, FERRY_F32, floats, COUNT_OF(floats), -2, -1.875, .seed = 5, .first = 6));
        assert_ok(ferry_random_uniform(stream, FERRY_F16, halves + 1, COUNT, -2, -1.875, .seed = 5, .first = 6));
        assert_ok(ferry_random_uniform(stream, FERRY_COMPLEX_F32, pairs, COUNT, -2, -1.875, .seed = 5, .first = 3));
        assert_ok(ferry_wait(stream));
        assert_memory_equal(pairs, floats, sizeof floats);
        for (size_t i = 0; i < COUNT; i++)
            assert_int_equal(halves[i + 1].bits, ferry_to_f16(fmin(floats[i], -1.875 - 0x1p-10)).bits);
    }
    assert_refused(stream, ferry_random_uniform(stream, FERRY_F16, halves, 1, 0, 70000, .seed = 0), FERRY_ERR_INVALID,
                   "As half");
    assert_refused(stream, ferry_random_bits(stream, FERRY_F16, halves, 1, .seed = 0), FERRY_ERR_INVALID,
                   "ferry_random_uniform");
}

TEST(an_array_past_32_bits_is_filled_to_its_end)
{
    const size_t n = ((size_t)1 << 32) + 1001;
    if (!testing_all() || ferry_device_describe(device)->largest_allocation < n)
        skip();
    char *all = ferry_alloc(device, FERRY_MEM_DEVICE, n);
    char found[2000];
    assert_ok(generate(BITS, FERRY_U8, all, n, 0));
    for (size_t part = 0; part <= 2; part++) {
        const size_t start = (n - sizeof found) * part / 2;
        assert_ok(ferry_copy_wait(stream, found, all + start, sizeof found));
        for (size_t i = 0; i < sizeof found; i++)
            assert_true(is_right(BITS, 1, found + i, 0, start + i));
    }
    assert_ok(ferry_free(all));
    assert_ok(ferry_trim(device));
}

#define assert_invalid(call, ...) assert_refused(stream, call, FERRY_ERR_INVALID, __VA_ARGS__)

TEST(mistakes_are_refused_with_the_remedy)
{
    float x[2] = {0};
    assert_invalid(ferry_random_bits(stream, FERRY_F32, x, 2, .seed = 1), "random.c:", "float", "ferry_random_uniform");
    assert_invalid(ferry_random_normal(stream, FERRY_I32, (void *)x, 2, 0, 1, .seed = 1), "int", "ferry_random_below");
    assert_invalid(ferry_random_bits(stream, FERRY_U32, NULL, 2, .seed = 1), "'out' is NULL");
    assert_invalid(ferry_random_bits(stream, FERRY_U32, (void *)x, 2, .first = UINT64_MAX), "end of the sequence");
    assert_invalid(ferry_random_below(stream, FERRY_U32, (void *)x, 2, 0, .seed = 1), "bound is 0");
    assert_invalid(ferry_random_below(stream, FERRY_I8, (void *)x, 2, 129, .seed = 1), "bound is 129",
                   "char ends at 127");
    assert_invalid(ferry_random_uniform(stream, FERRY_F32, x, 2, 1, 1 + 1e-12, .seed = 1), "less than 'high'");
    assert_invalid(ferry_random_uniform(stream, FERRY_F32, x, 2, -3e38, 3e38, .seed = 1), "finite");
    assert_invalid(ferry_random_uniform(stream, FERRY_F32, x, 2, NAN, 1, .seed = 1), "nan");
    assert_invalid(ferry_random_normal(stream, FERRY_F32, x, 2, 0, -1, .seed = 1), "deviation -1");
    assert_invalid(ferry_random_normal(stream, FERRY_F32, x, 2, INFINITY, 1, .seed = 1), "mean is inf");
    assert_ok(ferry_random_below(stream, FERRY_I8, NULL, 0, 128, .seed = 1));
    assert_true(x[0] == 0 && x[1] == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_published_vectors_hold_for_kernels_and_for_the_reference),
        cmocka_unit_test(a_generator_in_a_kernel_walks_its_sequence),
        cmocka_unit_test(the_extreme_bits_give_finite_numbers_in_range),
        cmocka_unit_test(arrays_match_the_reference_at_any_length_offset_and_place),
        cmocka_unit_test(normal_numbers_in_a_host_array_have_the_right_moments),
        cmocka_unit_test(a_uniform_number_never_rounds_up_to_the_top),
        cmocka_unit_test(narrow_and_complex_numbers_are_those_of_floats),
        cmocka_unit_test(an_array_past_32_bits_is_filled_to_its_end),
        cmocka_unit_test(mistakes_are_refused_with_the_remedy),
    };
    return RUN_DEVICE_TESTS(tests);
}
