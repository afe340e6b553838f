/* The product on a CPU. Each worker is one thread with a run of tasks. It packs a slice of B that stays in its L2
 * cache, and passes strips of A over it, keeping a small tile of C in registers. Packing widens A and B, which have one
 * type there.
 *
 * LANES          elements in one of the CPU's vectors
 * ROWS, VECTORS  the register tile; ROWS divides STRIP
 * STRIP          rows of A that are packed at once, a multiple of LANES
 * DEPTH          how much of k is packed at once, a multiple of LANES
 * VECTOR_RUN     the rows, and the depth, that a product with a vector takes at once */
#include <ferry/kernels/gemm_shape.h>

#define ELEMENT REAL
#include <ferry/kernels/square.h>

#define COLUMNS (VECTORS * LANES)
/* The spare vector keeps the rows of a strip out of each other's cache sets. */
#define STRIP_PITCH (DEPTH + LANES)

#define DEFINE_LINE(name, T) \
    typedef GEMM_PASTE(STORED(T), LANES) name##_line __attribute__((aligned(STORED_BYTES(T))))
DEFINE_LINE(a, A_TYPE);
DEFINE_LINE(out, OUT_TYPE);
#define load_a_line(from) WIDEN_N(A_TYPE, LANES, *(global const a_line *)(from))
/* The slices of k add up in C, unless that would round them. */
#define SUMS_IN_C (STORED_BYTES(OUT_TYPE) == STORED_BYTES(REAL))

#define WORKER kernel __attribute__((reqd_work_group_size(1, 1, 1))) void

GEMM_INLINE ulong share_start(ulong tasks, ulong worker)
{
    return tasks / get_num_groups(0) * worker + min(worker, tasks % get_num_groups(0));
}

#define FOR_EACH_OWN_TASK(index, tasks)                                                                    \
    for (ulong index = share_start(tasks, get_group_id(0)), end = share_start(tasks, get_group_id(0) + 1); \
         index < end; index++)

/* Copies a square, of which only `rows` by `columns` may exist, into rows `pitch` apart. One step is 1. */
GEMM_INLINE void pack_square(global real *to, int pitch, global const a_number *from, ulong row_step, ulong column_step,
                             int rows, int columns)
{
    if (rows < LANES || columns < LANES) {
        for (int i = 0; i < LANES; i++)
            *(global line *)(to + i * pitch) = 0;
        for (int i = 0; i < min(rows, LANES); i++) {
            for (int j = 0; j < min(columns, LANES); j++)
                to[i * pitch + j] = WIDEN(A_TYPE, from[i * row_step + j * column_step]);
        }
        return;
    }
    const ulong step = column_step == 1 ? row_step : column_step;
    line lines[LANES];
#pragma unroll
    for (int i = 0; i < LANES; i++)
        lines[i] = load_a_line(from + i * step);
    if (column_step != 1)
        square_transpose(lines);
#pragma unroll
    for (int i = 0; i < LANES; i++)
        *(global line *)(to + i * pitch) = lines[i];
}

/* Into rows STRIP_PITCH apart, with zeros up to a whole register tile. */
static __attribute__((noinline)) void pack_strip(global real *to, global const a_number *a, ulong edge_step,
                                                 ulong depth_step, int rows, int depth)
{
    for (int i = 0; i < (rows + ROWS - 1) / ROWS * ROWS; i += LANES) {
        for (int k = 0; k < depth; k += LANES)
            pack_square(to + i * STRIP_PITCH + k, STRIP_PITCH, a + i * edge_step + k * depth_step, edge_step,
                        depth_step, rows - i, depth - k);
    }
}

/* Into panels of `height` by COLUMNS, in the order in which B lies in memory. */
static __attribute__((noinline)) void pack_slice(global real *to, global const a_number *b, ulong edge_step,
                                                 ulong depth_step, int columns, int depth, int height)
{
    const int width = (columns + COLUMNS - 1) / COLUMNS * COLUMNS;
    const bool by_rows = edge_step == 1;
    for (int outer = 0; outer < (by_rows ? depth : width); outer += LANES) {
        for (int inner = 0; inner < (by_rows ? width : depth); inner += LANES) {
            const int k = by_rows ? outer : inner, j = by_rows ? inner : outer;
            pack_square(to + (j / COLUMNS * height + k) * COLUMNS + j % COLUMNS, COLUMNS,
                        b + j * edge_step + k * depth_step, depth_step, edge_step, depth - k, columns - j);
        }
    }
}

GEMM_INLINE void update_line(global real *c, line sum, real alpha, real beta)
{
    line result = alpha * sum;
    if (beta != 0)
        result += beta * *(global loose_line *)c;
    *(global loose_line *)c = result;
}

static __attribute__((noinline)) void update_part(global real *c, ulong row_step, const line *sums, int rows,
                                                  int columns, real alpha, real beta)
{
    for (int i = 0; i < rows; i++, c += row_step, sums += VECTORS) {
        int j = 0;
        for (; j + LANES <= columns; j += LANES)
            update_line(c + j, sums[j / LANES], alpha, beta);
        for (; j < columns; j++)
            c[j] = GEMM_UPDATED(REAL, c + j, ((const real *)sums)[j], alpha, beta);
    }
}

