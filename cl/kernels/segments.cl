/* A reduction for each segment, whatever their lengths. reduce_spans reduces each aligned span that lies wholly inside
 * a segment; reduce_segments then has at most two spans of elements to read for any segment, and those results.
 * The bounds are offsets of type OFFSET, or without that multiples of `length`. */
#include <ferry/kernels/fault.h>
#include <ferry/kernels/inputs.h>
#include <ferry/kernels/partial.h>
#ifdef FAMILY_CPU
#include <ferry/kernels/reduce_cpu.h>
#else
#include <ferry/kernels/reduce_gpu.h>
#endif

/* A negative offset becomes a huge one. */
FERRY_INLINE ulong bound_at(global const uchar *offsets, ulong length, ulong k)
{
#ifdef OFFSET
    return ((global const OFFSET *)offsets)[k];
#else
    return k * length;
#endif
}

FERRY_INLINE ulong end_of_segment_with(global const uchar *offsets, ulong length, ulong segments, ulong i)
{
#ifdef OFFSET
    ulong low = 0;
    for (ulong high = segments; low < high;) {
        const ulong middle = (low + high) / 2;
        if (bound_at(offsets, length, middle) > i)
            high = middle;
        else
            low = middle + 1;
    }
    return bound_at(offsets, length, low);
#else
    return (i / length + 1) * length;
#endif
}

kernel BLOCK void reduce_spans(global ACCUMULATOR *values, global ulong *indices, global const uchar *offsets,
                               ulong length, ulong segments, uint span_bits, INPUT_PARAMETERS)
{
    REDUCE_BEGIN(space);
    const inputs from = INPUTS_FROM_PARAMETERS;
    const ulong block = get_group_id(0);
    const ulong first = block << span_bits;
    const ulong end = (block + 1) << span_bits;
    const bool is_inside = end_of_segment_with(offsets, length, segments, first) >= end;
    const partial total = reduce_team(space, reduce_share(&from, first, is_inside ? end : first), THREADS);
    if (get_local_id(0) == 0)
        store_partial(values, indices, block, total);
}

FERRY_INLINE partial reduce_edge(const inputs *from, ulong first, ulong end, uint member, uint team_size)
{
#ifdef FAMILY_CPU
    return reduce_share(from, first, end);
#else
    partial total = no_elements();
    ulong i = first + member;
    for (; i + 3 * team_size < end; i += 4 * team_size) {
        UNROLLED
        for (uint k = 0; k < 4; k++)
            total = merge(total, one_element(value_at(from, i + k * team_size), i + k * team_size));
    }
    for (; i < end; i += team_size)
        total = merge(total, one_element(value_at(from, i), i));
    return total;
#endif
}

FERRY_INLINE partial reduce_segment(const inputs *from, global const accumulator *values, global const ulong *indices,
                                    ulong first, ulong end, uint span_bits, uint member, uint team_size)
{
    const ulong first_span = (first + (1U << span_bits) - 1) >> span_bits;
    const ulong end_span = end >> span_bits;
    const bool has_spans = first_span < end_span;
    partial total = reduce_edge(from, first, has_spans ? first_span << span_bits : end, member, team_size);
    if (!has_spans)
        return total;
    for (ulong span = first_span + member; span < end_span; span += team_size)
        total = merge(total, load_partial(values, indices, span));
    return merge(total, reduce_edge(from, end_span << span_bits, end, member, team_size));
}

/* On a GPU, 2^share_bits threads share a segment. On a CPU, as many segments share a thread. */
kernel BLOCK void reduce_segments(global ACCUMULATOR *out, global ulong *index, FAULT_PARAMETERS(falling),
                                  global const ACCUMULATOR *values, global const ulong *indices,
                                  global const uchar *offsets, ulong length, ulong segments, ulong count,
                                  uint span_bits, uint share_bits, INPUT_PARAMETERS)
{
    REDUCE_BEGIN(space);
    const inputs from = INPUTS_FROM_PARAMETERS;
#ifdef FAMILY_CPU
    const uint team_size = 1, member = 0;
    const ulong first_segment = (ulong)get_group_id(0) << share_bits;
    for (ulong k = first_segment; k < min(first_segment + (1U << share_bits), segments); k++)
#else
    const uint team_size = 1U << share_bits, member = get_local_id(0) & (team_size - 1);
    const ulong k = ((ulong)get_group_id(0) * THREADS + get_local_id(0)) >> share_bits;
#endif
    {
        partial mine = no_elements();
        if (k < segments) {
            const ulong first = bound_at(offsets, length, k);
            const ulong end = bound_at(offsets, length, k + 1);
            if (first <= end && end <= count)
                mine = reduce_segment(&from, values, indices, first, end, span_bits, member, team_size);
            else
                REPORT_FAULT(falling, k);
        }
        const partial total = reduce_team(space, mine, team_size);
        if (k < segments && member == 0)
            store_partial(out, index, k, total);
    }
}
