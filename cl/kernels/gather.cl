/* Gather and scatter. An element is `width` words of type WORD, which is 1 unless WIDE, and a thread moves words.
 * An index outside `bound` moves nothing, and leaves its position plus one in `fault`, if there is one. */
#include <ferry/kernels/runs.h>

#define NOWHERE ULONG_MAX

/* The word of the indexed array that goes with word `at` of the dense one. A negative index becomes a huge one. */
FERRY_INLINE ulong indexed_word(global const INDEX *indices, ulong at, ulong width, ulong bound)
{
    const ulong element = WIDE ? at / width : at;
    const ulong index = indices[element];
    return index >= bound ? NOWHERE : WIDE ? index * width + (at - element * width) : index;
}

FERRY_INLINE void move_words(global WORD *out, global const WORD *in, global const INDEX *indices, global ulong *fault,
                             ulong count, ulong width, ulong bound, bool gathers)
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
            for (ulong k = 0; k < width; k++)
                out[(gathers ? element : index) * width + k] = in[(gathers ? index : element) * width + k];
        } else if (fault) {
            *fault = element + 1;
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
        if (dense < end && indexed[v] != NOWHERE)
            out[gathers ? dense : indexed[v]] = moved[v];
        else if (dense < end && fault)
            *fault = (WIDE ? dense / width : dense) + 1;
    }
#endif
}

kernel BLOCK void gather(global WORD *out, global const WORD *in, global const INDEX *indices, global ulong *fault,
                         ulong count, ulong width, ulong bound)
{
    move_words(out, in, indices, fault, count, width, bound, true);
}

kernel BLOCK void scatter(global WORD *out, global const WORD *in, global const INDEX *indices, global ulong *fault,
                          ulong count, ulong width, ulong bound)
{
    move_words(out, in, indices, fault, count, width, bound, false);
}
