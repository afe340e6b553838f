#include "algorithms/tile.h"

#include "base/numbers.h"

enum {
    CPU_RUN = 16,
    GPU_ACCESS_BYTES = 16,
    GPU_MOST_VECTORS = 16,
    LEAST_THREADS = 64 /* the widest warp */
};

tile_shape tile_fit(const job *work, size_t threads, size_t vectors, size_t widest)
{
    if (work->family == FERRY_FAMILY_CPU)
        return (tile_shape){.threads = 1, .vectors = vectors, .run = CPU_RUN};
    /* Emulated warps cost barriers for each vector, which a CPU driver takes long to compile. */
    const bool is_emulated =
        work->family == FERRY_FAMILY_FAST && (!work->library->has_native_warps || work->info->kind == FERRY_CPU);
    return (tile_shape){
        .threads = job_block_threads(work, larger(threads, LEAST_THREADS)),
        .vectors = smaller(vectors, is_emulated ? 2 : GPU_MOST_VECTORS),
        .run = GPU_ACCESS_BYTES / widest,
    };
}

static size_t local_bytes(const job *work, const tile_shape *tile, size_t bytes_each, size_t accumulator_bytes)
{
    /* See tile_scan.h. One spare row of slots covers its padding. */
    const size_t slots_each = work->family == FERRY_FAMILY_FAST ? 1 : tile->vectors + 2;
    return tile_elements(tile) * bytes_each + tile->threads * slots_each * larger(accumulator_bytes, sizeof(uint32_t));
}

void tile_limit(const job *work, tile_shape *tile, size_t most, size_t local_bytes_each, size_t accumulator_bytes)
{
    if (work->family == FERRY_FAMILY_CPU)
        return;
    tile->vectors = larger(1, smaller(tile->vectors, most / tile->run));
    while (local_bytes(work, tile, local_bytes_each, accumulator_bytes) > work->info->local_memory_bytes &&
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
}
