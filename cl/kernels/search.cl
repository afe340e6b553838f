/* Binary searches. A thread takes RUN keys through the same steps together, so that their loads overlap, and does that
 * VECTORS times. */
#include <ferry/kernels/runs.h>

#include <ferry/kernels/key_order.h>

kernel BLOCK void search(global INDEX *out, global const KEY *in, ulong count, global const KEY *sorted,
                         POSITION sorted_count, KEY flip, uint passes_equal, uint wants_equal)
{
    for (uint v = 0; v < VECTORS; v++) {
        const ulong first = ((ulong)get_group_id(0) * VECTORS + v) * RUN * THREADS + get_local_id(0);
        if (first >= count)
            return;
        KEY keys[RUN];
        POSITION found[RUN]; /* the answer is from here to `left` further on */
        UNROLLED
        for (uint k = 0; k < RUN; k++) {
            keys[k] = ordered(in[first + k * THREADS < count ? first + k * THREADS : first], flip);
            found[k] = 0;
        }
        for (POSITION left = sorted_count; left > 0; left /= 2) {
            const POSITION step = left - left / 2;
            UNROLLED
            for (uint k = 0; k < RUN; k++) {
                const KEY middle = ordered(sorted[found[k] + step - 1], flip);
                found[k] += (middle < keys[k]) | (passes_equal & (middle == keys[k])) ? step : 0;
            }
        }
        UNROLLED
        for (uint k = 0; k < RUN; k++) {
            if (wants_equal && found[k] < sorted_count && ordered(sorted[found[k]], flip) != keys[k])
                found[k] = sorted_count;
            if (first + k * THREADS < count)
                out[first + k * THREADS] = found[k];
        }
    }
}
