/* The translator: clang's device code for a CUDA source file becomes OpenCL C 1.2.
 *
 * Its input is the bitcode of
 *     clang-19 -x cuda --cuda-device-only -nocudainc -nocudalib -emit-llvm -c
 *              -O2 -Xclang -disable-llvm-passes -gline-tables-only -fno-strict-aliasing -fno-discard-value-names
 *              -fno-strict-float-cast-overflow -fdebug-compilation-dir=.
 *
 * A CUDA header reaches OpenCL C by declaring a function in the namespace __ferry_cl:
 *     namespace __ferry_cl { __device__ float sin(float); __device__ int mul_hi(int, int); }
 * A call becomes one of the function of that name in OpenCL C: a built-in such as native_exp or convert_int_sat_rte,
 * or one from opencl/. Parameters are numbers, with `signed char` for OpenCL's char. One may be the address of a local
 * variable, as for frexp. The function must have no other effect. Clang's __builtin_ forms of fabs, sqrt, fma, popcount
 * and the like, its __atomic_ functions, memcpy and memset work too. Under `#pragma clang fp contract(off)` a product
 * and a sum are never fused, and under -fapprox-func a division of floats is native_divide. */
#ifndef FERRY_CUDA_TRANSLATE_H
#define FERRY_CUDA_TRANSLATE_H

#include "cuda/translate/module.h"

typedef struct {
    const char *const *bitcode_files; /* several are linked first, as for nvcc's -rdc */
    size_t file_count;
    const char *header_folder; /* of the CUDA headers: messages and #line name their callers instead. May be NULL. */
} cuda_translation_request;

typedef struct {
    /* NULL, or lines of the form "FILE:LINE: error: what, and what to use instead\n". Then `module` is empty. */
    const char *errors;
    cuda_module module;
    struct arena *memory;
} cuda_translation;

/* Like LLVM, it ends the process if memory runs out. */
cuda_translation cuda_translate(const cuda_translation_request *request);
void cuda_translation_free(cuda_translation *translation);

#endif
