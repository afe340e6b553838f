/* The algorithms. Each is described at the end of its own file. */
#ifndef FERRY_ALGORITHMS_CATALOGUE_H
#define FERRY_ALGORITHMS_CATALOGUE_H

#include "algorithms/algorithm.h"

extern const algorithm map_algorithm, reduce_algorithm, scan_algorithm, select_algorithm, indexed_algorithm,
    sort_algorithm, histogram_algorithm, transpose_algorithm, gemm_algorithm, random_algorithm, spmv_algorithm,
    by_key_algorithm, search_algorithm, fused_algorithm;

/* Those that have something to tune. The last is NULL. */
extern const algorithm *const tunable_algorithms[];

#endif
