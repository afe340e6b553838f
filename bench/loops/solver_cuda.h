/* The solver of solver.c, in CUDA. */
#ifndef FERRY_BENCH_SOLVER_CUDA_H
#define FERRY_BENCH_SOLVER_CUDA_H

#include <ferry.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    CUDA_CALLS,  /* four kernels, and cuBLAS for the dot products */
    CUDA_GRAPH,  /* the same, captured */
    CUDA_BY_HAND /* fused by hand into three kernels, and captured */
} solver_cuda_form;

/* False if CUDA cannot use the device. */
bool solver_cuda_load(const ferry_device_info *device, const float *b, unsigned side, float squares);
void solver_cuda_restart(void);
/* `steps` is even. Returns once they have finished. */
void solver_cuda_run(solver_cuda_form form, unsigned steps);
/* Returns the residual's sum of squares, as the solver has it. */
float solver_cuda_read(float *x);
void solver_cuda_unload(void);

#ifdef __cplusplus
}
#endif

#endif
