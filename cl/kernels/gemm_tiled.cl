/* The product on a GPU. A block makes one tile of C in registers, from panels of A and B that pass through a ring of
 * stages in local memory, with one barrier for each panel. A and B have one type, and are widened on the way there.
 *
 * TILE_M, TILE_N, TILE_K        a block's tile, and the depth of a panel
 * THREAD_M, THREAD_N            a thread's share of the tile
 * STAGES                        panels in the ring; 2 without ASYNC_COPY
 * A_ALONG_DEPTH, B_ALONG_DEPTH  whether k is the operand's contiguous side
 * A_WIDTH, B_WIDTH              elements in one load: 1, or WIDE where the operand is aligned for it
 * ASYNC_COPY                    PTX cp.async, from architecture 80, for operands that need no widening
 * MATRIX_UNITS                  PTX mma on doubles, which rounds as fused multiply-adds do, from architecture 90 */
#define THREADS_M (TILE_M / THREAD_M)
#define THREADS_N (TILE_N / THREAD_N)
#define THREADS (THREADS_M * THREADS_N)

#include <ferry/kernels/alignment.h>
#include <ferry/kernels/gemm_panels.h>

#define A_PANEL (TILE_K * PITCH(TILE_M))
#define STAGE (A_PANEL + TILE_K * PITCH(TILE_N))

/* A thread's share is made of runs of WIDE rows and WIDE columns. `seat` says where the first of each lies: among the
 * factors that it reads, and among the sums that it keeps. */
typedef struct {
    uint a, b, row, column;
} seat;

#if MATRIX_UNITS

/* A warp's lanes form 8 groups of 4. In one instruction a lane gives two rows of A and a column of B, at one of four
 * depths, and gets two rows by two columns. Which rows and columns those are is free, so they are chosen to be
 * adjacent. */
#define STEP 4
#define B_FACTORS (THREAD_N / 2)
#define RUN_GAP_M 16
#define RUN_GAP_N 16

GEMM_INLINE seat seat_of(uint thread)
{
    const uint warp = thread / 32, group = thread / 4 % 8, member = thread % 4;
    const uint top = warp % (THREADS_M / 8) * 8 * THREAD_M, left = warp / (THREADS_M / 8) * 4 * THREAD_N;
    const seat s = {member * PITCH(TILE_M) + top + 2 * group, member * PITCH(TILE_N) + left + 2 * group,
                    top + 2 * group, left + 4 * member};
    return s;
}

GEMM_INLINE uint column_of_run(int run)
{
    return run / 2 * RUN_GAP_N + run % 2 * WIDE;
}

GEMM_INLINE void multiply(real sums[THREAD_M][THREAD_N], const real *a, const real *b)
{
#pragma unroll
    for (int i = 0; i < THREAD_M; i += 2) {
#pragma unroll
        for (int j = 0; j < B_FACTORS; j++) {
            const int column = j / 2 * 4 + j % 2;
            __asm__("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
                    "{%0, %1, %2, %3};"
                    : "+d"(sums[i][column]), "+d"(sums[i][column + 2]), "+d"(sums[i + 1][column]),
                      "+d"(sums[i + 1][column + 2])
                    : "d"(a[i]), "d"(a[i + 1]), "d"(b[j]));
        }
    }
}

#else

#define STEP 1
#define B_FACTORS THREAD_N
#define RUN_GAP_M (THREADS_M * WIDE)
#define RUN_GAP_N (THREADS_N * WIDE)

/* Threads go in columns of two, eight columns side by side: each shares its A with one neighbour and its B with
 * another, which halves the passes that a wide read of local memory takes. */
GEMM_INLINE seat seat_of(uint thread)
{
    const uint abreast = THREADS_N < 8 ? THREADS_N : 8, line = thread / 2 / abreast;
    const uint row = (line % (THREADS_M / 2) * 2 + thread % 2) * WIDE;
    const uint column = (line / (THREADS_M / 2) * abreast + thread / 2 % abreast) * WIDE;
    const seat s = {row, column, row, column};
    return s;
}

GEMM_INLINE uint column_of_run(int run)
{
    return run * RUN_GAP_N;
}

/* Back and forth along the longer side, so that each multiply-add shares a factor with the one before it. */
GEMM_INLINE void multiply(real sums[THREAD_M][THREAD_N], const real *a, const real *b)
{
    const bool by_rows = THREAD_N >= THREAD_M;
    const int length = by_rows ? THREAD_N : THREAD_M;
#pragma unroll
    for (int turn = 0; turn < THREAD_M * THREAD_N; turn++) {
        const int pass = turn / length, along = pass % 2 ? length - 1 - turn % length : turn % length;
        const int i = by_rows ? pass : along, j = by_rows ? along : pass;
        sums[i][j] += a[i] * b[j];
    }
}

#endif

/* AMD's compiler would put off a panel's multiply-adds until after its barrier, and keep or spill all their factors. */
GEMM_INLINE void end_step(real sums[THREAD_M][THREAD_N])
{
#ifdef __AMDGCN__
#pragma unroll
    for (int i = 0; i < THREAD_M * THREAD_N; i++)
        __asm__ volatile("" : "+v"(sums[i / THREAD_N][i % THREAD_N]));
#endif
}

GEMM_INLINE void read_factors(real *a, real *b, local const real *stage, seat s, int depth)
{
#pragma unroll
    for (int run = 0; run < THREAD_M / WIDE; run++)
        spread(a + run * WIDE, *(local const wide_vector *)(stage + s.a + depth * PITCH(TILE_M) + run * RUN_GAP_M));
#pragma unroll
    for (int run = 0; run < B_FACTORS / WIDE; run++)
        spread(b + run * WIDE,
               *(local const wide_vector *)(stage + s.b + A_PANEL + depth * PITCH(TILE_N) + run * RUN_GAP_N));
}

