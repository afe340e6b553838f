/* The passes of gemm_pack.cl, which come before and after a product. Each is a step with a self-test of its own. */
#ifndef FERRY_ALGORITHMS_GEMM_PACK_H
#define FERRY_ALGORITHMS_GEMM_PACK_H

#include "algorithms/matrix.h"

/* All but the first read complex numbers. */
typedef enum {
    PACK_COPY,
    PACK_PLANES,
    PACK_BLOCKS,
    PACK_SUM
} gemm_pack_form;

/* Both matrices are shipped. */
typedef struct {
    gemm_pack_form form;
    matrix to, from;
    double factors[4];
} gemm_packing;

void gemm_pack(job *work, const gemm_packing *pack);
/* The kernel's ELEMENT. */
ferry_type gemm_pack_type(const gemm_packing *pack);

/* Whether every row of a shipped matrix starts at a multiple of 16 bytes, and the steps fit a tensor map. */
bool gemm_rows_are_aligned(const matrix *array);
/* Replaces a shipped input with such a copy, unless it is one. With `to_sectors`, rows must also start
 * at a multiple of 32 bytes. */
void gemm_align_rows(job *work, matrix *array, bool to_sectors);

#endif
