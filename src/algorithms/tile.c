#include "algorithms/tile.h"

#include "base/numbers.h"

enum {
    CPU_RUN = 16,
    GPU_ACCESS_BYTES = 16,
    GPU_MOST_VECTORS = 16,
    WIDE_BLOCK_THREADS = 512,
    LEAST_THREADS = 64 /* the widest warp */
};

tile_shape tile_fit(const job *work, size_t threads, size_t vectors, size_t widest)
{
    if (work->family == FERRY_FAMILY_CPU)
        return (tile_shape){.threads = 1, .vectors = vectors, .run = CPU_RUN};
    /* A CPU driver takes long to compile many vectors, and only tests take this family there. */
    const bool is_emulated =
        work->family == FERRY_FAMILY_FAST && (!work->library->has_native_warps || work->info->kind == FERRY_CPU);
    return (tile_shape){
        .threads = job_block_threads(work, larger(threads, LEAST_THREADS)),
        .vectors = smaller(vectors, is_emulated ? 2 : GPU_MOST_VECTORS),
        .run = larger(2, GPU_ACCESS_BYTES / widest),
    };
}

bool tile_has_few_registers(const job *work)
{
    return work->info->thread_registers > 0 && work->info->thread_registers < 128;
}

size_t tile_registers(const job *work)
{
    if (work->info->thread_registers == 0)
        return 32;
    return tile_has_few_registers(work) ? work->info->thread_registers / 8 : 64;
}

static size_t local_bytes(const tile_shape *tile, size_t bytes_each, size_t accumulator_bytes)
{
    /* See tile_scan.h. Two spare rows of slots cover its padding, emulated warps and the chain's notes. */
    const size_t slots_each = tile->vectors + 2;
    return tile_elements(tile) * bytes_each + tile->threads * slots_each * larger(accumulator_bytes, sizeof(uint32_t)) +
           TILE_BLOCK_OPERATIONS_BYTES;
}

void tile_limit(const job *work, tile_shape *tile, size_t most, size_t local_bytes_each, size_t accumulator_bytes)
{
    if (work->family == FERRY_FAMILY_CPU)
        return;
    const size_t vectors = larger(1, smaller(tile->vectors, most / tile->run));
    /* A short tile spends its time on the chain, so more threads make up for the elements that each one loses. */
    if (vectors < tile->vectors && tile_has_few_registers(work))
        tile->threads = job_block_threads(work, larger(tile->threads, WIDE_BLOCK_THREADS));
    tile->vectors = vectors;
    while (local_bytes(tile, local_bytes_each, accumulator_bytes) > work->info->local_memory_bytes &&
           tile->threads > LEAST_THREADS) {
        if (tile->vectors > 1)
            tile->vectors--;
        else
            tile->threads /= 2;
    }
}

void tile_define(variant *source, const tile_shape *tile)
{
    variant_define_number(source, "THREADS", tile->threads);
    variant_define_number(source, "VECTORS", tile->vectors);
    variant_define_number(source, "RUN", tile->run);
    source->hints.span = tile_elements(tile);
}
