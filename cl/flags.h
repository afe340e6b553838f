/* Flags between a running kernel and the host: the kernel's side of ferry_flag_set and ferry_flag_wait.
 *
 * Flags and payload are in mapped memory. Do not declare the payload `restrict`: that lets a compiler read it through a
 * cache which an acquire does not refresh. One thread sets or waits; a barrier passes that on to its block. */
#ifndef FERRY_FLAGS_H
#define FERRY_FLAGS_H

#if defined(__NV_CL_C_VERSION) || defined(cl_nv_pragma_unroll) || defined(__NVPTX__)

/* Reads a flag once, with acquire order at system scope. */
static inline uint ferry_flag_get(global const uint *flag)
{
    uint value;
    __asm__ volatile("ld.acquire.sys.global.u32 %0, [%1];" : "=r"(value) : "l"(flag) : "memory");
    return value;
}

/* Stores with release order at system scope. */
static inline void ferry_flag_set(global uint *flag, uint value)
{
    __asm__ volatile("st.release.sys.global.u32 [%0], %1;" : : "l"(flag), "r"(value) : "memory");
}

#elif (defined(__x86_64__) || defined(__aarch64__)) && !defined(__SPIR__) && !defined(__AMDGPU__)

/* The kernel runs on the host's own processors, so their atomics reach the host. */
static inline uint ferry_flag_get(global const uint *flag)
{
    return __atomic_load_n(flag, __ATOMIC_ACQUIRE);
}

static inline void ferry_flag_set(global uint *flag, uint value)
{
    __atomic_store_n(flag, value, __ATOMIC_RELEASE);
}

#elif __OPENCL_C_VERSION__ == 200 || (__OPENCL_C_VERSION__ >= 300 && defined(__opencl_c_atomic_scope_all_devices))

static inline uint ferry_flag_get(global const uint *flag)
{
    return atomic_load_explicit((volatile global atomic_uint *)flag, memory_order_acquire,
                                memory_scope_all_svm_devices);
}

static inline void ferry_flag_set(global uint *flag, uint value)
{
    atomic_store_explicit((volatile global atomic_uint *)flag, value, memory_order_release,
                          memory_scope_all_svm_devices);
}

#else
#error "Flags are unsupported here. On a device whose description has_flags, build with -cl-std=CL2.0 or -cl-std=CL3.0."
#endif

/* Reads the flag up to `most_reads` times, and says whether it came to hold `value`. There is no wait without a bound,
 * since a kernel that never ends can take the device with it. A read across a bus takes about a microsecond. */
static inline bool ferry_flag_wait(global const uint *flag, uint value, ulong most_reads)
{
    for (ulong reads = 0; reads < most_reads; reads++) {
        if (ferry_flag_get(flag) == value)
            return true;
    }
    return false;
}

#endif
