/* A warp's sums as NVIDIA's matrix units leave them, and their way into C.
 *
 * A fragment is 16 rows by 8 columns. The lanes form 8 groups of 4: lane t of group g has the columns 2t and 2t + 1,
 * first of row g and then of row g + 8.
 *
 * WARP_M, WARP_N   a warp's share of the tile: multiples of 16 and of 32 */
#ifndef FERRY_KERNELS_GEMM_FRAGMENTS_H
#define FERRY_KERNELS_GEMM_FRAGMENTS_H

#include <ferry/kernels/alignment.h>
#include <ferry/kernels/gemm_shape.h>

#define FRAGMENTS_M (WARP_M / 16)
#define FRAGMENTS_N (WARP_N / 8)
#define SUMS (FRAGMENTS_M * FRAGMENTS_N * 4)
#define FRAGMENT(i, j) (((i)*FRAGMENTS_N + (j)) * 4)

#define PTX_NAME_half "f16"
#define PTX_NAME_bfloat16 "bf16"
#define PTX_NAME(T) GEMM_PASTE(PTX_NAME_, T)

typedef GEMM_PASTE(REAL, 2) real_pair;
typedef GEMM_PASTE(STORED(OUT_TYPE), 2) out_pair;

/* `pairs` has a lane's two columns of one row of four fragments, which start at `to`. All lanes call this, but only
 * those whose row exists touch memory. */
GEMM_INLINE void store_pairs(global out_number *to, real_pair *pairs, real beta, bool exists)
{
    const uint member = get_local_id(0) % 4;
    if (beta != 0 && exists) {
#pragma unroll
        for (int j = 0; j < 4; j++)
            pairs[j] += beta * WIDEN_N(OUT_TYPE, 2, ((global out_pair *)to)[4 * j + member]);
    }
#if STORED_BYTES(OUT_TYPE) == 2
    uint words[4];
#pragma unroll
    for (int j = 0; j < 4; j++)
        __asm__("cvt.rn." PTX_NAME(OUT_TYPE) "x2.f32 %0, %2, %1;" : "=r"(words[j]) : "f"(pairs[j].x), "f"(pairs[j].y));
        /* Stores of 4 bytes would fill half of each sector, so a group transposes its words: a fragment for each lane.
         */
#pragma unroll
    for (int turn = 0; turn < 4; turn++) {
        const int bit = 1 + turn / 2, low = turn % 2 * (3 - bit), high = low + bit;
        const uint first = words[low], second = words[high];
        uint passed = member & bit ? first : second;
        __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(passed) : "r"(bit));
        words[low] = member & bit ? passed : first;
        words[high] = member & bit ? second : passed;
    }
    if (exists)
        ((global uint4 *)to)[member] = (uint4)(words[0], words[1], words[2], words[3]);
#else
#pragma unroll
    for (int j = 0; j < 4; j++) {
        if (exists)
            ((global out_pair *)to)[4 * j + member] = pairs[j];
    }
#endif
}

/* `top` and `left` place the warp in the task's tile. */
GEMM_INLINE void store_fragments(global out_number *c, gemm_shape shape, gemm_task task, uint top, uint left,
                                 const real *sums, real alpha, real beta)
{
    const uint group = get_local_id(0) / 4 % 8, member = get_local_id(0) % 4;
    const int rows = (int)min(shape.m - task.row, (ulong)TILE_M) - (int)(top + group);
    const int columns = (int)min(shape.n - task.column, (ulong)TILE_N) - (int)left;
    c += task.c + (task.row + top) * shape.c_row_step + task.column + left;
    const bool aligned = IS_ALIGNED_TO(c, 16) && shape.c_row_step * sizeof *c % 16 == 0;
#pragma unroll
    for (int part = 0; part < 2 * FRAGMENTS_M * FRAGMENTS_N / 4; part++) {
        const int line = part / (FRAGMENTS_N / 4), first = part % (FRAGMENTS_N / 4) * 4;
        global out_number *const to = c + (group + 8 * line) * shape.c_row_step + 8 * first;
        const real *const own = sums + FRAGMENT(line / 2, first) + line % 2 * 2;
        if (aligned && 8 * first + 32 <= columns) {
            real_pair pairs[4];
#pragma unroll
            for (int j = 0; j < 4; j++)
                pairs[j] = alpha * (real_pair)(own[4 * j], own[4 * j + 1]);
            store_pairs(to, pairs, beta, 8 * line < rows);
            continue;
        }
#pragma unroll
        for (int j = 0; j < 8; j++) {
            const int column = j / 2 * 8 + 2 * member + j % 2;
            if (8 * line < rows && 8 * first + column < columns)
                gemm_update(to + column, own[j / 2 * 4 + j % 2], alpha, beta);
        }
    }
}

#endif
