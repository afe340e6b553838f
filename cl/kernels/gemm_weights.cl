/* A matrix of narrow or scaled weights times a vector, on a GPU, at the rate of its memory. n is 1.
 *
 * A team of threads shares the depth of a few sums: of ROWS rows if k is the matrix's contiguous side, and otherwise of
 * as many as one load holds.
 *
 * THREADS         in a block, a power of two
 * A_ALONG_DEPTH   whether k is the matrix's contiguous side; scales need that
 * RUN             the weights in one load: 1, or more if all that is read along the contiguous side is aligned for it
 * ROWS
 * IN_FLIGHT       how many loads of each row a thread starts before it uses one */
#include <ferry/kernels/gemm_shape.h>

#define SUMS (A_ALONG_DEPTH ? ROWS : RUN)
#define LINES (A_ALONG_DEPTH ? ROWS : 1)
#define DEPTH_RUN (A_ALONG_DEPTH ? RUN : 1)

#define BITS_1 uchar
#define BITS_2 ushort
#define BITS_4 uint
#define BITS_OF(T) GEMM_PASTE(BITS_, STORED_BYTES(T))

/* With a hint that keeps the matrix from pushing the vector out of the caches. */
GEMM_INLINE uint4 read_once(global const uint4 *from)
{
#ifdef FERRY_WARP_PTX
    uint4 quad;
    __asm__("ld.global.cs.v4.b32 {%0, %1, %2, %3}, [%4];"
            : "=r"(quad.s0), "=r"(quad.s1), "=r"(quad.s2), "=r"(quad.s3)
            : "l"(from));
    return quad;
#else
    return *from;
#endif
}

/* Whole words keep the numbers packed in their registers while the load is on its way. Intel's compiler would leave a
 * union in memory. */
#define DEFINE_RUN(name, T, count, read)                                         \
    typedef struct {                                                             \
        uint words[(count * STORED_BYTES(T) + 15) / 16 * 4];                     \
    } name##_run;                                                                \
    GEMM_INLINE void load_##name(name##_run *to, global const STORED(T) * from)  \
    {                                                                            \
        if (count == 1) {                                                        \
            to->words[0] = *(global const BITS_OF(T) *)from;                     \
        } else if (count * STORED_BYTES(T) == 8) {                               \
            const uint2 pair = *(global const uint2 *)from;                      \
            to->words[0] = pair.s0;                                              \
            to->words[1] = pair.s1;                                              \
        }                                                                        \
        _Pragma("unroll") for (int i = 0; i < count * STORED_BYTES(T) / 16; i++) \
        {                                                                        \
            const uint4 quad = read((global const uint4 *)from + i);             \
            to->words[4 * i] = quad.s0;                                          \
            to->words[4 * i + 1] = quad.s1;                                      \
            to->words[4 * i + 2] = quad.s2;                                      \
            to->words[4 * i + 3] = quad.s3;                                      \
        }                                                                        \
    }                                                                            \
    GEMM_INLINE real name##_at(const name##_run *run, int i)                     \
    {                                                                            \
        const int byte = i * STORED_BYTES(T);                                    \
        const BITS_OF(T) bits = run->words[byte / 4] >> byte % 4 * 8;            \
        return WIDEN(T, GEMM_PASTE(as_, STORED(T))(bits));                       \
    }
DEFINE_RUN(a, A_TYPE, RUN, read_once)
DEFINE_RUN(b, B_TYPE, DEPTH_RUN, *)

typedef struct {
    global const a_number *lines[LINES];
    global const b_number *vector;
    ulong a_step, b_step, first; /* the pointers stand at `first` of k */
    gemm_scales scales[LINES];
} sources;

/* What a thread has loaded at one depth. */
typedef struct {
    a_run a[LINES];
    b_run b;
    scale_number scales[LINES];
} held;

GEMM_INLINE void load_runs(held *to, const sources *from, uint k)
{
#pragma unroll
    for (int line = 0; line < LINES; line++) {
        load_a(&to->a[line], from->lines[line] + k * from->a_step);
        to->scales[line] = gemm_stored_scale(from->scales[line], from->first + k);
    }
    load_b(&to->b, from->vector + k * from->b_step);
}

GEMM_INLINE real weight_of(const a_run *run, int i)
{
#if defined(FERRY_WARP_PTX) && STORED_BYTES(A_TYPE) == 1 && RUN > 1
    /* As widen_char, but the signs of four are turned at once. */
    uint bits;
    __asm__("prmt.b32 %0, %1, 0x4B000000, %2;" : "=r"(bits) : "r"(run->words[i / 4] ^ 0x80808080), "r"(0x7440 + i % 4));
    return as_float(bits) - (0x1p23f + 128);
#else
    return a_at(run, i);
#endif
}

GEMM_INLINE void add_runs(real *sums, const held *from)
{
#pragma unroll
    for (int sum = 0; sum < SUMS; sum++) {
        const a_run *const weights = &from->a[sum % LINES];
        real dot = weight_of(weights, A_ALONG_DEPTH ? 0 : sum) * b_at(&from->b, 0);
#pragma unroll
        for (int j = 1; j < DEPTH_RUN; j++)
            dot += weight_of(weights, j) * b_at(&from->b, j);
        sums[sum] += gemm_widen_scale(from->scales[sum % LINES]) * dot;
    }
}

