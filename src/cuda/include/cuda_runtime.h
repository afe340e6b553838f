/* What `ferry cc` includes ahead of each .cu file. Host code in C or C++ includes it for the runtime alone. */
#ifndef FERRY_CUDA_RUNTIME_H
#define FERRY_CUDA_RUNTIME_H

/* NVIDIA's samples test for this name to learn whether the runtime is there. */
#define __CUDA_RUNTIME_H__

#include "cuda_runtime_api.h"
#include "vector_functions.h"

#ifdef __cplusplus
#include "ferry_cuda/overloads.h"
#endif

#ifdef __CUDA__
/* The device's overloads come before the C++ library, whose using-declarations then bring them into std. */
#include "ferry_cuda/math.h"
#include "ferry_device/atomics.h"
#include "ferry_device/messages.h"
#include "ferry_device/threads.h"
#include "ferry_device/warps.h"

/* Programs count on nvcc to include these. */
#include <assert.h>
#include <cmath>
#include <cstdlib>
#include <ctype.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "ferry_cuda/intrinsics.h"
#include "ferry_cuda/math_extras.h"
#include "ferry_cuda/rounding.h"
#include "ferry_cuda/shifts.h"
#include "ferry_cuda/simd.h"
#include "ferry_cuda/textures.h"
#endif

#endif
