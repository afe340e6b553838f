/* The programs of a product, specialised for its types, its layout and its plan. */
#ifndef FERRY_ALGORITHMS_GEMM_PROGRAMS_H
#define FERRY_ALGORITHMS_GEMM_PROGRAMS_H

#include "algorithms/gemm_launch.h"

/* The one that multiplies. */
ferry_program *gemm_build(job *work, const gemm_product *product, const gemm_plan *plan);
/* The one that adds the parts of a split, or scales C. */
ferry_program *gemm_build_combiner(job *work, const gemm_product *product, const gemm_plan *plan);

#endif
