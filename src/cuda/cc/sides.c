#include "sides.h"

#include "bitcode.h"
#include "cuda/translate/ir.h"

#include <llvm-c/Target.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    DEEPEST_WRAPPER = 8
};

typedef struct {
    LLVMTargetDataRef layout;
    LLVMTypeRef type;
} laid_out;

static LLVMValueRef first_call_of(LLVMValueRef function)
{
    LLVMValueRef first = NULL;
    EACH_USE (use, function) {
        LLVMValueRef user = LLVMGetUser(use);
        if ((LLVMIsACallInst(user) || LLVMIsAInvokeInst(user)) && LLVMGetCalledValue(user) == function)
            first = user; /* the latest use is listed first */
    }
    return first;
}

static LLVMValueRef function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

/* By the mangled name of a lambda that is local to a function. */
static bool names_a_lambda(const char *symbol)
{
    return strstr(symbol, "EUl") != NULL;
}

/* A lambda is often launched by a template, such as `parallel_for`, whose caller is then the place to look at. */
static _Noreturn void refuse_launch(LLVMValueRef stub, const char *message)
{
    LLVMValueRef call = first_call_of(stub);
    for (int depth = 0; call && depth < DEEPEST_WRAPPER; depth++) {
        if (!names_a_lambda(name_of(function_of(call))) || !first_call_of(function_of(call)))
            break;
        call = first_call_of(function_of(call));
    }
    unsigned length = 0;
    size_t name_length = 0;
    const char *file = call ? LLVMGetDebugLocFilename(call, &length) : NULL;
    if (length > 0)
        fprintf(stderr, "%.*s:%u: error: %s\n", (int)length, file, LLVMGetDebugLocLine(call), message);
    else
        fprintf(stderr, "%s: error: %s: %s\n", LLVMGetSourceFileName(LLVMGetGlobalParent(stub), &name_length),
                name_of(stub), message);
    exit(EXIT_FAILURE);
}

static unsigned long long bytes_of(laid_out value)
{
    return LLVMABISizeOfType(value.layout, value.type);
}

static laid_out member_of(laid_out whole, unsigned index)
{
    return (laid_out){whole.layout, LLVMStructGetTypeAtIndex(whole.type, index)};
}

static bool is_struct(laid_out value)
{
    return LLVMGetTypeKind(value.type) == LLVMStructTypeKind;
}

static bool is_closure(laid_out value)
{
    const char *name = is_struct(value) ? LLVMGetStructName(value.type) : NULL;
    return name && (strcmp(name, "class.anon") == 0 || starts_with(name, "class.anon."));
}

/* Of each lambda in a value. The two sides have different kinds of long double. */
static bool captures_agree(laid_out host, laid_out device)
{
    if (!is_struct(host) || !is_struct(device))
        return true;
    const unsigned count = LLVMCountStructElementTypes(host.type);
    if (count != LLVMCountStructElementTypes(device.type))
        return !is_closure(host);
    for (unsigned i = 0; i < count; i++) {
        const laid_out given = member_of(host, i);
        const laid_out taken = member_of(device, i);
        const bool is_alike =
            LLVMOffsetOfElement(host.layout, host.type, i) == LLVMOffsetOfElement(device.layout, device.type, i) &&
            (LLVMGetTypeKind(given.type) == LLVMGetTypeKind(taken.type) ||
             LLVMGetTypeKind(given.type) == LLVMX86_FP80TypeKind);
        if ((is_closure(host) && !is_alike) || !captures_agree(given, taken))
            return false;
    }
    return true;
}

static LLVMTypeRef type_passed_by_value(LLVMValueRef parameter)
{
    LLVMValueRef function = LLVMGetParamParent(parameter);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != parameter)
        index++;
    LLVMAttributeRef by_value = parameter_attribute(function, index, "byval");
    return by_value ? LLVMGetTypeAttributeValue(by_value) : NULL;
}

/* A stub stores each argument's address in an array. One with a copy constructor comes as a bare address, and has the
 * type that the launch gave it. NULL if that is not known. */
static LLVMTypeRef type_at(LLVMValueRef address)
{
    if (LLVMIsAArgument(address)) {
        LLVMValueRef stub = LLVMGetParamParent(address);
        LLVMValueRef launch = first_call_of(stub);
        if (type_passed_by_value(address) || !launch)
            return type_passed_by_value(address);
        unsigned index = 0;
        while (LLVMGetParam(stub, index) != address)
            index++;
        address = LLVMGetOperand(launch, index);
    }
    return LLVMIsAAllocaInst(address) ? LLVMGetAllocatedType(address) : NULL;
}

static void check_argument(LLVMValueRef stub, LLVMValueRef address, LLVMValueRef parameter)
{
    const laid_out host = {LLVMGetModuleDataLayout(LLVMGetGlobalParent(stub)), type_at(address)};
    const laid_out device = {LLVMGetModuleDataLayout(LLVMGetGlobalParent(LLVMGetParamParent(parameter))),
                             type_passed_by_value(parameter)};
    if (!host.type || !device.type)
        return;
    if (!captures_agree(host, device))
        refuse_launch(stub, "this launch's lambda captures other variables on the device than on the host. List its "
                            "captures between its brackets, so that they do not depend on __CUDA_ARCH__.");
    /* Members that only the host has do no harm at the end. */
    if (bytes_of(device) > bytes_of(host))
        refuse_launch(stub, formatted("the argument '%s' has %llu bytes on the device and %llu on the host. Give it "
                                      "members that do not depend on __CUDA_ARCH__.",
                                      name_of(parameter), bytes_of(device), bytes_of(host)));
}

static void check_arguments(LLVMValueRef stub, LLVMValueRef kernel)
{
    EACH_INSTRUCTION (instruction, stub) {
        LLVMValueRef slot = has_opcode(instruction, LLVMStore) ? LLVMGetOperand(instruction, 1) : NULL;
        if (!slot || !has_opcode(slot, LLVMGetElementPtr) ||
            LLVMGetTypeKind(LLVMGetGEPSourceElementType(slot)) != LLVMPointerTypeKind)
            continue;
        const unsigned index = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(slot, 1));
        if (index < LLVMCountParams(kernel))
            check_argument(stub, LLVMGetOperand(instruction, 0), LLVMGetParam(kernel, index));
    }
}

/* A lambda is known by its number within its function. After one that only one side has, each launch would run a
 * neighbour's body, and the first or the last of them has none. */
void require_sides_agree(const char *host_bitcode, const char *device_bitcode)
{
    LLVMModuleRef host = bitcode_read(host_bitcode);
    LLVMModuleRef device = bitcode_read(device_bitcode);
    LLVMValueRef announce = LLVMGetNamedFunction(host, "__cudaRegisterFunction");
    for (LLVMUseRef use = announce ? LLVMGetFirstUse(announce) : NULL; use; use = LLVMGetNextUse(use)) {
        LLVMValueRef stub = LLVMGetOperand(LLVMGetUser(use), 1);
        size_t length = 0;
        const char *symbol = LLVMGetAsString(LLVMGetInitializer(LLVMGetOperand(LLVMGetUser(use), 2)), &length);
        LLVMValueRef kernel = LLVMGetNamedFunction(device, symbol);
        if (kernel)
            check_arguments(stub, kernel);
        else if (names_a_lambda(symbol))
            refuse_launch(stub, "this launch's function has other lambdas on the device than on the host. Move those "
                                "that depend on __CUDA_ARCH__ out of the #if, or into a function of their own.");
    }
    bitcode_close(device);
    bitcode_close(host);
}
