/* The product of halves or bfloat16s on NVIDIA's matrix units, with `mma`, from architecture 80. Panels arrive by
 * `cp.async` in a ring of stages, as they lie in memory, and `ldmatrix` turns them where it must.
 * Every row of A and B starts at a multiple of 16 bytes.
 *
 * TILE_M, TILE_N, TILE_K        a block's tile, and the depth of a panel: a multiple of 32
 * WARP_M, WARP_N
 * STAGES
 * A_ALONG_DEPTH, B_ALONG_DEPTH  whether k is the operand's contiguous side */
#include <ferry/kernels/gemm_fragments.h>

#define WARPS_M (TILE_M / WARP_M)
#define THREADS (32 * WARPS_M * (TILE_N / WARP_N))
/* A chunk is 16 bytes: what one thread copies, and one row of what `ldmatrix` reads. */
#define CHUNK 8
#define A_BYTES (TILE_M * TILE_K * 2)
#define STAGE_BYTES (A_BYTES + TILE_N * TILE_K * 2)
#define MOST_COPIES (((TILE_M > TILE_N ? TILE_M : TILE_N) * TILE_K / CHUNK + THREADS - 1) / THREADS)

typedef struct {
    uint rows, chunks; /* of a panel, as it lies */
    bool along_depth;
} panel_form;

#define FORM(edge, along) {(along) ? (edge) : TILE_K, ((along) ? TILE_K : (edge)) / CHUNK, along}

/* In bytes. Reading the same chunk of eight rows has no bank conflict. */
GEMM_INLINE uint place_of(panel_form form, uint row, uint chunk)
{
    const uint twist = form.chunks >= 8 ? row % 8 : row % 8 / (8 / form.chunks);
    return (row * form.chunks + (chunk ^ twist)) * 16;
}

/* `from` is the panel's corner, and `edges` and `depth` are what exists from there on. The rest becomes zeros. */
GEMM_INLINE void fetch_panel(panel_form form, uint panel, global const ushort *from, gemm_input input, int edges,
                             int depth)
{
    const uint thread = (uint)get_local_id(0) % THREADS, chunk = thread % form.chunks;
    const ulong pitch = form.along_depth ? input.edge_step : input.depth_step;
    const int bytes = 2 * clamp((form.along_depth ? depth : edges) - (int)chunk * CHUNK, 0, CHUNK);
    from += thread / form.chunks * pitch + chunk * CHUNK;
#pragma unroll
    for (int i = 0; i < MOST_COPIES; i++, from += THREADS / form.chunks * pitch) {
        const int row = thread / form.chunks + i * (THREADS / form.chunks);
        if (row < form.rows)
            __asm__ volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(
                                 panel + place_of(form, row, chunk)),
                             "l"(from), "r"(row < (form.along_depth ? edges : depth) ? bytes : 0));
    }
}

/* 16 places of the edge by 16 of depth, as four squares: the edge changes first. */
GEMM_INLINE void read_squares(uint *to, panel_form form, uint panel, uint edge, uint depth)
{
    const uint lane = get_local_id(0) % 32;
    if (form.along_depth)
        __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                         : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                         : "r"(panel + place_of(form, edge + lane % 16, depth / CHUNK + lane / 16)));
    else
        __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                         : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                         : "r"(panel + place_of(form, depth + lane / 16 * 8 + lane % 8, edge / CHUNK + lane / 8 % 2)));
}

GEMM_INLINE void multiply_step(float *sums, const uint *a, const uint *b)
{
#pragma unroll
    for (int turn = 0; turn < FRAGMENTS_M * FRAGMENTS_N; turn++) {
        const int j = turn / FRAGMENTS_M, i = j % 2 ? FRAGMENTS_M - 1 - turn % FRAGMENTS_M : turn % FRAGMENTS_M;
        float *const own = sums + FRAGMENT(i, j);
        __asm__("mma.sync.aligned.m16n8k16.row.col.f32." PTX_NAME(A_TYPE) "." PTX_NAME(B_TYPE) ".f32 "
                "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                : "+f"(own[0]), "+f"(own[1]), "+f"(own[2]), "+f"(own[3])
                : "r"(a[4 * i]), "r"(a[4 * i + 1]), "r"(a[4 * i + 2]), "r"(a[4 * i + 3]), "r"(b[j / 2 * 4 + j % 2]),
                  "r"(b[j / 2 * 4 + j % 2 + 2]));
    }
}

