#include "cuda/translate/spaces.h"

#include "cuda/translate/addresses.h"
#include "cuda/translate/primitives.h"
#include "cuda/translate/variables.h"

/* Empty for an undefined pointer, and while the analysis has not reached one. */
static space_set known_spaces(const pointer_spaces *spaces, LLVMValueRef pointer)
{
    if (LLVMIsAInstruction(pointer) || LLVMIsAArgument(pointer)) {
        const space_set *set = table_find(&spaces->sets, pointer);
        return set ? *set : 0;
    }
    if (LLVMIsUndef(pointer))
        return 0;
    if (is_shared_variable(pointer))
        return SPACE_SHARED;
    if (table_find(&spaces->state->literals, pointer))
        return SPACE_CONSTANT;
    /* NULL counts as global, because 0 is a good address in a GPU's other spaces. */
    const cuda_variable *variable = table_find(&spaces->state->variables, pointer);
    return variable && variable->segment == CUDA_SEGMENT_CONSTANT ? SPACE_CONSTANT : SPACE_GLOBAL;
}

space_set spaces_of(const pointer_spaces *spaces, LLVMValueRef pointer)
{
    const space_set set = known_spaces(spaces, pointer);
    return set ? set : SPACE_GLOBAL;
}

static bool passes_pointers_on(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMGetElementPtr:
    case LLVMAddrSpaceCast:
    case LLVMBitCast:
    case LLVMFreeze:
    case LLVMPHI:
    case LLVMSelect:
        return true;
    default:
        return false;
    }
}

static space_set spaces_of_operands(const pointer_spaces *spaces, LLVMValueRef instruction)
{
    space_set set = 0;
    const unsigned count = operand_count(instruction) - has_opcode(instruction, LLVMCall);
    for (unsigned i = 0; i < count; i++)
        if (is_pointer(LLVMGetOperand(instruction, i)))
            set |= known_spaces(spaces, LLVMGetOperand(instruction, i));
    return set;
}

static space_set spaces_made_by(const pointer_spaces *spaces, LLVMValueRef instruction)
{
    if (has_opcode(instruction, LLVMAlloca))
        return SPACE_PRIVATE;
    if (passes_pointers_on(instruction))
        return spaces_of_operands(spaces, instruction);
    return primitive_called_by(instruction).kind == PRIMITIVE_MESSAGES ? SPACE_GLOBAL : spaces->escaped;
}

/* The pointer that the instruction puts in memory or makes an integer of, or NULL. */
static LLVMValueRef escaping_pointer(LLVMValueRef instruction)
{
    LLVMValueRef value = NULL;
    if (has_opcode(instruction, LLVMStore) || has_opcode(instruction, LLVMPtrToInt))
        value = LLVMGetOperand(instruction, 0);
    else if (has_opcode(instruction, LLVMAtomicRMW) || has_opcode(instruction, LLVMAtomicCmpXchg))
        value = LLVMGetOperand(instruction, operand_count(instruction) - 1);
    return value && is_pointer(value) ? value : NULL;
}

static bool widen(space_set *set, space_set more)
{
    const bool changes = (more & ~*set) != 0;
    *set |= more;
    return changes;
}

static void put_in_frame(arena *memory, pointer_spaces *spaces, LLVMValueRef pointer)
{
    if (!is_pointer(pointer) || !(known_spaces(spaces, pointer) & SPACE_PRIVATE) ||
        table_find(&spaces->framed, pointer))
        return;
    *TABLE_ENTRY(memory, &spaces->framed, pointer, bool) = true;
    if (passes_pointers_on(pointer))
        for (unsigned i = 0; i < operand_count(pointer); i++)
            put_in_frame(memory, spaces, LLVMGetOperand(pointer, i));
}

static bool needs_real_addresses(const pointer_spaces *spaces, LLVMValueRef instruction)
{
    if (has_opcode(instruction, LLVMStore))
        return escaping_pointer(instruction) && (spaces_of(spaces, LLVMGetOperand(instruction, 1)) & SPACE_GLOBAL);
    return is_pointer(instruction) && !passes_pointers_on(instruction) && !has_opcode(instruction, LLVMAlloca) &&
           !has_opcode(instruction, LLVMCall);
}

static void note_integer_pointers(arena *memory, pointer_spaces *spaces, LLVMValueRef instruction)
{
    if (escaping_pointer(instruction))
        put_in_frame(memory, spaces, escaping_pointer(instruction));
    if (is_pointer(instruction) && !is_one_space(known_spaces(spaces, instruction)))
        put_in_frame(memory, spaces, instruction);
    const bool compares = has_opcode(instruction, LLVMICmp) || primitive_called_by(instruction).kind == PRIMITIVE_MOVE;
    if (compares && !is_one_space(spaces_of_operands(spaces, instruction))) {
        put_in_frame(memory, spaces, LLVMGetOperand(instruction, 0));
        put_in_frame(memory, spaces, LLVMGetOperand(instruction, 1));
    }
    spaces->needs_real_addresses |= needs_real_addresses(spaces, instruction);
}

pointer_spaces analyse_spaces(translator *state, LLVMValueRef kernel)
{
    pointer_spaces spaces = {.state = state, .escaped = SPACE_GLOBAL};
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        *TABLE_ENTRY(state->memory, &spaces.sets, LLVMGetParam(kernel, i), space_set) =
            parameter_attribute(kernel, i, "byval") ? SPACE_PRIVATE : SPACE_GLOBAL;

    for (bool changed = true; changed;) {
        changed = false;
        EACH_INSTRUCTION (instruction, kernel) {
            if (is_pointer(instruction))
                changed |= widen(TABLE_ENTRY(state->memory, &spaces.sets, instruction, space_set),
                                 spaces_made_by(&spaces, instruction));
            /* As a number, a pointer to constant memory is a global one. */
            if (escaping_pointer(instruction))
                changed |= widen(&spaces.escaped,
                                 known_spaces(&spaces, escaping_pointer(instruction)) & (SPACE_SHARED | SPACE_PRIVATE));
        }
    }
    EACH_INSTRUCTION (instruction, kernel)
        note_integer_pointers(state->memory, &spaces, instruction);
    spaces.needs_real_addresses |= stores_address(state, kernel);
    return spaces;
}
