/* The caller's expression, and the inputs that it reads. The host defines
 *     EACH_INPUT(ARRAY, STRIDED, TABLE, SCALAR, SCALAR_IN)   one of them, with (slot, type, parameter), for each input
 *     CHECKS_INDICES                                         if the expression can miss a table
 *     ferry_expression(inputs..., i)                         of type VALUE
 *     SHIFTS                                                 for a map on a CPU: see shifts.h
 * A kernel ends its parameters with INPUT_PARAMETERS. */
#ifndef FERRY_KERNELS_INPUTS_H
#define FERRY_KERNELS_INPUTS_H

#include <ferry/kernels/fault.h>
#include <ferry/kernels/runs.h>

#define NOTHING(slot, T, parameter)

/* The size is a table's length, or a stride in elements. */
#define MEMORY_PARAMETER(slot, T, parameter) , global const uchar *parameter
#define SIZED_PARAMETERS(slot, T, parameter) , global const uchar *parameter, ulong size##slot
#define SCALAR_PARAMETER(slot, T, parameter) , T parameter
#define EACH_PARAMETER \
    EACH_INPUT(MEMORY_PARAMETER, SIZED_PARAMETERS, SIZED_PARAMETERS, SCALAR_PARAMETER, MEMORY_PARAMETER)

#define ARRAY_MEMBER(slot, T, parameter) global const T *in##slot;
#define SIZED_MEMBERS(slot, T, parameter) \
    global const T *in##slot;             \
    ulong size##slot;
#define SCALAR_MEMBER(slot, T, parameter) T in##slot;
typedef struct {
    EACH_INPUT(ARRAY_MEMBER, SIZED_MEMBERS, SIZED_MEMBERS, SCALAR_MEMBER, SCALAR_MEMBER)
    ulong first_index; /* of element 0, where the arrays are a part of the caller's */
#ifdef CHECKS_INDICES
    global ulong *missed;
#endif
} inputs;

#define ARRAY_START(slot, T, parameter) (global const T *)parameter,
#define SIZED_START(slot, T, parameter) (global const T *)parameter, size##slot,
#define SCALAR_START(slot, T, parameter) parameter,
#define SCALAR_IN_START(slot, T, parameter) *(global const T *)parameter,
#define EACH_START EACH_INPUT(ARRAY_START, SIZED_START, SIZED_START, SCALAR_START, SCALAR_IN_START)

#ifdef CHECKS_INDICES
#define INPUT_PARAMETERS ulong first_index EACH_PARAMETER, FAULT_PARAMETERS(missed)
#define INPUTS_FROM_PARAMETERS                                   \
    {                                                            \
        EACH_START first_index, missed_words + missed_number - 1 \
    }
#define INDEX_ARGUMENTS(i) from->first_index + (i), from->first_index + (i), &missed
#define REPORT_MISSED \
    if (missed != 0)  \
    *from->missed = missed
#else
#define INPUT_PARAMETERS ulong first_index EACH_PARAMETER
#define INPUTS_FROM_PARAMETERS \
    {                          \
        EACH_START first_index \
    }
#define INDEX_ARGUMENTS(i) from->first_index + (i)
#define REPORT_MISSED
#endif

/* Only the arrays come in parts. */
#define STRIDED_ARGUMENT(slot, T, parameter) from->in##slot[(from->first_index + i) * from->size##slot],
#define TABLE_ARGUMENTS(slot, T, parameter) from->in##slot, from->size##slot,
#define SCALAR_ARGUMENT(slot, T, parameter) from->in##slot,
#define ARGUMENTS(ELEMENT) \
    EACH_INPUT(ELEMENT, STRIDED_ARGUMENT, TABLE_ARGUMENTS, SCALAR_ARGUMENT, SCALAR_ARGUMENT) INDEX_ARGUMENTS(i)
#define EXPRESSION(ELEMENT) ferry_expression(ARGUMENTS(ELEMENT))

/* Where a variable `missed` starts as 0, and REPORT_MISSED follows. */
#define ELEMENT_ARGUMENT(slot, T, parameter) from->in##slot[i],
#define VALUE_AT_I EXPRESSION(ELEMENT_ARGUMENT)

FERRY_INLINE VALUE value_at(const inputs *from, ulong i)
{
    ulong missed = 0;
    const VALUE value = VALUE_AT_I;
    REPORT_MISSED;
    return value;
}

FERRY_INLINE bool inputs_start_runs(const inputs *from)
{
#define IS_ALIGNED(slot, T, parameter) STARTS_RUN(from->in##slot) &&
    return EACH_INPUT(IS_ALIGNED, NOTHING, NOTHING, NOTHING, NOTHING) true;
}

/* The values of the whole run that starts at `first`. */
FERRY_INLINE void run_at(const inputs *from, ulong first, VALUE *values)
{
#define LOADED_RUN(slot, T, parameter) const RUN_OF(T) run##slot = {LOAD_RUN(T, from->in##slot + first)};
#define RUN_ARGUMENT(slot, T, parameter) run##slot.at[k],
    EACH_INPUT(LOADED_RUN, NOTHING, NOTHING, NOTHING, NOTHING)
    ulong missed = 0;
    UNROLLED
    for (uint k = 0; k < RUN; k++) {
        const ulong i = first + k;
        values[k] = EXPRESSION(RUN_ARGUMENT);
    }
    REPORT_MISSED;
}

#endif
