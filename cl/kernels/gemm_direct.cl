/* Products on a GPU that reuse too little to be worth tiles: matrix times vector, dot products, tiny matrices.
 * Each element of C, over all batches and splits, is summed straight from global memory by a team of threads.
 *
 * THREADS   in a block, a power of two */
#include <ferry/kernels/gemm_shape.h>

/* Independent loads that each thread keeps in flight. */
#define IN_FLIGHT 8

/* The terms of `a` alone are parts, of type REAL. Offsets and steps count elements of whichever is read. */
typedef struct {
    global const a_number *a;
    global const b_number *b;
    global const real *parts;
    bool has_b;
} terms;

/* Adds IN_FLIGHT terms, or the first `count` of them. */
GEMM_INLINE real add_products(real sum, terms from, ulong a, ulong a_step, ulong b, ulong b_step, int count)
{
    real x[IN_FLIGHT], y[IN_FLIGHT];
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++, a += a_step, b += b_step) {
        x[i] = i >= count ? 0 : from.has_b ? WIDEN(A_TYPE, from.a[a]) : from.parts[a];
        y[i] = i < count && from.has_b ? WIDEN(B_TYPE, from.b[b]) : 1;
    }
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++)
        sum += x[i] * y[i];
    return sum;
}

GEMM_INLINE real sum_products(terms from, ulong a, ulong a_step, ulong b, ulong b_step, int count)
{
    real sum = 0;
    for (; count >= IN_FLIGHT; count -= IN_FLIGHT, a += IN_FLIGHT * a_step, b += IN_FLIGHT * b_step)
        sum = add_products(sum, from, a, a_step, b, b_step, IN_FLIGHT);
    return count > 0 ? add_products(sum, from, a, a_step, b, b_step, count) : sum;
}

/* A team has 2^team_bits threads, which are neighbours if the terms of a sum are neighbours in memory. Returns whether
 * this thread has a total, and then says where in C it belongs. */
GEMM_INLINE bool sum_in_teams(real *total, ulong *in_c, terms from, gemm_shape shape, uint team_bits, local real *sums)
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

    const ulong in_a = batch * shape.a.batch_step + row * shape.a.edge_step + (from.has_b ? 0 : column);
    const ulong in_b = batch * shape.b.batch_step + column * shape.b.edge_step;
    real sum = sum_products(from, in_a + first * shape.a.depth_step, shape.a.depth_step << team_bits,
                            in_b + first * shape.b.depth_step, shape.b.depth_step << team_bits,
                            exists && first < end ? (end - first + team - 1) >> team_bits : 0);

    for (uint half_team = team / 2; half_team > 0; half_team /= 2) {
        if (member >= half_team && member < 2 * half_team)
            sums[thread] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (member < half_team)
            sum += sums[thread + half_team * spacing];
    }
    *total = sum;
    *in_c = batch * shape.c_batch_step + split * shape.c_split_step + row * shape.c_row_step + column;
    return exists && member == 0;
}

kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void gemm_direct(GEMM_PARAMETERS, uint team_bits)
{
    const gemm_shape shape = gemm_shape_of(sizes, a_steps, b_steps, c_steps, counts);
    const terms from = {.a = a, .b = b, .has_b = true};
    local real sums[THREADS];
    real total;
    ulong in_c;
    if (sum_in_teams(&total, &in_c, from, shape, team_bits, sums))
        gemm_update(c + in_c, total, alpha, beta);
}

/* Adds up the k matrices that the splits of a product made, which `shape.a` describes. With none it scales C. */
kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
gemm_combine(global STORED(C_TYPE) * c, global const REAL *parts, GEMM_SHAPE_PARAMETERS, uint team_bits)
{
    const gemm_shape shape = gemm_shape_of(sizes, a_steps, b_steps, c_steps, counts);
    const terms from = {.parts = parts};
    local real sums[THREADS];
    real total;
    ulong in_c;
    if (sum_in_teams(&total, &in_c, from, shape, team_bits, sums))
        c[in_c] = GEMM_UPDATED(C_TYPE, c + in_c, total, alpha, beta);
}
