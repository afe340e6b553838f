/* What every kernel for C = alpha A B + beta C shares. C is row-major; the host transposes a column-major product.
 *
 * REAL                     what sums are made in: float or double
 * A_TYPE, B_TYPE, C_TYPE   how the matrices are stored, as names for <ferry/kernels/storage.h>
 * OUT_TYPE                 what the product writes: C_TYPE, or REAL for the parts of a split
 * SCALE_TYPE               defined if each row of A has a scale for each group of its columns */
#ifndef FERRY_KERNELS_GEMM_SHAPE_H
#define FERRY_KERNELS_GEMM_SHAPE_H

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#include <ferry/kernels/storage.h>

#define GEMM_PASTE_(a, b) a##b
#define GEMM_PASTE(a, b) GEMM_PASTE_(a, b)
#define GEMM_INLINE static inline __attribute__((always_inline))

typedef REAL real;
typedef STORED(A_TYPE) a_number;
typedef STORED(B_TYPE) b_number;
typedef STORED(C_TYPE) c_number;
typedef STORED(OUT_TYPE) out_number;

/* In elements. An operand's edge is the side that it shares with C: m for A, n for B. */
typedef struct {
    ulong batch_step, edge_step, depth_step;
} gemm_input;

/* Each split sums `split_depth` of k into a matrix of its own. */
typedef struct {
    ulong m, n, k;
    gemm_input a, b;
    ulong c_batch_step, c_split_step, c_row_step;
    ulong split_depth;
    uint tiles_m, tiles_n, splits, batches;
} gemm_shape;

/* Kernels take the shape as vectors and their numbers as REAL, since a struct or a typedef among the parameters makes
 * Ferry compile the source a second time to learn its size. */
#define GEMM_SHAPE_PARAMETERS \
    ulong4 sizes, ulong4 a_steps, ulong4 b_steps, ulong4 c_steps, uint4 counts, REAL alpha, REAL beta
#define GEMM_PARAMETERS \
    global STORED(OUT_TYPE) * c, global const STORED(A_TYPE) * a, global const STORED(B_TYPE) * b, GEMM_SHAPE_PARAMETERS

GEMM_INLINE gemm_shape gemm_shape_of(ulong4 sizes, ulong4 a, ulong4 b, ulong4 c, uint4 counts)
{
    const gemm_shape shape = {
        .m = sizes.s0,
        .n = sizes.s1,
        .k = sizes.s2,
        .split_depth = sizes.s3,
        .a = {a.s0, a.s1, a.s2},
        .b = {b.s0, b.s1, b.s2},
        .c_batch_step = c.s0,
        .c_split_step = c.s1,
        .c_row_step = c.s2,
        .tiles_m = counts.s0,
        .tiles_n = counts.s1,
        .splits = counts.s2,
        .batches = counts.s3,
    };
    return shape;
}

/* The share of one block, or of one turn of a CPU's worker. */
typedef struct {
    ulong row, column, first, depth; /* it sums from `first` of k on */
    uint batch;
    ulong a, b, c; /* where the matrices of this batch and split start */
} gemm_task;

/* Tasks that run together walk down a band of this many tiles, so that they share panels of A and B in the cache. */
#ifndef GEMM_BAND
#define GEMM_BAND 8u
#endif

GEMM_INLINE uint gemm_count_tasks(const gemm_shape shape)
{
    return shape.tiles_m * shape.tiles_n * shape.splits * shape.batches;
}

GEMM_INLINE gemm_task gemm_task_of(const gemm_shape shape, uint index, uint tile_m, uint tile_n)
{
    const uint tiles = shape.tiles_m * shape.tiles_n;
    const uint tile = index % tiles, split = index / tiles % shape.splits, batch = index / tiles / shape.splits;
    const uint band_top = tile / shape.tiles_n / GEMM_BAND * GEMM_BAND;
    const uint band_height = min(GEMM_BAND, shape.tiles_m - band_top);
    const uint in_band = tile - band_top * shape.tiles_n;
    const ulong first = split * shape.split_depth;

    gemm_task task;
    task.row = (ulong)(band_top + in_band % band_height) * tile_m;
    task.column = (ulong)(in_band / band_height) * tile_n;
    task.first = first;
    task.batch = batch;
    task.depth = min(shape.split_depth, shape.k - first);
    task.a = batch * shape.a.batch_step + first * shape.a.depth_step;
    task.b = batch * shape.b.batch_step + first * shape.b.depth_step;
    task.c = batch * shape.c_batch_step + split * shape.c_split_step;
    return task;
}

/* With a beta of zero, C may hold anything, NaNs too. */
#define GEMM_UPDATED(T, c, sum, alpha, beta) \
    NARROW(T, (beta) == 0 ? (alpha) * (sum) : (alpha) * (sum) + (beta)*WIDEN(T, *(c)))

GEMM_INLINE void gemm_update(global out_number *c, real sum, real alpha, real beta)
{
    *c = GEMM_UPDATED(OUT_TYPE, c, sum, alpha, beta);
}

/* A group is 2^bits columns, and a row has `pitch` scales. Without SCALE_TYPE every scale is 1. */
#ifdef SCALE_TYPE
typedef struct {
    global const STORED(SCALE_TYPE) * row;
    ulong pitch;
    uint bits;
} gemm_scales;
#define GEMM_SCALE_PARAMETERS , global const STORED(SCALE_TYPE) * scales, ulong scale_pitch, uint group_bits
#define GEMM_SCALES ((gemm_scales){scales, scale_pitch, group_bits})
#define gemm_scales_below(scales, rows) \
    ((gemm_scales){(scales).row + (rows) * (scales).pitch, (scales).pitch, (scales).bits})
typedef STORED(SCALE_TYPE) scale_number;
#define gemm_stored_scale(scales, k) (scales).row[(k) >> (scales).bits]
#define gemm_widen_scale(scale) WIDEN(SCALE_TYPE, scale)
#else
typedef int gemm_scales;
#define GEMM_SCALE_PARAMETERS
#define GEMM_SCALES 0
#define gemm_scales_below(scales, rows) 0
typedef int scale_number;
#define gemm_stored_scale(scales, k) 1
#define gemm_widen_scale(scale) ((real)1)
#endif
#define gemm_scale(scales, k) gemm_widen_scale(gemm_stored_scale(scales, k))

#endif
