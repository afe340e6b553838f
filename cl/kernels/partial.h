/* The reduction of some of the elements. With WITH_INDEX it also says where its minimum or maximum first stands. */
#ifndef FERRY_KERNELS_PARTIAL_H
#define FERRY_KERNELS_PARTIAL_H

#include <ferry/kernels/operator.h>

#define NO_INDEX ULONG_MAX

typedef struct {
    accumulator value;
#if WITH_INDEX
    ulong index;
#endif
} partial;

FERRY_INLINE partial partial_at(accumulator value, ulong index)
{
    partial made;
    made.value = value;
#if WITH_INDEX
    made.index = index;
#endif
    return made;
}

FERRY_INLINE partial no_elements(void)
{
    return partial_at(identity(), NO_INDEX);
}

FERRY_INLINE partial one_element(accumulator value, ulong index)
{
    return partial_at(admit(value), IS_FLOAT && value != value ? NO_INDEX : index);
}

FERRY_INLINE partial merge(partial a, partial b)
{
#if WITH_INDEX
    const bool takes_b = BEATS(b.value, a.value) | ((b.value == a.value) & (b.index < a.index));
    return partial_at(takes_b ? b.value : a.value, takes_b ? b.index : a.index);
#else
    return partial_at(combine(a.value, b.value), 0);
#endif
}

FERRY_INLINE partial load_partial(global const accumulator *values, global const ulong *indices, ulong at)
{
    return partial_at(values[at], WITH_INDEX ? indices[at] : 0);
}

FERRY_INLINE void store_partial(global accumulator *values, global ulong *indices, ulong at, partial result)
{
    values[at] = result.value;
#if WITH_INDEX
    indices[at] = result.index;
#endif
}

#endif
