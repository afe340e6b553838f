/* Infers the address spaces that each pointer of a kernel may point into. CUDA's pointers are generic, and those of
 * OpenCL 1.2 are not.
 *
 * A pointer that can be in only one space becomes an OpenCL pointer. Any other becomes an integer with a tag for its
 * space, as does one that is stored or cast to an integer. opencl/pointers.h defines that form. */
#ifndef FERRY_CUDA_TRANSLATE_SPACES_H
#define FERRY_CUDA_TRANSLATE_SPACES_H

#include "cuda/translate/translator.h"

/* A set of these is a space_set. */
enum {
    SPACE_GLOBAL = 1,
    SPACE_SHARED = 2,
    SPACE_PRIVATE = 4,
    SPACE_CONSTANT = 8
};
typedef unsigned space_set;

typedef struct {
    const translator *state;
    table sets;
    space_set escaped; /* those that a pointer from memory or from an integer may be in */
    table framed;      /* local variables whose addresses become integers, and which so lie in one array */
    bool needs_real_addresses;
} pointer_spaces;

pointer_spaces analyse_spaces(translator *state, LLVMValueRef kernel);

/* Never empty. */
space_set spaces_of(const pointer_spaces *spaces, LLVMValueRef pointer);

static inline bool is_one_space(space_set set)
{
    return (set & (set - 1)) == 0;
}

#endif
