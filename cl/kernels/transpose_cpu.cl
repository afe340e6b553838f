/* Transposition on a CPU: each worker turns a run of tiles, square by square in its registers.
 *
 * ELEMENT, LANES
 * CHANNELS   the matrix's shorter side if that is 2 or 3, otherwise 0 */
#include <ferry/kernels/alignment.h>
#include <ferry/kernels/square.h>
#include <ferry/kernels/transpose_shape.h>

#define CACHE_LINE 64
#define LINE_ELEMENTS (CACHE_LINE / sizeof(ELEMENT))

/* A non-temporal store need not read its line first, but pays only if it fills the line. */
#if defined(__x86_64__)
#define stream_out(to, value) __builtin_nontemporal_store(value, to)
#define finish_streaming() __builtin_ia32_sfence()
#else
#define stream_out(to, value) (*(to) = (value))
#define finish_streaming()
#endif

typedef uint16 loose_cache_line __attribute__((aligned(1)));

/* A last square that would stick out steps back over the one before it. */
static __attribute__((noinline)) void turn_squares(global ELEMENT *out, ulong out_pitch, global const ELEMENT *in,
                                                   ulong in_pitch, uint rows, uint columns)
{
    for (uint top = 0; top < rows; top += LANES) {
        for (uint left = 0; left < columns; left += LANES) {
            const uint row = min(top, rows - LANES), column = min(left, columns - LANES);
            line lines[LANES];
#pragma unroll
            for (int i = 0; i < LANES; i++)
                lines[i] = *(global const loose_line *)(in + (row + i) * in_pitch + column);
            square_transpose(lines);
#pragma unroll
            for (int i = 0; i < LANES; i++)
                *(global loose_line *)(out + (column + i) * out_pitch + row) = lines[i];
        }
    }
}

/* The long side is the inner loop, unless the short one is a constant without gaps, which a compiler can vectorise. */
static __attribute__((noinline)) void turn_elements(global ELEMENT *restrict out, ulong out_pitch,
                                                    global const ELEMENT *restrict in, ulong in_pitch, uint rows,
                                                    uint columns)
{
#if CHANNELS
    if (columns == CHANNELS && in_pitch == CHANNELS) {
        for (ulong i = 0; i < rows; i++) {
#pragma unroll
            for (int j = 0; j < CHANNELS; j++)
                out[j * out_pitch + i] = in[i * CHANNELS + j];
        }
        return;
    }
    if (rows == CHANNELS && out_pitch == CHANNELS) {
        for (ulong i = 0; i < columns; i++) {
#pragma unroll
            for (int j = 0; j < CHANNELS; j++)
                out[i * CHANNELS + j] = in[j * in_pitch + i];
        }
        return;
    }
#endif
    const bool tall = rows > columns;
    const ulong out_step = tall ? 1 : out_pitch, in_step = tall ? in_pitch : 1;
    for (uint outer = 0; outer < min(rows, columns); outer++) {
        for (uint inner = 0; inner < max(rows, columns); inner++)
            out[inner * out_step] = in[inner * in_step];
        out += tall ? out_pitch : 1;
        in += tall ? 1 : in_pitch;
    }
}

/* Streams out a turned tile, whose rows fill two cache lines at least. For each line that leaves, a line of the `next`
 * tile is fetched, so that memory reads and writes at once as it does in a copy. */
static __attribute__((noinline)) void stream_tile(global ELEMENT *to, ulong to_pitch, global const ELEMENT *from,
                                                  uint from_pitch, transpose_task task, global const ELEMENT *ahead,
                                                  ulong ahead_pitch, transpose_task next)
{
    uint ahead_column = 0;
    for (uint i = 0; i < task.columns; i++, to += to_pitch, from += from_pitch) {
        const uint head = ELEMENTS_BEFORE_ALIGNED(to, CACHE_LINE, task.rows);
        /* The line that a row ends in is written the ordinary way, which reads it first. */
        if (!IS_ALIGNED_TO(to + 4 * to_pitch + task.rows, CACHE_LINE))
            fetch_ahead(to + 4 * to_pitch + task.rows);
        uint at = head;
        for (; at + LINE_ELEMENTS <= task.rows; at += LINE_ELEMENTS) {
            stream_out((global uint16 *)(to + at), *(global const loose_cache_line *)(from + at));
            fetch_ahead(ahead + ahead_column);
            ahead_column += LINE_ELEMENTS;
            if (ahead_column >= next.columns) {
                ahead_column = 0;
                ahead += ahead_pitch;
            }
        }
        for (uint j = 0; j < head; j++)
            to[j] = from[j];
        for (; at < task.rows; at++)
            to[at] = from[at];
    }
}

/* A matrix that outgrows the cache has `stages`, where each worker turns its tile, in rows `stage_pitch` apart. Memory
 * then sees long runs on both sides, whatever the pitches and the alignment are. */
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
transpose_blocked(global ELEMENT *out, global const ELEMENT *in, ulong16 shape_words, uint tile_rows, uint tile_columns,
                  ulong tiles_each, global ELEMENT *stages, uint stage_pitch)
{
    const transpose_shape shape = transpose_shape_of(shape_words);
    const ulong first = get_group_id(0) * tiles_each;
    const ulong end = min(first + tiles_each, shape.tiles_down * shape.tiles_across * shape.batches);
    global ELEMENT *const stage = stages + get_group_id(0) * tile_columns * stage_pitch;
    for (ulong index = first; index < end; index++) {
        const transpose_task task = transpose_task_of(shape, index, tile_rows, tile_columns);
        if (task.rows < LANES || task.columns < LANES) {
            turn_elements(out + task.out, shape.out_pitch, in + task.in, shape.in_pitch, task.rows, task.columns);
        } else if (stage_pitch == 0 || task.rows < 2 * LINE_ELEMENTS) {
            turn_squares(out + task.out, shape.out_pitch, in + task.in, shape.in_pitch, task.rows, task.columns);
        } else {
            turn_squares(stage, stage_pitch, in + task.in, shape.in_pitch, task.rows, task.columns);
            const transpose_task next = transpose_task_of(shape, min(index + 1, end - 1), tile_rows, tile_columns);
            stream_tile(out + task.out, shape.out_pitch, stage, stage_pitch, task, in + next.in, shape.in_pitch, next);
        }
    }
    finish_streaming();
}
