/* NVIDIA's instructions for half and bfloat16, on their bits. The CUDA headers ask cuda_has_narrow first, and otherwise
 * compute in float. A single number takes the low half of a word. */

#ifdef FERRY_WARP_PTX
#define cuda_has_narrow(is_bfloat) (FERRY_WARP_PTX >= ((is_bfloat) ? 90 : 70))
#else
#define cuda_has_narrow(is_bfloat) 0
#endif

#define DEFINE_NARROW_ADD(name, space, instruction, T, constraint)                   \
    OVERLOADED uint cuda_atomic_add_##name(volatile space uint *address, uint value) \
    {                                                                                \
        T old;                                                                       \
        __asm__ volatile(instruction " %0, [%1], %2;"                                \
                         : "=" constraint(old)                                       \
                         : "l"((ulong)address), constraint((T)value)                 \
                         : "memory");                                                \
        return old;                                                                  \
    }
#define DEFINE_NARROW(name, type)                                                        \
    INLINE uint cuda_fma_##name(uint a, uint b, uint c)                                  \
    {                                                                                    \
        __asm__("fma.rn." type "x2 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));         \
        return a;                                                                        \
    }                                                                                    \
    DEFINE_NARROW_ADD(name, global, "atom.global.add.noftz." type, ushort, "h")          \
    DEFINE_NARROW_ADD(name, local, "atom.shared.add.noftz." type, ushort, "h")           \
    DEFINE_NARROW_ADD(two_##name, global, "atom.global.add.noftz." type "x2", uint, "r") \
    DEFINE_NARROW_ADD(two_##name, local, "atom.shared.add.noftz." type "x2", uint, "r")

#if cuda_has_narrow(0)
DEFINE_NARROW(f16, "f16")
#else
#define cuda_fma_f16(a, b, c) 0u
#define cuda_atomic_add_f16(address, value) 0u
#define cuda_atomic_add_two_f16(address, value) 0u
#endif

#if cuda_has_narrow(1)
DEFINE_NARROW(bf16, "bf16")
#else
#define cuda_fma_bf16(a, b, c) 0u
#define cuda_atomic_add_bf16(address, value) 0u
#define cuda_atomic_add_two_bf16(address, value) 0u
#endif
