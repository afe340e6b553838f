/* Halves, bfloat16s and complex numbers in the calls that take expressions, and in scans and gathers. */
#include "support/products.h"

#include "base/numbers.h"

#include <complex.h>
#include <math.h>
#include <string.h>

enum {
    COUNT = 9001
};

/* Each is large enough for any type. */
static ferry_complex_f64 x[COUNT], y[COUNT], out[COUNT];

/* Every kernel costs a compile, so the short run takes one type of each kind, and another for each family. */
static bool is_wanted(ferry_family family, ferry_type type)
{
    if (type == FERRY_COMPLEX_F64 && !ferry_device_describe(device)->has_f64)
        return false;
    const ferry_family own = type == FERRY_F16 || type == FERRY_COMPLEX_F32 ? FERRY_FAMILY_CPU : FERRY_FAMILY_PORTABLE;
    return testing_all() || family == own || ferry_device_describe(device)->kind < FERRY_CPU;
}

#define FOR_EACH_OF(type, first, second)                            \
    FOR_EACH_FAMILY (family)                                        \
        for (ferry_type type = (first); (type) != FERRY_UNTYPED;    \
             (type) = (type) == (first) ? (second) : FERRY_UNTYPED) \
            if (is_wanted(family, type) && fill(type))

static bool fill(ferry_type type)
{
    for (size_t i = 0; i < COUNT; i++) {
        number_set(x, type, i, (double)(i % 13) - 4 + ((double)(i % 7) - 3) * I);
        number_set(y, type, i, (double)(i % 5) + 1 - (double)(i % 3) * I);
    }
    return true;
}

static ferry_input table_of_y(ferry_type type, size_t length)
{
    return ferry_input_of("t", FERRY_INPUT_TABLE, type,
                          ferry_arg_memory(FERRY_ARG_POINTER, y, FERRY_UNTYPED, 1, length));
}

static double complex rounded(ferry_type type, double complex value)
{
    double complex stored;
    number_set(&stored, type, 0, value);
    return number_get(&stored, type, 0);
}

static void assert_number(const void *array, ferry_type type, size_t i, double complex expected, double tolerance)
{
    const double complex found = number_get(array, type, i);
    if (!(cabs(found - rounded(type, expected)) <= tolerance))
        fail_msg("%s, %s: element %zu is %g%+gi, not %g%+gi", ferry_family_name(ferry_get_family(device)),
                 ferry_type_name(type), i, creal(found), cimag(found), creal(expected), cimag(expected));
}

TEST(a_map_computes_narrow_numbers_in_floats)
{
    FOR_EACH_OF(type, FERRY_F16, FERRY_BF16)
    {
        /* The sum would overflow a half, and lose x in a bfloat16. */
        assert_ok(ferry_map(stream, .out = out, .type = type, .in = x, .count = COUNT,
                            .expression = "(x + 70000) - 70000 + a * t[i % 5] + last",
                            .inputs = {ferry_scalar_of("a", type, 0.1), table_of_y(type, 5),
                                       ferry_scalar_from_of("last", type, (void *)y)}));
        assert_ok(ferry_wait(stream));
        for (size_t i = 0; i < COUNT; i++)
            assert_number(out, type, i, number_get(x, type, i) + rounded(type, 0.1) * number_get(y, type, i % 5) + 1,
                          0);
    }
}

/* The nearest float of most of these is a tie between two narrow numbers. */
TEST(a_map_rounds_wider_numbers_once)
{
    const int64_t whole[] = {0x1010001, -0x102FFFF, 0x1010000, 0x4040000000000001, INT64_MIN, 0, -3};
    const double of_whole[] = {0x1020000, -0x1020000, 0x1000000, 0x1.02p62, -0x1p63, 0, -3};
    assert_ok(
        ferry_map(stream, .out = out, .type = FERRY_BF16, .in = whole, .in_type = FERRY_I64, .count = COUNT_OF(whole)));
    assert_ok(ferry_wait(stream));
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        assert_number(out, FERRY_BF16, i, of_whole[i], 0);
    if (!ferry_device_describe(device)->has_f64)
        return;

    const double reals[] = {0x1.0020000001p0, -65519.9999999, 0x1.00000001p-25, 0x1.002p0, -1e-300, 1e300, -INFINITY};
    const uint16_t of_reals[] = {0x3C01, 0xFBFF, 0x0001, 0x3C00, 0x8000, 0x7C00, 0xFC00};
    assert_ok(
        ferry_map(stream, .out = out, .type = FERRY_F16, .in = reals, .in_type = FERRY_F64, .count = COUNT_OF(reals)));
    assert_ok(ferry_wait(stream));
    assert_memory_equal(out, of_reals, sizeof of_reals);
}

