/* make_float4 and the other vector constructors. */
#ifndef FERRY_CUDA_VECTOR_FUNCTIONS_H
#define FERRY_CUDA_VECTOR_FUNCTIONS_H

#include "vector_types.h"

#define FERRY_CUDA_MAKER_(type, parameters, ...) \
    FERRY_CUDA_BOTH_ type make_##type parameters \
    {                                            \
        const type made = {__VA_ARGS__};         \
        return made;                             \
    }
#define FERRY_CUDA_MAKERS_(name, T)                      \
    FERRY_CUDA_MAKER_(name##1, (T x), x)                 \
    FERRY_CUDA_MAKER_(name##2, (T x, T y), x, y)         \
    FERRY_CUDA_MAKER_(name##3, (T x, T y, T z), x, y, z) \
    FERRY_CUDA_MAKER_(name##4, (T x, T y, T z, T w), x, y, z, w)
FERRY_CUDA_EACH_VECTOR_(FERRY_CUDA_MAKERS_)
FERRY_CUDA_MAKER_(double4_16a, (double x, double y, double z, double w), x, y, z, w)
FERRY_CUDA_MAKER_(double4_32a, (double x, double y, double z, double w), x, y, z, w)
#undef FERRY_CUDA_MAKERS_
#undef FERRY_CUDA_MAKER_

#endif