typedef GEMM_PASTE(STORED(OUT_TYPE), WIDE) out_vector;

/* `rows` and `columns` count what is left of C from this thread's first sum, at `c`. */
GEMM_INLINE void store_sums(global out_number *c, ulong row_step, int rows, int columns, real sums[THREAD_M][THREAD_N],
                            real alpha, real beta, bool aligned)
{
#pragma unroll
    for (int i = 0; i < THREAD_M; i++) {
        const int row = i / WIDE * RUN_GAP_M + i % WIDE;
        if (row >= rows)
            return;
#pragma unroll
        for (int run = 0; run < THREAD_N / WIDE; run++) {
            const int column = column_of_run(run);
            global out_number *to = c + row * row_step + column;
            if (aligned && column + WIDE <= columns) {
                wide_vector result = alpha * bundle(&sums[i][run * WIDE]);
                if (beta != 0)
                    result += beta * WIDEN_N(OUT_TYPE, WIDE, *(global out_vector *)to);
                *(global out_vector *)to = NARROW_N(OUT_TYPE, WIDE, result);
                continue;
            }
#pragma unroll
            for (int j = 0; j < WIDE; j++) {
                if (column + j < columns)
                    gemm_update(to + j, sums[i][run * WIDE + j], alpha, beta);
            }
        }
    }
}

kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void gemm_tiled(GEMM_PARAMETERS)
{
    const gemm_shape shape = gemm_shape_of(sizes, a_steps, b_steps, c_steps, counts);
    local wide_vector ring_vectors[STAGES * STAGE / WIDE];
    local real *const ring = (local real *)ring_vectors;
    const panel_form a_form = {TILE_M, A_WIDTH, A_ALONG_DEPTH}, b_form = {TILE_N, B_WIDTH, B_ALONG_DEPTH};
    const gemm_task task = gemm_task_of(shape, get_group_id(0), TILE_M, TILE_N);
    const seat s = seat_of(get_local_id(0));
    const int panels = (task.depth + TILE_K - 1) / TILE_K;
    const uint zeros = -task.depth % TILE_K;

    global const a_number *a_sources[MOST_LOADS], *b_sources[MOST_LOADS];
    held_vector a_held[SLABS * MOST_LOADS], b_held[SLABS * MOST_LOADS];
    panel_aim(a_form, a_sources, a + task.a, shape.a, task.row, shape.m, zeros);
    panel_aim(b_form, b_sources, b + task.b, shape.b, task.column, shape.n, zeros);
#pragma unroll
    for (int i = 0; i < STAGES; i++) {
        if (i == 0 || i < panels) {
            panel_fetch(a_form, a_sources, i, shape.a.depth_step, i ? 0 : zeros, a_held, ring + i * STAGE);
            panel_fetch(b_form, b_sources, i, shape.b.depth_step, i ? 0 : zeros, b_held, ring + i * STAGE + A_PANEL);
        }
        panels_commit();
        if (i < STAGES - 1) {
            panel_land(a_form, a_held, ring + i * STAGE);
            panel_land(b_form, b_held, ring + i * STAGE + A_PANEL);
        }
    }
    panels_await(STAGES - 1);
    barrier(CLK_LOCAL_MEM_FENCE);

    /* The factors of the next step are read while those of this one are multiplied, across panels too. A fetch ends
     * one turn of the loop and lands in the next, since compilers move a load down to its use within a turn. */
    real sums[THREAD_M][THREAD_N] = {{0}}, a_factors[2][THREAD_M], b_factors[2][B_FACTORS];
    uint reading = 0, filling = (STAGES - 1) * STAGE;
    read_factors(a_factors[0], b_factors[0], ring, s, 0);
#pragma unroll 1
    for (int left = panels; left > 0; left--) {
#pragma unroll
        for (int step = 1; step < TILE_K / STEP; step++) {
            read_factors(a_factors[step % 2], b_factors[step % 2], ring + reading, s, step * STEP);
            multiply(sums, a_factors[1 - step % 2], b_factors[1 - step % 2]);
            end_step(sums);
        }
        panel_land(a_form, a_held, ring + filling);
        panel_land(b_form, b_held, ring + filling + A_PANEL);
        panels_await(STAGES - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        filling = reading;
        reading = reading == (STAGES - 1) * STAGE ? 0 : reading + STAGE;
        read_factors(a_factors[0], b_factors[0], ring + reading, s, 0);
        if (left > STAGES) {
            panel_fetch(a_form, a_sources, panels - left + STAGES, shape.a.depth_step, 0, a_held, ring + filling);
            panel_fetch(b_form, b_sources, panels - left + STAGES, shape.b.depth_step, 0, b_held,
                        ring + filling + A_PANEL);
        }
        panels_commit();
        multiply(sums, a_factors[1], b_factors[1]);
    }

    global out_number *const corner = c + task.c + task.row * shape.c_row_step + task.column;
    const bool aligned = IS_ALIGNED_TO(corner, sizeof(out_vector)) && shape.c_row_step % WIDE == 0;
    store_sums(corner + s.row * shape.c_row_step + s.column, shape.c_row_step,
               (int)min(shape.m - task.row, (ulong)TILE_M) - (int)s.row,
               (int)min(shape.n - task.column, (ulong)TILE_N) - (int)s.column, sums, alpha, beta, aligned);
}
