#include "shadows.h"

#include "bitcode.h"
#include "cuda/translate/ir.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Target.h>

/* Under -rdc, clang adds this and a hash to the device's name for a static variable that the host uses. */
#define STATIC_SUFFIX "__static__"

static LLVMValueRef variable_for(LLVMModuleRef device, LLVMValueRef shadow)
{
    const char *renamed = formatted("%s" STATIC_SUFFIX, name_of(shadow));
    for (LLVMValueRef global = LLVMGetFirstGlobal(device); global; global = LLVMGetNextGlobal(global))
        if (!LLVMIsDeclaration(global) &&
            (strcmp(name_of(global), name_of(shadow)) == 0 || starts_with(name_of(global), renamed)))
            return global;
    return NULL;
}

static LLVMValueRef on_host(LLVMModuleRef host, LLVMValueRef constant);

/* A string literal, or a table that the host does not name, is copied under a name that no program has. */
static LLVMValueRef variable_on_host(LLVMModuleRef host, LLVMValueRef variable)
{
    const char *name = name_of(variable);
    const char *suffix = strstr(name, STATIC_SUFFIX);
    const char *plain = suffix ? formatted("%.*s", (int)(suffix - name), name) : name;
    const char *own = formatted("device.%s", name);
    LLVMValueRef known = LLVMGetLinkage(variable) == LLVMPrivateLinkage ? NULL : LLVMGetNamedGlobal(host, plain);
    known = known ? known : LLVMGetNamedGlobal(host, own);
    if (known)
        return known;
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    LLVMValueRef copy = LLVMAddGlobal(host, type, own);
    LLVMSetLinkage(copy, LLVMPrivateLinkage);
    LLVMSetAlignment(copy, LLVMGetAlignment(variable));
    LLVMSetInitializer(copy,
                       LLVMIsDeclaration(variable) ? LLVMConstNull(type) : on_host(host, LLVMGetInitializer(variable)));
    return copy;
}

/* The same constant, with the host's addresses for the device's. A function that the host lacks becomes NULL. */
static LLVMValueRef on_host(LLVMModuleRef host, LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsAGlobalVariable(constant))
        return variable_on_host(host, constant);
    if (LLVMIsAGlobalValue(constant)) {
        LLVMValueRef function = LLVMGetNamedFunction(host, name_of(constant));
        return function ? function : LLVMConstNull(type);
    }
    const unsigned count = operand_count(constant);
    if (count == 0)
        return constant;
    LLVMValueRef *parts = allocate_forever(count * sizeof(LLVMValueRef));
    for (unsigned i = 0; i < count; i++)
        parts[i] = on_host(host, LLVMGetOperand(constant, i));
    if (LLVMIsAConstantStruct(constant))
        return LLVMConstNamedStruct(type, parts, count);
    if (LLVMIsAConstantArray(constant))
        return LLVMConstArray2(LLVMGetElementType(type), parts, count);
    if (LLVMIsAConstantVector(constant))
        return LLVMConstVector(parts, count);
    switch (opcode_of(constant)) {
    case LLVMGetElementPtr:
        return LLVMConstGEP2(LLVMGetGEPSourceElementType(constant), parts[0], parts + 1, count - 1);
    case LLVMAddrSpaceCast:
        return parts[0];
    case LLVMIntToPtr:
        return LLVMConstIntToPtr(parts[0], type);
    default: /* an integer that is made from an address of the device */
        return LLVMConstNull(type);
    }
}

/* A union's value, or one that ends in many zeros, has a type of its own, and so needs another variable. */
static void set_value(LLVMValueRef shadow, LLVMValueRef value)
{
    if (LLVMTypeOf(value) == LLVMGlobalGetValueType(shadow)) {
        LLVMSetInitializer(shadow, value);
        return;
    }
    const char *name = formatted("%s", name_of(shadow));
    LLVMSetValueName2(shadow, "", 0);
    LLVMValueRef retyped = LLVMAddGlobal(LLVMGetGlobalParent(shadow), LLVMTypeOf(value), name);
    LLVMSetInitializer(retyped, value);
    LLVMSetGlobalConstant(retyped, true);
    LLVMSetLinkage(retyped, LLVMGetLinkage(shadow));
    LLVMSetVisibility(retyped, LLVMGetVisibility(shadow));
    LLVMSetComdat(retyped, LLVMGetComdat(shadow));
    LLVMSetAlignment(retyped, LLVMGetAlignment(shadow));
    LLVMReplaceAllUsesWith(shadow, retyped);
    LLVMDeleteGlobal(shadow);
}

static bool is_undefined(LLVMValueRef global)
{
    return !LLVMIsDeclaration(global) && LLVMIsUndef(LLVMGetInitializer(global)) &&
           LLVMGetLinkage(global) != LLVMPrivateLinkage;
}

bool fill_shadows(const char *host_bitcode, const char *device_bitcode)
{
    LLVMModuleRef host = bitcode_read(host_bitcode);
    LLVMModuleRef device = bitcode_read_beside(host, device_bitcode);
    bool is_complete = true;
    LLVMValueRef next = NULL;
    for (LLVMValueRef shadow = LLVMGetFirstGlobal(host); shadow; shadow = next) {
        next = LLVMGetNextGlobal(shadow);
        if (!is_undefined(shadow))
            continue;
        LLVMValueRef variable = variable_for(device, shadow);
        if (!LLVMIsGlobalConstant(shadow))
            LLVMSetInitializer(shadow, LLVMConstNull(LLVMGlobalGetValueType(shadow)));
        else if (variable)
            set_value(shadow, on_host(host, LLVMGetInitializer(variable)));
        else if (LLVMABISizeOfType(LLVMGetModuleDataLayout(host), LLVMGlobalGetValueType(shadow)) > 1)
            is_complete = false; /* one byte is an empty struct, such as std::ignore, and never has a value */
    }
    bitcode_write(host, host_bitcode);
    bitcode_close(host);
    return is_complete;
}
