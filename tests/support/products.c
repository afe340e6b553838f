#include "support/products.h"

#include "base/numbers.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    GUARD = 9,
    UNTOUCHED = 12288
};

typedef struct {
    size_t rows, columns, row_step, column_step, pitch, stride, offset, total;
    ferry_type type;
    double complex *values;
    char *memory;
} test_matrix;

double complex number_get(const void *array, ferry_type type, size_t i)
{
    switch (type) {
    case FERRY_I8:
        return ((const int8_t *)array)[i];
    case FERRY_F16:
        return ferry_from_f16(((const ferry_f16 *)array)[i]);
    case FERRY_BF16:
        return ferry_from_bf16(((const ferry_bf16 *)array)[i]);
    case FERRY_F32:
        return ((const float *)array)[i];
    case FERRY_F64:
        return ((const double *)array)[i];
    case FERRY_COMPLEX_F32:
        return ((const float complex *)array)[i];
    default:
        return ((const double complex *)array)[i];
    }
}

void number_set(void *array, ferry_type type, size_t i, double complex value)
{
    if (type == FERRY_I8)
        ((int8_t *)array)[i] = (int8_t)creal(value);
    else if (type == FERRY_F16)
        ((ferry_f16 *)array)[i] = ferry_to_f16(creal(value));
    else if (type == FERRY_BF16)
        ((ferry_bf16 *)array)[i] = ferry_to_bf16(creal(value));
    else if (type == FERRY_F32)
        ((float *)array)[i] = (float)creal(value);
    else if (type == FERRY_F64)
        ((double *)array)[i] = creal(value);
    else if (type == FERRY_COMPLEX_F32)
        ((float complex *)array)[i] = (float complex)value;
    else
        ((double complex *)array)[i] = value;
}

static double complex *element(const test_matrix *x, size_t batch, size_t row, size_t column)
{
    return &x->values[x->offset + batch * x->stride + row * x->row_step + column * x->column_step];
}

static test_matrix make_matrix(const product_case *given, ferry_type type, size_t rows, size_t columns, bool by_columns,
                               size_t batches, double around)
{
    static uint64_t seed = 1;
    test_matrix x = {.rows = rows, .columns = columns, .offset = given->offset, .type = type};
    x.pitch = (by_columns ? rows : columns) + given->gap;
    x.row_step = by_columns ? 1 : x.pitch;
    x.column_step = by_columns ? x.pitch : 1;
    const size_t each = (by_columns ? columns : rows) * x.pitch + given->gap;
    x.stride = batches > 1 ? each : 0;
    x.total = x.offset + batches * each + GUARD;
    x.values = calloc(x.total, sizeof *x.values);
    assert_non_null(x.values);
    for (size_t i = 0; i < x.total; i++)
        x.values[i] = around;
    const bool is_complex = type == FERRY_COMPLEX_F32 || type == FERRY_COMPLEX_F64;
    for (size_t i = 0; i < batches * rows * columns; i++) {
        const double im = is_complex ? (double)(next_random(&seed) % 9) - 4 : 0;
        *element(&x, i / columns / rows, i / columns % rows, i % columns) =
            (double)(next_random(&seed) % 9) - 4 + im * I;
    }
    return x;
}

static void *place_matrix(const product_case *given, test_matrix *x)
{
    const size_t size = ferry_type_size(x->type);
    const size_t bytes = x->total * size;
    void *typed = malloc(bytes + 1);
    assert_non_null(typed);
    for (size_t i = 0; i < x->total; i++)
        number_set(typed, x->type, i, x->values[i]);
    x->memory = given->on_host ? typed : ferry_alloc(device, given->kind, bytes);
    assert_made(x->memory);
    if (!given->on_host) {
        assert_ok(ferry_copy_wait(stream, x->memory, typed, bytes));
        free(typed);
    }
    return x->memory + x->offset * size;
}

static void release_matrix(const product_case *given, test_matrix *x)
{
    free(x->values);
    if (given->on_host)
        free(x->memory);
    else
        assert_ok(ferry_free(x->memory));
}

