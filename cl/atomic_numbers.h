/* Part of <ferry/atomic.h>: add, min and max for each type and each address space. */

#if defined(FERRY_WARP_PTX) || defined(__NV_CL_C_VERSION) || defined(__NVPTX__)
#define FERRY_NVIDIA_
#endif
#if (defined(__x86_64__) || defined(__aarch64__)) && !defined(__SPIR__) && !defined(__AMDGPU__)
#define FERRY_ON_HOST_
#endif
#ifdef __AMDGCN__
#if __has_builtin(__hip_atomic_load)
#define FERRY_AGENT_SCOPE_ 4 /* the whole device */
#endif
#endif

#define FERRY_DEFINE_ATOMIC_(name, space, T, ...)                \
    FERRY_OVERLOADED_ T name(volatile space T *address, T value) \
    {                                                            \
        __VA_ARGS__;                                             \
    }
#define FERRY_IN_BOTH_SPACES_(name, T, ...)            \
    FERRY_DEFINE_ATOMIC_(name, global, T, __VA_ARGS__) \
    FERRY_DEFINE_ATOMIC_(name, local, T, __VA_ARGS__)

/* Swaps until no other thread has come between. It compares bits, since a NaN never equals itself. The first guess is
 * 0, as a plain read would race with the others' swaps. */
