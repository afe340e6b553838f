/* The product on Hopper's matrix units. Blocks stay on the device and take tile after tile. In each, the last warp
 * fills a ring of panels and runs ahead into the next tile, while the others multiply: halves and bfloat16s with
 * `wgmma`, straight from the ring, and doubles with `mma`. Every row of A and B starts at a multiple of 16 bytes.
 *
 * TILE_M, TILE_N   a block's tile
 * WARP_M, WARP_N   for `wgmma`, 16 by TILE_N
 * STAGES
 * A_ALONG_DEPTH, B_ALONG_DEPTH  whether k is the operand's contiguous side */
#if TILE_N > TILE_M
#define GEMM_BAND 16u
#endif

#include <ferry/kernels/gemm_fragments.h>
#include <ferry/kernels/gemm_ring.h>

#define WARPS_M (TILE_M / WARP_M)
#define WARPS (WARPS_M * (TILE_N / WARP_N))

#if STORED_BYTES(A_TYPE) == 2

#define NAMES_64 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, " \
    "%23, %24, %25, %26, %27, %28, %29, %30, %31"
#define NAMES_128 NAMES_64 ", " \
    "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, " \
    "%53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define NAMES_256 NAMES_128 ", " \
    "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, %84, " \
    "%85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, %103, %104, " \
    "%105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, " \
    "%123, %124, %125, %126, %127"
#define SUMS_8(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SUMS_32(i) SUMS_8(i), SUMS_8(i + 4), SUMS_8(i + 8), SUMS_8(i + 12)
#define SUMS_64(i) SUMS_32(i), SUMS_32(i + 16)
#define SUMS_128(i) SUMS_64(i), SUMS_64(i + 32)
#define SUMS_256(i) SUMS_128(i), SUMS_128(i + 64)

/* Where `wgmma` finds 16 steps of k: the address, the distances between squares and between groups of eight lines, all
 * in 16 bytes, and the swizzle. */
GEMM_INLINE ulong descriptor_of(uint panel, bool along_depth, uint step)
{
    const uint start = panel / 16 + step * (along_depth ? 2 : LINE_BYTES);
    return upsample(8 * LINE_BYTES / 16 | 1u << 30, start + ((along_depth ? 1 : SQUARE_BYTES / 16) << 16));
}

/* Four warps multiply together, and a panel's products run on while the next one's are issued. */
GEMM_INLINE void multiply_tile(float *sums, uint ring, ring_place *place, int panels, uint top, uint left)
{
    int before = -1;
#pragma unroll 1
    do {
        const uint stage = ring + place->stage * STAGE_BYTES;
        ring_wait(ring + FULL(place->stage), place->lap);
        __asm__ volatile(SM_90A("wgmma.fence.sync.aligned;") : GEMM_PASTE(SUMS_, TILE_N)(0)::"memory");
#pragma unroll
        for (uint step = 0; step < TILE_K / 16; step++)
            __asm__ volatile(
                SM_90A("wgmma.mma_async.sync.aligned.m64n%[n]k16.f32." PTX_NAME(A_TYPE) "." PTX_NAME(B_TYPE)
                       " {" GEMM_PASTE(NAMES_, TILE_N) "}, %[a], %[b], 1, 1, 1, %[turn_a], %[turn_b];")
                : GEMM_PASTE(SUMS_, TILE_N)(0)
                : [a] "l"(descriptor_of(stage + top / 64 * SQUARE_BYTES, A_ALONG_DEPTH, step)),
                  [b] "l"(descriptor_of(stage + A_BYTES, B_ALONG_DEPTH, step)), [n] "n"(TILE_N),
                  [turn_a] "n"(1 - A_ALONG_DEPTH), [turn_b] "n"(1 - B_ALONG_DEPTH));
        __asm__ volatile(SM_90A("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;")::: "memory");
        if (before >= 0)
            ring_release(ring, before);
        before = place->stage;
        ring_advance(place);
    } while (--panels > 0);
    __asm__ volatile(SM_90A("wgmma.wait_group.sync.aligned 0;") : GEMM_PASTE(SUMS_, TILE_N)(0)::"memory");
    ring_release(ring, before);
}

