/* Part of <ferry/warp.h>: shuffles, reductions and scans of every type, from what a back end gives.
 *
 * A back end has ferry_warp_read_, which reads a word from a lane that exists. It may also have better bodies than the
 * trees here for reductions and scans: those of a NUMBER are a sum, a minimum or a maximum, and an OWN is any operator.
 * A NAME starts with an underscore, since a driver may have made a macro of `min`. */

#ifndef FERRY_WARP_PTX
FERRY_INLINE bool ferry_warp_any(ferry_warp warp, bool holds)
{
    return ferry_warp_ballot(warp, holds) != 0;
}

#define FERRY_DEFINE_WORD_SHUFFLE_(name, source)                                                   \
    FERRY_INLINE uint name(ferry_warp warp, uint word, uint lanes)                                 \
    {                                                                                              \
        const uint lane = ferry_warp_lane();                                                       \
        return ferry_warp_read_(warp, word, (source) <= ferry_warp_last_lane() ? (source) : lane); \
    }
FERRY_DEFINE_WORD_SHUFFLE_(ferry_word_at_, lanes % FERRY_WARP_SIZE)
FERRY_DEFINE_WORD_SHUFFLE_(ferry_word_up_, lanes <= lane ? lane - lanes : lane)
FERRY_DEFINE_WORD_SHUFFLE_(ferry_word_down_, lanes < FERRY_WARP_SIZE ? lane + lanes : lane)
FERRY_DEFINE_WORD_SHUFFLE_(ferry_word_xor_, lane ^ lanes)
#endif

FERRY_INLINE bool ferry_warp_all(ferry_warp warp, bool holds)
{
    return !ferry_warp_any(warp, !holds);
}

#if FERRY_WARP_NATIVE
/* After each step, all the lanes of a group of twice `reach` hold its total. So in a short warp the last lane can
 * stand in for a missing partner of its own group. */
#define FERRY_REDUCE_OWN_(NAME, T, combine, identity)                                \
    const uint lane = ferry_warp_lane(), last = ferry_warp_last_lane();              \
    FERRY_UNROLL_                                                                    \
    for (uint reach = 1; reach < FERRY_WARP_SIZE; reach *= 2) {                      \
        T other = value;                                                             \
        FERRY_MOVE_(T, other, ferry_warp_read_, warp, min(lane ^ reach, last));      \
        const T both = lane & reach ? combine(other, value) : combine(value, other); \
        value = ((lane ^ reach) & -reach) <= last ? both : value;                    \
    }                                                                                \
    return value

#define FERRY_PREFIX_OWN_(NAME, T, combine, identity)                       \
    FERRY_UNROLL_                                                           \
    for (uint delta = 1; delta < FERRY_WARP_SIZE; delta *= 2) {             \
        T below = value;                                                    \
        FERRY_MOVE_(T, below, ferry_word_up_, warp, delta);                 \
        value = ferry_warp_lane() >= delta ? combine(below, value) : value; \
    }                                                                       \
    return value

#define FERRY_EXCLUSIVE_OWN_(NAME, T, combine, identity) \
    T below = ferry_warp_prefix##NAME(warp, value);      \
    FERRY_MOVE_(T, below, ferry_word_up_, warp, 1);      \
    return ferry_warp_lane() > 0 ? below : (T)(identity)
#endif

#ifndef FERRY_REDUCE_NUMBER_
#define FERRY_REDUCE_NUMBER_ FERRY_REDUCE_OWN_
#define FERRY_PREFIX_NUMBER_ FERRY_PREFIX_OWN_
#endif
#define FERRY_EXCLUSIVE_NUMBER_ FERRY_EXCLUSIVE_OWN_

