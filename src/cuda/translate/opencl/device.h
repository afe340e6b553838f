/* Fences, CUDA's own atomic operations, the clock, and failures. */

#ifdef FERRY_WARP_PTX
#define FENCE(scope) __asm__ volatile("membar." scope ";" ::: "memory")
#elif defined(__AMDGCN__)
#define FENCE(scope) __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "")
#elif (defined(__x86_64__) || defined(__aarch64__)) && !defined(__SPIR__)
#define FENCE(scope) __atomic_thread_fence(__ATOMIC_SEQ_CST)
#else
#define FENCE(scope) mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif
#define cuda_fence_block() FENCE("cta")
#define cuda_fence_device() FENCE("gl")
#define cuda_fence_system() FENCE("sys")

#ifdef FERRY_WARP_PTX
#define DEFINE_WRAPPING(name, space, ptx_space, next)                        \
    OVERLOADED uint cuda_atomic_##name(volatile space uint *word, uint last) \
    {                                                                        \
        uint old;                                                            \
        __asm__ volatile("atom." ptx_space "." #name ".u32 %0, [%1], %2;"    \
                         : "=r"(old)                                         \
                         : "l"((ulong)word), "r"(last)                       \
                         : "memory");                                        \
        return old;                                                          \
    }
#else
#define DEFINE_WRAPPING(name, space, ptx_space, next)                        \
    OVERLOADED uint cuda_atomic_##name(volatile space uint *word, uint last) \
    {                                                                        \
        for (uint old = 0;;) {                                               \
            const uint found = atomic_cmpxchg(word, old, next);              \
            if (found == old)                                                \
                return old;                                                  \
            old = found;                                                     \
        }                                                                    \
    }
#endif
DEFINE_WRAPPING(inc, global, "global", old >= last ? 0 : old + 1)
DEFINE_WRAPPING(inc, local, "shared", old >= last ? 0 : old + 1)
DEFINE_WRAPPING(dec, global, "global", old == 0 || old > last ? last : old - 1)
DEFINE_WRAPPING(dec, local, "shared", old == 0 || old > last ? last : old - 1)

/* OpenCL has no clock. This one advances each time that a thread reads it, so that a wait for it ends. */
INLINE ulong cuda_clock(ulong *ticks)
{
#ifdef FERRY_WARP_PTX
    __asm__ volatile("mov.u64 %0, %%clock64;" : "=l"(*ticks));
#else
    *ticks += 64;
#endif
    return *ticks;
}

/* The offsets are those of cuda_messages. */
INLINE void cuda_fail(global uchar *messages, uint kind, constant char *description)
{
    global uint *words = (global uint *)messages;
    if (atomic_cmpxchg(&words[2], 0, kind) != 0)
        return;
    /* Not in a loop: pocl 7 cannot link a kernel that asks for a dimension by a variable. */
    words[3] = (uint)get_group_id(0), words[4] = (uint)get_group_id(1), words[5] = (uint)get_group_id(2);
    words[6] = (uint)get_local_id(0), words[7] = (uint)get_local_id(1), words[8] = (uint)get_local_id(2);
    global char *text = (global char *)&words[10];
    PRAGMA(nounroll)
    while ((*text++ = *description++) != 0) {
    }
}