GEMM_INLINE void multiply_tile(global real *c, ulong row_step, global const real *a, global const line *b, int rows,
                               int columns, int depth, real alpha, real beta)
{
    line sums[ROWS * VECTORS];
#pragma unroll
    for (int i = 0; i < ROWS * VECTORS; i++) {
        sums[i] = 0;
        fetch_ahead(c + i / VECTORS * row_step + i % VECTORS * LANES);
    }
#pragma unroll 2
    for (long k = 0; k < depth; k++) {
#pragma unroll
        for (int i = 0; i < ROWS * VECTORS; i++)
            sums[i] += a[i / VECTORS * STRIP_PITCH + k] * b[k * VECTORS + i % VECTORS];
    }
    if (rows >= ROWS && columns >= COLUMNS) {
#pragma unroll
        for (int i = 0; i < ROWS * VECTORS; i++)
            update_line(c + i / VECTORS * row_step + i % VECTORS * LANES, sums[i], alpha, beta);
        return;
    }
    /* A copy, since an array whose address is taken cannot stay in registers. */
    line spilled[ROWS * VECTORS];
#pragma unroll
    for (int i = 0; i < ROWS * VECTORS; i++)
        spilled[i] = sums[i];
    update_part(c, row_step, spilled, min(rows, ROWS), min(columns, COLUMNS), alpha, beta);
}

static __attribute__((noinline)) void multiply_strip(global real *c, ulong row_step, global const real *strip,
                                                     global const real *slice, int rows, int columns, int depth,
                                                     int height, real alpha, real beta)
{
    for (int i = 0; i < rows; i += ROWS) {
        for (int j = 0; j < columns; j += COLUMNS)
            multiply_tile(c + i * row_step + j, row_step, strip + i * STRIP_PITCH,
                          (global const line *)(slice + j * height), rows - i, columns - j, depth, alpha, beta);
    }
}

static __attribute__((noinline)) void round_into(global out_number *c, ulong row_step, global const real *sums,
                                                 int pitch, int rows, int columns, real alpha, real beta)
{
    for (int i = 0; i < rows; i++, c += row_step, sums += pitch) {
        int j = 0;
        for (; j + LANES <= columns; j += LANES) {
            line result = alpha * *(global const line *)(sums + j);
            if (beta != 0)
                result += beta * WIDEN_N(OUT_TYPE, LANES, *(global out_line *)(c + j));
            *(global out_line *)(c + j) = NARROW_N(OUT_TYPE, LANES, result);
        }
        for (; j < columns; j++)
            gemm_update(c + j, sums[j], alpha, beta);
    }
}

/* Each worker has `room` elements of `packs`: for a strip, a tile of sums without SUMS_IN_C, and a slice. */
WORKER gemm_blocked(GEMM_PARAMETERS, uint tile_m, uint tile_n, global REAL *packs, ulong room)
{
    const gemm_shape shape = gemm_shape_of(sizes, a_steps, b_steps, c_steps, counts);
    global real *const strip = packs + get_group_id(0) * room, *const tile = strip + STRIP * STRIP_PITCH;
    global real *const slice = tile + (SUMS_IN_C ? 0 : tile_m * tile_n);
    FOR_EACH_OWN_TASK(index, gemm_count_tasks(shape))
    {
        const gemm_task task = gemm_task_of(shape, index, tile_m, tile_n);
        const int rows = min(shape.m - task.row, (ulong)tile_m), columns = min(shape.n - task.column, (ulong)tile_n);
        global const a_number *const right = (global const a_number *)b + task.b + task.column * shape.b.edge_step;
        global out_number *const corner = c + task.c + task.row * shape.c_row_step + task.column;
        global real *const sums = SUMS_IN_C ? (global real *)corner : tile;
        const ulong pitch = SUMS_IN_C ? shape.c_row_step : tile_n;
        for (ulong k = 0; k < task.depth; k += DEPTH) {
            const int depth = min(task.depth - k, (ulong)DEPTH), height = (depth + LANES - 1) / LANES * LANES;
            pack_slice(slice, right + k * shape.b.depth_step, shape.b.edge_step, shape.b.depth_step, columns, depth,
                       height);
            for (int i = 0; i < rows; i += STRIP) {
                pack_strip(strip, a + task.a + (task.row + i) * shape.a.edge_step + k * shape.a.depth_step,
                           shape.a.edge_step, shape.a.depth_step, min(rows - i, STRIP), depth);
                multiply_strip(sums + i * pitch, pitch, strip, slice, min(rows - i, STRIP), columns, depth, height,
                               SUMS_IN_C ? alpha : 1, k > 0 ? 1 : SUMS_IN_C ? beta : 0);
            }
        }
        if (!SUMS_IN_C)
            round_into(corner, shape.c_row_step, tile, tile_n, rows, columns, alpha, beta);
    }
}