/* The sum of integers can take a lane's own value back, which saves a shuffle. */
#define FERRY_REDUCE_COUNT_ FERRY_REDUCE_NUMBER_
#define FERRY_PREFIX_COUNT_ FERRY_PREFIX_NUMBER_
#define FERRY_EXCLUSIVE_COUNT_(NAME, T, combine, identity) \
    return (T)((ulong)ferry_warp_prefix##NAME(warp, value) - (ulong)value)

/* The minimum or maximum of reals first turns a NaN into the identity. */
#define FERRY_REDUCE_EXTREME_(NAME, T, combine, identity) \
    value = combine((T)(identity), value);                \
    FERRY_REDUCE_NUMBER_(NAME, T, combine, identity)
#define FERRY_PREFIX_EXTREME_(NAME, T, combine, identity) \
    value = combine((T)(identity), value);                \
    FERRY_PREFIX_NUMBER_(NAME, T, combine, identity)
#define FERRY_EXCLUSIVE_EXTREME_ FERRY_EXCLUSIVE_OWN_

/* Few drivers reduce halves. */
#define FERRY_EXCLUSIVE_HALF_ FERRY_EXCLUSIVE_OWN_
#define FERRY_REDUCE_HALF_(NAME, T, combine, identity) return (T)ferry_warp##NAME(warp, (float)value)
#define FERRY_PREFIX_HALF_(NAME, T, combine, identity) return (T)ferry_warp_prefix##NAME(warp, (float)value)

#define FERRY_DEFINE_WARP_(NAME, T, combine, identity, KIND)                 \
    FERRY_OVERLOADED_ T ferry_warp##NAME(ferry_warp warp, T value)           \
    {                                                                        \
        FERRY_REDUCE_##KIND(NAME, T, combine, identity);                     \
    }                                                                        \
    FERRY_OVERLOADED_ T ferry_warp_prefix##NAME(ferry_warp warp, T value)    \
    {                                                                        \
        FERRY_PREFIX_##KIND(NAME, T, combine, identity);                     \
    }                                                                        \
    FERRY_OVERLOADED_ T ferry_warp_exclusive##NAME(ferry_warp warp, T value) \
    {                                                                        \
        FERRY_EXCLUSIVE_##KIND(NAME, T, combine, identity);                  \
    }

/* The user's words stand in functions of their own, where no name of ours can hide one of theirs. The cast refuses
 * a struct, which Mesa 25 would combine wrongly. */
#define FERRY_DEFINE_OWN_(DEFINE, NAME, T, combine, identity)                                     \
    _Static_assert(sizeof((T)0) <= FERRY_MOST_BYTES_, "an operator's type has at most 16 bytes"); \
    FERRY_OVERLOADED_ T ferry_combine##NAME##_(T ferry_a, T ferry_b)                              \
    {                                                                                             \
        return combine(ferry_a, ferry_b);                                                         \
    }                                                                                             \
    FERRY_OVERLOADED_ T ferry_identity##NAME##_(T ferry_any)                                      \
    {                                                                                             \
        return identity;                                                                          \
    }                                                                                             \
    DEFINE(NAME, T, ferry_combine##NAME##_, ferry_identity##NAME##_((T)0), OWN_)

#define FERRY_DEFINE_SHUFFLE_(name, T, shuffle)                    \
    FERRY_OVERLOADED_ T name(ferry_warp warp, T value, uint lanes) \
    {                                                              \
        FERRY_MOVE_(T, value, shuffle, warp, lanes);               \
        return value;                                              \
    }
#define FERRY_DEFINE_SHUFFLES_(T)                                       \
    FERRY_DEFINE_SHUFFLE_(ferry_warp_shuffle, T, ferry_word_at_)        \
    FERRY_DEFINE_SHUFFLE_(ferry_warp_shuffle_up, T, ferry_word_up_)     \
    FERRY_DEFINE_SHUFFLE_(ferry_warp_shuffle_down, T, ferry_word_down_) \
    FERRY_DEFINE_SHUFFLE_(ferry_warp_shuffle_xor, T, ferry_word_xor_)

#define FERRY_ADD_(a, b) ((a) + (b))
/* Signed overflow is undefined. */
#define FERRY_ADD_INT_(a, b) (int)((uint)(a) + (uint)(b))
#define FERRY_ADD_LONG_(a, b) (long)((ulong)(a) + (ulong)(b))

#define FERRY_EXTREMES_(DEFINE, T, lowest, highest) \
    DEFINE(_min, T, min, highest, NUMBER_)          \
    DEFINE(_max, T, max, lowest, NUMBER_)
#define FERRY_REAL_(DEFINE, T, SUM_KIND, EXTREME_KIND) \
    DEFINE(_sum, T, FERRY_ADD_, 0, SUM_KIND)           \
    DEFINE(_min, T, fmin, INFINITY, EXTREME_KIND)      \
    DEFINE(_max, T, fmax, -INFINITY, EXTREME_KIND)

#if FERRY_HAS_DOUBLE_
#define FERRY_DOUBLE_OPERATORS_(DEFINE) FERRY_REAL_(DEFINE, double, NUMBER_, EXTREME_)
FERRY_DEFINE_SHUFFLES_(double)
#else
#define FERRY_DOUBLE_OPERATORS_(DEFINE)
#endif

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define FERRY_HALF_OPERATORS_(DEFINE) FERRY_REAL_(DEFINE, half, HALF_, HALF_)
FERRY_DEFINE_SHUFFLES_(half)
#else
#define FERRY_HALF_OPERATORS_(DEFINE)
#endif

/* DEFINE(NAME, T, combine, identity, KIND) for each operator that needs no defining by the user. */
#define FERRY_EACH_OPERATOR_(DEFINE)                   \
    DEFINE(_sum, int, FERRY_ADD_INT_, 0, COUNT_)       \
    DEFINE(_sum, uint, FERRY_ADD_, 0, COUNT_)          \
    DEFINE(_sum, long, FERRY_ADD_LONG_, 0, COUNT_)     \
    DEFINE(_sum, ulong, FERRY_ADD_, 0, COUNT_)         \
    FERRY_EXTREMES_(DEFINE, char, CHAR_MIN, CHAR_MAX)  \
    FERRY_EXTREMES_(DEFINE, uchar, 0, UCHAR_MAX)       \
    FERRY_EXTREMES_(DEFINE, short, SHRT_MIN, SHRT_MAX) \
    FERRY_EXTREMES_(DEFINE, ushort, 0, USHRT_MAX)      \
    FERRY_EXTREMES_(DEFINE, int, INT_MIN, INT_MAX)     \
    FERRY_EXTREMES_(DEFINE, uint, 0, UINT_MAX)         \
    FERRY_EXTREMES_(DEFINE, long, LONG_MIN, LONG_MAX)  \
    FERRY_EXTREMES_(DEFINE, ulong, 0, ULONG_MAX)       \
    FERRY_REAL_(DEFINE, float, NUMBER_, EXTREME_)      \
    FERRY_DOUBLE_OPERATORS_(DEFINE)                    \
    FERRY_HALF_OPERATORS_(DEFINE)

FERRY_DEFINE_SHUFFLES_(char)
FERRY_DEFINE_SHUFFLES_(uchar)
FERRY_DEFINE_SHUFFLES_(short)
FERRY_DEFINE_SHUFFLES_(ushort)
FERRY_DEFINE_SHUFFLES_(int)
FERRY_DEFINE_SHUFFLES_(uint)
FERRY_DEFINE_SHUFFLES_(long)
FERRY_DEFINE_SHUFFLES_(ulong)
FERRY_DEFINE_SHUFFLES_(float)
/* The library defines the one operator that it needs, which saves a tenth of a second for each program. */
#ifndef FERRY_NO_OPERATORS_
FERRY_EACH_OPERATOR_(FERRY_DEFINE_WARP_)
#endif
