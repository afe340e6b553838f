/* Programs include this out of habit. Ferry has the runtime, and not the driver's interface (cuInit and the rest). */
#ifndef FERRY_CUDA_H
#define FERRY_CUDA_H

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 12000

#define cuInit(flags) \
    _Pragma("GCC error \"Ferry has no CUDA driver API. Use the runtime's calls, such as cudaMalloc.\"") 0

#endif
