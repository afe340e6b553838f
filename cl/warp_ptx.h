/* Part of <ferry/warp.h>: inline PTX. FERRY_WARP_PTX is the architecture, such as 90. */

/* `bound` is the last lane that may be read, or the first for "up". A thread that would pass it keeps its own word. */
#define FERRY_DEFINE_PTX_SHUFFLE_(name, mode, distance, bound)                \
    FERRY_INLINE uint name(ferry_warp warp, uint word, uint lanes)            \
    {                                                                         \
        uint result;                                                          \
        __asm__ volatile("shfl.sync." mode ".b32 %0, %1, %2, %3, 0xffffffff;" \
                         : "=r"(result)                                       \
                         : "r"(word), "r"(distance), "r"(bound));             \
        return result;                                                        \
    }
FERRY_DEFINE_PTX_SHUFFLE_(ferry_warp_read_, "idx", lanes, 31)
FERRY_DEFINE_PTX_SHUFFLE_(ferry_word_at_, "idx", lanes, ferry_warp_last_lane())
/* The instruction would take a distance modulo 32. */
FERRY_DEFINE_PTX_SHUFFLE_(ferry_word_up_, "up", lanes < 32 ? lanes : 0, 0)
FERRY_DEFINE_PTX_SHUFFLE_(ferry_word_down_, "down", lanes < 32 ? lanes : 0, ferry_warp_last_lane())
FERRY_DEFINE_PTX_SHUFFLE_(ferry_word_xor_, "bfly", lanes < 32 ? lanes : 0, ferry_warp_last_lane())

FERRY_INLINE bool ferry_warp_any(ferry_warp warp, bool holds)
{
    uint found;
    __asm__ volatile(
        "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.any.pred p, p, 0xffffffff; selp.u32 %0, 1, 0, p; }"
        : "=r"(found)
        : "r"((uint)holds));
    return found;
}

FERRY_INLINE ferry_warp_mask ferry_warp_ballot(ferry_warp warp, bool holds)
{
    uint lanes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                     : "=r"(lanes)
                     : "r"((uint)holds));
    return lanes;
}

/* One ballot a bit beats PTX's own match, whose time grows with the number of different values. */
FERRY_INLINE ferry_warp_mask ferry_warp_match(ferry_warp warp, uint value, uint bits)
{
    ferry_warp_mask same = UINT_MAX >> (31 - ferry_warp_last_lane());
    /* Left to itself the compiler takes six instructions a bit. This takes three. */
    FERRY_UNROLL_
    for (uint bit = 0; bit < bits; bit++)
        __asm__ volatile("{ .reg .pred p; .reg .b32 t; and.b32 t, %1, %2; setp.ne.u32 p, t, 0; "
                         "vote.sync.ballot.b32 t, p, 0xffffffff; @!p not.b32 t, t; and.b32 %0, %0, t; }"
                         : "+r"(same)
                         : "r"(value), "r"(1U << bit));
    return same;
}

FERRY_INLINE void ferry_warp_sync(void)
{
    __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory");
}

/* One step of a scan or a reduction. The shuffle says in `p` whether there was such a lane, and otherwise gives the
 * thread's own value, so a `guard` of "@p" needs no selection after it. */
#define FERRY_PTX_STEP_32_(mode, bound, guard, operation)                                                    \
    "{ .reg .pred p; .reg .b32 other; shfl.sync." mode ".b32 other|p, %0, %1, " bound ", 0xffffffff; " guard \
    " " operation " other, other, %0; mov.b32 %0, other; }"
#define FERRY_PTX_STEP_64_(mode, bound, guard, operation)                             \
    "{ .reg .pred p; .reg .b32 low, high; .reg .b64 other; mov.b64 {low, high}, %0; " \
    "shfl.sync." mode ".b32 low|p, low, %1, " bound ", 0xffffffff; "                  \
    "shfl.sync." mode ".b32 high|p, high, %1, " bound ", 0xffffffff; "                \
    "mov.b64 other, {low, high}; " guard " " operation " other, other, %0; mov.b64 %0, other; }"
#define FERRY_PTX_TREE_(text, constraint)        \
    FERRY_UNROLL_                                \
    for (uint lanes = 1; lanes < 32; lanes *= 2) \
    __asm__ volatile(text : "+" constraint(value) : "r"(lanes))

