/* Atomic operations that OpenCL 1.2 lacks, by the device's own instructions where it has them. <ferry/warp.h> includes
 * this, and ferry_warp_options(device) among the build options tells it the most about the device. */
#ifndef FERRY_CL_ATOMIC_H
#define FERRY_CL_ATOMIC_H

#include <ferry/thread.h>

/* Whether the device has atomic operations on long, ulong and double. Without them, a use of one does not build. */
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define FERRY_HAS_ATOMICS_64 1
#else
#define FERRY_HAS_ATOMICS_64 0
#endif

/* These take the address of an int, uint, long, ulong, float or double in global or local memory, and return what it
 * held. They order no other access.
 *     ferry_atomic_add(address, value)   integers wrap; NVIDIA's add of floats in global memory takes subnormals as 0
 *     ferry_atomic_min(address, value)   a NaN as `value` changes nothing, and -0 is below +0
 *     ferry_atomic_max(address, value)   likewise
 * Start a minimum or maximum from an infinity or a number: a NaN in memory may stay there. */
#include <ferry/atomic_numbers.h>

/* Words that blocks pass to each other during one launch, never torn and never from a stale cache. A block may wait
 * for one only on a device with has_forward_progress, and only for a block that is known to have started.
 * What a thread stored with these before a release, another loads with these after the acquire that sees it. */
#if defined(FERRY_WARP_PTX) && FERRY_WARP_PTX >= 70

#define FERRY_DEFINE_ACCESS_(load, store, T, load_order, store_order, bits, constraint)                           \
    FERRY_INLINE T load(volatile global T *word)                                                                  \
    {                                                                                                             \
        T value;                                                                                                  \
        __asm__ volatile("ld." load_order ".gpu.global." bits " %0, [%1];"                                        \
                         : "=" constraint(value)                                                                  \
                         : "l"((ulong)word)                                                                       \
                         : "memory");                                                                             \
        return value;                                                                                             \
    }                                                                                                             \
    FERRY_INLINE void store(volatile global T *word, T value)                                                     \
    {                                                                                                             \
        __asm__ volatile("st." store_order ".gpu.global." bits " [%0], %1;" ::"l"((ulong)word), constraint(value) \
                         : "memory");                                                                             \
    }
FERRY_DEFINE_ACCESS_(ferry_load_acquire, ferry_store_release, uint, "acquire", "release", "u32", "r")
FERRY_DEFINE_ACCESS_(ferry_load_relaxed, ferry_store_relaxed, uint, "relaxed", "relaxed", "u32", "r")
FERRY_DEFINE_ACCESS_(ferry_load_relaxed64, ferry_store_relaxed64, ulong, "relaxed", "relaxed", "u64", "l")

#elif defined(FERRY_AGENT_SCOPE_) || defined(FERRY_ON_HOST_)

/* The compiler's own operations reach the whole device under every version of OpenCL C. */
#ifdef FERRY_ON_HOST_
#define FERRY_LOAD_(word, order) __atomic_load_n(word, order)
#define FERRY_STORE_(word, value, order) __atomic_store_n(word, value, order)
#else
#define FERRY_LOAD_(word, order) __hip_atomic_load(word, order, FERRY_AGENT_SCOPE_)
#define FERRY_STORE_(word, value, order) __hip_atomic_store(word, value, order, FERRY_AGENT_SCOPE_)
#endif
#define FERRY_DEFINE_ACCESS_(load, store, T, load_order, store_order) \
    FERRY_INLINE T load(volatile global T *word)                      \
    {                                                                 \
        return FERRY_LOAD_(word, load_order);                         \
    }                                                                 \
    FERRY_INLINE void store(volatile global T *word, T value)         \
    {                                                                 \
        FERRY_STORE_(word, value, store_order);                       \
    }
FERRY_DEFINE_ACCESS_(ferry_load_acquire, ferry_store_release, uint, __ATOMIC_ACQUIRE, __ATOMIC_RELEASE)
FERRY_DEFINE_ACCESS_(ferry_load_relaxed, ferry_store_relaxed, uint, __ATOMIC_RELAXED, __ATOMIC_RELAXED)
FERRY_DEFINE_ACCESS_(ferry_load_relaxed64, ferry_store_relaxed64, ulong, __ATOMIC_RELAXED, __ATOMIC_RELAXED)

#else

/* OpenCL 1.2's mem_fence need reach no further than the block, so it is the last choice. */
FERRY_INLINE void ferry_device_fence_(void)
{
#if defined(FERRY_NVIDIA_)
    __asm__ volatile("membar.gl;" ::: "memory");
#elif defined(__AMDGCN__)
    __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "agent");
#elif __OPENCL_C_VERSION__ == 200 || \
    (defined(__opencl_c_atomic_scope_device) && defined(__opencl_c_atomic_order_acq_rel))
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
#else
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

/* Loads a word, in no order with other accesses. In OpenCL 1.2 only an atomic operation may meet another block's. */
FERRY_INLINE uint ferry_load_relaxed(volatile global uint *word)
{
    return atomic_or(word, 0);
}

/* The store that goes with ferry_load_relaxed. */
FERRY_INLINE void ferry_store_relaxed(volatile global uint *word, uint value)
{
    atomic_xchg(word, value);
}

/* The same for 64 bits. Where FERRY_HAS_ATOMICS_64 is 0, this and its store rest on the hardware: then use them only
 * where has_forward_progress is set. */
FERRY_INLINE ulong ferry_load_relaxed64(volatile global ulong *word)
{
#if FERRY_HAS_ATOMICS_64
    return atom_add(word, 0UL);
#else
    return *word;
#endif
}

/* The store that goes with ferry_load_relaxed64. */
FERRY_INLINE void ferry_store_relaxed64(volatile global ulong *word, ulong value)
{
#if FERRY_HAS_ATOMICS_64
    atom_xchg(word, value);
#else
    *word = value;
#endif
}

/* As ferry_load_relaxed, and this thread's later loads stay after it. */
FERRY_INLINE uint ferry_load_acquire(volatile global uint *word)
{
    const uint value = atomic_or(word, 0);
    ferry_device_fence_();
    return value;
}

/* As ferry_store_relaxed, and this thread's earlier stores stay before it. */
FERRY_INLINE void ferry_store_release(volatile global uint *word, uint value)
{
    ferry_device_fence_();
    atomic_xchg(word, value);
}

#endif

#endif
