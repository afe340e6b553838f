/* The shape of the work that one block does: the host's side of cl/kernels/runs.h. */
#ifndef FERRY_ALGORITHMS_TILE_H
#define FERRY_ALGORITHMS_TILE_H

#include "algorithms/variant.h"

/* The most local memory that <ferry/block.h> promises to take. */
#define TILE_BLOCK_OPERATIONS_BYTES 2304

typedef struct {
    size_t threads;
    size_t vectors; /* runs for each thread */
    size_t run;     /* neighbouring elements in one access */
} tile_shape;

/* Fits tuned values to the device. `widest` is the largest element that the kernel moves, in bytes. */
tile_shape tile_fit(const job *work, size_t threads, size_t vectors, size_t widest);
/* Whether a kernel that suits most GPUs would spill on this one. */
bool tile_has_few_registers(const job *work);
/* The 32-bit registers that a GPU thread can spend on elements. */
size_t tile_registers(const job *work);
/* Holds a GPU thread to `most` elements, which stay in its registers, and a tile to the device's local memory. */
void tile_limit(const job *work, tile_shape *tile, size_t most, size_t local_bytes_each, size_t accumulator_bytes);
void tile_define(variant *source, const tile_shape *tile);

static inline size_t tile_elements(const tile_shape *tile)
{
    return tile->threads * tile->vectors * tile->run;
}

#endif
