/* Maps and reductions as one kernel of up to eight phases. src/algorithms/fusion/phase.h says what a phase is, and
 * fused_phase.h lists what the host defines for each. For the kernel it defines
 *     PHASES, SYNC, LOOPS
 *     EACH_PARAMETER(MEMORY, NUMBER, FAULT)   (qualifier, name), (type, name) and (name)
 *     EACH_OPERATOR(X)                        (number, type, bits, the result for a and b, identity)
 * The preprocessor expands those lists into straight code, so the host writes no kernel text but the caller's
 * expressions. Values pass from one statement to the next as bits, so a statement may take another's output as any type
 * of its size. */
#include <ferry/kernels/arrival.h>
#include <ferry/kernels/fault.h>
#include <ferry/kernels/fused_layout.h>
#include <ferry/kernels/runs.h>
#ifndef FAMILY_CPU
#include <ferry/block.h>
#endif
#if SYNC == SYNC_IN_GRID
#include <ferry/kernels/team.h>
#endif

/* A later phase may read the same memory as a table of another type. */
typedef uchar __attribute__((may_alias)) stored_uchar;
typedef ushort __attribute__((may_alias)) stored_ushort;
typedef uint __attribute__((may_alias)) stored_uint;
typedef ulong __attribute__((may_alias)) stored_ulong;
#define STORE_AT(BITS, address, index, value) ((global stored_##BITS *)(address))[index] = (value)
#define LOAD_AT(BITS, address, index) ((global const stored_##BITS *)(address))[index]

/* How a statement takes a value. Each is mixed with `zero`, an argument that is always 0, to hide its origin from the
 * compiler. Otherwise that could contract two statements' arithmetic, and round differently from separate kernels. Each
 * statement has its own multiple of `zero`, so that none shares a product with another. A computed integer is hidden by
 * an addition, so that the compiler cannot assume of any bit that there was no overflow. */
#define WHOLE(T, BITS, bits, statement) as_##T((BITS)(bits))
#define REAL(T, BITS, bits, statement) as_##T((BITS)((bits) ^ zero * ((statement) + 1)))
#define COMPUTED(T, BITS, bits, statement) as_##T((BITS)((bits) + (BITS)(zero * 0x9E3779B97F4A7C15UL)))

/* A NaN in `b` is ignored, and `a` never is one. */
#define SUM_REAL(T, BITS) (a + b)
#define SUM_WHOLE(T, BITS) (T)((BITS)a + (BITS)b)
#define LOWER(T, BITS) (b < a ? b : a)
#define HIGHER(T, BITS) (b > a ? b : a)

#ifdef FAMILY_CPU
#define DEFINE_ACROSS_BLOCK(number, T, identity)              \
    FERRY_INLINE T ferry_block_fold##number(int block, T own) \
    {                                                         \
        return own;                                           \
    }
#else
#define DEFINE_ACROSS_BLOCK(number, T, identity) FERRY_DEFINE_BLOCK_OPERATOR(fold##number, T, combine##number, identity)
#endif

/* The scratch memory has the slots, and then each reduction's partial results, all of 8 bytes. */
#define SLOT(number) (scratch + (number))
#define PARTIAL(number, block) (scratch + slots + (ulong)(number)*most_blocks + (block))

/* A thread takes its partial results in three levels, so that rounding errors grow slowly. */
#define LEVEL 32
#define DEFINE_OPERATOR(number, T, BITS, result, neutral)                                 \
    FERRY_INLINE T identity##number(void)                                                 \
    {                                                                                     \
        return neutral;                                                                   \
    }                                                                                     \
    FERRY_INLINE T combine##number(T a, T b)                                              \
    {                                                                                     \
        return result;                                                                    \
    }                                                                                     \
    DEFINE_ACROSS_BLOCK(number, T, identity##number())                                    \
    FERRY_INLINE T share##number(global const ulong *partials, uint count)                \
    {                                                                                     \
        T all = neutral;                                                                  \
        for (uint at = get_local_id(0); at < count;) {                                    \
            T many = neutral;                                                             \
            for (uint outer = 0; outer < LEVEL && at < count; outer++) {                  \
                T few = neutral;                                                          \
                for (uint inner = 0; inner < LEVEL && at < count; inner++, at += THREADS) \
                    few = combine##number(few, as_##T(LOAD_AT(BITS, partials + at, 0)));  \
                many = combine##number(many, few);                                        \
            }                                                                             \
            all = combine##number(all, many);                                             \
        }                                                                                 \
        return all;                                                                       \
    }
EACH_OPERATOR(DEFINE_OPERATOR)

#if SYNC == SYNC_IN_GRID
#define SYNC_BLOCKS() meet_team(counters, arrivals += team.y)
#elif SYNC == SYNC_AT_END
#define SYNC_BLOCKS()                         \
    if (!is_last_to_arrive(counters, shared)) \
        return;                               \
    team.x = 0
#else
#define SYNC_BLOCKS() block_barrier()
#endif

/* The blocks of a phase whose work this block does. */
#if SYNC == SYNC_IN_GRID
#define EACH_TURN(blocks) for (uint turn = team.x; turn < (blocks); turn += team.y)
#elif SYNC == SYNC_IN_BLOCK || PHASES == 1
#define EACH_TURN(blocks) turn = team.x;
#else
#define EACH_TURN(blocks) \
    turn = team.x;        \
    if (turn < (blocks))
#endif

#define MEMORY_PARAMETER(qualifier, name) , global qualifier uchar *name
#define NUMBER_PARAMETER(T, name) , T name
#define FAULT_PARAMETER(name) , FAULT_PARAMETERS(name)

kernel BLOCK void fused(uint zero
#if SYNC >= SYNC_AT_END
                        ,
                        global uint *counters
#endif
#if HAS_SCRATCH
                        ,
                        global ulong *scratch, uint slots, uint most_blocks
#endif
#if LOOPS
                        ,
                        uint passes, global const uint *condition,
                        uint has_condition
#endif
                            EACH_PARAMETER(MEMORY_PARAMETER, NUMBER_PARAMETER, FAULT_PARAMETER))
{
#ifdef FAMILY_CPU
    const int across = 0;
#else
    FERRY_BLOCK_BEGIN(across);
#endif
#if SYNC >= SYNC_AT_END
    local uint shared[2];
#endif
#if SYNC == SYNC_IN_GRID
    const uint2 team = join_team(counters, shared);
    uint arrivals = 0;
#else
    uint2 team = (uint2)((uint)get_group_id(0), (uint)get_num_groups(0));
    uint turn;
#endif

#if LOOPS
    for (uint pass = 0; pass < passes && team.x < team.y; pass++) {
        if (pass > 0) {
            SYNC_BLOCKS();
        }
        if (has_condition) {
            const uint go = *(volatile global const uint *)condition;
            SYNC_BLOCKS();
            if (go == 0)
                break;
        }
#elif SYNC == SYNC_IN_GRID
    if (team.x < team.y) {
#else
    {
#endif
#define PHASE 0
#include <ferry/kernels/fused_phase.h>
#define PHASE 1
#include <ferry/kernels/fused_phase.h>
#define PHASE 2
#include <ferry/kernels/fused_phase.h>
#define PHASE 3
#include <ferry/kernels/fused_phase.h>
#define PHASE 4
#include <ferry/kernels/fused_phase.h>
#define PHASE 5
#include <ferry/kernels/fused_phase.h>
#define PHASE 6
#include <ferry/kernels/fused_phase.h>
#define PHASE 7
#include <ferry/kernels/fused_phase.h>
    }
#if SYNC == SYNC_IN_GRID
    leave_team(counters);
#endif
}
