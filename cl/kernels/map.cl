/* out[i] = the caller's expression. `out` may be one of the inputs, so a thread loads all before it stores. */
#include <ferry/kernels/inputs.h>

#ifdef FAMILY_CPU

FERRY_INLINE void map_strip(global VALUE *out, const inputs *from, ulong first, ulong end)
{
    ulong missed = 0;
    VECTORISED
    for (ulong i = first; i < end; i++)
        out[i] = VALUE_AT_I;
    REPORT_MISSED;
}

#if SHIFTS > 0

/* Short, so that few elements share a strip with the ends of a table. */
#define STRIP 1024

/* False, with nothing done, if an index may leave its table. */
FERRY_INLINE bool map_shifted_strip(global VALUE *out, const inputs *from, ulong first, ulong end)
{
    ulong missed = 0, shifts[SHIFTS];
    ulong i = first;
    if (!ferry_expression_find_shifts(ARGUMENTS(ELEMENT_ARGUMENT), end - first, shifts))
        return false;
    VECTORISED
    for (; i < end; i++)
        out[i] = ferry_expression_shifted(ARGUMENTS(ELEMENT_ARGUMENT), shifts);
    REPORT_MISSED;
    return true;
}

#endif

FERRY_INLINE void map_tile(global VALUE *out, const inputs *from, ulong first, ulong count)
{
    const ulong end = min(first + TILE, count);
#if SHIFTS > 0
    for (; first < end; first += STRIP) {
        if (!map_shifted_strip(out, from, first, min(first + STRIP, end)))
            map_strip(out, from, first, min(first + STRIP, end));
    }
#else
    map_strip(out, from, first, end);
#endif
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
