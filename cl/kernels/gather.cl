/* Gather and scatter. An element is `width` words of type WORD, which is 1 unless WIDE, and a thread moves words.
 * An index outside `bound` moves nothing, and is a fault.
 *
 * The words of two elements that a scatter sends to one place could mix. So if WIDE, `claim` first leaves the number of
 * one such element in `owners`, and only that one moves. */
#include <ferry/kernels/fault.h>
#include <ferry/kernels/runs.h>

#define NOWHERE ULONG_MAX

/* The word of the indexed array that goes with word `at` of the dense one. A negative index becomes a huge one. */
FERRY_INLINE ulong indexed_word(global const INDEX *indices, ulong at, ulong width, ulong bound)
{
    const ulong element = WIDE ? at / width : at;
    const ulong index = indices[element];
    return index >= bound ? NOWHERE : WIDE ? index * width + (at - element * width) : index;
}

FERRY_INLINE bool may_move(global const uint *owners, ulong index, ulong element, bool gathers)
{
    return !WIDE || gathers || owners[index] == (uint)element;
}

FERRY_INLINE void move_words(global WORD *out, global const WORD *in, global const INDEX *indices,
                             global const uint *owners, FAULT_PARAMETERS(outside), ulong count, ulong width,
                             ulong bound, bool gathers)
{
#ifdef FAMILY_CPU
    if (!WIDE)
        width = 1;
    /* The elements that start among this thread's words. */
    const ulong first = (ulong)get_group_id(0) * VECTORS + width - 1;
    const ulong end = min((first + VECTORS) / width, count);
    for (ulong element = first / width; element < end; element++) {
        const ulong index = indices[element];
        if (index < bound) {
            const ulong words = may_move(owners, index, element, gathers) ? width : 0;
            for (ulong k = 0; k < words; k++)
                out[(gathers ? element : index) * width + k] = in[(gathers ? index : element) * width + k];
        } else {
            REPORT_FAULT(outside, element);
        }
    }
#else
    /* In three steps, so that all of a thread's loads are in flight together. */
    const ulong first = (ulong)get_group_id(0) * THREADS * VECTORS + get_local_id(0);
    const ulong end = count * width;
    ulong indexed[VECTORS];
    WORD moved[VECTORS];
    UNROLLED
    for (uint v = 0; v < VECTORS; v++)
        indexed[v] = indexed_word(indices, min(first + v * THREADS, end - 1), width, bound);
    UNROLLED
    for (uint v = 0; v < VECTORS; v++)
        moved[v] = indexed[v] == NOWHERE ? 0 : in[gathers ? indexed[v] : min(first + v * THREADS, end - 1)];
    UNROLLED
    for (uint v = 0; v < VECTORS; v++) {
        const ulong dense = first + v * THREADS;
        const ulong element = WIDE ? dense / width : dense;
        if (dense < end && indexed[v] != NOWHERE) {
            if (may_move(owners, indices[element], element, gathers))
                out[gathers ? dense : indexed[v]] = moved[v];
        } else if (dense < end) {
            REPORT_FAULT(outside, element);
        }
    }
#endif
}

kernel BLOCK void gather(global WORD *out, global const WORD *in, global const INDEX *indices,
                         FAULT_PARAMETERS(outside), ulong count, ulong width, ulong bound)
{
    move_words(out, in, indices, 0, FAULT_ARGUMENTS(outside), count, width, bound, true);
}

kernel BLOCK void scatter(global WORD *out, global const WORD *in, global const INDEX *indices,
                          FAULT_PARAMETERS(outside), ulong count, ulong width, ulong bound, global const uint *owners)
{
    move_words(out, in, indices, owners, FAULT_ARGUMENTS(outside), count, width, bound, false);
}

#if WIDE
kernel BLOCK void claim(global uint *owners, global const INDEX *indices, ulong count, ulong bound)
{
    const ulong share = (count + get_num_groups(0) - 1) / get_num_groups(0);
    const ulong end = min((get_group_id(0) + 1) * share, count);
    for (ulong element = get_group_id(0) * share + get_local_id(0); element < end; element += THREADS) {
        const ulong index = indices[element];
        if (index < bound)
            owners[index] = (uint)element;
    }
}
#endif
