#include "host_code.h"

#include "bitcode.h"
#include "cuda/translate/ir.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    EARLY_PRIORITY = 100 /* a program's own constructors start at 101 */
};

typedef struct {
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef setter_type;
    LLVMValueRef setter;
} editor;

static bool is_runtime_function(LLVMValueRef function)
{
    const char *name = name_of(function);
    return LLVMIsDeclaration(function) && ((starts_with(name, "cuda") && isupper((unsigned char)name[4])) ||
                                           strcmp(name, "__cudaPushCallConfiguration") == 0);
}

static void set_site_before(const editor *edit, LLVMValueRef instruction, const char *file, unsigned line)
{
    LLVMContextRef context = LLVMGetModuleContext(edit->module);
    LLVMPositionBuilderBefore(edit->builder, instruction);
    LLVMValueRef site[] = {
        file ? LLVMBuildGlobalStringPtr(edit->builder, file, "") : LLVMConstNull(LLVMPointerTypeInContext(context, 0)),
        LLVMConstInt(LLVMInt32TypeInContext(context), line, false),
    };
    LLVMBuildCall2(edit->builder, edit->setter_type, edit->setter, site, 2, "");
}

static LLVMValueRef instruction_after(LLVMValueRef call)
{
    LLVMValueRef next =
        LLVMIsAInvokeInst(call) ? LLVMGetFirstInstruction(LLVMGetNormalDest(call)) : LLVMGetNextInstruction(call);
    while (LLVMIsAPHINode(next))
        next = LLVMGetNextInstruction(next);
    return next;
}

/* A kernel's stub is left alone: its line is that of the launch, which the configuration brings along. */
static void mark_calls_of(const editor *edit, LLVMValueRef function)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef call = LLVMGetUser(use);
        if ((!LLVMIsACallInst(call) && !LLVMIsAInvokeInst(call)) || LLVMGetCalledValue(call) != function ||
            strstr(name_of(LLVMGetBasicBlockParent(LLVMGetInstructionParent(call))), "__device_stub__"))
            continue;
        unsigned length = 0;
        const char *file = LLVMGetDebugLocFilename(call, &length);
        if (length == 0)
            continue;
        set_site_before(edit, call, formatted("%.*s", (int)length, file), LLVMGetDebugLocLine(call));
        set_site_before(edit, instruction_after(call), NULL, 0);
    }
}

/* The runtime opens a device differently for a program with managed memory, and must know before the first call. */
static void register_managed_memory_use(LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef function = LLVMAddFunction(module, "ferry_cuda_expect_managed_memory",
                                            LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false));
    LLVMValueRef constructor = LLVMAddGlobal(module, LLVMTypeOf(function), "ferry_cuda_managed_memory_constructor");
    LLVMSetInitializer(constructor, function);
    LLVMSetSection(constructor, formatted(".init_array.%05d", EARLY_PRIORITY));
    LLVMSetLinkage(constructor, LLVMWeakAnyLinkage);
    LLVMSetVisibility(constructor, LLVMHiddenVisibility);
}

/* Clang registers a file's kernels after its static objects are constructed, but their constructors may launch one. The
 * first of them to make a call also opens the device, in the way that the kernels of all files need. */
static void register_kernels_first(LLVMModuleRef module)
{
    LLVMValueRef list = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    LLVMValueRef announce = LLVMGetNamedFunction(module, "__cuda_module_ctor");
    if (!list || !announce)
        return;
    LLVMValueRef old = LLVMGetInitializer(list);
    const unsigned count = (unsigned)LLVMGetNumOperands(old);
    LLVMValueRef *entries = (LLVMValueRef *)allocate_forever(count * sizeof(LLVMValueRef));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef entry = LLVMGetOperand(old, i);
        LLVMValueRef early[] = {LLVMConstInt(LLVMTypeOf(LLVMGetOperand(entry, 0)), EARLY_PRIORITY, false), announce,
                                LLVMGetOperand(entry, 2)};
        entries[i] = LLVMGetOperand(entry, 1) == announce ? LLVMConstNamedStruct(LLVMTypeOf(entry), early, 3) : entry;
    }
    LLVMSetInitializer(list, LLVMConstArray2(LLVMTypeOf(entries[0]), entries, count));
}

/* The runtime knows a kernel by the address of its stub, and the linker would merge the stubs of a template. But each
 * file's copy of the kernel uses that file's variables. The name stays, as a weak alias, for files that only declare
 * the template. */