/* A butterfly needs every lane, so a short warp takes its total from a scan. */
#define FERRY_PTX_BUTTERFLY_(NAME, T, STEP, operation, constraint)          \
    if (ferry_thread_count() % 32 == 0) {                                   \
        FERRY_PTX_TREE_(STEP("bfly", "31", "", operation), constraint);     \
    } else {                                                                \
        value = ferry_ptx_prefix##NAME##_(value);                           \
        FERRY_MOVE_(T, value, ferry_warp_read_, 0, ferry_warp_last_lane()); \
    }
#if FERRY_WARP_PTX >= 80
#define FERRY_PTX_REDUX_(NAME, T, STEP, operation, constraint) \
    __asm__ volatile("redux.sync." operation " %0, %0, 0xffffffff;" : "+r"(value));
#else
#define FERRY_PTX_REDUX_ FERRY_PTX_BUTTERFLY_
#endif

#define FERRY_PTX_SCAN_(STEP, operation, constraint) FERRY_PTX_TREE_(STEP("up", "0", "@p", operation), constraint);
/* A guarded addition of 64 bits takes two selections, so the halves are summed apart. A lane whose sum of the lower
 * halves is below its own has just carried. */
#define FERRY_PTX_SCAN_HALVES_(STEP, operation, constraint) \
    const uint low = ferry_ptx_prefix_sum_((uint)value);    \
    value = upsample(ferry_ptx_prefix_sum_((uint)(value >> 32) + (uint)(low < (uint)value)), low);

#define FERRY_DEFINE_PTX_OPERATOR_(NAME, T, STEP, SCAN, REDUCE, operation, constraint) \
    FERRY_OVERLOADED_ T ferry_ptx_prefix##NAME##_(T value)                             \
    {                                                                                  \
        SCAN(STEP, operation, constraint)                                              \
        return value;                                                                  \
    }                                                                                  \
    FERRY_OVERLOADED_ T ferry_ptx_reduce##NAME##_(T value)                             \
    {                                                                                  \
        REDUCE(NAME, T, STEP, operation, constraint)                                   \
        return value;                                                                  \
    }
#define FERRY_DEFINE_PTX_TYPE_(T, STEP, SCAN_SUM, REDUCE, add, type, constraint)               \
    FERRY_DEFINE_PTX_OPERATOR_(_sum, T, STEP, SCAN_SUM, REDUCE, add type, constraint)          \
    FERRY_DEFINE_PTX_OPERATOR_(_min, T, STEP, FERRY_PTX_SCAN_, REDUCE, "min" type, constraint) \
    FERRY_DEFINE_PTX_OPERATOR_(_max, T, STEP, FERRY_PTX_SCAN_, REDUCE, "max" type, constraint)

FERRY_DEFINE_PTX_TYPE_(int, FERRY_PTX_STEP_32_, FERRY_PTX_SCAN_, FERRY_PTX_REDUX_, "add", ".s32", "r")
FERRY_DEFINE_PTX_TYPE_(uint, FERRY_PTX_STEP_32_, FERRY_PTX_SCAN_, FERRY_PTX_REDUX_, "add", ".u32", "r")
FERRY_DEFINE_PTX_TYPE_(long, FERRY_PTX_STEP_64_, FERRY_PTX_SCAN_HALVES_, FERRY_PTX_BUTTERFLY_, "add", ".s64", "l")
FERRY_DEFINE_PTX_TYPE_(ulong, FERRY_PTX_STEP_64_, FERRY_PTX_SCAN_HALVES_, FERRY_PTX_BUTTERFLY_, "add", ".u64", "l")
/* An addition that names its rounding is never fused with a product, after which the lanes would differ. */
FERRY_DEFINE_PTX_TYPE_(float, FERRY_PTX_STEP_32_, FERRY_PTX_SCAN_, FERRY_PTX_BUTTERFLY_, "add.rn", ".f32", "f")
#if FERRY_HAS_DOUBLE_
FERRY_DEFINE_PTX_TYPE_(double, FERRY_PTX_STEP_64_, FERRY_PTX_SCAN_, FERRY_PTX_BUTTERFLY_, "add.rn", ".f64", "d")
#endif

#define FERRY_REDUCE_NUMBER_(NAME, T, combine, identity) return (T)ferry_ptx_reduce##NAME##_(value)
#define FERRY_PREFIX_NUMBER_(NAME, T, combine, identity) return (T)ferry_ptx_prefix##NAME##_(value)
