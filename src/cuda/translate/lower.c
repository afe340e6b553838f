/* Constants, parameters and copies that need instructions of their own. */
#include "cuda/translate/passes.h"
#include "cuda/translate/primitives.h"

enum {
    LONGEST_EXPANDED_COPY = 16 /* in accesses */
};

typedef struct {
    translator *state;
    table expanded;
} expansion;

static bool is_index_variable(LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) && LLVMIsDeclaration(value) &&
           text_has_word("threadIdx blockIdx blockDim gridDim", name_of(value));
}

static LLVMValueRef make_index_variable(translator *state, LLVMValueRef variable)
{
    LLVMTypeRef word = LLVMInt32TypeInContext(state->context);
    LLVMTypeRef type = LLVMFunctionType(word, &word, 1, false);
    const char *symbol = arena_format(state->memory, "__ferry_%s", name_of(variable));
    LLVMValueRef read = LLVMGetNamedFunction(state->module, symbol);
    if (!read) {
        read = LLVMAddFunction(state->module, symbol, type);
        mark_as_pure(state, read);
    }
    LLVMValueRef copy = LLVMBuildAlloca(state->builder, LLVMArrayType2(word, 3), name_of(variable));
    for (unsigned side = 0; side < 3; side++) {
        LLVMValueRef index = LLVMConstInt(word, side, false);
        const char *name = arena_format(state->memory, "%s.%c", name_of(variable), "xyz"[side]);
        LLVMBuildStore(state->builder, LLVMBuildCall2(state->builder, type, read, &index, 1, name),
                       LLVMBuildInBoundsGEP2(state->builder, word, copy, &index, 1, ""));
    }
    return copy;
}

static LLVMValueRef expand(expansion *work, LLVMValueRef constant);

static LLVMValueRef expand_expression(expansion *work, LLVMValueRef constant)
{
    LLVMBuilderRef builder = work->state->builder;
    const unsigned count = operand_count(constant);
    LLVMValueRef *operands = ARENA_ARRAY(work->state->memory, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        operands[i] = expand(work, LLVMGetOperand(constant, i));
    /* The builder would fold constant operands back into an expression. */
    if (LLVMIsConstant(operands[0]))
        operands[0] = LLVMBuildFreeze(builder, operands[0], "");

    const LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(constant), operands[0], operands + 1, count - 1, "");
    if (opcode == LLVMAddrSpaceCast)
        return LLVMBuildPointerCast(builder, operands[0], LLVMTypeOf(constant), "");
    if (count == 1)
        return LLVMBuildCast(builder, opcode, operands[0], LLVMTypeOf(constant), "");
    return LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
}

/* The vectoriser makes one of two addresses that are stored side by side. */
static LLVMValueRef expand_vector(expansion *work, LLVMValueRef constant)
{
    bool has_expression = false;
    for (unsigned i = 0; i < operand_count(constant); i++)
        has_expression |= LLVMIsAConstantExpr(LLVMGetOperand(constant, i)) != NULL;
    if (!has_expression)
        return constant;
    LLVMValueRef vector = LLVMGetPoison(LLVMTypeOf(constant));
    for (unsigned i = 0; i < operand_count(constant); i++)
        vector = LLVMBuildInsertElement(work->state->builder, vector, expand(work, LLVMGetOperand(constant, i)),
                                        LLVMConstInt(LLVMInt32TypeInContext(work->state->context), i, false), "");
    return vector;
}

static LLVMValueRef expand(expansion *work, LLVMValueRef constant)
{
    if (LLVMIsAConstantVector(constant))
        return expand_vector(work, constant);
    if (!LLVMIsAConstantExpr(constant) && !is_index_variable(constant))
        return constant;
    LLVMValueRef *known = TABLE_ENTRY(work->state->memory, &work->expanded, constant, LLVMValueRef);
    if (!*known)
        *known = LLVMIsAConstantExpr(constant) ? expand_expression(work, constant)
                                               : make_index_variable(work->state, constant);
    return *known;
}

void expand_constants(translator *state, LLVMValueRef kernel)
{
    expansion work = {.state = state};
    LLVMPositionBuilderBefore(state->builder, first_instruction(kernel));
    LLVMSetCurrentDebugLocation2(state->builder, NULL);
    EACH_INSTRUCTION (instruction, kernel) {
        for (unsigned i = 0; i < operand_count(instruction); i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, i);
            LLVMValueRef expanded = expand(&work, operand);
            if (expanded != operand)
                LLVMSetOperand(instruction, i, expanded);
        }
    }
}