static void multiply_in_c(const product_case *given, const test_matrix *c, const test_matrix *a, const test_matrix *b)
{
    for (size_t i = 0; i < given->batches * given->m * given->n; i++) {
        const size_t batch = i / given->n / given->m;
        const size_t row = i / given->n % given->m;
        const size_t column = i % given->n;
        const double complex *x = element(a, batch, row, 0);
        const double complex *y = element(b, batch, 0, column);
        double complex sum = 0;
        for (size_t k = 0; k < given->k; k++, x += a->column_step, y += b->row_step)
            sum += (given->conjugate_a ? conj(*x) : *x) * (given->conjugate_b ? conj(*y) : *y);
        double complex *to = element(c, batch, row, column);
        double complex rounded;
        number_set(&rounded, c->type, 0,
                   given->scales ? (-2 + given->turns * I) * sum + (0.5 - 3 * given->turns * I) * *to : sum);
        *to = number_get(&rounded, c->type, 0);
    }
}

static void compare(ferry_site site, const product_case *given, const test_matrix *c)
{
    void *found = on_host(c->memory, c->total * ferry_type_size(c->type));
    for (size_t i = 0; i < c->total; i++) {
        const double complex value = number_get(found, c->type, i);
        if (value != c->values[i])
            fail_msg(
                "%s:%d: %s, %s, %zu x %zu x %zu, transposes %d %d: element %zu of C's memory is %g%+gi, not %g%+gi",
                site.file, site.line, ferry_family_name(ferry_get_family(device)), ferry_type_name(given->type),
                given->m, given->n, given->k, given->transpose_a, given->transpose_b, i, creal(value), cimag(value),
                creal(c->values[i]), cimag(c->values[i]));
    }
    free(found);
}

void check_product_at(ferry_site site, product_case given)
{
    given.type = given.type ? given.type : FERRY_F32;
    given.batches = given.batches ? given.batches : 1;
    given.kind = given.kind ? given.kind : FERRY_MEM_DEVICE;
    const bool by_columns = given.column_major;
    test_matrix a = make_matrix(&given, given.type, given.m, given.k, by_columns != given.transpose_a,
                                given.shares_a ? 1 : given.batches, NAN);
    test_matrix b =
        make_matrix(&given, given.type, given.k, given.n, by_columns != given.transpose_b, given.batches, NAN);
    test_matrix c = make_matrix(&given, given.c_type ? given.c_type : given.type, given.m, given.n, by_columns,
                                given.batches, UNTOUCHED);
    for (size_t i = 0; i < c.total && !given.scales; i++)
        c.values[i] = c.values[i] == UNTOUCHED ? UNTOUCHED : NAN;

    check_ok(site, ferry_gemm_batch(stream, given.batches, given.scales ? -2 : 1, given.scales ? 0.5 : 0,
                                    .type = given.type, .c = place_matrix(&given, &c), .a = place_matrix(&given, &a),
                                    .b = place_matrix(&given, &b), .m = given.m, .n = given.n, .k = given.k,
                                    .lda = given.gap ? a.pitch : 0, .ldb = given.gap ? b.pitch : 0,
                                    .ldc = given.gap ? c.pitch : 0, .stride_a = a.stride, .stride_b = b.stride,
                                    .stride_c = c.stride, .layout = by_columns ? FERRY_COLUMN_MAJOR : FERRY_ROW_MAJOR,
                                    .transpose_a = given.transpose_a, .transpose_b = given.transpose_b,
                                    .alpha_im = given.turns, .beta_im = -3 * given.turns, .c_type = given.c_type,
                                    .conjugate_a = given.conjugate_a, .conjugate_b = given.conjugate_b));
    multiply_in_c(&given, &c, &a, &b);
    compare(site, &given, &c);
    release_matrix(&given, &a);
    release_matrix(&given, &b);
    release_matrix(&given, &c);
}

void check_product_edges(product_case base, size_t unit)
{
    static const size_t edges[] = {16, 32, 64, 128, 256};
    static const size_t depths[] = {8, 16, 24, 32, 64};
    for (size_t i = 0; i < 3 * COUNT_OF(edges); i++) {
        base.m = edges[i / 3] + i % 3 * unit - unit;
        base.n = edges[(i / 3 + 2 * (i % 3)) % COUNT_OF(edges)] + (i + i / 3) % 3 * unit - unit;
        base.k = depths[i % COUNT_OF(depths)] + (i + 1) % 3 * unit - unit;
        base.scales = i % 2;
        base.batches = 1 + (i % 4 == 0);
        base.gap = i % 3 * unit;
        base.offset = unit == 1 ? 1 : i % 2 * unit;
        check_product_at(FERRY_HERE, base);
    }
    base.m = base.n = 2 * unit;
    base.k = unit;
    check_product_at(FERRY_HERE, base);
}

bool has_own_kernels(ferry_family family)
{
    return family != FERRY_FAMILY_FAST || ferry_device_describe(device)->ptx_architecture > 0 || getenv("FERRY_FAMILY");
}
