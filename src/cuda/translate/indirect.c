/* OpenCL C has no pointers to functions. But the module is the whole program, so a virtual or indirect call can only
 * reach a function of its type whose address is taken somewhere. */
#include "cuda/translate/passes.h"

uint64_t address_of_function(LLVMValueRef function)
{
    /* By the name, so that an address from another module means the same function or none. It is even, since the
     * lowest bit of a pointer to a member function marks a virtual one. */
    uint64_t hash = 0xCBF29CE484222325U;
    for (const char *letter = name_of(function); *letter; letter++)
        hash = (hash ^ (unsigned char)*letter) * 0x100000001B3U;
    return (hash >> 8 | 1) << 2;
}

static bool has_address_taken(LLVMValueRef function)
{
    EACH_USE (use, function) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!has_opcode(user, LLVMCall) || LLVMGetOperandUse(user, operand_count(user) - 1) != use)
            return true;
    }
    return false;
}

/* Ends the current block with `if (address == target) return target(arguments)`, and starts another. */
static void add_choice(translator *state, LLVMValueRef dispatcher, LLVMValueRef target, LLVMValueRef *parameters)
{
    LLVMBuilderRef builder = state->builder;
    const unsigned count = LLVMCountParams(target);
    LLVMBasicBlockRef then = LLVMAppendBasicBlockInContext(state->context, dispatcher, "chosen");
    LLVMBasicBlockRef otherwise = LLVMAppendBasicBlockInContext(state->context, dispatcher, "other");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, parameters[count], target, "is"), then, otherwise);
    LLVMPositionBuilderAtEnd(builder, then);
    LLVMValueRef result = LLVMBuildCall2(builder, LLVMGlobalGetValueType(target), target, parameters, count, "");
    if (kind_of(result) == LLVMVoidTypeKind)
        LLVMBuildRetVoid(builder);
    else
        LLVMBuildRet(builder, result);
    LLVMPositionBuilderAtEnd(builder, otherwise);
}

/* A function that takes the arguments of `type` and then an address. */
static LLVMValueRef make_dispatcher(translator *state, LLVMTypeRef type, const table *targets)
{
    const unsigned count = LLVMCountParamTypes(type);
    LLVMTypeRef *types = ARENA_ARRAY(state->memory, LLVMTypeRef, count + 1);
    LLVMGetParamTypes(type, types);
    types[count] = LLVMPointerTypeInContext(state->context, 0);
    LLVMValueRef dispatcher =
        LLVMAddFunction(state->module, DISPATCHER_NAME, LLVMFunctionType(LLVMGetReturnType(type), types, count + 1, 0));
    LLVMValueRef *parameters = ARENA_ARRAY(state->memory, LLVMValueRef, count + 1);
    LLVMGetParams(dispatcher, parameters);

    LLVMPositionBuilderAtEnd(state->builder, LLVMAppendBasicBlockInContext(state->context, dispatcher, "first"));
    LLVMSetCurrentDebugLocation2(state->builder, NULL);
    EACH_FUNCTION (function, state->module)
        if (table_find(targets, function) && LLVMGlobalGetValueType(function) == type)
            add_choice(state, dispatcher, function, parameters);
    LLVMValueRef trap = LLVMGetIntrinsicDeclaration(state->module, LLVMLookupIntrinsicID("llvm.trap", 9), NULL, 0);
    LLVMBuildCall2(state->builder, LLVMGlobalGetValueType(trap), trap, NULL, 0, "");
    LLVMBuildUnreachable(state->builder);
    return dispatcher;
}

static LLVMValueRef call_through(translator *state, LLVMValueRef call, LLVMValueRef dispatcher)
{
    /* A call's last operand is what it calls. */
    const unsigned count = operand_count(call);
    LLVMValueRef *arguments = ARENA_ARRAY(state->memory, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetOperand(call, i);
    LLVMPositionBuilderBefore(state->builder, call);
    LLVMValueRef direct =
        LLVMBuildCall2(state->builder, LLVMGlobalGetValueType(dispatcher), dispatcher, arguments, count, "");
    LLVMReplaceAllUsesWith(call, direct);
    LLVMInstructionEraseFromParent(call);
    return direct;
}

static bool is_indirect_call(LLVMValueRef instruction)
{
    if (!has_opcode(instruction, LLVMCall))
        return false;
    LLVMValueRef callee = LLVMGetCalledValue(instruction);
    return !LLVMIsAFunction(callee) && !LLVMIsAInlineAsm(callee) &&
           !LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(instruction));
}

bool dispatch_indirect_calls(translator *state)
{
    table targets = {0};
    EACH_FUNCTION (function, state->module)
        if (!is_kernel(function) && has_address_taken(function))
            *TABLE_ENTRY(state->memory, &targets, function, bool) = true;

    table dispatchers = {0};
    EACH_FUNCTION (function, state->module) {
        EACH_INSTRUCTION (instruction, function) {
            if (!is_indirect_call(instruction))
                continue;
            LLVMTypeRef type = LLVMGetCalledFunctionType(instruction);
            LLVMValueRef *dispatcher = TABLE_ENTRY(state->memory, &dispatchers, type, LLVMValueRef);
            if (!*dispatcher)
                *dispatcher = make_dispatcher(state, type, &targets);
            instruction = call_through(state, instruction, *dispatcher);
        }
    }
    return dispatchers.count > 0;
}
