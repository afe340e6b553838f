/* Matrix products and transposition. The rules of <ferry/algorithms.h> apply.
 *
 * Sizes, leading dimensions and strides count elements. A leading dimension is the distance from one row to the next,
 * or from one column to the next in a column-major matrix; 0 means no gaps. A stride is the distance from one matrix of
 * a batch to the next; 0 means that the whole batch shares one matrix, which an output may not.
 * The gaps between an output's rows and matrices are never written. Host arrays are copied whole, so they must fit on
 * the device together. */
#ifndef FERRY_MATRICES_H
#define FERRY_MATRICES_H

#include <ferry/algorithms.h>

/* Queues c = a b, where c is m x n, a is m x k and b is k x n, each row-major without gaps.
 * The type is FERRY_F16, FERRY_BF16, FERRY_F32, FERRY_F64, FERRY_COMPLEX_F32 or FERRY_COMPLEX_F64. */
FERRY_API ferry_status ferry_matmul_at(ferry_site site, ferry_stream *stream, ferry_type type, void *c, const void *a,
                                       const void *b, size_t m, size_t n, size_t k);
/* clang-format off */
FERRY_API ferry_status (ferry_matmul)(ferry_stream *stream, ferry_type type, void *c, const void *a, const void *b,
                                      size_t m, size_t n, size_t k);
/* clang-format on */
#define ferry_matmul(...) ferry_matmul_at(FERRY_HERE, FERRY_TYPED_(FERRY_MATMUL_, __VA_ARGS__))
#define FERRY_MATMUL_PAST_(stream, type, c, a, b, m, n, k, next, ...) next
#define FERRY_MATMUL_(stream, type, c, a, b, m, n, k) \
    stream, FERRY_AS_(FERRY_AS_(FERRY_AS_(type, c, "c"), a, "a"), b, "b"), c, a, b, m, n, k

/* Whether a row's elements are adjacent, as in C, or a column's, as in Fortran. */
typedef enum ferry_layout {
    FERRY_ROW_MAJOR,
    FERRY_COLUMN_MAJOR
} ferry_layout;

typedef struct ferry_gemm_options {
    size_t struct_size;
    ferry_type type; /* as for ferry_matmul */
    void *c;         /* m x n */
    const void *a;   /* m x k */
    const void *b;   /* k x n */
    size_t m, n, k;
    size_t lda, ldb, ldc;
    size_t stride_a, stride_b, stride_c;
    ferry_layout layout;           /* of all three */
    bool transpose_a;              /* `a` holds a k x m matrix, whose transpose is multiplied */
    bool transpose_b;              /* `b` holds an n x k matrix */
    double alpha_im, beta_im;      /* the factors' imaginary parts, for a complex type */
    ferry_type c_type;             /* `type`, or FERRY_F32 for a product of FERRY_F16 or FERRY_BF16 */
    bool conjugate_a, conjugate_b; /* with the transpose too, that is the adjoint */
} ferry_gemm_options;

/* Queues c = alpha a b + beta c, with the same bits on every run on one device. Sums have the type's full precision,
 * with no TF32. Those of FERRY_F16 and FERRY_BF16 are accumulated in float and rounded once.
 * If beta is 0, c is not read. If alpha or k is 0, a and b are not read, and may be NULL. Fails if c shares an element
 * with a, b or another matrix of the batch's c. Disjoint submatrices of one larger matrix are accepted.
 *     ferry_gemm(s, 1.0, 0.0, .type = FERRY_F32, .c = y, .a = x, .b = w, .m = m, .n = n, .k = k, .transpose_b = true);
 * alpha and beta are real, and a complex one does not compile: give its imaginary part as `alpha_im` or `beta_im`.
 * alpha, beta and the count are not options, because for them zero is a value and not a default. */
FERRY_API ferry_status ferry_gemm_batch_at(ferry_site site, ferry_stream *stream, size_t count, double alpha,
                                           double beta, const ferry_gemm_options *options);
#define ferry_gemm(stream, alpha, beta, ...) ferry_gemm_batch(stream, 1, alpha, beta, __VA_ARGS__)
/* The same for a batch of `count` products, whose matrices are `stride_a`, `stride_b` and `stride_c` apart. */
#define ferry_gemm_batch(stream, count, alpha, beta, ...)                                 \
    ferry_gemm_batch_at(FERRY_HERE, stream, count, FERRY_REAL_(alpha), FERRY_REAL_(beta), \
                        FERRY_TYPED_OPTIONS_(ferry_gemm_options, __VA_ARGS__))

typedef struct ferry_matvec_options {
    size_t struct_size;
    void *out;              /* `rows` elements */
    ferry_type type;        /* of `out`: FERRY_F16, FERRY_BF16 or FERRY_F32 */
    const void *in;         /* `columns` elements */
    ferry_type in_type;     /* one of the same three; by default `type` */
    const void *weights;    /* rows x columns, row-major */
    ferry_type weight_type; /* likewise, or FERRY_I8, which needs scales */
    size_t rows, columns;
    size_t ld;             /* the leading dimension of `weights` */
    const void *scales;    /* optional: row after row, a factor for each group of weights */
    ferry_type scale_type; /* FERRY_F16, FERRY_BF16 or, by default, FERRY_F32 */
    size_t group;          /* the columns that share a scale: a power of two from 16 on, or by default all */
    bool accumulate;       /* adds to `out` */
} ferry_matvec_options;

/* Queues a matrix-vector product, out = weights in, whose weights may be 16-bit or quantised. Sums are accumulated in
 * float, with the same bits on every run on one device. A row's last group may be short. Fails if `out` overlaps an
 * input.
 *     ferry_matvec(s, .out = y, .type = FERRY_F32, .in = x, .weights = w, .weight_type = FERRY_I8, .rows = m,
 *                  .columns = n, .scales = t, .group = 32); */
FERRY_API ferry_status ferry_matvec_at(ferry_site site, ferry_stream *stream, const ferry_matvec_options *options);
#define ferry_matvec(stream, ...) \
    ferry_matvec_at(FERRY_HERE, stream, FERRY_TYPED_OPTIONS_(ferry_matvec_options, __VA_ARGS__))

typedef struct ferry_transpose_options {
    size_t struct_size;
    ferry_type type; /* any number type; none needs double precision here */
    void *out;       /* columns x rows, row-major */
    const void *in;  /* rows x columns, row-major */
    size_t rows, columns;
    size_t ld_out, ld_in;
    size_t stride_out, stride_in;
} ferry_transpose_options;

/* Queues out = the transpose of in, bit for bit and without conjugation. `out` may equal `in`, which costs a temporary
 * copy. Any other overlap is refused.
 *     ferry_transpose(s, .type = FERRY_F32, .out = t, .in = x, .rows = 480, .columns = 640); */
FERRY_API ferry_status ferry_transpose_batch_at(ferry_site site, ferry_stream *stream, size_t count,
                                                const ferry_transpose_options *options);
#define ferry_transpose(stream, ...) ferry_transpose_batch(stream, 1, __VA_ARGS__)
/* The same for a batch of `count` matrices, which are `stride_in` and `stride_out` apart. */
#define ferry_transpose_batch(stream, count, ...) \
    ferry_transpose_batch_at(FERRY_HERE, stream, count, FERRY_TYPED_OPTIONS_(ferry_transpose_options, __VA_ARGS__))

#endif