TEST(a_map_has_complex_arithmetic)
{
    FOR_EACH_OF(type, FERRY_COMPLEX_F32, FERRY_COMPLEX_F64)
    {
        assert_ok(ferry_map(stream, .out = out, .type = type, .in = x, .count = COUNT,
                            .expression = "cadd(cmul(x, conj(y)), csub(cdiv(cmul(2, x), t[i % 15]), "
                                          "cmul(cabs(y), cexp(cmplx(x.im / 4, carg(y))))))",
                            .inputs = {ferry_array_of("y", type, (void *)y), table_of_y(type, 15)}));
        assert_ok(ferry_wait(stream));
        for (size_t i = 0; i < COUNT; i++) {
            const double complex a = number_get(x, type, i);
            const double complex b = number_get(y, type, i);
            assert_number(out, type, i, a * conj(b) + 2 * a / b - exp(cimag(a) / 4) * b,
                          type == FERRY_COMPLEX_F32 ? 1e-4 : 1e-12);
        }
    }
}

TEST(an_integer_beside_a_complex_double_keeps_its_bits)
{
    if (!ferry_device_describe(device)->has_f64)
        skip();
    const int32_t odd = (1 << 24) + 1;
    number_set(x, FERRY_COMPLEX_F64, 0, 1 + 2 * I);
    assert_ok(ferry_map(stream, .out = out, .type = FERRY_COMPLEX_F64, .in = x, .count = 1,
                        .expression = "csub(n + i, cmul(x, n))", .inputs = {ferry_scalar("n", odd)}));
    assert_ok(
        ferry_map(stream, .out = out + 1, .type = FERRY_COMPLEX_F64, .in = &odd, .in_type = FERRY_I32, .count = 1));
    assert_ok(
        ferry_reduce(stream, .out = out + 2, .type = FERRY_COMPLEX_F64, .in = &odd, .in_type = FERRY_I32, .count = 1));
    assert_ok(ferry_wait(stream));
    assert_number(out, FERRY_COMPLEX_F64, 0, -2.0 * odd * I, 0);
    assert_number(out, FERRY_COMPLEX_F64, 1, odd, 0);
    assert_number(out, FERRY_COMPLEX_F64, 2, odd, 0);
}

TEST(complex_numbers_divide_as_in_c_at_the_ends_of_their_range)
{
    const ferry_complex_f32 huge = {0x1p127f, 0x1p127f};
    const ferry_complex_f32 a[] = {{0x1p120f, 0}, huge, {1, 2}, {1, 2}, huge, {1, -2}};
    const ferry_complex_f32 b[] = {huge, {4, 4}, {INFINITY, 0}, {3, -INFINITY}, {INFINITY, INFINITY}, {0, 0}};
    const ferry_complex_f32 expected[] = {{0x1p-8f, -0x1p-8f}, {0x1p125f, 0}, {0, 0}, {0, 0}, {0, 0}};
    ferry_complex_f32 found[6];
    assert_ok(ferry_map(stream, .out = found, .type = FERRY_COMPLEX_F32, .in = a, .count = 6,
                        .expression = "cdiv(x, b)", .inputs = {ferry_array("b", b)}));
    assert_ok(ferry_wait(stream));
    for (size_t i = 0; i < 5; i++) {
        const double complex quotient = number_get(expected, FERRY_COMPLEX_F32, i);
        assert_number(found, FERRY_COMPLEX_F32, i, quotient, 1e-6 * cabs(quotient));
    }
    assert_true(found[5].re == INFINITY && found[5].im == -INFINITY);
}

