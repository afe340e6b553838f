/* Pipelines: run your kernels over more data than the device holds, in chunks, with uploads, kernels and downloads
 * overlapped.
 *
 *     static ferry_status scale(const ferry_chunk *chunk, void *kernel)
 *     {
 *         const float *x = chunk->arrays[0];
 *         float *y = chunk->arrays[1];
 *         return ferry_launch(chunk->stream, kernel, ferry_at_least(chunk->count), y, x, chunk->count);
 *     }
 *
 *     ferry_pipeline(s, .arrays = {ferry_in(x, n), ferry_out(y, n)}, .work = scale, .user = kernel);
 *     ferry_wait(s);
 *
 * Work is counted in items. An item is one element of each array. If `count` is set, each array is divided into that
 * many equal rows, and an item is one row of each. */
#ifndef FERRY_PIPELINE_H
#define FERRY_PIPELINE_H

#include <ferry/arguments.h>

/* The most arrays in a pipeline, and the most chunks that it keeps on the device at once. */
#define FERRY_MAX_ARRAYS 12
#define FERRY_MAX_PIPELINE_DEPTH 16

/* The items from `first` to `first + count`, on a device. Owned by Ferry, which may add members at the end. */
typedef struct ferry_chunk {
    ferry_stream *stream; /* queue the work here */
    size_t first;
    size_t count; /* never 0 */
    /* The halo: how many items an input holds on either side of these. Fewer than asked for at the ends of the data. */
    size_t before;
    size_t after;
    /* Device memory, in the order in which the arrays were given. An array that is only read starts at item
     * `first - before`, and any other at item `first`. */
    void *const *arrays;
    size_t member; /* in a team, the index of the member that runs it; otherwise 0 */
    void *result;  /* in a team that reduces, device memory for this chunk's one value; otherwise NULL */
} ferry_chunk;

/* Queues the kernels for one chunk, and does not wait for them. Any status but FERRY_OK stops the whole run. */
typedef ferry_status ferry_work(const ferry_chunk *chunk, void *user);

typedef struct ferry_pipeline_options {
    size_t struct_size;
    ferry_work *work;
    void *user; /* for every function here */
    /* Made by ferry_in, ferry_out and ferry_inout, from any kind of memory, a mapped file included. An output may be
     * the same array as an input if there is no halo; any other overlap with an output is refused. */
    ferry_arg arrays[FERRY_MAX_ARRAYS];
    size_t count; /* of items; if left out, the first array's elements, or all that `produce` gives */
    size_t halo;  /* the neighbours that an item needs on each side, from every array that is only read */

    /* An optional source, whose items are first in a chunk's `arrays`. It writes up to `*count` items and sets `*count`
     * to how many it wrote. Zero ends the data. */
    ferry_status (*produce)(void *items, size_t *count, void *user);
    size_t produced_bytes; /* in one item */
    /* An optional sink, whose items are last in a chunk's `arrays`. It gets them in order. */
    ferry_status (*consume)(const void *items, size_t first, size_t count, void *user);
    size_t consumed_bytes; /* in one item */
    /* Called after each chunk: the first `done` items are complete. Any status but FERRY_OK cancels the rest. */
    ferry_status (*progress)(size_t done, void *user);

    size_t chunk;    /* the most items in a chunk; by default chosen by the size of the data and the free memory */
    size_t multiple; /* every chunk starts at a multiple of this many items */
    unsigned depth;  /* the chunks on the device at once, up to FERRY_MAX_PIPELINE_DEPTH; by default 4, if they fit */
} ferry_pipeline_options;

/* Queues a pipeline as one command of the stream. The arrays are read and written in stream order, and must stay alive
 * until the pipeline has finished. `work` gets the chunks in order, on this same stream, so it can accumulate. The
 * chunks take at most half the free device memory, if one item fits in that.
 *
 * Every callback runs on the calling thread, before the call returns. So with `produce`, `consume` or `progress` the
 * call lasts as long as the work. Without them it only queues, and waits only if it reaches FERRY_QUEUE_DEPTH. Any
 * error, a callback's too, fails the stream, and the outputs beyond the last `done` are then unspecified. */
FERRY_API ferry_status ferry_pipeline_at(ferry_site site, ferry_stream *stream, const ferry_pipeline_options *options);
#define ferry_pipeline(stream, ...)                                                 \
    ferry_pipeline_at(FERRY_HERE, stream,                                           \
                      FERRY_KEEP_ZERO_(ferry_pipeline_options, count, #__VA_ARGS__, \
                                       FERRY_WRITABLE_OPTIONS_(ferry_pipeline_options, __VA_ARGS__)))

#endif
