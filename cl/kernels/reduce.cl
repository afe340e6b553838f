/* Reductions as a fixed tree: each block reduces one span to a partial result, and further passes reduce those.
 * With FINISHES, the block that ends last can make the second pass itself, in the same order. */
#include <ferry/kernels/arrival.h>
#include <ferry/kernels/inputs.h>
#include <ferry/kernels/partial.h>
#ifdef FAMILY_CPU
#include <ferry/kernels/reduce_cpu.h>
#else
#include <ferry/kernels/reduce_gpu.h>
#endif

FERRY_INLINE partial reduce_span(reduce_space space, const inputs *from, ulong count, uint span)
{
    const ulong block = get_group_id(0);
    partial total = reduce_team(space, reduce_share(from, block * span, min((block + 1) * span, count)), THREADS);
#if WITH_INDEX
    INDEX_OF(total) += INDEX_OF(total) == NO_INDEX ? 0 : from->first_index;
#endif
    return total;
}

/* A thread takes BATCH at a time: their loads overlap, and rounding errors grow more slowly. */
#define BATCH 16

FERRY_INLINE partial reduce_again(reduce_space space, global const accumulator *values, global const ulong *indices,
                                  ulong start, uint length)
{
    partial mine = no_elements();
    for (uint first = get_local_id(0); first < length; first += BATCH * THREADS) {
        partial batch = no_elements();
        UNROLLED
        for (uint k = 0; k < BATCH; k++) {
            const uint at = first + k * THREADS;
            const partial loaded = load_partial(values, indices, start + min(at, length - 1));
            batch = merge(batch, at < length ? loaded : no_elements());
        }
        mine = merge(mine, batch);
    }
    return reduce_team(space, mine, THREADS);
}

#if FINISHES

/* `zeros` has a counter, then room for each block's value, then for its index. */
kernel BLOCK void reduce_inputs(global ACCUMULATOR *out, global ulong *index, ulong count, uint span,
                                global ulong *zeros, uint finishes, INPUT_PARAMETERS)
{
    REDUCE_BEGIN(space);
    local uint shared;
    const inputs from = INPUTS_FROM_PARAMETERS;
    const uint blocks = get_num_groups(0);
    global accumulator *values = finishes ? (global accumulator *)(zeros + 1) : out;
    global ulong *indices = finishes ? zeros + 1 + blocks : index;
    const partial total = reduce_span(space, &from, count, span);
    if (get_local_id(0) == 0)
        store_partial(values, indices, get_group_id(0), total);
    if (!finishes || !is_last_to_arrive((global uint *)zeros, &shared))
        return;

    const partial whole = reduce_again(space, values, indices, 0, blocks);
    if (get_local_id(0) == 0)
        store_partial(out, index, 0, whole);
    for (uint at = get_local_id(0); at < blocks; at += THREADS)
        store_partial(values, indices, at, partial_at(0, 0));
}

#else

kernel BLOCK void reduce_inputs(global ACCUMULATOR *out, global ulong *index, ulong count, uint span, INPUT_PARAMETERS)
{
    REDUCE_BEGIN(space);
    const inputs from = INPUTS_FROM_PARAMETERS;
    const partial total = reduce_span(space, &from, count, span);
    if (get_local_id(0) == 0)
        store_partial(out, index, get_group_id(0), total);
}

#endif

kernel BLOCK void reduce_partials(global ACCUMULATOR *out, global ulong *index, ulong count, uint span,
                                  global const ACCUMULATOR *values, global const ulong *indices)
{
    REDUCE_BEGIN(space);
    const ulong block = get_group_id(0);
    const partial total = reduce_again(space, values, indices, block * span, min((ulong)span, count - block * span));
    if (get_local_id(0) == 0)
        store_partial(out, index, block, total);
}
