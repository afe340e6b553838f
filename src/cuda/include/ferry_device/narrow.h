/* Part of <cuda_fp16.h> and <cuda_bf16.h>: the device's own instructions for those types, where it has them. */
#ifndef FERRY_DEVICE_NARROW_H
#define FERRY_DEVICE_NARROW_H

#ifdef __CUDA_ARCH__

namespace __ferry_cl
{
__device__ int cuda_has_narrow(int is_bfloat);
__device__ unsigned cuda_fma_f16(unsigned a, unsigned b, unsigned c);
__device__ unsigned cuda_fma_bf16(unsigned a, unsigned b, unsigned c);
} // namespace __ferry_cl

extern "C" {
__device__ unsigned __ferry_atomic_add_f16(void *address, unsigned value);
__device__ unsigned __ferry_atomic_add_two_f16(void *address, unsigned value);
__device__ unsigned __ferry_atomic_add_bf16(void *address, unsigned value);
__device__ unsigned __ferry_atomic_add_two_bf16(void *address, unsigned value);
}

namespace ferry_cuda
{
/* T is a number or a pair. Sums and products are fused operations too, which round the same. */
template <bool IS_BFLOAT> struct native_narrow {
    static constexpr unsigned ones = IS_BFLOAT ? 0x3F803F80 : 0x3C003C00;
    static constexpr unsigned signs = 0x80008000;

    static __device__ bool exists()
    {
        return __ferry_cl::cuda_has_narrow(IS_BFLOAT);
    }

    template <class T> static __device__ unsigned bits(T value)
    {
        unsigned word = 0;
        __builtin_memcpy(&word, &value, sizeof value);
        return word;
    }

    template <class T> static __device__ T from_bits(unsigned word)
    {
        T value;
        __builtin_memcpy((void *)&value, &word, sizeof value);
        return value;
    }

    template <class T> static __device__ T fused(unsigned a, unsigned b, unsigned c)
    {
        return from_bits<T>(IS_BFLOAT ? __ferry_cl::cuda_fma_bf16(a, b, c) : __ferry_cl::cuda_fma_f16(a, b, c));
    }

    template <class T> static __device__ T __hadd(T a, T b)
    {
        return fused<T>(bits(a), ones, bits(b));
    }

    template <class T> static __device__ T __hsub(T a, T b)
    {
        return fused<T>(bits(b), ones | signs, bits(a));
    }

    template <class T> static __device__ T __hmul(T a, T b)
    {
        return fused<T>(bits(a), bits(b), signs);
    }

    template <class T> static __device__ T __hfma(T a, T b, T c)
    {
        return fused<T>(bits(a), bits(b), bits(c));
    }

    template <class T> static __device__ T atomicAdd(T *address, T value)
    {
        if (sizeof(T) == 2)
            return from_bits<T>(IS_BFLOAT ? __ferry_atomic_add_bf16(address, bits(value))
                                          : __ferry_atomic_add_f16(address, bits(value)));
        return from_bits<T>(IS_BFLOAT ? __ferry_atomic_add_two_bf16(address, bits(value))
                                      : __ferry_atomic_add_two_f16(address, bits(value)));
    }
};
} // namespace ferry_cuda

/* The result of `call` by the device's own instruction, or else `otherwise`. */
#define FERRY_DEVICE_NARROW_(is_bfloat, call, otherwise) \
    (ferry_cuda::native_narrow<is_bfloat>::exists() ? ferry_cuda::native_narrow<is_bfloat>::call : (otherwise))

#else
#define FERRY_DEVICE_NARROW_(is_bfloat, call, otherwise) (otherwise)
#endif

#endif