/* Adds `count` runs, which start at `k` and are `spacing` apart. Each load is used in the next turn of the loop, since
 * compilers move one down to its use within a turn. Those past the last run read it again. */
GEMM_INLINE void add_all_runs(real *sums, const sources *from, uint k, uint spacing, int count)
{
    const uint last = k + (count - 1) * spacing;
    held ring[IN_FLIGHT];
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++, k += spacing)
        load_runs(&ring[i], from, min(k, last));
#pragma unroll 1
    for (; count > IN_FLIGHT; count -= IN_FLIGHT) {
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++, k += spacing) {
            add_runs(sums, &ring[i]);
            load_runs(&ring[i], from, min(k, last));
        }
    }
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++) {
        real more[SUMS] = {0};
        add_runs(more, &ring[i]);
#pragma unroll
        for (int sum = 0; sum < SUMS; sum++)
            sums[sum] += i < count ? more[sum] : 0;
    }
}

/* So many members add up by shuffles, and so wait for no other warp. */
#if A_ALONG_DEPTH && defined(FERRY_WARP_PTX)
#define FERRY_FIXED_BLOCK_ THREADS
#define FERRY_NO_OPERATORS_
#include <ferry/warp.h>
#define SHUFFLED_TEAM FERRY_WARP_SIZE
#else
#define SHUFFLED_TEAM 1
#endif

/* Leaves the totals with the team's first member. */
GEMM_INLINE void add_in_team(real *sums, local real *shared, uint member, uint team, uint spacing)
{
    const uint thread = get_local_id(0);
    for (uint half_team = team / 2; half_team >= SHUFFLED_TEAM; half_team /= 2) {
#pragma unroll
        for (int i = 0; i < SUMS; i++) {
            if (member >= half_team && member < 2 * half_team)
                shared[i * THREADS + thread] = sums[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int i = 0; i < SUMS; i++) {
            if (member < half_team)
                sums[i] += shared[i * THREADS + thread + half_team * spacing];
        }
    }
#if SHUFFLED_TEAM > 1
    FERRY_WARP_BEGIN(warp, THREADS);
#pragma unroll
    for (uint half_team = SHUFFLED_TEAM / 2; half_team > 0; half_team /= 2) {
#pragma unroll
        for (int i = 0; i < SUMS; i++) {
            const real other = ferry_warp_shuffle_down(warp, sums[i], half_team);
            sums[i] += half_team < team ? other : 0;
        }
    }
#endif
}

/* Most products have one split and one batch. Their threads start to load without the divisions of gemm_task_of. */
GEMM_INLINE gemm_task task_of(const gemm_shape shape, uint index)
{
    if (shape.splits * shape.batches > 1)
        return gemm_task_of(shape, index, SUMS, 1);
    const gemm_task whole = {.row = (ulong)index * SUMS, .depth = shape.k};
    return whole;
}

/* A task is SUMS rows of one split, for a team of 2^team_bits threads. */
kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void gemm_weights(GEMM_PARAMETERS,
                                                                              uint team_bits GEMM_SCALE_PARAMETERS)
{
    const gemm_shape shape = gemm_shape_of(sizes, a_steps, b_steps, c_steps, counts);
    local real shared[SUMS * THREADS];
    const uint thread = get_local_id(0), team = 1u << team_bits, teams = THREADS >> team_bits;
    const uint member = A_ALONG_DEPTH ? thread & (team - 1) : thread / teams;
    const uint index = get_group_id(0) * teams + (A_ALONG_DEPTH ? thread >> team_bits : thread & (teams - 1));
    const bool exists = index < gemm_count_tasks(shape);
    const gemm_task task = task_of(shape, exists ? index : 0);

    sources from = {.vector = b + task.b,
                    .first = task.first,
                    .a_step = A_ALONG_DEPTH ? 1 : shape.a.depth_step,
                    .b_step = DEPTH_RUN > 1 ? 1 : shape.b.depth_step};
#pragma unroll
    for (int line = 0; line < LINES; line++) {
        const ulong row = min(task.row + line, shape.m - 1);
        from.lines[line] = a + task.a + row * shape.a.edge_step;
#ifdef SCALE_TYPE
        /* Mesa 25 loses a struct that is copied whole in a loop. */
        from.scales[line].row = scales + row * scale_pitch;
        from.scales[line].bits = group_bits;
#endif
    }

    real sums[SUMS] = {0};
    const int runs = exists ? ((uint)task.depth / DEPTH_RUN + team - 1 - member) >> team_bits : 0;
    if (runs > 0)
        add_all_runs(sums, &from, member * DEPTH_RUN, DEPTH_RUN << team_bits, runs);

    add_in_team(sums, shared, member, team, A_ALONG_DEPTH ? 1 : teams);
#pragma unroll
    for (int i = 0; i < SUMS; i++) {
        if (exists && member == 0 && task.row + i < shape.m)
            gemm_update(c + task.c + (task.row + i) * shape.c_row_step, sums[i], alpha, beta);
    }
}
