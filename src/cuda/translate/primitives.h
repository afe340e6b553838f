/* The functions that device code may call without defining them. */
#ifndef FERRY_CUDA_TRANSLATE_PRIMITIVES_H
#define FERRY_CUDA_TRANSLATE_PRIMITIVES_H

#include "cuda/translate/ir.h"

typedef enum {
    PRIMITIVE_NONE,         /* not a call, or one of anything else */
    PRIMITIVE_HINT,         /* for optimisers only */
    PRIMITIVE_OPENCL,       /* declared in the namespace __ferry_cl */
    PRIMITIVE_THREAD_INDEX, /* takes a dimension */
    PRIMITIVE_GRID,         /* likewise, and is the same throughout a block */
    PRIMITIVE_BARRIER,
    PRIMITIVE_BARRIER_COUNT,
    PRIMITIVE_WARP, /* takes a mask of lanes, a word from each, and perhaps more */
    PRIMITIVE_ACTIVE_MASK,
    PRIMITIVE_LOCKSTEP, /* synchronises the lanes that are active here */
    PRIMITIVE_FENCE,
    PRIMITIVE_ATOMIC,
    PRIMITIVE_CLOCK,
    PRIMITIVE_COPY,
    PRIMITIVE_MOVE,
    PRIMITIVE_FILL,
    PRIMITIVE_MESSAGES,     /* the address of the cuda_messages */
    PRIMITIVE_PRINTED_TEXT, /* makes a pointer of the argument of a %s */
    PRIMITIVE_ASSERT,
    PRIMITIVE_TRAP
} primitive_kind;

typedef struct {
    primitive_kind kind;
    const char *opencl; /* the function that does it, where the kind has several */
} primitive;

primitive primitive_named(const char *symbol);
primitive primitive_called_by(LLVMValueRef instruction);

#define LOCKSTEP_SYMBOL "__ferry_lockstep"
/* How the symbols of the namespace __ferry_cl begin. */
#define OPENCL_NAMESPACE "_ZN10__ferry_cl"

#endif