GEMM_INLINE void read_step(uint *a, uint *b, uint stage, uint top, uint left, uint depth)
{
    const panel_form a_form = FORM(TILE_M, A_ALONG_DEPTH), b_form = FORM(TILE_N, B_ALONG_DEPTH);
#pragma unroll
    for (int i = 0; i < WARP_M / 16; i++)
        read_squares(a + 4 * i, a_form, stage, top + 16 * i, depth);
#pragma unroll
    for (int j = 0; j < WARP_N / 16; j++)
        read_squares(b + 4 * j, b_form, stage + A_BYTES, left + 16 * j, depth);
}

kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void gemm_warps(GEMM_PARAMETERS)
{
    const gemm_shape shape = gemm_shape_of(sizes, a_steps, b_steps, c_steps, counts);
    local uint4 memory[STAGES * STAGE_BYTES / 16] __attribute__((aligned(128)));
    const uint ring = (uint)(size_t)memory, warp = get_local_id(0) / 32;
    const uint top = warp % WARPS_M * WARP_M, left = warp / WARPS_M * WARP_N;
    const panel_form a_form = FORM(TILE_M, A_ALONG_DEPTH), b_form = FORM(TILE_N, B_ALONG_DEPTH);
    const gemm_task task = gemm_task_of(shape, get_group_id(0), TILE_M, TILE_N);
    const int rows = min(shape.m - task.row, (ulong)TILE_M), columns = min(shape.n - task.column, (ulong)TILE_N);
    a += task.a + task.row * shape.a.edge_step;
    b += task.b + task.column * shape.b.edge_step;

    int unfetched = task.depth;
#define FETCH(stage)                                                          \
    if (unfetched > 0) {                                                      \
        fetch_panel(a_form, stage, a, shape.a, rows, unfetched);              \
        fetch_panel(b_form, stage + A_BYTES, b, shape.b, columns, unfetched); \
    }                                                                         \
    __asm__ volatile("cp.async.commit_group;" ::: "memory");                  \
    a += TILE_K * (A_ALONG_DEPTH ? 1 : shape.a.depth_step);                   \
    b += TILE_K * (B_ALONG_DEPTH ? 1 : shape.b.depth_step);                   \
    unfetched -= TILE_K

#pragma unroll
    for (int i = 0; i < STAGES; i++) {
        FETCH(ring + i * STAGE_BYTES);
    }
    __asm__ volatile("cp.async.wait_group %0;" ::"n"(STAGES - 1) : "memory");
    barrier(CLK_LOCAL_MEM_FENCE);

    /* A panel's last step is in registers by the barrier, so its stage is refilled while that step is multiplied. */
    float sums[SUMS] = {0};
    uint a_words[2][WARP_M / 4], b_words[2][WARP_N / 4], stage = ring;
    read_step(a_words[0], b_words[0], stage, top, left, 0);
#pragma unroll 1
    for (int panels = (task.depth + TILE_K - 1) / TILE_K; panels > 0; panels--) {
#pragma unroll
        for (int step = 1; step < TILE_K / 16; step++) {
            read_step(a_words[step % 2], b_words[step % 2], stage, top, left, 16 * step);
            multiply_step(sums, a_words[1 - step % 2], b_words[1 - step % 2]);
        }
        __asm__ volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
        barrier(CLK_LOCAL_MEM_FENCE);
        FETCH(stage);
        stage = stage == ring + (STAGES - 1) * STAGE_BYTES ? ring : stage + STAGE_BYTES;
        read_step(a_words[0], b_words[0], stage, top, left, 0);
        multiply_step(sums, a_words[1], b_words[1]);
    }
    store_fragments(c, shape, task, top, left, sums, alpha, beta);
}
