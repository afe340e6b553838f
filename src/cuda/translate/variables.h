/* Where a module's variables lie, and what they hold at the start. */
#ifndef FERRY_CUDA_TRANSLATE_VARIABLES_H
#define FERRY_CUDA_TRANSLATE_VARIABLES_H

#include "cuda/translate/module.h"
#include "cuda/translate/translator.h"

/* Fills state->variables, and the segments, variables and relocations of `module`. */
void lay_out_variables(translator *state, cuda_module *module);

static inline bool is_shared_variable(LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) && LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == NVPTX_SHARED;
}

/* The bits of a floating-point or integer constant of up to 64 bits. */
uint64_t bits_of(const translator *state, LLVMValueRef number);

#endif
