/* What every kernel that is translated from CUDA begins with. These files are joined in the order of their names. */

#if defined(cl_khr_fp64) || defined(__opencl_c_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define HAS_DOUBLE
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

#ifdef POCL_DEVICE_ADDRESS_BITS
#define ON_POCL
/* The translator has seen to the barriers, so the library need not rewrite the branches round them. */
#define FERRY_SUITS_POCL_
/* Starts a kernel with barriers, to end pocl's analysis of uniform values. See signature/single_exits.c. */
#define FORK_FOR_POCL                        \
    if (get_local_id(0) > 0xffffff) {        \
        volatile int never = 0;              \
    } else if (get_local_id(1) > 0xffffff) { \
        volatile char never = 0;             \
    }
/* pocl 5 and 6 crash on a value that comes into a join straight from a barrier. */
#define AFTER_BARRIER            \
    {                            \
        volatile char after = 0; \
    }
#else
#define FORK_FOR_POCL
#define AFTER_BARRIER
#endif

#define INLINE static inline __attribute__((always_inline, unused))
#define OVERLOADED INLINE __attribute__((overloadable))
#define ALIGNED(bytes) __attribute__((aligned(bytes)))

/* A CPU's compiler takes seconds over a long loop that is unrolled, and gains nothing. */
#define PRAGMA(words) _Pragma(#words)
#define UNROLL PRAGMA(unroll)
#if defined(ON_POCL) || defined(FERRY_WARP_ON_CPU_)
#define UNROLL_ON_GPU
#define UNROLL_BY(count)
#else
#define UNROLL_ON_GPU PRAGMA(unroll)
#define UNROLL_BY(count) PRAGMA(unroll count)
#endif

/* pocl 7 may repeat a load after a barrier, when the memory has changed, unless it is volatile. */
#ifdef ON_POCL
#define ONCE volatile
#else
#define ONCE
#endif
