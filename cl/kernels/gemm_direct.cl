/* Products on a GPU that reuse too little to be worth tiles: matrix times vector, dot products, tiny matrices.
 * Each element of C, over all batches and splits, is summed straight from global memory by a team of threads.
 *
 * REAL
 * THREADS   in a block, a power of two */
#include <ferry/kernels/gemm_shape.h>

/* Independent loads that each thread keeps in flight. */
#define IN_FLIGHT 8

/* Adds IN_FLIGHT products, or the first `count` of them. Without `b`, adds the terms of `a`. */
GEMM_INLINE real add_products(real sum, global const real *a, ulong a_step, global const real *b, ulong b_step,
                              int count, bool has_b)
{
    real x[IN_FLIGHT], y[IN_FLIGHT];
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++, a += a_step, b += b_step) {
        x[i] = i < count ? *a : 0;
        y[i] = i < count && has_b ? *b : 1;
    }
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++)
        sum += x[i] * y[i];
    return sum;
}

GEMM_INLINE real sum_products(global const real *a, ulong a_step, global const real *b, ulong b_step, int terms,
                              bool has_b)
{
    real sum = 0;
    for (; terms >= IN_FLIGHT; terms -= IN_FLIGHT, a += IN_FLIGHT * a_step, b += IN_FLIGHT * b_step)
        sum = add_products(sum, a, a_step, b, b_step, IN_FLIGHT, has_b);
    return terms > 0 ? add_products(sum, a, a_step, b, b_step, terms, has_b) : sum;
}

/* A team has 2^team_bits threads, which are neighbours if the terms of a sum are neighbours in memory. */
GEMM_INLINE void sum_in_teams(global real *c, global const real *a, global const real *b, gemm_shape shape, real alpha,
                              real beta, uint team_bits, local real *sums, bool has_b)
{
    const uint thread = get_local_id(0), team = 1u << team_bits, teams = THREADS >> team_bits;
    const bool adjacent = shape.a.depth_step == 1;
    const uint member = adjacent ? thread & (team - 1) : thread / teams, spacing = adjacent ? 1 : teams;
    const ulong element = (ulong)get_group_id(0) * teams + (adjacent ? thread >> team_bits : thread & (teams - 1));

    const ulong line = element / shape.n, matrix = line / shape.m;
    const ulong column = element - line * shape.n, row = line - matrix * shape.m;
    const uint batch = (uint)matrix / shape.splits, split = (uint)matrix - batch * shape.splits;
    const ulong first = split * shape.split_depth + member, end = min((split + 1) * shape.split_depth, shape.k);
    const bool exists = batch < shape.batches;

    const ulong in_a = batch * shape.a.batch_step + row * shape.a.edge_step + (has_b ? 0 : column);
    const ulong in_b = batch * shape.b.batch_step + column * shape.b.edge_step;
    real sum = sum_products(a + in_a + first * shape.a.depth_step, shape.a.depth_step << team_bits,
                            b + in_b + first * shape.b.depth_step, shape.b.depth_step << team_bits,
                            exists && first < end ? (end - first + team - 1) >> team_bits : 0, has_b);

    for (uint half_team = team / 2; half_team > 0; half_team /= 2) {
        if (member >= half_team && member < 2 * half_team)
            sums[thread] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (member < half_team)
            sum += sums[thread + half_team * spacing];
    }
    const ulong in_c = batch * shape.c_batch_step + split * shape.c_split_step;
    if (exists && member == 0)
        gemm_update(c + in_c + row * shape.c_row_step + column, sum, alpha, beta);
}

kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
gemm_direct(global REAL *c, global const REAL *a, global const REAL *b, ulong4 sizes, ulong4 a_steps, ulong4 b_steps,
            ulong4 c_steps, uint4 counts, REAL alpha, REAL beta, uint team_bits)
{
    const gemm_shape shape = gemm_shape_of(sizes, a_steps, b_steps, c_steps, counts);
    local real sums[THREADS];
    sum_in_teams(c, a, b, shape, alpha, beta, team_bits, sums, true);
}

/* Adds up the k matrices that the splits of a product made, which `shape.a` describes. With none it scales C. */
kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
gemm_combine(global REAL *c, global const REAL *parts, ulong4 sizes, ulong4 a_steps, ulong4 b_steps, ulong4 c_steps,
             uint4 counts, REAL alpha, REAL beta, uint team_bits)
{
    const gemm_shape shape = gemm_shape_of(sizes, a_steps, b_steps, c_steps, counts);
    local real sums[THREADS];
    sum_in_teams(c, parts, parts, shape, alpha, beta, team_bits, sums, false);
}
