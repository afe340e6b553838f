/* Short forms of common queries in LLVM's C API. */
#ifndef FERRY_CUDA_TRANSLATE_IR_H
#define FERRY_CUDA_TRANSLATE_IR_H

#include "cuda/translate/prefix.h"

#include <llvm-c/Core.h>

#include <stdbool.h>
#include <string.h>

/* NVPTX's numbers for the address spaces of variables. */
enum {
    NVPTX_SHARED = 3,
    NVPTX_CONSTANT = 4
};

/* The function's instructions in turn. The body must not erase the one that it is given. */
#define EACH_INSTRUCTION(name, function) \
    for (LLVMValueRef name = first_instruction(function); (name); (name) = next_instruction(name))
#define EACH_FUNCTION(name, module) \
    for (LLVMValueRef name = LLVMGetFirstFunction(module); (name); (name) = LLVMGetNextFunction(name))
#define EACH_IN_BLOCK(name, block) \
    for (LLVMValueRef name = LLVMGetFirstInstruction(block); (name); (name) = LLVMGetNextInstruction(name))
#define EACH_USE(name, value) for (LLVMUseRef name = LLVMGetFirstUse(value); (name); (name) = LLVMGetNextUse(name))

static inline LLVMValueRef first_instruction(LLVMValueRef function)
{
    LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(function);
    return entry ? LLVMGetFirstInstruction(entry) : NULL;
}

static inline LLVMValueRef next_instruction(LLVMValueRef instruction)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    if (next)
        return next;
    LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

static inline const char *name_of(LLVMValueRef value)
{
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

static inline bool has_opcode(LLVMValueRef value, LLVMOpcode opcode)
{
    return LLVMGetInstructionOpcode(value) == opcode;
}

static inline LLVMTypeKind kind_of(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value));
}

static inline bool is_pointer(LLVMValueRef value)
{
    return kind_of(value) == LLVMPointerTypeKind;
}

static inline unsigned operand_count(LLVMValueRef value)
{
    return (unsigned)LLVMGetNumOperands(value);
}

static inline unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static inline LLVMAttributeRef parameter_attribute(LLVMValueRef function, unsigned index, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, index + 1, attribute_kind(name));
}

static inline size_t alignment_of_argument(LLVMValueRef call, unsigned index)
{
    LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(call, index + 1, attribute_kind("align"));
    return alignment ? (size_t)LLVMGetEnumAttributeValue(alignment) : 1;
}

/* Whether a node of metadata, which may be NULL, is that string. */
static inline bool is_string(LLVMValueRef node, const char *expected)
{
    unsigned length = 0;
    const char *string = node ? LLVMGetMDString(node, &length) : NULL;
    return string && length == strlen(expected) && memcmp(string, expected, length) == 0;
}

/* That of an instruction or a constant expression, or 0. */
static inline LLVMOpcode opcode_of(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

/* What a pointer was made from by offsets and casts alone. */
static inline LLVMValueRef base_of(LLVMValueRef pointer)
{
    while (opcode_of(pointer) == LLVMGetElementPtr || opcode_of(pointer) == LLVMAddrSpaceCast ||
           opcode_of(pointer) == LLVMFreeze)
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

#endif
