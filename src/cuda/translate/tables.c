/* Tables of constants. NVIDIA's compiler folds their values into the code once it has unrolled the loops that read
 * them, so the driver must be shown the values too. */
#include "cuda/translate/passes.h"
#include "cuda/translate/primitives.h"

static bool is_table(LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) && LLVMIsGlobalConstant(value) && !LLVMIsDeclaration(value) &&
           !LLVMIsExternallyInitialized(value);
}

bool may_become_constant(LLVMValueRef value, unsigned depth)
{
    if (LLVMIsConstant(value) || depth == 0)
        return true;
    if (!LLVMIsAInstruction(value) || has_opcode(value, LLVMLoad) || has_opcode(value, LLVMCall))
        return false;
    for (unsigned i = 0; i < operand_count(value); i++)
        if (!may_become_constant(LLVMGetOperand(value, i), depth - 1))
            return false;
    return true;
}

static bool is_read_at_constant_places(LLVMValueRef pointer)
{
    EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        const LLVMOpcode opcode = opcode_of(user);
        const bool derives = opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || opcode == LLVMFreeze;
        for (unsigned i = 1; derives && i < operand_count(user); i++)
            if (!may_become_constant(LLVMGetOperand(user, i), 4))
                return false;
        if (derives ? !is_read_at_constant_places(user) : !reads_only(user, pointer))
            return false;
    }
    return true;
}

bool is_foldable_table(LLVMValueRef global)
{
    return is_table(global) && is_read_at_constant_places(global);
}

/* The memcpy that fills a local array from a table, if nothing else writes it; or NULL. */
static LLVMValueRef only_filling_of(const translator *state, LLVMValueRef array)
{
    LLVMValueRef filling = NULL;
    EACH_USE (use, array) {
        LLVMValueRef user = LLVMGetUser(use);
        const primitive_kind kind = primitive_called_by(user).kind;
        if (kind == PRIMITIVE_HINT || reads_only(user, array) ||
            (has_opcode(user, LLVMGetElementPtr) && is_only_read(user)))
            continue;
        if (filling || kind != PRIMITIVE_COPY)
            return NULL;
        filling = user;
    }
    if (!filling || !LLVMIsConstant(LLVMGetOperand(filling, 1)))
        return NULL;
    LLVMValueRef source = LLVMGetOperand(filling, 1);
    if (opcode_of(source) == LLVMAddrSpaceCast)
        source = LLVMGetOperand(source, 0);
    const bool is_whole = is_table(source) &&
                          size_of(state, LLVMGlobalGetValueType(source)) >= size_of(state, LLVMGetAllocatedType(array));
    return is_whole && LLVMIsAConstantInt(LLVMGetOperand(array, 0)) &&
                   LLVMConstIntGetZExtValue(LLVMGetOperand(array, 0)) == 1
               ? filling
               : NULL;
}

void read_tables_in_place(translator *state, LLVMValueRef kernel)
{
    EACH_INSTRUCTION (array, kernel) {
        LLVMValueRef filling = has_opcode(array, LLVMAlloca) ? only_filling_of(state, array) : NULL;
        if (!filling)
            continue;
        LLVMValueRef source = LLVMGetOperand(filling, 1);
        if (LLVMGetAlignment(base_of(source)) < LLVMGetAlignment(array))
            LLVMSetAlignment(base_of(source), LLVMGetAlignment(array));
        LLVMUseRef next = NULL;
        for (LLVMUseRef use = LLVMGetFirstUse(array); use; use = next) {
            next = LLVMGetNextUse(use);
            if (LLVMGetUser(use) == filling || primitive_called_by(LLVMGetUser(use)).kind == PRIMITIVE_HINT)
                LLVMInstructionEraseFromParent(LLVMGetUser(use));
        }
        LLVMReplaceAllUsesWith(array, source);
    }
}
