/* `step` is 0, which the compiler cannot know, so it must repeat each operation. */
#include "cases.h"

#include <ferry/block.h>

kernel void warp_size(global uint *out)
{
    *out = FERRY_WARP_SIZE;
}

#define warp_shuffle(value) ferry_warp_shuffle(warp, value, 5)
#define warp_shuffle_up(value) ferry_warp_shuffle_up(warp, value, 3)
#define warp_shuffle_down(value) ferry_warp_shuffle_down(warp, value, 3)
#define warp_shuffle_xor(value) ferry_warp_shuffle_xor(warp, value, 3)
#define warp_ballot(value) ferry_warp_ballot(warp, (value) > 3)
#define warp_any(value) ferry_warp_any(warp, (value) > 6)
#define warp_sum(value) ferry_warp_sum(warp, value)
#define warp_min(value) ferry_warp_min(warp, value)
#define warp_max(value) ferry_warp_max(warp, value)
#define warp_prefix_sum(value) ferry_warp_prefix_sum(warp, value)
#define warp_exclusive_sum(value) ferry_warp_exclusive_sum(warp, value)
#define block_sum(value) ferry_block_sum(block, value)
#define block_max(value) ferry_block_max(block, value)
#define block_prefix_sum(value) ferry_block_prefix_sum(block, value)
#define block_exclusive_sum(value) ferry_block_exclusive_sum(block, value)

#define COLLECTIVE(operation, T)                                                                                       \
    kernel FERRY_WARP_KERNEL void operation##_##T(global double *out, global const uchar *in, uint rounds, uint step)  \
    {                                                                                                                  \
        FERRY_WARP_BEGIN(warp, CASE_THREADS);                                                                          \
        FERRY_BLOCK_BEGIN(block);                                                                                      \
        T value = in[get_global_id(0)], total = 0;                                                                     \
        _Pragma("unroll 8") for (uint round = 0; round < rounds; round++, value += (T)step) total += operation(value); \
        out[get_global_id(0)] = total;                                                                                 \
    }
EACH_COLLECTIVE(COLLECTIVE)

/* Both leave their bins at the start of `out`. */
#define ATOMIC_global(name, update, T)                                                      \
    kernel void name(global T *out, global const uchar *in, uint rounds, uint step)         \
    {                                                                                       \
        T value = in[get_global_id(0)];                                                     \
        _Pragma("unroll 8") for (uint round = 0; round < rounds; round++, value += (T)step) \
            update(&out[BIN_OF((uint)get_global_id(0), round, GLOBAL_BINS)], value - 3);    \
    }
#define ATOMIC_local(name, update, T)                                                       \
    kernel void name(global T *out, global const uchar *in, uint rounds, uint step)         \
    {                                                                                       \
        local T bins[LOCAL_BINS];                                                           \
        for (uint bin = get_local_id(0); bin < LOCAL_BINS; bin += CASE_THREADS)             \
            bins[bin] = 0;                                                                  \
        barrier(CLK_LOCAL_MEM_FENCE);                                                       \
        T value = in[get_global_id(0)];                                                     \
        _Pragma("unroll 8") for (uint round = 0; round < rounds; round++, value += (T)step) \
            update(&bins[BIN_OF((uint)get_global_id(0), round, LOCAL_BINS)], value - 3);    \
        barrier(CLK_LOCAL_MEM_FENCE);                                                       \
        for (uint bin = get_local_id(0); bin < LOCAL_BINS; bin += CASE_THREADS)             \
            update(&out[bin], bins[bin]);                                                   \
    }
#define ATOMIC(operation, space, T) ATOMIC_##space(atomic_##operation##_##space##_##T, ferry_atomic_##operation, T)
EACH_ATOMIC(ATOMIC)
