/* Each algorithm's `self_test`: a known input, and the answer by plain C. Each keeps whatever in the caller's options
 * chooses the program, and spans a few of its tiles, the last of them ragged. */
#ifndef FERRY_ALGORITHMS_SELF_TESTS_SELF_TESTS_H
#define FERRY_ALGORITHMS_SELF_TESTS_SELF_TESTS_H

#include "algorithms/self_test.h"

/* Elements past the last whole tile: more than a warp, and no multiple of a vector. */
#define RAGGED_END 77

/* The paths of self_test_hints, where an algorithm has several. */
enum {
    INDEXED_GATHER,
    INDEXED_SCATTER
};
enum {
    TRANSPOSE_PLAIN,
    TRANSPOSE_PACKED,
    TRANSPOSE_SMALL
};

void self_test_of_map(self_test *test, const void *options);
void self_test_of_reduce(self_test *test, const void *options);
void self_test_of_fused(self_test *test, const void *options);
void self_test_of_scan(self_test *test, const void *options);
void self_test_of_select(self_test *test, const void *options);
void self_test_of_indexed(self_test *test, const void *options);
void self_test_of_sort(self_test *test, const void *options);
void self_test_of_histogram(self_test *test, const void *options);
void self_test_of_transpose(self_test *test, const void *options);
void self_test_of_gemm(self_test *test, const void *options);
void self_test_of_gemm_pack(self_test *test, const void *options);
void self_test_of_random(self_test *test, const void *options);
void self_test_of_by_key(self_test *test, const void *options);
void self_test_of_search(self_test *test, const void *options);
void self_test_of_spmv(self_test *test, const void *options);

#endif
