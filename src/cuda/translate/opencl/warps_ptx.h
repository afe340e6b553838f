/* The barriers and warp operations of warps_local.h for NVIDIA's devices, which have CUDA's warps, and barriers that
 * count only the threads that have not ended. FERRY_WARP_PTX is the architecture, such as 90. */
#ifdef FERRY_WARP_PTX

typedef int cuda_thread;
#define THIS_THREAD 0
#define AND_SCRATCH

#define LOCKSTEP()
/* The assembler would move an access that is not volatile past one to a neighbour's address. */
#define KEEP_ORDER cuda_sync_warp(0, cuda_active_mask(0), 0)
#define CONVERGE()
#define EXCHANGE(lanes, word)
#define BARRIER_COUNT(count, holds)                                                       \
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }" \
                     : "=r"(count)                                                        \
                     : "r"(holds)                                                         \
                     : "memory")

#define STATE_MACHINE_KERNEL
#define BEGIN_STATE_MACHINE
#define END_STATE_MACHINE
#define RESUME(number)
#define EXIT_STATE_MACHINE return
#define BARRIER_SUSPEND(number) BARRIER()
#define BARRIER_COUNT_SUSPEND(number, count, holds) BARRIER_COUNT(count, holds)
#define EXCHANGE_SUSPEND(number, lanes, word)
#define LOCKSTEP_SUSPEND(number)
#define CONVERGE_SUSPEND(number)
#define YIELD_SUSPEND(number)

#define DEFINE_SHUFFLE(name, mode)                                                        \
    INLINE uint name(const cuda_thread *self, uint mask, uint word, uint by, uint bounds) \
    {                                                                                     \
        uint result;                                                                      \
        __asm__ volatile("shfl.sync." mode ".b32 %0, %1, %2, %3, %4;"                     \
                         : "=r"(result)                                                   \
                         : "r"(word), "r"(by), "r"(bounds), "r"(mask));                   \
        return result;                                                                    \
    }
DEFINE_SHUFFLE(cuda_shuffle_index, "idx")
DEFINE_SHUFFLE(cuda_shuffle_up, "up")
DEFINE_SHUFFLE(cuda_shuffle_down, "down")
DEFINE_SHUFFLE(cuda_shuffle_xor, "bfly")

#define DEFINE_INSTRUCTION(name, instruction)                                \
    INLINE uint name(const cuda_thread *self, uint mask, uint word)          \
    {                                                                        \
        uint result;                                                         \
        __asm__ volatile(instruction : "=r"(result) : "r"(word), "r"(mask)); \
        return result;                                                       \
    }
DEFINE_INSTRUCTION(cuda_ballot, "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }")

/* For older devices. */
#define DEFINE_GATHER(name, first, next)                                       \
    INLINE uint name(const cuda_thread *self, uint mask, uint word)            \
    {                                                                          \
        uint all = first;                                                      \
        for (uint left = cuda_ballot(self, mask, 1); left != 0;) {             \
            const uint lane = 31 - clz(left);                                  \
            const uint other = cuda_shuffle_index(self, mask, word, lane, 31); \
            all = next;                                                        \
            left ^= 1u << lane;                                                \
        }                                                                      \
        return all;                                                            \
    }

#if FERRY_WARP_PTX >= 70
DEFINE_INSTRUCTION(cuda_match, "match.any.sync.b32 %0, %1, %2;")
#else
DEFINE_GATHER(cuda_match, 0, all | (uint)(other == word) << lane)
#endif

#if FERRY_WARP_PTX >= 80
DEFINE_INSTRUCTION(cuda_reduce_add, "redux.sync.add.u32 %0, %1, %2;")
DEFINE_INSTRUCTION(cuda_reduce_min, "redux.sync.min.u32 %0, %1, %2;")
DEFINE_INSTRUCTION(cuda_reduce_or, "redux.sync.or.b32 %0, %1, %2;")
DEFINE_INSTRUCTION(cuda_reduce_xor, "redux.sync.xor.b32 %0, %1, %2;")
#else
DEFINE_GATHER(cuda_reduce_add, 0, all + other)
DEFINE_GATHER(cuda_reduce_min, UINT_MAX, min(all, other))
DEFINE_GATHER(cuda_reduce_or, 0, all | other)
DEFINE_GATHER(cuda_reduce_xor, 0, all ^ other)
#endif

INLINE void cuda_sync_warp(const cuda_thread *self, uint mask, uint word)
{
    __asm__ volatile("bar.warp.sync %0;" ::"r"(mask) : "memory");
}

INLINE uint cuda_active_mask(const cuda_thread *self)
{
    uint lanes;
    __asm__ volatile("activemask.b32 %0;" : "=r"(lanes));
    return lanes;
}

#endif
