/* The state of one translation, and its error messages.
 *
 * translate.c runs the steps in order. First, for the whole module:
 *   passes.c, indirect.c     link the bitcode and inline every call
 *   lower.c, aggregates.c    leave only instructions that OpenCL C can express
 *   lockstep.c               synchronises races that NVIDIA's warps hide
 *   variables.c              lays out the device variables
 * Then, for each kernel:
 *   flow.c                   finds its loops
 *   spaces.c                 finds the address spaces of its pointers
 *   divergence.c             finds whether its threads stay together
 *   kernel.c                 writes it as OpenCL C, through the files that writer.h lists */
#ifndef FERRY_CUDA_TRANSLATE_TRANSLATOR_H
#define FERRY_CUDA_TRANSLATE_TRANSLATOR_H

#include "cuda/translate/arena.h"
#include "cuda/translate/ir.h"

#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>

typedef struct {
    arena *memory;
    const char *header_folder;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetMachineRef machine;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder;
    table variables; /* a cuda_variable for each global variable that lies in a segment */
    table literals;  /* those of them that each kernel spells out instead */
    table bounds;    /* a launch_bounds for each kernel */
    text errors;
    unsigned error_count;
} translator;

typedef struct {
    unsigned max_threads;
    unsigned min_blocks;
} launch_bounds;

typedef struct {
    const char *file; /* not terminated */
    unsigned file_length;
    unsigned line; /* 0 if it is not known */
} source_place;

/* Of an instruction, a function or a variable. For inlined code, the innermost place that the user wrote. */
source_place place_of(const translator *state, LLVMValueRef value);

/* Adds an error at the place of `value`. The translation goes on, to find the others. */
void refuse(translator *state, LLVMValueRef value, const char *format, ...) FERRY_PRINTF_(3);

/* A function's or a variable's name as the user wrote it, without its scope and template arguments. */
const char *plain_name(translator *state, LLVMValueRef value);

static inline size_t size_of(const translator *state, LLVMTypeRef type)
{
    return (size_t)LLVMABISizeOfType(state->layout, type);
}

/* The alignment of an address that is `offset` bytes past one with `alignment`. */
static inline size_t alignment_at(size_t alignment, size_t offset)
{
    return (alignment | offset) & -(alignment | offset);
}

static inline LLVMValueRef address_at(translator *state, LLVMValueRef pointer, size_t offset)
{
    LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(state->context), offset, false);
    return LLVMBuildInBoundsGEP2(state->builder, LLVMInt8TypeInContext(state->context), pointer, &index, 1, "");
}

/* These three take a struct, an array or a vector. */
static inline unsigned member_count(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return LLVMCountStructElementTypes(type);
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind ? LLVMGetArrayLength(type) : LLVMGetVectorSize(type);
}

static inline LLVMTypeRef member_type(LLVMTypeRef type, unsigned member)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, member)
                                                       : LLVMGetElementType(type);
}

static inline size_t member_offset(const translator *state, LLVMTypeRef type, unsigned member)
{
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return (size_t)LLVMOffsetOfElement(state->layout, type, member);
    return member * size_of(state, LLVMGetElementType(type));
}

#endif