static void keep_stubs_apart(LLVMModuleRef module)
{
    LLVMValueRef announce = LLVMGetNamedFunction(module, "__cudaRegisterFunction");
    for (LLVMUseRef use = announce ? LLVMGetFirstUse(announce) : NULL; use; use = LLVMGetNextUse(use)) {
        LLVMValueRef stub = LLVMGetOperand(LLVMGetUser(use), 1);
        if (LLVMGetLinkage(stub) != LLVMLinkOnceODRLinkage && LLVMGetLinkage(stub) != LLVMWeakODRLinkage)
            continue;
        const char *name = formatted("%s", name_of(stub));
        const char *own_name = formatted("%s.own", name);
        LLVMSetValueName2(stub, own_name, strlen(own_name));
        LLVMValueRef alias = LLVMAddAlias2(module, LLVMGlobalGetValueType(stub), 0, stub, name);
        LLVMSetLinkage(alias, LLVMWeakAnyLinkage);
        LLVMSetVisibility(alias, LLVMGetVisibility(stub));
        LLVMSetComdat(stub, NULL);
        LLVMSetLinkage(stub, LLVMInternalLinkage);
    }
}

/* As GCC does: `int least = INFINITY` is the largest int, and a variable is converted by the processor's own
 * instruction. */
static void saturate_only_constants(const editor *edit, LLVMValueRef intrinsic)
{
    LLVMTypeRef real_type = LLVMTypeOf(LLVMGetParam(intrinsic, 0));
    const unsigned test_id = LLVMLookupIntrinsicID("llvm.is.constant", strlen("llvm.is.constant"));
    LLVMValueRef test = LLVMGetIntrinsicDeclaration(edit->module, test_id, &real_type, 1);
    const LLVMOpcode opcode = starts_with(name_of(intrinsic), "llvm.fptosi.") ? LLVMFPToSI : LLVMFPToUI;
    for (LLVMUseRef use = LLVMGetFirstUse(intrinsic); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef saturated = LLVMGetUser(use);
        LLVMValueRef real = LLVMGetOperand(saturated, 0);
        if (LLVMIsConstant(real))
            continue;
        LLVMPositionBuilderBefore(edit->builder, LLVMGetNextInstruction(saturated));
        LLVMValueRef is_constant = LLVMBuildCall2(edit->builder, LLVMGlobalGetValueType(test), test, &real, 1, "");
        LLVMValueRef plain = LLVMBuildCast(edit->builder, opcode, real, LLVMTypeOf(saturated), "");
        LLVMValueRef chosen = LLVMBuildSelect(edit->builder, is_constant, plain, plain, "");
        LLVMReplaceAllUsesWith(saturated, chosen);
        LLVMSetOperand(chosen, 1, saturated);
    }
}

/* The overloads of the headers are always_inline, and have no lines of their own. */
static void inline_overloads(LLVMModuleRef module)
{
    LLVMPassBuilderOptionsRef settings = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module, "always-inline", NULL, settings);
    LLVMDisposePassBuilderOptions(settings);
    if (error)
        quit(EXIT_FAILURE, "%s", LLVMGetErrorMessage(error));
}

void adapt_host_code(const char *bitcode_file, bool is_relocatable, bool keeps_debug_information)
{
    editor edit = {.module = bitcode_read(bitcode_file)};
    LLVMContextRef context = LLVMGetModuleContext(edit.module);
    edit.builder = LLVMCreateBuilderInContext(context);
    inline_overloads(edit.module);

    LLVMTypeRef parameters[] = {LLVMPointerTypeInContext(context, 0), LLVMInt32TypeInContext(context)};
    edit.setter_type = LLVMFunctionType(LLVMVoidTypeInContext(context), parameters, 2, false);
    edit.setter = LLVMAddFunction(edit.module, "ferry_cuda_set_site", edit.setter_type);
    for (LLVMValueRef function = LLVMGetFirstFunction(edit.module); function;
         function = LLVMGetNextFunction(function)) {
        if (is_runtime_function(function))
            mark_calls_of(&edit, function);
        if (starts_with(name_of(function), "llvm.fptosi.sat.") || starts_with(name_of(function), "llvm.fptoui.sat."))
            saturate_only_constants(&edit, function);
        /* Clang's name for this differs from file to file, for nvlink to define. */
        if (starts_with(name_of(function), "__cudaRegisterLinkedBinary"))
            LLVMSetValueName2(function, "ferry_cuda_register_part", strlen("ferry_cuda_register_part"));
    }
    if (LLVMGetNamedFunction(edit.module, "cudaMallocManaged"))
        register_managed_memory_use(edit.module);
    register_kernels_first(edit.module);
    if (!is_relocatable)
        keep_stubs_apart(edit.module);
    if (!keeps_debug_information)
        LLVMStripModuleDebugInfo(edit.module);

    bitcode_write(edit.module, bitcode_file);
    LLVMDisposeBuilder(edit.builder);
    bitcode_close(edit.module);
}
