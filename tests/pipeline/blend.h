/* The work that pipelines and teams are tested with, and a reference for it in plain C. */
#ifndef FERRY_TESTS_PIPELINE_BLEND_H
#define FERRY_TESTS_PIPELINE_BLEND_H

#include "support/testing.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    ferry_program *programs[FERRY_MAX_MEMBERS];
    size_t halo;
    size_t width;
    bool in_place;
    atomic_size_t chunks;
    atomic_size_t items[FERRY_MAX_MEMBERS];
} blend_job;

static inline ferry_program *blend_build(ferry_device *on)
{
    ferry_program *program = ferry_build_file(on, TEST_SOURCES "/pipeline/blend.cl", NULL);
    assert_made(program);
    return program;
}

/* One block size, because each costs a CPU driver a compile. */
static inline ferry_status blend_work(const ferry_chunk *chunk, void *user)
{
    blend_job *job = user;
    job->chunks++;
    job->items[chunk->member] += chunk->count;
    return ferry_launch(chunk->stream, ferry_kernel_get(job->programs[chunk->member], "blend"),
                        ferry_with_block(ferry_at_least(chunk->count * job->width), 64), chunk->arrays[!job->in_place],
                        chunk->arrays[0], chunk->first, chunk->count, chunk->before, chunk->after, job->halo,
                        job->width);
}

/* Leaves the sum of the first array's items in chunk->result. */
static inline ferry_status sum_work(const ferry_chunk *chunk, void *user)
{
    const blend_job *job = user;
    const uint32_t *own = (const uint32_t *)chunk->arrays[0] + chunk->before * job->width;
    return ferry_launch(chunk->stream, ferry_kernel_get(job->programs[chunk->member], "fold"), ferry_exactly(1),
                        chunk->result, own, chunk->count * job->width, 1, 0);
}

static inline uint32_t *random_items(size_t count, uint64_t seed)
{
    return random_bytes(count * sizeof(uint32_t), seed);
}

static inline uint32_t sum_in_c(const uint32_t *in, size_t count)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += in[i];
    return sum;
}

/* For free(). */
static inline uint32_t *blend_in_c(const blend_job *job, const uint32_t *in, size_t rows)
{
    uint32_t *out = random_items(rows * job->width, 0);
    for (size_t at = 0; at < rows * job->width; at++) {
        const size_t row = at / job->width;
        out[at] = (uint32_t)row;
        for (size_t near = row > job->halo ? row - job->halo : 0; near <= row + job->halo && near < rows; near++)
            out[at] = out[at] * 31 + in[near * job->width + at % job->width];
    }
    return out;
}

static inline void assert_blended(const blend_job *job, const uint32_t *out, const uint32_t *in, size_t rows)
{
    uint32_t *expected = blend_in_c(job, in, rows);
    size_t same = 0;
    while (same < rows * job->width && out[same] == expected[same])
        same++;
    free(expected);
    assert_int_equal(same, rows * job->width);
}

#endif