TEST(a_real_exponential_that_overflows_stays_real)
{
    _Alignas(ferry_complex_f32) float complex z = 100;
    assert_ok(ferry_map(stream, .out = &z, .type = ferry_type_of(&z), .in = &z, .count = 1, .expression = "cexp(x)"));
    assert_ok(ferry_wait(stream));
    assert_true(crealf(z) == INFINITY && cimagf(z) == 0);
}

TEST(the_precision_of_cs_own_complex_numbers_is_checked)
{
    const double complex z[] = {1 + 2 * I, 3};
    float complex total;
    assert_refused(stream, ferry_sum(stream, FERRY_COMPLEX_F32, &total, z, 2), FERRY_ERR_INVALID,
                   "'in' points to complex double");
}

TEST(narrow_reductions_are_rounded_once)
{
    FOR_EACH_OF(type, FERRY_F16, FERRY_BF16)
    {
        double total = 0;
        for (size_t i = 0; i < COUNT; i++)
            total += creal(number_get(x, type, i));
        assert_ok(ferry_sum(stream, type, (void *)out, (void *)x, COUNT));
        assert_ok(ferry_wait(stream));
        assert_number(out, type, 0, total, 0);

        uint64_t places[2];
        assert_ok(ferry_reduce(stream, .out = out, .type = type, .in = x, .count = 20, .op = FERRY_OP_MAX,
                               .index = places, .segments = 2));
        assert_ok(ferry_wait(stream));
        assert_number(out, type, 0, 5, 0);
        assert_number(out, type, 1, 8, 0);
        assert_true(places[0] == 9 && places[1] == 12);
    }
}

TEST(a_complex_dot_product_matches)
{
    FOR_EACH_OF(type, FERRY_COMPLEX_F32, FERRY_COMPLEX_F64)
    {
        double complex total = 0;
        for (size_t i = 0; i < COUNT; i++)
            total += conj(number_get(x, type, i)) * number_get(y, type, i);
        assert_ok(ferry_reduce(stream, .out = out, .type = type, .in = x, .count = COUNT,
                               .expression = "cmul(conj(x), y)", .inputs = {ferry_array_of("y", type, (void *)y)}));
        assert_ok(ferry_wait(stream));
        assert_number(out, type, 0, total, 0);
    }
}

/* It builds no kernel that the dot product has not. */
TEST(a_complex_array_need_only_be_aligned_as_its_parts)
{
    FOR_EACH_OF(type, FERRY_COMPLEX_F32, FERRY_COMPLEX_F64)
    {
        const size_t size = ferry_type_size(type);
        const size_t bytes = (COUNT - 1) * size;
        double complex total = 0;
        for (size_t i = 0; i < COUNT - 1; i++)
            total += conj(number_get(x, type, i)) * number_get(y, type, i);
        char *on_device = ferry_alloc(device, FERRY_MEM_DEVICE, COUNT * size);
        void *shifted_x = memmove((char *)x + size / 2, x, bytes);
        void *shifted_y = on_device + size / 2;
        void *shifted_out = (char *)out + size / 2;
        assert_ok(ferry_copy(stream, shifted_y, y, bytes));
        assert_ok(ferry_reduce(stream, .out = shifted_out, .type = type, .in = shifted_x, .count = COUNT - 1,
                               .expression = "cmul(conj(x), y)", .inputs = {ferry_array_of("y", type, shifted_y)}));
        assert_ok(ferry_wait(stream));
        assert_number(memmove(out, shifted_out, size), type, 0, total, 0);
        assert_refused(stream, ferry_sum(stream, type, (void *)out, (void *)((char *)x + 2), 1), FERRY_ERR_INVALID,
                       "not aligned");
        assert_ok(ferry_free(on_device));
    }
}

TEST(narrow_prefix_sums_add_in_floats)
{
    FOR_EACH_OF(type, FERRY_F16, FERRY_BF16)
    {
        assert_ok(ferry_prefix_sum(stream, type, (void *)out, (void *)x, COUNT));
        assert_ok(ferry_wait(stream));
        double total = 0;
        for (size_t i = 0; i < COUNT; i++) {
            assert_number(out, type, i, total, 0);
            total += creal(number_get(x, type, i));
        }
    }
}

