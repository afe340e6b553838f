/* A thread's place in its block, whatever the block's shape. <ferry/warp.h> and <ferry/block.h> include this. */
#ifndef FERRY_CL_THREAD_H
#define FERRY_CL_THREAD_H

/* For functions that use warp or block operations, which must end up inside their kernel. */
#define FERRY_INLINE static inline __attribute__((always_inline))
#define FERRY_OVERLOADED_ static inline __attribute__((always_inline, overloadable, unused))
#define FERRY_UNROLL_ _Pragma("unroll")
#define FERRY_KEEP_ROLLED_ _Pragma("nounroll")

/* A CPU's compiler takes seconds over each long loop that is unrolled between barriers. */
#if defined(POCL_DEVICE_ADDRESS_BITS) || defined(FERRY_WARP_ON_CPU_)
#define FERRY_UNROLL_ON_GPU_ FERRY_KEEP_ROLLED_
#else
#define FERRY_UNROLL_ON_GPU_ FERRY_UNROLL_
#endif

/* pocl 7 may repeat a load after a barrier, when the memory has changed, unless it is volatile. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define FERRY_SHARED_ volatile local
#else
#define FERRY_SHARED_ local
#endif

#if defined(cl_khr_fp64) || defined(__opencl_c_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define FERRY_HAS_DOUBLE_ 1
#else
#define FERRY_HAS_DOUBLE_ 0
#endif

/* The threads in this block. */
FERRY_INLINE uint ferry_thread_count(void)
{
#ifdef FERRY_FIXED_BLOCK_ /* the kernel library's, which has one dimension */
    return FERRY_FIXED_BLOCK_;
#else
    return (uint)get_local_size(0) * (uint)get_local_size(1) * (uint)get_local_size(2);
#endif
}

/* This thread's number in its block, from 0. It counts along x first, then y, then z. */
FERRY_INLINE uint ferry_thread_index(void)
{
#ifdef FERRY_FIXED_BLOCK_
    return (uint)get_local_id(0);
#else
    const uint row = (uint)get_local_id(2) * (uint)get_local_size(1) + (uint)get_local_id(1);
    return row * (uint)get_local_size(0) + (uint)get_local_id(0);
#endif
}

#endif
