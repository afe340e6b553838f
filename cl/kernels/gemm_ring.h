/* A ring of stages in extended local memory, which one thread keeps full through Hopper's tensor copies.
 *
 * A stage holds a panel of A and one of B, as lines of 128 bytes that run along the operand's contiguous side. Where
 * that is k, a panel has a line for each place of the edge. Otherwise it is a row of squares, each with a line for each
 * step of k. A line's 16-byte chunks are swizzled: chunk c of line l lies at c ^ l % 8. What is outside the matrix
 * arrives as zeros. Each stage has one barrier that says it is full, and one that says every warp has read it.
 *
 * TILE_M, TILE_N, STAGES, A_ALONG_DEPTH, B_ALONG_DEPTH */
#ifndef FERRY_KERNELS_GEMM_RING_H
#define FERRY_KERNELS_GEMM_RING_H

#include <ferry/kernels/gemm_shape.h>
#include <ferry/kernels/sm_90a.h>

#define LINE_BYTES 128
#define TILE_K (LINE_BYTES / STORED_BYTES(A_TYPE))
#define SQUARE_BYTES (TILE_K * LINE_BYTES)
#define A_BYTES (TILE_M * LINE_BYTES)
#define STAGE_BYTES (A_BYTES + TILE_N * LINE_BYTES)
#define MAP_BYTES 128
#define MAPS (STAGES * STAGE_BYTES)
#define FULL(stage) (MAPS + 2 * MAP_BYTES + 16 * (stage))
#define EMPTY(stage) (FULL(stage) + 8)
#define RING_BYTES FULL(STAGES)

typedef struct {
    uint stage, lap; /* lap is 0 or 1 */
} ring_place;

GEMM_INLINE void ring_advance(ring_place *place)
{
    if (++place->stage == STAGES) {
        place->stage = 0;
        place->lap ^= 1;
    }
}

/* A fault fails the launch after some seconds, rather than hang the device. */
GEMM_INLINE void ring_wait(uint barrier_address, uint lap)
{
    __asm__ volatile(SM_90A("{ .reg .pred p; .reg .u32 tries; mov.u32 tries, 0; "
                            "again: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1, 1000; @p bra done; "
                            "add.u32 tries, tries, 1; setp.lt.u32 p, tries, 0x1000000; @p bra again; trap; done: }")::
                         "r"(barrier_address),
                     "r"(lap)
                     : "memory");
}