static void check_selection(ferry_type type, const char *predicate)
{
    uint64_t selected = 0;
    assert_ok(ferry_select(stream, .out = out, .type = type, .in = x, .count = COUNT, .predicate = predicate,
                           .selected = &selected));
    assert_ok(ferry_wait(stream));
    size_t rank = 0;
    for (size_t i = 0; i < COUNT; i++) {
        if (creal(number_get(x, type, i)) < -0.5)
            assert_number(out, type, rank++, number_get(x, type, i), 0);
    }
    assert_int_equal(selected, rank);
}

TEST(a_selection_compares_values_and_moves_whole_elements)
{
    FOR_EACH_OF(type, FERRY_F16, FERRY_BF16)
    check_selection(type, "x < -0.5f");
    FOR_EACH_OF(type, FERRY_COMPLEX_F32, FERRY_COMPLEX_F64)
    check_selection(type, "x.re < -0.5f");
}

TEST(a_gather_moves_complex_doubles_on_any_device)
{
    const uint32_t indices[] = {7, 0, 7};
    fill(FERRY_COMPLEX_F64);
    assert_ok(ferry_gather(stream, .out = out, .type = ferry_type_of(x), .in = x, .indices = indices,
                           .index_type = FERRY_U32, .count = 3, .bound = COUNT));
    assert_ok(ferry_wait(stream));
    for (size_t i = 0; i < 3; i++)
        assert_memory_equal(&out[i], &x[indices[i]], sizeof *x);
}

#define assert_invalid(call, ...) assert_refused(stream, call, FERRY_ERR_INVALID, __VA_ARGS__)

TEST(what_makes_no_sense_is_refused)
{
#define COMPLEX .out = out, .type = FERRY_COMPLEX_F32, .in = x, .count = 4
    assert_refused(stream, ferry_map(stream, COMPLEX, .expression = "x * x"), FERRY_ERR_BUILD, "complex float x",
                   "cmul");
    assert_invalid(ferry_map(stream, COMPLEX, .inputs = {ferry_scalar_of("a", FERRY_COMPLEX_F32, 1)}), "'a' is complex",
                   "cmplx");
    assert_invalid(ferry_map(stream, COMPLEX, .inputs = {ferry_scalar_of("a", FERRY_F16, 70000)}),
                   "too large for a half");
    assert_invalid(ferry_reduce(stream, COMPLEX, .op = FERRY_OP_MAX), "can only be summed");
    assert_invalid(ferry_reduce(stream, COMPLEX, .expression = "x) + (x"), "unmatched");
    assert_invalid(ferry_scan(stream, COMPLEX), "FERRY_COMPLEX_F32", "does not take");
    assert_invalid(ferry_evaluate(stream, .count = 4, .inputs = {ferry_array_of("h", FERRY_F16, (void *)x)},
                                  .outputs = {ferry_to_array((float *)out, "h")}),
                   "h is FERRY_F16", "does not take");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_computes_narrow_numbers_in_floats),
        cmocka_unit_test(a_map_rounds_wider_numbers_once),
        cmocka_unit_test(a_map_has_complex_arithmetic),
        cmocka_unit_test(an_integer_beside_a_complex_double_keeps_its_bits),
        cmocka_unit_test(complex_numbers_divide_as_in_c_at_the_ends_of_their_range),
        cmocka_unit_test(a_real_exponential_that_overflows_stays_real),
        cmocka_unit_test(the_precision_of_cs_own_complex_numbers_is_checked),
        cmocka_unit_test(narrow_reductions_are_rounded_once),
        cmocka_unit_test(a_complex_dot_product_matches),
        cmocka_unit_test(a_complex_array_need_only_be_aligned_as_its_parts),
        cmocka_unit_test(narrow_prefix_sums_add_in_floats),
        cmocka_unit_test(a_selection_compares_values_and_moves_whole_elements),
        cmocka_unit_test(a_gather_moves_complex_doubles_on_any_device),
        cmocka_unit_test(what_makes_no_sense_is_refused),
    };
    return RUN_DEVICE_TESTS(tests);
}
