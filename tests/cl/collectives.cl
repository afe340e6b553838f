/* Each kernel runs one block, and writes a row of results for each thread. */
#include <ferry/block.h>

/* Emulated warps then take turns in the larger blocks. */
#define DECLARED_THREADS 128

/* Not ferry_thread_index, which is under test. */
static uint thread(void)
{
    return get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
}

kernel void warp_size(global uint *out)
{
    *out = FERRY_WARP_SIZE;
}

/* A CPU driver takes long over each operation, so a kernel leaves the columns that are not in its mask as zeros. */
#define COLUMN(value, mask) \
    if ((mask)&1)           \
        *out = value;       \
    out++

#define SCANS(scope, NAME, value, mask)                              \
    COLUMN(ferry_##scope##NAME(scope, value), mask);                 \
    COLUMN(ferry_##scope##_prefix##NAME(scope, value), (mask) >> 1); \
    COLUMN(ferry_##scope##_exclusive##NAME(scope, value), (mask) >> 2)

/* `rough` is `in` with some NaNs, if the type has them. */
#define NUMBERS(T, Stored, columns)                                                          \
    kernel FERRY_WARP_KERNEL void warps_of_##T(global Stored *out, global const Stored *in,  \
                                               global const Stored *rough)                   \
    {                                                                                        \
        FERRY_WARP_BEGIN(warp, DECLARED_THREADS);                                            \
        const T value = in[thread()], other = rough[thread()];                               \
        out += 13 * thread();                                                                \
        SCANS(warp, _sum, value, columns);                                                   \
        SCANS(warp, _min, other, columns >> 3);                                              \
        SCANS(warp, _max, other, columns >> 6);                                              \
        COLUMN(ferry_warp_shuffle(warp, value, 7 * thread() + 3), columns >> 9);             \
        COLUMN(ferry_warp_shuffle_up(warp, value, thread() % 70), columns >> 10);            \
        COLUMN(ferry_warp_shuffle_down(warp, value, thread() % 70), columns >> 11);          \
        COLUMN(ferry_warp_shuffle_xor(warp, value, thread() / 2 % 70), columns >> 12);       \
    }                                                                                        \
    kernel FERRY_WARP_KERNEL void blocks_of_##T(global Stored *out, global const Stored *in, \
                                                global const Stored *rough)                  \
    {                                                                                        \
        FERRY_BLOCK_BEGIN(block);                                                            \
        const T value = in[thread()], other = rough[thread()];                               \
        out += 9 * thread();                                                                 \
        SCANS(block, _sum, value, columns);                                                  \
        SCANS(block, _min, other, columns >> 3);                                             \
        SCANS(block, _max, other, columns >> 6);                                             \
    }

NUMBERS(char, char, SOME_COLUMNS)
NUMBERS(uchar, uchar, SOME_COLUMNS)
NUMBERS(short, short, SOME_COLUMNS)
NUMBERS(ushort, ushort, SOME_COLUMNS)
NUMBERS(int, int, SOME_COLUMNS)
NUMBERS(uint, uint, SOME_COLUMNS)
NUMBERS(long, long, SOME_COLUMNS)
NUMBERS(ulong, ulong, SOME_COLUMNS)
NUMBERS(float, float, 0x1FFF)
#ifdef cl_khr_fp64
NUMBERS(double, double, SOME_COLUMNS)
#endif
#if HAS_HALF
NUMBERS(half, float, SOME_COLUMNS)
#endif

kernel FERRY_WARP_KERNEL void votes(global ulong *out, global const uint *in)
{
    FERRY_WARP_BEGIN(warp, DECLARED_THREADS);
    const uint value = in[thread()];
    out += 9 * thread();
    *out++ = ferry_warp_ballot(warp, value & 4);
    *out++ = ferry_warp_match(warp, value % 8, 3);
    *out++ = ferry_warp_any(warp, value % 32 == 0);
    *out++ = ferry_warp_all(warp, value % 32 != 0);
    *out++ = ferry_warp_sum(warp, (uchar)value);
    *out++ = ferry_warp_sum(warp, (bool)(value & 1));
    *out++ = ferry_warp_shuffle64(warp, upsample(value, 1U), 0);
    *out++ = ferry_warp_shuffle_up64(warp, upsample(value, 1U), 3);
    *out++ = ferry_warp_lanes_below();
}

/* The functions x -> s0 x + s1, one after the other. The name is also that of a variable in the headers. */
static ulong2 total(ulong2 first, ulong2 second)
{
    return (ulong2)(first.s0 * second.s0, first.s1 * second.s0 + second.s1);
}

FERRY_DEFINE_BLOCK_OPERATOR(chain, ulong2, total, (ulong2)(1, 0))

kernel FERRY_WARP_KERNEL void chains(global ulong2 *out, global const ulong2 *in)
{
    FERRY_WARP_BEGIN(warp, DECLARED_THREADS);
    FERRY_BLOCK_BEGIN(block);
    const ulong2 value = in[thread()];
    out += 7 * thread();
    SCANS(warp, _chain, value, 7);
    SCANS(block, _chain, value, 7);
    ulong2 whole;
    ferry_block_exclusive_chain(block, value, &whole);
    *out = whole;
}

/* This only has to compile: a comparison is an int, and a count is often a uint. */
FERRY_INLINE uint count_positive(ferry_block block, float value)
{
    uint count;
    ferry_block_prefix_sum(block, value > 0, &count);
    return count;
}
