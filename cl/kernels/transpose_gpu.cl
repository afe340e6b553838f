/* Transposition on a GPU: a block turns one tile in local memory, so that it both reads and writes along rows.
 *
 * ELEMENT
 * WORD, PACK                one access of global memory, and the elements in it; PACK divides every size and pitch
 * TILE_ROWS, TILE_COLUMNS   powers of two, whose product THREADS * PACK divides
 * THREADS */
#include <ferry/kernels/transpose_shape.h>

#define WORDS_ACROSS (TILE_COLUMNS / PACK)
#define WORDS_DOWN (TILE_ROWS / PACK)
#define TURNS (TILE_ROWS * WORDS_ACROSS / THREADS)
/* Padded so that 32 threads that read down the columns have no bank conflict. */
#define PITCH (WORDS_ACROSS + (WORDS_DOWN < 32 ? 32 / WORDS_DOWN : 1))

typedef union {
    WORD whole;
    ELEMENT elements[PACK];
} word;

kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
transpose_tiled(global ELEMENT *out, global const ELEMENT *in, ulong16 shape_words, ulong first_tile)
{
    const transpose_shape shape = transpose_shape_of(shape_words);
    /* The rows that make one word of the output lie WORDS_DOWN apart. */
    local WORD tile[TILE_ROWS * PITCH];
    const transpose_task task = transpose_task_of(shape, first_tile + get_group_id(0), TILE_ROWS, TILE_COLUMNS);
    const uint thread = (uint)get_local_id(0) % THREADS;

    WORD held[TURNS];
#pragma unroll
    for (uint turn = 0; turn < TURNS; turn++) {
        const uint slot = thread + turn * THREADS, row = slot / WORDS_ACROSS, column = slot % WORDS_ACROSS * PACK;
        const bool exists = row < task.rows && column < task.columns;
        held[turn] = exists ? *(global const WORD *)(in + task.in + row * shape.in_pitch + column) : 0;
    }
#pragma unroll
    for (uint turn = 0; turn < TURNS; turn++) {
        const uint slot = thread + turn * THREADS, row = slot / WORDS_ACROSS;
        tile[(row % PACK * WORDS_DOWN + row / PACK) * PITCH + slot % WORDS_ACROSS] = held[turn];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint turn = 0; turn < TURNS; turn++) {
        const uint slot = thread + turn * THREADS, column = slot / WORDS_DOWN, down = slot % WORDS_DOWN;
        word turned;
#pragma unroll
        for (uint i = 0; i < PACK; i++)
            turned.elements[i] = ((local const ELEMENT *)(tile + (i * WORDS_DOWN + down) * PITCH))[column];
        if (down * PACK < task.rows && column < task.columns)
            *(global WORD *)(out + task.out + column * shape.out_pitch + down * PACK) = turned.whole;
    }
}

#define SMALL_TURNS 8

/* For matrices much smaller than a tile, whose reads the cache gathers. A thread moves the same element of many, with
 * SMALL_TURNS loads in flight. */
kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
transpose_small(global ELEMENT *out, global const ELEMENT *in, ulong16 shape_words, uint batches_at_once)
{
    const transpose_shape shape = transpose_shape_of(shape_words);
    const uint rows = shape.rows, columns = shape.columns, line = (uint)get_global_id(0) / rows;
    const uint row = (uint)get_global_id(0) - line * rows, column = line % columns, first = line / columns;
    if (first >= batches_at_once)
        return;
    in += row * shape.in_pitch + column;
    out += column * shape.out_pitch + row;
    for (ulong start = first; start < shape.batches; start += (ulong)SMALL_TURNS * batches_at_once) {
        ELEMENT held[SMALL_TURNS];
#pragma unroll
        for (uint turn = 0; turn < SMALL_TURNS; turn++) {
            const ulong batch = start + turn * batches_at_once;
            held[turn] = batch < shape.batches ? in[batch * shape.in_batch_step] : 0;
        }
#pragma unroll
        for (uint turn = 0; turn < SMALL_TURNS; turn++) {
            const ulong batch = start + turn * batches_at_once;
            if (batch < shape.batches)
                out[batch * shape.out_batch_step] = held[turn];
        }
    }
}
