/* Each algorithm's `prove`: a known input, and the answer by plain C. Each keeps whatever in the caller's options
 * chooses the program, and spans a few of its tiles, the last of them ragged. */
#ifndef FERRY_ALGORITHMS_PROOFS_PROOFS_H
#define FERRY_ALGORITHMS_PROOFS_PROOFS_H

#include "algorithms/proof.h"

/* Elements past the last whole tile: more than a warp, and no multiple of a vector. */
#define RAGGED_END 77

/* The paths of proof_hints, where an algorithm has several. */
enum {
    INDEXED_GATHER,
    INDEXED_SCATTER
};
enum {
    TRANSPOSE_PLAIN,
    TRANSPOSE_PACKED,
    TRANSPOSE_SMALL
};

void prove_map(proof *trial, const void *options);
void prove_reduce(proof *trial, const void *options);
void prove_fused(proof *trial, const void *options);
void prove_scan(proof *trial, const void *options);
void prove_select(proof *trial, const void *options);
void prove_indexed(proof *trial, const void *options);
void prove_sort(proof *trial, const void *options);
void prove_histogram(proof *trial, const void *options);
void prove_transpose(proof *trial, const void *options);
void prove_gemm(proof *trial, const void *options);
void prove_gemm_pack(proof *trial, const void *options);
void prove_random(proof *trial, const void *options);
void prove_by_key(proof *trial, const void *options);
void prove_search(proof *trial, const void *options);
void prove_spmv(proof *trial, const void *options);

#endif
