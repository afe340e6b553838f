/* Launches: a kernel, a grid of threads, and arguments that are checked against the kernel's own signature.
 *
 *     ferry_launch(s, blur, ferry_at_least(width, height), ferry_out(dst, n), ferry_in(src, n), width, height, 0.5); */
#ifndef FERRY_LAUNCH_H
#define FERRY_LAUNCH_H

#include <ferry/arguments.h>
#include <ferry/base.h>

/* A grid counts threads. Make one with the macros below. */
typedef struct ferry_grid {
    size_t threads[3];
    size_t block[3];
    size_t offset[3];
    unsigned dimensions;
    bool round_up;
    bool has_block;
} ferry_grid;

/* The functions beneath those macros, for other languages. Give an unused dimension a size of 1 and an offset of 0. */
FERRY_API ferry_grid ferry_grid_of(bool round_up, unsigned dimensions, size_t x, size_t y, size_t z);
FERRY_API ferry_grid ferry_grid_of_blocks(size_t blocks, size_t threads_each);
FERRY_API ferry_grid ferry_grid_of_blocks_xyz(unsigned dimensions, size_t blocks_x, size_t blocks_y, size_t blocks_z,
                                              size_t threads_x, size_t threads_y, size_t threads_z);
FERRY_API ferry_grid ferry_grid_with_block(ferry_grid grid, size_t x, size_t y, size_t z);
FERRY_API ferry_grid ferry_grid_with_offset(ferry_grid grid, size_t x, size_t y, size_t z);

#define FERRY_FOURTH_(a, b, c, d, ...) d
#define FERRY_RANK_(...) FERRY_FOURTH_(__VA_ARGS__, 3, 2, 1, 0)
#define FERRY_XYZ_(x, y, z, ...) FERRY_CAST_(size_t, x), FERRY_CAST_(size_t, y), FERRY_CAST_(size_t, z)
#define FERRY_SEVENTH_(a, b, c, d, e, f, g, ...) g
#define FERRY_BLOCKS_1D_(bx, tx) ferry_grid_of_blocks(FERRY_CAST_(size_t, bx), FERRY_CAST_(size_t, tx))
#define FERRY_BLOCKS_2D_(bx, by, tx, ty) ferry_grid_of_blocks_xyz(2, FERRY_XYZ_(bx, by, 1, 1), FERRY_XYZ_(tx, ty, 1, 1))
#define FERRY_BLOCKS_3D_(bx, by, bz, tx, ty, tz) \
    ferry_grid_of_blocks_xyz(3, FERRY_XYZ_(bx, by, bz, 1), FERRY_XYZ_(tx, ty, tz, 1))
/* The compiler's message about this unknown name says what is wrong. */
#define FERRY_BLOCKS_ODD_(...) ferry_blocks_takes_2_4_or_6_numbers_

/* (x[, y[, z]]) threads, rounded up to whole blocks: the kernel must check its bounds. */
#define ferry_at_least(...) ferry_grid_of(true, FERRY_RANK_(__VA_ARGS__), FERRY_XYZ_(__VA_ARGS__, 1, 1, 1))
/* Exactly (x[, y[, z]]) threads. The block must divide them, so a prime size runs slowly. */
#define ferry_exactly(...) ferry_grid_of(false, FERRY_RANK_(__VA_ARGS__), FERRY_XYZ_(__VA_ARGS__, 1, 1, 1))
/* So many blocks of so many threads, as CUDA counts: (blocks, threads), (bx, by, tx, ty) or (bx, by, bz, tx, ty, tz).
 * The second is <<<dim3(bx, by), dim3(tx, ty)>>>. */
#define ferry_blocks(...)                                                                                 \
    FERRY_SEVENTH_(__VA_ARGS__, FERRY_BLOCKS_3D_, FERRY_BLOCKS_ODD_, FERRY_BLOCKS_2D_, FERRY_BLOCKS_ODD_, \
                   FERRY_BLOCKS_1D_, FERRY_BLOCKS_ODD_, 0)                                                \
    (__VA_ARGS__)
/* Sets the block to (x[, y[, z]]) threads. Otherwise Ferry takes the kernel's reqd_work_group_size, or the block that
 * ferry_tune chose, or picks one; it refuses to choose for a kernel that uses local memory. */
#define ferry_with_block(grid, ...) ferry_grid_with_block(grid, FERRY_XYZ_(__VA_ARGS__, 1, 1, 1))
/* Starts get_global_id at (x[, y[, z]]). */
#define ferry_with_offset(grid, ...) ferry_grid_with_offset(grid, FERRY_XYZ_(__VA_ARGS__, 0, 0, 0))

/* The most arguments in one launch. */
#define FERRY_MAX_ARGUMENTS 64

/* Queues a kernel and returns at once, but the first launch with a pointer into an allocation may compile.
 * An argument that does not fit its parameter is refused by name, nothing runs, and the stream fails. */
FERRY_API ferry_status ferry_launch_args_at(ferry_site site, ferry_stream *stream, ferry_kernel *kernel,
                                            ferry_grid grid, const ferry_arg *args, size_t count);
#define ferry_launch_args(...) ferry_launch_args_at(FERRY_HERE, __VA_ARGS__)

/* For several launches on one array, which would each ship it. Takes a ferry_in, ferry_out or ferry_inout, and returns
 * the pointer to use in such ranges until ferry_unbind: the array's own if this device's kernels reach it, and
 * otherwise scratch memory, to which an upload is queued. NULL, and the stream fails, on failure. */
FERRY_API void *ferry_bind_at(ferry_site site, ferry_stream *stream, ferry_arg range);
#define ferry_bind(...) ferry_bind_at(FERRY_HERE, __VA_ARGS__)

/* If `bound` is not the range's own pointer, queues its download, unless the range is a ferry_in, and frees it. */
FERRY_API ferry_status ferry_unbind_at(ferry_site site, ferry_stream *stream, void *bound, ferry_arg range);
#define ferry_unbind(...) ferry_unbind_at(FERRY_HERE, __VA_ARGS__)

/* ferry_launch(stream, kernel, grid, arguments...) takes 0 to 64 arguments, each evaluated once: numbers, pointers from
 * ferry_alloc or into such memory, and what <ferry/arguments.h> makes. ferry_launch_at takes a call site first. */
#define ferry_launch(...) ferry_launch_at(FERRY_HERE, __VA_ARGS__)

#ifdef __cplusplus

template <typename... Arguments>
inline ferry_status ferry_launch_at(ferry_site site, ferry_stream *stream, ferry_kernel *kernel, ferry_grid grid,
                                    Arguments... arguments)
{
    const ferry_arg args[] = {ferry_null(), ferry_arg_of(arguments)...};
    return ferry_launch_args_at(site, stream, kernel, grid, args + 1, sizeof...(arguments));
}

#else

#include <ferry/each.h>

/* The grid rides at the head of the variable arguments, and the array has a spare first element, because C11 allows
 * neither to be empty. */
#define FERRY_FIRST_(first, ...) first
#define ferry_launch_at(site, stream, kernel, ...)                                                 \
    ferry_launch_args_at(site, stream, kernel, FERRY_FIRST_(__VA_ARGS__, 0),                       \
                         &(const ferry_arg[]){ferry_null() FERRY_EACH_BUT_FIRST_(__VA_ARGS__)}[1], \
                         FERRY_COUNT_BUT_FIRST_(__VA_ARGS__))

#endif

#endif