#else

/* This lane's factor in a step of four, for the 8 places of the edge from `edge` on. Which k a lane takes is free, as
 * long as A and B agree. With 0, 3, 12 and 15, half a warp has no bank conflict whichever way the panel lies. */
GEMM_INLINE double read_factor(uint panel, bool along_depth, uint edge, uint step)
{
    const uint group = get_local_id(0) / 4 % 8, member = get_local_id(0) % 4, k = member % 2 * 3 + member / 2 * 12;
    const uint own = along_depth ? group * LINE_BYTES + (k * 8 ^ group * 16) : k * LINE_BYTES + (group * 8 ^ k % 8 * 16);
    const uint flipped = along_depth ? step * 16 : step * (2 * LINE_BYTES + 32) ^ edge % 16 * 8;
    double factor;
    __asm__ volatile("ld.shared.f64 %0, [%1];"
                     : "=d"(factor)
                     : "r"(panel + (own ^ flipped) + (along_depth ? edge : edge / 16 * 16) * LINE_BYTES));
    return factor;
}

GEMM_INLINE void multiply_tile(double *sums, uint ring, ring_place *place, int panels, uint top, uint left)
{
#pragma unroll 1
    for (int panel = 0; panel < panels; panel++) {
        const uint stage = ring + place->stage * STAGE_BYTES;
        const uint a_panel = stage + top * LINE_BYTES, b_panel = stage + A_BYTES + left * LINE_BYTES;
        ring_wait(ring + FULL(place->stage), place->lap);
#pragma unroll
        for (uint step = 0; step < TILE_K / 4; step++) {
            double b[FRAGMENTS_N];
#pragma unroll
            for (int j = 0; j < FRAGMENTS_N; j++)
                b[j] = read_factor(b_panel, B_ALONG_DEPTH, 8 * j, step);
#pragma unroll
            for (int i = 0; i < FRAGMENTS_M; i++) {
                const double upper = read_factor(a_panel, A_ALONG_DEPTH, 16 * i, step);
                const double lower = read_factor(a_panel, A_ALONG_DEPTH, 16 * i + 8, step);
#pragma unroll
                for (int j = 0; j < FRAGMENTS_N; j++) {
                    double *const own = sums + FRAGMENT(i, j);
                    __asm__ volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
                                     "{%0, %1, %2, %3};"
                                     : "+d"(own[0]), "+d"(own[1]), "+d"(own[2]), "+d"(own[3])
                                     : "d"(upper), "d"(lower), "d"(b[j]));
                }
            }
        }
        ring_release(ring, place->stage);
        ring_advance(place);
    }
}

#endif

/* `maps` has 256 bytes for each block. */
kernel __attribute__((reqd_work_group_size(32 * WARPS + 32, 1, 1))) void gemm_hopper(GEMM_PARAMETERS, global uchar *maps)
{
    const gemm_shape shape = gemm_shape_of(sizes, a_steps, b_steps, c_steps, counts);
    uint ring, warp = get_local_id(0) / 32;
    CLAIM_EXTENDED_LOCAL(ring, RING_BYTES);
    /* Tells the assembler that a warp's lanes agree on it, so that descriptors stay in the warp's own registers. */
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(warp));
    ring_open(ring, WARPS);
    if (warp == WARPS) {
        ring_fill(ring, maps, a, b, shape);
        return;
    }
    const uint top = warp % WARPS_M * WARP_M, left = warp / WARPS_M * WARP_N;
    ring_place place = {0, 0};
    for (uint index = get_group_id(0); index < gemm_count_tasks(shape); index += get_num_groups(0)) {
        const gemm_task task = gemm_task_of(shape, index, TILE_M, TILE_N);
        real sums[SUMS] = {0};
        multiply_tile(sums, ring, &place, ((uint)task.depth + TILE_K - 1) / TILE_K, top, left);
        store_fragments(c, shape, task, top, left, sums, alpha, beta);
    }
}