bool reads_only(LLVMValueRef user, LLVMValueRef pointer)
{
    return has_opcode(user, LLVMLoad) ||
           (primitive_called_by(user).kind == PRIMITIVE_COPY && LLVMGetOperand(user, 0) != pointer);
}

bool is_only_read(LLVMValueRef pointer)
{
    EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!reads_only(user, pointer) && !(has_opcode(user, LLVMGetElementPtr) && is_only_read(user)))
            return false;
    }
    return true;
}

void copy_changed_parameters(translator *state, LLVMValueRef kernel)
{
    LLVMPositionBuilderBefore(state->builder, first_instruction(kernel));
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        LLVMValueRef parameter = LLVMGetParam(kernel, i);
        LLVMAttributeRef by_value = parameter_attribute(kernel, i, "byval");
        if (!by_value || is_only_read(parameter))
            continue;
        LLVMTypeRef type = LLVMGetTypeAttributeValue(by_value);
        const unsigned alignment = alignment_of_parameter(state, kernel, i);
        LLVMValueRef copy = LLVMBuildAlloca(state->builder, type, name_of(parameter));
        LLVMSetAlignment(copy, alignment);
        LLVMReplaceAllUsesWith(parameter, copy);
        LLVMBuildMemCpy(state->builder, copy, alignment, parameter, alignment,
                        LLVMConstInt(LLVMInt64TypeInContext(state->context), size_of(state, type), false));
    }
}

static bool expand_copy(translator *state, LLVMValueRef copy)
{
    LLVMValueRef size = LLVMIsAConstantInt(LLVMGetOperand(copy, 2));
    const size_t bytes = size ? (size_t)LLVMConstIntGetZExtValue(size) : SIZE_MAX;
    const size_t to = alignment_of_argument(copy, 0);
    const size_t from = alignment_of_argument(copy, 1);
    const size_t step = alignment_at(to | from | 4, bytes);
    if (bytes / step > LONGEST_EXPANDED_COPY || !LLVMIsNull(LLVMGetOperand(copy, 3)))
        return false;

    LLVMPositionBuilderBefore(state->builder, copy);
    LLVMValueRef pieces[LONGEST_EXPANDED_COPY];
    for (size_t i = 0; i < bytes / step; i++) {
        pieces[i] = LLVMBuildLoad2(state->builder, LLVMIntTypeInContext(state->context, 8 * (unsigned)step),
                                   address_at(state, LLVMGetOperand(copy, 1), i * step), "piece");
        LLVMSetAlignment(pieces[i], (unsigned)alignment_at(from, i * step));
    }
    for (size_t i = 0; i < bytes / step; i++)
        LLVMSetAlignment(
            LLVMBuildStore(state->builder, pieces[i], address_at(state, LLVMGetOperand(copy, 0), i * step)),
            (unsigned)alignment_at(to, i * step));
    return true;
}

void expand_short_copies(translator *state, LLVMValueRef kernel)
{
    LLVMValueRef next = NULL;
    for (LLVMValueRef instruction = first_instruction(kernel); instruction; instruction = next) {
        next = next_instruction(instruction);
        if (primitive_called_by(instruction).kind == PRIMITIVE_COPY && expand_copy(state, instruction))
            LLVMInstructionEraseFromParent(instruction);
    }
}

LLVMTypeRef type_of_parameter(LLVMValueRef kernel, unsigned index)
{
    LLVMAttributeRef by_value = parameter_attribute(kernel, index, "byval");
    return by_value ? LLVMGetTypeAttributeValue(by_value) : LLVMTypeOf(LLVMGetParam(kernel, index));
}

unsigned alignment_of_parameter(const translator *state, LLVMValueRef kernel, unsigned index)
{
    LLVMAttributeRef stated = parameter_attribute(kernel, index, "align");
    if (stated && parameter_attribute(kernel, index, "byval"))
        return (unsigned)LLVMGetEnumAttributeValue(stated);
    return LLVMABIAlignmentOfType(state->layout, type_of_parameter(kernel, index));
}
