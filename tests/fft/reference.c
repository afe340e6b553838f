#include "reference.h"

#include "support/samples.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef long double complex number;

enum {
    GUARD = 4 /* reals */
};

static number root_of_unity(size_t k, size_t n)
{
    return cexpl(-2 * acosl(-1) * I * (long double)k / (long double)n);
}

/* Splits off the least factor, and does a prime length by the definition. `roots` are those of n * step. */
static void transform_line(number *out, const number *in, size_t n, size_t stride, const number *roots, size_t step)
{
    size_t factor = 2;
    while (factor < n && n % factor != 0)
        factor++;
    if (n == 1) {
        *out = *in;
        return;
    }
    const size_t rest = n / factor;
    number *parts = malloc(n * sizeof *parts);
    for (size_t r = 0; r < factor; r++)
        transform_line(parts + r * rest, in + r * stride, rest, stride * factor, roots, step * factor);
    for (size_t k = 0; k < n; k++) {
        number sum = 0;
        for (size_t r = 0; r < factor; r++)
            sum += parts[r * rest + k % rest] * roots[r * k % n * step];
        out[k] = sum;
    }
    free(parts);
}

static void transform_dimension(number *array, size_t count, size_t n, size_t stride)
{
    number *roots = malloc(2 * n * sizeof *roots);
    number *line = roots + n;
    for (size_t k = 0; k < n; k++)
        roots[k] = root_of_unity(k, n);
    for (size_t i = 0; i < count / n; i++) {
        number *first = array + i / stride * stride * n + i % stride;
        transform_line(line, first, n, stride, roots, 1);
        for (size_t k = 0; k < n; k++)
            first[k * stride] = line[k];
    }
    free(roots);
}

/* How a whole complex array with rows of `n` elements lies in one of the call's arrays. */
typedef struct {
    const number *whole;
    size_t kept, parts, pitch; /* the elements of a row that it has, the reals in each, and the reals in a row */
} layout;

typedef struct {
    ferry_type real;
    size_t n, rows;
    bool in_place;
} comparison;

static long double part_of(const comparison *c, const layout *array, size_t row, size_t k)
{
    const number value = array->whole[row * c->n + k / array->parts];
    return k % array->parts == 0 ? creall(value) : cimagl(value);
}

/* NaNs, but for the array's elements if it is `filled`. */
static void *lay_out(const comparison *c, const layout *array, bool filled, size_t *bytes)
{
    *bytes = (c->rows * array->pitch + 2 * (size_t)GUARD) * ferry_type_size(c->real);
    void *reals = malloc(*bytes);
    memset(reals, 0xFF, *bytes);
    for (size_t row = 0; row < c->rows && filled; row++) {
        for (size_t k = 0; k < array->kept * array->parts; k++)
            sample_set(c->real, reals, GUARD + row * array->pitch + k, part_of(c, array, row, k));
    }
    return reals;
}

static double error_of(const comparison *c, const layout *array, const void *found, long double scale)
{
    long double errors = 0;
    long double squares = 0;
    for (size_t row = 0; row < c->rows; row++) {
        for (size_t k = 0; k < array->kept * array->parts; k++) {
            const long double expected = scale * part_of(c, array, row, k);
            const long double error = sample_at(c->real, found, GUARD + row * array->pitch + k) - expected;
            errors += error * error;
            squares += expected * expected;
        }
    }
    for (size_t k = 0; k < GUARD; k++)
        assert_true(isnan(sample_at(c->real, found, k)) &&
                    isnan(sample_at(c->real, found, GUARD + c->rows * array->pitch + k)));
    return (double)sqrtl(errors / squares);
}

static char *upload(const void *from, size_t bytes)
{
    char *memory = ferry_alloc(device, FERRY_MEM_DEVICE, bytes);
    assert_ok(ferry_copy_wait(stream, memory, from, bytes));
    return memory;
}

static double check_one_way(const comparison *c, ferry_fft_options call, const layout *from, const layout *to,
                            long double scale)
{
    size_t in_bytes;
    size_t out_bytes;
    void *given = lay_out(c, from, true, &in_bytes);
    void *found = lay_out(c, to, false, &out_bytes);
    char *in = upload(given, in_bytes);
    char *out = c->in_place ? in : upload(found, out_bytes);
    call.in = in + GUARD * ferry_type_size(c->real);
    call.out = out + GUARD * ferry_type_size(c->real);
    assert_ok(ferry_fft_with_at(FERRY_HERE, stream, &call));
    assert_ok(ferry_copy_wait(stream, found, out, out_bytes));
    const double error = error_of(c, to, found, scale);
    if (!c->in_place) {
        void *left = malloc(in_bytes);
        assert_ok(ferry_copy_wait(stream, left, in, in_bytes));
        assert_memory_equal(left, given, in_bytes);
        free(left);
        assert_ok(ferry_free(out));
    }
    assert_ok(ferry_free(in));
    free(given);
    free(found);
    return error;
}

double check_both_ways(ferry_fft_options call, bool in_place)
{
    const bool is_real = sample_is_real(call.type);
    const unsigned dimensions = call.shape.dimensions;
    const size_t interleaved = call.interleaved ? call.interleaved : 1;
    size_t points = 1;
    for (unsigned d = 0; d < dimensions; d++)
        points *= call.shape.sizes[d];
    const size_t count = points * interleaved * (call.batches ? call.batches : 1);
    const size_t n = call.shape.sizes[dimensions - 1];
    const comparison c = {call.type == FERRY_F32 || call.type == FERRY_COMPLEX_F32 ? FERRY_F32 : FERRY_F64, n,
                          count / n, in_place};

    number *signal = malloc(2 * count * sizeof *signal);
    number *spectrum = signal + count;
    uint64_t seed = count;
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = next_random(&seed);
        spectrum[i] = signal[i] = (int16_t)bits + (is_real ? 0 : (int16_t)(bits >> 16)) * I;
    }
    for (size_t d = dimensions, stride = interleaved; d-- > 0; stride *= call.shape.sizes[d])
        transform_dimension(spectrum, count, call.shape.sizes[d], stride);
    const size_t kept = is_real ? n / 2 + 1 : n;
    const layout of_signal = {signal, n, is_real ? 1 : 2, is_real && !in_place ? n : 2 * kept};
    const layout of_spectrum = {spectrum, kept, 2, 2 * kept};

    call.struct_size = sizeof call;
    ferry_fft_options forward = call;
    forward.normalize = false;
    call.inverse = true;
    const double errors[] = {
        check_one_way(&c, forward, &of_signal, &of_spectrum, 1),
        check_one_way(&c, call, &of_spectrum, &of_signal, call.normalize ? 1 : (long double)points)};
    free(signal);
    const double limit = (c.real == FERRY_F32 ? FLT_EPSILON : DBL_EPSILON) * (4 + log2((double)points));
    if (!(errors[0] <= limit && errors[1] <= limit))
        fail_msg("%s, %zu points in rows of %zu: the errors are %g forward and %g back", ferry_type_name(call.type),
                 points, n, errors[0], errors[1]);
    return fmax(errors[0], errors[1]);
}
