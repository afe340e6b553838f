/* A product of complex matrices, as one of real ones. */
#ifndef FERRY_ALGORITHMS_GEMM_COMPLEX_H
#define FERRY_ALGORITHMS_GEMM_COMPLEX_H

#include "algorithms/gemm_launch.h"

/* As gemm_launch. `product.type` is that of the parts. */
void gemm_launch_complex(job *work, const gemm_product *product);

#endif
