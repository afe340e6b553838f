/* The caller's expression, and the inputs that it reads. The host defines
 *     EACH_INPUT(ARRAY, SCALAR, SCALAR_IN)   one of the three, with (slot, type), for each input
 *     ferry_expression(inputs..., i)          of type VALUE
 * A kernel ends its parameters with `ulong first_index, ulong8 words` and the pointers in0 to in7. A slot's word has
 * its scalar's bits. */
#ifndef FERRY_KERNELS_INPUTS_H
#define FERRY_KERNELS_INPUTS_H

#include <ferry/kernels/runs.h>

#define NOTHING(slot, T)

#define ARRAY_MEMBER(slot, T) global const T *in##slot;
#define SCALAR_MEMBER(slot, T) T in##slot;
typedef struct {
    EACH_INPUT(ARRAY_MEMBER, SCALAR_MEMBER, SCALAR_MEMBER)
    ulong first_index; /* of element 0, where the arrays are a part of the caller's */
} inputs;

#define FROM_BITS_char(word) (char)(word)
#define FROM_BITS_uchar(word) (uchar)(word)
#define FROM_BITS_short(word) (short)(word)
#define FROM_BITS_ushort(word) (ushort)(word)
#define FROM_BITS_int(word) (int)(word)
#define FROM_BITS_uint(word) (uint)(word)
#define FROM_BITS_long(word) (long)(word)
#define FROM_BITS_ulong(word) (word)
#define FROM_BITS_float(word) as_float((uint)(word))
#define FROM_BITS_double(word) as_double(word)

#define ARRAY_PARAMETER(slot, T) (global const T *)in##slot,
#define SCALAR_PARAMETER(slot, T) FROM_BITS_##T(words.s##slot),
#define SCALAR_IN_PARAMETER(slot, T) *(global const T *)in##slot,
#define INPUTS_FROM_PARAMETERS                                                         \
    {                                                                                  \
        EACH_INPUT(ARRAY_PARAMETER, SCALAR_PARAMETER, SCALAR_IN_PARAMETER) first_index \
    }

#define SCALAR_ARGUMENT(slot, T) from->in##slot,

FERRY_INLINE VALUE value_at(const inputs *from, ulong i)
{
#define ELEMENT_ARGUMENT(slot, T) from->in##slot[i],
    return ferry_expression(EACH_INPUT(ELEMENT_ARGUMENT, SCALAR_ARGUMENT, SCALAR_ARGUMENT) from->first_index + i);
}

FERRY_INLINE bool inputs_start_runs(const inputs *from)
{
#define IS_ALIGNED(slot, T) STARTS_RUN(from->in##slot) &&
    return EACH_INPUT(IS_ALIGNED, NOTHING, NOTHING) true;
}

/* The values of the whole run that starts at `first`. */
FERRY_INLINE void run_at(const inputs *from, ulong first, VALUE *values)
{
#define LOADED_RUN(slot, T) const RUN_OF(T) run##slot = {LOAD_RUN(T, from->in##slot + first)};
#define RUN_ARGUMENT(slot, T) run##slot.at[k],
    EACH_INPUT(LOADED_RUN, NOTHING, NOTHING)
    UNROLLED
    for (uint k = 0; k < RUN; k++)
        values[k] =
            ferry_expression(EACH_INPUT(RUN_ARGUMENT, SCALAR_ARGUMENT, SCALAR_ARGUMENT) from->first_index + first + k);
}

#endif
