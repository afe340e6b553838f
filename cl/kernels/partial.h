/* The reduction of some of the elements. With WITH_INDEX it also says where its minimum or maximum first stands. */
#ifndef FERRY_KERNELS_PARTIAL_H
#define FERRY_KERNELS_PARTIAL_H

#include <ferry/kernels/operator.h>

#define NO_INDEX ULONG_MAX

/* Not a struct: in an unrolled loop, Mesa 25 loses writes to the first member of one that is then copied whole. */
#if WITH_INDEX

typedef ulong2 partial;

FERRY_INLINE partial partial_at(accumulator value, ulong index)
{
    return (partial)(bits_of(value), index);
}

#define VALUE_OF(result) from_bits((result).s0)
#define INDEX_OF(result) ((result).s1)

#else

typedef accumulator partial;

FERRY_INLINE partial partial_at(accumulator value, ulong index)
{
    return value;
}

#define VALUE_OF(result) (result)

#endif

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
    const bool takes_b = BEATS(VALUE_OF(b), VALUE_OF(a)) | ((VALUE_OF(b) == VALUE_OF(a)) & (INDEX_OF(b) < INDEX_OF(a)));
    return partial_at(takes_b ? VALUE_OF(b) : VALUE_OF(a), takes_b ? INDEX_OF(b) : INDEX_OF(a));
#else
    return partial_at(combine(VALUE_OF(a), VALUE_OF(b)), 0);
#endif
}

FERRY_INLINE partial load_partial(global const accumulator *values, global const ulong *indices, ulong at)
{
    return partial_at(values[at], WITH_INDEX ? indices[at] : 0);
}

FERRY_INLINE void store_partial(global accumulator *values, global ulong *indices, ulong at, partial result)
{
    values[at] = VALUE_OF(result);
#if WITH_INDEX
    indices[at] = INDEX_OF(result);
#endif
}

#endif
