/* out[i] = the caller's expression. `out` may be one of the inputs, so a thread loads all before it stores. */
#include <ferry/kernels/inputs.h>

#ifdef FAMILY_CPU

FERRY_INLINE void map_tile(global VALUE *out, const inputs *from, ulong first, ulong count)
{
    const ulong end = min(first + TILE, count);
    ulong missed = 0;
    /* No element depends on another, even in place. */
#pragma clang loop vectorize(assume_safety) vectorize_width(RUN)
    for (ulong i = first; i < end; i++)
        out[i] = VALUE_AT_I;
    REPORT_MISSED;
}

#else

typedef RUN_OF(VALUE) value_run;

FERRY_INLINE void map_tile(global VALUE *out, const inputs *from, ulong first, ulong count)
{
    const uint thread = get_local_id(0);
    if (first + TILE > count) {
        for (ulong i = first + thread; i < count; i += THREADS)
            out[i] = value_at(from, i);
    } else if (STARTS_RUN(out) && inputs_start_runs(from)) {
        value_run values[VECTORS];
        UNROLLED
        for (uint v = 0; v < VECTORS; v++)
            run_at(from, first + (v * THREADS + thread) * RUN, values[v].at);
        UNROLLED
        for (uint v = 0; v < VECTORS; v++)
            STORE_RUN(VALUE, out + first + (v * THREADS + thread) * RUN, values[v].whole);
    } else {
        VALUE values[VECTORS * RUN];
        UNROLLED
        for (uint k = 0; k < VECTORS * RUN; k++)
            values[k] = value_at(from, first + thread + k * THREADS);
        UNROLLED
        for (uint k = 0; k < VECTORS * RUN; k++)
            out[first + thread + k * THREADS] = values[k];
    }
}

#endif

kernel BLOCK void map(global VALUE *out, ulong count, INPUT_PARAMETERS)
{
    const inputs from = INPUTS_FROM_PARAMETERS;
    map_tile(out, &from, (ulong)get_group_id(0) * TILE, count);
}