#define FERRY_BY_SWAPPING_(space, T, Bits, swap, updated)                                      \
    for (Bits expected = 0;;) {                                                                \
        const T old = as_##T(expected);                                                        \
        const Bits found = swap((volatile space Bits *)address, expected, as_##Bits(updated)); \
        if (found == expected)                                                                 \
            return old;                                                                        \
        expected = found;                                                                      \
    }

#define FERRY_DEFINE_INTEGER_(T, add, least, most)                           \
    FERRY_IN_BOTH_SPACES_(ferry_atomic_add, T, return add(address, value))   \
    FERRY_IN_BOTH_SPACES_(ferry_atomic_min, T, return least(address, value)) \
    FERRY_IN_BOTH_SPACES_(ferry_atomic_max, T, return most(address, value))

/* As integers, the bits of positive reals are in their order, and those of negative ones in the opposite order and
 * above all the others without a sign. So one integer operation does, on any device. */
#define FERRY_EXTREME_BY_BITS_(space, T, Signed, Bits, same, opposite, neutral) \
    const Signed bits = as_##Signed(isnan(value) ? (T)(neutral) : value);       \
    if (bits >= 0)                                                              \
        return as_##T(same((volatile space Signed *)address, bits));            \
    return as_##T(opposite((volatile space Bits *)address, (Bits)bits))
#define FERRY_DEFINE_EXTREMES_(space, T, Signed, Bits)                                                                 \
    FERRY_DEFINE_ATOMIC_(ferry_atomic_min, space, T,                                                                   \
                         FERRY_EXTREME_BY_BITS_(space, T, Signed, Bits, ferry_atomic_min, ferry_atomic_max, INFINITY)) \
    FERRY_DEFINE_ATOMIC_(                                                                                              \
        ferry_atomic_max, space, T,                                                                                    \
        FERRY_EXTREME_BY_BITS_(space, T, Signed, Bits, ferry_atomic_max, ferry_atomic_min, -INFINITY))

#define FERRY_ADD_BY_PTX_(instruction, T, constraint)         \
    T old;                                                    \
    __asm__ volatile(instruction " %0, [%1], %2;"             \
                     : "=" constraint(old)                    \
                     : "l"((ulong)address), constraint(value) \
                     : "memory");                             \
    return old
/* AMD's compiler knows which chips have the instruction, and for which memory it is safe. */
#define FERRY_ADD_BY_AMD_ return __hip_atomic_fetch_add(address, value, __ATOMIC_RELAXED, FERRY_AGENT_SCOPE_)
#define FERRY_ADD_BY_EXTENSION_(space, T, scope) \
    return atomic_fetch_add_explicit((volatile space atomic_##T *)address, value, memory_order_relaxed, scope)

#if defined(cl_ext_float_atomics) && (__OPENCL_C_VERSION__ == 200 || defined(__opencl_c_atomic_scope_device)) && \
    __OPENCL_C_VERSION__ >= 200
#define FERRY_FLOAT_ATOMICS_
#endif

/* Most compilers only warn about a pointer to another type, and would then change a short's neighbour too. They prefer
 * a pointer to void. No number fits a vector better than it fits a scalar, so these take no call from the others. */
#define FERRY_REFUSE_OTHERS_(name, space)                                \
    int name(volatile space void *address, float2 value) __attribute__(( \
        overloadable, unavailable("it takes the address of an int, uint, long, ulong, float or double")));
FERRY_REFUSE_OTHERS_(ferry_atomic_add, global)
FERRY_REFUSE_OTHERS_(ferry_atomic_min, global)
FERRY_REFUSE_OTHERS_(ferry_atomic_max, global)
FERRY_REFUSE_OTHERS_(ferry_atomic_add, local)
FERRY_REFUSE_OTHERS_(ferry_atomic_min, local)
FERRY_REFUSE_OTHERS_(ferry_atomic_max, local)

FERRY_DEFINE_INTEGER_(int, atomic_add, atomic_min, atomic_max)
FERRY_DEFINE_INTEGER_(uint, atomic_add, atomic_min, atomic_max)
FERRY_DEFINE_EXTREMES_(global, float, int, uint)
FERRY_DEFINE_EXTREMES_(local, float, int, uint)

#if defined(FERRY_NVIDIA_)
FERRY_DEFINE_ATOMIC_(ferry_atomic_add, global, float, FERRY_ADD_BY_PTX_("atom.global.add.f32", float, "f"))
FERRY_DEFINE_ATOMIC_(ferry_atomic_add, local, float, FERRY_ADD_BY_PTX_("atom.shared.add.f32", float, "f"))
#elif defined(FERRY_AGENT_SCOPE_)
FERRY_IN_BOTH_SPACES_(ferry_atomic_add, float, FERRY_ADD_BY_AMD_)
#elif defined(FERRY_FLOAT_ATOMICS_) && defined(__opencl_c_ext_fp32_global_atomic_add) && \
    defined(__opencl_c_ext_fp32_local_atomic_add)
FERRY_DEFINE_ATOMIC_(ferry_atomic_add, global, float, FERRY_ADD_BY_EXTENSION_(global, float, memory_scope_device))
FERRY_DEFINE_ATOMIC_(ferry_atomic_add, local, float, FERRY_ADD_BY_EXTENSION_(local, float, memory_scope_work_group))
#else
FERRY_DEFINE_ATOMIC_(ferry_atomic_add, global, float,
                     FERRY_BY_SWAPPING_(global, float, uint, atomic_cmpxchg, old + value))
FERRY_DEFINE_ATOMIC_(ferry_atomic_add, local, float,
                     FERRY_BY_SWAPPING_(local, float, uint, atomic_cmpxchg, old + value))
#endif

#if FERRY_HAS_ATOMICS_64

#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
FERRY_DEFINE_INTEGER_(long, atom_add, atom_min, atom_max)
FERRY_DEFINE_INTEGER_(ulong, atom_add, atom_min, atom_max)
#else
#define FERRY_DEFINE_WIDE_(space, T)                                                         \
    FERRY_DEFINE_ATOMIC_(ferry_atomic_add, space, T, return atom_add(address, value))        \
    FERRY_DEFINE_ATOMIC_(ferry_atomic_min, space, T,                                         \
                         FERRY_BY_SWAPPING_(space, T, ulong, atom_cmpxchg, min(old, value))) \
    FERRY_DEFINE_ATOMIC_(ferry_atomic_max, space, T, FERRY_BY_SWAPPING_(space, T, ulong, atom_cmpxchg, max(old, value)))
FERRY_DEFINE_WIDE_(global, long)
FERRY_DEFINE_WIDE_(global, ulong)
FERRY_DEFINE_WIDE_(local, long)
FERRY_DEFINE_WIDE_(local, ulong)
#endif

#if FERRY_HAS_DOUBLE_
FERRY_DEFINE_EXTREMES_(global, double, long, ulong)
FERRY_DEFINE_EXTREMES_(local, double, long, ulong)
#if defined(FERRY_WARP_PTX) && FERRY_WARP_PTX >= 60
FERRY_DEFINE_ATOMIC_(ferry_atomic_add, global, double, FERRY_ADD_BY_PTX_("atom.global.add.f64", double, "d"))
FERRY_DEFINE_ATOMIC_(ferry_atomic_add, local, double, FERRY_ADD_BY_PTX_("atom.shared.add.f64", double, "d"))
#elif defined(FERRY_AGENT_SCOPE_)
FERRY_IN_BOTH_SPACES_(ferry_atomic_add, double, FERRY_ADD_BY_AMD_)
#elif defined(FERRY_FLOAT_ATOMICS_) && defined(__opencl_c_ext_fp64_global_atomic_add) && \
    defined(__opencl_c_ext_fp64_local_atomic_add) && defined(cl_khr_int64_extended_atomics)
FERRY_DEFINE_ATOMIC_(ferry_atomic_add, global, double, FERRY_ADD_BY_EXTENSION_(global, double, memory_scope_device))
FERRY_DEFINE_ATOMIC_(ferry_atomic_add, local, double, FERRY_ADD_BY_EXTENSION_(local, double, memory_scope_work_group))
#else
FERRY_DEFINE_ATOMIC_(ferry_atomic_add, global, double,
                     FERRY_BY_SWAPPING_(global, double, ulong, atom_cmpxchg, old + value))
FERRY_DEFINE_ATOMIC_(ferry_atomic_add, local, double,
                     FERRY_BY_SWAPPING_(local, double, ulong, atom_cmpxchg, old + value))
#endif
#endif

#else

#define FERRY_REFUSE_(name, space, T)                          \
    T name(volatile space T *address, T value) __attribute__(( \
        overloadable, unavailable("this device has no atomic operations on 64 bits. Test FERRY_HAS_ATOMICS_64.")));
#define FERRY_REFUSE_ALL_(space, T)           \
    FERRY_REFUSE_(ferry_atomic_add, space, T) \
    FERRY_REFUSE_(ferry_atomic_min, space, T) \
    FERRY_REFUSE_(ferry_atomic_max, space, T)
FERRY_REFUSE_ALL_(global, long)
FERRY_REFUSE_ALL_(global, ulong)
FERRY_REFUSE_ALL_(local, long)
FERRY_REFUSE_ALL_(local, ulong)
#if FERRY_HAS_DOUBLE_
FERRY_REFUSE_ALL_(global, double)
FERRY_REFUSE_ALL_(local, double)
#endif

#endif
