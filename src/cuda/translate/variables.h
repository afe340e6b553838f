/* Where a module's variables lie, and what they hold at the start. */
#ifndef FERRY_CUDA_TRANSLATE_VARIABLES_H
#define FERRY_CUDA_TRANSLATE_VARIABLES_H

#include "cuda/translate/module.h"
#include "cuda/translate/translator.h"

enum {
    WIDEST_ACCESS = 16 /* in bytes */
};

/* Programs read an array of floats as float4, whatever its own type asks for. So this raises a variable's alignment as
 * far as its size has a use for, up to `most`. */
size_t alignment_for_casts(size_t alignment, size_t bytes, size_t most);

/* Every `extern __shared__` array starts at one address, but LLVM takes two variables never to overlap. This makes one
 * of them all. */
void join_dynamic_shared_arrays(translator *state);

/* Fills state->variables, and the segments, variables and relocations of `module`. */
void lay_out_variables(translator *state, cuda_module *module);

static inline bool is_shared_variable(LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) && LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == NVPTX_SHARED;
}

/* Up to 64 bits of a floating-point or integer constant, from the bit `first` on. */
uint64_t bits_of(const translator *state, LLVMValueRef number, size_t first);

#endif
