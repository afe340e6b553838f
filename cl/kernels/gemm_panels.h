/* How the tiled product brings panels of A and B from global to local memory.
 *
 * A panel is TILE_K deep and lies in local memory as [depth][edge], whichever way its matrix lies. The main loop checks
 * no bounds: places past the edge read the last valid one, whose products are never stored, and the part of k that
 * fills no whole panel comes first, behind zeros. */
#ifndef FERRY_KERNELS_GEMM_PANELS_H
#define FERRY_KERNELS_GEMM_PANELS_H

#include <ferry/kernels/gemm_shape.h>

/* The sums in 16 bytes, the widest access. */
#if STORED_BYTES(REAL) == 4
#define WIDE 4
#else
#define WIDE 2
#endif
typedef GEMM_PASTE(REAL, WIDE) wide_vector;

/* What one load holds until it lands. Widening it any sooner would wait for it. */
#if STORED_BYTES(A_TYPE) == 2
typedef uint2 held_vector;
#define WIDEN_ALL(held) WIDEN_N(A_TYPE, 4, as_ushort4(held))
#else
typedef wide_vector held_vector;
#define WIDEN_ALL(held) (held)
#endif

/* Threads cover a panel in slabs of this depth. With rows padded by four, a slab's transposing stores have no bank
 * conflict. */
#define SLAB 8
#define SLABS (TILE_K / SLAB)
#define PITCH(edge) ((edge) + 4)
#define LOADS(edge, width) (((edge)*SLAB / (width) + THREADS - 1) / THREADS)

/* The loops below run to this constant and skip what an operand lacks, since a compiler may unroll them before it has
 * inlined them, and an array with an index that is not constant leaves the registers. */
#define MOST_LOADS (LOADS(TILE_M, A_WIDTH) > LOADS(TILE_N, B_WIDTH) ? LOADS(TILE_M, A_WIDTH) : LOADS(TILE_N, B_WIDTH))

/* All constants, so that each function below folds to straight code for A and for B. */
typedef struct {
    int edge;
    int width;        /* elements in one load: 1 or WIDE */
    bool along_depth; /* neighbours in memory are neighbours in k */
} panel_form;

GEMM_INLINE void spread(real *to, wide_vector from)
{
    to[0] = from.s0;
    to[1] = from.s1;
#if WIDE == 4
    to[2] = from.s2;
    to[3] = from.s3;
#endif
}

GEMM_INLINE wide_vector bundle(const real *from)
{
#if WIDE == 4
    return (wide_vector)(from[0], from[1], from[2], from[3]);
#else
    return (wide_vector)(from[0], from[1]);
#endif
}

/* Where in a slab this thread's `load`th load lies. */
typedef struct {
    uint edge, depth;
    bool exists;
} slab_place;

GEMM_INLINE slab_place place_of(panel_form form, int load)
{
    const uint slots = form.edge * SLAB / form.width, across = (form.along_depth ? SLAB : form.edge) / form.width;
    const uint slot = (uint)get_local_id(0) % THREADS + load * THREADS;
    const uint near = slot % across * form.width, far = slot / across;
    const slab_place place = {form.along_depth ? far : near, form.along_depth ? near : far,
                              (load + 1) * THREADS <= slots || slot < slots};
    return place;
}

/* Points each load at its place in the first panel, whose first `zeros` steps of depth lie before the matrix. */
GEMM_INLINE void panel_aim(panel_form form, global const a_number **sources, global const a_number *matrix,
                           gemm_input input, ulong first_edge, ulong edges, uint zeros)
{
    const ulong last = edges - (form.along_depth ? 1 : form.width);
#pragma unroll
    for (int load = 0; load < MOST_LOADS; load++) {
        const slab_place place = place_of(form, load);
        const long edge = min(first_edge + place.edge, last), depth = (int)(place.depth - zeros);
        sources[load] =
            matrix + (form.along_depth ? edge * (long)input.edge_step + depth : depth * (long)input.depth_step + edge);
    }
}

#if ASYNC_COPY

GEMM_INLINE void copy_async(local real *to, global const real *from, int width)
{
    const uint address = (uint)(size_t)to;
    if (width == WIDE)
        __asm__ volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(address), "l"(from));
    else
        __asm__ volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], %2;" ::"r"(address), "l"(from),
                         "n"(STORED_BYTES(REAL)));
}

#define panels_commit() __asm__ volatile("cp.async.commit_group;" ::: "memory")
#define panels_await(still_coming) __asm__ volatile("cp.async.wait_group %0;" ::"n"(still_coming) : "memory")

#else

#define panels_commit()
#define panels_await(still_coming)

#endif

/* A copy that bypasses the registers cannot transpose what it moves. */
GEMM_INLINE bool is_direct(panel_form form)
{
    return ASYNC_COPY && (form.width == 1 || !form.along_depth);
}

/* Starts to read the next panel, which is the `number`th: into `panel` where the copy is direct, otherwise into `held`.
 */
GEMM_INLINE void panel_fetch(panel_form form, global const a_number **sources, uint number, ulong depth_step,
                             uint zeros, held_vector *held, local real *panel)
{
#pragma unroll
    for (int i = 0; i < SLABS * MOST_LOADS; i++) {
        const slab_place place = place_of(form, i % MOST_LOADS);
        const uint depth = i / MOST_LOADS * SLAB + place.depth;
        const ulong slab_step = form.along_depth ? SLAB : SLAB * depth_step;
        global const a_number *from = sources[i % MOST_LOADS];
#ifdef cl_intel_subgroups
        /* Intel's compiler 1.0.12504 overflows its stack on an address that only some turns of a loop advance. */
        from += (number * SLABS + i / MOST_LOADS) * slab_step;
#else
        sources[i % MOST_LOADS] += slab_step;
#endif
        if (!place.exists)
            continue;
#if ASYNC_COPY
        if (is_direct(form)) {
            local real *to = panel + depth * PITCH(form.edge) + place.edge;
            if (depth >= zeros)
                copy_async(to, from, form.width);
            else if (form.width == 1)
                *to = 0;
            else
                *(local wide_vector *)to = 0;
            continue;
        }
#endif
        /* Not as a lane of a vector: Intel's compiler would keep the other lanes too, and spill. */
        if (form.width == 1)
            ((a_number *)held)[i] = depth >= zeros ? *from : 0;
        else
            held[i] = depth >= zeros ? *(global const held_vector *)from : (held_vector)0;
    }
}

/* Puts what panel_fetch held into `panel`. */
GEMM_INLINE void panel_land(panel_form form, const held_vector *held, local real *panel)
{
#pragma unroll
    for (int i = 0; i < SLABS * MOST_LOADS; i++) {
        const slab_place place = place_of(form, i % MOST_LOADS);
        local real *to = panel + (i / MOST_LOADS * SLAB + place.depth) * PITCH(form.edge) + place.edge;
        if (is_direct(form) || !place.exists)
            continue;
        if (form.width == 1) {
            *to = WIDEN(A_TYPE, ((const a_number *)held)[i]);
        } else if (!form.along_depth) {
            *(local wide_vector *)to = WIDEN_ALL(held[i]);
        } else {
            real numbers[WIDE];
            spread(numbers, WIDEN_ALL(held[i]));
#pragma unroll
            for (int j = 0; j < WIDE; j++)
                to[j * PITCH(form.edge)] = numbers[j];
        }
    }
}

#endif
