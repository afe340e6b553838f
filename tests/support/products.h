/* Runs one matrix product on the device and compares all of C's memory with a product in plain C. */
#ifndef FERRY_TESTS_PRODUCTS_H
#define FERRY_TESTS_PRODUCTS_H

#include "support/families.h"

typedef struct {
    ferry_type type; /* FERRY_F32 if not set */
    ferry_type c_type;
    size_t m, n, k;
    size_t batches; /* 1 if not set */
    bool transpose_a, transpose_b, column_major;
    bool scales; /* with alpha -2 and beta 0.5; otherwise 1 and 0, over a C of NaNs */
    bool turns;  /* alpha and beta also get the imaginary parts 1 and -3 */
    bool conjugate_a, conjugate_b;
    size_t gap;             /* between rows, and between matrices */
    size_t offset;          /* of each matrix in its allocation */
    bool shares_a;          /* one A for the whole batch */
    bool on_host;           /* malloc memory; otherwise */
    ferry_memory_kind kind; /* FERRY_MEM_DEVICE if not set */
} product_case;

/* The factors are small integers, so any order of summing is exact. NaNs surround them, and C's gaps are checked. */
void check_product_at(ferry_site site, product_case given);
#define check_product(...) check_product_at(FERRY_HERE, (product_case){__VA_ARGS__})

/* Products with each side just under, at and just over the tiles' and panels' sizes, in steps of `unit` elements, which
 * is also how the rows are aligned. */
void check_product_edges(product_case base, size_t unit);

/* An element of any real, narrow or complex type, or of FERRY_I8. Setting one rounds it. */
double _Complex number_get(const void *array, ferry_type type, size_t i);
void number_set(void *array, ferry_type type, size_t i, double _Complex value);

/* Whether the family's kernels for matrices and random numbers differ from every earlier family's on this device. */
bool has_own_kernels(ferry_family family);

#endif
