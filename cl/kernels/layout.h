/* A 64-bit type for the headers that both the kernels and the host include. */
#ifndef FERRY_KERNELS_LAYOUT_H
#define FERRY_KERNELS_LAYOUT_H

#ifdef __OPENCL_VERSION__
typedef ulong layout_u64;
#else
#include <stdint.h>
typedef uint64_t layout_u64;
#endif

#endif
