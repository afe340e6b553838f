/* What the kernels that transpose share. They only move bits.
 *
 * ELEMENT   the unsigned integer type of the elements' size */
#ifndef FERRY_KERNELS_TRANSPOSE_SHAPE_H
#define FERRY_KERNELS_TRANSPOSE_SHAPE_H

#include <ferry/kernels/transpose_layout.h>

/* Kernels take the shape as a vector, since a struct among the parameters makes Ferry compile the source a second time
 * to learn its size. */
static inline transpose_shape transpose_shape_of(ulong16 w)
{
    const transpose_shape shape = {w.s0, w.s1, w.s2, w.s3, w.s4, w.s5, w.s6, w.s7, w.s8};
    return shape;
}

/* One tile: where it starts on each side, and how much of it exists. */
typedef struct {
    ulong in, out;
    uint rows, columns;
} transpose_task;

static inline transpose_task transpose_task_of(transpose_shape shape, ulong index, uint tile_rows, uint tile_columns)
{
    const ulong strip = index / shape.tiles_down, batch = strip / shape.tiles_across;
    const ulong row = (index - strip * shape.tiles_down) * tile_rows;
    const ulong column = (strip - batch * shape.tiles_across) * tile_columns;
    const transpose_task task = {
        batch * shape.in_batch_step + row * shape.in_pitch + column,
        batch * shape.out_batch_step + column * shape.out_pitch + row,
        (uint)min(shape.rows - row, (ulong)tile_rows),
        (uint)min(shape.columns - column, (ulong)tile_columns),
    };
    return task;
}

#endif