/* Rows or columns of A that a product with a vector reads side by side. */
#define STREAMS 4

GEMM_INLINE real add_lanes(line sum)
{
    const union {
        line whole;
        real lanes[LANES];
    } parts = {sum};
    real total = 0;
#pragma unroll
    for (int i = 0; i < LANES; i++)
        total += parts.lanes[i];
    return total;
}

/* sums += A x, where the rows of A are contiguous. `first` is the column of A at `a`, and a line has one scale. */
GEMM_INLINE void add_dots(real *sums, global const a_number *a, ulong row_step, const real *x, int rows, int depth,
                          gemm_scales scales, ulong first)
{
    for (int top = 0; top < rows; top += STREAMS) {
        line dots[STREAMS] = {0};
        int k = 0;
        for (; k + LANES <= depth; k += LANES) {
#pragma unroll
            for (int i = 0; i < STREAMS; i++) {
                const int row = min(top + i, rows - 1);
                dots[i] += gemm_scale(gemm_scales_below(scales, row), first + k) * load_a_line(a + row * row_step + k) *
                           *(const loose_line *)(x + k);
            }
        }
#pragma unroll
        for (int i = 0; i < STREAMS; i++) {
            const int row = min(top + i, rows - 1);
            real dot = add_lanes(dots[i]);
            for (int rest = k; rest < depth; rest++)
                dot += gemm_scale(gemm_scales_below(scales, row), first + rest) *
                       WIDEN(A_TYPE, a[row * row_step + rest]) * x[rest];
            sums[top + i] += dot;
        }
    }
}

/* sums += A x, where the columns of A are contiguous. */
GEMM_INLINE void add_columns(real *sums, global const a_number *a, ulong column_step, const real *x, int rows, int depth)
{
    const int whole_rows = rows / LANES * LANES, whole_depth = depth / STREAMS * STREAMS;
    for (int k = 0; k < whole_depth; k += STREAMS) {
        for (int i = 0; i < whole_rows; i += LANES) {
            line sum = *(loose_line *)(sums + i);
#pragma unroll
            for (int j = 0; j < STREAMS; j++)
                sum += load_a_line(a + (k + j) * column_step + i) * x[k + j];
            *(loose_line *)(sums + i) = sum;
        }
    }
    for (int k = 0; k < depth; k++) {
        for (int i = k < whole_depth ? whole_rows : 0; i < rows; i++)
            sums[i] += WIDEN(A_TYPE, a[k * column_step + i]) * x[k];
    }
}

/* n is 1, and a task has at most VECTOR_RUN rows. */
WORKER gemm_vector(GEMM_PARAMETERS, uint tile_m GEMM_SCALE_PARAMETERS)
{
    const gemm_shape shape = gemm_shape_of(sizes, a_steps, b_steps, c_steps, counts);
    real sums[VECTOR_RUN + STREAMS], x[VECTOR_RUN];
    FOR_EACH_OWN_TASK(index, gemm_count_tasks(shape))
    {
        const gemm_task task = gemm_task_of(shape, index, tile_m, 1);
        const int rows = min(shape.m - task.row, (ulong)tile_m);
        for (int i = 0; i < rows + STREAMS; i++)
            sums[i] = 0;
        for (ulong first = 0; first < task.depth; first += VECTOR_RUN) {
            const int depth = min(task.depth - first, (ulong)VECTOR_RUN);
            global const a_number *const from = a + task.a + task.row * shape.a.edge_step + first * shape.a.depth_step;
            for (int k = 0; k < depth; k++)
                x[k] = WIDEN(B_TYPE, b[task.b + (first + k) * shape.b.depth_step]);
            if (shape.a.depth_step == 1)
                add_dots(sums, from, shape.a.edge_step, x, rows, depth,
                         gemm_scales_below(GEMM_SCALES, task.row), task.first + first);
            else
                add_columns(sums, from, shape.a.depth_step, x, rows, depth);
        }
        for (int i = 0; i < rows; i++)
            gemm_update(c + task.c + (task.row + i) * shape.c_row_step, sums[i], alpha, beta);
    }
}

/* Adds up the k matrices that the splits of a product made, which `shape.a` describes. With none it scales C. */
WORKER gemm_combine(global STORED(C_TYPE) * c, global const REAL *parts, GEMM_SHAPE_PARAMETERS)
{
    const gemm_shape shape = gemm_shape_of(sizes, a_steps, b_steps, c_steps, counts);
    FOR_EACH_OWN_TASK(index, shape.m * shape.batches)
    {
        const ulong batch = index / shape.m, row = index % shape.m;
        const ulong from = batch * shape.a.batch_step + row * shape.a.edge_step;
        global c_number *const to = c + batch * shape.c_batch_step + row * shape.c_row_step;
        for (ulong j = 0; j < shape.n; j++) {
            real sum = 0;
            for (ulong k = 0; k < shape.k; k++)
                sum += parts[from + k * shape.a.depth_step + j];
            to[j] = GEMM_UPDATED(C_TYPE, to + j, sum, alpha, beta);
        }
    }
}
