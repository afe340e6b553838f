/* Vectors with CUDA's layout: three elements are packed, and two or four are aligned to their size, up to 16 bytes. */
#ifndef FERRY_CUDA_VECTOR_TYPES_H
#define FERRY_CUDA_VECTOR_TYPES_H

#include "host_defines.h"

#define FERRY_CUDA_EACH_VECTOR_(X)   \
    X(char, signed char)             \
    X(uchar, unsigned char)          \
    X(short, short)                  \
    X(ushort, unsigned short)        \
    X(int, int)                      \
    X(uint, unsigned int)            \
    X(long, long)                    \
    X(ulong, unsigned long)          \
    X(longlong, long long)           \
    X(ulonglong, unsigned long long) \
    X(float, float)                  \
    X(double, double)

#define FERRY_CUDA_VECTORS_(name, T)                                     \
    typedef struct name##1                                               \
    {                                                                    \
        T x;                                                             \
    }                                                                    \
    name##1;                                                             \
    typedef struct __align__(2 * sizeof(T)) name##2                      \
    {                                                                    \
        T x, y;                                                          \
    }                                                                    \
    name##2;                                                             \
    typedef struct name##3                                               \
    {                                                                    \
        T x, y, z;                                                       \
    }                                                                    \
    name##3;                                                             \
    typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 \
    {                                                                    \
        T x, y, z, w;                                                    \
    }                                                                    \
    name##4;
FERRY_CUDA_EACH_VECTOR_(FERRY_CUDA_VECTORS_)
#undef FERRY_CUDA_VECTORS_

#define FERRY_CUDA_ALIGNED_VECTORS_(name, T) \
    typedef struct __align__(16) name##4_16a \
    {                                        \
        T x, y, z, w;                        \
    }                                        \
    name##4_16a;                             \
    typedef struct __align__(32) name##4_32a \
    {                                        \
        T x, y, z, w;                        \
    }                                        \
    name##4_32a;
FERRY_CUDA_ALIGNED_VECTORS_(long, long)
FERRY_CUDA_ALIGNED_VECTORS_(ulong, unsigned long)
FERRY_CUDA_ALIGNED_VECTORS_(longlong, long long)
FERRY_CUDA_ALIGNED_VECTORS_(ulonglong, unsigned long long)
FERRY_CUDA_ALIGNED_VECTORS_(double, double)
#undef FERRY_CUDA_ALIGNED_VECTORS_

typedef struct dim3 {
    unsigned int x, y, z;
#ifdef __cplusplus
    __host__ __device__ constexpr dim3(unsigned int along_x = 1, unsigned int along_y = 1, unsigned int along_z = 1)
        : x(along_x), y(along_y), z(along_z)
    {
    }
    __host__ __device__ constexpr dim3(uint3 sizes) : x(sizes.x), y(sizes.y), z(sizes.z)
    {
    }
    __host__ __device__ constexpr operator uint3() const
    {
        return uint3{x, y, z};
    }
#endif
} dim3;

#endif
