/* A shift that leaves nothing when it is by the width or more, as in the code of nvcc and of GCC. Where clang finds
 * such a constant, `ferry cc` makes `a << ferry_cuda::any_places() << b` of `a << b`. */
#ifndef FERRY_CUDA_SHIFTS_H
#define FERRY_CUDA_SHIFTS_H

#include "../host_defines.h"

namespace ferry_cuda
{
template <class T> struct to_shift {
    T value;

    __host__ __device__ constexpr T operator<<(unsigned long long places) const
    {
        return places < 8 * sizeof(T) ? value << places : 0;
    }
    __host__ __device__ constexpr T operator>>(unsigned long long places) const
    {
        return places < 8 * sizeof(T) ? value >> places : value >> (8 * sizeof(T) - 1) >> 1;
    }
};

struct any_places {
};

template <class T> __host__ __device__ constexpr auto operator<<(T value, any_places) -> to_shift<decltype(+value)>
{
    return {+value};
}

template <class T> __host__ __device__ constexpr auto operator>>(T value, any_places) -> to_shift<decltype(+value)>
{
    return {+value};
}
} // namespace ferry_cuda

#endif