/* Every thread of the block calls this first. */
GEMM_INLINE void ring_open(uint ring, uint reading_warps)
{
    const uint thread = get_local_id(0);
    if (thread < 2 * STAGES) {
        __asm__ volatile(SM_90A("mbarrier.init.shared::cta.b64 [%0], %1; fence.proxy.async.shared::cta;")::"r"(
                             ring + FULL(0) + 8 * thread),
                         "r"(thread % 2 ? reading_warps : 1)
                         : "memory");
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* A whole warp calls this when it has read a stage. */
GEMM_INLINE void ring_release(uint ring, uint stage)
{
    __asm__ volatile(SM_90A("{ .reg .pred p; elect.sync _|p, -1; @p mbarrier.arrive.shared::cta.b64 _, [%0]; }")::"r"(
                         ring + EMPTY(stage))
                     : "memory");
}

#define SET_MAP(field, bits, operands) \
    SM_90A("tensormap.replace.tile." field ".shared::cta.b1024." bits " [%0], " operands ";")

/* Fills in a zeroed tensor map for a batch of matrices: along a line, from line to line, and from matrix to matrix. */
GEMM_INLINE void describe(uint map, global const void *matrix, gemm_input input, bool along_depth, uint edges, uint k,
                          uint batches, uint tile_edge)
{
    const ulong pitch = STORED_BYTES(A_TYPE) * (along_depth ? input.edge_step : input.depth_step);
    const ulong batch_step = STORED_BYTES(A_TYPE) * input.batch_step;
    /* clang-format off */
    __asm__ volatile(SET_MAP("global_address", "b64", "%1") SET_MAP("rank", "b32", "2")
                     SET_MAP("box_dim", "b32", "0, %2") SET_MAP("box_dim", "b32", "1, %3") SET_MAP("box_dim", "b32", "2, 1")
                     SET_MAP("global_dim", "b32", "0, %4") SET_MAP("global_dim", "b32", "1, %5")
                     SET_MAP("global_dim", "b32", "2, %6")
                     SET_MAP("global_stride", "b64", "0, %7") SET_MAP("global_stride", "b64", "1, %8")
                     SET_MAP("element_stride", "b32", "0, 1") SET_MAP("element_stride", "b32", "1, 1")
                     SET_MAP("element_stride", "b32", "2, 1")
                     SET_MAP("elemtype", "b32", "%9") SET_MAP("swizzle_mode", "b32", "3")
                     :: "r"(map), "l"(matrix), "n"(TILE_K), "r"(along_depth ? tile_edge : TILE_K),
                        "r"(along_depth ? k : edges), "r"(along_depth ? edges : k), "r"(batch_step ? batches : 1),
                        "l"(pitch), "l"(batch_step ? batch_step : pitch),
                        "n"(STORED_BYTES(A_TYPE) == 2 ? 1 : 4) /* PTX's numbers for u16 and u64 */
                     : "memory");
    /* clang-format on */
}

/* OpenCL cannot make tensor maps on the host, so a warp makes them here and copies them to `maps`, the block's own. */
GEMM_INLINE void make_maps(uint ring, global uchar *maps, global const void *a, global const void *b, gemm_shape shape)
{
    const uint lane = get_local_id(0) % 32;
    __asm__ volatile("st.shared.u64 [%0], 0; bar.warp.sync -1;" ::"r"(ring + MAPS + 8 * lane) : "memory");
    if (lane == 0) {
        describe(ring + MAPS, a, shape.a, A_ALONG_DEPTH, shape.m, shape.k, shape.batches, TILE_M);
        describe(ring + MAPS + MAP_BYTES, b, shape.b, B_ALONG_DEPTH, shape.n, shape.k, shape.batches, TILE_N);
    }
    __asm__ volatile("bar.warp.sync -1;" ::: "memory");
#pragma unroll
    for (int i = 0; i < 2; i++)
        __asm__ volatile(
            SM_90A("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned "
                   "[%0], [%1], 128;")::"l"(maps + i * MAP_BYTES),
            "r"(ring + MAPS + i * MAP_BYTES)
            : "memory");
    /* Some assemblers do not wait for the fences without the empty group. */
    __asm__ volatile(SM_90A("fence.proxy.tensormap::generic.acquire.gpu [%0], 128; "
                            "fence.proxy.tensormap::generic.acquire.gpu [%1], 128; "
                            "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;")::"l"(maps),
                     "l"(maps + MAP_BYTES)
                     : "memory");
}

GEMM_INLINE void copy_box(uint to, uint full, global uchar *map, uint along, uint across, uint batch)
{
    __asm__ volatile(SM_90A("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], "
                            "[%1, {%2, %3, %4}], [%5];")::"r"(to),
                     "l"(map), "r"(along), "r"(across), "r"(batch), "r"(full)
                     : "memory");
}

GEMM_INLINE void copy_panel(uint to, uint full, global uchar *map, bool along_depth, uint tile_edge, uint edge,
                            uint depth, uint batch)
{
    if (along_depth) {
        copy_box(to, full, map, depth, edge, batch);
        return;
    }
#pragma unroll
    for (uint square = 0; square < (TILE_M > TILE_N ? TILE_M : TILE_N) / TILE_K; square++) {
        if (square < tile_edge / TILE_K)
            copy_box(to + square * SQUARE_BYTES, full, map, edge + square * TILE_K, depth, batch);
    }
}

/* The whole work of the warp that fills the ring: every panel of each of the block's tasks. */
GEMM_INLINE void ring_fill(uint ring, global uchar *maps, global const void *a, global const void *b, gemm_shape shape)
{
    maps += get_group_id(0) * 2 * MAP_BYTES;
    make_maps(ring, maps, a, b, shape);
    if (get_local_id(0) % 32 != 0)
        return;
    /* A new barrier counts as having ended the lap before its first. */
    ring_place place = {0, 1};
    for (uint index = get_group_id(0); index < gemm_count_tasks(shape); index += get_num_groups(0)) {
        const gemm_task task = gemm_task_of(shape, index, TILE_M, TILE_N);
#pragma unroll 1
        for (uint depth = task.first; depth < (uint)(task.first + task.depth); depth += TILE_K) {
            const uint to = ring + place.stage * STAGE_BYTES, full = ring + FULL(place.stage);
            ring_wait(ring + EMPTY(place.stage), place.lap);
            __asm__ volatile(SM_90A("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;")::"r"(full),
                             "n"(STAGE_BYTES)
                             : "memory");
            copy_panel(to, full, maps, A_ALONG_DEPTH, TILE_M, task.row, depth, shape.a.batch_step ? task.batch : 0);
            copy_panel(to + A_BYTES, full, maps + MAP_BYTES, B_ALONG_DEPTH, TILE_N, task.column, depth,
                       shape.b.batch_step ? task.batch : 0);
            ring_advance(&place);
        }
    }
}

#endif
