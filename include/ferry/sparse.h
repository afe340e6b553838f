/* Sparse matrices. The rules of <ferry/algorithms.h> apply. */
#ifndef FERRY_SPARSE_H
#define FERRY_SPARSE_H

#include <ferry/algorithms.h>

/* A matrix in compressed sparse rows (CSR), and two vectors. Row r has the entries from offsets[r] up to
 * offsets[r + 1], and entry k is values[k] in column indices[k]. A row may be empty, and its columns may come in any
 * order and repeat. Everything counts from 0. */
typedef struct ferry_spmv_options {
    size_t struct_size;
    void *out;       /* `rows` elements, which overlap no other array */
    ferry_type type; /* of `out`, `in` and `values`: FERRY_F32, FERRY_F64, or their complex types */
    const void *in;  /* `columns` elements */
    size_t rows, columns;
    size_t count;        /* of the entries, in `indices` and `values` */
    const void *offsets; /* `rows` + 1 integers that go from 0 to `count` and never decrease */
    const void *indices;
    const void *values;
    ferry_type index_type;  /* an integer type */
    ferry_type offset_type; /* by default, `index_type` */
} ferry_spmv_options;

/* Queues out = A in, with the same bits on every run. The load is balanced whatever the rows' lengths. There is no
 * analysis step or stored state, so the matrix may change between calls.
 *     ferry_spmv(s, .out = y, .type = FERRY_F32, .in = x, .rows = m, .columns = n, .count = nonzeros,
 *                .offsets = o, .indices = c, .values = v, .index_type = FERRY_I32);
 * A bad offset or index accesses no memory outside the arrays. It is found on the device and fails the stream's next
 * wait, and `out` is then unspecified. */
#define ferry_spmv(stream, ...) ferry_spmv_scaled(stream, 1, 0, __VA_ARGS__)
/* Queues out = alpha A in + beta out. If beta is 0, `out` is not read. The factors are real, even for a complex
 * type: a complex one does not compile. */
FERRY_API ferry_status ferry_spmv_at(ferry_site site, ferry_stream *stream, double alpha, double beta,
                                     const ferry_spmv_options *options);
#define ferry_spmv_scaled(stream, alpha, beta, ...)                          \
    ferry_spmv_at(FERRY_HERE, stream, FERRY_REAL_(alpha), FERRY_REAL_(beta), \
                  FERRY_TYPED_OPTIONS_(ferry_spmv_options, __VA_ARGS__))

#endif
