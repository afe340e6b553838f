#include "cuda/translate/addresses.h"

#include "cuda/translate/primitives.h"
#include "cuda/translate/variables.h"

enum {
    ALLOCATION_ALIGNMENT = 256 /* the most that CUDA promises */
};

/* `addresses` holds the pointers, and the numbers that have all or part of one. A constant variable is left out: it is
 * usually the text of a %s. */
static bool is_address(const table *addresses, LLVMValueRef value)
{
    if (LLVMIsAGlobalVariable(value))
        return !is_shared_variable(value) && !LLVMIsGlobalConstant(value);
    return table_find(addresses, value) != NULL;
}

static bool is_alignment_mask(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64 &&
           LLVMConstIntGetZExtValue(value) < ALLOCATION_ALIGNMENT;
}

static bool takes_address(const table *addresses, LLVMValueRef instruction, unsigned first)
{
    for (unsigned i = first; i < operand_count(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        /* A primitive only follows a pointer that it is given. */
        if (is_address(addresses, operand) && !(has_opcode(instruction, LLVMCall) && is_pointer(operand)))
            return true;
    }
    return false;
}

static bool makes_address(const table *addresses, LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
    case LLVMICmp:
    case LLVMURem:
    case LLVMSRem:
        return false;
    case LLVMGetElementPtr:
        return is_address(addresses, LLVMGetOperand(instruction, 0));
    case LLVMSub:
        return is_address(addresses, LLVMGetOperand(instruction, 0)) &&
               !is_address(addresses, LLVMGetOperand(instruction, 1));
    case LLVMAnd:
        return takes_address(addresses, instruction, 0) && !is_alignment_mask(LLVMGetOperand(instruction, 0)) &&
               !is_alignment_mask(LLVMGetOperand(instruction, 1));
    case LLVMCall: {
        const char *function = primitive_called_by(instruction).opencl;
        const bool compares = function && strcmp(function, "cuda_match") == 0;
        return !compares && takes_address(addresses, instruction, 0);
    }
    default:
        return takes_address(addresses, instruction, 0);
    }
}

static bool may_be_difference(LLVMValueRef instruction)
{
    return has_opcode(instruction, LLVMSub) && !LLVMIsAConstantInt(LLVMGetOperand(instruction, 1));
}

static bool add_addresses(arena *memory, table *addresses, LLVMValueRef kernel, bool of_differences)
{
    bool changed = false;
    EACH_INSTRUCTION (instruction, kernel) {
        if (may_be_difference(instruction) != of_differences || is_address(addresses, instruction) ||
            !makes_address(addresses, instruction))
            continue;
        *TABLE_ENTRY(memory, addresses, instruction, bool) = true;
        changed = true;
    }
    return changed;
}

bool stores_address(translator *state, LLVMValueRef kernel)
{
    table addresses = {0};
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        if (is_pointer(LLVMGetParam(kernel, i)) && !parameter_attribute(kernel, i, "byval"))
            *TABLE_ENTRY(state->memory, &addresses, LLVMGetParam(kernel, i), bool) = true;
    /* A subtraction is judged last, once it is known whether both sides are addresses. */
    for (bool changed = true; changed;)
        changed = add_addresses(state->memory, &addresses, kernel, false) ||
                  add_addresses(state->memory, &addresses, kernel, true);

    EACH_INSTRUCTION (instruction, kernel) {
        const bool is_atomic = has_opcode(instruction, LLVMAtomicRMW) || has_opcode(instruction, LLVMAtomicCmpXchg);
        if ((is_atomic && takes_address(&addresses, instruction, 1)) ||
            (has_opcode(instruction, LLVMStore) && is_address(&addresses, LLVMGetOperand(instruction, 0))))
            return true;
    }
    return false;
}
