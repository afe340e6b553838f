/* The choice of tile and split for a product on NVIDIA's matrix units. */
#ifndef FERRY_ALGORITHMS_GEMM_UNITS_H
#define FERRY_ALGORITHMS_GEMM_UNITS_H

#include "algorithms/gemm_plan.h"

/* Whether the device, the family and the types allow GEMM_WARPS or GEMM_HOPPER. */
bool gemm_units_exist(const job *work, gemm_size size, gemm_method method);
/* Sets the tile and the splits for the plan's method. `only` is a row of its table, from 1, or 0 for the best. */
void gemm_units_choose(job *work, gemm_size size, size_t only, gemm_plan *plan);
size_t gemm_units_threads(const gemm_plan *plan);

#endif
