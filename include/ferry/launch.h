/* Launches: a kernel, a grid of threads, and arguments that are checked against the kernel's own signature.
 *
 *     ferry_launch(s, blur, ferry_at_least(width, height), ferry_out(dst, n), ferry_in(src, n), width, height, 0.5); */
#ifndef FERRY_LAUNCH_H
#define FERRY_LAUNCH_H

#include <ferry/arguments.h>
#include <ferry/base.h>

/* The threads of a launch, in one to three dimensions. Unlike CUDA's grid, it counts threads and not blocks. Make one
 * with the macros below. An empty grid runs nothing and succeeds, and a grid has at most 2^31 - 1 blocks. */
typedef struct ferry_grid {
    size_t threads[3];
    size_t block[3];
    size_t offset[3];
    unsigned dimensions;
    bool round_up;
    bool has_block;
} ferry_grid;

/* The functions behind the macros below, for other languages. `round_up` is true for ferry_at_least and false for
 * ferry_exactly. Give an unused dimension a size of 1 and an offset of 0. */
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
/* A grid by its number of blocks and the threads in each, as in CUDA: (blocks, threads), (bx, by, tx, ty) or (bx, by,
 * bz, tx, ty, tz). The second is <<<dim3(bx, by), dim3(tx, ty)>>>. */
#define ferry_blocks(...)                                                                                 \
    FERRY_SEVENTH_(__VA_ARGS__, FERRY_BLOCKS_3D_, FERRY_BLOCKS_ODD_, FERRY_BLOCKS_2D_, FERRY_BLOCKS_ODD_, \
                   FERRY_BLOCKS_1D_, FERRY_BLOCKS_ODD_, 0)                                                \
    (__VA_ARGS__)
/* Sets the block to (x[, y[, z]]) threads. Without this, Ferry uses the kernel's reqd_work_group_size, or the block
 * that ferry_tune chose, or else picks one. It does not pick one for a kernel that uses local memory: that launch is
 * refused. */
#define ferry_with_block(grid, ...) ferry_grid_with_block(grid, FERRY_XYZ_(__VA_ARGS__, 1, 1, 1))
/* Starts get_global_id at (x[, y[, z]]). */
#define ferry_with_offset(grid, ...) ferry_grid_with_offset(grid, FERRY_XYZ_(__VA_ARGS__, 0, 0, 0))

/* The most arguments in one launch. */
#define FERRY_MAX_ARGUMENTS 64

/* Queues a kernel with an array of arguments, and returns at once. On some drivers, a program's first launch with a
 * pointer into the middle of an allocation compiles a variant of the program.
 * If an argument does not match its parameter, nothing runs, and the stream fails with a message that names it. */
FERRY_API ferry_status ferry_launch_args_at(ferry_site site, ferry_stream *stream, ferry_kernel *kernel,
                                            ferry_grid grid, const ferry_arg *args, size_t count);
#define ferry_launch_args(...) ferry_launch_args_at(FERRY_HERE, __VA_ARGS__)

/* Copies a host array to the device once for several launches. Takes a ferry_in, ferry_out or ferry_inout, and returns
 * the pointer to use in such ranges until ferry_unbind. That is the array itself if this device's kernels can access
 * it. Otherwise it is scratch memory, and an upload is queued unless the range is a ferry_out. On failure it returns
 * NULL and fails the stream. */
FERRY_API void *ferry_bind_at(ferry_site site, ferry_stream *stream, ferry_arg range);
#define ferry_bind(...) ferry_bind_at(FERRY_HERE, __VA_ARGS__)

/* Ends a ferry_bind of the same range. If `bound` is scratch memory, this queues its download, unless the range is a
 * ferry_in, and frees it. */
FERRY_API ferry_status ferry_unbind_at(ferry_site site, ferry_stream *stream, void *bound, ferry_arg range);
#define ferry_unbind(...) ferry_unbind_at(FERRY_HERE, __VA_ARGS__)

/* ferry_launch(stream, kernel, grid, arguments...) is ferry_launch_args with 0 to 64 arguments in place of the array.
 * Each is evaluated once, and is a number, an image, a pointer into device, mapped, managed or mirrored memory, or what
 * <ferry/arguments.h> makes. ferry_launch_at takes a call site first. */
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

/* The grid is the first of the variable arguments, and the array has a spare first element, because C11 allows neither
 * to be empty. */
#define FERRY_FIRST_(first, ...) first
#define ferry_launch_at(site, stream, kernel, ...)                                                 \
    ferry_launch_args_at(site, stream, kernel, FERRY_FIRST_(__VA_ARGS__, 0),                       \
                         &(const ferry_arg[]){ferry_null() FERRY_EACH_BUT_FIRST_(__VA_ARGS__)}[1], \
                         FERRY_COUNT_BUT_FIRST_(__VA_ARGS__))

#endif

#endif
