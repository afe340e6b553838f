/* Reductions as a fixed tree: each block reduces one span to a partial result, and further passes reduce those. */
#include <ferry/kernels/inputs.h>
#include <ferry/kernels/partial.h>
#ifdef FAMILY_CPU
#include <ferry/kernels/reduce_cpu.h>
#else
#include <ferry/kernels/reduce_gpu.h>
#endif

kernel BLOCK void reduce_inputs(global ACCUMULATOR *out, global ulong *index, ulong count, uint span, ulong first_index,
                                ulong8 words, global const uchar *in0, global const uchar *in1, global const uchar *in2,
                                global const uchar *in3, global const uchar *in4, global const uchar *in5,
                                global const uchar *in6, global const uchar *in7)
{
    REDUCE_BEGIN(space);
    const inputs from = INPUTS_FROM_PARAMETERS;
    const ulong block = get_group_id(0);
    partial total = reduce_team(space, reduce_share(&from, block * span, min((block + 1) * span, count)), THREADS);
#if WITH_INDEX
    INDEX_OF(total) += INDEX_OF(total) == NO_INDEX ? 0 : from.first_index;
#endif
    if (get_local_id(0) == 0)
        store_partial(out, index, block, total);
}

/* A thread takes BATCH at a time: their loads overlap, and rounding errors pile up more slowly. */
#define BATCH 16

kernel BLOCK void reduce_partials(global ACCUMULATOR *out, global ulong *index, ulong count, uint span,
                                  global const ACCUMULATOR *values, global const ulong *indices)
{
    REDUCE_BEGIN(space);
    const ulong block = get_group_id(0);
    const uint length = min((ulong)span, count - block * span);
    partial mine = no_elements();
    for (uint first = get_local_id(0); first < length; first += BATCH * THREADS) {
        partial batch = no_elements();
        UNROLLED
        for (uint k = 0; k < BATCH; k++) {
            const uint at = first + k * THREADS;
            const partial loaded = load_partial(values, indices, block * span + min(at, length - 1));
            batch = merge(batch, at < length ? loaded : no_elements());
        }
        mine = merge(mine, batch);
    }
    const partial total = reduce_team(space, mine, THREADS);
    if (get_local_id(0) == 0)
        store_partial(out, index, block, total);
}
