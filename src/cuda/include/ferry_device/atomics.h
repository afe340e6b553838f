/* Part of <cuda_runtime.h>: atomic operations. Those for a block and for the system are the device's. */
#ifndef FERRY_DEVICE_ATOMICS_H
#define FERRY_DEVICE_ATOMICS_H

extern "C" {
__device__ unsigned __ferry_atomic_inc(unsigned *address, unsigned last);
__device__ unsigned __ferry_atomic_dec(unsigned *address, unsigned last);
}

#define FERRY_IN_EACH_SCOPE_(DEFINE, name, ...) \
    DEFINE(name, __VA_ARGS__) DEFINE(name##_block, __VA_ARGS__) DEFINE(name##_system, __VA_ARGS__)
#define FERRY_DEFINE_ATOMIC_(name, T, ...)               \
    static __device__ inline T name(T *address, T value) \
    {                                                    \
        return __VA_ARGS__;                              \
    }
#define FERRY_ATOMIC_(name, T, builtin) \
    FERRY_IN_EACH_SCOPE_(FERRY_DEFINE_ATOMIC_, name, T, builtin(address, value, __ATOMIC_RELAXED))
#define FERRY_DEFINE_SWAP_(name, T, unused)                                                                \
    static __device__ inline T name(T *address, T expected, T value)                                       \
    {                                                                                                      \
        __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
        return expected;                                                                                   \
    }

#define FERRY_ORDERED_ATOMICS_(T)                   \
    FERRY_ATOMIC_(atomicMin, T, __atomic_fetch_min) \
    FERRY_ATOMIC_(atomicMax, T, __atomic_fetch_max) \
    FERRY_ATOMIC_(atomicAnd, T, __atomic_fetch_and) \
    FERRY_ATOMIC_(atomicOr, T, __atomic_fetch_or)   \
    FERRY_ATOMIC_(atomicXor, T, __atomic_fetch_xor)
#define FERRY_INTEGER_ATOMICS_(T)                     \
    FERRY_ORDERED_ATOMICS_(T)                         \
    FERRY_ATOMIC_(atomicAdd, T, __atomic_fetch_add)   \
    FERRY_ATOMIC_(atomicExch, T, __atomic_exchange_n) \
    FERRY_IN_EACH_SCOPE_(FERRY_DEFINE_SWAP_, atomicCAS, T, )

FERRY_INTEGER_ATOMICS_(int)
FERRY_INTEGER_ATOMICS_(unsigned)
FERRY_INTEGER_ATOMICS_(unsigned long long)
FERRY_ORDERED_ATOMICS_(long long)
FERRY_ATOMIC_(atomicSub, int, __atomic_fetch_sub)
FERRY_ATOMIC_(atomicSub, unsigned, __atomic_fetch_sub)
FERRY_ATOMIC_(atomicAdd, float, __atomic_fetch_add)
/* Programs define this one themselves for older devices. */
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
FERRY_ATOMIC_(atomicAdd, double, __atomic_fetch_add)
#endif
FERRY_IN_EACH_SCOPE_(FERRY_DEFINE_ATOMIC_, atomicInc, unsigned, __ferry_atomic_inc(address, value))
FERRY_IN_EACH_SCOPE_(FERRY_DEFINE_ATOMIC_, atomicDec, unsigned, __ferry_atomic_dec(address, value))
FERRY_IN_EACH_SCOPE_(FERRY_DEFINE_ATOMIC_, atomicExch, float,
                     __builtin_bit_cast(float, atomicExch((int *)address, __builtin_bit_cast(int, value))))

/* OpenCL's narrowest atomic operation is on 32 bits, so this swaps the word that holds it. */
static __device__ inline unsigned short atomicCAS(unsigned short *address, unsigned short expected,
                                                  unsigned short value)
{
    const unsigned is_high = (unsigned)((unsigned long)address / 2 % 2);
    unsigned *word = (unsigned *)(address - is_high);
    const unsigned shift = 16 * is_high;
    for (unsigned neighbour = 0;;) {
        const unsigned guess = neighbour | (unsigned)expected << shift;
        const unsigned found = atomicCAS(word, guess, neighbour | (unsigned)value << shift);
        if (found == guess || (unsigned short)(found >> shift) != expected)
            return (unsigned short)(found >> shift);
        neighbour = found & ~(0xFFFFu << shift);
    }
}

#undef FERRY_IN_EACH_SCOPE_
#undef FERRY_DEFINE_ATOMIC_
#undef FERRY_ATOMIC_
#undef FERRY_DEFINE_SWAP_
#undef FERRY_ORDERED_ATOMICS_
#undef FERRY_INTEGER_ATOMICS_

#endif
